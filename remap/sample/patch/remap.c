/*
 * pfk_remap_by_patch(). The old program says where each function begins, so an offset in the
 * profile is a line of a file. The patch says where that line and the function's first one are now,
 * which gives the new offset. The plans that result are carried out as in any other remap.
 */
#include "model/change.h"
#include "model/sample/gcov_notes.h"
#include "remap/identity.h"
#include "remap/sample/collect.h"
#include "remap/sample/fit.h"
#include "remap/sample/patch/definitions.h"
#include "remap/sample/patch/sources.h"
#include "remap/sample/patch/symbols.h"
#include "remap/sample/statistics.h"
#include "remap/sample/transfer.h"

enum {
    MAX_HELPERS = 16,        /* that are tried for one function */
    HELPER_CALL_MARGIN = 32, /* lines by which a function may have grown above such a call */
};

typedef struct patch_remap {
    const pfk_patch *patch;
    const pfk_program *program;
    const pfk_patch_file **files; /* by the id of a source's name */
    pfk_respelling respelling;
    pfk_added_definitions definitions;
    pfk_pool *new_names;
    pfk_buffer name;
    pfk_remapping remapping;
} patch_remap;

/* A function whose file is in the patch. */
typedef struct patched_function {
    const pfk_patch *patch;
    const pfk_patch_file *file;
    uint32_t line;
    pfk_line_fate start; /* of that line; without a file if the function was deleted */
} patched_function;

/* 0 for code without a line. */
static uint32_t line_of(const patched_function *function, const pfk_anchor *anchor)
{
    uint32_t offset = pfk_line_of(anchor->location);
    if (!pfk_is_above_start(anchor))
        return function->line + offset;
    uint32_t distance = PFK_MAX_LINE + 1 - offset;
    return distance < function->line ? function->line - distance : 0;
}

/* Without a file if the line is no longer part of the function. */
static pfk_line_fate fate_of(const patched_function *function, const pfk_anchor *anchor)
{
    uint32_t line = line_of(function, anchor);
    if (!line)
        return (pfk_line_fate){function->start.file};
    pfk_line_fate fate = pfk_follow_line(function->patch, function->file, line);
    int64_t offset = (int64_t)fate.number - function->start.number;
    bool is_inside =
        pfk_is_above_start(anchor) ? offset < 0 : offset >= 0 && offset <= PFK_MAX_LINE / 2;
    fate.file = fate.file == function->start.file && is_inside ? fate.file : NULL;
    return fate;
}

/*
 * If the function's first line was rewritten beyond recognition, it is taken to keep its distance
 * from the first line of the body that remains where it was.
 */
static pfk_line_fate estimate_start(const patched_function *function, const pfk_variant *old)
{
    for (size_t i = 0; i < old->anchor_count && !pfk_is_above_start(&old->anchors[i]); i++) {
        uint32_t offset = pfk_line_of(old->anchors[i].location);
        pfk_line_fate fate =
            pfk_follow_line(function->patch, function->file, function->line + offset);
        if (fate.file && fate.old_text == fate.new_text && fate.number > offset)
            return (pfk_line_fate){fate.file, fate.number - offset};
    }
    return (pfk_line_fate){0};
}

/* Without a file if the patch does not change the function's. */
static patched_function locate(const patch_remap *job, const pfk_version_symbol *symbol)
{
    const pfk_program_function *code = symbol->function;
    if (!code || !code->line || !job->files[code->file])
        return (patched_function){0};
    patched_function function = {job->patch, job->files[code->file], code->line};
    function.start = pfk_follow_line(job->patch, function.file, code->line);
    if (!function.start.file)
        function.start = estimate_start(&function, symbol->variant);
    return function;
}

static bool keeps_most_lines(const patched_function *function, const pfk_variant *old)
{
    size_t kept = 0;
    for (size_t i = 0; i < old->anchor_count; i++)
        kept += fate_of(function, &old->anchors[i]).file != NULL;
    return 2 * kept >= old->anchor_count;
}

/* NULL for a hash. */
static const char *spelling_of(const pfk_version_symbol *symbol)
{
    return pfk_public_name(symbol->pool, symbol->name).string;
}

/* Give the symbol its match in the new version, unless the function is gone. */
static bool add_new_symbol(patch_remap *job, pfk_version_symbol *old)
{
    patched_function function = locate(job, old);
    const char *name = spelling_of(old);
    /* A function that takes the place of a deleted one is not that one renamed. */
    if (function.file &&
        (!function.start.file || (name && pfk_line_loses_name(function.start, name) &&
                                  !keeps_most_lines(&function, old->variant))))
        return true;
    pfk_version_symbol *new =
        pfk_add_version_symbol(&job->remapping.new, old->pool, old->name, true);
    if (!new)
        return false;
    old->match = new;
    new->match = old;
    if (name)
        pfk_respell(&job->respelling, name, function.start, &job->name);
    if (job->name.failed)
        return false;
    if (!name || !strcmp(name, job->name.data)) {
        old->same_name = new;
        new->same_name = old;
        new->profile_name = old->profile_name;
        return true;
    }
    new->pool = job->new_names;
    new->name = pfk_intern_string(job->new_names, job->name.data, job->name.size);
    return new->name;
}

