/* Which function becomes which, and what happens to inlinees and contexts. */
#include "tests/support/remapping.h"

#include "model/sample/profile.h"

static const char *const renames[][2] = {
    {"_ZN3lib2v95parseEi", "_ZN3lib3v105parseEi"},
    {"_Z5parsei", "_Z5parseil"},
    {"_Z5parseIiEvT_", "_Z5parseIiLb1EEvT_"},
    {"_Z5parsev", "_Z5parseB5cxx11v"},
    {"_ZL5parsei.__uniq.1111", "_ZL5parsei.__uniq.2222"},
    {"_ZN2v15parseIiTnNSt9enable_ifIXsr1aIT_E1bEiE4typeELi0EEEvv", "_ZN2v25parseIiEEvv"},
    {"parse.llvm.1", "parse"},
    {"_RNvCshH862Nx9UH7_3lib5parse", "_RNvCsfFOaid8y7no_3lib5parse"},
    {"_ZN3lib5parse17h0123456789abcdefE", "_ZN3lib5parse17hfedcba9876543210E"},
};

TEST_LOOP(a_function_is_found_by_the_structure_of_its_name, PFK_COUNT_OF(renames))
{
    pfk_remap_report report;
    pfk_program *program = described(formatted(
        "- {name: %s, lines: [{at: 1}]}\n- {name: _Z5printi, lines: [{at: 1}]}\n", renames[_i][1]));
    assert_profile(
        remapped_with(formatted("%s:5:5\n 1: 5\n", renames[_i][0]), program, NULL, &report),
        formatted("%s:5:5\n 1: 5\n", renames[_i][1]));
    ck_assert_uint_eq(report.samples.renamed, 5);
    ck_assert_uint_eq(report.functions.renamed, 1);
} END_TEST

TEST(instances_of_a_template_are_not_confused)
{
    assert_profile(remapped("_ZN2v11fIiEEvT_:1:1\n 1: 1\n_ZN2v11fIlEEvT_:2:2\n 1: 2\n",
                            "- {name: _ZN2v21fIcEEvT_, lines: [{at: 1}]}\n"
                            "- {name: _ZN2v21fIiEEvT_, lines: [{at: 1}]}\n"
                            "- {name: _ZN2v21fIlEEvT_, lines: [{at: 1}]}\n"),
                   "_ZN2v21fIiEEvT_:1:1\n 1: 1\n_ZN2v21fIlEEvT_:2:2\n 1: 2\n");
} END_TEST

TEST(a_function_is_found_by_its_checksum_alone)
{
    assert_profile(remapped("old:5:5\n 1: 5\n !CFGChecksum: 77\n",
                            "- {name: fresh, checksum: 77, probes: [{at: 1}]}\n"
                            "- {name: other, checksum: 78, probes: [{at: 1}]}\n"),
                   "fresh:5:5\n 1: 5\n !CFGChecksum: 77\n");
} END_TEST

static const char renamed_by_calls[] = "- {name: main, lines: [{at: 1, calls: [fresh]}, "
                                       "{at: 2, calls: [fresh]}]}\n"
                                       "- {name: fresh, lines: [{at: 4, calls: [A]}]}\n"
                                       "- {name: decoy, lines: [{at: 3, calls: [A]}]}\n";

TEST(a_function_is_found_by_its_caller_and_renamed_everywhere)
{
    assert_profile(remapped("main:9:1\n 1: 4 old:4\n 2: old:5\n  3: 5 A:5\nold:4:4\n 3: 4 A:4\n",
                            renamed_by_calls),
                   "main:9:1\n 1: 4 fresh:4\n 2: fresh:5\n  4: 5 A:5\nfresh:4:4\n 4: 4 A:4\n");
    assert_profile(remapped("[main:1 @ old]:4:4\n 3: 4 A:4\n[main:2 @ old:3 @ A]:2:2\n 1: 2\n",
                            renamed_by_calls),
                   "[main:1 @ fresh]:4:4\n 4: 4 A:4\n[main:2 @ fresh:4 @ A]:2:2\n 1: 2\n");
} END_TEST

