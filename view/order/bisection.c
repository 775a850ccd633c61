/*
 * Recursive bisection. Each step halves a range, and then swaps vertices between the halves, the
 * best pairs first, while that brings the neighbours of a utility onto one side. The constants, the
 * single precision, the random numbers and the breaking of ties are LLVM's, and so is the result.
 */
#include "view/order/bisection.h"

#include "base/memory/sort.h"
#include "base/threads.h"

#include <math.h>

enum {
    MAX_LEVELS = 18,
    MAX_ROUNDS = 40,
    FEW_VERTICES = 256, /* are not worth a thread */
    TWISTER_WORDS = 624,
    TWISTER_SHIFT = 397,
};

/* A move is left out this often, to get away from a local optimum. */
#define SKIP_PROBABILITY 0.1F

/* The Mersenne Twister MT19937. Most steps draw nothing, so the state is filled in on first use. */
typedef struct twister {
    uint32_t words[TWISTER_WORDS]; /* the first starts as the seed */
    size_t drawn;
} twister;

static float draw_fraction(twister *random)
{
    uint32_t *words = random->words;
    for (uint32_t i = 1; !random->drawn && i < TWISTER_WORDS; i++)
        words[i] = 1812433253 * (words[i - 1] ^ words[i - 1] >> 30) + i;
    size_t at = random->drawn++ % TWISTER_WORDS;
    uint32_t joined = (words[at] & 0x80000000) | (words[(at + 1) % TWISTER_WORDS] & 0x7fffffff);
    uint32_t x = words[at] =
        words[(at + TWISTER_SHIFT) % TWISTER_WORDS] ^ joined >> 1 ^ (joined & 1 ? 0x9908b0df : 0);
    x ^= x >> 11;
    x ^= x << 7 & 0x9d2c5680;
    x ^= x << 15 & 0xefc60000;
    return (float)(x ^ x >> 18) * 0x1p-32F;
}

/* Arrays of two are by side. Those by vertex cover the range that is being halved. */
typedef struct bisection {
    uint32_t (*neighbours)[2]; /* by utility; all 0 between steps */
    float (*gains)[2];         /* by utility: of moving one neighbour away from a side */
    uint32_t *live;            /* the utilities that the range has */
    size_t live_count;
    const float *costs;        /* of a side with so many neighbours of a utility */
    uint8_t *sides;            /* by vertex */
    pfk_sort_item *moves;      /* by vertex: a key that falls with the gain, and the vertex */
    pfk_order_vertex *scratch; /* by vertex */
    twister random;
} bisection;

