/* show, diff, overlap, textconv, JSON and the public walk, on BOLT's profiles. */
#include "tests/support/profiles.h"
#include "tests/support/shell.h"

#include <inttypes.h>

static const char fdata[] = "2 _Z4drawi/1 1c 2 _Z4drawi/1 2f 9 90\n"
                            "1 main 4 2 _Z4drawi/1 0 0 7\n"
                            "1 main 4 1 other 8 1 2\n"
                            "0 [unknown] 7f0000001234 2 _Z4drawi/1 0 0 3\n"
                            "4 main 9 4 table 10 5\n";

static const char yaml[] =
    "---\n"
    "header: {profile-version: 1, binary-name: app, binary-build-id: abc, profile-flags: [lbr],\n"
    "         profile-origin: perf, profile-events: cycles, dfs-order: false, hash-func: xxh3}\n"
    "functions:\n"
    "- {name: f, fid: 4, hash: 0xFF, exec: 6, extern: 2, nblocks: 12, inline_tree: [{}], blocks: "
    "[\n"
    "   {bid: 0, insns: 3, hash: 0x10000, exec: 6, probes: [{blk: [2]}],\n"
    "    succ: [{bid: 11, cnt: 6, mis: 1}, {bid: 1, cnt: 0}],\n"
    "    calls: [{off: 0x1c, fid: 4, disc: 1, cnt: 4, pp: 3}]}]}\n"
    "pseudo_probe_desc: {gs: [7], gh: [0], hs: [8]}\n";

static void write_both(void)
{
    write_file("fdata", fdata);
    write_file("yaml", yaml);
}

TEST(the_overview_speaks_of_edges_and_calls)
{
    write_both();
    expect_output("profkit show fdata --top 2",
                  "Format:     fdata\n"
                  "Kind:       BOLT, branches by offset\n"
                  "Flags:      none\n"
                  "Edges:      1, counted 90 times; 9 mispredicted (10.00%)\n"
                  "Calls:      3, counted 12 times; 1 mispredicted (8.33%)\n"
                  "Accesses:   1, counted 5 times\n"
                  "Functions:  3\n"
                  "Samples:    102\n"
                  "Counts:     4; the largest is 90; hot from 3\n"
                  "\n"
                  "  Share  Samples  Hottest functions\n"
                  " 88.24%       90  draw(int)\n"
                  "  8.82%        9  main\n");
    assert_contains(output_of("profkit show yaml"), "Kind:       BOLT, branches by block\n"
                                                    "Flags:      none\n"
                                                    "Binary:     app\n"
                                                    "Build ID:   abc\n"
                                                    "Origin:     perf\n"
                                                    "Events:     cycles\n"
                                                    "Edges:      1, ");
    assert_contains(
        output_of("printf 'no_lbr cycles\\n1 f 4 7\\n' | profkit show -"),
        "samples by offset\nFlags:      none\nEvents:     cycles\nPlaces:     1, counted 7");
    expect_message("profkit show yaml --show-prof-sym-list", 1, "have no symbol list");
}

TEST(a_dump_has_every_tally_and_entries_come_from_the_callers)
{
    write_both();
    expect_output("profkit show fdata --all-functions --demangle",
                  "Function: draw(int): total 90, entries 10\n"
                  "  edge 1c->2f: 90, mispredicted 9\n"
                  "Function: main: total 9, entries 0\n"
                  "  call 4->draw(int): 7\n"
                  "  call 4->other+8: 2, mispredicted 1\n"
                  "  access 9->table+10: 5\n"
                  "Function: [unknown]: total 3, entries 0\n"
                  "  call 7f0000001234->draw(int): 3\n");
    expect_output(
        "mkdir runs; cp fdata runs; cp fdata runs/again\n"
        "for in in fdata runs; do profkit show $in --function _Z4drawi/1 | sed -n 1p; done",
        "Function: _Z4drawi/1: total 90, entries 10\n"
        "Function: _Z4drawi/1: total 180, entries 20\n");
    expect_output("profkit show yaml --function f",
                  "Function: f: total 10, entries 6, blocks 12, hash 0xFF\n"
                  "  edge 0->11: 6, mispredicted 1\n"
                  "  call 0+1c->f at its entry 1: 4\n"
                  "  entry 0: 6\n"
                  "  extern: 2\n");
    expect_output("profkit show fdata --topn 1 | tail -1 | tr -s ' '",
                  " 90 (88.24%) 90 10 _Z4drawi/1\n");
    assert_contains(output_of("profkit show fdata --detailed-summary"), "function count: 10\n");
    expect_message("profkit show fdata --function nothing", 1, "there is no function 'nothing'");
}

