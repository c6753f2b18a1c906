/* A shell's variables and output, its obstacles, and the limits on its work. */
#include "shell/private.h"

#include "base/guard.h"
#include "base/limits.h"

/* To set one of these changes how later commands work, or has no lasting effect. */
#define SPECIAL_VARIABLES                                                                          \
    "_ BASHOPTS BASHPID BASH_COMPAT BC_ENV_ARGS BC_LINE_LENGTH EPOCHREALTIME EPOCHSECONDS EUID "   \
    "FUNCNAME GLOBIGNORE GROUPS HISTCMD LINENO PATH PIPESTATUS POSIXLY_CORRECT PPID RANDOM "       \
    "SECONDS SHELLOPTS SRANDOM UID"

int shell_cannot(struct shell *shell, const char *format, ...)
{
    struct shell_result *result = &shell->result;
    if (!result->obstacle || result->lacks_only_variables) {
        va_list arguments;
        va_start(arguments, format);
        result->obstacle = text_vformat(shell->arena, format, arguments);
        va_end(arguments);
    }
    result->lacks_only_variables = false;
    return UNKNOWN_STATUS;
}

void shell_give_up(struct shell *shell, const char *obstacle)
{
    shell_cannot(shell, "%s", obstacle);
    shell->result.is_cut_short = true;
    guard_raise(BATCHCFG_INVALID);
}

void shell_spend(struct shell *shell, size_t work)
{
    shell->work += work;
    if (shell->work > MAX_SHELL_WORK)
        shell_give_up(shell, "takes more steps than the limit");
}

void shell_descend(struct shell *shell)
{
    shell_spend(shell, SHELL_STEP_WORK);
    if (++shell->depth > MAX_SHELL_DEPTH)
        shell_give_up(shell, "is nested deeper than the limit");
}

const struct binding *shell_find(struct shell *shell, unsigned kind, const char *name)
{
    for (const struct binding *binding = shell->scope.bindings; binding; binding = binding->older) {
        shell_spend(shell, 1);
        if (binding->kind == kind && (!binding->name || text_equal(binding->name, name)))
            return binding;
    }
    return NULL;
}

void shell_bind(struct shell *shell, struct binding binding)
{
    binding.older = shell->scope.bindings;
    if (!shell_is_certain(shell))
        binding.value = UNKNOWN_TEXT;
    shell->scope.bindings = arena_copy(shell->arena, &binding, sizeof binding);
}

const char *shell_get(struct shell *shell, const char *name)
{
    const struct shell_world *world = shell->world;
    const struct binding *binding = shell_find(shell, IS_VARIABLE, name);
    const char *value = binding           ? binding->value
                        : world->variable ? world->variable(world->context, name)
                                          : NULL;
    if (!value && !shell->result.obstacle) {
        shell_cannot(shell, "reads $%.100s from the environment", name);
        shell->result.lacks_only_variables = true;
    }
    return text_or(value, UNKNOWN_TEXT);
}

void shell_set(struct shell *shell, const char *name, const char *value)
{
    if (text_equal(name, "IFS"))
        shell_give_up(shell, "sets IFS");
    if (words_hold(SPECIAL_VARIABLES, name) || text_starts(name, "BASH_")) {
        shell_cannot(shell, "sets %.100s", name);
        value = UNKNOWN_TEXT;
    }
    shell_bind(shell, (struct binding){.name = name, .value = value});
}

void shell_print(struct shell *shell, const char *text)
{
    shell_spend(shell, strlen(text));
    buffer_add(shell->scope.output, shell_is_certain(shell) ? text : UNKNOWN_TEXT);
}
