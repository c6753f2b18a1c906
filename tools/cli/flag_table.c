#include "flag_table.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_TIMEOUT = 24 * 3600 };

bool set_variable(struct invocation *invocation, const char *name, const char *value)
{
    batchcfg_status status = batchcfg_case_set(invocation->values, name, value);
    if (status == BATCHCFG_NO_MEMORY)
        need(NULL);
    if (status != BATCHCFG_OK)
        print_error("'%s' is not a variable's name: use letters, digits and underscores", name);
    return status == BATCHCFG_OK;
}

static bool was_set(const struct invocation *invocation, const char *name)
{
    for (size_t i = 0; i < invocation->set_count; i++)
        if (strcasecmp(invocation->set_names[i], name) == 0)
            return true;
    return false;
}

static bool is_part_of(const char *name, const char *whole)
{
    static const char *const wholes[] = {"NINST", "NTASKS", "NTHRDS", "PSTRID", "ROOTPE"};
    size_t length = strlen(whole);
    for (size_t i = 0; i < COUNT_OF(wholes); i++)
        if (strcasecmp(whole, wholes[i]) == 0)
            return strncasecmp(name, whole, length) == 0 && name[length] == '_';
    return false;
}

/* As with xmlchange, NTASKS replaces an NTASKS_OCN that was set before it. */
static bool set_in_order(struct invocation *invocation, const char *name, const char *value)
{
    size_t count = invocation->set_count;
    for (size_t i = 0; i < count; i++)
        if (is_part_of(invocation->set_names[i], name))
            set_variable(invocation, invocation->set_names[i], NULL);
    invocation->set_names = need(realloc(invocation->set_names, (count + 1) * sizeof(char *)));
    invocation->set_names[invocation->set_count++] = need(strdup(name));
    return set_variable(invocation, name, value);
}

static bool starts_a_setting(const char *text)
{
    text += strspn(text, " ");
    const char *end = text;
    while (isalnum((unsigned char)*end) || *end == '_')
        end++;
    return end > text && *end == '=';
}

/* Copies a value from a list of settings, and returns its end. xmlchange ends it at any comma
 * without a backslash, but then fails unless NAME= follows. So GPU_ORDER=1,0 can be one value. */
static const char *copy_value(char *value, const char *text)
{
    while (*text && !(*text == ',' && starts_a_setting(text + 1))) {
        text += text[0] == '\\' && text[1] == ',';
        *value++ = *text++;
    }
    *value = '\0';
    return text;
}

/* Reads the setting at `*text`, and moves to the comma after it, or to the end. */
static bool read_setting(struct invocation *invocation, const char **text)
{
    char *name = need(strdup(*text));
    size_t length = strcspn(name, "=");
    char *value = name + length + 1;
    name[length] = '\0';
    *text = copy_value(value, *text + length + 1);
    bool is_ambiguous = **text && strpbrk(value, "= "); /* as in --export=ALL,DEBUG=1 */
    if (is_ambiguous)
        print_error("'%s' may be a part of the value of %s, or another setting: write its comma as "
                    "'\\,' for the first, or give it a --set of its own",
                    *text, name);
    bool done = !is_ambiguous && set_in_order(invocation, name, value);
    free(name);
    return done;
}

static bool read_set(struct invocation *invocation, const char *text)
{
    if (!strchr(text, '=')) {
        print_error("--set takes NAME=VALUE, and not '%s'", text);
        return false;
    }
    while (read_setting(invocation, &text))
        if (*text++ != ',')
            return true;
    return false;
}

static bool read_machine(struct invocation *invocation, const char *name)
{
    invocation->machine = name;
    return set_variable(invocation, "MACH", name);
}

static bool read_suite(struct invocation *invocation, const char *name)
{
    invocation->suite = name;
    return set_variable(invocation, "SUITE", name);
}

static bool read_test(struct invocation *invocation, const char *name)
{
    invocation->test = name;
    return set_variable(invocation, "TEST_NAME", name);
}

/* Unlike NTASKS alone, it puts the components on the same tasks, unless --set places them. */
static bool read_ntasks(struct invocation *invocation, const char *count)
{
    return set_variable(invocation, "NTASKS", count) &&
           (was_set(invocation, "ROOTPE") || set_variable(invocation, "ROOTPE", "0")) &&
           (was_set(invocation, "PSTRID") || set_variable(invocation, "PSTRID", "1"));
}

