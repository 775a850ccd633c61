/* Gathering the binaries of a run from paths and directories, naming them, and loading them. */
#include "generate/fleet.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

enum {
    DIGITS_IN_NAME = 12 /* of a build ID */
};

/* With several binaries, a warning has to say which one it is about. */
static void warn_of_member(void *user, const pfk_error *warning)
{
    pfk_fleet_member *member = user;
    pfk_error located = *warning;
    pfk_error_set_path(&located, member->run.target.path);
    if (member->holds_warnings)
        pfk_hold_warning(&member->held, &located);
    else if (member->listener->warn)
        member->listener->warn(member->listener->user, &located);
}

static void load_member(void *user, uint32_t binary)
{
    pfk_fleet_member *member = ((pfk_fleet *)user)->members.items[binary];
    pthread_mutex_lock(&member->lock);
    pfk_error err;
    if (!member->was_tried && !pfk_load_binary(&member->run, &err)) {
        pfk_unload_binary(&member->run);
        if ((member->failure = malloc(sizeof err)))
            *member->failure = err;
    }
    member->was_tried = true;
    pthread_mutex_unlock(&member->lock);
}

void pfk_free_member(pfk_fleet_member *member)
{
    pfk_generation_free(&member->run);
    pfk_drop_warnings(&member->held);
    free(member->failure);
    free(member);
}

bool pfk_skip_binary(pfk_fleet *fleet, const char *path, const char **why, pfk_error *err)
{
    if (pfk_is_lack_of_resources(err))
        return false;
    if (!fleet->options.skip_bad_inputs) {
        if (!err->remedy || err->remedy == PFK_REMEDY_GIVE_DEBUG_FILE)
            err->remedy = err->remedy ? PFK_REMEDY_FIND_OR_SKIP_BINARY : PFK_REMEDY_SKIP_BINARIES;
        return pfk_fail_in(err, path);
    }
    char text[PFK_MESSAGE_SIZE];
    if (!strcmp(err->path, path))
        err->path[0] = '\0';
    pfk_error_format(err, text, sizeof text);
    pfk_warn(&fleet->options.plan.warnings, err->code, path, 0, "skipped: %s", text);
    return (*why = pfk_arena_copy(&fleet->strings, text, strlen(text))) || pfk_fail_memory(err);
}

bool pfk_spell_build_id(pfk_fleet *fleet, pfk_bytes id, const char **text)
{
    char *digits = id.size ? pfk_arena_allocate(&fleet->strings, 2 * id.size + 1) : NULL;
    for (size_t i = 0; digits && i < id.size; i++)
        snprintf(digits + 2 * i, 3, "%02x", ((const uint8_t *)id.bytes)[i]);
    *text = digits;
    return digits || !id.size;
}

#define NO_MEMBER UINT64_MAX

typedef struct gathering {
    pfk_fleet *fleet;
    pfk_table files; /* by device and inode: one more than the member's index, or NO_MEMBER */
    PFK_VEC(pfk_fleet_binary) skipped;
    bool is_sole; /* one file was named, and nothing else */
    bool in_directory;
} gathering;

/* Directories also hold scripts, data, object files, debug files and code for other processors. */
static bool is_other_file(const pfk_error *err)
{
    return err->code == PFK_E_UNSUPPORTED || err->code == PFK_E_NOT_FOUND;
}

static bool open_member(const gathering *self, pfk_fleet_member *member, bool is_regular,
                        pfk_error *err)
{
    if (!self->is_sole)
        member->run.options.plan.warnings = (pfk_warnings){warn_of_member, member};
    /* A pipe can be opened only once. */
    member->was_tried = self->is_sole || (!is_regular && !self->in_directory);
    return member->was_tried ? pfk_load_binary(&member->run, err)
                             : pfk_read_headers(&member->run, err);
}

