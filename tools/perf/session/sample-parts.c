// SPDX-License-Identifier: GPL-2.0
#include "session/sample-parts.h"

enum { BLOCK_SIZE = 512 << 10 };

/* @size is at most a record's, so it fits in any block. */
static void *parts_store__alloc(struct parts_store *store, size_t size)
{
	size = (size + sizeof(uint64_t) - 1) & ~(sizeof(uint64_t) - 1);
	if (store->used % BLOCK_SIZE + size > BLOCK_SIZE)
		store->used += BLOCK_SIZE - store->used % BLOCK_SIZE;
	if (store->used / BLOCK_SIZE == store->blocks.len)
		vector__push(&store->blocks, xreallocarray(NULL, BLOCK_SIZE, 1));

	uint8_t *memory = store->blocks.items[store->used / BLOCK_SIZE] + store->used % BLOCK_SIZE;

	store->used += size;
	return memory;
}

static const uint8_t *parts_store__copy_bytes(struct parts_store *store, struct cursor bytes)
{
	uint8_t *copy = parts_store__alloc(store, bytes.size + 1);

	if (bytes.size)
		memcpy(copy, bytes.data, bytes.size);
	copy[bytes.size] = '\0';
	return copy;
}

static void skip_counters(struct cursor *c, uint64_t format)
{
	size_t nr_times = !!(format & PERF_FORMAT_TOTAL_TIME_ENABLED) +
			  !!(format & PERF_FORMAT_TOTAL_TIME_RUNNING);
	size_t member_words = 1 + !!(format & PERF_FORMAT_ID) + !!(format & READ_FORMAT_LOST);
	uint64_t nr_members = format & PERF_FORMAT_GROUP ? cursor__u64(c) : 1;

	cursor__array(c, nr_times, sizeof(uint64_t));
	cursor__array(c, nr_members, member_words * sizeof(uint64_t));
}

const struct sample_parts *parts_store__add(struct parts_store *store, const struct evsel *evsel,
					    const struct record *record, uint64_t wanted)
{
	struct sample_parts *parts = parts_store__alloc(store, sizeof(*parts));
	uint64_t recorded = evsel->attr.sample_type;
	struct cursor c = record__cursor(record);

	*parts = (struct sample_parts){ 0 };
	cursor__bytes(&c, evsel->layout.fixed_size);
	if (recorded & PERF_SAMPLE_READ)
		skip_counters(&c, evsel->attr.read_format);
	if (recorded & PERF_SAMPLE_CALLCHAIN)
		cursor__array(&c, cursor__u64(&c), sizeof(uint64_t));
	if (recorded & PERF_SAMPLE_RAW) {
		struct cursor raw = cursor__slice(&c, cursor__u32(&c));

		if (wanted & PERF_SAMPLE_RAW) {
			parts->raw = parts_store__copy_bytes(store, raw);
			parts->raw_size = raw.size;
		}
	}
	return c.overrun ? NULL : parts;
}

void parts_store__exit(struct parts_store *store)
{
	vector__for_each(&store->blocks, block)
		free(*block);
	vector__exit(&store->blocks);
}
