// SPDX-License-Identifier: GPL-2.0
/*
 * bpftrace does not say what a key is. So the file is surveyed first, for the maps that have stacks
 * and for the key of each that holds the kernel's, and then it is read.
 */
#include "formats/bpftrace/read.h"

#include "formats/bpftrace/entry.h"
#include "formats/estimate.h"
#include "profile/builder.h"
#include "session/limits.h"

#define DIGITS "0123456789"
#define NO_KEY UINT32_MAX

/* A map that has stacks. Its index is that of its event. */
struct stack_map {
	uint32_t key; /* Its name. */
	uint32_t kernel_key;
	uint64_t total, last_value;
	bool is_repeated;
};

struct bpftrace_reader {
	struct lines lines;
	struct map_entry entry;
	struct builder builder;
	HASHMAP(struct stack_map) maps;
};

static void bpftrace_reader__exit(struct bpftrace_reader *reader)
{
	lines__exit(&reader->lines);
	map_entry__exit(&reader->entry);
	builder__exit(&reader->builder);
	hashmap__exit(&reader->maps);
}

bool bpftrace__probe(const struct window *window)
{
	CLEANUP(lines__exit) struct lines lines = { 0 };
	const char *line;

	lines__open_memory(&lines, window__data(window), window__available(window));
	while ((line = lines__next(&lines)))
		if (starts_stack_entry(line))
			return true;
	return false;
}

/* Whether a frame has one of the kernel's addresses, or is one of the ways into the kernel. */
static bool is_surely_kernel(const char *frame)
{
	static const char *const starts[] = {
		"ffff",		 "0xffff",	  "entry_SYSCALL", "entry_SYSENTER", "asm_exc_",
		"asm_sysvec_",	 "asm_common_",	  "page_fault+",   "el0_",	     "el0t_",
		"ret_from_fork", "do_syscall_64", "do_idle+",	   "schedule+",	     "system_call",
	};

	for (size_t i = 0; i < ARRAY_SIZE(starts); i++)
		if (starts_with(frame, starts[i]))
			return true;
	return false;
}

static bool is_count(const char *text)
{
	return *text && !text[strspn(text, DIGITS)];
}

static int bpftrace_reader__survey(struct bpftrace_reader *reader, struct error *err)
{
	const struct map_entry *entry = &reader->entry;
	int status;

	while ((status = map_entry__read(&reader->entry, &reader->lines, err)) > 0) {
		if (!entry->frames.len || !entry->value)
			continue;

		uint32_t name = builder__string(&reader->builder, entry->map);
		size_t known = reader->maps.len;
		struct stack_map *map = hashmap__findnew(&reader->maps, &name);

		if (reader->maps.len > MAX_EVENTS)
			return error__set(err, -E2BIG, "%s: it has more than %d maps",
					  reader->lines.path, MAX_EVENTS);
		if (reader->maps.len > known)
			map->kernel_key = NO_KEY;
		vector__for_each(&entry->frames, frame)
			if (map->kernel_key == NO_KEY && is_surely_kernel(frame->text))
				map->kernel_key = frame->key;
	}
	if (!status && !reader->maps.len)
		return error__set(err, -EBADMSG,
				  "%s: bpftrace's output ends within its first stack",
				  reader->lines.path);
	return status;
}

/*
 * The function of a frame such as "read+13" or, in bpftrace's perf mode, "7f12c0 read+13
 * (/lib/libc.so.6)". Changes @text.
 */
static const char *frame__function(char *text)
{
	size_t nr_digits = strspn(text, DIGITS "abcdef");
	char *plus;

	if (nr_digits >= 4 && text[nr_digits] == ' ') {
		char *dso = strstr(text, " (/") ?: strstr(text, " ([");

		if (dso)
			*dso = '\0';
		text += nr_digits + 1;
	}
	plus = strrchr(text, '+');
	if (plus && is_count(plus + 1))
		*plus = '\0';
	/* An address changes from one run to the next, so it cannot serve as a name. */
	if (!*text || starts_with(text, "0x") || (nr_digits >= 12 && strlen(text) == nr_digits))
		return UNKNOWN_TEXT;
	return text;
}

/* The kernel's frames are the inner ones, whichever key has them. */
static void builder__push_entry(struct builder *builder, const struct map_entry *entry,
				uint32_t kernel_key)
{
	for (const char *level = "k."; *level; level++)
		vector__for_each(&entry->frames, frame)
			if ((frame->key == kernel_key) == (*level == 'k'))
				vector__push(&builder->stack,
					     builder__named_frame(builder,
								  frame__function(frame->text),
								  *level));
	if (!builder->stack.len)
		vector__push(&builder->stack, builder__named_frame(builder, UNKNOWN_TEXT, '.'));
}

