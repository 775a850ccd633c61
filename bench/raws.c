/*
 * Invents the raw profiles of runs of one instrumented program, in any version, width and byte
 * order. It shares no code with the reader, so that the tests can set one against the other.
 */
#include "base/files/compress.h"
#include "base/files/output.h"
#include "bench/support/names.h"
#include "bench/support/random.h"

#include <profkit/profile.h>

#include <stdio.h>

static const char usage[] =
    "usage: raws PREFIX [NAME=NUMBER | WORD]...\n"
    "Writes PREFIX1.profraw, PREFIX2.profraw and so on. Numbers, with their defaults:\n"
    "  seed=1        selects the program; all programs have some functions in common\n"
    "  runs=1 first=1 version=10 bits=64 functions=20\n"
    "  counters=3    the median number in a function\n"
    "  executed=70   the percentage of functions that run\n"
    "Words: big-endian ir cs entry-first loop-entries bytes entries-only temporal values vtables\n"
    "  mcdc long-hashes no-id\n";

/* X(identifier, name, default) */
#define SETTINGS(X)                                                                                \
    X(seed, "seed", 1)                                                                             \
    X(runs, "runs", 1)                                                                             \
    X(first, "first", 1)                                                                           \
    X(version, "version", 10)                                                                      \
    X(bits, "bits", 64)                                                                            \
    X(functions, "functions", 20)                                                                  \
    X(counters, "counters", 3)                                                                     \
    X(executed, "executed", 70)                                                                    \
    X(big_endian, "big-endian", 0)                                                                 \
    X(ir, "ir", 0)                                                                                 \
    X(cs, "cs", 0)                                                                                 \
    X(entry_first, "entry-first", 0)                                                               \
    X(loop_entries, "loop-entries", 0)                                                             \
    X(bytes, "bytes", 0)                                                                           \
    X(entries_only, "entries-only", 0)                                                             \
    X(temporal, "temporal", 0)                                                                     \
    X(values, "values", 0)                                                                         \
    X(vtables, "vtables", 0)                                                                       \
    X(mcdc, "mcdc", 0)                                                                             \
    X(long_hashes, "long-hashes", 0)                                                               \
    X(no_id, "no-id", 0)

#define DECLARE(identifier, name, value) static uint64_t identifier = value;
SETTINGS(DECLARE)

enum {
    VALUE_KINDS = 3,
    VTABLE_COUNT = 8,
    VTABLE_SIZE = 64,
    FUNCTION_SIZE = 32,
    FUNCTIONS_AT = 0x1000,
    VTABLES_AT = 0x800,
    DATA_AT = 0x9000000,
    COUNTERS_AT = 0x5000000,
    BITMAPS_AT = 0x7000000,
};

typedef struct function {
    uint64_t guid, hash, identity;
    size_t counter_count, bitmap_size, sites[VALUE_KINDS];
} function;

static function *program;
static pfk_buffer names, vtable_names;
static uint64_t vtable_guids[VTABLE_COUNT];

static void put(pfk_buffer *out, uint64_t value, size_t size)
{
    for (size_t i = 0; i < size; i++)
        pfk_put_char(out, (char)(value >> 8 * (big_endian ? size - 1 - i : i)));
}

static void pad(pfk_buffer *out)
{
    put(out, 0, -out->size & 7);
}

static uint64_t add_name(pfk_buffer *joined, uint64_t identity)
{
    if (joined->size)
        pfk_put_char(joined, '\1');
    size_t start = joined->size;
    put_mangled_name(joined, 1, identity);
    return pfk_guid_of(joined->data + start, joined->size - start);
}

static pfk_buffer block_of(pfk_buffer joined)
{
    pfk_buffer packed = {0};
    pfk_buffer block = {0};
    pfk_put_zlib(&packed, joined.data, joined.size);
    pfk_put_uleb(&block, joined.size);
    pfk_put_uleb(&block, packed.size);
    pfk_put_bytes(&block, packed.data, packed.size);
    pfk_buffer_free(&packed);
    pfk_buffer_free(&joined);
    return block;
}

/* Its shape follows from its identity and variant alone, so that all programs agree on it. */
static function invent_function(uint64_t identity, uint64_t variant, pfk_buffer *joined)
{
    dice d = dice_for(variant, identity);
    function f = {add_name(joined, identity), roll(&d) >> (long_hashes ? 0 : 4) | cs << 60,
                  identity};
    f.counter_count = 1 + (entries_only ? 0 : (size_t)roll_log_normal(&d, (double)counters - 1, 1));
    f.bitmap_size = roll_chance(&d, 0.3) * mcdc * (1 + identity % 11);
    f.sites[0] = roll_chance(&d, 0.25) * values * (1 + identity % 5);
    f.sites[1] = roll_chance(&d, 0.1) * values * (1 + identity % 2);
    f.sites[2] = vtables * f.sites[0];
    return f;
}

