/*
 * Each job runs once for every allocation and every system call that it makes, with that one
 * failing. It has to return an error and leave the old output, or else give the right output.
 * Leaks show when the test ends.
 */
/* Needs: clang 14. */
#include "tests/robust/faults/inject.h"
#include "tests/robust/samples.h"
#include "tests/support/programs.h"
#include "tests/support/shell.h"

#include <profkit/profkit.h>

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

/* What a job may use. `profile` is read afresh from "in" for each run, before the fault is armed.
 */
typedef struct bench {
    pfk_profile *profile;
    const pfk_profile *other;
    const pfk_program *program, *old_program;
    const char *out;
    int variant;
} bench;

typedef bool job(const bench *with, pfk_error *err);

static const pfk_read_options reading = {.threads = 1};
static const pfk_transform_options changing = {.threads = 1, .versions.heaviest = true};

/* For what is not under test. The fault may have happened already, and been got round. */
static bool save(const bench *with, const pfk_profile *profile, pfk_error *err)
{
    disarm_fault();
    pfk_write_options options = {pfk_format_named("partial"), .threads = 1};
    return pfk_write_file(profile, with->out, &options, err);
}

static size_t entries_in(const char *path)
{
    DIR *directory = opendir(path);
    size_t count = 0;
    while (directory && readdir(directory))
        count++;
    ck_assert(directory && !closedir(directory));
    return count;
}

static bool holds(const char *path, bytes expected)
{
    static char actual[1 << 18];
    int fd = open(path, O_RDONLY);
    ssize_t size = read(fd, actual, sizeof actual);
    close(fd);
    return size == (ssize_t)expected.size && !memcmp(actual, expected.data, expected.size);
}

/* Whether the job succeeded. */
static bool run_once(job *work, bench with, fault sort, size_t successes, pfk_error *err)
{
    assert_ok(pfk_read_file("in", &reading, &with.profile, err), err);
    *err = (pfk_error){0};
    arm_fault(sort, successes);
    bool ok = work(&with, err);
    disarm_fault();
    pfk_profile_free(with.profile);
    return ok;
}

static void fail_in_turn(job *work, bench with, fault sort)
{
    static const bytes old = {"old", 3};
    with.out = with.out ? with.out : "out";
    pfk_error err;
    assert_ok(run_once(work, with, FAULT_NONE, 0, &err), &err);
    bytes expected;
    expected.data = read_file(with.out, &expected.size);
    size_t files = entries_in("."), descriptors = entries_in("/proc/self/fd"), failures = 0;
    bool ok = true;
    for (size_t turn = 0; !turn || disarm_fault(); turn++) {
        if (ok)
            write_bytes(with.out, old.data, old.size);
        ok = run_once(work, with, sort, turn, &err);
        failures += !ok;
        if (!holds(with.out, ok ? expected : old))
            ck_abort_msg("fault %zu: %s", turn, ok ? "a wrong output" : "the old output is gone");
        if (!ok && err.code != (sort == FAULT_IO ? PFK_E_IO : PFK_E_MEMORY))
            ck_abort_msg("fault %zu: code %d: %s", turn, err.code, message_of(&err));
    }
    ck_assert_uint_gt(failures, 0);
    ck_assert_uint_eq(entries_in("."), files);
    ck_assert_uint_eq(entries_in("/proc/self/fd"), descriptors);
}

static void fail_all_in_turn(job *work, bench with)
{
    fail_in_turn(work, with, FAULT_MEMORY);
    fail_in_turn(work, with, FAULT_IO);
}

/* elfutils ends the process if it cannot allocate, so only our own allocations fail. */
static void fail_with_binary(job *work, const char *binary, int variant)
{
    output_of(
        formatted("cp \"$SOURCE_DIR/fuzz/corpus/elf/%s\" code", binary ? binary : "x86-64-probes"));
    fail_in_turn(work, (bench){.variant = variant}, FAULT_OWN_MEMORY);
}

static bool read_and_save(const bench *with, pfk_error *err)
{
    pfk_read_options options = {.threads = 1, .assume_fs = true, .fs_discriminator_bits = 8};
    options.only_function = with->variant ? "main" : NULL;
    pfk_profile *profile;
    bool ok = pfk_read_file("sample", &options, &profile, err) && save(with, profile, err);
    pfk_profile_free(profile);
    return ok;
}

