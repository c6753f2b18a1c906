/* Reads shell code into a tree of commands. */
#include "shell/private.h"

#include "base/limits.h"

#define CLOSING_WORDS "then elif else fi do done esac } ]] in"
#define OTHER_KEYWORDS "select coproc time !"

static struct command *read_one(struct code_reader *reader);
static const struct command *read_chain(struct code_reader *reader);

/* ---- Spaces, signs and keywords ---- */

/* And a comment. */
static void skip_blanks(struct code_reader *reader)
{
    while (text_starts(reader->at += strspn(reader->at, " \t"), "\\\n"))
        reader->at += 2;
    if (*reader->at == '#')
        reader->at += strcspn(reader->at, "\n");
}

static bool take_sign(struct code_reader *reader, const char *sign)
{
    skip_blanks(reader);
    bool is_next = text_starts(reader->at, sign);
    reader->at += is_next ? strlen(sign) : 0;
    return is_next;
}

/* Its text is never needed, unless it runs a command. */
static void skip_here_document(struct code_reader *reader)
{
    struct arena *arena = reader->shell->arena;
    while (reader->delimiter && *reader->at) {
        const char *line = text_slice(arena, reader->at, strcspn(reader->at, "\n"));
        if (strstr(line, "xmlchange") && (strchr(line, '`') || strstr(line, "$(")))
            refuse_syntax(reader);
        reader->at += strlen(line);
        reader->at += *reader->at == '\n';
        if (text_equal(line + strspn(line, "\t"), reader->delimiter))
            reader->delimiter = NULL;
    }
}

static void skip_lines(struct code_reader *reader)
{
    while (take_sign(reader, "\n"))
        skip_here_document(reader);
}

/* As it is typed. It is empty before a sign. */
static const char *next_word(struct code_reader *reader)
{
    skip_blanks(reader);
    return text_slice(reader->shell->arena, reader->at, strcspn(reader->at, WORD_ENDS));
}

static bool take_keyword(struct code_reader *reader, const char *keyword)
{
    skip_blanks(reader);
    size_t length = strlen(keyword);
    return text_starts(reader->at, keyword) &&
           (!reader->at[length] || strchr(WORD_ENDS, reader->at[length])) &&
           take_sign(reader, keyword);
}

static void require(const struct code_reader *reader, bool holds)
{
    if (!holds)
        refuse_syntax(reader);
}

/* ---- Building the tree ---- */

struct command *command_new(const struct code_reader *reader, enum command_kind kind)
{
    struct shell *shell = reader->shell;
    struct command *command = NEW(shell->arena, struct command);
    shell_spend(shell, SHELL_STEP_WORK);
    if (!reader->is_nested)
        shell->offset = (size_t)(reader->at - reader->start);
    *command = (struct command){.kind = kind, .offset = shell->offset};
    return command;
}

static void add_child(struct code_reader *reader, struct command *parent,
                      const struct command *child)
{
    LIST_PUSH(reader->shell->arena, parent->children, child);
}

static struct command *wrap(struct code_reader *reader, enum command_kind kind,
                            const struct command *child)
{
    struct command *command = command_new(reader, kind);
    command->offset = child->offset;
    add_child(reader, command, child);
    return command;
}

static bool take_word(struct code_reader *reader, enum word_kind kind, struct command *command)
{
    struct word word;
    skip_blanks(reader);
    if (!read_shell_word(reader, kind, &word))
        return false;
    LIST_PUSH(reader->shell->arena, command->words, word);
    return true;
}

static bool take_redirection(struct code_reader *reader, struct command *command)
{
    static const char *const signs[] = {"<<<", "<<-", "<<", ">>", ">&", "&>", ">", "<"};
    skip_blanks(reader);
    bool has_stream = is_digit(*reader->at) && is_one_of(reader->at[1], "<>");
    const char *at = reader->at + has_stream;
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        if (!text_starts(at, signs[i]))
            continue;
        struct redirection redirection = {.stream = has_stream ? *reader->at - '0' : *at != '<',
                                          .sign = signs[i]};
        reader->at = at + strlen(signs[i]);
        skip_blanks(reader);
        require(reader, read_shell_word(reader, PLAIN_WORD, &redirection.target));
        if (words_hold("<< <<-", signs[i])) {
            require(reader, !reader->delimiter);
            struct buffer delimiter = {.arena = reader->shell->arena};
            FOR_EACH (const struct word_part, part, redirection.target.parts)
                buffer_add(&delimiter, text_or(part->text, ""));
            reader->delimiter = buffer_text(&delimiter);
        }
        LIST_PUSH(reader->shell->arena, command->redirections, redirection);
        return true;
    }
    return false;
}

