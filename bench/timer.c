/* Runs a command several times and prints its least wall seconds, CPU seconds and peak MiB. */
#include <fcntl.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static const char usage[] =
    "usage: timer RUNS SECONDS OUTPUT PRINTED COMMAND...\n"
    "Stops after RUNS runs, or once two or more took SECONDS, or one took five times as long. The\n"
    "command's standard output goes to the file PRINTED. That and the file OUTPUT are removed\n"
    "before each run.\n";

typedef struct cost {
    double wall, cpu, mebibytes;
} cost;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static _Noreturn void become(char **command, const char *printed)
{
    int fd = open(printed, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (fd < 0 || dup2(fd, STDOUT_FILENO) < 0) {
        perror(printed);
    } else {
        execvp(command[0], command);
        perror(command[0]);
    }
    _exit(127);
}

static bool run_once(char **command, const char *printed, cost *spent)
{
    double start = now();
    /*
     * A process's peak includes what it had before exec. After fork() that is the few pages that
     * this program has written; after vfork() or posix_spawn() it would be all of ours.
     */
    pid_t child = fork();
    if (!child)
        become(command, printed);
    int status;
    struct rusage used;
    if (child < 0 || wait4(child, &status, 0, &used) < 0) {
        perror("timer");
        return false;
    }
    *spent = (cost){now() - start, seconds_of(used.ru_utime) + seconds_of(used.ru_stime),
                    (double)used.ru_maxrss / 1024};
    if (WIFSIGNALED(status))
        fprintf(stderr, "%s: ended by signal %d\n", command[0], WTERMSIG(status));
    return !status;
}

int main(int argc, char **argv)
{
    if (argc < 6) {
        fputs(usage, stderr);
        return 2;
    }
    long runs = strtol(argv[1], NULL, 10);
    double start = now();
    double seconds = strtod(argv[2], NULL);
    cost best = {INFINITY, INFINITY, INFINITY}, spent;
    /* The first run pays for memory that the machine has not touched lately. */
    for (long run = 0; run < runs && (!run || now() - start < (run == 1 ? 5 : 1) * seconds);
         run++) {
        unlink(argv[3]);
        unlink(argv[4]);
        if (!run_once(argv + 5, argv[4], &spent))
            return 1;
        best = (cost){fmin(best.wall, spent.wall), fmin(best.cpu, spent.cpu),
                      fmin(best.mebibytes, spent.mebibytes)};
    }
    printf("%.6f %.6f %.2f\n", best.wall, best.cpu, best.mebibytes);
    return 0;
}
