/* The calls that ask a live cluster. */
#include "api/call.h"
#include "cluster/port.h"
#include "cluster/verify.h"

struct init_call {
    const batchcfg_site *site;
    const batchcfg_init_options *options;
};

static void run_init(struct call *call)
{
    const struct init_call *init = call->arguments;
    batchcfg_init_options options;
    require_argument(call, init->site, "site");
    require_options(call, &options, sizeof options, init->options);
    make_port(call->arena, call->findings, init->site, &options, call->result);
}

batchcfg_status batchcfg_init(const batchcfg_site *site, const batchcfg_init_options *options,
                              batchcfg_diagnostics *diagnostics, batchcfg_port **port)
{
    return call_for_result(run_init, &(struct init_call){site, options}, sizeof **port, diagnostics,
                           port);
}

void batchcfg_port_free(batchcfg_port *port)
{
    arena_free_handle(port);
}

struct verify_call {
    struct case_call asked;
    const batchcfg_verify_options *options;
};

static void run_verify(struct call *call)
{
    const struct verify_call *verify = call->arguments;
    struct request *request = request_of_call(call, &verify->asked);
    batchcfg_verify_options options;
    require_options(call, &options, sizeof options, verify->options);
    request->batch_args = options.batch_args;
    struct verifier *verifier =
        verifier_open(call->arena, call->findings, verify->asked.site, request, &options);
    call->keep_on_failure = true;
    verifier_run(verifier, call->result);
}

batchcfg_status batchcfg_verify(const batchcfg_site *site, const batchcfg_case *values,
                                const batchcfg_job_options *job_options,
                                const batchcfg_verify_options *options,
                                batchcfg_diagnostics *diagnostics,
                                batchcfg_verification **verification)
{
    return call_for_result(run_verify, &(struct verify_call){{site, values, job_options}, options},
                           sizeof **verification, diagnostics, verification);
}

void batchcfg_verification_free(batchcfg_verification *verification)
{
    arena_free_handle(verification);
}
