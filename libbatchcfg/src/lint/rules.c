#include "lint/rules.h"

const struct lint_rule lint_rules[] = {
    {"malformed-xml", BATCHCFG_ERROR, "the file is not well-formed XML"},
    {"schema", BATCHCFG_ERROR, "the file breaks the schema"},
    {"unknown-selector", BATCHCFG_ERROR, "a selector names a variable that a case does not have"},
    {"bad-pattern", BATCHCFG_ERROR, "a pattern is not a valid Python regular expression"},
    {"pattern-dialect", BATCHCFG_WARNING, "Python and PCRE2 read a pattern differently"},
    {"unanchored-pattern", BATCHCFG_WARNING,
     "a pattern matches more than it seems to, for lack of an anchor"},
    {"boolean-spelling", BATCHCFG_WARNING, "a logical value is spelt so that CIME does not see it"},
    {"dead-block", BATCHCFG_WARNING, "no case can match a block of directives"},
    {"resource-gap", BATCHCFG_WARNING, "some cases get no request for nodes, or for their GPUs"},
    {"unknown-option", BATCHCFG_ERROR, "the scheduler has no such option"},
    {"missing-value", BATCHCFG_ERROR, "an option lacks its value"},
    {"bad-option-value", BATCHCFG_ERROR, "the scheduler cannot read an option's value"},
    {"foreign-syntax", BATCHCFG_ERROR, "a line is written for another scheduler"},
    {"broken-directive", BATCHCFG_ERROR,
     "a directive has a stray word, an open quote, a newline or a cut"},
    {"duplicate-option", BATCHCFG_WARNING, "a case gets one option twice"},
    {"overridden-option", BATCHCFG_WARNING, "a submit argument overrides a directive"},
    {"conflicting-options", BATCHCFG_ERROR, "a case gets options that exclude each other"},
    {"unknown-placeholder", BATCHCFG_WARNING, "a placeholder has no value, and becomes empty"},
    {"malformed-placeholder", BATCHCFG_WARNING,
     "a placeholder is spaced or closed so that it is not filled"},
    {"default-hides-value", BATCHCFG_WARNING, "a default attribute hides the case's value"},
    {"unfilled-variable", BATCHCFG_WARNING, "a variable goes to the scheduler as typed"},
    {"malformed-snippet", BATCHCFG_ERROR, "a $SHELL{} snippet ends too early, or never"},
    {"malformed-argument", BATCHCFG_ERROR, "a submit argument has spaces, but not two words"},
    {"deprecated-arg", BATCHCFG_NOTE, "<arg> is used in place of <argument>"},
    {"no-queues", BATCHCFG_ERROR, "a machine has no queue"},
    {"default-queue", BATCHCFG_WARNING, "a machine has no default queue, or two"},
    {"unknown-queue", BATCHCFG_WARNING, "a setting names a queue that the machine does not list"},
    {"size-hole", BATCHCFG_WARNING, "no queue takes jobs of some size"},
    {"walltime-hole", BATCHCFG_WARNING, "small jobs cannot run as long as larger ones"},
    {"queue-not-strict", BATCHCFG_WARNING,
     "long jobs land in a short queue, although a longer one would take them"},
    {"mixed-limits", BATCHCFG_ERROR, "a queue is limited in both tasks and nodes"},
    {"empty-range", BATCHCFG_WARNING, "a queue's minimum is above its maximum"},
    {"missing-walltime", BATCHCFG_WARNING, "a queue has no walltime, so jobs get 20 minutes"},
    {"ambiguous-time", BATCHCFG_WARNING,
     "CIME, the scheduler and the author may read a time differently"},
    {"walltime-format", BATCHCFG_ERROR,
     "walltime_format cannot be filled, drops the hours or does not suit the scheduler"},
    {"duplicate-block", BATCHCFG_WARNING, "a later block replaces this one"},
    {"orphaned-block", BATCHCFG_WARNING, "no machine uses a machine block"},
    {"missing-generic-block", BATCHCFG_ERROR, "a machine's type has no generic block"},
    {"missing-setting", BATCHCFG_ERROR, "a machine has no submit command, or no directive prefix"},
    {"ignored-setting", BATCHCFG_WARNING, "CIME does not read a setting where it stands"},
    {"dependency", BATCHCFG_ERROR, "the dependency settings cannot work"},
    {"jobid-pattern", BATCHCFG_ERROR, "jobid_pattern cannot read the job's id"},
    {"mail", BATCHCFG_WARNING, "the mail settings cannot work"},
    {"blank-batch-env", BATCHCFG_WARNING, "batch_env holds only a space"},
    {"incomplete-analysis", BATCHCFG_WARNING, "a machine has more distinct cases than lint tries"},
    {"bad-suppression", BATCHCFG_WARNING, "a batchcfg comment cannot be understood"},
    {"unused-suppression", BATCHCFG_WARNING, "a batchcfg comment suppresses nothing"},
};

const size_t lint_rule_count = COUNT_OF(lint_rules);

string_list lint_rule_names(struct arena *arena)
{
    string_list names = {0};
    for (size_t i = 0; i < lint_rule_count; i++)
        LIST_PUSH(arena, names, lint_rules[i].name);
    return names;
}
