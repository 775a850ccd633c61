/* Parsing a command's arguments by its option tables. */
#include "cli/common.h"
#include "cli/files.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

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

bool names_file(const option *each)
{
    static const char texts[] = "N|PCT|NAME|TEXT|REGEX|RULE,...|FORMAT|EVENT|VALUE";
    return (each->type == OPTION_STRING || each->type == OPTION_LIST) &&
           !strchr(each->value, '|') &&
           !find_word(texts, each->value, strlen(each->value), strncmp);
}

void consider_words(suggestion *search, const char *words)
{
    size_t size = strcspn(search->typed, "=");
    while (words) {
        const char *word = words;
        size_t length = next_word(&words);
        size_t distance = pfk_typing_slips(search->typed, size, word, length);
        if (distance < (search->best ? search->best_distance : SIZE_MAX))
            *search = (suggestion){search->typed, word, length, distance};
    }
}

/* A field that an option has set. */
typedef struct assignment {
    const struct assignment *previous;
    const void *field;
    const char *spelling, *value; /* as typed; `value` may be NULL */
} assignment;

typedef struct parsing {
    const command *chosen;
    char *settings;
    string_list arguments;
    size_t next;
    const assignment *assignments;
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

/* The types of the fields that hold one value. */
typedef union single_value {
    bool flag;
    toggle choice_of_two;
    const char *string;
    number amount;
    int choice;
} single_value;

static single_value value_of(option_type type, const void *field)
{
    single_value value = {0};
    memcpy(&value, field,
           type == OPTION_FLAG     ? sizeof(bool)
           : type == OPTION_TOGGLE ? sizeof(toggle)
           : type == OPTION_NUMBER ? sizeof(number)
           : type == OPTION_CHOICE ? sizeof(int)
                                   : sizeof(char *));
    return value;
}

static bool are_equal(option_type type, single_value a, single_value b)
{
    switch (type) {
    case OPTION_FLAG:
        return a.flag == b.flag;
    case OPTION_TOGGLE:
        return a.choice_of_two == b.choice_of_two;
    case OPTION_NUMBER:
        return a.amount.value == b.amount.value;
    case OPTION_CHOICE:
        return a.choice == b.choice;
    default:
        return !is_given(a.string) || !strcmp(a.string, b.string);
    }
}

/* Set the field, unless that would discard another value that it was given. */
static int assign(parsing *state, const option *found, void *field, const char *spelling,
                  const char *value)
{
    int (*set)(const option *, void *, const char *, const char *) =
        found->value ? set_value : set_switch;
    if (found->type == OPTION_LIST || found->type == OPTION_IGNORED)
        return set(found, field, spelling, value);
    const assignment *earlier = state->assignments;
    while (earlier && earlier->field != field)
        earlier = earlier->previous;
    single_value before = value_of(found->type, field);
    if (earlier && found->type == OPTION_STRING && !is_given(value))
        return EXIT_DONE;
    if (set(found, field, spelling, value) != EXIT_DONE)
        return EXIT_USAGE;
    if (earlier && !are_equal(found->type, before, value_of(found->type, field)))
        return usage_error("%s%s%s and %s%s%s contradict each other; give only one",
                           earlier->spelling, earlier->value ? "=" : "",
                           earlier->value ? earlier->value : "", spelling, value ? "=" : "",
                           value ? value : "");
    if (found->on_set)
        found->on_set(field);
    assignment *latest = lasting_memory(1, sizeof *latest);
    *latest = (assignment){state->assignments, field, spelling, value};
    state->assignments = latest;
    return EXIT_DONE;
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

    size_t length = (size_t)(name + size - argument);
    const char *spelling = memcpy(lasting_memory(length + 1, 1), argument, length);
    if (found->value && !value) {
        if (state->next == state->arguments.count)
            return usage_error("%s needs a value: %s", spelling, found->value);
        value = state->arguments.items[state->next++];
    }
    return assign(state, found, field, spelling, value);
}

static void declare_option(const option *each, const void *field)
{
    string_list paths = each->type == OPTION_LIST ? *(const string_list *)field
                                                  : (string_list){(const char **)field, 1};
    bool is_main_output = find_word(each->names, "o", 1, strncmp);
    for (size_t i = 0; i < paths.count; i++)
        declare_file(is_main_output ? output_path(paths.items[i]) : paths.items[i], each->role);
}

static int guard_files(const parsing *state, string_list operands)
{
    const command *chosen = state->chosen;
    /* A DIR is searched for particular files, so an output may lie in it. */
    for (const group_use *use = chosen->groups; use->group; use++)
        for (const option *each = NULL; (each = next_option(use, each));)
            if (names_file(each) && strcmp(each->value, "DIR") != 0)
                declare_option(each, state->settings + use->settings + each->field);
    if (chosen->checks_own_files)
        return EXIT_DONE;
    for (size_t i = 0; i < operands.count; i++)
        declare_file(operands.items[i], chosen->operands);
    int status = check_declared_files();
    return status == EXIT_DONE ? lock_result() : status;
}

static bool asks_for_help(const char *argument)
{
    const char *name = argument + 1 + (argument[1] == '-');
    return find_word("h|help|help-hidden|help-list|help-list-hidden", name, strlen(name), strncmp);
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
        } else if (!strcmp(argument + 1 + (argument[1] == '-'), "version")) {
            return print_version();
        } else if (parse_option(&state, argument) != EXIT_DONE) {
            return EXIT_USAGE;
        }
    }
    if (operands.count < chosen->min_operands || operands.count > chosen->max_operands)
        return usage_error("too %s files; usage: profkit %s %s",
                           operands.count < chosen->min_operands ? "few" : "many", chosen->name,
                           chosen->usage);
    int status = guard_files(&state, operands);
    return status == EXIT_DONE ? chosen->run(state.settings, operands) : status;
}
