#include "model/test_name.h"

#define FORM "write TYPE[_OPTION...].GRID.COMPSET[.MACHINE_COMPILER][.MODS]"

static struct name_part part_of(struct arena *arena, struct name_part whole, size_t offset,
                                size_t length)
{
    struct place at = place_at(*whole.at, whole.at->offset + offset);
    return (struct name_part){text_slice(arena, whole.text + offset, length),
                              arena_copy(arena, &at, sizeof at)};
}

static name_part_list split(struct findings *findings, struct name_part whole,
                            const char *separator, const char *noun)
{
    name_part_list parts = {0};
    for (size_t offset = 0; offset <= strlen(whole.text);) {
        const char *end = strstr(whole.text + offset, separator);
        size_t length = end ? (size_t)(end - whole.text) - offset : strlen(whole.text + offset);
        LIST_PUSH(findings->arena, parts, part_of(findings->arena, whole, offset, length));
        if (length == 0)
            refuse(findings, LIST_LAST(parts).at, RULE_BAD_TEST, FORM, "this %s is empty", noun);
        offset += length + strlen(separator);
    }
    return parts;
}

/* A star leaves the machine or the compiler open. */
static void read_platform(struct findings *findings, struct name_part field, struct test_name *name)
{
    name_part_list parts = split(findings, field, "_", "name");
    if (parts.count != 2)
        refuse(findings, field.at, RULE_BAD_TEST, FORM,
               "'%s' is not a machine and a compiler with one underscore between them", field.text);
    if (!text_equal(parts.items[0].text, "*"))
        name->machine = parts.items[0];
    if (!text_equal(parts.items[1].text, "*"))
        name->compiler = parts.items[1];
}

static void read_mods(struct findings *findings, struct name_part field, struct test_name *name)
{
    struct arena *arena = findings->arena;
    name->end = text_concat(arena, ".", text_replace(arena, field.text, "/", "-"));
    name->mods = split(findings, field, "--", "test mod");
    FOR_EACH (struct name_part, mod, name->mods) {
        mod->text = text_replace(arena, mod->text, "-", "/");
        if (!strchr(mod->text, '/'))
            refuse(findings, mod->at, RULE_BAD_TEST, FORM,
                   "'%s' is neither MACHINE_COMPILER nor a test mod, such as eam-rrtmgp",
                   mod->text);
    }
}

/* Both pm-cpu_intel and eam-thetahy_ftype2 have one underscore, so only the names can tell. */
static bool is_platform(struct arena *arena, const char *field, const struct map *machines)
{
    const char *machine = text_slice(arena, field, strcspn(field, "_"));
    return map_get(machines, machine) || !strpbrk(machine, "-/");
}

struct test_name test_name_read(struct findings *findings, const char *text,
                                const struct map *machines)
{
    struct arena *arena = findings->arena;
    struct source *source = NEW(arena, struct source);
    source->path = "test";
    source->text = text_trim(arena, text);
    source->size = strlen(source->text);
    struct place start = place_start(source);
    struct name_part whole = {source->text, arena_copy(arena, &start, sizeof start)};
    name_part_list fields = split(findings, whole, ".", "field");
    if (fields.count < 3)
        refuse(findings, LIST_LAST(fields).at, RULE_BAD_TEST, FORM, "the test has no %s after this",
               fields.count == 1 ? "grid" : "compset");
    if (fields.count > 5)
        refuse(findings, fields.items[5].at, RULE_BAD_TEST,
               "if this is the name of a case, leave out its id", "the test has too many fields");
    name_part_list words = split(findings, fields.items[0], "_", "option");
    struct test_name name = {
        .type = words.items[0],
        .options = {words.items + 1, words.count - 1, words.count - 1},
        .grid = fields.items[1],
        .compset = fields.items[2],
        .start = text_slice(arena, whole.text,
                            fields.items[2].at->offset + strlen(fields.items[2].text)),
        .end = ""};
    bool has_platform = fields.count == 5 ||
                        (fields.count == 4 && is_platform(arena, fields.items[3].text, machines));
    if (has_platform)
        read_platform(findings, fields.items[3], &name);
    if (fields.count > 3u + has_platform)
        read_mods(findings, LIST_LAST(fields), &name);
    return name;
}

const char *test_full_name(struct arena *arena, const struct test_name *name, const char *machine,
                           const char *compiler)
{
    return text_format(arena, "%s.%s_%s%s", name->start, machine, compiler, name->end);
}
