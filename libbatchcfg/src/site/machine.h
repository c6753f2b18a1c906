/* One machine of a config_machines.xml. */
#pragma once

#include "site/batch.h"

#include <stdatomic.h>

/* A plain child, such as <MAX_TASKS_PER_NODE>. */
struct field {
    const struct place *at;
    const char *text;     /* trimmed */
    const char *compiler; /* that it is for, or NULL */
    const char *mpilib;   /* likewise */
};

typedef LIST(struct field) field_list;

/* A text that applies in a scope: a <default>, <option>, <warning>, <error>, <env> or <arg>. */
struct clause {
    struct scope scope;
    const char *text;     /* untrimmed */
    const char *name;     /* these three are attributes, or NULL */
    const char *fallback; /* default= */
    const char *source;
    bool is_error;
    bool is_option; /* the text names an option of the job, whose value is meant */
};

typedef LIST(struct clause) clause_list;

/* What a launcher does with a node. Its texts hold references, and any may be NULL. */
struct placement {
    const struct place *at; /* NULL if the launcher does not say */
    const char *cpus;
    const char *order;
    const char *gpus;
};

/* An <mpirun>. */
struct launcher {
    struct scope scope;
    struct entry executable;
    struct entry run_exe;
    struct entry run_misc_suffix;
    const char *aprun_mode; /* or NULL */
    struct placement placement;
    clause_list arguments;
    clause_list checks;
};

/* An <environment_variables> or <resource_limits>. */
struct environment_group {
    struct scope scope;
    clause_list settings;
};

struct machine {
    const char *name;
    const struct place *at; /* NULL if only a batch block names it */
    struct table fields;    /* of field_list */
    struct table defaults;  /* of clause_list */
    clause_list checks;     /* <warning> and <error> */
    LIST(struct launcher) launchers;
    LIST(struct environment_group) environment;
    LIST(struct environment_group) resource_limits;

    block_list blocks;         /* all that name it, whatever their type */
    const struct batch *batch; /* what its cases get; of type none if it has no type */
    const char *unread;      /* its own batch file, which ~/.cime/config_batch.xml hides, or NULL */
    struct findings faults;  /* in its own files or blocks; they stop no other machine */
    atomic_bool is_accepted; /* by the checkout's CIME, as a call has found: see acceptance.h */
};

/* How to tell that we are on a machine. */
struct host_test {
    const char *machine;
    const struct place *at;
    const char *variable; /* of the environment, which must equal `value`; */
    const char *value;    /* without one, a pattern for the host's name */
};

/* The most specific of the fields (which may be NULL) for this compiler and MPI library (either
 * may be NULL), or NULL. */
const struct field *field_for(const field_list *fields, const char *compiler, const char *mpilib);

/* The same, by name. */
const struct field *machine_field(const struct machine *machine, const char *name,
                                  const char *compiler, const char *mpilib);

/* The text of a field that is for every case, or NULL. */
const char *machine_text(const struct machine *machine, const char *name);

/* The entries of COMPILERS, or of the compiler's MPILIBS. None if the machine takes any. */
string_list machine_choices(struct arena *arena, const struct machine *machine, const char *field,
                            const char *compiler);

/* The machine's batch system type, or NULL. */
const char *machine_batch_type(const struct machine *machine);
