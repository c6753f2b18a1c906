/* Fails the library's allocations in turn. The time grows with the square of their number, so a
 * large call gets only an even sample of them, unless the argument is `all`.
 *
 * The exact arena makes every one of them a malloc, and the linker sends those here. What libxml2
 * and PCRE2 allocate is not counted: a build with AddressSanitizer checks that for leaks. */
#include "calls.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static struct {
    size_t requests;
    size_t failing; /* the request that fails, from 1; or 0 */
    long live;
} heap;

static size_t most_failures = 700; /* of one call */

/* NOLINTBEGIN(bugprone-reserved-identifier): the names are the linker's */
void *__real_malloc(size_t size);
void __real_free(void *memory);

void *__wrap_malloc(size_t size)
{
    if (++heap.requests == heap.failing)
        return NULL;
    heap.live++;
    return __real_malloc(size);
}

/* Newer compilers turn a malloc and the memset after it into this. */
void *__wrap_calloc(size_t count, size_t size)
{
    void *memory = __wrap_malloc(count * size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

char *__wrap_strdup(const char *text)
{
    size_t size = strlen(text) + 1;
    char *copy = __wrap_malloc(size);
    return copy ? memcpy(copy, text, size) : NULL;
}

void __wrap_free(void *memory)
{
    heap.live -= memory != NULL;
    __real_free(memory);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static int count_descriptors(void)
{
    enum { ENOUGH = 32 };
    int count = 0;
    for (int descriptor = 0; descriptor < ENOUGH; descriptor++)
        count += fcntl(descriptor, F_GETFD) >= 0;
    return count;
}

static void make_with_failure(const struct call *call, const struct inputs *inputs, size_t failing)
{
    long live = heap.live;
    heap.requests = 0;
    heap.failing = failing;
    batchcfg_status status = call_make(call, inputs);
    heap.failing = 0;
    if (status != (failing ? BATCHCFG_NO_MEMORY : call->expected) || heap.live != live)
        fail_msg("%s, failing allocation %zu: %s, with %ld leaked", call->name, failing,
                 batchcfg_status_text(status), heap.live - live);
}

static void each_failure_is_reported_and_leaves_nothing_behind(void **state)
{
    int descriptors = count_descriptors();
    for (const struct call *call = calls; call < calls + call_count; call++) {
        call_make(call, *state); /* a shared site keeps the files that it reads on demand */
        make_with_failure(call, *state, 0);
        size_t allocations = heap.requests;
        assert_true(allocations > 2); /* more than the diagnostics' own */
        for (size_t failing = 1; failing <= allocations; failing += 1 + allocations / most_failures)
            make_with_failure(call, *state, failing);
        make_with_failure(call, *state, 0);
        assert_int_equal(count_descriptors(), descriptors);
        assert_true(waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD);
        print_message("%s: %zu allocations\n", call->name, allocations);
    }
}

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "all") == 0)
        most_failures = SIZE_MAX;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_failure_is_reported_and_leaves_nothing_behind),
    };
    return cmocka_run_group_tests(tests, inputs_set_up, inputs_tear_down);
}
