/* Shell code. The first line is the value of every query and variable, and the rest is the code. */
#include "harness.h"

#include "shell/evaluate.h"

struct world {
    const char *value; /* or NULL */
    const char *code;
    size_t calls;
};

static const char *the_value(void *context, const char *name)
{
    REQUIRE(text_is_name(name));
    return ((struct world *)context)->value;
}

/* Every script is the code itself, which only the limits can end. */
static const char *the_code(void *context, const char *path)
{
    REQUIRE(shell_knows(path));
    return text_equal(path, "/self") ? ((struct world *)context)->code : NULL;
}

static int count_call(void *context, const struct shell_call *call)
{
    struct world *world = context;
    REQUIRE(call->words.count > 0 && call->offset <= strlen(world->code));
    world->calls++;
    return UNKNOWN_STATUS;
}

static struct shell_result evaluate(struct arena *arena, const char *code, const char *value)
{
    struct world world = {value, code, 0};
    struct shell_result result = shell_evaluate(
        arena, code, &(struct shell_world){&world, the_value, the_value, the_code, count_call});
    REQUIRE(result.offset <= strlen(code));
    REQUIRE(result.obstacle || (world.calls == 0 && !result.is_cut_short &&
                                shell_knows(result.output) && result.status >= 0));
    return result;
}

void fuzz_one(const struct input *input)
{
    const char *code = input->text;
    const char *value = take_line(input->arena, &code);
    struct shell_result informed = evaluate(input->arena, code, value);
    struct shell_result blind = evaluate(input->arena, code, NULL);
    /* An answer that was given without the values cannot change with them. */
    REQUIRE(blind.obstacle ||
            (text_equal(blind.output, informed.output) && blind.status == informed.status));
}
