// SPDX-License-Identifier: GPL-2.0
#include "session/sample-parts.h"

enum { BLOCK_SIZE = 512 << 10, BRANCH_SIZE = 24 };

#define CONTEXT_USER_DEFERRED ((uint64_t)-640)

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

	if (bytes.data)
		memcpy(copy, bytes.data, bytes.size);
	copy[bytes.size] = '\0';
	return copy;
}

static const uint64_t *parts_store__copy_words(struct parts_store *store, struct cursor bytes)
{
	uint64_t *words = parts_store__alloc(store, bytes.size);

	if (bytes.size)
		memcpy(words, bytes.data, bytes.size);
	for (size_t i = 0; bytes.swap && i < bytes.size / sizeof(*words); i++)
		words[i] = bswap_64(words[i]);
	return words;
}

/* Steps over @count items, and returns a cursor on them. */
static struct cursor take_array(struct cursor *c, uint64_t count, size_t size)
{
	return cursor__slice(c, min(count, (uint64_t)UINT32_MAX) * size);
}

static void parts_store__set_chain(struct parts_store *store, struct sample_parts *parts,
				   struct cursor chain)
{
	size_t len = chain.size / sizeof(uint64_t);

	parts->callchain = parts_store__copy_words(store, chain);
	if (len >= 2 && parts->callchain[len - 2] == CONTEXT_USER_DEFERRED) {
		parts->cookie = parts->callchain[len - 1];
		len -= 2;
	}
	parts->nr_callchain = len;
}

/* A word of bit fields, which a big-endian compiler fills from the top. */
static uint64_t bit_field(uint64_t word, unsigned int first, unsigned int width, bool swap)
{
	return word >> (is_big_endian(swap) ? 64 - first - width : first) & ((1U << width) - 1);
}

static void parts_store__set_branches(struct parts_store *store, struct sample_parts *parts,
				      struct cursor c)
{
	struct branch *branch = parts_store__alloc(store, c.size);

	_Static_assert(sizeof(*branch) <= BRANCH_SIZE, "a branch takes no more room than it did");
	parts->branches = branch;
	for (; cursor__left(&c); branch++, parts->nr_branches++) {
		branch->from = cursor__u64(&c);
		branch->to = cursor__u64(&c);

		uint64_t flags = cursor__u64(&c);

		branch->mispredicted = bit_field(flags, 0, 1, c.swap);
		branch->predicted = bit_field(flags, 1, 1, c.swap);
		branch->in_transaction = bit_field(flags, 2, 1, c.swap);
		branch->aborts_transaction = bit_field(flags, 3, 1, c.swap);
		branch->cycles = bit_field(flags, 4, 16, c.swap);
	}
}

static struct cursor take_branches(struct cursor *c, uint64_t layout)
{
	uint64_t count = cursor__u64(c);

	if (layout & BRANCH_HW_INDEX)
		cursor__u64(c);

	struct cursor branches = take_array(c, count, BRANCH_SIZE);

	if (layout & BRANCH_COUNTERS)
		take_array(c, count, sizeof(uint64_t));
	return branches;
}

/* The room for the dump, the dump, and how much of it the stack filled. */
static void parts_store__take_stack(struct parts_store *store, struct sample_parts *parts,
				    struct cursor *c)
{
	struct cursor dump = cursor__slice(c, cursor__u64(c));
	uint64_t used = dump.size ? cursor__u64(c) : 0;

