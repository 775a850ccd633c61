/* The state machine of section 6.2 of the DWARF standard. */
#include "program/dwarf/line_table.h"

#include <dwarf.h>

typedef struct decoder {
    pfk_line_table *table;
    pfk_pool *pool;
    const pfk_line_sections *sections;
    pfk_cursor in;
    /* From the header. */
    size_t offset_size;
    uint64_t version;
    uint8_t address_step, line_range, first_special;
    int line_base;
    bool default_is_statement;
    const uint8_t *operand_counts;
    PFK_VEC(const char *) directories;
    pfk_buffer path;
    /* The state machine. */
    pfk_line_row row;
    bool is_statement;
    size_t sequence_start, sequence_statements; /* where it starts in the rows and the statements */
} decoder;

void pfk_line_table_free(pfk_line_table *table)
{
    free(table->files.items);
    free(table->checksums.items);
    free(table->statements.items);
    free(table->rows.items);
    free(table->sequences.items);
}

/* Little-endian; bytes past the eighth are skipped. */
static bool take_number(pfk_cursor *in, const char *what, uint64_t size, uint64_t *value)
{
    const uint8_t *bytes;
    if (!pfk_take_bytes(in, what, size, &bytes))
        return false;
    *value = 0;
    for (size_t i = PFK_MIN(size, sizeof *value); i--;)
        *value = *value << 8 | bytes[i];
    return true;
}

/* Make `in` end after `size` more bytes. */
static bool narrow(pfk_cursor *in, const char *what, uint64_t size)
{
    const uint8_t *start;
    if (!pfk_take_bytes(in, what, size, &start))
        return false;
    in->end = in->at;
    in->at = start;
    return true;
}

typedef struct path_entry {
    const char *string;
    uint64_t number;
    const uint8_t *checksum;
} path_entry;

static bool take_indirect_string(decoder *state, pfk_cursor strings, const char **string)
{
    const uint8_t *start = state->in.at;
    uint64_t offset;
    if (!take_number(&state->in, "string offset", state->offset_size, &offset))
        return false;
    size_t size = pfk_cursor_left(&strings);
    if (offset >= size || !memchr(strings.at + offset, 0, size - offset))
        return pfk_cursor_fail(&state->in, start, PFK_E_MALFORMED, "a path is not in %s",
                               strings.region);
    *string = (const char *)strings.at + offset;
    return true;
}

static bool take_field(decoder *state, uint64_t form, path_entry *field)
{
    pfk_cursor *in = &state->in;
    size_t size;
    switch (form) {
    case DW_FORM_string:
        return pfk_take_string(in, "path", &field->string, &size);
    case DW_FORM_strp:
        return take_indirect_string(state, state->sections->strings, &field->string);
    case DW_FORM_line_strp:
        return take_indirect_string(state, state->sections->line_strings, &field->string);
    case DW_FORM_udata:
        return pfk_take_uleb(in, "file field", &field->number);
    case DW_FORM_block:
        return pfk_take_count(in, "block size", 1, &size) &&
               take_number(in, "file field", size, &field->number);
    case DW_FORM_data1:
        return take_number(in, "file field", 1, &field->number);
    case DW_FORM_data2:
        return take_number(in, "file field", 2, &field->number);
    case DW_FORM_data4:
        return take_number(in, "file field", 4, &field->number);
    case DW_FORM_data8:
        return take_number(in, "file field", 8, &field->number);
    case DW_FORM_data16:
        return pfk_take_bytes(in, "file field", 16, &field->checksum);
    default:
        return pfk_cursor_fail(in, in->at, PFK_E_UNSUPPORTED, "unknown form 0x%llx in a file entry",
                               (unsigned long long)form);
    }
}

static bool add_directory(decoder *state, path_entry entry)
{
    return pfk_vec_push(&state->directories, entry.string) || pfk_fail_memory(state->in.err);
}

/* Directory 0 is where the compiler ran. Leaving it out keeps paths equal between checkouts. */
static bool add_file(decoder *state, path_entry entry)
{
    pfk_buffer *path = &state->path;
    path->size = 0;
    if (entry.string[0] != '/' && entry.number && entry.number < state->directories.count) {
        pfk_put_string(path, state->directories.items[entry.number]);
        pfk_put_char(path, '/');
    }
    pfk_put_string(path, entry.string);
    uint32_t name = path->size ? pfk_intern_string(state->pool, path->data, path->size) : 0;
    return (!path->failed && (name || !path->size) && pfk_vec_push(&state->table->files, name) &&
            pfk_vec_push(&state->table->checksums, entry.checksum)) ||
           pfk_fail_memory(state->in.err);
}