TEST(md5_names_are_matched_and_stay_hashed)
{
    pfk_profile *profile = profile_from("main:9:1\n 1: 4 old:4\nold:4:4\n 3: 4 A:4\n");
    pfk_profile *expected = profile_from("main:9:1\n 1: 4 fresh:4\nfresh:4:4\n 4: 4 A:4\n");
    profile->flags |= PFK_MD5;
    expected->flags |= PFK_MD5;
    profile = profile_from_bytes(written_as(profile, "extbinary"));
    expected = profile_from_bytes(written_as(expected, "extbinary"));
    pfk_error err;
    assert_ok(pfk_remap(profile, described(renamed_by_calls), NULL, NULL, &err), &err);
    assert_same_bytes(written_as(profile, "extbinary"), written_as(expected, "extbinary"));
} END_TEST

TEST(one_old_function_feeds_several_new_ones)
{
    assert_profile(remapped("a:1:1\n 1: _Z1fv:1\n  1: 1\nb:2:2\n 1: _Z1fv:2\n  1: 2\n",
                            "- {name: a, lines: [{at: 1, calls: [_Z1fi]}]}\n"
                            "- {name: b, lines: [{at: 1, calls: [_Z1fl]}]}\n"
                            "- {name: _Z1fi, lines: [{at: 1}]}\n"
                            "- {name: _Z1fl, lines: [{at: 1}]}\n"),
                   "a:1:1\n 1: _Z1fi:1\n  1: 1\nb:2:2\n 1: _Z1fl:2\n  1: 2\n");
} END_TEST

TEST(a_functions_own_profile_is_shared_by_its_calls)
{
    assert_profile(remapped("a:1:1\n 1: 1 _Z1fv:1\nb:2:2\n 1: 2 _Z1fv:2\n_Z1fv:10:3\n 1: 10\n",
                            "- {name: a, lines: [{at: 1, calls: [_Z1fi]}]}\n"
                            "- {name: b, lines: [{at: 1, calls: [_Z1fl]}]}\n"
                            "- {name: _Z1fi, lines: [{at: 1}]}\n"
                            "- {name: _Z1fl, lines: [{at: 1}]}\n"),
                   "a:1:1\n 1: 1 _Z1fi:1\nb:2:2\n 1: 2 _Z1fl:2\n"
                   "_Z1fi:4:1\n 1: 4\n_Z1fl:6:2\n 1: 6\n");
} END_TEST

TEST(several_old_functions_feed_one_new_one)
{
    assert_profile(
        remapped("a:3:1\n 1: 1 _Z1fi:1\n 2: 2 _Z1fl:2\n"
                 "_Z1fi:4:1\n 1: 4\n_Z1fl:6:2\n 1: 6\n",
                 "- {name: a, lines: [{at: 1, calls: [_Z1fv]}, {at: 2, calls: [_Z1fv]}]}\n"
                 "- {name: _Z1fv, lines: [{at: 1}]}\n"),
        "a:3:1\n 1: 1 _Z1fv:1\n 2: 2 _Z1fv:2\n_Z1fv:10:3\n 1: 10\n");
} END_TEST

TEST(an_unrelated_function_is_not_taken_for_a_deleted_one)
{
    pfk_remap_report report;
    pfk_program *program = described("- {name: main, lines: [{at: 1, calls: [fresh]}]}\n"
                                     "- {name: fresh, lines: [{at: 1, calls: [B]}]}\n");
    pfk_program_allow_mismatch(program);
    assert_profile(
        remapped_with("main:4:1\n 1: 4 old:4\nold:6:4\n 1: 6 A:4\n", program, NULL, &report),
        "main:4:1\n 1: 4\n");
    ck_assert_uint_eq(report.functions.missing, 1);
    ck_assert_uint_eq(report.worst_count, 1);
    ck_assert_str_eq(report.worst->name.string, "old");
    ck_assert_uint_eq(report.worst->samples.dropped, 6);
} END_TEST

static char *sum_inlined(const char *ending)
{
    return formatted("main:50:1\n 1: 4\n 3.1: _Z3sumii:46\n  0: 23\n  1: 23\n%s"
                     "_Z3sumii:22:11\n 0: 11\n 1: 11\n",
                     ending);
}