TEST_LOOP(reading_each_format, SAMPLE_FILES)
{
    write_file("in", "f:1:1\n");
    sample_file((size_t)_i);
    fail_all_in_turn(read_and_save, (bench){0});
    if (_i >= 2 && _i <= 7)
        fail_in_turn(read_and_save, (bench){.variant = 1}, FAULT_MEMORY);
}

static const struct {
    const char *text, *format, *out;
    uint32_t flags;
} writings[] = {
    {sample_probes, "text"},
    {sample_contexts, "text", "out.zst"},
    {sample_probes, "extbinary", "out.gz", PFK_SPLIT},
    {sample_contexts, "extbinary", NULL, PFK_COMPRESSED | PFK_MD5},
    {sample_contexts, "binary"},
    {sample_probes, "gcov"},
    {sample_probes, "yaml"},
    {sample_contexts, "json"},
    {sample_contexts, "folded"},
    {sample_lines, "pprof", "out.pb.gz"},
    {sample_probes, "partial"},
};

static bool write_as(const bench *with, pfk_error *err)
{
    pfk_write_options options = {pfk_format_named(writings[with->variant].format), .threads = 1,
                                 .allow_loss = true};
    char *data = NULL;
    size_t size;
    bool ok = pfk_profile_change_flags(with->profile, writings[with->variant].flags, 0, err) &&
              pfk_write_memory(with->profile, &options, &data, &size, err) &&
              pfk_write_file(with->profile, with->out, &options, err);
    free(data);
    return ok;
}

TEST_LOOP(writing_each_format, PFK_COUNT_OF(writings))
{
    write_file("in", writings[_i].text);
    fail_all_in_turn(write_as, (bench){.out = writings[_i].out, .variant = _i});
}

#define PROBES(edges)                                                                              \
    "- {name: g, checksum: 3, probes: [{at: 1, next: [2]}, {at: 2, calls: [f]}]}\n"                \
    "- {name: main, instances: [{}], checksum: " edges "}\n"

static bench with_programs(const char *text)
{
    write_file("in", text);
    return (bench){
        .other = profile_from(text),
        .old_program =
            described(PROBES("1, probes: [{at: 1, next: [2, 3]}, {at: 2, next: [5]}, {at: 3, "
                             "calls: [f], "
                             "next: [4]}, {at: 4, calls: [g], next: [6]}, {at: 6, next: [5]}, {at: "
                             "5}]") "- {name: f, checksum: 2, probes: [{at: 1}]}\n"),
        .program = described(PROBES("9, probes: [{at: 1, next: [2, 3]}, {at: 2, next: [3]}, {at: "
                                    "3, next: [4, 7]}, "
                                    "{at: 4, calls: [f2], next: [6]}, {at: 6, calls: [g], next: "
                                    "[7]}, {at: 7}]") "- {name: f2, checksum: 2, attributes: "
                                                      "[noinline], probes: [{at: 1}]}\n"),
    };
}

static bool merge(const bench *with, pfk_error *err)
{
    pfk_merge_options options = {.read = reading,
                                 .versions.heaviest = true,
                                 .normalize = with->variant == 1,
                                 .keep_versions = with->variant == 2};
    pfk_inputs *inputs = pfk_inputs_new();
    pfk_profile *merged = NULL;
    err->code = PFK_E_MEMORY;
    bool ok = inputs && pfk_inputs_add_list(inputs, "list", err) &&
              pfk_merge(inputs, &options, &merged, err) &&
              (with->variant == 3 ? pfk_write_merge_report(inputs, with->out, err)
                                  : save(with, merged, err));
    pfk_profile_free(merged);
    pfk_inputs_free(inputs);
    return ok;
}

TEST_LOOP(merging, 4)
{
    write_file("in", sample_probes);
    write_file("list", "0.5,in\nfleet\n");
    output_of("mkdir fleet");
    write_file("fleet/new", output_of("sed 's/sum: [13]/sum: 8/' in"));
    write_file("marked", output_of("sed 's/utes: 2/utes: 4/' in"));
    output_of("profkit convert marked --use-md5 -o fleet/hashed");
    fail_all_in_turn(merge, (bench){.variant = _i});
}

