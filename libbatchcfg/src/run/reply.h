/* Runs a submit command, and reads from its reply what became of the job. */
#pragma once

#include "job/job.h"

struct reply_reader;

enum fate { FATE_QUEUED, FATE_REFUSED, FATE_UNKNOWN, FATE_NO_ID };

struct submit_reply {
    enum fate fate;
    const char *id;      /* if it is queued */
    const char *failure; /* how the command ended, in words; NULL if it succeeded */
    const char *text;    /* all that it printed */
};

/* It refuses a <jobid_pattern> that could give no id. */
struct reply_reader *reply_reader_open(struct job *job);

const struct place *reply_pattern_place(const struct reply_reader *reader);

struct submit_reply reply_to(const struct reply_reader *reader, const char *command,
                             const char *folder, const batchcfg_submit_options *options);

/* An id goes into the next command inside the file's own quoting, so it must need none. */
bool is_job_id(const char *id);
