/* What a checkout's own CIME refuses, by the schemas of the model in tests/fixtures/checkout. */
#include "harness/harness.h"

#include <string.h>

#define INDEX "cime_config/config_files.xml"
#define SCHEMAS "cime_config/schemas/"
#define TOP "cime_config/machines/"
#define USER HOME ".cime/"
#define BATCH "config_batch.xml"
#define MACHINES "config_machines.xml"

/* Each part of a machine is on a line of its own, from the one after its tag. */
#define SYSTEM "<OS>LINUX</OS>\n"
#define LISTS "<COMPILERS>gnu</COMPILERS><MPILIBS>openmpi</MPILIBS>\n"
#define NODES                                                                                      \
    "<BATCH_SYSTEM>slurm</BATCH_SYSTEM><MAX_TASKS_PER_NODE>16</MAX_TASKS_PER_NODE>"                \
    "<MAX_MPITASKS_PER_NODE>8</MAX_MPITASKS_PER_NODE>\n"
#define SOUND(name) MACHINE(name, SYSTEM LISTS NODES)
#define NO_SYSTEM(name) MACHINE(name, LISTS NODES)
#define SUFFIX "<default_run_suffix/>"
#define VERSIONED(version, content) "<config_machines " version ">" content "</config_machines>"
#define MODEL(machines) TOP MACHINES, VERSIONED("version='2.0'", machines SUFFIX)
#define KELP(fields) MODEL(MACHINE("kelp", fields))
#define VERSION_3 TOP MACHINES, VERSIONED("version='3.0'", SUFFIX)

#define GENERIC                                                                                    \
    "<batch_system type='slurm'><batch_directive>#SBATCH</batch_directive></batch_system>"
#define BY_COMPSET(machine)                                                                        \
    BLOCK(machine, "slurm", WHEN("COMPSET='.*'", DIRECTIVE("-x")) KELP_QUEUES)
#define INCLUDE(href) "<xi:include xmlns:xi='http://www.w3.org/2001/XInclude' href='" href "'/>"
#define SCHEMA(content)                                                                            \
    "<xs:schema xmlns:xs='http://www.w3.org/2001/XMLSchema'>" content "</xs:schema>"
#define UNUSABLE "warning/schema", "machines.xsd cannot be used"

static void copy_checkout(void)
{
    static const char *const files[] = {
        INDEX,
        TOP BATCH,
        TOP MACHINES,
        SCHEMAS "batch.xsd",
        SCHEMAS "common.xsd",
        SCHEMAS "machines.xsd",
        SCHEMAS "workflow.xsd",
    };
    for (size_t i = 0; i < COUNT_OF(files); i++)
        write_file(files[i],
                   read_file(text(SOURCE_ROOT "/tests/fixtures/checkout/%s", files[i]), NULL));
    write_file(SCHEMAS "machines-3.xsd",
               replaced(read_file(SCHEMAS "machines.xsd", NULL), "ref=\"machine\"",
                        "ref='machine' minOccurs='0'"));
}

struct row {
    const char *name;
    const char *const *files; /* of which the last is the one that is linted and validated */
    const char *fault;        /* as for assert_among_diagnostics, or NULL */
    const char *says;
    bool spares_kelp; /* the fault does not stop a case on kelp */
};

