#include "tests/support/programs.h"

#include <profkit/merge.h>

#include "program/description/description.h"

pfk_program *program_at(const char *path)
{
    pfk_program *program;
    pfk_error err;
    assert_ok(pfk_program_load(path, NULL, &program, &err), &err);
    return kept(program);
}

pfk_program *described(const char *functions)
{
    char *text = formatted("format: profkit-program\nformat-version: 1\nfunctions:\n%s", functions);
    pfk_program *program;
    pfk_error err;
    assert_ok(pfk_program_parse(text, strlen(text), &program, &err), &err);
    return kept(program);
}

static char *finished(pfk_buffer *text)
{
    pfk_put_char(text, '\0');
    ck_assert(!text->failed);
    return kept(text->data);
}

char *description_of(const pfk_program *program)
{
    pfk_buffer text = {0};
    pfk_output output = pfk_output_to(&text);
    pfk_error err;
    assert_ok(pfk_write_description(program, &output, 1, &err), &err);
    return finished(&text);
}

const pfk_program_function *function_in(const pfk_program *program, const char *name)
{
    const pfk_program_function *function = pfk_program_function_named(
        program, pfk_interner_find(&program->pool->names, PFK_NAME_STRING, name, strlen(name)));
    ck_assert_msg(function, "the program lacks '%s'", name);
    return function;
}

static void put_word(pfk_buffer *text, const char *before, const pfk_site *site, const char *after)
{
    pfk_put_format(text, "%s%s", text->size ? " " : "", before);
    pfk_put_location(text, site->location);
    pfk_put_string(text, after);
}

char *sites_of(const pfk_program *program, const char *function, pfk_scheme scheme)
{
    static const char *const marks[] = {"", ":", ":*"};
    const pfk_body *body = &function_in(program, function)->body[scheme];
    pfk_buffer text = {0};
    for (size_t i = 0; i < body->site_count; i++) {
        const pfk_site *site = &body->sites[i];
        put_word(&text, "", site, marks[site->kind]);
        for (size_t j = 0; j < site->callee_count; j++) {
            pfk_put_string(&text, j ? "+" : "");
            pfk_put_name(&text, program->pool, site->callees[j]);
        }
    }
    return finished(&text);
}

char *graph_of(const pfk_program *program, const char *function, pfk_scheme scheme)
{
    const pfk_body *body = &function_in(program, function)->body[scheme];
    pfk_buffer text = {0};
    for (size_t i = 0, edge = 0; i < body->site_count; i++) {
        const pfk_site *site = &body->sites[i];
        if (site->is_entry)
            put_word(&text, ">", site, "");
        for (; edge < body->edge_count && body->edges[edge].from == i; edge++) {
            put_word(&text, "", site, ">");
            pfk_put_location(&text, body->sites[body->edges[edge].to].location);
        }
        if (site->is_exit)
            put_word(&text, "", site, ">");
    }
    return finished(&text);
}

const pfk_instance *inlined_at(const pfk_instance *parent, pfk_scheme scheme, pfk_location location,
                               uint32_t name)
{
    const pfk_instance *end = parent + parent->subtree_size;
    for (const pfk_instance *child = parent + 1; child < end; child += child->subtree_size)
        if (child->name == name && child->called_at[scheme] == location)
            return child;
    return NULL;
}