static void expect_json(const char *command, const char *expected)
{
    expect_output(formatted("%s | jq -c . | tr -d '\"\\n'", command), expected);
}

TEST(json_is_whole)
{
    write_both();
    expect_json("profkit show fdata --json --function main",
                "{version:1,flags:[flow],functions:[{name:main,total:9,calls:["
                "{from:4,to:0,target:_Z4drawi/1,count:7},"
                "{from:4,to:8,target:other,count:2,mispredictions:1}],"
                "accesses:[{from:9,to:16,target:table,count:5}]}],"
                "binaries:[],build_ids:[],origins:[],events:[]}");
    expect_json("profkit convert yaml --to json",
                "{version:1,flags:[flow,blocks],functions:[{name:f,total:10,head:6,id:4,hash:255,"
                "block_count:12,edges:[{from:0,to:11,count:6,mispredictions:1}],"
                "calls:[{from:0,offset:28,target:f,entry:1,count:4}],entries:[{from:0,count:6}],"
                "extern:2,blocks:[{index:0,instructions:3,hash:65536,successors:[11,1]}],"
                "inline_tree:[{guid:7,checksum:8,parent:0,call_probe:0}],"
                "probes:[{use:block,block:0,node:0,probe:2},"
                "{use:call,block:0,node:0,probe:3,offset:28}]}],"
                "binaries:[app],build_ids:[abc],origins:[perf],events:[cycles]}");
    expect_same_output("profkit show --sample --json fdata", "profkit convert fdata --to json");
    assert_contains(output_of("profkit convert fdata --to json"), "\"from_foreign\": true");
}

static bool note_entry(void *user, const pfk_entry *entry)
{
    static const char *const words[] = {
        [PFK_ENTRY_FUNCTION] = "function",   [PFK_ENTRY_EDGE] = "edge",
        [PFK_ENTRY_CALL] = "call",           [PFK_ENTRY_ARRIVAL] = "arrival",
        [PFK_ENTRY_EXTERN] = "extern",       [PFK_ENTRY_BLOCK] = "block",
        [PFK_ENTRY_SUCCESSOR] = "successor", [PFK_ENTRY_INLINE_NODE] = "node",
        [PFK_ENTRY_BLOCK_PROBE] = "probe",   [PFK_ENTRY_CALL_PROBE] = "call-probe",
        [PFK_ENTRY_BINARY] = "binary",       [PFK_ENTRY_BUILD_ID] = "build",
        [PFK_ENTRY_ORIGIN] = "origin",       [PFK_ENTRY_EVENT] = "event",
    };
    ck_assert_ptr_nonnull(words[entry->kind]);
    const struct {
        const char *name;
        uint64_t value;
    } fields[] = {{"to", entry->to},     {"count", entry->count},  {"mis", entry->mispredictions},
                  {"head", entry->head}, {"sum", entry->checksum}, {"id", entry->id},
                  {"size", entry->size}, {"line", entry->line},    {"guid", entry->name.guid}};
    char **text = user;
    *text = formatted("%s; %s%s%s", *text, words[entry->kind], entry->name.string ? " " : "",
                      entry->name.string ? entry->name.string : "");
    for (size_t i = 0; i < PFK_COUNT_OF(fields); i++)
        if (fields[i].value)
            *text = formatted("%s %s=%" PRIu64, *text, fields[i].name, fields[i].value);
    return true;
}

