// SPDX-License-Identifier: GPL-2.0
#include "findings/paths.h"

#include <math.h>

#include "calltree/walker.h"
#include "findings/library-calls.h"
#include "findings/own-code.h"

/* The sides are cut alike at a function if the shares of its samples that are cut there differ so
 * much. */
#define UNEVEN_CUT 0.25
enum { LEAST_CUT_SAMPLES = 5 };

/* A function's samples on each side, and those of them whose stack was cut before its caller. */
struct cut_count {
	uint64_t all[2], cut[2];
};

struct path_reader {
	struct paths *paths;
	const struct profile_names *ids;
	struct walker walker;
	uint8_t *owners; /* By frame. */
	VECTOR(uint32_t) path;
	struct cut_count *cuts; /* By name id. */
};

static bool walker__counts_in_a_row(struct walker *walker)
{
	for (size_t depth = 0; depth < walker->nr_counted; depth++)
		if (walker__entry(walker, depth) != NO_ENTRY)
			return true;
	return false;
}

static void path_reader__add(struct path_reader *reader, size_t depth, uint32_t mark)
{
	uint32_t frame = walker__frame(&reader->walker, depth), name = reader->ids->frames[frame];

	/* A function that calls itself is one step. */
	if (reader->path.len && *vector__last(&reader->path) == name)
		return;
	vector__push(&reader->path, name | mark);
	reader->paths->dsos[name] =
		reader->ids->dsos[profile_names__frame(reader->ids, frame)->key.dso];
}

static uint32_t path_reader__read(struct path_reader *reader)
{
	struct walker *walker = &reader->walker;
	uint8_t owner = OWNER_PROGRAM;

	walker__read_callers(walker);
	reader->path.len = 0;
	for (size_t depth = 0; depth <= walker->callers.len; depth++)
		owner = max(owner, reader->owners[walker__frame(walker, depth)]);
	for (size_t depth = 0; depth <= walker->callers.len; depth++) {
		/* What lies beyond a gap did not make this call. */
		if (walker__frame(walker, depth) == reader->ids->cut_frame)
			break;
		if (reader->owners[walker__frame(walker, depth)] != owner)
			continue;
		if (depth && !reader->path.len)
			path_reader__add(reader, depth - 1, FOREIGN);
		path_reader__add(reader, depth, 0);
	}
	if (!reader->path.len)
		path_reader__add(reader, 0, FOREIGN);
	return pool__add(&reader->paths->functions, reader->path.items,
			 reader->path.len * sizeof(*reader->path.items));
}

static void path_reader__count_cut(struct path_reader *reader, uint32_t run)
{
	const struct walker *walker = &reader->walker;
	int side = run >= reader->paths->contrast->noise->design.nr_runs[OLD];
	uint64_t samples = walker->sample->cost.samples;

	vector__for_each(&reader->path, function)
		reader->cuts[*function & ~FOREIGN].all[side] += samples;
	if (walker__frame(walker, walker->callers.len) == reader->ids->cut_frame)
		reader->cuts[*vector__last(&reader->path) & ~FOREIGN].cut[side] += samples;
}

static bool cut_count__is_uneven(const struct cut_count *count)
{
	if (count->cut[OLD] + count->cut[NEW] < LEAST_CUT_SAMPLES || !count->all[OLD] ||
	    !count->all[NEW])
		return false;
	return fabs((double)count->cut[OLD] / (double)count->all[OLD] -
		    (double)count->cut[NEW] / (double)count->all[NEW]) >= UNEVEN_CUT;
}

/*
 * A large stack frame may hide a function's callers in one build and not in the other. Those
 * callers would seem to cost more, so they are left out on both sides.
 */
static void paths__cut_alike(struct paths *paths, const struct cut_count *cuts)
{
	typeof(paths->costs) before = paths->costs;
	VECTOR(uint32_t) kept = { 0 };

	paths->costs = (typeof(paths->costs)){ 0 };
	vector__for_each(&before, own) {
		struct stack path = paths__get(paths, own);
		struct path_cost_key key = own->key;
		size_t len = 1;

		while (len < path.len &&
		       !cut_count__is_uneven(&cuts[stack__at(path, len - 1) & ~FOREIGN]))
			len++;
		if (len < path.len) {
			kept.len = 0;
			vector__append(&kept, (const uint32_t *)path.frames, len);
			key.path =
				pool__add(&paths->functions, kept.items, len * sizeof(*kept.items));
		}
		cost__add(&hashmap__findnew(&paths->costs, &key)->cost, &own->cost);
	}
	hashmap__exit(&before);
	vector__exit(&kept);
}

static void paths__add_run(struct paths *paths, uint32_t run, struct cut_count *cuts)
{
	const struct result *result = paths->result;
	size_t input = paths->contrast->runs.items[run].input;
	struct path_reader reader = { paths, &result->names->profiles.items[input],
				      walker__init(result, paths->table, input),
				      .owners = names__find_owners(result->names, input),
				      .cuts = cuts };

	while (walker__step(&reader.walker)) {
		if (!walker__counts_in_a_row(&reader.walker))
			continue;

		struct path_cost_key key = { path_reader__read(&reader), run };

		cost__add(&hashmap__findnew(&paths->costs, &key)->cost,
			  &reader.walker.sample->cost);
		path_reader__count_cut(&reader, run);
	}
	walker__exit(&reader.walker);
	free(reader.owners);
	vector__exit(&reader.path);
}

struct paths paths__collect(const struct result *result, const struct table *table, size_t side)
{
	struct paths paths = { result, table, &table->contrasts[side],
			       .dsos = xcalloc(result->names->all.len, sizeof(*paths.dsos)) };
	AUTO_FREE struct cut_count *cuts = xcalloc(result->names->all.len, sizeof(*cuts));

	for (uint32_t run = 0; run < paths.contrast->runs.len; run++)
		paths__add_run(&paths, run, cuts);
	paths__cut_alike(&paths, cuts);
	paths__charge_library_calls(&paths);
	return paths;
}

void paths__exit(struct paths *paths)
{
	pool__exit(&paths->functions);
	hashmap__exit(&paths->costs);
	free(paths->dsos);
}
