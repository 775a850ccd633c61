/* Per-thread builders that write records into an arena, and hand their functions to the profile. */
#include "model/sample/builder.h"

#include "model/sample/sum.h"

/* The first builder borrows the profile's arena, so that a cleared profile's memory is reused. */
pfk_builder *pfk_builders_new(pfk_profile *profile, unsigned count)
{
    pfk_builder *builders = pfk_allocate_per_thread(count, sizeof *builders);
    if (!builders)
        return NULL;
    for (unsigned i = 0; i < count; i++)
        builders[i].work.pool = profile->pool;
    builders[0].arena = profile->arena;
    profile->arena = (pfk_arena){0};
    return builders;
}

static bool give_arena(pfk_builder *builder, pfk_profile *profile)
{
    builder->start = builder->next = builder->end = NULL;
    return pfk_arena_absorb(&profile->arena, &builder->arena);
}

bool pfk_builders_flush(pfk_builder *builders, unsigned count, pfk_profile *profile)
{
    size_t added = 0;
    for (unsigned i = 0; i < count; i++)
        added += builders[i].functions.count;
    if (!added)
        return true;
    if (!pfk_vec_reserve(&profile->sample->functions, added))
        return false;
    for (pfk_builder *builder = builders; builder < builders + count; builder++) {
        if (!give_arena(builder, profile))
            return false;
        for (size_t i = 0; i < builder->functions.count; i++)
            profile->sample->functions.items[profile->sample->functions.count++] =
                builder->functions.items[i];
        builder->functions.count = 0;
        profile->saturated |= builder->work.saturated;
        builder->work.saturated = false;
    }
    return pfk_fold_repeats(profile);
}

void pfk_builders_free(pfk_builder *builders, unsigned count, pfk_profile *profile)
{
    /* The borrowed arena may hold functions that the profile had before. */
    if (builders && builders->arena.blocks.count && !give_arena(builders, profile))
        profile->sample->functions.count = 0;
    for (unsigned i = 0; builders && i < count; i++) {
        pfk_arena_free(&builders[i].arena);
        pfk_workspace_free(&builders[i].work);
        free(builders[i].functions.items);
        free(builders[i].positions.items);
    }
    free(builders);
}

bool pfk_builder_grow(pfk_builder *builder, size_t extra)
{
    size_t count = pfk_builder_size(builder);
    if (extra > UINT32_MAX - count ||
        !pfk_arena_reserve(&builder->arena, (2 * count + extra) * sizeof(pfk_record)))
        return false;
    pfk_record *start = (void *)builder->arena.next;
    if (count && start != builder->start)
        memcpy(start, builder->start, count * sizeof *start);
    builder->start = start;
    builder->next = start + count;
    size_t room = (size_t)(builder->arena.end - builder->arena.next) / sizeof *start;
    builder->end = start + room;
    return true;
}

static bool end_function(pfk_builder *builder, bool sorts)
{
    size_t count = pfk_builder_size(builder);
    if (!count)
        return true;
    pfk_function function = {builder->start, NULL, (uint32_t)count, builder->context};
    if (count > UINT32_MAX || (sorts && !pfk_canonicalize(&builder->work, &function)) ||
        !pfk_vec_push(&builder->functions, function))
        return false;
    builder->start = builder->next = pfk_end(&function);
    builder->arena.next = (char *)builder->start;
    return true;
}

bool pfk_builder_end(pfk_builder *builder)
{
    return end_function(builder, true);
}

bool pfk_builder_end_unsorted(pfk_builder *builder)
{
    return end_function(builder, false);
}
