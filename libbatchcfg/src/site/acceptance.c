/* Holds each file to the schema that the checkout's CIME would hold it to, and to no other.
 *
 * CIME validates the model's batch, machines and workflow files, unless their version is 1. Any
 * further machines file goes by the version of the model's. It does not validate any further batch
 * file, but it copies the machine's two blocks into the case, and validates them there. */
#include "site/acceptance.h"

#include "base/suggest.h"
#include "site/locator.h"
#include "xml/schema.h"

#define STOPS "this checkout's CIME stops here: "

struct judge {
    struct arena *arena;
    struct findings *findings;
    const struct batchcfg_site *site;
    struct checkout *checkout; /* or NULL */
    size_t earlier;            /* the findings that were there before */
    struct map schemas;        /* path -> schema, once it is compiled */
    struct map held;           /* the blocks that are done */
};

/* ---- The files that CIME reads ---- */

static bool is_models_own(const struct site_file *file)
{
    return file->origin == FROM_MODEL && !file->folder;
}

/* The model's file of a kind, or NULL. */
static const struct document *model_file(const struct judge *judge, enum document_kind kind)
{
    FOR_EACH (const struct site_file, file, judge->site->files)
        if (is_models_own(file) && file->document->kind == kind)
            return file->document;
    return NULL;
}

static const char *version_of(const struct document *document)
{
    return text_or(document ? xml_attribute(document->root, "version") : NULL, "1.0");
}

static bool is_validated(const char *version)
{
    return strcmp(version, "1.0") > 0;
}

/* From version 3, CIME reads the machine's folder in ~/.cime or, without one, the model's. */
static bool is_read_for(const struct judge *judge, const struct site_file *file, const char *name)
{
    if (!file->folder)
        return true;
    if (!text_equal(file->folder, name) || *version_of(model_file(judge, MACHINES_DOCUMENT)) != '3')
        return false;
    FOR_EACH (const struct site_file, other, judge->site->files)
        if (file->origin == FROM_MODEL && other->origin == FROM_USER &&
            other->document->kind == MACHINES_DOCUMENT && text_equal(other->folder, name))
            return false;
    return true;
}

static bool is_in_our_format(const struct xml_node *node)
{
    return xml_attribute(node, "format") != NULL;
}

/* We append what a file includes, where xmllint puts it in place, and so before what ends a file.
 */
static void add_in_place(struct arena *arena, xml_node_list *children, const struct xml_node *child)
{
    LIST_PUSH(arena, *children, child);
    if (children->count < 2 || child->place.source == child->parent->place.source)
        return;
    const struct xml_node **before = &children->items[children->count - 2];
    if (xml_is(*before, "default_run_suffix") || xml_is(*before, "batch_jobs")) {
        LIST_LAST(*children) = *before;
        *before = child;
    }
}

/* A file's root, with no machine of our own format and, given `only`, no machine but that. NULL if
 * that leaves nothing to judge. */
static const struct xml_node *part_for_cime(struct arena *arena, const struct document *document,
                                            const char *only)
{
    const struct xml_node *root = document->root;
    if (!text_starts(root->name, "config_"))
        return is_in_our_format(root) || document->sources.count > 1 ? NULL : root;
    xml_node_list children = {0};
    bool has_machine = false;
    bool lost_machine = false;
    FOR_EACH_CHILD (child, root) {
        bool is_machine = xml_is(child, "machine");
        bool is_lost = is_machine && (is_in_our_format(child) ||
                                      (only && !text_equal(xml_attribute(child, "MACH"), only)));
        has_machine |= is_machine && !is_lost;
        lost_machine |= is_lost;
        if (!is_lost)
            add_in_place(arena, &children, child);
    }
    return lost_machine && !has_machine ? NULL : xml_with_children(arena, root, &children);
}

/* ---- Finding the schemas ---- */

struct schema_search {
    struct model_reader reader;
    const char *entry;
    const char *version;
    const char *path;
};

static void ask_index(void *context)
{
    struct schema_search *search = context;
    search->path = index_schema(&search->reader, search->entry, search->version);
}

static void warn_unchecked(struct judge *judge, const char *what)
{
    add_warning(judge->findings, NULL, RULE_SCHEMA, "`xmllint` may show what is wrong with it",
                "%s cannot be used, so this checkout's CIME may refuse files that pass here", what);
}