static const struct row rows[] = {
    {"a sound file", TEXTS(KELP(SYSTEM LISTS NODES))},
    {"an element that only this CIME has", TEXTS(KELP(SYSTEM LISTS NODES "<TIDE_TABLE/>"))},
    {"a missing element", TEXTS(KELP(LISTS NODES)), "error/schema:2", "<machine> lacks <OS>"},
    {"one at the end", TEXTS(KELP(SYSTEM LISTS)), "error/schema:1", "lacks <BATCH_SYSTEM>"},
    {"an element too early", TEXTS(KELP(TAG("PROJECT", "p") SYSTEM LISTS NODES)), "error/schema:2",
     "move it after <MPILIBS>, which is at line 3"},
    {"an element too late", TEXTS(KELP(SYSTEM LISTS NODES TAG("PROJECT", "p"))), "error/schema:5",
     "move it before <BATCH_SYSTEM>, which is at line 4"},
    {"an element twice", TEXTS(KELP(SYSTEM SYSTEM LISTS NODES)), "error/schema:3", "only one <OS>"},
    {"a slip among the modules",
     TEXTS(KELP(SYSTEM LISTS NODES "<module_system type='a'><comand/></module_system>")),
     "error/schema:5", "did you mean 'command'?"},
    {"a missing attribute",
     TEXTS(KELP(SYSTEM LISTS NODES "<module_system><command/></module_system>")), "error/schema:5",
     "needs the attribute 'type'"},
    {"a value of the wrong type", TEXTS(KELP(SYSTEM LISTS TAG("PROJECT", "123") NODES)),
     "error/schema:4", "starts with a letter"},
    {"an empty value", TEXTS(KELP("<OS/>" LISTS NODES)), "error/schema:2", "<OS> cannot be empty"},
    {"an element in a value", TEXTS(KELP(TAG("OS", "a<b/>") LISTS NODES)), "error/schema:2",
     "<OS> cannot hold <b>"},
    {"stray text", TEXTS(KELP(SYSTEM "oops" LISTS NODES)), "error/schema:1", "the text 'oops'"},
    {"an element of another version", TEXTS(KELP(SYSTEM LISTS NODES TAG("MAX_GPUS_PER_NODE", "4"))),
     "error/schema:5", "only other versions of CIME have MAX_GPUS_PER_NODE"},
    {"another machine is left to lint", TEXTS(MODEL(NO_SYSTEM("wren") SOUND("kelp"))),
     "error/schema:2", "lacks <OS>", true},
    {"an included machine comes before the suffix",
     TEXTS(TOP "more.xml", SOUND("kelp"), MODEL(SOUND("wren") INCLUDE("more.xml")))},
    {"no suffix", TEXTS(TOP MACHINES, VERSIONED("version='2.0'", SOUND("kelp"))), "error/schema:1",
     "lacks <default_run_suffix>"},
    {"a version that has no schema", TEXTS(TOP MACHINES, MACHINES_FILE(SOUND("kelp") SUFFIX)),
     "error/schema:1", "no schema for version 1.0"},
    {"with one schema for all versions, version 1 is not validated",
     TEXTS(INDEX,
           TAG("entry_id", "<entry id='MACHINES_SPEC_FILE'>" TAG(
                               "schema", "$SRCROOT/" SCHEMAS "machines.xsd") "</entry>"),
           TOP MACHINES, MACHINES_FILE(MACHINE("kelp", NODES LISTS "<ODD/>")))},

    {"the user's machines go by the model's version",
     TEXTS(USER MACHINES, MACHINES_FILE(NO_SYSTEM("wren"))), "error/schema:2", "lacks <OS>"},
    {"the user's sound machine", TEXTS(USER MACHINES, MACHINES_FILE(SOUND("wren")))},
    {"a second suffix", TEXTS(USER MACHINES, MACHINES_FILE(SOUND("wren") SUFFIX)), "error/schema:7",
     "a second <default_run_suffix>"},
    {"a second kelp", TEXTS(USER MACHINES, MACHINES_FILE(SOUND("kelp"))), "error/schema:1",
     "a second machine named kelp"},
    {"a second of another machine",
     TEXTS(MODEL(SOUND("kelp") SOUND("wren")), USER MACHINES, MACHINES_FILE(SOUND("wren"))),
     "error/schema:1", "a second machine named wren", true},
    {"a machine in our own format is not for CIME",
     TEXTS(USER "wren/" MACHINES, "<machine MACH='wren' format='1'/>")},

    {"a machine's folder", TEXTS(VERSION_3, TOP "kelp/" MACHINES, NO_SYSTEM("kelp")),
     "error/schema:2", "lacks <OS>"},
    {"another machine's folder",
     TEXTS(VERSION_3, TOP "kelp/" MACHINES, SOUND("kelp"), TOP "wren/" MACHINES, NO_SYSTEM("wren")),
     "error/schema:2", "lacks <OS>", true},
    {"the user's folder hides the model's",
     TEXTS(VERSION_3, USER "kelp/" MACHINES, SOUND("kelp"), TOP "kelp/" MACHINES,
           NO_SYSTEM("kelp")),
     "error/schema:2", "lacks <OS>", true},
    {"and is no second machine",
     TEXTS(VERSION_3, TOP "kelp/" MACHINES, SOUND("kelp"), USER "kelp/" MACHINES, SOUND("kelp"))},
    {"a host pattern in a machine of version 3",
     TEXTS(VERSION_3, TOP "kelp/" MACHINES,
           MACHINE("kelp", TAG("NODENAME_REGEX", "k") SYSTEM LISTS NODES)),
     "error/schema:2", "goes at the top"},

    {"a selector that is too new", TEXTS(TOP BATCH, BATCH_FILE(GENERIC BY_COMPSET("kelp"))),
     "error/schema:3:13", "too old for the selector COMPSET"},
    {"any block of the model's stops every machine",
     TEXTS(TOP BATCH, BATCH_FILE(GENERIC BY_COMPSET("wren") KELP_BLOCK(""))), "error/schema:3",
     "selects only on queue"},
    {"a slip is no new selector",
     TEXTS(TOP BATCH, BATCH_FILE(GENERIC KELP_BLOCK(WHEN("qeue='normal'", DIRECTIVE("-x"))))),
     "error/schema:3", "did you mean 'queue'?"},
    {"without a version, only the case's blocks count",
     TEXTS(TOP BATCH, TAG("config_batch", GENERIC BY_COMPSET("wren") KELP_BLOCK(""))),
     "error/schema:2", "COMPSET", true},
    {"the user's block is validated in the case", TEXTS(USER BATCH, BY_COMPSET("kelp")),
     "error/schema:2", "too old"},
    {"and so is its order", TEXTS(USER BATCH, BLOCK("kelp", "slurm", KELP_QUEUES ONLY("-x"))),
     "error/schema:2", "<directives> is out of order"},
    {"a block that is replaced never gets there",
     TEXTS(USER BATCH, TAG("config_batch", BY_COMPSET("kelp") KELP_BLOCK("")))},
    {"a block in a machine's folder", TEXTS(TOP "kelp/" BATCH, BY_COMPSET("kelp")),
     "error/schema:2", "too old"},

    {"the model's workflow",
     TEXTS(TOP "config_workflow.xml",
           "<config_workflow version='2.0'><workflow_jobs id='default'><job name='case.run'/>"
           "</workflow_jobs>\n<job/></config_workflow>"),
     "error/schema:2", "cannot hold <job>"},
    {"the user's workflow is never validated",
     TEXTS(USER "config_workflow.xml", "<config_workflow version='2.0'><job/></config_workflow>")},
};

