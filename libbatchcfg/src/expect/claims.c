/* Collects what the scheduler, the launcher and the program are given, and judges a claim by it. */
#include "expect/claims.h"

#include "base/shell.h"
#include "base/suggest.h"
#include "job/passing.h"
#include "run/command.h"
#include "run/environment.h"
#include "space/known.h"

static bool is_known(const char *text)
{
    return !option_has_reference(text) && !strchr(text, '`');
}

static enum verdict compare_values(const char *found, const char *wanted)
{
    if (text_equal(found, wanted))
        return HOLDS;
    return is_known(found) && is_known(wanted) ? FAILS : UNDECIDED;
}

/* ---- Judging options ---- */

static const char *name_of(const struct option *option)
{
    return text_or(option->key, option->typed);
}

static bool is_keyed(const struct scheduler *reader, const struct option *option)
{
    return reader && words_hold(reader->keyed, option->key);
}

/* The claim, read as a line would be. A list of resources makes several options. */
static option_list wanted_options(struct arena *arena, const struct claim *claim, const char *value,
                                  const struct scheduler *reader)
{
    bool names_resource = strchr(claim->name, ' ');
    if (!value && !names_resource)
        return options_parse(arena, reader, claim->name);
    const char *joint = names_resource || claim->name[1] == '-' ? "=" : " ";
    return options_parse(arena, reader,
                         text_format(arena, "%s%s%s", claim->name, joint,
                                     shell_quote(arena, text_or(value, "any"))));
}

/* Whether a use is of the wanted option. -l stands for -l:select too. */
static bool is_use_of(const struct option *used, const struct option *wanted)
{
    const char *name = name_of(wanted);
    return text_starts(name_of(used), name) &&
           (!name_of(used)[strlen(name)] || name_of(used)[strlen(name)] == ':');
}

static bool set_same_name(const char *a, const char *b)
{
    size_t length = strcspn(a, "=");
    return a[length] && strncmp(a, b, length + 1) == 0;
}

/* Whether a use leaves nothing of the earlier ones. Where uses add up, NAME=VALUE replaces only its
 * own name, and a launcher's later binding replaces an earlier one. */
static bool overrides(const struct claim *claim, const struct scheduler *reader,
                      const struct use *use, const struct option *wanted)
{
    const struct option *used = use->option;
    if (!text_equal(option_family(reader, name_of(used)), option_family(reader, name_of(wanted))))
        return false;
    const char *value = text_or(used->value, "");
    bool adds_up = !use->family &&
                   !(used->key && (strchr(used->key, ':') || claim->topic == OF_LAUNCH_OPTION));
    return !adds_up || (claim->value && set_same_name(value, text_or(wanted->value, "")));
}

/* Whether one use is the wanted option, with its value. */
static enum verdict match(const struct claim *claim, const struct use *use,
                          const struct option *wanted)
{
    if (!is_use_of(use->option, wanted))
        return FAILS;
    return claim->value
               ? compare_values(text_or(use->option->value, ""), text_or(wanted->value, ""))
               : HOLDS;
}

/* A line that may be dropped decides nothing, unless the claim names the variable that drops it. */
static bool is_certain(const struct claim *claim, const struct use *use, enum verdict verdict)
{
    if (use->given->doubt)
        return false;
    return !use->given->may_be_dropped ||
           (verdict == HOLDS && claim->value && !is_known(text_or(use->option->value, "")));
}

/* Whether the wanted option is in force. The last use that bears on it decides. */
static struct judgement find(struct arena *arena, const struct claim *claim,
                             const struct uses *uses, const struct option *wanted)
{
    struct judgement found = {FAILS, NULL, text_concat(arena, "gets no ", claim->name)};
    FOR_EACH (const struct use *const, entry, uses->list) {
        const struct use *use = *entry;
        if (!use->option || option_separates(uses->reader, use->option)) {
            found = (struct judgement){UNDECIDED, use->given, NULL};
            continue;
        }
        if (use->option->fault == OPTION_STRAY_WORD)
            continue;
        enum verdict verdict = match(claim, use, wanted);
        bool improves = is_use_of(use->option, wanted) && verdict <= found.verdict;
        if (!improves && !overrides(claim, uses->reader, use, wanted))
            continue;
        /* A doubtful line that changes no verdict must not replace a certain one as the culprit. */
        if (use->given->doubt && verdict == found.verdict)
            continue;
        if (!is_certain(claim, use, verdict) && verdict != found.verdict)
            verdict = UNDECIDED;
        found = (struct judgement){verdict, use->given,
                                   text_concat(arena, "gets ", use_words(arena, use))};
    }
    return found;
}

static struct judgement as_claimed(const struct claim *claim, struct judgement presence)
{
    if (claim->absent && presence.verdict != UNDECIDED)
        presence.verdict = presence.verdict == HOLDS ? FAILS : HOLDS;
    return presence;
}

