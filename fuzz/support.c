#include "fuzz/support.h"

#include "formats/format.h"
#include "program/description/description.h"
#include "program/elf/elf_file.h"
#include "program/ir/read.h"

#include <profkit/bolt.h>
#include <profkit/instr.h>
#include <profkit/validate.h>

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

void fuzz_fail(const char *property)
{
    fprintf(stderr, "broken property: %s\n", property);
    abort();
}

void fuzz_require_refusal(const pfk_error *err)
{
    fuzz_require(err->code == PFK_E_MISMATCH || err->code == PFK_E_LIMIT || err->code == PFK_E_LOSS,
                 err->cause);
}

typedef struct description {
    pfk_buffer bytes;
    const pfk_format *format;
    bool hashed;
    uint64_t sum;
} description;

static bool describe_entry(void *user, const pfk_entry *entry)
{
    description *out = user;
    pfk_name name = entry->name;
    bool is_node = entry->kind == PFK_ENTRY_FUNCTION || entry->kind == PFK_ENTRY_INLINEE;
    /* fdata has no line for a function itself, so one that counts nothing may go. */
    if (out->format == pfk_format_named("fdata") && is_node && !entry->count)
        return true;
    uint64_t fields[] = {entry->kind,
                         entry->depth,
                         entry->line,
                         entry->discriminator,
                         name.string ? pfk_guid_of(name.string, name.size) : name.guid,
                         is_node && out->format->derives_totals ? 0 : entry->count,
                         entry->head,
                         entry->checksum,
                         entry->attributes};
    /* Hashing names, or deriving totals, changes the order; so only then is order left out. */
    if (out->hashed || out->format->derives_totals)
        out->sum += pfk_hash(fields, sizeof fields);
    else
        pfk_put_bytes(&out->bytes, fields, sizeof fields);
    return true;
}

static bool describe_bolt_function(void *user, const pfk_bolt_function *function)
{
    description *out = user;
    for (size_t i = 0; i < function->count_count; i++) {
        const pfk_bolt_count *count = &function->counts[i];
        uint64_t fields[] = {count->kind,         count->from,           count->to,
                             count->count,        count->mispredictions, count->entry,
                             count->from_foreign, count->to_foreign};
        pfk_put_bytes(&out->bytes, fields, sizeof fields);
        pfk_put_bytes(&out->bytes, count->target.string ? count->target.string : "",
                      count->target.size);
    }
    return true;
}

/* Values that an indexed file may lack, after the 255th of their site, are left out. */
static bool describe_instr_function(void *out, const pfk_instr_function *function,
                                    const pfk_instr_site_value *values, size_t value_count)
{
    pfk_put_bytes(out, function->name, function->name_size);
    pfk_put_u64(out, function->hash + function->pseudo);
    pfk_put_bytes(out, function->counters, function->counter_count * sizeof *function->counters);
    pfk_put_bytes(out, function->bitmap, function->bitmap_size);
    pfk_put_bytes(out, function->site_counts, sizeof function->site_counts);
    for (size_t i = 0; i < value_count; i++) {
        uint64_t fields[] = {values[i].kind, values[i].site, values[i].value, values[i].count};
        if (i < UINT8_MAX || values[i - UINT8_MAX].site != values[i].site ||
            values[i - UINT8_MAX].kind != values[i].kind)
            pfk_put_bytes(out, fields, sizeof fields);
    }
    return true;
}

uint64_t fuzz_instr_fingerprint(const pfk_profile *profile)
{
    pfk_buffer out = {0};
    pfk_error err;
    pfk_put_u64(&out, pfk_profile_flags(profile));
    fuzz_require(pfk_instr_visit(profile, NULL, describe_instr_function, &out, &err), err.cause);
    const uint64_t *guids;
    size_t length;
    uint64_t weight;
    for (size_t i = 0; (guids = pfk_instr_trace_at(profile, i, &length, &weight)); i++) {
        pfk_put_u64(&out, weight);
        pfk_put_bytes(&out, guids, length * sizeof *guids);
    }
    uint64_t result = pfk_hash(out.data, out.size);
    pfk_buffer_free(&out);
    return result;
}

