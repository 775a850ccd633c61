/* Caching the templates of raw profiles, least recently used out first, and comparing with them. */
#include "formats/instr/raw/template.h"

#include "base/memory/sort.h"

enum {
    /* A thread keeps templates of this many bytes, or else the latest few. */
    CACHE_SIZE = 16 << 20,
    FEWEST_CACHED = 3,
    MASK_RECORDS = 16,
    PREFETCH_DISTANCE = 16,
};

/* Whether two arrays of records are equal in the bits that `record_mask` has. */
static bool are_equal_under(const uint8_t *a, const uint8_t *b, size_t size, size_t record_size,
                            const uint8_t *record_mask)
{
    uint8_t mask[MASK_RECORDS * PFK_MAX_RAW_RECORD_SIZE];
    size_t period = MASK_RECORDS * record_size;
    for (size_t at = 0; at < period; at += record_size)
        memcpy(mask + at, record_mask, record_size);
    for (size_t start = 0; start < size; start += period) {
        uint8_t differing = 0;
        for (size_t i = 0, end = PFK_MIN(period, size - start); i < end; i++)
            differing |= (a[start + i] ^ b[start + i]) & mask[i];
        if (differing)
            return false;
    }
    return true;
}

/* Before version 8, counter pointers are addresses, which move with the header's. */
static bool have_same_counter_offsets(const pfk_raw *a, const pfk_raw *b)
{
    const pfk_raw_encoding *encoding = &a->encoding;
    for (size_t at = PFK_RAW_COUNTER_POINTER_OFFSET; at < pfk_raw_size(a, PFK_RAW_RECORDS);
         at += encoding->record_size)
        if (pfk_load_pointer(encoding, a->sections[PFK_RAW_RECORDS].at + at) - a->counters_delta !=
            pfk_load_pointer(encoding, b->sections[PFK_RAW_RECORDS].at + at) - b->counters_delta)
            return false;
    return true;
}

static bool have_same_records(const pfk_raw *a, const pfk_raw *b, pfk_raw_section section)
{
    const pfk_raw_encoding *encoding = &a->encoding;
    uint8_t mask[PFK_MAX_RAW_RECORD_SIZE];
    memset(mask, 0xff, sizeof mask);
    if (section == PFK_RAW_VTABLES) {
        memset(mask + PFK_RAW_VTABLE_ADDRESS_OFFSET, 0, encoding->pointer_size);
    } else {
        memset(mask + encoding->function, 0, 2 * (size_t)encoding->pointer_size);
        if (encoding->version < 8)
            memset(mask + PFK_RAW_COUNTER_POINTER_OFFSET, 0, encoding->pointer_size);
    }
    return !pfk_raw_size(a, section) ||
           are_equal_under(
               a->sections[section].at, b->sections[section].at, pfk_raw_size(a, section),
               section == PFK_RAW_VTABLES ? encoding->vtable_size : encoding->record_size, mask);
}

static bool have_same_bytes(const pfk_raw *a, const pfk_raw *b, pfk_raw_section section)
{
    return !memcmp(a->sections[section].at, b->sections[section].at, pfk_raw_size(a, section));
}

static bool fits(const pfk_raw *known, const pfk_raw *raw)
{
    for (unsigned section = 0; section < (raw->lacks_names ? PFK_RAW_NAMES : PFK_RAW_SECTIONS);
         section++)
        if (pfk_raw_size(known, section) != pfk_raw_size(raw, section))
            return false;
    const pfk_raw_encoding *a = &known->encoding;
    const pfk_raw_encoding *b = &raw->encoding;
    if (a->version != b->version || a->flags != b->flags || a->big_endian != b->big_endian ||
        a->pointer_size != b->pointer_size || !have_same_bytes(known, raw, PFK_RAW_IDS))
        return false;
    if (pfk_is_correlated(raw))
        return true;
    return known->bitmap_delta == raw->bitmap_delta &&
           (a->version < 8 ? have_same_counter_offsets(known, raw)
                           : known->counters_delta == raw->counters_delta) &&
           have_same_records(known, raw, PFK_RAW_RECORDS) &&
           (raw->lacks_names || (have_same_bytes(known, raw, PFK_RAW_NAMES) &&
                                 have_same_records(known, raw, PFK_RAW_VTABLES) &&
                                 have_same_bytes(known, raw, PFK_RAW_VTABLE_NAMES)));
}

