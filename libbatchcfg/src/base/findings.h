/* The rules, places in files, and the diagnostics and steps that one call collects. */
#pragma once

#include "base/containers.h"
#include "base/guard.h"
#include "base/text.h"

#include <batchcfg/batchcfg.h>

/* One for each entry of rules.def. */
enum rule {
    NO_RULE,
#define RULE(identifier, ...) RULE_##identifier,
#include "base/rules.def"
#undef RULE
    RULE_END
};

/* The commands that can raise a diagnostic. */
enum raiser {
    BY_RESOLVE = 1 << 0, /* and by explain */
    BY_LAUNCH = 1 << 1,
    BY_SCRIPT = 1 << 2,
    BY_SUBMIT = 1 << 3,
    BY_VALIDATE = 1 << 4,
    BY_LINT = 1 << 5,        /* as a finding, which can be suppressed */
    BY_LINT_DRIVER = 1 << 6, /* as a reason why the rules could not run, or a word on the run */
    BY_LIST = 1 << 7,
    BY_DIFF = 1 << 8,
    BY_REPORT = 1 << 9,
    BY_INIT = 1 << 10,
    BY_VERIFY = 1 << 11,
    BY_PREVIEW = 1 << 12, /* which can also raise all that resolve and launch can */
    BY_DIRECTIVES = BY_RESOLVE | BY_SCRIPT | BY_SUBMIT, /* those that write the directives out */
    BY_ANSWERS = BY_DIRECTIVES | BY_LAUNCH,             /* those that give one job's answer */
    BY_JOBS = BY_ANSWERS | BY_VERIFY, /* those that size a job, and choose its queue */
    BY_CASES = BY_JOBS | BY_LIST,     /* those that read a case */
    BY_READING = BY_CASES | BY_VALIDATE | BY_LINT_DRIVER | BY_DIFF | BY_REPORT | BY_INIT,
};

struct rule_entry {
    const char *name;
    batchcfg_severity severity; /* the highest that it has */
    unsigned raisers;
    const char *summary;
};

extern const struct rule_entry rule_table[RULE_END];

const char *severity_name(batchcfg_severity severity);

/* NO_RULE if there is none. */
enum rule rule_named(const char *name);

/* The names of the rules that any of the `raisers` can raise. */
string_list rule_names(struct arena *arena, unsigned raisers);

/* The names of the commands that raise a rule, between spaces; or "all". */
const char *rule_commands(struct arena *arena, enum rule rule);

struct source {
    const char *path;
    const char *text; /* ends with a NUL */
    size_t size;
    bool builtin;
    bool transcoded; /* `text` is not the bytes on disk, so it cannot be edited in place */
};

/* Everything that is read from a file points to its element's place, which also identifies it. */
struct place {
    const struct source *source;
    uint32_t offset;
    uint32_t line_start;            /* the offset of the line */
    uint32_t line;                  /* 0 for the file as a whole */
    const struct xml_node *element; /* that it lies in, or NULL; see site/markup.h */
};

/* The bytes of a source from `start` up to `end`. */
struct span {
    size_t start;
    size_t end;
};

struct place place_start(const struct source *source);

/* Moves forward to `offset`. */
struct place place_at(struct place from, size_t offset);

typedef LIST(const batchcfg_step *) step_list;

/* Start it as `{.arena = arena}`. */
struct findings {
    struct arena *arena;
    LIST(batchcfg_diagnostic *) list;
    bool errors_only;      /* nobody will read a warning or a note, so none need be looked for */
    bool refuses_traps;    /* the call writes or queues the job: see add_trap */
    step_list *steps;      /* where `explain` records decisions, or NULL */
    size_t tried_from;     /* where the list stood when the innermost `findings_try` began */
    size_t costly_matches; /* made so far: see pattern.c */
    const batchcfg_diagnostic *of_environment; /* the latest error that an export would mend */
};

/* In all of these `at` and `help` may be NULL. A repeat of a recent finding is not added again.
 * A help text names a variable or an option in backticks, and never a flag of the command. */
batchcfg_diagnostic *finding_add(struct findings *findings, batchcfg_severity severity,
                                 const struct place *at, enum rule rule, const char *help,
                                 const char *message);

#define add_finding(findings, severity, at, rule, help, ...)                                       \
    ((findings)->errors_only && (severity) != BATCHCFG_ERROR                                       \
         ? (void)0                                                                                 \
         : (void)finding_add(findings, severity, at, rule, help,                                   \
                             text_format((findings)->arena, __VA_ARGS__)))

#define add_note(findings, ...) add_finding(findings, BATCHCFG_NOTE, __VA_ARGS__)
#define add_warning(findings, ...) add_finding(findings, BATCHCFG_WARNING, __VA_ARGS__)
#define add_error(findings, at, rule, help, ...)                                                   \
    finding_add(findings, BATCHCFG_ERROR, at, rule, help,                                          \
                text_format((findings)->arena, __VA_ARGS__))

/* Reports something that gives another job than the one asked for. A call that only predicts the
 * job warns, and one that acts on it refuses. `help` says how to go ahead anyway. */
#define add_trap(findings, ...)                                                                    \
    ((findings)->refuses_traps ? refuse(findings, __VA_ARGS__) : add_warning(findings, __VA_ARGS__))

/* Adds an error, and raises BATCHCFG_INVALID. */
_Noreturn void refuse(struct findings *findings, const struct place *at, enum rule rule,
                      const char *help, const char *format, ...) PRINTF_LIKE(5, 6);

/* Adds "cannot ACTION PATH: REASON" for an errno value, and raises BATCHCFG_IO. */
_Noreturn void refuse_io(struct findings *findings, const char *action, const char *path,
                         int error);

/* Adds the reason, and raises BATCHCFG_MISUSE. */
_Noreturn void refuse_misuse(struct findings *findings, const char *reason);

bool finding_is(const batchcfg_diagnostic *finding, enum rule rule);

/* These append deep copies. */
void finding_copy(struct findings *into, const batchcfg_diagnostic *finding);
void findings_copy(struct findings *into, const struct findings *from);

/* The same, but for repeats. */
void findings_merge(struct findings *into, const struct findings *from);

bool findings_reach(const struct findings *findings, batchcfg_severity severity);

/* Runs `body`, moves what it added to `aside`, and says whether it finished. */
bool findings_try(struct findings *findings, struct findings *aside, guarded_fn *body,
                  void *context);

/* Raises BATCHCFG_INVALID with copies of `faults`, if there are any. */
void findings_refuse_faults(struct findings *findings, const struct findings *faults);

/* Refuses if there is a warning. */
void findings_be_strict(struct findings *findings);

#define TAKEN "taken"
#define SKIPPED "skipped"
#define FACT ""

/* Records a step. The text is not even formatted unless an explanation was asked for. */
#define explain(findings, topic, verdict, at, ...)                                                 \
    ((findings)->steps                                                                             \
         ? step_add(findings, topic, verdict, at, text_format((findings)->arena, __VA_ARGS__))     \
         : (void)0)

void step_add(struct findings *findings, const char *topic, const char *verdict,
              const struct place *at, const char *text);
