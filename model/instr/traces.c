/* Collecting and sampling temporal traces. */
#include "model/instr/traces.h"

pfk_instr_trace *pfk_instr_add_trace(pfk_instr_profile *body, size_t length, uint64_t weight)
{
    pfk_instr_trace trace = {.guids = pfk_allocate(length, sizeof *trace.guids),
                             .length = length,
                             .weight = weight,
                             .rank = body->traces.count};
    if (trace.guids && pfk_vec_push(&body->traces, trace))
        return &body->traces.items[body->traces.count - 1];
    free(trace.guids);
    return NULL;
}

static int compare_numbers(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int compare_contents(const pfk_instr_trace *a, const pfk_instr_trace *b)
{
    for (size_t i = 0; i < a->length && i < b->length; i++)
        if (a->guids[i] != b->guids[i])
            return compare_numbers(a->guids[i], b->guids[i]);
    return compare_numbers(a->length, b->length);
}

static int compare_traces(const void *left, const void *right)
{
    const pfk_instr_trace *a = left;
    const pfk_instr_trace *b = right;
    int order = compare_numbers(a->rank, b->rank);
    order = order ? order : compare_contents(a, b);
    return order ? order : compare_numbers(a->weight, b->weight);
}

/* GUIDs are hashes already, so a polynomial over them is enough. */
static uint64_t hash_of(const pfk_instr_trace *trace)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < trace->length; i++)
        hash = (hash + trace->guids[i]) * 0x9e3779b97f4a7c15;
    return hash;
}

static uint64_t max_traces_of(const pfk_instr_profile *body)
{
    return body->has_max_traces ? body->max_traces : PFK_MAX_TRACES;
}

void pfk_instr_limit_traces(pfk_instr_profile *body, const pfk_instr_read_options *options)
{
    body->has_max_traces = options->has_max_traces;
    body->max_traces = options->max_traces;
    if (!options->cuts_traces)
        return;
    for (size_t i = 0; i < body->traces.count; i++)
        body->traces.items[i].length =
            PFK_MIN(body->traces.items[i].length, options->max_trace_length);
    if (options->max_trace_length)
        return;
    while (body->traces.count)
        free(body->traces.items[--body->traces.count].guids);
    body->traces_seen = 0;
}

void pfk_instr_tidy_traces(pfk_instr_profile *body)
{
    pfk_instr_trace *traces = body->traces.items;
    size_t count = body->traces.count;
    body->traces_are_joined |= count > max_traces_of(body);
    for (size_t i = 0; body->traces_are_joined && i < count; i++)
        traces[i].rank = hash_of(&traces[i]);
    if (count > 1)
        qsort(traces, count, sizeof *traces, compare_traces);
    if (!body->traces_are_joined)
        return;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        bool repeats = kept && !compare_contents(&traces[kept - 1], &traces[i]);
        if (repeats)
            pfk_add_to(&traces[kept - 1].weight, traces[i].weight);
        if (repeats || kept == max_traces_of(body))
            free(traces[i].guids);
        else
            traces[kept++] = traces[i];
    }
    body->traces.count = kept;
}

bool pfk_instr_take_traces(pfk_instr_profile *body, pfk_instr_profile *input, uint64_t first_rank)
{
    if (input->traces.count && !pfk_vec_reserve(&body->traces, input->traces.count))
        return false;
    while (input->traces.count) {
        pfk_instr_trace trace = input->traces.items[--input->traces.count];
        trace.rank += first_rank;
        trace.takes_weight = false;
        body->traces.items[body->traces.count++] = trace;
    }
    pfk_add_to(&body->traces_seen, input->traces_seen);
    body->traces_are_joined |= input->traces_are_joined;
    if (input->has_max_traces) {
        body->has_max_traces = true;
        body->max_traces = input->max_traces;
    }
    if (body->traces.count - body->traces.count / 5 > max_traces_of(body))
        pfk_instr_tidy_traces(body);
    return true;
}
