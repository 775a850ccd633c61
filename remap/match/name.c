/*
 * Demangles a symbol and splits it into words. Two names are compared part by part, with the Dice
 * similarity of their scopes, stems and word pairs. Nothing here knows any library.
 */
#include "remap/match/name.h"

#include "base/text/demangle.h"
#include "remap/match/tuning.h"

enum {
    MOST_CUTS = 32,
    MANGLED_PHRASE_SIZE = 4,
};

typedef struct text {
    const char *at, *end;
} text;

static bool is_upper(char c)
{
    return c >= 'A' && c <= 'Z';
}

static bool is_word_byte(char c)
{
    return (c >= 'a' && c <= 'z') || is_upper(c) || (c >= '0' && c <= '9') || c == '_' || c & 0x80;
}

static bool starts_with(text rest, const char *prefix)
{
    return (size_t)(rest.end - rest.at) >= strlen(prefix) &&
           !memcmp(rest.at, prefix, strlen(prefix));
}

/* Never 0. */
static uint32_t hash_of(const char *start, const char *end)
{
    return (uint32_t)pfk_hash(start, (size_t)(end - start)) | 1;
}

/* Digits are left out, since in a scope they are most often a version: v9, lts_20240722. */
static uint32_t hash_of_scope(text word)
{
    uint64_t hash = 0;
    for (; word.at < word.end; word.at++)
        if (*word.at < '0' || *word.at > '9')
            hash = pfk_mix(hash, (unsigned char)*word.at);
    return (uint32_t)hash;
}

static text take_word(text *rest)
{
    text word = {rest->at, rest->at};
    while (word.end < rest->end && is_word_byte(*word.end))
        word.end++;
    rest->at = word.end;
    return word;
}

/* Compilers append ".llvm.N", ".__uniq.N", ".cold" and the like. Legacy Rust has dots inside. */
static size_t size_without_suffixes(const char *symbol, size_t size)
{
    for (size_t i = 1; i + 1 < size; i++) {
        if (symbol[i] != '.')
            continue;
        if (symbol[i + 1] != '.')
            return i;
        i++;
    }
    return size;
}

/* The readable form of a symbol, or the symbol if it has none. */
static text readable(pfk_name_parser *parser, text symbol, pfk_demangling detail)
{
    parser->text.size = 0;
    if (pfk_put_demangled(&parser->text, symbol.at, (size_t)(symbol.end - symbol.at), detail) &&
        parser->text.size)
        return (text){parser->text.data, parser->text.data + parser->text.size};
    return symbol;
}

/* The symbol that ends where a list of template arguments began. */
static text cut_before(pfk_name_parser *parser, text symbol, const char *arguments)
{
    parser->cut.size = 0;
    pfk_put_bytes(&parser->cut, symbol.at, (size_t)(arguments - symbol.at));
    if (symbol.at[2] == 'N')
        pfk_put_char(&parser->cut, 'E');
    return parser->cut.failed ? symbol
                              : (text){parser->cut.data, parser->cut.data + parser->cut.size};
}

/*
 * Compilers mangle constraints on template arguments in ways that the demangler may not know. Cut
 * such a symbol to the longest start that it can read, and return the rest.
 */
static text cut_unreadable(pfk_name_parser *parser, text *symbol)
{
    text rest = {symbol->end, symbol->end};
    if (!starts_with(*symbol, "_Z") || starts_with(*symbol, "_ZZ"))
        return rest;
    size_t tries = 0;
    for (const char *at = symbol->at + 3; at < symbol->end && tries < MOST_CUTS; at++) {
        if (*at != 'I')
            continue;
        text start = cut_before(parser, *symbol, at);
        if (readable(parser, start, PFK_DEMANGLE_NAME).at != start.at)
            rest.at = at;
        tries++;
    }
    if (rest.at < rest.end)
        *symbol = cut_before(parser, *symbol, rest.at);
    return rest;
}

/* After the word "operator": its sign, whose brackets do not nest. */
static void take_operator_sign(text *rest)
{
    if (starts_with(*rest, "()") || starts_with(*rest, "[]")) {
        rest->at += 2;
        return;
    }
    const char *start = rest->at;
    while (rest->at < rest->end && *rest->at && strchr("+-*/%^&|~!=<>,", *rest->at) &&
           (*rest->at != '<' || rest->at == start || *start == '<'))
        rest->at++;
}

/* Find the words outside of all brackets. The last is the base, and the others are scopes. */
static bool split_path(pfk_name_parser *parser, text rest, pfk_name_parts *parts, text *base)
{
    *base = (text){rest.at, rest.at};
    bool in_impl = *rest.at == '<'; /* Rust's "<Type as Trait>::f", where both are scopes */
    rest.at += in_impl;
    for (size_t depth = 0; rest.at < rest.end;) {
        if (!is_word_byte(*rest.at)) {
            char c = *rest.at++;
            depth += c == '<' || c == '(' || c == '[';
            depth -= depth && (c == ')' || c == ']' || (c == '>' && rest.at[-2] != '-'));
            continue;
        }
        text word = take_word(&rest);
        if (word.end - word.at == 8 && starts_with(word, "operator")) {
            take_operator_sign(&rest);
            word.end = rest.at;
        }
        if (depth || (word.end - word.at == 5 && starts_with(word, "const")))
            continue;
        if (word.at > base->at && word.at[-1] == '~')
            word.at--;
        if (base->at < base->end) {
            parts->owner = hash_of_scope(*base);
            if (!pfk_add_feature(&parser->feature_list, parts->owner))
                return false;
        }
        *base = word;
    }
    parts->base = hash_of(base->at, base->end);
    parts->owner = (uint32_t)pfk_mix(parts->owner, parts->base);
    return true;
}

