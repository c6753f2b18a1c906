/* Tables of what a site, or batchcfg itself, knows. */
#include "analysis/space.h"
#include "api/call.h"
#include "lint/rules.h"
#include "resolve/known.h"
#include "site/batch.h"

struct listing {
    const batchcfg_site *site;
    batchcfg_subject subject;
    const char *machine;
};

struct lister {
    struct arena *arena;
    const batchcfg_site *site;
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
        add(lister, machine_batch_type(lister->arena, machine));
        add(lister, xml_text(machine_field(machine, "COMPILERS", NULL, NULL)));
        add(lister, machine->faults.list.count
                        ? "(its files have errors)"
                        : xml_text(machine_field(machine, "DESC", NULL, NULL)));
    }
}

#define QUEUE_ATTRIBUTES                                                                           \
    "default strict nodemin nodemax jobmin jobmax walltimemin walltimemax walltimedef jobname"

static void list_queues(struct lister *lister)
{
    string_list attributes = strings_split(lister->arena, QUEUE_ATTRIBUTES, " ", false);
    FOR_EACH (const char *, name, lister->machines) {
        const struct machine *machine = map_get(&lister->site->machines, *name);
        struct batch batch = subject_of_machine(lister->arena, lister->site, machine).batch;
        FOR_EACH (const struct queue *, queue, batch.queues) {
            add(lister, *name);
            add(lister, (*queue)->name);
            FOR_EACH (const char *, attribute, attributes)
                add(lister, xml_attribute((*queue)->node, *attribute));
        }
    }
}

static void list_compsets(struct lister *lister)
{
    FOR_EACH (const char *, alias, lister->site->compsets.keys) {
        add(lister, *alias);
        add(lister, map_get(&lister->site->compsets, *alias));
    }
}

static void list_variables(struct lister *lister)
{
    for (size_t i = 0; i < known_variable_count; i++) {
        const struct known_variable *variable = &known_variables[i];
        add(lister, variable->name);
        add(lister, variable_type_name(variable->type));
        add(lister, variable->fallback);
        add(lister, variable->traits & NOT_IN_CIME ? "no" : "yes");
        add(lister, variable->meaning);
    }
}

static void list_rules(struct lister *lister)
{
    static const char *const severities[] = {"note", "warning", "error"};
    for (size_t i = 0; i < lint_rule_count; i++) {
        add(lister, lint_rules[i].name);
        add(lister, severities[lint_rules[i].severity]);
        add(lister, lint_rules[i].summary);
    }
}

static const struct {
    const char *columns;
    void (*fill)(struct lister *lister);
    bool needs_site;
} subjects[] = {
    [BATCHCFG_MACHINES] = {"name batch_system compilers description", list_machines, true},
    [BATCHCFG_QUEUES] = {"machine name " QUEUE_ATTRIBUTES, list_queues, true},
    [BATCHCFG_COMPSETS] = {"alias long_name", list_compsets, true},
    [BATCHCFG_VARIABLES] = {"name type default in_cime meaning", list_variables, false},
    [BATCHCFG_RULES] = {"name severity summary", list_rules, false},
};

static void make_table(struct call *call)
{
    const struct listing *listing = call->arguments;
    struct lister lister = {.arena = call->arena, .site = listing->site};
    if (listing->site && listing->machine)
        LIST_PUSH(call->arena, lister.machines,
                  site_machine(listing->site, listing->machine, call->findings)->name);
    else if (listing->site)
        lister.machines = listing->site->machines.keys;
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
    batchcfg_status status = BATCHCFG_MISUSE;
    if (!table)
        return status;
    *table = NULL;
    if ((size_t)subject < COUNT_OF(subjects) && (site || !subjects[subject].needs_site))
        *table = call_run(make_table, &(struct listing){site, subject, machine}, sizeof **table,
                          diagnostics, &status);
    return status;
}

void batchcfg_table_free(batchcfg_table *table)
{
    arena_free_handle(table);
}
