/* One job of one case: what each stage has made of it. resolver.h makes these. */
#pragma once

#include "case/roster.h"
#include "job/overlay.h"
#include "job/queue.h"
#include "job/uses.h"

/* A script that is queued as it lies on disk. */
struct kept_script {
    const struct script_head *head;
    bool is_insisted_on; /* the user asked for it, whatever it holds */
    bool has_own_launch; /* it lacks the job's launch line, and so may be for any size */
};

/* A value of the case that was taken from one of the user's options. */
struct read_value {
    const struct variable *variable;
    const char *value;
    const struct use *use;
};

struct request {
    const struct table *values; /* of text, from the user */
    batchcfg_job_options options;
    const char *batch_args; /* what the user adds to the submit command, or NULL */
    bool acting;            /* the job is to be written or queued, and not only predicted */
    bool submitting;        /* what would spoil a submission is an error, and not a warning */

    /* For the job that is asked for. Either may be NULL. */
    const struct source *template_file;
    const struct kept_script *kept;

    /* See read_back.h. */
    const struct request *as_given; /* NULL until the user's options are read back */
    LIST(struct read_value) readings;
    bool queue_is_read_back;
    bool is_rehearsal; /* the job is not checked */
};

struct job;

/* Something to learn of a job. It may refuse, as the resolver does. */
typedef const char *job_question(struct job *job);

struct job {
    struct arena *arena;
    struct findings *findings;
    const struct request *request;

    /* The same for every job of the case. */
    struct platform platform;
    const struct roster *roster;
    struct variables *of_case; /* as they are before a job is chosen */
    const char *primary_queue; /* NULL if no argument asks */

    const struct job_spec *spec;
    struct variables *variables;
    const struct layout *layout;
    struct booking booking;
    const struct lines *lines;      /* NULL until job_lines is asked */
    const struct script_head *head; /* NULL until job_head is asked */
    struct option_memo *options;    /* NULL until job_option is asked */
};
