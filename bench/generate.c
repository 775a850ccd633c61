/* Writes seeded profiles and fleets for the benchmarks. */
#include "bench/support/hosts.h"
#include "bench/support/invent.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <sys/stat.h>

static const char usage[] =
    "usage: generate [OPTION...] OUTPUT\n"
    "The program:\n"
    "  --kind line|probe|cs  default: line\n"
    "  --size MB             of the whole program as text; default: 20\n"
    "  --chain DEPTH         instead, one chain of inlinees or one long context\n"
    "  --from FILE           instead, this profile\n"
    "  --seed N              selects the program and the hosts; default: 1\n"
    "What to write, by default all of the program:\n"
    "  --host I              what this host saw\n"
    "  --hosts N             what hosts 0 to N-1 saw, into the directory OUTPUT\n"
    "  --coverage PERCENT    of the program that a host sees; default: 15\n"
    "  --drop-zero PERCENT   of the records without samples that it omits; default: 10\n"
    "  --scale X             multiplies its counts\n"
    "  --to FORMAT           default: text\n";

typedef struct settings {
    uint32_t flags;
    double megabytes, chain, host, hosts;
    const char *from, *output;
    fleet fleet;
    pfk_write_options write;
} settings;

static _Noreturn void refuse(void)
{
    fputs(usage, stderr);
    exit(2);
}

static double number_up_to(double limit)
{
    char *end;
    double value = strtod(optarg, &end);
    if (end == optarg || *end || !(value >= 0 && value <= limit))
        refuse();
    return value;
}

static uint32_t kind_flags(const char *kind)
{
    if (!strcmp(kind, "cs"))
        return PFK_PROBES | PFK_CONTEXTS;
    if (!strcmp(kind, "probe"))
        return PFK_PROBES;
    if (strcmp(kind, "line") != 0)
        refuse();
    return 0;
}

static void take_option(settings *s, int option)
{
    switch (option) {
    case 'k':
        s->flags = kind_flags(optarg);
        break;
    case 's':
        s->megabytes = number_up_to(1e5);
        break;
    case 'c':
        s->chain = number_up_to(PFK_MAX_DEPTH);
        break;
    case 'f':
        s->from = optarg;
        break;
    case 'r':
        s->fleet.seed = (uint64_t)number_up_to(0x1p53);
        break;
    case 'i':
        s->host = number_up_to(1e9);
        break;
    case 'n':
        s->hosts = number_up_to(1e9);
        break;
    case 'v':
        s->fleet.coverage = number_up_to(100) / 100;
        break;
    case 'z':
        s->fleet.drop_zero = number_up_to(100) / 100;
        break;
    case 'x':
        s->fleet.scale = number_up_to(1e9);
        break;
    case 't':
        s->write.format = pfk_format_named(optarg);
        break;
    default:
        refuse();
    }
}

static settings settings_from(int argc, char **argv)
{
    static const struct option options[] = {
        {"kind", 1, NULL, 'k'},  {"size", 1, NULL, 's'},     {"chain", 1, NULL, 'c'},
        {"from", 1, NULL, 'f'},  {"seed", 1, NULL, 'r'},     {"host", 1, NULL, 'i'},
        {"hosts", 1, NULL, 'n'}, {"coverage", 1, NULL, 'v'}, {"drop-zero", 1, NULL, 'z'},
        {"scale", 1, NULL, 'x'}, {"to", 1, NULL, 't'},       {0},
    };
    settings s = {
        .megabytes = 20,
        .host = -1,
        .fleet = {.seed = 1, .coverage = 0.15, .drop_zero = 0.1, .scale = 1},
        .write = {.format = pfk_format_named("text"), .llvm_conventions = true},
    };
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;)
        take_option(&s, option);
    if (optind + 1 != argc || !s.write.format)
        refuse();
    s.output = argv[optind];
    return s;
}

static bool make_program(const settings *s, pfk_profile **program, pfk_error *err)
{
    if (s->from)
        return pfk_read_file(s->from, NULL, program, err);
    *program = s->chain >= 1 ? invent_chain(s->fleet.seed, s->flags, (size_t)s->chain)
                             : invent_profile(s->fleet.seed, s->flags, s->megabytes * 1e6);
    return *program || pfk_fail_memory(err);
}

static bool write_host(const settings *s, uint64_t host, const char *path, pfk_error *err)
{
    pfk_profile *seen = sample_host(&s->fleet, host);
    bool ok = seen ? pfk_write_file(seen, path, &s->write, err) : pfk_fail_memory(err);
    pfk_profile_free(seen);
    return ok;
}

static bool write_fleet(const settings *s, pfk_error *err)
{
    if (mkdir(s->output, 0777) && errno != EEXIST)
        return pfk_fail_io(err, s->output, "cannot create");
    bool ok = true;
    for (unsigned host = 0; ok && host < (unsigned)s->hosts; host++) {
        char *path;
        if (asprintf(&path, "%s/host%05u", s->output, host) < 0)
            return pfk_fail_memory(err);
        ok = write_host(s, host, path, err);
        free(path);
    }
    return ok;
}

static bool write_output(settings *s, const pfk_profile *program, pfk_error *err)
{
    if (s->host < 0 && s->hosts < 1)
        return pfk_write_file(program, s->output, &s->write, err);
    s->fleet.program = program;
    bool ok = plan_fleet(&s->fleet) || pfk_fail_memory(err);
    ok = ok &&
         (s->host < 0 ? write_fleet(s, err) : write_host(s, (uint64_t)s->host, s->output, err));
    free_fleet(&s->fleet);
    return ok;
}

int main(int argc, char **argv)
{
    settings s = settings_from(argc, argv);
    pfk_profile *program;
    pfk_error err;
    bool ok = make_program(&s, &program, &err) && write_output(&s, program, &err);
    pfk_profile_free(program);
    char message[PFK_MESSAGE_SIZE];
    if (!ok)
        fprintf(stderr, "generate: %s\n", pfk_error_format(&err, message, sizeof message));
    return !ok;
}