/* `value` is the claim's, filled like the uses. */
static struct judgement judge_option(struct arena *arena, const struct claim *claim,
                                     const char *value, const struct uses *uses)
{
    struct judgement worst = {HOLDS, NULL, NULL};
    option_list wanted = wanted_options(arena, claim, value, uses->reader);
    FOR_EACH (const struct option, option, wanted) {
        struct judgement judgement = as_claimed(claim, find(arena, claim, uses, option));
        worst = judgement.verdict > worst.verdict ? judgement : worst;
    }
    return worst;
}

const char *doubt_about_name(struct arena *arena, const struct claim *claim,
                             const struct scheduler *reader)
{
    option_list named = options_parse(arena, reader, claim->name);
    const struct option *option = named.items;
    if (named.count != 1 || (option->value && !is_keyed(reader, option)))
        return text_format(arena, "'%s' is more than the name of one option", claim->name);
    if (option->fault == OPTION_AMBIGUOUS)
        return text_format(arena, "%s is the start of several options", claim->name);
    /* A typo in an option that must be present breaks the claim, and so is noticed anyway. */
    if (!reader || option->key || !claim->absent)
        return NULL;
    string_list spellings = option_spellings(arena, reader);
    const char *near = slip_of(claim->name, &spellings);
    return near ? text_format(arena, "%s has no option %s, but it has %s", reader->name,
                              claim->name, near)
                : NULL;
}

/* ---- Judging the environment ---- */

/* A setting without a name is a file that is sourced. */
static struct judgement judge_variable(struct arena *arena, const struct claim *claim,
                                       const char *value, const given_list *settings)
{
    struct judgement presence = {FAILS, NULL, text_format(arena, "has no %s", claim->name)};
    FOR_EACH (const struct given, setting, *settings) {
        const char *text = text_trim(arena, setting->text);
        if (!setting->name)
            presence = (struct judgement){UNDECIDED, setting, NULL};
        else if (text_equal(setting->name, claim->name) && !*setting->text)
            presence =
                (struct judgement){FAILS, setting, text_concat(arena, "unsets ", claim->name)};
        else if (text_equal(setting->name, claim->name))
            presence = (struct judgement){value ? compare_values(text, value) : HOLDS, setting,
                                          text_format(arena, "gets %s=%s", claim->name, text)};
    }
    return as_claimed(claim, presence);
}

/* ---- What the scheduler is given ---- */

/* What submit adds depends on its own flags too, so such a line decides nothing. */
static void add_from_setting(const struct job *job, enum setting setting, const char *text,
                             given_list *lines)
{
    const char *doubt = text_format(job->arena, "submit may add the option, because of <%s>",
                                    setting_names[setting]);
    LIST_PUSH(job->arena, *lines,
              (struct given){.origin = FROM_SUBMIT, .text = text, .doubt = doubt});
}

static void add_dependency(const struct job *job, given_list *lines)
{
    const struct entry *after = job_field(job->spec, job->platform.machine->name, "dependency");
    const char *text = batch_text(job->platform.batch, DEPEND_STRING);
    if (text && after && !text_is_blank(after->text))
        add_from_setting(job, DEPEND_STRING, text_replace(job->arena, text, "jobid", "${ID}"),
                         lines);
}

/* Without a flag, as on LSF, the words are options themselves. */
static void add_mail(const struct job *job, given_list *lines)
{
    struct arena *arena = job->arena;
    const struct batch *batch = job->platform.batch;
    const char *flag = batch_text(batch, MAIL_TYPE_FLAG);
    const char *asked = batch_text(batch, MAIL_DEFAULT);
    if (!flag || !asked)
        return;
    string_list types = strings_split(arena, MAIL_TYPES, " ", false);
    string_list words = strings_split(arena, text_or(batch_text(batch, MAIL_TYPE), ""), ",", true);
    for (size_t i = 0; i < types.count && i < words.count; i++)
        if (*words.items[i] && text_holds_word(text_lower(arena, asked), types.items[i]))
            add_from_setting(
                job, MAIL_DEFAULT,
                text_is_blank(flag) ? words.items[i] : text_concat(arena, flag, " $TYPES"), lines);
}

static void add_script_arguments(const struct job *job, given_list *lines)
{
    const struct batch *batch = job->platform.batch;
    const char *flag = batch_text(batch, BATCH_ENV);
    const char *own = batch->scheduler ? batch->scheduler->resubmit_argument : NULL;
    if (!text_is_blank(flag))
        add_from_setting(
            job, BATCH_ENV,
            text_format(job->arena, "%s %s", flag, text_or(own, "ARGS_FOR_SCRIPT=--resubmit")),
            lines);
}

