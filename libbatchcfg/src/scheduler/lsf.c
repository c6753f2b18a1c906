/* IBM Spectrum LSF, from the manuals of bsub for 9.1 and 10.1. */
#include "scheduler/scheduler.h"

const struct scheduler scheduler_lsf = {
    .name = "LSF",
    .prefix = "#bsub",
    .type_word = "lsf",
    .command = "bsub",
    .usual_types = "lsf",
    .widely_used = true,
    .parse_switch = "LSB_BSUB_PARSE_SCRIPT",
    .reads_script_late = true,
    .valued =
        "-a -alloc_flags -app -b -C -c -clusters -cn_cu -cn_mem -core_isolation -csm -cwd -D "
        "-data -datagrp -E -e -env -eo -Ep -eptl -ext,-extsched -F -f -freq -G -g -gpu -hostfile "
        "-i -is "
        "-J -Jd -jobaff -jsdl -jsdl_strict -jsm -json -k -L -ln_mem -ln_slots -Lp -M -m -mig "
        "-n -network -nnodes -notify -o -oo -outdir -P -p -pack -ptl -Q -q -R -rcacct -rnc -S "
        "-s -sla -smt -sp -stage -step_cgroup -T -t -U -u -v -W -w -wa -We -wt -yaml",
    .plain = "-ar -B -datachk -H -hl -I -Ip -IS -Is -ISp -ISs -IX -K -N -Ne -r -rn -ti -tty -ul -x "
             "-XF -Zs",
    .repeatable = "-R -f -data",
    .sectioned = "-R",
    .single_sections = "-R:affinity -R:cu -R:span",
    .long_with_one_dash = true,
    .counts = "-n -nnodes",
    .keys = {.nodes = "-nnodes", .tasks = "-n"},
    .queue_keys = "-q",
    .account_keys = "-P",
    .size_keys = "-n -nnodes",
    .gpu_keys = "-gpu",
    .conflicts = (const char *const[]){"-o -oo", "-e -eo", "-r -rn", "-nnodes -n", NULL},
    .time_key = "-W",
    .time_pattern = "[0-9]+(:[0-9]+)?(/\\S+)?",
    .time_unit = 60,
    .time_format = "%H:%M",
    .depend_key = "-w",
    .depend_pattern =
        "[ (]*((done|ended|exit|started|post_done)\\( *)?11[ )]*(&&[ (]*([a-z_]+\\()?22[ )]*)?",
    .depend_example = "-w 'done(jobid)'",
    .depend_separator = "&&",
    .depend_on_success = "done(jobid",
    .depend_on_failure = "ended(jobid exit(jobid",
    .depend_pair = "done(11) && done(22)",
    .mail_user_key = "-u",
    .mail_words = {NULL, "-B -N", "-B", "-N", "-Ne"},
    .resubmit_argument = "\"all, ARGS_FOR_SCRIPT=--resubmit\"",
    .joints = (const struct named_value[]){{"-w", " && "}, {"-env", ", "}, {0}},
    .reply = "Job <4242424> is submitted to default queue <normal>.",
    .id = "4242424",
};