/* Lower for the name that people use: cargo's release/app, rather than release/deps/app-1f3a. */
static size_t obscurity_of(const char *path)
{
    struct stat status;
    size_t obscurity = !lstat(path, &status) && S_ISLNK(status.st_mode) ? PATH_MAX : 0;
    for (; *path; path++)
        obscurity += *path == '/';
    return obscurity;
}

/* `path` is one more link to the member's file. False for lack of memory. */
static bool add_link(const gathering *self, pfk_fleet_member *member, const char *path)
{
    pfk_target *target = &member->run.target;
    if (!member->was_named &&
        (!self->in_directory || obscurity_of(path) < obscurity_of(target->path)))
        target->path = pfk_arena_copy(&self->fleet->strings, path, strlen(path));
    member->was_named |= !self->in_directory;
    return target->path && pfk_add_other_path(target, path);
}

static bool skip_file(gathering *self, const char *path, pfk_error *err)
{
    pfk_fleet_binary binary = {path};
    return !self->is_sole && pfk_skip_binary(self->fleet, path, &binary.no_profile, err) &&
           (pfk_vec_push(&self->skipped, binary) || pfk_fail_memory(err));
}

static bool add_member(void *context, const char *path, pfk_error *err)
{
    gathering *self = context;
    pfk_fleet *fleet = self->fleet;
    struct stat status;
    bool is_file = strcmp(path, "-") != 0 && !stat(path, &status);
    if (!is_file && self->in_directory && (errno == ENOENT || errno == ELOOP || errno == ENOTDIR))
        return true; /* a link that leads nowhere */
    bool is_regular = is_file && S_ISREG(status.st_mode);
    uint64_t *known = is_regular
                          ? pfk_table_at(&self->files, (uint64_t)status.st_dev + 1, status.st_ino)
                          : &(uint64_t){0};
    if (known && *known)
        return *known == NO_MEMBER || add_link(self, fleet->members.items[*known - 1], path) ||
               pfk_fail_memory(err);
    pfk_fleet_member *member = calloc(1, sizeof *member);
    if (!known || !member || !(path = pfk_arena_copy(&fleet->strings, path, strlen(path)))) {
        free(member);
        return pfk_fail_memory(err);
    }
    pfk_lock_init(&member->lock);
    member->listener = &fleet->options.plan.warnings;
    member->was_named = !self->in_directory;
    pfk_begin_generation(&member->run, path, &fleet->options);
    if (open_member(self, member, is_regular, err) &&
        (pfk_vec_push(&fleet->members, member) || pfk_fail_memory(err))) {
        *known = fleet->members.count;
        return true;
    }
    *known = NO_MEMBER;
    pfk_free_member(member);
    return (self->in_directory && is_other_file(err)) || skip_file(self, path, err);
}

/* A build tree often has a stripped copy of a binary, to install. False for lack of memory. */
static bool absorb_stripped_copies(pfk_fleet *fleet)
{
    pfk_fleet_member **members = fleet->members.items;
    pfk_table originals = {0}; /* by build ID and the end of the code: one more than the index */
    bool ok = true;
    for (int are_copies = 0; are_copies < 2; are_copies++)
        for (size_t i = 0; ok && i < fleet->members.count; i++) {
            const pfk_target *target = &members[i]->run.target;
            pfk_bytes id = target->build_id;
            if (!id.size || target->has_debug_info == are_copies)
                continue;
            uint32_t build = pfk_intern_string(fleet->targets.pool, id.bytes, id.size);
            uint64_t *original = build ? pfk_table_at(&originals, build, target->code.end) : NULL;
            ok = original;
            if (ok && !are_copies) {
                *original = i + 1;
            } else if (ok && *original && !members[i]->was_named) {
                ok = pfk_add_other_path(&members[*original - 1]->run.target, target->path);
                pfk_free_member(members[i]);
                members[i] = NULL;
            }
        }
    free(originals.entries);
    size_t kept = 0;
    for (size_t i = 0; i < fleet->members.count; i++)
        if (members[i])
            members[kept++] = members[i];
    fleet->members.count = kept;
    return ok;
}

