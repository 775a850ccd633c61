/*
 * Threads take whole files. Each module is parsed once, and what it says is added to the program
 * under a lock. Of the copies of a function, that of the earliest file wins, whatever the timing.
 */
#include "program/ir/read.h"

#include "base/files/lines.h"
#include "base/files/walk.h"
#include "base/threads.h"
#include "model/attributes.h"
#include "program/ir/instr/counters.h"
#include "program/ir/sample/locations.h"
#include "program/source/from_ir.h"

enum {
    READ_SIZE = PFK_PIECE_SIZE(1 << 20)
};

/* These decide what a counter means. */
#define PLACEMENT_FLAGS (PFK_INSTR_FLAGS & ~(uint32_t)PFK_CS_RECORDS)

typedef struct worker {
    _Alignas(PFK_CACHE_LINE) pfk_buffer text;
    pfk_buffer name;
    pfk_ir_module module;
    pfk_ir_counters counters;
    pfk_ir_locator locator;
    PFK_VEC(pfk_ir_record) records; /* by function of the module */
} worker;

typedef struct reading {
    pfk_program *program;
    const pfk_ir_options *options;
    PFK_VEC(char *) paths;
    worker *workers;
    pthread_mutex_t lock; /* for the program and what follows */
    bool has_ir;
    uint32_t flags; /* of the instrumented modules */
} reading;

bool pfk_is_ir(const char *head, size_t size)
{
    const char *end = head + size;
    if (memchr(head, 0, size))
        return false;
    for (const char *at = head + pfk_bom_size(head, size); at;) {
        pfk_ir_span line = {at, (size_t)(end - at)};
        if (pfk_ir_starts(line, "; ModuleID = ") || pfk_ir_starts(line, "source_filename = \"") ||
            pfk_ir_starts(line, "target triple = \""))
            return true;
        at = memchr(at, '\n', line.size);
        at = at ? at + 1 : NULL;
    }
    return false;
}

static bool fail_not_ir(pfk_error *err)
{
    return pfk_fail(err, PFK_E_UNSUPPORTED,
                    "neither LLVM IR text nor a program description; write it with clang -S "
                    "-emit-llvm -Xclang -disable-llvm-passes");
}

static bool add_definitions(reading *r, worker *self, pfk_error *err)
{
    bool ok = true;
    pthread_mutex_lock(&r->lock);
    for (size_t i = 0; ok && i < self->module.functions.count; i++) {
        const pfk_ir_function *found = &self->module.functions.items[i];
        uint32_t name = pfk_ir_intern_name(r->program->pool, found->name, &self->name);
        pfk_program_function *function = name ? pfk_program_define(r->program, name) : NULL;
        if (function)
            function->attributes =
                pfk_with_function_attributes(0, function->attributes | found->attributes);
        ok = function;
    }
    pthread_mutex_unlock(&r->lock);
    return ok || pfk_fail_memory(err);
}

static bool add_cfg(reading *r, const pfk_instr_cfg *cfg, uint32_t flags, pfk_error *err)
{
    pthread_mutex_lock(&r->lock);
    bool agrees = !r->flags || !((r->flags ^ flags) & PLACEMENT_FLAGS);
    r->flags |= flags;
    bool ok = pfk_add_instr_cfg(r->program, cfg) || pfk_fail_memory(err);
    pthread_mutex_unlock(&r->lock);
    return ok && (agrees || pfk_fail(err, PFK_E_MISMATCH,
                                     "the modules were not all instrumented with the same options; "
                                     "dump the IR of one clean build into an empty directory"));
}

static bool map_module(reading *r, const worker *self, size_t rank, pfk_error *err)
{
    pthread_mutex_lock(&r->lock);
    bool ok = pfk_map_ir_module(&r->program->source_map, r->program->pool, &self->module,
                                self->records.items, rank);
    pthread_mutex_unlock(&r->lock);
    return ok || pfk_fail_memory(err);
}

