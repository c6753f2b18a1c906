/* What is true of each scheduler, whatever the site. */
#pragma once

#include "base/containers.h"
#include "base/text.h"

#define TIME_FIELDS "[0-9]+(:[0-9]+){0,2}" /* for the tables' time patterns */

enum { MAIL_SLOTS = 5 }; /* never, all, begin, end and fail */

enum directive_quoting {
    QUOTING_NONE,  /* not documented: text that would need quotes is refused */
    QUOTING_SLURM, /* quotes may start mid-word, and a backslash works inside both kinds */
    QUOTING_SHELL,
};

/* What an option's value must look like. */
struct value_form {
    const char *keys;
    const char *pattern;
    const char *example;
};

/* An option, or a variable of the environment, with one value. */
struct named_value {
    const char *name;
    const char *value;
};

/* The options that give the size of a job or a step. Each is a list of words, or NULL. */
struct size_keys {
    const char *nodes;
    const char *tasks;
    const char *tasks_per_node;
    const char *cpus_per_task;
    const char *cpus_per_node;
    const char *gpus;
    const char *gpus_per_node;
    const char *gpus_per_task;
};

/* A scheduler's submit command or, with only the fields about options, a launcher.
 *
 * Lists of options are words between spaces. Commas join the spellings of one option, and the first
 * is its name. A key is a name or, for a keyed option, a name, a colon and a resource, such
 * as -l:select. */
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): its fields are in order of topic
struct scheduler {
    const char *name;
    const char *prefix;    /* of its directives, in lower case and without spaces */
    const char *type_word; /* what batch types for it have in their names */
    const char *command;
    const char *usual_types; /* the batch types that the models have for it */
    bool widely_used;        /* a line that is foreign elsewhere may well come from it */

    const char *old_prefix;       /* one that it still reads as its own */
    const char *foreign_prefixes; /* other schedulers' directives that it obeys too, */
    const char *ignore_foreign;   /* unless it has this option */

    enum directive_quoting quoting;
    bool easy_prefix;         /* the prefix has several spellings, of which a script may use one */
    bool reads_indented;      /* a directive may have spaces before it */
    bool cuts_at_hash;        /* an unquoted # ends a directive, even inside a word */
    bool refuses_comments;    /* after the options of a directive */
    bool keeps_tilde;         /* ~ in a directive is not the home folder */
    const char *parse_switch; /* if directives are read only from standard input, the site's
                                 setting that changes this */
    bool reads_script_late;   /* it notes only the script's path, unless the script is redirected */

    const char *valued;   /* options that need a value */
    const char *optional; /* options that take one only after = */
    const char *plain;    /* options that take none */
    const char *keyed;    /* valued options whose value is name=value,name=value */
    const char *repeatable;
    const char *first_directive_wins; /* a keyed option; of all others, the last one does */
    const char
        *sectioned; /* repeatable options whose value may be one section, as span[hosts=1] is */
    const char *single_sections;    /* the sections that a job can have only once */
    bool long_with_one_dash;        /* -nnodes is one option, and not -n with a value */
    bool abbreviates;               /* a unique prefix names a long option */
    const char *abbreviates_before; /* the release that ended this, or NULL */
    const char *separators; /* words that start another part of a job, with options of its own */
    bool takes_program;     /* the first word that is no option is a program, which gets the rest */
    const char *named_values;       /* keyed options that must start with name= */
    const char *resources;          /* the usual keys of keyed options; sites add their own */
    const char *job_wide_resources; /* those of them that a chunk cannot have */

    struct size_keys keys;
    const char *chunk_keys;     /* whose value is COUNT:name=value:..., with the names in `keys` */
    const char *queue_keys;     /* keys that name a queue */
    const char *between_queues; /* in a list of them, from which it chooses */
    const char *before_server;  /* which may follow a queue's name */
    const char *account_keys;   /* keys that name the account that is charged */
    const char *memory_keys;    /* keys that ask for memory, by the node or otherwise */
    const char *counts;         /* keys whose value is a number */
    const char *size_keys;      /* keys that ask for nodes or tasks */
    const char *gpu_keys;       /* keys that ask for GPUs */
    const char *mixed_keys;     /* those of `gpu_keys` that ask for other things too */
    bool generic_asks_size;     /* the models' generic blocks ask for the nodes */

