#include "tests/support/profiles.h"

pfk_profile *profile_from_bytes(bytes file)
{
    pfk_profile *profile;
    pfk_error err;
    assert_ok(pfk_read_memory(file.data, file.size, NULL, &profile, &err), &err);
    assert_ok(pfk_profile_check(profile, &err), &err);
    return kept(profile);
}

pfk_profile *profile_from(const char *text)
{
    return profile_from_bytes((bytes){(char *)text, strlen(text)});
}

bytes written_with(const pfk_profile *profile, const pfk_write_options *options)
{
    bytes file;
    pfk_error err;
    assert_ok(pfk_profile_check(profile, &err), &err);
    assert_ok(pfk_write_memory(profile, options, &file.data, &file.size, &err), &err);
    file.data = kept(realloc(file.data, file.size + 1));
    file.data[file.size] = '\0';
    return file;
}

static pfk_write_options options_for(const char *format)
{
    pfk_write_options options = {.format = pfk_format_named(format)};
    ck_assert_ptr_nonnull(options.format);
    return options;
}

bytes written_as(const pfk_profile *profile, const char *format)
{
    pfk_write_options options = options_for(format);
    return written_with(profile, &options);
}

char *text_of(const pfk_profile *profile)
{
    return written_as(profile, "text").data;
}

char *read_error(const void *data, size_t size)
{
    pfk_profile *profile;
    pfk_error err;
    ck_assert_msg(!pfk_read_memory(data, size, NULL, &profile, &err), "was read: %.*s",
                  (int)PFK_MIN(size, 500), (const char *)data);
    ck_assert_ptr_null(profile);
    return message_of(&err);
}

char *write_error(const pfk_profile *profile, const char *format)
{
    pfk_write_options options = options_for(format);
    bytes file;
    pfk_error err;
    ck_assert(!pfk_write_memory(profile, &options, &file.data, &file.size, &err));
    ck_assert_ptr_null(file.data);
    return message_of(&err);
}

void assert_same_bytes(bytes actual, bytes expected)
{
    size_t same = 0;
    while (same < actual.size && same < expected.size && actual.data[same] == expected.data[same])
        same++;
    ck_assert_msg(same == actual.size && same == expected.size,
                  "%zu and %zu bytes differ at %zu:\n%.300s\ninstead of:\n%.300s", actual.size,
                  expected.size, same, actual.data + same, expected.data + same);
}

char *random_text(uint64_t seed, unsigned traits, size_t functions)
{
    pfk_buffer text = random_profile(seed, traits, functions);
    pfk_put_char(&text, '\0');
    return kept(text.data);
}
