/* Building, cloning and looking up profiles through the public calls. */
#include "tests/support/profiles.h"

#include <profkit/profkit.h>

static pfk_profile *built(uint32_t flags, const pfk_entry *entries, size_t count, pfk_error *err)
{
    pfk_sample_builder *builder = pfk_sample_builder_new(flags);
    for (size_t i = 0; i < count; i++)
        pfk_sample_builder_add(builder, &entries[i]);
    pfk_profile *profile;
    return pfk_sample_builder_finish(builder, &profile, err) ? kept(profile) : NULL;
}

TEST(a_builder_sorts_adds_up_and_derives_totals)
{
    const pfk_entry entries[] = {
        {PFK_ENTRY_FUNCTION, .name = {"f"}, .head = 2},
        {PFK_ENTRY_INLINEE, .line = 3, .name = {"g"}},
        {PFK_ENTRY_LINE, .depth = 2, .line = 1, .count = 40},
        {PFK_ENTRY_TARGET, .line = 2, .discriminator = 1, .name = {"hh", 1}, .count = 5},
        {PFK_ENTRY_LINE, .line = 1, .count = 7},
        {PFK_ENTRY_FUNCTION, .name = {"f"}, .count = 100},
        {PFK_ENTRY_LINE, .line = 1, .count = 1},
    };
    pfk_error err;
    pfk_profile *profile = built(0, entries, PFK_COUNT_OF(entries), &err);
    assert_ok(profile && pfk_profile_check(profile, &err), &err);
    ck_assert_str_eq(text_of(profile), "f:147:2\n 1: 8\n 2.1: 0 h:5\n 3: g:40\n  1: 40\n");
}

TEST(a_builder_refuses_entries_that_are_out_of_place)
{
    const pfk_entry function = {PFK_ENTRY_FUNCTION, .name = {"f"}};
    const struct {
        pfk_entry entries[2];
        const char *message;
    } cases[] = {
        {{{PFK_ENTRY_LINE}, function}, "does not follow a function"},
        {{function, {PFK_ENTRY_LINE, .depth = 2}}, "depth 2 does not follow"},
        {{function, {PFK_ENTRY_TARGET}}, "lacks its name"},
        {{function, {PFK_ENTRY_LINE, .line = PFK_MAX_LINE + 1}}, "a line offset is above"},
        {{function, {PFK_ENTRY_CALLER, .name = {"g"}}}, "have no function"},
    };
    for (size_t i = 0; i < PFK_COUNT_OF(cases); i++) {
        pfk_error err;
        ck_assert_ptr_null(built(0, cases[i].entries, 2, &err));
        assert_contains(err.cause, cases[i].message);
    }
}

static bool add_entry(void *builder, const pfk_entry *entry)
{
    pfk_sample_builder_add(builder, entry);
    return true;
}

TEST(what_a_walk_shows_builds_the_same_profile)
{
    const char *text =
        "#!profkit version 1\n[main:2.1 @ step]:90:9\n 1: 63 leaf:9\n 1: vtables V:18 \n"
        " !CFGChecksum: 5\n !Attributes: 1\n#!profkit symbol cold\n";
    pfk_profile *original = profile_from(text);
    pfk_sample_builder *builder = pfk_sample_builder_new(0);
    pfk_profile *copy;
    pfk_error err;
    assert_ok(pfk_profile_visit(original, add_entry, builder, &err), &err);
    assert_ok(pfk_sample_builder_finish(builder, &copy, &err), &err);
    ck_assert_str_eq(text_of(kept(copy)), text_of(original));
}

TEST(a_lookup_adds_up_contexts_and_follows_changes)
{
    pfk_profile *profile =
        profile_from("[a:1 @ f]:30:3\n 1: 30\n[b:1 @ f]:10:1\n 1: 10\n[a]:5:0\n 1: 5\n");
    pfk_entry found;
    pfk_error err;
    assert_ok(pfk_profile_find(profile, "f", &found, &err), &err);
    ck_assert_uint_eq(found.count, 40);
    ck_assert_uint_eq(found.head, 4);
    ck_assert(!pfk_profile_find(profile, "b", &found, &err));
    ck_assert_int_eq(err.code, PFK_E_NOT_FOUND);

    pfk_profile *clone = kept(pfk_profile_clone(profile));
    pfk_filter *filter;
    assert_ok(pfk_filter_new(NULL, "^a:", &filter, &err) &&
                  pfk_apply_filter(profile, filter, NULL, &err),
              &err);
    pfk_filter_free(filter);
    assert_ok(pfk_profile_find(profile, "f", &found, &err), &err);
    ck_assert_uint_eq(found.count, 10);

    pfk_sample_builder *builder = pfk_sample_builder_new(0);
    pfk_profile *part;
    assert_ok(pfk_profile_visit_function(clone, "f", add_entry, builder, &err), &err);
    assert_ok(pfk_sample_builder_finish(builder, &part, &err), &err);
    ck_assert_str_eq(text_of(kept(part)), "[a:1 @ f]:30:3\n 1: 30\n[b:1 @ f]:10:1\n 1: 10\n");
}

