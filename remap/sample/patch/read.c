/*
 * Reads what `git diff` and `diff -u` print. A hunk's header says how many lines it has, so any
 * text may stand between the files, such as a commit message. Lines and paths are cut out in place.
 */
#include "base/files/input.h"
#include "base/files/lines.h"
#include "base/text/scan.h"
#include "model/pool.h"
#include "remap/sample/patch/line_pairing.h"

#include <inttypes.h>

/* Leaves room to add two line numbers. */
#define MAX_SOURCE_LINE (UINT32_MAX / 2)

typedef struct reader {
    pfk_patch *patch;
    char *line, *next, *end; /* `line` is the current one, or NULL at the end */
    uint64_t number;
    uint32_t old_line, new_line; /* the next ones of the current file */
    /* From git's header for the current file. */
    const char *renamed_from;
    bool is_renamed, is_copy;
    bool has_header;
    pfk_error *err;
} reader;

#define fail_here(r, code, ...) pfk_fail_at_line((r)->err, code, (r)->number, __VA_ARGS__)

static void advance(reader *r)
{
    r->line = r->next < r->end ? r->next : NULL;
    if (!r->line)
        return;
    char *end = memchr(r->line, '\n', (size_t)(r->end - r->line));
    end = end ? end : r->end;
    r->next = end + 1;
    r->number++;
    while (end > r->line && end[-1] == '\r')
        end--;
    *end = 0;
}

/* What follows `prefix` in a line; or NULL. */
static char *after(char *line, const char *prefix)
{
    return line && !strncmp(line, prefix, strlen(prefix)) ? line + strlen(prefix) : NULL;
}

/* Undo C's escapes, which both programs use for unusual paths. False if the quote is not closed. */
static bool unquote(char *path)
{
    static const char letters[] = "abtnvfr";
    const char *from = path + 1;
    while (*from && *from != '"') {
        unsigned c = (unsigned char)*from++;
        if (c == '\\' && *from >= '0' && *from <= '7') {
            c = 0;
            for (int digits = 0; digits < 3 && *from >= '0' && *from <= '7'; digits++)
                c = 8 * c + (unsigned)(*from++ - '0');
        } else if (c == '\\' && *from) {
            const char *letter = strchr(letters, *from);
            c = letter ? '\a' + (unsigned)(letter - letters) : (unsigned char)*from;
            from++;
        }
        *path++ = (char)c;
    }
    *path = 0;
    return *from;
}

/* A tab ends a path, and a date may follow. Editors turn that tab into spaces. */
static void cut_date(char *path)
{
    char *end = path + strcspn(path, "\t");
    for (char *at = path; at < end; at++)
        if (*at == ' ' && strspn(at + 1, "0123456789-") == strlen("2000-01-01") && at[5] == '-' &&
            at[11] == ' ')
            end = at;
    path[pfk_trim_end(path, end) - path] = 0;
}

/* `*path` is NULL for a file that does not exist. */
static bool take_path(reader *r, char *text, const char **path)
{
    if (*text != '"')
        cut_date(text);
    else if (!unquote(text))
        return fail_here(r, PFK_E_MALFORMED, "the quoted path has no closing quote");
    *path = strcmp(text, "/dev/null") != 0 ? text : NULL;
    return *text || fail_here(r, PFK_E_MALFORMED, "the path is missing");
}

/* Of a/src/x.c and b/src/x.c, or of old/x.c and /tmp/new/x.c, keep the part that they share. */
static void drop_roots(pfk_patch_file *file)
{
    const char *old = file->old_path;
    const char *new = file->new_path;
    if (!old || !new) {
        const char **only = old ? &file->old_path : &file->new_path;
        if (*only && (*only)[0] && (*only)[1] == '/')
            *only += 2;
        return;
    }
    size_t i = strlen(old);
    size_t k = strlen(new);
    for (;; i--, k--) {
        if ((!i || old[i - 1] == '/') && (!k || new[k - 1] == '/') && old[i])
            file->old_path = file->new_path = old + i;
        if (!i || !k || old[i - 1] != new[k - 1])
            return;
    }
}

static bool begin_file(reader *r, pfk_patch_file file)
{
    file.header_line = r->number;
    file.first_change = (uint32_t)r->patch->changes.count;
    file.first_context = (uint32_t)r->patch->context.count;
    r->has_header = true;
    return pfk_vec_push(&r->patch->files, file) || pfk_fail_memory(r->err);
}

static pfk_patch_file *current_file(const reader *r)
{
    return &r->patch->files.items[r->patch->files.count - 1];
}

