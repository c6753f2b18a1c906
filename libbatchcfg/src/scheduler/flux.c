/* flux batch, from the source of flux-core 0.88. */
#include "scheduler/scheduler.h"

#define DURATION                                                                                   \
    "([0-9]+\\.?[0-9]*|\\.[0-9]+)([eE][-+]?[0-9]+)?(ms|[smhd])?|inf(inity)?|INF(INITY)?"

static const struct value_form values[] = {
    {"--nodes --nslots --cores-per-slot", "\\+?0*[1-9][0-9]*", "4"},
    {"--add-brokers --gpus-per-slot", "\\+?[0-9]+", "4"},
    {"--flags", "(debug|novalidate|waitable)(,(debug|novalidate|waitable))*", "waitable"},
    {"--urgency", "0*([12]?[0-9]|3[01])|default|expedite|hold", "16"},
    {0},
};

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
        "--requires,--require --resources-json --resources-shape --rlimit --setattr,-S "
        "--setopt,-o --signal --time-limit,-t --urgency",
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
    .size_keys = "--nodes --nslots --resources-json --resources-shape",
    .gpu_keys = "--gpus-per-slot --resources-shape",
    .mixed_keys = "--resources-shape",
    .conflicts = (const char *const[]){"--resources-json --resources-shape", NULL},
    .needs = (const char *const[]){"--exclusive --nodes --resources-json --resources-shape",
                                   "--add-brokers --nodes", NULL},
    .values = values,
    .time_key = "--time-limit",
    .time_pattern = DURATION,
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
