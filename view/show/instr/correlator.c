/* pfk_correlator_show(): the output of llvm-profdata show --debug-info. */
#include "model/instr/correlator.h"
#include "base/error.h"
#include "base/files/report.h"
#include "base/memory/sort.h"
#include "base/text/printable.h"

#include <profkit/profdata.h>

typedef struct request {
    const pfk_correlator *correlator;
    bool names, counter_size;
} request;

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Every unit that has an inline function describes its counters, which count once. */
static bool put_binary(pfk_buffer *out, const request *asked, const pfk_instrumented_binary *binary)
{
    size_t count = binary->variables.count;
    pfk_sort_item *by_address = pfk_allocate(count, sizeof *by_address);
    const char **names = pfk_allocate(count, sizeof *names);
    for (size_t i = 0; by_address && i < count; i++)
        by_address[i] = (pfk_sort_item){binary->variables.items[i].address, i};
    bool ok = by_address && names && pfk_sort_distinct(by_address, &count);
    if (ok && asked->names) {
        for (size_t i = 0; i < count; i++)
            names[i] = binary->variables.items[by_address[i].value].name;
        qsort(names, count, sizeof *names, compare_names);
        for (size_t i = 0; i < count; i++) {
            if (i && !strcmp(names[i - 1], names[i]))
                continue;
            pfk_put_printable(out, names[i], strlen(names[i]));
            pfk_put_char(out, '\n');
        }
    }
    if (asked->counter_size) {
        pfk_put_hex(out, "Counters section size: 0x", binary->counters.size, PFK_LOWER_HEX);
        pfk_put_string(out, " bytes\n");
    }
    pfk_put_format(out, "Found %zu functions\n", count);
    free(by_address);
    free(names);
    return ok;
}

static bool write_binaries(const void *context, pfk_output *output, pfk_buffer *out, pfk_error *err)
{
    (void)output;
    const request *asked = context;
    for (size_t i = 0; i < asked->correlator->binaries.count; i++) {
        const pfk_instrumented_binary *binary = &asked->correlator->binaries.items[i];
        if (!binary->variables.count)
            return pfk_fail(err, PFK_E_MISMATCH,
                            "the debug information of %.600s describes no counters", binary->path);
        if (!put_binary(out, asked, binary))
            return pfk_fail_memory(err);
    }
    return true;
}

bool pfk_correlator_show(const pfk_correlator *correlator, const char *path, bool names,
                         bool counter_size, pfk_error *err)
{
    return pfk_write_report(path, write_binaries, &(request){correlator, names, counter_size}, err);
}