/* A list of version 5, which starts by describing its fields. */
static bool read_entries(decoder *state, bool (*add)(decoder *, path_entry))
{
    pfk_cursor *in = &state->in;
    uint64_t field_count;
    uint64_t contents[UINT8_MAX];
    uint64_t forms[UINT8_MAX];
    size_t count;
    if (!take_number(in, "number of fields", 1, &field_count))
        return false;
    for (size_t i = 0; i < field_count; i++)
        if (!pfk_take_uleb(in, "field type", &contents[i]) || !pfk_take_uleb(in, "form", &forms[i]))
            return false;
    if (!pfk_take_count(in, "number of paths", 1, &count))
        return false;
    for (; count; count--) {
        path_entry entry = {.string = ""};
        for (size_t i = 0; i < field_count; i++) {
            path_entry field = {.string = ""};
            if (!take_field(state, forms[i], &field))
                return false;
            if (contents[i] == DW_LNCT_path)
                entry.string = field.string;
            else if (contents[i] == DW_LNCT_directory_index)
                entry.number = field.number;
            else if (contents[i] == DW_LNCT_MD5)
                entry.checksum = field.checksum;
        }
        if (!add(state, entry))
            return false;
    }
    return true;
}

/* An older list: it counts from 1, has `numbers` after each path, and ends with an empty one. */
static bool read_old_entries(decoder *state, bool (*add)(decoder *, path_entry), int numbers)
{
    for (path_entry entry = {.string = ""}; add(state, entry);) {
        size_t size;
        uint64_t ignored;
        if (!pfk_take_string(&state->in, "path", &entry.string, &size))
            return false;
        if (!size)
            return true;
        for (int i = 0; i < numbers; i++)
            if (!pfk_take_uleb(&state->in, "file field", i ? &ignored : &entry.number))
                return false;
    }
    return false;
}

static bool read_parameters(decoder *state)
{
    pfk_cursor *in = &state->in;
    const uint8_t *fields;
    size_t size = state->version >= 4 ? 6 : 5;
    if (!pfk_take_bytes(in, "header", size, &fields))
        return false;
    state->address_step = fields[0];
    state->is_statement = state->default_is_statement = fields[size - 4];
    state->line_base = fields[size - 3] - (fields[size - 3] & 0x80 ? 0x100 : 0);
    state->line_range = fields[size - 2];
    state->first_special = fields[size - 1];
    if (!state->line_range || !state->first_special)
        return pfk_cursor_fail(in, fields + size - 2, PFK_E_MALFORMED,
                               "the line range or the opcode base is 0");
    return pfk_take_bytes(in, "opcode lengths", state->first_special - 1U, &state->operand_counts);
}

/* Leaves `in` over the line program. */
static bool read_header(decoder *state)
{
    pfk_cursor *in = &state->in;
    uint64_t size;
    if (!take_number(in, "table length", 4, &size))
        return false;
    state->offset_size = size == UINT32_MAX ? 8 : 4;
    if ((size == UINT32_MAX && !pfk_take_u64(in, "table length", &size)) ||
        !narrow(in, "line table", size) || !take_number(in, "version", 2, &state->version))
        return false;
    if (state->version < 2 || state->version > 5)
        return pfk_cursor_fail(in, in->at - 2, PFK_E_UNSUPPORTED,
                               "line table version %u; rebuild with -gdwarf-5",
                               (unsigned)state->version);
    const uint8_t *table_end = in->end;
    if ((state->version == 5 && !take_number(in, "address size", 2, &size)) ||
        !take_number(in, "header length", state->offset_size, &size) ||
        !narrow(in, "header", size) || !read_parameters(state))
        return false;
    bool ok =
        state->version == 5
            ? read_entries(state, add_directory) && read_entries(state, add_file)
            : read_old_entries(state, add_directory, 0) && read_old_entries(state, add_file, 3);
    in->at = in->end;
    in->end = table_end;
    return ok;
}

/* Of the rows at one address, the last counts. */
static bool add_row(decoder *state)
{
    pfk_line_table *table = state->table;
    pfk_line_row row = state->row;
    if (table->rows.count > state->sequence_start &&
        table->rows.items[table->rows.count - 1].address == row.address) {
        const pfk_line_row *replaced = &table->rows.items[--table->rows.count];
        row.first_line_delta = (int16_t)(pfk_row_first_line(replaced) - row.line);
    }
    bool is_listed = table->wants_statements && state->is_statement && !row.ends_sequence;
    if (!pfk_vec_push(&table->rows, row) ||
        (is_listed &&
         !pfk_vec_push(&table->statements,
                       (pfk_sort_item){row.address, pfk_location_at(row.line, row.discriminator)})))
        return pfk_fail_memory(state->in.err);
    state->row.discriminator = 0;
    return true;
}

static bool end_sequence(decoder *state)
{
    pfk_line_table *table = state->table;
    state->row.ends_sequence = true;
    if (!add_row(state))
        return false;
    size_t first = state->sequence_start;
    size_t count = table->rows.count - first;
    uint64_t address = table->rows.items[first].address;
    if (address < state->sections->code_start || count < 2) {
        table->rows.count = first;
        table->statements.count = state->sequence_statements;
    } else if (!pfk_vec_push(&table->sequences, (pfk_sort_item){address, first << 32 | count})) {
        return pfk_fail_memory(state->in.err);
    }
    state->sequence_statements = table->statements.count;
    state->is_statement = state->default_is_statement;
    state->sequence_start = table->rows.count;
    state->row = (pfk_line_row){.line = 1, .file = 1};
    return true;
}

