#include "site/dating.h"

#include "model/probe.h"
#include "xml/tree.h"

#include <stdio.h>

/* ---- Narrowing down a guess ---- */

struct dating {
    struct era era;
    const char *evidence; /* the sign that narrowed it last */
    const struct place *at;
};

static const struct era any_era = {FIRST, TODAY + 1};

/* A sign that contradicts the earlier ones is passed over. */
static void narrow(struct dating *dating, long since, long until, const char *evidence,
                   const struct xml_node *node)
{
    struct era era = {greatest(since, dating->era.since), least(until, dating->era.until)};
    if (era.since < era.until && (era.since > dating->era.since || era.until < dating->era.until))
        *dating = (struct dating){era, evidence, xml_place(node)};
}

static void not_before(struct dating *dating, long tag, const char *evidence,
                       const struct xml_node *node)
{
    narrow(dating, tag, any_era.until, evidence, node);
}

static void before(struct dating *dating, long tag, const char *evidence,
                   const struct xml_node *node)
{
    narrow(dating, any_era.since, tag, evidence, node);
}

static struct release guess_of(struct arena *arena, const struct dating *dating, const char *model)
{
    struct release release = release_guess(arena, dating->era, model);
    release.evidence = text_or(dating->evidence, "nothing points to an older one");
    release.at = dating->at;
    return release;
}

static void mark_fork(struct arena *arena, struct release *release, struct pin pin)
{
    if (pin.fork)
        release->untested = text_format(
            arena, "the checkout takes its CIME from %.200s, and a fork may change anything",
            pin.fork);
}

/* ---- The signs in a machines folder ---- */

static const struct xml_node *root_of(const struct document *document)
{
    return document ? document->root : NULL;
}

/* The first part of any machine that selects on this attribute, and whose name starts so. */
static const struct xml_node *part_selecting(const struct document *machines, const char *start,
                                             const char *attribute)
{
    FOR_EACH_CHILD (machine, root_of(machines))
        FOR_EACH_CHILD (part, machine)
            if (xml_attribute(part, attribute) && text_starts(part->name, start))
                return part;
    return NULL;
}

typedef bool node_test(const struct xml_node *node, const char *name);

static const struct xml_node *first_node(const struct xml_node *node, node_test *test,
                                         const char *name)
{
    if (!node || test(node, name))
        return node;
    const struct xml_node *found = NULL;
    for (const struct xml_node *child = node->children; child && !found; child = child->next)
        found = first_node(child, test, name);
    return found;
}

static bool has_empty(const struct xml_node *node, const char *attribute)
{
    return text_equal(xml_attribute(node, attribute), "");
}

static bool runs_cesm(const struct document *machines)
{
    const struct xml_node *suffix = xml_child(root_of(machines), "default_run_suffix");
    return strstr(text_or(xml_text(xml_child(suffix, "default_run_exe")), ""), "cesm.exe");
}

static void date_by_pin(struct arena *arena, struct dating *dating, const char *tag)
{
    int major, minor, patch;
    // NOLINTNEXTLINE(cert-err34-c): the widths keep each number in range
    if (tag && sscanf(tag, "cime%1d.%3d.%3d", &major, &minor, &patch) == 3)
        narrow(dating, least(CIME(major, minor, patch), TODAY), CIME(major, minor, patch) + 1,
               text_format(arena, "the checkout asks for %.40s", tag), NULL);
}

static void date_cesm_2(struct dating *dating, const struct document *machines)
{
    const struct xml_node *part = part_selecting(machines, "", "comp_interface");
    if (part)
        narrow(dating, CIME(5, 7, 0), CIME(6, 0, 0),
               "the files are CESM 2's, and select on comp_interface", part);
    else
        before(dating, CIME(5, 7, 0), "the files are CESM 2's, and never select on comp_interface",
               NULL);
}