static bool read_format(struct invocation *invocation, const char *name)
{
    static const char *const names[] = {"text", "json", "github", "markdown"};
    const char *extra = invocation->command->extra_format;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(name, names[i]) == 0 &&
            (i <= FORMAT_JSON || (extra && strcmp(name, extra) == 0))) {
            invocation->format = (enum format)i;
            return true;
        }
    print_error("%s has no format '%s': choose from text, json%s%s", invocation->command->name,
                name, extra ? ", " : "", extra ? extra : "");
    return false;
}

static bool read_seconds(const char *flag, const char *text, unsigned *milliseconds)
{
    char *end;
    double seconds = strtod(text, &end);
    if (*end || !(seconds >= 0.001 && seconds <= LONGEST_TIMEOUT)) {
        print_error("%s takes seconds, from 0.001 to %d, and not '%s'", flag, LONGEST_TIMEOUT,
                    text);
        return false;
    }
    *milliseconds = (unsigned)(seconds * 1000);
    return true;
}

static bool read_timeout(struct invocation *invocation, const char *text)
{
    return read_seconds("--shell-timeout", text, &invocation->job.shell_timeout_ms);
}

static bool read_slurm_timeout(struct invocation *invocation, const char *text)
{
    bool done = read_seconds("--timeout", text, &invocation->verify.timeout_ms);
    invocation->init.timeout_ms = invocation->verify.timeout_ms;
    return done;
}

static bool read_queues_from(struct invocation *invocation, const char *name)
{
    bool qos = strcmp(name, "qos") == 0;
    if (!qos && strcmp(name, "partitions") != 0) {
        print_error("--queues-from takes partitions or qos, and not '%s'", name);
        return false;
    }
    invocation->init.queues_from = qos ? BATCHCFG_FROM_QOS : BATCHCFG_FROM_PARTITIONS;
    return true;
}

static bool read_only_job(struct invocation *invocation, const char *name)
{
    invocation->submit.only_job = true;
    if (name)
        invocation->job.job = name;
    return true;
}

static bool read_write_baseline(struct invocation *invocation, const char *path)
{
    invocation->lint.baseline = path;
    invocation->lint.write_baseline = true;
    return true;
}

#define AT(kind, member) .action = (kind), .field = offsetof(struct invocation, member)
#define SETS(name) .action = VARIABLE, .variable = (name)
#define CALLS(function) .action = SPECIAL, .read = (function)