/* Start with the two halves, and forget the utilities that no move can matter to. */
static void start_step(bisection *job, pfk_order_vertex *vertices, size_t count)
{
    job->live_count = 0;
    for (size_t i = 0; i < count; i++) {
        uint8_t side = job->sides[i] = i >= (count + 1) / 2;
        for (size_t j = 0; j < vertices[i].degree; j++) {
            uint32_t *neighbours = job->neighbours[vertices[i].utilities[j]];
            job->live[job->live_count] = vertices[i].utilities[j];
            job->live_count += !(neighbours[0] | neighbours[1]);
            neighbours[side]++;
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < job->live_count; i++) {
        uint32_t *neighbours = job->neighbours[job->live[i]];
        if (neighbours[0] + neighbours[1] == 1 || neighbours[0] + neighbours[1] == count)
            neighbours[0] = neighbours[1] = 0;
        else
            job->live[kept++] = job->live[i];
    }
    for (size_t i = 0; kept < job->live_count && i < count; i++) {
        uint32_t *utilities = vertices[i].utilities, degree = 0;
        for (size_t j = 0; j < vertices[i].degree; j++) {
            const uint32_t *neighbours = job->neighbours[utilities[j]];
            utilities[degree] = utilities[j];
            degree += (neighbours[0] | neighbours[1]) != 0;
        }
        vertices[i].degree = degree;
    }
    job->live_count = kept;
}

static void weigh_utilities(bisection *job)
{
    const float *costs = job->costs;
    for (size_t i = 0; i < job->live_count; i++) {
        const uint32_t *neighbours = job->neighbours[job->live[i]];
        float now = costs[neighbours[0]] + costs[neighbours[1]];
        for (size_t side = 0; side < 2; side++)
            if (neighbours[side])
                job->gains[job->live[i]][side] =
                    now - (costs[neighbours[side] - 1] + costs[neighbours[!side] + 1]);
    }
}

/* Turns the bits of a gain into a key that sorts the largest gain first, and back. */
static uint32_t flip(uint32_t bits)
{
    return bits >> 31 ? bits : bits ^ 0x7fffffff;
}

typedef union float_bits {
    float value;
    uint32_t bits;
} float_bits;

static float gain_of(pfk_sort_item move)
{
    return (float_bits){.bits = flip((uint32_t)move.key)}.value;
}

/* Four vertices at a time, since each sum has to be taken in order and so waits for itself. */
static void weigh_moves(bisection *job, const pfk_order_vertex *vertices, size_t count)
{
    for (size_t first = 0; first < count; first += 4) {
        size_t width = PFK_MIN(count - first, 4), common = width == 4 ? SIZE_MAX : 0;
        const pfk_order_vertex *group = vertices + first;
        const uint8_t *sides = job->sides + first;
        float sums[4] = {0};
        for (size_t i = 0; i < width; i++)
            common = PFK_MIN(common, group[i].degree);
        for (size_t j = 0; j < common; j++) {
            sums[0] += job->gains[group[0].utilities[j]][sides[0]];
            sums[1] += job->gains[group[1].utilities[j]][sides[1]];
            sums[2] += job->gains[group[2].utilities[j]][sides[2]];
            sums[3] += job->gains[group[3].utilities[j]][sides[3]];
        }
        for (size_t i = 0; i < width; i++) {
            float sum = sums[i];
            for (size_t j = common; j < group[i].degree; j++)
                sum += job->gains[group[i].utilities[j]][sides[i]];
            job->moves[first + i] = (pfk_sort_item){flip((float_bits){sum}.bits), first + i};
        }
    }
}

/* Hoare's partition, which decides the order of equal gains. Returns how many are on side 0. */
static size_t group_by_side(bisection *job, size_t count)
{
    pfk_sort_item *moves = job->moves;
    size_t low = 0;
    for (size_t high = count; low < high;) {
        if (!job->sides[moves[low].value]) {
            low++;
        } else if (!job->sides[moves[--high].value]) {
            pfk_sort_item other = moves[low];
            moves[low++] = moves[high];
            moves[high] = other;
        }
    }
    return low;
}

/* Leave out the moves that gain nothing even with the best one of the other side, and sort the
 * rest. */
static bool rank_moves(pfk_sort_item *const moves[2], size_t counts[2])
{
    float best[2] = {-INFINITY, -INFINITY};
    for (size_t side = 0; side < 2; side++)
        for (size_t i = 0; i < counts[side]; i++)
            best[side] = PFK_MAX(best[side], gain_of(moves[side][i]));
    for (size_t side = 0; side < 2; side++) {
        size_t kept = 0;
        for (size_t i = 0; i < counts[side]; i++) {
            moves[side][kept] = moves[side][i];
            kept += gain_of(moves[side][i]) + best[!side] > 0;
        }
        counts[side] = kept;
    }
    return pfk_sort(moves[0], counts[0]) && pfk_sort(moves[1], counts[1]);
}

static bool try_move(bisection *job, const pfk_order_vertex *vertices, size_t index)
{
    if (draw_fraction(&job->random) <= SKIP_PROBABILITY)
        return false;
    size_t from = job->sides[index];
    job->sides[index] = !from;
    const uint32_t *utilities = vertices[index].utilities;
    for (size_t i = 0, degree = vertices[index].degree; i < degree; i++) {
        job->neighbours[utilities[i]][from]--;
        job->neighbours[utilities[i]][!from]++;
    }
    return true;
}

static bool improve(bisection *job, const pfk_order_vertex *vertices, size_t count)
{
    bool has_moved = true;
    for (size_t round = 0; has_moved && round < MAX_ROUNDS; round++) {
        weigh_utilities(job);
        weigh_moves(job, vertices, count);
        size_t middle = group_by_side(job, count);
        pfk_sort_item *left = job->moves, *right = left + middle;
        size_t counts[2] = {middle, count - middle};
        if (!rank_moves((pfk_sort_item *[]){left, right}, counts))
            return false;
        has_moved = false;
        for (size_t i = 0;
             i < PFK_MIN(counts[0], counts[1]) && gain_of(left[i]) + gain_of(right[i]) > 0; i++) {
            has_moved |= try_move(job, vertices, left[i].value);
            has_moved |= try_move(job, vertices, right[i].value);
        }
    }
    return true;
}

typedef struct range {
    pfk_order_vertex *vertices;
    size_t count;
    uint32_t node; /* numbers the steps as in a binary heap, from 1 */
} range;

/* A range is always in its first order. Its halves are empty if there is nothing more to do. */
static bool halve(bisection *job, range whole, range halves[2])
{
    pfk_order_vertex *vertices = whole.vertices;
    halves[0] = halves[1] = (range){0};
    if (whole.count < 2 || whole.node >> MAX_LEVELS)
        return true;
    start_step(job, vertices, whole.count);
    if (!job->live_count)
        return true;
    job->random.words[0] = whole.node;
    job->random.drawn = 0;
    if (!improve(job, vertices, whole.count))
        return false;
    for (size_t i = 0; i < job->live_count; i++)
        job->neighbours[job->live[i]][0] = job->neighbours[job->live[i]][1] = 0;
    size_t left = 0, right = 0;
    for (size_t i = 0; i < whole.count; i++)
        *(job->sides[i] ? &job->scratch[right++] : &vertices[left++]) = vertices[i];
    memcpy(vertices + left, job->scratch, right * sizeof *vertices);
    halves[0] = (range){vertices, left, 2 * whole.node};
    halves[1] = (range){vertices + left, right, 2 * whole.node + 1};
    return true;
}

static bool bisect(bisection *job, range whole)
{
    range halves[2];
    return !whole.count ||
           (halve(job, whole, halves) && bisect(job, halves[0]) && bisect(job, halves[1]));
}

/* A range to bisect on at most `threads` threads. */
typedef struct share {
    range whole;
    unsigned threads;
    size_t utility_count;
    const float *costs;
} share;

/* The two halves of a range have nothing in common, so each gets half of the threads. */
static bool bisect_share(void *shares, unsigned worker, size_t index)
{
    (void)worker;
    share own = ((const share *)shares)[index];
    size_t count = own.whole.count;
    bisection job = {.neighbours = pfk_allocate_zeroed(own.utility_count, sizeof *job.neighbours),
                     .gains = pfk_allocate(own.utility_count, sizeof *job.gains),
                     .live = pfk_allocate(own.utility_count + 1, sizeof *job.live),
                     .costs = own.costs,
                     .sides = pfk_allocate(count, sizeof *job.sides),
                     .moves = pfk_allocate(count, sizeof *job.moves),
                     .scratch = pfk_allocate(count, sizeof *job.scratch)};
    bool divides = own.threads > 1 && count > FEW_VERTICES;
    range halves[2];
    bool ok = job.neighbours && job.gains && job.live && job.sides && job.moves && job.scratch &&
              (divides ? halve(&job, own.whole, halves) : bisect(&job, own.whole));
    free(job.neighbours);
    free(job.gains);
    free(job.live);
    free(job.sides);
    free(job.moves);
    free(job.scratch);
    if (!ok || !divides)
        return ok;
    share parts[2] = {{halves[0], own.threads / 2, own.utility_count, own.costs},
                      {halves[1], own.threads - own.threads / 2, own.utility_count, own.costs}};
    return pfk_for_each_item(2, 1, 2, bisect_share, parts);
}

bool pfk_order_by_bisection(pfk_order_vertex *vertices, size_t count, size_t utility_count,
                            unsigned threads)
{
    float *costs = pfk_allocate(count + 1, sizeof *costs);
    for (size_t i = 0; costs && i <= count; i++)
        costs[i] = -((float)i * (float)log2((double)i + 1));
    share all = {{vertices, count, 1}, pfk_thread_count(threads), utility_count, costs};
    bool ok = costs && bisect_share(&all, 0, 0);
    free(costs);
    return ok;
}
