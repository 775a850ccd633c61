/* The words of a line of source: its identifiers, keywords and numbers, in any language like C. */
#ifndef PFK_REMAP_SAMPLE_PATCH_WORDS_H
#define PFK_REMAP_SAMPLE_PATCH_WORDS_H

#include "base/text/scan.h"

typedef struct pfk_word {
    const char *text;
    size_t size;
} pfk_word;

static inline bool pfk_is_word_byte(char c)
{
    return pfk_is_digit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' || c & 0x80;
}

/* Step to the next word. Start with {line}. False at the end of the line. */
static inline bool pfk_next_word(pfk_word *word)
{
    const char *at = word->text + word->size;
    while (*at && !pfk_is_word_byte(*at))
        at++;
    *word = (pfk_word){at};
    while (pfk_is_word_byte(at[word->size]))
        word->size++;
    return word->size;
}

static inline bool pfk_is_same_word(pfk_word a, pfk_word b)
{
    return a.size == b.size && !memcmp(a.text, b.text, a.size);
}

#endif
