/* The source line of each of a profile's locations, for outputs that name lines in their place. */
#ifndef PFK_MODEL_MEASURE_SOURCE_LINES_H
#define PFK_MODEL_MEASURE_SOURCE_LINES_H

#include "model/program/program.h"

typedef struct pfk_source_lines {
    const pfk_profile *profile;
    const pfk_program *program;
    const pfk_source_map *map;
    /* By name in the profile: its number in the map; 0 if it has none, or is of another build. */
    uint32_t *functions;
    pfk_source_map own_map;
} pfk_source_lines;

/* Fails if none of the profile's functions has lines in the program. Free the result either way. */
PFK_NODISCARD bool pfk_source_lines_of(const pfk_profile *profile, const pfk_program *program,
                                       pfk_source_lines *lines, pfk_error *err);
void pfk_source_lines_free(pfk_source_lines *lines);

/* In these two, `lines` may be NULL. The function of a name in the profile, or NULL. */
static inline const pfk_source_function *pfk_located_function(const pfk_source_lines *lines,
                                                              uint32_t name)
{
    return lines ? pfk_source_function_at(lines->map, lines->functions[name]) : NULL;
}

/* The line of one of its locations in that function's file, or 0. */
uint32_t pfk_located_line(const pfk_source_lines *lines, uint32_t name, pfk_location location);

/* "src/a.c:12", escaped. The function is located. */
void pfk_put_located_line(pfk_buffer *out, const pfk_source_lines *lines, uint32_t name,
                          uint32_t line);

#endif