static void date_by_content(struct dating *dating, struct folder_documents documents,
                            const char *model)
{
    const char *version = xml_attribute(root_of(documents.machines), "version");
    const struct xml_node *node = part_selecting(documents.machines, "", "SMP_PRESENT");
    if (node)
        before(dating, CIME(6, 0, 198), "config_machines.xml selects on SMP_PRESENT", node);
    else if (text_equal(model, "cesm") && text_equal(version, "2.0"))
        before(dating, CIME(6, 0, 198), "CESM's config_machines.xml is of version 2.0", NULL);
    else
        not_before(dating, CIME(6, 0, 198), "no machine selects on SMP_PRESENT", NULL);
    if ((node = first_node(root_of(documents.batch), xml_is, "argument")))
        not_before(dating, CIME(6, 0, 64), "config_batch.xml has <argument>", node);
    if ((node = first_node(root_of(documents.workflow), xml_is, "hidden")))
        not_before(dating, CIME(6, 1, 29), "the workflow has <hidden>", node);
    if ((node = first_node(root_of(documents.workflow), xml_is, "mem_per_task")))
        not_before(dating, CIME(6, 1, 116), "the workflow has <mem_per_task>", node);
    if ((node = part_selecting(documents.machines, "MAX_", "mpilib")))
        not_before(dating, CIME(6, 4, 1), "a node's limit depends on the MPI library", node);
}

/* Where a model keeps its machines, and what follows from that. */
static const struct home {
    const char *folder;
    const char *model;
    const char *cime; /* from that folder */
    struct era era;
} homes[] = {
    {"cime_config/machines", "e3sm", "../../cime", {CIME(6, 0, 0), TODAY + 1}},
    {"ccs_config/machines", "cesm", "../../cime", {CIME(6, 0, 12), TODAY + 1}},
    {"config/cesm/machines", "cesm", "../../..", {FIRST, CIME(6, 0, 12)}},
    {"config/e3sm/machines", "e3sm", "../../..", {FIRST, CIME(6, 0, 0)}},
    {"config/acme/machines", "e3sm", "../../..", {FIRST, CIME(6, 0, 0)}},
};

static const struct home *home_of(const char *folder)
{
    for (size_t i = 0; i < COUNT_OF(homes); i++)
        if (text_ends(folder, homes[i].folder))
            return &homes[i];
    return NULL;
}

/* It goes by the path as it is spelt, because a checkout's folders may be links. */
static const char *follow_steps(const struct storage *storage, const char *folder,
                                const char *steps)
{
    for (; text_starts(steps, ".."); steps += strlen("..") + (steps[2] == '/'))
        folder = path_folder(storage->arena, folder);
    return *steps ? path_join(storage->arena, folder, steps) : folder;
}

/* A folder of one's own, such as a port, has no sign and no workflow, and counts as today's. */
static struct release guess_of_folder(const struct storage *storage, const char *folder,
                                      struct folder_documents documents, struct pin pin)
{
    const struct home *home = home_of(folder);
    const char *model = home ? home->model : runs_cesm(documents.machines) ? "cesm" : NULL;
    struct dating dating = {.era = home ? home->era : any_era};
    const struct xml_node *jobs = xml_child(root_of(documents.batch), "batch_jobs");
    if (jobs && !documents.workflow)
        before(&dating, CIME(5, 6, 20), "the jobs are in config_batch.xml", jobs);
    date_by_pin(storage->arena, &dating, pin.tag);
    if (text_equal(model, "cesm") &&
        (home ? home->era.since == FIRST
              : folder_has_file(storage, folder, "config_compilers.xml")))
        date_cesm_2(&dating, documents.machines);
    bool is_own = !home && !documents.workflow && !dating.evidence &&
                  !part_selecting(documents.machines, "", "SMP_PRESENT");
    if (is_own) {
        struct release release = release_at(TODAY, NULL);
        doubt_release(&release, documents.batch);
        return release;
    }
    date_by_content(&dating, documents, model);
    struct release release = guess_of(storage->arena, &dating, model);
    if (home && text_equal(model, "e3sm") && home->era.since == FIRST)
        release.untested = "the files are older than E3SM 2.0";
    if (text_starts(text_or(pin.tag, ""), "cime_cesm2_0"))
        release.untested = "the files are older than CESM 2.1.0";
    return release;
}

