/* Writing a program description. Functions are formatted in parallel, in pieces. */
#include "base/text/yaml_out.h"
#include "program/description/description.h"
#include "program/description/records.h"

enum {
    FUNCTIONS_PER_PIECE = 64
};

typedef struct writing {
    const pfk_program *program;
    bool *is_plain; /* by name id: a string that needs no quotes */
} writing;

static void put_name(pfk_buffer *out, const writing *w, uint32_t name)
{
    const pfk_interned *entry = pfk_name_entry(w->program->pool, name);
    if (w->is_plain[name])
        pfk_put_bytes(out, entry->bytes, entry->size);
    else if (entry->kind == PFK_NAME_GUID)
        pfk_put_yaml_number(out, pfk_name_guid(w->program->pool, name));
    else
        pfk_put_yaml_string(out, entry->bytes, entry->size);
}

static void put_name_with_key(pfk_buffer *out, const writing *w, uint32_t name)
{
    pfk_put_string(out, pfk_name_is_guid(w->program->pool, name) ? "guid: " : "name: ");
    put_name(out, w, name);
}

/* Nothing for 0. */
static inline void put_number(pfk_buffer *out, const char *key, uint64_t value)
{
    if (!value)
        return;
    pfk_put_string(out, key);
    pfk_put_yaml_number(out, value);
}

/* Without quotes, other tools would take "3.10" for the number 3.1. */
static inline void put_location(pfk_buffer *out, const char *before, pfk_location location)
{
    const char *quote = pfk_discriminator_of(location) ? "\"" : "";
    pfk_put_string(out, before);
    pfk_put_string(out, quote);
    pfk_put_location(out, location);
    pfk_put_string(out, quote);
}

static void put_callees(pfk_buffer *out, const writing *w, const pfk_site *site)
{
    for (size_t i = 0; i < site->callee_count; i++) {
        bool is_guid = pfk_name_is_guid(w->program->pool, site->callees[i]);
        if (i && is_guid == pfk_name_is_guid(w->program->pool, site->callees[i - 1])) {
            pfk_put_string(out, ", ");
        } else {
            pfk_put_string(out, i ? "]" : "");
            pfk_put_string(out, is_guid ? ", called-guids: [" : ", calls: [");
        }
        put_name(out, w, site->callees[i]);
    }
    if (site->callee_count)
        pfk_put_char(out, ']');
}

static void put_content(pfk_buffer *out, const pfk_site *site)
{
    pfk_fingerprint fingerprint = site->fingerprint;
    put_number(out, ", source-line: ", site->line);
    put_number(out, ", column: ", site->column);
    if (!(fingerprint.hash | fingerprint.code | fingerprint.columns))
        return;
    pfk_put_hex(out, ", fingerprint: ", fingerprint.hash, PFK_LOWER_HEX);
    pfk_put_hex(out, "/", fingerprint.code, PFK_LOWER_HEX);
    pfk_put_hex(out, "/", fingerprint.columns, PFK_LOWER_HEX);
}

static void put_sites(pfk_buffer *out, const writing *w, const pfk_body *body)
{
    for (size_t i = 0, edge = 0; i < body->site_count; i++) {
        const pfk_site *site = &body->sites[i];
        put_location(out, "\n  - {at: ", site->location);
        if (site->kind != (site->callee_count ? PFK_SITE_CALL : PFK_SITE_BLOCK)) {
            pfk_put_string(out, ", kind: ");
            pfk_put_string(out, pfk_site_kind_name(site->kind));
        }
        if (site->is_entry)
            pfk_put_string(out, ", entry: true");
        if (site->is_exit)
            pfk_put_string(out, ", exit: true");
        size_t first = edge;
        for (; edge < body->edge_count && body->edges[edge].from == i; edge++)
            put_location(out, edge == first ? ", next: [" : ", ",
                         body->sites[body->edges[edge].to].location);
        if (edge > first)
            pfk_put_char(out, ']');
        put_content(out, site);
        put_callees(out, w, site);
        pfk_put_char(out, '}');
    }
}

/* Listed flat, each with its depth, which keeps the size linear. */
static void put_instance(pfk_buffer *out, const writing *w, const pfk_instance *instance)
{
    pfk_put_number(out, "\n  - {depth: ", instance->depth);
    if (instance->called_at[PFK_BY_PROBE])
        put_location(out, ", at-probe: ", instance->called_at[PFK_BY_PROBE]);
    if (instance->called_at[PFK_BY_LINE])
        put_location(out, ", at-line: ", instance->called_at[PFK_BY_LINE]);
    put_number(out, ", size: ", instance->size);
    for (size_t i = 0; i < instance->range_count; i++) {
        pfk_put_hex(out, i ? ", 0x" : ", addresses: [0x", instance->ranges[i].start, PFK_LOWER_HEX);
        pfk_put_hex(out, ", 0x", instance->ranges[i].end, PFK_LOWER_HEX);
    }
    if (instance->range_count)
        pfk_put_char(out, ']');
    if (instance->depth) {
        pfk_put_string(out, ", ");
        put_name_with_key(out, w, instance->name);
    }
    pfk_put_char(out, '}');
}

