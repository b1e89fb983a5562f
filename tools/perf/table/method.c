// SPDX-License-Identifier: GPL-2.0
#include "table/method.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <strings.h>

#include "lib/alloc.h"
#include "profile/scale.h"

/* printf() works in arbitrary precision, which only a value very near a tie has need of. */
void percent__format(double percent, bool with_plus, char *text, size_t size)
{
	double hundredths = fabs(percent) * 100;
	char digits[sizeof("+100.00%")], *end = digits + sizeof(digits), *at = end;

	if (!(hundredths <= 10000) || fabs(hundredths - (int)hundredths - 0.5) < 1e-6 ||
	    size < sizeof(digits)) {
		snprintf(text, size, with_plus ? "%+.2f%%" : "%.2f%%", percent);
		return;
	}
	*--at = '\0';
	*--at = '%';
	for (int left = (int)rint(hundredths), place = 0; left || place < 3; left /= 10) {
		if (place++ == 2)
			*--at = '.';
		*--at = (char)('0' + left % 10);
	}
	if (signbit(percent) || with_plus)
		*--at = signbit(percent) ? '-' : '+';
	memcpy(text, at, end - at);
}

double operands__delta(const struct operands *operands)
{
	return share__percent(&operands->new) - share__percent(&operands->old);
}

static void delta__format(const struct operands *operands, char *text, size_t size)
{
	percent__format(operands__delta(operands), true, text, size);
}

static void delta__formula(const struct operands *operands, char *text, size_t size)
{
	snprintf(text, size,
		 "(%" PRIu64 " * 100 / %" PRIu64 ") - (%" PRIu64 " * 100 / %" PRIu64 ")",
		 operands->new.period, operands->new.total, operands->old.period,
		 operands->old.total);
}

/* The new period, as if that side had as many runs as the old. */
static long double operands__new_period(const struct operands *operands)
{
	return (long double)operands->new.period * operands->old_runs / operands->new_runs;
}

double operands__ratio(const struct operands *operands)
{
	if (!operands->old.period || operands->shares_only)
		return NAN;
	return (double)operands__new_period(operands) / (double)operands->old.period;
}

static void ratio__format(const struct operands *operands, char *text, size_t size)
{
	snprintf(text, size, "%.6f", operands__ratio(operands));
}

static void ratio__formula(const struct operands *operands, char *text, size_t size)
{
	snprintf(text, size, "%.0Lf / %" PRIu64, operands__new_period(operands),
		 operands->old.period);
}

/* A long double holds any period exactly, and cannot wrap. */
static long double wdiff__exact(const struct operands *operands)
{
	return (operands__new_period(operands) * operands->new_weight -
		(long double)operands->old.period * operands->old_weight) /
	       power_of_ten(operands->decimals);
}

/* As in perf, a row that the baseline lacks has none. */
static double wdiff__value(const struct operands *operands)
{
	return operands->old.period && !operands->shares_only ? (double)wdiff__exact(operands) :
								NAN;
}

static void wdiff__format(const struct operands *operands, char *text, size_t size)
{
	snprintf(text, size, "%.*Lf", (int)operands->decimals, wdiff__exact(operands));
}

static void wdiff__formula(const struct operands *operands, char *text, size_t size)
{
	long double new = fminl(roundl(operands__new_period(operands)), UINT64_MAX);

	snprintf(text, size, "(%s * %" PRId64 ") - (%s * %" PRId64 ")",
		 period__text((uint64_t) new, operands->decimals), operands->new_weight,
		 period__text(operands->old.period, operands->decimals), operands->old_weight);
}

static double no_value(const struct operands *operands)
{
	return NAN;
}

/* clang-format off */
static const struct method methods[] = {
	{ .name = "delta-abs", .header = "Delta Abs", .width = 7, .notable = 0.5,
	  .by_magnitude = true,
	  .value = operands__delta, .format = delta__format, .formula = delta__formula },
	{ .name = "delta", .header = "Delta", .width = 7, .notable = 0.5,
	  .value = operands__delta, .format = delta__format, .formula = delta__formula },
	{ .name = "ratio", .header = "Ratio", .width = 14, .unchanged = 1, .notable = 0.1,
	  .value = operands__ratio, .format = ratio__format, .formula = ratio__formula },
	{ .name = "wdiff", .header = "Weighted diff", .width = 14, .notable = 1, .weighted = true,
	  .value = wdiff__value, .format = wdiff__format, .formula = wdiff__formula },
	{ .name = "change", .judges = true, .value = operands__ratio },
	{ .name = "cycles", .header = "[Program Block Range] Cycles Diff", .width = 70,
	  .by_block = true, .value = no_value },
};
/* clang-format on */

const struct method *compute__method(const struct compute *compute)
{
	return compute->method ?: &methods[0];
}

/* Steps over a number and the @last character, which must follow it. */
static bool take_weight(const char **text, char last, int64_t *weight)
{
	char *end;

	errno = 0;
	*weight = strtoll(*text, &end, 10);
	if (errno || end == *text || *end != last)
		return false;
	*text = end + 1;
	return true;
}

static int compute__parse_weights(struct compute *compute, const char *text, struct error *err)
{
	const char *rest = text;

	if (!compute->method->weighted)
		return error__set(err, -EINVAL, "%s takes no weights, but got '%s'",
				  compute->method->name, text);
	if (!take_weight(&rest, ',', &compute->old_weight) ||
	    !take_weight(&rest, '\0', &compute->new_weight))
		return error__set(err, -EINVAL,
				  "bad weights '%s': give two whole numbers, as in %s:1,2", text,
				  compute->method->name);
	return 0;
}

void methods__list(struct strlist *names)
{
	for (size_t i = 0; i < ARRAY_SIZE(methods); i++)
		strlist__add(names, methods[i].name);
}

int compute__parse(struct compute *compute, const char *text, struct error *err)
{
	size_t len = strcspn(text, ":");

	for (size_t i = 0; i < ARRAY_SIZE(methods); i++) {
		if (strncasecmp(text, methods[i].name, len) || methods[i].name[len])
			continue;
		*compute = (struct compute){ &methods[i], .old_weight = 1, .new_weight = 1 };
		return text[len] ? compute__parse_weights(compute, text + len + 1, err) : 0;
	}
	return error__set(
		err, -EINVAL,
		"unknown method '%s': choose from delta, delta-abs, ratio, wdiff:W1,W2, change, cycles",
		text);
}
