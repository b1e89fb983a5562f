// SPDX-License-Identifier: GPL-2.0
#include "formats/perf/symbolize.h"

#include "formats/perf/namesakes.h"
#include "lib/parallel.h"
#include "profile/source-locations.h"
#include "symbol/elf/binary.h"

/* Too many warnings would bury the table, so small and further dsos share one. */
enum { MAX_DSO_WARNINGS = 5, MIN_WARNED_PERCENT = 1 };
enum { STRAY_RATIO = 400 };

struct frame_list {
	uint32_t *items;
	size_t len, capacity;
};

struct symbolizing {
	struct profile *profile;
	const struct symbolizer *symbolizer;
	struct frame_list *by_dso;
	VECTOR(uint32_t) used; /* The dsos that have frames. */
	struct turns
		turns; /* The dsos write to the profile in order, so that its ids are stable. */
	/* Why frames lack a name or a location: by frame, the string id of a "CAUSE; REMEDY", or 0.
	 */
	uint32_t *unnamed, *unlocated;
};

/* The samples of one dso that have one problem. */
struct shortfall {
	struct shortfall_key {
		uint32_t dso, problem;
	} key;
	uint64_t samples;
};

struct seen_symbol {
	struct seen_key {
		uint64_t start, name;
	} key;
	struct symbol symbol;
	uint32_t function;
};

/* The symbols that the frames of one dso are in. */
struct seen_symbols {
	HASHMAP(struct seen_symbol) all;
};

/* Sets each frame's function to a position in @seen. It changes nothing that other dsos use. */
static void profile__find_symbols(struct profile *profile, struct dso *dso,
				  const struct frame_list *frames, struct seen_symbols *seen)
{
	vector__reserve(&seen->all, 1);
	vector__for_each(frames, index) {
		struct frame *frame = &profile->frames.items[*index];
		struct symbol symbol;

		if (!dso__find_symbol(dso, frame->key.offset, &symbol))
			continue;
		frame->function = hashmap__id(
			&seen->all, &((struct seen_key){ symbol.start, (uintptr_t)symbol.name }));
		seen->all.items[frame->function].symbol = symbol;
	}
}

static uint32_t profile__add_function(struct profile *profile, const struct dso *dso,
				      uint32_t number, const struct symbol *symbol)
{
	struct function_key key = {
		.start = symbol->start,
		.dso = number,
		.name = pool__add_string(&profile->strings, symbol->name),
		.unit = pool__add_string(&profile->strings, symbol->unit ?: ""),
	};
	struct function *function = hashmap__findnew(&profile->functions, &key);
	uint64_t address;

	if (dso__address(dso, symbol->start, &address)) {
		AUTO_FREE char *others = binary__other_names(dso__binary(dso), address);

		function->size = symbol->size;
		function->other_names = others ? pool__add_string(&profile->strings, others) : 0;
	}
	return function - profile->functions.items;
}

/* Makes functions of the symbols that profile__find_symbols() found in dso @number. */
static void profile__name_frames(struct profile *profile, const struct dso *dso, uint32_t number,
				 const struct frame_list *frames, struct seen_symbols *seen,
				 uint32_t *problems)
{
	size_t first = profile->functions.len;
	uint32_t problem;

	vector__for_each(&seen->all, each)
		each->function = profile__add_function(profile, dso, number, &each->symbol);
	profile__find_namesakes(profile, first, dso__binary(dso));
	problem = pool__add_string(&profile->strings, dso__problem(dso) ?: "");
	vector__for_each(frames, index) {
		struct frame *frame = &profile->frames.items[*index];

		if (frame->function != NO_FUNCTION)
			frame->function = seen->all.items[frame->function].function;
		if (problem && !profile__is_named(profile, frame))
			problems[*index] = problem;
	}
}

static void profile__read_units(const struct profile *profile, const struct dso *dso,
				const struct frame_list *frames, struct source *source)
{
	vector__for_each(frames, index) {
		const struct frame *frame = &profile->frames.items[*index];
		uint64_t address;

		if (frame->function != NO_FUNCTION &&
		    dso__address(dso, frame->key.offset, &address))
			source__read_unit(source, address);
	}
}

/* Reading and searching a dso's files takes longest, and goes on beside the work on others. */
static void symbolizing__do_dso(size_t index, void *context)
{
	struct symbolizing *work = context;
	const struct symbolizer *symbolizer = work->symbolizer;
	uint32_t number = work->used.items[index];
	const struct object *object = objects__at(symbolizer->objects, number);
	const struct frame_list *frames = &work->by_dso[number];
	bool wants_source_locations = symbolizer->needs & (NEED_LINE | NEED_INLINE);
	SCOPED(object_namer) namer = object_namer__new(object, &symbolizer->finder);
	struct source *source = wants_source_locations ? object_namer__source(namer) : NULL;
	struct dso *dso = namer->dso;
	struct seen_symbols seen = { 0 };

	profile__find_symbols(work->profile, dso, frames, &seen);
	if (source)
		profile__read_units(work->profile, dso, frames, source);

	turns__wait(&work->turns, index);
	/* A pipe has no table of build-ids, but the file that was trusted may have one. */
	if (!object->build_id.size && dso__binary(dso))
		work->profile->dsos.items[number].build_id = dso__binary(dso)->image->build_id;
	if (dso__binary(dso))
		work->profile->dsos.items[number].file = dso__binary(dso)->image->id;
	profile__name_frames(work->profile, dso, number, frames, &seen, work->unnamed);
	if (wants_source_locations)
		profile__add_source_locations(work->profile, dso, source, namer->why_no_source,
					      frames->items, frames->len, work->unlocated);
	turns__pass(&work->turns);
	hashmap__exit(&seen.all);
}

