/* The notes are rows of a hash table, by name and field. */
#include "model/sample/gcov_notes.h"

enum field {
    ANY_FILE,
    BODY_FILE,
    FIRST_RUN,
};

#define SEVERAL_FILES UINT64_MAX

void pfk_mark_for_gcc(pfk_profile *profile, unsigned gcc_version)
{
    if (!gcc_version)
        return;
    profile->flags &= ~PFK_GCOV_FLAGS;
    if (gcc_version >= 16)
        profile->flags |= PFK_GCOV_OF_GCC_16;
    else
        profile->flags |= gcc_version >= 12 ? PFK_GCOV_OF_GCC_12 : PFK_GCOV_OF_GCC_11;
}

static bool add_field(pfk_pool *pool, uint32_t name, enum field field, uint64_t value)
{
    if (!value)
        return true;
    uint64_t *kept = pfk_table_at(&pool->gcov_notes, name, field);
    if (kept && *kept && *kept != value)
        *kept = field == FIRST_RUN ? PFK_MIN(*kept, value) : SEVERAL_FILES;
    else if (kept)
        *kept = value;
    return kept;
}

bool pfk_add_gcov_note(pfk_pool *pool, uint32_t name, pfk_gcov_note note)
{
    pthread_mutex_lock(&pool->gcov_notes_lock);
    pool->has_gcov_notes = true;
    bool ok = add_field(pool, name, ANY_FILE, note.file) &&
              add_field(pool, name, BODY_FILE, note.has_body ? note.file : 0) &&
              add_field(pool, name, FIRST_RUN, note.first_run);
    pthread_mutex_unlock(&pool->gcov_notes_lock);
    return ok;
}

static uint64_t field_of(const pfk_pool *pool, uint32_t name, enum field field)
{
    const uint64_t *kept = pfk_table_find(&pool->gcov_notes, name, field);
    return kept ? *kept : 0;
}

pfk_gcov_note pfk_gcov_note_of(pfk_pool *pool, uint32_t name)
{
    if (!pool->has_gcov_notes)
        return (pfk_gcov_note){0};
    pthread_mutex_lock(&pool->gcov_notes_lock);
    uint64_t body_file = field_of(pool, name, BODY_FILE);
    uint64_t file = body_file ? body_file : field_of(pool, name, ANY_FILE);
    pfk_gcov_note note = {file == SEVERAL_FILES ? 0 : (uint32_t)file, body_file,
                          body_file == SEVERAL_FILES, field_of(pool, name, FIRST_RUN)};
    pthread_mutex_unlock(&pool->gcov_notes_lock);
    return note;
}