/* Whether an edited line no longer names the callee, by its old name or its new one. */
static bool loses_call(pfk_line_fate fate, const pfk_version_symbol *callee)
{
    const char *name = spelling_of(callee);
    pfk_line_fate backwards = {.old_text = fate.new_text, .new_text = fate.old_text};
    return name && pfk_line_loses_name(fate, name) &&
           (!callee->match || callee->same_name ||
            !pfk_line_loses_name(backwards, spelling_of(callee->match)));
}

/* The frames of a plan: the function, and the helpers that were split out of it. */
typedef struct helper_frames {
    pfk_virtual_frame items[MAX_HELPERS + 1];
    const pfk_added_definition *definitions[MAX_HELPERS + 1];
    uint32_t count;
    uint32_t reach; /* how far below the function's start a helper's call may be */
} helper_frames;

/* Give a definition the next frame if it is new and the function calls it. False for lack of
 * memory. */
static bool add_helper(patch_remap *job, const patched_function *function,
                       const pfk_added_definition *helper, helper_frames *frames)
{
    uint32_t index = frames->count++;
    frames->definitions[index] = helper;
    frames->items[index] = (pfk_virtual_frame){0};
    uint32_t call = pfk_find_added_call(job->patch, function->start, frames->reach, helper->name);
    if (!call || pfk_interner_find(&job->program->pool->names, PFK_NAME_STRING, helper->name.text,
                                   helper->name.size))
        return true;
    struct helper_call {
        pfk_version_symbol symbol;
        pfk_variant variant;
        pfk_anchor anchor;
    } *made = pfk_arena_allocate(&job->remapping.planner.arena, sizeof *made);
    if (!made)
        return false;
    *made = (struct helper_call){
        {job->new_names, pfk_intern_string(job->new_names, helper->name.text, helper->name.size)},
        {&made->symbol},
        {pfk_location_at((call - function->start.number) & PFK_MAX_LINE, 0)},
    };
    frames->items[index] = (pfk_virtual_frame){&made->variant, &made->anchor, .depth = 1};
    return made->symbol.name;
}

/* If a line now lies under the definition of a helper, send it there. False for lack of memory. */
static bool follow_into_helper(patch_remap *job, const patched_function *function,
                               const pfk_anchor *anchor, helper_frames *frames, pfk_line_fate *fate,
                               pfk_destination *to)
{
    if (pfk_is_above_start(anchor) || !pfk_line_of(anchor->location))
        return true;
    pfk_line_fate line = pfk_follow_line(job->patch, function->file, line_of(function, anchor));
    const pfk_added_definition *helper = pfk_definition_above(job->patch, &job->definitions, line);
    if (!helper || (fate->file && (uint32_t)helper->place <= function->start.number))
        return true;
    uint32_t index = 1;
    while (index < frames->count && frames->definitions[index] != helper)
        index++;
    if (index > MAX_HELPERS)
        return true;
    if (index == frames->count && !add_helper(job, function, helper, frames))
        return false;
    if (frames->items[index].variant) {
        *fate = line;
        *to = (pfk_destination){
            pfk_location_at((line.number - (uint32_t)helper->place) & PFK_MAX_LINE,
                            pfk_discriminator_of(anchor->location)),
            index};
    }
    return true;
}

static bool plan_function(patch_remap *job, const pfk_version_symbol *symbol)
{
    patched_function function = locate(job, symbol);
    const pfk_variant *old = symbol->variant;
    if (!function.file || !symbol->match)
        return true;
    pfk_plan *plan = pfk_add_plan(&job->remapping.planner, old, symbol->match->variant);
    if (!plan)
        return false;
    /* Only where names are not mangled does a helper's definition give its symbol. */
    bool finds_helpers = spelling_of(symbol) && !pfk_is_mangled(spelling_of(symbol));
    helper_frames frames = {{*plan->new_frames}, .count = 1};
    for (size_t i = 0; i < old->anchor_count && !pfk_is_above_start(&old->anchors[i]); i++)
        frames.reach = pfk_line_of(old->anchors[i].location) + HELPER_CALL_MARGIN;
    for (size_t i = 0, kept = 0; i < old->anchor_count; i++) {
        const pfk_anchor *anchor = &old->anchors[i];
        pfk_line_fate fate = fate_of(&function, anchor);
        pfk_destination to = {pfk_location_at((fate.number - function.start.number) & PFK_MAX_LINE,
                                              pfk_discriminator_of(anchor->location))};
        if (finds_helpers && !follow_into_helper(job, &function, anchor, &frames, &fate, &to))
            return false;
        plan->changes |= line_of(&function, anchor) &&
                         (!fate.file || to.frame || to.location != anchor->location);
        if (!fate.file)
            continue;
        plan->confidence = (float)++kept / (float)old->anchor_count;
        plan->anchors[i].to = to;
        for (size_t k = anchor->first_call; k < anchor->first_call + anchor->call_count; k++)
            if (!loses_call(fate, old->calls[k].callee))
                plan->calls[k] = (pfk_call_move){to, old->calls[k].callee->match};
    }
    plan->new_frames = pfk_arena_copy(&job->remapping.planner.arena, frames.items,
                                      frames.count * sizeof *frames.items);
    return plan->new_frames;
}

