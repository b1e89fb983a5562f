// SPDX-License-Identifier: GPL-2.0
#include "ui/notes/bisection.h"

#include <math.h>

#include "table/amount.h"
#include "ui/columns/shorten.h"

enum { BAR_WIDTH = 24, SUBJECT_WIDTH = 40, MAX_LISTED = 20 };

static struct unit bisection__unit(const struct bisection *bisection)
{
	return (struct unit){ bisection->unit.name, bisection->unit.decimals };
}

static void bisection_step__describe(const struct bisection_step *step,
				     const struct bisection *bisection, struct strlist *lines)
{
	AUTO_FREE char *amount = unit__quantity(bisection__unit(bisection), fabs(step->difference));
	AUTO_FREE char *where = step->commits.len == 1 ?
					xstrdup("this commit") :
					xasprintf("one of these %zu commits", step->commits.len);
	size_t listed = min(step->commits.len, (size_t)MAX_LISTED);

	strlist__printf(lines,
			"%s %s by %s in %s, with a probability of %.1f%%:", bisection->subject,
			step->difference > 0 ? "grew" : "fell", amount, where,
			fmin(100 * step->probability, 99.9));
	for (size_t i = 0; i < listed; i++)
		strlist__printf(lines, "  %s %s", step->commits.items[i].commit.hash,
				step->commits.items[i].subject);
	if (listed < step->commits.len)
		strlist__printf(lines, "  and %zu more, which --format=json lists",
				step->commits.len - listed);
	if (step->is_confirmed && step->commits.len > 1)
		strlist__add(
			lines,
			"All but the last of them do not build or run, so they cannot be told apart.");
	else if (!step->is_confirmed && bisection->ran_out_of_time)
		strlist__add(
			lines,
			"--max-time ended the search before a comparison with the parent commit could confirm that.");
	else if (!step->is_confirmed)
		strlist__add(
			lines,
			"No comparison of a commit with its parent confirmed that. The change may be gradual, or too small for this machine's noise; --interleave reduces the noise.");
}

void bisection__describe(const struct bisection *bisection, struct strlist *lines)
{
	if (!bisection->steps.len)
		strlist__add(
			lines,
			"Nothing clearly changed between the first and the last commit, so no commit is blamed.");
	if (bisection->steps.len > 1)
		strlist__printf(lines, "The change came in %zu steps.", bisection->steps.len);
	vector__for_each(&bisection->steps, step)
		bisection_step__describe(step, bisection, lines);
	strlist__printf(lines, "The search took %zu builds and %zu recorded runs.",
			bisection->nr_builds, bisection->nr_runs);
}

static bool bisection__blames(const struct bisection *bisection, const struct commit *commit)
{
	vector__for_each(&bisection->steps, step)
		vector__for_each(&step->commits, blamed)
			if (!strcmp(blamed->commit.hash, commit->hash))
				return true;
	return false;
}

/* The bars start at the lowest cost, so that a small step shows. */
void bisection__plot(const struct bisection *bisection, struct strlist *lines)
{
	static const char bar[BAR_WIDTH + 1] = "========================";
	double lowest = INFINITY, highest = -INFINITY;

	if (!bisection->steps.len)
		return;
	strlist__add(lines,
		     "The cost at each commit that was tried, oldest first (* is to blame):");
	vector__for_each(&bisection->measured, own) {
		lowest = fmin(lowest, own->cost);
		highest = fmax(highest, own->cost);
	}
	vector__for_each(&bisection->measured, own) {
		AUTO_FREE char *subject = text__shorten(own->described.subject, SUBJECT_WIDTH);
		double share = highest > lowest ? (own->cost - lowest) / (highest - lowest) : 0;
		bool is_known = !isnan(own->cost);

		if (!is_known && !own->failure)
			continue;
		strlist__printf(
			lines, "%c %.*s %9s  %-*.*s  %s",
			bisection__blames(bisection, &own->described.commit) ? '*' : ' ',
			SHORT_HASH, own->described.commit.hash,
			is_known ?
				unit__amount(bisection__unit(bisection), fmax(own->cost, 0)).text :
				"skipped",
			BAR_WIDTH, is_known ? 1 + (int)lround(share * (BAR_WIDTH - 1)) : 0, bar,
			subject);
	}
}
