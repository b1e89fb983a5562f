// SPDX-License-Identifier: GPL-2.0
#include "table/amount.h"

#include <math.h>
#include <stdio.h>

enum { NR_STEPS = 6 };

static const struct ladder {
	const char *unit; /* NULL for any other. */
	double step;
	const char *symbols[NR_STEPS];
} ladders[] = {
	{ "nanoseconds", 1000, { " ns", " us", " ms", " s" } },
	{ "bytes", 1024, { " B", " KiB", " MiB", " GiB", " TiB" } },
	{ NULL, 1000, { "", " k", " M", " G", " T", " P" } },
};

struct scale {
	double divisor;
	const char *symbol;
	bool names_unit;
};

/* The one in which @period has at most three digits before the point. */
static struct scale unit__scale(struct unit unit, double period)
{
	const struct ladder *ladder = ladders;
	double divisor = pow(10, unit.decimals);
	size_t step = 0;

	while (ladder->unit && strcmp(ladder->unit, unit.name) != 0)
		ladder++;
	for (; fabs(period) / divisor >= 999.5 && step + 1 < NR_STEPS && ladder->symbols[step + 1];
	     step++)
		divisor *= ladder->step;
	return (struct scale){ divisor, ladder->symbols[step], ladder->unit };
}

static struct phrase scale__format(struct scale scale, double period, bool with_symbol)
{
	double value = period / scale.divisor, size = fabs(value);
	bool is_whole = !*scale.symbol && fabs(value - round(value)) < 1e-9;
	int digits = is_whole || !size ? 0 : 2 - (int)floor(log10(size * 1.0005));
	struct phrase phrase;

	snprintf(phrase.text, sizeof(phrase.text), "%.*f%s", max(digits, 0), value,
		 with_symbol ? scale.symbol : "");
	return phrase;
}

struct phrase unit__amount(struct unit unit, double period)
{
	return scale__format(unit__scale(unit, period), period, true);
}

char *unit__quantity(struct unit unit, double period)
{
	bool has_symbol = unit__scale(unit, period).names_unit;

	return xasprintf("%s%s%s", unit__amount(unit, period).text, has_symbol ? "" : " ",
			 has_symbol ? "" : unit.name);
}

char *unit__transition(struct unit unit, const struct change *change, const char *per)
{
	struct scale scale = unit__scale(unit, fmax(change->old, change->new));
	AUTO_FREE char *word = scale.names_unit ? xstrdup("") : xasprintf(" %s", unit.name);

	if (!per)
		return xasprintf("%s -> %s%s", unit__amount(unit, change->old).text,
				 unit__amount(unit, change->new).text, word);
	return xasprintf("%s -> %s%s/%s", scale__format(scale, change->old, false).text,
			 scale__format(scale, change->new, true).text, word, per);
}

static struct phrase factor__format(double factor)
{
	const double least = 0.01, most = 1e6;
	struct phrase phrase;

	if (factor < least)
		snprintf(phrase.text, sizeof(phrase.text), "<%gx", least);
	else if (factor > most)
		snprintf(phrase.text, sizeof(phrase.text), ">%.0fx", most);
	else
		snprintf(phrase.text, sizeof(phrase.text), "%.*fx", (factor < 1) + (factor < 10),
			 factor);
	return phrase;
}

/* A decimal is shown only where the interval is narrow enough to give it meaning. */
static struct phrase change__format(const struct change *change, double fraction)
{
	const double narrow = 0.05, tiny = 0.001;
	bool is_precise = change->new && (change->high - change->low < narrow);
	struct phrase phrase = { "" };

	if (change->verdict == VERDICT_SAME && !fraction)
		snprintf(phrase.text, sizeof(phrase.text), "0%%");
	else if (change->is_certain && fabs(fraction) < tiny)
		snprintf(phrase.text, sizeof(phrase.text), "%+.3f%%", 100 * fraction);
	else if (fraction >= MANY_TIMES)
		phrase = factor__format(fraction + 1);
	else if (!isnan(fraction))
		snprintf(phrase.text, sizeof(phrase.text), "%+.*f%%", is_precise, 100 * fraction);
	return phrase;
}

struct phrase change__percent(const struct change *change)
{
	return change__format(change, change->change);
}

struct phrase change__interval(const struct change *change)
{
	struct phrase phrase = { "" };

	if (change->old && change->new && !isnan(change->low) && !change->is_certain)
		snprintf(phrase.text, sizeof(phrase.text), "[%.40s, %.40s]",
			 change->high >= MANY_TIMES ? factor__format(change->low + 1).text :
						      change__format(change, change->low).text,
			 change__format(change, change->high).text);
	return phrase;
}

struct phrase change__figures(const struct change *change)
{
	struct phrase interval = change__interval(change), phrase;

	snprintf(phrase.text, sizeof(phrase.text), "%.20s%s%.60s", change__percent(change).text,
		 *interval.text ? " " : "", interval.text);
	return phrase;
}

struct phrase count__phrase(double count)
{
	int decimals = count == round(count) ? 0 : 2 - (int)floor(log10(count));
	struct phrase phrase;

	snprintf(phrase.text, sizeof(phrase.text), "%.*f", max(decimals, 0), count);
	return phrase;
}

struct phrase count__transition(double old, double new)
{
	struct phrase phrase = count__phrase(old);

	if (new != old)
		snprintf(phrase.text, sizeof(phrase.text), "%.40s -> %.40s",
			 count__phrase(old).text, count__phrase(new).text);
	return phrase;
}

struct phrase seconds__span(double seconds)
{
	static const struct {
		double seconds;
		const char *name;
	} units[] = { { 86400, "days" }, { 3600, "hours" }, { 60, "minutes" }, { 1, "seconds" } };
	struct phrase phrase = { "a moment" };

	for (size_t i = 0; i < ARRAY_SIZE(units); i++) {
		if (seconds < 2 * units[i].seconds)
			continue;
		snprintf(phrase.text, sizeof(phrase.text), "%.0f %s", seconds / units[i].seconds,
			 units[i].name);
		break;
	}
	return phrase;
}