/* "findKey" and "find_key" have the same stems. */
static bool add_stems(pfk_feature_list *feature_list, text word)
{
    uint64_t stem = 0;
    for (const char *at = word.at; at <= word.end; at++) {
        bool ends = at == word.end || *at == '_';
        if (stem && (ends || (is_upper(*at) && !is_upper(at[-1])))) {
            if (!pfk_add_feature(feature_list, stem))
                return false;
            stem = 0;
        }
        if (!ends)
            stem = pfk_mix(stem, (unsigned char)*at | 0x20);
    }
    return true;
}

static bool add_phrases(pfk_feature_list *feature_list, text rest, uint32_t *whole)
{
    uint64_t last = 0;
    uint64_t all = 0;
    while (rest.at < rest.end) {
        if (starts_with(rest, "[abi:")) {
            const char *close = memchr(rest.at, ']', (size_t)(rest.end - rest.at));
            rest.at = close ? close : rest.end;
            continue;
        }
        const char *start = rest.at;
        if (is_word_byte(*start))
            take_word(&rest);
        else if (rest.at++, *start != '*' && *start != '&' && *start != '(')
            continue;
        uint32_t word = hash_of(start, rest.at);
        if (!pfk_add_feature(feature_list, pfk_mix(last, word)))
            return false;
        all = pfk_mix(all, word);
        last = word;
    }
    *whole = (uint32_t)all | 1;
    return true;
}

/* Mangled text has no words, so every few bytes are one. */
static bool add_mangled(pfk_feature_list *feature_list, text rest, uint32_t *whole)
{
    for (; rest.end - rest.at >= MANGLED_PHRASE_SIZE; rest.at++) {
        uint32_t phrase = hash_of(rest.at, rest.at + MANGLED_PHRASE_SIZE);
        *whole = (uint32_t)pfk_mix(*whole, phrase);
        if (!pfk_add_feature(feature_list, phrase))
            return false;
    }
    return true;
}

bool pfk_parse_name(pfk_name_parser *parser, const char *symbol, size_t size, pfk_arena *arena,
                    pfk_name_parts *parts)
{
    *parts = (pfk_name_parts){.symbol = symbol,
                              .symbol_size = (uint32_t)size_without_suffixes(symbol, size)};
    if (!size)
        return true;
    text known = {symbol, symbol + parts->symbol_size};
    text unknown = {known.end, known.end};
    text name = readable(parser, known, PFK_DEMANGLE_NAME);
    if (name.at == symbol) {
        unknown = cut_unreadable(parser, &known);
        name = readable(parser, known, PFK_DEMANGLE_NAME);
    }
    text base;
    pfk_feature_list *feature_list = &parser->feature_list;
    return split_path(parser, name, parts, &base) &&
           pfk_finish_feature_set(feature_list, arena, &parts->scopes) &&
           add_stems(feature_list, base) &&
           pfk_finish_feature_set(feature_list, arena, &parts->stems) &&
           add_phrases(feature_list, readable(parser, known, PFK_DEMANGLE_SIGNATURE),
                       &parts->whole) &&
           add_mangled(feature_list, unknown, &parts->whole) &&
           pfk_finish_feature_set(feature_list, arena, &parts->phrases) && !parser->text.failed &&
           !parser->cut.failed;
}

void pfk_name_parser_free(pfk_name_parser *parser)
{
    pfk_buffer_free(&parser->text);
    pfk_buffer_free(&parser->cut);
    free(parser->feature_list.items);
}

/* Breaks ties between symbols that read the same, such as one Rust function in two crates. */
static float ending_similarity(const pfk_name_parts *a, const pfk_name_parts *b)
{
    enum {
        ENOUGH = 16
    };
    uint32_t limit = PFK_MIN(PFK_MIN(a->symbol_size, b->symbol_size), ENOUGH);
    uint32_t same = 0;
    while (same < limit &&
           a->symbol[a->symbol_size - 1 - same] == b->symbol[b->symbol_size - 1 - same])
        same++;
    return same == limit ? 1 : (float)same / (float)ENOUGH;
}

float pfk_name_similarity(const pfk_name_parts *a, const pfk_name_parts *b)
{
    if (!a->base || !b->base)
        return 0;
    float scopes = pfk_dice_similarity(a->scopes, b->scopes);
    float phrases = pfk_dice_similarity(a->phrases, b->phrases);
    if (a->base != b->base)
        return OTHER_NAME_STEMS * pfk_dice_similarity(a->stems, b->stems) +
               (a->scopes.count ? OTHER_NAME_SCOPES * scopes : 0) + OTHER_NAME_PHRASES * phrases;
    return (a->owner == b->owner ? NAME_SAME_OWNER : NAME_SAME_BASE) + NAME_SCOPES * scopes +
           NAME_PHRASES * phrases + (a->whole == b->whole ? NAME_SAME_WHOLE : 0) +
           NAME_ENDING * ending_similarity(a, b);
}
