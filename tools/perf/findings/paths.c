// SPDX-License-Identifier: GPL-2.0
#include "findings/paths.h"

#include <math.h>

#include "calltree/walker.h"
#include "findings/library-calls.h"
#include "findings/own-code.h"
#include "findings/path-sums.h"
#include "lib/parallel.h"

/* The sides are cut alike at a function if the shares of its samples that are cut there differ so
 * much. */
#define UNEVEN_CUT 0.25
enum { LEAST_CUT_SAMPLES = 5 };

/* A function's samples on each side, and those of them whose stack was cut before its caller. */
struct cut_count {
	uint64_t all[2], cut[2];
};

/* The runs are read side by side, and added to the paths in their order. */
struct path_collector {
	struct paths *paths;
	struct cut_count *cuts; /* By name id. */
	const bool *is_of_runtime; /* By name id. */
	struct turns turns;
};

/* Reads the paths of one run. */
struct path_reader {
	const struct profile_names *ids;
	struct walker walker;
	uint8_t *owners; /* By frame. */
	VECTOR(uint32_t) path;
	struct path_sums sums;
	struct function_use {
		uint32_t frame; /* The last in which a path had it, plus one. */
		uint64_t nr_cut; /* The samples whose stack was cut before its caller. */
	} * uses; /* By name id. */
};

static bool walker__counts_in_a_row(struct walker *walker)
{
	for (size_t depth = 0; depth < walker->nr_counted; depth++)
		if (walker__entry(walker, depth) != NO_ENTRY)
			return true;
	return false;
}

static ALWAYS_INLINE void path_reader__add(struct path_reader *reader, uint32_t frame,
					   uint32_t mark)
{
	uint32_t name = reader->ids->frames[frame];

	/* A function that calls itself is one step. */
	if (reader->path.len && *vector__last(&reader->path) == name)
		return;
	vector__push(&reader->path, name | mark);
	reader->uses[name].frame = frame + 1;
}

static void path_reader__read(struct path_reader *reader)
{
	struct walker *walker = &reader->walker;
	uint8_t owner = OWNER_PROGRAM;

	walker__read_callers(walker);
	reader->path.len = 0;
	for (size_t depth = 0; depth <= walker->callers.len; depth++)
		owner = max(owner, reader->owners[walker__frame(walker, depth)]);
	for (size_t depth = 0; depth <= walker->callers.len; depth++) {
		uint32_t frame = walker__frame(walker, depth);

		/* What lies beyond a gap did not make this call. */
		if (frame == reader->ids->cut_frame)
			break;
		if (reader->owners[frame] != owner)
			continue;
		if (depth && !reader->path.len)
			path_reader__add(reader, walker__frame(walker, depth - 1), FOREIGN);
		path_reader__add(reader, frame, 0);
	}
	if (!reader->path.len)
		path_reader__add(reader, walker__frame(walker, 0), FOREIGN);
	if (walker__frame(walker, walker->callers.len) == reader->ids->cut_frame)
		reader->uses[*vector__last(&reader->path) & ~FOREIGN].nr_cut +=
			walker->sample->cost.samples;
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
static void paths__cut_alike(struct paths *paths, struct cut_count *cuts)
{
	struct path_sums sums = { 0 };
	bool any = false;

	vector__for_each(&paths->costs, own)
		for (size_t i = 0; i < own->len; i++)
			cuts[own->functions[i] & ~FOREIGN].all[paths__side_of(paths, own->run)] +=
				own->cost.samples;
	for (size_t name = 0; name < paths->result->names->all.len; name++)
		any |= cut_count__is_uneven(&cuts[name]);
	if (!any)
		return;
	vector__for_each(&paths->costs, own) {
		uint32_t len = 1;

		while (len < own->len &&
		       !cut_count__is_uneven(&cuts[own->functions[len - 1] & ~FOREIGN]))
			len++;
		own->len = len;
		if (cut_count__is_uneven(&cuts[own->functions[len - 1] & ~FOREIGN]))
			path_sums__add(&sums, *own, NULL);
		else
			path_sums__add_unique(&sums, own);
	}
	paths__replace_costs(paths, &sums);
}

static void path_collector__commit(struct path_collector *collector, struct path_reader *reader,
				   uint32_t run)
{
	const struct profile_names *ids = reader->ids;
	struct paths *paths = collector->paths;
	struct path_costs costs = path_sums__finish(&reader->sums);

	for (size_t frame = 0; frame < profile_names__nr_frames(ids); frame++) {
		uint32_t name = ids->frames[frame];

		if (reader->uses[name].frame != frame + 1)
			continue;
		paths->dsos[name] = ids->dsos[profile_names__frame(ids, frame)->key.dso];
		collector->cuts[name].cut[paths__side_of(paths, run)] += reader->uses[name].nr_cut;
	}
	if (!run) {
		paths->costs = costs;
		return;
	}
	vector__append(&paths->costs, costs.items, costs.len);
	vector__exit(&costs);
}

static void path_collector__add_run(size_t run, void *context)
{
	struct path_collector *collector = context;
	const struct paths *paths = collector->paths;
	const struct result *result = paths->result;
	size_t input = paths->contrast->runs.items[run].input;
	struct path_reader reader = {
		&result->names->profiles.items[input], walker__init(result, paths->table, input),
		.owners = names__find_owners(result->names, input, collector->is_of_runtime),
		.uses = xcalloc(result->names->all.len, sizeof(*reader.uses))
	};
	struct arena arena = { 0 };

	while (walker__step(&reader.walker)) {
		if (!walker__counts_in_a_row(&reader.walker))
			continue;
		path_reader__read(&reader);
		path_sums__add(&reader.sums,
			       (struct path_cost){ reader.path.items, reader.path.len, run,
						   .cost = reader.walker.sample->cost },
			       &arena);
	}
	paths->arenas[run] = arena;
	turns__wait(&collector->turns, run);
	path_collector__commit(collector, &reader, run);
	turns__pass(&collector->turns);
	walker__exit(&reader.walker);
	free(reader.owners);
	free(reader.uses);
	vector__exit(&reader.path);
}

struct paths paths__collect(const struct result *result, const struct table *table, size_t side)
{
	size_t nr_runs = table->contrasts[side].runs.len;
	struct paths paths = { result, table, &table->contrasts[side],
			       .arenas = xcalloc(nr_runs, sizeof(*paths.arenas)),
			       .dsos = xcalloc(result->names->all.len, sizeof(*paths.dsos)) };
	AUTO_FREE struct cut_count *cuts = xcalloc(result->names->all.len, sizeof(*cuts));
	AUTO_FREE bool *is_of_runtime = names__find_runtime_code(result->names);
	struct path_collector collector = { &paths, cuts, is_of_runtime, TURNS_INIT };

	parallel_for(nr_runs, result->opts->nr_threads, path_collector__add_run, &collector);
	paths__cut_alike(&paths, cuts);
	paths__charge_library_calls(&paths);
	return paths;
}

void paths__exit(struct paths *paths)
{
	for (size_t run = 0; paths->arenas && run < paths->contrast->runs.len; run++)
		arena__exit(&paths->arenas[run]);
	free(paths->arenas);
	vector__exit(&paths->costs);
	free(paths->dsos);
}
