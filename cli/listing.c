/* merge-fdata's --print and -q. */
#include "cli/listing.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum print {
    PRINT_NONE = 1,
    PRINT_EXEC,
    PRINT_BRANCHES,
};

const option_group listing_options = {
    "As in merge-fdata, for BOLT's YAML",
    (const option[]){
        {"print", OPTION_CHOICE, offsetof(listing_settings, print), "none|exec|branches",
         "list the functions on stderr, by their entries or by the sum of their edges"},
        {"q", OPTION_FLAG, offsetof(listing_settings, quiet), NULL,
         "without -o, do not write the result"},
        {0},
    },
};

typedef struct counted_function {
    pfk_name name;
    uint64_t count;
} counted_function;

typedef struct listing {
    counted_function *functions;
    size_t count;
    bool by_edges;
} listing;

static bool count_function(void *user, const pfk_bolt_function *function)
{
    listing *list = user;
    uint64_t sum = 0;
    for (size_t i = 0; i < function->count_count; i++)
        if (function->counts[i].kind == PFK_BOLT_EDGE &&
            __builtin_add_overflow(sum, function->counts[i].count, &sum))
            sum = UINT64_MAX;
    list->functions[list->count++] =
        (counted_function){function->name, list->by_edges ? sum : function->head};
    return true;
}

static int compare_descending(const void *a, const void *b)
{
    const counted_function *first = a;
    const counted_function *second = b;
    if (first->count != second->count)
        return first->count > second->count ? -1 : 1;
    return strcmp(second->name.string, first->name.string);
}

bool list_functions(const listing_settings *settings, const pfk_profile *profile, pfk_error *err)
{
    if (settings->print <= PRINT_NONE)
        return true;
    if (!(pfk_profile_flags(profile) & PFK_BLOCKS)) {
        say("warning: --print lists only BOLT's YAML; 'profkit show' lists any profile");
        return true;
    }
    listing list = {calloc(pfk_profile_function_count(profile) + 1, sizeof *list.functions), 0,
                    settings->print == PRINT_BRANCHES};
    if (!list.functions)
        exit_for_lack_of_memory();
    bool ok = pfk_bolt_visit(profile, &(pfk_bolt_visitor){count_function, .user = &list}, err);
    qsort(list.functions, list.count, sizeof *list.functions, compare_descending);
    if (ok)
        fprintf(stderr, "Functions sorted by %s count:\n",
                list.by_edges ? "total branch" : "execution");
    for (size_t i = 0; ok && i < list.count; i++) {
        pfk_name name = list.functions[i].name;
        char *shown = lasting_memory(name.size + 1, 4);
        pfk_escape(shown, 4 * name.size + 1, name.string, name.size);
        fprintf(stderr, "%s : %" PRIu64 "\n", shown, list.functions[i].count);
    }
    free(list.functions);
    return ok;
}

bool is_silenced(const listing_settings *settings, const output_settings *output,
                 const pfk_profile *profile)
{
    return settings->quiet && !output->path && pfk_profile_flags(profile) & PFK_BLOCKS;
}
