/* The commands that the evaluator has: some of bash's own, expr, bc, and CIME's ./xmlquery. */
#include "shell/private.h"

#include "base/scalar.h"

/* Each gets its name as the first word, and gives its status. */
typedef int builtin(struct shell *shell, string_list words);

static string_list arguments_of(string_list words)
{
    return (string_list){words.items + 1, words.count - 1, 0};
}

/* A command that is not followed may print anything, and use up its input. */
static int not_followed(struct shell *shell, string_list words)
{
    shell_print(shell, UNKNOWN_TEXT);
    shell->input = UNKNOWN_TEXT;
    const char *command = strings_join(shell->arena, &words, " ");
    return shell_knows(command) ? shell_cannot(shell, "runs '%.60s'", command)
                                : shell_cannot(shell, "runs a command that is not followed");
}

int call_world(struct shell *shell, string_list words)
{
    const struct shell_world *world = shell->world;
    struct shell_call call = {words, shell->offset, shell_is_certain(shell)};
    return world->call ? world->call(world->context, &call) : UNKNOWN_STATUS;
}

/* ---- Output and arithmetic ---- */

static int echo(struct shell *shell, string_list words)
{
    string_list rest = arguments_of(words);
    bool ends_line = true;
    bool has_escapes = false;
    for (; rest.count > 0; rest = arguments_of(rest)) {
        const char *word = rest.items[0];
        if (*word != '-' || !word[1] || word[1 + strspn(word + 1, "neE")])
            break;
        ends_line &= !strchr(word, 'n');
        has_escapes |= strchr(word, 'e') != NULL;
    }
    const char *text = strings_join(shell->arena, &rest, " ");
    if (has_escapes && strchr(text, '\\'))
        return not_followed(shell, words);
    shell_print(shell, ends_line ? text_concat(shell->arena, text, "\n") : text);
    return 0;
}

static int let(struct shell *shell, string_list words)
{
    int status = words.count > 1 ? 0 : not_followed(shell, words);
    for (size_t i = 1; i < words.count; i++)
        status = status_of_number(calculate(shell, BY_BASH, words.items[i]));
    return status;
}

/* Without a leading zero, which expr would keep in a number that it only passes on. */
static bool is_word_of_sum(const char *word)
{
    const char *digits = word + (*word == '-');
    if (!shell_knows(word) || text_equal(word, "0"))
        return true;
    if (is_digit(*digits))
        return *digits != '0' && !digits[strspn(digits, DIGITS)];
    return words_hold("+ - * / % ( ) = == != < <= > >=", word);
}

static int expr(struct shell *shell, string_list words)
{
    string_list terms = arguments_of(words);
    FOR_EACH (const char *, term, terms)
        if (!is_word_of_sum(*term))
            return not_followed(shell, words);
    const char *value = calculate(shell, BY_EXPR, strings_join(shell->arena, &terms, " "));
    shell_print(shell, text_concat(shell->arena, value, "\n"));
    return status_of_number(value);
}

/* bc takes no line that lacks its newline, and reads a carriage return as an error. */
static int bc(struct shell *shell, string_list words)
{
    const char *input = shell->input;
    if (!shell_knows(input) && words.count == 1 && shell->result.obstacle) {
        shell_print(shell, UNKNOWN_TEXT);
        return UNKNOWN_STATUS;
    }
    if (words.count > 1 || !text_ends(input, "\n") || strchr(input, '\r'))
        return not_followed(shell, words);
    shell->input = "";
    int status = 0;
    string_list statements = strings_split(shell->arena, input, ";\n", false);
    FOR_EACH (const char *, statement, statements) {
        if (text_equal(*statement, "scale=0"))
            continue;
        const char *value = calculate(shell, BY_BC, *statement);
        shell_print(shell, text_concat(shell->arena, value, "\n"));
        status = shell_knows(value) ? status : UNKNOWN_STATUS;
    }
    return status;
}

