/*
 * Applying mappings in time order, round by round, and joining deferred stacks to their samples.
 */
#include "generate/recordings/perf_data/order.h"

enum {
    UNMARKED_ROUND = 32 << 20,
    MOST_DEFERRED = 4096, /* then the oldest sample goes on without the rest of its stack */
};

typedef struct pfk_sample_run {
    pfk_buffer samples;
    uint64_t round; /* of its last sample */
} sample_run;

typedef struct pfk_deferred_sample {
    uint64_t cookie;
    pfk_buffer unpacked;
} deferred_sample;

void pfk_perf_order_free(pfk_perf_order *order)
{
    for (size_t i = 0; i < order->deferred.count; i++)
        pfk_buffer_free(&order->deferred.items[i].unpacked);
    free(order->deferred.items);
    for (size_t i = 0; i < order->runs.count; i++)
        pfk_buffer_free(&order->runs.items[i].samples);
    free(order->runs.items);
    free(order->waiting.items);
    free(order->build_ids.entries);
    free(order->events.layouts.items);
    free(order->events.by_id.entries);
}

/* Make the bytes outlast their record. 0 for lack of memory. */
static uint32_t keep(pfk_perf_order *order, pfk_bytes *bytes)
{
    uint32_t id = pfk_intern(order->copies, 0, bytes->size ? bytes->bytes : "", bytes->size);
    if (id)
        bytes->bytes = pfk_interner_get(order->copies, id)->bytes;
    return id;
}

static bool apply(pfk_perf_order *order, pfk_process_event event)
{
    pfk_bytes listed = event.path;
    if (pfk_starts_with(listed, PFK_KERNEL_NAME))
        listed.size = strlen(PFK_KERNEL_NAME);
    uint32_t path = pfk_interner_find(order->copies, 0, listed.bytes, listed.size);
    const uint64_t *id =
        path && !event.build_id.size ? pfk_table_find(&order->build_ids, path, 0) : NULL;
    if (id) {
        const pfk_interned *copy = pfk_interner_get(order->copies, (uint32_t)*id);
        event.build_id = (pfk_bytes){copy->bytes, copy->size};
    }
    return pfk_apply_event(order->processes, &event);
}

static bool apply_until(pfk_perf_order *order, uint64_t time)
{
    pfk_process_event *waiting = order->waiting.items;
    size_t count = order->waiting.count;
    pfk_sort_item *due = pfk_allocate(count, sizeof *due);
    size_t due_count = 0;
    for (size_t i = 0; due && i < count; i++)
        if (waiting[i].time <= time)
            due[due_count++] = (pfk_sort_item){waiting[i].time, i};
    bool ok = due && pfk_sort(due, due_count);
    for (size_t i = 0; ok && i < due_count; i++)
        ok = apply(order, waiting[due[i].value]);
    free(due);
    order->waiting.count = 0;
    for (size_t i = 0; i < count; i++)
        if (waiting[i].time > time)
            waiting[order->waiting.count++] = waiting[i];
    return ok;
}

static bool finish_round(pfk_perf_order *order)
{
    uint64_t settled = order->latest_before;
    order->round++;
    order->unmarked = 0;
    order->latest_before = order->latest;
    return !order->waiting.count || apply_until(order, settled);
}

/* The buffer for the next sample; NULL for lack of memory. */
static pfk_buffer *open_run(pfk_perf_order *order)
{
    if (!order->runs.count ||
        order->runs.items[order->runs.count - 1].samples.size >= PFK_CHUNK_SIZE) {
        if (!pfk_vec_push(&order->runs, (sample_run){0}) ||
            !pfk_buffer_reserve(&order->runs.items[order->runs.count - 1].samples,
                                PFK_CHUNK_SIZE + UINT16_MAX))
            return NULL;
    }
    sample_run *run = &order->runs.items[order->runs.count - 1];
    run->round = order->round;
    return &run->samples;
}

/* Give the deferred samples with this cookie the rest of their stacks. */
static bool release_deferred(pfk_perf_order *order, uint64_t cookie, pfk_cursor frames)
{
    size_t kept = 0;
    bool ok = true;
    for (size_t i = 0; i < order->deferred.count; i++) {
        deferred_sample sample = order->deferred.items[i];
        if (sample.cookie != cookie) {
            order->deferred.items[kept++] = sample;
            continue;
        }
        pfk_buffer *run = open_run(order);
        if (run)
            pfk_put_with_frames(run, &sample.unpacked, frames);
        ok = ok && run && !run->failed;
        pfk_buffer_free(&sample.unpacked);
    }
    order->deferred.count = kept;
    return ok;
}

static bool limit_deferred(pfk_perf_order *order, size_t most)
{
    while (order->deferred.count > most)
        if (!release_deferred(order, order->deferred.items->cookie, (pfk_cursor){0}))
            return false;
    return true;
}

/* Take the sample that starts at `start` back out of its run. */
static bool defer(pfk_perf_order *order, pfk_buffer *run, size_t start, uint64_t cookie)
{
    deferred_sample sample = {cookie};
    pfk_put_bytes(&sample.unpacked, run->data + start, run->size - start);
    run->size = start;
    if (!sample.unpacked.failed && pfk_vec_push(&order->deferred, sample))
        return limit_deferred(order, MOST_DEFERRED);
    pfk_buffer_free(&sample.unpacked);
    return false;
}

static bool add_deferred_stack(pfk_perf_order *order, pfk_cursor in)
{
    uint64_t cookie;
    uint64_t depth;
    const uint8_t *frames;
    return pfk_take_u64(&in, "cookie", &cookie) && pfk_take_u64(&in, "stack depth", &depth) &&
           pfk_take_bytes(&in, "stack", pfk_saturating_multiply(depth, sizeof depth), &frames) &&
           (release_deferred(order, cookie,
                             pfk_cursor_over(frames, depth * sizeof depth, 0, NULL, in.err)) ||
            pfk_fail_memory(in.err));
}

