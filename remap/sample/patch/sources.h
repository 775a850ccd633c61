/* Which files of a patch are the sources of a program, and whether the patch is of that version. */
#ifndef PFK_REMAP_SAMPLE_PATCH_SOURCES_H
#define PFK_REMAP_SAMPLE_PATCH_SOURCES_H

#include "model/program/program.h"
#include "remap/sample/patch/patch.h"

/*
 * `files` is by the id of a source file's name in the program, and starts as all NULL. Give each
 * source that the patch changes its file. Fails with PFK_E_MISMATCH if the patch does not start
 * from the program's source, unless the program allows a mismatch.
 */
PFK_NODISCARD bool pfk_find_patched_sources(const pfk_patch *patch, const pfk_program *program,
                                            const pfk_patch_file **files, pfk_error *err);

#endif
