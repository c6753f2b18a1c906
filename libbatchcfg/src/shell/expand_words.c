/* Gives a word its value: variables, the output of commands, arithmetic, and then the fields. */
#include "shell/private.h"

#include "base/limits.h"
#include "base/scalar.h"

#define FIELD_SEPARATORS " \t\n"

static const char *output_of(struct shell *shell, const struct command *code)
{
    struct buffer output = {.arena = shell->arena};
    shell->status = shell->substitution_status = run_in_subshell(shell, code, &output);
    size_t length = output.length;
    while (length > 0 && output.data[length - 1] == '\n')
        length--;
    return text_slice(shell->arena, buffer_text(&output), length);
}

static const char *value_of(struct shell *shell, const struct word_part *part)
{
    switch (part->kind) {
    case PART_TEXT:
        return part->text;
    case PART_VARIABLE:
        if (*part->text != '?')
            return shell_get(shell, part->text);
        return shell->status == UNKNOWN_STATUS ? UNKNOWN_TEXT
                                               : integer_text(shell->arena, shell->status);
    case PART_OUTPUT:
        return output_of(shell, part->code);
    case PART_ARITHMETIC:
        return calculate(shell, BY_BASH, expand_whole(shell, part->code->words.items, ""));
    default:
        shell_cannot(shell, "has the expansion %.100s", part->text);
        return UNKNOWN_TEXT;
    }
}

static const char *expand_part(struct shell *shell, const struct word_part *part)
{
    const char *value = value_of(shell, part);
    shell_spend(shell, SHELL_STEP_WORK + strlen(value));
    return value;
}

const char *expand_whole(struct shell *shell, const struct word *word, const char *special)
{
    struct buffer whole = {.arena = shell->arena};
    FOR_EACH (const struct word_part, part, word->parts)
        buffer_escape(&whole, expand_part(shell, part), part->is_quoted ? special : "");
    return buffer_text(&whole);
}

struct open_field {
    struct buffer text;
    bool exists; /* even if it is empty */
    bool has_star;
    bool has_bracket;
};

/* A pattern that matches no file stays as it is. No case directory has a file that is named like
 * an option, as in --distribution=*:block, or like a product, as in 2*64. */
static bool may_name_files(const struct open_field *field, const char *text)
{
    bool is_product = (is_digit(*text) || *text == '(') && !text[strspn(text, DIGITS "+-*/%^()")];
    return (field->has_star || (field->has_bracket && strchr(text, ']'))) && *text != '-' &&
           !(is_product && !text_ends(text, "*"));
}

static void end_field(struct shell *shell, struct open_field *field, string_list *fields)
{
    if (!field->exists)
        return;
    const char *text = buffer_text(&field->text);
    if (may_name_files(field, text)) {
        shell_cannot(shell, "has %.100s, which may stand for the names of files", text);
        text = text_concat(shell->arena, text, UNKNOWN_TEXT);
    }
    shell_spend(shell, SHELL_STEP_WORK);
    LIST_PUSH(shell->arena, *fields, text);
    *field = (struct open_field){.text = {.arena = shell->arena}};
}

void expand_fields(struct shell *shell, const struct word *word, string_list *fields)
{
    struct open_field field = {.text = {.arena = shell->arena}};
    FOR_EACH (const struct word_part, part, word->parts) {
        const char *value = expand_part(shell, part);
        if (part->is_quoted) {
            buffer_add(&field.text, value);
            field.exists = true;
            continue;
        }
        for (; *value; value++)
            if (is_one_of(*value, FIELD_SEPARATORS)) {
                end_field(shell, &field, fields);
            } else {
                buffer_put(&field.text, *value);
                field.exists = true;
                field.has_star |= is_one_of(*value, "*?");
                field.has_bracket |= *value == '[';
            }
    }
    end_field(shell, &field, fields);
}
