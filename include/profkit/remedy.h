/*
 * What the caller can do about an error or warning. A cause says what is wrong in words that suit
 * any program; the remedy lets each program add advice in terms of its own options.
 */
#ifndef PROFKIT_REMEDY_H
#define PROFKIT_REMEDY_H

/* A later version may add values. Treat those that you do not know as PFK_REMEDY_NONE. */
typedef enum pfk_remedy {
    PFK_REMEDY_NONE,

    /* Reading and writing. */
    PFK_REMEDY_ALLOW_LOSS,          /* set `allow_loss` */
    PFK_REMEDY_OTHER_FORMAT,        /* write a format that holds more, or set `allow_loss` */
    PFK_REMEDY_ALLOW_EMPTY,         /* set `allow_empty` */
    PFK_REMEDY_CHOOSE_GCOV_VERSION, /* set `gcov_version` */
    PFK_REMEDY_WRITE_TO_FILE,       /* write to a file, or in a text format */
    PFK_REMEDY_MANGLED_NAME,        /* give the function's mangled name */
    PFK_REMEDY_USE_AS_PROGRAM,      /* read the file as a program */
    PFK_REMEDY_GENERATE,            /* generate a profile from the recording */

    /* Programs. */
    PFK_REMEDY_GIVE_PROGRAM,           /* give the program that the profile is of */
    PFK_REMEDY_GIVE_OLD_PROGRAM,       /* give the program that was profiled */
    PFK_REMEDY_REMAP_FROM_OLD_PROGRAM, /* remap with the program that was profiled, or set
                                          `allow_loss` */
    PFK_REMEDY_REMAP_FIRST,      /* remap the profile onto the program first, or set `allow_loss` */
    PFK_REMEDY_ALLOW_MISMATCH,   /* set `allow_mismatch` */
    PFK_REMEDY_GIVE_DEBUG_FILE,  /* give the binary's separate debug file */
    PFK_REMEDY_SKIP_DESCRIPTION, /* use the binary or the profile itself as the program */

    /* Merging and comparing. */
    PFK_REMEDY_CHOOSE_VERSION, /* give the current program, or keep the heaviest versions */
    PFK_REMEDY_DROP_REMOVED,   /* set `allow_loss`, to drop the functions that the program lacks */
    PFK_REMEDY_NORMALIZE,      /* set `normalize` */
    PFK_REMEDY_MIX_EVENTS,     /* set `mix_events` */
    PFK_REMEDY_RECONCILE_FS,   /* drop flow-sensitive discriminators, or declare them */
    PFK_REMEDY_ASSUME_FS,      /* declare that the text has flow-sensitive discriminators */

    /* Converting. */
    PFK_REMEDY_CONVERT_TO_PROBES,  /* convert the BOLT profile to a probe profile */
    PFK_REMEDY_CONVERT_TO_OFFSETS, /* convert BOLT's YAML to fdata */
    PFK_REMEDY_KEEP_CONTEXTS,      /* generate the profile again, without pre-inlining */

    /* Instrumentation profiles. */
    PFK_REMEDY_GIVE_CORRELATED_BINARY, /* give a correlator */
    PFK_REMEDY_COMPLETE_RAWS,          /* set `completes_raws` */
    PFK_REMEDY_NAME_LLVM,              /* set `for_llvm` */
    PFK_REMEDY_KEEP_VTABLE_NAMES,      /* set `keeps_vtable_names` */

    /* Recordings. */
    PFK_REMEDY_CHOOSE_PROCESS,    /* name one process */
    PFK_REMEDY_CHOOSE_EVENT,      /* name one event */
    PFK_REMEDY_ACCEPT_EVENT,      /* name the event that was left out */
    PFK_REMEDY_IGNORE_BRANCHES,   /* set `ignore_branches` */
    PFK_REMEDY_TELL_BUILDS_APART, /* name one process, or set `allow_mismatch` */
    PFK_REMEDY_GIVE_KERNEL,       /* say that the binary is the kernel */

    /* Reports. */
    PFK_REMEDY_ALL_FUNCTIONS, /* lift the limit on the number of functions */
    PFK_REMEDY_GIVE_SOURCE,   /* name the directory of the source that was compiled */

    PFK_REMEDY_GIVE_DEBUG_DIRECTORY, /* add the directory of a file to `debug_directories` */

    /* Several binaries. */
    PFK_REMEDY_SKIP_BINARIES,       /* set `skip_bad_inputs` */
    PFK_REMEDY_FIND_OR_SKIP_BINARY, /* that, or add to `debug_directories` */

    PFK_REMEDY_READ_AS_PROFILE, /* the file is a profile, not a recording */
} pfk_remedy;

#endif