/* CIME ends the value with no newline. */
static int xmlquery(struct shell *shell, string_list words)
{
    const struct shell_world *world = shell->world;
    bool name_is_last = words.count == 3 && *words.items[1] == '-';
    if (words.count != 3 || !words_hold("--value -value", words.items[name_is_last ? 1 : 2]))
        return not_followed(shell, words);
    const char *name = words.items[name_is_last ? 2 : 1];
    const char *value =
        world->query && text_is_name(name) ? world->query(world->context, name) : NULL;
    if (!value || !shell_knows(value))
        return not_followed(shell, words);
    shell_print(shell, value);
    return 0;
}

/* ---- Tests and jumps ---- */

static int succeed(struct shell *shell, string_list words)
{
    (void)shell;
    return status_of(!text_equal(words.items[0], "false"));
}

static int test(struct shell *shell, string_list words)
{
    bool has_bracket = *words.items[0] == '[';
    if (has_bracket && (words.count == 1 || !text_equal(LIST_LAST(words), "]")))
        return shell_cannot(shell, "has a [ without its ]");
    return test_arguments(shell, words.items + 1, words.count - 1 - has_bracket);
}

static void jump(struct shell *shell, enum jump kind)
{
    if (shell_is_certain(shell))
        shell->scope.jump = kind;
    else
        shell->scope.possible_jumps |= kind;
}

static int leave_loop(struct shell *shell, string_list words)
{
    if (words.count > 1 || shell->scope.loops == 0)
        shell_give_up(shell, "has a break or a continue that is not followed");
    jump(shell, *words.items[0] == 'b' ? JUMP_BREAK : JUMP_CONTINUE);
    return 0;
}

/* A script that fails leaves no case. So wherever there is one, that exit was not taken. */
static int leave(struct shell *shell, string_list words)
{
    bool exits = *words.items[0] == 'e';
    long status = shell->status;
    if (words.count > 2 ||
        (words.count == 2 && (!integer_parse(words.items[1], &status) || status < 0)))
        shell_give_up(shell, "has a status that is not followed");
    if (!exits)
        shell_cannot(shell, "uses return");
    status = status == UNKNOWN_STATUS ? status : status % 256;
    if (shell_is_certain(shell) || !exits || status <= 0 || shell->scope.is_subshell)
        jump(shell, exits ? JUMP_EXIT : JUMP_RETURN);
    return (int)status;
}

/* In another folder, ./xmlchange may be absent, or another case's. */
static int change_folder(struct shell *shell, string_list words)
{
    shell->scope.possible_jumps |= JUMP_EXIT;
    return not_followed(shell, words);
}

/* ---- Names ---- */

/* Only export and alias are followed. The others make the names that they are given unknown. */
static int declare(struct shell *shell, string_list words)
{
    bool is_alias = text_equal(words.items[0], "alias");
    bool exports = text_equal(words.items[0], "export");
    int status = exports && words.count > 1 ? 0 : not_followed(shell, words);
    for (size_t i = 1; i < words.count; i++) {
        const char *word = words.items[i];
        const char *name = text_slice(shell->arena, word, text_word_length(word));
        const char *value = word[strlen(name)] == '=' ? word + strlen(name) + 1 : NULL;
        if (!text_is_name(name) || (!value && word[strlen(name)]))
            shell_give_up(shell, "declares a variable in a way that is not followed");
        if (is_alias && value)
            shell_bind(shell, (struct binding){.name = name, .kind = IS_ALIAS, .value = value});
        else if (value || !exports)
            shell_set(shell, name, exports ? value : UNKNOWN_TEXT);
    }
    return status;
}

/* These only stop a script that would leave no case, or show its commands. */
static int set_options(struct shell *shell, string_list words)
{
    for (size_t i = 1; i < words.count; i++) {
        const char *word = words.items[i];
        if (!text_equal(word, "pipefail") &&
            (!is_one_of(*word, "+-") || word[1 + strspn(word + 1, "euvxo")]))
            shell_give_up(shell, "sets an option of the shell");
    }
    return not_followed(shell, words);
}

