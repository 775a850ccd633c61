/* Input past one of these limits is refused with PFK_E_LIMIT. */
#ifndef PROFKIT_LIMITS_H
#define PROFKIT_LIMITS_H

/* Levels of inlining below a function, and frames in a context. Real profiles reach about 50. */
#define PFK_MAX_DEPTH 10000

/* The line offset or probe id of a location. Compilers look locations up modulo 65536. */
#define PFK_MAX_LINE 65535

/*
 * Each version of a function is aligned with the one that it is remapped onto. Past this many
 * versions, their number times that one's locations and calls may be at most the second limit.
 */
#define PFK_MAX_VERSIONS_OF_ANY_SIZE 256
#define PFK_MAX_VERSION_WORK 20000000

/* Bytes in one name. Real names reach a few thousand. */
#define PFK_MAX_NAME_SIZE (1ULL << 24)

/* Bytes in one line of a text file. */
#define PFK_MAX_LINE_SIZE (1ULL << 27)

/* Bytes that are held in one piece: a binary section, an unpacked file, a function's text. */
#define PFK_MAX_LOAD_SIZE (1ULL << 32)

/* Bytes in the binary ID of an instrumentation profile. Real ones have 8 to 32. */
#define PFK_MAX_BINARY_ID_SIZE 255

/* Counters and value sites that a raw profile's records claim, for each byte of the file. */
#define PFK_MAX_RAW_EXPANSION 16

/* The releases of LLVM that an instrumentation profile can be written for. */
#define PFK_OLDEST_LLVM 11
#define PFK_NEWEST_LLVM 23

#endif
