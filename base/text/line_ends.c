/* Newlines are found 64 bytes at a time where the processor has AVX2, and otherwise one by one. */
#include "base/text/line_ends.h"

#include <string.h>

#ifdef __x86_64__
#include <immintrin.h>

enum {
    STEP = 64,
    USUAL_LINES = 6, /* in a step. So many are listed even if there are fewer, to save a branch */
};

/* `size` is a multiple of STEP. Returns the end of the list. */
__attribute__((target("avx2,bmi,popcnt"))) static uint16_t *
list_by_vector(const char *text, size_t size, uint16_t *ends)
{
    const __m256i newlines = _mm256_set1_epi8('\n');
    for (size_t at = 0; at < size; at += STEP) {
        __m256i low = _mm256_loadu_si256((const void *)(text + at));
        __m256i high = _mm256_loadu_si256((const void *)(text + at + STEP / 2));
        uint64_t found = (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(low, newlines)) |
                         (uint64_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(high, newlines)) << 32;
        uint16_t *next = ends;
        ends += __builtin_popcountll(found);
        do {
#pragma GCC unroll 6
            for (int i = 0; i < USUAL_LINES; i++, found &= found - 1)
                *next++ = (uint16_t)(at + _tzcnt_u64(found));
        } while (found);
    }
    return ends;
}
#endif

size_t pfk_find_line_ends(const char *text, size_t size, uint16_t ends[PFK_LINE_ENDS_ROOM])
{
    uint16_t *next = ends;
    const char *at = text;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi")) {
        at += size - size % STEP;
        next = list_by_vector(text, (size_t)(at - text), ends);
    }
#endif
    for (; (at = memchr(at, '\n', (size_t)(text + size - at))); at++)
        *next++ = (uint16_t)(at - text);
    return (size_t)(next - ends);
}
