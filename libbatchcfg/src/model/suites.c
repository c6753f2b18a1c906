#include "model/suites.h"

#include "base/limits.h"
#include "base/scalar.h"
#include "base/suggest.h"
#include "model/literal.h"
#include "xml/tree.h"

/* ---- Suites in Python files ---- */

static const struct literal *data_in(const struct model_reader *reader, const char *file,
                                     const char *name)
{
    return checkout_literal(reader, path_join(reader->arena, checkout_root(reader->checkout), file),
                            name);
}

/* Name -> literal. CIME's own outrank the model's. */
static struct map python_suites(const struct model_reader *reader)
{
    const struct literal *tables[] = {
        data_in(reader, "cime_config/tests.py", "_TESTS"),
        data_in(reader, "cime/scripts/lib/get_tests.py", "_CIME_TESTS"),
        data_in(reader, "cime/CIME/get_tests.py", "_CIME_TESTS"),
    };
    struct map suites = {0};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (size_t k = 0; tables[i] && k < tables[i]->members.keys.count; k++) {
            const char *name = tables[i]->members.keys.items[k];
            map_put(reader->arena, &suites, name, map_get(&tables[i]->members, name));
        }
    return suites;
}

typedef LIST(const struct literal *) literal_list;

enum field { PARENTS, TIME, TESTS };

/* One string stands for a list of one. */
static literal_list items_of(struct arena *arena, const struct literal *value)
{
    literal_list items = {0};
    if (value && value->text && !text_equal(value->text, "None"))
        LIST_PUSH(arena, items, value);
    for (size_t i = 0; value && i < value->items.count; i++)
        LIST_PUSH(arena, items, value->items.items[i]);
    return items;
}

/* A suite is a dictionary or, in CESM 2.1, a tuple of its fields. */
static const struct literal *field_in(const struct literal *suite, enum field field)
{
    static const char *const keys[] = {[PARENTS] = "inherit", [TIME] = "time", [TESTS] = "tests"};
    return field < suite->items.count ? suite->items.items[field]
                                      : map_get(&suite->members, keys[field]);
}

/* A test is a name or, in CESM 2.1, a tuple of a name, its mods and perhaps the machines that get
 * them. */
static const char *name_of(const struct model_reader *reader, const struct literal *test,
                           const char *machine)
{
    if (test->text)
        return test->text;
    const struct literal *const *parts = test->items.items;
    if (test->items.count < 2 || !parts[0]->text || !parts[1]->text)
        refuse(reader->findings, &test->at, RULE_BAD_TEST, NULL, "this is not the name of a test");
    literal_list machines = items_of(reader->arena, test->items.count > 2 ? parts[2] : NULL);
    bool has_mods = machines.count == 0;
    FOR_EACH (const struct literal *, each, machines)
        has_mods |= text_equal((*each)->text, machine);
    return has_mods ? text_format(reader->arena, "%s.%s", parts[0]->text, parts[1]->text)
                    : parts[0]->text;
}

struct gathering {
    const struct model_reader *reader;
    struct test_platform platform;
    struct map suites;
    struct map visited; /* the names of suites */
    struct map places;  /* full name -> its index in `tests`, plus one */
    test_list tests;
};

/* A later entry of a list takes the place of an earlier one. */
static void gather(struct gathering *gathering, struct listed_test test)
{
    struct arena *arena = gathering->reader->arena;
    size_t *index = map_ensure(arena, &gathering->places, test.name, sizeof *index);
    if (*index == 0) {
        LIST_PUSH(arena, gathering->tests, test);
        *index = gathering->tests.count;
    }
    gathering->tests.items[*index - 1] = test;
}

/* The machine and the compiler go after the third field. */
static const char *on_platform(struct arena *arena, const char *name, struct test_platform platform)
{
    const char *end = name;
    for (int fields = 0; fields < 3; fields++)
        end += strcspn(end + (*end == '.'), ".") + (*end == '.');
    return text_format(arena, "%.*s.%s_%s%s", (int)(end - name), name,
                       text_or(platform.machine, "*"), platform.compiler,
                       text_replace(arena, end, "/", "-"));
}

static void gather_suite(struct gathering *gathering, const struct literal *named, size_t depth)
{
    struct arena *arena = gathering->reader->arena;
    const struct literal *suite = map_get(&gathering->suites, named->text);
    if (!suite || depth > MAX_INCLUDES)
        refuse(gathering->reader->findings, &named->at, RULE_UNKNOWN_SUITE,
               suggestion(arena, named->text, &gathering->suites.keys),
               suite ? "the suite '%s' inherits through too many others" : "there is no suite '%s'",
               named->text);
    if (!map_add(arena, &gathering->visited, named->text))
        return;
    literal_list tests = items_of(arena, field_in(suite, TESTS));
    FOR_EACH (const struct literal *, test, tests) {
        const char *name = name_of(gathering->reader, *test, gathering->platform.machine);
        gather(gathering,
               (struct listed_test){.name = on_platform(arena, name, gathering->platform),
                                    .at = &(*test)->at});
    }
    literal_list parents = items_of(arena, field_in(suite, PARENTS));
    FOR_EACH (const struct literal *, parent, parents)
        if ((*parent)->text)
            gather_suite(gathering, *parent, depth + 1);
}

