#include "harness.h"

#include "base/guard.h"

#include <stdio.h>
#include <stdlib.h>

void report_broken(const char *property, const char *file, int line)
{
    fprintf(stderr, "%s:%d: does not hold: %s\n", file, line, property);
    abort();
}

const char *take_line(struct arena *arena, const char **text)
{
    size_t length = strcspn(*text, "\n");
    const char *line = text_slice(arena, *text, length);
    *text += length + ((*text)[length] == '\n');
    return line;
}

static void run_target(void *context)
{
    struct input *input = context;
    input->text = text_slice(input->arena, input->text, input->size);
    fuzz_one(input);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct input input = {arena_new(), (const char *)data, size};
    REQUIRE(input.arena);
    REQUIRE(guard_run(run_target, &input) != BATCHCFG_NO_MEMORY);
    arena_free(input.arena);
    return 0;
}