static bool add_module(reading *r, worker *self, size_t rank, pfk_error *err)
{
    const pfk_ir_module *module = &self->module;
    pthread_mutex_lock(&r->lock);
    r->has_ir |= module->is_ir;
    pthread_mutex_unlock(&r->lock);
    if (r->options->only_attributes)
        return add_definitions(r, self, err);
    self->counters.pool = r->program->pool;
    if (!pfk_ir_counters_start(&self->counters, module) ||
        !pfk_vec_reserve(&self->records, module->functions.count))
        return pfk_fail_memory(err);
    bool is_instrumented = false;
    for (size_t i = 0; i < module->functions.count; i++) {
        pfk_instr_cfg cfg;
        if (!pfk_ir_read_cfg(&self->counters, &module->functions.items[i], &cfg, err))
            return false;
        cfg.rank = rank;
        self->records.items[i] = (pfk_ir_record){cfg.key.name, cfg.key.hash};
        is_instrumented |= cfg.block_count != 0;
        if (cfg.block_count && !add_cfg(r, &cfg, self->counters.flags, err))
            return false;
    }
    if (!is_instrumented && self->counters.is_lowered)
        return pfk_fail(err, PFK_E_MISMATCH,
                        "this IR is from too late in an instrumented build; " PFK_HOW_TO_DUMP_IR);
    if (r->options->source_lines && !map_module(r, self, rank, err))
        return false;
    if (is_instrumented || r->options->needs_counters)
        return true;
    self->locator.pool = r->program->pool;
    return add_definitions(r, self, err) &&
           (pfk_locate_ir_module(&self->locator, module, (uint32_t)rank) || pfk_fail_memory(err));
}

/* All of the input, with the newline and the margin that pfk_ir_text needs. */
static bool load_text(pfk_input *input, pfk_buffer *text, pfk_error *err)
{
    pfk_line_gauge gauge = {0};
    text->size = 0;
    for (size_t got = READ_SIZE; got == READ_SIZE; text->size += got) {
        char *at = pfk_buffer_reserve(text, READ_SIZE + PFK_SCAN_MARGIN + 1);
        if (!at)
            return pfk_fail_memory(err);
        if (!pfk_input_read(input, at, READ_SIZE, &got, err) ||
            !pfk_gauge_piece(&gauge, at, got, err))
            return false;
        gauge.word = 0; /* a constant may be longer than any name */
    }
    memset(text->data + text->size++, '\n', PFK_SCAN_MARGIN + 1);
    return true;
}

static bool read_input(reading *r, worker *self, pfk_input *input, size_t rank, pfk_error *err)
{
    pfk_buffer *all = &self->text;
    if (!load_text(input, all, err) || !pfk_check_not_utf16(all->data, all->size - 1, err))
        return false;
    if (memchr(all->data, 0, all->size))
        return fail_not_ir(err);
    pfk_ir_text text = {all->data + pfk_bom_size(all->data, all->size), all->data + all->size};
    while (text.at < text.end)
        if (!pfk_parse_ir_module(&text, &self->module, err) || !add_module(r, self, rank, err))
            return false;
    return true;
}

static void free_worker(worker *self)
{
    pfk_buffer_free(&self->text);
    pfk_buffer_free(&self->name);
    free(self->records.items);
    pfk_ir_module_free(&self->module);
    pfk_ir_locator_free(&self->locator);
    pfk_ir_counters_free(&self->counters);
}

static bool finish(reading *r, unsigned threads, pfk_error *err)
{
    if (r->options->needs_counters && !r->flags)
        return pfk_fail(err, PFK_E_MISMATCH, "%s; " PFK_HOW_TO_DUMP_IR,
                        r->has_ir ? "this IR has no counters" : "this dump has no IR");
    if (!r->has_ir)
        return fail_not_ir(err);
    for (unsigned i = 1; i < threads; i++)
        if (!pfk_join_ir_locators(&r->workers->locator, &r->workers[i].locator))
            return pfk_fail_memory(err);
    if (!pfk_add_ir_locations(r->program, &r->workers->locator))
        return pfk_fail_memory(err);
    return !r->flags || pfk_finish_instr_cfgs(r->program, r->flags) || pfk_fail_memory(err);
}

