// SPDX-License-Identifier: GPL-2.0
#include "compare/change-notes.h"

#include <math.h>

#include "compare/amount.h"
#include "compare/changes.h"

/* Start-up and the sampling itself can make up a smaller difference in how busy the CPU was. */
#define NOTABLE_BUSY_RATIO 1.15

struct note_taker {
	struct table *table;
	const struct result *result;
	const struct contrast *contrast;
	char suffix[24]; /* Tells the sides apart, if there are more than two. */
};

static void note_change(const struct note_taker *taker, const char *title, struct unit unit,
			const struct change *change, const char *per)
{
	AUTO_FREE char *transition = unit__transition(unit, change, per);
	struct phrase percent = change__percent(change), interval = change__interval(change);

	strlist__printf(&taker->table->notes, "%s%s: %s, %s%s%s%s%s", title, taker->suffix,
			transition, percent.text, *interval.text ? " " : "", interval.text,
			*percent.text ? ", " : "", verdict__name(change->verdict));
}

static void note_totals(const struct note_taker *taker)
{
	const struct result *result = taker->result;
	const struct change_opts *opts = &result->opts->change;
	const char *per = opts->work.len ? opts->work_unit ?: "unit" : NULL;
	AUTO_FREE double *work = result__work(result);

	for (int admitted = 0; admitted <= result__is_filtered(result); admitted++) {
		struct change total =
			contrast__judge_total(taker->contrast, taker->table, admitted, work);

		note_change(taker, admitted ? "Filtered" : "Total",
			    hists__unit(taker->table->hists), &total, per);
	}
}

/* In nanoseconds, by input; NULL if that of any run is unknown. The caller frees it. */
static double *run_durations(const struct note_taker *taker)
{
	const struct result *result = taker->result;
	const double *wall = result->opts->change.wall_seconds;
	AUTO_FREE double *durations = xcalloc(result->inputs.len, sizeof(*durations));

	vector__for_each(&taker->contrast->inputs, input) {
		durations[*input] = wall ? wall[*input] * 1e9 :
					   (double)result->inputs.items[*input].profile->duration;
		if (durations[*input] < 1)
			return NULL;
	}
	return steal(durations);
}

static void note_waiting(const struct note_taker *taker, const double *durations)
{
	struct unit unit = hists__unit(taker->table->hists);
	bool is_time = !strcmp(unit.name, "nanoseconds");

	if (!is_time && strcmp(unit.name, "cycles") != 0)
		return;

	struct change busy = contrast__judge_total(taker->contrast, taker->table, false, durations);
	/* With single runs there is no verdict to go by, but a share of time hardly drifts. */
	bool is_clear = busy.verdict != VERDICT_UNCLEAR ||
			!design__measures_noise(&taker->contrast->noise->design);
	double scale = pow(10, unit.decimals), old = busy.old / scale, new = busy.new / scale;

	if (!is_clear || !old || !new || fabs(log(new / old)) < log(NOTABLE_BUSY_RATIO))
		return;

	AUTO_FREE char *shares =
		is_time ? xasprintf("%.0f%% -> %.0f%% of the duration", 100 * old, 100 * new) :
			  xasprintf("%.2f -> %.2f cycles per ns of the duration", old, new);

	strlist__printf(
		&taker->table->notes,
		"CPU busy%s: %s. The difference may be waiting, which these samples cannot show",
		taker->suffix, shares);
}

/* The caller frees it. */
static char *noise__describe(const struct noise *noise, const struct change_opts *opts)
{
	double shift = 100 * expm1(noise->common_shift);
	size_t nr_moods = noise->factors.nr_factors;

	switch (noise->treatment) {
	case TREATMENT_CORRECTED:
		return xasprintf(
			"a common shift of %+.0f%%%s, as seen between runs; New has %s taken out",
			100 * expm1(noise->correction.amounts[0]),
			!nr_moods     ? "" :
			nr_moods == 1 ? " and an uneven drift" :
					" and two uneven drifts",
			nr_moods ? "them" : "it");
	case TREATMENT_KEPT:
		return xasprintf(
			"nothing; most rows moved by about %+.0f%%, a common shift clearly beyond the noise",
			shift);
	case TREATMENT_DISPUTED:
		return xstrdup("nothing; too many rows disagree on what the machine did");
	case TREATMENT_SHARES:
		return xstrdup("each run's total; New is its share of the old total");
	case TREATMENT_NONE:
		break;
	}
	if (opts->normalize == NORMALIZE_NONE)
		return xstrdup("nothing, as asked");
	return xasprintf("nothing; too few %s to tell what the machine did",
			 design__measures_noise(&noise->design) ? "hot rows" : "runs");
}

static void note_contrast(const struct note_taker *taker)
{
	const struct change_opts *opts = &taker->result->opts->change;
	const struct noise *noise = taker->contrast->noise;
	AUTO_FREE double *durations = run_durations(taker);
	AUTO_FREE char *treatment = noise__describe(noise, opts);

	if (table__has_same_unit(taker->table, taker->contrast->side))
		note_totals(taker);
	if (durations && opts->wall_seconds) {
		struct change wall = contrast__judge_measure(taker->contrast, durations);

		note_change(taker, "Wall time", (struct unit){ "nanoseconds", 0 }, &wall, NULL);
	}
	if (durations && table__has_same_unit(taker->table, taker->contrast->side))
		note_waiting(taker, durations);
	strlist__printf(&taker->table->notes, "Corrected for%s: %s", taker->suffix, treatment);
	if (!design__measures_noise(&noise->design))
		strlist__printf(
			&taker->table->notes,
			"Noise%s: unknown, so only changes beyond %gx are claimed. More runs (OLD... --vs NEW...) would settle the rest",
			taker->suffix, ASSUMED_NOISE);
}

void table__note_changes(struct table *table, const struct result *result)
{
	for (size_t side = 1; side < result->nr_sides; side++) {
		struct note_taker taker = { table, result, &table->contrasts[side], "" };

		if (result->nr_sides > 2)
			snprintf(taker.suffix, sizeof(taker.suffix), "/%zu", side);
		if (taker.contrast->noise)
			note_contrast(&taker);
	}
}

char *table__describe_runs(const struct table *table, const struct result *result)
{
	CLEANUP(strlist__exit) struct strlist counts = { 0 };
	size_t first = table->hists[0].runs.len;
	bool alike = true;

	if (result->inputs.len == result->nr_sides && !compute__method(&result->compute)->judges)
		return xstrdup("");
	for (size_t side = 0; side < result->nr_sides; side++) {
		strlist__printf(&counts, "%zu", table->hists[side].runs.len);
		alike &= table->hists[side].runs.len == first;
	}

	AUTO_FREE char *list = strlist__join(&counts, " against ");

	return alike ? xasprintf(", %zu run%s a side", first, first == 1 ? "" : "s") :
		       xasprintf(", %s runs", list);
}
