#include "tests/support/remapping.h"

#include "model/sample/attributes.h"

pfk_program *program_of(const char *profile)
{
    pfk_program *program;
    pfk_error err;
    assert_ok(pfk_program_of_profile(profile_from(profile), &program, &err), &err);
    return kept(program);
}

/* All line counts but those of inlinees that a base counts too. */
static uint64_t samples_of(const pfk_profile *profile)
{
    pfk_bases bases;
    ck_assert(pfk_find_bases(profile, &bases));
    uint64_t sum = 0;
    for (size_t i = 0; i < profile->sample->functions.count; i++) {
        const pfk_function *function = &profile->sample->functions.items[i];
        const pfk_record *end = pfk_end(function);
        for (const pfk_record *record = pfk_head(function); record < end;) {
            bool is_counted = pfk_is_node(record) && pfk_base_counts(&bases, record);
            sum += pfk_is_line(record) ? record->count : 0;
            record += is_counted ? pfk_subtree_size(record, end) : 1;
        }
    }
    pfk_bases_free(&bases);
    return sum;
}

char *remapped_with(const char *profile, const pfk_program *new, const pfk_program *old,
                    pfk_remap_report *report)
{
    pfk_profile *changed = profile_from(profile);
    uint64_t before = samples_of(changed);
    pfk_remap_options options = {.threads = 1, .old_program = old, .full_report = report};
    pfk_remap_report own;
    report = report ? report : &own;
    pfk_error err;
    assert_ok(pfk_remap(changed, new, &options, report, &err), &err);
    const pfk_remapped_samples *samples = &report->samples;
    ck_assert_uint_eq(samples->unchanged + samples->moved + samples->renamed + samples->dropped,
                      before);
    return text_of(changed);
}

char *remapped(const char *profile, const char *functions)
{
    return remapped_with(profile, described(functions), NULL, NULL);
}

char *sites(const char *list)
{
    pfk_buffer out = {0};
    for (const char *at = list; *at; at += *at == ' ') {
        int length = (int)strcspn(at, ": ");
        pfk_put_format(&out, "%s{at: \"%.*s\"", out.size ? ", " : "[", length, at);
        at += length;
        if (at[0] == ':' && at[1] == '*') {
            pfk_put_string(&out, ", kind: indirect-call");
            at += 2;
        } else if (*at == ':') {
            pfk_put_string(&out, ", calls: [");
            for (at++; *at && *at != ' '; at++)
                pfk_put_char(&out, *at == '+' ? ',' : *at);
            pfk_put_char(&out, ']');
        }
        pfk_put_char(&out, '}');
    }
    pfk_put_bytes(&out, "]", 2);
    ck_assert(!out.failed);
    return kept(out.data);
}

void assert_profile(const char *actual, const char *expected)
{
    const char *sorted = text_of(profile_from(expected));
    while (*actual == '#')
        actual = strchr(actual, '\n') + 1;
    ck_assert_msg(!strcmp(actual, sorted), "got\n%.1800s\nbut expected\n%.1800s", actual, sorted);
}