bool pfk_read_ir(pfk_program *program, pfk_input *input, const pfk_ir_options *options,
                 pfk_error *err)
{
    worker self = {0};
    reading r = {program, options, .workers = &self, .lock = PTHREAD_MUTEX_INITIALIZER};
    bool ok = read_input(&r, &self, input, 0, err) && finish(&r, 1, err);
    free_worker(&self);
    return ok;
}

static bool read_file(void *context, unsigned thread, size_t item, pfk_error *err)
{
    reading *r = context;
    pfk_input *input = NULL;
    bool ok = pfk_input_open(r->paths.items[item], &input, err) &&
              read_input(r, &r->workers[thread], input, item, err);
    pfk_input_close(input);
    return ok || pfk_fail_in(err, r->paths.items[item]);
}

static bool list_file(void *context, const char *path, pfk_error *err)
{
    reading *r = context;
    char *copy = strdup(path);
    if (copy && pfk_vec_push(&r->paths, copy))
        return true;
    free(copy);
    return pfk_fail_memory(err);
}

static bool is_named_as_ir(const char *path)
{
    const char *suffix = strrchr(path, '.');
    if (suffix && suffix - path > 3 && (!strcmp(suffix, ".gz") || !strcmp(suffix, ".zst")))
        return !memcmp(suffix - 3, ".ll", 3);
    return suffix && !strcmp(suffix, ".ll");
}

/* A file that cannot be read is left for the reader of profiles to report. */
static bool starts_as_ir(const char *path)
{
    pfk_input *input = NULL;
    pfk_error ignored;
    size_t size = 0;
    const char *head = pfk_input_open(path, &input, &ignored) ? pfk_input_head(input, &size) : "";
    bool is_ir = pfk_is_ir(head, size);
    pfk_input_close(input);
    return is_ir;
}

/* Whether the files are IR. If some are named so, only those are kept. */
static bool choose_files(reading *r)
{
    size_t named = 0;
    for (size_t i = 0; i < r->paths.count; i++) {
        char *path = r->paths.items[i];
        if (is_named_as_ir(path)) {
            r->paths.items[i] = r->paths.items[named];
            r->paths.items[named++] = path;
        }
    }
    while (named && r->paths.count > named)
        free(r->paths.items[--r->paths.count]);
    return named || (r->paths.count ? starts_as_ir(r->paths.items[0]) : r->options->needs_counters);
}

bool pfk_read_ir_directory(pfk_program *program, const char *path, const pfk_ir_options *options,
                           bool *is_ir, pfk_error *err)
{
    unsigned threads = pfk_thread_count(options->threads);
    reading r = {program, options, .workers = pfk_allocate_per_thread(threads, sizeof(worker)),
                 .lock = PTHREAD_MUTEX_INITIALIZER};
    bool ok =
        (r.workers || pfk_fail_memory(err)) && pfk_walk_directory(path, list_file, &r, NULL, err);
    if (ok && !r.paths.count && !options->needs_counters && !options->only_attributes)
        ok = pfk_fail(err, PFK_E_TRUNCATED,
                      "the directory is empty; for a dump of IR, " PFK_HOW_TO_DUMP_IR);
    *is_ir = ok && choose_files(&r);
    if (*is_ir)
        ok = pfk_parallel_for(r.paths.count, threads, read_file, &r, err) &&
             finish(&r, threads, err);
    for (size_t i = 0; r.workers && i < threads; i++)
        free_worker(&r.workers[i]);
    for (size_t i = 0; i < r.paths.count; i++)
        free(r.paths.items[i]);
    free(r.paths.items);
    free(r.workers);
    return ok;
}
