/* Worker threads. They live for one call, so the library keeps no state between calls. */
#ifndef PFK_BASE_THREADS_H
#define PFK_BASE_THREADS_H

#include <profkit/error.h>

#include <pthread.h>

/* `requested`, or for 0 the number of cores this process may use; never above 256. */
unsigned pfk_thread_count(unsigned requested);

/* One item of work. `worker` is below the thread count, and no two run at once with the same. */
typedef bool pfk_task(void *context, unsigned worker, size_t item, pfk_error *err);

/*
 * Run `task` on the items 0 to count-1, started in that order, on at most `threads` threads (a
 * result of pfk_thread_count()), the caller's among them. After a failure no further item is
 * started, and `err` is that of the lowest item that failed, whatever the thread count.
 */
PFK_NODISCARD bool pfk_parallel_for(size_t count, unsigned threads, pfk_task *task, void *context,
                                    pfk_error *err);

/* One item of work that can fail only for lack of memory, and is then false. */
typedef bool pfk_item_task(void *context, unsigned worker, size_t item);

/* The same loop for such items, which a thread takes `batch` at a time. */
PFK_NODISCARD bool pfk_for_each_item(size_t count, size_t batch, unsigned threads,
                                     pfk_item_task *task, void *context);

/* The same in `pieces` batches of any sizes: piece i is [starts[i], starts[i + 1]). */
PFK_NODISCARD bool pfk_for_each_in_pieces(const uint32_t *starts, size_t pieces, unsigned threads,
                                          pfk_item_task *task, void *context);

/* A mutex for short critical sections: it spins before it sleeps. It needs no destruction. */
static inline void pfk_lock_init(pthread_mutex_t *lock)
{
    *lock = (pthread_mutex_t)PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
}

/* Aligning to this keeps the data of different threads out of each other's cache lines. */
#define PFK_CACHE_LINE 64

/* A zeroed array of structs that are aligned to PFK_CACHE_LINE, to free(); or NULL. */
void *pfk_allocate_per_thread(size_t count, size_t item_size);

#endif