static bool lists_test(const struct model_reader *reader, const struct literal *suite,
                       const char *name)
{
    literal_list tests = items_of(reader->arena, field_in(suite, TESTS));
    FOR_EACH (const struct literal *, test, tests)
        if (text_equal(text_replace(reader->arena, name_of(reader, *test, NULL), "/", "-"), name))
            return true;
    return false;
}

struct preset suite_walltime(const struct model_reader *reader, const char *name)
{
    struct map suites = python_suites(reader);
    struct preset best = {0};
    long shortest = 0;
    FOR_EACH (const char *, key, suites.keys) {
        const struct literal *suite = map_get(&suites, *key);
        const struct literal *time = field_in(suite, TIME);
        struct duration duration;
        if (!time || !time->text || !duration_parse(time->text, &duration) ||
            (best.text && duration.seconds >= shortest) || !lists_test(reader, suite, name))
            continue;
        best = (struct preset){*key, time->text, &time->at};
        shortest = duration.seconds;
    }
    return best;
}

/* ---- The files that the index names for each component ---- */

typedef LIST(const struct xml_node *) node_list;

/* The children of their roots. */
static node_list entries_of(const struct model_reader *reader, const char *id)
{
    string_list components = index_components(reader, id);
    LIST_PUSH(reader->arena, components, NULL);
    struct map paths = {0};
    node_list entries = {0};
    FOR_EACH (const char *, component, components) {
        const char *path = index_path(reader, id, *component);
        const struct xml_node *root =
            path && map_add(reader->arena, &paths, path) ? checkout_file(reader, path) : NULL;
        FOR_EACH_CHILD (entry, root)
            LIST_PUSH(reader->arena, entries, entry);
    }
    return entries;
}

/* ---- Categories in CESM's lists ---- */

/* The machine's own outranks the test's. */
static struct preset option_of(const struct xml_node *machine, const char *name)
{
    const struct xml_node *holders[] = {xml_enclosing(machine, "test"), machine};
    struct preset value = {0};
    for (size_t i = 0; i < COUNT_OF(holders); i++)
        FOR_EACH_CHILD (option, xml_child(holders[i], "options"))
            if (text_equal(xml_attribute(option, "name"), name))
                value = (struct preset){name, option->text, &option->place};
    return value;
}

static const char *field_of(const struct xml_node *node, const char *name)
{
    return text_or(xml_attribute(node, name), "");
}

/* `compiler` takes the place of the listed one, unless it is NULL. */
static struct listed_test listed_on(struct arena *arena, const struct xml_node *machine,
                                    const char *compiler)
{
    const struct xml_node *test = xml_enclosing(machine, "test");
    const char *mods = field_of(test, "testmods");
    return (struct listed_test){
        text_format(arena, "%s.%s.%s.%s_%s%s%s", field_of(test, "name"), field_of(test, "grid"),
                    field_of(test, "compset"), field_of(machine, "name"),
                    text_or(compiler, field_of(machine, "compiler")), *mods ? "." : "",
                    text_replace(arena, mods, "/", "-")),
        &test->place, option_of(machine, "wallclock"), option_of(machine, "workflow").text};
}

/* The <machine> elements of this name, in this category. NULL stands for any. */
static node_list listings(const struct model_reader *reader, const char *category, const char *name)
{
    node_list tests = entries_of(reader, "TESTS_SPEC_FILE");
    node_list found = {0};
    FOR_EACH (const struct xml_node *, test, tests) {
        const struct xml_node *machines = xml_child(*test, "machines");
        FOR_EACH_CHILD (machine, machines)
            if ((!name || text_equal(xml_attribute(machine, "name"), name)) &&
                (!category || text_equal(xml_attribute(machine, "category"), category)))
                LIST_PUSH(reader->arena, found, machine);
    }
    return found;
}

struct listed_test test_in_category(const struct model_reader *reader, const char *category,
                                    struct test_platform platform, const char *full_name)
{
    node_list all = listings(reader, category, platform.machine);
    for (size_t i = all.count; i-- > 0;) {
        if (!text_starts(full_name, field_of(xml_enclosing(all.items[i], "test"), "name")))
            continue;
        struct listed_test test = listed_on(reader->arena, all.items[i], platform.forced);
        if (text_equal(test.name, full_name))
            return test;
    }
    return (struct listed_test){0};
}

/* ---- Either kind ---- */

