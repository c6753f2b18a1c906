/* Where a site's files are found, and how they add up. */
#include "harness/harness.h"

#define KELP MACHINE("kelp", KELP_FIELDS("slurm"))
#define REEF MACHINE("reef", KELP_FIELDS("slurm"))
#define REEF_BLOCK BLOCK("reef", "slurm", ONLY("-r") KELP_QUEUES)
#define LONG_NAME "1850_A_B_C_D_E_F_G"
#define COMPSETS(alias) TAG("compsets", TAG("compset", TAG("alias", alias) TAG("lname", LONG_NAME)))

#define E3SM                                                                                       \
    "tree/cime_config/machines/config_batch.xml",                                                  \
        BATCH_FILE(KELP_GENERIC("") KELP_BLOCK(ONLY("-e"))),                                       \
        "tree/cime_config/machines/config_machines.xml", MACHINES_FILE(KELP),                      \
        "tree/cime_config/allactive/config_compsets.xml", COMPSETS("F2010"),                       \
        "tree/components/eam/cime_config/config_compsets.xml", COMPSETS("FKELP")
#define CESM                                                                                       \
    "tree/ccs_config/machines/config_batch.xml", BATCH_FILE(KELP_GENERIC("")),                     \
        "tree/ccs_config/machines/config_machines.xml", MACHINES_FILE(""),                         \
        "tree/ccs_config/machines/kelp/config_batch.xml", KELP_BLOCK(ONLY("-c")),                  \
        "tree/ccs_config/machines/kelp/config_machines.xml", KELP
#define BROKEN_REEF "tree/ccs_config/machines/reef/config_batch.xml", "<"
#define TREE(words, ...) .site.srcroot = "tree", .values = words, .files = TEXTS(__VA_ARGS__)
#define UNREADABLE(rule, part) .status = BATCHCFG_IO, .diagnostics = rule, .says = TEXTS(part)

static const struct resolve_row checkouts[] = {
    {"E3SM's layout", TREE("MACH=kelp", E3SM), .directives = "#SBATCH -e"},
    {"a broken machine stops no other", TREE("MACH=kelp", CESM, BROKEN_REEF),
     .directives = "#SBATCH -c"},
    {"a broken machine is refused", TREE("MACH=reef", CESM, BROKEN_REEF),
     REFUSED("malformed-xml", "reef/config_batch")},
    {"the user's batch file hides the machine's own",
     TREE("MACH=kelp", CESM, HOME ".cime/config_batch.xml", REEF_BLOCK),
     REFUSED("hidden-file no-queues", "kelp has no queues")},
    {"unless it is not read", TREE("MACH=kelp", CESM, HOME ".cime/config_batch.xml", REEF_BLOCK),
     .site.no_user_config = true, .directives = "#SBATCH -c"},
    {"the model's alias", TREE("MACH=kelp COMPSET=F2010", E3SM), .compset = LONG_NAME},
    {"a component's alias", TREE("MACH=kelp COMPSET=FKELP", E3SM), .compset = LONG_NAME},
    {"a long name", TREE("MACH=kelp COMPSET=" LONG_NAME, E3SM), .compset = LONG_NAME},
    {"not a checkout", .site.srcroot = ".", UNREADABLE("io", "not an E3SM or CESM")},
    {"not a machines folder", .site.machines_dir = ".", UNREADABLE("io", "config_batch.xml")},
    {"no folder", .site.machines_dir = "absent", UNREADABLE("io", "absent")},
};

static void assert_first_directive(const batchcfg_plan *plan, const char *expected)
{
    const batchcfg_directive *first = plan->directives[0];
    assert_string_equal(text("%s:%u: %s", first->file, first->line, first->text), expected);
}

static void cesms_layout(void)
{
    assert_first_directive(assert_resolves((struct resolve_row){TREE("MACH=kelp", CESM)}),
                           "tree/ccs_config/machines/kelp/config_batch.xml:2: #SBATCH -c");
}

static void the_catalogues_aliases_come_after_the_trees(void)
{
    const batchcfg_plan *plan =
        assert_resolves((struct resolve_row){TREE("MACH=kelp COMPSET=F2000SCREAMv1", E3SM)});
    assert_holds(plan->compset, TEXTS("_SCREAM_"));
}

