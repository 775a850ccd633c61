/* A progress bar, on a terminal only, and only for work that takes over a second. */
#include "cli/common.h"

#include <time.h>
#include <unistd.h>

enum {
    BAR_WIDTH = 30,
    FIRST_DRAW_MS = 1000,
    REDRAW_MS = 100,
};

static int64_t next_draw_ms = INT64_MAX;
static bool is_drawn;

static int64_t now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

void start_progress(void)
{
    if (isatty(STDERR_FILENO))
        next_draw_ms = now_ms() + FIRST_DRAW_MS;
}

void show_progress(void *unused, size_t done, size_t total)
{
    (void)unused;
    if (now_ms() < next_draw_ms)
        return;
    next_draw_ms = now_ms() + REDRAW_MS;
    is_drawn = true;
    int filled = (int)(done * BAR_WIDTH / total);
    fprintf(stderr, "\r[%.*s%*s] %zu of %zu inputs", filled, "##############################",
            BAR_WIDTH - filled, "", done, total);
}

void erase_progress(void)
{
    if (is_drawn)
        fputs("\r\033[K", stderr);
    is_drawn = false;
}