string_list suite_names(const struct model_reader *reader, const char *machine)
{
    struct map names = python_suites(reader);
    node_list all = listings(reader, NULL, machine);
    FOR_EACH (const struct xml_node *, listing, all)
        if (xml_attribute(*listing, "category"))
            map_add(reader->arena, &names, xml_attribute(*listing, "category"));
    return names.keys;
}

/* Those of a category for the machine. It refuses if there are none. */
static node_list required_listings(const struct model_reader *reader, const char *suite,
                                   const char *machine)
{
    struct arena *arena = reader->arena;
    node_list own = listings(reader, suite, machine);
    if (own.count > 0)
        return own;
    node_list all = listings(reader, suite, NULL);
    if (all.count == 0) {
        string_list names = suite_names(reader, machine);
        refuse(reader->findings, NULL, RULE_UNKNOWN_SUITE, suggestion(arena, suite, &names),
               "the checkout has no suite '%.100s'", suite);
    }
    struct map machines = {0};
    FOR_EACH (const struct xml_node *, listing, all)
        map_add(arena, &machines, field_of(*listing, "name"));
    refuse(reader->findings, NULL, RULE_UNKNOWN_SUITE,
           text_concat(arena, "it has tests for ", strings_join(arena, &machines.keys, ", ")),
           "the suite '%s' has no tests for %s", suite, machine);
}

bool suite_is_category(const struct model_reader *reader, const char *suite, const char *machine)
{
    struct map suites = python_suites(reader);
    return !map_get(&suites, suite) && required_listings(reader, suite, machine).count > 0;
}

test_list suite_tests(const struct model_reader *reader, const char *suite,
                      struct test_platform platform)
{
    struct gathering gathering = {
        .reader = reader, .platform = platform, .suites = python_suites(reader)};
    if (map_get(&gathering.suites, suite)) {
        gather_suite(&gathering, &(struct literal){.text = suite}, 0);
        return gathering.tests;
    }
    node_list all = required_listings(reader, suite, platform.machine);
    FOR_EACH (const struct xml_node *, listing, all)
        if (!platform.is_chosen ||
            text_equal(xml_attribute(*listing, "compiler"), platform.compiler))
            gather(&gathering, listed_on(reader->arena, *listing, platform.forced));
    return gathering.tests;
}

/* ---- Types and mods ---- */

bool test_type_presets(const struct model_reader *reader, const char *type, preset_list *presets)
{
    node_list types = entries_of(reader, "CONFIG_TESTS_FILE");
    FOR_EACH (const struct xml_node *, entry, types) {
        if (!text_equal(xml_attribute(*entry, "NAME"), type))
            continue;
        FOR_EACH_CHILD (value, *entry)
            LIST_PUSH(
                reader->arena, *presets,
                (struct preset){value->name, text_trim(reader->arena, value->text), &value->place});
        return true;
    }
    return false;
}

string_list test_type_names(const struct model_reader *reader)
{
    node_list types = entries_of(reader, "CONFIG_TESTS_FILE");
    string_list names = {0};
    FOR_EACH (const struct xml_node *, entry, types)
        if (xml_attribute(*entry, "NAME"))
            LIST_PUSH(reader->arena, names, xml_attribute(*entry, "NAME"));
    return names;
}

const char *test_mod_folder(const struct model_reader *reader, const char *mod)
{
    static const char *const bases[] = {"TESTS_MODS_DIR", "USER_MODS_DIR"};
    struct storage storage = checkout_storage(reader->arena, reader->checkout);
    const char *component = text_slice(reader->arena, mod, strcspn(mod, "/"));
    for (size_t i = 0; i < COUNT_OF(bases); i++) {
        const char *base = index_path(reader, bases[i], component);
        const char *folder = base ? path_join(reader->arena, base, mod) : NULL;
        if (folder && storage_has_folder(&storage, folder))
            return folder;
    }
    return NULL;
}

/* Whether an entry of test_types.xml is for this checkout's version of the type. */
static bool suits_source(const struct model_reader *reader, const struct xml_node *entry,
                         const char *type)
{
    const char *has = xml_attribute(entry, "has");
    const char *sign = text_or(has, xml_attribute(entry, "lacks"));
    for (size_t i = 0; sign && i < COUNT_OF(cime_packages); i++) {
        const struct source *module =
            checkout_text(reader, text_format(reader->arena, "%s/%s/SystemTests/%s.py",
                                              checkout_root(reader->checkout), cime_packages[i],
                                              text_lower(reader->arena, type)));
        if (module)
            return !strstr(module->text, sign) == !has;
    }
    return !sign;
}

const char *test_type_script(const struct model_reader *reader, const char *type)
{
    FOR_EACH_CHILD (entry, checkout_file(reader, BUILTIN "machines/test_types.xml"))
        if (words_hold(text_squeeze(reader->arena, field_of(entry, "names")), type) &&
            suits_source(reader, entry, type))
            return entry->text;
    return NULL;
}
