/*
 * Random profiles through random options of `merge --sample`, on profkit and on llvm-profdata.
 *
 * PROFKIT_SEED is the seed of the first case, and PROFKIT_CASES says how many to run; giving that
 * also prints how each came out. A failed case leaves its files in PROFKIT_KEEP, if that is set.
 */
/* Needs: LLVM 22. */
#include "tests/interop/merge_comparison.h"
#include "tests/support/shell.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    QUICK_CASES = 40
};

static uint64_t setting(const char *name, uint64_t otherwise)
{
    const char *value = getenv(name);
    return value ? strtoull(value, NULL, 10) : otherwise;
}

/* One tool's view of a case. profkit's has none of the allowances that change LLVM's command. */
typedef struct side {
    const char *program, *folder;
    unsigned allowed;
} side;

static const char *const format_options[] = {"--text", "--binary", "--extbinary"};

/* The command that leaves input `index` as FOLDER/INDEX/profile. */
static const char *input_command(const merge_case *run, const side *tool, size_t index)
{
    case_input input = run->inputs[index];
    if (tool->allowed & GIVE_RENAMED)
        input.recipe.renamed = run->renamed;
    if (tool->allowed & GIVE_MASKED)
        input.recipe.dropped_fs_bits = (uint32_t)(~0ULL << run->fs_bits);
    if (tool->allowed & GIVE_HASHED) {
        input.encoding = AS_EXTBINARY;
        input.storage |= STORE_MD5 | (input.facts.vtables ? STORE_VTABLES : 0);
    }
    const char *path = formatted("%s/%zu", tool->folder, index);
    const char *source = formatted("%s%zu.txt", tool->folder, index);
    write_file(source, profile_text(&run->program, &input.recipe, &input.facts));
    if (input.encoding == AS_TEXT)
        return formatted("mkdir -p %s; cp %s %s/profile\n", path, source, path);
    const char *symbols = formatted("symbols%zu", index);
    write_file(symbols, formatted("shared\nonly%zu\nalpha%zu\n", index, index));
    return formatted("mkdir -p %s; " LLVM_MERGE " %s %s%s%s%s -o %s/profile\n", path, source,
                     format_options[input.encoding], storage_options(input.storage),
                     run->program.fs ? " --profile-isfs" : "",
                     input.symbols ? formatted(" --prof-sym-list=%s", symbols) : "", path);
}

/* Makes the inputs, and returns the arguments that name them. */
static const char *input_arguments(const merge_case *run, const side *tool)
{
    const char *commands = "";
    const char *arguments = "";
    const char *list = "# weight,file\n\n";
    bool states_fs = true;
    for (size_t i = 0; i < run->input_count; i++) {
        const case_input *input = &run->inputs[i];
        commands = formatted("%s%s", commands, input_command(run, tool, i));
        states_fs &= input->encoding == AS_EXTBINARY;
        const char *path =
            formatted("%s/%zu%s", tool->folder, i, input->naming == IN_DIRECTORY ? "" : "/profile");
        if (input->naming == AS_OPERAND)
            arguments = formatted("%s %s", arguments, path);
        else if (input->naming == IN_LIST)
            list = formatted("%s%" PRIu64 ",%s\n", list, input->weight, path);
        else
            arguments =
                formatted("%s --weighted-input=%" PRIu64 ",%s", arguments, input->weight, path);
    }
    output_of(commands);
    if (run->intruder == UNREADABLE_INPUT)
        write_file("intruder", "\x7f"
                               "ELF, and no profile\n");
    if (run->intruder == INPUT_OF_ANOTHER_KIND)
        write_file("intruder", run->program.contexts ? "f:1:1\n 1: 1\n" : "[f:1 @ g]:1:1\n 1: 1\n");
    write_file(formatted("%s/list", tool->folder),
               formatted("%s%s", list, run->intruder ? "intruder\n" : ""));
    return formatted("%s -f %s/list%s", arguments, tool->folder,
                     run->program.fs && !states_fs ? " --profile-isfs" : "");
}

static const char *filter_option(const char *name, case_filter filter, const side *tool)
{
    if (!filter.pattern)
        return "";
    if (tool->allowed & GIVE_HASHED_FILTERS)
        return formatted(" --%s=%" PRIu64, name,
                         pfk_guid_of(filter.pattern, strlen(filter.pattern)));
    return formatted(" --%s=\"%s\"", name, filter.pattern);
}

