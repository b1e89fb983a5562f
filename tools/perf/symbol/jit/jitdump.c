// SPDX-License-Identifier: GPL-2.0
#include "symbol/jit/jitdump.h"

enum { JITDUMP_MAGIC = 0x4a695444, LATEST_VERSION = 2, FLAG_ARCH_TIMESTAMP = 1 };
enum { FILE_HEADER_SIZE = 40, RECORD_HEADER_SIZE = 16 };
enum { JIT_CODE_LOAD, JIT_CODE_MOVE, JIT_CODE_DEBUG_INFO };

struct jitdump_reader {
	struct jitdump *dump;
	struct window *window;
	bool swap;
	HASHMAP(struct indexed_function {
		uint64_t key; /* The code index, by which a move refers to it. */
		size_t function;
	}) indexed;
	/* Debug records come before the loads that they describe, and not always just before. */
	HASHMAP(struct waiting_lines {
		uint64_t key; /* The address of the code. */
		uint8_t *bytes;
		size_t size;
	}) waiting;
};

static void jitdump_reader__exit(struct jitdump_reader *reader)
{
	vector__for_each(&reader->waiting, waiting)
		free(waiting->bytes);
	hashmap__exit(&reader->waiting);
	hashmap__exit(&reader->indexed);
}

static bool jitdump__probe(const uint8_t *bytes, size_t size)
{
	return size >= FILE_HEADER_SIZE &&
	       (load_u32(bytes, false) == JITDUMP_MAGIC || load_u32(bytes, true) == JITDUMP_MAGIC);
}

static int jitdump_reader__read_header(struct jitdump_reader *reader, struct error *err)
{
	struct window *window = reader->window;

	if (window__fill(window, FILE_HEADER_SIZE, err))
		return -EIO;

	struct cursor c = { .data = window__data(window), .size = window__available(window) };

	if (!jitdump__probe(c.data, c.size))
		return error__set(err, -EBADMSG, "%s does not begin with a jitdump's header",
				  window->path);
	reader->swap = c.swap = cursor__u32(&c) != JITDUMP_MAGIC;

	uint32_t version = cursor__u32(&c);
	uint32_t size = cursor__u32(&c);

	cursor__bytes(&c, 20); /* The architecture, padding, the pid and a time. */
	reader->dump->counts_cycles = cursor__u64(&c) & FLAG_ARCH_TIMESTAMP;
	if (version > LATEST_VERSION)
		return error__set(err, -EBADMSG, "%s is a jitdump of the unknown version %u",
				  window->path, version);
	if (size < FILE_HEADER_SIZE)
		return error__set(err, -EBADMSG, "%s: header size %u is below the %d-byte minimum",
				  window->path, size, FILE_HEADER_SIZE);
	return window__seek(window, size, err);
}

static void jitdump_reader__add_lines(struct jitdump_reader *reader, struct jit_function *function,
				      uint64_t address)
{
	struct waiting_lines *waiting = hashmap__find(&reader->waiting, &address);
	struct jit_lines *lines = &reader->dump->lines;

	if (!waiting || !waiting->bytes)
		return;

	AUTO_FREE uint8_t *bytes = steal(waiting->bytes);
	struct cursor record = { .data = bytes, .size = waiting->size, .swap = reader->swap };

	function->first_line = lines->entries.len;
	function->nr_lines = jit_lines__add(lines, record, function->name, function->size);
}

static void jitdump_reader__load(struct jitdump_reader *reader, struct cursor *c, uint64_t time)
{
	struct jitdump *dump = reader->dump;

	cursor__bytes(c, 16); /* The pid, the tid and the address once more. */

	uint64_t address = cursor__u64(c);
	uint64_t size = cursor__u64(c);
	uint64_t index = cursor__u64(c);
	const char *name = cursor__string(c);

	c->overrun |= size > UINT32_MAX || size > UINT64_MAX - address;
	if (c->overrun || !size)
		return;

	struct jit_function function = {
		.size = size,
		.name = pool__string(&dump->names, pool__add_string(&dump->names, name)),
	};

	if (dump->functions.len)
		function.offset = vector__last(&dump->functions)->offset +
				  vector__last(&dump->functions)->size;
	/* The byte before a return address is looked up, and must not be another function's. */
	function.offset++;
	jitdump_reader__add_lines(reader, &function, address);
	hashmap__findnew(&reader->indexed, &index)->function = dump->functions.len;
	vector__push(&dump->placements, { time, address, dump->functions.len });
	vector__push(&dump->functions, function);
}

