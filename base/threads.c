/* A parallel for loop on POSIX threads, which take items from a shared counter. */
#include "base/threads.h"

#include "base/error.h"
#include "base/memory/memory.h"

#include <sched.h>
#include <stdatomic.h>
#include <string.h>

enum {
    MAX_THREADS = 256
};

typedef struct team {
    pfk_task *task;
    void *context;
    size_t count;
    atomic_size_t next_item;
    atomic_uint next_worker;
    atomic_bool failed;
    pthread_mutex_t lock; /* guards the rest */
    size_t failed_item;
    pfk_error *err;
} team;

unsigned pfk_thread_count(unsigned requested)
{
    cpu_set_t cores;
    if (!requested) /* the call fails only when there are too many cores for the set */
        requested =
            sched_getaffinity(0, sizeof cores, &cores) ? MAX_THREADS : (unsigned)CPU_COUNT(&cores);
    return PFK_MIN(requested, MAX_THREADS);
}

static void *work(void *argument)
{
    team *shared = argument;
    unsigned worker = shared->next_worker++;
    pfk_error err;
    while (!shared->failed) {
        size_t item = shared->next_item++;
        if (item >= shared->count)
            break;
        if (shared->task(shared->context, worker, item, &err))
            continue;
        pthread_mutex_lock(&shared->lock);
        if (!shared->failed || item < shared->failed_item) {
            shared->failed_item = item;
            *shared->err = err;
        }
        shared->failed = true;
        pthread_mutex_unlock(&shared->lock);
    }
    return NULL;
}

bool pfk_parallel_for(size_t count, unsigned threads, pfk_task *task, void *context, pfk_error *err)
{
    team shared = {.task = task, .context = context, .count = count, .err = err};
    pfk_lock_init(&shared.lock);
    pthread_t helpers[MAX_THREADS];
    size_t wanted = PFK_MIN(count, PFK_MIN(threads, MAX_THREADS));
    size_t started = 0;
    /* If a thread cannot be had, the others do its share. */
    while (started + 1 < wanted && !pthread_create(&helpers[started], NULL, work, &shared))
        started++;
    work(&shared);
    while (started)
        pthread_join(helpers[--started], NULL);
    return !shared.failed;
}

typedef struct item_loop {
    pfk_item_task *task;
    void *context;
    const uint32_t *starts; /* NULL if the pieces are equal */
    size_t count, batch;
} item_loop;

static bool run_piece(void *context, unsigned worker, size_t piece, pfk_error *err)
{
    const item_loop loop = *(item_loop *)context;
    size_t item = loop.starts ? loop.starts[piece] : piece * loop.batch;
    size_t end = loop.starts ? loop.starts[piece + 1] : PFK_MIN(item + loop.batch, loop.count);
    while (item < end && loop.task(loop.context, worker, item))
        item++;
    return item >= end || pfk_fail_memory(err);
}

bool pfk_for_each_item(size_t count, size_t batch, unsigned threads, pfk_item_task *task,
                       void *context)
{
    pfk_error err;
    return pfk_parallel_for((count + batch - 1) / batch, threads, run_piece,
                            &(item_loop){task, context, NULL, count, batch}, &err);
}

bool pfk_for_each_in_pieces(const uint32_t *starts, size_t pieces, unsigned threads,
                            pfk_item_task *task, void *context)
{
    pfk_error err;
    return pfk_parallel_for(pieces, threads, run_piece, &(item_loop){task, context, starts}, &err);
}

void *pfk_allocate_per_thread(size_t count, size_t item_size)
{
    void *items = aligned_alloc(PFK_CACHE_LINE, count * item_size);
    return items ? memset(items, 0, count * item_size) : NULL;
}
