#include "tests/interop/merge_case.h"

#include "tests/support/shell.h"

#include <inttypes.h>

#define PICK(random, ...)                                                                          \
    ((const char *[]){                                                                             \
        __VA_ARGS__})[random_below(random, PFK_COUNT_OF(((const char *[]){__VA_ARGS__})))]

static bool one_in(uint64_t *random, uint64_t count)
{
    return !random_below(random, count);
}

char *storage_options(unsigned storage)
{
    return formatted("%s%s%s%s%s", storage & STORE_MD5 ? " --use-md5" : "",
                     storage & STORE_COMPRESSED ? " --compress-all-sections" : "",
                     storage & STORE_PARTIAL ? " --gen-partial-profile" : "",
                     storage & STORE_SPLIT ? " --split-layout" : "",
                     storage & STORE_VTABLES ? " --extbinary-write-vtable-type-prof" : "");
}

static unsigned random_storage(uint64_t *random, uint64_t rarity)
{
    unsigned storage = 0;
    for (unsigned bit = 1; bit <= STORE_VTABLES; bit <<= 1)
        storage |= one_in(random, rarity) ? bit : 0;
    return storage;
}

static void choose_program(uint64_t *random, program_traits *program)
{
    program->contexts = random_below(random, 5) < 2;
    program->probes = random_below(random, 5) < 2;
    program->fs = one_in(random, 4);
    program->vtables = one_in(random, 5);
    program->unique_names = one_in(random, 5);
    program->loose_totals = one_in(random, 4);
    if (one_in(random, 2))
        program->attributes = (attribute_style)(1 + random_below(random, 3));
    program->marks = !program->contexts && one_in(random, 2) &&
                     (program->attributes == AGREEING || program->attributes == AGREEING_INLINING);
}

/* An encoding in which LLVM keeps all of the profile. */
static encoding choose_encoding(uint64_t *random, const program_traits *program,
                                uint32_t attributes)
{
    bool is_plain = !program->contexts && !program->probes && !program->vtables && !attributes;
    if (one_in(random, 3) || (attributes && !(attributes & 2) && !program->contexts))
        return AS_TEXT;
    return is_plain && one_in(random, 2) ? AS_RAW : AS_EXTBINARY;
}

static void choose_storage(uint64_t *random, const merge_case *run, bool md5, case_input *input)
{
    input->storage = random_storage(random, 10) & (STORE_COMPRESSED | STORE_PARTIAL | STORE_SPLIT);
    if (run->program.contexts)
        input->storage &= ~(unsigned)STORE_SPLIT; /* LLVM could not read that back */
    input->storage |= (md5 ? STORE_MD5 : 0) | (input->facts.vtables ? STORE_VTABLES : 0);
    input->symbols = one_in(random, 4);
}

static void note_input(merge_case *run, const case_input *input)
{
    run->facts.attributes |= input->facts.attributes;
    run->facts.inlinees |= input->facts.inlinees;
    run->facts.vtables |= input->facts.vtables;
    run->facts.with_heads |= input->facts.with_heads;
    run->facts.marked |= input->facts.marked;
    run->any_storage |= input->storage;
    run->all_storage &= input->storage;
}

static void choose_inputs(uint64_t *random, merge_case *run)
{
    bool md5 = one_in(random, 6);
    bool stale = run->program.probes && one_in(random, 10);
    run->input_count = 1 + random_below(random, MAX_INPUTS);
    run->all_storage = ~0U;
    for (size_t i = 0; i < run->input_count; i++) {
        case_input *input = &run->inputs[i];
        input->recipe = (text_recipe){next_random(random), stale ? i + 1 : 0};
        text_recipe renamed = input->recipe;
        renamed.renamed = run->renamed;
        profile_text(&run->program, &renamed, &input->facts);
        input->encoding = choose_encoding(random, &run->program, input->facts.attributes);
        if (input->encoding == AS_EXTBINARY)
            choose_storage(random, run, md5, input);
        input->naming = (unsigned)random_below(random, 4);
        input->weight = 1;
        if (input->naming != AS_OPERAND && one_in(random, 2))
            input->weight = 1 + random_below(random, 1000);
        note_input(run, input);
    }
    if (one_in(random, 12))
        run->intruder = one_in(random, 4) ? INPUT_OF_ANOTHER_KIND : UNREADABLE_INPUT;
    run->skips_bad_inputs = !one_in(random, run->intruder ? 4 : 1) || one_in(random, 10);
}