/* One side of a hunk's header: "-12,3", or "+12" for one line. */
static bool take_range(char **at, char sign, uint32_t *start, uint32_t *count)
{
    if ((*at)[0] != sign || !pfk_is_digit((*at)[1]))
        return false;
    uint64_t first = strtoull(*at + 1, at, 10);
    uint64_t lines = (*at)[0] == ',' && pfk_is_digit((*at)[1]) ? strtoull(*at + 1, at, 10) : 1;
    if (first >= MAX_SOURCE_LINE || lines >= MAX_SOURCE_LINE - first || (lines && !first))
        return false;
    /* An empty range names the line before it. */
    *start = (uint32_t)first + !lines;
    *count = (uint32_t)lines;
    return *(*at)++ == ' ';
}

/* The change that the next removed or added line belongs to; NULL for lack of memory. */
static pfk_patch_change *open_change(reader *r)
{
    pfk_patch *patch = r->patch;
    if (current_file(r)->change_count) {
        pfk_patch_change *last = &patch->changes.items[patch->changes.count - 1];
        if (last->old_line + last->removed_count == r->old_line)
            return last;
    }
    pfk_patch_change change = {r->old_line, r->new_line,
                               .first_removed = (uint32_t)patch->removed.count,
                               .first_added = (uint32_t)patch->added.count};
    if (!pfk_vec_push(&patch->changes, change))
        return NULL;
    current_file(r)->change_count++;
    return &patch->changes.items[patch->changes.count - 1];
}

static bool add_line(reader *r, char marker, const char *text)
{
    pfk_patch *patch = r->patch;
    pfk_patch_line line = {text, (uint32_t)patch->files.count - 1,
                           marker == '+' ? r->new_line : r->old_line, PFK_UNPAIRED};
    pfk_patch_change *change = marker == ' ' ? NULL : open_change(r);
    r->old_line += marker != '+';
    r->new_line += marker != '-';
    if (marker == ' ') {
        current_file(r)->context_count++;
        return pfk_vec_push(&patch->context, line);
    }
    if (!change)
        return false;
    pfk_patch_lines *lines = marker == '+' ? &patch->added : &patch->removed;
    change->added_count += marker == '+';
    change->removed_count += marker == '-';
    return pfk_vec_push(lines, line);
}

static bool read_hunk_lines(reader *r, uint32_t old_end, uint32_t new_end)
{
    uint64_t header = r->number;
    for (advance(r); r->old_line < old_end || r->new_line < new_end || after(r->line, "\\");
         advance(r)) {
        if (!r->line)
            return fail_here(r, PFK_E_TRUNCATED, "the patch ends within the hunk of line %" PRIu64,
                             header);
        /* Editors and mailers strip the marker of an empty line. */
        char marker = (char)(r->line[0] ? r->line[0] : ' ');
        if (marker == '\\') /* "\ No newline at end of file" */
            continue;
        if (!strchr(" +-", marker) || (marker != '+' && r->old_line == old_end) ||
            (marker != '-' && r->new_line == new_end))
            return fail_here(r, PFK_E_MALFORMED,
                             "the hunk of line %" PRIu64 " does not have the lines that its header "
                             "announces; the patch may be edited, wrapped, coloured or a word diff",
                             header);
        if (!add_line(r, marker, r->line + (r->line[0] != 0)))
            return pfk_fail_memory(r->err);
    }
    /* `git format-patch` ends with "-- " and a signature. */
    bool has_more = (after(r->line, "+") && !after(r->line, "+++ ")) ||
                    (after(r->line, "-") && !after(r->line, "--"));
    return !has_more ||
           fail_here(r, PFK_E_MALFORMED,
                     "the hunk of line %" PRIu64 " has more lines than its header announces",
                     header);
}

static bool read_hunk(reader *r)
{
    char *at = after(r->line, "@@ ");
    uint32_t old_start, old_count, new_start, new_count;
    if (!take_range(&at, '-', &old_start, &old_count) ||
        !take_range(&at, '+', &new_start, &new_count) || !after(at, "@@"))
        return fail_here(r, PFK_E_MALFORMED, "expected a hunk's header, such as @@ -12,3 +12,4 @@");
    if (old_start < r->old_line || old_start - r->old_line != new_start - r->new_line)
        return fail_here(r, PFK_E_MALFORMED,
                         "this hunk's line numbers do not follow from the hunks before it; the "
                         "patch has to show every change, also of blank lines");
    r->old_line = old_start;
    r->new_line = new_start;
    return read_hunk_lines(r, old_start + old_count, new_start + new_count);
}

