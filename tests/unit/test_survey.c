/* The survey's chart of which queue takes which size. */
#include "harness/harness.h"

static void limits_in_tasks_are_charted_as_full_nodes(void)
{
    const char *queues = QUEUES(QUEUE("default='true' jobmax='20'", "small")
                                    QUEUE("nodemax='6'", "medium") QUEUE("", "large"));
    write_file("config_batch.xml", pipit_file(NULL, queues));
    write_file("config_machines.xml", MACHINES_FILE(SOUND_MACHINE("pipit", "8")));
    batchcfg_survey *survey;
    assert_status(batchcfg_survey_machine(load_site((batchcfg_site_options){.machines_dir = "."}),
                                          "pipit", diagnostics, &survey),
                  BATCHCFG_OK);
    const char *chart = text("%s:", survey->size_unit);
    for (size_t i = 0; i < survey->region_count; i++) {
        const batchcfg_region *region = survey->regions[i];
        chart = text("%s %s %d..%d", chart, region->queue, (int)region->min_size,
                     (int)region->max_size);
    }
    batchcfg_survey_free(survey);
    assert_string_equal(chart, "nodes: small 1..2 medium 3..6 large 7..-1");
}

enum { QUEUE_LIMIT = 100 };

/* Says whether the survey and the list of queues are complete. */
static bool is_analysed(int count)
{
    const char *queues = QUEUE("default='true'", "q");
    for (int i = 1; i < count; i++)
        queues = text("%s" QUEUE("nodemax='%d'", "q%d"), queues, i, i);
    const batchcfg_site *site = load_kelp(text(QUEUES("%s"), queues), NULL);
    batchcfg_table *table;
    assert_status(batchcfg_list(site, BATCHCFG_QUEUES, "kelp", diagnostics, &table), BATCHCFG_OK);
    assert_int_equal(table->row_count, count);
    batchcfg_table_free(table);
    batchcfg_survey *survey;
    assert_status(batchcfg_survey_machine(site, "kelp", diagnostics, &survey), BATCHCFG_OK);
    bool is_complete = !survey->incomplete;
    batchcfg_survey_free(survey);
    return is_complete;
}

static void queues_are_analysed_up_to_a_limit(void)
{
    assert_true(is_analysed(QUEUE_LIMIT));
    assert_diagnostics(NULL, BATCHCFG_NOTE);
    assert_false(is_analysed(QUEUE_LIMIT + 1));
    assert_holds(diagnostics_text(), TEXTS("more queues than the limit of 100"));
}

int main(int argc, char **argv)
{
    ADD_TEST(limits_in_tasks_are_charted_as_full_nodes);
    ADD_TEST(queues_are_analysed_up_to_a_limit);
    return run_added_tests(argc, argv);
}
