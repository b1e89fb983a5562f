// SPDX-License-Identifier: GPL-2.0
#include "ui/notes/changes.h"

#include <math.h>

#include "table/amount.h"
#include "ui/notes/coverage.h"

static const char *verdict__words(enum verdict verdict)
{
	static const char *const words[] = {
		[VERDICT_UNCLEAR] = "no clear change", [VERDICT_MORE] = "clearly more",
		[VERDICT_LESS] = "clearly less",       [VERDICT_NEW] = "clearly more",
		[VERDICT_GONE] = "clearly less",       [VERDICT_SAME] = "the same",
	};

	return words[verdict];
}

static void note_change(const struct note_writer *writer, const char *title, struct unit unit,
			const struct change *change, const char *per)
{
	AUTO_FREE char *transition = unit__transition(unit, change, per);
	struct phrase figures = change__figures(change);

	note(writer, title, "%s, %s%s%s", transition, figures.text, *figures.text ? ", " : "",
	     verdict__words(change->verdict));
}

static void note_totals(const struct note_writer *writer)
{
	const struct change_opts *opts = &writer->result->opts->change;
	const struct contrast *contrast = writer->contrast;
	const char *per = opts->work.len ? opts->work_unit ?: "unit" : NULL;
	const struct unit unit = hists__unit(writer->table->hists), time = { "nanoseconds", 0 };

	if (table__has_same_unit(writer->table, contrast->side)) {
		note_change(writer, "Total", unit, &contrast->total, per);
		if (result__is_filtered(writer->result))
			note_change(writer, "After filters", unit, &contrast->admitted, per);
	}
	if (contrast->timing.is_known && !writer->table->hists->derived) {
		note_change(writer, "Wall time", time, &contrast->timing.wall, per);
		note_change(writer, "User time", time, &contrast->timing.user, per);
		note_change(writer, "System time", time, &contrast->timing.system, per);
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
			"The machine's speed varied from run to run. The Adjusted column is each row's change without that effect");
	if (noise->treatment == TREATMENT_SHARES)
		return xstrdup("The Adjusted column compares each row's share of its run's total");
	if (noise->treatment == TREATMENT_KEPT)
		return xasprintf(
			"Most rows moved by about %+.0f%%, which is clearly more than the machine varies, so that counts as the program's own change",
			100 * expm1(noise->common_shift));
	return NULL;
}

void note_contrast(const struct note_writer *writer)
{
	const struct noise *noise = writer->contrast->noise;
	AUTO_FREE char *treatment = noise__describe(noise);

	note_totals(writer);
	note_coverage(writer);
	if (treatment && *writer->suffix)
		strlist__printf(writer->lines, "%s (side %zu)", treatment, writer->contrast->side);
	else if (treatment)
		strlist__add(writer->lines, treatment);
	if (noise->design.exact && writer->contrast->has_intervals)
		note(writer, "Noise",
		     "the counts are exact, but the runs of a side differ. The intervals show by how much");
	else if (!noise->design.exact && !design__measures_noise(&noise->design))
		note(writer, "Noise",
		     "there are too few runs to measure it, so only a change of more than %gx counts as clear. To find smaller ones, compare several runs of each side ('perfdelta run', or 'diff OLD... --vs NEW...')",
		     ASSUMED_NOISE);
}
