/* The calls that make a job's launch line and script, and submit it. */
#include "api/call.h"
#include "base/files.h"
#include "job/lines.h"
#include "job/passing.h"
#include "job/resolver.h"
#include "run/launch.h"
#include "run/script.h"
#include "run/submit.h"

static void make_launcher(struct call *call)
{
    const struct case_call *arguments = call->arguments;
    struct job *job =
        job_open(call->arena, call->findings, arguments->site, request_of_call(call, arguments));
    job_launch(job, call->result);
    job_check_launch(job);
    job_finish(job, job_launch_command);
}

batchcfg_status batchcfg_launch(const batchcfg_site *site, const batchcfg_case *values,
                                const batchcfg_job_options *options,
                                batchcfg_diagnostics *diagnostics, batchcfg_launcher **launcher)
{
    return call_for_result(make_launcher, &(struct case_call){site, values, options},
                           sizeof **launcher, diagnostics, launcher);
}

void batchcfg_launcher_free(batchcfg_launcher *launcher)
{
    arena_free_handle(launcher);
}

struct script_call {
    struct case_call of_case;
    const batchcfg_file *template_file;
};

/* The template is read here and now, since a pipe can be read only once. */
static struct request *request_to_act(struct call *call, const struct case_call *arguments,
                                      const batchcfg_file *template_file)
{
    require_files(call, template_file, template_file != NULL, "template_file");
    struct request *request = request_of_call(call, arguments);
    request->acting = true;
    if (template_file)
        request->template_file = file_read(call->arena, call->findings, template_file);
    return request;
}

static void make_script(struct call *call)
{
    const struct script_call *arguments = call->arguments;
    const batchcfg_file *template_file = arguments->template_file;
    struct job *job = job_open(call->arena, call->findings, arguments->of_case.site,
                               request_to_act(call, &arguments->of_case, template_file));
    batchcfg_script *script = call->result;
    check_project(job);
    check_passing(job);
    script->job = text_copy(job->arena, job->spec->name);
    script->name = job_script_name(job);
    script->text = job_whole_script(job);
    script->template_path =
        text_copy(job->arena, template_file ? template_file->path : template_path(job));
    job_check_launch(job);
    job_finish(job, job_whole_script);
}

batchcfg_status batchcfg_script_render(const batchcfg_site *site, const batchcfg_case *values,
                                       const batchcfg_job_options *options,
                                       const batchcfg_file *template_file,
                                       batchcfg_diagnostics *diagnostics, batchcfg_script **script)
{
    return call_for_result(make_script,
                           &(struct script_call){{site, values, options}, template_file},
                           sizeof **script, diagnostics, script);
}

void batchcfg_script_free(batchcfg_script *script)
{
    arena_free_handle(script);
}

struct submit_call {
    struct case_call of_case;
    const batchcfg_submit_options *options;
};

static void make_submission(struct call *call)
{
    const struct submit_call *arguments = call->arguments;
    batchcfg_submit_options options;
    require_options(call, &options, sizeof options, arguments->options);
    struct request *request = request_to_act(call, &arguments->of_case, options.template_file);
    request->batch_args = options.batch_args;
    request->submitting = true;
    struct job *job = job_open(call->arena, call->findings, arguments->of_case.site, request);
    call->keep_on_failure = true;
    submit_workflow(job, &options, call->result);
}

batchcfg_status batchcfg_submit(const batchcfg_site *site, const batchcfg_case *values,
                                const batchcfg_job_options *job_options,
                                const batchcfg_submit_options *options,
                                batchcfg_diagnostics *diagnostics, batchcfg_submission **submission)
{
    return call_for_result(make_submission,
                           &(struct submit_call){{site, values, job_options}, options},
                           sizeof **submission, diagnostics, submission);
}

void batchcfg_submission_free(batchcfg_submission *submission)
{
    arena_free_handle(submission);
}
