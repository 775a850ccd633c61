#include "bench/support/names.h"

#include "bench/support/random.h"

static const char *const scopes[] = {"St3__1",   "St3__1",         "St3__1",     "4shop",
                                     "4shop2db", "4shop3net4http", "4shop4text", "4base8internal"};
static const char *const verbs[] = {"Add",  "Check", "Copy", "Drop", "Find",  "Flush",
                                    "Get",  "Load",  "Mark", "Open", "Parse", "Push",
                                    "Send", "Set",   "Sort", "Take"};
static const char *const nouns[] = {"Basket", "Cell",   "Chunk", "Cursor", "Entry", "Event",
                                    "Field",  "Handle", "Index", "Ledger", "Order", "Packet",
                                    "Price",  "Range",  "Table", "Token"};

#define PICK(d, words) (words)[roll_below(d, PFK_COUNT_OF(words))]

enum {
    METHODS_PER_CLASS = 6
};

static void put_class(pfk_buffer *out, dice *d)
{
    const char *scope = PICK(d, scopes);
    const char *first = PICK(d, nouns);
    const char *second = PICK(d, nouns);
    pfk_put_format(out, "%s%zu%s%s", scope, strlen(first) + strlen(second), first, second);
}

/* Types, as template arguments or parameters, until the output has about `end` bytes. */
static void put_types(pfk_buffer *out, dice *d, size_t end)
{
    do {
        if (out->size + 15 > end || roll_chance(d, 0.3)) {
            pfk_put_char(out, "bcdijlm"[roll_below(d, 7)]);
            continue;
        }
        pfk_put_string(out, roll_chance(d, 0.4) ? "PKN" : "N");
        put_class(out, d);
        pfk_put_char(out, 'E');
    } while (out->size + 12 < end && !out->failed);
}

/* The digits of `id`, as words. */
static void put_method(pfk_buffer *out, uint64_t id)
{
    char name[128];
    char *end = stpcpy(name, verbs[id % PFK_COUNT_OF(verbs)]);
    for (id /= PFK_COUNT_OF(verbs); id; id /= PFK_COUNT_OF(nouns))
        end = stpcpy(end, nouns[id % PFK_COUNT_OF(nouns)]);
    pfk_put_format(out, "%td%s", end - name, name);
}

void put_mangled_name(pfk_buffer *out, uint64_t seed, uint64_t id)
{
    dice of_class = dice_for(seed + 1, id / METHODS_PER_CLASS);
    dice own = dice_for(seed + 2, id);
    pfk_put_string(out, roll_chance(&own, 0.3) ? "_ZNK" : "_ZN");
    put_class(out, &of_class);
    if (roll_chance(&of_class, 0.65)) {
        pfk_put_char(out, 'I');
        put_types(out, &of_class, out->size + (size_t)roll_log_normal(&of_class, 45, 0.85));
        pfk_put_char(out, 'E');
    }
    put_method(out, id);
    pfk_put_char(out, 'E');
    put_types(out, &own, out->size + (size_t)roll_log_normal(&own, 12, 1));
}
