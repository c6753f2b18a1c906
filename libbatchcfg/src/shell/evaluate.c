/* Runs a tree of commands: assignments, redirections, pipes, branches and loops. */
#include "shell/private.h"

#include "base/guard.h"

/* ---- Simple commands ---- */

/* The length of the NAME= or NAME+= that a word starts with, or 0. */
static size_t assignment_length(const struct word *word)
{
    size_t length = is_digit(*word->typed) ? 0 : text_word_length(word->typed);
    const char *sign = word->typed + length;
    return length == 0 ? 0 : *sign == '=' ? length + 1 : text_starts(sign, "+=") ? length + 2 : 0;
}

/* Before a command, it holds for that command alone, or in some modes for good. */
static void assign(struct shell *shell, const struct word *word, bool is_for_command)
{
    const char *name = text_slice(shell->arena, word->typed, text_word_length(word->typed));
    const char *value = expand_whole(shell, word, "") + assignment_length(word);
    if (word->typed[strlen(name)] == '+')
        value = text_concat(shell->arena, shell_get(shell, name), value);
    if (is_for_command)
        shell_cannot(shell, "sets %.100s for one command", name);
    shell_set(shell, name, is_for_command ? UNKNOWN_TEXT : value);
}

static int run_simple(struct shell *shell, const struct command *command)
{
    const struct word *words = command->words.items;
    size_t assignments = 0;
    while (assignments < command->words.count && assignment_length(&words[assignments]))
        assignments++;
    string_list fields = {0};
    shell->substitution_status = 0;
    for (size_t i = assignments; i < command->words.count; i++)
        if (assignment_length(&words[i]) && text_equal(words[assignments].typed, "export"))
            LIST_PUSH(shell->arena, fields, expand_whole(shell, &words[i], ""));
        else
            expand_fields(shell, &words[i], &fields);
    for (size_t i = 0; i < assignments; i++)
        assign(shell, &words[i], fields.count > 0);
    shell->offset = command->offset;
    return fields.count > 0 ? run_words(shell, fields) : shell->substitution_status;
}

/* ---- Branches ---- */

static int run_in_doubt(struct shell *shell, const struct command *command)
{
    shell->scope.doubts++;
    int status = run_command(shell, command);
    shell->scope.doubts--;
    return status;
}

static int run_if(struct shell *shell, const struct command *command)
{
    const struct command *const *children = command->children.items;
    int status = run_command(shell, children[0]);
    if (shell->scope.jump)
        return status;
    if (status == UNKNOWN_STATUS) {
        for (size_t i = 1; i < command->children.count; i++)
            run_in_doubt(shell, children[i]);
        return UNKNOWN_STATUS;
    }
    size_t branch = status == 0 ? 1 : 2;
    return branch < command->children.count ? run_command(shell, children[branch]) : 0;
}

static int run_pair(struct shell *shell, const struct command *command)
{
    int status = run_command(shell, command->children.items[0]);
    if (shell->scope.jump)
        return status;
    if (status == UNKNOWN_STATUS) {
        run_in_doubt(shell, command->children.items[1]);
        return UNKNOWN_STATUS;
    }
    bool goes_on = (status == 0) == (command->kind == COMMAND_AND);
    return goes_on ? run_command(shell, command->children.items[1]) : status;
}

static int match_branch(struct shell *shell, const char *text, const struct command *branch)
{
    int status = 1;
    FOR_EACH (const struct word, pattern, branch->words) {
        int own = test_pattern(shell, text, pattern);
        if (own == 0)
            return 0;
        status = own == UNKNOWN_STATUS ? own : status;
    }
    return status;
}

static int run_case(struct shell *shell, const struct command *command)
{
    const char *text = expand_whole(shell, command->words.items, "");
    int status = 0;
    FOR_EACH (const struct command *const, branch, command->children) {
        int match = match_branch(shell, text, *branch);
        if (match == 0 && status == 0)
            return run_command(shell, *branch);
        if (match != 1) {
            run_in_doubt(shell, *branch);
            status = UNKNOWN_STATUS;
        }
    }
    return status;
}

/* ---- Loops ---- */

/* Runs the body, and says whether the loop goes on. */
static bool run_round(struct shell *shell, const struct command *body, int *status)
{
    struct shell_scope *scope = &shell->scope;
    unsigned outer = scope->possible_jumps & JUMP_CONTINUE;
    scope->loops++;
    *status = run_command(shell, body);
    scope->loops--;
    bool goes_on = !(scope->jump & ~(unsigned)JUMP_CONTINUE);
    scope->jump &= ~(unsigned)(JUMP_CONTINUE | JUMP_BREAK);
    scope->possible_jumps = (scope->possible_jumps & ~(unsigned)JUMP_CONTINUE) | outer;
    return goes_on;
}

