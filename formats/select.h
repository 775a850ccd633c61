/* Which functions pfk_read_options.only_function asks for. */
#ifndef PFK_FORMATS_SELECT_H
#define PFK_FORMATS_SELECT_H

#include "model/profile.h"

/* A name as it was typed, which stands for a string, for its GUID, or if a number for that GUID. */
typedef struct pfk_wanted_frame {
    const char *text;
    size_t size;
    uint64_t hash, number;
    bool is_number;
    pfk_location location;
} pfk_wanted_frame;

typedef struct pfk_selection {
    PFK_VEC(pfk_wanted_frame) frames;
    bool whole_context; /* else there is one frame, which may have any callers */
} pfk_selection;

/* `text` is borrowed. False for lack of memory. Free the selection either way. */
PFK_NODISCARD bool pfk_selection_of(const char *text, uint32_t profile_flags,
                                    pfk_selection *selection);
void pfk_selection_free(pfk_selection *selection);

bool pfk_is_wanted_name(const pfk_wanted_frame *wanted, pfk_name name);

/* Drop the other functions. Fails if none is left. */
PFK_NODISCARD bool pfk_keep_selected(pfk_profile *profile, const char *text, pfk_error *err);

#endif
