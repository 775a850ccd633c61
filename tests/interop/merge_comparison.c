#include "tests/interop/merge_comparison.h"

#include <inttypes.h>

enum {
    METADATA_SECTION = 5,
    PATH_DEPTHS = 16,
};

/* One entry of a profile, with all that leads to it. */
typedef struct fact {
    const char *path;
    unsigned function; /* the number of the top-level function that it is part of */
    pfk_entry entry;
} fact;

typedef struct contents {
    const char *names[ALL_NAMES];
    uint64_t guids[ALL_NAMES];
    PFK_VEC(fact) facts;
    const char *callers, *paths[PATH_DEPTHS];
    unsigned function;
} contents;

/* Whether it is a string, a GUID, or a GUID that text has made a string. */
static unsigned number_of(const contents *of, pfk_name name)
{
    uint64_t guid = name.string ? strtoull(name.string, NULL, 10) : name.guid;
    unsigned number = 0;
    while (number < ALL_NAMES && guid != of->guids[number] &&
           !(name.string && !strcmp(name.string, of->names[number])))
        number++;
    ck_assert_msg(number < ALL_NAMES, "a name that no input has: %s", name.string);
    return number;
}

static bool note_entry(void *user, const pfk_entry *entry)
{
    contents *of = user;
    bool is_symbol = entry->kind == PFK_ENTRY_SYMBOL;
    unsigned number =
        is_symbol || entry->kind == PFK_ENTRY_LINE ? ALL_NAMES : number_of(of, entry->name);
    const char *step = formatted("%u.%u %s%s", entry->line, entry->discriminator,
                                 entry->kind == PFK_ENTRY_VTABLE   ? "vtable "
                                 : entry->kind == PFK_ENTRY_TARGET ? "call "
                                 : is_symbol                       ? entry->name.string
                                                                   : "",
                                 number < ALL_NAMES ? of->names[number] : "");
    if (entry->kind == PFK_ENTRY_CALLER) {
        of->callers = formatted("%s%s @ ", of->callers, step);
        return true;
    }
    ck_assert_uint_lt(entry->depth, PATH_DEPTHS);
    const char *outer = entry->depth ? of->paths[entry->depth - 1] : of->callers;
    of->paths[entry->depth] = formatted("%s/%s%s", outer, is_symbol ? "symbol " : "", step);
    of->callers = "";
    if (!entry->depth)
        of->function = number;
    return pfk_vec_push(&of->facts, (fact){of->paths[entry->depth], of->function, *entry});
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(((const fact *)a)->path, ((const fact *)b)->path);
}

/* The facts by path, ended by one that sorts after them all. */
static const fact *facts_of(const program_traits *program, const pfk_profile *profile)
{
    contents of = {.callers = ""};
    for (unsigned i = 0; i < ALL_NAMES; i++) {
        of.names[i] = function_name(program, i);
        of.guids[i] = pfk_guid_of(of.names[i], strlen(of.names[i]));
    }
    pfk_error err;
    if (profile)
        assert_ok(pfk_profile_visit(profile, note_entry, &of, &err), &err);
    ck_assert(pfk_vec_push(&of.facts, (fact){"\xff"}));
    qsort(of.facts.items, of.facts.count, sizeof(fact), compare_paths);
    return kept(of.facts.items);
}

static bool is_among(uint32_t set, const fact *known)
{
    return set >> known->function & 1;
}

/* Either may be NULL, if only the other tool wrote it. */
static bool facts_agree(const merge_case *run, const fact *ours, const fact *theirs,
                        unsigned allowed)
{
    const fact *known = ours ? ours : theirs;
    pfk_entry_kind kind = known->entry.kind;
    if (allowed & STALE_FUNCTION && known->function == STALE_NAME)
        return true;
    if (allowed & ASK_FOR_EXTBINARY && kind == PFK_ENTRY_SYMBOL)
        return !ours;
    if (allowed & MORE_VTABLES && kind == PFK_ENTRY_VTABLE && ours &&
        (!theirs || ours->entry.count >= theirs->entry.count))
        return true;
    if (allowed & MARKED_FUNCTIONS && is_among(run->facts.marked, known))
        return theirs && (!ours || ours->entry.count <= theirs->entry.count);
    if (!ours || !theirs)
        return false;
    uint32_t extra = allowed & MORE_ATTRIBUTES ? ours->entry.attributes : 0;
    return (ours->entry.count == theirs->entry.count ||
            (allowed & OTHER_TOTALS && kind == PFK_ENTRY_FUNCTION)) &&
           ours->entry.checksum == theirs->entry.checksum &&
           ours->entry.attributes == (theirs->entry.attributes | extra) &&
           (ours->entry.head == theirs->entry.head ||
            (allowed & MEASURED_HEADS && is_among(run->facts.with_heads, known)));
}

