/*
 * GUIDs in bulk. MD5 (RFC 1321) is one long chain of dependent steps, so a processor mostly waits.
 * Here each lane of a vector hashes another name, and takes the next as soon as it is done.
 */
#include "base/files/cursor.h"
#include "model/pool.h"

enum {
    LANES = 16,
    BLOCK_SIZE = 64,
    BLOCK_WORDS = 16,
    FEW_NAMES = 4,
};

typedef uint32_t lanes __attribute__((vector_size(LANES * sizeof(uint32_t)), aligned(64)));

typedef struct md5_lanes {
    lanes state[4];
    lanes words[BLOCK_WORDS];
} md5_lanes;

static const uint32_t initial_state[4] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};

/* floor(2^32 * |sin(i + 1)|) */
static const uint32_t sines[64] = {
    0xd76aa478, 0xe8c7b756, 0x242070db, 0xc1bdceee, 0xf57c0faf, 0x4787c62a, 0xa8304613, 0xfd469501,
    0x698098d8, 0x8b44f7af, 0xffff5bb1, 0x895cd7be, 0x6b901122, 0xfd987193, 0xa679438e, 0x49b40821,
    0xf61e2562, 0xc040b340, 0x265e5a51, 0xe9b6c7aa, 0xd62f105d, 0x02441453, 0xd8a1e681, 0xe7d3fbc8,
    0x21e1cde6, 0xc33707d6, 0xf4d50d87, 0x455a14ed, 0xa9e3e905, 0xfcefa3f8, 0x676f02d9, 0x8d2a4c8a,
    0xfffa3942, 0x8771f681, 0x6d9d6122, 0xfde5380c, 0xa4beea44, 0x4bdecfa9, 0xf6bb4b60, 0xbebfbc70,
    0x289b7ec6, 0xeaa127fa, 0xd4ef3085, 0x04881d05, 0xd9d4d039, 0xe6db99e5, 0x1fa27cf8, 0xc4ac5665,
    0xf4292244, 0x432aff97, 0xab9423a7, 0xfc93a039, 0x655b59c3, 0x8f0ccc92, 0xffeff47d, 0x85845dd1,
    0x6fa87e4f, 0xfe2ce6e0, 0xa3014314, 0x4e0811a1, 0xf7537e82, 0xbd3af235, 0x2ad7d2bb, 0xeb86d391,
};

static const uint8_t rotations[4][4] = {
    {7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};

__attribute__((always_inline)) static inline void compress(md5_lanes *md5)
{
    lanes a = md5->state[0];
    lanes b = md5->state[1];
    lanes c = md5->state[2];
    lanes d = md5->state[3];
#pragma GCC unroll 64
    for (unsigned step = 0; step < 64; step++) {
        unsigned round = step / 16;
        lanes sum = a + sines[step];
        if (round == 0)
            sum += md5->words[step] + (d ^ (b & (c ^ d)));
        else if (round == 1)
            sum += md5->words[(5 * step + 1) % 16] + (c ^ (d & (b ^ c)));
        else if (round == 2)
            sum += md5->words[(3 * step + 5) % 16] + (b ^ c ^ d);
        else
            sum += md5->words[7 * step % 16] + (c ^ (b | ~d));
        unsigned bits = rotations[round][step % 4];
        a = d;
        d = c;
        c = b;
        b += sum << bits | sum >> (32 - bits);
    }
    md5->state[0] += a;
    md5->state[1] += b;
    md5->state[2] += c;
    md5->state[3] += d;
}

#ifdef __x86_64__
__attribute__((target("avx2"))) static void compress_with_avx2(md5_lanes *md5)
{
    compress(md5);
}

__attribute__((target("avx512f"))) static void compress_with_avx512(md5_lanes *md5)
{
    compress(md5);
}
#endif

static void compress_lanes(md5_lanes *md5)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f")) {
        compress_with_avx512(md5);
        return;
    }
    if (__builtin_cpu_supports("avx2")) {
        compress_with_avx2(md5);
        return;
    }
#endif
    compress(md5);
}

/* Give a lane the block of a name that starts at `offset`. Returns whether it is the last. */
static inline bool load_block(md5_lanes *md5, unsigned lane, const pfk_interned *name,
                              size_t offset)
{
    uint8_t padded[BLOCK_SIZE];
    const void *block = padded;
    bool is_last = offset + BLOCK_SIZE > name->size + sizeof(uint64_t);
    if (offset + BLOCK_SIZE <= name->size) {
        block = name->bytes + offset;
    } else {
        memset(padded, 0, sizeof padded);
        if (offset <= name->size) {
            memcpy(padded, name->bytes + offset, name->size - offset);
            padded[name->size - offset] = 0x80;
        }
    }
    for (size_t i = 0; i < BLOCK_WORDS; i++)
        md5->words[i][lane] = pfk_load_u32((const uint8_t *)block + i * sizeof(uint32_t));
    if (is_last) {
        md5->words[14][lane] = name->size << 3;
        md5->words[15][lane] = name->size >> 29;
    }
    return is_last;
}

void pfk_guids_of(const pfk_pool *pool, const uint32_t *names, size_t count, uint64_t *guids)
{
    if (count <= FEW_NAMES) {
        for (size_t i = 0; i < count; i++)
            guids[i] = pfk_name_guid(pool, names[i]);
        return;
    }
    md5_lanes md5 = {0};
    struct {
        const pfk_interned *name; /* NULL if the lane is idle */
        size_t index, offset;
        bool is_last;
    } jobs[LANES] = {0};
    for (size_t next = 0, done = 0; done < count;) {
        for (unsigned lane = 0; lane < LANES; lane++) {
            if (!jobs[lane].name && next < count) {
                pfk_prefetch_name(pool, names[PFK_MIN(next + LANES, count - 1)]);
                jobs[lane].name = pfk_name_entry(pool, names[next]);
                jobs[lane].index = next++;
                jobs[lane].offset = 0;
                for (size_t i = 0; i < 4; i++)
                    md5.state[i][lane] = initial_state[i];
            }
            jobs[lane].is_last =
                jobs[lane].name && load_block(&md5, lane, jobs[lane].name, jobs[lane].offset);
            jobs[lane].offset += BLOCK_SIZE;
        }
        compress_lanes(&md5);
        for (unsigned lane = 0; lane < LANES; lane++) {
            if (jobs[lane].is_last) {
                guids[jobs[lane].index] = (uint64_t)md5.state[1][lane] << 32 | md5.state[0][lane];
                jobs[lane].name = NULL;
                done++;
            }
        }
    }
}
