/* Lint of a change, of one machine, and of what a case has inherited. */
#include "harness/harness.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BATCH "site/config_batch.xml"
#define MACHINES "site/config_machines.xml"
#define OLD_SLIP ONLY("--hodl")
#define NEW_SLIP ONLY("--nicee")
#define WORK QUEUES(QUEUE("default='true' walltimemax='01:00:00'", "work"))
#define GENERIC(content)                                                                           \
    KELP_GENERIC(SUBMIT_ARGS(ARGUMENT("-p $JOB_QUEUE") ARGUMENT("-t $JOB_WALLCLOCK_TIME"))         \
                     ONLY("-n {{ total_tasks }}") content)
#define OF(machine, content) BLOCK(machine, "slurm", content WORK)
#define FILE_OF(blocks) BATCH_FILE(GENERIC("") blocks)
#define DESCRIBED(name) MACHINE(name, KELP_FIELDS("slurm") TAG("mpirun", TAG("executable", "srun")))
#define WITH_QUEUES(queues) FILE_OF(BLOCK("kelp", "slurm", QUEUES(queues)))
#define SHORT(limits) QUEUE("default='true' strict='true' walltimemax='01:00:00' " limits, "short")
#define LONG(limits) QUEUE("strict='true' walltimemax='12:00:00' " limits, "long")
#define INCLUDE(href) "<xi:include xmlns:xi='http://www.w3.org/2001/XInclude' href='" href "'/>"

struct since_row {
    const char *name;
    const char *const *before; /* TEXTS(path, content, ...) */
    const char *const *after;  /* likewise, and the first is the file that is linted */
    const char *diagnostics;
    size_t old_count;
};

static const struct since_row changes[] = {
    {"a sound edit", TEXTS(BATCH, FILE_OF(OF("kelp", OLD_SLIP))),
     TEXTS(BATCH, FILE_OF(OF("kelp", ONLY("-H") OLD_SLIP))), "", 1},
    {"a slip beside an old one of the same rule", TEXTS(BATCH, FILE_OF(OF("kelp", OLD_SLIP))),
     TEXTS(BATCH, FILE_OF(OF("kelp", NEW_SLIP "\n" OLD_SLIP))), "unknown-option:8", 1},
    {"one slip for another", TEXTS(BATCH, FILE_OF(OF("kelp", OLD_SLIP))),
     TEXTS(BATCH, FILE_OF(OF("kelp", NEW_SLIP))), "unknown-option", 0},
    {"the same slip on another machine", TEXTS(BATCH, FILE_OF(OF("kelp", OLD_SLIP) OF("wren", ""))),
     TEXTS(BATCH, FILE_OF(OF("kelp", "") OF("wren", OLD_SLIP))), "unknown-option", 0},
    {"a copied block", TEXTS(BATCH, FILE_OF(OF("kelp", OLD_SLIP))),
     TEXTS(BATCH, FILE_OF(OF("wren", OLD_SLIP) OF("kelp", OLD_SLIP))), "unknown-option:8", 1},
    {"moved and indented, with a line in its message",
     TEXTS(BATCH, FILE_OF(OF("kelp", ONLY("--qos=a") ONLY("--qos=b")) OF("wren", ""))),
     TEXTS(BATCH,
           FILE_OF(OF("wren", "") OF("kelp", "\n\t" ONLY("--qos=a") "\n\t" ONLY(" --qos=b")))),
     "", 1},
    {"moved into a file of its own", TEXTS(BATCH, FILE_OF(OF("kelp", OLD_SLIP))),
     TEXTS("site/kelp.inc", OF("kelp", OLD_SLIP), BATCH, FILE_OF(INCLUDE("kelp.inc"))), "", 1},
    {"a renamed machine", TEXTS(BATCH, FILE_OF(OF("kelp", OLD_SLIP))),
     TEXTS(BATCH, FILE_OF(OF("wren", OLD_SLIP))), "", 1},
    {"a hole that new limits narrow",
     TEXTS(BATCH, WITH_QUEUES(SHORT("nodemax='63'") LONG("nodemin='64'"))),
     TEXTS(BATCH, WITH_QUEUES(SHORT("nodemax='1'") LONG("nodemin='2'"))), "", 1},
    {"a finding that lands in another file",
     TEXTS(MACHINES, MACHINES_FILE(DESCRIBED("kelp") DESCRIBED("wren")), BATCH,
           FILE_OF(OF("kelp", OLD_SLIP) OF("wren", ""))),
     TEXTS(MACHINES, MACHINES_FILE(DESCRIBED("kelp"))), "orphaned-block", 1},
    {"a warning that becomes an error",
     TEXTS(MACHINES, MACHINES_FILE(DESCRIBED("kelp")), BATCH,
           FILE_OF(OF("kelp", "") OF("wren", OLD_SLIP))),
     TEXTS(MACHINES, MACHINES_FILE(DESCRIBED("kelp") DESCRIBED("wren"))), "error/unknown-option",
     0},
    {"a new file", NULL, TEXTS(BATCH, FILE_OF(OF("kelp", OLD_SLIP))), "unknown-option", 0},
    {"another machine's old fault", TEXTS(BATCH, FILE_OF(OF("kelp", "") OF("wren", "<odd/>"))),
     TEXTS(BATCH, FILE_OF(OF("kelp", ONLY("-H")) OF("wren", "<odd/>"))), "", 1},
    {"an edit to a file that is still malformed", TEXTS(BATCH, FILE_OF(OF("kelp", "<odd>"))),
     TEXTS(BATCH, FILE_OF(OF("kelp", "<odd>" NEW_SLIP))), "malformed-xml", 0},
    {"the mending of a malformed file", TEXTS(BATCH, FILE_OF(OF("kelp", "<odd>\n" OLD_SLIP "\n"))),
     TEXTS(BATCH, FILE_OF(OF("kelp", NEW_SLIP "\n" OLD_SLIP "\n"))), "unknown-option:8", 1},
};

