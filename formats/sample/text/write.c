/* Writing LLVM's text format, with directives for what its grammar lacks. */
#include "base/files/lines.h"
#include "formats/first_line.h"
#include "formats/sample/text/scan.h"
#include "formats/sample/text/text.h"

#include <ctype.h>

enum {
    /* For a line, besides its indent and names. */
    LINE_ROOM = PFK_INDENT_SLACK + PFK_LOCATION_ROOM + 2 * PFK_DECIMAL_ROOM + 32,
};

typedef struct printer {
    const pfk_pool *pool;
    uint32_t flags;
    pfk_buffer *out;
    const pfk_record *records, *end;
    pfk_records *scratch;
} printer;

/* Room for a line with names of `extra` bytes; the indent is written. NULL for lack of memory. */
static inline char *start_line(const printer *to, size_t indent, size_t extra)
{
    char *at = pfk_buffer_reserve(to->out, indent + extra + LINE_ROOM);
    return at ? pfk_encode_indent(at, indent) : NULL;
}

__attribute__((always_inline)) static inline char *
start_located_line(const printer *to, const pfk_record *record, size_t extra)
{
    pfk_look_ahead(to->pool, record, to->end);
    char *at = start_line(to, pfk_depth_of(record), extra);
    return at ? pfk_encode_literal(pfk_encode_location(at, pfk_location_of(record)), ": ") : NULL;
}

static void put_named_count(const printer *to, const pfk_record *record)
{
    pfk_put_name(to->out, to->pool, record->name);
    pfk_put_char(to->out, ':');
    pfk_put_decimal(to->out, record->count);
}

/* Returns the record after the line's call targets. */
__attribute__((always_inline)) static inline const pfk_record *put_line(const printer *to,
                                                                        const pfk_record *line)
{
    char *at = start_located_line(to, line, 0);
    if (!at)
        return to->end;
    at = pfk_encode_decimal(at, line->count);
    *at = '\n';
    size_t count = pfk_run_size(line, to->end) - 1;
    pfk_buffer_commit(to->out, at + !count);
    if (pfk_likely(!count))
        return line + 1;

    const pfk_record *targets = pfk_targets_by_count(to->pool, line + 1, count, to->scratch);
    to->out->failed |= !targets;
    for (size_t i = 0; targets && i < count; i++) {
        pfk_put_char(to->out, ' ');
        put_named_count(to, &targets[i]);
    }
    pfk_put_char(to->out, '\n');
    return line + 1 + count;
}

__attribute__((always_inline)) static inline void put_inlinee(const printer *to,
                                                              const pfk_record *node)
{
    const pfk_interned *name = pfk_name_entry(to->pool, node->name);
    char *at = start_located_line(to, node, name->size);
    if (!at)
        return;
    at = name->kind == PFK_NAME_GUID ? pfk_encode_decimal(at, pfk_name_guid(to->pool, node->name))
                                     : pfk_encode_bytes(at, name->bytes, name->size);
    *at = ':';
    at = pfk_encode_decimal(at + 1, node->count);
    *at = '\n';
    pfk_buffer_commit(to->out, at + 1);
}

/* Returns the record after those of this location. */
static const pfk_record *put_vtables(const printer *to, const pfk_record *first)
{
    size_t count = pfk_run_size(first, to->end);
    char *at = start_located_line(to, first, 0);
    if (at)
        pfk_buffer_commit(to->out, pfk_encode_literal(at, "vtables "));
    for (size_t i = 0; i < count; i++) {
        put_named_count(to, &first[i]);
        pfk_put_char(to->out, ' ');
    }
    pfk_put_char(to->out, '\n');
    return first + count;
}

static inline void put_metadata_line(const printer *to, size_t indent, const char *label,
                                     uint64_t value)
{
    char *at = start_line(to, indent, 0);
    if (!at)
        return;
    at = pfk_encode_decimal(pfk_encode_bytes(at, label, strlen(label)), value);
    *at = '\n';
    pfk_buffer_commit(to->out, at + 1);
}

static inline void put_metadata(const printer *to, const pfk_record *node, bool is_flat)
{
    pfk_meta meta = pfk_meta_of(to->pool, node);
    if (to->flags & PFK_PROBES)
        put_metadata_line(to, pfk_depth_of(node) + 1, "!CFGChecksum: ", meta.checksum);
    /* LLVM forgets the attributes unless they come last. */
    if (is_flat)
        pfk_put_string(to->out, " !Flat\n");
    if (meta.attributes)
        put_metadata_line(to, pfk_depth_of(node) + 1, "!Attributes: ", meta.attributes);
}