/* ---- Lists of commands ---- */

static bool at_end_of_list(struct code_reader *reader, const char *closer)
{
    skip_lines(reader);
    const char *word = next_word(reader);
    return !*reader->at || *reader->at == ')' || text_starts(reader->at, ";;") ||
           words_hold(CLOSING_WORDS, word) || (*word && text_equal(word, closer));
}

static void read_separator(struct code_reader *reader)
{
    skip_blanks(reader);
    if (*reader->at == ';' && reader->at[1] != ';')
        reader->at++;
    else
        require(reader, !*reader->at || is_one_of(*reader->at, "\n);") ||
                            words_hold(CLOSING_WORDS, next_word(reader)));
}

/* It stops before `closer`, which may be NULL, and before any word that closes a block. */
static struct command *read_list(struct code_reader *reader, const char *closer)
{
    struct command *list = command_new(reader, COMMAND_SEQUENCE);
    while (!at_end_of_list(reader, closer)) {
        add_child(reader, list, read_chain(reader));
        read_separator(reader);
    }
    return list;
}

/* Bash takes no empty block. `closer` is the keyword that must follow, or NULL. */
static struct command *read_block(struct code_reader *reader, const char *closer)
{
    struct command *list = read_list(reader, closer);
    require(reader, list->children.count > 0 && (!closer || take_keyword(reader, closer)));
    return list;
}

const struct command *read_commands_until(struct code_reader *reader, const char *closer)
{
    const struct command *list = read_list(reader, NULL);
    require(reader, *closer ? take_sign(reader, closer) : !*reader->at);
    return list;
}

const struct command *read_nested(struct shell *shell, const char *code)
{
    shell_spend(shell, strlen(code));
    return read_commands_until(&(struct code_reader){shell, code, code, true, NULL}, "");
}

const struct command *read_next_command(struct code_reader *reader)
{
    skip_lines(reader);
    if (!*reader->at)
        return NULL;
    reader->shell->result.offset = (size_t)(reader->at - reader->start);
    const struct command *command = read_chain(reader);
    read_separator(reader);
    return command;
}

/* ---- Inside [[ ]] ---- */

static const struct command *read_tests(struct code_reader *reader, enum command_kind joint);

/* A text, an option such as -n with its text, or a comparison. */
static bool is_whole_test(const struct command *test)
{
    const struct word *words = test->words.items;
    if (test->words.count == 0 || test->words.count > 3)
        return false;
    const char *first = words[0].typed;
    if (*first == '-' && is_letter(first[1]) && !first[2])
        return test->words.count == 2 && words_hold("-d -e -f -n -r -s -x -z", first) &&
               words[1].parts.count > 0;
    return test->words.count == 1 ||
           (test->words.count == 3 &&
            words_hold(NUMBER_TESTS " " TEXT_TESTS " =~", words[1].typed));
}

static struct command *read_comparison(struct code_reader *reader)
{
    struct command *test = command_new(reader, COMMAND_TEST);
    enum word_kind kind = PLAIN_WORD;
    while (!text_equal(next_word(reader), "]]")) {
        struct word sign = {.typed = take_keyword(reader, "=~") ? "=~"
                                     : take_sign(reader, "<")   ? "<"
                                     : take_sign(reader, ">")   ? ">"
                                                                : NULL};
        if (sign.typed) {
            /* As in 2>1, which is a redirection even here. */
            require(reader, test->words.count == 1 &&
                                (!is_digit(*test->words.items->typed) || is_space(reader->at[-2])));
            LIST_PUSH(reader->shell->arena, test->words, sign);
        } else if (!take_word(reader, kind, test)) {
            break;
        }
        kind = text_equal(sign.typed, "=~") ? REGEX_WORD : PLAIN_WORD;
    }
    require(reader, is_whole_test(test));
    return test;
}

