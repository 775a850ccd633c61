/* perf.data gives what the text of perf script gives. */
#include "tests/generate/recorded.h"

#include <linux/perf_event.h>

#define RECORD "perf record -q -N -e cpu-clock:u -F 5000 "
#define SCRIPT "perf script --show-mmap-events --show-task-events "
#define MACHINE "\"$SOURCE_DIR/examples/machine/machine.c\" -o app"

TEST(real_recordings_in_each_form)
{
    static const char *const forms[] = {
        "-o data",    "-z -g -o data", "-e task-clock:u --buildid-mmap -o data",
        "-o - >data", "-z -o - >data",
    };
    output_of(PROBES MACHINE);
    for (size_t i = 0; i < PFK_COUNT_OF(forms); i++) {
        output_of(formatted(RECORD "%s sh -c './app 5000 >&2; ./app 5000 >&2'", forms[i]));
        expect_same_output("cat data | " GENERATE "- 2>&1", SCRIPT "-i data | " GENERATE "- 2>&1");
    }
}

TEST(the_build_id_finds_the_binary_and_refuses_another)
{
    output_of(PROBES "-Wl,--build-id=0x0123456789abcd00 " MACHINE "\n" RECORD
                     "-o data ./app 10000; cp app renamed");
    expect_same_output("profkit generate data --program renamed --to text", GENERATE "data");
    expect_message("head -c 2000 data | " GENERATE "-", 1, "may be cut short");
    output_of(LINES MACHINE);
    expect_message(GENERATE "data", 1, "data: this recorded another build of");
    output_of(PROBES "-Wl,--build-id=0x0123456789abcdef " MACHINE);
    expect_message(GENERATE "data", 1, "the build IDs differ");
    expect_message(GENERATE "data --ignore-build-id", 0, "attributed");
}

TEST_LOOP(only_events_that_measure_running_are_counted, 2)
{
    output_of(formatted(LINES MACHINE
                        "\n"
                        "perf record -q -N %s -e cpu-clock/period=200000/u,page-faults/period=1/u "
                        "-o data ./app 3000\n"
                        "perf script -i data --show-mmap-events -F pid,event,ip,dso >both",
                        _i ? "-g" : ""));
    expect_message(GENERATE "data -o from-data", 0, "of events such as faults or misses");
    expect_message(GENERATE "both -o from-script", 0, "of events such as faults or misses");
    expect_same_output("cat from-data", "cat from-script");
    expect_same_output(GENERATE "data 2>&1 | sed -n 's/.*: \\([0-9]*\\) samples read.*/\\1/p'",
                       "grep -c cpu-clock both");
    expect_message("echo ' page-faults:u:  401000' | " GENERATE "-", 1, "no samples of other");
}

enum {
    FINISHED_ROUND = 68,
    ATTRIBUTES = 64,
};

static void put_record(pfk_buffer *file, uint32_t type, pfk_buffer *body)
{
    struct perf_event_header header = {type, PERF_RECORD_MISC_USER,
                                       (uint16_t)(sizeof header + body->size)};
    pfk_put_bytes(file, &header, sizeof header);
    pfk_put_bytes(file, body->data, body->size);
    pfk_buffer_free(body);
}

static void put_mapping(pfk_buffer *file, const char *line)
{
    char *at = strchr(line, '[') + 1;
    uint64_t start = strtoull(at, &at, 16);
    uint64_t size = strtoull(at + 1, &at, 16);
    uint64_t process = 77ULL << 32 | 77;
    pfk_buffer body = {0};
    pfk_put_bytes(&body, (uint64_t[]){process, start, size, strtoull(at + 3, NULL, 16)},
                  4 * sizeof start);
    pfk_put_string(&body, strstr(line, "xp ") + 3);
    pfk_put_bytes(&body, (char[8]){0}, 8 - body.size % 8);
    pfk_put_bytes(&body, (uint64_t[]){process, 1}, 2 * sizeof start);
    put_record(file, PERF_RECORD_MMAP, &body);
}

static void put_sample(pfk_buffer *file, const pfk_buffer *stack, char *line, uint64_t time)
{
    pfk_buffer body = {0};
    pfk_put_bytes(&body, stack->data, sizeof(uint64_t));
    pfk_put_bytes(
        &body,
        (uint64_t[]){77ULL << 32 | 77, time, stack->size / sizeof time + 1, PERF_CONTEXT_USER},
        4 * sizeof time);
    pfk_put_bytes(&body, stack->data, stack->size);
    pfk_put_bytes(&body, (uint64_t[]){32, 0}, 2 * sizeof time);
    for (int i = 0; i < 32; i++) {
        struct perf_branch_entry branch = {strtoull(strstr(line, " 0x"), &line, 16)};
        branch.to = strtoull(line + 1, &line, 16);
        branch.mispred = line[1] == 'M';
        pfk_put_bytes(&body, &branch, sizeof branch);
    }
    put_record(file, PERF_RECORD_SAMPLE, &body);
}

/* Writes the pipe form. The mappings come a round after the first samples, as from another
 * processor. */
static void write_perf_data(char *script)
{
    struct perf_event_attr event = {
        .size = PERF_ATTR_SIZE_VER5,
        .sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CALLCHAIN |
                       PERF_SAMPLE_BRANCH_STACK,
        .sample_id_all = 1,
        .branch_sample_type = PERF_SAMPLE_BRANCH_ANY | PERF_SAMPLE_BRANCH_HW_INDEX};
    pfk_buffer file = {0}, body = {0}, mappings = {0};
    pfk_put_string(&file, "PERFILE2");
    pfk_put_u64(&file, 16);
    pfk_put_bytes(&body, &event, event.size);
    pfk_put_u64(&body, 1);
    put_record(&file, ATTRIBUTES, &body);
    uint64_t time = 1;
    for (char *line; (line = strsep(&script, "\n"));) {
        if (*line == 'P')
            put_mapping(&mappings, line);
        if (*line == '\t')
            pfk_put_u64(&body, strtoull(line, NULL, 16));
        if (*line != ' ')
            continue;
        put_sample(&file, &body, line, ++time);
        pfk_buffer_free(&body);
        if (time % 400 == 0)
            put_record(&file, FINISHED_ROUND, &body);
        if (time == 799)
            pfk_put_bytes(&file, mappings.data, mappings.size);
    }
    ck_assert_uint_gt(time, 800);
    write_bytes("data", file.data, file.size);
    pfk_buffer_free(&file);
    pfk_buffer_free(&mappings);
}

TEST(branch_records_and_stacks)
{
    record(PROBES CALLS, 100);
    output_of("sed -i 's,/P/,/M/,7' stacks");
    write_perf_data(read_file("stacks", NULL));
    expect_same_output("profkit generate app -p data", "profkit generate app -p stacks");
    expect_same_output(GENERATE "data 2>&1", GENERATE "stacks 2>&1");
    expect_same_output(SCRIPT "-i data -F pid,ip,brstack | " GENERATE "-", GENERATE "stacks");
    expect_message("head -c -9 data | " GENERATE "-", 0, "the last record is cut short");

    pfk_buffer loss = {0}, body = {0};
    pfk_put_bytes(&body, (uint64_t[]){1, 21, 77ULL << 32 | 77, 1}, 4 * sizeof(uint64_t));
    put_record(&loss, PERF_RECORD_LOST, &body);
    write_bytes("loss", loss.data, loss.size);
    pfk_buffer_free(&loss);
    expect_message("cat data loss loss | " GENERATE "-", 0, "<stdin>: perf lost 42 records");
}