/* The usual case: no line needs to wait for the end of a node. */
static void put_simple_body(const printer *to)
{
    for (const pfk_record *record = to->records + 2; record < to->end;) {
        if (pfk_is_node(record))
            put_inlinee(to, record++);
        else
            record = put_line(to, record);
    }
}

/* Without vtables, only metadata waits for that. `open` has room for a node at each depth. */
static void put_body_with_metadata(const printer *to, const pfk_record **open)
{
    size_t depth = 0;
    open[0] = to->records;
    for (const pfk_record *record = to->records + 2; record < to->end;) {
        if (!pfk_is_node(record)) {
            record = put_line(to, record);
            continue;
        }
        for (; depth >= pfk_depth_of(record); depth--)
            put_metadata(to, open[depth], false);
        open[++depth] = record;
        put_inlinee(to, record++);
    }
    for (size_t left = depth + 1; left--;)
        put_metadata(to, open[left], false);
}

static bool is_vtable_at(const printer *to, const pfk_record *record, size_t depth)
{
    return record < to->end && pfk_kind_of(record) == PFK_VTABLE && pfk_depth_of(record) == depth;
}

/* The first line from `line` on, among a node's lines, that is not before `location`. */
static const pfk_record *seek_line(const pfk_record *line, const pfk_record *lines_end,
                                   pfk_location location)
{
    while (line < lines_end && pfk_location_of(line) < location)
        line++;
    return line;
}

/* The lines of the node whose records start at `first`, each followed by its location's vtables. */
static const pfk_record *put_lines(const printer *to, const pfk_record *first, size_t depth)
{
    const pfk_record *lines_end = first;
    while (lines_end < to->end &&
           lines_end->key >> PFK_KIND_SHIFT == pfk_key(depth, PFK_LINE, 0) >> PFK_KIND_SHIFT)
        lines_end++;
    const pfk_record *vtable = lines_end;
    for (const pfk_record *line = first; line < lines_end;) {
        pfk_location location = pfk_location_of(line);
        line = put_line(to, line);
        while (is_vtable_at(to, vtable, depth) && pfk_location_of(vtable) < location)
            vtable++;
        if (is_vtable_at(to, vtable, depth) && pfk_location_of(vtable) == location)
            vtable = put_vtables(to, vtable);
    }
    return lines_end;
}

/* An open node: how far its lines and its vtables have been gone through for a second time. */
typedef struct open_node {
    const pfk_record *node, *line, *lines_end, *vtable;
} open_node;

/* Vtables at a location without a line come after its inlinees: write those before `limit`. */
static void put_remaining_vtables(const printer *to, open_node *open, pfk_location limit)
{
    size_t depth = pfk_depth_of(open->node) + 1;
    while (is_vtable_at(to, open->vtable, depth) && pfk_location_of(open->vtable) < limit) {
        pfk_location location = pfk_location_of(open->vtable);
        open->line = seek_line(open->line, open->lines_end, location);
        if (open->line < open->lines_end && pfk_location_of(open->line) == location)
            open->vtable += pfk_run_size(open->vtable, to->end);
        else
            open->vtable = put_vtables(to, open->vtable);
    }
}

static void put_full_body(const printer *to, open_node *open)
{
    bool has_inlinees = false;
    for (const pfk_record *node = to->records; node < to->end;) {
        size_t depth = pfk_depth_of(node);
        const pfk_record *first = node + (depth ? 1 : 2);
        const pfk_record *next = put_lines(to, first, depth + 1);
        open[depth] = (open_node){node, first, next, next};
        while (is_vtable_at(to, next, depth + 1))
            next++;
        has_inlinees |= next < to->end;
        for (size_t stays = next < to->end ? pfk_depth_of(next) : 0; depth + 1 > stays; depth--) {
            put_remaining_vtables(to, &open[depth], UINT64_MAX);
            put_metadata(to, open[depth].node, to->flags & PFK_SPLIT && !has_inlinees);
        }
        if (next < to->end) {
            put_remaining_vtables(to, &open[depth], pfk_location_of(next));
            put_inlinee(to, next);
        }
        node = next;
    }
}