struct release date_folder(const struct storage *storage, const char *folder,
                           struct folder_documents documents)
{
    if (!home_of(folder))
        folder = storage_absolute(storage, folder);
    const struct home *home = home_of(folder);
    if (!home)
        return guess_of_folder(storage, folder, documents, (struct pin){0});
    const char *cime = follow_steps(storage, folder, home->cime);
    struct pin pin = read_pin(storage, folder_above(storage, cime));
    struct release release;
    if (!probe_cime(storage, cime, home->model, &release))
        release = guess_of_folder(storage, folder, documents, pin);
    mark_fork(storage->arena, &release, pin);
    return release;
}

void doubt_release(struct release *release, const struct document *document)
{
    if (release->evidence)
        return;
    const struct xml_node *queue = first_node(root_of(document), has_empty, "walltimemin");
    const struct xml_node *part = part_selecting(document, "", "SMP_PRESENT");
    if (queue || part) {
        release->evidence = queue ? "an empty walltimemin points to CESM 2"
                                  : "SMP_PRESENT points to CESM 2 or E3SM 2";
        release->at = xml_place(queue ? queue : part);
        release->is_doubtful = true;
    }
}

/* ---- The signs in a case ---- */

/* A variable that the cases of a model gained, or lost, at one of the tags from `first` to `last`.
 * The models take up CIME's tags and their drivers' at different times, hence the range. */
static const struct sign {
    const char *variable;
    const char *model; /* or NULL for both */
    long first;
    long last;
    bool is_lost;
} signs[] = {
    {"SMP_PRESENT", NULL, CIME(6, 0, 198), CIME(6, 0, 198), true},
    {"NONLOCAL", NULL, CIME(5, 7, 0), CIME(5, 7, 0), false},
    {"NGPUS_PER_NODE", "cesm", CIME(6, 0, 0), CIME(6, 0, 0), false},
    {"PIO_ASYNCIO_NTASKS", "cesm", CIME(6, 0, 76), CIME(6, 0, 100), false},
    {"MAX_CPUTASKS_PER_GPU_NODE", "cesm", CIME(6, 0, 152), CIME(6, 0, 152), false},
    {"CASE_GIT_REPOSITORY", "cesm", CIME(6, 1, 0), CIME(6, 1, 18), false},
    {"OVERSUBSCRIBE_GPU", "cesm", CIME(6, 1, 37), CIME(6, 1, 37), false},
    {"RUN_POSTPROCESSING", "cesm", CIME(6, 1, 67), CIME(6, 1, 78), false},
    {"USE_FTORCH", "cesm", CIME(6, 1, 103), CIME(6, 1, 113), false},
    {"CASE_SUPPORT_LIBRARIES", "cesm", CIME(6, 1, 114), CIME(6, 1, 144), false},
    {"WATER_TRACERS", "cesm", CIME(6, 1, 170), CIME(6, 4, 2), false},
    {"EXCL_STRIDE_CPL", "e3sm", CIME(6, 0, 34), CIME(6, 0, 66), false},
    {"ATM2LND_FMAPNAME_NONLINEAR", "e3sm", CIME(6, 0, 94), CIME(6, 0, 180), false},
    {"FLDS_POLAR", "e3sm", CIME(6, 0, 220), CIME(6, 1, 18), false},
    {"OCN2GLC_FMAPNAME", "e3sm", CIME(6, 1, 19), CIME(6, 1, 71), true},
    {"GLC_NZOC", "e3sm", CIME(6, 1, 72), CIME(6, 1, 127), false},
    {"CMAKE_BACKEND", "e3sm", CIME(6, 1, 174), TODAY, false},
};

static const char *stored_text(const struct batchcfg_site *site, const char *name)
{
    const struct entry *entry = table_find(&site->stored, name);
    return entry ? entry->text : NULL;
}