static uint64_t fingerprint(const pfk_profile *profile, const pfk_format *format, bool hashed)
{
    description out = {.format = format, .hashed = hashed};
    pfk_error err;
    fuzz_require(pfk_profile_check(profile, &err), err.cause);
    if (profile->family == &pfk_instr_family)
        return fuzz_instr_fingerprint(profile);
    fuzz_require(pfk_profile_visit(profile, describe_entry, &out, &err), "a profile can be walked");
    fuzz_require(profile->family != &pfk_bolt_family ||
                     pfk_bolt_visit(
                         profile, &(pfk_bolt_visitor){describe_bolt_function, .user = &out}, &err),
                 err.cause);
    uint64_t result = out.sum + pfk_hash(out.bytes.size ? out.bytes.data : "", out.bytes.size);
    pfk_buffer_free(&out.bytes);
    return result;
}

static void require_round_trip(const pfk_profile *profile, const pfk_format *format);

/*
 * Writing may renumber functions and join callees, but keeps every count and is then settled. A
 * profile from another format takes one trip more, which splits its labels and drops empty calls.
 */
static void require_settled(const pfk_profile *profile, const pfk_profile *again,
                            const pfk_write_options *options, pfk_bytes written)
{
    char *bytes;
    size_t size;
    pfk_error err;
    fuzz_require(pfk_profile_function_count(profile) == pfk_profile_function_count(again) &&
                     fuzz_samples(profile) == fuzz_samples(again),
                 "a round trip keeps the counts");
    if (pfk_profile_source(profile)->format != options->format) {
        require_round_trip(again, options->format);
        return;
    }
    fuzz_require(pfk_write_memory(again, options, &bytes, &size, &err), err.cause);
    fuzz_require(size == written.size && !memcmp(bytes, written.bytes, size),
                 "a second round trip changes nothing");
    free(bytes);
}

static void note_overflow(void *overflows, const pfk_error *warning)
{
    *(bool *)overflows |= warning->code == PFK_E_OVERFLOW;
}

static void require_round_trip(const pfk_profile *profile, const pfk_format *format)
{
    bool overflows = false; /* fdata's counts end at 2^63-1 */
    pfk_write_options options = {.format = format,
                                 .threads = 1,
                                 .warnings = {note_overflow, &overflows},
                                 .allow_empty = true};
    char *bytes;
    size_t size;
    pfk_error err;
    if (!pfk_write_memory(profile, &options, &bytes, &size, &err)) {
        fuzz_require(err.code == PFK_E_LOSS || err.code == PFK_E_VERSIONS, err.cause);
        return;
    }
    pfk_profile *again;
    if (!pfk_format_is_view(format) && size) { /* fdata without lines is an empty file */
        fuzz_require(pfk_read_memory(bytes, size, &(pfk_read_options){.threads = 1}, &again, &err),
                     err.cause);
        uint32_t flags = pfk_profile_flags(profile);
        bool hashed = flags & PFK_MD5;
        fuzz_require(
            !((pfk_profile_flags(again) ^ flags) & (pfk_kind_flags() | PFK_PARTIAL)) ||
                (format->family == &pfk_bolt_family && !pfk_profile_function_count(profile)),
            "a round trip keeps the flags");
        if (format->kind == PFK_BLOCKS)
            require_settled(profile, again, &options, (pfk_bytes){bytes, size});
        else if (!overflows)
            fuzz_require(fingerprint(profile, format, hashed) == fingerprint(again, format, hashed),
                         "a round trip keeps the contents");
        pfk_profile_free(again);
    }
    free(bytes);
}

/* The reader's other ways: under validation's eyes, and for one function only. */
static void require_same_verdict(const uint8_t *data, size_t size, bool is_readable)
{
    pfk_validate_options options = {.read = {.threads = 1, .allow_loss = true}};
    pfk_validation *validation;
    pfk_error err;
    fuzz_require(pfk_validate_memory(data, size, "file", &options, &validation, &err), err.cause);
    fuzz_require(is_readable || !validation->passed, "a file that cannot be read does not pass");
    pfk_validation_free(validation);

    pfk_profile *part;
    options.read.only_function = size % 3 ? "main" : size % 2 ? "[main:3 @ f]" : "7";
    fuzz_require(pfk_read_memory(data, size, &options.read, &part, &err) || !is_readable ||
                     err.code == PFK_E_NOT_FOUND,
                 err.cause);
    pfk_profile_free(part);
}

/* A file is read in ranges and pieces, and by several threads. */
static void require_same_from_file(pfk_bytes contents, const pfk_format *format,
                                   const pfk_profile *from_memory)
{
    fuzz_file file = fuzz_save(contents);
    pfk_profile *from_file;
    pfk_error err;
    bool ok = pfk_read_file(file.path, &(pfk_read_options){.threads = 2, .allow_loss = true},
                            &from_file, &err);
    close(file.fd);
    fuzz_require(ok == (from_memory != NULL), ok ? "threads accept no more than one" : err.cause);
    fuzz_require(!ok || fingerprint(from_file, format, false) ==
                            fingerprint(from_memory, format, false),
                 "threads change nothing");
    pfk_profile_free(from_file);
}

