/* The machine code of a binary is what llvm-bolt makes of it. */
/* Needs: BOLT. */
#include "model/bolt/machine.h"
#include "model/bolt/profile.h"
#include "program/code/instructions.h"
#include "tests/program/builds.h"

#define RELOCATIONS "-Wl,--emit-relocs "
#define QUIRKS "-nostdlib -x assembler \"$SOURCE_DIR/tests/program/quirks.s.in\" "

static pfk_program *machine_code_of(const char *command, pfk_machine_code wanted)
{
    output_of(formatted("%s -o binary", command));
    pfk_program *program;
    pfk_error err;
    assert_ok(
        pfk_program_load("binary", &(pfk_program_options){.machine_code = wanted}, &program, &err),
        &err);
    return program;
}

static const char *name_of(const pfk_program *program, const pfk_machine_function *function)
{
    return pfk_name_entry(program->pool, function->name)->bytes;
}

/* One entry to each function and one pass along each edge make BOLT list nearly all blocks. */
static void write_every_edge(const pfk_program *program)
{
    pfk_buffer text = {0};
    for (size_t i = 0; i < program->machine_functions.count; i++) {
        const pfk_machine_function *function = &program->machine_functions.items[i];
        const char *name = name_of(program, function);
        pfk_put_format(&text, "0 [unknown] 0 1 %s 0 0 1\n", name);
        for (const pfk_machine_block *block = function->blocks;
             block != function->blocks + function->block_count; block++)
            for (size_t j = 0; j < block->successor_count; j++)
                pfk_put_format(
                    &text, "1 %s %x 1 %s %x 0 1\n", name, block->last, name,
                    function->blocks[function->successors[block->first_successor + j]].offset);
    }
    write_bytes("all.fdata", text.data, text.size);
    pfk_buffer_free(&text);
}

/* The low bits of a block's hash are its offset. */
static void expect_same_graph(const char *name, const pfk_machine_function *function,
                              const pfk_bolt_body *body)
{
    ck_assert_msg(function->id == body->id, "%s is number %u, not %u", name, body->id,
                  function->id);
    if (!body->block_count && !function->is_simple)
        return;
    ck_assert_msg(function->block_count == body->block_count, "%s has %u blocks, not %u", name,
                  body->block_count, function->block_count);
    for (size_t i = 0; i < body->blocks.count; i++) {
        const pfk_listed_block *listed = &body->blocks.items[i];
        const pfk_machine_block *block = &function->blocks[listed->index];
        bool is_same = block->offset == (uint16_t)listed->hash &&
                       block->instructions == listed->instructions &&
                       block->successor_count == listed->successor_count;
        for (size_t j = 0; is_same && j < block->successor_count; j++)
            is_same = function->successors[block->first_successor + j] ==
                      body->successors.items[listed->first_successor + j];
        ck_assert_msg(is_same, "block %u of %s differs", listed->index, name);
    }
}

static const char *const builds[] = {
    "gcc -static " RELOCATIONS QUIRKS,
    "gcc -static " QUIRKS,
    "gcc -O2 -fcf-protection " FIXED RELOCATIONS LIBRARY,
    "gcc -O2 -shared -fPIC " SAMPLE,
    CLANG "-pie -fPIE " RELOCATIONS LIBRARY,
    CLANG FIXED RELOCATIONS "-nostdlib -Wl,--unresolved-symbols=ignore-all,-e0 " SAMPLE,
    CLANG AARCH64 RELOCATIONS SAMPLE,
};

TEST_LOOP(functions_and_blocks_are_those_of_bolt, PFK_COUNT_OF(builds))
{
    pfk_program *program = machine_code_of(builds[_i], PFK_MACHINE_CODE_ONLY);
    write_every_edge(program);
    const char *log = output_of("llvm-bolt binary -data all.fdata -w all.yaml -o /dev/null "
                                "--stale-threshold=0 --print-cfg");
    pfk_profile *profile;
    pfk_error err;
    assert_ok(pfk_read_file("all.yaml", NULL, &profile, &err), &err);
    ck_assert_uint_ge(profile->bolt->functions.count, 4);
    pfk_bolt_body body = {0};
    size_t simple = 0;
    for (size_t i = 0; i < profile->bolt->functions.count; i++) {
        ck_assert(pfk_bolt_body_copy(&body, &profile->bolt->functions.items[i]));
        const char *name = pfk_name_entry(profile->pool, body.name)->bytes;
        const pfk_machine_function *function =
            pfk_machine_function_named(program, profile->pool, body.name);
        ck_assert_msg(function && !strcmp(name_of(program, function), name), "%s is missing", name);
        expect_same_graph(name, function, &body);
    }
    for (size_t i = 0; i < program->machine_functions.count; i++)
        simple += program->machine_functions.items[i].is_simple;
    for (; (log = strstr(log, "IsSimple    : 1")); log++)
        simple--;
    ck_assert_uint_eq(simple, 0);
    pfk_bolt_body_free(&body);
    pfk_profile_free(profile);
    pfk_program_free(program);
} END_TEST

