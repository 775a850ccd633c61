#include "tests/robust/samples.h"

#include "tests/support/shell.h"

const char sample_lines[] = "main:400:5\n 1: 50\n 2.1: 50 _Z1fv:30 g:20\n 3: h:120\n  1: 40\n"
                            "  3: _Z1fv:40\n   1: 40\n 5: 50 k:50\n_Z1fv:60:30\n 1: 30\n";

const char sample_probes[] = "#!profkit symbol cold\n"
                             "main:9000:5\n 1: 2000\n 2: 100\n 3: 900 f:900\n 3: vtables v:900\n"
                             " 4: g:800\n  1: 800\n  !CFGChecksum: 3\n  !Attributes: 2\n"
                             " 5: 4000\n !CFGChecksum: 1\n"
                             "f:900:900\n 1: 900\n !CFGChecksum: 2\n !Attributes: 16\n";

const char sample_contexts[] = "[main:3 @ f]:900:9\n 1: 900\n !CFGChecksum: 2\n !Attributes: 1\n"
                               "[main:4 @ g:1 @ f]:1:1\n 1: 1\n !CFGChecksum: 2\n"
                               "[main]:30:1\n 1: 20\n 3: 10 f:9\n !CFGChecksum: 1\n";

#define CONVERT "profkit convert source -o sample "

static const struct {
    const char *text, *command;
    const char *second_command; /* if any: makes the real sample, "second", of the first one */
} samples[SAMPLE_FILES] = {
    {sample_lines, CONVERT "--text"},
    {sample_probes, CONVERT "--text"},
    {sample_contexts, CONVERT "--text"},
    {sample_lines, CONVERT},
    {sample_probes, CONVERT},
    {sample_contexts, CONVERT},
    {sample_contexts, CONVERT "--compress-all-sections"},
    {sample_lines, CONVERT "--use-md5 --split-layout"},
    {sample_lines, CONVERT "--binary"},
    {sample_lines, "old-llvm-profdata merge --sample --compbinary source -o sample"},
    {sample_lines, CONVERT "--to gcov --gcov-version 3"},
    {sample_probes, CONVERT "--to yaml"},
    {sample_probes, "profkit merge --keep-versions --weighted-input 0.3,source -o sample"},
    {sample_probes, CONVERT, "zstd -qf <sample >second"},
    {sample_contexts, "gzip -n <source >sample"},
    {sample_lines, CONVERT "--use-md5", LLVM_MERGE " --text sample -o second"},
};

bytes sample_file(size_t index)
{
    write_file("source", samples[index].text);
    output_of(samples[index].command);
    bytes file;
    if (samples[index].second_command)
        output_of(samples[index].second_command);
    file.data = read_file(samples[index].second_command ? "second" : "sample", &file.size);
    return file;
}
