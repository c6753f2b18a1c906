/* A site: everything that was read from XML, compiled once and then never changed. */
#pragma once

#include "base/map.h"
#include "base/pattern.h"
#include "base/scalar.h"
#include "scheduler/scheduler.h"
#include "xml/tree.h"

typedef LIST(const struct xml_node *) node_list;

/* One attribute, held against one variable. */
struct selector {
    const struct xml_node *node;
    const char *name;     /* as typed */
    const char *variable; /* upper-cased */
    const char *text;     /* with its "!", if any */
    bool negated;
    const struct pattern *pattern; /* anchored as CIME anchors it */
    const struct pattern *whole;   /* anchored at both ends, as its author may have meant */
};

/* An element that applies under selectors. */
struct rule {
    const struct xml_node *node;
    LIST(struct selector) selectors;
    const char *when; /* an expression that must hold too, or NULL */
};

typedef LIST(struct rule) rule_list;

/* ---- config_batch.xml ---- */

/* The children of <batch_system>, in the schema's order. */
enum setting {
    BATCH_QUERY,
    BATCH_SUBMIT,
    BATCH_CANCEL,
    BATCH_REDIRECT,
    BATCH_ENV,
    BATCH_DIRECTIVE,
    JOBID_PATTERN,
    DEPEND_STRING,
    DEPEND_ALLOW_STRING,
    DEPEND_SEPARATOR,
    WALLTIME_FORMAT,
    MAIL_FLAG,
    MAIL_TYPE_FLAG,
    MAIL_TYPE,
    MAIL_DEFAULT,
    SUBMIT_ARGS,
    DIRECTIVES,
    UNKNOWN_QUEUE_DIRECTIVES,
    QUEUES,
    SETTING_COUNT,
};

extern const char *const setting_names[SETTING_COUNT];

enum { NO_LIMIT = -1 };

struct range {
    long min; /* either may be NO_LIMIT */
    long max;
};

struct queue {
    const struct xml_node *node;
    const char *name;
    const char *jobname; /* or NULL */
    struct range nodes;
    struct range tasks;
    struct duration min_time;
    struct duration max_time;
    struct duration default_time;
    bool is_default;
    bool strict;
};

struct argument {
    const struct xml_node *node;
    const char *text;      /* the flag and its value, unfilled */
    const char *job_queue; /* or NULL */
    bool malformed;        /* it has spaces but not two words, which crashes CIME */
};

struct block {
    const struct xml_node *node;
    const char *type;
    const char *machine; /* NULL for a generic block */
    const char *folder;  /* the machine in whose own folder it lies, or NULL */
    const struct xml_node *settings[SETTING_COUNT];
    rule_list groups; /* its <directives> */
    LIST(struct argument) arguments;
    LIST(struct queue) queues;
};

typedef LIST(const struct block *) block_list;

/* ---- config_machines.xml ---- */

struct launcher {
    struct rule rule; /* the selectors that CIME does not have */
    rule_list arguments;
    rule_list checks;
};

struct environment_group {
    struct rule rule;
    rule_list settings;
};

struct machine {
    const char *name;
    const struct xml_node *node; /* NULL if only a batch block names it */
    struct map fields;           /* name -> node_list */
    struct map defaults;         /* name -> rule_list */
    rule_list checks;            /* <warning> and <error> */
    LIST(struct launcher) launchers;
    LIST(struct environment_group) environment;
    block_list blocks;
    const char *unread;     /* its own batch file, which ~/.cime/config_batch.xml hides, or NULL */
    struct findings faults; /* in its own folder; they stop no other machine */
};

/* How to tell that we are on a machine. */
struct host_rule {
    const char *machine;
    const struct xml_node *node;
    const char *variable; /* of the environment, which must equal `value`; */
    const char *value;    /* without one, a pattern for the host's name */
};

/* ---- config_workflow.xml, and case directories ---- */

/* A value from a file. It may hold references. */
struct entry {
    const char *text;
    const struct xml_node *node; /* or NULL */
    bool logical;
};

struct job_spec {
    const char *name;
    const struct xml_node *node;
    struct map fields;     /* name -> entry; in a case directory, also the job's variables */
    struct map by_machine; /* machine -> a map like `fields` */
};

struct workflow {
    const struct xml_node *node;
    const char *prepend; /* the ids of other workflows, or NULL */
    const char *append;
    LIST(struct job_spec) jobs;
};

struct batchcfg_site {
    struct map machines; /* name -> machine */
    struct map generic;  /* type -> block_list */
    block_list blocks;
    LIST(struct host_rule) host_rules;
    struct map workflows; /* id -> workflow */
    struct map compsets;  /* alias -> long name */
    struct map values;    /* name -> entry, for every machine: the run suffix */
    struct map paths;     /* name -> text: SRCROOT, CIMEROOT, MACHDIR, CASEROOT */
    struct map stored;    /* name -> entry, from a case directory */
    struct map user;      /* name -> text, from ~/.cime/config */
    LIST(const struct xml_document *) batch_files;
    const char *default_machine; /* or NULL */
    bool is_case;
    bool has_machines_file; /* one that is not built in */
};

/* What to load: the public options, and what lint adds to them. */
struct site_request {
    batchcfg_site_options options;
    struct xml_document *document; /* a batch file, read already, that stands in for its own path */
    const char *extra_machines;    /* one more machines file, or NULL */
    const char *only_folder;       /* the one machine folder to read, or NULL for all */
    bool no_builtin_blocks;
};

void site_load(struct arena *arena, struct findings *findings, const struct site_request *request,
               struct batchcfg_site *site);

/* Checks one file by itself, and refuses if it is at fault. */
void site_validate(struct arena *arena, struct findings *findings, const batchcfg_file *file);

/* The machines folder of a checkout. It refuses if there is none. */
const char *site_machines_folder(struct arena *arena, struct findings *findings,
                                 const char *srcroot);

/* The machine of this name. It refuses if there is none, or if its own files are at fault. */
const struct machine *site_machine(const struct batchcfg_site *site, const char *name,
                                   struct findings *findings);

/* The most specific field for this compiler and MPI library (either may be NULL), or NULL. */
const struct xml_node *machine_field(const struct machine *machine, const char *name,
                                     const char *compiler, const char *mpilib);

/* The entries of COMPILERS, or of the compiler's MPILIBS. None if the machine takes any. */
string_list machine_choices(struct arena *arena, const struct machine *machine, const char *field,
                            const char *compiler);

/* The machine's batch system type, or NULL. */
const char *machine_batch_type(struct arena *arena, const struct machine *machine);

/* Whether a compset is written out, and is not an alias. */
bool is_long_name(const char *compset);

typedef LIST(const struct job_spec *) job_list;

/* The jobs of a workflow, with those that it prepends and appends. */
job_list workflow_jobs(struct arena *arena, struct findings *findings,
                       const struct batchcfg_site *site, const char *id);

/* A job's field on this machine, or NULL. */
const struct entry *job_field(const struct job_spec *spec, const char *machine, const char *name);
