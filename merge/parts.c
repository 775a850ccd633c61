/*
 * Splitting a merge into parts, and checking that a join has each part once. A part's list is the
 * heading below, the words of the provenance's `split` in decimal, then a "W,FILE" for each input.
 * Each of these ends in NUL.
 */
#include "merge/inputs.h"

#include "base/files/input.h"
#include "base/files/output.h"
#include "base/memory/intern.h"

#include <profkit/parts.h>

#include <inttypes.h>
#include <sys/stat.h>

static const char heading[] = "profkit-part version 2";

/* Never 0. It changes when the file is replaced or written to, and is the same on every machine. */
static uint64_t hash_state(const char *path, uint64_t seed)
{
    struct stat status;
    if (stat(path, &status))
        status = (struct stat){0};
    const uint64_t state[] = {seed, status.st_ino, (uint64_t)status.st_size,
                              (uint64_t)status.st_mtim.tv_sec, (uint64_t)status.st_mtim.tv_nsec};
    return pfk_hash(state, sizeof state) | 1;
}

static bool is_stream(const char *path)
{
    struct stat status;
    return !strcmp(path, "-") ||
           (!stat(path, &status) && (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode)));
}

static bool write_list(const char *path, const uint64_t words[PFK_SPLIT_WORDS + 1],
                       const pfk_merge_input *input, const pfk_merge_input *end, pfk_error *err)
{
    struct stat status;
    if (!lstat(path, &status))
        return pfk_fail(err, PFK_E_IO, "this file exists already; split into a new directory") ||
               pfk_fail_in(err, path);
    pfk_buffer list = {0};
    pfk_put_bytes(&list, heading, sizeof heading);
    for (size_t i = 0; i <= PFK_SPLIT_WORDS; i++)
        pfk_put_format(&list, "%" PRIu64 "%c", words[i], '\0');
    for (char weight[PFK_WEIGHT_SIZE]; input < end; input++)
        pfk_put_format(&list, "%s,%s%c", pfk_format_weight(input->weight, weight), input->path,
                       '\0');
    bool ok = pfk_save_file(path, &list, err);
    pfk_buffer_free(&list);
    return ok;
}

bool pfk_inputs_split(const pfk_inputs *inputs, const char *directory, size_t parts,
                      const char *output, const pfk_warnings *warnings, pfk_error *err)
{
    const pfk_merge_input *all = inputs->list.items;
    size_t count = inputs->list.count;
    if (!parts)
        return pfk_fail(err, PFK_E_ARGUMENT, "there has to be at least 1 part");
    parts = PFK_MIN(parts, count);
    uint64_t words[PFK_SPLIT_WORDS + 1] = {[PFK_SPLIT_PART_COUNT] = parts};
    for (const pfk_merge_input *input = all; input < all + count; input++) {
        if (is_stream(input->path))
            return pfk_fail(err, PFK_E_ARGUMENT,
                            "another machine cannot read a pipe; save it as a file") ||
                   pfk_fail_in(err, pfk_input_name(input->path));
        const uint64_t so_far[] = {words[PFK_SPLIT_ID], input->weight.whole,
                                   input->weight.fraction};
        words[PFK_SPLIT_ID] = hash_state(input->path, pfk_hash(so_far, sizeof so_far));
        if (pfk_same_file(output, input->path))
            words[PFK_SPLIT_TOTAL] = hash_state(output, 0);
    }
    if (count && warnings)
        pfk_report_left_out(inputs, warnings);
    pfk_buffer path = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < parts; i++) {
        path.size = 0;
        pfk_put_format(&path, "%s/%zu", directory, i);
        words[PFK_SPLIT_WORDS] = i;
        ok = (!path.failed || pfk_fail_memory(err)) &&
             write_list(path.data, words, all + i * count / parts, all + (i + 1) * count / parts,
                        err);
    }
    pfk_buffer_free(&path);
    return ok;
}

static bool add_listed(pfk_inputs *inputs, const pfk_buffer *list, pfk_error *err)
{
    bool is_list = list->size >= sizeof heading && !memcmp(list->data, heading, sizeof heading) &&
                   !list->data[list->size - 1];
    pfk_merge_step *step = &inputs->step;
    for (size_t at = sizeof heading; is_list && at < list->size;
         at += strlen(list->data + at) + 1) {
        const char *entry = list->data + at;
        if (step->split.count > PFK_SPLIT_WORDS
                ? !pfk_inputs_add_weighted(inputs, entry, err)
                : !(pfk_vec_push(&step->split, strtoull(entry, NULL, 10)) || pfk_fail_memory(err)))
            return false;
    }
    return (is_list && inputs->list.count) ||
           pfk_fail(err, PFK_E_MALFORMED,
                    "this is not one of the lists of a split merge, or another release of profkit "
                    "wrote it; split the merge again");
}

