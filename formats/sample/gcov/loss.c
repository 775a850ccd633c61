/* What is lost of a profile that was read from gcov version 3, when it is written. */
#include "formats/sample/gcov/gcov.h"

bool pfk_gcov_check_notes(const pfk_writer *writer, pfk_error *err)
{
    pfk_pool *pool = writer->profile->pool;
    const pfk_write_options *options = writer->options;
    if (!pool->has_gcov_notes || pfk_format_is_view(options->format))
        return true;
    size_t ambiguous = 0;
    uint32_t example = 0;
    bool has_notes = false;
    for (uint32_t name = 1; name < writer->usage->name_end; name++) {
        if (!(writer->usage->roles[name] & (PFK_AS_KEY | PFK_AS_INLINEE)))
            continue;
        pfk_gcov_note note = pfk_gcov_note_of(pool, name);
        has_notes |= note.file || note.first_run;
        ambiguous += note.is_ambiguous;
        if (note.is_ambiguous && (!example || pfk_compare_names(pool, name, example) < 0))
            example = name;
    }
    if (ambiguous && !options->allow_loss)
        return pfk_fail_with(err, PFK_REMEDY_ALLOW_LOSS, PFK_E_LOSS,
                             "functions in different source files share %zu name%s, such as '%s', "
                             "and the output would lose the difference by adding them up",
                             ambiguous, pfk_plural(ambiguous),
                             pfk_name_excerpt(pool, example).text);
    if (ambiguous)
        pfk_warn(
            &options->warnings, PFK_E_LOSS, NULL, 0,
            "added up the functions in different source files that share %zu name%s, such as '%s'",
            ambiguous, pfk_plural(ambiguous), pfk_name_excerpt(pool, example).text);
    if (has_notes && !(options->format == &pfk_format_gcov &&
                       pfk_gcov_flag_to_write(writer) == PFK_GCOV_OF_GCC_16))
        pfk_warn(&options->warnings, PFK_E_LOSS, NULL, 0,
                 "left out the functions' source files and the times at which they first ran, "
                 "which only GCC 16 uses and only gcov version 3 holds");
    return true;
}
