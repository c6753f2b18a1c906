/* flux batch, from the source of flux-core 0.88. */
#include "scheduler/scheduler.h"

const struct scheduler scheduler_flux = {
    .name = "Flux",
    .prefix = "#flux:",
    .type_word = "flux",
    .command = "flux batch",
    .usual_types = "flux",
    .easy_prefix = true,
    .reads_indented = true,
    .quoting = QUOTING_SHELL,
    .valued =
        "--add-brokers --add-file --bank,-B --begin-time --broker-opts,--broker-opt --conf "
        "--cores-per-slot,-c --cwd --dependency --env --env-file --env-remove --error --flags "
        "--gpus-per-slot,-g --input --job-name --nodes,-N --nslots,-n --output --queue,-q "
        "--requires,--require --rlimit --setattr,-S --setopt,-o --signal --time-limit,-t "
        "--urgency",
    .optional = "--dump",
    .plain = "--debug-emulate --dry-run,--dry --exclusive,-x --label-io,-l --quiet --unbuffered,-u "
             "--wrap",
    .repeatable = "--add-file --broker-opts --conf --dependency --env --env-file --env-remove "
                  "--flags --requires --rlimit --setattr --setopt",
    .abbreviates = true,
    .abbreviates_before = "0.87",
    .counts = "--nodes --nslots --cores-per-slot --gpus-per-slot",
    .keys = {.nodes = "--nodes"},
    .queue_keys = "--queue",
    .account_keys = "--bank",
    .size_keys = "--nodes --nslots",
    .gpu_keys = "--gpus-per-slot",
    .needs = (const char *const[]){"--exclusive --nodes", NULL},
    .time_key = "--time-limit",
    .time_pattern = "[0-9.]+(ms|[smhd])?|inf(inity)?",
    .time_unit = 60,
    .depend_key = "--dependency",
    .depend_pattern = "after(ok|any|notok|start|except)?:11",
    .depend_on_success = "afterok",
    .depend_on_failure = "afterany afternotok afterexcept",
    .depend_example = "--dependency=afterok:jobid",
    .reply = "ƒM7Zq9AKHno",
    .id = "ƒM7Zq9AKHno",
    .fills_braces = true,
};
