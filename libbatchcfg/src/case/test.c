#include "case/test.h"

#include "base/suggest.h"
#include "case/layout.h"
#include "model/test_name.h"

/* ---- What the name says ---- */

/* A value in the name, which no flag may contradict. */
static void insist(struct variables *variables, const struct variable *variable,
                   struct name_part part)
{
    const char *given = variable_given(variables, variable);
    if (part.text && given && !text_equal(given, part.text))
        refuse(variables->findings, part.at, RULE_BAD_TEST, "leave out one of the two",
               "the test has %s for %s, but you gave %s", part.text, variable->name, given);
    if (part.text)
        variable_give(variables, variable, part.text);
}

static void read_option(struct variables *variables, struct name_part option)
{
    struct name_part value = {option.text + 1, option.at};
    if (is_one_of(*option.text, "PNCMV") && !*value.text)
        refuse(variables->findings, option.at, RULE_BAD_TEST, NULL, "the option _%s needs a value",
               option.text);
    if (*option.text == 'L' && !is_one_of(*value.text, "ymdhsn"))
        refuse(variables->findings, option.at, RULE_BAD_TEST, "write it as in _Ld5",
               "the length of a run needs the unit y, m, d, h, s or n");
    if (*option.text == 'P')
        insist(variables, VAR(PECOUNT), value);
    else if (is_one_of(*option.text, "NC"))
        insist(variables, VAR(NINST), value);
    else if (is_one_of(*option.text, "MV")) /* these outrank a flag */
        variable_give(variables, *option.text == 'M' ? VAR(MPILIB) : VAR(COMP_INTERFACE),
                      value.text);
    else if (!is_one_of(*option.text, "LRAIG") && !words_hold("B D E cG", option.text))
        refuse(variables->findings, option.at, RULE_BAD_TEST,
               "an option starts with A, C, G, I, L, M, N, P, R or V, or is B, D, E or cG",
               "create_test has no option _%s", option.text);
    if (*option.text == 'C')
        variable_give(variables, VAR(MULTI_DRIVER), "TRUE");
}

static const struct name_part *option_starting(const struct test_name *name, char letter)
{
    FOR_EACH (const struct name_part, option, name->options)
        if (*option->text == letter)
            return option;
    return NULL;
}

/* ---- The user's defaults in ~/.cime/config ---- */

/* From the section [create_test], or NULL. */
static const char *test_setting(const struct variables *variables, const char *name)
{
    const char *text =
        map_get(&variables->site->user, text_concat(variables->arena, TEST_SETTING, name));
    return text_is_blank(text) ? NULL : text;
}

/* Some may stand in [main] too. */
static const char *shared_setting(const struct variables *variables, const char *name)
{
    const char *text =
        text_or(test_setting(variables, name), map_get(&variables->site->user, name));
    return text_is_blank(text) ? NULL : text;
}

static void take_setting(struct variables *variables, const char *name,
                         const struct variable *variable)
{
    const char *text = shared_setting(variables, name);
    if (text && !variable_given(variables, variable))
        variable_give(variables, variable, text);
}

/* create_test renames a test whose size is forced, so that no suite lists it any more. */
static const char *with_forced_size(struct variables *variables, const struct test_name *name)
{
    struct arena *arena = variables->arena;
    const char *tasks = test_setting(variables, "FORCE_PROCS");
    const char *threads = test_setting(variables, "FORCE_THREADS");
    if (!tasks && !threads)
        return NULL;
    const struct name_part *own = option_starting(name, 'P');
    string_list size = strings_split(arena, own && own->text[1] ? own->text + 1 : "M", "x", true);
    threads = text_or(threads, size.count > 1 ? size.items[1] : NULL);
    const char *whole = name->type.at->source->text;
    int start = (int)(own ? own->at : name->grid.at)->offset - 1;
    return text_format(arena, "%.*s_P%s%s%s%s", start, whole, text_or(tasks, size.items[0]),
                       threads ? "x" : "", text_or(threads, ""),
                       whole + start + (own ? strlen(own->text) + 1 : 0));
}

/* ---- The test, and its suite ---- */

