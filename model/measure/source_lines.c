/* The family finds the functions once, and then the line of each location on demand. */
#include "model/measure/source_lines.h"

#include "base/error.h"
#include "model/measure/measures.h"

bool pfk_source_lines_of(const pfk_profile *profile, const pfk_program *program,
                         pfk_source_lines *lines, pfk_error *err)
{
    const pfk_family_measures *measures = profile->family->measures;
    uint32_t name_end = pfk_interner_end(&profile->pool->names);
    *lines = (pfk_source_lines){profile, program};
    if (!measures->find_sources)
        return pfk_fail(err, PFK_E_UNSUPPORTED,
                        "an instrumentation profile does not count by source line; 'profkit "
                        "annotate' shows its counts beside the source");
    lines->functions = pfk_allocate_zeroed(name_end, sizeof *lines->functions);
    if (!lines->functions || !(lines->map = pfk_source_map_of(program, &lines->own_map)) ||
        !measures->find_sources(lines))
        return pfk_fail_memory(err);
    bool has_any = !pfk_profile_function_count(profile);
    for (uint32_t name = 1; name < name_end; name++) {
        const pfk_source_function *function = pfk_located_function(lines, name);
        if (function && !function->file.name)
            lines->functions[name] = 0;
        has_any |= lines->functions[name] != 0;
    }
    return has_any ||
           pfk_fail(err, PFK_E_MISMATCH,
                    "the program has source lines for none of the profile's functions; give "
                    "the build that was profiled, with its debug information");
}

void pfk_source_lines_free(pfk_source_lines *lines)
{
    free(lines->functions);
    pfk_source_map_free(&lines->own_map);
}

uint32_t pfk_located_line(const pfk_source_lines *lines, uint32_t name, pfk_location location)
{
    return pfk_located_function(lines, name)
               ? lines->profile->family->measures->source_line(lines, name, location)
               : 0;
}

void pfk_put_located_line(pfk_buffer *out, const pfk_source_lines *lines, uint32_t name,
                          uint32_t line)
{
    pfk_spell_name(out, (pfk_spelling){.escape = true}, lines->program->pool,
                   pfk_located_function(lines, name)->file.name);
    pfk_put_number(out, ":", line);
}
