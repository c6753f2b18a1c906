#include "diff_rows.h"

#include "../unit.h"
#include "diagnostics.h"
#include "scratch.h"

static void release_difference(void *difference)
{
    batchcfg_difference_free(difference);
}

const batchcfg_difference *diff_sites(const batchcfg_site *before, const batchcfg_site *after)
{
    batchcfg_difference *difference;
    assert_status(batchcfg_diff(before, after, diagnostics, &difference), BATCHCFG_OK);
    return keep(difference, release_difference);
}

static const batchcfg_site *load_alone(const char *name, const char *content)
{
    batchcfg_file file = file_of(name, content);
    return load_site(
        (batchcfg_site_options){.files = &file, .file_count = 1, .no_builtin_machines = true});
}

const batchcfg_difference *diff_files(const char *before, const char *after)
{
    return diff_sites(load_alone("old.xml", before), load_alone("new.xml", after));
}

static const char *with_lines(const char *all, const char *mark, const char *const *lines,
                              size_t count)
{
    for (size_t i = 0; i < count; i++)
        all = text("%s%s %s\n", all, mark, lines[i]);
    return all;
}

const char *difference_text(const batchcfg_difference *difference)
{
    const char *all = "";
    for (size_t i = 0; i < difference->change_count; i++) {
        const batchcfg_change *change = difference->changes[i];
        all = text("%s%s: %s\n", all, change->machine, change->condition);
        all = with_lines(all, "-", change->removed, change->removed_count);
        all = with_lines(all, "+", change->added, change->added_count);
    }
    all = with_lines(all, "added", difference->added_machines, difference->added_machine_count);
    all =
        with_lines(all, "removed", difference->removed_machines, difference->removed_machine_count);
    for (size_t i = 0; i < difference->incomplete_count; i++)
        all = text("%sincomplete %s: %s\n", all, difference->incomplete[i]->name,
                   difference->incomplete[i]->value);
    for (size_t i = 0; i < difference->case_change_count; i++) {
        const batchcfg_case_change *change = difference->case_changes[i];
        all = text("%s%s on %s:", all, change->name, change->machine);
        for (size_t j = 0; j < change->example_count; j++)
            all = text("%s %s", all, change->example[j]->value);
        all = text("%s, %d -> %d nodes\n", all, (int)change->before->nodes,
                   (int)change->after->nodes);
    }
    for (size_t i = 0; i < difference->uncompared_count; i++)
        all = text("%suncompared %s\n", all, difference->uncompared[i]->name);
    return all;
}

void check_diff(const void *row)
{
    const struct diff_row *given = row;
    const char *before = pipit_file(given->type, given->before);
    const char *after = given->edit ? replaced(before, given->edit[0], given->edit[1])
                                    : pipit_file(given->type, given->after);
    const char *actual = difference_text(diff_files(before, after));
    if (given->says)
        assert_holds(actual, given->says);
    else
        assert_string_equal(actual, given->difference ? given->difference : "");
}