/* Each line is written with the newline before it. */
static void put_function(pfk_buffer *out, const writing *w, const pfk_program_function *function)
{
    pfk_put_string(out, "\n- ");
    put_name_with_key(out, w, function->name);
    put_number(out, "\n  checksum: ", function->checksum);
    if (function->attributes)
        pfk_put_format(out, "\n  attributes: [%s]", pfk_attribute_name(function->attributes));
    if (function->file) {
        pfk_put_string(out, "\n  source-file: ");
        put_name(out, w, function->file);
    }
    put_number(out, "\n  source-line: ", function->line);
    if (function->lacks_lines)
        pfk_put_string(out, "\n  lacks-lines: true");
    for (int scheme = PFK_BY_PROBE; scheme >= PFK_BY_LINE; scheme--) {
        const pfk_body *body = &function->body[scheme];
        /* Even an empty list says that the program has the scheme. */
        if (!body->site_count &&
            !(function == w->program->functions.items && w->program->has[scheme]))
            continue;
        pfk_put_string(out, scheme == PFK_BY_PROBE ? "\n  probes:" : "\n  lines:");
        pfk_put_string(out, body->site_count ? "" : " []");
        put_sites(out, w, body);
    }
    if (function->instance_count)
        pfk_put_string(out, "\n  instances:");
    for (size_t i = 0; i < function->instance_count; i++)
        put_instance(out, w, &function->instances[i]);
}

/* Of an instrumented build, the graphs are listed instead of the functions. */
static size_t listed_count(const pfk_program *program)
{
    return program->cfgs.count ? program->cfgs.count : program->functions.count;
}

static void put_piece(void *context, unsigned worker, size_t piece, pfk_buffer *out)
{
    (void)worker;
    const writing *w = context;
    const pfk_program *program = w->program;
    size_t start = piece * FUNCTIONS_PER_PIECE;
    size_t end = PFK_MIN(start + FUNCTIONS_PER_PIECE, listed_count(program));
    if (!start) {
        pfk_put_format(out, "format: " PFK_DESCRIPTION_FORMAT "\nformat-version: %d\nhas-end: true",
                       PFK_DESCRIPTION_VERSION);
        pfk_put_string(out, program->fs_discriminators ? "\nfs-discriminators: true" : "");
        pfk_put_string(out, program->sampled ? "\nsampled: true" : "");
        pfk_put_string(out, program->is_unoptimised ? "\nunoptimised: true" : "");
        put_number(out, "\ngcc-version: ", program->gcc_version);
        pfk_put_string(out, end && !program->cfgs.count ? "\nfunctions:" : "\nfunctions: []");
    }
    if (program->cfgs.count)
        pfk_put_instrumentation(out, program, start, end);
    for (size_t i = start; !program->cfgs.count && i < end; i++)
        put_function(out, w, &program->functions.items[i]);
    if (end < start + FUNCTIONS_PER_PIECE)
        pfk_put_string(out, "\nend: true\n");
}

bool pfk_write_description(const pfk_program *program, pfk_output *output, unsigned threads,
                           pfk_error *err)
{
    writing w = {program, pfk_allocate(program->name_count + 1, sizeof *w.is_plain)};
    if (!w.is_plain)
        return pfk_fail_memory(err);
    for (uint32_t name = 1; name <= program->name_count; name++) {
        const pfk_interned *entry = pfk_name_entry(program->pool, name);
        w.is_plain[name] =
            entry->kind == PFK_NAME_STRING && pfk_yaml_is_plain(entry->bytes, entry->size);
    }
    bool ok = pfk_output_pieces(output, listed_count(program) / FUNCTIONS_PER_PIECE + 1,
                                pfk_thread_count(threads), put_piece, &w, err);
    free(w.is_plain);
    return ok;
}

bool pfk_program_write(const pfk_program *program, const char *path, unsigned threads,
                       pfk_error *err)
{
    if (program->profile_flags)
        return pfk_fail_with(err, PFK_REMEDY_SKIP_DESCRIPTION, PFK_E_MISMATCH,
                             "a description cannot hold the blocks and hashes of %s's profiles",
                             pfk_family_of(program->profile_flags)->name);
    pfk_output output;
    bool ok = pfk_output_open(&output, path, err) &&
              pfk_write_description(program, &output, threads, err) &&
              pfk_output_commit(&output, err);
    pfk_output_close(&output);
    return ok;
}