pfk_raw_template *pfk_find_template(pfk_reader_cache *cache, const pfk_raw *raw)
{
    for (pfk_raw_template **link = &cache->templates; *link; link = &(*link)->next) {
        pfk_raw_template *template = *link;
        if (fits(&template->raw, raw)) {
            *link = template->next;
            template->next = cache->templates;
            return cache->templates = template;
        }
    }
    return NULL;
}

void pfk_free_templates(pfk_raw_template *list)
{
    for (pfk_raw_template *next; list; list = next) {
        next = list->next;
        pfk_buffer_free(&list->bytes);
        free(list->records.items);
        free(list->counter_runs.items);
        free(list->bitmap_runs.items);
        free(list->with_sites.items);
        free(list->timestamps.items);
        free(list->vtable_names.items);
        free(list->functions);
        free(list->vtables.items);
        free(list);
    }
}

static bool has_counts(unsigned section)
{
    return section == PFK_RAW_COUNTERS || section == PFK_RAW_BITMAPS;
}

/* Make `raw` the profile that the template compares with. */
static bool keep_bytes(pfk_raw_template *template, const pfk_raw *raw)
{
    size_t size = 0;
    for (unsigned section = 0; section < PFK_RAW_SECTIONS; section++)
        size += has_counts(section) ? 0 : pfk_raw_size(raw, section);
    template->bytes.size = 0;
    char *at = pfk_buffer_reserve(&template->bytes, size);
    if (!at)
        return false;
    template->raw = *raw;
    for (unsigned section = 0; section < PFK_RAW_SECTIONS; section++) {
        if (has_counts(section))
            continue;
        size = pfk_raw_size(raw, section);
        template->raw.sections[section] = pfk_cursor_over(at, size, 0, NULL, NULL);
        at = pfk_encode_bytes(at, raw->sections[section].at, size);
    }
    pfk_buffer_commit(&template->bytes, at);
    return true;
}

static void evict(pfk_reader_cache *cache)
{
    pfk_raw_template **link = &cache->templates;
    for (size_t count = 0, size = 0; *link; link = &(*link)->next) {
        size += sizeof **link + (*link)->bytes.capacity +
                (*link)->records.capacity * sizeof(pfk_instr_record) +
                (*link)->function_slots * sizeof(pfk_raw_function);
        if (++count > FEWEST_CACHED && size > CACHE_SIZE)
            break;
    }
    pfk_free_templates(*link);
    *link = NULL;
}

static int compare_vtables(const void *left, const void *right)
{
    const pfk_raw_vtable *a = left;
    const pfk_raw_vtable *b = right;
    return a->address != b->address ? (a->address < b->address ? -1 : 1)
                                    : (a->guid < b->guid) - (a->guid > b->guid);
}

static inline size_t first_slot(const pfk_raw_template *template, uint64_t address)
{
    return (size_t)(address * 0x9e3779b97f4a7c15 >> 32) & (template->function_slots - 1);
}

/* The slot with this address, or else a free one. */
static inline pfk_raw_function *find_function(const pfk_raw_template *template, uint64_t address)
{
    size_t slot = first_slot(template, address);
    /* One branch for both tests, which together can be predicted. */
    while ((template->functions[slot].address != address) &
           (template->functions[slot].address != 0))
        slot = (slot + 1) & (template->function_slots - 1);
    return &template->functions[slot];
}

/* Where several functions have one address, the lowest GUID stands for them, as in LLVM. */
static bool index_functions(pfk_raw_template *template)
{
    const pfk_raw_encoding *encoding = &template->raw.encoding;
    const pfk_cursor *records = &template->raw.sections[PFK_RAW_RECORDS];
    size_t slots = 2;
    while (slots < 2 * template->records.count)
        slots *= 2;
    if (!template->functions &&
        !(template->functions = pfk_allocate(slots, sizeof *template->functions)))
        return false;
    template->function_slots = slots;
    memset(template->functions, 0, slots * sizeof *template->functions);
    for (const uint8_t *at = records->at; at < records->end; at += encoding->record_size) {
        pfk_raw_function function = {pfk_load_pointer(encoding, at + encoding->function),
                                     pfk_load_ordered_u64(at, encoding->big_endian)};
        pfk_raw_function *known = find_function(template, function.address);
        if (function.address && (!known->address || function.guid < known->guid))
            *known = function;
    }
    return true;
}