void fuzz_reader(const char *format, const uint8_t *data, size_t size)
{
    if (pfk_format_of((const char *)data, size) != pfk_format_named(format))
        return;
    pfk_profile *profile = fuzz_profile_from((pfk_bytes){data, size});
    require_same_verdict(data, size, profile);
    if (size % 4 == 0) /* starting threads takes longer than all the rest */
        require_same_from_file((pfk_bytes){data, size}, pfk_format_named(format), profile);
    for (size_t i = 0; profile && pfk_format_at(i); i++)
        if (pfk_format_can_write(pfk_format_at(i)))
            require_round_trip(profile, pfk_format_at(i));
    pfk_profile_free(profile);
}

static pfk_buffer text_of_program(const pfk_program *program)
{
    pfk_buffer text = {0};
    pfk_output output = pfk_output_to(&text);
    pfk_error err;
    fuzz_require(pfk_write_description(program, &output, 1, &err), err.cause);
    return text;
}

void fuzz_program(const pfk_program *program)
{
    pfk_buffer text = text_of_program(program);
    pfk_program *copy;
    pfk_error err;
    fuzz_require(pfk_program_parse(text.data, text.size, &copy, &err), err.cause);
    pfk_buffer again = text_of_program(copy);
    fuzz_require(again.size == text.size && !memcmp(again.data, text.data, text.size),
                 "a round trip keeps the program");
    pfk_program_free(copy);
    pfk_buffer_free(&text);
    pfk_buffer_free(&again);
}

size_t fuzz_split(const uint8_t *data, size_t size, pfk_bytes *files, size_t most)
{
    static const char separator[] = "====\n";
    const uint8_t *end = data + size;
    size_t count = 0;
    for (const uint8_t *cut; count + 1 < most && (cut = memmem(data, (size_t)(end - data),
                                                               separator, strlen(separator)));
         data = cut + strlen(separator))
        files[count++] = (pfk_bytes){data, (size_t)(cut - data)};
    files[count] = (pfk_bytes){data, (size_t)(end - data)};
    return count + 1;
}

pfk_profile *fuzz_profile_from(pfk_bytes file)
{
    pfk_profile *profile;
    pfk_error err = {0};
    if (!pfk_read_memory(file.bytes, file.size,
                         &(pfk_read_options){.threads = 1, .allow_loss = true}, &profile, &err))
        fuzz_require(err.code != PFK_OK && err.cause[0], "a failure has a cause");
    return profile;
}

pfk_program *fuzz_program_from(pfk_bytes file)
{
    pfk_program *program = NULL;
    pfk_error err;
    if (pfk_is_elf(file.bytes, file.size)) {
        fuzz_file saved = fuzz_save(file);
        pfk_program_options options = {1, .machine_code = PFK_MACHINE_CODE_ONLY,
                                       .machine_sources = true};
        bool loaded = pfk_program_load(saved.path, &options, &program, &err);
        close(saved.fd);
        return loaded ? program : NULL;
    }
    if (pfk_is_ir(file.bytes, file.size)) {
        fuzz_file saved = fuzz_save(file);
        bool loaded = pfk_program_load(saved.path, &(pfk_program_options){1}, &program, &err);
        close(saved.fd);
        return loaded ? program : NULL;
    }
    if (pfk_is_description(file.bytes, file.size))
        return pfk_program_parse(file.bytes, file.size, &program, &err) ? program : NULL;
    pfk_profile *profile = fuzz_profile_from(file);
    bool ok = profile && pfk_program_of_profile(profile, &program, &err);
    pfk_profile_free(profile);
    return ok ? program : NULL;
}

uint64_t fuzz_samples(const pfk_profile *profile)
{
    pfk_error err;
    fuzz_require(pfk_profile_check(profile, &err), err.cause);
    pfk_u128 samples = pfk_profile_samples(profile);
    return (uint64_t)PFK_MIN(samples, UINT64_MAX);
}

fuzz_file fuzz_save(pfk_bytes contents)
{
    fuzz_file file = {memfd_create("input", MFD_CLOEXEC)};
    fuzz_require(file.fd >= 0 &&
                     write(file.fd, contents.bytes, contents.size) == (ssize_t)contents.size,
                 "a file can be made");
    snprintf(file.path, sizeof file.path, "/proc/self/fd/%d", file.fd);
    return file;
}