/* NULL if there is no checkout, or it has no such schema, as a partial one may not. */
static const struct xml_schema *schema_for(struct judge *judge, enum document_kind kind,
                                           const char *version)
{
    static const char *const entries[] = {[BATCH_DOCUMENT] = "BATCH_SPEC_FILE",
                                          [MACHINES_DOCUMENT] = "MACHINES_SPEC_FILE",
                                          [WORKFLOW_DOCUMENT] = "WORKFLOW_SPEC_FILE"};
    if (!judge->checkout || kind >= COUNT_OF(entries))
        return NULL;
    struct findings unread = {.arena = judge->arena};
    struct schema_search search = {.reader = {.arena = judge->arena,
                                              .findings = &unread,
                                              .checkout = judge->checkout,
                                              .release = &judge->site->release},
                                   .entry = entries[kind],
                                   .version = version};
    if (!guard_try(ask_index, &search))
        warn_unchecked(judge, "the index config_files.xml");
    struct storage storage = site_storage(judge->arena, judge->site);
    if (!search.path || !storage_has_file(&storage, search.path))
        return NULL;
    const struct xml_schema *schema = map_get(&judge->schemas, search.path);
    if (!schema)
        schema = xml_schema_read(&storage, search.path);
    if (schema)
        map_put(judge->arena, &judge->schemas, search.path, schema);
    else
        warn_unchecked(judge, text_concat(judge->arena, "the schema ",
                                          checkout_show(&search.reader, search.path)));
    return schema;
}

/* The checkout whose machines folder the site was read from, or NULL. */
static struct checkout *checkout_of_site(struct findings *findings,
                                         const struct batchcfg_site *site)
{
    struct storage storage = site_storage(findings->arena, site);
    const char *root = checkout_of_machines(&storage, site->options.machines_dir);
    return root ? checkout_open(&storage, root, kind_of_checkout(&storage, findings, root)->model)
                : NULL;
}

/* ---- Objections ---- */

static const struct xml_schema *our_schema(const struct judge *judge, enum document_kind kind)
{
    const char *name = kind == BATCH_DOCUMENT ? "config_batch.xsd" : "cime_machines.xsd";
    return xml_schema_load(judge->arena, judge->findings, name, NULL);
}

/* Our own schema may have said the same. */
static bool is_known(const struct judge *judge, const batchcfg_diagnostic *error)
{
    for (size_t i = 0; i < judge->earlier; i++) {
        const batchcfg_diagnostic *known = judge->findings->list.items[i];
        if (finding_is(known, RULE_SCHEMA) && known->line == error->line &&
            known->column == error->column && text_equal(known->file, error->file))
            return true;
    }
    return false;
}

static void object(struct judge *judge, const struct place *at, const char *help,
                   const char *message)
{
    struct findings aside = {.arena = judge->arena};
    const batchcfg_diagnostic *error = add_error(&aside, at, RULE_SCHEMA, help, "%s", message);
    if (!is_known(judge, error))
        add_error(judge->findings, at, RULE_SCHEMA, help, "%s", message);
}

/* A name that is no slip, but belongs to another version of CIME, needs other advice. */
static const char *help_for(const struct judge *judge, const struct xml_fault *fault,
                            enum document_kind kind)
{
    if (text_equal(fault->unknown, "NODENAME_REGEX") && xml_is(fault->node->parent, "machine"))
        return "in version 3, the pattern goes at the top of the main config_machines.xml, as "
               "<NODENAME_REGEX><value MACH=\"name\">pattern</value></NODENAME_REGEX>";
    if (fault->unknown && kind != WORKFLOW_DOCUMENT &&
        xml_schema_allows(judge->arena, our_schema(judge, kind), fault->node, fault->unknown))
        return text_format(judge->arena, "only other versions of CIME have %s, so remove it",
                           fault->unknown);
    return fault->help;
}

static void object_to_selector(struct judge *judge, const struct xml_fault *fault)
{
    struct arena *arena = judge->arena;
    const char *known = fault->known.count ? strings_join(arena, &fault->known, ", ") : "nothing";
    const char *help = text_format(
        arena,
        "this CIME selects only on %s; put the directives, without the selector, in the "
        "env_batch.xml of each case that needs them, or update CIME to 6.0.24 or later",
        known);
    object(judge, &fault->place, help,
           text_format(arena, "this checkout's CIME is too old for the selector %s, and stops here",
                       fault->unknown));
}

static bool is_new_selector(const struct xml_fault *fault)
{
    return xml_is(fault->node, "directives") && xml_attribute(fault->node, fault->unknown) &&
           !nearest_name(fault->unknown, &fault->known);
}

static void hold(struct judge *judge, const struct xml_schema *schema, enum document_kind kind,
                 const struct xml_node *node)
{
    xml_fault_list faults = node ? xml_faults(judge->arena, schema, node) : (xml_fault_list){0};
    FOR_EACH (const struct xml_fault, fault, faults)
        if (is_new_selector(fault))
            object_to_selector(judge, fault);
        else
            object(judge, &fault->place, help_for(judge, fault, kind),
                   text_concat(judge->arena, STOPS, fault->message));
}