void pfk_name_functions(const pfk_raw_template *template, uint64_t shift, pfk_instr_value *values,
                        const pfk_ids *listed)
{
    for (size_t i = 0; i < listed->count; i++) {
        uint64_t later =
            values[listed->items[PFK_MIN(i + PREFETCH_DISTANCE, listed->count - 1)]].value;
        __builtin_prefetch(&template->functions[first_slot(template, later - shift)]);
        uint64_t *value = &values[listed->items[i]].value;
        *value = find_function(template, *value - shift)->guid;
    }
}

static bool index_addresses(pfk_raw_template *template)
{
    const pfk_raw_encoding *encoding = &template->raw.encoding;
    if (template->has_call_sites && !index_functions(template))
        return false;
    template->vtables.count = 0;
    const pfk_cursor *vtables = &template->raw.sections[PFK_RAW_VTABLES];
    for (const uint8_t *at = vtables->at; at < vtables->end; at += encoding->vtable_size) {
        const uint8_t *address = at + PFK_RAW_VTABLE_ADDRESS_OFFSET;
        pfk_raw_vtable vtable = {
            pfk_load_pointer(encoding, address),
            pfk_load_ordered_u32(address + encoding->pointer_size, encoding->big_endian),
            pfk_load_ordered_u64(at, encoding->big_endian)};
        if (vtable.address && !pfk_vec_push(&template->vtables, vtable))
            return false;
    }
    if (template->vtables.count)
        qsort(template->vtables.items, template->vtables.count, sizeof(pfk_raw_vtable),
              compare_vtables);
    return true;
}

bool pfk_make_template(pfk_reader_cache *cache, pfk_pool *pool, const pfk_raw *raw,
                       const pfk_correlator *correlator, pfk_raw_template **made, pfk_error *err)
{
    pfk_raw_template *template = calloc(1, sizeof *template);
    if (!template)
        return pfk_fail_memory(err);
    pfk_cursor vtable_names = raw->sections[PFK_RAW_VTABLE_NAMES];
    if (!pfk_decode_records(template, &cache->names, pool, raw, correlator, err) ||
        !pfk_take_names(&vtable_names, pool, &template->vtable_names) ||
        !((keep_bytes(template, raw) && index_addresses(template)) || pfk_fail_memory(err))) {
        pfk_free_templates(template);
        return false;
    }
    template->next = cache->templates;
    *made = cache->templates = template;
    evict(cache);
    return true;
}

/* Whether the addresses at `offset` of each record all moved by one amount, and null ones stayed.
 */
static bool find_shift(const pfk_raw *known, const pfk_raw *raw, pfk_raw_section section,
                       size_t offset, size_t record_size, uint64_t *shift)
{
    bool is_found = false;
    *shift = 0;
    for (size_t at = offset; at < pfk_raw_size(raw, section); at += record_size) {
        uint64_t before = pfk_load_pointer(&raw->encoding, known->sections[section].at + at);
        uint64_t now = pfk_load_pointer(&raw->encoding, raw->sections[section].at + at);
        if (pfk_unlikely(!is_found)) {
            *shift = now - before;
            is_found = before;
        }
        /* Without a branch: which functions have an address cannot be predicted. */
        if (now != ((before + *shift) & -(uint64_t)(before != 0)) || !now != !before)
            return false;
    }
    return true;
}

bool pfk_locate_symbols(pfk_raw_template *template, const pfk_raw *raw, pfk_load_shifts *shifts)
{
    const pfk_raw_encoding *encoding = &raw->encoding;
    *shifts = (pfk_load_shifts){0};
    if ((!template->has_call_sites ||
         find_shift(&template->raw, raw, PFK_RAW_RECORDS, encoding->function, encoding->record_size,
                    &shifts->functions)) &&
        find_shift(&template->raw, raw, PFK_RAW_VTABLES, PFK_RAW_VTABLE_ADDRESS_OFFSET,
                   encoding->vtable_size, &shifts->vtables))
        return true;
    /* Some symbols were bound to another module. */
    *shifts = (pfk_load_shifts){0};
    return keep_bytes(template, raw) && index_addresses(template);
}

uint64_t pfk_vtable_at(const pfk_raw_template *template, uint64_t address)
{
    if (!template->vtables.count)
        return 0;
    const pfk_raw_vtable *vtables = template->vtables.items;
    const pfk_raw_vtable *vtable =
        &vtables[pfk_last_up_to(vtables, template->vtables.count, address, address)];
    return address - vtable->address < vtable->size ? vtable->guid : 0;
}