static bool transform(const bench *with, pfk_error *err)
{
    pfk_profile *profile = with->profile;
    pfk_renames *renames = NULL;
    pfk_filter *filter = NULL;
    pfk_symbol_list *symbols = NULL;
    pfk_cold_contexts cold = {true, true, .thresholds.cold = {true, 5}};
    bool ok =
        with->variant % 3 == 0 ? pfk_read_renames("renames", NULL, &renames, err) &&
                                     pfk_apply_renames(profile, renames, &changing, err) &&
                                     pfk_read_symbol_list("renames", &symbols, err) &&
                                     pfk_add_symbol_list(profile, symbols, err) &&
                                     pfk_flatten_profile(profile, &changing, err)
        : with->variant % 3 == 1
            ? pfk_nest_profile(profile, true, &changing, err) &&
                  pfk_filter_new("a|f", "z", &filter, err) &&
                  pfk_apply_filter(profile, filter, &changing, err)
            : pfk_reduce_cold_contexts(profile, &cold, &changing, err) &&
                  pfk_limit_size(profile, 425, &(pfk_write_options){.threads = 1}, &changing, err);
    pfk_renames_free(renames);
    pfk_filter_free(filter);
    pfk_symbol_list_free(symbols);
    return ok && save(with, profile, err);
}

static const char *const instr_formats[] = {"profdata", "proftext", "yaml", "partial"};

static bool merge_instr(const bench *with, pfk_error *err)
{
    const char *binary = "binary";
    const char *donor = "a1.profraw";
    bool is_in_order = with->variant == 0;
    pfk_merge_options options = {.read = {.threads = 1, .instr = {NULL, true, &donor, 1}},
                                 .versions.heaviest = true,
                                 .keep_versions = with->variant == 3,
                                 .in_input_order = is_in_order};
    pfk_write_options writing = {pfk_format_named(instr_formats[with->variant % 4]), .threads = 1};
    pfk_inputs *inputs = pfk_inputs_new();
    pfk_correlator *correlator = NULL;
    pfk_profile *merged = NULL;
    err->code = PFK_E_MEMORY;
    bool ok = inputs && (with->variant < 4 || pfk_correlator_load(&binary, 1, &correlator, err));
    options.read.instr.correlator = correlator;
    ok = ok && pfk_inputs_add_list(inputs, "list", err) &&
         pfk_merge(inputs, &options, &merged, err) &&
         pfk_write_file(merged, with->out, &writing, err);
    pfk_profile_free(merged);
    pfk_correlator_free(correlator);
    pfk_inputs_free(inputs);
    return ok;
}

TEST_LOOP(merging_instrumentation_profiles, PFK_COUNT_OF(instr_formats))
{
    write_file("in", ":ir\nf\n1\n1\n5\nf\n1\n2\n3\n4\nf\n1\n2\n1\n1\n");
    output_of("random-raws a ir values vtables temporal mcdc functions=5 counters=2 runs=2");
    output_of("head -c $(($(od -An -tu8 -j40 -N8 a2.profraw) * 8 + 520)) a2.profraw >cut");
    output_of(formatted("profkit convert a2.profraw -o other --to %s", instr_formats[_i]));
    write_file("list", "cut\n0.5,a1.profraw\nother\nin\n");
    fail_all_in_turn(merge_instr, (bench){.variant = _i});
}

TEST_LOOP(correlating_raw_profiles, 2)
{
    write_file("in", "f\n1\n1\n5\n");
    write_file("main.c", "int main(void) { return 0; }");
    output_of(formatted("clang -g -fprofile-instr-generate -mllvm -profile-correlate=%s main.c -o "
                        "binary && LLVM_PROFILE_FILE=raw ./binary",
                        _i ? "binary" : "debug-info"));
    write_file("list", "raw\nraw\n");
    fail_in_turn(merge_instr, (bench){.variant = 4}, FAULT_OWN_MEMORY);
}

TEST_LOOP(transforming, 6)
{
    write_file("in", _i < 3 ? sample_contexts : sample_probes);
    write_file("renames", "g f\nmain start\n");
    fail_in_turn(transform, (bench){.variant = _i}, FAULT_MEMORY);
}

