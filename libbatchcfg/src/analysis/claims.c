#include "analysis/claims.h"

#include "resolve/launcher_options.h"
#include "resolve/passing.h"
#include "run/command_line.h"

/* Every case is taken to have these, so a line is not dropped for want of one. */
#define ALWAYS_SET "CASE CASEROOT CHARGE_ACCOUNT JOB_WALLCLOCK_TIME PROJECT"

static struct given as_given(const struct place *at, struct filled filled)
{
    return (struct given){.at = at, .text = filled.text, .unknown = filled.unknown};
}

/* ---- What the scheduler is given ---- */

static void fill_what_is_known(void *context, struct given *given)
{
    const struct viewpoint *viewpoint = context;
    const struct line *line = given->line;
    enum context place = line->kind == ARGUMENT ? IN_ARGUMENT
                         : line->block          ? IN_DIRECTIVE
                                                : IN_SCRIPT;
    struct filled filled = fill_known(viewpoint, place, given->text, line->fallback);
    bool can_be_dropped = given->origin == FROM_ARGUMENT;
    given->text = can_be_dropped && filled.has_empty ? NULL : filled.text;
    given->unknown = filled.unknown;
    FOR_EACH (const char *, name, filled.unknown)
        given->may_be_dropped |= can_be_dropped && !words_hold(ALWAYS_SET, *name);
}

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
    struct option_sources sources = answer_sources(answer);
    struct viewpoint context = *viewpoint;
    sources.fill = fill_what_is_known;
    sources.context = &context;
    given_list lines = scheduler_givens(job, &sources);
    if (answer->head->own.count > 0)
        yield_to_user(job, &lines);
    add_dependency(job, &lines);
    add_mail(job, &lines);
    add_script_arguments(job, &lines);
    return uses_read(job->arena, job->platform.batch->scheduler, lines);
}

/* ---- What the launcher is given ---- */

static void add_part(const struct viewpoint *viewpoint, const struct place *at, const char *text,
                     const char *fallback, given_list *parts)
{
    struct filled filled = fill_known(viewpoint, IN_LAUNCH, text_or(text, ""), fallback);
    if (!text_is_blank(filled.text))
        LIST_PUSH(viewpoint->job->arena, *parts, as_given(at, filled));
}

static struct uses launch_uses(const struct viewpoint *viewpoint, const struct answer *answer)
{
    struct arena *arena = viewpoint->job->arena;
    const struct launcher *launcher = answer->launch.launcher;
    const struct entry *executable = &launcher->executable;
    struct viewpoint launched = *viewpoint;
    launched.settings = answer->launch.settings;
    given_list parts = {0};
    add_part(&launched, executable->at, executable->text, NULL, &parts);
    FOR_EACH (const struct clause *, argument, answer->launch.arguments)
        add_part(&launched, (*argument)->scope.at, (*argument)->text, (*argument)->fallback,
                 &parts);
    if (strstr(text_or(executable->text, ""), "aprun") &&
        !text_equal(launcher->aprun_mode, "ignore")) /* CIME's own code adds arguments */
        LIST_PUSH(arena, parts, (struct given){.at = executable->at, .text = "$APRUN"});
    return launcher_uses(arena, parts);
}

/* ---- What the program is given ---- */

static void add_setting(const struct viewpoint *viewpoint, const struct place *at, const char *name,
                        const char *text, given_list *lines)
{
    struct given line = as_given(at, fill_known(viewpoint, IN_ENVIRONMENT, text, NULL));
    line.name = name;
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
        const char *name = text_equal(setting->source, "sh") ? NULL : setting->name;
        earlier.settings.count = i;
        if (!name || text_equal(name, claim->name))
            add_setting(&earlier, setting->scope.at, name, setting->text, &lines);
    }
    return lines;
}

/* ---- Claims ---- */

const struct scheduler *reader_of_claim(const struct viewpoint *viewpoint,
                                        const struct claim *claim, const struct answer *answer)
{
    return claim->topic == OF_LAUNCH_OPTION ? launch_uses(viewpoint, answer).reader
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
    struct uses uses = claim->topic == OF_LAUNCH_OPTION ? launch_uses(viewpoint, answer)
                                                        : scheduler_uses(viewpoint, answer);
    return judge_option(arena, claim, value, &uses);
}