static char *main_calling(const char *site)
{
    return formatted("- {name: main, lines: %s}\n"
                     "- {name: _Z3sumii, lines: [{at: 0}, {at: 1}]}\n"
                     "- {name: foo, lines: [{at: 0}, {at: 1}]}\n",
                     sites(site));
}

TEST_LOOP(an_inlinee_whose_site_is_gone_joins_its_function, 2)
{
    assert_profile(remapped(sum_inlined(""), main_calling(_i ? "1 3.1:foo" : "1 3.1:bar")),
                   "main:4:1\n 1: 4\n_Z3sumii:68:34\n 0: 34\n 1: 34\n");
} END_TEST

TEST(an_inlinee_that_its_function_counts_already_is_not_added_again)
{
    assert_profile(remapped(sum_inlined("  !Attributes: 4\n"), main_calling("1 3.1:foo")),
                   "main:4:1\n 1: 4\n_Z3sumii:22:11\n 0: 11\n 1: 11\n");
} END_TEST

TEST(the_mark_of_a_base_that_is_not_there_is_not_believed)
{
    assert_profile(remapped("main:15:1\n 1: 5\n 2: foo:10\n  1: 10\n  !Attributes: 4\n",
                            main_calling("1 2:bar")),
                   "main:5:1\n 1: 5\nfoo:10:10\n 1: 10\n");
    assert_profile(
        remapped("[main:2 @ foo]:10:3\n 1: 10\n !Attributes: 4\n", main_calling("1 2:bar")),
        "[foo]:10:3\n 1: 10\n");
} END_TEST

TEST_LOOP(the_samples_of_a_lost_call_are_kept_only_if_new_code_can_reach_the_callee, 2)
{
    char *program =
        formatted("- {name: main, lines: [{at: 1, calls: [g]}, {at: 2, calls: [fresh]}]}\n"
                  "- {name: fresh, lines: [{at: 7, calls: [wrapper]}, {at: 8}]}\n"
                  "- {name: wrapper, lines: [{at: 1, calls: [other]}]}\n"
                  "- {name: other, lines: [{at: 1, calls: [third]}]}\n"
                  "- {name: third, lines: [{at: 1, calls: [fourth]}]}\n"
                  "- {name: fourth, lines: [{at: 1, calls: [%s]}]}\n"
                  "- {name: g, lines: [{at: 1}]}\n",
                  _i ? "g" : "exit");
    assert_profile(remapped("main:9:1\n 1: g:2\n  1: 2\n 2: g:7\n  1: 7\n", program),
                   formatted("main:2:1\n 1: g:2\n  1: 2\n%s", _i ? "g:7:7\n 1: 7\n" : ""));
    assert_profile(remapped("[main:1 @ g]:2:2\n 1: 2\n[main:2 @ g]:7:7\n 1: 7\n", program),
                   formatted("[main:1 @ g]:2:2\n 1: 2\n%s", _i ? "[g]:7:7\n 1: 7\n" : ""));
} END_TEST

TEST(a_call_that_the_optimiser_hid_keeps_its_inlinee)
{
    assert_profile(remapped(sum_inlined(""), main_calling("1")), sum_inlined(""));
} END_TEST

TEST(a_function_that_left_no_code_is_neither_dropped_nor_renamed)
{
    const char *profile =
        "main:9:1\n 1: 2\n 3: 2\n 2: _Z3getIiEvv:5\n  1: 1\n  2: inner:4\n   1: 4\n";
    assert_profile(remapped(profile, "- {name: main, lines: [{at: 1}, {at: 3}]}\n"
                                     "- {name: _Z3getIlEvv, lines: [{at: 1}]}\n"
                                     "- {name: inner, lines: [{at: 1}]}\n"),
                   profile);
} END_TEST

TEST(an_indirect_call_keeps_all_its_inlinees)
{
    assert_profile(
        remapped("main:9:1\n 2: foo:4\n  0: 4\n 2: _Z3sumii:5\n  0: 5\n", main_calling("3:*")),
        "main:9:1\n 3: foo:4\n  0: 4\n 3: _Z3sumii:5\n  0: 5\n");
} END_TEST

