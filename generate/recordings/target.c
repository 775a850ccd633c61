/* Reading a binary's segments and build ID from its headers. */
#include "generate/recordings/target.h"

#include <errno.h>

#define PAGE_MASK 0xfffULL

static bool read_segments(pfk_target *target, const pfk_elf *file)
{
    GElf_Phdr header;
    target->image_base = UINT64_MAX;
    for (int i = 0; gelf_getphdr(file->elf, i, &header); i++) {
        if (header.p_type != PT_LOAD)
            continue;
        target->image_base = PFK_MIN(target->image_base, header.p_vaddr);
        if (!target->first_load)
            target->first_load = header.p_vaddr & ~PAGE_MASK;
        target->loaded_size = PFK_MAX(target->loaded_size, header.p_offset + header.p_filesz);

        pfk_segment segment = {header.p_offset & ~PAGE_MASK, header.p_vaddr & ~PAGE_MASK,
                               header.p_filesz + (header.p_offset & PAGE_MASK)};
        if (header.p_flags & PF_X && !pfk_vec_push(&target->segments, segment))
            return false;
    }
    return true;
}

bool pfk_read_target(pfk_target *target, const pfk_elf *file, const char *path, pfk_error *err)
{
    target->path = path;
    target->real_path = realpath(path, NULL);
    target->is_fixed = file->header.e_type == ET_EXEC;
    target->is_module = file->header.e_type == ET_REL;
    target->has_debug_info = pfk_elf_has(file, ".debug_info");
    target->code = pfk_extent_of_code(file);
    if (!target->code.end)
        return pfk_fail(err, PFK_E_NOT_FOUND,
                        "the file has no code; if it is a debug file, give its binary as the "
                        "program, and this as the debug file");
    pfk_elf_section text;
    target->text = pfk_elf_find(file, ".text", &text) ? text.header.sh_addr : 0;

    pfk_bytes id = pfk_elf_build_id(file);
    void *copy = pfk_allocate(id.size, 1);
    if (!copy)
        return pfk_fail_memory(err);
    target->build_id = (pfk_bytes){id.size ? memcpy(copy, id.bytes, id.size) : copy, id.size};

    pfk_segment whole = {0, target->code.start, target->code.end - target->code.start};
    if (!(target->is_module ? pfk_vec_push(&target->segments, whole) : read_segments(target, file)))
        return pfk_fail_memory(err);
    if (!target->segments.count)
        return pfk_fail(err, PFK_E_MALFORMED, "the file has no executable segment");
    /* Only a kernel has its code in the upper half of the address space. */
    target->in_kernel = target->is_module || target->segments.items->address > INT64_MAX;
    return true;
}

void pfk_target_free(pfk_target *target)
{
    for (size_t i = 0; i < target->other_paths.count; i++)
        free(target->other_paths.items[i]);
    free(target->other_paths.items);
    free(target->real_path);
    free((void *)target->build_id.bytes);
    free(target->segments.items);
}

bool pfk_add_other_path(pfk_target *target, const char *path)
{
    char *real = realpath(path, NULL);
    if (!real)
        return errno != ENOMEM;
    bool is_known = target->real_path && !strcmp(real, target->real_path);
    if (!is_known && pfk_vec_push(&target->other_paths, real))
        return true;
    free(real);
    return is_known;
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
