/* The note that `llvm-bolt --enable-bat` writes, as it has been since LLVM 19. */
#include "program/bolt/bat.h"

enum {
    NOTE_TYPE = 1,
    NAME_ROOM = 8,
};

typedef struct parser {
    pfk_bat *bat;
    pfk_cursor in;
    uint64_t address; /* each is given as a distance from the one before */
} parser;

void pfk_bat_free(pfk_bat *bat)
{
    free(bat->fragments.items);
    free(bat->order.items);
    free(bat->entries.items);
}

static bool advance(parser *self)
{
    uint64_t distance = 0;
    bool ok = pfk_take_uleb(&self->in, "distance", &distance);
    self->address += distance;
    return ok;
}

/* The first few entries have kept their offsets, but for `skew`, and only a bit each is stored. */
static bool read_entries(parser *self, pfk_bat_fragment fragment, uint64_t skew)
{
    pfk_bat *table = self->bat;
    pfk_cursor *in = &self->in;
    uint64_t unmoved;
    const uint8_t *are_branches;
    if (!pfk_take_count(in, "number of entries", 1, &fragment.count) ||
        !pfk_take_below(in, "number of equal entries", fragment.count + 1, &unmoved) ||
        !pfk_take_bytes(in, "branch bits", (unmoved + 7) / 8, &are_branches))
        return false;
    if (!pfk_vec_reserve(&table->entries, fragment.count) ||
        !pfk_vec_push(&table->order, (pfk_sort_item){fragment.address, table->fragments.count}) ||
        !pfk_vec_push(&table->fragments, fragment))
        return pfk_fail_memory(in->err);
    uint64_t old = 0;
    for (size_t i = 0; i < fragment.count; i++) {
        int64_t change = 0;
        uint64_t ignored;
        if (!advance(self) || (i >= unmoved && !pfk_take_sleb(in, "input offset", &change)))
            return false;
        old = i < unmoved ? (self->address - fragment.address + skew) << 1 |
                                (are_branches[i / 8] >> i % 8 & 1U)
                          : old + (uint64_t)change;
        if (!(old & 1) && !(pfk_take_u64(in, "block hash", &ignored) &&
                            pfk_take_uleb(in, "block index", &ignored)))
            return false;
        table->entries.items[table->entries.count++] =
            (pfk_sort_item){self->address, (uint32_t)old};
    }
    return true;
}

static bool read_function(parser *self)
{
    uint64_t ignored;
    size_t entries = 0;
    bool ok =
        advance(self) && pfk_take_u64(&self->in, "function hash", &ignored) &&
        pfk_take_uleb(&self->in, "number of blocks", &ignored) &&
        pfk_take_count(&self->in, "number of secondary entries", 1, &entries) &&
        read_entries(self,
                     (pfk_bat_fragment){self->address, self->address, self->bat->entries.count}, 0);
    for (; ok && entries; entries--)
        ok = pfk_take_uleb(&self->in, "secondary entry", &ignored);
    return ok;
}

static bool read_fragment(parser *self, size_t functions, uint64_t *parent)
{
    const pfk_bat *table = self->bat;
    uint64_t insn;
    uint64_t skew;
    if (!advance(self))
        return false;
    const uint8_t *start = self->in.at;
    return pfk_take_uleb(&self->in, "function index", &insn) &&
           pfk_check_below(&self->in, start, "function index", functions, *parent += insn) &&
           pfk_take_uleb(&self->in, "input skew", &skew) &&
           read_entries(self,
                        (pfk_bat_fragment){self->address, table->fragments.items[*parent].address,
                                           table->entries.count},
                        skew);
}

static bool read_note(parser *self)
{
    pfk_cursor *in = &self->in;
    uint32_t name_size;
    uint32_t size;
    uint32_t type;
    const uint8_t *name;
    const uint8_t *contents;
    if (!pfk_take_u32(in, "name size", &name_size) || !pfk_take_u32(in, "size", &size) ||
        !pfk_take_u32(in, "type", &type) || !pfk_take_bytes(in, "name", NAME_ROOM, &name) ||
        !pfk_take_bytes(in, "contents", size, &contents))
        return false;
    if (type != NOTE_TYPE || name_size != sizeof "BOLT" || memcmp(name, "BOLT", name_size) != 0)
        return pfk_cursor_fail(in, in->start, PFK_E_MALFORMED, "not a note of BOLT's");
    in->at = contents;
    in->end = contents + size;
    size_t functions;
    size_t fragments = 0;
    bool ok = pfk_take_count(in, "number of functions", 1, &functions);
    for (size_t i = 0; ok && i < functions; i++)
        ok = read_function(self);
    ok = ok && pfk_take_count(in, "number of fragments", 1, &fragments);
    for (uint64_t parent = 0; ok && fragments; fragments--)
        ok = read_fragment(self, functions, &parent);
    return ok && pfk_take_end(in);
}

bool pfk_parse_bat(pfk_bat *bat, pfk_cursor note)
{
    return read_note(&(parser){bat, note}) &&
           (pfk_sort(bat->order.items, bat->order.count) || pfk_fail_memory(note.err));
}

bool pfk_was_rewritten_by_bolt(const pfk_elf *file)
{
    return pfk_elf_has(file, ".note.bolt_info") || pfk_elf_has(file, ".note.bolt_bat") ||
           pfk_elf_has(file, ".bolt.org.eh_frame") || pfk_elf_has(file, ".bolt.org.text");
}

bool pfk_read_bat(pfk_bat *bat, const pfk_elf *file, pfk_error *err)
{
    pfk_elf_section section;
    bat->is_present = pfk_elf_find(file, ".note.bolt_bat", &section);
    if (!bat->is_present)
        return !pfk_was_rewritten_by_bolt(file) ||
               pfk_fail(err, PFK_E_UNSUPPORTED,
                        "BOLT rewrote this binary, without a table that maps its addresses back to "
                        "the original; record the original, or run llvm-bolt with --enable-bat");
    pfk_cursor note;
    return pfk_elf_read(&section, &note, err) && pfk_parse_bat(bat, note);
}

const pfk_bat_fragment *pfk_bat_fragment_at(const pfk_bat *bat, uint64_t address)
{
    const pfk_sort_item *found = pfk_find_key(bat->order.items, bat->order.count, address);
    return found ? &bat->fragments.items[found->value] : NULL;
}

uint64_t pfk_bat_input_offset(const pfk_bat *bat, const pfk_bat_fragment *fragment,
                              uint64_t address, bool is_source)
{
    size_t before = pfk_bat_entries_up_to(bat, fragment, address);
    if (!before)
        return address - fragment->address;
    const pfk_sort_item *entry = &bat->entries.items[fragment->first + before - 1];
    return (entry->value >> 1) + (is_source ? 0 : address - entry->key);
}