TEST(instances_of_two_versions_are_each_mapped_and_then_added)
{
    assert_profile(
        remapped("main:46:1\n 2: sum:46\n  1: 23\n  2: 23 A:23\n  !CFGChecksum: 5\n"
                 " !CFGChecksum: 1\n"
                 "sum:22:11\n 1: 11\n 3: 11 A:11\n !CFGChecksum: 6\n",
                 "- {name: main, checksum: 2, probes: [{at: 1}]}\n"
                 "- {name: sum, checksum: 7, probes: [{at: 1}, {at: 4, calls: [A]}]}\n"),
        "main:0:1\n !CFGChecksum: 2\nsum:68:34\n 1: 34\n 4: 34 A:34\n !CFGChecksum: 7\n");
} END_TEST

TEST(the_inlinees_of_a_deleted_function_are_saved)
{
    assert_profile(remapped("gone:9:1\n 1: 2\n 2: foo:7\n  0: 7\n", main_calling("1")),
                   "foo:7:7\n 0: 7\n");
} END_TEST

TEST(a_deleted_function_does_not_stay_at_a_probe_that_is_out_of_sight)
{
    assert_profile(remapped("f:9:1\n 1: 2\n 2: gone:7\n  1: 7\n !CFGChecksum: 1\n",
                            "- {name: f, checksum: 1, probes: [{at: 1}]}\n"),
                   "f:2:1\n 1: 2\n !CFGChecksum: 1\n");
} END_TEST

TEST(a_context_is_cut_where_its_call_is_gone)
{
    assert_profile(remapped("[main:3 @ foo]:7:7\n 0: 7\n !Attributes: 1\n[foo]:1:1\n 0: 1\n",
                            main_calling("1 3:bar")),
                   "[foo]:8:8\n 0: 8\n");
} END_TEST

static const char whole[] = "- {name: f, lines: [{at: 1}, {at: 2, calls: [A]}, {at: 3}, "
                            "{at: 4, calls: [B]}, {at: 5, calls: [C]}]}\n";
static const char split[] = "- {name: f, lines: [{at: 1}, {at: 2, calls: [helper]}, "
                            "{at: 3, calls: [C]}]}\n"
                            "- {name: helper, lines: [{at: 1, calls: [A]}, {at: 2}, "
                            "{at: 3, calls: [B]}]}\n";

TEST(counts_follow_code_into_a_helper_and_back)
{
    const char *before = "f:15:1\n 1: 1\n 2: 2 A:2\n 3: 3\n 4: B:4\n  1: 4\n 5: 5 C:5\n";
    const char *after =
        "f:15:1\n 1: 1\n 3: 5 C:5\n 2: helper:9\n  1: 2 A:2\n  2: 3\n  3: B:4\n   1: 4\n";
    assert_profile(remapped(before, split), after);
    assert_profile(remapped(after, whole), before);
} END_TEST

TEST(a_helper_that_was_called_gives_its_share_to_the_caller_that_folded_it_in)
{
    const char *helper =
        "- {name: helper, lines: [{at: 1, calls: [A]}, {at: 2}, {at: 3, calls: [B]}]}\n";
    assert_profile(remapped("f:8:1\n 1: 1\n 2: 2 helper:2\n 3: 5 C:5\n"
                            "helper:45:10\n 1: 10 A:10\n 2: 15\n 3: 20 B:20\n",
                            formatted("%s%s", whole, helper)),
                   "f:15:1\n 1: 1\n 2: 2 A:2\n 3: 3\n 4: 4 B:4\n 5: 5 C:5\n"
                   "helper:36:8\n 1: 8 A:8\n 2: 12\n 3: 16 B:16\n");
} END_TEST

TEST(a_body_moves_into_a_callee_that_has_its_checksum)
{
    assert_profile(remapped("f:21:5\n 1: 5\n 2: 7\n 3: 9\n !CFGChecksum: 77\n",
                            "- {name: f, checksum: 1, probes: [{at: 1}, {at: 2, calls: [body]}]}\n"
                            "- {name: body, checksum: 77, probes: [{at: 1}, {at: 2}, {at: 3}]}\n"),
                   "f:21:5\n 1: 5\n 2: body:16\n  2: 7\n  3: 9\n  !CFGChecksum: 77\n"
                   " !CFGChecksum: 1\n");
} END_TEST

