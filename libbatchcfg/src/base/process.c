/* Spawns a program, feeds and reads its streams, and ends it when its time is up. */
#include "base/process.h"

#include "base/limits.h"
#include "base/scalar.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* The child has these as its descriptors 1, 2 and 3. */
enum { OUTPUT, ERRORS, STATUS, STREAMS };
enum { STOP_POLL_MS = 100 };
enum { READ_END, WRITE_END };

struct child {
    const struct process *process;
    pid_t pid;
    bool own_group;
    int pipes[STREAMS][2];
    int input[2]; /* sockets, since writing to a pipe can raise SIGPIPE in the host */
    const char *unsent;
    size_t unsent_size;
    long deadline; /* 0: none */
    bool stopping;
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
    close_end(&child->input[READ_END]);
    close_end(&child->input[WRITE_END]);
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

/* How long to wait before asking again: 0 once the time is up, and -1 for ever. */
static int time_left(struct child *child)
{
    const struct process *process = child->process;
    if (process->should_stop && !child->stopping) {
        child->stopping = process->should_stop(process->context);
        long end = now_ms() + process->grace_ms;
        if (child->stopping)
            child->deadline = child->deadline ? least(child->deadline, end) : end;
    }
    long longest = process->should_stop ? STOP_POLL_MS : MAX_COUNT;
    if (child->deadline)
        return (int)least(greatest(0, child->deadline - now_ms()), longest);
    return process->should_stop ? STOP_POLL_MS : -1;
}

static bool is_supervised(const struct process *process)
{
    return process->supervised || process->folder;
}

static bool have_same_name(const char *a, const char *b)
{
    size_t length = strcspn(a, "=");
    return length == strcspn(b, "=") && strncmp(a, b, length) == 0;
}

static char *const *build_arguments(struct arena *arena, const struct process *process)
{
    const char *supervisor[] = {
        "/bin/sh",
        "-c",
        "{ [ -z \"$1\" ] || cd -- \"$1\"; } && shift && \"$@\" 3>&-; echo $? >&3",
        "sh",
        text_or(process->folder, ""),
        NULL};
    string_list all = strings_from(arena, is_supervised(process) ? supervisor : NULL);
    for (const char *const *word = process->argv; *word; word++)
        LIST_PUSH(arena, all, *word);
    LIST_PUSH(arena, all, NULL);
    return (char *const *)all.items;
}

static char *const *build_environment(struct arena *arena, const struct process *process)
{
    const string_list *added = &process->environment;
    const char *const *inherited =
        process->inherited ? process->inherited : (const char *const *)environ;
    string_list all = {0};
    FOR_EACH (const char *, entry, *added)
        if (strchr(*entry, '='))
            LIST_PUSH(arena, all, *entry);
    for (; inherited && *inherited; inherited++) {
        bool replaced = false;
        FOR_EACH (const char *, entry, *added)
            replaced |= have_same_name(*entry, *inherited);
        if (!replaced)
            LIST_PUSH(arena, all, *inherited);
    }
    LIST_PUSH(arena, all, NULL);
    return (char *const *)all.items;
}

/* The child's end is kept above its own descriptors, so that placing one cannot close another. */
static bool open_pipe(int ends[2])
{
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    int low = ends[WRITE_END];
    ends[WRITE_END] = fcntl(low, F_DUPFD_CLOEXEC, STREAMS + 1);
    close(low);
    return ends[WRITE_END] >= 0;
}

static bool connect_streams(const struct child *child, posix_spawn_file_actions_t *actions)
{
    if (child->process->input &&
        posix_spawn_file_actions_adddup2(actions, child->input[READ_END], STDIN_FILENO))
        return false;
    for (int stream = 0; stream < (is_supervised(child->process) ? STREAMS : STATUS); stream++) {
        int from = stream == ERRORS && child->process->merge_output ? OUTPUT : stream;
        if (posix_spawn_file_actions_adddup2(actions, child->pipes[from][WRITE_END], stream + 1))
            return false;
    }
    return child->process->input ||
           posix_spawn_file_actions_addopen(actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0) == 0;
}

/* Hosts often ignore or block these, and pipelines and shells rely on them. */
static void restore_signals(const struct child *child, posix_spawnattr_t *attributes)
{
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(attributes, &signals);
    sigaddset(&signals, SIGPIPE);
    sigaddset(&signals, SIGCHLD);
    posix_spawnattr_setsigdefault(attributes, &signals);
    posix_spawnattr_setflags(attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK |
                                             (child->own_group ? POSIX_SPAWN_SETPGROUP : 0));
}

/* Returns 0 or an errno value. */
static int spawn(struct child *child, char *const *arguments, char *const *environment)
{
    for (int stream = 0; stream < STREAMS; stream++)
        if (!open_pipe(child->pipes[stream]))
            return errno;
    if (child->process->input &&
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, child->input) != 0)
        return errno;
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    restore_signals(child, &attributes);
    int error = ENOMEM;
    if (connect_streams(child, &actions))
        error =
            posix_spawnp(&child->pid, arguments[0], &actions, &attributes, arguments, environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    for (int stream = 0; stream < STREAMS; stream++)
        close_end(&child->pipes[stream][WRITE_END]);
    close_end(&child->input[READ_END]);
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

static void send_some(struct child *child)
{
    ssize_t sent = send(child->input[WRITE_END], child->unsent, child->unsent_size,
                        MSG_NOSIGNAL | MSG_DONTWAIT);
    bool failed = sent < 0 && errno != EINTR && errno != EAGAIN;
    child->unsent += greatest(0, sent);
    child->unsent_size -= (size_t)greatest(0, sent);
    if (failed || child->unsent_size == 0)
        close_end(&child->input[WRITE_END]);
}

static enum process_end collect(struct child *child, struct buffer streams[STREAMS])
{
    size_t limit = child->process->output_limit ? child->process->output_limit : MAX_TEXT_SIZE;
    for (;;) {
        struct pollfd ends[STREAMS + 1] = {
            [STREAMS] = {.fd = child->input[WRITE_END], .events = POLLOUT}};
        bool any_open = false;
        for (int stream = 0; stream < STREAMS; stream++) {
            ends[stream] = (struct pollfd){.fd = child->pipes[stream][READ_END], .events = POLLIN};
            any_open |= ends[stream].fd >= 0;
        }
        if (!any_open)
            return PROCESS_EXITED;
        int wait = time_left(child);
        if (wait == 0)
            return PROCESS_TIMED_OUT;
        poll(ends, STREAMS + 1, wait);
        if (ends[STREAMS].revents)
            send_some(child);
        for (int stream = 0; stream < STREAMS; stream++)
            if (ends[stream].revents)
                read_some(&child->pipes[stream][READ_END], &streams[stream]);
        if (streams[OUTPUT].length + streams[ERRORS].length > limit)
            return PROCESS_TOO_LOUD;
    }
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

/* A group can be killed whole, but cannot ask for a password at the terminal, as ssh may. There,
 * Ctrl-C reaches the program anyway. */
static bool needs_own_group(const struct process *process)
{
    if (process->timeout_ms > 0 || !process->should_stop)
        return process->timeout_ms > 0;
    int terminal = open("/dev/tty", O_RDONLY | O_CLOEXEC);
    bool has_terminal = terminal >= 0;
    close_end(&terminal);
    return !has_terminal;
}

struct process_result process_run(struct arena *arena, struct findings *findings,
                                  const struct process *process)
{
    struct child *child = NEW(arena, struct child);
    *child = (struct child){.process = process,
                            .own_group = needs_own_group(process),
                            .pipes = {{-1, -1}, {-1, -1}, {-1, -1}},
                            .input = {-1, -1},
                            .unsent = process->input,
                            .unsent_size = strlen(text_or(process->input, ""))};
    child->deadline = process->timeout_ms ? now_ms() + process->timeout_ms : 0;
    arena_defer(arena, release_child, child);

    struct process_result result = {.end = PROCESS_NOT_FOUND, .status = -1};
    struct buffer streams[STREAMS] = {{.arena = arena}, {.arena = arena}, {.arena = arena}};
    char *const *arguments = build_arguments(arena, process);
    int error = spawn(child, arguments, build_environment(arena, process));
    if (error && error != ENOENT)
        refuse_io(findings, "run", process->argv[0], error);
    if (!error)
        result.end = collect(child, streams);
    if (result.end == PROCESS_EXITED)
        result.end = reap(child, &result.status);
    release_child(child);
    long reported;
    if (integer_parse(text_trim(arena, buffer_text(&streams[STATUS])), &reported))
        result.status = (int)reported;
    result.output = text_trim(arena, buffer_text(&streams[OUTPUT]));
    result.errors = text_trim(arena, buffer_text(&streams[ERRORS]));
    return result;
}
