/* sbatch and srun. The options are those of Slurm 22.05 to 26.05 and of its source since, with any
 * that a release among those has dropped: login nodes lag by years. */
#include "scheduler/scheduler.h"

/* The options of both commands. */
#define VALUED                                                                                     \
    "--account,-A --acctg-freq --bb --bbf --begin,-b --chdir,-D --cluster-constraint "             \
    "--clusters,--cluster,-M --comment --constraint,-C --container --container-id "                \
    "--container-type --context --core-spec,-S --cores-per-socket --cpu-freq --cpus-per-gpu "      \
    "--cpus-per-task,-c --deadline --delay-boot --dependency,-d --distribution,-m --error,-e "     \
    "--exclude,-x --export --extra --extra-node-info,-B --gid --gpu-bind --gpu-freq --gpus,-G "    \
    "--gpus-per-node --gpus-per-socket --gpus-per-task --gres --gres-flags --hint --input,-i "     \
    "--job-name,-J --licenses,-L --mail-type --mail-user --mcs-label --mem --mem-bind "            \
    "--mem-per-cpu --mem-per-gpu --mem-update --mincpus --network --nodefile,-F --nodelist,-w "    \
    "--nodes,-N --ntasks,-n --ntasks-per-core --ntasks-per-gpu "                                   \
    "--ntasks-per-node,--tasks-per-node --ntasks-per-socket --ntasks-per-tres --open-mode "        \
    "--output,-o --partition,-p --power --prefer --priority --profile --qos,-q --reservation "     \
    "--resources --runtime --segment --signal --sockets-per-node --switches --thread-spec "        \
    "--threads-per-core --time,-t --time-min --tmp --tres-bind --tres-per-task --uid --wckey"
#define OPTIONAL "--exclusive --nice --no-kill,-k --oom-kill-step --propagate --resv-ports"
#define PLAIN                                                                                      \
    "--consolidate-segments --contiguous --hold,-H --overcommit,-O --oversubscribe,-s "            \
    "--parsable --quiet,-Q --reboot --spread-job --spread-segments --stepmgr --test-only "         \
    "--use-min-nodes --verbose,-v"
#define COUNTS "--nodes --ntasks --cpus-per-task --ntasks-per-node --core-spec --threads-per-core"
#define SIZE_KEYS                                                                                  \
    {                                                                                              \
        .nodes = "--nodes", .tasks = "--ntasks", .tasks_per_node = "--ntasks-per-node",            \
        .cpus_per_task = "--cpus-per-task", .gpus = "--gpus", .gpus_per_node = "--gpus-per-node",  \
        .gpus_per_task = "--gpus-per-task"                                                         \
    }
#define GPU_KEYS "--gpus --gpus-per-node --gpus-per-socket --gpus-per-task --gres --ntasks-per-gpu"
#define TIMES "([0-9]+-)?" TIME_FIELDS "|-1|(?i:UNLIMITED|INFINITE)"
#define MAIL                                                                                       \
    "(?i:none|all|begin|end|fail|requeue|invalid_depend|stage_out|array_tasks|time_limit(_[589]0)" \
    "?)"
#define CPU_BINDING                                                                                \
    "q|quiet|v|verbose|one_thread|no|none|rank|rank_ldom|(socket|core|thread|ldom|board)s?"
#define MEMORY_BINDING "q|quiet|v|verbose|p|prefer|no|none|rank|local|(no)?sort"
#define POSITIVE "\\+?0*[1-9][0-9]*"
#define DISTRIBUTION                                                                               \
    "arbitrary|hostfile|(no)?pack|(\\*|block|cyclic)(:+(\\*|block|f?cyclic)){0,2}:*"
#define GPUS "([^:,]+:)?[0-9]+[kKmM]?"
#define DEPENDENCY                                                                                 \
    "(singleton|[0-9][0-9_*]*|(after(any|burstbuffer|corr|notok|ok)?|expand)(:[0-9][^:,?]*)+)"
#define SIGNAL                                                                                     \
    "0*[1-9][0-9]*|ABRT|ALRM|BUS|CHLD|CONT|FPE|HUP|ILL|INT|IOT?|KILL|PIPE|POLL|PROF|PWR|QUIT|"     \
    "SEGV|"                                                                                        \
    "STKFLT|STOP|SYS|TERM|TRAP|TSTP|TTIN|TTOU|URG|USR[12]|VTALRM|WINCH|XCPU|XFSZ|RTM(IN|AX)\\S*"

