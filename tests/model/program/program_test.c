#include "tests/support/profiles.h"
#include "tests/support/programs.h"

static pfk_program *program_of(const char *text)
{
    pfk_program *program;
    pfk_error err;
    assert_ok(pfk_program_of_profile(profile_from(text), &program, &err), &err);
    return kept(program);
}

TEST(a_profile_shows_the_locations_of_all_copies_of_a_function)
{
    const pfk_program *program = program_of("main:10:0\n"
                                            " 1: 5 g:3 f:2\n"
                                            " 2.1: f:5\n"
                                            "  3: 5 h:5\n"
                                            "f:1:1\n"
                                            " 1: 1\n");
    ck_assert(program->sampled && program->has[PFK_BY_LINE] && !program->has[PFK_BY_PROBE]);
    ck_assert_uint_eq(pfk_program_function_count(program), 2);
    ck_assert_str_eq(sites_of(program, "main", PFK_BY_LINE), "1:*f+g 2.1:f");
    ck_assert_str_eq(sites_of(program, "f", PFK_BY_LINE), "1 3:h");
    ck_assert(inlined_at(function_in(program, "main")->instances, PFK_BY_LINE,
                         pfk_location_at(2, 1), function_in(program, "f")->name));
} END_TEST

TEST(contexts_show_calls_and_the_heaviest_version_wins)
{
    const pfk_program *program = program_of("[main:4 @ f]:9:1\n 1: 9\n !CFGChecksum: 7\n"
                                            " !Attributes: 17\n"
                                            "[f]:2:1\n 2: 2\n !CFGChecksum: 5\n");
    ck_assert_str_eq(sites_of(program, "main", PFK_BY_PROBE), "4:f");
    ck_assert_str_eq(sites_of(program, "f", PFK_BY_PROBE), "1");
    ck_assert_uint_eq(function_in(program, "f")->checksum, 7);
    ck_assert_uint_eq(function_in(program, "f")->attributes, PFK_NOINLINE);
} END_TEST

TEST(a_string_and_its_guid_find_each_other_across_pools)
{
    const pfk_program *program = described(
        formatted("- name: main\n- guid: %llu\n", (unsigned long long)pfk_guid_of("f", 1)));
    pfk_pool *pool = pfk_pool_new();
    const pfk_program_function *hashed = &program->functions.items[0];
    ck_assert_ptr_eq(pfk_program_find(program, pool, pfk_intern_string(pool, "f", 1)), hashed);
    ck_assert_ptr_eq(pfk_program_find(program, pool, pfk_intern_guid(pool, 0xdb956436e78dd5fa)),
                     function_in(program, "main"));
    ck_assert_ptr_null(pfk_program_find(program, pool, pfk_intern_string(pool, "g", 1)));
    pfk_pool_release(pool);
} END_TEST

TEST_LOOP(the_order_of_names_in_a_profile_does_not_show, 8)
{
    const pfk_profile *profile = profile_from(random_text((uint64_t)_i, (unsigned)_i, 40));
    const pfk_profile *reordered = profile_from_bytes(written_as(profile, "extbinary"));
    pfk_program *programs[2];
    pfk_error err;
    assert_ok(pfk_program_of_profile(profile, &programs[0], &err), &err);
    assert_ok(pfk_program_of_profile(reordered, &programs[1], &err), &err);
    ck_assert(!strcmp(description_of(kept(programs[0])), description_of(kept(programs[1]))));
} END_TEST