/* Some names have several hashes, and some records come twice, as in a real link. */
static void invent_program(void)
{
    pfk_buffer joined = {0};
    dice d = dice_for(seed, 0);
    for (size_t i = 0; i < functions; i++) {
        uint64_t identity = i % 2 ? i : seed << 32 | i;
        bool shares_name = i && roll_chance(&d, 3.0 / (double)functions);
        program[i] = shares_name ? invent_function(program[roll_below(&d, PFK_MIN(i, 4))].identity,
                                                   roll_below(&d, 5), &joined)
                                 : invent_function(identity, 0, &joined);
    }
    names = block_of(joined);
    joined = (pfk_buffer){0};
    for (size_t i = 0; vtables && i < VTABLE_COUNT; i++)
        vtable_guids[i] = add_name(&joined, ~i);
    vtable_names = vtables ? block_of(joined) : joined;
}

typedef struct run {
    dice d;
    uint64_t base; /* where the program is loaded */
    pfk_buffer records, counters, bitmaps, values;
} run;

/* A site has a few candidates, of which a run sees some, in any order. Some are in no record. */
static void put_site(run *r, unsigned kind, dice site, pfk_buffer *sizes, pfk_buffer *pairs)
{
    size_t candidates = 1 + roll_below(&site, 1 + roll_below(&site, 6));
    uint64_t first_target = roll(&site) >> 8;
    uint64_t turn = roll(&r->d) >> 8;
    size_t count = 0;
    for (size_t i = 0; i < candidates; i++) {
        uint64_t which = first_target + (i + turn) % candidates;
        if (!roll_chance(&r->d, 0.8))
            continue;
        uint64_t address =
            kind ? VTABLES_AT + which % 24 * (VTABLE_SIZE / 2)
                 : FUNCTIONS_AT + which % functions * FUNCTION_SIZE + (which % 3 == 0);
        put(pairs, kind == 1 ? which % 9 : r->base + address, 8);
        put(pairs, 1 + roll_below(&r->d, 1 + roll_below(&r->d, 200)), 8);
        count++;
    }
    put(sizes, count, 1);
}

static void put_values(run *r, const function *f, bool has_run)
{
    pfk_buffer block = {0};
    size_t kinds = 0;
    for (unsigned kind = 0; kind < VALUE_KINDS; kind++) {
        if (!f->sites[kind])
            continue;
        kinds++;
        put(&block, kind, 4);
        put(&block, f->sites[kind], 4);
        pfk_buffer pairs = {0};
        for (size_t i = 0; i < f->sites[kind]; i++) {
            if (has_run)
                put_site(r, kind, dice_for(f->hash, 8 * i + kind), &block, &pairs);
            else
                put(&block, 0, 1);
        }
        pad(&block);
        pfk_put_bytes(&block, pairs.data, pairs.size);
        pfk_buffer_free(&pairs);
    }
    if (kinds) {
        put(&r->values, 8 + block.size, 4);
        put(&r->values, kinds, 4);
        pfk_put_bytes(&r->values, block.data, block.size);
    }
    pfk_buffer_free(&block);
}

static void put_record(run *r, const function *f, size_t index)
{
    pfk_buffer *out = &r->records;
    size_t width = bits / 8;
    uint64_t origin = version >= 8 ? DATA_AT + out->size : -r->base;
    put(out, f->guid, 8);
    put(out, f->hash, 8);
    put(out, COUNTERS_AT + r->counters.size - origin, width);
    put(out, 0, version >= 11 ? width : 0);
    put(out, f->bitmap_size ? BITMAPS_AT + r->bitmaps.size - origin : 0, version >= 9 ? width : 0);
    put(out, values ? r->base + FUNCTIONS_AT + index * FUNCTION_SIZE : 0, width);
    put(out, f->sites[0] ? r->base + index : 0, width);
    put(out, f->counter_count + temporal * (bytes ? 8 : 1), 4);
    for (unsigned kind = 0; kind < (version >= 10 ? VALUE_KINDS + 1 : VALUE_KINDS - 1); kind++)
        put(out, kind < VALUE_KINDS ? f->sites[kind] : 0, 2);
    put(out, f->bitmap_size, version >= 9 ? 4 : 0);
    pad(out);
}

