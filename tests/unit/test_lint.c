/* Where lint finds its context, and what users can do about its findings. */
#include "harness/harness.h"

#include <sys/stat.h>
#include <unistd.h>

#define TYPO WHEN("complier='gnu'", DIRECTIVE("--exclusive")) "\n"
#define SECOND_TYPO WHEN("complier='gnu'", DIRECTIVE("--hold")) "\n"
#define FOR_CRAY WHEN("compiler='cray'", DIRECTIVE("--exclusive")) "\n"
#define PIPIT SOUND_MACHINE("pipit", "8")
#define BESIDE(machines) .files = TEXTS("config_machines.xml", MACHINES_FILE(machines))

static const struct lint_row contexts[] = {
    {"a porter's file is ordinary", .file = SOUND_BLOCK("pipit", "nersc_slurm", FOR_CRAY)},
    {"its options are checked", .file = PIPIT_BLOCK(ONLY("--exclusiv3")),
     .diagnostics = "unknown-option"},
    {"the machines file beside it is used", FOR_CRAY, BESIDE(PIPIT), .diagnostics = "dead-block"},
    {"a machine without a block is named", BESIDE(PIPIT SOUND_MACHINE("wren", "8")),
     .diagnostics = "no-queues", .says = TEXTS("wren")},
};

static void a_block_of_another_type_is_orphaned(void)
{
    assert_lints((struct lint_row){
        .file = text(BATCH_FILE("%s%s" PIPIT_BLOCK("") SOUND_BLOCK("pipit", "pbs", "")),
                     generic_block("slurm"), generic_block("pbs")),
        BESIDE(PIPIT),
        .diagnostics = "orphaned-block"});
}

static const char *generic_file(void)
{
    return text(BATCH_FILE("%s"), generic_block("slurm"));
}

static void a_folder_for_each_machine(void)
{
    struct lint_row own = {.file = PIPIT_BLOCK(FOR_CRAY ONLY("-A other")),
                           .path = "pipit/config_batch.xml",
                           .diagnostics = "dead-block overridden-option"};
    write_files(TEXTS("pipit/config_machines.xml", PIPIT, "wren/config_batch.xml", "not even XML",
                      own.path, own.file));
    assert_lints((struct lint_row){.file = replaced(generic_file(), "%S", "%s"),
                                   .diagnostics = "error/walltime-format"});
    assert_lints(own);
    assert_int_equal(chdir("pipit"), 0);
    own.path = "config_batch.xml";
    assert_lints(own);
}

static void a_fault_in_a_machines_folder_is_reported(void)
{
    write_file("config_batch.xml", generic_file());
    assert_lints((struct lint_row){.file = PIPIT_BLOCK("<queue/>"),
                                   .path = "pipit/config_batch.xml",
                                   .diagnostics = "schema"});
}

static void a_checkout_gives_the_generic_blocks(void)
{
    const char *file = PIPIT_BLOCK(ONLY("--partition=gpu"));
    write_file("model/cime_config/machines/config_batch.xml", generic_file());
    assert_lints((struct lint_row){.file = file});
    assert_lints((struct lint_row){
        .file = file, .options.srcroot = "model", .diagnostics = "overridden-option"});
}

static void snippets_are_not_run(void)
{
    assert_lints((struct lint_row){.block = ONLY("--comment=$SHELL{touch $HOME/ran}")});
    assert_false(file_exists(HOME "ran"));
}

#define DISABLE "<!-- batchcfg: disable unknown-selector (ours) -->\n"
#define ICE PIPIT_BLOCK(WHEN("ice_mode='fast'", "\n" DIRECTIVE("--comment={{ ice_mode }}")))

