/* The suites of tests in a checkout: E3SM's and CIME's own, and the categories of CESM's lists. */
#pragma once

#include "model/checkout.h"
#include "model/entries.h"

struct listed_test {
    const char *name; /* in full */
    const struct place *at;
    struct preset walltime; /* these two only from a category's list */
    const char *workflow;
};

typedef LIST(struct listed_test) test_list;

/* The suites, and the categories that have a test for the machine or, with NULL, for any. */
string_list suite_names(const struct model_reader *reader, const char *machine);

/* It refuses a suite that does not exist, or that has no test for the machine. */
bool suite_is_category(const struct model_reader *reader, const char *suite, const char *machine);

/* Where tests are to run. A category names its own compilers. */
struct test_platform {
    const char *machine;
    const char *compiler;
    bool is_chosen;     /* which narrows a category to `compiler` */
    const char *forced; /* takes the place of each of its compilers, unless it is NULL */
};

/* Each test once, with those that are inherited last. It refuses a suite that does not exist. */
test_list suite_tests(const struct model_reader *reader, const char *suite,
                      struct test_platform platform);

/* The test as a category lists it; without a name if it does not. */
struct listed_test test_in_category(const struct model_reader *reader, const char *category,
                                    struct test_platform platform, const char *full_name);

/* The shortest time of the suites that list a test themselves. The name has no machine. */
struct preset suite_walltime(const struct model_reader *reader, const char *name);

/* The element of config_tests.xml for a type, as the values that it sets. Says if there is one. */
bool test_type_presets(const struct model_reader *reader, const char *type, preset_list *presets);

/* The types in those files. */
string_list test_type_names(const struct model_reader *reader);

/* The folder of a test mod, which is given as COMPONENT/FOLDER, or NULL. */
const char *test_mod_folder(const struct model_reader *reader, const char *mod);

/* The commands by which a type of CIME's own resizes a case, which may be none. NULL for any other
 * type. See machines/test_types.xml. */
const char *test_type_script(const struct model_reader *reader, const char *type);