/* For an unknown number of rounds. The second sees that what the first has set is unknown. */
static int run_rounds_in_doubt(struct shell *shell, const struct command *loop)
{
    int status;
    shell->scope.doubts++;
    for (int round = 0; round < 2; round++)
        FOR_EACH (const struct command *const, child, loop->children)
            run_round(shell, *child, &status);
    shell->scope.doubts--;
    return UNKNOWN_STATUS;
}

static int run_while(struct shell *shell, const struct command *loop)
{
    for (int status = 0;;) {
        size_t loops = shell->scope.loops;
        shell->scope.loops = 0; /* a break in the condition is not followed */
        int condition = run_command(shell, loop->children.items[0]);
        shell->scope.loops = loops;
        if (condition == UNKNOWN_STATUS || !shell_is_certain(shell))
            return run_rounds_in_doubt(shell, loop);
        if (shell->scope.jump)
            return condition;
        if (condition != 0 || !run_round(shell, loop->children.items[1], &status))
            return status;
    }
}

static int run_for(struct shell *shell, const struct command *loop)
{
    string_list values = {0};
    for (size_t i = 1; i < loop->words.count; i++)
        expand_fields(shell, &loop->words.items[i], &values);
    int status = 0;
    FOR_EACH (const char *, value, values) {
        shell_set(shell, loop->words.items->typed, *value);
        if (!shell_knows(*value))
            status = run_rounds_in_doubt(shell, loop);
        else if (!run_round(shell, loop->children.items[0], &status))
            break;
    }
    return status;
}

static int run_loop(struct shell *shell, const struct command *loop)
{
    unsigned outer = shell->scope.possible_jumps & JUMP_BREAK;
    int status = loop->kind == COMMAND_FOR ? run_for(shell, loop) : run_while(shell, loop);
    shell->scope.possible_jumps = (shell->scope.possible_jumps & ~(unsigned)JUMP_BREAK) | outer;
    return status;
}

/* ---- Subshells, pipes and redirections ---- */

int run_in_subshell(struct shell *shell, const struct command *command, struct buffer *output)
{
    const struct shell_scope outer = shell->scope;
    shell->scope.output = output;
    shell->scope.loops = 0;
    shell->scope.is_subshell = true;
    int status = run_command(shell, command);
    if (shell->scope.possible_jumps)
        status = UNKNOWN_STATUS;
    shell->scope = outer;
    return status;
}

static int run_pipeline(struct shell *shell, const struct command *pipeline)
{
    const int before = shell->status;
    const char *rest = NULL; /* of the input, after the first command */
    int status = 0;
    FOR_EACH (const struct command *const, part, pipeline->children) {
        struct buffer pipe = {.arena = shell->arena};
        bool is_last = part == &LIST_LAST(pipeline->children);
        shell->status = before;
        status = run_in_subshell(shell, *part, is_last ? shell->scope.output : &pipe);
        rest = text_or(rest, shell->input);
        shell->input = is_last ? rest : buffer_text(&pipe);
    }
    return status;
}

static void write_file(struct shell *shell, const char *path)
{
    shell_cannot(shell, "writes to a file");
    call_world(shell, (string_list){(const char *[]){">", path}, 2, 0});
}

/* Nothing that is followed writes to stderr, so where that stream goes makes no difference. */
static void redirect(struct shell *shell, const struct redirection *redirection)
{
    const char *sign = redirection->sign;
    const char *target = expand_whole(shell, &redirection->target, "");
    if (text_equal(sign, "<<<") && redirection->stream == 0) {
        shell->input = text_concat(shell->arena, target, "\n");
    } else if (*sign == '<' || redirection->stream == 0) {
        shell_cannot(shell, "redirects its input");
        shell->input = UNKNOWN_TEXT;
    } else if (!text_equal(sign, ">&") || !text_equal(target, "1")) {
        if (text_equal(sign, ">&"))
            shell_cannot(shell, "writes to another stream");
        else if (!text_equal(target, "/dev/null"))
            write_file(shell, target);
        if (redirection->stream == 1) {
            shell->scope.output = NEW(shell->arena, struct buffer);
            shell->scope.output->arena = shell->arena;
        }
    }
}