static const struct lint_row quieting[] = {
    {"a disabled rule", TYPO, .options.disable = TEXTS("mail", "unknown-selector")},
    {"a comment covers the next element only", .file = PIPIT_BLOCK(DISABLE TYPO SECOND_TYPO),
     .diagnostics = "unknown-selector:4"},
    {"a comment covers a whole block", .file = DISABLE PIPIT_BLOCK(TYPO)},
    {"a comment before an end tag is unused",
     .file = BATCH_FILE(BLOCK("pipit", "slurm", PIPIT_QUEUES DISABLE)
                            SOUND_BLOCK("wren", "slurm", TYPO)),
     .options.notes = true, .diagnostics = "note/unused-suppression unknown-selector"},
    {"an undeclared variable", .file = ICE, .diagnostics = "unknown-selector unknown-placeholder"},
    {"one that the options declare", .file = ICE, .options.variables = TEXTS("ICE_MODE")},
    {"one that a comment declares", .file = "<!-- batchcfg: variables ICE_MODE -->" ICE},
};

#define FORMAT_1(newline)                                                                          \
    "# batchcfg baseline, format 1" newline                                                        \
    "unknown-selector\tsite/a.xml\tpipit/slurm\t<directives complier=\"gnu\">" newline
#define WRITE_TO(path) .options.baseline = path, .options.write_baseline = true

static const struct lint_row baselines[] = {
    {"it accepts no more than it lists", .file = PIPIT_BLOCK(TYPO SECOND_TYPO),
     .path = "site/a.xml", .files = TEXTS("known", FORMAT_1("\n")), .options.baseline = "known",
     .diagnostics = "unknown-selector"},
};

static void a_baseline_is_written_in_format_1(void)
{
    assert_lints(
        (struct lint_row){.file = PIPIT_BLOCK(TYPO), .path = "site/a.xml", WRITE_TO("known")});
    assert_string_equal(read_file("known", NULL), FORMAT_1("\n"));
}

static void a_baseline_accepts_old_findings_wherever_they_move(void)
{
    write_files(TEXTS("known", "\xef\xbb\xbf" FORMAT_1("\r\n"), "site/a.xml",
                      "\n\n" PIPIT_BLOCK("  " TYPO)));
    assert_int_equal(chdir("site"), 0);
    assert_status(lint_path("a.xml", (batchcfg_lint_options){.baseline = "../known"}), BATCHCFG_OK);
}

static void a_baseline_keeps_the_entries_of_other_files(void)
{
    write_file("known", FORMAT_1("\n"));
    assert_lints((struct lint_row){.path = "b.xml", WRITE_TO("known")});
    assert_string_equal(read_file("known", NULL), FORMAT_1("\n"));
}

static void a_baseline_overwrites_no_other_file(void)
{
    write_file("a.xml", PIPIT_BLOCK(""));
    batchcfg_lint_options options = {.baseline = "a.xml", .write_baseline = true};
    assert_status(lint_path("a.xml", options), BATCHCFG_INVALID);
    assert_string_equal(read_file("a.xml", NULL), PIPIT_BLOCK(""));
}

#define MENDABLE(arguments, selectors, directive, strict)                                          \
    "<?xml version=\"1.0\" encoding=\"ISO-8859-1\"?>\r\n<!-- caf\xe9 {{case}} -->\r\n"             \
    "<batch_system MACH=\"pipit\" type=\"slurm\">\r\n\t" SUBMIT_ARGS(arguments) "\r\n" WHEN(       \
        selectors, DIRECTIVE(directive)) "\r\n" QUEUES(QUEUE("strict = \"" strict                  \
                                                             "\" walltimemax=\"01:00:00\"",        \
                                                             "q")) "</batch_system>"

