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

int main(int argc, char **argv)
{
    ADD_TEST(limits_in_tasks_are_charted_as_full_nodes);
    return run_added_tests(argc, argv);
}
