/* PBS Pro and OpenPBS, from the source and manuals of OpenPBS, with the options that Torque adds.
 */
#include "scheduler/scheduler.h"

#define MAIL "n|(?!j$)[abefjp]+"
#define TIME TIME_FIELDS "(\\.[0-9]*)?"
#define RESOURCE "[\\w.-]+=(\"[^\"]*\"|[^:+;]+)"
#define CHUNK "([0-9]+|" RESOURCE ")(:" RESOURCE ")*"
#define ARRANGEMENT "(free|pack|v?scatter)"
#define SHARING "(excl|exclhost|shared)"
#define PLACE "(" ARRANGEMENT "|" SHARING "|group=[\\w-]+)"
#define ONLY_ONE(word) "(?!(.*:)?" word ":(.*:)?" word "(:|$))"
#define DEPENDENCY                                                                                 \
    "((after|before)(ok|notok|any|start)?(array)?|on|runone|sync(count|with))(:[^:,]+)+"

/* Resources that only a chunk of a select line can have, once there is such a line. */
#define OF_A_CHUNK                                                                                 \
    "-l:accelerator -l:accelerator_memory -l:accelerator_model -l:aoe -l:arch -l:eoe -l:hbmem "    \
    "-l:host -l:mem -l:mpiprocs -l:naccelerators -l:ncpus -l:ngpus -l:ompthreads -l:vmem "         \
    "-l:vnode -l:vntype"
#define OF_THE_JOB                                                                                 \
    "-l:cput -l:energy -l:file -l:max_walltime -l:min_walltime -l:nice -l:nodes -l:pcput "         \
    "-l:place -l:pmem "                                                                            \
    "-l:preempt_targets -l:pvmem -l:select -l:site -l:software -l:soft_walltime -l:walltime"

static const struct value_form values[] = {
    {"-l", ".*=.*", "place=scatter:excl"}, /* what a comma has cut from its name */
    {"-l:select", "(?!.*:ppn=|0+(:[^+]*)?$)" CHUNK "(\\+" CHUNK ")*", "2:ncpus=64"},
    {"-l:nodes", "(?!.*:ppn=(?!0*[1-9][0-9]*([:+#]|$)))(?!0+(:|$))\\S+", "2:ppn=64"},
    {"-l:place", "(?i)" ONLY_ONE(ARRANGEMENT) ONLY_ONE(SHARING) PLACE "(:" PLACE ")*",
     "scatter:excl"},
    {"-l:mpiprocs -l:naccelerators -l:ncpus -l:ngpus -l:ompthreads", "\\+?[0-9]+", "4"},
    {"-l:accelerator_memory -l:file -l:hbmem -l:mem -l:pmem -l:pvmem -l:vmem",
     "(?i)[0-9]+[kmgtp]?[bw]?", "235gb"},
    {"-l:cput -l:max_walltime -l:min_walltime -l:pcput -l:soft_walltime", TIME, "01:30:00"},
    {"-W:block", "(?i)true|false", "true"},
    {"-W:depend", DEPENDENCY "(," DEPENDENCY ")*", "afterok:1234"},
    {"-W:sandbox", "(?i)home|o_workdir|private", "PRIVATE"},
    {"-W:tolerate_node_failures", "all|job_start|none", "job_start"},
    {"-W:run_count -W:umask", "[0-9]+", "22"},
    {"-a", "([0-9]{2}){2,6}(\\.[0-9]{2})?", "12312359"},
    {"-c", "[nscw]|[cw]=[0-9]+|((none|enabled|shutdown|periodic|(interval|depth|dir)=[^,]+),?)+",
     "n"},
    {"-J", "[0-9]+-[0-9]+(:0*[1-9][0-9]*)?(%[0-9]+)?", "1-10"},
    {"-j", "oe|eo|n", "oe"},
    {"-k", "n|[oed]*[oe][oed]*", "oed"},
    {"-m", MAIL, "abe"},
    {"-N", "[\\w+.-]{1,230}", "run.case"},
    {"-p", "[-+]?0*([0-9]{1,3}|10[01][0-9]|102[0-3])|-1024", "100"},
    {"-R", "[oe]+", "oe"},
    {"-r", "[yn]", "n"},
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
    .refuses_comments = true,
    .valued =
        "-a -A -b -c -C -d -D -e -F -j -J -k -l -L -m -M -N -o -p -P -q -r -R -S -t -T -u -v -w -W",
    .plain = "-E -f -G -h -I -n -V -x -X -z",
    .keyed = "-l -W",
    .repeatable = "-L",
    .first_directive_wins = "-l",
    .named_values = "-l -W",
    .resources = OF_A_CHUNK
    " " OF_THE_JOB " "
    "-l:gpus -l:procs -W:block -W:create_resv_from_job -W:depend -W:group_list "
    "-W:max_run_subjobs -W:pwd -W:release_nodes_on_stageout -W:run_count -W:sandbox -W:stagein "
    "-W:stageout -W:tolerate_node_failures -W:umask",
    .job_wide_resources = OF_THE_JOB,
    .keys = {.tasks_per_node = "mpiprocs ppn",
             .cpus_per_task = "ompthreads",
             .cpus_per_node = "ncpus",
             .gpus_per_node = "ngpus gpus"},
    .chunk_keys = "-l:select -l:nodes",
    .queue_keys = "-q",
    .before_server = "@",
    .account_keys = "-A",
    .size_keys = "-l:select -l:nodes -l:ncpus -l:size -l:procs -l:mppwidth -L",
    .gpu_keys = "-l:ngpus -l:gpus",
    .conflicts = (const char *const[]){"-l:select -l:nodes " OF_A_CHUNK, "-l:place -l:nodes", NULL},
    .needs = (const char *const[]){"-l:place -l:select", "-l:max_walltime -l:min_walltime", NULL},
    .values = values,
    .time_key = "-l:walltime",
    .other_time_keys = "-l:max_walltime -l:min_walltime",
    .time_pattern = TIME,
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