static void a_fix_changes_only_those_bytes(void)
{
    write_file("real.xml",
               MENDABLE("<arg flag=\"--qos=\" name=\"'a&amp;b'\"/> <arg flag=\"-C gpu\"></arg>",
                        "DEBUG='on' TEST=\"!TRUE\"", "-n {{total_tasks}} --comment={{  case }}",
                        "True"));
    assert_int_equal(chmod("real.xml", 0640), 0);
    assert_int_equal(symlink("real.xml", "link.xml"), 0);

    assert_status(lint_path("link.xml", (batchcfg_lint_options){.fix = true, .release = "current"}),
                  BATCHCFG_OK);
    assert_string_equal(read_file("real.xml", NULL),
                        MENDABLE(ARGUMENT("--qos='a&amp;b'") " " ARGUMENT("-C gpu"),
                                 "DEBUG='TRUE' TEST=\"FALSE\"",
                                 "-n {{ total_tasks }} --comment={{ case }}", "true"));
    struct stat status;
    assert_true(stat("real.xml", &status) == 0 && (status.st_mode & 0777) == 0640);
    assert_true(lstat("link.xml", &status) == 0 && S_ISLNK(status.st_mode));
}

struct encoding_row {
    const char *name;
    batchcfg_status status;
    const char *placeholder;
};

static const struct encoding_row fixes_in_other_encodings[] = {
    {"windows-1252", BATCHCFG_OK, "{{ num_nodes }}"},
    {"UTF-16", BATCHCFG_INVALID, "{{num_nodes}}"},
};

static const char *file_in(const char *encoding, const char *placeholder, size_t *size)
{
    return encoded(text("<?xml version='1.0' encoding='%s'?><!-- € -->" PIPIT_BLOCK(ONLY("-n %s")),
                        encoding, placeholder),
                   encoding, size);
}

static void check_encoding(const void *row)
{
    const struct encoding_row *given = row;
    size_t size, expected_size;
    const char *bytes = file_in(given->name, "{{num_nodes}}", &size);
    write_bytes("a.xml", bytes, size);
    assert_status(lint_path("a.xml", (batchcfg_lint_options){.fix = true}), given->status);
    bytes = read_file("a.xml", &size);
    const char *expected = file_in(given->name, given->placeholder, &expected_size);
    assert_int_equal(size, expected_size);
    assert_memory_equal(bytes, expected, size);
}

static const struct lint_row left_unfixed[] = {
    {"what has no single answer",
     .file = PIPIT_BLOCK(SUBMIT_ARGS("<arg flag='-H'/><arg flag='--comment' name=\"'a b'\"/>")
                             TYPO ONLY("-n {{total_task}}")),
     .options = {.fix = true, .release = "current"},
     .diagnostics = "unknown-selector malformed-placeholder"},
    {"an <arg> that may be for a release which reads no <argument>",
     .file = PIPIT_BLOCK(SUBMIT_ARGS("<arg flag='--qos' name='$JOB_QUEUE'/>")),
     .options.fix = true},
    {"a suppressed finding",
     .file =
         "<!-- batchcfg: disable malformed-placeholder -->" PIPIT_BLOCK(ONLY("--comment={{case}}")),
     .options.fix = true},
};

static void check_unfixed(const void *row)
{
    check_lint(row);
    assert_string_equal(read_file("config_batch.xml", NULL), ((const struct lint_row *)row)->file);
}

int main(int argc, char **argv)
{
    ADD_ROWS(contexts, check_lint);
    ADD_TEST(a_block_of_another_type_is_orphaned);
    ADD_TEST(a_folder_for_each_machine);
    ADD_TEST(a_fault_in_a_machines_folder_is_reported);
    ADD_TEST(a_checkout_gives_the_generic_blocks);
    ADD_TEST(snippets_are_not_run);
    ADD_ROWS(quieting, check_lint);
    ADD_ROWS(baselines, check_lint);
    ADD_TEST(a_baseline_is_written_in_format_1);
    ADD_TEST(a_baseline_accepts_old_findings_wherever_they_move);
    ADD_TEST(a_baseline_keeps_the_entries_of_other_files);
    ADD_TEST(a_baseline_overwrites_no_other_file);
    ADD_TEST(a_fix_changes_only_those_bytes);
    ADD_ROWS(fixes_in_other_encodings, check_encoding);
    ADD_ROWS(left_unfixed, check_unfixed);
    return run_added_tests(argc, argv);
}
