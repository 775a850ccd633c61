/* The sample family's row in the table of measures: inline trees as stacks, in pre-order. */
#include "model/measure/sample/measures.h"

#include "model/sample/attributes.h"
#include "model/sample/listing.h"
#include "model/sample/staleness.h"
#include "model/trie.h"

typedef struct walker {
    const pfk_stack_walk *walk;
    size_t index; /* of the current function */
    pfk_bases bases;
    pfk_frame_list frames;
    pfk_located_counts counts;
} walker;

/* Set the stack's `self` and counts from the lines of `node`. Returns the next node, or `end`. */
static const pfk_record *take_lines(const walker *job, pfk_stack *stack, const pfk_record *node,
                                    const pfk_record *end)
{
    pfk_u128 samples = 0;
    const pfk_record *next = node + 1;
    for (; next < end && !pfk_is_node(next); next++)
        samples += next->count & -(uint64_t)pfk_is_line(next);
    stack->self = pfk_saturated(samples);
    stack->counts = job->counts.items;
    for (const pfk_record *record = node + 1; job->walk->with_counts && record < next; record++)
        if (pfk_kind_of(record) == PFK_LINE)
            job->counts.items[stack->count++] =
                (pfk_located_count){pfk_location_of(record), record->count, record->name};
    return next;
}

static bool visit_function(walker *job, const pfk_pool *pool, const pfk_function *function)
{
    pfk_frames context = pfk_context_frames(pool, function->context);
    if (!pfk_vec_reserve(&job->frames, context.count + PFK_MAX_DEPTH) ||
        (job->walk->with_counts && !pfk_vec_reserve(&job->counts, function->count)))
        return false;
    pfk_frame *frames = memcpy(job->frames.items, context.items, context.count * sizeof *frames);
    const pfk_record *end = pfk_end(function);
    for (const pfk_record *node = pfk_root(function); node < end;) {
        size_t depth = pfk_depth_of(node);
        size_t last = context.count - 1 + depth;
        if (depth && pfk_base_counts(&job->bases, node)) {
            node += pfk_subtree_size(node, end);
            continue;
        }
        if (depth) {
            frames[last - 1].line = pfk_line_of(pfk_location_of(node));
            frames[last - 1].discriminator = pfk_discriminator_of(pfk_location_of(node));
            frames[last] = (pfk_frame){node->name};
        }
        pfk_stack stack = {{frames, last + 1},
                           depth ? last : 0,
                           .head = depth ? 0 : pfk_head(function)->count,
                           .function = job->index};
        node = take_lines(job, &stack, node, end);
        if (!job->walk->visit(job->walk->context, &stack))
            return false;
    }
    return true;
}

static bool visit_stacks(const pfk_profile *profile, const pfk_stack_walk *walk)
{
    const pfk_functions *functions = &profile->sample->functions;
    walker job = {walk};
    pfk_usage usage = {0};
    pfk_listing listing = {0};
    bool ok = pfk_find_bases(profile, &job.bases) &&
              (!walk->in_order ||
               (pfk_usage_of(profile, &usage) && pfk_listing_of(profile, &usage, 0, &listing)));
    for (size_t i = 0; ok && i < functions->count; i++) {
        job.index = listing.by_key ? listing.by_key[i] : i;
        const pfk_function *function = &functions->items[job.index];
        ok = pfk_base_counts_context(&job.bases, function) ||
             visit_function(&job, profile->pool, function);
    }
    pfk_listing_free(&listing);
    pfk_usage_free(&usage);
    pfk_bases_free(&job.bases);
    free(job.frames.items);
    free(job.counts.items);
    return ok;
}

static bool list_names(const pfk_profile *profile, bool with_callees, pfk_ids *names)
{
    pfk_usage usage;
    if (!pfk_usage_of(profile, &usage))
        return false;
    uint32_t roles = PFK_AS_KEY | PFK_AS_INLINEE | (with_callees ? PFK_AS_TARGET : 0);
    bool ok = true;
    for (uint32_t name = 1; ok && name < usage.name_end; name++)
        ok = !(usage.roles[name] & roles) || pfk_vec_push(names, name);
    pfk_usage_free(&usage);
    return ok;
}

/* A node's lines come before its inlinees, so they belong to the latest node. */
static void credit_sources(const pfk_profile *profile, size_t index, pfk_hotness *hotness)
{
    const pfk_function *function = &profile->sample->functions.items[index];
    uint32_t owner = 0;
    const pfk_record *end = pfk_end(function);
    for (const pfk_record *record = function->records;
         (record = pfk_skip_duplicated(profile->pool, record, end)) < end; record++) {
        owner = pfk_is_node(record) ? record->name : owner;
        pfk_add_hotness(hotness, owner, pfk_is_line(record) ? record->count : 0);
    }
}

static void put_location(pfk_buffer *out, uint32_t flags, pfk_location location)
{
    (void)flags;
    pfk_put_location(out, location);
}

static uint64_t line_number(pfk_location location)
{
    return pfk_line_of(location);
}

/* The samples of all the copies of a function, and the part that is of another build. */
typedef struct staleness {
    pfk_u128 samples, stale;
    bool has_other_checksum;
} staleness;

static void add_staleness(const pfk_source_lines *lines, const pfk_function *function,
                          staleness *by_name)
{
    for (const pfk_record *node = pfk_root(function), *next; node < pfk_end(function);
         node = next) {
        pfk_u128 samples = 0;
        for (next = node + 1; next < pfk_end(function) && !pfk_is_node(next); next++)
            samples += pfk_is_line(next) ? next->count : 0;
        bool is_stale = pfk_is_stale_instance(lines->profile, lines->program, node, next);
        by_name[node->name].samples += samples;
        by_name[node->name].stale += is_stale ? samples : 0;
        by_name[node->name].has_other_checksum |= is_stale && lines->profile->flags & PFK_PROBES;
    }
}

static bool find_sources(pfk_source_lines *lines)
{
    const pfk_profile *profile = lines->profile;
    staleness *by_name =
        pfk_allocate_zeroed(pfk_interner_end(&profile->pool->names), sizeof *by_name);
    pfk_ids names = {0};
    bool ok = by_name && list_names(profile, false, &names);
    for (size_t i = 0; ok && i < profile->sample->functions.count; i++)
        add_staleness(lines, &profile->sample->functions.items[i], by_name);
    for (size_t i = 0; ok && i < names.count; i++) {
        uint32_t name = names.items[i];
        uint32_t number = pfk_source_function_named(
            lines->map, pfk_program_name(lines->program, profile->pool, name), 0);
        if (number && !pfk_source_function_at(lines->map, number)->has_namesake &&
            !by_name[name].has_other_checksum && by_name[name].stale <= by_name[name].samples / 2)
            lines->functions[name] = number;
    }
    free(by_name);
    free(names.items);
    return ok;
}

static uint32_t source_line(const pfk_source_lines *lines, uint32_t name, pfk_location location)
{
    return pfk_line_of_index(pfk_located_function(lines, name),
                             pfk_line_key_of(lines->profile->flags), pfk_line_of(location));
}

const pfk_family_measures pfk_sample_measures = {
    .unit = "sample",
    .visit_stacks = visit_stacks,
    .list_names = list_names,
    .join_variants = pfk_join_sample_variants,
    .total_lines = pfk_total_sample_lines,
    .split_into_units = pfk_split_inline_trees,
    .credit_sources = credit_sources,
    .put_location = put_location,
    .line_number = line_number,
    .find_sources = find_sources,
    .source_line = source_line,
};
