#include "base/files/compress.h"
#include "base/text/yaml_in.h"
#include "base/text/yaml_out.h"
#include "tests/support/test.h"

enum {
    NAME,
    SIZE,
    TAGS,
    HOT
};

static const pfk_yaml_schema schema = {
    "a thing", 1 << NAME, {[NAME] = "name", [SIZE] = "size", [TAGS] = "tags", [HOT] = "hot"}};

typedef struct thing {
    pfk_yaml_text name;
    uint64_t size, tags;
    bool hot;
    const char *error;
} thing;

static thing read_thing(const char *text)
{
    thing result = {.name = {"", 0}, .error = ""};
    pfk_input *input;
    pfk_error err;
    assert_ok(pfk_input_open_memory(text, strlen(text), &input, &err), &err);
    pfk_yaml in;
    pfk_yaml_open(&in, input, &err);
    pfk_yaml_mapping mapping = pfk_yaml_mapping_of(&in, &schema);
    while (pfk_yaml_next_key(&in, &mapping)) {
        if (mapping.key == NAME) {
            pfk_yaml_text name = pfk_yaml_string(&in, "name");
            char *copy = memcpy(kept(malloc(name.size + 1)), name.bytes, name.size + 1);
            result.name = (pfk_yaml_text){copy, name.size};
        } else if (mapping.key == SIZE) {
            result.size = pfk_yaml_number(&in, "size", UINT64_MAX);
        } else if (mapping.key == HOT) {
            result.hot = pfk_yaml_bool(&in, "hot");
        } else {
            for (bool list = pfk_yaml_list(&in, "tags"); list && pfk_yaml_next_item(&in);)
                result.tags += pfk_yaml_number(&in, "a tag", 9);
        }
    }
    if (!pfk_yaml_close(&in))
        result.error = message_of(&err);
    pfk_input_close(input);
    return result;
}

static const char *spelling_of(const char *bytes, size_t size)
{
    pfk_buffer out = {0};
    pfk_put_yaml_string(&out, bytes, size);
    pfk_put_char(&out, '\0');
    return kept(out.data);
}

static const char *const styles[] = {
    "name: x\nsize: 16\ntags:\n- 1\n- 2\nhot: true\n",
    "\xef\xbb\xbf#\r\n---\r\nhot: True\r\ntags: [1, 2]  \r\nsize: 0x10\r\nname: 'x'\r\n...\r\n",
    "{\"name\":\"x\",\n\t\"size\":\"16\",\"tags\":[3],\"hot\":true}",
    "{name: {hex: '78'}, size: !!int 16, tags: &unused [3], hot: true}",
};

TEST_LOOP(any_style_reads_the_same, PFK_COUNT_OF(styles))
{
    thing read = read_thing(styles[_i]);
    ck_assert_str_eq(read.error, "");
    ck_assert_str_eq(read.name.bytes, "x");
    ck_assert(read.size == 16 && read.tags == 3 && read.hot);
}

static const char *const faults[][2] = {
    {"# nothing\n", "there is no YAML document"},
    {"- a\n", "line 1: a thing must be a mapping, not a list"},
    {"name: x\nsiz: 1\n", "line 2: unknown key 'siz' in a thing, which may have: name, size, tags"},
    {"\"name\\0\": x\n", "line 1: unknown key 'name\\x00'"},
    {"name: x\nname: y\n", "line 2: a thing has 'name' twice"},
    {"\nsize: 1\n", "line 2: a thing lacks 'name'"},
    {"[a]: 1\n", "line 1: a key must be a word, not a list"},
    {"name:\n", "line 1: name must be a string, but has no value"},
    {"name: {hex: 'abc'}\n", "line 1: hex must be pairs of hexadecimal digits, not 'abc'"},
    {"name: !!binary eA==\n", "line 1: the tag 'tag:yaml.org,2002:binary' is not supported"},
    {"name: &a x\nsize: *a\n", "line 2: aliases are not supported"},
    {"size: -1\n", "line 1: size must be a whole number from 0 up, not '-1'"},
    {"size: 1e+17\n", "line 1: size must be a whole number"},
    {"size: 010\n", "line 1: size must be a number without leading zeros"},
    {"size: 18446744073709551616\n", "but must be at most 18446744073709551615"},
    {"tags: [1,\n 10]\n", "line 2: a tag is 10, but must be at most 9"},
    {"tags: 1\n", "line 1: tags must be a list, not '1'"},
    {"hot: 1\n", "line 1: hot must be true or false"},
    {"name: x\n---\nname: y\n", "line 2: a second YAML document"},
    {"name: x\ntags:\n\t- 1\n", "line 3: invalid YAML: a tab; indent with spaces"},
    {"name: x\n\n# \xff\n", "line 3: invalid YAML: invalid leading UTF-8 octet"},
    {"name: x\ntags: [1,", "the file may be cut short"},
};

