/* Reads a file into a document, and says what it is about. */
#include "site/document.h"

#include "xml/include.h"

static enum document_kind kind_of(const struct xml_node *root)
{
    if (xml_is(root, "config_machines") || xml_is(root, "machine") || xml_is(root, "rules"))
        return MACHINES_DOCUMENT;
    if (xml_is(root, "config_workflow"))
        return WORKFLOW_DOCUMENT;
    if (xml_is(root, "expectations"))
        return EXPECTATIONS_DOCUMENT;
    return xml_is(root, "compsets") ? COMPSETS_DOCUMENT : BATCH_DOCUMENT;
}

static void note_block(struct document *document, const struct xml_node *node)
{
    if (!xml_is(node, "batch_system"))
        return;
    const char *machine = xml_attribute(node, "MACH");
    document->first_machine = text_or(document->first_machine, machine);
    document->has_generic_block |= !machine;
}

bool document_is_overlay(const struct document *document)
{
    return document && xml_is(document->root, "overlay");
}

const struct document *document_read(const struct storage *storage, struct findings *findings,
                                     const batchcfg_file *file, const char *model_folder)
{
    struct arena *arena = storage->arena;
    const struct xml_document *xml = xml_load(storage, findings, file, model_folder);
    struct document *document = NEW(arena, struct document);
    *document =
        (struct document){.kind = kind_of(xml->root), .at = &xml->root->place, .root = xml->root};
    FOR_EACH (const struct source *, source, xml->sources)
        LIST_PUSH(arena, document->sources, *source);
    FOR_EACH (const struct xml_pragma, pragma, xml->pragmas)
        LIST_PUSH(arena, document->comments,
                  (struct comment){pragma->text, &pragma->place, xml_place(pragma->element)});
    note_block(document, xml->root);
    FOR_EACH_CHILD (child, xml->root)
        note_block(document, child);
    return document;
}

struct document_reading {
    const struct storage *storage;
    struct findings findings;
    const batchcfg_file *file;
    const char *model_folder;
    const struct document *document;
};

static void read_quietly(void *context)
{
    struct document_reading *reading = context;
    reading->document =
        document_read(reading->storage, &reading->findings, reading->file, reading->model_folder);
}

const struct document *document_if_sound(const struct storage *storage, const batchcfg_file *file,
                                         const char *model_folder)
{
    struct document_reading reading = {
        storage, {.arena = storage->arena}, file, model_folder, NULL};
    if (file->data || storage_has_file(storage, file->path))
        guard_try(read_quietly, &reading);
    return reading.document;
}

const struct document *document_in_folder(const struct storage *storage, const char *folder,
                                          const char *name, const char *model_folder)
{
    batchcfg_file file = {.path = path_join(storage->arena, folder, name)};
    return document_if_sound(storage, &file, model_folder);
}

bool document_is_about(const struct document *document, const char *machine)
{
    if (!document)
        return false;
    FOR_EACH_CHILD (child, document->root)
        if (text_equal(xml_attribute(child, "MACH"), machine))
            return true;
    return text_equal(xml_attribute(document->root, "MACH"), machine);
}

bool document_has_file(const struct storage *storage, const struct document *document,
                       const char *path)
{
    FOR_EACH (const struct source *, source, document->sources)
        if (storage_same(storage, (*source)->path, path))
            return true;
    return false;
}

bool document_holds(const struct document *document, const struct place *at)
{
    const struct xml_node *node = at ? at->element : NULL;
    while (node && node->parent)
        node = node->parent;
    return node == document->root;
}
