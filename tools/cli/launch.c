/* batchcfg launch */
#include "launch.h"

json_t *json_launcher(const batchcfg_launcher *launcher)
{
    json_t *environment = json_object();
    json_t *deferred = json_array();
    for (size_t i = 0; i < launcher->environment_count; i++) {
        const batchcfg_setting *setting = launcher->environment[i];
        json_put_text(environment, setting->name, setting->value);
        if (setting->deferred)
            json_push(deferred, json_text(setting->name));
    }
    return JSON_PACK("{so so so so}", TEXT(launcher, command), "environment", environment,
                     "deferred", deferred, TEXT(launcher, exports));
}

static enum exit_status run(struct invocation *invocation)
{
    batchcfg_site *site;
    batchcfg_launcher *launcher = NULL;
    batchcfg_status status = load_site(invocation, &site);
    if (status == BATCHCFG_OK)
        status = batchcfg_launch(site, invocation->values, &invocation->job,
                                 invocation->diagnostics, &launcher);
    enum exit_status exit_status = conclude(invocation, status);
    if (launcher && invocation->format == FORMAT_JSON)
        json_print(invocation, json_launcher(launcher));
    else if (launcher)
        printf("%s%s\n", launcher->exports, launcher->command);
    batchcfg_launcher_free(launcher);
    batchcfg_site_free(site);
    return exit_status;
}

const struct command launch_command = {
    .name = "launch",
    .operands = "",
    .summary = "Print a job's environment and its launch line.",
    .description =
        "Print the environment variables that a job sets, and the command that starts its program, "
        "such as srun or mpirun. The output is code for a POSIX shell. The program is not started.",
    .examples = "  batchcfg launch --machine summit --ntasks 4 --set USE_GPUS=on --exe ./coupler\n"
                "  eval \"$(batchcfg launch --machine pm-cpu --ntasks 256 --exe ./model)\"\n",
    .flags = FOR_A_JOB,
    .run = run,
};
