/* A host that uses libxml2 itself keeps its handlers, and hears nothing of our files. */
#include "calls.h"

#include "xml/libxml.h"

#include <libxml/globals.h>
#include <string.h>

static struct {
    int generic;
    int structured;
    int loads;
} heard;

static void on_generic_error(void *count, const char *format, ...)
{
    (void)format;
    ++*(int *)count;
}

static void on_structured_error(void *count, libxml_error error)
{
    (void)error;
    ++*(int *)count;
}

static xmlParserInput *on_load(const char *url, const char *id, xmlParserCtxt *parser)
{
    (void)url, (void)id, (void)parser;
    heard.loads++;
    return NULL;
}

static int install_handlers(void **state)
{
    memset(&heard, 0, sizeof heard);
    xmlSetGenericErrorFunc(&heard.generic, on_generic_error);
    xmlSetStructuredErrorFunc(&heard.structured, on_structured_error);
    xmlSetExternalEntityLoader(on_load);
    return inputs_set_up(state);
}

static void parse_a_malformed_file_as_the_host(void)
{
    assert_null(xmlReadMemory("<a>", (int)strlen("<a>"), NULL, NULL, 0));
}

static void assert_handlers_are_unused_and_in_place(void)
{
    assert_int_equal(heard.generic + heard.structured + heard.loads, 0);
    assert_true(xmlGetExternalEntityLoader() == on_load);
    parse_a_malformed_file_as_the_host();
    assert_true(heard.structured > 0);
    xmlSetStructuredErrorFunc(NULL, NULL);
    parse_a_malformed_file_as_the_host();
    assert_true(heard.generic > 0);
}

static void handlers_survive_every_call(void **state)
{
    for (const struct call *call = calls; call < calls + call_count; call++)
        assert_int_equal(call_make(call, *state), call->expected);
    assert_handlers_are_unused_and_in_place();
}

static void faults_in_our_files_are_ours_to_report(void **state)
{
    (void)state;
    static const char *const files[] = {
        " ",
        "not XML",
        "<config_batch>&nothing;</config_batch>",
        "<config_batch a='1' a='2'/>",
        "<x:config_batch/>",
        "<config_batch xmlns='relative'/>",
        "<?xml version='9'?><config_batch/>",
        "<config_batch>\xff</config_batch>",
        "<?xml version='1.0' encoding='no-such'?><config_batch/>",
        "<?xml version='1.0' encoding='UTF-16'?><config_batch/>",
        "<!DOCTYPE a SYSTEM 'a.dtd'><a/>",
        "<batch_system type='slurm'><queues><queue nodemax='x'/></queues></batch_system>",
    };
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        batchcfg_file file = text_file(files[i]);
        batchcfg_diagnostics *diagnostics = batchcfg_diagnostics_new();
        assert_int_equal(batchcfg_validate(&file, diagnostics), BATCHCFG_INVALID);
        assert_true(batchcfg_diagnostics_count(diagnostics) > 0);
        batchcfg_diagnostics_free(diagnostics);
    }
    assert_handlers_are_unused_and_in_place();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(handlers_survive_every_call, install_handlers,
                                        inputs_tear_down),
        cmocka_unit_test_setup_teardown(faults_in_our_files_are_ours_to_report, install_handlers,
                                        inputs_tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
