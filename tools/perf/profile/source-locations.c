// SPDX-License-Identifier: GPL-2.0
#include "profile/source-locations.h"

#include "symbol/jit/jitdump.h"

enum { MAX_PROBED_FRAMES = 1024 };

/* Turns one dso's chains into source locations. The maps spare it the hashing of text. */
struct location_writer {
	struct profile *profile;
	HASHMAP(struct seen_string {
		const char *key;
		uint32_t id;
	}) strings;
	VECTOR(struct source_location) source_locations;
};

static uint32_t location_writer__string(struct location_writer *writer, const char *text)
{
	struct seen_string *seen;

	if (!text)
		return 0;
	seen = hashmap__findnew(&writer->strings, &text);
	if (!seen->id)
		seen->id = pool__add_string(&writer->profile->strings, text);
	return seen->id;
}

static uint32_t location_writer__function(struct location_writer *writer, const struct frame *frame,
					  const struct source_function *source)
{
	struct profile *profile = writer->profile;
	struct function *function = &profile->functions.items[frame->function];

	if (source->name) {
		struct function_key key = {
			.start = INLINED_START,
			.dso = frame->key.dso,
			.name = location_writer__string(writer, source->name),
			.unit = location_writer__string(writer, source->unit),
			.first_line = source->first_line,
		};

		function = hashmap__findnew(&profile->functions, &key);
	}
	if (!function->file) {
		function->file = location_writer__string(writer, source->file);
		function->first_line = source->first_line;
		function->alias = location_writer__string(writer, source->alias);
	}
	return function - profile->functions.items;
}

static uint32_t location_writer__add(struct location_writer *writer, const struct frame *frame,
				     const struct source_chain *chain)
{
	writer->source_locations.len = 0;
	vector__for_each(chain, found_at) {
		struct source_location location = {
			.function = location_writer__function(writer, frame, &found_at->function),
			.file = location_writer__string(writer, found_at->file),
			.line = found_at->line,
		};

		vector__push(&writer->source_locations, location);
	}
	return chain->len ?
		       pool__add(&writer->profile->source_locations, writer->source_locations.items,
				 writer->source_locations.len *
					 sizeof(*writer->source_locations.items)) :
		       0;
}

struct source *object__open_source(const struct object *object, struct dso *dso,
				   const struct source_opts *opts, struct error *err)
{
	struct elf_image *image = dso__open_dwarf(dso);

	if (image)
		return source__new(image, opts, err);
	if (object->kind == OBJECT_FILE)
		error__printf(
			err,
			"%s has no debug information; build it with -g, or install its debug symbols",
			object->path);
	else if (object->kind == OBJECT_KERNEL)
		error__printf(
			err, "the kernel's debug information is in its vmlinux; name that with -k");
	else if (object->kind == OBJECT_MODULE)
		error__printf(err,
			      "a module's debug information is not read; build it into the kernel");
	else if (dso__jitdump(dso))
		error__printf(
			err,
			"%s has no debug information for that code; -s symbol shows all there is",
			object->path);
	else
		error__printf(err,
			      "such code has no debug information; -s symbol shows all there is");
	return NULL;
}

/*
 * Those of @frames that have a function, with each function's together: the lookups for one then
 * find their part of the tables in the cache. A counting sort; it updates *@count.
 */
static uint32_t *profile__group_frames(const struct profile *profile, const uint32_t *frames,
				       size_t *count)
{
	const struct frame *all = profile->frames.items;
	uint32_t first = NO_FUNCTION, *grouped = xcalloc(*count, sizeof(*grouped));
	AUTO_FREE uint32_t *next = NULL;
	size_t nr_functions;

	for (size_t i = 0; i < *count; i++)
		first = min(first, all[frames[i]].function);
	nr_functions = first == NO_FUNCTION ? 0 : profile->functions.len - first;
	next = xcalloc(nr_functions + 1, sizeof(*next));
	for (size_t i = 0; i < *count; i++)
		if (all[frames[i]].function != NO_FUNCTION)
			next[all[frames[i]].function - first + 1]++;
	for (size_t i = 0; i < nr_functions; i++)
		next[i + 1] += next[i];
	for (size_t i = 0; i < *count; i++)
		if (all[frames[i]].function != NO_FUNCTION)
			grouped[next[all[frames[i]].function - first]++] = frames[i];
	*count = next[nr_functions];
	return grouped;
}

/* No source stands behind a linker's stub, so none is missing there. */
static bool profile__should_have_source(const struct profile *profile, const struct frame *frame)
{
	uint32_t name = profile->functions.items[frame->function].key.name;

	return name && !ends_with(profile__string(profile, name), "@plt");
}