static void put_function(void *context, pfk_workspace *scratch, const pfk_function *function,
                         pfk_buffer *out)
{
    const pfk_writer *writer = context;
    const pfk_usage *usage = writer->usage;
    uint32_t flags = writer->profile->flags | (usage->has_checksums ? PFK_PROBES : 0);
    printer to = {writer->pool,     flags, out, function->records, pfk_end(function),
                  &scratch->records};
    pfk_prefetch_names(to.pool, function);
    if (flags & PFK_CONTEXTS)
        pfk_put_char(out, '[');
    pfk_put_context(out, to.pool, function->context);
    if (flags & PFK_CONTEXTS)
        pfk_put_char(out, ']');
    pfk_put_number(out, ":", pfk_root(function)->count);
    pfk_put_number(out, ":", pfk_head(function)->count);
    pfk_put_char(out, '\n');

    if (!(flags & (PFK_PROBES | PFK_SPLIT)) && !usage->attributes &&
        !(usage->all_roles & PFK_AS_VTABLE)) {
        put_simple_body(&to);
        return;
    }
    open_node *open = pfk_workspace_stack(scratch, sizeof *open);
    if (open && !(flags & PFK_SPLIT) && !(usage->all_roles & PFK_AS_VTABLE))
        put_body_with_metadata(&to, (void *)open);
    else if (open)
        put_full_body(&to, open);
    else
        out->failed = true;
}

/* Whether the file would read back differently without directives. */
static bool needs_directives(const pfk_writer *writer, const uint32_t *order)
{
    const pfk_profile *profile = writer->profile;
    const pfk_usage *usage = writer->usage;
    if (!profile->sample->functions.count || profile->sample->symbols.count ||
        pfk_has_measurement(&profile->measurement))
        return true;
    uint32_t implied = (profile->flags & PFK_CONTEXTS) | (usage->has_checksums ? PFK_PROBES : 0) |
                       (usage->attributes & PFK_SHOULD_INLINE ? PFK_PREINLINED : 0);
    if ((profile->flags ^ implied) & PFK_DIRECTIVE_FLAGS)
        return true;
    /* An odd first name could pass for a GUID, or for the start of another kind of file. */
    uint32_t first = pfk_root(&profile->sample->functions.items[order[0]])->name;
    unsigned char initial = (unsigned char)pfk_name_entry(writer->pool, first)->bytes[0];
    return !(initial < 0x80 && (isalpha(initial) || strchr("_.$?", initial)));
}

/* Where there are no directives, an empty comment keeps an odd name from the start of the file. */
static void shield_first_name(pfk_buffer *out, const pfk_writer *writer, const uint32_t *order)
{
    uint32_t first = pfk_root(&writer->profile->sample->functions.items[order[0]])->name;
    const pfk_interned *name = pfk_name_entry(writer->pool, first);
    if (pfk_is_string_id(writer->pool, first) && pfk_starts_like_binary(name->bytes, name->size))
        pfk_put_string(out, "#\n");
}

static void put_preamble(pfk_buffer *out, const pfk_profile *profile)
{
    pfk_put_format(out, PFK_DIRECTIVE " version %d\n" PFK_DIRECTIVE " flags",
                   PFK_DIRECTIVES_VERSION);
    for (uint32_t flag = 1; pfk_flag_name(flag); flag <<= 1)
        if (profile->flags & flag & PFK_DIRECTIVE_FLAGS)
            pfk_put_format(out, " %s", pfk_flag_name(flag));
    if (profile->measurement.timer_samples)
        pfk_put_number(out, "\n" PFK_DIRECTIVE " timer-samples ",
                       profile->measurement.timer_samples);
    if (*profile->measurement.events)
        pfk_put_format(out, "\n" PFK_DIRECTIVE " events %s", profile->measurement.events);
    pfk_put_char(out, '\n');
}

static void put_symbols(pfk_buffer *out, const pfk_writer *writer)
{
    pfk_ids symbols = {0};
    out->failed |= !pfk_sorted_names(writer->pool, writer->usage, PFK_AS_SYMBOL, &symbols);
    for (size_t i = 0; i < symbols.count; i++) {
        pfk_put_string(out, PFK_DIRECTIVE " symbol ");
        pfk_put_name(out, writer->pool, symbols.items[i]);
        pfk_put_char(out, '\n');
    }
    free(symbols.items);
}