/* ---- What CIME validates ---- */

static bool hold_file(struct judge *judge, const struct site_file *file, const char *only)
{
    const struct document *document = file->document;
    const char *version = version_of(model_file(judge, document->kind));
    bool applies = is_validated(version) &&
                   (document->kind == MACHINES_DOCUMENT ? is_read_for(judge, file, file->folder)
                                                        : is_models_own(file));
    const struct xml_schema *schema = applies ? schema_for(judge, document->kind, version) : NULL;
    if (schema)
        hold(judge, schema, document->kind, part_for_cime(judge->arena, document, only));
    return schema != NULL;
}

/* Those that the machine gets from `document` or, for NULL, from any file. */
static void hold_blocks(struct judge *judge, const struct machine *machine,
                        const struct document *document)
{
    const struct document *model = model_file(judge, BATCH_DOCUMENT);
    if (machine->at && is_in_our_format(machine->at->element))
        return;
    FOR_EACH (const struct block *, block, machine->batch->stack) {
        const struct place *at = (*block)->at;
        if ((*block)->is_overlay || at->source->builtin ||
            (document && !document_holds(document, at)) ||
            (is_validated(version_of(model)) && document_holds(model, at)) ||
            !map_add(judge->arena, &judge->held, map_key_of(judge->arena, at)))
            continue;
        const struct xml_schema *schema = schema_for(judge, BATCH_DOCUMENT, "2.0");
        if (schema)
            hold(judge, schema, BATCH_DOCUMENT, at->element);
    }
}

/* ---- What CIME must find only once, in all the machines files together ---- */

static const struct xml_node *first_like(const struct document *document,
                                         const struct xml_node *node)
{
    const struct xml_node *root = document->root;
    for (const struct xml_node *each = xml_is(root, "machine") ? root : root->children; each;
         each = each->next)
        if (xml_is(each, node->name) && !is_in_our_format(each) &&
            text_equal(xml_attribute(each, "MACH"), xml_attribute(node, "MACH")))
            return each;
    return NULL;
}

/* The first element like this one that CIME reads for its machine, or NULL. */
static const struct xml_node *first_read(const struct judge *judge, const struct xml_node *node)
{
    FOR_EACH (const struct site_file, file, judge->site->files) {
        const struct xml_node *first = file->document->kind == MACHINES_DOCUMENT &&
                                               is_read_for(judge, file, xml_attribute(node, "MACH"))
                                           ? first_like(file->document, node)
                                           : NULL;
        if (first)
            return first;
    }
    return NULL;
}

static void object_to_second(struct judge *judge, const struct xml_node *node,
                             const struct xml_node *first)
{
    struct arena *arena = judge->arena;
    const char *name = xml_attribute(node, "MACH");
    const char *where =
        first ? text_format(arena, "at %s:%u", first->place.source->path, first->place.line)
              : "in the model's own file";
    object(judge, &node->place,
           name ? "CIME adds the files together, so give this machine a name of its own"
                : "CIME adds the files together, so remove this one",
           text_format(arena, "CIME stops at a second %s, and there is one %s",
                       name ? text_concat(arena, "machine named ", name) : "<default_run_suffix>",
                       where));
}

/* A file that the caller names may be meant to replace the model's, so it is let be. Within one
 * file, the schema allows one suffix, and lint has a rule for a machine that comes twice. */
static void look_for_seconds(struct judge *judge, const struct site_file *file, const char *only)
{
    const struct xml_node *root = file->document->root;
    if (file->origin == FROM_CALLER || !is_read_for(judge, file, file->folder))
        return;
    for (const struct xml_node *node = xml_is(root, "machine") ? root : root->children; node;
         node = node->next) {
        const char *name = xml_attribute(node, "MACH");
        bool is_suffix = xml_is(node, "default_run_suffix");
        if (!is_suffix && !(xml_is(node, "machine") && !is_in_our_format(node) &&
                            (only ? text_equal(name, only) : !is_models_own(file))))
            continue;
        const struct xml_node *first = first_read(judge, node);
        if (is_suffix && !model_file(judge, MACHINES_DOCUMENT) && file->origin == FROM_USER)
            object_to_second(judge, node, NULL);
        else if (first && first != node && (only || !document_holds(file->document, &first->place)))
            object_to_second(judge, node, first);
    }
}

/* What CIME needs of the model's own file, and no schema says. A checkout that has no schema is a
 * partial one, and is let be. */
