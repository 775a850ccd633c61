/* show, diff, overlap, textconv, JSON and the public walk, on BOLT's profiles. */
#include "tests/support/profiles.h"

#include <inttypes.h>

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
