/* Keeping a merge from adding up profiles of different events. */
#include "merge/job.h"

bool pfk_note_measurement(const pfk_merge_job *job, pfk_input_outcome *of_input,
                          const pfk_profile *profile)
{
    const pfk_measurement *measurement = &profile->measurement;
    if (!of_input->has_functions || !pfk_has_measurement(measurement))
        return true;
    of_input->timer_samples = measurement->timer_samples;
    of_input->events =
        pfk_intern_string(job->result->pool, measurement->events, strlen(measurement->events));
    return of_input->events;
}

static pfk_measurement measurement_of(const pfk_merge_job *job, const pfk_input_outcome *of_input)
{
    pfk_measurement measurement = {of_input->timer_samples};
    if (of_input->events) {
        const pfk_interned *events = pfk_name_entry(job->result->pool, of_input->events);
        memcpy(measurement.events, events->bytes, events->size);
    }
    return measurement;
}

bool pfk_sum_measurements(pfk_merge_job *job, pfk_error *err)
{
    pfk_measurement sum = {0};
    const pfk_input_outcome *model =
        NULL; /* the first input that names its events, or else the first */
    for (const pfk_input_outcome *each = job->outcomes;
         each < job->outcomes + job->inputs->list.count; each++) {
        if (!each->has_functions)
            continue;
        pfk_measurement part = measurement_of(job, each);
        if (model && !job->options->mix_events && !pfk_measure_alike(&sum, &part))
            return pfk_fail_with(err, PFK_REMEDY_MIX_EVENTS, PFK_E_MISMATCH,
                                 "cannot add this profile, made from %s, to %.300s, made from %s: "
                                 "their counts mean different things",
                                 pfk_describe_measurement(&part).text,
                                 pfk_name_of_outcome(job, model),
                                 pfk_describe_measurement(&sum).text) ||
                   pfk_fail_in(err, pfk_name_of_outcome(job, each));
        if (!model || (!*sum.events && *part.events))
            model = each;
        pfk_add_measurement(&sum, &part);
    }
    job->result->measurement = sum;
    return true;
}
