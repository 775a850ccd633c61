/* The options for reading and writing profiles. */
#include "cli/common.h"

#include "cli/files.h"

#include <string.h>

enum {
    MAX_CUTOFF = 999999
};

const option_group input_options = {
    "Reading",
    (const option[]){
        {"j|num-threads", OPTION_NUMBER, offsetof(input_settings, threads), "N",
         "use N threads (default: all cores)", .max = UINT32_MAX},
        {"sample", OPTION_FLAG, offsetof(input_settings, llvm), NULL,
         "follow the conventions of llvm-profdata --sample"},
        {"instr", OPTION_FLAG, offsetof(input_settings, instr), NULL,
         "follow llvm-profdata's conventions for instrumentation profiles"},
        {"profile-isfs", OPTION_FLAG, offsetof(input_settings, assume_fs), NULL,
         "take text and raw binary input as having flow-sensitive (FS) discriminators"},
        {"fs-discriminator-pass", OPTION_CHOICE, offsetof(input_settings, fs_pass),
         "Base|Pass1|Pass2|Pass3|PassLast", "keep FS discriminators only up to this pass"},
        {"profile-symbol-list-cutoff", OPTION_NUMBER, offsetof(input_settings, symbol_limit), "N",
         "read only the first N names of a symbol list"},
        {"color", OPTION_FLAG, offsetof(input_settings, color), NULL, "colour the messages",
         .on_set = color_messages},
        {0},
    },
};

pfk_read_options read_options_from(const input_settings *input, const output_settings *output)
{
    /* The base has 8 bits, and each pass adds 6. */
    unsigned bits = input->fs_pass ? 8 + 6 * ((unsigned)input->fs_pass - 1) : 0;
    return (pfk_read_options){
        .threads = (unsigned)input->threads.value,
        .warnings = printed_warnings,
        .assume_fs = input->assume_fs,
        .fs_discriminator_bits = bits,
        .limit_symbols = input->symbol_limit.given,
        .symbol_limit = input->symbol_limit.value,
        .allow_loss = !output || output->allow_loss,
        .format_of_empty = input->instr ? pfk_format_named("profraw") : NULL,
    };
}

const option_group summary_options = {
    "Hot and cold",
    (const option[]){
        {"profile-summary-cutoff-hot", OPTION_NUMBER, offsetof(summary_settings, hot_cutoff), "N",
         "call the largest counts hot, until they hold N millionths of the samples (default: "
         "990000)",
         .max = MAX_CUTOFF},
        {"profile-summary-cutoff-cold", OPTION_NUMBER, offsetof(summary_settings, cold_cutoff), "N",
         "call a count cold if the larger ones already hold N millionths of the samples (default: "
         "999999)",
         .max = MAX_CUTOFF},
        {"profile-summary-hot-count", OPTION_NUMBER, offsetof(summary_settings, hot_count), "N",
         "give the hot threshold directly"},
        {"profile-summary-cold-count", OPTION_NUMBER, offsetof(summary_settings, cold_count), "N",
         "give the cold threshold directly"},
        {"profile-summary-contextless", OPTION_TOGGLE, offsetof(summary_settings, contextless),
         NULL, "=false: count each context by itself in the summary"},
        {0},
    },
};

static struct pfk_threshold threshold_from(number count, number cutoff)
{
    return (struct pfk_threshold){count.given, count.value, cutoff.given, (uint32_t)cutoff.value};
}

pfk_thresholds thresholds_from(const summary_settings *summary)
{
    return (pfk_thresholds){threshold_from(summary->hot_count, summary->hot_cutoff),
                            threshold_from(summary->cold_count, summary->cold_cutoff),
                            summary->contextless == TOGGLE_OFF};
}

#define FIELD(name) offsetof(output_settings, name)

const option_group output_options = {
    "Writing",
    (const option[]){
        {"o|output", OPTION_STRING, FIELD(path), "FILE",
         "where to write (default: standard output); .zst and .gz are compressed",
         .role = FILE_RESULT},
        {"to", OPTION_STRING, FIELD(format), "FORMAT",
         "text, extbinary, binary, yaml, gcov, fdata, bolt-yaml, profdata, proftext, json, folded "
         "or pprof (default: "
         "by the extension; else extbinary, or for BOLT the input's)"},
        {"text", OPTION_PRESET, FIELD(format), NULL, "--to text", "text"},
        {"extbinary", OPTION_PRESET, FIELD(format), NULL, "--to extbinary", "extbinary"},
        {"binary", OPTION_PRESET, FIELD(format), NULL, "--to binary", "binary"},
        {"gcc", OPTION_PRESET, FIELD(format), NULL, "--to gcov", "gcov"},
        {"allow-loss", OPTION_FLAG, FIELD(allow_loss), NULL,
         "drop, with a warning, what is not understood or what the format cannot hold"},
        {"allow-empty", OPTION_FLAG, FIELD(allow_empty), NULL,
         "write a result that has no functions"},
        {"use-md5", OPTION_TOGGLE, FIELD(md5), NULL,
         "store names as MD5 hashes. This and the next three are on if any input has them; =false "
         "turns them off"},
        {"compress-all-sections", OPTION_TOGGLE, FIELD(compress), NULL, "compress extbinary"},
        {"gen-partial-profile", OPTION_TOGGLE, FIELD(partial), NULL,
         "tell the compiler that absent functions need not be cold"},
        {"split-layout", OPTION_TOGGLE, FIELD(split), NULL,
         "store functions without inlinees apart"},
        {"extbinary-write-vtable-type-prof", OPTION_TOGGLE, FIELD(vtables), NULL,
         "write extbinary's layout for vtables even if there are none; =false drops the vtables"},
        {"variable-length-md5", OPTION_FLAG, FIELD(variable_length_md5), NULL,
         "store MD5 hashes as LLVM 11 did"},
        {"sample-profile-format-version", OPTION_NUMBER, FIELD(extbinary_version), "N",
         "the extbinary version: 103 (default), or 104 for LLVM 23", .max = UINT32_MAX},
        {"gcov-version", OPTION_CHOICE, FIELD(gcov_version), "1|2|3",
         "1 for LLVM, 2 for GCC 12 to 15, 3 for GCC 16 (default: that of the input or of the "
         "binary's GCC, else 2)"},
        {0},
    },
};

