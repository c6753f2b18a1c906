/* The schema, and what is said of a file that breaks it. */
#include "harness/harness.h"

#include <string.h>

struct file_row {
    const char *name;
    const char *content;
    const char *fault; /* as for assert_among_diagnostics, or NULL if the file is valid */
    const char *says;
    size_t size; /* if the content holds a NUL */
};

#define ONE_QUEUE(attributes) BLOCK("kelp", "slurm", QUEUES(QUEUE(attributes, "q")))

static const struct file_row files[] = {
    {"any selector", BATCH_FILE(KELP_BLOCK(WHEN("COMPSET='.*%MMF.*' odd='1'", DIRECTIVE("-x"))))},
    {"a bare block", KELP_BLOCK("")},
    {"no version", TAG("config_batch", KELP_GENERIC(""))},
    {"a time with days", ONE_QUEUE("walltimemax='5-00:00:00'")},
    {"an unnamed queue", BLOCK("kelp", "slurm", QUEUES("<queue/>"))},
    {"only batch_jobs",
     TAG("config_batch",
         "<batch_jobs><job name='a'><template>t</template><prereq>1</prereq></job></batch_jobs>")},
    {"batch_jobs",
     BATCH_FILE(KELP_GENERIC(
         "") "<batch_jobs><job "
             "name='case.run'><template>t</template><prereq>True</prereq></job></batch_jobs>")},

    {"an unknown element", KELP_BLOCK(TAG("batch_sumbit", "x")), "error/schema:2", "batch_submit"},
    {"the wrong order", BLOCK("kelp", "slurm", KELP_QUEUES ONLY("-x")), "error/schema:2",
     "directives"},
    {"a bad number", ONE_QUEUE("nodemax='ten'"), "error/schema:2", "ten"},
    {"a bad time", ONE_QUEUE("walltimemax='2h'"), "error/schema:2", "2h"},
    {"an unknown attribute", ONE_QUEUE("nodesmax='1'"), "error/schema:2", "nodemax"},
    {"no type", "\n<batch_system/>", "error/schema:2", "type"},
    {"mixed arguments", KELP_BLOCK(SUBMIT_ARGS("<arg flag='-a'/>" ARGUMENT("-b"))),
     "error/schema:2", "argument"},
    {"an open tag", KELP_BLOCK("<directives></queues>"), "error/malformed-xml:2", "directives"},
    {"a bad pattern", KELP_BLOCK(WHEN("compset='*MMF*'", DIRECTIVE("-x"))), "error/bad-pattern:2",
     "*MMF*"},
    /* The line is left out: later versions of libxml2 blame the declaration, not the byte. */
    {"a byte outside the declared encoding",
     "<?xml version='1.0' encoding='US-ASCII'?>\n<batch_system type='a'>\n<!-- \x81 "
     "-->\n</batch_system>",
     "error/malformed-xml", "encoding"},

    {"nothing", "", "error/malformed-xml"},
    {"binary", "\0\xff\xfe", "error/malformed-xml", .size = 3},
    {"plain text", "hello", "error/malformed-xml"},
    {"HTML", "<html/>", "error/schema"},
    {"a document type", "<!DOCTYPE a><a/>", "error/doctype"},
};

static void check_file(const void *row)
{
    const struct file_row *given = row;
    batchcfg_file file = {"f.xml", given->content,
                          given->size ? given->size : strlen(given->content)};
    assert_status(batchcfg_validate(&file, diagnostics),
                  given->fault ? BATCHCFG_INVALID : BATCHCFG_OK);
    if (!given->fault) {
        assert_diagnostics("", BATCHCFG_NOTE);
        return;
    }
    assert_among_diagnostics(given->fault);
    assert_holds(diagnostics_text(), TEXTS("f.xml:", given->says));
}

int main(int argc, char **argv)
{
    ADD_ROWS(files, check_file);
    return run_added_tests(argc, argv);
}
