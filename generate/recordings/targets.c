/* Matching recorded files against the binaries, by build ID, path and name. */
#include "generate/recordings/targets.h"

static pfk_bytes bytes_of(const char *string)
{
    return (pfk_bytes){string ? string : "", string ? strlen(string) : 0};
}

static bool are_equal(pfk_bytes a, pfk_bytes b)
{
    return a.size && a.size == b.size && !memcmp(a.bytes, b.bytes, a.size);
}

static pfk_bytes name_in(pfk_bytes path)
{
    const char *slash = memrchr(path.bytes, '/', path.size);
    size_t skipped = slash ? (size_t)(slash + 1 - (const char *)path.bytes) : 0;
    return (pfk_bytes){(const char *)path.bytes + skipped, path.size - skipped};
}

/* A hash of the name up to its first dot, the same for "/lib/snd-hda.ko.xz" and "[snd_hda]". */
static uint64_t key_of_name(pfk_bytes path)
{
    pfk_bytes name = name_in(path);
    const char *letters = name.bytes;
    uint64_t key = 0;
    for (size_t i = pfk_starts_with(name, "["); i < name.size && !strchr(".] ", letters[i]); i++)
        key = pfk_mix(key, (uint8_t)(letters[i] == '-' ? '_' : letters[i]));
    return key;
}

/* Only its start, since recordings cut and pad IDs. */
static uint64_t key_of_id(pfk_bytes id)
{
    uint32_t key = 0;
    if (id.size)
        memcpy(&key, id.bytes, PFK_MIN(id.size, sizeof key));
    return key;
}

bool pfk_index_targets(pfk_targets *targets)
{
    for (size_t i = 0; i < targets->list.count; i++) {
        const pfk_target *target = targets->list.items[i];
        bool is_kernel = target->in_kernel && !target->is_module;
        pfk_sort_item keys[] = {
            {key_of_name(bytes_of(is_kernel ? PFK_KERNEL_NAME : target->path)), i},
            {key_of_name(bytes_of(target->real_path)), i},
            {key_of_id(target->build_id), i},
        };
        if (!pfk_vec_append(&targets->by_key, keys, PFK_COUNT_OF(keys)))
            return false;
        for (size_t k = 0; k < target->other_paths.count; k++) {
            pfk_sort_item key = {key_of_name(bytes_of(target->other_paths.items[k])), i};
            if (!pfk_vec_push(&targets->by_key, key))
                return false;
        }
    }
    return pfk_sort(targets->by_key.items, targets->by_key.count);
}

/* perf cuts an ID to 20 bytes, and older versions pad it to as many. */
static bool is_same_id(pfk_bytes own, pfk_bytes recorded)
{
    for (size_t i = own.size; i < recorded.size; i++)
        if (((const char *)recorded.bytes)[i])
            return false;
    return !memcmp(own.bytes, recorded.bytes, PFK_MIN(own.size, recorded.size));
}

bool pfk_is_same_build(const pfk_target *a, const pfk_target *b)
{
    return are_equal(a->build_id, b->build_id);
}

/* perf gives a module's file, which may be compressed, or "[NAME]" if it found none. */
static bool names_module(const pfk_target *target, pfk_bytes path)
{
    pfk_bytes name = name_in(path);
    return (pfk_starts_with(name, "[") || memmem(name.bytes, name.size, ".ko", strlen(".ko"))) &&
           key_of_name(name) == key_of_name(bytes_of(target->path));
}

static pfk_bytes without_suffix(pfk_bytes path, const char *suffix)
{
    size_t length = strlen(suffix);
    if (path.size > length &&
        !memcmp((const char *)path.bytes + path.size - length, suffix, length))
        path.size -= length;
    return path;
}

static pfk_bytes without_deletion_mark(pfk_bytes path)
{
    return without_suffix(path, " (deleted)");
}