static bool run_extended(decoder *state)
{
    uint64_t size;
    uint64_t value;
    if (!pfk_take_uleb(&state->in, "opcode length", &size))
        return false;
    pfk_cursor operands = state->in;
    if (!narrow(&operands, "extended opcode", size))
        return false;
    state->in.at = operands.end;
    switch (size ? *operands.at++ : 0) {
    case DW_LNE_end_sequence:
        return end_sequence(state);
    case DW_LNE_set_address:
        return take_number(&operands, "address", size - 1, &state->row.address);
    case DW_LNE_set_discriminator:
        if (!pfk_take_below(&operands, "discriminator", 1ULL << 32, &value))
            return false;
        state->row.discriminator = (uint32_t)value;
        return true;
    default:
        return true;
    }
}

static void advance(decoder *state, uint64_t steps)
{
    state->row.address += steps * state->address_step;
}

static bool run_standard(decoder *state, uint8_t opcode)
{
    pfk_cursor *in = &state->in;
    uint64_t value = 0;
    int64_t delta = 0;
    bool ok = true;
    switch (opcode) {
    case DW_LNS_copy:
        return add_row(state);
    case DW_LNS_advance_pc:
        ok = pfk_take_uleb(in, "address advance", &value);
        advance(state, value);
        return ok;
    case DW_LNS_advance_line:
        ok = pfk_take_sleb(in, "line advance", &delta);
        state->row.line += (uint32_t)delta;
        return ok;
    case DW_LNS_set_column:
        ok = pfk_take_uleb(in, "column", &value);
        state->row.column = (uint32_t)value;
        return ok;
    case DW_LNS_set_file:
        ok = pfk_take_uleb(in, "file number", &value);
        state->row.file = PFK_MIN(value, PFK_LAST_ROW_FILE) & PFK_LAST_ROW_FILE;
        return ok;
    case DW_LNS_negate_stmt:
        state->is_statement = !state->is_statement;
        return true;
    case DW_LNS_const_add_pc:
        advance(state, (255U - state->first_special) / state->line_range);
        return true;
    case DW_LNS_fixed_advance_pc:
        ok = take_number(in, "address advance", 2, &value);
        state->row.address += value;
        return ok;
    default:
        for (unsigned i = 0; ok && i < state->operand_counts[opcode - 1]; i++)
            ok = pfk_take_uleb(in, "operand", &value);
        return ok;
    }
}

static bool run_special(decoder *state, uint8_t opcode)
{
    unsigned step = (unsigned)opcode - state->first_special;
    advance(state, step / state->line_range);
    state->row.line += (uint32_t)state->line_base + step % state->line_range;
    return add_row(state);
}

static bool run_program(decoder *state)
{
    pfk_cursor *in = &state->in;
    while (pfk_cursor_left(in)) {
        uint8_t opcode = *in->at++;
        if (!(opcode >= state->first_special ? run_special(state, opcode)
              : opcode                       ? run_standard(state, opcode)
                                             : run_extended(state)))
            return false;
    }
    pfk_line_table *table = state->table;
    if (table->rows.count > state->sequence_start)
        return pfk_cursor_fail(in, in->at, PFK_E_TRUNCATED, "the last sequence has no end");
    /* Functions that the linker folded share an address. The first is the one that it kept. */
    return (pfk_sort_distinct(table->sequences.items, &table->sequences.count) &&
            pfk_sort(table->statements.items, table->statements.count)) ||
           pfk_fail_memory(in->err);
}

bool pfk_read_line_table(pfk_line_table *table, pfk_pool *pool, const pfk_line_sections *sections,
                         uint64_t offset, pfk_error *err)
{
    decoder state = {table, pool, sections, sections->lines, .row = {.line = 1, .file = 1}};
    state.in.err = err;
    const uint8_t *skipped;
    bool ok = pfk_take_bytes(&state.in, "the section", offset, &skipped) && read_header(&state) &&
              (table->wants_only_files || run_program(&state));
    free(state.directories.items);
    pfk_buffer_free(&state.path);
    return ok;
}

const pfk_line_row *pfk_row_at(const pfk_line_table *table, uint64_t address,
                               const pfk_line_row *near)
{
    for (int step = 0; near && step < 2 && !near->ends_sequence && near->address <= address; step++)
        if (address < (++near)->address)
            return near - 1;
    size_t before = pfk_count_below(table->sequences.items, table->sequences.count, address + 1);
    if (!before)
        return NULL;
    uint64_t sequence = table->sequences.items[before - 1].value;
    const pfk_line_row *row = table->rows.items + (sequence >> 32);
    row += pfk_last_up_to(row, (uint32_t)sequence, address, address);
    return row->ends_sequence ? NULL : row;
}
