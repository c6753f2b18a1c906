/* Tables of what a site, or batchcfg itself, knows. */
#include "api/call.h"
#include "base/scalar.h"
#include "case/machine.h"
#include "case/test.h"
#include "job/offers.h"
#include "job/plan.h"
#include "job/resolver.h"
#include "site/markup.h"
#include "site/site.h"

struct list_call {
    struct case_call of_case;
    batchcfg_subject subject;
    const char *machine; /* if no case is given */
};

struct lister {
    struct arena *arena;
    struct findings *findings;
    const batchcfg_site *site;
    const struct request *request; /* NULL without a site */
    string_list machines;
    string_list cells;
};

static void add(struct lister *lister, const char *cell)
{
    LIST_PUSH(lister->arena, lister->cells,
              text_printable(lister->arena, text_squeeze(lister->arena, text_or(cell, ""))));
}

static void list_machines(struct lister *lister)
{
    FOR_EACH (const char *, name, lister->machines) {
        const struct machine *machine = map_get(&lister->site->machines, *name);
        add(lister, *name);
        add(lister, machine_batch_type(machine));
        add(lister, machine_text(machine, "COMPILERS"));
        add(lister,
            machine->faults.list.count ? "(its files have errors)" : machine_text(machine, "DESC"));
    }
}

#define QUEUE_ATTRIBUTES                                                                           \
    "default strict nodemin nodemax jobmin jobmax walltimemin walltimemax walltimedef jobname"

/* An overlay can move the mark of the default queue. */
static const char *queue_cell(const struct queue *queue, const char *attribute)
{
    if (text_equal(attribute, "default") &&
        queue->is_default != text_equal(queue->typed_default, "true"))
        return queue->is_default ? "true" : "";
    return typed_attribute(queue->at, attribute);
}

static void add_count(struct lister *lister, long count)
{
    add(lister, count ? integer_text(lister->arena, count) : NULL);
}

/* When many machines are listed, some cannot run the case, and a note for each would be noise. */
static void add_sizes(struct lister *lister, const struct machine *machine,
                      const struct queue *queue)
{
    struct queue_sizes sizes = {.fault = batch_excess(lister->arena, machine->batch)};
    if (!sizes.fault)
        sizes = queue_sizes(lister->arena, lister->site, lister->request, machine->name, queue);
    add_count(lister, sizes.least);
    add_count(lister, sizes.most);
    if (sizes.fault && lister->machines.count == 1)
        add_note(lister->findings, NULL, RULE_UNKNOWN_SIZES, NULL,
                 "the queues' ranges in tasks are not known: %s", sizes.fault);
}

static void list_queues(struct lister *lister)
{
    string_list attributes = strings_split(lister->arena, QUEUE_ATTRIBUTES, " ", false);
    FOR_EACH (const char *, name, lister->machines) {
        const struct machine *machine = map_get(&lister->site->machines, *name);
        FOR_EACH (const struct queue *, queue, machine->batch->queues) {
            add(lister, *name);
            add(lister, (*queue)->name);
            FOR_EACH (const char *, attribute, attributes)
                add(lister, queue_cell(*queue, *attribute));
            add_sizes(lister, machine, *queue);
        }
    }
}

static void list_compsets(struct lister *lister)
{
    struct map compsets = site_compsets(lister->arena, lister->findings, lister->site);
    FOR_EACH (const char *, alias, compsets.keys) {
        add(lister, *alias);
        add(lister, map_get(&compsets, *alias));
    }
}

#define JOB_COLUMNS "nodes tasks threads queue walltime"

static void add_offer(struct lister *lister, const struct offer *offer)
{
    const long counts[] = {offer->layout.nodes, offer->layout.tasks, offer->layout.threads};
    add(lister, offer->name);
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        add_count(lister, counts[i]);
    add(lister, offer->queue);
    add(lister, offer->walltime);
}

static void add_node_hours(struct lister *lister, const struct offer *offer)
{
    add(lister, offer->node_hours > 0 ? node_hours_text(lister->arena, offer->node_hours) : NULL);
}

static void list_grids(struct lister *lister)
{
    offer_list offers = offer_grids(lister->arena, lister->findings, lister->site, lister->request);
    FOR_EACH (const struct offer, offer, offers) {
        add_offer(lister, offer);
        add(lister, strings_join(lister->arena, &offer->sizes, ","));
        add(lister, offer->grid);
        add(lister, offer->fault);
        add_node_hours(lister, offer);
    }
}

static void list_layouts(struct lister *lister)
{
    offer_list offers = offer_sizes(lister->arena, lister->findings, lister->site, lister->request);
    FOR_EACH (const struct offer, offer, offers) {
        add_offer(lister, offer);
        add(lister, offer->source);
        add(lister, text_or(offer->fault, offer->comment));
        add_node_hours(lister, offer);
    }
}