/* Renames stay within a family, so they bring no two versions together. */
static void choose_renames(uint64_t *random, merge_case *run)
{
    for (unsigned i = 0; i < ALL_NAMES; i++)
        run->renamed[i] = i;
    run->renames = one_in(random, 5);
    char *rules = "# old new\n\nabsent unused\n";
    for (unsigned i = 0; run->renames && i < USED_NAMES; i++) {
        if (!one_in(random, 3))
            continue;
        run->renamed[i] = (i + FAMILIES * (1 + (unsigned)random_below(random, 2))) % STALE_NAME;
        const char *old_name = function_name(&run->program, i);
        rules =
            formatted("%s%s %s\n", rules, old_name, function_name(&run->program, run->renamed[i]));
        if (one_in(random, 8))
            rules = formatted("%s%s overruled\n", rules, old_name);
    }
    write_file("renames", rules);
}

static void choose_cold(uint64_t *random, merge_case *run)
{
    run->cold_options = "";
    if (!one_in(random, run->program.contexts ? 2 : 12))
        return;
    run->merges_cold = !one_in(random, 3);
    run->trims_cold = !run->merges_cold || one_in(random, 2);
    const char *threshold =
        PICK(random, " --profile-summary-cold-count=30", " --profile-summary-cold-count=5000", "",
             " --profile-summary-cutoff-cold=990000", " --profile-summary-cutoff-cold=750000",
             " --profile-summary-cold-count=0");
    /* The samples of the other versions, which LLVM drops, would move a computed threshold. */
    if (run->inputs->recipe.stale_checksum)
        threshold = " --profile-summary-cold-count=300";
    run->cold_options =
        formatted("%s%s%s%s", run->merges_cold ? " --sample-merge-cold-context" : "",
                  run->trims_cold ? " -sample-trim-cold-context=true" : "", threshold,
                  PICK(random, "", "", " --sample-frame-depth-for-cold-context=2",
                       " --sample-frame-depth-for-cold-context 3"));
}

static case_filter choose_filter(uint64_t *random, const merge_case *run)
{
    if (!one_in(random, 7))
        return (case_filter){0};
    /* No other pattern means the same of a name and of its hash. */
    if (run->any_storage & STORE_MD5 || one_in(random, 3))
        return (case_filter){
            function_name(&run->program, (unsigned)random_below(random, USED_NAMES)), true};
    return (case_filter){PICK(random, "^_Z", "_[a-f]$", "main|Run\\.cold", ":2\\.[0-9]+ @ ", "@",
                              "^[^@]*$", "(get|step).*_[[:lower:]]", "e{1,2}[pt]", "a.*a.*a",
                              "^main_a$|^_Z4|lan_d$")};
}

static const char *choose_other_options(uint64_t *random, const merge_case *run)
{
    char *options = "";
    if (one_in(random, run->layout == NEST ? 2 : 20))
        options = " --generate-merged-base-profiles";
    if (one_in(random, 6))
        options = formatted("%s --prof-sym-list=symbols", options);
    if (one_in(random, 6))
        options = formatted("%s --drop-profile-symbol-list", options);
    if (one_in(random, 8))
        options =
            formatted("%s --profile-symbol-list-cutoff=%" PRIu64, options, random_below(random, 4));
    if (one_in(random, 8))
        options = formatted("%s --profile-summary-contextless=false", options);
    if (run->skips_bad_inputs)
        options = formatted("%s --failure-mode=%s", options, PICK(random, "warn", "all"));
    if (one_in(random, 4))
        options =
            formatted("%s %s", options,
                      PICK(random, "-j 1", "--num-threads=3", "--sparse",
                           "--profile-summary-hot-count=5", "--profile-summary-cutoff-hot=900000"));
    return options;
}

merge_case random_merge_case(uint64_t seed)
{
    uint64_t *random = &seed;
    merge_case run = {.fs_bits = 32};
    choose_program(random, &run.program);
    choose_renames(random, &run);
    choose_inputs(random, &run);
    choose_cold(random, &run);
    if (one_in(random, run.program.fs ? 2 : 20))
        run.fs_bits = 8 + 6 * (unsigned)random_below(random, 4);
    if (one_in(random, 2))
        run.layout =
            one_in(random, run.program.contexts ? 3 : 1) && !one_in(random, 8) ? FLAT : NEST;
    run.keep = choose_filter(random, &run);
    run.drop = choose_filter(random, &run);
    run.size_percent = one_in(random, 5) ? 20 + (unsigned)random_below(random, 85) : 0;
    run.output = one_in(random, 8) ? AS_RAW : one_in(random, 3) ? AS_TEXT : AS_EXTBINARY;
    run.storage = random_storage(random, 7);
    run.other_options = choose_other_options(random, &run);
    run.in_response_file = one_in(random, 8);
    /* Counts that saturate, in a plain merge: LLVM's transforms let them wrap. */
    if (!run.layout && !*run.cold_options && run.inputs->naming != AS_OPERAND && one_in(random, 15))
        run.inputs->weight = UINT64_MAX >> random_below(random, 12);
    write_file("symbols", formatted("zeta\n\n  padded \n%s\nalpha\nzeta\n#not a comment\n",
                                    function_name(&run.program, 1)));
    return run;
}