/* ---- Other code ---- */

static int run_program(struct shell *shell, string_list words)
{
    not_followed(shell, words);
    return call_world(shell, words);
}

/* Only its option -v matters, which sets a variable. */
static int print_formatted(struct shell *shell, string_list words)
{
    if (words.count > 1 && text_starts(words.items[1], "-v"))
        shell_give_up(shell, "sets a variable with printf");
    return run_program(shell, words);
}

static const char *script_text(const struct shell *shell, const char *path)
{
    const struct shell_world *world = shell->world;
    return world->script && shell_knows(path) ? world->script(world->context, path) : NULL;
}

static int run_body(struct shell *shell, const struct command *body)
{
    size_t loops = shell->scope.loops;
    shell->scope.loops = 0;
    int status = run_command(shell, body);
    if (shell->scope.possible_jumps & JUMP_RETURN)
        status = UNKNOWN_STATUS;
    shell->scope.loops = loops;
    shell->scope.jump &= ~(unsigned)JUMP_RETURN;
    shell->scope.possible_jumps &= ~(unsigned)JUMP_RETURN;
    return status;
}

/* Code that cannot be seen may set any variable. */
static int source(struct shell *shell, string_list words)
{
    bool names_file = words.count == 2 && !text_equal(words.items[0], "eval");
    const char *code = names_file ? script_text(shell, words.items[1]) : NULL;
    if (code)
        return run_body(shell, read_nested(shell, code));
    int status = run_program(shell, words);
    shell_bind(shell, (struct binding){.value = UNKNOWN_TEXT});
    return status;
}

/* A script sees only the variables that were exported, and which those are is not kept. */
static int run_script(struct shell *shell, const char *code)
{
    const struct binding *own = shell->scope.bindings;
    shell->scope.bindings = NULL;
    for (const struct binding *binding = own; binding; binding = binding->older)
        if (binding->kind == IS_VARIABLE)
            shell_bind(shell, (struct binding){.name = binding->name, .value = UNKNOWN_TEXT});
    int status = run_in_subshell(shell, read_nested(shell, code), shell->scope.output);
    shell->scope.bindings = own;
    return status;
}

/* Whether an alias counts depends on how bash was started, so what it does is uncertain. */
static int run_alias(struct shell *shell, const struct binding *alias)
{
    if (!shell_knows(alias->value))
        shell_give_up(shell, "uses an alias that is not known");
    shell->scope.doubts++;
    run_command(shell, read_nested(shell, text_concat(shell->arena, alias->value, " \"$@\"")));
    shell->scope.doubts--;
    return UNKNOWN_STATUS;
}

int run_words(struct shell *shell, string_list words)
{
    static const struct {
        const char *names;
        builtin *run;
    } builtins[] = {
        {"./xmlquery", xmlquery},
        {"echo", echo},
        {"[ test", test},
        {"bc", bc},
        {"expr", expr},
        {"let", let},
        {": true false", succeed},
        {"break continue", leave_loop},
        {"exit return", leave},
        {"cd pushd popd", change_folder},
        {"alias declare export local read readonly typeset unset", declare},
        {"set", set_options},
        {"printf", print_formatted},
        {". source eval", source},
    };
    const char *name = words.items[0];
    const struct binding *alias = shell_find(shell, IS_ALIAS, name);
    const struct binding *function = shell_find(shell, IS_FUNCTION, name);
    if (alias)
        return run_alias(shell, alias);
    if (function && !shell_knows(function->value))
        shell_give_up(shell, "calls a function that may not be defined");
    if (function)
        return run_body(shell, function->body);
    for (size_t i = 0; i < COUNT_OF(builtins); i++)
        if (words_hold(builtins[i].names, name))
            return builtins[i].run(shell, words);
    const char *code = strchr(name, '/') ? script_text(shell, name) : NULL;
    return code ? run_script(shell, code) : run_program(shell, words);
}