static struct uses scheduler_uses(const struct viewpoint *viewpoint, const struct answer *answer)
{
    const struct job *job = viewpoint->job;
    given_list lines = known_givens(viewpoint, answer);
    if (answer->head->own.count > 0)
        yield_to_user(job, &lines);
    add_dependency(job, &lines);
    add_mail(job, &lines);
    add_script_arguments(job, &lines);
    return uses_read(job->arena, job->platform.batch->scheduler, lines);
}

/* ---- What the program is given ---- */

static void add_setting(const struct viewpoint *viewpoint, const struct place *at, const char *name,
                        const char *text, given_list *lines)
{
    struct filled filled = fill_known(viewpoint, IN_ENVIRONMENT, text, NULL);
    struct given line = {.at = at, .text = filled.text, .name = name, .unknown = filled.unknown};
    LIST_PUSH(viewpoint->job->arena, *lines, line);
}

/* Only those that can bear on the claim are filled. */
static given_list environment_lines(const struct viewpoint *viewpoint, const struct answer *answer,
                                    const struct claim *claim)
{
    given_list lines = {0};
    add_setting(viewpoint, NULL, "OMP_NUM_THREADS", "{{ thread_count }}", &lines);
    struct viewpoint earlier = *viewpoint;
    earlier.settings = answer->launch.settings;
    for (size_t i = 0; i < answer->launch.settings.count; i++) {
        const struct clause *setting = answer->launch.settings.items[i];
        const char *name = setting_is_sourced(setting) ? NULL : setting->name;
        earlier.settings.count = i;
        if (!name || text_equal(name, claim->name))
            add_setting(&earlier, setting->scope.at, name, setting->text, &lines);
    }
    return lines;
}

/* ---- One claim and one answer ---- */

const struct scheduler *reader_of_claim(const struct viewpoint *viewpoint,
                                        const struct claim *claim, const struct answer *answer)
{
    return claim->topic == OF_LAUNCH_OPTION ? known_launch(viewpoint, answer).reader
                                            : answer->job->platform.batch->scheduler;
}

bool claim_concerns(const struct claim *claim, const struct answer *answer)
{
    const struct job *job = answer->job;
    if (claim->topic != OF_LAUNCH_OPTION)
        return true;
    bool is_serial = text_equal(variable_settled(job->variables, VAR(MPILIB)), "mpi-serial");
    return answer->launch.launcher && (!is_serial || *launch_text(job->arena, &answer->launch));
}

/* The use by which a line of the template itself names the queue, or NULL. */
static const struct use *templates_queue(const struct answer *answer)
{
    struct job *job = answer->job;
    if (answer->head->own.count == 0)
        return NULL;
    struct option_sources sources = {.head = answer->head};
    const struct batch *batch = job->platform.batch;
    struct uses uses = uses_read(job->arena, batch->scheduler, scheduler_givens(job, &sources));
    const struct use *use = uses_find(&uses, keys_that_pass_queue(job->arena, batch));
    return use && use->given->origin == FROM_SCRIPT &&
                   !text_refers_to(use->option->value, "JOB_QUEUE")
               ? use
               : NULL;
}

static struct judgement judge_queue(const struct answer *answer, const struct claim *claim)
{
    struct arena *arena = answer->job->arena;
    const struct booking *booking = &answer->job->booking;
    const struct use *use = templates_queue(answer);
    const char *queue = use ? use->option->value : booking->queue_name;
    struct given *line = NEW(arena, struct given);
    *line = use ? *use->given
                : (struct given){.at = booking->queue ? booking->queue->at : NULL, .text = queue};
    enum verdict verdict = text_equal(queue, claim->value) ? HOLDS : FAILS;
    return (struct judgement){use && option_has_reference(queue) ? UNDECIDED : verdict, line,
                              text_concat(arena, "gets the queue ", queue)};
}

struct judgement judge_claim(const struct viewpoint *viewpoint, const struct claim *claim,
                             const struct answer *answer)
{
    struct arena *arena = viewpoint->job->arena;
    if (topic_is_of_batch(claim->topic) && batch_is_none(viewpoint->job->platform.batch))
        return (struct judgement){claim->absent ? HOLDS : FAILS, NULL, "has no batch system"};
    if (claim->topic == OF_QUEUE)
        return judge_queue(answer, claim);
    const char *value =
        claim->value ? fill_known(viewpoint, IN_VALUE, claim->value, NULL).text : NULL;
    if (claim->topic == OF_ENVIRONMENT) {
        given_list settings = environment_lines(viewpoint, answer, claim);
        return judge_variable(arena, claim, value, &settings);
    }
    struct uses uses = claim->topic == OF_LAUNCH_OPTION ? known_launch(viewpoint, answer)
                                                        : scheduler_uses(viewpoint, answer);
    return judge_option(arena, claim, value, &uses);
}
