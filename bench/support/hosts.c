#include "bench/support/hosts.h"

#include "bench/support/invent.h"
#include "bench/support/random.h"

#include <math.h>

static const pfk_function *function_at(const fleet *hosts, size_t rank)
{
    return &hosts->program->sample->functions.items[hosts->listing.by_total[rank]];
}

/* Make the chances fall with the root of the rank beyond `sure`. Returns the coverage. */
static double set_chances(fleet *hosts, double sure)
{
    double seen = 0, all = 0;
    for (size_t rank = 0; rank < hosts->program->sample->functions.count; rank++) {
        hosts->chances[rank] = rank ? fmin(1, sqrt(sure / (double)rank)) : 1;
        seen += hosts->chances[rank] * function_at(hosts, rank)->count;
        all += function_at(hosts, rank)->count;
    }
    return seen / fmax(all, 1);
}

bool plan_fleet(fleet *hosts)
{
    pfk_usage usage;
    if (!pfk_usage_of(hosts->program, &usage))
        return false;
    bool ok = pfk_listing_of(hosts->program, &usage, 0, &hosts->listing);
    pfk_usage_free(&usage);
    hosts->chances = pfk_allocate(hosts->program->sample->functions.count, sizeof *hosts->chances);
    if (!ok || !hosts->chances)
        return false;

    double low = 0, high = (double)hosts->program->sample->functions.count;
    for (int step = 0; step < 40; step++) {
        double middle = (low + high) / 2;
        *(set_chances(hosts, middle) < hosts->coverage ? &low : &high) = middle;
    }
    return true;
}

void free_fleet(fleet *hosts)
{
    pfk_listing_free(&hosts->listing);
    free(hosts->chances);
}

typedef struct sampler {
    dice dice;
    double drop_zero;
} sampler;

static bool keep_record(void *context, const pfk_record *record)
{
    sampler *host = context;
    return record->count || (!pfk_is_target(record) && !roll_chance(&host->dice, host->drop_zero));
}

static void resample(sampler *host, pfk_function *function, double factor)
{
    /* Neighbours with the same count are taken for one block, and share a draw. */
    uint64_t expected = 0, drawn = 0;
    for (pfk_record *record = pfk_root(function); record < pfk_end(function); record++) {
        if (pfk_is_node(record))
            continue;
        if (record->count != expected) {
            expected = record->count;
            drawn = roll_poisson(&host->dice, (double)expected * factor);
        }
        record->count = drawn;
    }
    add_up_totals(function);
    pfk_filter_records(function, keep_record, host);
}

pfk_profile *sample_host(const fleet *hosts, uint64_t host)
{
    pfk_profile *seen = pfk_profile_new(&pfk_sample_family, hosts->program->pool);
    if (!seen)
        return NULL;
    seen->flags = hosts->program->flags;
    sampler own = {dice_for(~hosts->seed, host), hosts->drop_zero};
    double load = roll_log_normal(&own.dice, hosts->scale, 0.5);
    for (size_t rank = 0; rank < hosts->program->sample->functions.count; rank++) {
        if (!roll_chance(&own.dice, hosts->chances[rank]))
            continue;
        if (!pfk_profile_add(seen, function_at(hosts, rank))) {
            pfk_profile_free(seen);
            return NULL;
        }
        resample(&own, &seen->sample->functions.items[seen->sample->functions.count - 1],
                 roll_log_normal(&own.dice, load, 0.3));
    }
    return seen;
}
