// SPDX-License-Identifier: GPL-2.0
#include "samples/sample-filter.h"

#include <ctype.h>
#include <math.h>

enum { NSEC_PER_SEC = 1000000000 };

/* Each of these steps over what it reads, and over the blanks before it. */
static bool take_char(const char **text, char wanted)
{
	*text += strspn(*text, " \t");
	if (**text != wanted)
		return false;
	*text += !!wanted;
	return true;
}

static bool take_number(const char **text, uint64_t *number)
{
	char *end;

	*text += strspn(*text, " \t");
	if (!isdigit((unsigned char)**text))
		return false;
	errno = 0;
	*number = strtoull(*text, &end, 10);
	*text = end;
	return !errno;
}

static bool take_percent(const char **text, double *fraction)
{
	char *end;

	*fraction = strtod(*text, &end) / 100;
	if (end == *text)
		return false;
	*text = end;
	return take_char(text, '%');
}

int ranges__parse(struct ranges *ranges, const char *option, const char *text, struct error *err)
{
	const char *at = text;
	struct range range;

	while (take_number(&at, &range.first)) {
		range.last = range.first;
		if (take_char(&at, '-') &&
		    (!take_number(&at, &range.last) || range.last < range.first))
			break;
		vector__push(ranges, range);
		if (take_char(&at, '\0'))
			return 0;
		take_char(&at, ',');
	}
	return error__set(err, -EINVAL, "%s: '%s' is not a list of numbers such as 0,2,8-11",
			  option, text);
}

struct range time_slice__range(const struct time_slice *slice, uint64_t first, uint64_t last)
{
	long double span = last - first;
	struct range range = {
		.first = first + (uint64_t)roundl(slice->from * span),
		.last = first + (uint64_t)roundl(slice->to * span),
	};

	if (range.first < range.last && range.last < last)
		range.last--;
	return range;
}

/* 10%-20%, 10%/2 for the same, or 10% for the first tenth. */
static bool take_slice(const char **text, struct time_slice *slice)
{
	const double rounding = 1e-9;
	uint64_t number = 1;
	double width;

	if (!take_percent(text, &width))
		return false;
	if (take_char(text, '-')) {
		slice->from = width;
		if (!take_percent(text, &slice->to))
			return false;
	} else {
		if (take_char(text, '/') && !take_number(text, &number))
			return false;
		*slice =
			(struct time_slice){ width * ((double)number - 1), width * (double)number };
	}
	if (fabs(slice->to - 1) < rounding)
		slice->to = 1;
	return 0 <= slice->from && slice->from < slice->to && slice->to <= 1;
}

static int sample_filter__parse_slices(struct sample_filter *filter, const char *text,
				       struct error *err)
{
	const char *at = text;
	struct time_slice slice;

	while (take_slice(&at, &slice)) {
		vector__push(&filter->slices, slice);
		if (take_char(&at, '\0'))
			return 0;
		take_char(&at, ',');
	}
	return error__set(err, -EINVAL,
			  "--time: '%s' is not a list of slices between 0%% and 100%%, such as "
			  "10%%/2 or 0%%-10%%,30%%-40%%",
			  text);
}

/* Seconds with up to nine decimals, read exactly. Leaves @time alone if there is no number. */
static bool take_time(const char **text, uint64_t *time)
{
	uint64_t seconds;

	if (!isdigit((unsigned char)**text))
		return true;
	if (!take_number(text, &seconds) || seconds >= UINT64_MAX / NSEC_PER_SEC)
		return false;
	*time = seconds * NSEC_PER_SEC;
	if (**text != '.')
		return true;
	++*text;
	for (uint64_t unit = NSEC_PER_SEC / 10; isdigit((unsigned char)**text); unit /= 10) {
		if (!unit)
			return false;
		*time += unit * (*(*text)++ - '0');
	}
	return true;
}

static bool take_time_range(const char **text, struct range *range)
{
	const char *start = *text;

	*range = (struct range){ 0 };
	if (!take_time(text, &range->first))
		return false;
	if (take_char(text, ',')) {
		*text += strspn(*text, " \t");
		if (!take_time(text, &range->last))
			return false;
	}
	range->last = range->last ?: UINT64_MAX;
	return *text > start && range->first <= range->last;
}

bool time_is_in_percent(const char *text)
{
	return strchr(text, '%');
}

int sample_filter__parse_time(struct sample_filter *filter, const char *text, size_t input,
			      size_t nr_inputs, struct error *err)
{
	const char *at = text;

	if (time_is_in_percent(text))
		return sample_filter__parse_slices(filter, text, err);

	/* As in perf, inputs beyond the last colon are taken whole. */
	for (size_t part = 0; !take_char(&at, '\0');) {
		struct range range;

		if (take_char(&at, ':')) {
			if (++part < nr_inputs)
				continue;
			return error__set(err, -EINVAL,
					  "--time: '%s' has ranges for more than the %zu inputs",
					  text, nr_inputs);
		}
		if (!take_time_range(&at, &range))
			return error__set(
				err, -EINVAL,
				"--time: '%s' is neither percent slices nor START,STOP in "
				"seconds for each input, such as 12.5,13:40.5,41",
				text);
		if (part == input)
			vector__push(&filter->times, range);
	}
	return 0;
}

void sample_filter__exit(struct sample_filter *filter)
{
	vector__exit(&filter->times);
	vector__exit(&filter->cpus);
	vector__exit(&filter->pids);
	vector__exit(&filter->tids);
	vector__exit(&filter->slices);
}
