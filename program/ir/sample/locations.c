/*
 * One walk over a function's instructions for each scheme. The sites of a block form a chain, and
 * blocks without a site are bridged by depth-first search. Edges of exceptions are left out, as
 * they are in a binary's graph.
 *
 * IR that has been optimised serves too: inlined code gives sites to its own function, and stands
 * in the caller's graph for the call.
 */
#include "program/ir/sample/locations.h"

#include "model/sample/record.h"
#include "model/suffixes.h"
#include "program/dwarf/discriminators.h"

enum {
    MAX_BRIDGED_BLOCKS = 1024 /* from one block; with more, the function gets no graph */
};

/* What one module says of a function; 0 if nothing. */
typedef struct pfk_ir_declaration {
    pfk_copy_rank rank;
    uint64_t checksum;
    uint32_t name, file, line;
} declaration;

typedef struct pfk_ir_block_ends {
    uint32_t first, last; /* sites; 0 if it has none */
    uint32_t visitor;     /* one more than the block whose search last reached it */
} block_ends;

/* The function that is being read, in one scheme. */
typedef struct walk {
    pfk_ir_locator *locator;
    const pfk_ir_function *function;
    uint32_t name;
    pfk_scheme scheme;
} walk;

static pfk_found_site *site_at(const walk *job, uint32_t site)
{
    return &job->locator->table.sites.items[site];
}

/* Interns the name that a subprogram does not have yet, and declares it. */
static bool declare(pfk_ir_locator *locator, pfk_ir_node *subprogram, uint32_t name)
{
    if (subprogram->name_id)
        return true;
    pfk_ir_node *file = pfk_ir_parsed(&locator->metadata, subprogram->file);
    file = file && file->name.size && !file->is_subprogram ? file : NULL;
    if (file && !file->name_id)
        file->name_id = pfk_ir_intern_string(locator->pool, file->name, &locator->name);
    subprogram->name_id =
        name ? name : pfk_ir_intern_name(locator->pool, subprogram->name, &locator->name);
    return subprogram->name_id && (!file || file->name_id) &&
           pfk_vec_push(&locator->declarations,
                        (declaration){locator->rank, 0, subprogram->name_id,
                                      file ? file->name_id : 0, subprogram->line});
}

/*
 * The site of a source location, and the name of its function. Both are 0 if it has none in this
 * scheme.
 */
static bool find_site(const walk *job, const pfk_ir_node *location, uint32_t discriminator,
                      uint32_t base, uint32_t *site, uint32_t *name)
{
    pfk_ir_locator *locator = job->locator;
    pfk_ir_node *subprogram = pfk_ir_subprogram_of(&locator->metadata, location);
    *site = *name = 0;
    if (!subprogram || (!subprogram->name_id && !subprogram->name.size))
        return true;
    if (!declare(locator, subprogram, 0))
        return false;
    *name = subprogram->name_id;
    pfk_location at =
        job->scheme == PFK_BY_LINE
            ? pfk_location_at((location->line - subprogram->line) & PFK_MAX_LINE, base)
            : pfk_location_at(pfk_probe_in(discriminator), 0);
    if (job->scheme == PFK_BY_LINE ? !subprogram->line : !at)
        return true;
    if (!(*site = pfk_find_site(&locator->table, job->scheme, *name, at)))
        return false;
    pfk_note_position(site_at(job, *site), locator->rank, location->line, location->column);
    return true;
}

static bool note_call(const walk *job, uint32_t site, pfk_site_kind kind, uint32_t callee)
{
    pfk_site *call = &site_at(job, site)->site;
    call->kind = PFK_MAX(call->kind, kind);
    return !callee || pfk_note_callee(&job->locator->table, site, callee);
}

/* `*site` is in the function `name`. Make it the site of the outermost call that leads there. */
static bool leave_inlinees(const walk *job, const pfk_ir_node *location, uint32_t name,
                           uint32_t *site)
{
    const pfk_ir_metadata *metadata = &job->locator->metadata;
    for (int depth = 0; location && location->inlined_at && depth < PFK_MAX_DEPTH; depth++) {
        if (*site)
            site_at(job, *site)->lacks_edges = true;
        location = pfk_ir_parsed(metadata, location->inlined_at);
        const pfk_ir_node *scope = pfk_ir_parsed(metadata, location->scope);
        uint32_t stored = scope ? scope->discriminator : 0;
        uint32_t callee = name;
        if (!find_site(job, location, stored,
                       pfk_decode_discriminator(PFK_LLVM_PREFIX_ENCODING, stored).base, site,
                       &name) ||
            (*site && !note_call(job, *site, PFK_SITE_CALL, callee)))
            return false;
    }
    return true;
}

