#include "tests/interop/merge_text.h"

#include <inttypes.h>
#include <profkit/profile.h>

enum {
    SLOTS = 7,
    DEEPEST = 4,
    CALLEES = 2, /* of one slot */
};

const char *function_name(const program_traits *program, unsigned number)
{
    static const char *const stems[] = {"main", "_ZN2ns3BoxIiE3getEv", "_Z4stepPKc", "\xc3\xa9lan",
                                        "Run.cold"};
    return formatted("%s_%c%s", stems[number % PFK_COUNT_OF(stems)], 'a' + number,
                     program->unique_names && number % 5 == 2 ? ".__uniq.42" : "");
}

typedef struct author {
    const program_traits *program;
    const text_recipe *recipe;
    text_facts *facts;
    uint64_t random;
} author;

static uint64_t below(author *by, uint64_t bound)
{
    return random_below(&by->random, bound);
}

/* Zeros and ties are common, and a few counts are large enough to make the others cold. */
static uint64_t any_count(author *by)
{
    static const uint64_t bounds[] = {1, 3, 3, 20, 20, 20, 300, 300, 5000, 5000, 100000};
    return below(by, below(by, 60) ? bounds[below(by, PFK_COUNT_OF(bounds))] : 1ULL << 33);
}

static unsigned renamed(const author *by, unsigned number)
{
    return by->recipe->renamed ? by->recipe->renamed[number] : number;
}

static const char *name_of(const author *by, unsigned number)
{
    return function_name(by->program, renamed(by, number));
}

static unsigned callee_of(unsigned caller, unsigned slot, unsigned which)
{
    return (5 * caller + 3 * slot + 7 * which) % USED_NAMES;
}

/* Slots 1 to 4 share a line, and differ in the bits of successive flow-sensitive passes. */
static const char *location_of(const author *by, unsigned slot, uint32_t dropped_bits)
{
    static const uint32_t lines[SLOTS] = {1, 2, 2, 2, 2, 9, 65535};
    static const uint32_t discriminators[SLOTS] = {0, 1, 0x101, 0x10101, 0x8200101, 0, 0};
    if (by->program->probes && !by->program->fs)
        return formatted("%u", slot + 1);
    uint32_t discriminator = discriminators[slot] & ~dropped_bits;
    return discriminator ? formatted("%u.%u", lines[slot], discriminator)
                         : formatted("%u", lines[slot]);
}

static const char *line_start(const author *by, int depth, unsigned slot)
{
    return formatted("%*s%s:", depth, "", location_of(by, slot, by->recipe->dropped_fs_bits));
}

static bool is_marked(const author *by, unsigned number)
{
    return by->program->marks && number % FAMILIES % 3 == 1;
}

static uint32_t attributes_of(author *by, unsigned number, int depth)
{
    static const uint32_t by_family[FAMILIES] = {2, 1, 3, 0, 10, 17, 0, 64};
    uint32_t attributes = by_family[number % FAMILIES];
    if (by->program->attributes == NO_ATTRIBUTES)
        return 0;
    if (by->program->attributes == MIXED)
        return attributes & PFK_NOINLINE ? attributes : (attributes & ~3U) | (uint32_t)below(by, 4);
    if (by->program->attributes == AGREEING)
        attributes &= ~(uint32_t)PFK_SHOULD_INLINE;
    return attributes | (depth > 1 && is_marked(by, number) ? PFK_COUNTED_IN_BASE : 0);
}

static void put_metadata(author *by, pfk_buffer *out, unsigned number, int depth)
{
    uint64_t checksum = number == STALE_NAME ? by->recipe->stale_checksum
                                             : (number % FAMILIES + 1) * 0x1000300000007ULL;
    if (by->program->probes)
        pfk_put_format(out, "%*s!CFGChecksum: %" PRIu64 "\n", depth, "", checksum);
    uint32_t attributes = attributes_of(by, number, depth);
    by->facts->attributes |= attributes;
    if (attributes)
        pfk_put_format(out, "%*s!Attributes: %u\n", depth, "", attributes);
}

/* Renaming can make two names of a line equal, which LLVM only adds up from separate lines. */
static void put_named_counts(author *by, pfk_buffer *out, const char *start, unsigned caller,
                             unsigned slot, uint64_t count)
{
    for (unsigned which = 0; which <= CALLEES; which++) {
        uint64_t calls = below(by, 3) ? below(by, count + 2) : count;
        if (below(by, 3))
            continue;
        if (by->recipe->renamed)
            pfk_put_format(out, "\n%s", start);
        pfk_put_format(out, " %s:%" PRIu64, name_of(by, callee_of(caller, slot, which)), calls);
    }
    pfk_put_char(out, '\n');
}