static void put_function(run *r, size_t index)
{
    const function *f = &program[index];
    bool has_run = roll_below(&r->d, 100) < executed;
    if (temporal)
        pad(&r->counters);
    put_record(r, f, index);
    put(&r->counters, has_run ? 1 + roll_below(&r->d, functions) : -bytes, temporal ? 8 : 0);
    for (size_t i = 0; i < f->counter_count; i++) {
        uint64_t draw = roll(&r->d);
        uint64_t count = has_run && (!i || draw % 4) ? 1 + (draw >> 44 >> (draw >> 8) % 20) : 0;
        put(&r->counters, bytes ? -(uint64_t)!count : count, bytes ? 1 : 8);
    }
    for (size_t i = 0; i < f->bitmap_size; i++)
        put(&r->bitmaps, has_run * roll(&r->d), 1);
    put_values(r, f, has_run);
}

static void put_header(pfk_buffer *out, const run *r, size_t ids_size)
{
    uint64_t mask = UINT64_MAX >> (64 - bits);
    uint64_t origin = version >= 8 ? DATA_AT : -r->base;
    const struct {
        uint64_t since, value;
    } fields[] = {
        {0, bits == 64 ? 0xff6c70726f667281 : 0xff6c70726f665281},
        {0, version | loop_entries << 55 | (ir | cs) << 56 | cs << 57 | entry_first << 58 |
                bytes << 60 | entries_only << 61 | temporal << 63},
        {7, ids_size},
        {0, functions},
        {0, 0},
        {0, r->counters.size / (bytes ? 1 : 8)},
        {0, -r->counters.size & 7},
        {9, r->bitmaps.size},
        {9, -r->bitmaps.size & 7},
        {11, 0},
        {11, 0},
        {11, 0},
        {0, names.size},
        {0, (COUNTERS_AT - origin) & mask},
        {9, (BITMAPS_AT - origin) & mask},
        {0, r->base},
        {10, vtables * VTABLE_COUNT},
        {10, vtable_names.size},
        {0, version >= 10 ? 2 : 1},
    };
    for (size_t i = 0; i < PFK_COUNT_OF(fields); i++)
        put(out, fields[i].value, version >= fields[i].since ? 8 : 0);
}

static void append(pfk_buffer *out, const pfk_buffer *section)
{
    pfk_put_bytes(out, section->data, section->size);
    out->failed |= section->failed;
    pad(out);
}

static pfk_buffer invent_run(uint64_t number)
{
    run r = {dice_for(seed, number)};
    r.base = (1 + roll_below(&r.d, 0xfff)) << (bits == 64 ? 32 : 16);
    for (size_t i = 0; i < functions; i++)
        put_function(&r, i);
    pfk_buffer ids = {0};
    if (version >= 7 && !no_id) {
        put(&ids, 12, 8);
        pfk_put_format(&ids, "%012llx", (unsigned long long)seed & 0xffffffffffff);
        pad(&ids);
    }
    pfk_buffer out = {0};
    put_header(&out, &r, ids.size);
    pfk_buffer *sections[] = {&ids, &r.records, &r.counters, &r.bitmaps};
    for (size_t i = 0; i < PFK_COUNT_OF(sections); i++) {
        append(&out, sections[i]);
        pfk_buffer_free(sections[i]);
    }
    append(&out, &names);
    for (size_t i = 0; vtables && i < VTABLE_COUNT; i++) {
        put(&out, vtable_guids[i], 8);
        put(&out, r.base + VTABLES_AT + i * VTABLE_SIZE, bits / 8);
        put(&out, VTABLE_SIZE, 4);
        pad(&out);
    }
    append(&out, &vtable_names);
    append(&out, &r.values);
    pfk_buffer_free(&r.values);
    return out;
}

static bool set(const char *argument)
{
    size_t length = strcspn(argument, "=");
#define SET(identifier, name, value)                                                               \
    if (length == strlen(name) && !strncmp(argument, name, length))                                \
        return (identifier) = argument[length] ? strtoull(argument + length + 1, NULL, 10) : 1,    \
               true;
    SETTINGS(SET)
    return false;
}

int main(int argc, char **argv)
{
    bool ok = argc > 1;
    for (int i = 2; ok && i < argc; i++)
        ok = set(argv[i]);
    bytes |= entries_only;
    if (!ok || !functions || !counters || (bits != 32 && bits != 64) ||
        !(program = calloc(functions, sizeof *program))) {
        fputs(usage, stderr);
        return 2;
    }
    invent_program();
    pfk_error err;
    for (uint64_t number = first; ok && number < first + runs; number++) {
        char path[4096];
        snprintf(path, sizeof path, "%s%llu.profraw", argv[1], (unsigned long long)number);
        pfk_buffer file = invent_run(number);
        ok = pfk_save_file(path, &file, &err);
        pfk_buffer_free(&file);
    }
    if (!ok)
        fprintf(stderr, "raws: %s: %s\n", err.path, err.cause);
    return !ok;
}