#define BATCH(blocks) "site/config_batch.xml", BATCH_FILE(blocks)
#define OF_TYPE(type) "site/config_machines.xml", MACHINES_FILE(MACHINE("kelp", KELP_FIELDS(type)))
#define INCLUDE "<xi:include xmlns:xi='http://www.w3.org/2001/XInclude' href='more.xml'/>"
#define LONE_FILE                                                                                  \
    .catalogue = true, .site.files = &(const batchcfg_file){"mine.xml"}, .site.file_count = 1,     \
    .files = TEXTS("mine.xml", KELP_BLOCK(ONLY("--qos=x")))

static const struct resolve_row blocks[] = {
    {"generic lines come first, and duplicates stay",
     .files = TEXTS(BATCH(KELP_BLOCK(ALWAYS(DIRECTIVE("-x") DIRECTIVE("-m")))
                              KELP_GENERIC(ALWAYS(DIRECTIVE("-g") DIRECTIVE("-x"))))),
     .directives = "#SBATCH -g\n#SBATCH -x\n#SBATCH -x\n#SBATCH -m"},
    {"a porter's file may be in any order", KELP_QUEUES ONLY("-x") SUBMIT_ARGS(ARGUMENT("-y")),
     .directives = "#SBATCH -x"},
    {"an include is appended",
     .files = TEXTS(BATCH(KELP_GENERIC("") INCLUDE KELP_BLOCK(ONLY("-x"))), "site/more.xml",
                    BATCH_FILE(KELP_BLOCK(ONLY("-included")))),
     .directives = "#SBATCH -included"},
    {"a lone file needs the node's size", LONE_FILE,
     REFUSED("missing-variable", "kelp", "MAX_MPITASKS_PER_NODE")},
    {"a type without a generic block", .files = TEXTS(OF_TYPE("slrum")),
     REFUSED("missing-generic-block", "did you mean 'slurm'?")},
    {"no batch system", ONLY("-x"), .files = TEXTS(OF_TYPE("none")), .directives = "",
     .says = TEXTS("no batch system")},
    {"a broken file gives no directives", ONLY("-x") "<queue>",
     REFUSED("malformed-xml", "site/config_batch.xml:")},
};

static void a_lone_file_is_enough(void)
{
    const batchcfg_plan *plan = assert_resolves((struct resolve_row){
        LONE_FILE, .values = "NTASKS=9 MAX_MPITASKS_PER_NODE=4", .machine = "kelp", .nodes = 3});
    assert_string_equal(plan->directives[plan->directive_count - 1]->text, "#SBATCH --qos=x");
}

struct encoding_row {
    const char *name;
    const char *encoding;
    const char *head;
    const char *newline;
};

#define DECLARED(name) name, name, "<?xml version='1.0' encoding='" name "'?>", "\n"

static const struct encoding_row encodings[] = {
    {"BOM", "UTF-8", "\xef\xbb\xbf", "\n"},
    {"CRLF", "UTF-8", "", "\r\n"},
    {DECLARED("ISO-8859-1")},
    {DECLARED("windows-1252")},
    {DECLARED("UTF-16")},
};

static void check_encoding(const void *row)
{
    const struct encoding_row *given = row;
    const char *const lines[] = {"<config_batch version='2.1'>",
                                 "<batch_system MACH='kelp' type='slurm'>", ONLY("--comment=café"),
                                 KELP_QUEUES "</batch_system>", KELP_GENERIC("") "</config_batch>"};
    size_t size;
    const char *bytes =
        encoded(text("%s%s", given->head, joined(lines, COUNT_OF(lines), given->newline)),
                given->encoding, &size);
    write_kelp(NULL, NULL);
    write_bytes("site/config_batch.xml", bytes, size);
    assert_first_directive(
        assert_resolves((struct resolve_row){.site.machines_dir = "site", .values = "MACH=kelp"}),
        "site/config_batch.xml:3: #SBATCH --comment=café");
}

#define PORT                                                                                       \
    HOME ".cime/config_batch.xml", REEF_BLOCK, HOME ".cime/config_machines.xml", MACHINES_FILE(REEF)