/* The arguments are "i64 GUID, i64 ID, ...". */
static bool find_block_probe(const walk *job, pfk_ir_span arguments, uint32_t *site, uint32_t *name)
{
    pfk_ir_span tokens[5];
    for (size_t i = 0; i < PFK_COUNT_OF(tokens); i++)
        tokens[i] = pfk_ir_token(&arguments);
    const uint64_t *known =
        pfk_table_find(&job->locator->probed_names, 1, pfk_ir_integer(tokens[1]));
    uint64_t id = pfk_ir_integer(tokens[4]);
    *name = known ? (uint32_t)*known : 0;
    *site = 0;
    return !*name || !id || id > PFK_MAX_LINE ||
           (*site =
                pfk_find_site(&job->locator->table, PFK_BY_PROBE, *name, pfk_location_at(id, 0)));
}

/* `*site` becomes the one that stands for the instruction in the function's graph, or 0. */
static bool locate(const walk *job, const pfk_placed_instruction *code, uint32_t *site)
{
    pfk_ir_locator *locator = job->locator;
    uint32_t name;
    *site = 0;
    if (job->scheme == PFK_BY_LINE ? code->is_probe : !code->is_probe && !code->call)
        return true;
    if (!(code->is_probe
              ? find_block_probe(job, code->arguments, site, &name)
              : find_site(job, code->location, code->discriminator, code->base, site, &name)))
        return false;
    if (*site && code->call) {
        bool is_direct = code->call == PFK_IR_DIRECT_CALL;
        uint32_t callee =
            is_direct ? pfk_ir_intern_name(locator->pool, code->callee, &locator->name) : 0;
        if ((is_direct && !callee) ||
            !note_call(job, *site, is_direct ? PFK_SITE_CALL : PFK_SITE_INDIRECT_CALL, callee))
            return false;
    }
    if (!leave_inlinees(job, code->location, name, site))
        return false;
    if (*site && site_at(job, *site)->function != job->name) {
        site_at(job, *site)->lacks_edges = true;
        *site = 0;
    }
    return true;
}

/* As in a binary, only the first passage of a site in a block counts. */
static bool pass(const walk *job, uint32_t block, uint32_t site)
{
    pfk_ir_locator *locator = job->locator;
    block_ends *ends = &locator->ends.items[block];
    uint64_t place = locator->blocks_seen + block + 1;
    if (!site || site_at(job, site)->last_block == place)
        return true;
    site_at(job, site)->last_block = place;
    uint32_t previous = ends->last;
    ends->first = previous ? ends->first : site;
    ends->last = site;
    return !previous || pfk_note_edge(&locator->table, previous, site);
}

static bool pass_instructions(const walk *job)
{
    const pfk_placed_code *code = &job->locator->code;
    uint32_t probe = 0; /* of the current block, which gets its instructions' columns */
    for (size_t i = 0; i < code->instructions.count; i++) {
        const pfk_placed_instruction *instruction = &code->instructions.items[i];
        const pfk_ir_node *location = instruction->location;
        uint32_t site;
        if (!locate(job, instruction, &site) || !pass(job, instruction->block, site))
            return false;
        if (location && location->inlined_at)
            continue;
        probe = instruction->is_probe ? site : probe;
        if (probe && location)
            pfk_note_position(site_at(job, probe), job->locator->rank, location->line,
                              location->column);
    }
    return true;
}

/* Push the successors of a block. `from`, its last site or 0, becomes an exit if the block returns.
 */
static bool leave_block(const walk *job, uint32_t index, uint32_t from)
{
    const pfk_ir_module *module = job->locator->module;
    const pfk_ir_block *block = &module->blocks.items[job->function->first_block + index];
    if (!block->instruction_count)
        return true;
    pfk_ir_span terminator =
        module->instructions.items[block->first_instruction + block->instruction_count - 1].opcode;
    if (from && pfk_ir_is(terminator, "ret"))
        site_at(job, from)->site.is_exit = true;
    size_t count =
        PFK_MIN(block->successor_count, pfk_ir_is(terminator, "invoke") ? 1 : UINT32_MAX);
    for (size_t i = 0; i < count; i++)
        if (!pfk_vec_push(&job->locator->pending,
                          module->successors.items[block->first_successor + i].block -
                              job->function->first_block))
            return false;
    return true;
}