static const struct value_form values[] = {
    {"--nodes", "[0-9][-0-9,:kKmM]*", "4"},
    {"--ntasks --cores-per-socket --cpus-per-task --cpus-per-gpu --mincpus --ntasks-per-core "
     "--ntasks-per-gpu --ntasks-per-node --ntasks-per-socket --ntasks-per-tres --sockets-per-node "
     "--thread-spec --threads-per-core",
     POSITIVE, "4"},
    {"--core-spec --segment", "\\+?[0-9]+", "4"},
    {"--extra-node-info", "([0-9*][-0-9*kKmM]*)?(:([0-9*][-0-9*kKmM]*)?){0,2}", "2:64:1"},
    {"--switches", POSITIVE "(@.*)?", "1@30:00"},
    {"--time-min --delay-boot", TIMES, "00:30:00"},
    {"--distribution", "(?i)plane(=" POSITIVE "([:,]\\S*)?)?|(" DISTRIBUTION ")(,(no)?pack)?",
     "block:cyclic"},
    {"--exclusive", "(?i)allocation|exclusive|mcs|oversubscribe|topo|user", "user"},
    {"--mem --mem-per-cpu --mem-per-gpu --tmp", "(?i)[0-9]+([KMGT](i?B)?)?", "64G"},
    {"--mem-bind", "(?i)((" MEMORY_BINDING ")([,;]|$))*((map|mask)_?mem[:=]\\S+)?", "local"},
    {"--gpus --gpus-per-node --gpus-per-socket --gpus-per-task", GPUS "(," GPUS ")*", "4"},
    {"--gres-flags",
     "(?i)(((disable|enforce)-binding|allow-task-sharing|(one-task|multiple-tasks)-per-sharing)"
     "(,|$))+",
     "enforce-binding"},
    {"--dependency", "(?i)0|(" DEPENDENCY "([,?]|$))+", "afterok:1234"},
    {"--gres", "[^=]*[^=,]", "gpu:4"},
    {"--array", "\\[?[0-9][-0-9,:]*]?(%[0-9]+)?", "1-10%2"},
    {"--begin --deadline",
     "(?i)([0-9]|uts|now|today|tomorrow|midnight|elevenses|noon|fika|teatime).*", "now+1hour"},
    {"--acctg-freq", "(?i)[0-9]+|.*(energy|filesystem|network|task)=[0-9].*", "task=30"},
    {"--cpu-freq", "(?i)([0-9]|lo|med|hi|co|on|perf|pow|sche|user).*", "high"},
    {"--gpu-freq", "(?i)((verbose|([a-z]+=)?([0-9]+|low|medium|high(m1)?))(,|$))+", "high"},
    {"--priority", "(?!-0*[1-9]).*", "100"},
    {"--propagate",
     "(?i)((RLIMIT_)?(ALL|NONE|AS|CORE|CPU|DATA|FSIZE|MEMLOCK|NOFILE|NPROC|RSS|STACK)(,|$))+",
     "STACK"},
    {"--kill-on-invalid-dep", "(?i)yes|no", "yes"},
    {"--no-kill", "(?i)set|off|no", "off"},
    {"--oom-kill-step --wait-all-nodes", "0*[01]", "1"},
    {"--open-mode", "(?i)[at].*", "append"},
    {"--profile", "(?i).*(all|energy|lustre|network|none|task).*", "task"},
    {"--signal", "(?i)[RB]{0,3}:?(SIG)?(" SIGNAL ")(@[0-9]*)?", "B:USR1@300"},
    {"--gpu-bind", "(?i)(verbose,)?(none|closest|((map|mask)(_gpu)?|single|per_task):\\S+)",
     "map_gpu:0,1"},
    {"--cpu-bind", "(?i)((" CPU_BINDING ")([,;]|$))*((map|mask)_?(cpu|ldom)[:=]\\S+)?", "cores"},
    {"--hint", "(?i)(((no)?multithread|compute_bound|memory_bound),?)+", "nomultithread"},
    {"--mail-type", MAIL "(," MAIL ")*", "end,fail"},
    {"--requeue", "(?i)(expedite)?", "expedite"},
    {0},
};

static const char *const conflicts[] = {
    "--mem --mem-per-cpu --mem-per-gpu",
    "--mem-per-cpu --mem-per-gpu",
    "--cpus-per-task --cpus-per-gpu",
    "--ntasks-per-gpu --gpus-per-task --gpus-per-socket --ntasks-per-node --tres-per-task",
    "--core-spec --thread-spec",
    NULL,
};