/* A key that is text is taken for the command. A number could be anything, so it is left out. */
static uint32_t builder__entry_labels(struct builder *builder, const struct map_entry *entry)
{
	vector__for_each(&entry->other_keys, key) {
		if (is_count(*key + (**key == '-')))
			continue;

		struct profile_thread thread = { -1, -1, .comm = builder__string(builder, *key) };
		struct labels labels = { thread.comm, builder__thread(builder, &thread),
					 .cpu = -1 };

		builder->profile->lacks &= ~NEED_COMM;
		return builder__labels(builder, &labels);
	}
	return builder__no_labels(builder);
}

static int bpftrace_reader__add(struct bpftrace_reader *reader, struct stack_map *map,
				struct error *err)
{
	const struct map_entry *entry = &reader->entry;
	struct builder *builder = &reader->builder;
	struct cost cost = { .period = strtoull(entry->value, NULL, 10) };

	if (!is_count(entry->value))
		return error__set(err, -EBADMSG,
				  "%s: line %zu gives a stack of %s no count. Fill the map with "
				  "count(), or with sum() of values that are not negative",
				  reader->lines.path, reader->lines.number, entry->map);
	if (cost.period > MAX_TOTAL - map->total)
		return error__set(err, -ERANGE, "%s: its counts add up to more than 2^63",
				  reader->lines.path);
	/* bpftrace prints the smallest value first. */
	map->is_repeated |= cost.period < map->last_value;
	map->last_value = cost.period;
	map->total += cost.period;
	if (!cost.period)
		return 0;
	builder__push_entry(builder, entry, map->kernel_key);

	struct sample_key key = builder__take_stack(builder);

	key.event = map - reader->maps.items;
	key.labels = builder__entry_labels(builder, entry);
	builder__add(builder, &key, &cost);
	return 0;
}

static int bpftrace_reader__read(struct bpftrace_reader *reader, struct error *err)
{
	const struct map_entry *entry = &reader->entry;
	struct profile *profile = reader->builder.profile;
	int status;

	lines__rewind(&reader->lines);
	while ((status = map_entry__read(&reader->entry, &reader->lines, err)) > 0) {
		uint32_t name = pool__find(&profile->strings, entry->map, strlen(entry->map));
		struct stack_map *map = hashmap__find(&reader->maps, &name);

		if (!entry->value) {
			profile->complete = false;
			strlist__printf(&profile->warnings,
					"%s: it ends within a stack, and bpftrace prints the most "
					"costly stacks last. Copy it again, or record again",
					profile->path);
		} else if (map && bpftrace_reader__add(reader, map, err)) {
			return -EBADMSG;
		}
	}
	return status;
}

static void bpftrace_reader__add_event(struct bpftrace_reader *reader, const struct stack_map *map)
{
	struct profile *profile = reader->builder.profile;

	/* A single map pairs with any event, as folded stacks do. Several pair by their names. */
	vector__push(&profile->events, { .name = map->key,
					 .counts = reader->maps.len > 1 ? map->key : 0,
					 .unit = builder__string(&reader->builder, PLAIN_COUNTS) });
	if (map->kernel_key != NO_KEY)
		profile->lacks &= ~LACKS_LEVELS;
	if (map->is_repeated)
		strlist__printf(&profile->warnings,
				"%s: %s was printed more than once, and the prints are added up. "
				"That is right only if the script calls clear() after each print()",
				profile->path, profile__string(profile, map->key));
}

int bpftrace__read(struct load_job *job, struct error *err)
{
	CLEANUP(bpftrace_reader__exit) struct bpftrace_reader reader = { 0 };
	struct profile *profile = load_job__add_profile(job);
	int failure = load_job__open_lines(job, &reader.lines, err);

	builder__init(&reader.builder, profile);
	profile->is_named = true;
	profile->lacks_addresses = true;
	profile->lacks = NEED_DSO | NEED_COMM | NEED_THREAD | NEED_CPU | NEED_LINE | LACKS_LEVELS |
			 LACKS_EXCLUSIONS;
	failure = failure ?: bpftrace_reader__survey(&reader, err);
	failure = failure ?: bpftrace_reader__read(&reader, err);
	if (failure)
		return failure;
	vector__for_each(&reader.maps, map) {
		bpftrace_reader__add_event(&reader, map);
		profile__estimate_samples(profile, map - reader.maps.items);
	}
	return 0;
}
