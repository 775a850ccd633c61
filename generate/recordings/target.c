/* Reading the binary's segments and build ID, and matching recorded files against it. */
#include "generate/recordings/target.h"

#include <elfutils/libdwelf.h>

#define PAGE_MASK 0xfffULL

bool pfk_read_target(pfk_target *target, const pfk_elf *file, const char *path, pfk_error *err)
{
    target->path = path;
    target->real_path = realpath(path, NULL);
    ssize_t size = dwelf_elf_gnu_build_id(file->elf, &target->build_id.bytes);
    target->build_id.size = size > 0 ? (size_t)size : 0;
    pfk_elf_section text;
    target->text = pfk_elf_find(file, ".text", &text) ? text.header.sh_addr : 0;

    GElf_Phdr header;
    for (int i = 0; gelf_getphdr(file->elf, i, &header); i++) {
        if (header.p_type != PT_LOAD)
            continue;
        if (!target->first_load)
            target->first_load = header.p_vaddr & ~PAGE_MASK;
        target->loaded_size = PFK_MAX(target->loaded_size, header.p_offset + header.p_filesz);

        pfk_segment segment = {header.p_offset & ~PAGE_MASK, header.p_vaddr & ~PAGE_MASK,
                               header.p_filesz + (header.p_offset & PAGE_MASK)};
        if (header.p_flags & PF_X && !pfk_vec_push(&target->segments, segment))
            return pfk_fail_memory(err);
    }
    return target->segments.count ||
           pfk_fail(err, PFK_E_MALFORMED, "the file has no executable segment");
}

void pfk_target_free(pfk_target *target)
{
    free(target->real_path);
    free(target->segments.items);
}

static bool spells(pfk_bytes text, const char *string)
{
    return string && text.size == strlen(string) && pfk_starts_with(text, string);
}

static bool has_name_of(pfk_bytes path, const char *other)
{
    const char *slash = memrchr(path.bytes, '/', path.size);
    size_t skipped = slash ? (size_t)(slash + 1 - (const char *)path.bytes) : 0;
    return other && spells((pfk_bytes){(const char *)path.bytes + skipped, path.size - skipped},
                           basename(other));
}

/* perf cuts an ID to 20 bytes, and older versions pad it to as many. */
static bool is_same_id(pfk_bytes own, pfk_bytes recorded)
{
    for (size_t i = own.size; i < recorded.size; i++)
        if (((const char *)recorded.bytes)[i])
            return false;
    return !memcmp(own.bytes, recorded.bytes, PFK_MIN(own.size, recorded.size));
}

static pfk_file_match match_by_path(const pfk_target *target, pfk_bytes path, bool kernel)
{
    static const char deleted[] = " (deleted)";
    size_t length = sizeof deleted - 1;
    if (kernel)
        return pfk_starts_with(path, PFK_KERNEL_NAME) ? PFK_SAME_PATH : PFK_DIFFERENT_FILE;
    if (path.size > length &&
        !memcmp((const char *)path.bytes + path.size - length, deleted, length))
        path.size -= length;
    if (spells(path, target->real_path))
        return PFK_SAME_PATH;
    return has_name_of(path, target->path) || has_name_of(path, target->real_path)
               ? PFK_SAME_NAME
               : PFK_DIFFERENT_FILE;
}

pfk_file_match pfk_match_file(const pfk_target *target, pfk_bytes path, pfk_bytes build_id,
                              bool kernel)
{
    pfk_file_match by_path = match_by_path(target, path, kernel);
    if (!build_id.size)
        return by_path;
    if (target->build_id.size && is_same_id(target->build_id, build_id))
        return PFK_SAME_BUILD;
    return by_path == PFK_DIFFERENT_FILE ? PFK_DIFFERENT_FILE : PFK_SAME_NAME_ONLY;
}

/* Segments may share a page of the file. */
const pfk_segment *pfk_mapped_segment(const pfk_target *target, uint64_t offset, uint64_t size)
{
    const pfk_segment *found = NULL;
    for (size_t i = 0; i < target->segments.count; i++) {
        const pfk_segment *segment = &target->segments.items[i];
        if (segment->offset == offset)
            return segment;
        if (!found && (offset - segment->offset < segment->size || segment->offset - offset < size))
            found = segment;
    }
    return found;
}

uint64_t pfk_address_at_offset(const pfk_target *target, uint64_t offset)
{
    const pfk_segment *segment = pfk_mapped_segment(target, offset, 0);
    return segment ? segment->address + offset - segment->offset : 0;
}
