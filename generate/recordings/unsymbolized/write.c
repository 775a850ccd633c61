/* Writing unsymbolized counts, in llvm-profgen's order. */
#include "generate/recordings/unsymbolized/unsymbolized.h"

#include "base/files/output.h"

#include <inttypes.h>

/* A packed table's indices, by key and then by pcs. */
typedef struct listing {
    const pfk_table *table;
    pfk_sort_item *items;
} listing;

typedef struct heading {
    uint32_t key;
    size_t text; /* an offset into `texts` */
} heading;

typedef struct writer {
    const pfk_unsymbolized *form;
    listing ranges, branches;
    PFK_VEC(heading) headings;
    pfk_frame_list frames;
    pfk_buffer texts, out;
} writer;

static bool list(listing *sorted, const pfk_table *table)
{
    *sorted = (listing){table, pfk_allocate(table->count, sizeof(pfk_sort_item))};
    if (!sorted->items)
        return false;
    for (size_t i = 0; i < table->count; i++)
        sorted->items[i] = (pfk_sort_item){table->entries[i].major, i};
    if (!pfk_sort(sorted->items, table->count))
        return false;
    for (size_t i = 0; i < table->count; i++)
        sorted->items[i].key = table->entries[sorted->items[i].value].minor;
    return pfk_sort(sorted->items, table->count);
}

/* LLVM's numbers for the two pcs that are no address. */
static uint64_t address_of(const pfk_code_map *map, pfk_pc pc)
{
    return pc >= PFK_FIRST_PC ? map->origin + pc : pc == PFK_OUTSIDE;
}

static bool add_heading(writer *self, uint32_t key)
{
    const pfk_code_map *map = self->form->map;
    self->frames.count = 0;
    if (!pfk_vec_push(&self->headings, (heading){key, self->texts.size}) ||
        !pfk_trie_path(&self->form->counts->keys, key, &self->frames))
        return false;
    if (key && !map->by_probe) {
        uint32_t context =
            pfk_intern_context(map->symbol_index->pool, self->frames.items, self->frames.count);
        if (!context)
            return false;
        pfk_put_context(&self->texts, map->symbol_index->pool, context);
    }
    for (size_t i = 0; map->by_probe && i < self->frames.count; i++)
        pfk_put_format(&self->texts, "%s0x%" PRIx64, i ? " @ " : "",
                       address_of(map, self->frames.items[i].name) - self->form->base);
    pfk_put_char(&self->texts, 0);
    return !self->texts.failed;
}

static int compare_headings(const void *a, const void *b, void *texts)
{
    return strcmp((char *)texts + ((const heading *)a)->text,
                  (char *)texts + ((const heading *)b)->text);
}

static bool has_key(const listing *sorted, uint32_t key)
{
    return pfk_find_key(sorted->items, sorted->table->count, key);
}

static bool list_headings(writer *self)
{
    for (uint32_t key = 0; key < pfk_trie_end(&self->form->counts->keys); key++)
        if ((has_key(&self->ranges, key) || has_key(&self->branches, key)) &&
            !add_heading(self, key))
            return false;
    if (self->headings.count)
        qsort_r(self->headings.items, self->headings.count, sizeof(heading), compare_headings,
                self->texts.data);
    return true;
}

static void put_list(writer *self, const listing *sorted, uint32_t key, const char *separator)
{
    const pfk_unsymbolized *form = self->form;
    const char *indent = form->counts->has_contexts ? "  " : "";
    size_t first = pfk_count_below(sorted->items, sorted->table->count, key);
    size_t end = pfk_count_below(sorted->items, sorted->table->count, key + 1ULL);
    pfk_put_format(&self->out, "%s%zu\n", indent, end - first);
    for (size_t i = first; i < end; i++) {
        const pfk_table_entry *entry = &sorted->table->entries[sorted->items[i].value];
        pfk_put_format(&self->out, "%s%" PRIx64 "%s%" PRIx64 ":%" PRIu64 "\n", indent,
                       address_of(form->map, pfk_first_pc(entry)) - form->base, separator,
                       address_of(form->map, pfk_second_pc(entry)) - form->base, entry->value);
    }
}

bool pfk_write_unsymbolized(const pfk_unsymbolized *form, const char *path, pfk_error *err)
{
    writer self = {form};
    bool ok = (list(&self.ranges, &form->counts->ranges) &&
               list(&self.branches, &form->counts->branches) && list_headings(&self)) ||
              pfk_fail_memory(err);
    for (size_t i = 0; ok && i < self.headings.count; i++) {
        const heading *next = &self.headings.items[i];
        if (form->counts->has_contexts)
            pfk_put_format(&self.out, "[%s]\n", self.texts.data + next->text);
        put_list(&self, &self.ranges, next->key, "-");
        put_list(&self, &self.branches, next->key, "->");
    }
    ok = ok && pfk_save_file(path, &self.out, err);
    free(self.ranges.items);
    free(self.branches.items);
    free(self.headings.items);
    free(self.frames.items);
    pfk_buffer_free(&self.texts);
    pfk_buffer_free(&self.out);
    return ok;
}