static const struct command *read_test(struct code_reader *reader)
{
    const struct command *test;
    shell_descend(reader->shell);
    skip_lines(reader);
    if (take_keyword(reader, "!")) {
        test = wrap(reader, COMMAND_NOT, read_test(reader));
    } else if (take_sign(reader, "(")) {
        test = read_tests(reader, COMMAND_OR);
        require(reader, take_sign(reader, ")"));
    } else {
        test = read_comparison(reader);
    }
    reader->shell->depth--;
    return test;
}

/* Here, unlike between commands, && binds more tightly than ||. */
static const struct command *read_tests(struct code_reader *reader, enum command_kind joint)
{
    bool is_or = joint == COMMAND_OR;
    const struct command *tests = is_or ? read_tests(reader, COMMAND_AND) : read_test(reader);
    while (take_sign(reader, is_or ? "||" : "&&")) {
        struct command *pair = wrap(reader, joint, tests);
        add_child(reader, pair, is_or ? read_tests(reader, COMMAND_AND) : read_test(reader));
        tests = pair;
    }
    return tests;
}

/* ---- Compound commands, each from after the word that opens it ---- */

static struct command *read_brackets(struct code_reader *reader)
{
    const struct command *tests = read_tests(reader, COMMAND_OR);
    require(reader, take_keyword(reader, "]]"));
    return wrap(reader, COMMAND_SEQUENCE, tests);
}

static struct command *read_group(struct code_reader *reader)
{
    return read_block(reader, "}");
}

static struct command *read_if(struct code_reader *reader)
{
    shell_descend(reader->shell);
    struct command *command = wrap(reader, COMMAND_IF, read_block(reader, "then"));
    add_child(reader, command, read_block(reader, NULL));
    if (take_keyword(reader, "elif"))
        add_child(reader, command, read_if(reader));
    else if (take_keyword(reader, "else"))
        add_child(reader, command, read_block(reader, "fi"));
    else
        require(reader, take_keyword(reader, "fi"));
    reader->shell->depth--;
    return command;
}

static struct command *read_loop_body(struct code_reader *reader, const struct command *condition)
{
    struct command *loop = wrap(reader, COMMAND_WHILE, condition);
    add_child(reader, loop, read_block(reader, "done"));
    return loop;
}

static struct command *read_while(struct code_reader *reader)
{
    return read_loop_body(reader, read_block(reader, "do"));
}

static struct command *read_until(struct code_reader *reader)
{
    return read_loop_body(reader, wrap(reader, COMMAND_NOT, read_block(reader, "do")));
}

static struct command *read_loop_words(struct code_reader *reader, const char *opener)
{
    struct command *loop = command_new(reader, COMMAND_FOR);
    require(reader, take_word(reader, PLAIN_WORD, loop) && text_is_name(loop->words.items->typed));
    require(reader, *opener == '(' ? take_sign(reader, opener) : take_keyword(reader, opener));
    while (take_word(reader, PLAIN_WORD, loop))
        continue;
    return loop;
}

static struct command *read_for(struct code_reader *reader)
{
    struct command *loop = read_loop_words(reader, "in");
    take_sign(reader, ";");
    skip_lines(reader);
    require(reader, take_keyword(reader, "do"));
    add_child(reader, loop, read_block(reader, "done"));
    return loop;
}

/* The one piece of csh that the models' scripts have. */
static struct command *read_foreach(struct code_reader *reader)
{
    shell_cannot(reader->shell, "is written for csh");
    struct command *loop = read_loop_words(reader, "(");
    require(reader, take_sign(reader, ")"));
    add_child(reader, loop, read_block(reader, "end"));
    return loop;
}