/* As in [ $count > 56 ], which tests the one word, and writes the file 56. */
static bool is_mistaken_comparison(const struct command *command,
                                   const struct redirection *redirection)
{
    return command->kind == COMMAND_SIMPLE && command->words.count == 3 &&
           text_equal(command->words.items->typed, "[") && !redirection->sign[1] &&
           *redirection->target.typed != '/';
}

/* ---- Any command ---- */

static int run_sequence(struct shell *shell, const struct command *sequence)
{
    int status = 0;
    for (size_t i = 0; i < sequence->children.count && !shell->scope.jump; i++)
        status = run_command(shell, sequence->children.items[i]);
    return status;
}

static int run_negation(struct shell *shell, const struct command *command)
{
    int status = run_command(shell, command->children.items[0]);
    return status == UNKNOWN_STATUS || shell->scope.jump == JUMP_EXIT ? status : !status;
}

static int run_subshell(struct shell *shell, const struct command *command)
{
    return run_in_subshell(shell, command->children.items[0], shell->scope.output);
}

static int define_function(struct shell *shell, const struct command *command)
{
    shell_bind(shell, (struct binding){.name = command->words.items->typed,
                                       .kind = IS_FUNCTION,
                                       .value = "",
                                       .body = command->children.items[0]});
    return 0;
}

static int run_arithmetic(struct shell *shell, const struct command *command)
{
    return status_of_number(
        calculate(shell, BY_BASH, expand_whole(shell, command->words.items, "")));
}

int run_command(struct shell *shell, const struct command *command)
{
    static int (*const runners[])(struct shell *, const struct command *) = {
        [COMMAND_SIMPLE] = run_simple,     [COMMAND_SEQUENCE] = run_sequence,
        [COMMAND_PIPELINE] = run_pipeline, [COMMAND_AND] = run_pair,
        [COMMAND_OR] = run_pair,           [COMMAND_NOT] = run_negation,
        [COMMAND_SUBSHELL] = run_subshell, [COMMAND_IF] = run_if,
        [COMMAND_WHILE] = run_loop,        [COMMAND_FOR] = run_loop,
        [COMMAND_CASE] = run_case,         [COMMAND_FUNCTION] = define_function,
        [COMMAND_TEST] = test_in_brackets, [COMMAND_ARITHMETIC] = run_arithmetic,
    };
    struct buffer *output = shell->scope.output;
    const char *input = shell->input;
    bool has_own_input = false;
    shell_descend(shell);
    shell->offset = command->offset;
    FOR_EACH (const struct redirection, redirection, command->redirections) {
        redirect(shell, redirection);
        if (is_mistaken_comparison(command, redirection))
            shell->result.text_comparison = redirection->sign;
        has_own_input |= redirection->stream == 0;
    }
    int status = runners[command->kind](shell, command);
    shell->scope.output = output;
    shell->input = has_own_input ? input : shell->input;
    shell->depth--;
    if (command->kind != COMMAND_TEST)
        shell->status = status;
    return status;
}

struct evaluation {
    struct shell shell;
    const char *code;
};

/* Bash runs what it has read before it reads on, so a later fault does not undo it. */
static void run_code(void *context)
{
    struct evaluation *evaluation = context;
    struct shell *shell = &evaluation->shell;
    struct code_reader reader = {.shell = shell, .start = evaluation->code, .at = evaluation->code};
    if (!shell_knows(evaluation->code))
        shell_give_up(shell, "holds a control character");
    size_t last = 0;
    for (const struct command *command; (command = read_next_command(&reader));)
        if (!shell->scope.jump) {
            run_command(shell, command);
            last = shell->offset;
        }
    shell->result.offset = last;
}

struct shell_result shell_evaluate(struct arena *arena, const char *code,
                                   const struct shell_world *world)
{
    struct buffer output = {.arena = arena};
    struct evaluation *evaluation = NEW(arena, struct evaluation);
    struct shell *shell = &evaluation->shell;
    *evaluation = (struct evaluation){
        {.arena = arena, .world = world, .scope.output = &output, .input = UNKNOWN_TEXT}, code};
    batchcfg_status raised = guard_run(run_code, evaluation);
    if (raised != BATCHCFG_OK && !shell->result.is_cut_short)
        guard_raise(raised);
    struct shell_result result = shell->result;
    result.output = buffer_text(&output);
    result.status =
        result.is_cut_short || shell->scope.possible_jumps ? UNKNOWN_STATUS : shell->status;
    if (!result.obstacle && (!shell_knows(result.output) || result.status == UNKNOWN_STATUS))
        result.obstacle = "meets a value that holds a control character";
    return result;
}
