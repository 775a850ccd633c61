/*
 * libelf is not used for this: it is slow to inflate, takes no locks, and in Debian 12 knows no
 * zstd.
 */
#include "program/elf/contents.h"

#include "base/files/compress.h"
#include "program/elf/elf_file.h"

#include <profkit/limits.h>

#include <sys/mman.h>
#include <unistd.h>
#include <zstd.h>

enum {
    COMPRESSED_WITH_ZSTD = 2, /* older versions of elf.h lack ELFCOMPRESS_ZSTD */
    GNU_HEADER_SIZE = 12,     /* "ZLIB", then the unpacked size in big-endian order */
    MAX_ZSTD_RATIO = 1 << 15, /* four bytes give a block of 128 KiB */
    SMALLEST_MAPPED = 16 << 20,
};

void pfk_section_contents_free(pfk_section_contents *contents)
{
    if (contents->mapping)
        munmap(contents->mapping, contents->mapping_size);
    pfk_buffer_free(&contents->buffer);
    *contents = (pfk_section_contents){0};
}

static bool unzstd(const void *packed, size_t size, uint64_t unpacked_size, pfk_buffer *out,
                   pfk_error *err)
{
    if (unpacked_size > PFK_MAX_LOAD_SIZE)
        return pfk_fail(err, PFK_E_LIMIT, "unpacks to more than 4 GiB");
    if (unpacked_size / MAX_ZSTD_RATIO <= size) {
        char *room = pfk_buffer_reserve(out, unpacked_size + 1);
        if (!room)
            return pfk_fail_memory(err);
        if (ZSTD_decompress(room, unpacked_size, packed, size) == unpacked_size) {
            out->size = unpacked_size;
            return true;
        }
    }
    return pfk_fail(err, PFK_E_MALFORMED, "the compressed data is damaged");
}

static bool unpack(const pfk_elf_section *section, const pfk_section_contents *packed,
                   pfk_buffer *out, pfk_error *err)
{
    Elf64_Chdr header = {ELFCOMPRESS_ZLIB};
    size_t header_size = pfk_is_packed_by_name(section) ? GNU_HEADER_SIZE : sizeof header;
    if (packed->size < header_size)
        return pfk_fail(err, PFK_E_TRUNCATED, "the compressed data is cut short");
    if (pfk_is_packed_by_name(section))
        header.ch_size = __builtin_bswap64(pfk_load_u64(packed->bytes + strlen("ZLIB")));
    else
        memcpy(&header, packed->bytes, sizeof header);
    if (header.ch_type != ELFCOMPRESS_ZLIB && header.ch_type != COMPRESSED_WITH_ZSTD)
        return pfk_fail(err, PFK_E_UNSUPPORTED,
                        "an unknown kind of compression; pass the result of 'objcopy "
                        "--decompress-debug-sections'");
    return (header.ch_type == ELFCOMPRESS_ZLIB ? pfk_inflate : unzstd)(
        packed->bytes + header_size, packed->size - header_size, header.ch_size, out, err);
}

static bool copy_contents(const pfk_elf_section *section, pfk_buffer *out, pfk_error *err)
{
    enum {
        PIECE = 1 << 30 /* an input gives no more than 4 GiB at a time */
    };
    const pfk_elf *file = section->file;
    uint64_t offset = section->header.sh_offset;
    uint64_t size = section->header.sh_size;
    if (!pfk_buffer_reserve(out, size + 1))
        return pfk_fail_memory(err);
    while (out->size < size) {
        size_t piece = PFK_MIN(size - out->size, PIECE);
        /* This has the capacity, so the input reads straight into it. */
        pfk_buffer room = {.data = out->data + out->size, .capacity = piece + 1};
        const char *bytes = file->contents ? (char *)file->contents + offset + out->size : NULL;
        if (!bytes && !pfk_input_range(file->input, offset + out->size, piece, &room, &bytes, err))
            return false;
        if (bytes != room.data)
            memcpy(room.data, bytes, piece);
        out->size += piece;
    }
    return true;
}

/*
 * Getting hundreds of megabytes from the kernel and filling them takes longer than decoding them.
 * Smaller sections are copied, since a mapping raises SIGBUS if its file is cut short meanwhile.
 */
static bool map_contents(const pfk_elf_section *section, pfk_section_contents *contents)
{
    int descriptor = pfk_input_descriptor(section->file->input);
    if (descriptor < 0 || section->header.sh_size < SMALLEST_MAPPED ||
        pfk_elf_is_relocatable(section->file))
        return false;
    size_t before = section->header.sh_offset % (size_t)sysconf(_SC_PAGESIZE);
    size_t size = before + section->header.sh_size;
    char *mapping = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor,
                         (off_t)(section->header.sh_offset - before));
    if (mapping == MAP_FAILED)
        return false;
    *contents = (pfk_section_contents){mapping + before, size - before, .mapping = mapping,
                                       .mapping_size = size};
    return true;
}

static bool use_buffer(pfk_section_contents *contents)
{
    contents->bytes = contents->buffer.data;
    contents->size = contents->buffer.size;
    return true;
}

static bool load_as_stored(const pfk_elf_section *section, pfk_section_contents *contents,
                           pfk_error *err)
{
    uint64_t offset = section->header.sh_offset;
    uint64_t size = section->header.sh_size;
    if (size && section->header.sh_type == SHT_NOBITS)
        return pfk_fail(err, PFK_E_MALFORMED, "it has no contents");
    if (size && (offset > section->file->size || size > section->file->size - offset))
        return pfk_fail(err, PFK_E_MALFORMED, "it lies outside the file");
    return map_contents(section, contents) ||
           (copy_contents(section, &contents->buffer, err) && use_buffer(contents));
}

bool pfk_load_contents(const pfk_elf_section *section, pfk_section_contents *contents,
                       pfk_error *err)
{
    pfk_section_contents packed = {0};
    pfk_error cause;
    bool ok = pfk_is_packed_section(section)
                  ? load_as_stored(section, &packed, &cause) &&
                        unpack(section, &packed, &contents->buffer, &cause) && use_buffer(contents)
                  : load_as_stored(section, contents, &cause);
    pfk_section_contents_free(&packed);
    if (ok)
        return true;
    pfk_section_contents_free(contents);
    if (cause.code == PFK_E_MEMORY)
        return pfk_fail_memory(err);
    return pfk_fail_at_offset(
        err, cause.code, section->header.sh_offset, "%s: cannot read the section: %.500s",
        pfk_excerpt_of(section->name, strlen(section->name)).text, cause.cause);
}
