#include "measure.h"

#include <err.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static int compare_numbers(const void *a, const void *b)
{
    double difference = *(const double *)a - *(const double *)b;
    return (difference > 0) - (difference < 0);
}

static double median(double *numbers, size_t count)
{
    qsort(numbers, count, sizeof *numbers, compare_numbers);
    return numbers[count / 2];
}

void measure_in_turns(struct subject *subjects, size_t count, size_t rounds)
{
    double seconds[count][rounds];
    double peaks[count][rounds];
    for (size_t i = 0; i < count; i++)
        subjects[i].run(subjects[i].context);
    for (size_t round = 0; round < rounds; round++)
        for (size_t i = 0; i < count; i++) {
            struct cost cost = subjects[i].run(subjects[i].context);
            seconds[i][round] = cost.seconds;
            peaks[i][round] = cost.peak_mib;
        }
    for (size_t i = 0; i < count; i++)
        subjects[i].median = (struct cost){median(seconds[i], rounds), median(peaks[i], rounds)};
}

static pid_t start_silently(char *const *argv)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    pid_t pid;
    if (posix_spawnp(&pid, argv[0], &actions, NULL, argv, environ) != 0)
        errx(EXIT_FAILURE, "cannot run %s", argv[0]);
    posix_spawn_file_actions_destroy(&actions);
    return pid;
}

static double in_seconds(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

struct cost run_process(const void *argv)
{
    char *const *words = argv;
    int status;
    struct rusage usage;
    if (wait4(start_silently(words), &status, 0, &usage) < 0 || !WIFEXITED(status) ||
        WEXITSTATUS(status) > 1)
        errx(EXIT_FAILURE, "%s %s failed", words[0], words[1]);
    return (struct cost){in_seconds(usage.ru_utime) + in_seconds(usage.ru_stime),
                         (double)usage.ru_maxrss / 1024};
}

double cpu_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

double resident_mib(void)
{
    long pages;
    FILE *file = fopen("/proc/self/statm", "r");
    if (!file || fscanf(file, "%*d %ld", &pages) != 1)
        err(EXIT_FAILURE, "/proc/self/statm");
    fclose(file);
    return (double)(pages * sysconf(_SC_PAGESIZE)) / (1 << 20);
}
