/* Tells the release of a machines folder or a case directory from signs in its files. */
#include "site/dating.h"

#include "base/files.h"
#include "site/locator.h"
#include "xml/tree.h"

#include <stdlib.h>

static struct release dated(enum release_id id, const char *evidence, const struct xml_node *node)
{
    return (struct release){.id = id, .evidence = evidence, .at = xml_place(node)};
}

static struct release too_old(struct release release, const char *evidence)
{
    return (struct release){
        .id = release.id, .evidence = evidence, .untested = "older than CESM 2.1.0 and E3SM 2.0"};
}

/* CIME's rules changed a little at a time, so such a version has some of each release's. */
static struct release between_releases(struct release release, const char *evidence)
{
    return (struct release){.id = release.id,
                            .evidence = evidence,
                            .untested = "a development version from between two releases"};
}

static const struct xml_node *root_of(const struct document *document)
{
    return document ? document->root : NULL;
}

/* The first part of any machine that selects on this attribute, or NULL. */
static const struct xml_node *part_selecting(const struct document *machines, const char *name)
{
    FOR_EACH_CHILD (machine, root_of(machines))
        FOR_EACH_CHILD (part, machine)
            if (xml_attribute(part, name))
                return part;
    return NULL;
}

/* The root may be a bare block. */
static const struct xml_node *queue_with_empty_minimum(const struct xml_node *node)
{
    if (!node || text_equal(xml_attribute(node, "walltimemin"), ""))
        return node;
    FOR_EACH_CHILD (child, node) {
        const struct xml_node *queue = queue_with_empty_minimum(child);
        if (queue)
            return queue;
    }
    return NULL;
}

static bool runs_cesm(const struct document *machines)
{
    const struct xml_node *suffix = xml_child(root_of(machines), "default_run_suffix");
    return strstr(text_or(xml_text(xml_child(suffix, "default_run_exe")), ""), "cesm.exe");
}

/* ---- Checkouts in which CIME itself holds the machines ---- */

/* What follows "cime" in the tag that Externals.cfg names for it, as in 5.6.49. Else "". */
static const char *cime_tag(const struct storage *storage, struct findings *findings,
                            const char *folder)
{
    struct arena *arena = storage->arena;
    const char *path = path_join(arena, folder, "../../../../Externals.cfg");
    string_list words =
        strings_split(arena, storage_text(storage, findings, path), WHITESPACE "=", false);
    for (size_t i = 1; i < words.count; i++)
        if (text_equal(words.items[i - 1], "tag") && text_starts(words.items[i], "cime"))
            return words.items[i] + strlen("cime");
    return "";
}

static struct release date_by_tag(struct arena *arena, const char *tag, struct release otherwise)
{
    enum { LAST_PATCH_OF_2_1_3 = 32 };
    const char *evidence = text_format(arena, "Externals.cfg names cime%.40s", tag);
    if (text_starts(tag, "_cesm2_0") || (text_starts(tag, "5.") && strcmp(tag, "5.6") < 0))
        return too_old(otherwise, evidence);
    if (otherwise.id == CESM_2_1_0)
        return otherwise;
    if (text_starts(tag, "5.8."))
        return dated(CESM_2_2, evidence, NULL);
    if (!text_starts(tag, "5.6."))
        return otherwise;
    long patch = strtol(tag + strlen("5.6."), NULL, 10);
    return dated(patch <= LAST_PATCH_OF_2_1_3 ? CESM_2_1_3 : CESM_2_1, evidence, NULL);
}

static struct release date_cesm_2(const struct document *machines)
{
    const struct xml_node *part = part_selecting(machines, "comp_interface");
    return part ? dated(CESM_2_2, "the files are CESM 2's, and select on comp_interface", part)
                : dated(CESM_2_1, "the files are CESM 2's, and never select on comp_interface",
                        NULL);
}

static struct release date_by_content(const struct storage *storage, const char *folder,
                                      bool is_in_cime, const struct document *batch,
                                      const struct document *machines)
{
    const struct xml_node *jobs = xml_child(root_of(batch), "batch_jobs");
    if (jobs && !folder_has_file(storage, folder, WORKFLOW_FILE))
        return dated(CESM_2_1_0, "the jobs are in config_batch.xml", jobs);
    if (runs_cesm(machines) &&
        (is_in_cime || folder_has_file(storage, folder, "config_compilers.xml")))
        return date_cesm_2(machines);
    const struct xml_node *part = part_selecting(machines, "SMP_PRESENT");
    if (part)
        return dated(E3SM_2_1, "config_machines.xml selects on SMP_PRESENT", part);
    struct release release = dated(CURRENT_RELEASE, NULL, NULL);
    doubt_release(&release, batch);
    return release;
}

/* Whether the copy of CIME beside a machines folder has this module. They all moved in 2022. */
static bool cime_has(const struct storage *storage, const char *folder, const char *module)
{
    return folder_has_file(storage, path_join(storage->arena, folder, "../../cime/CIME"), module) ||
           folder_has_file(
               storage, path_join(storage->arena, folder, "../../cime/scripts/lib/CIME"), module);
}

/* CIME dropped this module in October 2025, just after its last change to a job's resources. */
static struct release doubt_by_cime(const struct storage *storage, const char *folder,
                                    struct release release)
{
    return cime_has(storage, folder, "SystemTests/ers2.py")
               ? between_releases(release, "their copy of CIME is from before October 2025")
               : release;
}

