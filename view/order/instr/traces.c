/*
 * An order of functions from temporal traces. The prefixes of a trace that end
 * after 1, 2, 4, ... functions, and the whole trace, each become a utility vertex that is joined to
 * its functions. Bisection then puts the functions of a prefix on few pages.
 */
#include "view/order/instr/traces.h"

#include "base/memory/table.h"
#include "base/text/json.h"
#include "model/instr/guids.h"
#include "model/program/program.h"
#include "model/suffixes.h"
#include "view/layout.h"
#include "view/order/bisection.h"

enum {
    FUNCTIONS_ON_PAGE = 32 /* for scoring an order, as a profile has no sizes */
};

typedef struct traced_function {
    pfk_order_vertex vertex;
    size_t earliest;  /* its lowest position in any trace */
    size_t last_seen; /* the latest pass over a trace that came to it */
} traced_function;

typedef struct ordering {
    const pfk_profile *profile;
    const pfk_order_options *options;
    size_t trace_count; /* of those that decide the order */
    pfk_table numbers;  /* of the functions by GUID, from 1 */
    PFK_VEC(traced_function) functions;
    pfk_ids steps;    /* the functions of the traces, one after another */
    pfk_ids prefixes; /* how many different functions each utility has */
    size_t passes;
    uint32_t *edges;
    pfk_order_vertex *order;
} ordering;

static size_t shortest_prefix_with(size_t position)
{
    return position ? 64 - (size_t)__builtin_clzll(position) : 0;
}

static bool is_new_in_pass(const ordering *job, traced_function *function)
{
    bool is_new = function->last_seen != job->passes;
    function->last_seen = job->passes;
    return is_new;
}

static bool take_trace(ordering *job, const pfk_instr_trace *trace)
{
    job->passes++;
    uint32_t distinct = 0;
    for (size_t i = 0; i < trace->length; i++) {
        uint64_t *number = pfk_table_at(&job->numbers, 1, trace->guids[i]);
        if (number && !*number &&
            pfk_vec_push(&job->functions, (traced_function){{trace->guids[i]}, i}))
            *number = job->functions.count;
        if (!number || !*number || !pfk_vec_push(&job->steps, (uint32_t)(*number - 1)))
            return false;
        traced_function *function = &job->functions.items[*number - 1];
        function->earliest = PFK_MIN(function->earliest, i);
        distinct += is_new_in_pass(job, function);
        bool ends_prefix = !(i & (i + 1)) || i + 1 == trace->length;
        if (ends_prefix && !pfk_vec_push(&job->prefixes, distinct))
            return false;
    }
    return true;
}

/*
 * Count each function's utilities, and list them if there is room. A prefix with one function, or
 * with more than half of all, says nothing about the order.
 */
static void join_utilities(ordering *job)
{
    const uint32_t *step = job->steps.items;
    for (size_t t = 0, first = 0; t < job->trace_count; t++) {
        size_t length = job->profile->instr->traces.items[t].length;
        size_t end = first + shortest_prefix_with(length - 1) + 1;
        job->passes++;
        for (size_t i = 0; i < length; i++) {
            traced_function *function = &job->functions.items[*step++];
            if (!is_new_in_pass(job, function))
                continue;
            for (size_t utility = first + shortest_prefix_with(i); utility < end; utility++) {
                size_t size = job->prefixes.items[utility];
                if (size < 2 || 2 * size > job->functions.count)
                    continue;
                if (job->edges)
                    function->vertex.utilities[function->vertex.degree] = (uint32_t)utility;
                function->vertex.degree++;
            }
        }
        first = end;
    }
}

static int compare_functions(const void *left, const void *right)
{
    const traced_function *a = left, *b = right;
    if (a->earliest != b->earliest)
        return a->earliest < b->earliest ? -1 : 1;
    return a->vertex.guid < b->vertex.guid ? -1 : 1;
}

static bool find_order(ordering *job)
{
    for (size_t i = 0; i < job->trace_count; i++)
        if (!take_trace(job, &job->profile->instr->traces.items[i]))
            return false;
    traced_function *functions = job->functions.items;
    size_t count = job->functions.count, edge_count = 0;
    if (!count)
        return true;
    join_utilities(job);
    for (size_t i = 0; i < count; i++)
        edge_count += functions[i].vertex.degree;
    uint32_t *edges = job->edges = pfk_allocate(edge_count, sizeof *edges);
    job->order = pfk_allocate(count, sizeof *job->order);
    if (!edges || !job->order)
        return false;
    for (size_t i = 0; i < count; i++) {
        functions[i].vertex.utilities = edges;
        edges += functions[i].vertex.degree;
        functions[i].vertex.degree = 0;
    }
    join_utilities(job);
    qsort(functions, count, sizeof *functions, compare_functions);
    for (size_t i = 0; i < count; i++)
        job->order[i] = functions[i].vertex;
    return pfk_order_by_bisection(job->order, count, job->prefixes.count, job->options->threads);
}