/* Link a site, or the function's start if it is 0, to the first sites of the pending blocks. */
static bool link_pending(const walk *job, uint32_t from, uint32_t visitor)
{
    pfk_ir_locator *locator = job->locator;
    for (size_t bridged = 0; locator->pending.count;) {
        uint32_t index = locator->pending.items[--locator->pending.count];
        block_ends *next = &locator->ends.items[index];
        if (next->visitor == visitor)
            continue;
        next->visitor = visitor;
        if (next->first && !from)
            site_at(job, next->first)->site.is_entry = true;
        else if (!next->first && from && ++bridged > MAX_BRIDGED_BLOCKS)
            site_at(job, from)->lacks_edges = true;
        else if (!(next->first ? pfk_note_edge(&locator->table, from, next->first)
                               : leave_block(job, index, from)))
            return false;
    }
    return true;
}

static bool walk_function(const walk *job, const pfk_ir_node *subprogram)
{
    pfk_ir_locator *locator = job->locator;
    uint32_t count = job->function->block_count;
    locator->ends.count = 0;
    if (!pfk_vec_reserve(&locator->ends, count))
        return false;
    memset(locator->ends.items, 0, count * sizeof(block_ends));
    /* The prologue has no instructions yet. Its line gives an inlined copy its entry count. */
    if (job->scheme == PFK_BY_LINE && subprogram->scope_line) {
        uint32_t site = pfk_find_site(
            &locator->table, PFK_BY_LINE, job->name,
            pfk_location_at((subprogram->scope_line - subprogram->line) & PFK_MAX_LINE, 0));
        if (!site || !pass(job, 0, site))
            return false;
    }
    bool ok = pass_instructions(job) && pfk_vec_push(&locator->pending, 0) &&
              link_pending(job, 0, count + 1);
    for (uint32_t i = 0; ok && i < count; i++) {
        uint32_t last = locator->ends.items[i].last;
        ok = !last || (leave_block(job, i, last) && link_pending(job, last, i + 1));
    }
    locator->blocks_seen += count;
    return ok;
}

static bool locate_function(pfk_ir_locator *locator, const pfk_ir_function *function)
{
    const pfk_ir_metadata *metadata = &locator->metadata;
    pfk_ir_node *subprogram = pfk_ir_debug_node(metadata, function->header);
    subprogram = subprogram && subprogram->is_subprogram ? subprogram : NULL;
    walk job = {locator, function,
                pfk_ir_intern_name(locator->pool, function->name, &locator->name)};
    /* A clone that the optimiser made has its original's profile. */
    if (job.name)
        job.name =
            pfk_function_of_symbol(locator->pool, pfk_name_entry(locator->pool, job.name)->bytes);
    if (!job.name || (subprogram && !declare(locator, subprogram, job.name)) ||
        !pfk_place_code(&locator->code, locator->module, metadata, function))
        return false;
    const pfk_ir_node *unit = subprogram ? pfk_ir_parsed(metadata, subprogram->unit) : NULL;
    locator->functions++;
    locator->unoptimised_functions += unit && unit->is_unoptimised;
    if (!function->block_count)
        return true;
    if (subprogram && subprogram->line && !walk_function(&job, subprogram))
        return false;
    job.scheme = PFK_BY_PROBE;
    return !locator->code.has_probes || walk_function(&job, subprogram);
}

/* Each is "!{i64 GUID, i64 CHECKSUM, !"name"}". */
static bool read_descriptors(pfk_ir_locator *locator)
{
    pfk_ir_span list = locator->metadata.probe_descriptors;
    for (pfk_ir_span token; (token = pfk_ir_token(&list)).size;) {
        const pfk_ir_node *node = pfk_ir_numbered_node(&locator->metadata, token);
        pfk_ir_span rest = node ? node->text : (pfk_ir_span){"", 0};
        pfk_ir_span tokens[10];
        for (size_t i = 0; i < PFK_COUNT_OF(tokens); i++)
            tokens[i] = pfk_ir_token(&rest);
        if (tokens[9].size <= 2 || *tokens[9].bytes != '"')
            continue;
        uint32_t name = pfk_ir_intern_name(locator->pool, tokens[9], &locator->name);
        uint64_t *by_guid = pfk_table_at(&locator->probed_names, 1, pfk_ir_integer(tokens[3]));
        if (!name || !by_guid ||
            !pfk_vec_push(&locator->declarations,
                          (declaration){locator->rank, pfk_ir_integer(tokens[6]), name}))
            return false;
        *by_guid = name;
    }
    return true;
}

/* Where modules disagree on an alias, the first name in order wins. */
static bool add_alias(pfk_ir_locator *locator, uint32_t alias, uint32_t name)
{
    uint64_t *known = alias && name ? pfk_table_at(&locator->aliases, alias, 0) : NULL;
    if (known && (!*known || pfk_compare_names(locator->pool, name, (uint32_t)*known) < 0))
        *known = name;
    return known;
}

