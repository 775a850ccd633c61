/* AutoFDO's text, as `simpleperf inject` writes it. docs/reference/recordings.md has the grammar.
 */
#ifndef PFK_GENERATE_RECORDINGS_AUTOFDO_AUTOFDO_H
#define PFK_GENERATE_RECORDINGS_AUTOFDO_AUTOFDO_H

#include "generate/recordings/recording.h"
#include "generate/recordings/unsymbolized/lists.h"

/* Whether a text is AutoFDO's, with three lists, and not llvm-profgen's, with two. */
bool pfk_is_autofdo_text(pfk_list_text text);

PFK_NODISCARD bool pfk_read_autofdo_text(pfk_recording *recording, pfk_list_text *text);

#endif
