/*
 * show and overlap against llvm-profdata, on random profiles with random options.
 * PROFKIT_SEED and PROFKIT_CASES choose other cases, or more.
 */
/* Needs: LLVM 22. */
#include "tests/support/profiles.h"
#include "tests/support/shell.h"

#include <inttypes.h>
#include <stdio.h>

static uint64_t setting(const char *name, uint64_t otherwise)
{
    const char *value = getenv(name);
    return value ? strtoull(value, NULL, 10) : otherwise;
}

static const char *sometimes(uint64_t *random, uint64_t one_in, const char *text)
{
    return random_below(random, one_in) ? "" : text;
}

#define ONE_OF(random, ...)                                                                        \
    ((const char *[]){                                                                             \
        __VA_ARGS__})[random_below(random, PFK_COUNT_OF(((const char *[]){__VA_ARGS__})))]

typedef struct specimen {
    unsigned traits;
    bool md5;
    bool extbinary, has_symbols;
} specimen;

static specimen random_kind(uint64_t *random)
{
    return (specimen){.traits = (unsigned)random_below(random, ALL_TRAITS + 1),
                      .md5 = !random_below(random, 4)};
}

/* LLVM makes the file, so that a fault of our writers cannot hide one here. */
static void make_file(uint64_t *random, specimen *kind, const char *path)
{
    size_t functions = 1 + random_below(random, random_below(random, 4) ? 8 : 120);
    write_file(path, random_text(next_random(random), kind->traits, functions));
    kind->extbinary = kind->md5 || random_below(random, 2);
    kind->has_symbols = kind->extbinary && random_below(random, 2);
    bool raw = !(kind->traits & (WITH_CONTEXTS | WITH_PROBES)) && !random_below(random, 3);
    if (!kind->extbinary && !raw)
        return;
    write_file("symbols", "zeta\nf0\n_Z5alphav\n");
    char *options = formatted("%s%s", kind->md5 ? " --use-md5" : "",
                              kind->has_symbols ? " --prof-sym-list=symbols" : "");
    static const char *const extras[] = {" --compress-all-sections", " --gen-partial-profile",
                                         " --profile-isfs", " --extbinary-write-vtable-type-prof",
                                         " --split-layout"};
    /* LLVM cannot read contexts back from the split layout. */
    for (size_t i = 0; i < PFK_COUNT_OF(extras) - (kind->traits & WITH_CONTEXTS); i++)
        options = formatted("%s%s", options, sometimes(random, 3, extras[i]));
    output_of(formatted(LLVM_MERGE " %s %s -o new", kind->extbinary ? options : "--binary", path));
    ck_assert(!rename("new", path));
}

static char *reading_options(uint64_t *random, const specimen *kind)
{
    const char *fs = sometimes(random, 5, " --profile-isfs");
    /* LLVM does not mask the locations of metadata, and so makes up nameless inlinees. */
    bool has_metadata = kind->traits & (WITH_PROBES | WITH_ATTRIBUTES | WITH_FUNCTION_ATTRIBUTES);
    const char *pass = ONE_OF(random, "Base", "Pass1", "Pass2", "Pass3", "PassLast");
    const char *contextless = ONE_OF(random, "", "", "", " --profile-summary-contextless=false",
                                     " -profile-summary-contextless");
    return formatted("%s%s%s", fs, contextless,
                     sometimes(random, 3,
                               has_metadata && !(kind->traits & WITH_CONTEXTS)
                                   ? ""
                                   : formatted(" --fs-discriminator-pass=%s", pass)));
}

typedef PFK_VEC(char *) lines;

static lines lines_of(char *text)
{
    lines all = {0};
    for (char *line; (line = strsep(&text, "\n"));)
        ck_assert(pfk_vec_push(&all, line));
    kept(all.items);
    return all;
}

