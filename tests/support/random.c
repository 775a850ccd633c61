#include "tests/support/random.h"

#include "base/memory/intern.h"

#include <inttypes.h>
#include <profkit/profile.h>

/* SplitMix64. */
uint64_t next_random(uint64_t *state)
{
    uint64_t value = *state += 0x9e3779b97f4a7c15;
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
    value = (value ^ value >> 27) * 0x94d049bb133111eb;
    return value ^ value >> 31;
}

uint64_t random_below(uint64_t *state, uint64_t bound)
{
    return next_random(state) % bound;
}

typedef struct generator {
    uint64_t random;
    unsigned traits;
    uint64_t name_count;
    pfk_buffer text;
} generator;

static void put_name(generator *out, uint64_t index)
{
    static const char *const stems[] = {"f", "_ZN2ns6Widget4drawEi", "_ZN2ns6Widget4drawEv_", "g.",
                                        "\xc3\xa9t\xc3\xa9<int, char *>"};
    pfk_put_format(&out->text, "%s%" PRIu64, stems[index % PFK_COUNT_OF(stems)], index);
}

static uint64_t random_count(generator *out)
{
    uint64_t bits = random_below(&out->random, 8) ? random_below(&out->random, 12)
                                                  : random_below(&out->random, 40);
    return random_below(&out->random, 1ULL << bits);
}

/* Distinct slots give distinct locations. */
static void put_location(generator *out, uint64_t slot)
{
    static const uint32_t discriminators[] = {0, 0, 1, 0, 2, 0, 257, 0, 70000, 0, 4000000000};
    uint32_t discriminator = discriminators[slot % PFK_COUNT_OF(discriminators)];
    pfk_put_decimal(&out->text, slot == 11 ? 65535 : slot + 1 - (discriminator != 0));
    if (discriminator && !(out->traits & WITH_PROBES))
        pfk_put_format(&out->text, ".%" PRIu32, discriminator);
    else if (discriminator)
        pfk_put_string(&out->text, "00");
}

static void start_line(generator *out, size_t depth, uint64_t slot)
{
    pfk_put_spaces(&out->text, depth);
    put_location(out, slot);
    pfk_put_string(&out->text, ": ");
}

static void put_named_counts(generator *out, uint64_t count)
{
    uint64_t first = random_below(&out->random, out->name_count);
    for (uint64_t i = 0; i < count; i++) {
        pfk_put_char(&out->text, ' ');
        put_name(out, (first + i) % out->name_count);
        pfk_put_format(&out->text, ":%" PRIu64, random_count(out));
    }
}

static void put_metadata(generator *out, size_t depth, uint64_t name)
{
    if (out->traits & WITH_PROBES) {
        pfk_put_spaces(&out->text, depth);
        pfk_put_format(&out->text, "!CFGChecksum: %" PRIu64 "\n",
                       pfk_hash(&name, sizeof name) >> 4);
    }
    uint64_t attributes = out->traits & WITH_ATTRIBUTES ? random_below(&out->random, 4) : 0;
    if (out->traits & WITH_FUNCTION_ATTRIBUTES && name % 4 == 0)
        attributes = name % 8 ? attributes | PFK_ALWAYS_INLINE : (attributes & 1) | PFK_NOINLINE;
    if (attributes) {
        pfk_put_spaces(&out->text, depth);
        pfk_put_format(&out->text, "!Attributes: %" PRIu64 "\n", attributes);
    }
}

static void put_body(generator *out, size_t depth, uint64_t name)
{
    enum {
        SLOTS = 12
    };
    uint64_t first = random_below(&out->random, SLOTS);
    for (uint64_t i = 0, count = random_below(&out->random, 7); i < count; i++) {
        uint64_t slot = (first + 5 * i) % SLOTS;
        uint64_t choice = random_below(&out->random, 12);
        bool inlines = choice < 4 && depth < 5 && !(out->traits & WITH_CONTEXTS);
        /* Where a location has both a line and an inlinee, LLVM prints its vtables twice. */
        bool has_line = !inlines || choice == 0;
        if (has_line) {
            start_line(out, depth, slot);
            pfk_put_decimal(&out->text, random_count(out));
            put_named_counts(out, choice % 4 ? 0 : 1 + random_below(&out->random, 3));
            pfk_put_char(&out->text, '\n');
        }
        for (uint64_t j = 0; inlines && j < 1U + (choice == 1); j++) {
            uint64_t callee = (7 * name + slot + j) % out->name_count;
            start_line(out, depth, slot);
            put_name(out, callee);
            pfk_put_format(&out->text, ":%" PRIu64 "\n", random_count(out));
            put_body(out, depth + 1, callee);
        }
        if (out->traits & WITH_VTABLES && slot % 3 == 0 && has_line != inlines) {
            start_line(out, depth, slot);
            pfk_put_format(&out->text, "vtables _ZTV1B:%" PRIu64 " _ZTV1A:7 \n", random_count(out));
        }
    }
    put_metadata(out, depth, name);
}

/* Key k is the function k % names, called from key k / names - 1 if there is such a key. */
static void put_frames(generator *out, uint64_t key)
{
    if (key >= out->name_count) {
        uint64_t caller = key / out->name_count - 1;
        put_frames(out, caller);
        pfk_put_char(&out->text, ':');
        put_location(out, (key + caller) % 7);
        pfk_put_string(&out->text, " @ ");
    }
    put_name(out, key % out->name_count);
}

pfk_buffer random_profile(uint64_t seed, unsigned traits, size_t functions)
{
    bool contexts = traits & WITH_CONTEXTS;
    size_t keys = 2 * functions;
    generator out = {.random = seed, .traits = traits, .name_count = keys + 3};
    if (contexts)
        out.name_count = 4 + functions / 50;
    uint64_t first = random_below(&out.random, keys);
    for (size_t i = 0; i < keys; i++) {
        if (i && random_below(&out.random, 2))
            continue;
        uint64_t key = (first + i) % keys;
        pfk_put_string(&out.text, contexts ? "[" : "");
        put_frames(&out, key);
        uint64_t total = random_count(&out);
        pfk_put_format(&out.text, "%s:%" PRIu64 ":%" PRIu64 "\n", contexts ? "]" : "", total,
                       random_count(&out));
        put_body(&out, 1, key % out.name_count);
    }
    return out.text;
}

size_t damage(char *data, size_t size, uint64_t *random)
{
    size_t at = random_below(random, size);
    size_t length = 1 + random_below(random, PFK_MIN(size - at, 16));
    switch (random_below(random, 8)) {
    case 0:
        return at;
    case 1:
        memmove(data + at, data + at + length, size - at - length);
        return size - length;
    case 2:
        memset(data + at, random_below(random, 2) ? 0 : 0xff, length);
        return size;
    case 3:
        memmove(data + at, data + random_below(random, size - length + 1), length);
        return size;
    case 4:
    case 5:
        data[at] = (char)(data[at] ^ 1 << random_below(random, 8));
        return size;
    default:
        data[at] = (char)next_random(random);
        return size;
    }
}
