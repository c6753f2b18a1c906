#include "base/process.h"

#include "base/limits.h"
#include "base/scalar.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { OUTPUT, ERRORS, STREAMS };
enum { READ_END, WRITE_END };

struct child {
    pid_t pid;
    bool own_group;
    int pipes[STREAMS][2];
    long deadline; /* 0: none */
};

static void close_end(int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

static void release_child(void *object)
{
    struct child *child = object;
    for (int stream = 0; stream < STREAMS; stream++) {
        close_end(&child->pipes[stream][READ_END]);
        close_end(&child->pipes[stream][WRITE_END]);
    }
    if (child->pid <= 0)
        return;
    kill(child->own_group ? -child->pid : child->pid, SIGKILL);
    while (waitpid(child->pid, NULL, 0) < 0 && errno == EINTR)
        continue;
    child->pid = 0;
}

static long now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* For poll: -1 without a deadline. */
static int time_left(const struct child *child)
{
    return child->deadline ? (int)least(greatest(0, child->deadline - now_ms()), MAX_COUNT) : -1;
}

static char *const *build_environment(struct arena *arena, const string_list *added)
{
    string_list all = {0};
    FOR_EACH (const char *, entry, *added)
        LIST_PUSH(arena, all, *entry);
    for (char **inherited = environ; inherited && *inherited; inherited++) {
        bool replaced = false;
        FOR_EACH (const char *, entry, *added)
            replaced |= strncmp(*entry, *inherited, strcspn(*entry, "=") + 1) == 0;
        if (!replaced)
            LIST_PUSH(arena, all, *inherited);
    }
    LIST_PUSH(arena, all, NULL);
    return (char *const *)all.items;
}

/* Returns 0 or an errno value. */
static int spawn(struct child *child, const struct process *process, char *const *environment)
{
    for (int stream = 0; stream < STREAMS; stream++)
        if (pipe2(child->pipes[stream], O_CLOEXEC) != 0)
            return errno;
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t signals;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    sigemptyset(&signals);
    sigaddset(&signals, SIGPIPE); /* hosts often ignore it, and pipelines rely on it */
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF |
                                              (child->own_group ? POSIX_SPAWN_SETPGROUP : 0));
    int errors = child->pipes[process->merge_output ? OUTPUT : ERRORS][WRITE_END];
    int error = ENOMEM;
    if (posix_spawn_file_actions_adddup2(&actions, child->pipes[OUTPUT][WRITE_END],
                                         STDOUT_FILENO) == 0 &&
        posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO) == 0 &&
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0) == 0)
        error = posix_spawnp(&child->pid, process->argv[0], &actions, &attributes,
                             (char *const *)process->argv, environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    for (int stream = 0; stream < STREAMS; stream++)
        close_end(&child->pipes[stream][WRITE_END]);
    if (error)
        child->pid = 0;
    return error;
}

static void read_some(int *descriptor, struct buffer *into)
{
    char chunk[4096];
    ssize_t got = read(*descriptor, chunk, sizeof chunk);
    if (got > 0)
        buffer_append(into, chunk, (size_t)got);
    else if (got == 0 || errno != EINTR)
        close_end(descriptor);
}

static enum process_end collect(struct child *child, struct buffer streams[STREAMS])
{
    while (child->pipes[OUTPUT][READ_END] >= 0 || child->pipes[ERRORS][READ_END] >= 0) {
        struct pollfd ends[STREAMS] = {{.fd = child->pipes[OUTPUT][READ_END], .events = POLLIN},
                                       {.fd = child->pipes[ERRORS][READ_END], .events = POLLIN}};
        int wait = time_left(child);
        if (wait == 0 || poll(ends, STREAMS, wait) == 0)
            return PROCESS_TIMED_OUT;
        for (int stream = 0; stream < STREAMS; stream++)
            if (ends[stream].revents)
                read_some(&child->pipes[stream][READ_END], &streams[stream]);
        if (streams[OUTPUT].length + streams[ERRORS].length > MAX_TEXT_SIZE)
            return PROCESS_TOO_LOUD;
    }
    return PROCESS_EXITED;
}

/* A program can close its output and carry on, so the deadline holds here too. */
static enum process_end reap(struct child *child, int *exit_status)
{
    int status = 0;
    pid_t reaped;
    while ((reaped = waitpid(child->pid, &status, child->deadline ? WNOHANG : 0)) == 0 ||
           (reaped < 0 && errno == EINTR)) {
        if (time_left(child) == 0)
            return PROCESS_TIMED_OUT;
        nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
    }
    child->pid = 0;
    if (reaped > 0)
        *exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    return PROCESS_EXITED;
}

struct process_result process_run(struct arena *arena, struct findings *findings,
                                  const struct process *process)
{
    struct child *child = NEW(arena, struct child);
    *child = (struct child){.own_group = process->timeout_ms > 0, .pipes = {{-1, -1}, {-1, -1}}};
    child->deadline = process->timeout_ms ? now_ms() + process->timeout_ms : 0;
    arena_defer(arena, release_child, child);

    struct process_result result = {.end = PROCESS_NOT_FOUND, .status = -1};
    struct buffer streams[STREAMS] = {{.arena = arena}, {.arena = arena}};
    int error = spawn(child, process, build_environment(arena, &process->environment));
    if (error && error != ENOENT)
        refuse_io(findings, "run", process->argv[0], error);
    if (!error)
        result.end = collect(child, streams);
    if (result.end == PROCESS_EXITED)
        result.end = reap(child, &result.status);
    release_child(child);
    result.output = text_trim(arena, buffer_text(&streams[OUTPUT]));
    result.errors = text_trim(arena, buffer_text(&streams[ERRORS]));
    return result;
}
