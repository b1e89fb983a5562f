// SPDX-License-Identifier: GPL-2.0
#include "branch/streams.h"

#include <inttypes.h>

enum { NR_HOT_STREAMS = 5 }; /* Of each side, as in perf. */

/* A step that has a source line pairs by that line, so its offset is 0. */
struct stream_step {
	struct code_position position;
	uint32_t dso, unused;
};

void streams__delete(struct streams *streams)
{
	if (!streams)
		return;
	pool__exit(&streams->paths);
	hashmap__exit(&streams->all);
	free(streams);
}

static struct streams *table__streams(struct table *table, struct result *result)
{
	if (!table->streams) {
		table->streams = xcalloc(1, sizeof(*table->streams));
		table->streams->hits =
			arena__alloc(&result->arena, result->nr_sides * sizeof(uint64_t));
	}
	return table->streams;
}

/* The id of the profile's @path, in canonical terms. */
static uint32_t streams__add_path(struct streams *streams, const struct names *names,
				  const struct profile_names *ids, uint32_t path)
{
	const struct pool *paths = &ids->profile->branches->paths;
	const uint32_t *frames = pool__data(paths, path);
	size_t len = pool__size(paths, path) / sizeof(*frames);
	AUTO_FREE struct stream_step *steps = xcalloc(len, sizeof(*steps));

	for (size_t i = 0; i < len; i++) {
		steps[i].position = names__code_position(names, ids, frames[i]);
		steps[i].dso = ids->dsos[ids->profile->frames.items[frames[i]].key.dso];
		if (steps[i].position.line != NO_LINE)
			steps[i].position.offset = 0;
	}
	return pool__add(&streams->paths, steps, len * sizeof(*steps));
}

void result__add_streams(struct result *result, size_t input, const uint32_t *tables)
{
	const struct profile_names *ids = &result->names->profiles.items[input];

	if (!ids->profile->branches)
		return;
	vector__for_each(&ids->profile->branches->streams, own) {
		struct sample_key sample = { own->key.event, own->key.labels,
					     .frame = own->key.frame };
		bool admitted = filter__admits(&result->filter, ids, &sample);

		if (tables[sample.event] == NO_PARTNER)
			continue;

		struct streams *streams =
			table__streams(&result->tables.items[tables[sample.event]], result);

		if (admitted || !result->opts->relative)
			streams->hits[ids->side] += own->timing.count;
		if (!admitted)
			continue;

		uint32_t path = streams__add_path(streams, result->names, ids, own->key.path);
		struct branch_stream *stream = hashmap__findnew(&streams->all, &path);

		if (!stream->sides)
			stream->sides = arena__alloc(&result->arena,
						     result->nr_sides * sizeof(*stream->sides));
		timing__add(&stream->sides[ids->side], &own->timing);
	}
}

static int stream__cmp_hits(const void *left, const void *right, void *context)
{
	const struct branch_stream *a = left, *b = right;
	size_t side = *(size_t *)context;
	int order = compare(b->sides[0].count, a->sides[0].count);

	order = compare(b->sides[side].count, a->sides[side].count) ?: order;
	return order ?: compare(a->key, b->key);
}

/* Of streams that the baseline ran equally often, or never, the hotter one on @side is first. */
static int stream__cmp_baseline(const void *left, const void *right, void *side)
{
	const struct branch_stream *a = left, *b = right;

	return compare(b->sides[0].count, a->sides[0].count) ?: stream__cmp_hits(a, b, side);
}

void table__rank_streams(struct table *table, struct result *result)
{
	struct streams *streams = table__streams(table, result);
	size_t kept = 0, last = result->nr_sides - 1;

	for (size_t side = 0; side < result->nr_sides; side++) {
		vector__sort(&streams->all, stream__cmp_hits, &side);
		for (size_t i = 0; i < NR_HOT_STREAMS && i < streams->all.len; i++)
			streams->all.items[i].hot |= streams->all.items[i].sides[side].count > 0;
	}
	vector__for_each(&streams->all, stream)
		if (stream->hot)
			streams->all.items[kept++] = *stream;
	streams->all.len = kept;
	vector__sort(&streams->all, stream__cmp_baseline, &last);
	table->rows.len = 0;
}

size_t streams__nr_steps(const struct streams *streams, const struct branch_stream *stream)
{
	return pool__size(&streams->paths, stream->key) / sizeof(struct stream_step);
}

char *streams__describe_step(const struct streams *streams, const struct branch_stream *stream,
			     size_t index, const struct names *names)
{
	const char *steps = pool__data(&streams->paths, stream->key);
	struct stream_step step;

	memcpy(&step, steps + index * sizeof(step), sizeof(step)); /* A pool aligns too little. */

	const char *symbol = names__get(names, step.position.symbol)->text;

	if (step.position.line == NO_LINE)
		return xasprintf("%s+0x%" PRIx64, symbol, step.position.offset);
	return xasprintf("%s %s", symbol, names__get(names, step.position.line)->text);
}

double streams__percent(const struct streams *streams, const struct branch_stream *stream,
			size_t side)
{
	return share__percent(&(struct share){ stream->sides[side].count, streams->hits[side] });
}
