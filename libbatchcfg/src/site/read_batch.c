/* Validates batch blocks, and compiles them into a site. */
#include "site/read_batch.h"

#include "base/limits.h"
#include "site/reader.h"
#include "xml/outline.h"

const char *const setting_names[SETTING_COUNT] = {
    "batch_query",
    "batch_submit",
    "batch_cancel",
    "batch_redirect",
    "batch_env",
    "batch_directive",
    "jobid_pattern",
    "depend_string",
    "depend_allow_string",
    "depend_separator",
    "walltime_format",
    "batch_mail_flag",
    "batch_mail_type_flag",
    "batch_mail_type",
    "batch_mail_default",
    "submit_args",
    "directives",
    "unknown_queue_directives",
    "queues",
};

static enum setting setting_of(const struct xml_node *node)
{
    enum setting setting = 0;
    while (setting < SETTING_COUNT && !xml_is(node, setting_names[setting]))
        setting++;
    return setting;
}

/* ---- The parts of a block ---- */

static _Noreturn void refuse_overflow(struct site_reader *reader, const struct xml_node *node,
                                      const char *name)
{
    struct place place = xml_attribute_place(node, name);
    refuse(reader->findings, &place, RULE_LIMIT, NULL, "%s=\"%.100s\" overflows the limit of %d",
           name, xml_attribute(node, name), MAX_COUNT);
}

long read_limit(struct site_reader *reader, const struct xml_node *node, const char *name)
{
    const char *text = xml_attribute(node, name);
    long limit = NO_LIMIT;
    if (text && !integer_parse(text, &limit))
        refuse_overflow(reader, node, name);
    return limit;
}

struct duration read_time(struct site_reader *reader, const struct xml_node *node, const char *name)
{
    const char *text = xml_attribute(node, name);
    struct duration time = {.form = DURATION_ABSENT};
    if (!text_is_blank(text) && !duration_parse(text_trim(reader->arena, text), &time))
        refuse_overflow(reader, node, name);
    return time;
}

static const struct queue *read_queue(struct site_reader *reader, const struct block *block,
                                      const struct xml_node *node)
{
    struct queue queue = {
        .at = &node->place,
        .block = block,
        .name = text_trim(reader->arena, node->text),
        .jobname = xml_attribute(node, "jobname"),
        .nodes = {read_limit(reader, node, "nodemin"), read_limit(reader, node, "nodemax")},
        .tasks = {read_limit(reader, node, "jobmin"), read_limit(reader, node, "jobmax")},
        .min_time = read_time(reader, node, "walltimemin"),
        .max_time = read_time(reader, node, "walltimemax"),
        .default_time = read_time(reader, node, "walltimedef"),
        .typed_default = xml_attribute(node, "default"),
        .typed_strict = xml_attribute(node, "strict"),
    };
    queue.is_default = text_equal(queue.typed_default, "true");
    queue.strict = text_equal(queue.typed_strict, "true");
    return arena_copy(reader->arena, &queue, sizeof queue);
}

static const struct line *read_argument(struct site_reader *reader, const struct block *block,
                                        const struct xml_node *node)
{
    struct arena *arena = reader->arena;
    bool cime_splits = !block->is_overlay && (!site_has(reader->site, ARGUMENTS_NAME_VARIABLES) ||
                                              site_has(reader->site, SECOND_WORD_IS_A_NAME));
    struct line argument = {.kind = ARGUMENT,
                            .at = &node->place,
                            .block = block,
                            .job_queue = xml_attribute(node, "job_queue"),
                            .flag = xml_attribute(node, "flag"),
                            .value = xml_attribute(node, "name")};
    const char *flag = text_or(argument.flag, node->text);
    bool stays_apart =
        argument.value && !block->is_overlay && site_has(reader->site, FLAG_AND_NAME_STAY_APART);
    argument.text = stays_apart ? text_format(arena, "%s %s", flag, argument.value)
                                : join_argument(arena, flag, argument.value);
    if (!argument.value && strchr(flag, ' ')) {
        string_list words = strings_split(arena, flag, WHITESPACE, false);
        if (words.count == 2)
            argument.text = join_argument(arena, words.items[0], words.items[1]);
        else
            argument.malformed = cime_splits;
    }
    return arena_copy(arena, &argument, sizeof argument);
}

