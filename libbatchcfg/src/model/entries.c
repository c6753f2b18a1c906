/* Chooses among the values of an <entry>, by the rules of the file that holds it. */
#include "model/entries.h"

#include "base/files.h"
#include "model/checkout.h"
#include "xml/tree.h"

static const char *subject_of(const struct model_reader *reader, const char *attribute,
                              struct configuration configuration)
{
    if (text_equal(attribute, "compset"))
        return configuration.compset;
    if (text_equal(attribute, "grid"))
        return configuration.grid;
    return text_equal(attribute, "cime_model") ? checkout_model(reader->checkout) : NULL;
}

static bool fits(struct model_reader *reader, const struct xml_node *value,
                 struct configuration configuration)
{
    FOR_EACH (const struct xml_attribute, attribute, value->attributes) {
        const char *subject = subject_of(reader, attribute->name, configuration);
        if (!subject || !model_finds(reader, attribute->value, subject, &value->place))
            return false;
    }
    return true;
}

static struct preset preset_from(const struct model_reader *reader, const struct xml_node *entry,
                                 const struct xml_node *value)
{
    value = value ? value : xml_child(entry, "default_value");
    const char *text = text_trim(reader->arena, text_or(xml_text(value), ""));
    bool given = *text && !text_equal(text, "UNSET");
    return (struct preset){xml_attribute(entry, "id"), given ? text : NULL, xml_place(value)};
}

struct preset component_preset(struct model_reader *reader, const struct xml_node *entry,
                               struct configuration configuration)
{
    const struct xml_node *values = xml_child(entry, "values");
    bool first_wins = text_equal(xml_attribute(values, "match"), "first");
    const struct xml_node *best = NULL;
    FOR_EACH_CHILD (value, values)
        if (value->attributes.count > 0 && !(best && first_wins) &&
            fits(reader, value, configuration))
            best = value;
    return preset_from(reader, entry, best);
}

struct preset compset_preset(struct model_reader *reader, const struct xml_node *entry,
                             struct configuration configuration)
{
    const struct xml_node *values = xml_child(entry, "values");
    bool last_wins = text_equal(xml_attribute(values, "match"), "last");
    const struct xml_node *best = NULL;
    FOR_EACH_CHILD (value, values)
        if ((!best || value->attributes.count + last_wins > best->attributes.count) &&
            fits(reader, value, configuration))
            best = value;
    return preset_from(reader, entry, best);
}

/* ---- The driver's entries ---- */

/* The file is Python, but holds only assignments of constants. */
const char *driver_preferred(const struct model_reader *reader)
{
    const struct source *config =
        checkout_text(reader, path_join(reader->arena, checkout_root(reader->checkout),
                                        "cime_config/customize/config.py"));
    const char *line = config ? strstr(config->text, "\ndriver_default") : NULL;
    const char *quote = line ? line + 1 + strcspn(line + 1, "\"'\n") : "";
    if (!is_one_of(*quote, "\"'"))
        return NULL;
    return text_slice(reader->arena, quote + 1, text_word_length(quote + 1));
}

/* The entry opens the file, so this reads very little of it. */
string_list driver_classes(struct model_reader *reader)
{
    const struct xml_node *entry = checkout_element(
        reader, index_path(reader, "CONFIG_CPL_FILE", NULL), "entry", "COMP_CLASSES");
    const char *classes = component_preset(reader, entry, (struct configuration){"", ""}).text;
    return strings_split(reader->arena, text_or(classes, ""), ",", false);
}

string_list driver_choices(const struct model_reader *reader)
{
    const struct xml_node *valid =
        xml_child(checkout_element(reader, index_path(reader, "CONFIG_CPL_FILE", NULL), "entry",
                                   "COMP_INTERFACE"),
                  "valid_values");
    return strings_split(reader->arena, valid ? valid->text : "", "," WHITESPACE, false);
}

struct preset driver_default(struct model_reader *reader, const char *name,
                             struct configuration configuration)
{
    static const char *const files[] = {"CONFIG_CPL_FILE", "CONFIG_CPL_FILE_MODEL_SPECIFIC"};
    const struct xml_node *entry = NULL;
    for (size_t i = 0; !entry && i < COUNT_OF(files); i++)
        entry = xml_find(checkout_file(reader, index_path(reader, files[i], NULL)),
                         (struct xml_goal){"entry", name});
    return component_preset(reader, entry, configuration);
}