static size_t count_schema_findings(void)
{
    size_t count = 0;
    for (size_t i = 0; i < batchcfg_diagnostics_count(diagnostics); i++)
        count += strcmp(batchcfg_diagnostics_get(diagnostics, i)->rule, "schema") == 0;
    return count;
}

static void assert_fault(const char *fault, const char *says)
{
    if (fault) {
        assert_among_diagnostics(fault);
        assert_holds(diagnostics_text(), TEXTS(says));
    }
    if (count_schema_findings() != (fault != NULL))
        fail_msg("%s", diagnostics_text());
    forget_diagnostics();
}

static batchcfg_status resolve_on_kelp(const batchcfg_site *site)
{
    batchcfg_plan *plan = NULL;
    batchcfg_status status =
        batchcfg_resolve(site, case_of("MACH=kelp JOB_PRIORITY=low"), NULL, diagnostics, &plan);
    batchcfg_plan_free(plan);
    return status;
}

static batchcfg_status validate_path(const char *path, const char *srcroot)
{
    batchcfg_site_options options = BATCHCFG_SITE_OPTIONS_INIT;
    options.srcroot = srcroot;
    return batchcfg_validate_files(&(batchcfg_file){.path = path}, path != NULL, &options,
                                   diagnostics);
}

static void check_row(const void *entry)
{
    const struct row *row = entry;
    const char *path = NULL;
    for (const char *const *pair = row->files; *pair; pair += 2)
        path = *pair;
    copy_checkout();
    write_files(row->files);

    const batchcfg_site *site = load_site((batchcfg_site_options){.srcroot = "."});
    const char *stop = row->spares_kelp ? NULL : row->fault;
    for (int round = 0; round < 2; round++) { /* the site remembers a machine that is accepted */
        assert_status(resolve_on_kelp(site), stop ? BATCHCFG_INVALID : BATCHCFG_OK);
        assert_fault(stop, row->says);
    }
    /* A file in the checkout finds it by itself. */
    const char *srcroot = path && strstr(path, USER) ? "." : NULL;
    lint_path(path, (batchcfg_lint_options){.srcroot = srcroot});
    assert_fault(row->fault, row->says);
    assert_status(validate_path(path, srcroot), row->fault ? BATCHCFG_INVALID : BATCHCFG_OK);
    assert_fault(row->fault, row->says);
}