/* Over the steps of the test traces, the sum of the pages that the trace has touched so far. */
static bool score_of(const ordering *job, uint64_t *score)
{
    const pfk_instr_profile *body = job->profile->instr;
    pfk_table pages = {0};
    size_t *last_trace =
        pfk_allocate_zeroed(job->functions.count / FUNCTIONS_ON_PAGE + 1, sizeof *last_trace);
    bool ok = last_trace;
    for (size_t i = 0; ok && i < job->functions.count; i++)
        ok = pfk_table_add(&pages, 1, job->order[i].guid, i / FUNCTIONS_ON_PAGE);
    uint64_t area = 0;
    for (size_t t = job->trace_count; ok && t < body->traces.count; t++) {
        for (size_t i = 0, touched = 0; i < body->traces.items[t].length; i++) {
            const uint64_t *page = pfk_table_find(&pages, 1, body->traces.items[t].guids[i]);
            if (!page)
                continue;
            touched += last_trace[*page] != t;
            last_trace[*page] = t;
            area += touched;
        }
    }
    *score = area;
    free(pages.entries);
    free(last_trace);
    return ok;
}

/* A local function is named "file;function". Its file becomes a comment. */
static void put_function(pfk_buffer *out, pfk_spelling spelling, const pfk_interned *name)
{
    const char *end = name->bytes + name->size;
    const char *mark = memchr(name->bytes, ';', name->size);
    const char *symbol = mark && mark + 1 < end ? mark + 1 : name->bytes;
    if (symbol > name->bytes + 1) {
        pfk_put_string(out, "# ");
        pfk_spell_text(out, spelling, name->bytes, (size_t)(mark - name->bytes));
        pfk_put_char(out, '\n');
    }
    pfk_spell_text(out, spelling, symbol, (size_t)(end - symbol));
}

/* The name of a function of the order; 0 if it is unknown, or the program has no such symbol. */
static uint32_t name_at(const ordering *job, const pfk_guid_index *names, size_t position)
{
    const pfk_program *program = job->options->program;
    uint32_t name = pfk_name_of_guid(names, job->order[position].guid);
    if (!name || !program)
        return name;
    const pfk_interned *entry = pfk_name_entry(job->profile->pool, name);
    size_t prefix = pfk_size_of_file_prefix(entry);
    return pfk_interner_find(&program->pool->names, PFK_NAME_STRING, entry->bytes + prefix,
                             entry->size - prefix)
               ? name
               : 0;
}

static void put_text(pfk_buffer *out, pfk_spelling spelling, const ordering *job,
                     const pfk_guid_index *names, uint64_t score)
{
    pfk_put_format(out, "# Ordered %zu functions\n", job->functions.count);
    if (job->options->test_traces)
        pfk_put_format(out, "# Total area under the page fault curve: %e\n", (double)(float)score);
    pfk_put_string(out, "# Warning: Mach-O may prefix symbols with \"_\" depending on the linkage "
                        "and this output does not take that into account. Some post-processing "
                        "may be required before passing to the linker via -order_file.\n");
    for (size_t i = 0; i < job->functions.count; i++) {
        uint32_t name = name_at(job, names, i);
        if (name)
            put_function(out, spelling, pfk_name_entry(job->profile->pool, name));
        if (name || !job->options->program)
            pfk_put_char(out, '\n');
    }
}

static void put_json(pfk_buffer *out, const ordering *job, const pfk_guid_index *names,
                     uint64_t score)
{
    pfk_json json = {out};
    pfk_json_open_object(&json, NULL, PFK_JSON_LINES);
    pfk_json_integer(&json, "version", 1);
    pfk_json_integer(&json, "traces", job->trace_count);
    if (job->options->test_traces)
        pfk_json_integer(&json, "page_fault_area", score);
    pfk_json_open_array(&json, "symbols", PFK_JSON_LINES);
    for (size_t i = 0; i < job->functions.count; i++) {
        uint32_t name = name_at(job, names, i);
        if (!name)
            continue;
        const pfk_interned *entry = pfk_name_entry(job->profile->pool, name);
        size_t prefix = pfk_size_of_file_prefix(entry);
        pfk_json_open_object(&json, NULL, PFK_JSON_INLINE);
        pfk_json_bytes(&json, "name", entry->bytes + prefix, entry->size - prefix);
        pfk_json_close_object(&json);
    }
    pfk_json_close_array(&json);
    pfk_json_close_object(&json);
    pfk_put_char(out, '\n');
}

static bool write_order(const void *context, pfk_output *output, pfk_buffer *out, pfk_error *err)
{
    const ordering *job = context;
    pfk_guid_index names = {0};
    uint64_t score;
    bool ok = pfk_index_profile_names(&names, job->profile) && score_of(job, &score);
    if (ok && job->options->json)
        put_json(out, job, &names, score);
    else if (ok)
        put_text(out, pfk_spelling_for((pfk_report_style){.llvm_conventions = true}, output), job,
                 &names, score);
    free(names.slots);
    return ok || pfk_fail_memory(err);
}

bool pfk_write_trace_order(const pfk_profile *profile, const char *path,
                           const pfk_order_options *options, pfk_error *err)
{
    size_t count = profile->instr->traces.count;
    if (options->test_traces && options->test_traces >= count)
        return pfk_fail(err, PFK_E_ARGUMENT,
                        "the profile has %zu trace%s, so keeping %zu aside for a test leaves none "
                        "for the order",
                        count, pfk_plural(count), options->test_traces);
    if (!count)
        pfk_warn(&options->warnings, PFK_E_EMPTY, NULL, 0,
                 "the order is empty, since the profile has no temporal traces; train a build with "
                 "-ftemporal-profile");
    ordering job = {profile, options, count - options->test_traces};
    bool ok = (find_order(&job) || pfk_fail_memory(err)) &&
              pfk_write_report(path, write_order, &job, err);
    free(job.numbers.entries);
    free(job.functions.items);
    free(job.steps.items);
    free(job.prefixes.items);
    free(job.edges);
    free(job.order);
    return ok;
}