static bool remap(const bench *with, pfk_error *err)
{
    pfk_remap_options options = {1, with->variant % 2 ? with->old_program : NULL};
    pfk_remap_report report;
    if (!pfk_remap(with->profile, with->program, &options, &report, err))
        return false;
    return with->variant == 3 ? pfk_write_remap_report(&report, with->out, err)
                              : pfk_merge_inlinees(with->profile, with->program, 1, err) &&
                                    save(with, with->profile, err);
}

TEST_LOOP(remapping, 5)
{
    bench with = with_programs(_i < 2 ? sample_probes : _i < 4 ? sample_contexts : sample_lines);
    with.variant = _i;
    write_file("new",
               "main:9:1\n 2: 5\n 4: 5 _Z1fi:3\n 5: h2:8\n  3: _Z1fi:4\n   1: 4\n 7: 5 k:5\n");
    with.program = _i == 4 ? program_at("new") : with.program;
    fail_in_turn(remap, with, FAULT_MEMORY);
}

static bool infer(const bench *with, pfk_error *err)
{
    return pfk_infer(with->profile, with->old_program, &(pfk_infer_options){1}, NULL, err) &&
           save(with, with->profile, err);
}

TEST(inferring)
{
    fail_in_turn(infer, with_programs(sample_probes), FAULT_MEMORY);
}

static bool describe(const bench *with, pfk_error *err)
{
    pfk_program *program;
    bool ok = pfk_program_load("code", &(pfk_program_options){1}, &program, err) &&
              pfk_program_write(program, with->out, 1, err);
    pfk_program_free(program);
    return ok;
}

TEST(loading_programs)
{
    write_file("code", description_of(with_programs(sample_contexts).program));
    fail_all_in_turn(describe, (bench){0});
    write_file("code", sample_contexts);
    fail_all_in_turn(describe, (bench){0});
    fail_with_binary(describe, NULL, 0);
}

static bool report(const bench *with, pfk_error *err)
{
    pfk_comparison_report names = {"a", "b", {.demangle = true}};
    pfk_show_options everything = {~0U, .style = names.style, .threads = 1};
    pfk_overlap_options details = {.similarity_below = 2, .demangle = true, .threads = 1};
    pfk_overlap *overlap = NULL;
    pfk_diff *diff = NULL;
    bool ok =
        with->variant == 0 ? pfk_show(with->profile, with->out, &everything, err)
        : with->variant == 1
            ? pfk_overlap_of(with->other, with->profile, &details, &overlap, err) &&
                  pfk_write_overlap(overlap, with->out, &names, err)
            : pfk_diff_of(with->other, with->profile,
                          &(pfk_diff_options){(pfk_grouping)(with->variant - 1), .threads = 1},
                          &diff, err) &&
                  (with->variant == 2 ? pfk_write_diff : pfk_write_diff_json)(diff, with->out,
                                                                              &names, err);
    pfk_overlap_free(overlap);
    pfk_diff_free(diff);
    return ok;
}

TEST_LOOP(reporting, 4)
{
    write_file("in", sample_lines);
    fail_all_in_turn(
        report,
        (bench){.other = profile_from("main:9:1\n 1: 9\n 3: h:1\nz:5:1\n 1: 5\n"), .variant = _i});
}

static bool write_page(const bench *with, pfk_error *err)
{
    pfk_report_options options = {reading, "old", with->program, .max_functions = 1};
    return pfk_report("in", with->out, &options, err);
}

TEST(writing_a_page)
{
    output_of("mkdir old");
    write_file("old/host", sample_probes);
    fail_in_turn(write_page, with_programs(sample_probes), FAULT_MEMORY);
}

static bool validate(const bench *with, pfk_error *err)
{
    pfk_validate_options options = {reading, with->old_program, with->other};
    pfk_validation *validation;
    bool ok =
        pfk_validate_files(&(const char *){"sample"}, 1, &options, &validation, err) &&
        pfk_write_validation(validation, with->out, (pfk_validation_format)with->variant, err);
    pfk_validation_free(validation);
    return ok;
}

