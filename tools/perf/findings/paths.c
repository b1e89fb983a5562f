// SPDX-License-Identifier: GPL-2.0
#include "findings/paths.h"

#include "calltree/walker.h"
#include "findings/own-code.h"

struct path_reader {
	struct paths *paths;
	const struct profile_names *ids;
	struct walker walker;
	uint8_t *owners; /* By frame. */
	VECTOR(uint32_t) path;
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

static void paths__add_run(struct paths *paths, uint32_t run)
{
	const struct result *result = paths->result;
	size_t input = paths->contrast->runs.items[run].input;
	struct path_reader reader = { paths, &result->names->profiles.items[input],
				      walker__init(result, paths->table, input),
				      .owners = names__find_owners(result->names, input) };

	while (walker__step(&reader.walker)) {
		if (!walker__counts_in_a_row(&reader.walker))
			continue;

		struct path_cost_key key = { path_reader__read(&reader), run };

		cost__add(&hashmap__findnew(&paths->costs, &key)->cost,
			  &reader.walker.sample->cost);
	}
	walker__exit(&reader.walker);
	free(reader.owners);
	vector__exit(&reader.path);
}

struct paths paths__collect(const struct result *result, const struct table *table, size_t side)
{
	struct paths paths = { result, table, &table->contrasts[side],
			       .dsos = xcalloc(result->names->all.len, sizeof(*paths.dsos)) };

	for (uint32_t run = 0; run < paths.contrast->runs.len; run++)
		paths__add_run(&paths, run);
	return paths;
}

void paths__exit(struct paths *paths)
{
	pool__exit(&paths->functions);
	hashmap__exit(&paths->costs);
	free(paths->dsos);
}