static uint64_t put_line(author *by, pfk_buffer *out, unsigned number, int depth, unsigned slot)
{
    uint64_t count = any_count(by);
    const char *start = line_start(by, depth, slot);
    pfk_put_format(out, "%s %" PRIu64, start, count);
    put_named_counts(by, out, formatted("%s 0", start), number, slot, count);
    return count;
}

static void put_vtables(author *by, pfk_buffer *out, int depth, unsigned slot)
{
    by->facts->vtables = true;
    for (unsigned i = 0, count = 1 + (unsigned)below(by, 2); i < count; i++) {
        const char *name = name_of(by, (unsigned)below(by, USED_NAMES));
        pfk_put_format(out, "%s vtables %s:%" PRIu64 " \n", line_start(by, depth, slot), name,
                       any_count(by));
    }
}

/* A function's total, and its lines. */
typedef struct body {
    uint64_t total;
    char *text;
} body;

static body body_of(author *by, unsigned number, int depth, bool under_mark);

static uint64_t put_inlinees(author *by, pfk_buffer *out, unsigned caller, int depth, unsigned slot,
                             bool under_mark)
{
    uint64_t total = 0;
    for (unsigned which = 0; which < CALLEES; which++) {
        if (below(by, 3 + 4 * (uint64_t)depth))
            continue;
        unsigned number = callee_of(caller, slot, which);
        bool marked = under_mark || is_marked(by, number);
        by->facts->inlinees = true;
        by->facts->marked |= (uint32_t)marked << renamed(by, number);
        body inlinee = body_of(by, number, depth + 1, marked);
        pfk_put_format(out, "%s %s:%" PRIu64 "\n%s", line_start(by, depth, slot),
                       name_of(by, number), inlinee.total, inlinee.text);
        total += inlinee.total;
    }
    return total;
}

static body body_of(author *by, unsigned number, int depth, bool under_mark)
{
    const program_traits *program = by->program;
    bool inlines = !program->contexts && depth < DEEPEST && number != STALE_NAME;
    pfk_buffer text = {0};
    uint64_t total = 0;
    for (unsigned i = 0, first = (unsigned)below(by, SLOTS); i < SLOTS; i++) {
        unsigned slot = (first + i) % SLOTS;
        /* Vtables stay away from inlinees, where LLVM's text would repeat them. */
        bool is_virtual = program->vtables && (slot == 0 || slot == 5);
        if (below(by, 5) < 2) {
            total += put_line(by, &text, number, depth, slot);
            if (is_virtual)
                put_vtables(by, &text, depth, slot);
        }
        if (inlines && !is_virtual)
            total += put_inlinees(by, &text, number, depth, slot, under_mark);
    }
    put_metadata(by, &text, number, depth);
    pfk_put_char(&text, '\0');
    return (body){program->loose_totals ? any_count(by) : total, kept(text.data)};
}

/* `callers` is the start of the context, such as "main:1 @ ". */
static void put_function(author *by, pfk_buffer *out, const char *callers, unsigned number)
{
    uint64_t head = below(by, 2) ? any_count(by) : 0;
    by->facts->with_heads |= (uint32_t)(head > 0) << renamed(by, number);
    body function = body_of(by, number, 1, false);
    const char *key = name_of(by, number);
    pfk_put_format(out, "%s:%" PRIu64 ":%" PRIu64 "\n%s",
                   by->program->contexts ? formatted("[%s%s]", callers, key) : key, function.total,
                   head, function.text);
}

/* Some of the contexts below this one, so that callers are sometimes missing. */
static void put_callees(author *by, pfk_buffer *out, const char *callers, unsigned caller,
                        int depth)
{
    for (unsigned i = 0; depth < DEEPEST && i < SLOTS * CALLEES; i++) {
        if (below(by, 6 + 3 * (uint64_t)depth))
            continue;
        unsigned number = callee_of(caller, i / CALLEES, i % CALLEES);
        const char *path =
            formatted("%s%s:%s @ ", callers, name_of(by, caller), location_of(by, i / CALLEES, 0));
        if (below(by, 5))
            put_function(by, out, path, number);
        put_callees(by, out, path, number, depth + 1);
    }
}

char *profile_text(const program_traits *program, const text_recipe *recipe, text_facts *facts)
{
    *facts = (text_facts){0};
    author by = {program, recipe, facts, recipe->seed};
    pfk_buffer out = {0};
    /* Function 0 is always there, which is where "should inline" is sure to be. */
    for (unsigned i = 0, first = (unsigned)below(&by, USED_NAMES); i < USED_NAMES; i++) {
        unsigned number = (first + i) % USED_NAMES;
        if (!number || !below(&by, 3))
            put_function(&by, &out, "", number);
        if (program->contexts && number < 3)
            put_callees(&by, &out, "", number, 1);
    }
    if (recipe->stale_checksum)
        put_function(&by, &out, "", STALE_NAME);
    pfk_put_char(&out, '\0');
    return kept(out.data);
}