bool pfk_inputs_add_part(pfk_inputs *inputs, const char *path, pfk_error *err)
{
    if (inputs->list.count)
        return pfk_fail(err, PFK_E_ARGUMENT,
                        "a part of a split merge takes only the inputs in its list");
    pfk_buffer list = {0};
    bool ok = pfk_load_file(path, &list, err) && add_listed(inputs, &list, err);
    pfk_buffer_free(&list);
    return ok || pfk_fail_in(err, pfk_input_name(path));
}

bool pfk_inputs_add_joined(pfk_inputs *inputs, const char *path, pfk_error *err)
{
    inputs->step.joins = true;
    return pfk_inputs_add(inputs, path, (pfk_weight){0}, err);
}

bool pfk_merge_part(pfk_inputs *inputs, const pfk_merge_options *options, pfk_profile **merged,
                    pfk_error *err)
{
    inputs->step.is_part = true;
    bool ok = pfk_merge(inputs, options, merged, err);
    inputs->step.is_part = false;
    return ok;
}

bool pfk_note_parts(pfk_merge_step *step, size_t index, const pfk_provenance *provenance)
{
    pfk_joined_part part = {.input = index};
    if (provenance->split.count <= PFK_SPLIT_WORDS)
        return pfk_vec_push(&step->joined, part);
    memcpy(part.split, provenance->split.words, sizeof part.split);
    for (size_t i = PFK_SPLIT_WORDS; i < provenance->split.count; i++) {
        part.number = provenance->split.words[i];
        if (!pfk_vec_push(&step->joined, part))
            return false;
    }
    return true;
}

static int by_number(const void *first, const void *second)
{
    const pfk_joined_part *a = first, *b = second;
    if (a->number != b->number)
        return a->number < b->number ? -1 : 1;
    return (a->input > b->input) - (a->input < b->input);
}

/* `part` follows `previous` by number, unless it is the first. */
static bool check_part(const pfk_inputs *inputs, const pfk_joined_part *part,
                       const pfk_joined_part *previous, pfk_error *err)
{
    const char *other = inputs->list.items[previous->input].path;
    if (!part->split[PFK_SPLIT_PART_COUNT])
        return pfk_fail(err, PFK_E_MISMATCH,
                        "this is not a part of a split merge; join only the files that the earlier "
                        "steps wrote");
    if (memcmp(part->split, previous->split, sizeof part->split) != 0)
        return pfk_fail(
            err, PFK_E_MISMATCH,
            "this part and %.600s are from different splits; join only the parts of one split",
            other);
    return part == previous || part->number != previous->number ||
           pfk_fail(err, PFK_E_MISMATCH, "part %" PRIu64 " would count twice: it is also in %.600s",
                    part->number, other);
}

bool pfk_check_parts(pfk_inputs *inputs, pfk_error *err)
{
    pfk_merge_step *step = &inputs->step;
    pfk_joined_part *parts = step->joined.items;
    size_t count = step->joined.count, first_missing = 0;
    if (!count)
        return true;
    qsort(parts, count, sizeof *parts, by_number);
    step->split.count = 0;
    if (!pfk_vec_reserve(&step->split, PFK_SPLIT_WORDS + count))
        return pfk_fail_memory(err);
    memcpy(step->split.items, parts->split, sizeof parts->split);
    step->split.count = PFK_SPLIT_WORDS;
    for (size_t i = 0; i < count; i++) {
        if (!check_part(inputs, &parts[i], &parts[i - (i > 0)], err))
            return pfk_fail_in(err, inputs->list.items[parts[i].input].path);
        step->split.items[step->split.count++] = parts[i].number;
        first_missing += parts[i].number == first_missing;
    }
    uint64_t expected = parts->split[PFK_SPLIT_PART_COUNT];
    return step->is_part || first_missing >= expected ||
           pfk_fail(err, PFK_E_MISMATCH,
                    "part %zu is missing: the join has %zu of %" PRIu64 " parts", first_missing,
                    count, expected);
}

bool pfk_check_joined_output(const pfk_inputs *inputs, const char *output, pfk_error *err)
{
    const pfk_merge_step *step = &inputs->step;
    uint64_t state = step->split.count ? step->split.items[PFK_SPLIT_TOTAL] : 0;
    return !state || state == hash_state(output, 0) ||
           pfk_fail(err, PFK_E_MISMATCH,
                    "not replaced, since it is also an input and has changed since the split; "
                    "run the whole merge again") ||
           pfk_fail_in(err, output);
}