const struct flag flags[] = {
    {"srcroot", "DIR", FOR_TREE, "Read the files of this E3SM or CESM checkout.",
     AT(STORE, site.srcroot), .heading = "Files to read"},
    {"machines-dir", "DIR", FOR_TREE,
     "Read this machines folder, in place of a checkout. It holds config_batch.xml, and the "
     "machines either in config_machines.xml or in a folder each.",
     AT(STORE, site.machines_dir)},
    {"caseroot", "DIR", FOR_SOURCE | FOR_LINT,
     "Read this CIME case directory, in place of a checkout.", AT(STORE, site.caseroot)},
    {"catalogue", NULL, FOR_SOURCE | FOR_INIT,
     "Use the built-in machines. Without any of these options, the files are those of the case "
     "directory or the checkout that you are in, and the built-in ones only if there is none.",
     AT(SWITCH, catalogue)},
    {"extra-machines-dir", "DIR", FOR_SOURCE,
     "Also read config_machines.xml and config_batch.xml in this folder, after your own.",
     AT(STORE, site.extra_machines_dir)},
    {"release", "NAME", FOR_TREE | FOR_SOURCE | FOR_OVERLAY,
     "Follow the rules of this release of the model, such as cesm-2.1. By default, they are "
     "read from the source of the model's CIME.",
     AT(STORE, site.release)},
    {"no-user-config", NULL, FOR_SOURCE, "Do not read your own files in ~/.cime.",
     AT(SWITCH, site.no_user_config)},

    {"overlay", "FILE", FOR_OVERLAY | FOR_SOURCE,
     "Change the machine: merge this file's directives, submit arguments, queues and settings "
     "into the machine's own, and keep the rest.",
     AT(COLLECT, overlays), .heading = "Changes to the machine"},
    {"config", "FILE", FOR_SOURCE,
     "Read one more batch, machines, workflow or compsets file. As in CIME, its block for a "
     "machine replaces the whole of the earlier one. To change only a part, use --overlay.",
     AT(COLLECT, configs)},
    {"directive", "OPTION", FOR_CASE,
     "Add a directive, as in --directive=--reservation=blue. It takes the place of any that sets "
     "the same option.",
     AT(COLLECT, directives)},
    {"drop", "OPTION", FOR_CASE,
     "Remove a scheduler's option from the directives and the submit arguments, as in "
     "--drop=--exclusive.",
     AT(COLLECT, drops)},

    {"machine", "NAME", FOR_CASE,
     "Use this machine. By default, it is taken from the case directory, your settings or this "
     "host's name.",
     CALLS(read_machine), .heading = "The case"},
    {"compset", "NAME", FOR_CASE, "Use this compset, given as an alias or as a long name.",
     SETS("COMPSET")},
    {"compiler", "NAME", FOR_CASE,
     "Use this compiler. The default is the first that the machine lists.", SETS("COMPILER")},
    {"mpilib", "NAME", FOR_CASE,
     "Use this MPI library. The default is the first that the machine lists.", SETS("MPILIB")},
    {"driver", "NAME", FOR_CASE,
     "Couple the components with this driver, such as mct, moab or nuopc.", SETS("COMP_INTERFACE")},
    {"test", "NAME", FOR_CASE,
     "Use the case that create_test makes of this name, such as SMS_P128x2.f19_g16.X, as it is "
     "once it is built.",
     CALLS(read_test), .variable = "TEST_NAME"},
    {"suite", "NAME", FOR_CASE,
     "Take the tests of this E3SM suite, or of this category of CESM's test lists. Only preview, "
     "list and verify take a whole suite; the other commands need --test too.",
     CALLS(read_suite), .variable = "SUITE"},
    {"project", "NAME", FOR_CASE, "Charge the jobs to this account.", SETS("PROJECT")},
    {"case", "NAME", FOR_CASE, "Give the case this name. The default is \"case\".", SETS("CASE")},
    {"exe", "PATH", FOR_CASE,
     "Launch this program. It is one word; to give arguments too, end the command with -- PROGRAM "
     "ARGS...",
     SETS("EXE")},
    {"set", "NAME=VALUE", FOR_CASE,
     "Set any variable of the case; `batchcfg list variables` shows the known ones. You may "
     "repeat this option, or join settings with commas, as in A=1,B=2.",
     CALLS(read_set)},

    {"res", "GRID", FOR_CASE,
     "Use this grid. In a checkout, the case then gets the layout that CIME's create_newcase "
     "would choose.",
     SETS("RES"), .heading = "The size of the case"},
    {"pecount", "SIZE", FOR_CASE,
     "Choose the layout of this size, such as S, M or L; the default is M. TASKS, TASKSxTHREADS "
     "and SIZExTHREADS work too.",
     SETS("PECOUNT")},
    {"pesfile", "FILE", FOR_CASE,
     "Take the layout from this config_pes.xml, or from another case's env_mach_pes.xml.",
     SETS("PES_SPEC_FILE")},
    {"user-mods-dirs", "DIR...", FOR_CASE,
     "Follow the scripts in these folders, as create_newcase would run them.",
     AT(COLLECT, mod_dirs)},
    {"ntasks", "N", FOR_CASE,
     "Give every component N MPI tasks, starting at task 0. A negative N counts nodes, so -4 is "
     "four nodes' worth of tasks. Without a layout, the default is one node.",
     CALLS(read_ntasks), .variable = "NTASKS"},
    {"nodes", "N", FOR_CASE,
     "Use N nodes. Every component gets as many tasks as fill them or, with --ntasks, those tasks "
     "are spread over them.",
     SETS("REQUESTED_NODES")},
    {"nthreads", "N|all", FOR_CASE,
     "Give each task N threads. With \"all\", a node's CPUs are divided among its tasks.",
     SETS("NTHRDS")},
    {"tasks-per-node", "N", FOR_CASE,
     "Put N tasks on each node, in place of the number that the machine would choose.",
     SETS("REQUESTED_TASKS_PER_NODE")},
    {"ninst", "N", FOR_CASE, "Run an ensemble of N instances of the model.", SETS("NINST")},
    {"multi-driver", NULL, FOR_CASE,
     "Give each instance its own driver and its own tasks, so that the job is --ninst times as "
     "large.",
     SETS("MULTI_DRIVER")},

    {"job", "NAME", FOR_CASE,
     "Use this job of the workflow. The default is the primary job, which runs the model: "
     "case.run, or case.test in a test case.",
     AT(STORE, job.job), .heading = "The job"},
    {"workflow", "ID", FOR_CASE, "Use this workflow, in place of the one named \"default\".",
     AT(STORE, job.workflow)},
    {"queue", "NAME", FOR_CASE, "Ask for this queue for the primary job.",
     SETS("USER_REQUESTED_QUEUE")},
    {"walltime", "HH:MM:SS", FOR_CASE, "Ask for this time limit for the primary job.",
     SETS("USER_REQUESTED_WALLTIME")},

    {"allow-shell", NULL, FOR_CASE,
     "Run those of the files' $SHELL{...} snippets that are not plain shell, if the answer needs "
     "them. They run with your rights, so allow this only for files that you trust.",
     AT(SWITCH, job.allow_shell), .heading = "Safety"},
    {"shell-timeout", "SECONDS", FOR_CASE, "Stop a snippet after this time. The default is 10.",
     CALLS(read_timeout)},
    {"strict", NULL, FOR_CASE, "Treat every warning as an error.", AT(SWITCH, job.strict)},

    {"dry-run", NULL, FOR_SUBMIT, "Print the submit commands, but write and queue nothing.",
     AT(SWITCH, submit.dry_run), .heading = "Submission"},
    {"only-job", "[NAME]", FOR_SUBMIT,
     "Submit this job alone, whatever its <prereq> condition says, and do not let it resubmit "
     "itself. Without NAME, it is the first job.",
     CALLS(read_only_job)},
    {"include-job", "NAME", FOR_SUBMIT, "Submit this job even if its <prereq> condition is false.",
     AT(COLLECT, include_jobs)},
    {"skip-job", "NAME", FOR_SUBMIT, "Leave this job out.", AT(COLLECT, skip_jobs)},
    {"prereq", "ID", FOR_SUBMIT, "Make every job wait for the queued job that has this id.",
     AT(STORE, submit.prereq)},
    {"allow-fail", NULL, FOR_SUBMIT, "Let a job start even if the jobs that it waits for fail.",
     AT(SWITCH, submit.allow_fail)},
    {"mail-user", "ADDRESS", FOR_SUBMIT,
     "Have the scheduler send its mail to this address. The default is MAIL_USER in "
     "~/.cime/config.",
     AT(STORE, submit.mail_user)},
    {"mail-type", "never|all|begin|end|fail", FOR_SUBMIT,
     "Have mail sent on these events; join several with commas. The default is MAIL_TYPE in "
     "~/.cime/config, or else the machine's batch_mail_default.",
     AT(COLLECT, mail_types), .letter = 'M'},
    {"batch-args", "WORDS", FOR_SUBMIT,
     "Add these words to every job's submit command. They are split as a shell would split them, "
     "but never expanded.",
     AT(COLLECT, batch_args), .letter = 'a'},

    {"template", "FILE", FOR_TEMPLATE,
     "Make the script from this template, in place of the workflow's. In a submission, this "
     "applies to the first job only.",
     AT(STORE, template_file.path), .heading = "Job scripts"},
    {"rewrite-scripts", NULL, FOR_SUBMIT,
     "Replace the scripts that exist, even those that were edited or that CIME wrote.",
     AT(SWITCH, submit.rewrite_scripts)},
    {"keep-scripts", NULL, FOR_SUBMIT,
     "Use the scripts that exist as they are, even if they lack what your options ask for.",
     AT(SWITCH, submit.keep_scripts)},

    {"since", "REV", FOR_LINT,
     "Report only the findings that this git revision did not have, in any file of the same site, "
     "and count the rest.",
     AT(STORE, revision), .heading = "Linting"},
    {"hook", NULL, FOR_LINT,
     "Run as a pre-commit hook: pass over files that cannot bear on a job, and judge the change "
     "since HEAD, or since pre-commit's --from-ref. If no named file has changed, judge them "
     "whole.",
     AT(SWITCH, lint.skip_unrelated)},
    {"fix", NULL, FOR_LINT,
     "Correct the mistakes that have only one right answer, and report the rest.",
     AT(SWITCH, lint.fix)},
    {"notes", NULL, FOR_LINT, "Show notes, as well as errors and warnings.",
     AT(SWITCH, lint.notes)},
    {"disable", "RULE", FOR_LINT, "Turn this rule off; `batchcfg list rules` shows their names.",
     AT(COLLECT, disable)},
    {"variable", "NAME", FOR_LINT,
     "Accept NAME as a case variable that your model defines and batchcfg does not know.",
     AT(COLLECT, variables)},
    {"expect", "FILE", FOR_LINT,
     "Check the expectations in this file, in place of each config_batch.expect.xml beside the "
     "files. An expectation says what must stay true of a machine's jobs.",
     AT(STORE, lint.expect)},
    {"baseline", "FILE", FOR_LINT,
     "Accept the findings that are listed in this file, and report only new ones.",
     AT(STORE, lint.baseline)},
    {"write-baseline", "FILE", FOR_LINT,
     "Write the present findings to this file, for later use with --baseline.",
     CALLS(read_write_baseline)},

    {"git", "REV", FOR_DIFF,
     "Compare this git revision with the working tree. PATH is a file, a machines folder or a "
     "folder above one; the default is the current folder. The old side's includes and machine "
     "folders come from the revision too.",
     AT(STORE, revision), .heading = "What to cover"},
    {"suite", "NAME", FOR_DIFF,
     "Compare the jobs of this suite's tests on one machine, and their node-hours.",
     CALLS(read_suite), .variable = "SUITE"},
    {"compiler", "NAME", FOR_DIFF, "Take this compiler for --suite.", SETS("COMPILER")},
    {"machine", "NAME", FOR_MACHINE, "Cover this machine only.", CALLS(read_machine)},

    {"machine", "NAME", FOR_INIT, "Give the new machine this name. This option is required.",
     CALLS(read_machine), .heading = "The new machine"},
    {"output", "DIR", FOR_INIT,
     "Write the files into this folder, which is made if need be. This option is required.",
     AT(STORE, output), .letter = 'o'},
    {"partition", "NAME", FOR_INIT,
     "Describe the nodes of this partition, in place of those of Slurm's default partition.",
     AT(STORE, init.partition)},
    {"constraint", "FEATURES", FOR_INIT, "Describe the nodes that have these Slurm features.",
     AT(STORE, init.constraint)},
    {"project", "NAME", FOR_INIT,
     "Charge jobs to this account, in place of your default account in Slurm.",
     AT(STORE, init.project)},
    {"queues-from", "partitions|qos", FOR_INIT,
     "Make the queues from Slurm's partitions, or from its QOS (quality of service) levels. The "
     "default is whichever sets more of the cluster's limits.",
     CALLS(read_queues_from)},

    {"scheduler", "slurm|pbs|lsf", FOR_INIT,
     "Ask no cluster, and write a port for this scheduler. It needs --cores-per-node and --queue.",
     AT(STORE, init.scheduler), .heading = "With no cluster to ask"},
    {"cores-per-node", "N", FOR_INIT, "A job may use this many cores of a node.",
     AT(COUNT, init.cores_per_node)},
    {"threads-per-core", "N", FOR_INIT,
     "The scheduler counts each core as this many CPUs. The default is 1.",
     AT(COUNT, init.threads_per_core)},
    {"gpus-per-node", "N", FOR_INIT, "A node has this many GPUs, and each job asks for them all.",
     AT(COUNT, init.gpus_per_node)},
    {"memory-per-node", "GB", FOR_INIT, "A PBS job asks for this much memory of each node.",
     AT(COUNT, init.memory_per_node)},
    {"queue", "NAME[,LIMIT=VALUE...]", FOR_INIT,
     "Add this queue. The first is the default. The limits are nodemin, nodemax, walltimemax and "
     "walltimedef, with times as HH:MM:SS.",
     AT(COLLECT, queues)},

    {"skip-queue", "NAME", FOR_VERIFY, "Do not check this queue.", AT(COLLECT, skip_queues),
     .heading = "Questions to Slurm"},
    {"max-trials", "N", FOR_VERIFY, "Call sbatch at most N times. The default is 50.",
     AT(COUNT, verify.max_trials)},
    {"batch-args", "WORDS", FOR_VERIFY, "Add these words to each call of sbatch, as submit would.",
     AT(COLLECT, batch_args), .letter = 'a'},
    {"timeout", "SECONDS", FOR_SLURM,
     "Wait this long for each of Slurm's commands. The default is 30.", CALLS(read_slurm_timeout)},

    {"format", "text|json", FOR_ALL, "Print the result in this format. The default is text.",
     CALLS(read_format), .heading = "Output"},
    {"verbose", NULL, FOR_EXPLAIN,
     "Show each layout that lost, and each block of the environment, in place of their counts.",
     AT(SWITCH, job.verbose), .letter = 'v'},
    {"output", "FILE", FOR_OUTPUT,
     "Write the result to this file, in place of printing it. An existing file is replaced only "
     "once the new one is complete.",
     AT(STORE, output), .letter = 'o'},
    {"help", NULL, FOR_ALL, "Show the command's help.", AT(SWITCH, help), .letter = 'h'},
};

const size_t flag_count = COUNT_OF(flags);
