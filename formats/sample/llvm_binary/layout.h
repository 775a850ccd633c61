/* The constants of LLVM's three binary formats: raw, compact and extensible. */
#ifndef PFK_FORMATS_SAMPLE_LLVM_BINARY_LAYOUT_H
#define PFK_FORMATS_SAMPLE_LLVM_BINARY_LAYOUT_H

#include "formats/sample/io.h"
#include "formats/sample/location.h"

/* "SPROF42" and a byte for the format, as ULEB128. */
#define PFK_MAGIC_RAW 0x5350524f463432ffULL
#define PFK_MAGIC_COMPACT 0x5350524f46343202ULL
#define PFK_MAGIC_EXTBINARY 0x5350524f46343204ULL

enum {
    PFK_LLVM_VERSION = 103,
    PFK_LLVM_NEWEST_VERSION = 104, /* same layout */
    PFK_SECTION_ENTRY_SIZE = 32,
};

enum pfk_section_type {
    PFK_SECTION_SUMMARY = 1,
    PFK_SECTION_NAMES = 2,
    PFK_SECTION_SYMBOLS = 3,
    PFK_SECTION_OFFSETS = 4,
    PFK_SECTION_METADATA = 5,
    PFK_SECTION_CONTEXTS = 6,
    PFK_SECTION_COMPOSITE_OFFSETS = 7,
    PFK_SECTION_MEASUREMENT = 28, /* profkit's own; LLVM skips the types that it does not know */
    PFK_SECTION_FUNCTIONS = 32,
    PFK_SECTION_COMPOSITE_FUNCTIONS = 33,
};

/* Section flags. From bit 32 up their meaning depends on the section. */
#define PFK_ANY_COMPRESSED (1ULL << 0)
#define PFK_ANY_FLAT (1ULL << 1)
#define PFK_SUMMARY_PARTIAL (1ULL << 32)
#define PFK_SUMMARY_CONTEXTS (1ULL << 33)
#define PFK_SUMMARY_FS (1ULL << 34)
#define PFK_SUMMARY_PREINLINED (1ULL << 36)
#define PFK_SUMMARY_VTABLES (1ULL << 37)
#define PFK_NAMES_MD5 (1ULL << 32)
#define PFK_NAMES_FIXED_LENGTH (1ULL << 33)
#define PFK_NAMES_UNIQUE (1ULL << 34)
#define PFK_NAMES_EYTZINGER (1ULL << 35)
#define PFK_SYMBOLS_MD5 (1ULL << 32)
#define PFK_OFFSETS_ORDERED (1ULL << 32)
#define PFK_OFFSETS_EYTZINGER (1ULL << 33)
#define PFK_METADATA_PROBES (1ULL << 32)
#define PFK_METADATA_ATTRIBUTES (1ULL << 33)

/* The profile's flags that the summary section carries. */
static const struct {
    uint32_t of_profile;
    uint64_t of_section;
} pfk_summary_flags[] = {
    {PFK_PARTIAL, PFK_SUMMARY_PARTIAL},
    {PFK_CONTEXTS, PFK_SUMMARY_CONTEXTS},
    {PFK_FS_DISCRIMINATORS, PFK_SUMMARY_FS},
    {PFK_PREINLINED, PFK_SUMMARY_PREINLINED},
};

#endif
