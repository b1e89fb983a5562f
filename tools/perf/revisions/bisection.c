// SPDX-License-Identifier: GPL-2.0
#include "revisions/bisection.h"

#include <math.h>

#include "lib/clock.h"
#include "stats/change-point.h"

/* At this probability a commit is compared with its parent. */
#define LIKELY 0.8
/* A difference between these shares of the step is neither none of it nor all of it. */
#define LITTLE 0.2
#define MOST 0.8
/* How often a search may branch: into a merge, or for another step. */
enum { MAX_DEPTH = 4, SPARE_COMPARISONS = 10 };

struct bisector {
	struct bisection *bisection;
	const struct bisection_opts *opts;
	double largest; /* The size of the largest step that was confirmed. */
	struct error *err;
};

/* A stretch of history that is searched for one step. */
struct stretch {
	const struct commit *commits;
	size_t len;
	double start, spacing; /* The order of its first commit, and from each to the next. */
	unsigned int depth;
};

static struct stretch stretch__part(struct stretch stretch, size_t first, size_t last)
{
	return (struct stretch){ stretch.commits + first, last - first + 1,
				 stretch.start + stretch.spacing * (double)first, stretch.spacing,
				 stretch.depth + 1 };
}

static struct measured_difference observation__difference(const struct observation *observation)
{
	return (struct measured_difference){ observation->difference,
					     (observation->high - observation->low) / 2 };
}

static struct described_commit bisector__describe(const struct bisector *bisector,
						  const struct commit *commit)
{
	return (struct described_commit){
		*commit, repository__subject(&bisector->opts->checkouts->repository, commit)
	};
}

/* The result moves when another is added. */
static struct measured_commit *bisector__measured(struct bisector *bisector, struct stretch stretch,
						  size_t index)
{
	vector__for_each(&bisector->bisection->measured, known)
		if (!strcmp(known->described.commit.hash, stretch.commits[index].hash))
			return known;
	return vector__push(&bisector->bisection->measured,
			    { bisector__describe(bisector, &stretch.commits[index]),
			      stretch.start + stretch.spacing * (double)index, .cost = NAN });
}

/* Costs are chained from the good commit's, so that the machine's drift stays out of the plot. */
static void bisector__plot(struct bisector *bisector, struct stretch stretch, size_t old,
			   size_t new, const struct observation *observation)
{
	struct measured_commit *own = bisector__measured(bisector, stretch, old);

	if (!own->nr_comparisons) {
		own->cost = observation->old;
		own->nr_comparisons = 1;
	}

	double cost = own->cost + observation->difference * observation->total;

	own = bisector__measured(bisector, stretch, new);
	own->nr_comparisons++;
	own->cost = isnan(own->cost) ? cost : own->cost + (cost - own->cost) / own->nr_comparisons;
}

/* Whether the commit builds, and has not failed to run. */
static bool bisector__can_measure(struct bisector *bisector, struct stretch stretch, size_t index,
				  const char **folder)
{
	struct measured_commit *own = bisector__measured(bisector, stretch, index);

	if (!own->failure && checkouts__get(bisector->opts->checkouts, &stretch.commits[index],
					    folder, bisector->err))
		own->failure = xstrdup(bisector->err->message);
	return !own->failure;
}

/* Returns 1 if the two were compared, and 0 if one of them must be skipped. */
static int bisector__compare(struct bisector *bisector, struct stretch stretch,
			     const size_t pair[2], struct probe_request request,
			     struct observation *observation)
{
	const struct bisection_opts *opts = bisector->opts;

	for (int side = 0; side < 2; side++)
		if (!bisector__can_measure(bisector, stretch, pair[side], &request.folders[side]))
			return 0;

	int ret = opts->measure(&request, observation, opts->context, bisector->err);

	if (ret == -ECHILD) {
		bool old_failed = starts_with(bisector->err->message, "the old command");

		bisector__measured(bisector, stretch, pair[!old_failed])->failure =
			xstrdup(bisector->err->message);
		return 0;
	}
	if (!ret)
		bisector__plot(bisector, stretch, pair[0], pair[1], observation);
	return ret ?: 1;
}

static void bisector__mark_skipped(const struct bisector *bisector, struct stretch stretch,
				   struct change_point *point)
{
	vector__for_each(&bisector->bisection->measured, known)
		for (size_t i = 0; known->failure && i < stretch.len; i++)
			point->skipped[i] |=
				!strcmp(known->described.commit.hash, stretch.commits[i].hash);
}

