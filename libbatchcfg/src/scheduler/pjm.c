/* Fujitsu's PJM, from the user guide of Fugaku. */
#include "scheduler/scheduler.h"

const struct scheduler scheduler_pjm = {
    .name = "PJM",
    .prefix = "#pjm",
    .type_word = "pjm",
    .command = "pjsub",
    .usual_types = "pjm",
    .valued = "--appname --at --comment --dir-prefix,-C --err,-e --fs --gid --gname,-g --llio -m "
              "--mail-list --mpi --name,-N --out,-o -p --reason --rsc-list,-L --sparam --spath "
              "--vset -w -x -z",
    .plain = "--bulk --interact -j --no-check-directory --norestart --restart --stats,-s "
             "--STATS,-S --step --verbose -X",
    .keyed = "--rsc-list --mpi --llio",
    .named_values = "--rsc-list",
    .resources =
        "--rsc-list:node --rsc-list:vnode --rsc-list:elapse --rsc-list:rscgrp --rsc-list:rscunit",
    .repeatable = "-x --sparam --vset",
    .size_keys = "--rsc-list:node --rsc-list:vnode",
    .queue_keys = "--rsc-list:rscgrp --rsc-list:rg --rsc-list:rscunit",
    .account_keys = "--gname",
    .time_key = "--rsc-list:elapse",
    .time_pattern = TIME_FIELDS "[smh]?(-\\S+)?|unlimited",
    .time_unit = 1,
    .time_format = "%H:%M:%S",
    .depend_key = "--sparam",
    .depend_example = "--step --sparam jid=jobid",
    .mail_user_key = "--mail-list",
    .reply = "[INFO] PJM 0000 pjsub Job 4242424 submitted.",
    .id = "4242424",
};
