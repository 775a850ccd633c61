/*
 * A function's locations and callees follow from its id, so it looks the same wherever it is
 * inlined. Each top-level function has a budget of lines, which it shares out among its calls; a
 * callee that fits its share is inlined, and shares out the rest in turn.
 */
#include "bench/support/invent.h"

#include "bench/support/names.h"
#include "bench/support/random.h"
#include "model/sample/builder.h"

#include <math.h>

enum {
    NAMES_PER_FUNCTION = 5, /* every fifth id is a top-level function */
    MAX_SPOTS = 160,
    MAX_FRAMES = 40,
};

typedef struct spot {
    pfk_location location;
    double frequency; /* per entry of the function */
    double share;     /* of the function's budget; 0 unless this is a call */
    uint64_t callee;
} spot;

typedef struct shape {
    spot spots[MAX_SPOTS];
    size_t count;
    uint64_t checksum;
} shape;

typedef struct inventor {
    uint64_t seed, id_count;
    uint32_t flags;
    dice dice;
    double bytes; /* of text so far, estimated */
    pfk_profile *profile;
    pfk_builder *builder;
    pfk_ids names; /* by id; 0 until it is used */
    pfk_buffer spelling;
    pfk_frame frames[MAX_FRAMES];
} inventor;

void add_up_totals(pfk_function *function)
{
    static uint64_t sums[PFK_DEPTHS]; /* by depth; all 0 between calls */
    for (pfk_record *record = pfk_end(function); record-- > pfk_root(function);) {
        size_t depth = pfk_depth_of(record);
        if (pfk_is_node(record)) {
            record->count = sums[depth + 1];
            sums[depth + 1] = 0;
        }
        if (depth && (pfk_is_node(record) || pfk_is_line(record)))
            sums[depth] = pfk_saturating_add(sums[depth], record->count);
    }
}

/* 0 for lack of memory. */
static uint32_t name_of(inventor *in, uint64_t id)
{
    while (in->names.count <= id)
        if (!pfk_vec_push(&in->names, 0))
            return 0;
    if (!in->names.items[id]) {
        in->spelling.size = 0;
        put_mangled_name(&in->spelling, in->seed, id);
        if (in->spelling.failed)
            return 0;
        in->names.items[id] =
            pfk_intern_string(in->profile->pool, in->spelling.data, in->spelling.size);
    }
    return in->names.items[id];
}

static double name_size(const inventor *in, uint32_t name)
{
    return name ? pfk_name_entry(in->profile->pool, name)->size + 3 : 0;
}

static double budget_of(const inventor *in, uint64_t id)
{
    dice d = dice_for(in->seed + 3, id);
    return fmin(roll_log_normal(&d, 50, 1.5), 8000);
}

static size_t spot_count(const inventor *in, uint64_t id)
{
    dice d = dice_for(in->seed + 4, id);
    double typical = in->flags & PFK_CONTEXTS ? 4.2 : 2.2;
    if (id % NAMES_PER_FUNCTION == 0)
        typical += sqrt(budget_of(in, id));
    return (size_t)fmin(1 + roll_log_normal(&d, typical, 0.5), MAX_SPOTS);
}

static pfk_location next_location(const inventor *in, dice *d, pfk_location last)
{
    if (in->flags & PFK_PROBES)
        return pfk_location_at(pfk_line_of(last) + 1, 0);
    if (roll_chance(d, 0.3))
        return last + (roll_chance(d, 0.8) ? 1 + roll_below(d, 3) : 256);
    return pfk_location_at(pfk_line_of(last) + 1 + (uint64_t)roll_log_normal(d, 1, 1) % 200, 0);
}

