/* Proves each expectation on every machine that it serves, and reports a claim once for all. */
#include "lint/expectations.h"

#include "base/files.h"
#include "base/suggest.h"
#include "expect/proof.h"
#include "space/narrow.h"

struct expectation_checker {
    struct arena *arena;
    const struct expectation_check *check;
    const struct batchcfg_site *site;
    const struct expectation_file *file;
    const struct expectation *expectation;
};

/* How one claim fares on all the machines. A generic line would break it on each in the same way,
 * so only the first is reported. */
struct verdict_counts {
    struct proof first[BATCHCFG_UNREACHED + 1];
    string_list machines[BATCHCFG_UNREACHED + 1];
};

static void report(const struct expectation_checker *checker, enum rule rule,
                   const struct place *at, const string_list *machines, const char *help,
                   const char *message)
{
    struct arena *arena = checker->arena;
    const char *why = checker->expectation->why;
    if (strings_contain(checker->check->disabled, rule_table[rule].name))
        return;
    struct findings *findings = checker->check->report;
    batchcfg_diagnostic *diagnostic =
        finding_add(findings, BATCHCFG_ERROR, at, rule, help,
                    why ? text_format(arena, "%s (why: %s)", message, why) : message);
    if (machines->count > 0)
        diagnostic->machine = text_printable(findings->arena, machines->items[0]);
}

static const char *machines_in_words(struct arena *arena, const string_list *machines)
{
    size_t others = machines->count - 1;
    return others == 0 ? machines->items[0]
                       : text_format(arena, "%s and %zu other machine%s", machines->items[0],
                                     others, others == 1 ? "" : "s");
}

static void report_broken(const struct expectation_checker *checker, const struct proof *proof,
                          const string_list *machines)
{
    struct arena *arena = checker->arena;
    const struct place *claim = proof->claim->at;
    const char *message =
        text_format(arena, "on %s, a case with %s %s, but %s:%u expects that %s",
                    machines_in_words(arena, machines), proof->example, proof->reason,
                    path_name(claim->source->path), claim->line, claim_text(arena, proof->claim));
    report(checker, RULE_BROKEN_EXPECTATION, proof->at ? proof->at : claim, machines,
           text_concat(arena, "to see it, run: ", proof->command), message);
}

static void report_unchecked(const struct expectation_checker *checker, const struct proof *proof,
                             const string_list *machines)
{
    struct arena *arena = checker->arena;
    report(checker, RULE_UNCHECKED_EXPECTATION, proof->claim->at, machines, NULL,
           text_format(arena, "on %s, it cannot be proved that %s: %s",
                       machines_in_words(arena, machines), claim_text(arena, proof->claim),
                       proof->reason));
}

static bool is_unreached(const struct verdict_counts *tally)
{
    return tally->machines[BATCHCFG_PROVED].count + tally->machines[BATCHCFG_BROKEN].count +
               tally->machines[BATCHCFG_UNCHECKED].count ==
           0;
}

static const char *machine_help(const struct expectation_checker *checker,
                                const string_list *served)
{
    FOR_EACH (const struct selector, selector, checker->expectation->scope.selectors)
        if (selector->variable == VAR(MACH))
            return suggestion(checker->arena, selector->text, served);
    return NULL;
}

/* `served` has the machines that the file is for. */
static void report_empty(const struct expectation_checker *checker,
                         const struct verdict_counts *tally, const struct place *at,
                         const string_list *served)
{
    const string_list *selected = &tally->machines[BATCHCFG_UNREACHED];
    if (checker->check->machine) /* another machine may reach it */
        return;
    if (selected->count == 0)
        report(checker, RULE_EMPTY_EXPECTATION, at, selected, machine_help(checker, served),
               "no case reaches this expectation, since it selects no machine");
    else
        report(checker, RULE_EMPTY_EXPECTATION, at, selected,
               tally->first[BATCHCFG_UNREACHED].reason,
               text_format(checker->arena, "no case of %s reaches this expectation",
                           machines_in_words(checker->arena, selected)));
}

static void report_tallies(const struct expectation_checker *checker,
                           const struct verdict_counts *tallies, const string_list *served)
{
    const struct expectation *expectation = checker->expectation;
    size_t unreached = 0;
    for (size_t i = 0; i < expectation->claims.count; i++)
        unreached += is_unreached(&tallies[i]);
    if (unreached == expectation->claims.count) {
        report_empty(checker, tallies, expectation->scope.at, served);
        return;
    }
    for (size_t i = 0; i < expectation->claims.count; i++) {
        const struct verdict_counts *tally = &tallies[i];
        if (is_unreached(tally))
            report_empty(checker, tally, expectation->claims.items[i].at, served);
        if (tally->machines[BATCHCFG_BROKEN].count > 0)
            report_broken(checker, &tally->first[BATCHCFG_BROKEN],
                          &tally->machines[BATCHCFG_BROKEN]);
        if (tally->machines[BATCHCFG_UNCHECKED].count > 0)
            report_unchecked(checker, &tally->first[BATCHCFG_UNCHECKED],
                             &tally->machines[BATCHCFG_UNCHECKED]);
    }
}

