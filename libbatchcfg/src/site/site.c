/* Answers questions about a loaded site: its machines, their blocks and its compsets. */
#include "site/site.h"

#include "base/files.h"
#include "base/suggest.h"
#include "model/compsets.h"
#include "model/entries.h"
#include "site/document.h"
#include "xml/tree.h"

const struct machine *site_machine(const struct batchcfg_site *site, const char *name,
                                   struct findings *findings)
{
    const struct machine *machine = map_get(&site->machines, name);
    if (!machine && site->is_case)
        refuse(findings, NULL, RULE_UNKNOWN_MACHINE,
               "to ask about another machine, use `srcroot` or `catalogue`",
               "the case directory holds the settings of %s only, and not of '%s'",
               site->default_machine, name);
    if (!machine)
        refuse(findings, NULL, RULE_UNKNOWN_MACHINE,
               suggestion(findings->arena, name, &site->machines.keys), "there is no machine '%s'",
               name);
    findings_refuse_faults(findings, &machine->faults);
    return machine;
}

/* A long name has a period and at least seven components. An alias has an underscore or two. */
struct batchcfg_site *site_copy(struct arena *arena, const struct batchcfg_site *site)
{
    struct batchcfg_site *copy = NEW(arena, struct batchcfg_site);
    memcpy(copy, site, offsetof(struct batchcfg_site, plan_count)); /* which other threads change */
    return copy;
}

bool is_long_name(const char *compset)
{
    enum { FEWEST_UNDERSCORES = 4 };
    size_t underscores = 0;
    for (; *compset; compset++)
        underscores += *compset == '_';
    return underscores >= FEWEST_UNDERSCORES;
}

/* ---- The blocks that a machine gets ---- */

/* The last of the blocks before `end` (which may be NULL) that serves this type and machine. */
static const struct block *last_before(const block_list *blocks, const struct block *end,
                                       const char *type, const char *machine)
{
    const struct block *last = NULL;
    for (size_t i = 0; blocks && i < blocks->count && blocks->items[i] != end; i++) {
        const struct block *block = blocks->items[i];
        if (text_equal(block->type, type) && (!block->folder || text_equal(block->folder, machine)))
            last = block;
    }
    return last;
}

const struct block *generic_block(const struct batchcfg_site *site, const char *type,
                                  const char *machine)
{
    return last_before(map_get(&site->generic, type), NULL, type, machine);
}

const struct block *replaced_block(const struct platform *platform, const struct block *block)
{
    const struct machine *machine = platform->machine;
    return last_before(block->machine ? &machine->blocks
                                      : map_get(&platform->site->generic, block->type),
                       block, block->type, machine->name);
}

/* People write type="slurm" for a machine whose type is nersc_slurm, and mean it. */
static bool overlay_applies(const struct block *overlay, const char *machine, const char *type)
{
    if (overlay->machine && !text_equal(overlay->machine, machine))
        return false;
    if (!overlay->type || text_equal(overlay->type, type))
        return true;
    const struct scheduler *scheduler = scheduler_by_type(type);
    return scheduler && scheduler == scheduler_by_type(overlay->type);
}

static block_list stack_of(struct arena *arena, const struct block *generic,
                           const struct block *own)
{
    block_list stack = {0};
    if (generic)
        LIST_PUSH(arena, stack, generic);
    if (own)
        LIST_PUSH(arena, stack, own);
    return stack;
}

block_list stack_of_machine(struct arena *arena, const struct batchcfg_site *site,
                            const struct machine *machine, const char *type)
{
    block_list stack = stack_of(arena, generic_block(site, type, machine->name),
                                last_before(&machine->blocks, NULL, type, machine->name));
    FOR_EACH (const struct block *, overlay, site->overlays)
        if (overlay_applies(*overlay, machine->name, type))
            LIST_PUSH(arena, stack, *overlay);
    return stack;
}

struct platform platform_of_machine(const struct batchcfg_site *site, const struct machine *machine)
{
    return (struct platform){site, machine, machine->batch};
}

static const struct machine *any_machine(struct arena *arena, const char *type)
{
    struct machine *machine = NEW(arena, struct machine);
    machine->name = text_format(arena, "(any %s machine)", type);
    return machine;
}

struct platform platform_of_type(struct arena *arena, const struct batchcfg_site *site,
                                 const char *type)
{
    const struct machine *machine = any_machine(arena, type);
    return (struct platform){
        site, machine, batch_merge(arena, type, stack_of_machine(arena, site, machine, type))};
}

struct platform platform_of_block(struct arena *arena, const struct batchcfg_site *site,
                                  const struct block *block)
{
    const char *type = text_or(block->type, "");
    const struct machine *machine =
        block->machine ? map_get(&site->machines, block->machine) : NULL;
    bool is_generic = !block->machine && !block->is_overlay;
    const struct block *under = is_generic ? NULL : generic_block(site, type, block->machine);
    return (struct platform){site, machine ? machine : any_machine(arena, type),
                             batch_merge(arena, type, stack_of(arena, under, block))};
}

/* ---- The checkout ---- */

struct model_reader site_model_reader(struct arena *arena, struct findings *findings,
                                      const struct batchcfg_site *site, const char *driver)
{
    struct model_reader reader = {.arena = arena,
                                  .findings = findings,
                                  .checkout = site->checkout,
                                  .release = &site->release};
    if (text_is_blank(driver))
        driver = surroundings_get(&site->surroundings, "CIME_DRIVER");
    if (text_is_blank(driver))
        driver = map_get(&site->user, "CIME_DRIVER");
    if (text_is_blank(driver))
        driver = text_or(driver_preferred(&reader), site->default_driver);
    reader.driver = text_copy(arena, driver);
    return reader;
}

struct map site_compsets(struct arena *arena, struct findings *findings,
                         const struct batchcfg_site *site)
{
    if (!site->checkout)
        return site->compsets;
    struct model_reader reader = site_model_reader(arena, findings, site, NULL);
    compset_list compsets = compsets_all(&reader);
    FOR_EACH (const char *, alias, site->compsets.keys)
        LIST_PUSH(arena, compsets,
                  (struct compset){*alias, map_get(&site->compsets, *alias), NULL});
    struct map aliases = {0};
    FOR_EACH (const struct compset, compset, compsets)
        if (!map_get(&aliases, compset->alias))
            map_put(arena, &aliases, compset->alias, compset->name);
    return aliases;
}

/* ---- Known names ---- */

struct map known_names_read(struct arena *arena)
{
    const batchcfg_file file = {.path = BUILTIN "machines/known_names.xml"};
    const struct document *document = document_read(
        &(struct storage){.arena = arena}, &(struct findings){.arena = arena}, &file, NULL);
    struct map kinds = {0};
    FOR_EACH_CHILD (node, document->root) {
        string_list names = strings_split(arena, node->text, WHITESPACE, false);
        map_put(arena, &kinds, xml_attribute(node, "of"), arena_copy(arena, &names, sizeof names));
    }
    return kinds;
}

string_list known_names_of(struct arena *arena, const char *kind)
{
    struct map kinds = known_names_read(arena);
    const string_list *names = map_get(&kinds, kind);
    return names ? *names : (string_list){0};
}