static void check_model_machines(struct judge *judge, const struct document *model, bool is_held)
{
    static const struct xml_node suffix = {.name = "default_run_suffix"};
    if (is_held && !first_read(judge, &suffix))
        object(judge, model->at, "restore it at the end of the file",
               STOPS "<config_machines> lacks <default_run_suffix>");
    if (!is_held && schema_for(judge, MACHINES_DOCUMENT, "2.0") &&
        !schema_for(judge, MACHINES_DOCUMENT, version_of(model)))
        object(
            judge, model->at, "restore the version attribute",
            text_format(judge->arena, STOPS "it has no schema for version %s", version_of(model)));
}

/* Says whether CIME's schema applies to the file. With `only`, the other machines are left out. */
static bool judge_file(struct judge *judge, const struct site_file *file, const char *only)
{
    bool is_held = hold_file(judge, file, is_models_own(file) ? only : NULL);
    if (file->document->kind != MACHINES_DOCUMENT)
        return is_held;
    look_for_seconds(judge, file, only);
    if (is_models_own(file))
        check_model_machines(judge, file->document, is_held);
    return is_held;
}

/* ---- With no schema of CIME's ---- */

/* Where CIME would validate nothing, any order will do. */
static void hold_to_ours(struct judge *judge, const struct document *document)
{
    enum { ORDERED_DEPTH = 3 }; /* the file, a machine, and a launcher or the modules */
    const struct document *model = model_file(judge, MACHINES_DOCUMENT);
    const struct xml_node *root = part_for_cime(judge->arena, document, NULL);
    bool any_order =
        model && xml_is(model->root, "config_machines") && !is_validated(version_of(model));
    if (!root || (any_order && schema_for(judge, MACHINES_DOCUMENT, "2.0")))
        return;
    const struct xml_schema *schema = our_schema(judge, MACHINES_DOCUMENT);
    xml_validate(schema, any_order ? xml_in_order(judge->arena, schema, root, ORDERED_DEPTH) : root,
                 judge->findings);
}

/* ---- The calls ---- */

static struct judge judge_of(struct findings *findings, const struct batchcfg_site *site)
{
    return (struct judge){.arena = findings->arena,
                          .findings = findings,
                          .site = site,
                          .checkout = site->checkout,
                          .earlier = findings->list.count};
}

static void judge_machine(struct judge *judge, const struct machine *machine)
{
    FOR_EACH (const struct site_file, file, judge->site->files)
        if (file->document->kind != MACHINES_DOCUMENT || is_read_for(judge, file, machine->name))
            judge_file(judge, file, machine->name);
    hold_blocks(judge, machine, NULL);
}

void require_acceptance(struct findings *findings, const struct batchcfg_site *site,
                        const struct machine *machine)
{
    if (!site->checkout || atomic_load(&machine->is_accepted))
        return;
    /* The schemas go at once, and not with a plan that the caller may keep. */
    struct arena *scratch = arena_child(findings->arena);
    struct findings objections = {.arena = scratch};
    struct judge judge = judge_of(&objections, site);
    judge_machine(&judge, machine);
    if (findings_reach(&objections, BATCHCFG_ERROR))
        findings_refuse_faults(findings, &objections);
    FOR_EACH (batchcfg_diagnostic *, warning, objections.list)
        add_warning(findings, NULL, RULE_SCHEMA, (*warning)->help, "%s", (*warning)->message);
    atomic_store(&((struct machine *)machine)->is_accepted, objections.list.count == 0);
    arena_reset(scratch);
}

void check_acceptance(struct findings *findings, const struct batchcfg_site *site,
                      const struct machine *machine)
{
    struct judge judge = judge_of(findings, site);
    if (!site->checkout)
        return;
    if (machine) {
        judge_machine(&judge, machine);
        return;
    }
    FOR_EACH (const struct site_file, file, site->files)
        judge_file(&judge, file, NULL);
    FOR_EACH (const char *, name, site->machines.keys)
        hold_blocks(&judge, map_get(&site->machines, *name), NULL);
}

static struct site_file file_of(const struct batchcfg_site *site, const struct document *document)
{
    FOR_EACH (const struct site_file, file, site->files)
        if (file->document == document)
            return *file;
    return (struct site_file){document, FROM_CALLER, NULL};
}

void check_acceptance_of_file(struct findings *findings, const struct batchcfg_site *site,
                              const struct document *document)
{
    struct judge judge = judge_of(findings, site);
    if (!judge.checkout)
        judge.checkout = checkout_of_site(findings, site);
    struct site_file file = file_of(site, document);
    if (judge_file(&judge, &file, NULL))
        return;
    if (document->kind == MACHINES_DOCUMENT)
        hold_to_ours(&judge, document);
    else
        FOR_EACH (const char *, name, site->machines.keys)
            hold_blocks(&judge, map_get(&site->machines, *name), document);
}
