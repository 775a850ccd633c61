/*
 * A symbol is either an identifier with suffixes, or is mangled and has each identifier after its
 * length. So a renamed identifier can be replaced in it. Other changes, such as of a parameter's
 * type, would need the compiler.
 */
#include "remap/sample/patch/symbols.h"

#include "remap/sample/patch/words.h"

#include <md5.h>
#include <stdio.h>

enum {
    MAX_RENAMED_NAMESPACES = 16,
    MAX_WORDS = 256,         /* that are looked at on one line */
    UNIQUE_NUMBER_ROOM = 40, /* 128 bits in decimal */
};

typedef struct pfk_name_replacement {
    pfk_word old, new;
} name_replacement;

static bool has_word(const char *line, pfk_word wanted)
{
    pfk_word word = {line};
    for (int i = 0; i < MAX_WORDS && pfk_next_word(&word); i++)
        if (pfk_is_same_word(word, wanted))
            return true;
    return false;
}

/* Where a symbol first has the identifier, with its length if it is mangled; or no text. */
static pfk_word find_identifier(const char *symbol, bool mangled, pfk_word identifier)
{
    if (!mangled) {
        pfk_word whole = {symbol, strcspn(symbol, ".")};
        return pfk_is_same_word(whole, identifier) ? whole : (pfk_word){0};
    }
    char length[PFK_DECIMAL_ROOM];
    size_t digits = (size_t)snprintf(length, sizeof length, "%zu", identifier.size);
    for (const char *at = symbol; (at = strstr(at, length)); at++)
        if (!strncmp(at + digits, identifier.text, identifier.size))
            return (pfk_word){at, digits + identifier.size};
    return (pfk_word){0};
}

/* Step to the next word that is called or declared as a function, and that `other` lacks. */
static bool next_own_name(pfk_word *word, const char *other, int *budget)
{
    while (--*budget > 0 && pfk_next_word(word)) {
        char next = *pfk_skip_blanks(word->text + word->size);
        if ((next == '(' || next == '<') && !pfk_is_digit(*word->text) && !has_word(other, *word))
            return true;
    }
    return false;
}

/* The symbol's identifier that only the old line has; or no text. */
static pfk_word lost_name(pfk_line_fate line, const char *symbol)
{
    pfk_word word = {line.old_text};
    for (int budget = MAX_WORDS; line.new_text && line.new_text != line.old_text &&
                                 next_own_name(&word, line.new_text, &budget);)
        if (find_identifier(symbol, pfk_is_mangled(symbol), word).text)
            return word;
    return (pfk_word){0};
}

bool pfk_line_loses_name(pfk_line_fate line, const char *symbol)
{
    return lost_name(line, symbol).text;
}

/* The word after "inline namespace" at the start of a line; or no text. */
static pfk_word inline_namespace(const char *line)
{
    static const pfk_word keywords[] = {{"inline", 6}, {"namespace", 9}};
    pfk_word word = {line};
    for (size_t i = 0; i < PFK_COUNT_OF(keywords); i++)
        if (!pfk_next_word(&word) || !pfk_is_same_word(word, keywords[i]))
            return (pfk_word){0};
    return pfk_next_word(&word) ? word : (pfk_word){0};
}

static bool find_namespaces(pfk_respelling *respelling, const pfk_patch *patch)
{
    for (size_t i = 0; i < patch->removed.count; i++) {
        const pfk_patch_line *line = &patch->removed.items[i];
        if (line->pair == PFK_UNPAIRED)
            continue;
        name_replacement found = {inline_namespace(line->text),
                                  inline_namespace(patch->added.items[line->pair].text)};
        bool is_new = found.old.text && found.new.text && !pfk_is_same_word(found.old, found.new) &&
                      respelling->namespaces.count < MAX_RENAMED_NAMESPACES;
        for (size_t k = 0; is_new && k < respelling->namespaces.count; k++)
            is_new = !pfk_is_same_word(found.old, respelling->namespaces.items[k].old);
        if (is_new && !pfk_vec_push(&respelling->namespaces, found))
            return false;
    }
    return true;
}

/* Clang's number is the MD5 hash of the path that it was given, which is `root` and `path`. */
static const char *unique_number(pfk_word root, const char *path, char *text)
{
    MD5_CTX md5;
    uint8_t digest[MD5_DIGEST_LENGTH];
    MD5Init(&md5);
    MD5Update(&md5, (const uint8_t *)root.text, root.size);
    MD5Update(&md5, (const uint8_t *)path, strlen(path));
    MD5Final(digest, &md5);
    pfk_u128 number = 0;
    for (size_t i = 0; i < sizeof digest; i++)
        number = number << 8 | digest[i];
    char *at = text + UNIQUE_NUMBER_ROOM;
    *--at = 0;
    do
        *--at = (char)('0' + number % 10);
    while (number /= 10);
    return at;
}

/*
 * The path that a file was renamed to; or NULL. Plain diff shows that as a deleted file and a new
 * one with most of its lines, which Boyer and Moore's majority vote finds.
 */
