/*
 * Where the processes of one recording had the binary mapped, at each time. Events come in the
 * order of their times, from one thread at a time; others may look up earlier times meanwhile.
 */
#ifndef PFK_GENERATE_RECORDINGS_PROCESSES_H
#define PFK_GENERATE_RECORDINGS_PROCESSES_H

#include "base/memory/table.h"
#include "generate/count/code_map.h"
#include "generate/recordings/target.h"

/* The kernel's, and that of a sample which does not say. */
#define PFK_NO_PID UINT32_MAX

/* A run of addresses, and a list of older ones that it covers. It never changes. */
typedef struct pfk_mapping {
    uint64_t start, size;
    uint64_t low, extent; /* of the whole list */
    pfk_pc first;         /* PFK_OUTSIDE if another file lies here */
    uint32_t length;      /* of the list */
    const struct pfk_mapping *next;
} pfk_mapping;

static inline pfk_pc pfk_translate_address(const pfk_mapping *mapping, uint64_t address)
{
    for (; mapping && address - mapping->low < mapping->extent; mapping = mapping->next)
        if (pfk_likely(address - mapping->start < mapping->size))
            return mapping->first ? mapping->first + (pfk_pc)(address - mapping->start)
                                  : PFK_OUTSIDE;
    return PFK_OUTSIDE;
}

/* A process from some time on. It never changes. */
typedef struct pfk_address_space {
    uint64_t since;
    const struct pfk_address_space *older;
    const pfk_mapping *mappings;
    const struct pfk_mapped_file *files;
    uint32_t leader;        /* if not 0, the ID is that of a thread of this process */
    bool is_unknown_thread; /* not the chosen process, but perhaps a thread of it */
} pfk_address_space;

typedef struct pfk_process_event {
    enum {
        PFK_MAPS,
        PFK_FORKS,
        PFK_STARTS_THREAD, /* `pid` is the thread, and `parent` its process */
        PFK_EXECUTES
    } kind;
    uint32_t pid, parent;
    uint64_t time;
    uint64_t start, size, offset;
    pfk_bytes path, build_id; /* the ID may be empty */
    uint64_t inode;           /* 0 if it is not known, or the mapping itself gives the build ID */
} pfk_process_event;

typedef struct pfk_processes {
    const pfk_code_map *map;
    const pfk_target *target;
    const pfk_generate_options *options;
    bool lacks_forks; /* a process may have inherited mappings unseen */
    bool only_by_path;
    /* What was found. */
    bool seen[PFK_SAME_BUILD + 1]; /* by match */
    uint32_t other_build;          /* the name of such a file */
    bool lists_own_build;          /* in perf's list of build IDs */
    bool has_user_mappings;
    bool maps_more_code;     /* a file taken for the binary has code past the binary's segments */
    uint32_t ambiguous_file; /* the name of one of two files that only their inodes tell apart */
    bool shares_addresses;   /* the chosen process and another have the binary at one address */
    pfk_table inodes;        /* by match, and the name if it is the same build */
    pfk_table loaders;       /* by address of the binary: 1 for the chosen process, 2 for others */

    pthread_mutex_t lock;
    pfk_table by_pid; /* an index into `newest` */
    PFK_VEC(const pfk_address_space *)
    newest; /* first that of PFK_NO_PID, which has all mappings */
    pfk_arena arena;
} pfk_processes;

/*
 * After setting the first fields and zeroing the rest. These two are false only for lack of memory.
 */
PFK_NODISCARD bool pfk_processes_begin(pfk_processes *processes);
PFK_NODISCARD bool pfk_apply_event(pfk_processes *processes, const pfk_process_event *event);

/* An entry of perf's list of build IDs, which in a pipe may come long after its mapping. */
PFK_NODISCARD bool pfk_note_listed_build(pfk_processes *processes, const pfk_process_event *file);

void pfk_processes_free(pfk_processes *processes);

bool pfk_has_process(pfk_processes *processes, uint32_t pid);

/* Never NULL. It holds until `*until`, as far as the events so far go. */
const pfk_address_space *pfk_space_of(pfk_processes *processes, uint32_t pid, uint64_t time,
                                      uint64_t *until);

/* The path, as a name in the symbol index's pool, of what is mapped at an address; or 0. */
uint32_t pfk_file_at(const pfk_address_space *space, uint64_t address);

#endif