static void list_suites(struct lister *lister)
{
    struct variables bare =
        variables_start(lister->arena, lister->findings, lister->site, NULL, NULL);
    require_checkout(&bare);
    struct model_reader reader =
        site_model_reader(lister->arena, lister->findings, lister->site, NULL);
    const char *compiler = table_get(lister->request->values, VAR(COMPILER));
    struct test_platform platform = {lister->machines.count == 1
                                         ? lister->machines.items[0]
                                         : detect_machine(lister->findings, lister->site),
                                     text_or(compiler, "*"), compiler, NULL};
    string_list names = suite_names(&reader, platform.machine);
    FOR_EACH (const char *, name, names) {
        add(lister, *name);
        add(lister, integer_text(lister->arena, (long)suite_tests(&reader, *name, platform).count));
    }
}

static void list_tests(struct lister *lister)
{
    struct findings *findings = lister->findings;
    test_list tests =
        tests_of_suite(case_open(lister->arena, findings, lister->site, lister->request));
    FOR_EACH (const struct listed_test, test, tests) {
        add(lister, test->name);
        add(lister, text_format(lister->arena, "%s:%u", test->at->source->path, test->at->line));
    }
}

static void list_variables(struct lister *lister)
{
    for (size_t i = 0; i < VARIABLE_COUNT; i++) {
        const struct variable *variable = &known_variables[i];
        add(lister, variable->name);
        add(lister, variable_type_name(variable->type));
        add(lister, variable->fallback);
        add(lister, variable->traits & NOT_IN_CIME ? "no" : "yes");
        add(lister, variable->meaning);
    }
}

static void list_rules(struct lister *lister)
{
    for (enum rule rule = NO_RULE + 1; rule < RULE_END; rule++) {
        add(lister, rule_table[rule].name);
        add(lister, severity_name(rule_table[rule].severity));
        add(lister, rule_table[rule].summary);
        add(lister, rule_commands(lister->arena, rule));
    }
}

static const struct {
    const char *columns;
    void (*fill)(struct lister *lister);
    bool needs_site;
} subjects[] = {
    [BATCHCFG_MACHINES] = {"name batch_system compilers description", list_machines, true},
    [BATCHCFG_QUEUES] = {"machine name " QUEUE_ATTRIBUTES " min_tasks max_tasks", list_queues,
                         true},
    [BATCHCFG_COMPSETS] = {"alias long_name", list_compsets, true},
    [BATCHCFG_VARIABLES] = {"name type default in_cime meaning", list_variables, false},
    [BATCHCFG_RULES] = {"name severity summary commands", list_rules, false},
    [BATCHCFG_GRIDS] = {"alias " JOB_COLUMNS " sizes long_name note node_hours", list_grids, true},
    [BATCHCFG_LAYOUTS] = {"size " JOB_COLUMNS " source note node_hours", list_layouts, true},
    [BATCHCFG_SUITES] = {"name tests", list_suites, true},
    [BATCHCFG_TESTS] = {"name source", list_tests, true},
};

static struct lister new_lister(struct call *call, const struct list_call *listing)
{
    const batchcfg_site *site = listing->of_case.site;
    struct lister lister = {.arena = call->arena, .findings = call->findings, .site = site};
    if (subjects[listing->subject].needs_site)
        require_argument(call, site, "site");
    if (!site)
        return lister;
    lister.request = request_of_call(call, &listing->of_case);
    if (subjects[listing->subject].needs_site && !site_folder(site) &&
        !site->options.no_builtin_machines)
        note_catalogue(call->findings, site);
    const char *machine = text_or(listing->machine, table_get(lister.request->values, VAR(MACH)));
    if (machine)
        LIST_PUSH(call->arena, lister.machines, site_machine(site, machine, call->findings)->name);
    else
        lister.machines = site->machines.keys;
    return lister;
}

static void make_table(struct call *call)
{
    const struct list_call *listing = call->arguments;
    if ((size_t)listing->subject >= COUNT_OF(subjects))
        refuse_misuse(call->findings, "the subject is not one of the values of batchcfg_subject");
    struct lister lister = new_lister(call, listing);
    subjects[listing->subject].fill(&lister);
    string_list columns =
        strings_split(call->arena, subjects[listing->subject].columns, " ", false);
    *(batchcfg_table *)call->result = (batchcfg_table){
        columns.items, columns.count, lister.cells.items, lister.cells.count / columns.count};
}

batchcfg_status batchcfg_list(const batchcfg_site *site, batchcfg_subject subject,
                              const char *machine, batchcfg_diagnostics *diagnostics,
                              batchcfg_table **table)
{
    return call_for_result(make_table, &(struct list_call){{site, NULL, NULL}, subject, machine},
                           sizeof **table, diagnostics, table);
}

batchcfg_status batchcfg_list_for_case(const batchcfg_site *site, batchcfg_subject subject,
                                       const batchcfg_case *values,
                                       const batchcfg_job_options *options,
                                       batchcfg_diagnostics *diagnostics, batchcfg_table **table)
{
    return call_for_result(make_table, &(struct list_call){{site, values, options}, subject, NULL},
                           sizeof **table, diagnostics, table);
}

void batchcfg_table_free(batchcfg_table *table)
{
    arena_free_handle(table);
}
