/*
 * Dynamic binary translation by superblocks: conditional branches become side exits, and every exit
 * goes through step(). Return addresses stay the real ones, so unwinding and longjmp work.
 */
#include "translate.h"

#include "decode.h"
#include "system.h"

#include <stdbool.h>
#include <sys/mman.h>

enum {
    RED_ZONE = 128,
    ARENA_SIZE = 1 << 28,
    MAX_ARENAS = 64,
    MAX_COPY = 1024
};

/*
 * Entered with rsp below the red zone, and the target and the source pushed. It calls step() and
 * continues at the result with all registers and flags as they were.
 */
void dispatch(void) __attribute__((visibility("hidden")));
__asm__(".text; .globl enter_copies; .hidden enter_copies\n"
        "enter_copies: lea -120(%rsp),%rsp; push 120(%rsp); push $0\n"
        "dispatch: pushfq; cld\n"
        ".irp r,rax,rcx,rdx,rsi,rdi,r8,r9,r10,r11,rbx\n push %\\r\n .endr\n"
        "mov 88(%rsp),%rdi; mov 96(%rsp),%rsi; mov %rbp,%rdx; lea 232(%rsp),%rcx\n"
        "mov %rsp,%rbx; and $-16,%rsp; call step; mov %rbx,%rsp; mov %rax,96(%rsp)\n"
        ".irp r,rbx,r11,r10,r9,r8,rdi,rsi,rdx,rcx,rax\n pop %\\r\n .endr\n"
        "popfq; lea 8(%rsp),%rsp; ret $128\n");

static uint8_t *out; /* where the next byte of the copy goes */

static void emit_bytes(const void *bytes, int count)
{
    for (int i = 0; i < count; i++)
        *out++ = ((const uint8_t *)bytes)[i];
}

#define EMIT(literal) emit_bytes(literal, sizeof(literal) - 1)

static void emit_int32(int32_t value)
{
    emit_bytes(&value, 4);
}

static int32_t read_int32(const uint8_t *bytes)
{
    int32_t value;
    __builtin_memcpy(&value, bytes, 4);
    return value;
}

static void emit_lower_rsp(int bytes)
{
    EMIT("\x48\x8d\xa4\x24"); /* lea -bytes(%rsp),%rsp */
    emit_int32(-bytes);
}

static void emit_push(uint64_t value)
{
    EMIT("\xff\x35\x02\0\0\0\xeb\x08"); /* push the eight bytes that it then jumps over */
    emit_bytes(&value, 8);
}

/* The target is on the stack already. */
static void emit_dispatch(uint64_t source)
{
    uint64_t address = (uint64_t)dispatch;
    emit_push(source);
    EMIT("\xff\x25\0\0\0\0"); /* jmp through the next eight bytes */
    emit_bytes(&address, 8);
}

static void emit_exit(uint64_t source, const uint8_t *target)
{
    emit_lower_rsp(RED_ZONE);
    emit_push((uint64_t)target);
    emit_dispatch(source);
}

static void emit_instruction(const uint8_t *code, instruction found)
{
    if (!found.rip_relative) {
        emit_bytes(code, found.length);
        return;
    }
    int64_t displacement = read_int32(code + found.rip_relative) + (code - out);
    if (displacement != (int32_t)displacement)
        DIE("a RIP-relative operand is out of reach");
    emit_bytes(code, found.rip_relative);
    emit_int32((int32_t)displacement);
    emit_bytes(code + found.rip_relative + 4, found.length - found.rip_relative - 4);
}

/* A jump or call through a register or memory becomes a push of the same operand. */
static void emit_indirect(uint64_t source, const uint8_t *code, instruction found, bool is_call)
{
    const uint8_t *modrm = code + found.modrm;
    int lowered = RED_ZONE + 8 * is_call, mod = *modrm >> 6;
    bool based_on_rsp = mod != 3 && (*modrm & 7) == 4 && (modrm[1] & 7) == 4 && !(found.rex & 1);
    emit_lower_rsp(lowered);
    if (based_on_rsp) {
        emit_bytes(code, found.modrm);
        *out++ = 0xb4;
        *out++ = modrm[1];
        emit_int32(lowered + (mod == 1 ? (int8_t)modrm[2] : mod == 2 ? read_int32(modrm + 2) : 0));
    } else {
        emit_instruction(code, found);
        out[found.modrm - found.length] = (uint8_t)((*modrm & 0xc7) | 6 << 3);
    }
    if (is_call) {
        emit_push((uint64_t)(code + found.length));
        EMIT("\x8f\x84\x24"); /* pop lowered(%rsp) */
        emit_int32(lowered);
    }
    emit_dispatch(source);
}

