// SPDX-License-Identifier: GPL-2.0
/*
 * Samples are sorted by their callers. They zip better so, and our reader finds equal stacks next
 * to each other, without a hash table.
 */
#include "formats/pprof/write-samples.h"

#include "formats/pprof/sample.h"
#include "profile/builder.h"
#include "profile/scale.h"

enum { PREFIX_FRAMES = 4, PREFETCH_DISTANCE = 8 };

struct sorted_sample {
	uint64_t prefix; /* The low 16 bits of each of its nearest callers. */
	uint32_t hash; /* Of all its callers. */
	uint32_t index;
};

static int sorted_sample__cmp(const void *left, const void *right, void *context)
{
	const struct sorted_sample *a = left, *b = right;
	const struct profile *profile = context;

	if (a->prefix != b->prefix || a->hash != b->hash)
		return compare(a->prefix, b->prefix) ?: compare(a->hash, b->hash);

	const struct sample_key *x = &profile->samples.items[a->index].key;
	const struct sample_key *y = &profile->samples.items[b->index].key;
	const struct labels *labels = profile->labels.items;
	int order = compare(x->frame, y->frame) ?: compare(x->event, y->event);

	order = order ?: compare(labels[x->labels].comm, labels[y->labels].comm);
	order = order ?: compare(labels[x->labels].thread, labels[y->labels].thread);
	return order ?: compare(a->index, b->index);
}

static struct sorted_sample *profile__sort_samples(const struct profile *profile)
{
	struct sorted_sample *sorted = xcalloc(profile->samples.len, sizeof(*sorted));

	for (size_t i = 0; i < profile->samples.len; i++) {
		struct stack callers =
			profile__stack(profile, profile->samples.items[i].key.callers);
		uint64_t prefix = 0;

		for (size_t j = 0; j < PREFIX_FRAMES; j++)
			prefix = prefix << 16 |
				 (j < callers.len ? (uint16_t)stack__at(callers, j) : 0);
		sorted[i] = (struct sorted_sample){ prefix, stack__hash(callers), i };
	}
	qsort_r(sorted, profile->samples.len, sizeof(*sorted), sorted_sample__cmp, (void *)profile);
	return sorted;
}

static void pprof_sample__set_stack(struct pprof_sample *sample, const struct profile *profile,
				    const struct sample_key *key)
{
	struct stack callers = profile__stack(profile, key->callers);
	struct numbers *ids = &sample->location_ids;

	ids->len = 0;
	vector__push(ids, key->frame + 1);
	for (size_t i = 0; i < callers.len; i++)
		vector__push(ids, stack__at(callers, i) + 1);
}

static void pprof_sample__set_cost(struct pprof_sample *sample, const struct profile_event *own,
				   const Pprof__Event *event, const struct cost *cost)
{
	double factor = event->period_factor ?: 1;
	bool is_even = cost->squares == cost__spread(cost->samples, cost->period).squares;

	memset(sample->values.items, 0, sample->values.len * sizeof(*sample->values.items));
	sample->values.items[event->period_column - 1] =
		profile_event__true_period(own, cost->period);
	if (event->count_column)
		sample->values.items[event->count_column - 1] = cost->samples;
	sample->count = event->count_column ? 0 : cost->samples;
	sample->recorded_period = event->period_factor ? cost->period : 0;
	sample->squares = is_even ? 0 : cost->squares * factor * factor;
}

static void write_field_head(struct gzip *out, uint64_t tag, uint64_t value)
{
	uint8_t head[2 * MAX_VARINT_SIZE];

	gzip__write(out, head, varint__put(varint__put(head, tag), value) - head);
}

/* In sorted order, a sample and then its stack would each be a wait for memory. */
static void profile__prefetch(const struct profile *profile, const struct sorted_sample *next)
{
	const struct profile_sample *samples = profile->samples.items;

	__builtin_prefetch(&samples[next[PREFETCH_DISTANCE].index]);
	stack_table__prefetch(&profile->stacks,
			      samples[next[PREFETCH_DISTANCE / 2].index].key.callers);
}

void profile__write_samples(const struct profile *profile, const struct pprof_layout *layout,
			    struct gzip *out)
{
	AUTO_FREE struct sorted_sample *sorted = profile__sort_samples(profile);
	CLEANUP(pprof_sample__exit) struct pprof_sample sample = { 0 };
	struct bytes encoded = { 0 };

	vector__reserve(&sample.values, layout->nr_columns);
	sample.values.len = layout->nr_columns;
	write_field_head(out, PROFILE_NR_SAMPLES, profile->samples.len);
	for (size_t i = 0; i < profile->samples.len; i++) {
		const struct profile_sample *own = &profile->samples.items[sorted[i].index];
		const ProtobufCBinaryData *labels = &layout->labels[own->key.labels];

		if (i + PREFETCH_DISTANCE < profile->samples.len)
			profile__prefetch(profile, &sorted[i]);
		pprof_sample__set_stack(&sample, profile, &own->key);
		pprof_sample__set_cost(&sample, &profile->events.items[own->key.event],
				       &layout->events[own->key.event], &own->cost);
		sample.labels = (struct cursor){ .data = labels->data, .size = labels->len };
		pprof_sample__encode(&sample, &encoded);
		write_field_head(out, PROFILE_SAMPLE, encoded.len);
		gzip__write(out, encoded.items, encoded.len);
	}
	vector__exit(&encoded);
}
