/* Cobalt, from the source and manual of its qsub. */
#include "scheduler/scheduler.h"

const struct scheduler scheduler_cobalt = {
    .name = "Cobalt",
    .prefix = "#cobalt",
    .type_word = "cobalt",
    .command = "qsub",
    .usual_types = "cobalt cobalt_theta",
    .reads_script_late = true,
    .valued = "--attrs --cwd --debuglog --dependencies --env --error,-e --geometry "
              "--inputfile,--input_file,-i --ion_kernel --ion_kerneloptions --jobname --kernel,-k "
              "--kerneloptions,-K --mode --nodecount,-n --notify,-M --output,-o --outputprefix,-O "
              "--proccount --project,-A --queue,-q --time,-t --umask,-u --user_list,--run_users",
    .plain = "--debug,-d --disable_preboot --held,-h --interactive,-I --preemptable --run_project "
             "--verbose,-v",
    .repeatable = "--attrs --env",
    .abbreviates = true,
    .counts = "--nodecount --proccount",
    .keys = {.nodes = "--nodecount"},
    .queue_keys = "--queue",
    .account_keys = "--project",
    .size_keys = "--nodecount",
    .time_key = "--time",
    .time_pattern = TIME_FIELDS,
    .time_unit = 60,
    .time_format = "%H:%M:%S",
    .depend_key = "--dependencies",
    .depend_pattern = "11(:22)?",
    .depend_example = "--dependencies jobid",
    .depend_separator = ":",
    .mail_user_key = "--notify",
    .joints = (const struct named_value[]){{"--dependencies", ":"}, {0}},
    .reply = "4242424",
    .id = "4242424",
};