static void jitdump_reader__move(struct jitdump_reader *reader, struct cursor *c, uint64_t time)
{
	cursor__bytes(c, 24); /* The pid, the tid, the new address once more and the old one. */

	uint64_t address = cursor__u64(c);

	cursor__u64(c); /* The size, which cannot change. */

	uint64_t index = cursor__u64(c);
	const struct indexed_function *moved = hashmap__find(&reader->indexed, &index);

	if (moved && !c->overrun)
		vector__push(&reader->dump->placements, { time, address, moved->function });
}

/* Returns -ENODATA, with @err untouched, where the file ends. */
static int jitdump_reader__read_record(struct jitdump_reader *reader, struct error *err)
{
	struct window *window = reader->window;
	uint64_t offset = window__offset(window);
	AUTO_FREE uint8_t *bytes = NULL;

	if (window__fill(window, RECORD_HEADER_SIZE, err))
		return -EIO;

	struct cursor c = { window__data(window), window__available(window), .swap = reader->swap };
	uint32_t type = cursor__u32(&c);
	uint32_t size = cursor__u32(&c);
	uint64_t time = cursor__u64(&c);

	/* A runtime that writes through a mapping leaves zeros after its last record. */
	if (c.overrun || (!type && !size && !time))
		return -ENODATA;
	if (size < RECORD_HEADER_SIZE)
		return error__at(err, -EBADMSG, window->path, offset,
				 "record size %u is below the %d-byte minimum", size,
				 RECORD_HEADER_SIZE);

	int ret = window__take(window, size, &bytes, err);

	if (ret)
		return ret;
	c = (struct cursor){ bytes, size, RECORD_HEADER_SIZE, .swap = reader->swap };
	if (type == JIT_CODE_LOAD) {
		jitdump_reader__load(reader, &c, time);
	} else if (type == JIT_CODE_MOVE) {
		jitdump_reader__move(reader, &c, time);
	} else if (type == JIT_CODE_DEBUG_INFO) {
		uint64_t address = cursor__u64(&c);
		struct waiting_lines *waiting = hashmap__findnew(&reader->waiting, &address);

		free(waiting->bytes);
		waiting->size = size - RECORD_HEADER_SIZE;
		waiting->bytes = memmove(bytes, bytes + RECORD_HEADER_SIZE, waiting->size);
		bytes = NULL;
	}
	if (c.overrun)
		return error__at(err, -EBADMSG, window->path, offset,
				 "a record of type %u and %u bytes is damaged", type, size);
	return 0;
}

int jitdump__load(struct jitdump *dump, struct window *window, struct error *err)
{
	CLEANUP(jitdump_reader__exit) struct jitdump_reader reader = { dump, .window = window };
	int ret = jitdump_reader__read_header(&reader, err);

	if (ret)
		return ret;
	while (!ret)
		ret = jitdump_reader__read_record(&reader, err);
	return ret == -ENODATA ? 0 : ret;
}

void jitdump__exit(struct jitdump *dump)
{
	vector__exit(&dump->functions);
	vector__exit(&dump->placements);
	jit_lines__exit(&dump->lines);
	pool__exit(&dump->names);
}

const struct jit_function *jitdump__function(const struct jitdump *dump, uint64_t offset)
{
	size_t count = vector__count_up_to(&dump->functions, offset, offset);
	const struct jit_function *function = count ? &dump->functions.items[count - 1] : NULL;

	return function && offset - function->offset < function->size ? function : NULL;
}

const struct jit_line *jitdump__line(const struct jitdump *dump, uint64_t offset)
{
	const struct jit_function *function = jitdump__function(dump, offset);

	if (!function || !function->nr_lines)
		return NULL;
	return jit_lines__find(&dump->lines, function->first_line, function->nr_lines,
			       offset - function->offset);
}

static int jit_placement__cmp(const void *left, const void *right, void *unused)
{
	const struct jit_placement *a = left, *b = right;

	return compare(a->address, b->address) ?: compare(a->function, b->function);
}

struct jit_placements jitdump__unambiguous(const struct jitdump *dump)
{
	struct jit_placements all = { 0 };
	size_t nr_kept = 0;

	vector__append(&all, dump->placements.items, dump->placements.len);
	vector__sort(&all, jit_placement__cmp, NULL);
	for (size_t i = 0; i < all.len;) {
		struct jit_placement first = all.items[i];
		const struct jit_function *own = &dump->functions.items[first.function];
		uint64_t end = first.address + own->size;
		bool is_alone = true;

		/* A runtime may announce the same code again. */
		while (++i < all.len && all.items[i].address < end) {
			const struct jit_placement *next = &all.items[i];
			const struct jit_function *other = &dump->functions.items[next->function];

			is_alone &= next->address == first.address && other->size == own->size &&
				    other->name == own->name;
			end = max(end, next->address + other->size);
		}
		first.time = 0;
		if (is_alone)
			all.items[nr_kept++] = first;
	}
	all.len = nr_kept;
	return all;
}
