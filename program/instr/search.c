/* A correlator that finds debug files by build ID, and loads each when a raw profile first needs
 * it. */
#include "base/error.h"
#include "base/memory/buffer.h"
#include "model/instr/correlator.h"

#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

typedef struct searcher {
    pfk_correlator correlator; /* first, since this is what the caller gets */
    PFK_VEC(const char *) directories;
    pthread_mutex_t lock; /* of `loaded` */
    PFK_VEC(pfk_correlator *) loaded;
} searcher;

static bool load_once(searcher *self, const char *path, const pfk_correlator **found,
                      pfk_error *err)
{
    for (size_t i = 0; i < self->loaded.count; i++) {
        *found = self->loaded.items[i];
        if (!strcmp((*found)->binaries.items->path, path))
            return true;
    }
    if (!pfk_vec_reserve(&self->loaded, 1))
        return pfk_fail_memory(err);
    if (!pfk_correlator_load(&path, 1, &self->loaded.items[self->loaded.count], err))
        return false;
    *found = self->loaded.items[self->loaded.count++];
    return true;
}

static bool search(const pfk_correlator *correlator, pfk_bytes id, const pfk_correlator **found,
                   pfk_error *err)
{
    searcher *self = (searcher *)correlator;
    if (!id.size)
        return pfk_fail(err, PFK_E_UNSUPPORTED,
                        "this raw profile has no build ID by which to find its debug file; name "
                        "that file itself");
    char name[2 * PFK_MAX_BINARY_ID_SIZE + 1] = "";
    for (size_t i = 0; i < PFK_MIN(id.size, PFK_MAX_BINARY_ID_SIZE); i++)
        snprintf(name + 2 * i, 3, "%02x", ((const uint8_t *)id.bytes)[i]);
    pfk_buffer path = {0};
    bool exists = false;
    for (size_t i = 0; !exists && i < self->directories.count; i++) {
        path.size = 0;
        pfk_put_format(&path, "%s/.build-id/%.2s/%s.debug", self->directories.items[i], name,
                       name + 2);
        pfk_put_char(&path, '\0');
        exists = !path.failed && !access(path.data, F_OK);
    }
    pthread_mutex_lock(&self->lock);
    bool ok = exists        ? load_once(self, path.data, found, err)
              : path.failed ? pfk_fail_memory(err)
                            : pfk_fail(err, PFK_E_UNSUPPORTED,
                                       "no debug directory has .build-id/%.2s/%s.debug, which this "
                                       "raw profile needs",
                                       name, name + 2);
    pthread_mutex_unlock(&self->lock);
    pfk_buffer_free(&path);
    return ok;
}

static void release(pfk_correlator *correlator)
{
    searcher *self = (searcher *)correlator;
    for (size_t i = 0; i < self->loaded.count; i++)
        pfk_correlator_free(self->loaded.items[i]);
    free(self->loaded.items);
    free(self->directories.items);
    pthread_mutex_destroy(&self->lock);
}

bool pfk_correlator_search(const char *const *directories, size_t count,
                           pfk_correlator **correlator, pfk_error *err)
{
    searcher *self = malloc(sizeof *self);
    *correlator = NULL;
    if (!self)
        return pfk_fail_memory(err);
    *self = (searcher){.correlator = {.search = search, .release = release},
                       .lock = PTHREAD_MUTEX_INITIALIZER};
    for (size_t i = 0; i < count; i++) {
        const char *copy =
            pfk_arena_copy(&self->correlator.arena, directories[i], strlen(directories[i]));
        if (!copy || !pfk_vec_push(&self->directories, copy)) {
            pfk_correlator_free(&self->correlator);
            return pfk_fail_memory(err);
        }
    }
    *correlator = &self->correlator;
    return true;
}
