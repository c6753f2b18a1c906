/* config_batch.xml */
#include "base/guard.h"
#include "base/limits.h"
#include "site/reader.h"
#include "xml/spans.h"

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

/* CIME does not validate a porter's file, so any order works there. */
static void put_in_order(struct xml_node *block)
{
    struct xml_node *first[SETTING_COUNT + 1] = {0};
    struct xml_node *last[SETTING_COUNT + 1] = {0};
    for (struct xml_node *child = block->children; child; child = child->next) {
        enum setting setting = setting_of(child);
        *(last[setting] ? &last[setting]->next : &first[setting]) = child;
        last[setting] = child;
    }
    struct xml_node **tail = &block->children;
    for (size_t setting = 0; setting <= SETTING_COUNT; setting++)
        if (first[setting]) {
            *tail = first[setting];
            tail = &last[setting]->next;
        }
    *tail = NULL;
}

static _Noreturn void refuse_overflow(struct site_reader *reader, const struct xml_node *node,
                                      const char *name)
{
    struct place place = xml_attribute_place(node, name);
    refuse(reader->findings, &place, "limit", NULL, "%s=\"%.100s\" overflows the limit of %d", name,
           xml_attribute(node, name), MAX_COUNT);
}

static long read_limit(struct site_reader *reader, const struct xml_node *node, const char *name)
{
    const char *text = xml_attribute(node, name);
    long limit = NO_LIMIT;
    if (text && !integer_parse(text, &limit))
        refuse_overflow(reader, node, name);
    return limit;
}

static struct duration read_time(struct site_reader *reader, const struct xml_node *node,
                                 const char *name)
{
    const char *text = xml_attribute(node, name);
    struct duration time = {.form = DURATION_ABSENT};
    if (text && !duration_parse(text_trim(reader->arena, text), &time))
        refuse_overflow(reader, node, name);
    return time;
}

static struct queue read_queue(struct site_reader *reader, const struct xml_node *node)
{
    return (struct queue){
        .node = node,
        .name = text_trim(reader->arena, node->text),
        .jobname = xml_attribute(node, "jobname"),
        .nodes = {read_limit(reader, node, "nodemin"), read_limit(reader, node, "nodemax")},
        .tasks = {read_limit(reader, node, "jobmin"), read_limit(reader, node, "jobmax")},
        .min_time = read_time(reader, node, "walltimemin"),
        .max_time = read_time(reader, node, "walltimemax"),
        .default_time = read_time(reader, node, "walltimedef"),
        .is_default = text_equal(xml_attribute(node, "default"), "true"),
        .strict = text_equal(xml_attribute(node, "strict"), "true"),
    };
}

static struct argument read_argument(struct arena *arena, const struct xml_node *node)
{
    struct argument argument = {.node = node, .job_queue = xml_attribute(node, "job_queue")};
    const char *flag = text_or(xml_attribute(node, "flag"), node->text);
    const char *value = xml_attribute(node, "name");
    if (!value && strchr(flag, ' ')) {
        string_list words = strings_split(arena, flag, WHITESPACE, false);
        argument.malformed = words.count != 2;
        if (!argument.malformed) {
            flag = words.items[0];
            value = words.items[1];
        }
    }
    argument.text = text_trim(arena, flag);
    if (value) {
        bool glued = text_ends(argument.text, "=") || text_ends(argument.text, ":");
        argument.text =
            text_format(arena, "%s%s%s", argument.text, glued ? "" : " ", text_trim(arena, value));
    }
    return argument;
}

static void add_to_site(struct site_reader *reader, const struct block *block)
{
    struct arena *arena = reader->arena;
    LIST_PUSH(arena, reader->site->blocks, block);
    if (block->machine) {
        struct machine *machine = reader_machine(reader, block->machine);
        if (!block->folder || text_equal(block->folder, block->machine))
            LIST_PUSH(arena, machine->blocks, block);
        return;
    }
    block_list *same_type =
        map_ensure(arena, &reader->site->generic, block->type, sizeof *same_type);
    LIST_PUSH(arena, *same_type, block);
}

static void compile_block(struct site_reader *reader, const struct xml_node *node)
{
    struct arena *arena = reader->arena;
    struct block *block = NEW(arena, struct block);
    block->node = node;
    block->type = xml_attribute(node, "type");
    block->machine = xml_attribute(node, "MACH");
    block->folder = reader->folder;
    FOR_EACH_CHILD (child, node) {
        enum setting setting = setting_of(child);
        if (setting == DIRECTIVES)
            LIST_PUSH(arena, block->groups, read_rule(reader, child, BATCH_RULE, "default prefix"));
        else if (setting < SETTING_COUNT)
            block->settings[setting] = child;
    }
    FOR_EACH_CHILD (child, block->settings[SUBMIT_ARGS])
        LIST_PUSH(arena, block->arguments, read_argument(arena, child));
    FOR_EACH_CHILD (child, block->settings[QUEUES])
        LIST_PUSH(arena, block->queues, read_queue(reader, child));
    add_to_site(reader, block);
}

/* The built-in files are validated by the tests, and not on every run. */
static void validate(struct site_reader *reader, struct xml_node *root)
{
    if (root->place.source->builtin)
        return;
    bool bare = xml_is(root, "batch_system");
    for (struct xml_node *node = bare ? root : root->children; node && !reader->strict_order;
         node = bare ? NULL : node->next)
        if (xml_is(node, "batch_system"))
            put_in_order(node);
    if (!reader->batch_schema)
        reader->batch_schema = xml_schema_load(reader->arena, reader->findings, "config_batch.xsd");
    if (!xml_validate(reader->batch_schema, root, reader->findings))
        guard_raise(BATCHCFG_INVALID);
}

void read_batch_block(struct site_reader *reader, struct xml_node *node)
{
    validate(reader, node);
    compile_block(reader, node);
}

void read_batch_file(struct site_reader *reader, struct xml_document *document)
{
    validate(reader, document->root);
    LIST_PUSH(reader->arena, reader->site->batch_files, document);
    if (xml_is(document->root, "batch_system"))
        compile_block(reader, document->root);
    FOR_EACH_CHILD (child, document->root)
        if (xml_is(child, "batch_system"))
            compile_block(reader, child);
        else if (xml_is(child, "batch_jobs"))
            read_workflow(reader, child, "default");
}