static bool plan_all(patch_remap *job, const pfk_profile *profile)
{
    pfk_code_version *old = &job->remapping.old;
    pfk_code_version *new = &job->remapping.new;
    *old = (pfk_code_version){job->program, PFK_BY_LINE,
                              pfk_location_mask(profile, job->program, NULL)};
    bool ok = pfk_collect_version(old, profile) &&
              pfk_find_respellings(&job->respelling, job->patch, job->program, job->files) &&
              pfk_list_added_definitions(job->patch, &job->definitions) &&
              (new->symbols = pfk_allocate(old->symbol_count, sizeof *new->symbols));
    for (size_t i = 0; ok && i < old->symbol_count; i++)
        ok = !old->symbols[i].profile_name || add_new_symbol(job, &old->symbols[i]);
    for (size_t i = 0; ok && i < old->symbol_count; i++)
        ok = plan_function(job, &old->symbols[i]);
    return ok;
}

static bool check_inputs(const pfk_profile *profile, const pfk_program *program, pfk_error *err)
{
    if (profile->family != &pfk_sample_family || profile->flags & PFK_PROBES)
        return pfk_fail(err, PFK_E_MISMATCH,
                        "a patch can remap only a sample profile of source lines; %s",
                        profile->family == &pfk_sample_family
                            ? "this one counts pseudo probes, whose new ids and checksums only the "
                              "compiler knows. Give the new version's LLVM IR as the program"
                            : "for this kind, give the new version as the program");
    if (!program)
        return pfk_fail_with(err, PFK_REMEDY_GIVE_OLD_PROGRAM, PFK_E_ARGUMENT,
                             "a patch needs the old program, which says where functions begin");
    bool has_sources = false;
    for (size_t i = 0; !has_sources && i < program->functions.count; i++)
        has_sources = program->functions.items[i].file && program->functions.items[i].line;
    if (!has_sources)
        return pfk_fail(
            err, PFK_E_MISMATCH,
            "the old program does not say where in the source its functions begin; give "
            "the binary with its debug information, or its description");
    return pfk_check_scheme(profile, program, "old program", err) &&
           pfk_check_old_program(profile, program, program, err);
}

static bool remap(pfk_profile *profile, const pfk_patch *patch, const pfk_remap_options *options,
                  pfk_remap_report *report, pfk_error *err)
{
    const pfk_program *program = options->old_program;
    patch_remap job = {
        patch,
        program,
        pfk_allocate_zeroed(pfk_interner_end(&program->pool->names), sizeof(pfk_patch_file *)),
        .new_names = pfk_pool_new(),
        .remapping.keeps_missing = options->keep_missing,
        .remapping.changes = options->changes,
    };
    pfk_planner_init(&job.remapping.planner, PFK_BY_LINE, (pfk_plan_assumptions){.compiled = true});
    pfk_mark_for_gcc(profile, program->gcc_version);
    bool ok =
        ((job.files && job.new_names) || pfk_fail_memory(err)) &&
        pfk_find_patched_sources(patch, program, job.files, err) &&
        ((plan_all(&job, profile) && pfk_transfer(&job.remapping, profile, options->threads) &&
          pfk_make_report(&job.remapping, profile, report)) ||
         pfk_fail_memory(err));
    pfk_remapping_free(&job.remapping);
    pfk_respelling_free(&job.respelling);
    pfk_buffer_free(&job.name);
    free(job.definitions.items);
    pfk_pool_release(job.new_names);
    free(job.files);
    return ok;
}

bool pfk_remap_by_patch(pfk_profile *profile, const pfk_patch *patch,
                        const pfk_remap_options *options, pfk_remap_report *report, pfk_error *err)
{
    pfk_transaction change;
    return check_inputs(profile, options ? options->old_program : NULL, err) &&
           pfk_begin_change(&change, profile, err) &&
           pfk_end_change(&change, remap(profile, patch, options, report, err));
}