/* The lines "--- old" and "+++ new", and the hunks after them. */
static bool read_file(reader *r)
{
    pfk_patch_file file = {0};
    char *old = after(r->line, "--- ");
    advance(r);
    if (!after(r->line, "+++ "))
        return true;
    if (!take_path(r, old, &file.old_path) || !take_path(r, after(r->line, "+++ "), &file.new_path))
        return false;
    drop_roots(&file);
    /* The original of a copy keeps its lines. */
    file.old_path = r->is_copy ? NULL : file.old_path;
    if (!r->is_renamed && !begin_file(r, file))
        return false;
    r->is_renamed = r->is_copy = false;
    r->old_line = r->new_line = 1;
    advance(r);
    if (!after(r->line, "@@ "))
        return fail_here(r, r->line ? PFK_E_MALFORMED : PFK_E_TRUNCATED,
                         "expected a hunk after the file's names");
    while (after(r->line, "@@ "))
        if (!read_hunk(r))
            return false;
    return true;
}

/* A line that is neither in a hunk nor the name of a file. */
static bool read_other_line(reader *r)
{
    char *path;
    if (after(r->line, "diff --cc ") || after(r->line, "diff --combined "))
        return fail_here(r, PFK_E_UNSUPPORTED,
                         "this is the combined diff of a merge; compare two commits instead");
    if (after(r->line, "@@ -"))
        return fail_here(r, PFK_E_MALFORMED,
                         "this hunk follows neither the names of a file nor another hunk");
    if (after(r->line, "diff --git ")) {
        r->renamed_from = NULL;
        r->is_renamed = r->is_copy = false;
        r->has_header = true;
    } else if ((path = after(r->line, "rename from "))) {
        return take_path(r, path, &r->renamed_from);
    } else if (r->renamed_from && (path = after(r->line, "rename to "))) {
        pfk_patch_file file = {r->renamed_from, .is_renamed = true};
        r->is_renamed = true;
        return take_path(r, path, &file.new_path) && begin_file(r, file);
    }
    r->is_copy |= after(r->line, "copy from ") != NULL;
    r->has_header |= after(r->line, "Only in ") || after(r->line, "Binary files ");
    return true;
}

/* A series of patches numbers its lines after each other's changes. */
static bool check_each_file_once(const pfk_patch *patch, pfk_error *err)
{
    pfk_table seen = {0}; /* by the hash of a path: whether it is old, and whether it is new */
    bool ok = true;
    for (size_t i = 0; ok && i < patch->files.count; i++) {
        const pfk_patch_file *file = &patch->files.items[i];
        const char *paths[] = {file->old_path, file->new_path};
        for (size_t side = 0; ok && side < PFK_COUNT_OF(paths); side++) {
            if (!paths[side])
                continue;
            size_t size = strlen(paths[side]);
            uint64_t *times = pfk_table_at(&seen, side + 1, pfk_hash(paths[side], size));
            ok = (times || pfk_fail_memory(err)) &&
                 (!(*times)++ ||
                  pfk_fail_at_line(err, PFK_E_UNSUPPORTED, file->header_line,
                                   "'%s' is changed a second time; give one diff from the old "
                                   "version to the new, not a series of patches",
                                   pfk_excerpt_of(paths[side], size).text));
        }
    }
    free(seen.entries);
    return ok;
}

static bool parse(pfk_patch *patch, size_t size, pfk_error *err)
{
    char *text = patch->text.data;
    if (!pfk_check_not_utf16(text, size, err))
        return false;
    if (size >= MAX_SOURCE_LINE)
        return pfk_fail(err, PFK_E_LIMIT, "the patch is larger than 2 GB");
    reader r = {patch, .next = text + pfk_bom_size(text, size), .end = text + size, .err = err};
    /* Between equal versions there is no difference. */
    r.has_header = r.next + strspn(r.next, " \t\r\n") == r.end;
    bool is_colored = *r.next == '\x1b';
    for (advance(&r); r.line;) {
        if (after(r.line, "--- ")) {
            if (!read_file(&r))
                return false;
            continue;
        }
        if (!read_other_line(&r))
            return false;
        advance(&r);
    }
    if (!r.has_header)
        return pfk_fail(err, PFK_E_UNSUPPORTED, "not a unified diff; write it with %s",
                        is_colored ? "git diff --no-color" : "git diff or diff -ruN");
    return check_each_file_once(patch, err) && (pfk_pair_lines(patch) || pfk_fail_memory(err));
}

bool pfk_read_patch(const char *path, pfk_patch **patch, pfk_error *err)
{
    *patch = calloc(1, sizeof **patch);
    if (!*patch)
        return pfk_fail_memory(err);
    pfk_buffer *text = &(*patch)->text;
    const char *name = pfk_input_name(path);
    bool ok = pfk_load_file(path, text, err);
    size_t size = text->size;
    pfk_put_char(text, 0);
    pfk_put_bytes(text, name, strlen(name) + 1);
    if (ok && (!text->failed || pfk_fail_memory(err)) && parse(*patch, size, err)) {
        (*patch)->name = text->data + size + 1;
        return true;
    }
    pfk_patch_free(*patch);
    *patch = NULL;
    return pfk_fail_in(err, name);
}