/* The earlier version of site/ is in old/site/. */
static batchcfg_entry read_earlier(void *here, const char *path, batchcfg_content *content)
{
    if (strcmp(path, text("%s/site", (const char *)here)) != 0)
        return BATCHCFG_ON_DISK;
    batchcfg_content_add(content, "old/site", strlen("old/site"));
    return BATCHCFG_LINK;
}

static void check_since(const void *entry)
{
    const struct since_row *row = entry;
    for (const char *const *pair = row->before; pair && *pair; pair += 2)
        write_file(text("old/%s", pair[0]), pair[1]);
    write_files(row->before);
    write_files(row->after);
    size_t old_count = 0;
    lint_path(row->after[0], (batchcfg_lint_options){.since = read_earlier,
                                                     .context = keep(getcwd(NULL, 0), free),
                                                     .old_count = &old_count});
    assert_diagnostics(row->diagnostics, BATCHCFG_WARNING);
    assert_int_equal(old_count, row->old_count);
}

static void a_checkout_cannot_lose_its_batch_file(void)
{
    const char *machines = MACHINES_FILE(DESCRIBED("kelp"));
    write_files(TEXTS("old/site/cime_config/machines/config_batch.xml", FILE_OF(OF("kelp", "")),
                      "old/site/cime_config/machines/config_machines.xml", machines,
                      "site/cime_config/machines/config_machines.xml", machines));
    lint_path(
        "site/cime_config/machines",
        (batchcfg_lint_options){.since = read_earlier, .context = keep(getcwd(NULL, 0), free)});
    assert_holds(diagnostics_text(), TEXTS("config_batch.xml is gone"));
}

/* ---- One machine ---- */

static void assert_machine_meets(const char *machine, const char *expected)
{
    lint_path("site", (batchcfg_lint_options){.machine = machine});
    assert_diagnostics(expected, BATCHCFG_WARNING);
}

static void a_machine_meets_its_own_blocks_and_the_generic_one(void)
{
    write_files(TEXTS(BATCH,
                      BATCH_FILE(GENERIC(OLD_SLIP WHEN("queue='other'", DIRECTIVE("-H")))
                                     OF("kelp", "") OF("wren", NEW_SLIP) OF("lark", "<odd/>")),
                      MACHINES,
                      MACHINES_FILE(DESCRIBED("kelp") DESCRIBED("wren") DESCRIBED("bare")),
                      "site/gull/config_batch.xml", "<malformed"));
    assert_machine_meets("kelp", "unknown-option");
    assert_machine_meets("wren", "unknown-option unknown-option");
    assert_machine_meets("lark", "schema orphaned-block");
    assert_machine_meets("gull", "malformed-xml");
    assert_machine_meets("wern", "unknown-machine");
    assert_holds(diagnostics_text(), TEXTS("did you mean 'wren'"));
}

static void a_port_with_machine_folders_may_change_a_machine_of_the_model(void)
{
    write_files(TEXTS(BATCH, BATCH_FILE(OF("derecho", "")), "site/wren/config_batch.xml",
                      OF("wren", ""), "site/wren/config_machines.xml", DESCRIBED("wren")));
    assert_status(lint_path("site", (batchcfg_lint_options){0}), BATCHCFG_OK);
}

/* ---- A case ---- */

static void copy_case(const char *old, const char *replacement)
{
    char **names = words_of("batch build case mach_pes mach_specific run workflow");
    for (; *names; names++)
        write_file(text("case/env_%s.xml", *names),
                   read_file(text(SOURCE_ROOT "/tests/fixtures/case/env_%s.xml", *names), NULL));
    write_file("case/env_batch.xml",
               replaced(read_file("case/env_batch.xml", NULL), old, replacement));
}

static void a_case_says_what_it_has_inherited(void)
{
    copy_case("<queues>", OLD_SLIP "\n" NEW_SLIP "<queues>");
    lint_path("case", (batchcfg_lint_options){0});
    assert_holds(diagnostics_text(), TEXTS("inherited from the model's files, unless"));

    write_file(BATCH, FILE_OF(OF("kelp", OLD_SLIP)));
    lint_path("case", (batchcfg_lint_options){.machines_dir = "site"});
    for (size_t i = 0; i < batchcfg_diagnostics_count(diagnostics); i++) {
        const char *message = batchcfg_diagnostics_get(diagnostics, i)->message;
        assert_int_equal(strstr(message, "(inherited from the model's " BATCH ":8)") != NULL,
                         strstr(message, "--hodl") != NULL);
    }
    assert_holds(diagnostics_text(), TEXTS("--hodl", "--nicee"));
}

int main(int argc, char **argv)
{
    ADD_ROWS(changes, check_since);
    ADD_TEST(a_checkout_cannot_lose_its_batch_file);
    ADD_TEST(a_machine_meets_its_own_blocks_and_the_generic_one);
    ADD_TEST(a_port_with_machine_folders_may_change_a_machine_of_the_model);
    ADD_TEST(a_case_says_what_it_has_inherited);
    return run_added_tests(argc, argv);
}
