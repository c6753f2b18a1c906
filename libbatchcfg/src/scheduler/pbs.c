/* PBS Pro and OpenPBS, from the source and manuals of OpenPBS, with the options that Torque adds.
 */
#include "scheduler/scheduler.h"

#define MAIL "n|[abefjp]+"
#define RESOURCE "[\\w.-]+=(\"[^\"]*\"|[^:+;]+)"

static const struct value_form values[] = {
    {"-l:select", "(?!.*:(ppn|walltime)=)([0-9]+|" RESOURCE ")(:" RESOURCE ")*(\\+.+)?",
     "2:ncpus=64"},
    {"-j", "oe|eo|n", "oe"},
    {"-r", "[yn]", "n"},
    {"-m", MAIL, "abe"},
    {0},
};

const struct scheduler scheduler_pbs = {
    .name = "PBS",
    .prefix = "#pbs",
    .type_word = "pbs",
    .command = "qsub",
    .usual_types = "pbs pbspro",
    .widely_used = true,
    .reads_indented = true,
    .valued =
        "-a -A -b -c -C -d -D -e -F -j -J -k -l -L -m -M -N -o -p -P -q -r -R -S -t -T -u -v -w -W",
    .plain = "-E -f -G -h -I -n -V -x -X -z",
    .keyed = "-l -W",
    .repeatable = "-L",
    .named_values = "-l -W",
    .resources =
        "-l:accelerator -l:accelerator_memory -l:accelerator_model -l:aoe -l:arch -l:cput "
        "-l:energy -l:eoe -l:file -l:hbmem -l:host -l:max_walltime -l:mem -l:min_walltime "
        "-l:mpiprocs -l:naccelerators -l:ncpus -l:ngpus -l:nice -l:nodes -l:ompthreads -l:pcput "
        "-l:place -l:pmem -l:preempt_targets -l:procs -l:pvmem -l:select -l:site -l:software "
        "-l:soft_walltime -l:vmem -l:vnode -l:vntype -l:walltime -W:block -W:create_resv_from_job "
        "-W:depend -W:group_list -W:pwd -W:release_nodes_on_stageout -W:run_count -W:sandbox "
        "-W:stagein -W:stageout -W:tolerate_node_failures -W:umask",
    .keys = {.tasks_per_node = "mpiprocs ppn",
             .cpus_per_task = "ompthreads",
             .cpus_per_node = "ncpus",
             .gpus_per_node = "ngpus gpus"},
    .chunk_keys = "-l:select -l:nodes",
    .queue_keys = "-q",
    .account_keys = "-A",
    .size_keys = "-l:select -l:nodes -l:ncpus -l:size -l:procs -l:mppwidth -L",
    .gpu_keys = "-l:ngpus -l:gpus",
    .conflicts = (const char *const[]){"-l:select -l:nodes -l:ncpus -l:mem", NULL},
    .values = values,
    .time_key = "-l:walltime",
    .other_time_keys = "-l:max_walltime -l:min_walltime",
    .time_pattern = "[0-9]+(:[0-9]+){0,3}",
    .time_unit = 1,
    .time_format = "%H:%M:%S",
    .two_field_time = "minutes and seconds",
    .depend_key = "-W:depend",
    .depend_pattern = "after(ok|any|notok)?:11((:|,after[a-z]*:)22)?",
    .depend_example = "-W depend=afterok:jobid",
    .depend_separator = ":",
    .depend_on_success = "afterok",
    .depend_on_failure = "afterany afternotok",
    .mail_user_key = "-M",
    .mail_type_key = "-m",
    .mail_pattern = MAIL,
    .mail_words = {"n", "abe", "b", "e", "a"},
    .joins_mail_types = true,
    .joints = (const struct named_value[]){{"-W:depend", ","}, {"-v", ","}, {0}},
    .reply = "4242424.server",
    .id = "4242424.server",
    .reply_names_site = true,
};
