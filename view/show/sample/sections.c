/* An extbinary file's section table, in LLVM's words. */
#include "formats/sample/llvm_binary/layout.h"
#include "view/show/sample/show.h"

#include <inttypes.h>

typedef struct flag_word {
    uint64_t flag;
    const char *word;
    uint64_t unless; /* the word is left out when this is set too */
} flag_word;

typedef struct section_words {
    uint64_t type;
    const char *name;
    flag_word flags[4];
} section_words;

static const flag_word common_flags[] = {{PFK_ANY_COMPRESSED, "compressed"},
                                         {PFK_ANY_FLAT, "flat"}};

static const section_words known_sections[] = {
    {0, "InvalidSection"},
    {PFK_SECTION_SUMMARY,
     "ProfileSummarySection",
     {{PFK_SUMMARY_PARTIAL, "partial"},
      {PFK_SUMMARY_CONTEXTS, "context"},
      {PFK_SUMMARY_PREINLINED, "preInlined"},
      {PFK_SUMMARY_FS, "fs-discriminator"}}},
    {PFK_SECTION_NAMES,
     "NameTableSection",
     {{PFK_NAMES_MD5, "md5", PFK_NAMES_FIXED_LENGTH},
      {PFK_NAMES_FIXED_LENGTH, "fixlenmd5"},
      {PFK_NAMES_UNIQUE, "uniq"}}},
    {PFK_SECTION_SYMBOLS, "ProfileSymbolListSection"},
    {PFK_SECTION_OFFSETS, "FuncOffsetTableSection", {{PFK_OFFSETS_ORDERED, "ordered"}}},
    {PFK_SECTION_METADATA,
     "FunctionMetadata",
     {{PFK_METADATA_PROBES, "probe"}, {PFK_METADATA_ATTRIBUTES, "attr"}}},
    {PFK_SECTION_CONTEXTS, "CSNameTableSection"},
    {PFK_SECTION_FUNCTIONS, "LBRProfileSection"},
};

static const section_words *words_for(uint64_t type)
{
    static const section_words unknown = {.name = "UnknownSection"};
    for (size_t i = 0; i < PFK_COUNT_OF(known_sections); i++)
        if (known_sections[i].type == type)
            return &known_sections[i];
    return &unknown;
}

/* The list of words starts at offset `list` of `text`. */
static void put_flags(pfk_buffer *text, size_t list, uint64_t flags, const flag_word *words,
                      size_t count)
{
    for (const flag_word *each = words; each < words + count; each++)
        if (flags & each->flag && !(flags & each->unless))
            pfk_put_format(text, "%s%s", text->size > list ? "," : "", each->word);
}

void pfk_put_section_table(const pfk_source *source, pfk_buffer *text)
{
    if (!source || !source->section_count)
        return;
    uint64_t total = 0;
    uint64_t end = 0;
    for (size_t i = 0; i < source->section_count; i++) {
        const pfk_section *section = &source->sections[i];
        const section_words *words = words_for(section->type);
        pfk_put_format(text, "%s - Offset: %" PRIu64 ", Size: %" PRIu64 ", Flags: {", words->name,
                       section->offset, section->size);
        size_t list = text->size;
        put_flags(text, list, section->flags, common_flags, PFK_COUNT_OF(common_flags));
        put_flags(text, list, section->flags, words->flags, PFK_COUNT_OF(words->flags));
        pfk_put_string(text, "}\n");
        total += section->size;
        end = PFK_MAX(end, section->offset + section->size);
    }
    pfk_put_format(text,
                   "Header Size: %" PRIu64 "\nTotal Sections Size: %" PRIu64 "\nFile Size: %" PRIu64
                   "\n",
                   source->sections[0].offset, total, end);
}
