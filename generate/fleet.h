/* A run of generate: members.c gathers its binaries, fleet.c counts them, report.c lists them. */
#ifndef PFK_GENERATE_FLEET_H
#define PFK_GENERATE_FLEET_H

#include "generate/generation.h"

/* One of the binaries that were given. */
typedef struct pfk_fleet_member {
    pfk_generation run;
    pthread_mutex_t lock; /* guards the loading */
    bool was_tried;
    bool was_named;         /* and not just found in a directory */
    pfk_error *failure;     /* to load it, or NULL */
    pfk_input_outcome held; /* has the warnings from loading it on some thread */
    bool holds_warnings;
    const pfk_warnings *listener;
} pfk_fleet_member;

struct pfk_fleet {
    pfk_reading reading;
    pfk_generate_options options;
    pfk_targets targets;
    PFK_VEC(pfk_fleet_member *) members;
    /* One for each member, and then the files that could not be opened; or the sampled files. */
    PFK_VEC(pfk_fleet_binary) binaries;
    pfk_arena strings;
};

/* Add the members, with their targets and their entries in `binaries`. A sole one is loaded. */
PFK_NODISCARD bool pfk_gather_members(pfk_fleet *fleet, const char *const *paths, size_t count,
                                      pfk_error *err);
void pfk_free_member(pfk_fleet_member *member);

/*
 * Leave out a binary because of `err`, with a warning. False if that has to stop the run instead.
 * `*why` gets the message.
 */
PFK_NODISCARD bool pfk_skip_binary(pfk_fleet *fleet, const char *path, const char **why,
                                   pfk_error *err);

/* A lasting copy of an ID in hexadecimal, or NULL if it is empty. False for lack of memory. */
PFK_NODISCARD bool pfk_spell_build_id(pfk_fleet *fleet, pfk_bytes id, const char **text);

/* Fill `binaries` with the files that were sampled. False for lack of memory. */
PFK_NODISCARD bool pfk_list_sampled_files(pfk_fleet *fleet);

#endif