/* The pool also has the GUIDs that turned out to have a string, and those of skipped inputs. */
static bool writes_guids(const pfk_writer *writer)
{
    for (uint32_t name = 1; writer->pool->has_guids && name < writer->usage->name_end; name++)
        if (writer->usage->roles[name] && pfk_name_is_guid(writer->pool, name))
            return true;
    return false;
}

static void warn_of_compilers(const pfk_writer *writer)
{
    const pfk_write_options *options = writer->options;
    uint32_t flags = writer->profile->flags;
    /* Without directives the flow-sensitive flag is dropped, which has its own warning. */
    const char *what = writes_guids(writer) ? "that its names are MD5 hashes"
                       : flags & PFK_FS_DISCRIMINATORS && !options->llvm_conventions
                           ? "that its discriminators are flow-sensitive"
                           : NULL;
    if (what)
        pfk_warn(&options->warnings, PFK_E_LOSS, NULL, 0,
                 "a compiler cannot tell from text %s; give the compiler extbinary", what);
}

static bool write_text(const pfk_writer *writer, pfk_error *err)
{
    const pfk_profile *profile = writer->profile;
    pfk_listing listing;
    pfk_buffer directives = {0};
    bool ok = (writer->options->by_name ? pfk_listing_of(profile, writer->usage, 0, &listing)
                                        : pfk_listing_by_total(profile, writer->usage, &listing)) ||
              pfk_fail_memory(err);
    const uint32_t *order = writer->options->by_name ? listing.by_key : listing.by_total;
    bool with_directives =
        ok && !writer->options->llvm_conventions && needs_directives(writer, order);
    if (with_directives)
        put_preamble(&directives, profile);
    else if (ok && profile->sample->functions.count)
        shield_first_name(&directives, writer, order);
    ok = ok && pfk_output_drain(writer->output, &directives, err) &&
         pfk_write_functions(profile, order, profile->sample->functions.count, writer->threads,
                             writer->output, put_function, (void *)writer, err);
    if (ok && with_directives)
        put_symbols(&directives, writer);
    ok = ok && pfk_output_drain(writer->output, &directives, err);
    if (ok)
        warn_of_compilers(writer);
    pfk_buffer_free(&directives);
    pfk_listing_free(&listing);
    return ok;
}

static const char *unspellable_as_key(const char *name, uint32_t flags)
{
    if (flags & PFK_CONTEXTS)
        return strchr(name, ':') || strstr(name, " @ ") ? "has a colon or ' @ ' inside a context"
                                                        : NULL;
    return strchr("#[ ", name[0]) || pfk_bom_size(name, strlen(name))
               ? "starts like a comment, a context or an indent"
               : NULL;
}

static const char *unspellable(const pfk_interned *entry, uint32_t role, uint32_t flags)
{
    const char *name = entry->bytes;
    const char *end = name + entry->size;
    uint64_t guid;
    if (name == end)
        return "is empty";
    if (strcspn(name, "\n\r\t") < entry->size)
        return "has a line break, a tab or a NUL";
    if (role == PFK_AS_SYMBOL)
        return name[0] == ' ' || end[-1] == ' ' ? "starts or ends with a space" : NULL;
    if (flags & PFK_MD5 && pfk_parse_guid(name, entry->size, &guid))
        return "would be taken for an MD5 hash";
    if (role == PFK_AS_KEY)
        return unspellable_as_key(name, flags);
    if (name[0] == ' ')
        return "starts with a space";
    if (role == PFK_AS_INLINEE)
        return pfk_is_digit(name[0]) || !strncmp(name, "vtables ", strlen("vtables "))
                   ? "is inlined and starts with a digit or 'vtables '"
                   : NULL;
    const char *colon = pfk_count_colon(name, end);
    return colon && colon != pfk_final_colon(name, end) ? "has what looks like a count inside"
                                                        : NULL;
}

const pfk_format pfk_format_text = {
    .name = "text",
    .family = &pfk_sample_family,
    .extensions = {".txt", ".proftext"},
    .keeps = PFK_KEEPS_SAMPLE_PROFILE,
    .keeps_in_directives = PFK_KEEPS_FLAGS | PFK_KEEPS_SYMBOLS,
    .read = pfk_text_read,
    .write = write_text,
    .unspellable = unspellable,
};