/* From sbatch's opt.c. Of two for one option, the later wins. */
static const struct named_value option_variables[] = {
    {"SBATCH_ACCOUNT", "--account"},
    {"SBATCH_ACCTG_FREQ", "--acctg-freq"},
    {"SBATCH_ARRAY_INX", "--array"},
    {"SBATCH_BATCH", "--batch"},
    {"SBATCH_BURST_BUFFER", "--bb"},
    {"SBATCH_CLUSTER_CONSTRAINT", "--cluster-constraint"},
    {"SBATCH_CONSTRAINT", "--constraint"},
    {"SBATCH_CONTAINER", "--container"},
    {"SBATCH_CONTAINER_ID", "--container-id"},
    {"SBATCH_CORE_SPEC", "--core-spec"},
    {"SBATCH_CPUS_PER_GPU", "--cpus-per-gpu"},
    {"SBATCH_CPU_FREQ_REQ", "--cpu-freq"},
    {"SBATCH_DELAY_BOOT", "--delay-boot"},
    {"SBATCH_DISTRIBUTION", "--distribution"},
    {"SBATCH_ERROR", "--error"},
    {"SBATCH_EXCLUSIVE", "--exclusive"},
    {"SBATCH_EXPORT", "--export"},
    {"SBATCH_GET_USER_ENV", "--get-user-env"},
    {"SBATCH_GPUS", "--gpus"},
    {"SBATCH_GPUS_PER_NODE", "--gpus-per-node"},
    {"SBATCH_GPUS_PER_SOCKET", "--gpus-per-socket"},
    {"SBATCH_GPUS_PER_TASK", "--gpus-per-task"},
    {"SBATCH_GPU_BIND", "--gpu-bind"},
    {"SBATCH_GPU_FREQ", "--gpu-freq"},
    {"SBATCH_GRES", "--gres"},
    {"SBATCH_GRES_FLAGS", "--gres-flags"},
    {"SBATCH_INPUT", "--input"},
    {"SBATCH_JOB_NAME", "--job-name"},
    {"SBATCH_MEM_BIND", "--mem-bind"},
    {"SBATCH_MEM_PER_CPU", "--mem-per-cpu"},
    {"SBATCH_MEM_PER_GPU", "--mem-per-gpu"},
    {"SBATCH_MEM_PER_NODE", "--mem"},
    {"SBATCH_NETWORK", "--network"},
    {"SBATCH_NO_KILL", "--no-kill"},
    {"SBATCH_NO_REQUEUE", "--no-requeue"},
    {"SBATCH_OPEN_MODE", "--open-mode"},
    {"SBATCH_OUTPUT", "--output"},
    {"SBATCH_OVERCOMMIT", "--overcommit"},
    {"SBATCH_PARTITION", "--partition"},
    {"SBATCH_POWER", "--power"},
    {"SBATCH_PROFILE", "--profile"},
    {"SBATCH_QOS", "--qos"},
    {"SBATCH_REQUEUE", "--requeue"},
    {"SBATCH_REQ_SWITCH", "--switches"},
    {"SBATCH_RESERVATION", "--reservation"},
    {"SBATCH_RUNTIME", "--runtime"},
    {"SBATCH_SEGMENT_SIZE", "--segment"},
    {"SBATCH_SIGNAL", "--signal"},
    {"SBATCH_THREADS_PER_CORE", "--threads-per-core"},
    {"SBATCH_THREAD_SPEC", "--thread-spec"},
    {"SBATCH_TIMELIMIT", "--time"},
    {"SBATCH_TRES_BIND", "--tres-bind"},
    {"SBATCH_TRES_PER_TASK", "--tres-per-task"},
    {"SBATCH_WAIT_ALL_NODES", "--wait-all-nodes"},
    {"SBATCH_WCKEY", "--wckey"},
    {"SLURM_CLUSTERS", "--clusters"},
    {"SBATCH_CLUSTERS", "--clusters"},
    {"SLURM_HINT", "--hint"},
    {"SBATCH_HINT", "--hint"},
    {0},
};

