/*
 * Turns the stacks and branches that tests/generate/recorder.c.in prints into perf.data, for
 * machines that cannot record branches. Given a number, it prints a record of that many lost ones
 * instead.
 */
#include "base/memory/buffer.h"

#include <linux/perf_event.h>
#include <stdio.h>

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

/* This is the pipe form. The mappings come a round after the first samples, as from another
 * processor. */
static pfk_buffer perf_data_of(FILE *script)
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
    char *line = NULL;
    for (size_t room; getline(&line, &room, script) > 0;) {
        line[strcspn(line, "\n")] = '\0';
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
    file.failed |= time <= 800; /* too few samples for the mappings to come late */
    free(line);
    pfk_buffer_free(&mappings);
    return file;
}

static pfk_buffer lost_record(uint64_t count)
{
    pfk_buffer file = {0}, body = {0};
    pfk_put_bytes(&body, (uint64_t[]){1, count, 77ULL << 32 | 77, 1}, 4 * sizeof count);
    put_record(&file, PERF_RECORD_LOST, &body);
    return file;
}

int main(int count, char **words)
{
    pfk_buffer file = count > 1 ? lost_record(strtoull(words[1], NULL, 10)) : perf_data_of(stdin);
    bool ok = !file.failed && fwrite(file.data, 1, file.size, stdout) == file.size;
    pfk_buffer_free(&file);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
