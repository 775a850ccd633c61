/* A small stack machine that counts Collatz steps. Its source does not show what is hot. */
#include <stdio.h>
#include <stdlib.h>

enum opcode {
    PUSH,
    LOAD,
    STORE,
    ADD,
    MULTIPLY,
    DIVIDE,
    REMAINDER,
    LESS,
    JUMP,
    JUMP_IF_ZERO,
    HALT,
};

enum variable {
    LIMIT,
    START,
    NUMBER,
    STEPS,
    VARIABLES,
};

typedef struct instruction {
    enum opcode opcode;
    int operand;
} instruction;

typedef struct machine {
    long stack[16], variables[VARIABLES];
    unsigned height, next;
    const char *trace;
} machine;

/* With this in them, push() and pop() look too large to inline. */
__attribute__((always_inline)) static inline void dump(const machine *self, const char *why)
{
    fprintf(stderr, "%s at %u:", why, self->next);
    for (unsigned i = 0; i < self->height; i++)
        fprintf(stderr, " %ld", self->stack[i]);
    for (unsigned i = 0; i < VARIABLES; i++)
        fprintf(stderr, " v%u=%ld", i, self->variables[i]);
    fputc('\n', stderr);
}

static void push(machine *self, long value)
{
    if (self->trace) {
        fprintf(stderr, "%s: step %u pushes %ld\n", self->trace, self->next, value);
        dump(self, "before the push");
    }
    if (self->height == sizeof self->stack / sizeof *self->stack)
        dump(self, "overflow");
    else
        self->stack[self->height++] = value;
}

static long pop(machine *self)
{
    if (self->trace) {
        fprintf(stderr, "%s: step %u pops\n", self->trace, self->next);
        dump(self, "before the pop");
    }
    if (self->height)
        return self->stack[--self->height];
    dump(self, "underflow");
    return 0;
}

static long calculate(machine *self, enum opcode opcode)
{
    long right = pop(self);
    long left = pop(self);
    if (opcode == ADD)
        return left + right;
    if (opcode == MULTIPLY)
        return left * right;
    if (opcode == LESS)
        return left < right;
    if (right)
        return opcode == DIVIDE ? left / right : left % right;
    dump(self, "division by zero");
    return 0;
}

static void run(machine *self, const instruction *code)
{
    for (instruction now; (now = code[self->next++]).opcode != HALT;) {
        if (now.opcode == PUSH || now.opcode == LOAD)
            push(self, now.opcode == PUSH ? now.operand : self->variables[now.operand]);
        else if (now.opcode == STORE)
            self->variables[now.operand] = pop(self);
        else if (now.opcode != JUMP && now.opcode != JUMP_IF_ZERO)
            push(self, calculate(self, now.opcode));
        else if (now.opcode == JUMP || !pop(self))
            self->next = (unsigned)now.operand;
    }
}

/* clang-format off */
static const instruction collatz[] = {
    /*  0 */ {LOAD, START}, {LOAD, LIMIT}, {LESS}, {JUMP_IF_ZERO, 33},
    /*  4 */ {LOAD, START}, {PUSH, 1}, {ADD}, {STORE, START}, {LOAD, START}, {STORE, NUMBER},
    /* 10 */ {PUSH, 1}, {LOAD, NUMBER}, {LESS}, {JUMP_IF_ZERO, 0},
    /* 14 */ {LOAD, STEPS}, {PUSH, 1}, {ADD}, {STORE, STEPS},
    /* 18 */ {LOAD, NUMBER}, {LOAD, NUMBER}, {PUSH, 2}, {REMAINDER}, {JUMP_IF_ZERO, 29},
    /* 23 */ {PUSH, 3}, {MULTIPLY}, {PUSH, 1}, {ADD}, {STORE, NUMBER}, {JUMP, 10},
    /* 29 */ {PUSH, 2}, {DIVIDE}, {STORE, NUMBER}, {JUMP, 10},
    /* 33 */ {HALT},
};
/* clang-format on */

int main(int argc, char **argv)
{
    machine self = {.trace = getenv("MACHINE_TRACE")};
    self.variables[LIMIT] = argc > 1 ? strtol(argv[1], NULL, 10) : 100000;
    run(&self, collatz);
    printf("%ld steps\n", self.variables[STEPS]);
    return 0;
}