TEST(a_new_helper_is_entered_as_often_as_it_is_called)
{
    assert_profile(
        remapped("f:5:5\n 1: 5\n !CFGChecksum: 1\n",
                 "- {name: f, checksum: 2, probes: [{at: 1, next: [2]}, "
                 "{at: 2, calls: [g]}]}\n"
                 "- {name: g, checksum: 3, probes: [{at: 1, next: [2, 3]}, "
                 "{at: 2, next: [3]}, {at: 3}]}\n"),
        "f:15:5\n 1: 5\n 2: g:10\n  1: 5\n  3: 5\n  !CFGChecksum: 3\n !CFGChecksum: 2\n");
} END_TEST

TEST(contexts_follow_code_into_a_helper_and_back)
{
    const char *before = "[f]:11:1\n 1: 1\n 2: 2 A:2\n 3: 3\n 5: 5 C:5\n[f:4 @ B]:4:4\n 1: 4\n";
    const char *after = "[f]:6:1\n 1: 1\n 3: 5 C:5\n[f:2 @ helper]:5:0\n 1: 2 A:2\n 2: 3\n"
                        "[f:2 @ helper:3 @ B]:4:4\n 1: 4\n";
    assert_profile(remapped(before, split), after);
    assert_profile(remapped(after, whole), before);
} END_TEST

static char *with_attributes(int line, int checksum, unsigned attributes)
{
    return formatted("f:5:1\n %d: g:5\n  1: 5\n  !CFGChecksum: %d\n  !Attributes: %u\n"
                     " !CFGChecksum: %d\n",
                     line, checksum, attributes, checksum);
}

static char *g_declared(const char *attributes)
{
    return formatted("- {name: f, checksum: 2, probes: [{at: 3, calls: [g]}]}\n"
                     "- {name: g, checksum: 2, probes: [{at: 1}], attributes: [%s]}\n",
                     attributes);
}

TEST_LOOP(each_attribute_survives, 6)
{
    assert_profile(remapped(with_attributes(2, 1, 1U << _i), g_declared("")),
                   with_attributes(3, 2, 1U << _i));
} END_TEST

TEST(the_new_versions_attributes_win)
{
    assert_profile(remapped(with_attributes(2, 1, 8 | 2 | 1), g_declared("noinline")),
                   with_attributes(3, 2, 16 | 1));
    assert_profile(remapped(with_attributes(3, 2, 16), g_declared("always-inline")),
                   with_attributes(3, 2, 8));
} END_TEST

TEST(an_inlinee_without_a_site_keeps_only_its_functions_attributes)
{
    assert_profile(remapped("gone:5:1\n 2: g:5\n  1: 5\n  !CFGChecksum: 1\n  !Attributes: 11\n"
                            " !CFGChecksum: 1\n",
                            "- {name: g, checksum: 2, probes: [{at: 1}]}\n"),
                   "g:5:5\n 1: 5\n !CFGChecksum: 2\n !Attributes: 8\n");
} END_TEST

TEST(the_deepest_inlining_is_remapped)
{
    pfk_profile *profile = profile_from("f:1:1\n");
    pfk_records records = {0};
    pfk_function *function = profile->sample->functions.items;
    ck_assert(pfk_vec_push(&records, function->records[0]) &&
              pfk_vec_push(&records, function->records[1]));
    for (size_t depth = 1; depth <= PFK_MAX_DEPTH; depth++) {
        uint64_t key = pfk_key(depth, PFK_NODE, pfk_location_at(2, 0));
        ck_assert(pfk_vec_push(&records, (pfk_record){key, 1, pfk_root(function)->name}));
    }
    function->records = kept(records.items);
    function->count = (uint32_t)records.count;
    pfk_error err;
    assert_ok(pfk_remap(profile, described("- {name: f, lines: [{at: 3, calls: [f]}]}\n"), NULL,
                        NULL, &err),
              &err);
    function = profile->sample->functions.items;
    ck_assert_uint_eq(function->count, records.count);
    ck_assert_uint_eq(pfk_end(function)[-1].key,
                      pfk_key(PFK_MAX_DEPTH, PFK_NODE, pfk_location_at(3, 0)));
} END_TEST