/* The uses of a name so far; NULL for lack of memory. */
static uint64_t *uses_of(pfk_fleet *fleet, pfk_table *uses, const char *name, size_t size)
{
    uint32_t id = pfk_intern_string(fleet->targets.pool, name, size);
    return id ? pfk_table_at(uses, id, 0) : NULL;
}

/* A name that several have is followed by the start of the build ID, and if need be by a number. */
static bool make_unique(pfk_fleet *fleet, pfk_table *uses, pfk_fleet_binary *binary)
{
    uint64_t *count = uses_of(fleet, uses, binary->name, strlen(binary->name));
    if (!count || *count == 1)
        return count;
    pfk_buffer name = {0};
    for (size_t number = binary->build_id ? 0 : 1; count && *count; number++) {
        name.size = 0;
        pfk_put_string(&name, binary->name);
        if (binary->build_id)
            pfk_put_format(&name, ".%.*s", DIGITS_IN_NAME, binary->build_id);
        if (number)
            pfk_put_format(&name, ".%zu", number);
        count = name.failed ? NULL : uses_of(fleet, uses, name.data, name.size);
    }
    bool ok = count && (binary->name = pfk_arena_copy(&fleet->strings, name.data, name.size));
    if (ok)
        *count = 1;
    pfk_buffer_free(&name);
    return ok;
}

static bool list_members(pfk_fleet *fleet)
{
    pfk_table uses = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < fleet->members.count; i++) {
        pfk_target *target = &fleet->members.items[i]->run.target;
        pfk_fleet_binary binary = {target->path, .name = basename(target->path)};
        uint64_t *count = uses_of(fleet, &uses, binary.name, strlen(binary.name));
        ok = count && ++*count && pfk_spell_build_id(fleet, target->build_id, &binary.build_id) &&
             pfk_vec_push(&fleet->binaries, binary) && pfk_vec_push(&fleet->targets.list, target);
    }
    for (size_t i = 0; ok && i < fleet->binaries.count; i++)
        ok = make_unique(fleet, &uses, &fleet->binaries.items[i]);
    free(uses.entries);
    return ok && pfk_index_targets(&fleet->targets);
}

bool pfk_gather_members(pfk_fleet *fleet, const char *const *paths, size_t count, pfk_error *err)
{
    gathering self = {fleet, .is_sole = count == 1 && !pfk_is_directory(paths[0])};
    if (!self.is_sole && (fleet->options.debug_file || fleet->options.kernel))
        return pfk_fail(err, PFK_E_ARGUMENT, "%s takes just one binary",
                        fleet->options.kernel ? "saying which file is the kernel"
                                              : "naming a debug file");
    fleet->targets.load = load_member;
    fleet->targets.user = fleet;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        self.in_directory = pfk_is_directory(paths[i]);
        ok = self.in_directory ? pfk_walk_every_name(paths[i], add_member, &self, err)
                               : add_member(&self, paths[i], err);
    }
    free(self.files.entries);
    ok = ok && (absorb_stripped_copies(fleet) || pfk_fail_memory(err));
    if (ok && count && !fleet->members.count)
        ok = pfk_fail(err, PFK_E_NOT_FOUND, "found no executable, library, kernel or module") ||
             pfk_fail_in(err, count == 1 ? paths[0] : NULL);
    if (ok && fleet->members.count == 1 && !fleet->members.items[0]->was_tried) {
        fleet->members.items[0]->was_tried = true;
        ok = pfk_load_binary(&fleet->members.items[0]->run, err);
    }
    ok = ok && (list_members(fleet) || pfk_fail_memory(err));
    for (size_t i = 0; ok && i < self.skipped.count; i++)
        ok = pfk_vec_push(&fleet->binaries, self.skipped.items[i]) || pfk_fail_memory(err);
    free(self.skipped.items);
    return ok;
}