	parts->stack_is_full = dump.size && used >= dump.size;
	dump.size = min((uint64_t)dump.size, used);
	parts->stack = parts_store__copy_bytes(store, dump);
	parts->stack_size = dump.size;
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
	if (cursor__bytes(&c, evsel->layout.fixed_size) && recorded & PERF_SAMPLE_ADDR)
		parts->addr = load_u64(c.data + evsel->layout.addr, c.swap);
	if (wanted & WHOLE_RECORD) {
		struct cursor whole = { record->body - RECORD_HEADER_SIZE, .size = record->size };

		parts->record = parts_store__copy_bytes(store, whole);
		parts->record_size = record->size;
	}
	if (recorded & PERF_SAMPLE_READ)
		skip_counters(&c, evsel->attr.read_format);
	if (recorded & PERF_SAMPLE_CALLCHAIN) {
		struct cursor chain = take_array(&c, cursor__u64(&c), sizeof(uint64_t));

		if (wanted & PERF_SAMPLE_CALLCHAIN)
			parts_store__set_chain(store, parts, chain);
	}
	if (recorded & PERF_SAMPLE_RAW) {
		struct cursor raw = cursor__slice(&c, cursor__u32(&c));

		if (wanted & PERF_SAMPLE_RAW) {
			parts->raw = parts_store__copy_bytes(store, raw);
			parts->raw_size = raw.size;
		}
	}
	if (recorded & PERF_SAMPLE_BRANCH_STACK) {
		struct cursor branches = take_branches(&c, evsel->attr.branch_sample_type);

		if (wanted & PERF_SAMPLE_BRANCH_STACK)
			parts_store__set_branches(store, parts, branches);
	}
	if (recorded & PERF_SAMPLE_REGS_USER) {
		uint64_t abi = cursor__u64(&c);
		int count = abi ? __builtin_popcountll(evsel->attr.sample_regs_user) : 0;
		struct cursor regs = take_array(&c, count, sizeof(uint64_t));

		if (wanted & PERF_SAMPLE_REGS_USER && regs.size) {
			parts->regs = parts_store__copy_words(store, regs);
			parts->regs_abi = abi;
		}
	}
	if (recorded & wanted & PERF_SAMPLE_STACK_USER)
		parts_store__take_stack(store, parts, &c);
	return c.overrun ? NULL : parts;
}

const struct sample_parts *parts_store__add_late_chain(struct parts_store *store,
						       const struct record *record)
{
	struct sample_parts *parts = parts_store__alloc(store, sizeof(*parts));
	struct cursor c = record__cursor(record);

	*parts = (struct sample_parts){ .cookie = cursor__u64(&c) };
	parts_store__set_chain(store, parts, take_array(&c, cursor__u64(&c), sizeof(uint64_t)));
	return c.overrun ? NULL : parts;
}

const struct sample_parts *parts_store__add_chain(struct parts_store *store, struct cursor *c)
{
	struct sample_parts *parts = parts_store__alloc(store, sizeof(*parts));

	*parts = (struct sample_parts){ 0 };
	parts_store__set_chain(store, parts, take_array(c, cursor__u64(c), sizeof(uint64_t)));
	return c->overrun ? NULL : parts;
}

void parts_store__exit(struct parts_store *store)
{
	vector__for_each(&store->blocks, block)
		free(*block);
	vector__exit(&store->blocks);
}

/* Copies @bytes, unless that is NULL, to *@room, and steps over them there. */
static const void *copy_to(uint8_t **room, const void *bytes, size_t size)
{
	if (!bytes)
		return NULL;
	*room += size;
	return memcpy(*room - size, bytes, size);
}

struct sample_parts *sample_parts__dup(const struct sample_parts *parts)
{
	size_t branches_size = parts->nr_branches * sizeof(*parts->branches);
	struct sample_parts *copy = xcalloc(1, sizeof(*copy) + branches_size + parts->raw_size + 1 +
						       parts->record_size);
	uint8_t *room = (uint8_t *)(copy + 1);

	*copy = *parts;
	copy->callchain = copy->regs = NULL;
	copy->stack = NULL;
	copy->nr_callchain = copy->stack_size = 0;
	copy->branches = copy_to(&room, parts->branches, branches_size);
	copy->record = copy_to(&room, parts->record, parts->record_size);
	copy->raw = copy_to(&room, parts->raw, parts->raw_size + 1);
	return copy;
}