static const pfk_machine_function *spelled(const pfk_program *program, const char *name)
{
    pfk_pool *pool = pfk_pool_new();
    const pfk_machine_function *function =
        pfk_machine_function_named(program, pool, pfk_intern_string(pool, name, strlen(name)));
    pfk_pool_release(pool);
    return function;
}

TEST(functions_are_found_by_any_spelling_and_by_address)
{
    pfk_program *program =
        machine_code_of("gcc -static " RELOCATIONS QUIRKS, PFK_MACHINE_CODE_ONLY);
    const pfk_machine_function *function = spelled(program, "branches/1");
    ck_assert_ptr_nonnull(function);
    ck_assert_ptr_eq(spelled(program, "branches/quirks.c/1"), function);
    ck_assert_ptr_eq(spelled(program, "alias(*2)"), function);
    ck_assert_ptr_null(spelled(program, "branches"));
    ck_assert_ptr_eq(pfk_machine_function_at(program, function->address + function->size - 1),
                     function);
    ck_assert_ptr_null(pfk_machine_function_at(program, function->address + function->size));
    ck_assert_ptr_eq(pfk_machine_block_at(function, 5), function->blocks);
    ck_assert_ptr_null(pfk_machine_block_at(function, function->size));
    ck_assert_ptr_null(pfk_machine_transfer_at(function, 0));

    const pfk_machine_transfer *tail_call = &function->transfers[3];
    ck_assert_ptr_eq(pfk_machine_transfer_at(function, tail_call->offset), tail_call);
    ck_assert(tail_call->kind == PFK_TRANSFER_TAIL_CALL && tail_call->is_conditional);
    ck_assert_uint_eq(tail_call->callee, spelled(program, "choose/1")->name);
    ck_assert_uint_eq(spelled(program, "_start")->transfers[1].callee_offset, 2);
    ck_assert(spelled(program, "two_entries/1")->blocks[1].is_entry);
    ck_assert(spelled(program, "hoisted/1")->blocks->has_open_jump);
    ck_assert_uint_eq(spelled(program, "forever/1")->block_count, 0);
    pfk_program_free(program);
} END_TEST

TEST(machine_code_comes_on_request_beside_the_rest)
{
    pfk_program *program = machine_code_of(PROBES LIBRARY, PFK_MACHINE_CODE_ALSO);
    ck_assert_ptr_nonnull(function_in(program, "main"));
    ck_assert_ptr_nonnull(spelled(program, "_Unwind_Resume@PLT"));
    const pfk_machine_function *function = spelled(program, "main");
    size_t throwers = 0;
    for (const pfk_machine_block *block = function->blocks;
         block < function->blocks + function->block_count; block++) {
        throwers += block->landing_pad != 0;
        ck_assert(!block->landing_pad || function->blocks[block->landing_pad - 1].is_landing_pad);
    }
    ck_assert_uint_gt(throwers, 0);
    ck_assert_uint_eq(program_at("binary")->machine_functions.count, 0);

    pfk_program *moved =
        machine_code_of(CLANG "-Wl,--image-base=0x700000 " LIBRARY, PFK_MACHINE_CODE_ONLY);
    ck_assert_uint_ne(function->fingerprints->hash, 0);
    ck_assert_uint_eq(spelled(moved, "main")->fingerprints->hash, function->fingerprints->hash);
    pfk_program_free(moved);
    pfk_program_free(program);
} END_TEST

/* b.eq, cbz and tbz, each followed by its opposite. */
TEST(aarch64_branches_keep_the_sense_of_their_condition)
{
    static const uint8_t bytes[] = {0x40, 0, 0, 0x54, 0x41, 0, 0, 0x54, 0x40, 0, 0, 0x34,
                                    0x40, 0, 0, 0x35, 0x40, 0, 0, 0x36, 0x40, 0, 0, 0x37};
    pfk_instructions code = {0};
    ck_assert(
        pfk_aarch64.decode(&(pfk_image){.is_aarch64 = true}, bytes, 0x1000, sizeof bytes, &code));
    ck_assert_uint_eq(code.count, 6);
    for (size_t i = 0; i < code.count; i++)
        ck_assert_uint_eq(code.items[i].quirks, PFK_IS_DIRECT | (i % 2 ? PFK_IS_OPPOSITE : 0));
    free(code.items);
} END_TEST