static void bisector__add_step(struct bisector *bisector, struct stretch stretch,
			       struct step_range range, const struct observation *size,
			       bool is_confirmed)
{
	struct bisection_step step = { .probability = range.probability,
				       .difference = size->difference * size->total,
				       .is_confirmed = is_confirmed,
				       .order = stretch.start +
						stretch.spacing * (double)range.last };

	for (size_t i = range.before + 1; i <= range.last; i++)
		vector__push(&step.commits, bisector__describe(bisector, &stretch.commits[i]));
	vector__push(&bisector->bisection->steps, step);
}

static bool bisector__is_out_of_time(struct bisector *bisector)
{
	uint64_t deadline = bisector->opts->deadline;

	bisector->bisection->ran_out_of_time = deadline && clock__milliseconds() >= deadline;
	return bisector->bisection->ran_out_of_time;
}

static int bisector__search(struct bisector *bisector, struct stretch stretch,
			    const struct observation *ends);

/* Searches @stretch if its ends clearly differ in the direction of @sought. */
static int bisector__search_if_changed(struct bisector *bisector, struct stretch stretch,
				       double sought)
{
	struct observation ends;

	if (stretch.len < 2 || stretch.depth > MAX_DEPTH || bisector__is_out_of_time(bisector))
		return 0;

	int ret = bisector__compare(
		bisector, stretch, (size_t[]){ 0, stretch.len - 1 },
		(struct probe_request){ .purpose = PROBE_CHANGE, .expected = sought }, &ends);

	if (ret <= 0 || !ends.is_clear || ends.difference * sought <= 0)
		return min(ret, 0);
	return bisector__search(bisector, stretch, &ends);
}

/* Searches the branches that the commit at @merge brought in. */
static int bisector__descend(struct bisector *bisector, struct stretch stretch, size_t merge,
			     double sought)
{
	const struct repository *repository = &bisector->opts->checkouts->repository;
	struct commits tips = repository__merged_tips(repository, &stretch.commits[merge]);
	int ret = 0;

	for (size_t i = 0; !ret && i < tips.len; i++) {
		struct stretch branch = stretch__part(stretch, merge - 1, merge);
		struct commits history = { 0 };
		struct error unrelated;
		struct commit base;

		if (repository__merge_base(repository, branch.commits, &tips.items[i], &base,
					   &unrelated) ||
		    repository__list_history(repository, &base, &tips.items[i], &history,
					     &unrelated))
			continue;
		branch.commits = history.items;
		branch.len = history.len;
		branch.spacing /= (double)history.len + 1;
		branch.start += branch.spacing;
		ret = bisector__search_if_changed(bisector, branch, sought);
		vector__exit(&history);
	}
	vector__exit(&tips);
	return ret;
}

/* Blames @range or a commit of its branches, and looks for what it leaves of the whole change. */
static int bisector__conclude(struct bisector *bisector, struct stretch stretch,
			      struct step_range range, const struct observation *step,
			      const struct observation *ends)
{
	size_t nr_steps = bisector->bisection->steps.len;
	double rest = ends->difference - step->difference;
	double margin = hypot(observation__difference(ends).half_width,
			      observation__difference(step).half_width);
	int ret = 0;

	if (fabs(step->difference) > MOST * bisector->largest)
		bisector->opts->confirmed(bisector->opts->context);
	bisector->largest = fmax(bisector->largest, fabs(step->difference));
	if (range.last == range.before + 1)
		ret = bisector__descend(bisector, stretch, range.last, step->difference);
	if (bisector->bisection->steps.len == nr_steps)
		bisector__add_step(bisector, stretch, range, step, true);
	if (rest / ends->difference < LITTLE || fabs(rest) < margin / 2)
		return ret;
	if (!ret)
		ret = bisector__search_if_changed(bisector, stretch__part(stretch, 0, range.before),
						  rest);
	if (ret)
		return ret;
	return bisector__search_if_changed(
		bisector, stretch__part(stretch, range.last, stretch.len - 1), rest);
}

static bool observation__is_halfway(const struct observation *observation, double step)
{
	double a = observation->low / step, b = observation->high / step;

	return fmin(a, b) > LITTLE && fmax(a, b) < MOST;
}

static void bisector__announce(const struct bisector *bisector, const struct change_point *point,
			       const char *verb, const struct commit *commit)
{
	struct step_range left = change_point__credible(point);
	AUTO_FREE char *what =
		xasprintf("%zu commit%s left. %s %.*s", left.last - left.before,
			  left.last - left.before == 1 ? "" : "s", verb, SHORT_HASH, commit->hash);

	if (bisector->opts->announce)
		bisector->opts->announce(what);
}

