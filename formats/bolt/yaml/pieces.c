/*
 * A large file in BOLT's layout is cut before functions, and libyaml parses each piece as a
 * document of its own. A cut is only a guess: it is right if the piece before it ends inside the
 * list of functions. Anything amiss leaves the file to the plain reader, which says what and where.
 */
#include "formats/bolt/yaml/draft.h"

#define FUNCTION_START "\n  - name:"
#define PIECE_HEADING "functions:\n"

enum {
    PIECE_SIZE = PFK_PIECE_SIZE(256 << 10),
    SEARCH_SIZE = PFK_PIECE_SIZE(8 << 10),
};

typedef struct cutting {
    pfk_reader *reader;
    pfk_numbers starts; /* of the pieces, and then the file's size */
    pfk_bolt_draft *drafts;
    uint64_t *line_counts;
} cutting;

static bool find_cuts(cutting *job, uint64_t size, pfk_error *err)
{
    size_t length = strlen(FUNCTION_START);
    pfk_buffer scratch = {0};
    bool ok = pfk_vec_push(&job->starts, 0);
    for (uint64_t at = PIECE_SIZE; ok && at + PIECE_SIZE < size;) {
        const char *bytes;
        ok = pfk_input_range(job->reader->input, at, SEARCH_SIZE, &scratch, &bytes, err);
        const char *found = ok ? memmem(bytes, SEARCH_SIZE, FUNCTION_START, length) : NULL;
        if (found) {
            at += (uint64_t)(found + 1 - bytes);
            ok = pfk_vec_push(&job->starts, at);
        }
        at += found ? PIECE_SIZE : SEARCH_SIZE - length;
    }
    pfk_buffer_free(&scratch);
    return ok && pfk_vec_push(&job->starts, size);
}

static bool load_piece(const cutting *job, size_t index, pfk_buffer *text, pfk_error *err)
{
    const uint64_t *start = &job->starts.items[index];
    pfk_buffer scratch = {0};
    const char *bytes;
    bool ok = pfk_input_range(job->reader->input, *start, start[1] - *start, &scratch, &bytes, err);
    pfk_put_string(text, index ? PIECE_HEADING : "");
    if (ok)
        pfk_put_bytes(text, bytes, (size_t)(start[1] - *start));
    pfk_buffer_free(&scratch);
    return ok && !text->failed;
}

static bool parse_text(const cutting *job, size_t index, pfk_input *text, pfk_error *err)
{
    pfk_bolt_draft *draft = &job->drafts[index];
    pfk_yaml in;
    pfk_yaml_open(&in, text, err);
    pfk_bolt_parse_document(&in, job->reader->pool, draft);
    bool is_one_document = !pfk_yaml_next_document(&in);
    job->line_counts[index] = pfk_yaml_line(&in) - 1 - !!index;
    in.failed |= !is_one_document;
    bool is_last = index + 2 == job->starts.count;
    return pfk_yaml_close(&in) && !in.unterminated && !draft->header_line == !!index &&
           (is_last || (draft->ends_in_functions && !in.has_end_marker && !draft->table_line));
}

static bool parse_piece(void *context, unsigned worker, size_t index, pfk_error *err)
{
    (void)worker;
    pfk_buffer text = {0};
    pfk_input *input = NULL;
    bool ok = load_piece(context, index, &text, err) &&
              pfk_input_open_memory(text.data, text.size, &input, err) &&
              !pfk_input_is_packed(input) && parse_text(context, index, input, err);
    pfk_input_close(input);
    pfk_buffer_free(&text);
    return ok;
}

static void count_lines_from_start(const cutting *job, size_t count)
{
    uint64_t before = 0;
    for (size_t i = 1; i < count; i++) {
        before += job->line_counts[i - 1];
        for (size_t j = 0; j < job->drafts[i].functions.count; j++)
            job->drafts[i].functions.items[j].line += before - 1;
    }
}

bool pfk_bolt_read_pieces(pfk_reader *reader, bool *was_read, pfk_error *err)
{
    cutting job = {reader};
    pfk_error ignored;
    uint64_t size;
    bool is_cut = pfk_input_descriptor(reader->input) >= 0 &&
                  pfk_input_size(reader->input, &size, &ignored) &&
                  find_cuts(&job, size, &ignored) && job.starts.count > 2;
    size_t count = is_cut ? job.starts.count - 1 : 0;
    *was_read = is_cut && (job.drafts = calloc(count, sizeof *job.drafts)) &&
                (job.line_counts = calloc(count, sizeof *job.line_counts)) &&
                pfk_parallel_for(count, reader->threads, parse_piece, &job, &ignored);
    if (*was_read)
        count_lines_from_start(&job, count);
    bool ok = !*was_read || pfk_bolt_link(reader, job.drafts, count, err);
    for (size_t i = 0; job.drafts && i < count; i++)
        pfk_bolt_draft_free(&job.drafts[i]);
    free(job.drafts);
    free(job.line_counts);
    free(job.starts.items);
    return ok;
}