static const char *option_arguments(const merge_case *run, const side *tool)
{
    static const char *const passes[] = {"Base", "Pass1", "Pass2", "Pass3"};
    static const char *const layouts[] = {"", " --convert-sample-profile-layout=nest",
                                          " -convert-sample-profile-layout flat"};
    unsigned allowed = tool->allowed;
    unsigned storage = run->storage;
    if (allowed & (ASK_FOR_INPUT_STORAGE | ASK_FOR_EXTBINARY))
        storage |= run->any_storage | (run->facts.vtables ? STORE_VTABLES : 0);
    if (allowed & OMIT_SPLIT)
        storage &= ~(unsigned)STORE_SPLIT;
    return formatted(
        "%s%s%s%s%s%s%s%s %s%s%s",
        format_options[allowed & ASK_FOR_EXTBINARY ? AS_EXTBINARY : run->output],
        storage_options(storage), run->renames && !(allowed & GIVE_RENAMED) ? " -r renames" : "",
        run->fs_bits < 32 ? formatted(" --fs-discriminator-pass=%s", passes[(run->fs_bits - 8) / 6])
                          : "",
        allowed & OMIT_COLD ? "" : run->cold_options, layouts[run->layout],
        filter_option("function", run->keep, tool), filter_option("no-function", run->drop, tool),
        run->other_options, allowed & ALLOW_EMPTY ? " --allow-empty" : "",
        allowed & ALLOW_LOSS ? " --allow-loss" : "");
}

static const char *command_for(const merge_case *run, const side *tool)
{
    const char *arguments =
        formatted("%s%s", option_arguments(run, tool), input_arguments(run, tool));
    /* There, a backslash escapes even between quotes. */
    if (run->in_response_file && !strchr(arguments, '\\')) {
        write_file(formatted("%s/arguments", tool->folder), arguments);
        arguments = formatted("@%s/arguments", tool->folder);
    }
    return formatted("%s merge --sample %s -o %s/out", tool->program, arguments, tool->folder);
}

typedef struct result {
    const char *command;
    outcome ended;
    bytes file;
} result;

static result result_of(const char *command, const side *tool)
{
    result got = {command, run(command)};
    if (!got.ended.status)
        got.file.data = read_file(formatted("%s/out", tool->folder), &got.file.size);
    return got;
}

static bool refused(const result *got, const char *reason)
{
    return got->ended.status == 1 && strstr(got->ended.err, reason);
}

static const char *difference_between(const merge_case *run, const result *ours,
                                      const result *theirs, unsigned allowed)
{
    if (allowed & HASHES_REFUSED && refused(ours, "binary cannot hold"))
        return NULL;
    int expected = theirs->ended.status;
    if (ours->ended.status != expected)
        return formatted("profkit ended with %d and LLVM with %d", ours->ended.status,
                         theirs->ended.status);
    return expected ? NULL : unexplained_difference(run, ours->file, theirs->file, allowed);
}

static void require_no(const char *difference, uint64_t seed, const result *ours,
                       const result *theirs, const allowances *allowed)
{
    if (!difference)
        return;
    if (getenv("PROFKIT_KEEP"))
        output_of(formatted("cp -r . \"$PROFKIT_KEEP/%" PRIu64 "\"", seed));
    ck_abort_msg("PROFKIT_SEED=%" PRIu64 ": %s\n%s\n%.2000s%s\n%.2000sallowed for:%s", seed,
                 difference, ours->command, ours->ended.err, theirs->command, theirs->ended.err,
                 allowed->reasons);
}

/* Which functions fit depends on the size, so the tools can only agree on that if the sizes do. */
static const char *difference_under_limit(const merge_case *run, const side tools[2],
                                          result results[2], unsigned allowed)
{
    bool comparable =
        same_encoding(results[0].file, results[1].file, allowed) && !(allowed & OTHER_BYTES);
    size_t limit = PFK_MAX(results[0].file.size * run->size_percent / 100, 1);
    for (size_t i = 0; i < 1U + comparable; i++)
        results[i] = result_of(formatted("%s --output-size-limit=%zu", results[i].command, limit),
                               &tools[i]);
    if (results[0].file.size > limit)
        return "the output is larger than the limit";
    if (comparable)
        return difference_between(run, &results[0], &results[1], allowed);
    return !results[0].ended.status || refused(&results[0], "too much profile data")
               ? NULL
               : "the size limit made profkit fail";
}

TEST_LOOP(merge_agrees_with_llvm, setting("PROFKIT_CASES", QUICK_CASES))
{
    uint64_t seed = setting("PROFKIT_SEED", 1) + (uint64_t)_i;
    merge_case run = random_merge_case(seed);
    allowances allowed = allowances_for(&run);
    unsigned consent = ALLOW_EMPTY | ALLOW_LOSS;
    side tools[2] = {{"profkit", "ours", allowed.set & consent},
                     {"llvm-profdata", "theirs", allowed.set & ~consent}};
    result results[2];
    for (size_t i = 0; i < 2; i++)
        results[i] = result_of(command_for(&run, &tools[i]), &tools[i]);
    require_no(difference_between(&run, &results[0], &results[1], allowed.set), seed, &results[0],
               &results[1], &allowed);
    if (getenv("PROFKIT_CASES"))
        printf("%" PRIu64 ": %s;%s\n", seed,
               results[0].ended.status                                        ? "refused"
               : same_encoding(results[0].file, results[1].file, allowed.set) ? "same bytes"
                                                                              : "same contents",
               allowed.reasons);
    /* LLVM crashes when it has to shrink a profile without functions. */
    if (run.size_percent && results[0].file.size &&
        pfk_profile_function_count(profile_from_bytes(results[0].file)))
        require_no(difference_under_limit(&run, tools, results, allowed.set), seed, &results[0],
                   &results[1], &allowed);
} END_TEST