static const char *renamed_path(const pfk_patch *patch, const pfk_patch_file *file)
{
    if (file->new_path || !file->change_count)
        return file->is_renamed ? file->new_path : NULL;
    const pfk_patch_change *change = &patch->changes.items[file->first_change];
    const pfk_patch_file *leader = NULL;
    uint32_t lead = 0;
    for (uint32_t i = 0; i < change->removed_count; i++) {
        const pfk_patch_file *to = pfk_follow_line(patch, file, change->old_line + i).file;
        leader = lead ? leader : to;
        if (to)
            lead = to == leader ? lead + 1 : lead - 1;
    }
    return lead && !leader->old_path ? leader->new_path : NULL;
}

/* The compiler is taken to be given the new path in the same way as the old. */
static bool note_renamed_source(pfk_respelling *respelling, const char *source,
                                const pfk_patch_file *file, const char *new_path)
{
    size_t size = strlen(source);
    size_t patched = strlen(file->old_path);
    size_t shared = PFK_MIN(size, patched);
    size_t hidden = patched - shared; /* the folders above where the compiler ran */
    if (strcmp(source + size - shared, file->old_path + hidden) != 0 ||
        strncmp(file->old_path, new_path, hidden) != 0)
        return true;
    pfk_word root = {source, size - shared};
    char old_text[UNIQUE_NUMBER_ROOM];
    char *new_text = pfk_arena_allocate(&respelling->arena, UNIQUE_NUMBER_ROOM);
    const char *old = unique_number(root, file->old_path + hidden, old_text);
    uint64_t *new = pfk_table_at(&respelling->unique_suffixes, 1, pfk_hash(old, strlen(old)));
    if (!new || !new_text)
        return false;
    *new = respelling->numbers.count;
    return pfk_vec_push(&respelling->numbers, unique_number(root, new_path + hidden, new_text));
}

bool pfk_find_respellings(pfk_respelling *respelling, const pfk_patch *patch,
                          const pfk_program *program, const pfk_patch_file *const *files)
{
    for (uint32_t name = 1; name < pfk_interner_end(&program->pool->names); name++) {
        const pfk_patch_file *file = files[name];
        const char *new_path = file && file->old_path ? renamed_path(patch, file) : NULL;
        if (new_path && !note_renamed_source(respelling, pfk_name_entry(program->pool, name)->bytes,
                                             file, new_path))
            return false;
    }
    return find_namespaces(respelling, patch);
}

void pfk_respelling_free(pfk_respelling *respelling)
{
    pfk_arena_free(&respelling->arena);
    free(respelling->namespaces.items);
    free(respelling->numbers.items);
    free(respelling->unique_suffixes.entries);
}

/* Replace a part of the string in `name`, whose size includes its NUL. */
static void splice(pfk_buffer *name, pfk_word part, bool with_length, pfk_word new)
{
    char length[PFK_DECIMAL_ROOM];
    size_t digits = with_length ? (size_t)snprintf(length, sizeof length, "%zu", new.size) : 0;
    size_t start = (size_t)(part.text - name->data);
    size_t rest = name->size - start - part.size;
    if (!pfk_buffer_reserve(name, digits + new.size))
        return;
    char *at = name->data + start;
    memmove(at + digits + new.size, at + part.size, rest);
    at = pfk_encode_bytes(pfk_encode_bytes(at, length, digits), new.text, new.size);
    pfk_buffer_commit(name, at + rest);
}

/* A mangled name spells an identifier once, and then refers to that. */
static void replace_identifier(pfk_buffer *name, name_replacement replacement)
{
    bool mangled = !name->failed && pfk_is_mangled(name->data);
    pfk_word part =
        name->failed ? (pfk_word){0} : find_identifier(name->data, mangled, replacement.old);
    if (part.text)
        splice(name, part, mangled, replacement.new);
}

static void replace_unique_suffix(const pfk_respelling *respelling, pfk_buffer *name)
{
    const char *suffix = name->failed ? NULL : strstr(name->data, PFK_UNIQUE_SUFFIX);
    pfk_word number = {suffix ? suffix + strlen(PFK_UNIQUE_SUFFIX) : ""};
    const uint64_t *new =
        pfk_next_word(&number)
            ? pfk_table_find(&respelling->unique_suffixes, 1, pfk_hash(number.text, number.size))
            : NULL;
    if (new) {
        const char *text = respelling->numbers.items[*new];
        splice(name, number, false, (pfk_word){text, strlen(text)});
    }
}

void pfk_respell(const pfk_respelling *respelling, const char *symbol, pfk_line_fate declaration,
                 pfk_buffer *out)
{
    out->size = 0;
    pfk_put_bytes(out, symbol, strlen(symbol) + 1);
    name_replacement own = {lost_name(declaration, symbol), {declaration.new_text}};
    if (own.old.text && next_own_name(&own.new, declaration.old_text, &(int){MAX_WORDS}))
        replace_identifier(out, own);
    for (size_t i = 0; pfk_is_mangled(symbol) && i < respelling->namespaces.count; i++)
        replace_identifier(out, respelling->namespaces.items[i]);
    replace_unique_suffix(respelling, out);
    out->size -= !out->failed;
}
