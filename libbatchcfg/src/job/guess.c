#include "job/guess.h"

#include "job/lines.h"

const char *job_summary(struct job *job)
{
    struct arena *arena = job->arena;
    const struct layout *layout = job->layout;
    struct buffer text = {.arena = arena};
    buffer_add(&text, text_format(arena, "%s on %s, %ld to a node\nqueue %s\nwalltime %s\n",
                                  text_count(arena, layout->tasks, "task"),
                                  text_count(arena, layout->nodes, "node"), layout->per_node,
                                  job->booking.queue_name, job->booking.walltime));
    directive_list directives = job_directives(job);
    FOR_EACH (const batchcfg_directive *, directive, directives)
        buffer_add(&text, text_concat(arena, (*directive)->text, "\n"));
    buffer_add(&text, job_arguments(job));
    return buffer_text(&text);
}

static struct trial try_release(const struct job *job, long tag, job_question *question)
{
    struct batchcfg_site *site = site_copy(job->arena, job->platform.site);
    site->release = release_at(tag, NULL);
    const struct request *given = job->request->as_given ? job->request->as_given : job->request;
    return try_case(job->arena, site, given, NULL, question);
}

/* What the other answer has in the first line in which they differ. */
static const char *first_difference(struct arena *arena, const char *own, const char *other)
{
    const char *line = other;
    for (; *own && *own == *other; own++, other++)
        line = *other == '\n' ? other + 1 : line;
    return text_trim(arena, text_slice(arena, line, strcspn(line, "\n")));
}

/* A release under which the case is refused is not a plausible one for it. */
void check_guess(const struct job *job, job_question *question)
{
    struct arena *arena = job->arena;
    const struct release *release = &job->platform.site->release;
    tag_list tags = other_guesses(arena, release);
    const char *own = tags.count ? ask_job((struct job *)job, question, NULL) : NULL;
    for (size_t i = 0; own && i < tags.count; i++) {
        const char *other = try_release(job, tags.items[i], question).answer;
        if (!other || text_equal(other, own))
            continue;
        add_warning(job->findings, release->at, RULE_RELEASE,
                    "ask where the model's CIME is checked out, or name the `release`",
                    "the answer depends on a guess at the release: %s fits these files too, and "
                    "gives '%s'",
                    tag_name(arena, tags.items[i]), first_difference(arena, own, other));
        return;
    }
}