static void shape_of(const inventor *in, uint64_t id, shape *out)
{
    dice d = dice_for(in->seed + 5, id);
    double call_chance = in->flags & PFK_CONTEXTS ? 0.4 : 0.55;
    double shares = 0;
    spot last = {.frequency = 1};
    out->count = spot_count(in, id);
    out->checksum = 1 + (roll(&d) >> 14);
    for (size_t i = 0; i < out->count; i++) {
        last.location = next_location(in, &d, last.location);
        if (i && roll_chance(&d, 0.5)) /* a new block */
            last.frequency = roll_chance(&d, 0.3) ? 0 : roll_log_normal(&d, 0.9, 0.7);
        bool calls = i + 1 == out->count || roll_chance(&d, call_chance);
        shares += last.share = calls ? roll_log_normal(&d, 1, 1) : 0;
        /* Some helpers are called from everywhere. */
        last.callee = (uint64_t)(pow(roll_fraction(&d), 1.5) * (double)in->id_count);
        out->spots[i] = last;
    }
    for (size_t i = 0; i < out->count; i++)
        out->spots[i].share /= shares;
}

static bool add_record(inventor *in, size_t depth, pfk_kind kind, pfk_location location,
                       double count, uint32_t name)
{
    bool is_target = kind == PFK_LINE && name;
    in->bytes += name_size(in, name) + (is_target ? 0 : (double)depth + 7);
    return pfk_builder_add(in->builder, pfk_key(depth, kind, location), (uint64_t)count, name);
}

static bool add_line(inventor *in, size_t depth, const spot *at, double count)
{
    if (!add_record(in, depth, PFK_LINE, at->location, count, 0))
        return false;
    if (at->share == 0 || count < 1 || !roll_chance(&in->dice, 0.22))
        return true;
    uint64_t targets = roll_chance(&in->dice, 0.03) ? 2 + roll_below(&in->dice, 3) : 1;
    for (uint64_t i = 0; i < targets; i++) {
        uint32_t name = name_of(in, at->callee + i);
        count = i + 1 < targets || i ? ceil(count / 2) : count;
        if (!name || !add_record(in, depth, PFK_LINE, at->location, count, name))
            return false;
    }
    return true;
}

/* Give the node at `index` of the open function its checksum and attributes. */
static bool describe_node(inventor *in, size_t index, size_t depth, uint64_t checksum)
{
    if (!(in->flags & PFK_PROBES))
        return true;
    pfk_meta meta = {checksum, 0};
    if (in->flags & PFK_CONTEXTS && depth)
        meta.attributes = (uint32_t)roll_below(&in->dice, 4);
    in->bytes += 31 + (double)depth + (meta.attributes ? 12 : 0);
    return pfk_set_meta(in->profile->pool, in->builder->start + index, meta);
}

static bool begin_function(inventor *in, const pfk_frame *frames, size_t count, double entries)
{
    for (size_t i = 0; i < count; i++)
        in->bytes += name_size(in, frames[i].name) + 2;
    uint32_t context = pfk_intern_context(in->profile->pool, frames, count);
    return context && pfk_builder_end(in->builder) &&
           pfk_builder_begin(in->builder, context, frames[count - 1].name, 0, (uint64_t)entries);
}

/* Start the instance that frames[0..depth] lead to: a function of its own, or an inlinee. */
static bool begin_instance(inventor *in, size_t depth, uint64_t checksum, double entries)
{
    if (!depth || in->flags & PFK_CONTEXTS)
        return begin_function(in, in->frames, depth + 1, entries) &&
               describe_node(in, 0, depth, checksum);
    size_t index = pfk_builder_size(in->builder);
    return add_record(in, depth, PFK_NODE, pfk_frame_location(&in->frames[depth - 1]), 0,
                      in->frames[depth].name) &&
           describe_node(in, index, depth, checksum);
}

static bool is_inlined(const inventor *in, const spot *at, double budget)
{
    return at->share > 0 && at->share * budget >= (double)spot_count(in, at->callee);
}