/* Makes the comparison that tells most. Returns 1 if that has ended the search of @stretch. */
static int bisector__probe(struct bisector *bisector, struct stretch stretch,
			   struct change_point *point, const struct observation *ends)
{
	struct step_range range = change_point__likeliest(point);
	bool confirms = range.probability >= LIKELY;
	size_t pair[] = { confirms ? range.before : 0,
			  confirms ? range.last : change_point__median(point) };
	struct probe_request request = { .purpose = confirms ? PROBE_CONFIRM : PROBE_SIDE,
					 .expected = ends->difference };
	struct observation seen;

	bisector__announce(bisector, point, confirms ? "Confirming" : "Measuring",
			   &stretch.commits[pair[1]]);

	int ret = bisector__compare(bisector, stretch, pair, request, &seen);

	if (ret <= 0)
		return ret;
	if (confirms && seen.is_clear && seen.difference * ends->difference > 0) {
		/* It is a step in its own right, even if it is not the whole change. */
		point->step = observation__difference(&seen);
		change_point__observe(point, pair[0], pair[1], point->step);
		ret = bisector__conclude(bisector, stretch, change_point__likeliest(point), &seen,
					 ends);
		return ret ?: 1;
	}
	if (!confirms && stretch.depth < MAX_DEPTH &&
	    observation__is_halfway(&seen, ends->difference)) {
		size_t nr_steps = bisector->bisection->steps.len;

		ret = bisector__search(bisector, stretch__part(stretch, 0, pair[1]), &seen);
		if (!ret)
			ret = bisector__search_if_changed(
				bisector, stretch__part(stretch, pair[1], stretch.len - 1),
				ends->difference - seen.difference);
		return ret ?: bisector->bisection->steps.len > nr_steps;
	}
	change_point__observe(point, pair[0], pair[1], observation__difference(&seen));
	return 0;
}

static int bisector__search(struct bisector *bisector, struct stretch stretch,
			    const struct observation *ends)
{
	CLEANUP(change_point__exit)
	struct change_point point = change_point__init(stretch.len, observation__difference(ends));
	size_t budget = 3 * (size_t)log2((double)stretch.len) + SPARE_COMPARISONS;
	int ret = 0;

	bisector__mark_skipped(bisector, stretch, &point);
	while (!ret && budget && !point.skipped[0] && !point.skipped[stretch.len - 1] &&
	       !bisector__is_out_of_time(bisector)) {
		size_t nr_runs = bisector->bisection->nr_runs;

		ret = bisector__probe(bisector, stretch, &point, ends);
		bisector__mark_skipped(bisector, stretch, &point);
		budget -= bisector->bisection->nr_runs > nr_runs;
	}
	if (!ret)
		bisector__add_step(bisector, stretch, change_point__credible(&point), ends, false);
	return min(ret, 0);
}

static int bisection_step__cmp(const void *left, const void *right, void *unused)
{
	return compare(((const struct bisection_step *)left)->order,
		       ((const struct bisection_step *)right)->order);
}

static int measured_commit__cmp(const void *left, const void *right, void *unused)
{
	return compare(((const struct measured_commit *)left)->order,
		       ((const struct measured_commit *)right)->order);
}

int bisection__run(struct bisection *bisection, const struct commits *history,
		   const struct observation *ends, const struct bisection_opts *opts,
		   struct error *err)
{
	struct bisector bisector = { bisection, opts, .err = err };
	struct stretch all = { history->items, history->len, .spacing = 1 };

	bisector__plot(&bisector, all, 0, all.len - 1, ends);

	int ret = ends->is_clear ? bisector__search(&bisector, all, ends) : 0;

	bisection->nr_builds = opts->checkouts->all.len;
	vector__sort(&bisection->steps, bisection_step__cmp, NULL);
	vector__sort(&bisection->measured, measured_commit__cmp, NULL);
	return ret;
}

bool bisection__is_conclusive(const struct bisection *bisection)
{
	vector__for_each(&bisection->steps, step)
		if (!step->is_confirmed || step->commits.len > 1)
			return false;
	return bisection->steps.len;
}

double bisection__probability(const struct bisection *bisection)
{
	double probability = bisection->steps.len ? 1 : 0;

	vector__for_each(&bisection->steps, step)
		probability *= step->probability;
	return probability;
}

void bisection__exit(struct bisection *bisection)
{
	vector__for_each(&bisection->steps, step) {
		vector__for_each(&step->commits, commit)
			free(commit->subject);
		vector__exit(&step->commits);
	}
	vector__for_each(&bisection->measured, measured) {
		free(measured->described.subject);
		free(measured->failure);
	}
	vector__exit(&bisection->steps);
	vector__exit(&bisection->measured);
	free(bisection->subject);
	free(bisection->unit.name);
}
