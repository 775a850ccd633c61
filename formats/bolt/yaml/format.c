/* BOLT's YAML as a row of the table of formats. */
#include "formats/bolt/yaml/bolt_yaml.h"

#include "base/text/utf8.h"
#include "base/text/yaml_in.h"

static bool mentions(const char *head, size_t size, const char *word)
{
    return memmem(head, PFK_MIN(size, PFK_INPUT_HEAD_SIZE), word, strlen(word));
}

static bool has_collection(const char *head, size_t size, const char *key)
{
    pfk_excerpt value;
    return mentions(head, size, key) && pfk_yaml_peek(head, size, key, &value) && !value.text[0];
}

/* A tool that sorts keys puts the header last, and damage may keep it from being parsed. */
static bool sniff(const char *head, size_t size)
{
    if (has_collection(head, size, "header"))
        return true;
    bool starts_document = size > 4 && !memcmp(head, "---\n", 4);
    pfk_excerpt value;
    return ((starts_document && mentions(head, size, " profile-version:")) ||
            (mentions(head, size, " insns: ") && has_collection(head, size, "functions"))) &&
           !pfk_yaml_peek(head, size, "format", &value);
}

static const char *unspellable(const pfk_interned *name, uint32_t role, uint32_t flags)
{
    (void)flags;
    return role == PFK_AS_KEY && !pfk_is_utf8(name->bytes, name->size) ? "is not UTF-8" : NULL;
}

const pfk_format pfk_format_bolt_yaml = {
    .name = "bolt-yaml",
    .family = &pfk_bolt_family,
    .kind_mask = PFK_BLOCKS,
    .kind = PFK_BLOCKS,
    .extensions = {".yaml", ".yml"},
    .derives_totals = true,
    .sniff = sniff,
    .read = pfk_bolt_yaml_read,
    .write = pfk_bolt_yaml_write,
    .unspellable = unspellable,
};
