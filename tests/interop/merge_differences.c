#include "tests/interop/merge_differences.h"

#include <profkit/profile.h>

static bool to_extbinary(const merge_case *run)
{
    return run->output == AS_EXTBINARY;
}

static bool has_hashes(const merge_case *run)
{
    return run->any_storage & STORE_MD5;
}

static bool is_stored_with(const merge_case *run, unsigned storage)
{
    return to_extbinary(run) && (run->storage | run->any_storage) & storage;
}

static bool keeps_contexts(const merge_case *run)
{
    return run->program.contexts && run->layout == SAME_LAYOUT;
}

static bool flattens_inlinees(const merge_case *run)
{
    return run->layout == FLAT && !run->program.contexts;
}

static bool masks(const merge_case *run)
{
    return run->fs_bits < 32 && run->program.fs;
}

static bool nests(const merge_case *run)
{
    return run->layout == NEST && run->program.contexts;
}

static bool may_have_attributes(const merge_case *run)
{
    return run->facts.attributes || (nests(run) && strstr(run->other_options, "merged-base"));
}

/* What LLVM does wrong, or leaves to chance. */

static bool hash_table_orders_metadata(const merge_case *run)
{
    return to_extbinary(run) && (run->program.probes || keeps_contexts(run) ||
                                 run->facts.attributes & PFK_SHOULD_INLINE);
}

static bool deflate_streams_vary(const merge_case *run)
{
    return is_stored_with(run, STORE_COMPRESSED);
}

static bool first_checksum_wins(const merge_case *run)
{
    return run->inputs->recipe.stale_checksum && run->input_count > 1;
}

static bool first_attributes_win(const merge_case *run)
{
    return run->program.attributes == MIXED &&
           (run->input_count > 1 || run->layout || run->renames || masks(run));
}

static bool last_text_decides_preinlined(const merge_case *run)
{
    for (size_t i = 0; i < run->input_count; i++)
        if (run->facts.attributes & ~run->inputs[i].facts.attributes & PFK_SHOULD_INLINE)
            return true;
    return false;
}

static bool extbinary_drops_attributes(const merge_case *run)
{
    return to_extbinary(run) && may_have_attributes(run) && !keeps_contexts(run) &&
           !(run->facts.attributes & PFK_SHOULD_INLINE);
}

static bool raw_drops_attributes_and_vtables(const merge_case *run)
{
    bool is_refused = run->program.probes || keeps_contexts(run) || has_hashes(run);
    return run->output == AS_RAW && !is_refused && (may_have_attributes(run) || run->facts.vtables);
}

static bool raw_turns_hashes_into_names(const merge_case *run)
{
    return run->output == AS_RAW && has_hashes(run);
}

static bool storage_is_not_inherited(const merge_case *run)
{
    return to_extbinary(run) && (run->any_storage || run->facts.vtables);
}

static bool vtable_flag_outlives_vtables(const merge_case *run)
{
    return to_extbinary(run) && run->facts.vtables && !(run->storage & STORE_VTABLES) &&
           (run->keep.pattern || run->drop.pattern || run->trims_cold || run->size_percent);
}

static bool names_and_hashes_stay_apart(const merge_case *run)
{
    return has_hashes(run) && !(run->all_storage & STORE_MD5);
}

static bool hashes_are_not_renamed(const merge_case *run)
{
    return has_hashes(run) && run->renames;
}

/* Inlinees are taken off a total in the order of their names, which matters if it runs out. */
static bool hashes_sort_unlike_names(const merge_case *run)
{
    return (names_and_hashes_stay_apart(run) || hashes_are_not_renamed(run)) &&
           flattens_inlinees(run) && run->program.loose_totals;
}

static bool filters_miss_hashed_frames(const merge_case *run)
{
    return has_hashes(run) && run->program.contexts && (run->keep.pattern || run->drop.pattern);
}

static bool hashing_loses_unique_flag(const merge_case *run)
{
    return is_stored_with(run, STORE_MD5) && run->program.unique_names;
}

static bool renaming_strips_the_profile(const merge_case *run)
{
    const program_traits *program = &run->program;
    return run->renames &&
           (program->contexts || program->probes || run->facts.attributes || run->facts.vtables);
}

static bool renaming_masks_plain_discriminators(const merge_case *run)
{
    return run->renames && run->fs_bits < 32 && !run->program.fs;
}

static bool split_layout_has_no_contexts(const merge_case *run)
{
    return is_stored_with(run, STORE_SPLIT) && keeps_contexts(run);
}

static bool flat_line_clears_attributes(const merge_case *run)
{
    return run->output == AS_TEXT && run->storage & STORE_SPLIT && may_have_attributes(run);
}

