#include "site/known_names.h"

#include "base/files.h"
#include "site/document.h"
#include "xml/tree.h"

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