TEST(a_name_finds_its_guid)
{
    const pfk_entry entry = {PFK_ENTRY_FUNCTION, .name.guid = pfk_guid_of("main", 4), .count = 9};
    pfk_entry found;
    pfk_error err;
    assert_ok(pfk_profile_find(built(0, &entry, 1, &err), "main", &found, &err), &err);
    ck_assert_uint_eq(found.count, 9);
}

TEST(a_failed_transform_leaves_the_profile_as_it_was)
{
    const char *text =
        "[a:1 @ f]:30:3\n 1: 30\n !CFGChecksum: 1\n[b:1 @ f]:10:1\n 1: 10\n !CFGChecksum: 2\n";
    pfk_profile *profile = profile_from(text);
    pfk_error err;
    ck_assert(!pfk_flatten_profile(profile, NULL, &err));
    ck_assert_int_eq(err.code, PFK_E_VERSIONS);
    assert_ok(pfk_profile_check(profile, &err), &err);
    ck_assert_str_eq(text_of(profile), text);
    ck_assert_str_eq(pfk_format_name(pfk_profile_source(profile)->format), "text");
    assert_ok(
        pfk_flatten_profile(profile, &(pfk_transform_options){.versions.heaviest = true}, &err),
        &err);
    ck_assert_uint_eq(pfk_profile_function_count(profile), 1);
}

static bool note_function(void *user, const pfk_bolt_function *function)
{
    char **text = user;
    *text = formatted("%s%s total %d head %d hash %d:", *text, function->name.string,
                      (int)function->total, (int)function->head, (int)function->hash);
    for (const pfk_bolt_count *count = function->counts;
         count < function->counts + function->count_count; count++)
        *text = formatted("%s %d>%d%s=%d/%d", *text, (int)count->from, (int)count->to,
                          count->target.string ? count->target.string : "", (int)count->count,
                          (int)count->mispredictions);
    for (size_t i = 0; i < function->listed_block_count; i++)
        *text = formatted("%s block %u to %u", *text, function->blocks[i].index,
                          function->successors[function->blocks[i].first_successor]);
    *text = formatted("%s\n", *text);
    return true;
}

static bool note_label(void *user, pfk_label_kind kind, pfk_name label)
{
    char **text = user;
    *text =
        formatted("%s%s %s\n", *text, kind == PFK_LABEL_EVENT ? "event" : "label", label.string);
    return true;
}

static char *bolt_walk(const pfk_profile *profile, const char *only_function)
{
    char *text = "";
    pfk_error err;
    assert_ok(pfk_bolt_visit(profile,
                             &(pfk_bolt_visitor){note_function, note_label, &text, only_function},
                             &err),
              &err);
    return text;
}

TEST(bolt_profiles_are_built_and_walked_with_their_own_types)
{
    const pfk_bolt_count counts[] = {{PFK_BOLT_CALL, 0, 28, 4, .target = {"g"}},
                                     {PFK_BOLT_EDGE, 0, 2, 6, 1},
                                     {PFK_BOLT_EDGE, 0, 2, 1}};
    const pfk_listed_block blocks[] = {{.index = 2, .first_successor = 1, .successor_count = 1},
                                       {.successor_count = 1}};
    const pfk_bolt_function functions[] = {
        {{"g"}, .head = 4, .hash = 1, .block_count = 1},
        {{"f"},
         .counts = counts,
         .count_count = 3,
         .head = 7,
         .hash = 255,
         .block_count = 3,
         .blocks = blocks,
         .listed_block_count = 2,
         .successors = (const uint32_t[]){2, 1},
         .successor_count = 2},
    };
    pfk_profile *profile;
    pfk_error err;
    assert_ok(pfk_bolt_build(PFK_BLOCKS, functions, 2, &profile, &err), &err);
    assert_ok(pfk_profile_check(kept(profile), &err), &err);
    ck_assert_str_eq(bolt_walk(profile, NULL),
                     "f total 11 head 7 hash 255: 0>2=7/1 0>28g=4/0 block 0 to 2 block 2 to 1\ng "
                     "total 0 head 4 hash 1:\n");
    ck_assert_str_eq(bolt_walk(profile, "g"), "g total 0 head 4 hash 1:\n");
    ck_assert_str_eq(bolt_walk(profile_from("no_lbr cycles\n1 f 9 3\n"), NULL),
                     "f total 3 head 0 hash 0: 9>0=3/0\nevent cycles\n");

    const pfk_bolt_function nameless_call = {
        {"f"}, .counts = &(pfk_bolt_count){PFK_BOLT_CALL}, .count_count = 1};
    ck_assert(!pfk_bolt_build(0, &nameless_call, 1, &profile, &err));
    assert_contains(err.cause, "lacks its target");
    ck_assert(!pfk_bolt_visit(profile_from("f:1:1\n 1: 1\n"), &(pfk_bolt_visitor){0}, &err));
    ck_assert_int_eq(err.code, PFK_E_MISMATCH);
}