static bool metadata_is_not_masked(const merge_case *run)
{
    return masks(run) && run->facts.inlinees && (run->program.probes || run->facts.attributes);
}

static bool text_repeats_or_drops_vtables(const merge_case *run)
{
    return run->output == AS_TEXT && run->facts.vtables && nests(run);
}

static bool flattening_keeps_first_vtables(const merge_case *run)
{
    return flattens_inlinees(run) && run->facts.vtables;
}

static bool flattening_replaces_heads(const merge_case *run)
{
    return flattens_inlinees(run) && run->facts.with_heads;
}

static bool flattening_counts_marked_twice(const merge_case *run)
{
    return flattens_inlinees(run) && run->facts.marked;
}

static bool adding_contexts_loses_attributes(const merge_case *run)
{
    return run->program.contexts && run->facts.attributes &&
           (run->layout == FLAT || run->merges_cold);
}

static bool cold_options_hit_plain_profiles(const merge_case *run)
{
    return *run->cold_options && !run->program.contexts;
}

static bool summary_total_wraps(const merge_case *run)
{
    return run->inputs->weight > UINT32_MAX && run->output != AS_TEXT;
}

static bool empty_results_pass(const merge_case *run)
{
    return run->keep.pattern || run->drop.pattern || run->trims_cold;
}

#define DIFFERENCE(condition, allowed) {#condition, condition, allowed}

static const struct {
    const char *name;
    bool (*applies)(const merge_case *run);
    unsigned allowed;
} differences[] = {
    DIFFERENCE(hash_table_orders_metadata, METADATA_ORDER),
    DIFFERENCE(deflate_streams_vary, OTHER_BYTES),
    DIFFERENCE(first_checksum_wins, STALE_FUNCTION | OTHER_SUMMARY),
    DIFFERENCE(first_attributes_win, MORE_ATTRIBUTES),
    DIFFERENCE(last_text_decides_preinlined, PREINLINED_FLAG | MORE_ATTRIBUTES),
    DIFFERENCE(extbinary_drops_attributes, MORE_ATTRIBUTES),
    DIFFERENCE(raw_drops_attributes_and_vtables, ALLOW_LOSS),
    DIFFERENCE(raw_turns_hashes_into_names, HASHES_REFUSED),
    DIFFERENCE(storage_is_not_inherited, ASK_FOR_INPUT_STORAGE),
    DIFFERENCE(vtable_flag_outlives_vtables, OTHER_BYTES),
    DIFFERENCE(names_and_hashes_stay_apart, GIVE_HASHED | OTHER_BYTES),
    DIFFERENCE(hashes_are_not_renamed, GIVE_RENAMED | OTHER_BYTES),
    DIFFERENCE(hashes_sort_unlike_names, OTHER_TOTALS),
    DIFFERENCE(filters_miss_hashed_frames, GIVE_HASHED_FILTERS),
    DIFFERENCE(hashing_loses_unique_flag, UNIQUE_NAMES_FLAG),
    DIFFERENCE(renaming_strips_the_profile, GIVE_RENAMED),
    DIFFERENCE(renaming_masks_plain_discriminators, GIVE_RENAMED),
    DIFFERENCE(split_layout_has_no_contexts, OMIT_SPLIT | OTHER_BYTES),
    DIFFERENCE(flat_line_clears_attributes, OMIT_SPLIT | OTHER_BYTES),
    DIFFERENCE(metadata_is_not_masked, GIVE_MASKED),
    DIFFERENCE(text_repeats_or_drops_vtables, ASK_FOR_EXTBINARY | MORE_ATTRIBUTES),
    DIFFERENCE(flattening_keeps_first_vtables, MORE_VTABLES),
    DIFFERENCE(flattening_replaces_heads, MEASURED_HEADS),
    DIFFERENCE(flattening_counts_marked_twice, MARKED_FUNCTIONS | OTHER_SUMMARY),
    DIFFERENCE(adding_contexts_loses_attributes, MORE_ATTRIBUTES),
    DIFFERENCE(cold_options_hit_plain_profiles, OMIT_COLD),
    DIFFERENCE(summary_total_wraps, OTHER_SUMMARY),
    DIFFERENCE(empty_results_pass, ALLOW_EMPTY),
};

allowances allowances_for(const merge_case *run)
{
    allowances found = {0, ""};
    for (size_t i = 0; i < PFK_COUNT_OF(differences); i++) {
        if (differences[i].applies(run)) {
            found.set |= differences[i].allowed;
            found.reasons = formatted("%s %s", found.reasons, differences[i].name);
        }
    }
    return found;
}