static const struct group *read_group(struct site_reader *reader, const struct block *block,
                                      const struct xml_node *node)
{
    struct arena *arena = reader->arena;
    struct group *group = NEW(arena, struct group);
    group->scope = read_scope(reader, node, BATCH_SELECTOR, "default prefix");
    group->block = block;
    FOR_EACH_CHILD (child, node) {
        struct line directive = {.kind = DIRECTIVE,
                                 .at = &child->place,
                                 .text = child->text,
                                 .block = block,
                                 .group = group,
                                 .prefix = xml_attribute(child, "prefix"),
                                 .fallback = xml_attribute(child, "default")};
        LIST_PUSH(arena, group->lines, arena_copy(arena, &directive, sizeof directive));
    }
    return group;
}

static struct drop read_drop(struct site_reader *reader, const struct xml_node *node)
{
    struct drop drop = {&node->place, xml_attribute(node, "option"), xml_attribute(node, "queue")};
    if (!drop.option && !drop.queue)
        refuse(reader->findings, drop.at, RULE_SCHEMA, NULL, "<drop> needs an option or a queue");
    return drop;
}

static void read_child(struct site_reader *reader, struct block *block, const struct xml_node *node)
{
    struct arena *arena = reader->arena;
    enum setting setting = setting_of(node);
    if (setting == SETTING_COUNT)
        LIST_PUSH(arena, block->drops, read_drop(reader, node));
    else if (setting == DIRECTIVES)
        LIST_PUSH(arena, block->groups, read_group(reader, block, node));
    else
        block->settings[setting] = read_entry(node);
    if (setting == SUBMIT_ARGS)
        FOR_EACH_CHILD (child, node)
            LIST_PUSH(arena, block->arguments, read_argument(reader, block, child));
    if (setting == QUEUES)
        FOR_EACH_CHILD (child, node)
            LIST_PUSH(arena, block->queues, read_queue(reader, block, child));
}

/* ---- Validation ---- */

static bool is_block(const struct xml_node *node)
{
    return xml_is(node, "batch_system") || xml_is(node, "overlay");
}

/* The built-in files are validated by the tests, and not on every run. */
static struct findings faults_under(struct site_reader *reader, const struct xml_node *node)
{
    struct findings faults = {.arena = reader->arena};
    if (node->place.source->builtin)
        return faults;
    bool is_overlay = xml_is(node, "overlay");
    struct xml_schema **schema = is_overlay ? &reader->overlay_schema : &reader->batch_schema;
    if (!*schema)
        *schema = xml_schema_load(reader->arena, reader->findings, "config_batch.xsd",
                                  is_overlay ? NULL : "overlay");
    /* The order matters only to lint, and to CIME: see site/acceptance.h. */
    if (!xml_validate(*schema, node, &faults) && !reader->is_checked && is_block(node)) {
        faults.list.count = 0;
        xml_validate(*schema, xml_in_order(reader->arena, *schema, node, 1), &faults);
    }
    return faults;
}

/* ---- Blocks and files ---- */

struct block_reading {
    struct site_reader *reader;
    struct block *block;
};

static void read_children(void *context)
{
    const struct block_reading *reading = context;
    FOR_EACH_CHILD (child, reading->block->at->element)
        read_child(reading->reader, reading->block, child);
}