const char *output_path(const char *path)
{
    return path ? path : "-";
}

static int fail_unknown_format(const char *name)
{
    char names[256] = "";
    for (size_t i = 0, length = 0; pfk_format_at(i) && length < sizeof names; i++)
        if (pfk_format_can_write(pfk_format_at(i)))
            length += (size_t)snprintf(names + length, sizeof names - length, "%s%s",
                                       length ? ", " : "", pfk_format_name(pfk_format_at(i)));
    return usage_error("cannot write the format '%s'; there are %s", name, names);
}

int write_options_from(const output_settings *output, const input_settings *input,
                       pfk_write_options *options)
{
    *options = (pfk_write_options){
        .format = output->format ? pfk_format_named(output->format) : NULL,
        .threads = (unsigned)input->threads.value,
        .warnings = printed_warnings,
        .allow_loss = output->allow_loss,
        .allow_empty = output->allow_empty,
        .llvm_conventions = follows_llvm(input),
        .extbinary_version = (unsigned)output->extbinary_version.value,
        .variable_length_md5 = output->variable_length_md5,
        .vtable_layout = output->vtables == TOGGLE_ON,
        .drop_vtables = output->vtables == TOGGLE_OFF,
        .gcov_version = (unsigned)output->gcov_version,
    };
    if (output->format && (!options->format || !pfk_format_can_write(options->format)))
        return fail_unknown_format(output->format);
    number version = output->extbinary_version;
    if (version.given && version.value != 103 && version.value != 104)
        return usage_error("--sample-profile-format-version takes 103 or 104");
    options->format = pfk_write_format(0, output->path, options);
    if (output->gcov_version && options->format != pfk_format_named("gcov"))
        return usage_error("--gcov-version needs --to gcov");
    if ((version.given || output->variable_length_md5) &&
        options->format != pfk_format_named("extbinary") && !input->llvm)
        return usage_error("--%s needs --to extbinary",
                           version.given ? "sample-profile-format-version" : "variable-length-md5");
    return check_result_format(output_path(output->path), options->format);
}

void choose_format(const output_settings *output, uint32_t flags, pfk_write_options *options)
{
    if (options->format == pfk_format_named("partial"))
        return;
    options->format = output->format ? options->format : NULL;
    options->format = pfk_write_format(flags, output->path, options);
}

bool apply_output_flags(const output_settings *output, pfk_write_options *options,
                        pfk_profile *profile, pfk_error *err)
{
    choose_format(output, pfk_profile_flags(profile), options);
    const char *format = pfk_format_name(options->format);
    bool is_text = !strcmp(format, "text");
    bool has_all = !(pfk_profile_flags(profile) & (PFK_BOLT | PFK_INSTRUMENTED)) &&
                   (!strcmp(format, "extbinary") || !strcmp(format, "yaml") ||
                    !strcmp(format, "json") || !strcmp(format, "partial"));
    bool has_directives = is_text && !options->llvm_conventions;
    const struct {
        uint32_t flag;
        toggle wish;
        bool applies;
        const char *option;
    } flags[] = {
        {PFK_MD5, output->md5, has_all || has_directives, "use-md5"},
        {PFK_COMPRESSED, output->compress, has_all, "compress-all-sections"},
        {PFK_PARTIAL, output->partial, has_all || has_directives, "gen-partial-profile"},
        {PFK_SPLIT, output->split, has_all || is_text, "split-layout"},
    };
    uint32_t set = 0;
    /* LLVM's text marks flat functions only on request. */
    uint32_t clear =
        is_text && options->llvm_conventions && output->split != TOGGLE_ON ? PFK_SPLIT : 0;
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++) {
        if (flags[i].wish == TOGGLE_OFF)
            clear |= flags[i].flag;
        else if (flags[i].wish == TOGGLE_ON && flags[i].applies)
            set |= flags[i].flag;
        else if (flags[i].wish == TOGGLE_ON)
            say("warning: --%s has no effect on %s output", flags[i].option, format);
    }
    bool is_instrumented = pfk_profile_flags(profile) & PFK_INSTRUMENTED;
    const char *unused = !is_instrumented                  ? NULL
                         : output->extbinary_version.given ? "sample-profile-format-version"
                         : output->variable_length_md5     ? "variable-length-md5"
                         : output->vtables == TOGGLE_ON || output->vtables == TOGGLE_OFF
                             ? "extbinary-write-vtable-type-prof"
                         : options->instr.sparse && !strcmp(format, "json") ? "sparse"
                                                                            : NULL;
    if (unused)
        say("warning: --%s has no effect on %s output", unused, format);
    return pfk_profile_change_flags(profile, set, clear, err);
}
