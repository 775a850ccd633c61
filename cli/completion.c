/* Completion scripts for shells, from the commands' tables. */
#include "cli/common.h"

#include <string.h>

typedef enum value_kind {
    VALUE_NONE,
    VALUE_SWITCH, /* optional, and only after "=" */
    VALUE_WORD,   /* one of those that print_words() gives */
    VALUE_TEXT,   /* nothing can be offered */
    VALUE_FILE,
} value_kind;

static value_kind kind_of(const option *each)
{
    if (!each->value)
        return each->type == OPTION_TOGGLE ? VALUE_SWITCH : VALUE_NONE;
    if (strchr(each->value, '|') || !strcmp(each->value, "FORMAT"))
        return VALUE_WORD;
    return names_file(each) ? VALUE_FILE : VALUE_TEXT;
}

static void print_words(const option *each)
{
    if (!strcmp(each->value, "FORMAT")) {
        for (size_t i = 0; pfk_format_at(i); i++)
            if (pfk_format_can_write(pfk_format_at(i)))
                printf(" %s", pfk_format_name(pfk_format_at(i)));
        return;
    }
    for (const char *words = each->value; words;) {
        const char *word = words;
        printf(" %.*s", (int)next_word(&words), word);
    }
}

/* Calls `print` for each spelling of each option that help shows. */
static void print_spellings(const command *chosen,
                            void (*print)(const option *each, const char *spelling))
{
    for (const group_use *use = chosen->groups; use->group; use++) {
        for (const option *each = NULL; (each = next_option(use, each));) {
            for (const char *names = each->help ? each->names : NULL; names;) {
                const char *name = names;
                size_t length = next_word(&names);
                char spelling[128];
                snprintf(spelling, sizeof spelling, "%s%.*s", dashes_for(length), (int)length,
                         name);
                print(each, spelling);
            }
        }
    }
}

static void print_bash_spelling(const option *each, const char *spelling)
{
    (void)each;
    printf(" %s", spelling);
}

static void print_bash_values(const option *each, const char *spelling)
{
    value_kind kind = kind_of(each);
    if (kind == VALUE_SWITCH)
        printf("        %s=) words='true false' ;;\n", spelling);
    if (kind == VALUE_WORD || kind == VALUE_TEXT) {
        printf("        %s | %s=) words='", spelling, spelling);
        if (kind == VALUE_WORD)
            print_words(each);
        puts("' ;;");
    }
}

/* Bash makes three words of "--to=text". Where no words are set, it offers files. */
static void print_bash(void)
{
    puts("# shellcheck shell=bash\n"
         "_profkit() {\n"
         "    local typed=$2 before=${COMP_WORDS[COMP_CWORD - 1]} words=/files options=--help\n"
         "    [[ $before != = ]] || before=${COMP_WORDS[COMP_CWORD - 2]}=\n"
         "    [[ ${COMP_WORDS[COMP_CWORD]} != = ]] || before+='='\n"
         "    case $((COMP_CWORD > 1)),${COMP_WORDS[1]} in");
    for (const command *const *each = commands; *each; each++) {
        printf("    1,%s)\n        options+='", (*each)->name);
        print_spellings(*each, print_bash_spelling);
        puts("'\n        case $before in");
        print_spellings(*each, print_bash_values);
        puts("        esac ;;");
    }
    fputs("    0,* | 1,help) words='help --help --version", stdout);
    for (const command *const *each = commands; *each; each++)
        printf(" %s", (*each)->name);
    puts("' ;;\n"
         "    esac\n"
         "    [[ $words != /files || $typed != -* ]] || words=$options\n"
         "    if [[ $words == /files ]]; then\n"
         "        compopt -o default\n"
         "    else\n"
         "        mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$typed\")\n"
         "    fi\n"
         "}\n"
         "complete -F _profkit profkit");
}

/* Within single quotes, as a part of a specification for _arguments or _describe. */
static void print_zsh_text(const char *text)
{
    for (; *text; text++) {
        if (*text == '\'')
            fputs("'\\''", stdout);
        else
            printf("%s%c", strchr("[]:\\", *text) ? "\\" : "", *text);
    }
}

static void print_zsh_option(const option *each, const char *spelling)
{
    value_kind kind = kind_of(each);
    printf("      '%s%s%s[", each->type == OPTION_LIST ? "*" : "", spelling,
           kind == VALUE_SWITCH ? "=-"
           : kind == VALUE_NONE ? ""
                                : "=");
    print_zsh_text(each->help);
    putchar(']');
    if (kind == VALUE_SWITCH)
        fputs("::value:(true false)", stdout);
    if (each->value) {
        putchar(':');
        print_zsh_text(each->value);
        fputs(kind == VALUE_FILE ? ":_files" : kind == VALUE_WORD ? ":(" : ": ", stdout);
    }
    if (kind == VALUE_WORD) {
        print_words(each);
        putchar(')');
    }
    puts("' \\");
}

/* The script works both when zsh loads it from $fpath and when it is sourced. */
static void print_zsh(void)
{
    puts("#compdef profkit\n"
         "_profkit() {\n"
         "  if ((CURRENT == 2)) || [[ $words[2] == help ]]; then\n"
         "    local -a choices=(");
    for (const command *const *each = commands; *each; each++) {
        printf("      '%s:", (*each)->name);
        print_zsh_text((*each)->summary);
        puts("'");
    }
    puts("    )\n"
         "    _describe command choices\n"
         "    return\n"
         "  fi\n"
         "  shift words\n"
         "  ((CURRENT--))\n"
         "  case $words[1] in");
    for (const command *const *each = commands; *each; each++) {
        printf("  %s)\n    _arguments -S : \\\n", (*each)->name);
        print_spellings(*each, print_zsh_option);
        puts("      '--help[list the options]' '*:file:_files' ;;");
    }
    puts("  esac\n"
         "}\n"
         "if [[ $funcstack[1] == _profkit ]]; then _profkit \"$@\"; "
         "else compdef _profkit profkit; fi");
}

enum shell {
    SHELL_BASH = 1,
    SHELL_ZSH,
};

static const option_group completion_options = {
    "Completing",
    (const option[]){
        {"shell", OPTION_CHOICE, 0, "bash|zsh", "the shell to write for (default: bash)"},
        {0},
    },
};

static int run_completion(const void *shell, string_list operands)
{
    (void)operands;
    if (*(const int *)shell == SHELL_ZSH)
        print_zsh();
    else
        print_bash();
    return EXIT_DONE;
}

const command completion_command = {
    .name = "completion",
    .summary = "print a shell's script for completing profkit's arguments",
    .usage = "[--shell bash|zsh]",
    .description = "Print a script that completes commands, options and their values. Installing\n"
                   "profkit puts these where the shells look.\n",
    .examples = "source <(profkit completion --shell bash)\n",
    .groups = {{&completion_options, 0}},
    .settings_size = sizeof(int),
    .run = run_completion,
};