/* No data file marks E3SM 2.0 or 3.0, but the copy of CIME beside them does, if it is there. */
static struct release date_by_cime(const struct storage *storage, const char *folder,
                                   struct release release)
{
    if (release.id == E3SM_2_1 && cime_has(storage, folder, "XML/compilers.py"))
        return dated(E3SM_2_0, "its copy of CIME still has compilers.py", NULL);
    if (release.id != CURRENT_RELEASE)
        return release;
    if (cime_has(storage, folder, "XML/postprocessing.py"))
        return doubt_by_cime(storage, folder, release);
    if (cime_has(storage, folder, "case/check_lockedfiles.py"))
        return dated(E3SM_3_0_0, "its copy of CIME still has check_lockedfiles.py", NULL);
    if (cime_has(storage, folder, "XML/env_batch.py"))
        return dated(E3SM_3_0, "its copy of CIME is from before postprocessing.py", NULL);
    return release;
}

struct release date_folder(const struct storage *storage, struct findings *findings,
                           const char *folder, const struct document *batch,
                           const struct document *machines)
{
    bool is_cesm_2 = text_ends(folder, "config/cesm/machines");
    struct release release = date_by_content(storage, folder, is_cesm_2, batch, machines);
    if (text_ends(folder, "cime_config/machines"))
        return date_by_cime(storage, folder, release);
    if (text_ends(folder, "ccs_config/machines"))
        return doubt_by_cime(storage, folder, release);
    if (is_cesm_2)
        return date_by_tag(storage->arena, cime_tag(storage, findings, folder), release);
    if (!text_ends(folder, "config/e3sm/machines") && !text_ends(folder, "config/acme/machines"))
        return release;
    release.id = release.id == CESM_2_1_0 ? CESM_2_1_0 : CESM_2_2;
    return too_old(release, "E3SM's machines are still inside CIME");
}

/* ---- Cases ---- */

static const char *stored_text(const struct batchcfg_site *site, const char *name)
{
    const struct entry *entry = table_find(&site->stored, name);
    return entry ? entry->text : NULL;
}

static struct release date_e3sm_3_case(const struct batchcfg_site *site)
{
    if (!stored_text(site, "OCN2GLC_FMAPNAME"))
        return dated(CURRENT_RELEASE, NULL, NULL);
    if (!stored_text(site, "FLDS_POLAR"))
        return dated(E3SM_3_0_0, "the case has OCN2GLC_FMAPNAME, and no FLDS_POLAR", NULL);
    return dated(E3SM_3_0, "the case has OCN2GLC_FMAPNAME, which 3.1 dropped", NULL);
}

static struct release date_by_variables(const struct batchcfg_site *site, bool has_workflow_file)
{
    const char *version = text_or(stored_text(site, "MODEL_VERSION"), "");
    const char *machines = text_or(stored_text(site, "MACHDIR"), "");
    bool is_cesm = text_equal(stored_text(site, "MODEL"), "cesm");
    struct release release = dated(CESM_2_1_0, "the case has no env_workflow.xml", NULL);
    if (!has_workflow_file && is_cesm && (strstr(version, "cesm2.0") || strstr(version, "cesm2_0")))
        return too_old(release, "MODEL_VERSION is CESM 2.0's");
    if (!has_workflow_file)
        return is_cesm ? release : too_old(release, release.evidence);
    if (!stored_text(site, "SMP_PRESENT"))
        return is_cesm ? dated(CURRENT_RELEASE, NULL, NULL) : date_e3sm_3_case(site);
    if (strstr(machines, "config/e3sm/machines"))
        return too_old(dated(CESM_2_2, NULL, NULL), "E3SM's machines are still inside CIME");
    if (strstr(version, "cesm2.1.2") || strstr(version, "cesm2.1.3"))
        return dated(CESM_2_1_3, "MODEL_VERSION says so", NULL);
    if (!stored_text(site, "NONLOCAL"))
        return dated(CESM_2_1, "the case has SMP_PRESENT, and no NONLOCAL", NULL);
    if (strstr(machines, "config/cesm/machines"))
        return dated(CESM_2_2, "the case has NONLOCAL, and its machines are inside CIME", NULL);
    return dated(E3SM_2_1, "the case has SMP_PRESENT and NONLOCAL", NULL);
}

/* Such as cesm2_3_beta17, up to cesm3_0_beta07, the last tag of 2025. */
static bool is_old_development_tag(const char *version)
{
    const char *stage = text_starts(version, "cesm3_0_") ? version + strlen("cesm3_0_") : "";
    const char *number = strpbrk(stage, DIGITS);
    return text_starts(version, "cesm2_3_") || (number && strtol(number, NULL, 10) <= 7);
}

struct release date_case(const struct batchcfg_site *site, bool has_workflow_file)
{
    struct release release = date_by_variables(site, has_workflow_file);
    return is_old_development_tag(text_or(stored_text(site, "MODEL_VERSION"), ""))
               ? between_releases(release, "MODEL_VERSION names a tag of 2025 or before")
               : release;
}

void doubt_release(struct release *release, const struct document *document)
{
    if (release->evidence)
        return;
    const struct xml_node *queue = queue_with_empty_minimum(root_of(document));
    const struct xml_node *part = part_selecting(document, "SMP_PRESENT");
    if (queue)
        *release = dated(CURRENT_RELEASE, "an empty walltimemin points to CESM 2", queue);
    else if (part)
        *release = dated(CURRENT_RELEASE, "SMP_PRESENT points to CESM 2 or E3SM 2", part);
    release->is_doubtful = queue || part;
}