TEST_LOOP(validating, 3)
{
    bench with = with_programs(sample_probes);
    with.variant = _i;
    if (_i == 2)
        write_file("sample",
                   "x\nf:1:1\n 1: 9 a:1 a:1\n 2: f:1\n  !CFGChecksum: 2\n !CFGChecksum: 1\n");
    else
        sample_file(4 + (size_t)_i);
    fail_in_turn(validate, with, FAULT_MEMORY);
}

static bool provide_given(void *program, uint32_t flags, const pfk_program **provided,
                          pfk_error *err)
{
    (void)flags, (void)err;
    *provided = program;
    return true;
}

static bool explain(const bench *with, pfk_error *err)
{
    pfk_program_provider both[] = {{provide_given, (void *)with->program},
                                   {provide_given, (void *)with->old_program}};
    pfk_validate_options options = {reading, .baseline = with->other, .function = "f",
                                    .providers = both, .provider_count = 2};
    pfk_validation *validation;
    bool ok = pfk_validate_files(&(const char *){"in"}, 1, &options, &validation, err) &&
              pfk_write_validation(validation, with->out, PFK_VALIDATION_TEXT, err);
    pfk_validation_free(validation);
    return ok;
}

static pfk_program *program_of(const char *text)
{
    pfk_program *program;
    pfk_error err;
    assert_ok(pfk_program_of_profile(profile_from(text), &program, &err), &err);
    return program;
}

TEST(explaining)
{
    const char *moved = "main:9:1\n 1: 5\n 3: 4 f.__uniq.2:4\nf.__uniq.2:4:4\n 1: 4\n";
    write_file("in", "main:9:1\n 1: 5\n 2: 4 f.__uniq.1:4\nf.__uniq.1:4:4\n 1: 4\n");
    pfk_program *programs[] = {program_of(moved), program_of("main:1:1\n 1: 1\ng:1:1\n 1: 1\n")};
    fail_in_turn(
        explain,
        (bench){.program = programs[0], .old_program = programs[1], .other = profile_from(moved)},
        FAULT_MEMORY);
    pfk_program_free(programs[0]);
    pfk_program_free(programs[1]);
} END_TEST

/* In the binary with probes, diamond() is at 4c0 and calls at 4d8, and loop() is at 570. */
#define MAPPING "PERF_RECORD_MMAP2 7/7: [0x5000(0x1000) @ 0 00:00 0 0]: r-xp /bin/code\n"
#define BRANCHES                                                                                   \
    " 0x559a/0x55ab/M 0x55a9/0x5595/P 0x54ad/0x55a9/P 0x55a4/0x54a0/P 0x5581/0x559c/P\n"
#define STACKS MAPPING "\n\t55b2\n\t54dd\n" BRANCHES
#define SAMPLES MAPPING " 7 cycles: 54c8\n 7 cycles: 54d2\n 7 cycles: 5595\n"
#define RECORDS "E cycles\nT X:0 4c0 4d8 5\nR 49d 4dd 4dd 5\nB 4dd 4e5 5 1\nT 506 508 508 2\n"

static const struct {
    const char *recording;
    pfk_generate_options options;
    const char *binary;
} recordings[] = {
    {MAPPING BRANCHES},
    {STACKS},
    {STACKS, {.symbol_list = true, .plan.no_planning = true}},
    {MAPPING "\n\t54dc\n\t54cc\n 0x54cc/0x54d8/P 0x54c8/0x54cc/P 0x54bc/0x54c0/P\n",
     .binary = "aarch64-lines"},
    {SAMPLES},
    {"[0x4d8]\n1\n59c-5a4:3\n1\n5a4->4a0:3\n"},
    {RECORDS, {.for_bolt = true, .impute_fall_throughs = true}},
    {STACKS, {.for_bolt = true}},
    {SAMPLES, {.for_bolt = true}},
};

static bool generate(const bench *with, pfk_error *err)
{
    pfk_generate_options options = recordings[with->variant].options;
    options.plan.threads = 1;
    pfk_profile *profile;
    bool ok =
        pfk_generate("code", &(const char *){"recording"}, 1, &options, &profile, NULL, err) &&
        save(with, profile, err);
    pfk_profile_free(profile);
    return ok;
}

