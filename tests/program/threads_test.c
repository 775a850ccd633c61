#include "tests/program/builds.h"

/* Each unit has its own copies of one inline function, which the threads meet in any order. */
TEST(the_program_does_not_depend_on_the_thread_count)
{
    write_file("unit.c",
               "extern volatile int sink;\n"
               "static inline void step(int x) { if (x > N) sink += N; else sink--; }\n"
               "#define F(n, i) void f##n##_##i(int x) { while (sink) step(x * i); }\n"
               "#define TEN(n, i) F(n, i##0) F(n, i##1) F(n, i##2) F(n, i##3) F(n, i##4)\n"
               "#define ALL(n) TEN(n, 1) TEN(n, 2) TEN(n, 3) TEN(n, 4)\n"
               "ALL(N)\n");
    for (int unit = 1; unit <= 4; unit++)
        output_of(formatted(PROBES "-fPIC -c -DN=%d unit.c -o %d.o", unit, unit));
    output_of(CLANG "-shared -gz=zlib 1.o 2.o 3.o 4.o -o binary");
    const char *expected = NULL;
    for (unsigned threads = 1; threads <= 4; threads++) {
        pfk_program *program;
        pfk_error err;
        assert_ok(pfk_program_load("binary", &(pfk_program_options){threads}, &program, &err),
                  &err);
        ck_assert_uint_ge(pfk_program_function_count(program), 81);
        expected = expected ? expected : description_of(program);
        ck_assert(!strcmp(description_of(program), expected));
        pfk_program_free(program);
    }
} END_TEST
