/* Parsing a command's arguments by its option tables. */
#include "cli/common.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    LONGEST_WORD = 64
};

size_t next_word(const char **words)
{
    size_t length = strcspn(*words, "|");
    *words = (*words)[length] ? *words + length + 1 : NULL;
    return length;
}

const option *next_option(const group_use *use, const option *previous)
{
    const option *each = previous ? previous + 1 : use->group->options;
    each += each->names && use->except && !strcmp(each->names, use->except);
    return each->names ? each : NULL;
}

/* Which of "a|b|c" the text is, counting from 1; or 0. */
static int find_word(const char *words, const char *text, size_t size,
                     int (*compare)(const char *, const char *, size_t))
{
    for (int position = 1; words; position++) {
        const char *word = words;
        if (next_word(&words) == size && !compare(word, text, size))
            return position;
    }
    return 0;
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Insertions, deletions, changes, and swaps of neighbours. */
static size_t edit_distance(const char *a, size_t a_size, const char *b, size_t b_size)
{
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= a_size; i++) {
        for (size_t j = 0; j <= b_size; j++) {
            if (!i || !j) {
                cost[i][j] = i + j;
                continue;
            }
            cost[i][j] = smaller(cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]),
                                 smaller(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = smaller(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[a_size][b_size];
}

void consider_words(suggestion *search, const char *words)
{
    size_t size = strcspn(search->typed, "=");
    while (words) {
        const char *word = words;
        size_t length = next_word(&words);
        if (size > LONGEST_WORD || length > LONGEST_WORD)
            continue;
        size_t distance = edit_distance(search->typed, size, word, length);
        /* An abbreviation is as good as one slip. */
        if (size >= 4 && memmem(word, length, search->typed, size))
            distance = smaller(distance, 1);
        if (distance <= (size + 2) / 3 && distance < length &&
            (!search->best || distance < search->best_distance))
            *search = (suggestion){search->typed, word, length, distance};
    }
}

typedef struct parsing {
    const command *chosen;
    char *settings;
    string_list arguments;
    size_t next;
} parsing;

/* Also gives the option's field. */
static const option *find_option(const parsing *state, const char *name, size_t size, void **field)
{
    for (const group_use *use = state->chosen->groups; use->group; use++) {
        for (const option *each = NULL; (each = next_option(use, each));) {
            if (find_word(each->names, name, size, strncmp)) {
                *field = state->settings + use->settings + each->field;
                return each;
            }
        }
    }
    return NULL;
}

static int fail_unknown(const command *chosen, const char *argument, const char *name)
{
    suggestion search = {.typed = name};
    consider_words(&search, "help");
    for (const group_use *use = chosen->groups; use->group; use++)
        for (const option *each = NULL; (each = next_option(use, each));)
            if (each->type != OPTION_IGNORED)
                consider_words(&search, each->names);
    int shown = (int)strcspn(argument, "=");
    if (search.best)
        return usage_error("unknown option '%.*s'; did you mean '%s%.*s'?", shown, argument,
                           dashes_for(search.best_length), (int)search.best_length, search.best);
    return usage_error("unknown option '%.*s'; see 'profkit %s --help'", shown, argument,
                       chosen->name);
}

static int set_number(const option *found, number *field, const char *spelling, const char *value)
{
    char *end;
    errno = 0;
    uint64_t max = found->max ? found->max : UINT64_MAX;
    *field = (number){true, strtoull(value, &end, strncasecmp(value, "0x", 2) ? 10 : 16)};
    if (*value >= '0' && *value <= '9' && !*end && !errno && field->value <= max)
        return EXIT_DONE;
    return usage_error("%s takes a whole number from 0 to %" PRIu64 ", not '%s'", spelling, max,
                       value);
}

static int set_switch(const option *found, void *field, const char *spelling, const char *value)
{
    int word = value ? find_word("1|true|0|false", value, strlen(value), strncasecmp) : 1;
    if (!word)
        return usage_error("%s takes true or false, not '%s'", spelling, value);
    if (found->type == OPTION_FLAG)
        *(bool *)field = word <= 2;
    if (found->type == OPTION_TOGGLE)
        *(toggle *)field = word <= 2 ? TOGGLE_ON : TOGGLE_OFF;
    if (found->type == OPTION_PRESET && word <= 2)
        *(const char **)field = found->preset;
    return EXIT_DONE;
}

static int set_value(const option *found, void *field, const char *spelling, const char *value)
{
    switch (found->type) {
    case OPTION_STRING:
        *(const char **)field = value;
        return EXIT_DONE;
    case OPTION_LIST:
        append_string(field, value);
        return EXIT_DONE;
    case OPTION_NUMBER:
        return set_number(found, field, spelling, value);
    case OPTION_CHOICE:
        *(int *)field = find_word(found->value, value, strlen(value), strncasecmp);
        return *(int *)field ? EXIT_DONE
                             : usage_error("%s takes %s, not '%s'", spelling, found->value, value);
    default:
        return EXIT_DONE;
    }
}

static int parse_option(parsing *state, const char *argument)
{
    const char *name = argument + 1 + (argument[1] == '-');
    size_t size = strcspn(name, "=");
    const char *value = name[size] ? name + size + 1 : NULL;
    void *field;
    const option *found = find_option(state, name, size, &field);
    /* -j8, as everywhere else. */
    if (!found && name[0] == 'j' && name[1] >= '0' && name[1] <= '9') {
        value = name + (size = 1);
        found = find_option(state, name, size, &field);
    }
    if (!found)
        return fail_unknown(state->chosen, argument, name);

    char spelling[LONGEST_WORD + 3];
    snprintf(spelling, sizeof spelling, "%.*s", (int)(name + size - argument), argument);
    if (!found->value)
        return set_switch(found, field, spelling, value);
    if (!value && state->next == state->arguments.count)
        return usage_error("%s needs a value: %s", spelling, found->value);
    return set_value(found, field, spelling, value ? value : state->arguments.items[state->next++]);
}

static bool asks_for_help(const char *argument)
{
    const char *name = argument + 1 + (argument[1] == '-');
    return find_word("h|help|help-hidden", name, strlen(name), strncmp);
}

int run_command(const command *chosen, string_list arguments)
{
    parsing state = {chosen, lasting_memory(1, chosen->settings_size), arguments, 0};
    string_list operands = {0};
    bool options_ended = false;
    while (state.next < arguments.count) {
        const char *argument = arguments.items[state.next++];
        if (options_ended || argument[0] != '-' || !argument[1]) {
            append_string(&operands, argument);
        } else if (!strcmp(argument, "--")) {
            options_ended = true;
        } else if (asks_for_help(argument)) {
            print_command_help(chosen, strstr(argument, "hidden"), stdout);
            return EXIT_DONE;
        } else if (parse_option(&state, argument) != EXIT_DONE) {
            return EXIT_USAGE;
        }
    }
    if (operands.count < chosen->min_operands || operands.count > chosen->max_operands)
        return usage_error("too %s files; usage: profkit %s %s",
                           operands.count < chosen->min_operands ? "few" : "many", chosen->name,
                           chosen->usage);
    return chosen->run(state.settings, operands);
}
