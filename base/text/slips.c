/* How far a mistyped word is from another, by the restricted Damerau-Levenshtein distance. */
#include "base/memory/memory.h"

#include <profkit/error.h>

enum {
    LONGEST_WORD = 255,
    SHORTEST_ABBREVIATION = 4,
};

/* Only the last three rows of the table are kept. */
static size_t edit_distance(const char *a, size_t a_size, const char *b, size_t b_size)
{
    size_t cost[3][LONGEST_WORD + 1];
    for (size_t j = 0; j <= b_size; j++)
        cost[0][j] = j;
    for (size_t i = 1; i <= a_size; i++) {
        size_t *row = cost[i % 3], *above = cost[(i - 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b_size; j++) {
            row[j] =
                PFK_MIN(above[j - 1] + (a[i - 1] != b[j - 1]), PFK_MIN(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = PFK_MIN(row[j], cost[(i - 2) % 3][j - 2] + 1);
        }
    }
    return cost[a_size % 3][b_size];
}

size_t pfk_typing_slips(const char *typed, size_t typed_size, const char *word, size_t word_size)
{
    size_t most = (typed_size + 2) / 3;
    if (typed_size >= SHORTEST_ABBREVIATION && memmem(word, word_size, typed, typed_size))
        return word_size > typed_size;
    if (PFK_MAX(typed_size, word_size) >
        PFK_MIN(PFK_MIN(typed_size, word_size) + most, LONGEST_WORD))
        return SIZE_MAX;
    size_t slips = edit_distance(typed, typed_size, word, word_size);
    return slips <= most && slips < word_size ? slips : SIZE_MAX;
}
