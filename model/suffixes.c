/* Parsing a symbol from its end, one suffix at a time. */
#include "model/suffixes.h"

/* Each may be followed by a dot and a number. */
static const struct {
    const char *word;
    pfk_symbol_kind kind;
} suffixes[] = {
    {".llvm", PFK_WHOLE_FUNCTION},
    {".specialized", PFK_WHOLE_FUNCTION},
    {".constprop", PFK_WHOLE_FUNCTION},
    {".isra", PFK_WHOLE_FUNCTION},
    {".lto_priv", PFK_WHOLE_FUNCTION},
    {".localalias", PFK_WHOLE_FUNCTION},
    {".part", PFK_OUTLINED_PART},
    {".resume", PFK_OUTLINED_PART},
    {".destroy", PFK_OUTLINED_PART},
    {".cleanup", PFK_OUTLINED_PART},
    {".cold", PFK_FRAGMENT},
    {".warm", PFK_FRAGMENT},
    {".__part", PFK_FRAGMENT},
    {".eh", PFK_FRAGMENT},
};

size_t pfk_size_without_number(const char *symbol, size_t size)
{
    size_t end = size;
    while (end && symbol[end - 1] >= '0' && symbol[end - 1] <= '9')
        end--;
    return end && end < size && symbol[end - 1] == '.' ? end - 1 : size;
}

static bool strip_suffix(const char *symbol, pfk_parsed_symbol *parsed)
{
    size_t end = pfk_size_without_number(symbol, parsed->size);
    size_t dot = pfk_size_before_last_dot(symbol, end);
    for (size_t i = 0; dot && i < PFK_COUNT_OF(suffixes); i++) {
        const char *word = suffixes[i].word;
        if (end - dot == strlen(word) && !memcmp(symbol + dot, word, end - dot)) {
            *parsed = (pfk_parsed_symbol){dot, PFK_MAX(parsed->kind, suffixes[i].kind)};
            return true;
        }
    }
    return false;
}

pfk_parsed_symbol pfk_parse_symbol(const char *symbol, size_t size)
{
    pfk_parsed_symbol parsed = {size};
    while (strip_suffix(symbol, &parsed))
        continue;
    return parsed;
}

size_t pfk_size_of_file_prefix(const pfk_interned *name)
{
    const char *mark = memrchr(name->bytes, ';', name->size);
    if (!mark && !memchr(name->bytes, '[', name->size)) /* Objective-C has colons of its own */
        mark = memrchr(name->bytes, ':', name->size);
    bool is_scope = mark && *mark == ':' && mark > name->bytes && mark[-1] == ':';
    return mark && !is_scope ? (size_t)(mark - name->bytes) + 1 : 0;
}

static size_t size_before(pfk_name name, const char *mark)
{
    const char *found = memmem(name.string, name.size, mark, strlen(mark));
    return found && found > name.string ? (size_t)(found - name.string) : name.size;
}

pfk_name pfk_bare_symbol(const pfk_interned *name)
{
    size_t prefix = pfk_size_of_file_prefix(name);
    pfk_name bare = {name->bytes + prefix, name->size - prefix};
    bare.size = size_before(bare, "(*");
    if (bare.size && bare.string[bare.size - 1] >= '0' && bare.string[bare.size - 1] <= '9')
        bare.size = size_before(bare, "/");
    bare.size = size_before(bare, PFK_UNIQUE_SUFFIX);
    bare.size = pfk_parse_symbol(bare.string, bare.size).size;
    return bare;
}

uint32_t pfk_function_of_symbol(pfk_pool *pool, const char *symbol)
{
    return pfk_intern_string(pool, symbol, pfk_parse_symbol(symbol, strlen(symbol)).size);
}
