/* The argument list: its memory, and response files. */
#include "cli/common.h"
#include "cli/files.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_NESTING = 16
};

/* The blocks stay linked, so that leak checkers know them to be in use. */
void *lasting_memory(size_t count, size_t size)
{
    static union block {
        union block *previous;
        max_align_t alignment;
    } *volatile newest;
    union block *block = calloc(1, sizeof *block + count * size);
    if (!block)
        exit_for_lack_of_memory();
    block->previous = newest;
    newest = block;
    return block + 1;
}

/* The capacity is the next power of two. */
void append_string(string_list *list, const char *string)
{
    if (!(list->count & (list->count - 1))) {
        const char **items = lasting_memory(list->count ? 2 * list->count : 1, sizeof *items);
        if (list->count)
            memcpy(items, list->items, list->count * sizeof *items);
        list->items = items;
    }
    list->items[list->count++] = string;
}

/* Unquote in place the argument at `*text`, and step over it. A backslash escapes anywhere. */
static const char *take_argument(char **text)
{
    char *argument = *text;
    char *to = argument;
    char *from = argument;
    for (char quote = 0; *from && (quote || !isspace((unsigned char)*from)); from++) {
        if (*from == '\\' && from[1])
            *to++ = *++from;
        else if (*from == quote)
            quote = 0;
        else if (!quote && (*from == '"' || *from == '\''))
            quote = *from;
        else
            *to++ = *from;
    }
    *text = from + (*from != '\0');
    *to = '\0';
    return argument;
}

/* NULL after reporting an error. */
static char *read_text(FILE *file, const char *path)
{
    char *line = NULL;
    size_t capacity = 0;
    ssize_t size = getdelim(&line, &capacity, '\0', file);
    char *text = lasting_memory(size > 0 ? (size_t)size + 1 : 1, 1);
    if (size > 0)
        memcpy(text, line, (size_t)size);
    free(line);
    if (size < 0 && !feof(file)) {
        say("%s: cannot read: %s", path, strerror(errno));
        return NULL;
    }
    if (size > 0 && !text[size - 1]) {
        say("%s: a NUL byte; a file of arguments has to be UTF-8 text", path);
        return NULL;
    }
    return strncmp(text, "\xef\xbb\xbf", 3) ? text : text + 3;
}

/* As in LLVM, "@name" stays as it is if there is no such file. */
static bool expand(string_list *expanded, const char *argument, int depth)
{
    FILE *file = argument[0] == '@' ? fopen(argument + 1, "re") : NULL;
    if (!file && argument[0] == '@' && errno == EACCES) {
        say("%s: cannot open: %s", argument + 1, strerror(errno));
        return false;
    }
    if (!file) {
        append_string(expanded, argument);
        return true;
    }
    declare_file(argument + 1, FILE_READ);
    char *text = read_text(file, argument + 1);
    fclose(file);
    if (text && depth == MAX_NESTING) {
        say("%s: files of arguments are nested more than %d deep", argument + 1, MAX_NESTING);
        return false;
    }
    while (text && *(text += strspn(text, " \t\r\n\v\f")))
        if (!expand(expanded, take_argument(&text), depth + 1))
            return false;
    return text;
}

bool expand_response_files(string_list *arguments)
{
    string_list expanded = {0};
    for (size_t i = 0; i < arguments->count; i++)
        if (!expand(&expanded, arguments->items[i], 0))
            return false;
    *arguments = expanded;
    return true;
}
