// SPDX-License-Identifier: GPL-2.0
#include "ui/notes/changes.h"

#include <math.h>

#include "table/amount.h"
#include "table/changes.h"
#include "ui/notes/coverage.h"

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
	const struct change_opts *opts = &taker->result->opts->change;
	const struct contrast *contrast = taker->contrast;
	const char *per = opts->work.len ? opts->work_unit ?: "unit" : NULL;
	const struct unit unit = hists__unit(taker->table->hists), time = { "nanoseconds", 0 };

	if (table__has_same_unit(taker->table, contrast->side)) {
		note_change(taker, "Total", unit, &contrast->total, per);
		if (result__is_filtered(taker->result))
			note_change(taker, "Filtered", unit, &contrast->admitted, per);
	}
	if (contrast->timing.is_known) {
		note_change(taker, "Wall time", time, &contrast->timing.wall, per);
		note_change(taker, "User time", time, &contrast->timing.user, per);
		note_change(taker, "System time", time, &contrast->timing.system, per);
	}
}

/* NULL if there is nothing to tell. The caller frees it. */
static char *noise__describe(const struct noise *noise)
{
	double speed = 100 * expm1(noise->correction.amounts[0]);

	if (noise->treatment == TREATMENT_CORRECTED && fabs(speed) >= 0.5)
		return xasprintf(
			"The machine ran about %.0f%% %s during the new runs. The Adjusted column leaves that out",
			fabs(speed), speed > 0 ? "slower" : "faster");
	if (noise->treatment == TREATMENT_CORRECTED)
		return xstrdup(
			"The machine's average speed differed by less than 1% between the sides. The Adjusted column leaves out what it did to each row");
	if (noise->treatment == TREATMENT_SHARES)
		return xstrdup("The Adjusted column compares each row's share of its run's total");
	if (noise->treatment == TREATMENT_KEPT)
		return xasprintf(
			"Most rows moved by about %+.0f%%, which is clearly more than the machine varies",
			100 * expm1(noise->common_shift));
	return NULL;
}

static void note_contrast(const struct note_taker *taker)
{
	const struct noise *noise = taker->contrast->noise;
	AUTO_FREE char *treatment = noise__describe(noise);

	note_totals(taker);
	contrast__note_coverage(taker->contrast, taker->table, taker->suffix);
	if (treatment && *taker->suffix)
		strlist__printf(&taker->table->notes, "%s (side %zu)", treatment,
				taker->contrast->side);
	else if (treatment)
		strlist__add(&taker->table->notes, treatment);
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
