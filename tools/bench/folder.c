#include "folder.h"

#include <err.h>
#include <libxml/parser.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static char *join(const char *folder, const char *name)
{
    char *path;
    if (asprintf(&path, "%s/%s", folder, name) < 0)
        err(EXIT_FAILURE, "%s", folder);
    return path;
}

struct folder folder_at(const char *path)
{
    return (struct folder){path, join(path, "config_batch.xml"), join(path, "config_machines.xml"),
                           join(path, "config_workflow.xml")};
}

static double file_megabytes(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        err(EXIT_FAILURE, "%s", path);
    return (double)status.st_size / 1e6;
}

double folder_megabytes(const struct folder *folder)
{
    return file_megabytes(folder->batch) + file_megabytes(folder->machines) +
           file_megabytes(folder->workflow);
}

static xmlNode *child_named(xmlNode *node, const char *name)
{
    xmlNode *child = xmlFirstElementChild(node);
    while (child && !xmlStrEqual(child->name, BAD_CAST name))
        child = xmlNextElementSibling(child);
    return child;
}

static void add_copies(xmlNode *node, int count)
{
    xmlChar *machine = xmlGetProp(node, BAD_CAST "MACH");
    for (int i = 1; machine && i <= count; i++) {
        xmlChar name[256];
        xmlStrPrintf(name, sizeof name, "%s-copy%d", machine, i);
        xmlNode *copy = xmlCopyNode(node, 1);
        xmlSetProp(copy, BAD_CAST "MACH", name);
        xmlAddPrevSibling(node, copy);
    }
    xmlFree(machine);
}

static void enlarge_file(const char *from, const char *to, int times, bool changed)
{
    xmlDoc *document = xmlReadFile(from, NULL, XML_PARSE_NONET);
    for (xmlNode *node = xmlFirstElementChild(xmlDocGetRootElement(document)); node;
         node = xmlNextElementSibling(node)) {
        xmlNode *directive = child_named(child_named(node, "directives"), "directive");
        if (changed && directive)
            xmlNodeAddContent(directive, BAD_CAST " --comment=changed");
        add_copies(node, times - 1);
    }
    if (!document || xmlSaveFile(to, document) < 0)
        errx(EXIT_FAILURE, "cannot copy %s to %s", from, to);
    xmlFreeDoc(document);
}

/* The work is done in a child, because whatever we start later inherits our peak of memory. */
struct folder folder_enlarge(const struct folder *original, int times, bool changed)
{
    const char *parent = getenv("TMPDIR");
    char *path = join(parent ? parent : "/tmp", "batchcfg-bench-XXXXXX");
    if (!mkdtemp(path))
        err(EXIT_FAILURE, "%s", path);
    struct folder copy = folder_at(path);
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        enlarge_file(original->batch, copy.batch, times, changed);
        enlarge_file(original->machines, copy.machines, times, changed);
        enlarge_file(original->workflow, copy.workflow, 1, false);
        _exit(EXIT_SUCCESS);
    }
    int status;
    if (child < 0 || waitpid(child, &status, 0) < 0 || status != 0)
        errx(EXIT_FAILURE, "cannot fill %s", path);
    return copy;
}

void folder_remove(const struct folder *folder)
{
    if (unlink(folder->batch) || unlink(folder->machines) || unlink(folder->workflow) ||
        rmdir(folder->path))
        warn("cannot remove %s", folder->path);
}
