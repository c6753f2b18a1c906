/* Finds a scheduler's table, and reads times and quotes text as that table says. */
#include "scheduler/scheduler.h"

#include "base/limits.h"
#include "base/scalar.h"
#include "base/shell.h"

/* Each has a file of its own. */
extern const struct scheduler scheduler_lsf, scheduler_pbs, scheduler_flux, scheduler_cobalt,
    scheduler_pjm, launcher_srun;

const struct scheduler *const schedulers[] = {&scheduler_slurm,
                                              &scheduler_lsf,
                                              &scheduler_pbs,
                                              &scheduler_flux,
                                              &scheduler_cobalt,
                                              &scheduler_pjm,
                                              NULL};

static const struct scheduler *const launchers[] = {&launcher_srun, NULL};

const char usual_launchers[] = "aprun flux ibrun jsrun lrun mpibind mpiexec mpirun runjob";
const char usual_launcher_pairs[] = "--gmca --mca --pmixmca --prtemca -env -genv -gmca -mca";

const struct size_keys usual_launcher_keys = {
    .tasks = "-n --n -np --np --ntasks",
    .tasks_per_node = "-ppn --ppn -npernode --npernode -perhost --tasks-per-node",
    .cpus_per_task = "-d --depth --cpus-per-proc --cpus-per-rank --cores-per-task",
    .gpus_per_task = "--gpus-per-task",
};

static bool is_prefix_of(const struct scheduler *scheduler, const char *prefix)
{
    const char *wanted = scheduler->prefix;
    for (; *prefix; prefix++)
        if (!is_space(*prefix) && (is_letter(*prefix) ? *prefix | ' ' : *prefix) != *wanted++)
            return false;
    return !*wanted;
}

const struct scheduler *scheduler_by_prefix(const char *prefix)
{
    for (const struct scheduler *const *scheduler = schedulers; *scheduler; scheduler++)
        if (is_prefix_of(*scheduler, prefix))
            return *scheduler;
    return NULL;
}

const struct scheduler *scheduler_by_type(const char *type)
{
    for (const struct scheduler *const *scheduler = schedulers; *scheduler; scheduler++)
        if (strstr(type, (*scheduler)->type_word))
            return *scheduler;
    return NULL;
}

const struct scheduler *launcher_by_command(const char *executable)
{
    const char *slash = strrchr(executable, '/');
    for (const struct scheduler *const *launcher = launchers; *launcher; launcher++)
        if (text_equal(slash ? slash + 1 : executable, (*launcher)->command))
            return *launcher;
    return NULL;
}

const struct type_quirks *quirks_of_type(const char *type)
{
    static const struct type_quirks usual = {0};
    static const struct type_quirks quirks[] = {
        {.type = "cobalt", .submits_first_job_only = true, .after_launcher = ":"},
    };
    for (size_t i = 0; i < COUNT_OF(quirks); i++)
        if (text_equal(quirks[i].type, type))
            return &quirks[i];
    return &usual;
}

/* CIME goes by the flag, so that a scheduler without a table may get another's form. */
const char *mail_type_separator(const char *flag)
{
    for (const struct scheduler *const *scheduler = schedulers; *scheduler; scheduler++)
        if ((*scheduler)->joins_mail_types && text_equal((*scheduler)->mail_type_key, flag))
            return "";
    return *flag ? "," : " "; /* without a flag, as on LSF, the types are flags */
}

/* A whole number or, with a unit as in 1.5h, a decimal one. */
static long seconds_of_amount(const char *text, long unit)
{
    static const long units[] = {['s'] = 1, ['m'] = MINUTE, ['h'] = HOUR, ['d'] = DAY};
    double amount = 0;
    double scale = 0;
    const char *at = text;
    for (; is_digit(*at) || (*at == '.' && scale == 0); at++) {
        amount = *at == '.' ? amount : amount * 10 + (*at - '0');
        scale = *at == '.' ? 1 : scale * 10;
    }
    if (at > text && is_one_of(*at, "smhd"))
        unit = units[(int)*at++];
    double seconds = amount * (double)unit / (scale > 0 ? scale : 1);
    return at == text || *at || seconds > MAX_COUNT ? -1 : (long)seconds;
}

long scheduler_seconds(struct arena *arena, const struct scheduler *scheduler, const char *text)
{
    static const long units[] = {DAY, HOUR, MINUTE, 1};
    if (words_hold("-1 unlimited infinite inf infinity", text_lower(arena, text)))
        return 0;
    text = text_slice(arena, text, strcspn(text, "/")); /* LSF may name a model of host */
    string_list fields = strings_split(arena, text, scheduler->reads_days ? "-:" : ":", true);
    if (fields.count == 1)
        return seconds_of_amount(text, scheduler->time_unit);
    bool has_hours = fields.count == 3 || !(scheduler->two_field_time || scheduler->time_unit == 1);
    size_t first = strchr(text, '-') ? 0 : has_hours ? 1 : 2;
    if (fields.count == 0 || fields.count > COUNT_OF(units) - first)
        return -1;
    long seconds = 0;
    for (size_t i = 0; i < fields.count; i++) {
        long count;
        if (!integer_parse(fields.items[i], &count) || count < 0)
            return -1;
        seconds += count * units[first + i];
    }
    return seconds > MAX_COUNT ? -1 : seconds;
}

static void write_for_slurm(struct buffer *directive, const char *text)
{
    const char *wrap =
        !shell_open_quote(buffer_text(directive), true) && strpbrk(text, " \t#'\"\\") ? "\"" : "";
    buffer_add(directive, wrap);
    buffer_escape(directive, text, *wrap ? "\"\\" : "'\"\\");
    buffer_add(directive, wrap);
}

static void write_for_shell(struct buffer *directive, const char *text)
{
    char quote = shell_open_quote(buffer_text(directive), false);
    const char *quoted = shell_quote(directive->arena, text);
    if (quote)
        buffer_format(directive, "%c%s%c", quote, quoted, quote);
    else
        buffer_add(directive, quoted);
}

bool scheduler_write_text(const struct scheduler *scheduler, struct buffer *directive,
                          const char *text)
{
    enum directive_quoting quoting = scheduler ? scheduler->quoting : QUOTING_NONE;
    if (shell_is_plain(text)) {
        buffer_add(directive, text);
    } else if (strpbrk(text, "\r\n")) {
        return false;
    } else if (quoting == QUOTING_SLURM) {
        write_for_slurm(directive, text);
    } else if (quoting == QUOTING_SHELL) {
        write_for_shell(directive, text);
    } else {
        bool quoted = shell_open_quote(buffer_text(directive), false);
        if (strpbrk(text, quoted ? "#'\"\\$`" : "#'\"\\$` \t;&|<>()"))
            return false;
        buffer_add(directive, text);
    }
    return true;
}
