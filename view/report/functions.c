/* Adding up what a profile's stacks say of each function, wherever it appears in them. */
#include "base/memory/sort.h"
#include "view/report/data.h"

/* A frame of the latest stack. */
typedef struct open_frame {
    uint32_t number;
    pfk_location site; /* in the frame before */
    pfk_u128 samples_before;
} open_frame;

typedef struct totals {
    pfk_report_side *side;
    pfk_table details; /* ((function, callee), (location, kind)) to a count */
    PFK_VEC(open_frame) open;
    uint32_t *times_open; /* by number */
    pfk_u128 samples;
} totals;

enum {
    KIND_BITS = 2
};

static bool add_detail(totals *job, pfk_detail detail)
{
    return pfk_table_add(&job->details, pfk_pair(detail.function, detail.callee),
                         detail.location << KIND_BITS | detail.kind, detail.count);
}

static pfk_detail detail_of(const pfk_table_entry *entry)
{
    return (pfk_detail){(uint32_t)(entry->major >> 32), (uint32_t)entry->major,
                        entry->minor >> KIND_BITS,
                        (pfk_detail_kind)(entry->minor & ((1 << KIND_BITS) - 1)), entry->value};
}

/* The samples under a recursive function count for its outermost frame only. */
static bool close_frames(totals *job, size_t kept)
{
    while (job->open.count > kept) {
        const open_frame *frame = &job->open.items[--job->open.count];
        uint64_t samples = (uint64_t)PFK_MIN(job->samples - frame->samples_before, UINT64_MAX);
        uint64_t *total = &job->side->functions[frame->number].total;
        if (!--job->times_open[frame->number])
            pfk_add_to(total, samples);
        if (job->open.count && samples &&
            !add_detail(job, (pfk_detail){frame[-1].number, frame->number, frame->site,
                                          PFK_DETAIL_BELOW, samples}))
            return false;
    }
    return true;
}

static bool open_frames(totals *job, pfk_frames frames)
{
    for (size_t i = job->open.count; i < frames.count; i++) {
        open_frame frame = {job->side->numbers[frames.items[i].name],
                            i ? pfk_frame_location(&frames.items[i - 1]) : 0, job->samples};
        job->times_open[frame.number]++;
        if (!pfk_vec_push(&job->open, frame))
            return false;
    }
    return true;
}

static bool add_stack(void *context, const pfk_stack *stack)
{
    totals *job = context;
    if (!close_frames(job, stack->first_new) || !open_frames(job, stack->frames))
        return false;
    const uint32_t *numbers = job->side->numbers;
    uint32_t number = numbers[stack->frames.items[stack->frames.count - 1].name];
    pfk_function_figures *figures = &job->side->functions[number];
    job->samples += stack->self;
    pfk_add_to(&figures->self, stack->self);
    figures->is_present = true;
    figures->has_own_profile |= !stack->first_new;
    pfk_add_to(&figures->head, stack->head);
    for (size_t i = 0; i < stack->count; i++) {
        const pfk_located_count *each = &stack->counts[i];
        if (!add_detail(job, (pfk_detail){number, numbers[each->callee], each->location,
                                          each->callee ? PFK_DETAIL_CALL : PFK_DETAIL_LINE,
                                          each->count}))
            return false;
    }
    return true;
}

static void load_digits(const void *context, pfk_sort_item *items, size_t count, size_t level)
{
    const pfk_table_entry *entries = context;
    for (size_t i = 0; i < count; i++) {
        const pfk_table_entry *entry = &entries[items[i].value];
        const uint64_t digits[] = {entry->major >> 32, entry->minor + 1, entry->major, 0};
        items[i].key = digits[level];
    }
}

static bool list_details(pfk_table *table, pfk_report_side *side)
{
    pfk_table_pack(table);
    pfk_sort_item *items = pfk_allocate(table->count, sizeof *items);
    for (size_t i = 0; items && i < table->count; i++)
        items[i].value = i;
    bool ok = items && pfk_sort_by_digits(items, table->count, load_digits, table->entries) &&
              pfk_vec_reserve(&side->details, table->count);
    for (size_t i = 0; ok && i < table->count; i++)
        side->details.items[side->details.count++] = detail_of(&table->entries[items[i].value]);
    free(items);
    return ok;
}

bool pfk_total_report_side(pfk_report_side *side, size_t number_end)
{
    totals job = {side, .times_open = pfk_allocate_zeroed(number_end, sizeof *job.times_open)};
    side->functions = pfk_allocate_zeroed(number_end, sizeof *side->functions);
    bool ok =
        job.times_open && side->functions &&
        pfk_visit_stacks(side->profile, &(pfk_stack_walk){add_stack, &job, .with_counts = true}) &&
        close_frames(&job, 0) && list_details(&job.details, side);
    side->samples = (uint64_t)PFK_MIN(job.samples, UINT64_MAX);
    free(job.details.entries);
    free(job.open.items);
    free(job.times_open);
    return ok;
}

void pfk_count_copies(pfk_report_data *data)
{
    for (size_t i = 0; i < data->frames.count; i++) {
        const pfk_stack_node *frame = &data->frames.items[i];
        for (size_t side = 0; side < data->side_count; side++)
            data->sides[side].functions[frame->number].copies += frame->total[side] > 0;
    }
}