/* "NAME = ... alias TYPE, ptr @FUNCTION": a constructor is called by one name, and counted by
 * another. */
static bool read_alias(pfk_ir_locator *locator, pfk_ir_span rest)
{
    pfk_ir_span alias = pfk_ir_token(&rest);
    pfk_ir_span token = pfk_ir_token(&rest);
    while (token.size && !pfk_ir_is(token, "alias") && !pfk_ir_is(token, "global") &&
           !pfk_ir_is(token, "constant"))
        token = pfk_ir_token(&rest);
    if (!pfk_ir_is(token, "alias"))
        return true;
    while (token.size && !pfk_ir_is(token, "@"))
        token = pfk_ir_token(&rest);
    token = pfk_ir_token(&rest);
    return !token.size ||
           add_alias(locator, pfk_ir_intern_name(locator->pool, alias, &locator->name),
                     pfk_ir_intern_name(locator->pool, token, &locator->name));
}

bool pfk_locate_ir_module(pfk_ir_locator *locator, const pfk_ir_module *module, uint32_t rank)
{
    locator->module = module;
    locator->rank = rank;
    free(locator->probed_names.entries);
    locator->probed_names = (pfk_table){0};
    bool ok = pfk_ir_index_metadata(&locator->metadata, module) && read_descriptors(locator);
    for (size_t i = 0; ok && i < module->globals.count; i++)
        ok = read_alias(locator, module->globals.items[i]);
    for (size_t i = 0; ok && i < module->functions.count; i++)
        ok = locate_function(locator, &module->functions.items[i]);
    return ok;
}

bool pfk_join_ir_locators(pfk_ir_locator *locator, const pfk_ir_locator *other)
{
    locator->functions += other->functions;
    locator->unoptimised_functions += other->unoptimised_functions;
    for (size_t i = 0; i < other->aliases.capacity; i++) {
        const pfk_table_entry *entry = &other->aliases.entries[i];
        if (entry->major && !add_alias(locator, (uint32_t)entry->major, (uint32_t)entry->value))
            return false;
    }
    return pfk_vec_append(&locator->declarations, other->declarations.items,
                          other->declarations.count) &&
           pfk_join_site_tables(&locator->table, &other->table);
}

static bool add_declarations(pfk_program *program, const pfk_ir_locator *locator)
{
    size_t count = locator->declarations.count;
    pfk_sort_item *order = pfk_allocate(count, sizeof *order);
    for (size_t i = 0; order && i < count; i++)
        order[i] = (pfk_sort_item){locator->declarations.items[i].rank, i};
    bool ok = order && pfk_sort(order, count);
    for (size_t i = 0; ok && i < count; i++) {
        const declaration *found = &locator->declarations.items[order[i].value];
        pfk_program_function *function = pfk_program_define(program, found->name);
        if ((ok = function) && !function->checksum)
            function->checksum = found->checksum;
        if (ok && !function->line && found->line) {
            function->line = found->line;
            function->file = found->file;
        }
    }
    free(order);
    return ok;
}

bool pfk_add_ir_locations(pfk_program *program, pfk_ir_locator *locator)
{
    if (!locator->functions)
        return true;
    for (size_t i = 0; i < locator->table.links.count; i++) {
        pfk_site_link *link = &locator->table.links.items[i];
        const uint64_t *name =
            link->is_edge ? NULL : pfk_table_find(&locator->aliases, link->other, 0);
        link->other = name ? (uint32_t)*name : link->other;
    }
    if (!add_declarations(program, locator) || !pfk_make_bodies(&locator->table, program, 1))
        return false;
    for (size_t i = 0; i < program->functions.count; i++) {
        pfk_program_function *function = &program->functions.items[i];
        function->lacks_lines = !function->line;
        /* Like a binary, it then states none: a remap would add them to a profile that fits. */
        if (function->line || function->checksum)
            function->attributes = 0;
    }
    program->is_unoptimised =
        program->has[PFK_BY_PROBE] && 2 * locator->unoptimised_functions > locator->functions;
    return true;
}

void pfk_ir_locator_free(pfk_ir_locator *locator)
{
    pfk_site_table_free(&locator->table);
    pfk_ir_metadata_free(&locator->metadata);
    pfk_placed_code_free(&locator->code);
    pfk_buffer_free(&locator->name);
    free(locator->declarations.items);
    free(locator->aliases.entries);
    free(locator->probed_names.entries);
    free(locator->ends.items);
    free(locator->pending.items);
}