/* A case may lack a variable only because it has another driver, so what it has counts first. */
static void date_by_variables(struct arena *arena, struct dating *dating,
                              const struct batchcfg_site *site, bool present)
{
    /* The models' own signs are all younger than NONLOCAL. */
    const char *model = stored_text(site, "NONLOCAL") ? stored_text(site, "MODEL") : NULL;
    for (const struct sign *sign = signs; sign < signs + COUNT_OF(signs); sign++) {
        if ((sign->model && !text_equal(sign->model, model)) ||
            (stored_text(site, sign->variable) != NULL) != present)
            continue;
        const char *evidence =
            text_format(arena, "the case has %s%s", present ? "" : "no ", sign->variable);
        if (present != sign->is_lost)
            not_before(dating, sign->first, evidence, NULL);
        else
            before(dating, sign->last, evidence, NULL);
    }
}

/* This sign counts last, because a user may have set the flags, or emptied them. */
static void date_by_stored_flags(struct dating *dating, const struct batchcfg_site *site)
{
    const struct workflow *workflow = map_get(&site->workflows, "default");
    bool are_stored = workflow->jobs.count > 0;
    FOR_EACH (const struct job_spec, job, workflow->jobs) {
        const struct entry *flags = map_get(&job->fields, "BATCH_COMMAND_FLAGS");
        are_stored = are_stored && flags && *flags->text;
    }
    if (are_stored)
        not_before(dating, CIME(6, 0, 141), "the case stores its submit arguments", NULL);
    else
        before(dating, CIME(6, 0, 141), "the case stores no submit arguments", NULL);
}

/* CESM's own versions are named after it or a component, and an untagged one by its commit. */
static bool is_version_of_fork(const char *version)
{
    static const char *const names[] = {"cesm", "cam", "ctsm", "clm", "cism", "cime", "unknown"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcasestr(version, names[i]))
            return false;
    return version[strspn(version, "0123456789abcdef")] != '\0';
}

static struct release guess_of_case(struct arena *arena, const struct batchcfg_site *site,
                                    bool has_workflow_file)
{
    const char *version = text_or(stored_text(site, "MODEL_VERSION"), "");
    const char *model = stored_text(site, "MODEL");
    struct dating dating = {.era = {has_workflow_file ? CIME(5, 6, 20) : FIRST, any_era.until}};
    if (!has_workflow_file)
        before(&dating, CIME(5, 6, 20), "the case has no env_workflow.xml", NULL);
    if (strstr(version, "cesm2.1.2") || strstr(version, "cesm2.1.3"))
        before(&dating, CIME(5, 6, 33), "MODEL_VERSION says so", NULL);
    date_by_variables(arena, &dating, site, true);
    date_by_variables(arena, &dating, site, false);
    date_by_stored_flags(&dating, site);
    struct release release = guess_of(arena, &dating, model);
    bool is_cesm = text_equal(model, "cesm");
    if (is_cesm && is_version_of_fork(version))
        release.untested = text_format(
            arena, "the case is from %.100s, and a fork of CESM may change anything", version);
    else if (is_cesm ? strstr(version, "cesm2.0") || strstr(version, "cesm2_0")
                     : !has_workflow_file || strstr(text_or(stored_text(site, "MACHDIR"), ""),
                                                    "config/e3sm/machines"))
        release.untested = "the case is older than CESM 2.1.0 and E3SM 2.0";
    return release;
}

struct release date_case(const struct storage *storage, const struct batchcfg_site *site,
                         bool has_workflow_file)
{
    const char *cime = text_or(stored_text(site, "CIMEROOT"), "");
    struct release release;
    if (*cime != '/' || !probe_cime(storage, cime, stored_text(site, "MODEL"), &release))
        return guess_of_case(storage->arena, site, has_workflow_file);
    mark_fork(storage->arena, &release, read_pin(storage, path_folder(storage->arena, cime)));
    return release;
}
