/*
 * Where the processes of one recording had the binaries mapped, at each time. Events come in the
 * order of their times, from one thread at a time; others may look up earlier times meanwhile.
 */
#ifndef PFK_GENERATE_RECORDINGS_PROCESSES_H
#define PFK_GENERATE_RECORDINGS_PROCESSES_H

#include "generate/recordings/address_space.h"
#include "generate/recordings/targets.h"

/* The kernel's, and that of a sample which does not say. */
#define PFK_NO_PID UINT32_MAX

typedef struct pfk_process_event {
    enum {
        PFK_MAPS,
        PFK_FORKS,
        PFK_STARTS_THREAD, /* `pid` is the thread, and `parent` its process */
        PFK_EXECUTES,
        PFK_IS_NAMED, /* `path` is the name, which the kernel cuts to 15 bytes */
    } kind;
    uint32_t pid, parent;
    uint64_t time;
    uint64_t start, size, offset;
    pfk_bytes path, build_id; /* the ID may be empty */
    uint64_t inode;           /* 0 if it is not known, or the mapping itself gives the build ID */
    bool is_by_address;       /* `start` stands for the file's address 0, and not for `offset` */
} pfk_process_event;

/* What one recording shows of one binary. Names are in the targets' pool. */
typedef struct pfk_binary_sighting {
    bool seen[PFK_SAME_BUILD + 1]; /* by match */
    bool seen_moved;               /* as code that a process had moved to anonymous memory */
    bool lists_own_build;          /* in perf's list of build IDs */
    bool maps_more_code;     /* a file taken for the binary has code past the binary's segments */
    uint32_t other_build;    /* the name of such a file */
    uint32_t ambiguous_file; /* the name of one of two files that only their inodes tell apart */
    uint32_t contested_file; /* the name of a file that matches another binary just as well */
} pfk_binary_sighting;

static inline bool pfk_was_mapped(const pfk_binary_sighting *sighting)
{
    return sighting->seen[PFK_SAME_NAME] || sighting->seen[PFK_SAME_PATH] ||
           sighting->seen[PFK_SAME_BUILD] || sighting->seen_moved;
}

typedef struct pfk_processes {
    const pfk_targets *targets;
    const pfk_generate_options *options;
    pfk_binary_sighting *sightings; /* by binary */
    const bool *only_by_path; /* by binary, or NULL: a file that only has its name is another */
    bool lacks_forks;         /* a process may have inherited mappings unseen */
    bool has_user_mappings;
    bool shares_addresses; /* the chosen process and another have a binary at one address */
    pfk_table inodes;      /* by binary and match, and the name if it is the same build */
    pfk_table loaders;     /* by binary and address: 1 for the chosen process, 2 for others */
    pfk_table names;       /* by pid: of a process that has mapped nothing since it was named */
    pfk_ids matches;

    pthread_mutex_t lock;
    pfk_table by_pid; /* an index into `newest` */
    /* First that of PFK_NO_PID, which has the mappings of all processes; then the kernel's. */
    PFK_VEC(const pfk_address_space *) newest;
    pfk_arena arena;
} pfk_processes;

/* Call first, and then set `lacks_forks` if need be. What returns bool here is false only for lack
 * of memory. */
PFK_NODISCARD bool pfk_processes_init(pfk_processes *processes, const pfk_targets *targets);
void pfk_processes_free(pfk_processes *processes);

/* Call before the first event or sample. */
PFK_NODISCARD bool pfk_processes_begin(pfk_processes *processes);
PFK_NODISCARD bool pfk_apply_event(pfk_processes *processes, const pfk_process_event *event);

/* An entry of perf's list of build IDs, which in a pipe may come long after its mapping. */
PFK_NODISCARD bool pfk_note_listed_build(pfk_processes *processes, const pfk_process_event *file);

/*
 * For a recording that has no processes, and gives its counts file by file: replace `binaries` by
 * those that a file is, and note the sightings. `build_id` may be empty. For one thread at a time.
 */
PFK_NODISCARD bool pfk_identify_file(pfk_processes *processes, pfk_bytes path, pfk_bytes build_id,
                                     pfk_ids *binaries);

bool pfk_has_process(pfk_processes *processes, uint32_t pid);

/* The address spaces that a sample can be in, which are never NULL. */
typedef struct pfk_spaces {
    const pfk_address_space *process, *kernel;
    uint64_t until;   /* when they change, as far as the events so far go */
    bool is_left_out; /* another process was chosen, so they are empty */
} pfk_spaces;

pfk_spaces pfk_spaces_of(pfk_processes *processes, uint32_t pid, uint64_t time);

#endif