bool pfk_begin_sample_pass(pfk_perf_order *order)
{
    order->pass = PFK_SAMPLE_PASS;
    return apply_until(order, UINT64_MAX);
}

bool pfk_release_all(pfk_perf_order *order)
{
    if (!limit_deferred(order, 0))
        return false;
    order->round = UINT64_MAX;
    return apply_until(order, UINT64_MAX);
}

bool pfk_take_samples(pfk_perf_order *order, pfk_buffer *samples)
{
    sample_run *runs = order->runs.items;
    if (!order->runs.count || (runs->round + 2 > order->round && order->pass != PFK_SAMPLE_PASS) ||
        (order->runs.count == 1 && order->round != UINT64_MAX))
        return false;
    pfk_buffer_free(samples);
    *samples = runs->samples;
    memmove(runs, runs + 1, --order->runs.count * sizeof *runs);
    return true;
}

/* What has no time of its own comes just after all that came before it. */
static bool add_sample(pfk_perf_order *order, pfk_perf_record record)
{
    pfk_buffer *run = open_run(order);
    if (!run)
        return pfk_fail_memory(record.body.err);
    size_t start = run->size;
    uint64_t time = order->latest + 1;
    uint64_t cookie = 0;
    order->unmarked += order->marks_rounds ? 0 : sizeof(pfk_sample) + pfk_cursor_left(&record.body);
    if (!pfk_unpack_sample(&order->events, record, &time, &cookie, run))
        return false;
    if (cookie && !defer(order, run, start, cookie))
        return pfk_fail_memory(record.body.err);
    order->latest = PFK_MAX(order->latest, time);
    return order->unmarked < UNMARKED_ROUND || finish_round(order) ||
           pfk_fail_memory(record.body.err);
}

static bool add_event(pfk_perf_order *order, pfk_perf_record record)
{
    pfk_process_event event = {.time = order->latest + 1};
    bool matters;
    if (!pfk_unpack_event(&order->events, record, &event, &matters))
        return false;
    order->latest = PFK_MAX(order->latest, event.time);
    return !matters ||
           (keep(order, &event.path) && keep(order, &event.build_id) &&
            pfk_vec_push(&order->waiting, event)) ||
           pfk_fail_memory(record.body.err);
}

static bool list_build_id(pfk_perf_order *order, pfk_process_event file, bool replaces)
{
    uint32_t path = keep(order, &file.path);
    uint64_t *id = path ? pfk_table_at(&order->build_ids, path, 0) : NULL;
    return id && ((*id && !replaces) || ((*id = keep(order, &file.build_id)) &&
                                         pfk_note_listed_build(order->processes, &file)));
}

static bool add_build_id(pfk_perf_order *order, pfk_perf_record record)
{
    pfk_process_event file;
    bool is_kernel;
    if (!pfk_unpack_build_id(record, &file, &is_kernel))
        return false;
    pfk_process_event kernel = {.path = {PFK_KERNEL_NAME, strlen(PFK_KERNEL_NAME)}, file.build_id};
    return (list_build_id(order, file, true) &&
            (!is_kernel || list_build_id(order, kernel, false))) ||
           pfk_fail_memory(record.body.err);
}

/* A perf_event_attr has its size in its second 32 bits. The IDs follow it. */
static bool add_attributes(pfk_perf_order *order, pfk_cursor in)
{
    pfk_cursor attributes = in;
    uint64_t type_and_size;
    const uint8_t *bytes;
    if (!pfk_take_u64(&attributes, "event", &type_and_size) ||
        !pfk_take_bytes(&in, "event", type_and_size >> 32, &bytes))
        return false;
    attributes.at = bytes;
    attributes.end = in.at;
    return pfk_add_perf_event(&order->events, attributes, in);
}

static bool add_loss(pfk_perf_order *order, pfk_perf_record record)
{
    bool of_samples = record.type == PFK_RECORD_LOST_SAMPLES;
    uint64_t count;
    if ((!of_samples && !pfk_take_u64(&record.body, "event ID", &count)) ||
        !pfk_take_u64(&record.body, "number lost", &count))
        return false;
    pfk_add_to(of_samples ? &order->lost_samples : &order->lost_records, count);
    return true;
}

bool pfk_order_record(pfk_perf_order *order, pfk_perf_record record)
{
    bool is_of_samples = record.type == PFK_RECORD_SAMPLE ||
                         record.type == PFK_RECORD_DEFERRED_STACK ||
                         record.type == PFK_RECORD_FINISHED_ROUND;
    if (order->pass == (is_of_samples ? PFK_EVENT_PASS : PFK_SAMPLE_PASS))
        return true;
    switch (record.type) {
    case PFK_RECORD_SAMPLE:
        return add_sample(order, record);
    case PFK_RECORD_MMAP:
    case PFK_RECORD_MMAP2:
    case PFK_RECORD_COMM:
    case PFK_RECORD_FORK:
        return add_event(order, record);
    case PFK_RECORD_LOST:
    case PFK_RECORD_LOST_SAMPLES:
        return add_loss(order, record);
    case PFK_RECORD_DEFERRED_STACK:
        return add_deferred_stack(order, record.body);
    case PFK_RECORD_ATTRIBUTES:
        return add_attributes(order, record.body);
    case PFK_RECORD_BUILD_ID:
        return add_build_id(order, record);
    case PFK_RECORD_FINISHED_ROUND:
        order->marks_rounds = true;
        return finish_round(order) || pfk_fail_memory(record.body.err);
    default:
        return true;
    }
}