    /* Of a launcher that starts a step of this scheduler's job, and gets only what the job has. */
    const struct scheduler *steps_of;
    const char *task_keys;      /* without one in the job or the step, each node gets one task, */
    const char *task_variables; /* unless the environment has one of these */
    const char *whole_node_key; /* gives a job all of its nodes' CPUs and GPUs */
    const char *overcommit_key; /* lets a step have more tasks than CPUs */

    const char *const *conflicts; /* in each list, the first key excludes the others */
    const char *const *tolerated; /* conflicts that its manual forbids, and that it lets through */

    const char *const *rivals;       /* in each list, the last that is used overrides the others */
    const char *const *needs;        /* in each list, the first key needs one of the others */
    const struct value_form *values; /* ends with one whose key is NULL */

    const char *time_key;
    const char *other_time_keys; /* that can stand in its place */
    const char *time_pattern;    /* the times that it accepts */
    const char *time_format;     /* a walltime_format that works, or NULL */
    const char *two_field_time;  /* how it reads 01:30, unless as hours and minutes */
    long time_unit;              /* the seconds that a bare 1 stands for */
    bool reads_days;             /* D-HH:MM:SS */

    const char *depend_key;
    const char *depend_pattern; /* the values that it accepts, with 11 and 22 as the ids */
    const char *depend_example;
    const char *depend_separator;  /* NULL if an option takes one id only */
    const char *depend_on_success; /* parts of a dependency that wait for success, */
    const char *depend_on_failure; /* and that let a job run after a failure */
    const char *depend_pair;       /* two jobs, if its manual repeats the condition for each */
    const char *mail_user_key;
    const char *mail_type_key;
    const char *mail_pattern;           /* the types that it accepts */
    const char *mail_words[MAIL_SLOTS]; /* its usual word for each of CIME's, or NULL */
    bool joins_mail_types;              /* they are letters, with nothing between them */
    const char
        *resubmit_argument; /* what follows <batch_env>, unless ARGS_FOR_SCRIPT='--resubmit' */

    const char *reply; /* what the submit command prints, */
    const char *id; /* and the id in it; a pattern may take just the number that it starts with */
    bool reply_names_site;
    const char *id_only_key; /* with this option, the reply is the id alone */
    bool fills_braces;       /* it has {{name}} templates of its own */

    /* Each ends with a NULL name, or is NULL. */
    const struct named_value *joints; /* keys whose values can be joined, with what goes between */
    const struct named_value *one_thread_options; /* with the values that leave a core one CPU */
    const struct named_value *option_variables;   /* of the environment, with their options' keys */
    const char *const *variable_prefixes;         /* with which the names of those start */
};

/* What CIME does for a batch type. It goes by the type's very name, whatever the prefix is. */
struct type_quirks {
    const char *type;
    bool submits_first_job_only;
    const char *after_launcher; /* a word between a launcher's arguments and the executable */
};

extern const struct scheduler scheduler_slurm; /* for the code that asks a Slurm cluster */

/* Every scheduler that has a table. Ends with NULL. */
extern const struct scheduler *const schedulers[];

/* These return NULL for a scheduler that has no table. */
const struct scheduler *scheduler_by_prefix(const char *prefix);
const struct scheduler *scheduler_by_type(const char *type);

/* The table of a launcher such as /usr/bin/srun, or NULL. */
const struct scheduler *launcher_by_command(const char *executable);

/* The launchers without a table. A name may go on, as in mpiexec_mpt and mpiexec.hydra. */
extern const char usual_launchers[];

/* Their options that take both a name and a value, and how they spell a size. */
extern const char usual_launcher_pairs[];
extern const struct size_keys usual_launcher_keys;

/* Never NULL. */
const struct type_quirks *quirks_of_type(const char *type);

/* What CIME puts between the mail types that follow this <batch_mail_type_flag>, which may be "".
 */
const char *mail_type_separator(const char *flag);

/* The seconds in the value of its time option, or -1 if it is no time. No limit is 0. */
long scheduler_seconds(struct arena *arena, const struct scheduler *scheduler, const char *text);

/* Appends a user's text to a directive, so that the scheduler (which may be NULL) reads it as
 * text. False if it cannot be made to. */
bool scheduler_write_text(const struct scheduler *scheduler, struct buffer *directive,
                          const char *text);
