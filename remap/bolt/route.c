#include "remap/bolt/route.h"

#include "model/bolt/fit.h"
#include "remap/bolt/virtual_inlining.h"

void pfk_carrier_free(pfk_carrier *carrier)
{
    pfk_walk_free(&carrier->walk);
    pfk_bolt_body_free(&carrier->body);
    pfk_machine_flow_free(&carrier->flow);
    pfk_name_parser_free(&carrier->parser);
    free(carrier->loads.items);
    free(carrier->diversions.items);
    free(carrier->credits.items);
    pfk_arena_free(&carrier->arena);
}

/* A profile takes an indirect call with one target for direct, so its word counts for less. */
static pfk_version_symbol *heir_of(const pfk_builds *builds, const pfk_version_symbol *old,
                                   pfk_version_symbol *direct, bool is_copied)
{
    const pfk_program *program = builds->new.version.program;
    pfk_version_symbol *match = old ? old->match : NULL;
    bool is_doubtful = program->sampled && old && direct && (is_copied || direct->match);
    return !direct || is_doubtful ? match : direct;
}

static bool set_foreign_target(const pfk_builds *builds, const pfk_machine_transfer *call,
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
static bool redirect_to_nothing(const pfk_builds *builds, const pfk_version_symbol *old,
                                const pfk_machine_transfer *call, pfk_bolt_record *record)
{
    bool keeps_name =
        old ? pfk_stays_as_it_is(builds, old) || !pfk_code_of(&builds->old, old)->machine
            : !(builds->profile->flags & PFK_BLOCKS) ||
                  (builds->flags & PFK_BLOCKS && !(call && call->callee));
    return keeps_name || set_foreign_target(builds, call, record);
}

static bool base_of(pfk_carrier *carrier, const pfk_version_symbol *symbol, uint32_t *base)
{
    const pfk_interned *name = pfk_name_entry(symbol->pool, symbol->name);
    pfk_name_parts parts;
    bool ok = pfk_parse_name(&carrier->parser, name->bytes, name->size, &carrier->arena, &parts);
    *base = ok ? parts.base : 0;
    return ok;
}

/* Two functions that are in both versions stand in for each other only as overloads do. */
static bool divert(pfk_carrier *carrier, pfk_version_symbol *old, pfk_version_symbol *new,
                   double calls)
{
    if (!old || !old->profiled || new == old->match ||
        pfk_code_of(&carrier->builds->old, old)->is_repeated)
        return true;
    uint32_t bases[2] = {0};
    if (old->match && new->match &&
        (!base_of(carrier, old, &bases[0]) || !base_of(carrier, new, &bases[1])))
        return false;
    return bases[0] != bases[1] ||
           pfk_vec_push(&carrier->diversions, (pfk_diversion){old, new, calls, PFK_NONE});
}

bool pfk_redirect_call(pfk_carrier *carrier, const pfk_machine_transfer *call, bool is_copied,
                       double calls, pfk_bolt_record *record)
{
    const pfk_builds *builds = carrier->builds;
    if (record->to_foreign && is_copied && !(builds->profile->flags & PFK_BLOCKS))
        return true;
    pfk_version_symbol *old =
        record->to_foreign ? NULL : pfk_profiled_symbol(builds, record->target);
    pfk_version_symbol *direct =
        call ? pfk_symbol_in(&builds->new, builds->new.version.program->pool, call->callee) : NULL;
    pfk_version_symbol *new = heir_of(builds, old, direct, is_copied);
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
    return record->target && divert(carrier, old, new, calls);
}

/* BOLT's hash leaves out where jumps lead, so unless two ELF files tell, the profile has to fit. */
static pfk_route_kind kind_of(const pfk_builds *builds, const pfk_route *route)
{
    if (!route->new)
        return PFK_COPIED;
    const pfk_machine_symbol *old = pfk_code_of(&builds->old, route->old);
    const pfk_machine_symbol *new = pfk_code_of(&builds->new, route->new);
    const pfk_bolt_record *culprit;
    if (pfk_may_be_unchanged(builds, old, new) &&
        (pfk_is_from_elf(old) || (!old->machine && !new->machine->is_simple) ||
         !pfk_misfit_of_body(new->machine, builds->profile->flags, old->profiled, &culprit)))
        return PFK_COPIED;
    return pfk_has_blocks(old) && pfk_has_blocks(new) ? PFK_WALKED : PFK_LOST;
}

bool pfk_plan_route(pfk_carrier *carrier, pfk_route *route)
{
    carrier->loads.count = carrier->diversions.count = carrier->credits.count = 0;
    route->kind = kind_of(carrier->builds, route);
    if ((route->kind == PFK_COPIED && !pfk_copy_function(carrier, route)) ||
        (route->kind == PFK_WALKED &&
         !(pfk_walk_pair(&carrier->walk, route->old, route->new) && pfk_unload_walk(carrier))))
        return false;
    route->load_count = (uint32_t)carrier->loads.count;
    route->diversion_count = (uint32_t)carrier->diversions.count;
    route->credit_count = (uint32_t)carrier->credits.count;
    route->loads = pfk_arena_copy(&carrier->arena, carrier->loads.items,
                                  carrier->loads.count * sizeof(pfk_load));
    route->diversions = pfk_arena_copy(&carrier->arena, carrier->diversions.items,
                                       carrier->diversions.count * sizeof(pfk_diversion));
    route->credits = pfk_arena_copy(&carrier->arena, carrier->credits.items,
                                    carrier->credits.count * sizeof(pfk_credit));
    return route->loads && route->diversions && route->credits;
}
