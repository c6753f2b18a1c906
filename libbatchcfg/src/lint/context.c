#include "lint/context.h"

#include "base/files.h"

static bool has_file(struct arena *arena, const char *folder, const char *name)
{
    return file_exists(path_join(arena, folder, name));
}

/* The first <batch_system> that is a machine's, or that is generic. */
static const struct xml_node *first_block(const struct xml_node *root, bool of_machine)
{
    if (xml_is(root, "batch_system"))
        return (xml_attribute(root, "MACH") != NULL) == of_machine ? root : NULL;
    FOR_EACH_CHILD (child, root)
        if (xml_is(child, "batch_system") && first_block(child, of_machine))
            return child;
    return NULL;
}

static void look_beside(struct arena *arena, struct site_request *request)
{
    const struct xml_node *root = request->document->root;
    const char *path = root->place.source->path;
    const char *folder = path_folder(arena, path);
    const char *name = path_name(path_absolute(arena, folder));
    bool has_own_name = text_equal(name, path_name(folder));
    const char *parent = has_own_name ? path_folder(arena, folder) : path_join(arena, folder, "..");
    const char *machine = xml_attribute(first_block(root, true), "MACH");
    bool has_machines = has_file(arena, folder, "config_machines.xml");
    bool in_machine_folder = machine && !first_block(root, false) && *name != '.' &&
                             (has_machines || text_equal(machine, name)) &&
                             has_file(arena, parent, "config_batch.xml");
    request->options.machines_dir = in_machine_folder ? parent : folder;
    if (in_machine_folder)
        request->only_folder = name;
    else if (machine && !has_machines) /* the folders near a lone file are none of our business */
        request->only_folder = "";
}

const struct batchcfg_site *load_context(struct arena *arena, struct findings *findings,
                                         const batchcfg_lint_options *options,
                                         struct xml_document *document, bool on_disk)
{
    struct site_request request = {
        .options = {.srcroot = options->srcroot,
                    .machines_dir = options->machines_dir,
                    .no_user_config = true,
                    .no_builtin_machines = true},
        .document = document,
        .no_builtin_blocks = true,
    };
    const char *folder = path_folder(arena, document->root->place.source->path);
    if (on_disk && !options->srcroot && !options->machines_dir)
        look_beside(arena, &request);
    else if (on_disk && has_file(arena, folder, "config_machines.xml")) /* a porter's own machine */
        request.extra_machines = path_join(arena, folder, "config_machines.xml");
    struct batchcfg_site *site = NEW(arena, struct batchcfg_site);
    site_load(arena, findings, &request, site);
    const char *own_folder = path_name(path_absolute(arena, folder));
    if (on_disk && map_get(&site->machines, own_folder))
        site_machine(site, own_folder, findings); /* refuses the faults that were kept for it */
    return site;
}
