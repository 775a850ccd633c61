/* Selects the items with the highest scores, by radix sort. */
#include "model/measure/ranking.h"

#include "base/memory/sort.h"

pfk_name pfk_keep_name(pfk_arena *names, pfk_buffer *scratch, pfk_item_namer *put_name,
                       const void *context, uint32_t item)
{
    scratch->size = 0;
    put_name(context, item, scratch);
    const char *text = scratch->size ? scratch->data : "";
    return (pfk_name){.string = scratch->failed ? NULL : pfk_arena_copy(names, text, scratch->size),
                      .size = scratch->size};
}

/* The first digit is the score, and the rest are the name. */
static void load_rank_digits(const void *context, pfk_sort_item *items, size_t count, size_t level)
{
    const pfk_ranked *entries = context;
    for (size_t i = 0; i < count; i++) {
        const pfk_ranked *entry = &entries[items[i].value];
        items[i].key = level ? pfk_string_digit(entry->name.string, entry->name.size, level - 1)
                             : pfk_descending_key(entry->score);
    }
}

/* Put first the `top` highest scores and those that tie with the last, and count them. */
static bool find_contenders(const pfk_ranking *ranking, size_t top, pfk_sort_item *items,
                            size_t *count)
{
    for (size_t i = 0; i < ranking->count; i++)
        items[i] = (pfk_sort_item){pfk_descending_key(ranking->items[i].score), i};
    if (!pfk_sort(items, ranking->count))
        return false;
    *count = top;
    while (*count < ranking->count && items[*count].key == items[top - 1].key)
        ++*count;
    return true;
}

bool pfk_rank(pfk_ranking *ranking, size_t top, pfk_item_namer *put_name, const void *context,
              pfk_arena *names)
{
    top = top && top < ranking->count ? top : ranking->count;
    pfk_sort_item *items = pfk_allocate(ranking->count, sizeof *items);
    pfk_ranked *kept = pfk_allocate(top, sizeof *kept);
    pfk_buffer scratch = {0};
    size_t count = 0;
    bool ok = items && kept && find_contenders(ranking, top, items, &count);
    for (size_t i = 0; ok && i < count; i++) {
        pfk_ranked *entry = &ranking->items[items[i].value];
        entry->name = pfk_keep_name(names, &scratch, put_name, context, entry->item);
        ok = entry->name.string;
    }
    ok = ok && pfk_sort_by_digits(items, count, load_rank_digits, ranking->items);
    for (size_t i = 0; ok && i < top; i++)
        kept[i] = ranking->items[items[i].value];
    free(ranking->items);
    *ranking = (pfk_ranking){kept, ok ? top : 0, top};
    pfk_buffer_free(&scratch);
    free(items);
    return ok;
}

static void put_name(const void *pool, uint32_t name, pfk_buffer *out)
{
    pfk_put_name(out, pool, name);
}

bool pfk_rank_names(pfk_ranking *ranking, size_t top, const pfk_pool *pool, pfk_arena *names)
{
    return pfk_rank(ranking, top, put_name, pool, names);
}