/* jcc 1f; jmp 2f; 1: the exit; 2: */
static void emit_side_exit(uint64_t source, int short_opcode, const uint8_t *target)
{
    *out++ = (uint8_t)short_opcode;
    EMIT("\x02\xeb\0");
    uint8_t *exit = out;
    emit_exit(source, target);
    exit[-1] = (uint8_t)(out - exit);
}

/* Copies one instruction. Returns whether control can go on to the next. */
static bool emit_translation(const uint8_t *code, instruction found, uint64_t executed)
{
    const uint8_t *next = code + found.length;
    uint64_t source = executed | (uint64_t)code;
    int opcode = found.opcode, extension = code[found.modrm] >> 3 & 7;
    if (opcode >> 4 == 7 || opcode >> 2 == 0xe0 >> 2) {
        emit_side_exit(source, opcode, next + (int8_t)next[-1]);
    } else if (opcode >> 4 == 0x18) {
        emit_side_exit(source, opcode - 0x110, next + read_int32(next - 4));
    } else if (opcode == 0xe8 || opcode == 0xe9 || opcode == 0xeb) { /* call and jmp */
        if (opcode == 0xe8)
            emit_push((uint64_t)next);
        emit_exit(source, next + (opcode == 0xeb ? (int8_t)next[-1] : read_int32(next - 4)));
        return false;
    } else if (opcode == 0xc3) { /* ret pushes its address again, below the red zone */
        emit_lower_rsp(RED_ZONE - 8);
        EMIT("\xff\x74\x24\x78");
        emit_dispatch(source);
        return false;
    } else if (opcode == 0xff && (extension == 2 || extension == 4)) {
        emit_indirect(source, code, found, extension == 2);
        return false;
    } else {
        emit_instruction(code, found);
        if (opcode == 0xcc || opcode == 0xf4 || opcode == 0x10b) { /* int3, hlt and ud2 */
            emit_exit(executed, next);
            return false;
        }
    }
    return true;
}

typedef struct {
    uint8_t *base, *next;
} arena;

/* Tries one arena's size below the code, then above it, then two below it, and so on. */
static void map_near(arena *unused, const uint8_t *code)
{
    for (long k = 2; k < 12; k++) {
        long at = (long)code / 4096 * 4096 + (k & 1 ? k / 2 : -k / 2) * ARENA_SIZE;
        long flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE;
        long access = PROT_READ | PROT_WRITE | PROT_EXEC;
        if (system_call(SYS_mmap, at, ARENA_SIZE, access, flags) == at) {
            /* NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel has just mapped it. */
            unused->base = unused->next = (uint8_t *)at;
            return;
        }
    }
}

/* Copies live near their originals, so that RIP-relative operands stay in reach. */
static arena *arena_near(const uint8_t *code)
{
    static arena arenas[MAX_ARENAS];
    for (arena *each = arenas; each < arenas + MAX_ARENAS; each++) {
        if (!each->base)
            map_near(each, code);
        long distance = (long)code - (long)each->base;
        if (each->base && distance >= -5L * ARENA_SIZE && distance < 6L * ARENA_SIZE &&
            each->next - each->base < ARENA_SIZE - 2 * MAX_COPY)
            return each;
    }
    DIE("there is no room for translated code");
}

uint8_t *translate(const uint8_t *code)
{
    arena *room = arena_near(code);
    uint8_t *start = out = room->next;
    for (uint64_t count = 0;; count++) {
        instruction found = decode(code);
        if (!found.length && !count)
            DIE("an instruction is not supported");
        if (!found.length || out - start > MAX_COPY) {
            emit_exit(count << ADDRESS_BITS, code);
            break;
        }
        if (!emit_translation(code, found, (count + 1) << ADDRESS_BITS))
            break;
        code += found.length;
    }
    room->next = out;
    return start;
}