static void read_name(struct variables *variables, const char *text)
{
    struct test_name name = test_name_read(variables->findings, text, &variables->site->machines);
    const char *renamed = with_forced_size(variables, &name);
    if (renamed)
        name = test_name_read(variables->findings, renamed, &variables->site->machines);
    variables->test = arena_copy(variables->arena, &name, sizeof name);
    insist(variables, VAR(RES), name.grid);
    insist(variables, VAR(COMPSET), name.compset);
    insist(variables, VAR(MACH), name.machine);
    if (name.compiler.text)
        variable_give(variables, VAR(COMPILER), name.compiler.text);
    FOR_EACH (const struct name_part, option, name.options)
        read_option(variables, *option);
    variable_give(variables, VAR(TEST), "TRUE");
}

void open_test(struct variables *variables)
{
    const char *name = variable_given(variables, VAR(TEST_NAME));
    if (!name && !variable_given(variables, VAR(SUITE)))
        return;
    require_checkout(variables);
    if (name)
        read_name(variables, name);
    if (name) /* for a whole suite, see platform_of */
        take_setting(variables, "COMPILER", VAR(COMPILER));
    take_setting(variables, "MACHINE", VAR(MACH));
    take_setting(variables, "MPILIB", VAR(MPILIB));
    take_setting(variables, "WALLTIME", VAR(USER_REQUESTED_WALLTIME));
    take_setting(variables, "JOB_QUEUE", VAR(USER_REQUESTED_QUEUE));
    take_setting(variables, "PESFILE", variable_named(variables->arena, "PES_SPEC_FILE"));
}

/* A compiler that is given narrows a category. One in ~/.cime/config builds all of it. */
static struct test_platform platform_of(struct variables *variables)
{
    const char *given = variable_given(variables, VAR(COMPILER));
    const char *forced = shared_setting(variables, "COMPILER");
    if (given && !text_equal(given, forced))
        forced = NULL;
    return (struct test_platform){
        variables->machine->name,
        text_or(forced, text_or(variable_settled(variables, VAR(COMPILER)), "")), given, forced};
}

test_list tests_of_suite(struct variables *variables)
{
    const char *suite = variable_given(variables, VAR(SUITE));
    if (!suite)
        refuse_missing(variables->findings, NULL, VAR(SUITE), "a list of tests");
    struct test_platform platform = platform_of(variables);
    test_list tests = suite_tests(&variables->new_case->reader, suite, platform);
    if (tests.count == 0)
        refuse(variables->findings, NULL, RULE_UNKNOWN_SUITE, NULL,
               "the suite '%s' has no tests for %s with %s", suite, platform.machine,
               platform.compiler);
    return tests;
}

static void check_options(struct variables *variables)
{
    const struct name_part *instances = option_starting(variables->test, 'N');
    const struct name_part *async = option_starting(variables->test, 'A');
    bool is_nuopc = text_equal(variables->new_case->reader.driver, "nuopc");
    if (instances && (is_nuopc || option_starting(variables->test, 'C')))
        refuse(variables->findings, instances->at, RULE_BAD_TEST, "use _C alone",
               "create_test refuses _N with %s", is_nuopc ? "the driver nuopc" : "_C");
    if (async && !is_nuopc)
        refuse(variables->findings, async->at, RULE_BAD_TEST, NULL, "_A needs the driver nuopc");
}

/* ---- The walltime that is asked for ---- */

struct past_runs {
    struct variables *variables;
    const char *full_name;
    bool is_readable;
    const char *path;
    long seconds; /* of the last one, or 0 */
};

static void read_past_runs(void *context)
{
    struct past_runs *past = context;
    struct variables *variables = past->variables;
    struct arena *arena = variables->arena;
    struct storage storage = site_storage(arena, variables->site);
    const struct variable *variable = variable_named(arena, "BASELINE_ROOT");
    const char *root =
        variable_given(variables, variable) ? NULL : test_setting(variables, variable->name);
    if (!root)
        root = variable_get(variables, variable);
    past->is_readable = !root || storage_has_folder(&storage, root);
    if (!root)
        return;
    past->path = text_format(arena, "%s/walltimes/%s/walltimes", root, past->full_name);
    string_list lines =
        strings_split(arena, storage_text(&storage, variables->findings, past->path), "\n", false);
    if (lines.count > 0)
        integer_parse(strings_split(arena, LIST_LAST(lines), WHITESPACE, false).items[0],
                      &past->seconds);
}