static void add_machine(const struct expectation_checker *checker, const struct platform *platform,
                        struct verdict_counts *tallies)
{
    proof_list proofs = prove(checker->arena, platform, checker->expectation);
    for (size_t i = 0; i < proofs.count; i++) {
        batchcfg_verdict verdict = proofs.items[i].verdict;
        if (tallies[i].machines[verdict].count == 0)
            tallies[i].first[verdict] = proofs.items[i];
        LIST_PUSH(checker->arena, tallies[i].machines[verdict], platform->machine->name);
    }
}

/* In a model's tree, a block for a machine that is not described there serves no case. */
static bool is_served(const struct expectation_checker *checker, const struct platform *platform)
{
    const struct machine *machine = platform->machine;
    return (machine->at || machine->faults.list.count > 0 || !checker->site->has_machines_file) &&
           text_equal(text_or(checker->check->machine, machine->name), machine->name) &&
           expectation_file_is_for(checker->arena, checker->file, platform);
}

static void check_one(const struct expectation_checker *checker, const string_list *served)
{
    struct verdict_counts *tallies =
        NEW_ARRAY(checker->arena, struct verdict_counts, checker->expectation->claims.count);
    FOR_EACH (const char *, name, *served) {
        struct platform platform =
            platform_of_machine(checker->site, map_get(&checker->site->machines, *name));
        if (expectation_is_for(checker->arena, checker->expectation, &platform))
            add_machine(checker, &platform, tallies);
    }
    report_tallies(checker, tallies, served);
}

static void check_file(void *context)
{
    struct expectation_checker *checker = context;
    const struct batchcfg_site *site = checker->site;
    string_list served = {0};
    FOR_EACH (const char *, name, site->machines.keys) {
        struct platform platform = platform_of_machine(site, map_get(&site->machines, *name));
        if (is_served(checker, &platform))
            LIST_PUSH(checker->arena, served, *name);
    }
    if (checker->check->machine && served.count == 0)
        return;
    expectation_list expectations =
        expectation_file_read(checker->check->report, site, checker->file);
    FOR_EACH (const struct expectation *, expectation, expectations) {
        checker->expectation = *expectation;
        check_one(checker, &served);
    }
}

bool check_expectations(struct arena *arena, const struct expectation_check *check,
                        const struct batchcfg_site *site, const expectation_file_list *files)
{
    bool all_read = true;
    struct expectation_checker checker = {
        .arena = arena_child(arena), .check = check, .site = site};
    FOR_EACH (const struct expectation_file, file, *files) {
        if (text_starts(file->path, BUILTIN)) /* a user's files may mean to depart from these */
            continue;
        checker.file = file;
        batchcfg_status status = guard_run(check_file, &checker);
        if (status == BATCHCFG_NO_MEMORY)
            guard_raise(status);
        all_read &= status != BATCHCFG_IO;
        arena_reset(checker.arena);
    }
    return all_read;
}

/* ---- The sites of the linted files ---- */

struct located_site {
    struct location location;
    expectation_file_list files;
    struct site_request request;
    struct findings faults;
    struct batchcfg_site site;
};

typedef LIST(struct located_site *) located_site_list;

static struct located_site *site_at(const struct storage *storage, located_site_list *sites,
                                    const struct location *location)
{
    FOR_EACH (struct located_site *, each, *sites)
        if (!location->extra && !(*each)->location.extra &&
            storage_same(storage, (*each)->location.top, location->top))
            return *each;
    struct located_site *added = NEW(storage->arena, struct located_site);
    added->location = *location;
    added->faults.arena = storage->arena;
    LIST_PUSH(storage->arena, *sites, added);
    return added;
}

static void load(void *context)
{
    struct located_site *located = context;
    struct batchcfg_site *site = &located->site;
    site_load(located->faults.arena, &located->faults, &located->request, site);
    /* With no model at hand, a block's machine is taken to be one of the model's. */
    site->has_machines_file &= site->options.srcroot || site->options.machines_dir;
}

static bool check_located_site(const struct expectation_check *check, struct located_site *located)
{
    if (guard_try(load, located))
        return check_expectations(located->faults.arena, check, &located->site, &located->files);
    const batchcfg_diagnostic *fault = LIST_LAST(located->faults.list);
    if (!strings_contain(check->disabled, rule_table[RULE_UNCHECKED_EXPECTATION].name))
        FOR_EACH (const struct expectation_file, file, located->files)
            add_error(check->report,
                      &(struct place){.source = &(struct source){.path = file->path}},
                      RULE_UNCHECKED_EXPECTATION, NULL,
                      "nothing here can be proved, since %s does not load: %s",
                      text_or(fault->file, "its site"), fault->message);
    return true;
}

bool check_expectations_of_files(struct locator *locator, const struct expectation_check *check,
                                 const file_list *files, const batchcfg_site_options *options,
                                 const char *named)
{
    located_site_list sites = {0};
    FOR_EACH (const batchcfg_file, file, *files) {
        location_list locations = locate(locator, file);
        FOR_EACH (const struct location, location, locations)
            expectation_files_add(locator, location, named,
                                  &site_at(&locator->storage, &sites, location)->files);
    }
    bool all_read = true;
    FOR_EACH (struct located_site *, site, sites) {
        if ((*site)->files.count == 0)
            continue;
        (*site)->request = location_request(locator, &(*site)->location, *options, NULL);
        all_read &= check_located_site(check, *site);
    }
    return all_read;
}
