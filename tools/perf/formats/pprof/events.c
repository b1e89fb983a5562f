// SPDX-License-Identifier: GPL-2.0
/* From a pprof profile's columns to events. */
#include "formats/pprof/reader.h"
#include "profile/scale.h"

static void pprof_reader__read_own_event(struct pprof_reader *reader, const Pprof__Event *own)
{
	struct profile_event event = {
		.name = pprof_reader__string(reader, own->name),
		.counts = pprof_reader__string(reader, own->counts),
		.unit = pprof_reader__string(reader, own->unit),
		.core_kind = pprof_reader__string(reader, own->core_kind),
		.excludes = (own->excludes_user ? EXCLUDES_USER : 0) |
			    (own->excludes_kernel ? EXCLUDES_KERNEL : 0),
		.decimals = own->decimals,
		.estimated = own->estimated,
		.exact = own->exact,
		.derived = own->derived,
		.dummy = own->dummy,
		.coverage = pprof_reader__stored_coverage(reader, own),
	};
	size_t nr_columns = reader->message->n_columns;

	if (own->period_column || own->count_column)
		vector__push(&reader->sources, { reader->profile->events.len, own->period_column,
						 .count_column = own->count_column });
	if (max(own->period_column, own->count_column) > nr_columns ||
	    reader->sources.len > nr_columns || own->decimals > MAX_DECIMALS)
		pprof_reader__fail(reader, "an event does not fit the sample types");
	vector__push(&reader->profile->events, event);
}

static bool pprof_reader__has_unit(struct pprof_reader *reader, const Pprof__Column *column,
				   const char *unit)
{
	return !strcmp(pprof_reader__text(reader, column->unit), unit);
}

/* A heap profile's objects and a lock profile's contentions are scaled up, so they are not this. */
static bool pprof_reader__counts_samples(struct pprof_reader *reader, const Pprof__Column *column)
{
	const char *name = pprof_reader__text(reader, column->name);

	return pprof_reader__has_unit(reader, column, "count") &&
	       (ends_with(name, "samples") || ends_with(name, "sample"));
}

/* Bytes are sampled once a period, and so are the objects in the column before them. */
static uint32_t pprof_reader__sampled_column(struct pprof_reader *reader, size_t index)
{
	const Pprof__Profile *message = reader->message;

	if (!message->period_column || message->period <= 1)
		return 0;

	const char *unit = pprof_reader__text(reader, message->period_column->unit);

	if (pprof_reader__has_unit(reader, message->columns[index], unit))
		return index + 1;
	if (index + 1 < message->n_columns &&
	    pprof_reader__has_unit(reader, message->columns[index], "count") &&
	    pprof_reader__has_unit(reader, message->columns[index + 1], unit) &&
	    !pprof_reader__is_negative(reader, index + 1))
		return index + 2;
	return 0;
}

static void pprof_reader__read_column(struct pprof_reader *reader, size_t index, bool after_count)
{
	const Pprof__Column *column = reader->message->columns[index];
	bool is_count = pprof_reader__counts_samples(reader, column);
	struct pprof_source source = { reader->profile->events.len, .period_column = index + 1 };
	struct profile_event event = {
		.name = pprof_reader__string(reader, column->name),
		.unit = pprof_reader__string(reader, column->unit),
		.estimated = !after_count && !is_count,
	};

	if (!strcmp(pprof_reader__text(reader, column->name), "cpu"))
		event.counts = builder__string(&reader->builder, "cpu-clock");
	else if (!is_count)
		event.counts = event.name;
	if (pprof_reader__has_unit(reader, column, "count"))
		event.unit = builder__string(&reader->builder, PLAIN_COUNTS);
	if (event.estimated)
		source.sampled_column = pprof_reader__sampled_column(reader, index);
	else
		source.count_column = after_count ? index : index + 1;
	vector__push(&reader->profile->events, event);
	vector__push(&reader->sources, source);
}

/* As profile.proto has it: the sample type that the file names, or else the last. */
static void pprof_reader__mark_default(struct pprof_reader *reader)
{
	const Pprof__Profile *message = reader->message;
	const char *wanted = pprof_reader__text(reader, message->default_column);
	const struct pprof_source *chosen = NULL;

	vector__for_each(&reader->sources, source) {
		uint32_t columns[] = { source->period_column, source->count_column };

		for (size_t i = 0; i < ARRAY_SIZE(columns); i++)
			if (!chosen && *wanted && columns[i] &&
			    !strcmp(pprof_reader__text(reader,
						       message->columns[columns[i] - 1]->name),
				    wanted))
				chosen = source;
	}
	if (!chosen && reader->sources.len)
		chosen = vector__last(&reader->sources);
	if (chosen)
		reader->profile->events.items[chosen->event].is_default = true;
}

void pprof_reader__read_events(struct pprof_reader *reader)
{
	Pprof__Column **columns = reader->message->columns;
	size_t count = reader->message->n_columns;

	for (size_t i = 0; reader->run && i < reader->run->n_events; i++)
		pprof_reader__read_own_event(reader, reader->run->events[i]);
	for (size_t i = 0; !reader->run && i < count; i++) {
		bool pair = i + 1 < count && pprof_reader__counts_samples(reader, columns[i]) &&
			    !pprof_reader__counts_samples(reader, columns[i + 1]);

		i += pair;
		if (pprof_reader__is_negative(reader, i) ||
		    (pair && pprof_reader__is_negative(reader, i - 1)))
			strlist__add(&reader->negative,
				     pprof_reader__text(reader, columns[i]->name));
		else
			pprof_reader__read_column(reader, i, pair);
	}
	if (!reader->fault)
		pprof_reader__mark_default(reader);
}

struct cost pprof_reader__cost(const struct pprof_reader *reader, const struct pprof_sample *sample,
			       const struct pprof_source *source)
{
	const uint64_t *values = sample->values.items;
	uint64_t period = source->period_column ? values[source->period_column - 1] : 0;
	double factor = reader->profile->events.items[source->event].coverage.period_factor;
	uint64_t count = 0;
	struct cost cost;

	if (reader->profile->events.items[source->event].exact)
		return cost__exact(period);
	if (source->count_column)
		count = values[source->count_column - 1];
	else if (source->sampled_column)
		count = min(period, values[source->sampled_column - 1] / reader->message->period);
	else if (period && reader->run)
		count = sample->count;
	if (factor && period)
		period = sample->recorded_period;
	cost = cost__spread(count ?: period > 0, period);
	if (period && reader->run && sample->squares > 0)
		cost.squares = factor ? sample->squares / factor / factor : sample->squares;
	return cost;
}