const struct scheduler scheduler_slurm = {
    .name = "Slurm",
    .prefix = "#sbatch",
    .type_word = "slurm",
    .command = "sbatch",
    .usual_types = "slurm nersc_slurm",
    .widely_used = true,
    .cuts_at_hash = true,
    .keeps_tilde = true,
    .old_prefix = "#SLURM",
    .foreign_prefixes = "#PBS #BSUB",
    .ignore_foreign = "--ignore-pbs",
    .quoting = QUOTING_SLURM,
    .valued =
        VALUED " --array,-a --batch --export-file --kill-on-invalid-dep --wait-all-nodes --wrap",
    .optional = OPTIONAL " --get-user-env --requeue",
    .plain = PLAIN " --external --ignore-pbs --no-requeue --wait,-W",
    .repeatable = "--mail-type --verbose",
    .abbreviates = true,
    .separators = "hetjob packjob :",
    .counts = COUNTS,
    .keys = SIZE_KEYS,
    .queue_keys = "--partition --qos",
    .between_queues = ",",
    .account_keys = "--account",
    .memory_keys = "--mem --mem-per-cpu --mem-per-gpu",
    .size_keys = "--nodes --ntasks --ntasks-per-node --gpus",
    .gpu_keys = GPU_KEYS,
    .mixed_keys = "--gres",
    .generic_asks_size = true,
    .task_keys = "--ntasks --ntasks-per-node --ntasks-per-gpu --gpus-per-task",
    .whole_node_key = "--exclusive",
    .conflicts = conflicts,
    .tolerated = (const char *const[]){"--hint --threads-per-core --ntasks-per-core "
                                       "--extra-node-info --cores-per-socket --sockets-per-node",
                                       NULL},
    .rivals = (const char *const[]){"--exclusive --oversubscribe", "--requeue --no-requeue", NULL},
    .needs = (const char *const[]){"--gpus-per-socket --sockets-per-node --extra-node-info",
                                   "--gpus-per-task --nodes --ntasks --gpus", NULL},
    .values = values,
    .time_key = "--time",
    .time_pattern = TIMES,
    .time_unit = 60,
    .time_format = "%H:%M:%S",
    .two_field_time = "minutes and seconds",
    .reads_days = true,
    .depend_key = "--dependency",
    .depend_pattern = "after(ok|any|notok|corr|burstbuffer)?:11((:|,after[a-z]*:)22)?(,singleton)?",
    .depend_example = "--dependency=afterok:jobid",
    .depend_separator = ":",
    .depend_on_success = "afterok",
    .depend_on_failure = "afterany afternotok",
    .mail_user_key = "--mail-user",
    .mail_type_key = "--mail-type",
    .mail_pattern = MAIL,
    .mail_words = {"none", "all", "begin", "end", "fail"},
    .joints = (const struct named_value[]){{"--dependency", ","}, {0}},
    .reply = "Submitted batch job 4242424",
    .id = "4242424",
    .id_only_key = "--parsable",
    .one_thread_options =
        (const struct named_value[]){{"--hint", "nomultithread compute_bound memory_bound"},
                                     {"--threads-per-core", "1"},
                                     {0}},
    .option_variables = option_variables,
    .variable_prefixes = (const char *const[]){"SBATCH_", "SLURM_", NULL},
};

const struct scheduler launcher_srun = {
    .name = "Slurm",
    .command = "srun",
    .valued = VALUED
    " "
    "--accel-bind --bcast-exclude --cpu-bind,--cpu_bind --epilog --het-group,--pack-group "
    "--ignore-signals --jobid --mpi --msg-timeout --prolog --relative,-r --slurmd-debug "
    "--task-epilog --task-prolog --threads,-T --treewidth --wait,-W",
    .optional = OPTIONAL
    " "
    "--bcast --compress --external-launcher --immediate,-I --kill-on-bad-exit,-K --overlap "
    "--pty --send-libs --x11",
    .plain = PLAIN " "
                   "--async --disable-status,-X --exact --interactive --label,-l --multi-prog "
                   "--no-allocate,-Z --preserve-env,-E --quit-on-interrupt --unbuffered,-u "
                   "--wait-for-children --whole",
    .repeatable = "--cpu-bind --mail-type --mem-bind --verbose",
    .abbreviates = true,
    .separators = ":",
    .takes_program = true,
    .steps_of = &scheduler_slurm,
    .task_keys = "--ntasks --ntasks-per-node --ntasks-per-gpu --cpus-per-task --multi-prog",
    .task_variables = "SLURM_NTASKS SLURM_NPROCS SLURM_NTASKS_PER_NODE SLURM_NTASKS_PER_GPU "
                      "SRUN_CPUS_PER_TASK",
    .overcommit_key = "--overcommit",
    .gpu_keys = GPU_KEYS,
    .mixed_keys = "--gres",
    .counts = COUNTS,
    .keys = SIZE_KEYS,
    .conflicts = conflicts,
    .values = values,
    .time_key = "--time",
    .time_pattern = TIMES,
    .two_field_time = "minutes and seconds",
};