static bool add_instance(inventor *in, uint64_t id, size_t depth, double budget, double entries)
{
    shape own;
    shape_of(in, id, &own);
    budget = depth + 1 < MAX_FRAMES ? budget - (double)own.count / 2 : 0;
    in->frames[depth] = (pfk_frame){name_of(in, id)};
    if (!in->frames[depth].name || !begin_instance(in, depth, own.checksum, entries))
        return false;

    bool contexts = in->flags & PFK_CONTEXTS;
    const spot *end = own.spots + own.count;
    for (const spot *at = own.spots; at < end; at++)
        if ((contexts || !is_inlined(in, at, budget)) &&
            !add_line(in, contexts ? 1 : depth + 1, at, entries * at->frequency))
            return false;
    for (const spot *at = own.spots; at < end; at++) {
        in->frames[depth].line = pfk_line_of(at->location);
        in->frames[depth].discriminator = pfk_discriminator_of(at->location);
        if (is_inlined(in, at, budget) &&
            !add_instance(in, at->callee, depth + 1, budget * at->share, entries * at->frequency))
            return false;
    }
    return true;
}

static bool start(inventor *in)
{
    in->dice = dice_for(in->seed, 0);
    in->profile = pfk_profile_new(&pfk_sample_family, NULL);
    if (!in->profile)
        return false;
    in->profile->flags = in->flags;
    in->builder = pfk_builders_new(in->profile, 1);
    return in->builder;
}

static pfk_profile *finish(inventor *in, bool ok)
{
    ok = ok && pfk_builder_end(in->builder) && pfk_builders_flush(in->builder, 1, in->profile);
    if (in->builder)
        pfk_builders_free(in->builder, 1, in->profile);
    free(in->names.items);
    pfk_buffer_free(&in->spelling);
    if (!ok) {
        pfk_profile_free(in->profile);
        return NULL;
    }
    for (size_t i = 0; i < in->profile->sample->functions.count; i++)
        add_up_totals(&in->profile->sample->functions.items[i]);
    return in->profile;
}

pfk_profile *invent_profile(uint64_t seed, uint32_t flags, double bytes)
{
    double bytes_per_name = flags & PFK_CONTEXTS ? 2400 : 1400;
    inventor in = {seed << 8, 8 + (uint64_t)(bytes / bytes_per_name), flags};
    bool ok = start(&in);
    for (uint64_t rank = 1; ok && in.bytes < bytes; rank++) {
        uint64_t id = (rank - 1) * NAMES_PER_FUNCTION;
        double budget = fmin(budget_of(&in, id), (bytes - in.bytes) / 100);
        /* Zipf's law, scaled so that the coldest functions are entered a few dozen times. */
        double entries = 20 + 8 * pow((double)in.id_count / (double)rank, 1.15);
        ok = add_instance(&in, id, 0, flags & PFK_CONTEXTS ? budget * 0.6 : budget, entries);
    }
    return finish(&in, ok);
}

static bool add_context_chain(inventor *in, size_t depth)
{
    pfk_frame *frames = pfk_allocate(depth, sizeof *frames);
    bool ok = frames;
    for (size_t i = 0; ok && i < depth; i++) {
        frames[i] = (pfk_frame){name_of(in, i), i + 1 < depth ? 2 : 0};
        ok = frames[i].name;
    }
    ok = ok && begin_function(in, frames, depth, 100) && describe_node(in, 0, 0, 1) &&
         add_record(in, 1, PFK_LINE, pfk_location_at(1, 0), 100, 0);
    free(frames);
    return ok;
}

static bool add_inline_chain(inventor *in, size_t depth)
{
    for (size_t level = 0; level <= depth; level++) {
        pfk_frame frame = {name_of(in, level)};
        size_t index = pfk_builder_size(in->builder);
        if (!frame.name ||
            !(level ? add_record(in, level, PFK_NODE, pfk_location_at(2, 0), 0, frame.name)
                    : begin_function(in, &frame, 1, 100)) ||
            !describe_node(in, index, level, level + 1) ||
            !add_record(in, level + 1, PFK_LINE, pfk_location_at(1, 0), 100, 0))
            return false;
    }
    return true;
}

pfk_profile *invent_chain(uint64_t seed, uint32_t flags, size_t depth)
{
    inventor in = {.seed = seed << 8, .flags = flags};
    return finish(&in, start(&in) && (flags & PFK_CONTEXTS ? add_context_chain(&in, depth)
                                                           : add_inline_chain(&in, depth)));
}
