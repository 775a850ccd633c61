/*
 * Errors and warnings, and the macros that every public header uses. In all of them:
 *
 * - A call that can fail returns false and fills in `*err`.
 * - Zero in a member of an options struct means the default, and NULL options mean all defaults.
 * - A function that frees something takes NULL too.
 */
#ifndef PROFKIT_ERROR_H
#define PROFKIT_ERROR_H

#include <profkit/remedy.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define PFK_API extern "C" __attribute__((visibility("default")))
#else
#define PFK_API __attribute__((visibility("default")))
#endif
#define PFK_NODISCARD __attribute__((warn_unused_result))

/*
 * Ends every options struct, so that it can gain members and keep its size and layout, also inside
 * another. A new member goes just before this and takes its space from it. Any initialiser zeroes
 * it, so a program that was built earlier gets that member's default.
 */
#define PFK_ROOM_TO_GROW(words) uint64_t reserved[words]

typedef enum pfk_code {
    PFK_OK,
    PFK_E_MEMORY,
    PFK_E_IO,
    PFK_E_ARGUMENT,    /* an option or argument makes no sense */
    PFK_E_MALFORMED,   /* damaged or ambiguous input */
    PFK_E_TRUNCATED,   /* the input ends too early */
    PFK_E_UNSUPPORTED, /* another kind of file, or a newer version */
    PFK_E_LIMIT,       /* past one of the limits in limits.h */
    PFK_E_MISMATCH,    /* profiles of kinds that cannot be combined */
    PFK_E_VERSIONS,    /* copies of a function have different checksums */
    PFK_E_LOSS,        /* the output cannot hold some of the profile */
    PFK_E_OVERFLOW,    /* a count passed 2^64-1 */
    PFK_E_EMPTY,       /* there are no functions, or the file is empty */
    PFK_E_NOT_FOUND,   /* a name that was asked for is not there */
    PFK_E_REPAIRED,    /* a warning: a damaged input was completed, as asked */
} pfk_code;

#define PFK_NO_OFFSET UINT64_MAX

/* The caller owns an error, so reporting one never allocates. Long texts are cut. */
typedef struct pfk_error {
    pfk_code code;   /* branch on this, never on the text */
    int os_errno;    /* PFK_E_IO only */
    uint64_t line;   /* 1-based; 0 if there is none */
    uint64_t offset; /* of the bad field's first byte, or PFK_NO_OFFSET */
    char path[1024]; /* empty if no one file is at fault */
    char cause[1020];
    pfk_remedy remedy; /* what would help; the cause names no option */
} pfk_error;

/* Always enough for pfk_error_format(). */
enum {
    PFK_MESSAGE_SIZE = 2112
};

/* Render as "FILE:LINE: cause" or "FILE: offset 0x1a4: cause". Returns `text`. */
PFK_API const char *pfk_error_format(const pfk_error *err, char *text, size_t size);

/*
 * Copy `size` bytes to `text` so that a terminal shows them and does not obey them: control
 * characters and what is not UTF-8 become \x1b and so on. The result ends in NUL. False if it was
 * cut to fit `room`, which is at least 1.
 */
PFK_API bool pfk_escape(char *text, size_t room, const char *bytes, size_t size);

/*
 * For suggesting what was meant: the insertions, deletions, changes and swaps that lead from
 * `typed` to `word`. An abbreviation counts as one. SIZE_MAX if the two are too far apart for a
 * suggestion.
 */
PFK_API size_t pfk_typing_slips(const char *typed, size_t typed_size, const char *word,
                                size_t word_size);

/*
 * Hears of what a successful call skipped, dropped or doubts. It is called on the caller's
 * thread, in an order that does not depend on the thread count. `warn` may be NULL.
 */
typedef struct pfk_warnings {
    void (*warn)(void *user, const pfk_error *warning);
    void *user;
} pfk_warnings;

#endif