/* ---- A schema is not trusted ---- */

struct schema_row {
    const char *name;
    const char *schema;
    const char *fault;
    const char *says;
};

#define TWICE(name, inner)                                                                         \
    "<xs:group name='" name "'><xs:sequence><xs:group ref=' " inner "'/><xs:group ref='" inner     \
    "'/></xs:sequence></xs:group>"
#define ANY_FILE "<xs:element name='config_machines'/>"

static const struct schema_row schemas[] = {
    {"malformed", "<secret></xs:schema>", UNUSABLE},
    {"not a schema", "<secret/>", UNUSABLE},
    {"unsound", SCHEMA("<xs:element name='a' type='secret'/>"), UNUSABLE},
    {"an entity", "<!DOCTYPE a [<!ENTITY b SYSTEM 'common.xsd'>]>" SCHEMA(ANY_FILE), UNUSABLE},
    {"an include that is no file",
     SCHEMA("<xs:include schemaLocation='file:common.xsd'/>" ANY_FILE), UNUSABLE},
    {"an import", SCHEMA("<xs:import schemaLocation='common.xsd'/>" ANY_FILE), UNUSABLE},
    {"a redefinition", SCHEMA("<xs:redefine schemaLocation='common.xsd'/>" ANY_FILE), UNUSABLE},
    {"a counted group",
     SCHEMA("<xs:complexType name='a'><xs:sequence maxOccurs='9'/></xs:complexType>" ANY_FILE),
     UNUSABLE},
    {"a group without end", SCHEMA(TWICE("a", "a") ANY_FILE), UNUSABLE},
    {"groups that multiply",
     SCHEMA(TWICE("a", "b") TWICE("b", "c") TWICE("c", "d") TWICE("d", "e") TWICE("e", "f")
                TWICE("f", "g") TWICE("g", "h")
                    TWICE("h", "i") "<xs:group name='i'><xs:sequence/></xs:group>" ANY_FILE),
     UNUSABLE},
    {"a file that includes itself",
     SCHEMA("<xs:include schemaLocation='./machines.xsd'/>" ANY_FILE)},
    {"no prefix",
     "<schema xmlns='http://www.w3.org/2001/XMLSchema'><element name='config_machines'>"
     "<complexType><sequence><any processContents='skip' maxOccurs='unbounded'/></sequence>"
     "<attribute name='version' type='integer'/></complexType></element></schema>",
     "error/schema:1", "version=\"2.0\" is not valid"},
    {"a pattern is not compiled",
     SCHEMA("<xs:simpleType name='a'><xs:restriction base='xs:string'><xs:pattern value='('/>"
            "</xs:restriction></xs:simpleType>" ANY_FILE)},
};

static void check_schema(const void *entry)
{
    const struct schema_row *row = entry;
    copy_checkout();
    write_file(SCHEMAS "machines.xsd", row->schema);
    const batchcfg_site *site = load_site((batchcfg_site_options){.srcroot = "."});
    bool stops = row->fault && strstr(row->fault, "error");
    for (int round = 0; round < 2; round++) {
        assert_status(resolve_on_kelp(site), stops ? BATCHCFG_INVALID : BATCHCFG_OK);
        assert_null(strstr(diagnostics_text(), "secret"));
        assert_fault(row->fault, row->says);
    }
}

static batchcfg_entry read_looser_include(void *context, const char *path,
                                          batchcfg_content *content)
{
    const char *looser = context;
    if (!strstr(path, "/common.xsd"))
        return BATCHCFG_ON_DISK;
    batchcfg_content_add(content, looser, strlen(looser));
    return BATCHCFG_FILE;
}

static void schemas_come_through_the_reader(void)
{
    char looser[] = SCHEMA("<xs:attribute name='version'/><xs:attribute name='MACH'/>");
    copy_checkout();
    write_files(TEXTS(USER MACHINES, MACHINES_FILE(SOUND("1st"))));
    batchcfg_site_options options = {.srcroot = "."};
    assert_status(resolve_on_kelp(load_site(options)), BATCHCFG_INVALID);
    assert_fault("error/schema:1", "MACH=\"1st\" is not valid");
    options.reader = read_looser_include;
    options.context = looser;
    assert_status(resolve_on_kelp(load_site(options)), BATCHCFG_OK);
}

/* ---- Other ways in ---- */

