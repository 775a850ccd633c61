/* What all formats of BOLT's profiles have in common, in reading and in writing. */
#include "formats/bolt/io.h"

#include "formats/families.h"
#include "formats/loss.h"
#include "formats/select.h"

static const pfk_format *default_format(uint32_t flags)
{
    return pfk_format_named(flags & PFK_BLOCKS ? "bolt-yaml" : "fdata");
}

static const char *why_not(const pfk_format *format, uint32_t flags, pfk_remedy *remedy)
{
    if (format->family == &pfk_sample_family) {
        *remedy = PFK_REMEDY_GIVE_PROGRAM;
        return "holds sample profiles, and a BOLT profile can be converted to one only if its "
               "binary has pseudo probes";
    }
    if (format->family != &pfk_bolt_family)
        return NULL;
    if (!(flags & PFK_BLOCKS))
        return "needs hashes that only BOLT computes; write fdata, and then run: "
               "llvm-bolt BINARY -data FILE.fdata -w FILE.yaml -o /dev/null";
    *remedy = PFK_REMEDY_GIVE_PROGRAM;
    return "counts by byte offset, and this profile counts by block";
}

static bool read_bolt(pfk_reader *reader, const pfk_format *format, pfk_error *err)
{
    reader->builders = pfk_bolt_builders_new(reader->profile, reader->threads);
    bool ok = (reader->builders || pfk_fail_memory(err)) && format->read(reader, err) &&
              (pfk_bolt_builders_flush(reader->builders, reader->threads, reader->profile) ||
               pfk_fail_memory(err));
    pfk_bolt_builders_free(reader->builders, reader->threads);
    return ok;
}

/* By offsets all functions are kept, since the entries of one are calls in the others. */
static bool apply_options(pfk_profile *profile, const pfk_format *format,
                          const pfk_read_options *options, pfk_error *err)
{
    (void)format;
    return !options->only_function || !(profile->flags & PFK_BLOCKS) ||
           pfk_keep_selected(profile, options->only_function, err);
}

static void drop_names(pfk_bolt_functions *functions, const uint8_t *bad_roles)
{
    size_t kept = 0;
    for (size_t i = 0; i < functions->count; i++) {
        pfk_bolt_body body = functions->items[i];
        body.records.count = 0;
        for (size_t j = 0; j < functions->items[i].records.count; j++)
            if (!(bad_roles[body.records.items[j].target] & PFK_AS_TARGET))
                body.records.items[body.records.count++] = body.records.items[j];
        pfk_count_total(&body);
        if (!(bad_roles[body.name] & PFK_AS_KEY))
            functions->items[kept++] = body;
    }
    functions->count = kept;
}

static bool write_bolt(pfk_writer *writer, pfk_error *err)
{
    const pfk_profile *profile = writer->profile;
    pfk_name_roles roles = {.written = UINT32_MAX};
    uint8_t *used = pfk_bolt_name_roles(profile, &roles.name_end);
    uint8_t *bad_roles = NULL;
    pfk_profile *reduced = NULL;
    roles.of = used;
    bool ok = (used || pfk_fail_memory(err)) &&
              (writer->options->format->keeps & PFK_KEEPS_VARIANTS ||
               pfk_check_one_version(profile, "merge or finalize the profile first", err)) &&
              pfk_find_unspellable(profile, roles, writer->options, &bad_roles, err) &&
              (!bad_roles || (reduced = pfk_profile_clone(profile)) || pfk_fail_memory(err));
    if (reduced) {
        drop_names(&reduced->bolt->functions, bad_roles);
        writer->profile = reduced;
    }
    ok = ok && pfk_run_writer(writer, err);
    pfk_profile_free(reduced);
    free(bad_roles);
    free(used);
    return ok;
}

typedef struct function_writing {
    const pfk_bolt_body *functions;
    const uint32_t *order;
    pfk_ids starts;
    pfk_bolt_function_writer *write;
    void *context;
    pfk_bolt_scratch *scratch;
} function_writing;

static void write_piece(void *context, unsigned worker, size_t piece, pfk_buffer *out)
{
    const function_writing *job = context;
    for (size_t i = job->starts.items[piece]; i < job->starts.items[piece + 1]; i++)
        job->write(job->context, &job->scratch[worker], &job->functions[job->order[i]], out);
}

bool pfk_write_bolt_functions(const pfk_writer *writer, const uint32_t *order, size_t count,
                              pfk_bolt_function_writer *write, void *context, pfk_error *err)
{
    function_writing job = {writer->profile->bolt->functions.items, order, .write = write,
                            .context = context};
    job.scratch = pfk_allocate_per_thread(writer->threads, sizeof *job.scratch);
    if (!job.scratch)
        return pfk_fail_memory(err);
    for (unsigned i = 0; i < writer->threads; i++)
        job.scratch[i].pool = writer->pool;
    bool ok =
        (pfk_cut_into_pieces(writer->profile, order, count, &job.starts) || pfk_fail_memory(err)) &&
        pfk_output_pieces(writer->output, job.starts.count - 1, writer->threads, write_piece, &job,
                          err);
    for (unsigned i = 0; i < writer->threads; i++) {
        pfk_bolt_body_free(&job.scratch[i].body);
        free(job.scratch[i].order.items);
    }
    free(job.scratch);
    free(job.starts.items);
    return ok;
}

const pfk_family_io pfk_bolt_io = {
    .default_format = default_format,
    .why_not = why_not,
    .read = read_bolt,
    .apply_options = apply_options,
    .write = write_bolt,
    .save = pfk_save_bolt,
    .load = pfk_load_bolt,
    .version2_flags = {[9] = PFK_BOLT,
                       PFK_BLOCKS,
                       PFK_NO_BRANCHES,
                       PFK_BOLTED,
                       PFK_DEPTH_FIRST,
                       PFK_STD_HASH,
                       PFK_MEMORY_EVENTS},
    .load_version2 = pfk_load_bolt_version2,
    .write_json = pfk_write_bolt_json,
};