static const struct resolve_row ports[] = {
    {"a new machine", .files = TEXTS(PORT), .values = "MACH=reef", .directives = "#SBATCH -r"},
    {"not read", .files = TEXTS(PORT), .values = "MACH=reef", .site.no_user_config = true,
     REFUSED("unknown-machine", "no machine 'reef'")},
    {"a folder of its own",
     .files = TEXTS(HOME ".cime/config_batch.xml", REEF_BLOCK,
                    HOME ".cime/reef/config_machines.xml", REEF),
     .values = "MACH=reef", .tasks = 8},
};

#define PROJECT_IS(name)                                                                           \
    name, SUBMIT_ARGS(ARGUMENT("-A $PROJECT")), TAG("PROJECT", "machine"), .arguments = "-A|" name
#define CESM_PROJ HOME ".cesm_proj", "# mine\ncesm_proj\n"
#define BOTH_FILES                                                                                 \
    .files = TEXTS(CESM_PROJ, HOME ".cime/config",                                                 \
                   "\xef\xbb\xbf[main]\r\nproject = ini\r\n[x]\r\nproject=x")
#define CHARGED SUBMIT_ARGS(ARGUMENT("-A $CHARGE_ACCOUNT")), .values = "PROJECT=p"

/* Each source outranks those above it. */
static const struct resolve_row projects[] = {
    {PROJECT_IS("machine")},
    {PROJECT_IS("cesm_proj"), .files = TEXTS(CESM_PROJ)},
    {PROJECT_IS("ini"), BOTH_FILES},
    {PROJECT_IS("account"), BOTH_FILES, .environment = "ACCOUNT=account"},
    {PROJECT_IS("project"), BOTH_FILES, .environment = "ACCOUNT=account PROJECT=project"},
    {PROJECT_IS("case"), BOTH_FILES, .environment = "ACCOUNT=account PROJECT=project",
     .values = "PROJECT=case"},
    {"the charge account falls back on the project", CHARGED, .arguments = "-A|p"},
    {"an exported charge account", CHARGED, .environment = "CHARGE_ACCOUNT=c", .arguments = "-A|c",
     .diagnostics = "other-account"},
    {"the machine's outranks the project, which is a trap", CHARGED,
     .fields = TAG("CHARGE_ACCOUNT", "m"), .arguments = "-A|m", .diagnostics = "other-account",
     .says = TEXTS("`CHARGE_ACCOUNT=p`")},
    {"unless no line uses it", SUBMIT_ARGS(ARGUMENT("-A $PROJECT")), .values = "PROJECT=p",
     .fields = TAG("CHARGE_ACCOUNT", "m"), .arguments = "-A|p"},
    {"a required one", .fields = TAG("PROJECT_REQUIRED", "TRUE"),
     .diagnostics = "missing-variable"},
};

#define FRONTIER                                                                                   \
    .catalogue = true, .files = TEXTS(HOME ".cime/config", "[main]\nmachine=frontier\nproject="    \
                                                           "p\n")

static const struct resolve_row machines[] = {
    {"the user's file outranks detection", FRONTIER, .environment = "NCAR_HOST=derecho",
     .machine = "frontier"},
    {"the environment outranks that", FRONTIER,
     .environment = "NCAR_HOST=derecho CIME_MACHINE=summit", .machine = "summit"},
    {"the case outranks all", FRONTIER, .environment = "NCAR_HOST=derecho CIME_MACHINE=summit",
     .values = "MACH=pm-cpu", .machine = "pm-cpu"},
};

int main(int argc, char **argv)
{
    ADD_ROWS(checkouts, check_resolve);
    ADD_TEST(cesms_layout);
    ADD_TEST(the_catalogues_aliases_come_after_the_trees);
    ADD_ROWS(blocks, check_resolve);
    ADD_TEST(a_lone_file_is_enough);
    ADD_ROWS(encodings, check_encoding);
    ADD_ROWS(ports, check_resolve);
    ADD_ROWS(projects, check_resolve);
    ADD_ROWS(machines, check_resolve);
    return run_added_tests(argc, argv);
}