TEST(a_walk_meets_no_note_and_no_packed_label)
{
    char *text = "";
    pfk_error err;
    assert_ok(pfk_profile_visit(profile_from(yaml), note_entry, &text, &err), &err);
    ck_assert_str_eq(text,
                     "; function f count=10 head=6 sum=255 id=4 size=12"
                     "; edge to=11 count=6 mis=1; call f to=28 count=4 id=1; arrival count=6"
                     "; extern count=2; block sum=65536 size=3; successor to=11; successor to=1"
                     "; node sum=8 guid=7; probe line=2; call-probe to=28 line=3"
                     "; binary app; build abc; origin perf; event cycles");
}

TEST(overlap_sums_the_smaller_shares_of_edges_and_of_call_targets)
{
    write_file("a", "1 f 2 1 f 4 0 60\n1 f 2 1 f 8 0 20\n1 g 2 1 g 4 0 20\n"
                    "1 f 9 1 g 0 0 3\n1 f 9 1 h 0 0 1\n");
    write_file("b", "1 f 2 1 f 4 0 300\n1 f 2 1 f 8 0 500\n1 k 2 1 k 4 0 200\n"
                    "1 f 9 1 e 0 0 4\n1 f 9 1 h 0 0 4\n");
    expect_output("profkit overlap a b | sed -n 3,4p; profkit overlap b a -j1 | sed -n 3,4p",
                  repeated("  Edge overlap: 50.000%\n  Call overlap: 25.000%\n", 2));
    expect_output("profkit overlap <(printf 'no_lbr\\n1 f 1 3\\n1 f 2 1\\n') "
                  "<(printf 'no_lbr\\n1 f 1 7\\n') | sed -n 3p",
                  "  Sampled-place overlap: 75.000%\n");
    write_both();
    assert_contains(
        output_of("profkit overlap yaml <(sed s/0xFF/0xFE/ yaml)"),
        "Call overlap: 100.000%\n    functions whose blocks are not the same code: 1\n");
    assert_contains(output_of("profkit overlap <(sed 's/4, disc/7, disc/' yaml) "
                              "<(sed 's/4, disc/8, disc/; s/abc/abd/' yaml)"),
                    "Call overlap: 100.000%\n");
    assert_contains(output_of("profkit diff a b"), "Lost: 1 function, -19.23%");
}

TEST(other_kinds_are_refused_with_the_way_to_convert)
{
    write_both();
    write_file("text", "f:9:1\n 1: 9\n");
    write_file("samples", "no_lbr\n1 f 1 7\n");
    expect_message("profkit diff fdata yaml", 1,
                   "only the test profile is by blocks, as YAML is; 'profkit convert");
    expect_message("profkit overlap yaml fdata", 1, "'profkit convert --to fdata --program");
    expect_message("profkit diff yaml text", 1,
                   "only the base profile is BOLT's; if its binary has");
    expect_message("profkit overlap fdata samples", 1, "has samples instead of branches");
}

TEST(an_archive_of_runs_is_named_as_one)
{
    write_both();
    expect_message("tar c fdata | profkit merge -", 1, "this is a tar archive; unpack it");
}

TEST(a_conflict_of_versions_speaks_of_what_the_files_have)
{
    write_both();
    expect_message("profkit merge yaml <(sed s/0xFF/0xFE/ yaml)", 1,
                   "1 function with more than one hash or nblocks: f; ");
}

TEST(a_trace_is_no_profile)
{
    write_file("trace", "T X:0 23b300 23b31b 1\r\nB 400ad1 400e00 2 0\r\n");
    const char *cause = "trace:1: this is a pre-aggregated trace, not a profile; 'profkit generate";
    expect_message("profkit show trace", 1, cause);
    expect_message("profkit convert trace -o out.fdata", 1, cause);
}

TEST(textconv_prints_the_format_itself_in_a_fixed_order)
{
    write_both();
    expect_same_output("profkit textconv <({ tac fdata | sed 1d; tail -1 fdata; } | gzip)",
                       "profkit convert fdata --to fdata");
    expect_same_output("profkit textconv yaml", "profkit convert yaml --to bolt-yaml");
}
