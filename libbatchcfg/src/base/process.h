/* Running a program, and collecting what it prints. */
#pragma once

#include "base/findings.h"

struct process {
    const char *const *argv; /* ends with NULL; the program is looked up on PATH */
    string_list environment; /* NAME=VALUE, on top of the host's */
    unsigned timeout_ms;     /* 0: none. Otherwise it gets a process group, which is killed. */
    bool merge_output;       /* stderr goes into `output` too */
};

enum process_end { PROCESS_EXITED, PROCESS_NOT_FOUND, PROCESS_TIMED_OUT, PROCESS_TOO_LOUD };

struct process_result {
    enum process_end end;
    int status; /* the exit status, or 128 plus a signal, or -1 if the host reaped the child */
    const char *output;
    const char *errors;
};

/* The program's stdin is /dev/null. Its output is trimmed. */
struct process_result process_run(struct arena *arena, struct findings *findings,
                                  const struct process *process);