static struct command *read_case(struct code_reader *reader)
{
    struct command *command = command_new(reader, COMMAND_CASE);
    require(reader, take_word(reader, PLAIN_WORD, command));
    skip_lines(reader);
    require(reader, take_keyword(reader, "in"));
    for (skip_lines(reader); !take_keyword(reader, "esac"); skip_lines(reader)) {
        struct command *branch = command_new(reader, COMMAND_SEQUENCE);
        take_sign(reader, "(");
        do
            require(reader, take_word(reader, PLAIN_WORD, branch));
        while (take_sign(reader, "|"));
        require(reader, take_sign(reader, ")"));
        add_child(reader, branch, read_list(reader, NULL));
        add_child(reader, command, branch);
        require(reader, take_sign(reader, ";;") || text_equal(next_word(reader), "esac"));
    }
    return command;
}

/* From after the name, which is the command's one word. */
static struct command *read_function_body(struct code_reader *reader, struct command *function)
{
    require(reader, function->words.count == 1 && text_is_name(function->words.items->typed));
    require(reader, !take_sign(reader, "(") || take_sign(reader, ")"));
    skip_lines(reader);
    require(reader, is_one_of(*reader->at, "{("));
    function->kind = COMMAND_FUNCTION;
    add_child(reader, function, read_one(reader));
    require(reader, function->children.items[0]->kind != COMMAND_SIMPLE);
    return function;
}

static struct command *read_function(struct code_reader *reader)
{
    struct command *function = command_new(reader, COMMAND_FUNCTION);
    take_word(reader, PLAIN_WORD, function);
    return read_function_body(reader, function);
}

/* ---- One command, and those that are joined to it ---- */

static struct command *read_simple(struct code_reader *reader)
{
    const char *first = next_word(reader);
    require(reader, !words_hold(CLOSING_WORDS " " OTHER_KEYWORDS, first));
    require(reader, !is_word(*first) || first[text_word_length(first)] != '['); /* of an array */
    struct command *command = command_new(reader, COMMAND_SIMPLE);
    while (take_redirection(reader, command) || take_word(reader, PLAIN_WORD, command))
        continue;
    require(reader, command->words.count + command->redirections.count > 0);
    return *reader->at == '(' ? read_function_body(reader, command) : command;
}

static struct command *read_by_first_word(struct code_reader *reader)
{
    static const struct {
        const char *keyword;
        struct command *(*read)(struct code_reader *reader);
    } compounds[] = {
        {"if", read_if},       {"[[", read_brackets},     {"{", read_group},
        {"for", read_for},     {"foreach", read_foreach}, {"while", read_while},
        {"until", read_until}, {"case", read_case},       {"function", read_function},
    };
    if (take_sign(reader, "(("))
        return read_arithmetic(reader);
    if (take_sign(reader, "(")) {
        const struct command *list = read_block(reader, NULL);
        require(reader, take_sign(reader, ")"));
        return wrap(reader, COMMAND_SUBSHELL, list);
    }
    for (size_t i = 0; i < COUNT_OF(compounds); i++)
        if (take_keyword(reader, compounds[i].keyword))
            return compounds[i].read(reader);
    return read_simple(reader);
}

static struct command *read_one(struct code_reader *reader)
{
    shell_descend(reader->shell);
    struct command *command = read_by_first_word(reader);
    while (take_redirection(reader, command))
        continue;
    reader->shell->depth--;
    return command;
}

static const struct command *read_pipeline(struct code_reader *reader)
{
    bool is_negated = take_keyword(reader, "!");
    struct command *command = read_one(reader);
    if (*reader->at == '|' && reader->at[1] != '|')
        command = wrap(reader, COMMAND_PIPELINE, command);
    while (*reader->at == '|' && reader->at[1] != '|') {
        reader->at++;
        skip_lines(reader);
        add_child(reader, command, read_one(reader));
    }
    return is_negated ? wrap(reader, COMMAND_NOT, command) : command;
}

static const struct command *read_chain(struct code_reader *reader)
{
    const struct command *chain = read_pipeline(reader);
    while (take_sign(reader, "&&") || take_sign(reader, "||")) {
        struct command *pair =
            wrap(reader, reader->at[-1] == '&' ? COMMAND_AND : COMMAND_OR, chain);
        skip_lines(reader);
        add_child(reader, pair, read_pipeline(reader));
        chain = pair;
    }
    return chain;
}