static long with_margin(long seconds)
{
    enum { SHORT = 600, MEDIUM = 1800, LEAST = 900, SLACK = 1000 };
    long quarters = seconds <= SHORT ? 8 : seconds <= MEDIUM ? 6 : 5;
    return greatest(LEAST, seconds * quarters / 4) + SLACK;
}

static const char *e3sm_walltime(struct variables *variables, const char *full_name)
{
    struct arena *arena = variables->arena;
    struct past_runs past = {.variables = variables, .full_name = full_name};
    variables_try(variables, &(struct findings){.arena = arena}, read_past_runs, &past);
    if (past.seconds > 0) {
        explain(variables->findings, "walltime", FACT, NULL, "the test last took %ld seconds (%s)",
                past.seconds, past.path);
        return duration_text(arena, with_margin(past.seconds));
    }
    if (!past.is_readable)
        add_note(variables->findings, NULL, RULE_TEST, "ask on that machine",
                 "on %s, a test that has run before asks for a time that follows from its last "
                 "run, but BASELINE_ROOT cannot be read from here",
                 variables->machine->name);
    struct preset time =
        suite_walltime(&variables->new_case->reader,
                       text_concat(arena, variables->test->start, variables->test->end));
    if (time.text)
        explain(variables->findings, "walltime", FACT, time.at,
                "of the suites that list the test, %s has the shortest time", time.name);
    return time.text;
}

static const char *category_walltime(struct variables *variables, const char *suite,
                                     const char *full_name)
{
    struct listed_test listed =
        test_in_category(&variables->new_case->reader, suite, platform_of(variables), full_name);
    if (!listed.name)
        add_warning(variables->findings, NULL, RULE_TEST, NULL,
                    "%s does not list this test, so it gets no walltime from there", suite);
    if (listed.workflow && !variables->options->workflow) {
        batchcfg_job_options *options =
            arena_copy(variables->arena, variables->options, sizeof *options);
        options->workflow = text_trim(variables->arena, listed.workflow);
        variables->options = options;
    }
    if (listed.walltime.text)
        explain(variables->findings, "walltime", FACT, listed.walltime.at,
                "the test has a wallclock option in %s", suite);
    return listed.walltime.text;
}

void settle_test(struct variables *variables)
{
    if (!variables->test)
        return;
    check_options(variables);
    const char *full_name =
        test_full_name(variables->arena, variables->test, variables->machine->name,
                       text_or(variable_settled(variables, VAR(COMPILER)), ""));
    variable_settle(variables, VAR(TEST_NAME), full_name);
    if (!variable_given(variables, VAR(CASE))) {
        variable_give(variables, VAR(CASE), full_name);
        add_note(variables->findings, NULL, RULE_TEST, "to name the case in full, give `CASE`",
                 "create_test adds an id to the name of the case, which is left out here");
    }
    /* create_test has this one exception written into it. */
    if (text_equal(variables->test->type.text, "NODEFAIL") &&
        text_equal(variables->machine->name, "cheyenne") &&
        !variable_given(variables, VAR(USER_REQUESTED_QUEUE)))
        variable_give(variables, VAR(USER_REQUESTED_QUEUE), "regular");
    bool is_asked = variable_given(variables, VAR(USER_REQUESTED_WALLTIME));
    const char *walltime = NULL;
    const char *suite = variable_given(variables, VAR(SUITE));
    if (suite && suite_is_category(&variables->new_case->reader, suite, variables->machine->name))
        walltime = category_walltime(variables, suite, full_name);
    else if (!is_asked && text_equal(checkout_model(variables->site->checkout), "e3sm"))
        walltime = e3sm_walltime(variables, full_name);
    if (walltime && !is_asked)
        variable_give(variables, VAR(USER_REQUESTED_WALLTIME),
                      text_trim(variables->arena, walltime));
}

void require_one_test(struct variables *variables)
{
    if (!variables->test && variable_given(variables, VAR(SUITE)))
        refuse_missing(variables->findings, NULL, VAR(TEST_NAME),
                       "a question about one job of a suite");
}