static struct block empty_block(const struct site_reader *reader, const struct xml_node *node,
                                bool as_overlay)
{
    return (struct block){.at = &node->place,
                          .type = xml_attribute(node, "type"),
                          .machine = xml_attribute(node, "MACH"),
                          .folder = reader->folder,
                          .is_overlay = as_overlay || xml_is(node, "overlay")};
}

static const struct block *read_block(struct site_reader *reader, const struct xml_node *node,
                                      bool as_overlay, bool is_valid)
{
    struct block *block = NEW(reader->arena, struct block);
    *block = empty_block(reader, node, as_overlay);
    struct findings faults =
        is_valid ? (struct findings){.arena = reader->arena} : faults_under(reader, node);
    if (faults.list.count == 0 && !findings_try(reader->findings, &faults, read_children,
                                                &(struct block_reading){reader, block}))
        *block = empty_block(reader, node, as_overlay);
    block->faults = faults;
    FOR_EACH (batchcfg_diagnostic *, fault, faults.list)
        (*fault)->machine = block->machine;
    return block;
}

static void add_to_site(struct site_reader *reader, const struct block *block)
{
    struct arena *arena = reader->arena;
    struct batchcfg_site *site = reader->site;
    /* A block without a type or a machine has no one machine to stop, and an overlay must apply. */
    if (block->is_overlay || !(block->type || block->machine))
        findings_refuse_faults(reader->findings, &block->faults);
    if (block->is_overlay) {
        LIST_PUSH(arena, site->overlays, block);
        return;
    }
    findings_copy(&site->block_faults, &block->faults);
    if (!block->type) {
        findings_copy(&reader_machine(reader, block->machine)->faults, &block->faults);
        return;
    }
    LIST_PUSH(arena, site->blocks, block);
    block_list *blocks = block->machine
                             ? &reader_machine(reader, block->machine)->blocks
                             : map_ensure(arena, &site->generic, block->type, sizeof *blocks);
    if (!block->machine || !block->folder || text_equal(block->folder, block->machine))
        LIST_PUSH(arena, *blocks, block);
}

void read_batch_block(struct site_reader *reader, struct xml_node *node)
{
    add_to_site(reader, read_block(reader, node, false, false));
}

/* Finds the faults outside the blocks, by validating a copy in which each block is empty. */
static void validate_frame(struct site_reader *reader, const struct xml_node *root)
{
    static struct xml_attribute type = {.name = "type", .value = "none"};
    struct xml_node frame = *root;
    struct xml_node **tail = &frame.children;
    FOR_EACH_CHILD (child, root) {
        struct xml_node *copy = arena_copy(reader->arena, child, sizeof *child);
        if (xml_is(child, "batch_system"))
            *copy = (struct xml_node){.name = child->name,
                                      .text = "",
                                      .attributes = {&type, 1},
                                      .parent = child->parent,
                                      .place = child->place};
        *tail = copy;
        tail = &copy->next;
    }
    struct findings faults = faults_under(reader, &frame);
    findings_refuse_faults(reader->findings, &faults);
}

static void read_blocks(struct site_reader *reader, const struct document *document,
                        bool as_overlays)
{
    struct xml_node *root = document->root;
    struct xml_node *first = is_block(root) ? root : root->children;
    bool is_valid = faults_under(reader, root).list.count == 0;
    if (!is_valid && !is_block(root))
        validate_frame(reader, root);
    LIST_PUSH(reader->arena, reader->site->batch_files, document);
    for (const struct xml_node *node = first; node; node = node->next)
        if (is_block(node))
            add_to_site(reader, read_block(reader, node, as_overlays, is_valid));
        else if (!as_overlays &&
                 (reader->takes_batch_jobs || site_has(reader->site, JOBS_ARE_IN_BATCH_FILE)))
            read_workflow(reader, node, "default");
}

void read_batch_file(struct site_reader *reader, const struct document *document)
{
    read_blocks(reader, document, false);
}

void read_overlay_file(struct site_reader *reader, const struct document *document)
{
    read_blocks(reader, document, true);
}
