/*
 * Simulates branch records (LBR) on machines without them, and counts instructions and taken
 * branches. Preloaded into a dynamically linked program, it runs the main thread from copies of its
 * code, and writes what `perf script -F ip,brstack --show-mmap-events` would. Sampling counts
 * branches and has no skid, so a deterministic program gives the same samples every time.
 *
 *   LBRSIM="PERIOD SEED STACKS FILE" LD_PRELOAD=lbrsim.so PROGRAM
 *
 * PERIOD is the mean number of taken branches between samples, or 0 for none. If STACKS is 1, each
 * sample has a stack by frame pointers. The counts go to standard error at the end.
 *
 * step() and all that it calls may interrupt the program anywhere, even inside malloc, and only the
 * integer registers are saved. Hence no libc there, and -mgeneral-regs-only -fno-builtin.
 */
#include "system.h"
#include "translate.h"

#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEPTH = 32,
    MAX_FRAMES = 127,
    SLOTS = 1 << 22
};

static int output;
static bool with_stacks;
static uint64_t period, random_state, instructions, branches, next_sample;
static struct {
    uint64_t from, to;
} records[DEPTH];
static uint64_t stack_top;

/* False in every other thread, which therefore leaves the copies at its first branch. */
static __thread bool tracing __attribute__((tls_model("initial-exec")));

static char *put_text(char *end, const char *text)
{
    while (*text)
        *end++ = *text++;
    return end;
}

static char *put_hex(char *end, uint64_t value, int width)
{
    int digits = (67 - __builtin_clzll(value | 1)) / 4;
    while (width-- > digits)
        *end++ = ' ';
    while (digits--)
        *end++ = "0123456789abcdef"[value >> 4 * digits & 15];
    return end;
}

/* Follows the frame pointers for as long as they climb the main thread's stack. */
static char *put_callers(char *end, const char *frame, const char *lowest)
{
    if (stack_top - (uint64_t)lowest >= 1 << 28)
        return end;
    for (int depth = 1; depth < MAX_FRAMES; depth++) {
        if (frame < lowest || (uint64_t)frame >= stack_top || (uint64_t)frame % 8)
            break;
        const char *const *saved = (const char *const *)frame;
        end = put_hex(put_text(end, "\n\t"), (uint64_t)saved[1], 16);
        lowest = frame + 16;
        frame = saved[0];
    }
    return end;
}

static void write_sample(uint64_t ip, const void *rbp, const void *rsp)
{
    static char line[MAX_FRAMES * 20 + DEPTH * 50 + 64];
    char *end = put_hex(put_text(line, with_stacks ? "\n\t" : " "), ip, 16);
    if (with_stacks)
        end = put_text(put_callers(end, rbp, rsp), "\n");
    for (uint64_t age = 1; age <= DEPTH; age++) {
        end = put_hex(put_text(end, " 0x"), records[(branches - age) % DEPTH].from, 0);
        end = put_hex(put_text(end, "/0x"), records[(branches - age) % DEPTH].to, 0);
        end = put_text(end, "/P/-/-/0 ");
    }
    *end++ = '\n';
    if (system_call(SYS_write, output, (long)line, end - line, 0) != end - line)
        DIE("cannot write a sample");
}

/* Uniform around the period, so that no loop can stay in step with it. */
static uint64_t next_interval(void)
{
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return period - period / 2 + (random_state >> 33) % (period | 1);
}

static const uint8_t *copy_of(const uint8_t *code)
{
    static struct {
        const uint8_t *code, *copy;
    } table[SLOTS];
    static uint64_t used;
    uint64_t slot = (uint64_t)code % SLOTS;
    while (table[slot].code && table[slot].code != code)
        slot = (slot + 40503) % SLOTS;
    if (!table[slot].code) {
        if (++used > SLOTS / 2)
            DIE("there are too many branch targets");
        table[slot].copy = translate(code);
        table[slot].code = code;
    }
    return table[slot].copy;
}

const uint8_t *step(uint64_t source, const uint8_t *target, const void *rbp, const void *rsp)
{
    if (!tracing)
        return target;
    uint64_t from = source & ((UINT64_C(1) << ADDRESS_BITS) - 1);
    instructions += source >> ADDRESS_BITS;
    if (from) {
        records[branches % DEPTH].from = from;
        records[branches % DEPTH].to = (uint64_t)target;
        if (++branches == next_sample) {
            write_sample((uint64_t)target, rbp, rsp);
            next_sample += next_interval();
        }
    }
    return copy_of(target);
}

/* Writes perf's event for each executable mapping, and notes where the stack ends. */
static void write_mappings(void)
{
    char line[PATH_MAX + 128];
    FILE *maps = fopen("/proc/self/maps", "r");
    if (!maps)
        DIE("cannot read /proc/self/maps");
    while (fgets(line, sizeof line, maps)) {
        char *rest, access[8], offset[24], device[16], inode[24], path[PATH_MAX];
        uint64_t start = strtoul(line, &rest, 16), end = strtoul(rest + 1, &rest, 16);
        if (sscanf(rest, "%7s %23s %15s %23s %4095[^\n]", access, offset, device, inode, path) != 5)
            continue;
        if (strcmp(path, "[stack]") == 0)
            stack_top = end - 16;
        if (access[0] == 'r' && access[2] == 'x' && !strstr(path, "/lbrsim.so"))
            dprintf(output, "PERF_RECORD_MMAP2 1/1: [%#lx(%#lx) @ %#lx %s %s 0]: %s %s\n", start,
                    end - start, strtoul(offset, NULL, 16), device, inode, access, path);
    }
    fclose(maps);
}

static void stop_tracing(void)
{
    tracing = false;
}

static __attribute__((constructor)) void start(void)
{
    char *settings = getenv("LBRSIM");
    if (!settings)
        DIE("LBRSIM is not set");
    period = strtoul(settings, &settings, 10);
    random_state = strtoul(settings, &settings, 10);
    with_stacks = strtoul(settings, &settings, 10);
    output = open(settings + (*settings == ' '), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (output < 0)
        DIE("cannot create the file that LBRSIM names");
    unsetenv("LD_PRELOAD"); /* child processes run as they are */
    pthread_atfork(NULL, NULL, stop_tracing);
    write_mappings();
    next_sample = period ? DEPTH + next_interval() : 0;
    tracing = true;
    enter_copies();
}

static __attribute__((destructor)) void finish(void)
{
    stop_tracing();
    dprintf(2, "lbrsim: %lu instructions, %lu taken branches\n", instructions, branches);
}
