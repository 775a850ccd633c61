/* What all formats of sample profiles have in common, in reading and in writing. */
#include "formats/sample/io.h"

#include "formats/families.h"
#include "formats/sample/gcov/gcov.h"
#include "formats/sample/loss.h"
#include "formats/select.h"
#include "model/sample/rewriting/rewrite.h"
#include "model/sample/variants.h"

static const pfk_format *default_format(uint32_t flags)
{
    (void)flags;
    return pfk_format_named("extbinary");
}

bool pfk_gather_positions(pfk_observer *observer, pfk_builder *builders, unsigned count)
{
    if (!observer)
        return true;
    pfk_positions *all = &observer->positions;
    size_t first = all->count;
    for (pfk_builder *builder = builders; builder < builders + count; builder++) {
        if (!pfk_vec_reserve(all, builder->positions.count))
            return false;
        for (size_t i = 0; i < builder->positions.count; i++)
            all->items[all->count++] = builder->positions.items[i];
        builder->positions.count = 0;
    }
    return pfk_sort(all->items + first, all->count - first);
}

static bool read_samples(pfk_reader *reader, const pfk_format *format, pfk_error *err)
{
    reader->builders = pfk_builders_new(reader->profile, reader->threads);
    if (!reader->builders)
        return pfk_fail_memory(err);
    for (unsigned i = 0; i < reader->threads; i++)
        pfk_builders_of(reader)[i].keeps_positions = reader->observer;
    bool ok = format->read(reader, err) &&
              ((pfk_gather_positions(reader->observer, reader->builders, reader->threads) &&
                pfk_builders_flush(reader->builders, reader->threads, reader->profile)) ||
               pfk_fail_memory(err));
    pfk_builders_free(reader->builders, reader->threads, reader->profile);

    return ok;
}

static bool apply_options(pfk_profile *profile, const pfk_format *format,
                          const pfk_read_options *options, pfk_error *err)
{
    bool states_fs = format->keeps & ~format->keeps_in_directives & PFK_KEEPS_FLAGS;
    if (options->assume_fs && !states_fs)
        profile->flags |= PFK_FS_DISCRIMINATORS;
    if (options->limit_symbols)
        profile->sample->symbols.count =
            (size_t)PFK_MIN(profile->sample->symbols.count, options->symbol_limit);
    if (options->only_function && !pfk_keep_selected(profile, options->only_function, err))
        return false;
    unsigned bits = options->fs_discriminator_bits;
    return !(profile->flags & PFK_FS_DISCRIMINATORS) || !bits || bits >= 32 ||
           pfk_mask_discriminators(profile, (1U << bits) - 1, options->threads) ||
           pfk_fail_memory(err);
}

static bool write_samples(pfk_writer *writer, pfk_error *err)
{
    pfk_usage usage;
    if (!pfk_usage_on_threads(writer->profile, writer->threads, &usage))
        return pfk_fail_memory(err);
    pfk_profile *reduced;
    bool ok = pfk_fit_to_format(writer->profile, &usage, writer->options, &reduced, err);
    pfk_writer fitted = *writer;
    fitted.usage = &usage;
    if (ok && reduced) {
        pfk_usage_free(&usage);
        fitted.profile = reduced;
        ok = pfk_usage_of(reduced, &usage) || pfk_fail_memory(err);
    }
    ok = ok && pfk_gcov_check_notes(&fitted, err) && pfk_run_writer(&fitted, err);
    pfk_profile_free(reduced);
    pfk_usage_free(&usage);
    return ok;
}

const pfk_family_io pfk_sample_io = {
    .default_format = default_format,
    .read = read_samples,
    .apply_options = apply_options,
    .complete = pfk_adopt_checksums,
    .write = write_samples,
    .save = pfk_save_samples,
    .load = pfk_load_samples,
    .version2_flags = {PFK_CONTEXTS, PFK_PROBES, PFK_FS_DISCRIMINATORS, PFK_PARTIAL, PFK_PREINLINED,
                       PFK_UNIQUE_NAMES, PFK_MD5, PFK_COMPRESSED, PFK_SPLIT},
    .load_version2 = pfk_load_samples,
    .write_json = pfk_write_sample_json,
};