static void a_named_file_is_held_but_may_replace_a_machine(void)
{
    copy_checkout();
    batchcfg_file file = file_of("mine.xml", MACHINES_FILE(SOUND("kelp") SUFFIX));
    batchcfg_site_options options = {.srcroot = ".", .files = &file, .file_count = 1};
    assert_status(resolve_on_kelp(load_site(options)), BATCHCFG_OK);
    file = file_of("mine.xml", BY_COMPSET("kelp"));
    assert_status(resolve_on_kelp(load_site(options)), BATCHCFG_INVALID);
    assert_fault("error/schema:2", "too old");
    options = (batchcfg_site_options){.srcroot = ".", .overlays = &file, .overlay_count = 1};
    assert_status(resolve_on_kelp(load_site(options)), BATCHCFG_OK);
}

static void a_loaded_site_is_linted_whole(void)
{
    copy_checkout();
    write_files(TEXTS(MODEL(NO_SYSTEM("wren") SOUND("kelp"))));
    const batchcfg_site *site = load_site((batchcfg_site_options){.srcroot = "."});
    batchcfg_lint_options options = BATCHCFG_LINT_OPTIONS_INIT;
    batchcfg_lint_site(site, &options, diagnostics);
    assert_fault("error/schema:2", "lacks <OS>");
    options.machine = "kelp";
    batchcfg_lint_site(site, &options, diagnostics);
    assert_fault(NULL, NULL);
}

static void validate_takes_folders(void)
{
    copy_checkout();
    assert_status(validate_path(".", NULL), BATCHCFG_OK);
    assert_status(validate_path(SOURCE_ROOT "/tests/fixtures/case", NULL), BATCHCFG_OK);
    write_files(TEXTS(USER BATCH, BY_COMPSET("kelp"), TOP "kelp/" BATCH, BY_COMPSET("kelp")));
    assert_status(validate_path(USER, NULL), BATCHCFG_OK);
    const char *const asked[][2] = {{".", NULL}, {TOP, NULL}, {NULL, "."}, {USER, "."}};
    for (size_t i = 0; i < COUNT_OF(asked); i++) {
        assert_status(validate_path(asked[i][0], asked[i][1]), BATCHCFG_INVALID);
        assert_fault("error/schema:2", "too old");
    }
    assert_status(validate_path(SCHEMAS, NULL), BATCHCFG_IO);
}

/* ---- With no checkout at hand ---- */

#define ALONE(fields) TEXTS(MACHINES, VERSIONED("version='2.0'", MACHINE("kelp", fields)))

static const struct row lone_files[] = {
    {"sound", ALONE(SYSTEM LISTS NODES)},
    {"nothing need be there", ALONE(LISTS)},
    {"the order", ALONE(SYSTEM LISTS NODES TAG("PROJECT", "p")), "error/schema:5", "out of order"},
    {"a name", ALONE(TAG("Os", "a")), "error/schema:2", "did you mean 'OS'?"},
    {"a name among the modules", ALONE(TAG("module_system", TAG("modules", "<comand/>"))),
     "error/schema:2", "did you mean 'command'?"},
    {"a model's file of version 1 has any order",
     TEXTS(MACHINES, MACHINES_FILE(MACHINE("kelp", NODES LISTS)))},
    {"the user's does not", TEXTS(USER MACHINES, MACHINES_FILE(MACHINE("kelp", NODES LISTS))),
     "error/schema:3", "out of order"},
    {"every model has a suffix", TEXTS(USER MACHINES, MACHINES_FILE(SOUND("kelp") SUFFIX)),
     "error/schema:7", "in the model's own file"},
};

static void check_lone_file(const void *entry)
{
    const struct row *row = entry;
    write_files(row->files);
    lint_path(row->files[0], (batchcfg_lint_options){0});
    assert_fault(row->fault, row->says);
    assert_status(validate_path(row->files[0], NULL), row->fault ? BATCHCFG_INVALID : BATCHCFG_OK);
    assert_fault(row->fault, row->says);
}

int main(int argc, char **argv)
{
    ADD_ROWS(rows, check_row);
    ADD_ROWS(schemas, check_schema);
    ADD_TEST(schemas_come_through_the_reader);
    ADD_TEST(a_named_file_is_held_but_may_replace_a_machine);
    ADD_TEST(a_loaded_site_is_linted_whole);
    ADD_TEST(validate_takes_folders);
    ADD_ROWS(lone_files, check_lone_file);
    return run_added_tests(argc, argv);
}
