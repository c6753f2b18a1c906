/* The case that CIME's create_test makes of a test's name. Without TEST_NAME, these do nothing. */
#pragma once

#include "case/new_case.h"
#include "model/suites.h"
#include "model/user_mods.h"

/* Adds what the name says to the user's values, before the machine is chosen. */
void open_test(struct variables *variables);

/* Those of SUITE, once the machine is settled. It refuses a suite that has none. */
test_list tests_of_suite(struct variables *variables);

/* Names the case, and asks for its walltime, once the machine is settled. */
void settle_test(struct variables *variables);

/* Refuses SUITE without TEST_NAME. */
void require_one_test(struct variables *variables);

/* Adds the folders of its test mods. */
void add_test_mods(struct variables *variables, mod_folder_list *folders);

/* Applies what its type and options do to the case once that is created, up to the end of its
 * build. */
void build_test(struct variables *variables);
