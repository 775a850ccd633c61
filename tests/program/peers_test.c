/* LLVM's tools read the same binaries, and have to find the same. */
#include "tests/program/builds.h"

#include <inttypes.h>

#define PEER_LISTING "\"$SOURCE_DIR/tests/program/peer-listing.sh\" "

/* The command prints the lines of `ours`, in any order and any number of times. */
static void expect_same_set(pfk_buffer *ours, const char *command)
{
    ck_assert(ours->size && !ours->failed);
    write_bytes("ours", ours->data, ours->size);
    pfk_buffer_free(ours);
    write_file("theirs", output_of(command));
    write_file("ours.set", output_of("sort -u ours"));
    write_file("theirs.set", output_of("sort -u theirs"));
    output_of("diff ours.set theirs.set");
}

static const char *name_of(const pfk_program *program, uint32_t name)
{
    return pfk_name_entry(program->pool, name)->bytes;
}

/* Every location and every inlined call. */
static pfk_buffer line_listing(const pfk_program *program)
{
    pfk_buffer text = {0};
    for (size_t i = 0; i < program->functions.count; i++) {
        const pfk_program_function *function = &program->functions.items[i];
        const pfk_body *body = &function->body[PFK_BY_LINE];
        for (size_t j = 0; j < body->site_count; j++)
            pfk_put_format(&text, "%s %" PRIx64 "\n", name_of(program, function->name),
                           body->sites[j].location);
        for (size_t j = 1; j < function->instance_count; j++) {
            const pfk_instance *call = &function->instances[j];
            pfk_put_format(&text, "%s: %u deep, %s at %" PRIx64 " in %s\n",
                           name_of(program, function->name), call->depth,
                           name_of(program, call->name), call->called_at[PFK_BY_LINE],
                           name_of(program, function->instances[call->parent].name));
        }
    }
    return text;
}

static const char *const line_builds[] = {
    LINES LIBRARY,
    LINES SAMPLE "-gdwarf-4 -gz=zlib " FIXED,
    LINES SAMPLE "-gdwarf64 -ffunction-sections -Wl,--gc-sections",
    LINES SAMPLE "-gline-tables-only -flto=thin",
    LINES SAMPLE "-gsplit-dwarf",
    LINES SAMPLE "-mllvm -enable-fs-discriminator",
    LINES SAMPLE AARCH64,
    PROBES SAMPLE,
};

TEST_LOOP(lines_and_inlining_are_llvm_profgens, PFK_COUNT_OF(line_builds))
{
    pfk_buffer ours = line_listing(built(line_builds[_i]));
    write_file("no-samples", "0\n0\n");
    output_of("llvm-profgen --binary binary --unsymbolized-profile no-samples -o zeros "
              "--fill-zero-for-all-funcs --use-dwarf-correlation");
    pfk_buffer theirs = line_listing(program_at("zeros"));
    write_bytes("listing", theirs.data, theirs.size);
    pfk_buffer_free(&theirs);
    expect_same_set(&ours, "cat listing");
} END_TEST

static const char *const probe_builds[] = {
    PROBES LIBRARY,
    PROBES SAMPLE AARCH64,
    PROBES SAMPLE "-flto=thin " FIXED,
    PROBES SAMPLE "-mllvm -enable-fs-discriminator",
};

static bool inlines_at(const pfk_program *program, uint32_t caller, pfk_location location)
{
    for (size_t i = 0; i < program->functions.count; i++) {
        const pfk_program_function *function = &program->functions.items[i];
        for (size_t j = 1; j < function->instance_count; j++)
            if (function->instances[j].called_at[PFK_BY_PROBE] == location &&
                function->instances[function->instances[j].parent].name == caller)
                return true;
    }
    return false;
}

/* Both sides leave out calls that may have no probe: inlined ones, and those for AArch64. */
TEST_LOOP(probes_and_checksums_are_llvm_profgens, PFK_COUNT_OF(probe_builds))
{
    static const char *const kinds[] = {"Block", "DirectCall", "IndirectCall"};
    const pfk_program *program = built(probe_builds[_i]);
    pfk_buffer ours = {0};
    pfk_buffer unwritten = {0};
    bool has_call_probes = !strstr(probe_builds[_i], AARCH64);
    pfk_put_string(&unwritten, "nothing\n");
    for (size_t i = 0; i < program->functions.count; i++) {
        const pfk_program_function *function = &program->functions.items[i];
        const char *name = name_of(program, function->name);
        const pfk_body *body = &function->body[PFK_BY_PROBE];
        if (function->checksum)
            pfk_put_format(&ours, "%s has %" PRIu64 "\n", name, function->checksum);
        for (const pfk_site *site = body->sites; site && site < body->sites + body->site_count;
             site++)
            pfk_put_format((site->kind && !has_call_probes) ||
                                   inlines_at(program, function->name, site->location)
                               ? &unwritten
                               : &ours,
                           "%s %u %s\n", name, pfk_line_of(site->location), kinds[site->kind]);
    }
    write_bytes("unwritten", unwritten.data, unwritten.size);
    pfk_buffer_free(&unwritten);
    expect_same_set(&ours, PEER_LISTING "probes");
}
END_TEST

/* At the first and last byte of each range, the symbolizer's innermost function is the owner. */
TEST(addresses_belong_to_the_instance_that_llvm_symbolizer_names)
{
    const pfk_program *program = built(LINES LIBRARY);
    pfk_buffer ours = {0};
    for (size_t i = 0; i < program->functions.count; i++) {
        const pfk_program_function *function = &program->functions.items[i];
        for (size_t j = 0; j < function->instance_count && function->file; j++) {
            const pfk_instance *instance = &function->instances[j];
            const pfk_program_function *source =
                pfk_program_function_named(program, instance->name);
            uint64_t size = 0;
            for (size_t k = 0; k < 2UL * instance->range_count; k++) {
                pfk_range range = instance->ranges[k / 2];
                size += k % 2 * (range.end - range.start);
                pfk_put_format(&ours, "0x%" PRIx64 " %s %s %u\n",
                               k % 2 ? range.end - 1 : range.start,
                               name_of(program, instance->name),
                               basename(name_of(program, source->file)), source->line);
            }
            ck_assert_uint_eq(instance->size, size);
        }
    }
    expect_same_set(&ours, PEER_LISTING "owners");
} END_TEST