static const char *described(const fact *known)
{
    if (!known)
        return "nothing";
    const pfk_entry *entry = &known->entry;
    return formatted("count %" PRIu64 ", head %" PRIu64 ", checksum %" PRIu64 ", attributes %u",
                     entry->count, entry->head, entry->checksum, entry->attributes);
}

static const char *differing_fact(const merge_case *run, const fact *ours, const fact *theirs,
                                  unsigned allowed)
{
    while (*ours->path != '\xff' || *theirs->path != '\xff') {
        int order = compare_paths(ours, theirs);
        const char *path = order < 0 ? ours->path : theirs->path;
        const fact *our_fact = order <= 0 ? ours++ : NULL;
        const fact *their_fact = order >= 0 ? theirs++ : NULL;
        if (!facts_agree(run, our_fact, their_fact, allowed))
            return formatted("at %s profkit has %s, and LLVM %s", path, described(our_fact),
                             described(their_fact));
    }
    return NULL;
}

static bool summaries_agree(const pfk_summary *ours, const pfk_summary *theirs, unsigned allowed)
{
    if (!ours || !theirs || allowed & OTHER_SUMMARY)
        return true;
    return ours->total == theirs->total && ours->max_count == theirs->max_count &&
           (ours->max_head == theirs->max_head || allowed & MEASURED_HEADS) &&
           ours->counts == theirs->counts && ours->functions == theirs->functions &&
           ours->cutoff_count == theirs->cutoff_count &&
           !memcmp(ours->cutoffs, theirs->cutoffs, ours->cutoff_count * sizeof *ours->cutoffs);
}

static const char *differing_header(const merge_case *run, const pfk_profile *ours,
                                    const pfk_profile *theirs, unsigned allowed)
{
    /* Text has no flags of its own: they follow from its contents. */
    uint32_t differing =
        run->output == AS_TEXT ? 0 : pfk_profile_flags(ours) ^ pfk_profile_flags(theirs);
    uint32_t only_ours = (allowed & PREINLINED_FLAG ? PFK_PREINLINED : 0) |
                         (allowed & UNIQUE_NAMES_FLAG ? PFK_UNIQUE_NAMES : 0) |
                         (allowed & OMIT_SPLIT ? PFK_SPLIT : 0);
    differing &= ~(only_ours & pfk_profile_flags(ours));
    if (differing)
        return formatted("the flag %s differs", pfk_flag_name(differing & -differing));
    return summaries_agree(pfk_profile_source(ours)->summary, pfk_profile_source(theirs)->summary,
                           allowed)
               ? NULL
               : "the summaries differ";
}

static int compare_bytes(const void *a, const void *b)
{
    return *(const char *)a - *(const char *)b;
}

/* A copy with the bytes of its metadata section sorted. */
static bytes without_metadata_order(bytes file)
{
    const pfk_source *source = pfk_profile_source(profile_from_bytes(file));
    char *copy = memcpy(kept(malloc(file.size)), file.data, file.size);
    for (size_t i = 0; i < source->section_count; i++)
        if (source->sections[i].type == METADATA_SECTION)
            qsort(copy + source->sections[i].offset, source->sections[i].size, 1, compare_bytes);
    return (bytes){copy, file.size};
}

static bool are_equal(bytes a, bytes b)
{
    return a.size == b.size && !memcmp(a.data, b.data, a.size);
}

bool same_encoding(bytes ours, bytes theirs, unsigned allowed)
{
    return are_equal(ours, theirs) ||
           (allowed & METADATA_ORDER &&
            are_equal(without_metadata_order(ours), without_metadata_order(theirs)));
}

const char *unexplained_difference(const merge_case *run, bytes ours, bytes theirs,
                                   unsigned allowed)
{
    if (are_equal(ours, theirs))
        return NULL;
    const pfk_profile *our_profile = ours.size ? profile_from_bytes(ours) : NULL;
    const pfk_profile *their_profile = theirs.size ? profile_from_bytes(theirs) : NULL;
    const char *difference = differing_fact(run, facts_of(&run->program, our_profile),
                                            facts_of(&run->program, their_profile), allowed);
    if (!difference && our_profile && their_profile)
        difference = differing_header(run, our_profile, their_profile, allowed);
    if (!difference && allowed < OTHER_BYTES && !same_encoding(ours, theirs, allowed))
        difference = "the bytes differ, though not what they hold";
    return difference;
}
