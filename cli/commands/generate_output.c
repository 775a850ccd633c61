/* Writing a profile for each binary and saying what went into it, or listing the sampled files. */
#include "cli/commands/generate_output.h"

#include "cli/files.h"
#include "cli/peers/llvm_bolt.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

enum {
    NAMED_WITHOUT_SAMPLES = 10,
    BUILD_ID_WIDTH = 40,
};

bool is_directory(const char *path)
{
    struct stat status;
    return strcmp(path, "-") != 0 && !stat(path, &status) && S_ISDIR(status.st_mode);
}

static void summarize(const char *prefix, const pfk_generate_report *statistics, bool for_bolt)
{
    if (for_bolt && statistics->mapped < statistics->read)
        say("%s%" PRIu64 " samples read, %" PRIu64 " mapped to the binary", prefix,
            statistics->read, statistics->mapped);
    if (!for_bolt && (statistics->attributed < statistics->read || !statistics->has_branches))
        say("%s%" PRIu64 " samples read, %" PRIu64 " mapped to the binary, %" PRIu64 " %s, %" PRIu64
            " attributed",
            prefix, statistics->read, statistics->mapped, statistics->valid,
            statistics->has_branches ? "in valid ranges" : "on instructions",
            statistics->attributed);
    if (statistics->in_prologue)
        say("%sdropped %" PRIu64 " in prologues and epilogues, where the stack lacks a frame",
            prefix, statistics->in_prologue);
    if (statistics->invalid_ranges)
        say("%sskipped %" PRIu64 " of %" PRIu64 " ranges, which cannot have run without a branch",
            prefix, statistics->invalid_ranges, statistics->ranges);
    if (!statistics->has_branches && !for_bolt)
        say("%sthere are no branch records, so the counts are inferred from where the time went",
            prefix);
}

static const char *path_for(const pfk_fleet_binary *binary, const generate_output *output)
{
    const char *path = output_path(output->settings->output.path);
    if (!output->to_directory)
        return path;
    const char *extension =
        output->unsymbolized ? ".counts" : pfk_format_extension(output->prepared->writing.format);
    extension = extension ? extension : ".afdo";
    size_t size = strlen(path) + strlen("/") + strlen(binary->name) + strlen(extension) + 1;
    char *joined = lasting_memory(size, 1);
    snprintf(joined, size, "%s%s%s%s", path, path[strlen(path) - 1] == '/' ? "" : "/", binary->name,
             extension);
    return joined;
}

static int prepare_directory(const pfk_fleet *fleet, const generate_output *output)
{
    const char *path = output->settings->output.path;
    for (size_t i = 0; i < pfk_fleet_binary_count(fleet); i++)
        if (!pfk_fleet_binary_at(fleet, i)->no_profile)
            declare_file(path_for(pfk_fleet_binary_at(fleet, i), output), FILE_WRITTEN);
    int status = check_declared_files();
    if (status != EXIT_DONE || is_directory(path) || !mkdir(path, ACCESSPERMS))
        return status;
    say("%s: cannot make the directory: %s", path, strerror(errno));
    return EXIT_FAILED;
}

/* BOLT's YAML is made first, so that nothing is written if that fails. */
static bool write_formats(const char *binary, pfk_profile *profile,
                          const planning_settings *settings, const generate_output *output,
                          pfk_error *err)
{
    pfk_write_options as_yaml = output->prepared->writing;
    as_yaml.format = pfk_format_named("bolt-yaml");
    bool is_yaml = output->prepared->writing.format == as_yaml.format;
    pfk_profile *yaml = NULL;
    bool ok = (!(is_yaml || output->also_yaml) ||
               convert_with_llvm_bolt(output->llvm_bolt, binary, profile, &yaml, err)) &&
              write_planned(settings, output->prepared, is_yaml ? yaml : profile, err) &&
              (!output->also_yaml || pfk_write_file(yaml, output->also_yaml, &as_yaml, err));
    pfk_profile_free(yaml);
    return ok;
}

static bool write_profile(pfk_fleet *fleet, size_t index, const generate_output *output,
                          pfk_error *err)
{
    const pfk_fleet_binary *binary = pfk_fleet_binary_at(fleet, index);
    planning_settings settings = *output->settings;
    if (output->to_directory) {
        settings.output.path = path_for(binary, output);
        settings.output.format = pfk_format_name(output->prepared->writing.format);
    }
    pfk_profile *profile = NULL;
    bool ok =
        output->unsymbolized
            ? pfk_fleet_write_unsymbolized(fleet, index, output_path(settings.output.path), err)
            : pfk_fleet_make_profile(fleet, index, &profile, err) &&
                  (!profile || write_formats(binary->path, profile, &settings, output, err));
    pfk_profile_free(profile);
    if (!ok && output->to_directory && !err->path[0])
        snprintf(err->path, sizeof err->path, "%s", binary->path);
    char prefix[PFK_MESSAGE_SIZE] = "";
    if (output->to_directory)
        snprintf(prefix, sizeof prefix, "%s: ", settings.output.path);
    if (ok && !binary->no_profile)
        summarize(prefix, &binary->report, output->for_bolt);
    return ok;
}

static void name_binaries_without_samples(const pfk_fleet *fleet)
{
    size_t count = 0;
    for (size_t i = 0; i < pfk_fleet_binary_count(fleet); i++) {
        const pfk_fleet_binary *binary = pfk_fleet_binary_at(fleet, i);
        if (binary->name && !binary->samples && count++ < NAMED_WITHOUT_SAMPLES)
            say("%s: no samples, so no profile", binary->path);
    }
    if (count > NAMED_WITHOUT_SAMPLES)
        say("and none in %zu more, which --report lists", count - NAMED_WITHOUT_SAMPLES);
}

int write_profiles(pfk_fleet *fleet, const generate_output *output)
{
    int status = output->to_directory ? prepare_directory(fleet, output) : EXIT_DONE;
    bool has_written = false;
    pfk_error err;
    for (size_t i = 0; status == EXIT_DONE && i < pfk_fleet_binary_count(fleet); i++) {
        if (!pfk_fleet_binary_at(fleet, i)->no_profile && !write_profile(fleet, i, output, &err))
            status = fail(&err);
        has_written |= !pfk_fleet_binary_at(fleet, i)->no_profile;
    }
    if (status != EXIT_DONE)
        return status;
    name_binaries_without_samples(fleet);
    if (!has_written)
        say("none of the binaries has a profile");
    return has_written ? EXIT_DONE : EXIT_FAILED;
}

int list_sampled_files(const pfk_fleet *fleet, const generate_output *output)
{
    pfk_error err;
    if (output->prepared->writing.format == pfk_format_named("json"))
        return pfk_fleet_write_report(fleet, output_path(output->settings->output.path), &err)
                   ? EXIT_DONE
                   : fail(&err);
    printf("%7s %10s  %-*s  %s\n", "Share", "Samples", BUILD_ID_WIDTH, "Build ID", "File");
    for (size_t i = 0; i < pfk_fleet_binary_count(fleet); i++) {
        const pfk_fleet_binary *file = pfk_fleet_binary_at(fleet, i);
        char path[PFK_MESSAGE_SIZE] = "[unknown]";
        if (file->path)
            pfk_escape(path, sizeof path, file->path, strlen(file->path));
        printf("%6.2f%% %10" PRIu64 "  %-*s  %s\n", 100 * file->share, file->samples,
               BUILD_ID_WIDTH, file->build_id ? file->build_id : "-", path);
    }
    return EXIT_DONE;
}
