/* Building an instrumentation profile, and looking into one, through the public calls. */
#include "model/instr/guids.h"
#include "tests/support/profiles.h"

#include <profkit/instr.h>

static bool describe(void *out, const pfk_instr_function *function,
                     const pfk_instr_site_value *values, size_t value_count)
{
    pfk_put_format(out, "%s/%d:", function->name, (int)function->hash);
    for (size_t i = 0; i < function->counter_count; i++)
        pfk_put_number(out, " ", function->counters[i]);
    for (size_t i = 0; i < function->bitmap_size; i++)
        pfk_put_number(out, " b", function->bitmap[i]);
    for (size_t i = 0; i < value_count; i++)
        pfk_put_format(out, " %d.%zu:%d*%d", values[i].kind, values[i].site, (int)values[i].value,
                       (int)values[i].count);
    pfk_put_string(out, function->pseudo ? " hot; " : "; ");
    return true;
}

static char *described(const pfk_profile *profile, const char *name)
{
    pfk_buffer out = {0};
    pfk_error err;
    assert_ok(pfk_instr_visit(profile, name, describe, &out, &err), &err);
    pfk_put_char(&out, '\0');
    return kept(out.data);
}

TEST(what_is_built_adds_up_and_survives_a_file)
{
    pfk_instr_builder *builder;
    pfk_error err;
    assert_ok(pfk_instr_builder_new(PFK_IR_LEVEL, &builder, &err), &err);
    pfk_instr_function g = {"g", 1,     2, .counters = (uint64_t[]){5, 3}, 2, (uint8_t[]){1},
                            1,   {2, 1}};
    pfk_instr_site_value values[] = {{PFK_VALUE_MEMOP_SIZE, 0, 8, 1},
                                     {PFK_VALUE_CALL_TARGET, 1, 70, 2},
                                     {PFK_VALUE_CALL_TARGET, 1, 90, 3}};
    assert_ok(pfk_instr_builder_add(builder, &g, values, 3, &err), &err);
    g.bitmap = (uint8_t[]){4};
    assert_ok(pfk_instr_builder_add(builder, &g, values, 2, &err), &err);
    pfk_instr_function f = {"f", 1, 9, PFK_PSEUDO_HOT, (uint64_t[]){0}, 1};
    assert_ok(pfk_instr_builder_add(builder, &f, NULL, 0, &err), &err);
    ck_assert(!pfk_instr_builder_add(builder, &f, values, 1, &err) && err.code == PFK_E_ARGUMENT);
    assert_ok(pfk_instr_builder_add_binary_id(builder, (const uint8_t *)"id", 2, &err), &err);
    assert_ok(pfk_instr_builder_add_trace(builder, (uint64_t[]){70, 90}, 2, 4, &err), &err);
    pfk_profile *built;
    assert_ok(pfk_instr_builder_finish(builder, &built, &err), &err);
    pfk_profile *clone = pfk_profile_clone(built);
    pfk_profile_free(built);
    assert_ok(pfk_profile_check(clone, &err), &err);

    const pfk_profile *profile = profile_from_bytes(written_as(clone, "profdata"));
    pfk_profile_free(clone);
    ck_assert_str_eq(described(profile, NULL),
                     "f/9: 0 hot; g/2: 10 6 b5 0.1:70*4 0.1:90*3 1.0:8*2; ");
    ck_assert_str_eq(described(profile, "f"), "f/9: 0 hot; ");
    ck_assert_str_eq(described(profile, "absent"), "");
    size_t size;
    uint64_t weight;
    ck_assert(!memcmp(pfk_instr_binary_id(profile, 0, &size), "id", 2) && size == 2);
    ck_assert(pfk_instr_trace_at(profile, 0, &size, &weight)[1] == 90 && size == 2 && weight == 4);
    ck_assert(!pfk_instr_binary_id(profile, 1, &size) &&
              !pfk_instr_trace_at(profile, 1, &size, &weight));
}

TEST(other_families_and_their_flags_are_refused)
{
    pfk_instr_builder *builder;
    pfk_error err;
    ck_assert(!pfk_instr_builder_new(PFK_PROBES, &builder, &err) && !builder);
    ck_assert(!pfk_instr_visit(profile_from("f:1:1\n"), NULL, describe, NULL, &err));
    ck_assert_int_eq(err.code, PFK_E_ARGUMENT);
}

TEST(guids_in_bulk_are_those_of_the_md5_library_at_every_length)
{
    enum {
        LENGTHS = 300
    };
    pfk_pool *pool = pfk_pool_new();
    char text[LENGTHS];
    uint32_t names[LENGTHS];
    uint64_t guids[LENGTHS];
    uint64_t random = 1;
    for (size_t i = 0; i < LENGTHS; i++)
        text[i] = (char)next_random(&random);
    for (size_t i = 0; i < LENGTHS; i++)
        names[i] = pfk_intern_string(pool, text, i * 7 % LENGTHS);
    pfk_guids_of(pool, names, LENGTHS, guids);
    for (size_t i = 0; i < LENGTHS; i++)
        ck_assert_uint_eq(guids[i], pfk_guid_of(text, i * 7 % LENGTHS));
    pfk_pool_release(pool);
}