TEST_LOOP(faults_are_located, PFK_COUNT_OF(faults))
{
    assert_contains(read_thing(faults[_i][0]).error, faults[_i][1]);
}

static const char *const spellings[][2] = {
    {"_ZN1a1bEv.llvm.12", "_ZN1a1bEv.llvm.12"},
    {"none", "none"},
    {"", "\"\""},
    {"123", "\"123\""},
    {"_1", "\"_1\""},
    {"No", "\"No\""},
    {"null", "\"null\""},
    {".inf", "\".inf\""},
    {"a::b", "\"a::b\""},
    {"\"\\\n\xc2\x85\xc3\xa9", "\"\\\"\\\\\\u000a\\u0085\xc3\xa9\""},
    {"a\xff", "{hex: \"61ff\"}"},
};

TEST_LOOP(strings_are_quoted_when_needed, PFK_COUNT_OF(spellings))
{
    ck_assert_str_eq(spelling_of(spellings[_i][0], strlen(spellings[_i][0])), spellings[_i][1]);
}

TEST(any_bytes_come_back)
{
    static const char *const wide[] = {"\xc2\x85",     "\xc2\xa0",     "\xe2\x80\xa8",
                                       "\xef\xbb\xbf", "\xef\xbf\xbf", "\xf0\x9f\x98\x80"};
    uint64_t seed = 1;
    for (int round = 0; round < 2000; round++) {
        pfk_buffer name = {0};
        kept(pfk_buffer_reserve(&name, 64));
        for (uint64_t left = random_below(&seed, 5); left--;) {
            if (random_below(&seed, 4))
                pfk_put_char(&name, (char)random_below(&seed, 136));
            else
                pfk_put_string(&name, wide[random_below(&seed, PFK_COUNT_OF(wide))]);
        }
        const char *spelling = spelling_of(name.data, name.size);
        thing read = read_thing(formatted(round % 2 ? "name: %s\n" : "{name: %s}", spelling));
        ck_assert_msg(!*read.error && read.name.size == name.size &&
                          !memcmp(read.name.bytes, name.data, name.size),
                      "%s: %s", spelling, read.error);
    }
}

static const char *peeked(const char *text, const char *key)
{
    pfk_excerpt value;
    return pfk_yaml_peek(text, strlen(text), key, &value) ? formatted("%s", value.text) : "absent";
}

TEST(peeking_finds_keys_of_the_top_mapping)
{
    const char *text = formatted("a: {b: 1, c: [2]}\nc: 3\nd: %s\xff", repeated("x", 100));
    ck_assert_str_eq(peeked(text, "a"), "");
    ck_assert_str_eq(peeked(text, "b"), "absent");
    ck_assert_str_eq(peeked(text, "c"), "3");
    ck_assert_str_eq(peeked("main:1:1\n 1: 1\n", "main"), "absent");
}

TEST(peeking_does_not_unpack)
{
    pfk_buffer packed = {0};
    pfk_put_gzip(&packed, "a: 1\n", 5);
    pfk_excerpt value;
    ck_assert(!pfk_yaml_peek(kept(packed.data), packed.size, "a", &value));
}

TEST(flow_nesting_is_limited)
{

    ck_assert_str_eq(
        peeked(formatted("a: %s%s\nb: 1\n", repeated("[", 256), repeated("]", 256)), "b"), "1");
    ck_assert_str_eq(
        peeked(formatted("a: %s%s\nb: 1\n", repeated("[", 257), repeated("]", 257)), "b"),
        "absent");
}