TEST_LOOP(generating, PFK_COUNT_OF(recordings))
{
    write_file("in", "f:1:1\n");
    write_file("recording", recordings[_i].recording);
    fail_with_binary(generate, recordings[_i].binary, _i);
}

static bool generate_fleet(const bench *with, pfk_error *err)
{
    const char *const binaries[] = {"code", "copies"};
    pfk_generate_options options = {.plan.threads = 1, .skip_bad_inputs = true};
    pfk_inputs *inputs = pfk_inputs_new();
    pfk_fleet *fleet = NULL;
    pfk_profile *profile = NULL;
    bool ok = (inputs || pfk_fail_memory(err)) &&
              pfk_inputs_add_entry(inputs, "2.5,recording", err) &&
              pfk_inputs_add_entry(inputs, "absent", err) &&
              pfk_fleet_read(inputs, binaries, with->variant ? 0 : 2, &options, &fleet, err) &&
              (with->variant
                   ? pfk_fleet_write_report(fleet, with->out, err)
                   : pfk_fleet_make_profile(fleet, 0, &profile, err) && save(with, profile, err));
    pfk_profile_free(profile);
    pfk_fleet_free(fleet);
    pfk_inputs_free(inputs);
    return ok;
}

TEST_LOOP(generating_for_a_fleet, 2)
{
    write_file("in", "f:1:1\n");
    write_file("recording", STACKS);
    output_of("mkdir copies && cp \"$SOURCE_DIR/fuzz/corpus/elf/aarch64-lines\" copies/other");
    fail_with_binary(generate_fleet, NULL, _i);
}

static bool preinline(const bench *with, pfk_error *err)
{
    pfk_preinline_options options = {.threads = 1, .merge_cold = with->variant};
    return pfk_preinline(with->profile, with->program, &options, err) &&
           save(with, with->profile, err);
}

TEST_LOOP(planning_inlining, 2)
{
    write_file("in", sample_contexts);
    fail_in_turn(preinline, (bench){.variant = _i}, FAULT_MEMORY);
}

static bool bridge(const bench *with, pfk_error *err)
{
    pfk_profile *result;
    bool ok = pfk_bolt_to_probes(with->profile, "code", &(pfk_bolt_options){1}, &result, err) &&
              save(with, result, err);
    pfk_profile_free(result);
    return ok;
}

static bool remap_machine_code(const bench *with, pfk_error *err)
{
    pfk_program_options loading = {1, .machine_code = PFK_MACHINE_CODE_ONLY,
                                   .machine_sources = true};
    pfk_program *program;
    pfk_remap_report report;
    bool ok = pfk_program_load("code", &loading, &program, err) &&
              (with->variant ? pfk_infer(with->profile, program, &(pfk_infer_options){1}, NULL, err)
                             : pfk_remap(with->profile, program, &(pfk_remap_options){1, program},
                                         &report, err)) &&
              save(with, with->profile, err);
    pfk_program_free(program);
    return ok;
}

static bool walk_machine_code(const bench *with, pfk_error *err)
{
    pfk_remap_report report;
    return pfk_remap(with->profile, with->program, &(pfk_remap_options){1}, &report, err) &&
           save(with, with->profile, err);
}

/* The seed has two builds, of which the second inlines a callee. */
TEST(remapping_changed_machine_code)
{
    const char *seed = read_file(SOURCE_DIR "/fuzz/corpus/remap/bolt-yaml", NULL);
    const char *divider = strstr(seed, "\n====") + 1;
    write_bytes("in", seed, (size_t)(divider - seed));
    write_file("new", strchr(divider, '\n') + 1);
    fail_in_turn(walk_machine_code, (bench){.program = program_at("new")}, FAULT_MEMORY);
}

TEST_LOOP(converting_and_repairing_a_profile_for_bolt, 3)
{
    write_file("in", "0 [unknown] 0 1 diamond 0 0 9\n1 diamond 10 1 diamond 12 0 5\n"
                     "1 diamond 10 1 diamond 1f 1 4\n1 diamond 18 1 first@PLT 0 0 5\n");
    fail_with_binary(_i == 2 ? bridge : remap_machine_code, NULL, _i);
}