void profile__add_source_locations(struct profile *profile, const struct dso *dso,
				   struct source *source, const char *why_none,
				   const uint32_t *frames, size_t count, uint32_t *problems)
{
	AUTO_FREE uint32_t *grouped = profile__group_frames(profile, frames, &count);
	struct location_writer writer = { .profile = profile };
	struct source_chain chain = { 0 };

	for (size_t i = 0; i < count; i++) {
		struct frame *frame = &profile->frames.items[grouped[i]];
		const char *problem = source ? NULL : why_none;
		const struct jit_line *jit =
			dso__jitdump(dso) ? jitdump__line(dso__jitdump(dso), frame->key.offset) :
					    NULL;
		uint64_t address;

		chain.len = 0;
		if (jit) {
			vector__push(&chain, { .file = jit->file, .line = jit->line });
			problem = NULL;
		} else if (source && dso__address(dso, frame->key.offset, &address)) {
			problem = source__find(source, address, &chain);
		}
		frame->source_locations = location_writer__add(&writer, frame, &chain);
		if (problem && profile__should_have_source(profile, frame))
			problems[grouped[i]] = location_writer__string(&writer, problem);
	}
	vector__exit(&chain);
	vector__exit(&writer.source_locations);
	hashmap__exit(&writer.strings);
}

struct hot_spot {
	uint32_t frame;
	uint64_t offset, samples;
};

static int hot_spot__cmp(const void *left, const void *right, void *unused)
{
	const struct hot_spot *a = left, *b = right;

	return compare(b->samples, a->samples) ?: compare(a->offset, b->offset);
}

struct object profile__object(const struct profile *profile, const struct profile_dso *dso)
{
	return (struct object){
		.kind = dso->kind,
		.name = profile__string(profile, dso->name),
		.path = profile__string(profile, dso->path),
		.build_id = dso->build_id,
	};
}

static void inlinings__add(struct inlinings *inlinings, const char *name, uint32_t frame)
{
	vector__push(&inlinings->list, { pool__add_string(&inlinings->raw_names, name), frame });
}

void inlinings__exit(struct inlinings *inlinings)
{
	pool__exit(&inlinings->raw_names);
	vector__exit(&inlinings->list);
}

static void profile__probe_binary(const struct profile *profile, uint32_t index, struct dsos *dsos,
				  struct inlinings *found)
{
	struct object object = profile__object(profile, &profile->dsos.items[index]);
	struct perf_env env = { 0 };
	struct error ignored;
	struct source_opts opts = { dsos, profile->symbols.symfs, .no_lines = true };
	SCOPED(dso) dso = dso__new(dsos, &object, &env, &profile->symbols);
	SCOPED(source) source = object__open_source(&object, dso, &opts, &ignored);
	VECTOR(struct hot_spot) positions = { 0 };
	AUTO_FREE uint64_t *samples = xcalloc(profile->frames.len, sizeof(*samples));
	struct source_chain chain = { 0 };
	uint64_t address;

	if (!source)
		return;
	vector__for_each(&profile->samples, sample) {
		struct stack callers = profile__stack(profile, sample->key.callers);

		samples[sample->key.frame] += sample->cost.samples;
		for (size_t i = 0; i < callers.len; i++)
			samples[stack__at(callers, i)] += sample->cost.samples;
	}
	for (uint32_t i = 0; i < profile->frames.len; i++) {
		const struct frame_key *frame = &profile->frames.items[i].key;

		if (frame->dso == index && samples[i])
			vector__push(&positions, { i, frame->offset, samples[i] });
	}
	vector__sort(&positions, hot_spot__cmp, NULL);
	positions.len = min(positions.len, (size_t)MAX_PROBED_FRAMES);
	vector__for_each(&positions, position) {
		if (!dso__address(dso, position->offset, &address))
			continue;
		source__find(source, address, &chain);
		vector__for_each(&chain, found_at)
			if (found_at->function.name)
				inlinings__add(found, found_at->function.name, position->frame);
	}
	vector__exit(&positions);
	vector__exit(&chain);
}

void profile__probe_inlined(const struct profile *profile, uint32_t index, struct dsos *dsos,
			    struct inlinings *found)
{
	if (!profile->is_named)
		profile__probe_binary(profile, index, dsos, found);
	vector__for_each(&profile->inlined, inlined)
		if (profile->frames.items[inlined->key.frame].key.dso == index)
			inlinings__add(found, profile__string(profile, inlined->key.name),
				       inlined->key.frame);
}
