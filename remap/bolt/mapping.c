/* Plans where an old function's counts go in a new one: by a copy, or by matching CFGs. */
#include "remap/bolt/mapping.h"

#include "model/bolt/fit.h"
#include "remap/bolt/cfg/virtual_inlining.h"

void pfk_mapper_free(pfk_mapper *mapper)
{
    pfk_chain_free(&mapper->chain);
    pfk_bolt_body_free(&mapper->body);
    pfk_counted_cfg_free(&mapper->cfg);
    pfk_name_parser_free(&mapper->parser);
    free(mapper->moved_counts.items);
    free(mapper->redirections.items);
    free(mapper->contributions.items);
    pfk_arena_free(&mapper->arena);
}

/*
 * A profile takes an indirect call with one target for direct, so the old callee's match may
 * overrule it.
 */
static pfk_version_symbol *new_callee_of(const pfk_build_pair *builds,
                                         const pfk_version_symbol *old, pfk_version_symbol *direct,
                                         bool is_copied)
{
    const pfk_program *program = builds->new.version.program;
    pfk_version_symbol *match = old ? old->match : NULL;
    bool is_doubtful = program->sampled && old && direct && (is_copied || direct->match);
    return !direct || is_doubtful ? match : direct;
}

static bool set_foreign_target(const pfk_build_pair *builds, const pfk_machine_transfer *call,
                               pfk_bolt_record *record)
{
    pfk_pool *pool = builds->profile->pool;
    *record = (pfk_bolt_record){record->from,         0,
                                record->count,        record->mispredictions,
                                .kind = record->kind, .from_foreign = record->from_foreign,
                                .to_foreign = true};
    record->target = call && call->callee
                         ? pfk_import_name(pool, builds->new.version.program->pool, call->callee)
                         : pfk_unknown_place(pool);
    return record->target;
}

/* For a callee that is no function of the new version. */
static bool redirect_to_nothing(const pfk_build_pair *builds, const pfk_version_symbol *old,
                                const pfk_machine_transfer *call, pfk_bolt_record *record)
{
    bool keeps_name =
        old ? pfk_stays_as_it_is(builds, old) || !pfk_code_of(&builds->old, old)->machine
            : !(builds->profile->flags & PFK_BLOCKS) ||
                  (builds->flags & PFK_BLOCKS && !(call && call->callee));
    return keeps_name || set_foreign_target(builds, call, record);
}

static bool base_of(pfk_mapper *mapper, const pfk_version_symbol *symbol, uint32_t *base)
{
    const pfk_interned *name = pfk_name_entry(symbol->pool, symbol->name);
    pfk_name_parts parts;
    bool ok = pfk_parse_name(&mapper->parser, name->bytes, name->size, &mapper->arena, &parts);
    *base = ok ? parts.base : 0;
    return ok;
}

/* Two functions that are in both versions stand in for each other only as overloads do. */
static bool note_redirection(pfk_mapper *mapper, pfk_version_symbol *old, pfk_version_symbol *new,
                             double calls)
{
    if (!old || !old->profiled || new == old->match ||
        pfk_code_of(&mapper->builds->old, old)->is_repeated)
        return true;
    uint32_t bases[2] = {0};
    if (old->match && new->match &&
        (!base_of(mapper, old, &bases[0]) || !base_of(mapper, new, &bases[1])))
        return false;
    return bases[0] != bases[1] ||
           pfk_vec_push(&mapper->redirections, (pfk_redirection){old, new, calls, PFK_NONE});
}

bool pfk_redirect_call(pfk_mapper *mapper, const pfk_machine_transfer *call, bool is_copied,
                       double calls, pfk_bolt_record *record)
{
    const pfk_build_pair *builds = mapper->builds;
    if (record->to_foreign && is_copied && !(builds->profile->flags & PFK_BLOCKS))
        return true;
    pfk_version_symbol *old =
        record->to_foreign ? NULL : pfk_profiled_symbol(builds, record->target);
    pfk_version_symbol *direct =
        call ? pfk_symbol_in(&builds->new, builds->new.version.program->pool, call->callee) : NULL;
    pfk_version_symbol *new = new_callee_of(builds, old, direct, is_copied);
    if (!new)
        return redirect_to_nothing(builds, old, call, record);
    bool is_same = old && new == old->match && pfk_code_of(&builds->old, old)->may_be_unchanged;
    if (new != direct && record->to && !is_same) {
        record->target = 0;
        return true;
    }
    record->to = new == direct && !(is_same && is_copied) ? call->callee_offset : record->to;
    record->entry = is_same ? record->entry : 0;
    record->to_foreign = false;
    record->target = pfk_new_name(builds, new);
    return record->target && note_redirection(mapper, old, new, calls);
}

/* BOLT's hash leaves out where jumps lead, so unless two ELF files tell, the profile has to fit. */
static pfk_mapping_kind kind_of(const pfk_build_pair *builds, const pfk_function_mapping *mapping)
{
    if (!mapping->new)
        return PFK_MAPPING_COPY;
    const pfk_machine_symbol *old = pfk_code_of(&builds->old, mapping->old);
    const pfk_machine_symbol *new = pfk_code_of(&builds->new, mapping->new);
    const pfk_bolt_record *culprit;
    if (pfk_may_be_unchanged(builds, old, new) &&
        (pfk_is_from_elf(old) || (!old->machine && !new->machine->is_simple) ||
         !pfk_misfit_of_body(new->machine, builds->profile->flags, old->profiled, &culprit)))
        return PFK_MAPPING_COPY;
    return pfk_has_blocks(old) && pfk_has_blocks(new) ? PFK_MAPPING_MATCH : PFK_MAPPING_ENTRY_ONLY;
}

bool pfk_plan_mapping(pfk_mapper *mapper, pfk_function_mapping *mapping)
{
    mapper->moved_counts.count = mapper->redirections.count = mapper->contributions.count = 0;
    mapping->kind = kind_of(mapper->builds, mapping);
    if ((mapping->kind == PFK_MAPPING_COPY && !pfk_copy_function(mapper, mapping)) ||
        (mapping->kind == PFK_MAPPING_MATCH &&
         !(pfk_match_graphs(&mapper->chain, mapping->old, mapping->new) &&
           pfk_project_chain(mapper))))
        return false;
    mapping->moved_count = (uint32_t)mapper->moved_counts.count;
    mapping->redirection_count = (uint32_t)mapper->redirections.count;
    mapping->contribution_count = (uint32_t)mapper->contributions.count;
    mapping->moved_counts = pfk_arena_copy(&mapper->arena, mapper->moved_counts.items,
                                           mapper->moved_counts.count * sizeof(pfk_moved_count));
    mapping->redirections = pfk_arena_copy(&mapper->arena, mapper->redirections.items,
                                           mapper->redirections.count * sizeof(pfk_redirection));
    mapping->contributions = pfk_arena_copy(&mapper->arena, mapper->contributions.items,
                                            mapper->contributions.count * sizeof(pfk_contribution));
    return mapping->moved_counts && mapping->redirections && mapping->contributions;
}