static int compare_lines(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* The number of the first row under the heading of the hot list or of the details. */
static size_t first_row(lines all)
{
    for (size_t i = 0; i < all.count; i++)
        if (!strncmp(all.items[i], " Total sample (%)", 17) ||
            !strncmp(all.items[i], "Base weight", 11))
            return i + 1;
    return all.count;
}

/* What a row is sorted by: the total in the hot list, the base samples in the details. */
static uint64_t row_key(const char *row)
{
    for (int skipped = row[0] == ' ' ? 6 : 0; skipped < 6; skipped++)
        row = strchr(row, '%') + 1;
    return strtoull(row, NULL, 10);
}

/*
 * LLVM leaves tied rows in hash order, so sort each run of ties. If the list was cut short, which
 * members of the last run are listed depends on that order too.
 */
static void forget_order_of_ties(lines all, size_t cut_at)
{
    size_t start = first_row(all);
    size_t rows_end = all.count ? all.count - 1 : 0; /* the last is what follows the newline */
    for (size_t first = start, end = start; first < rows_end; first = end) {
        while (end < rows_end && row_key(all.items[end]) == row_key(all.items[first]))
            end++;
        qsort(all.items + first, end - first, sizeof *all.items, compare_lines);
        for (size_t i = first; end - start == cut_at && i < end; i++)
            *strchr(all.items[i], ')') = '\0';
    }
}

/* Take out the members that LLVM's JSON lacks, each with the comma before it. */
static char *without_added_members(char *json)
{
    static const char *const members[] = {"\"context\": [", "\"vtables\": [",
                                          "\"checksum\": ", "\"attributes\": "};
    char *to = json;
    for (const char *from = json; *from;) {
        const char *end = from;
        size_t indent = strncmp(from, ",\n", 2) ? 0 : strspn(from + 2, " ");
        for (size_t i = 0; indent && i < PFK_COUNT_OF(members); i++) {
            if (strncmp(from + 2 + indent, members[i], strlen(members[i])) != 0)
                continue;
            end = strchr(members[i], '[')
                      ? strstr(from, formatted("\n%*s]", (int)indent, "")) + indent + 2
                      : from + 2 + strcspn(from + 2, ",\n");
        }
        if (end == from)
            *to++ = *end++;
        from = end;
    }
    *to = '\0';
    return json;
}

static void expect_agreement(uint64_t seed, const char *arguments, size_t cut_at)
{
    char *ours = output_of(formatted("profkit %s", arguments));
    lines actual = lines_of(ours[0] == '[' ? without_added_members(ours) : ours);
    lines expected = lines_of(output_of(formatted("llvm-profdata %s", arguments)));
    forget_order_of_ties(actual, cut_at);
    forget_order_of_ties(expected, cut_at);
    for (size_t i = 0; i < PFK_MAX(actual.count, expected.count); i++) {
        const char *line = i < actual.count ? actual.items[i] : "(the end)";
        const char *llvm = i < expected.count ? expected.items[i] : "(the end)";
        ck_assert_msg(!strcmp(line, llvm), "seed %" PRIu64 ": %s: line %zu is\n%s\nand not\n%s",
                      seed, arguments, i + 1, line, llvm);
    }
}

static bool note_function(void *name, const pfk_entry *entry)
{
    if (entry->kind == PFK_ENTRY_FUNCTION)
        *(char **)name = entry->name.string ? formatted("%s", entry->name.string)
                                            : formatted("%" PRIu64, entry->name.guid);
    return true;
}

static char *coldest_function(const char *path)
{
    bytes file;
    file.data = read_file(path, &file.size);
    char *name = NULL;
    pfk_error err;
    assert_ok(pfk_profile_visit(profile_from_bytes(file), note_function, &name, &err), &err);
    return name;
}

static void compare_show(uint64_t seed, uint64_t *random, const specimen *kind)
{
    char *options = reading_options(random, kind);
    const char *functions = ONE_OF(random, "", " --all-functions", " --json", " -show-format=json");
    /* LLVM finds no function among contexts, and none by a GUID in decimal. */
    if (!functions[0] && !(kind->traits & WITH_CONTEXTS) && !kind->md5)
        functions = formatted(" --function='%s'", coldest_function("a"));
    size_t rows = random_below(random, 4) ? 0 : random_below(random, 6);
    const char *const extras[] = {
        " --detailed-summary", " --hot-func-list",
        /* LLVM crashes without a list. */
        kind->has_symbols ? " --show-prof-sym-list" : "", " --profile-symbol-list-cutoff=2",
        ONE_OF(random, " --counts", " --text", " --value-cutoff 5", " --profile-version",
               " --detailed-summary-cutoffs=1,500000", " --profile-summary-hot-count=3",
               " --profile-summary-cutoff-hot=500000", " --show-sec-info-only")};
    for (size_t i = 0; i < PFK_COUNT_OF(extras); i++)
        options = formatted("%s%s", options, sometimes(random, 2, extras[i]));
    expect_agreement(seed, formatted("show --sample a%s%s --topn=%zu", functions, options, rows),
                     rows);
}

static void compare_overlap(uint64_t seed, uint64_t *random, const specimen *kind)
{
    char *options = reading_options(random, kind);
    uint64_t count = random_below(random, 3) ? random_below(random, 3000) : 0;
    uint64_t millionths = random_below(random, 1000000);
    const char *const extras[] = {
        formatted(" --value-cutoff=%" PRIu64, count),
        formatted(" --similarity-cutoff=%" PRIu64, millionths),
        formatted(" --function=%s", ONE_OF(random, "1", "Widget", "@", "f")),
        formatted(" --profile-summary-hot-count=%" PRIu64, count << random_below(random, 30)),
        formatted(" --profile-summary-cutoff-hot=%" PRIu64, millionths),
        " --cs"};
    for (size_t i = 0; i < PFK_COUNT_OF(extras); i++)
        options = formatted("%s%s", options, sometimes(random, 3, extras[i]));
    const char *operands = ONE_OF(random, "a b", "b a", "a sum", "sum b", "a a");
    if (strstr(operands, "sum"))
        output_of(formatted(LLVM_MERGE " a --weighted-input=3,b -o sum%s",
                            kind->md5 ? " --use-md5" : ""));
    expect_agreement(seed, formatted("overlap --sample %s%s", operands, options), 0);
}

TEST_LOOP(show_and_overlap_agree_with_llvm, setting("PROFKIT_CASES", 16))
{
    uint64_t seed = setting("PROFKIT_SEED", 1) + (uint64_t)_i;
    uint64_t random = seed;
    specimen first = random_kind(&random);
    specimen second = first;
    make_file(&random, &first, "a");
    make_file(&random, &second, "b");
    compare_show(seed, &random, &first);
    compare_overlap(seed, &random, &first);
} END_TEST