static pfk_file_match match_by_path(const pfk_target *target, pfk_bytes path)
{
    if (target->in_kernel && !target->is_module)
        return pfk_starts_with(path, PFK_KERNEL_NAME) ? PFK_SAME_PATH : PFK_DIFFERENT_FILE;
    path = without_deletion_mark(path);
    if (are_equal(path, bytes_of(target->real_path)))
        return PFK_SAME_PATH;
    /* GCC's manual has the copy with debug information named so. */
    pfk_bytes stripped = without_suffix(bytes_of(target->path), ".unstripped");
    bool has_name = target->is_module
                        ? names_module(target, path)
                        : are_equal(name_in(path), name_in(bytes_of(target->path))) ||
                              are_equal(name_in(path), name_in(stripped)) ||
                              are_equal(name_in(path), name_in(bytes_of(target->real_path)));
    for (size_t i = 0; i < target->other_paths.count; i++) {
        pfk_bytes other = bytes_of(target->other_paths.items[i]);
        if (are_equal(path, other))
            return PFK_SAME_PATH;
        has_name |= are_equal(name_in(path), name_in(other));
    }
    return has_name ? PFK_SAME_NAME : PFK_DIFFERENT_FILE;
}

pfk_file_match pfk_match_file(const pfk_target *target, pfk_bytes path, pfk_bytes build_id)
{
    pfk_file_match by_path = match_by_path(target, path);
    if (!build_id.size)
        return by_path;
    if (target->build_id.size && is_same_id(target->build_id, build_id))
        return PFK_SAME_BUILD;
    return by_path == PFK_DIFFERENT_FILE ? PFK_DIFFERENT_FILE : PFK_SAME_NAME_ONLY;
}

/* How many names two paths end in alike. */
static uint32_t shared_names(pfk_bytes a, pfk_bytes b)
{
    uint32_t names = 0;
    for (const char *first = a.bytes, *second = b.bytes;
         a.size && b.size && first[--a.size] == second[--b.size];)
        names += first[a.size] == '/';
    return names;
}

/* The match in the upper half, and what breaks a tie in the lower. */
static uint64_t rank_of(const pfk_targets *targets, const pfk_target *target, pfk_bytes path,
                        pfk_bytes build_id)
{
    pfk_file_match match = pfk_match_file(target, path, build_id);
    if (match == PFK_SAME_NAME_ONLY &&
        (targets->options->ignore_build_id || targets->options->allow_mismatch))
        match = match_by_path(target, path);
    return pfk_pair(match, match == PFK_SAME_NAME ? shared_names(without_deletion_mark(path),
                                                                 bytes_of(target->real_path))
                                                  : 0);
}

static bool is_among(const pfk_ids *binaries, uint32_t binary)
{
    for (size_t i = 0; i < binaries->count; i++)
        if (binaries->items[i] == binary)
            return true;
    return false;
}

bool pfk_best_matches(const pfk_targets *targets, pfk_bytes path, pfk_bytes build_id,
                      pfk_ids *binaries, pfk_file_match *match)
{
    const pfk_sort_item *index = targets->by_key.items;
    const uint64_t keys[] = {key_of_name(path), key_of_id(build_id)};
    uint64_t best = 0;
    binaries->count = 0;
    for (size_t k = 0; k < (build_id.size ? 2 : 1); k++)
        for (size_t i = pfk_count_below(index, targets->by_key.count, keys[k]);
             i < targets->by_key.count && index[i].key == keys[k]; i++) {
            uint32_t binary = (uint32_t)index[i].value;
            uint64_t rank = rank_of(targets, targets->list.items[binary], path, build_id);
            if (rank > best)
                binaries->count = 0;
            best = PFK_MAX(best, rank);
            if (rank && rank == best && !is_among(binaries, binary) &&
                !pfk_vec_push(binaries, binary))
                return false;
        }
    *match = (pfk_file_match)(best >> 32);
    return true;
}
