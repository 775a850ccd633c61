/* Programs for tests that call the library. They last until the test ends. */
#ifndef TESTS_SUPPORT_PROGRAMS_H
#define TESTS_SUPPORT_PROGRAMS_H

#include "model/program/program.h"
#include "tests/support/test.h"

/* Loading has to succeed. */
pfk_program *program_at(const char *path);

/* A description from its list of functions. Reading has to succeed. */
pfk_program *described(const char *functions);

char *description_of(const pfk_program *program);

/* It has to be there. */
const pfk_program_function *function_in(const pfk_program *program, const char *name);

/* Such as "1 2:f 3:* 4:*g+h": each location, with a star if it is an indirect call, and callees. */
char *sites_of(const pfk_program *program, const char *function, pfk_scheme scheme);

/* Such as ">1 1>2 1>3 2> 3>": entries, edges and exits, by location. */
char *graph_of(const pfk_program *program, const char *function, pfk_scheme scheme);

/* The instance of `name` that `parent` has inlined at a location; or NULL. */
const pfk_instance *inlined_at(const pfk_instance *parent, pfk_scheme scheme, pfk_location location,
                               uint32_t name);

#endif