static int shortfall__cmp(const void *left, const void *right, void *unused)
{
	const struct shortfall *a = left, *b = right;

	if (a->samples != b->samples)
		return compare(b->samples, a->samples);
	return compare(a->key.dso, b->key.dso) ?: compare(a->key.problem, b->key.problem);
}

static bool any_problem(const uint32_t *problems, size_t nr_frames)
{
	for (size_t i = 0; i < nr_frames; i++)
		if (problems[i])
			return true;
	return false;
}

static void profile__warn_of(struct profile *profile, const uint32_t *problems, const char *lack)
{
	HASHMAP(struct shortfall) shortfalls = { 0 };
	uint64_t total = 0, lacking = 0, further_samples = 0;
	size_t nr_warned = 0;

	if (!any_problem(problems, profile->frames.len))
		return;
	vector__for_each(&profile->samples, sample) {
		struct shortfall_key key = { .problem = problems[sample->key.frame] };

		if (profile->events.items[sample->key.event].derived)
			continue;
		total += sample->cost.samples;
		if (!key.problem)
			continue;
		lacking += sample->cost.samples;
		key.dso = profile->frames.items[sample->key.frame].key.dso;
		hashmap__findnew(&shortfalls, &key)->samples += sample->cost.samples;
	}
	vector__sort(&shortfalls, shortfall__cmp, NULL);

	/* A stray sample or two in the shell that started the program is no news. */
	if (lacking * STRAY_RATIO < total)
		shortfalls.len = 0;
	vector__for_each(&shortfalls, shortfall) {
		if (nr_warned == MAX_DSO_WARNINGS ||
		    (nr_warned && shortfall->samples * 100 < total * MIN_WARNED_PERCENT)) {
			further_samples += shortfall->samples;
			continue;
		}
		nr_warned++;
		strlist__printf(
			&profile->warnings, "%s: %.2f%% of the samples, in %s, have no %s: %s",
			profile->path, 100.0 * shortfall->samples / total,
			profile__string(profile, profile->dsos.items[shortfall->key.dso].name),
			lack, profile__string(profile, shortfall->key.problem));
	}
	if (further_samples)
		strlist__printf(
			&profile->warnings,
			"%s: another %.2f%% of the samples, in %zu more shared object%s, have no "
			"%s either; -s dso lists them",
			profile->path, 100.0 * further_samples / total, shortfalls.len - nr_warned,
			shortfalls.len - nr_warned > 1 ? "s" : "", lack);
	hashmap__exit(&shortfalls);
}

void profile__symbolize(struct profile *profile, const struct symbolizer *symbolizer)
{
	size_t count = symbolizer->objects->entries.len;
	AUTO_FREE struct frame_list *by_dso = xcalloc(count, sizeof(*by_dso));
	AUTO_FREE uint32_t *unnamed = xcalloc(profile->frames.len, sizeof(*unnamed));
	AUTO_FREE uint32_t *unlocated = xcalloc(profile->frames.len, sizeof(*unlocated));
	struct symbolizing work = { profile,
				    symbolizer,
				    by_dso,
				    .turns = TURNS_INIT,
				    .unnamed = unnamed,
				    .unlocated = unlocated };

	profile->symbols = *symbolizer->finder.opts;
	for (uint32_t i = 0; i < count; i++) {
		const struct object *object = objects__at(symbolizer->objects, i);

		vector__push(&profile->dsos,
			     {
				     .kind = object->kind,
				     .name = pool__add_string(&profile->strings, object->name),
				     .path = pool__add_string(&profile->strings, object->path),
				     .build_id = object->build_id,
			     });
	}
	vector__for_each(&profile->frames, frame) {
		frame->function = NO_FUNCTION;
		if (symbolizer->needs & NEED_SYMBOL)
			vector__push(&by_dso[frame->key.dso], frame - profile->frames.items);
	}

	/* Object 0 is the unknown one. */
	for (size_t i = 1; i < count; i++)
		if (by_dso[i].len)
			vector__push(&work.used, i);
	parallel_for(work.used.len, symbolizer->nr_threads, symbolizing__do_dso, &work);
	vector__exit(&work.used);
	profile__warn_of(profile, unnamed, "names");
	if (symbolizer->needs & (NEED_LINE | NEED_INLINE))
		profile__warn_of(profile, unlocated,
				 symbolizer->needs & NEED_LINE ? "source lines" :
								 "inlined functions");

	for (size_t i = 0; i < count; i++)
		vector__exit(&by_dso[i]);
}