void add_test_mods(struct variables *variables, mod_folder_list *folders)
{
    for (size_t i = 0; variables->test && i < variables->test->mods.count; i++) {
        struct name_part mod = variables->test->mods.items[i];
        const char *folder = test_mod_folder(&variables->new_case->reader, mod.text);
        if (!folder)
            refuse(variables->findings, mod.at, RULE_BAD_TEST, "is that component checked out?",
                   "the checkout has no test mod %s", mod.text);
        LIST_PUSH(variables->arena, *folders, (struct mod_folder){folder, mod.at});
    }
}

/* ---- What the type and the options do ---- */

/* The user's own value stands for an xmlchange after create_test. */
static void set_for_test(struct variables *variables, const struct variable *variable,
                         const char *text)
{
    if (variable_is_known(variable) && !variable_given(variables, variable) && !strchr(text, '$'))
        variable_give(variables, variable, text);
}

struct build {
    struct variables *variables;
    const struct case_layout *layout; /* before the script */
    struct variables laid_out;
};

static void lay_out(void *context)
{
    struct build *build = context;
    build->layout = build->laid_out.layout = lay_out_case(&build->laid_out, NULL);
}

static const char *answer_query(void *context, const char *name)
{
    struct build *build = context;
    const struct variable *variable = variable_named(build->variables->arena, name);
    const char *changed = variable_given(build->variables, variable);
    return changed != variable_given(&build->laid_out, variable)
               ? changed
               : variable_get(&build->laid_out, variable);
}

static void apply_change(void *context, const struct change *change)
{
    struct variables *variables = ((struct build *)context)->variables;
    if (change->text)
        variable_give(variables, variable_named(variables->arena, change->name), change->text);
}

/* Says whether there is a script for the name. */
static bool follow_script(struct variables *variables, const char *name)
{
    struct arena *arena = variables->arena;
    struct new_case *new_case = variables->new_case;
    const char *script = test_type_script(&new_case->reader, name);
    if (text_is_blank(script))
        return script;
    struct findings aside = {.arena = arena, .errors_only = true};
    struct build build = {.variables = variables, .laid_out = *variables};
    build.laid_out.findings = &aside;
    if (!guard_try(lay_out, &build))
        findings_refuse_faults(variables->findings, &aside);
    const char *code =
        text_format(arena, "type=%s all='%s'\n%s", name,
                    strings_join(arena, &new_case->composition.classes, " "), script);
    user_script_follow(&new_case->reader, code,
                       &(struct mod_target){&build, answer_query, apply_change});
    explain(variables->findings, "layout", FACT, NULL,
            "%s resizes the case, which until then has %s on %s", name,
            text_count(arena, build.layout->whole.tasks, "task"),
            text_count(arena, build.layout->whole.nodes, "node"));
    return true;
}

void build_test(struct variables *variables)
{
    const struct test_name *test = variables->test;
    if (!test)
        return;
    const struct model_reader *reader = &variables->new_case->reader;
    preset_list presets = {0};
    if (!test_type_presets(reader, test->type.text, &presets)) {
        string_list types = test_type_names(reader);
        if (types.count > 0)
            refuse(variables->findings, test->type.at, RULE_BAD_TEST,
                   test_type_script(reader, test->type.text)
                       ? "it is CIME's own: is CIME checked out?"
                       : suggestion(variables->arena, test->type.text, &types),
                   "the checkout has no type of test %s", test->type.text);
    }
    FOR_EACH (const struct preset, preset, presets)
        set_for_test(variables, variable_named(variables->arena, preset->name), preset->text);
    FOR_EACH (const struct name_part, option, test->options)
        if (text_equal(option->text, "D"))
            set_for_test(variables, VAR(DEBUG), "TRUE");
    if (option_starting(test, 'A'))
        set_for_test(variables, VAR(PIO_ASYNC_INTERFACE), "TRUE");
    if (option_starting(test, 'R'))
        follow_script(variables, "_R");
    if (!text_starts(test->type.text, "TEST") && !follow_script(variables, test->type.text))
        add_warning(variables->findings, NULL, RULE_TEST, "build the test, and then use `caseroot`",
                    "the type %s is a component's own, and this answer leaves out any way in which "
                    "its build resizes the case",
                    test->type.text);
}
