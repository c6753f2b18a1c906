/* Loading a site, and listing what it holds. batchcfg.h states the rules that all calls follow. */
#ifndef BATCHCFG_SITE_H
#define BATCHCFG_SITE_H

#include "basics.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A file on disk or, with `data`, in memory, where `path` may be NULL. This struct is final. */
typedef struct batchcfg_file {
    const char *path;
    const void *data;
    size_t size;
} batchcfg_file;

typedef enum batchcfg_entry {
    BATCHCFG_ON_DISK = 0, /* the path is whatever the disk has there */
    BATCHCFG_ABSENT = 1,
    BATCHCFG_FILE = 2,   /* its content is its bytes */
    BATCHCFG_FOLDER = 3, /* its content is the names in it, added one at a time */
    BATCHCFG_LINK = 4,   /* its content is the path that it leads to */
} batchcfg_entry;

typedef struct batchcfg_content batchcfg_content;

/* A reader stands in for the disk, with files from memory, an archive or a repository. It says what
 * is at a path, which starts at the root and has no link in its folders, and adds the content
 * unless `content` is NULL. If it then fails to read a file, it returns BATCHCFG_ABSENT. Names that
 * it adds for a folder that is BATCHCFG_ON_DISK are listed along with the disk's.
 *
 * A site keeps its reader, and calls it from each thread that uses the site. */
typedef batchcfg_entry (*batchcfg_reader)(void *context, const char *path,
                                          batchcfg_content *content);

/* Copies the data. It does nothing if `content` is NULL. */
BATCHCFG_API void batchcfg_content_add(batchcfg_content *content, const void *data, size_t size);

/* The site that a file belongs to. This struct is final. */
typedef struct batchcfg_location {
    const char *folder; /* a machines folder, a port or ~/.cime; NULL for an overlay */
    const char
        *machine;      /* the only one that the file is for, since it lies in its folder, or NULL */
    const char *extra; /* the file, if it is no part of the folder but goes on top, or NULL */
} batchcfg_location;

/* Give at most one of the three folders. With none, the site is the built-in catalogue. */
typedef struct batchcfg_site_options {
    size_t struct_size;
    const char *srcroot;        /* an E3SM or CESM checkout */
    const char *machines_dir;   /* a folder with config_batch.xml, in either layout */
    const char *caseroot;       /* a CIME case directory, which is only read */
    const batchcfg_file *files; /* batch, machine, workflow or compset files, appended in order */
    size_t file_count;
    bool no_user_config;      /* do not read ~/.cime */
    bool no_builtin_machines; /* take only generic blocks, jobs and aliases from the catalogue */
    const batchcfg_file *overlays; /* merged onto the machines' blocks, in order */
    size_t overlay_count;

    /* In place of the process's own, for this site and every call on it. Each may be NULL. */
    const char *const *environment; /* NAME=VALUE, and no others; ends with NULL */
    const char *home;               /* default: HOME in that environment */
    const char *host_name;

    const char *release; /* whose rules apply, such as cesm-2.1; default: what its CIME shows */

    batchcfg_reader reader; /* default: the disk */
    void *context;          /* for the reader */

    /* From batchcfg_locate. Those of its files that exist are read, on top of `srcroot` or
     * `machines_dir`, and before `files`. ~/.cime is then read only if it is the location. */
    const batchcfg_location *location;

    const char *extra_machines_dir; /* as create_newcase takes it: read after ~/.cime */

    /* With none of the three folders and no location, these ask for the case directory around the
     * current folder or, failing that, the checkout. If there is none, the site is the catalogue.
     */
    bool find_case;
    bool find_checkout;
    bool note_catalogue; /* each answer from the catalogue has a note that says so */
} batchcfg_site_options;

#define BATCHCFG_SITE_OPTIONS_INIT BATCHCFG_OPTIONS_(batchcfg_site_options)

/* Everything that was read from XML. It never changes once loaded. */
typedef struct batchcfg_site batchcfg_site;

BATCHCFG_API batchcfg_status batchcfg_site_load(const batchcfg_site_options *options,
                                                batchcfg_diagnostics *diagnostics,
                                                batchcfg_site **site);
BATCHCFG_API void batchcfg_site_free(batchcfg_site *site);

/* Finds the site that a file belongs to, as lint does. The file need not exist. If several sites
 * include it, this is the nearest. Of the options, it uses `srcroot` or `machines_dir`, the home
 * folder and the reader. */
BATCHCFG_API batchcfg_status batchcfg_locate(const char *path, const batchcfg_site_options *options,
                                             batchcfg_diagnostics *diagnostics,
                                             batchcfg_location **location);
BATCHCFG_API void batchcfg_location_free(batchcfg_location *location);

/* Checks files against their schemas, and reads their patterns, numbers and times. BATCHCFG_INVALID
 * if any of that fails. A file may be a folder, as for batchcfg_lint; with no file, all of the
 * source is checked. A file is also held to the schemas of `srcroot`, or of a checkout that it lies
 * in. Of the options, it uses `srcroot` or `machines_dir`, `release`, the home folder and the
 * reader. */
BATCHCFG_API batchcfg_status batchcfg_validate_files(const batchcfg_file *files, size_t file_count,
                                                     const batchcfg_site_options *options,
                                                     batchcfg_diagnostics *diagnostics);

/* The same for one file, with no options. */
BATCHCFG_API batchcfg_status batchcfg_validate(const batchcfg_file *file,
                                               batchcfg_diagnostics *diagnostics);

typedef enum batchcfg_subject {
    BATCHCFG_MACHINES = 0,
    BATCHCFG_QUEUES = 1,
    BATCHCFG_COMPSETS = 2,
    BATCHCFG_VARIABLES = 3, /* needs no site */
    BATCHCFG_RULES = 4,     /* needs no site */
    BATCHCFG_GRIDS = 5,     /* needs a case directory, or a checkout and COMPSET */
    BATCHCFG_LAYOUTS = 6,   /* likewise, and in a checkout RES too: see batchcfg_list_for_case */
    BATCHCFG_SUITES = 7,    /* needs a checkout */
    BATCHCFG_TESTS = 8,     /* likewise, and SUITE; each name is a TEST_NAME for that case */
} batchcfg_subject;

/* Column names are stable, and new columns come last. A cell without a value is "". */
typedef struct batchcfg_table {
    const char *const *columns;
    size_t column_count;
    const char *const *cells; /* cells[row * column_count + column] */
    size_t row_count;
} batchcfg_table;

/* Lists a subject. `machine` narrows machines and queues, and may be NULL. */
BATCHCFG_API batchcfg_status batchcfg_list(const batchcfg_site *site, batchcfg_subject subject,
                                           const char *machine, batchcfg_diagnostics *diagnostics,
                                           batchcfg_table **table);
BATCHCFG_API void batchcfg_table_free(batchcfg_table *table);

#ifdef __cplusplus
}
#endif

#endif
