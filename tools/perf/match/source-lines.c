// SPDX-License-Identifier: GPL-2.0
#include "match/source-lines.h"

#include "match/source-files.h"

#define NONE UINT32_MAX

struct file_line {
	uint32_t file; /* A name id. */
	uint32_t line;
};

/* From a file and line to the block that starts there, or to the line's row. */
struct link {
	struct file_line key;
	uint32_t target; /* Its position plus one; 0 until it is known. */
};

/* Instances of a template and inlined copies are many functions, but one block. */
struct block {
	struct file_line start; /* In the newest profile that has it. */
	uint32_t claimed; /* The last round in which a profile had it. */
};

struct function_start {
	struct function_in_file {
		uint32_t text, file;
	} key;
	uint32_t value; /* A line or a block. NONE if there are several, as there are lambdas. */
};

struct anchor {
	struct anchor_key {
		uint32_t block, distance;
	} key;
	uint32_t row;
};

struct line_row {
	uint32_t name, line;
	uint32_t claimed;
};

/* Profiles are taken from the newest to the oldest, one in each round. */
struct pairer {
	struct names *names;
	uint32_t round;
	VECTOR(struct block) blocks;
	HASHMAP(struct link) blocks_by_start;
	HASHMAP(struct function_start) blocks_by_function;
	VECTOR(struct line_row) rows;
	HASHMAP(struct link) rows_by_place;
	HASHMAP(struct anchor) anchors;
};

/* A line as one function has it. */
struct line_use {
	uint32_t line, start; /* Positions in its side. The first is NONE if there is no line. */
	uint32_t file, name; /* Name ids. The first is NONE if there is no file either. */
};

/* One profile's part. */
struct side {
	const struct profile_names *ids;
	const uint32_t *files;
	HASHMAP(struct link) starts; /* To blocks. */
	HASHMAP(struct link) lines; /* To rows. */
	HASHMAP(struct function_start) functions;
	struct line_use *uses; /* By source locations id, and after those by host. */
};

static size_t count_uses(const struct profile_names *ids)
{
	return pool__count(&ids->profile->source_locations) + ids->hosts.len;
}

static void function_start__set(struct function_start *start, uint32_t value)
{
	start->value = !start->value || start->value == value ? value : NONE;
}

/* The position of the start of the profile's function @index, which has a first line. */
static uint32_t side__add_function(struct side *side, const struct names *names, uint32_t index)
{
	const struct function *function = &side->ids->profile->functions.items[index];
	struct file_line start = { side->files[function->file], function->first_line };
	struct function_in_file key = { names__get(names, side->ids->functions[index])->key.text,
					start.file };

	function_start__set(hashmap__findnew(&side->functions, &key), start.line);
	return hashmap__id(&side->starts, &start);
}

static void side__collect(struct side *side, const struct names *names)
{
	const struct profile *profile = side->ids->profile;
	AUTO_FREE uint32_t *starts =
		xcalloc(profile->functions.len, sizeof(*starts)); /* Plus one. */

	side->uses[0] = (struct line_use){ .line = NONE, .file = NONE };
	for (uint32_t id = 1; id < count_uses(side->ids); id++) {
		size_t nr_own = pool__count(&profile->source_locations);
		const struct source_location *location =
			id < nr_own ? pool__data(&profile->source_locations, id) :
				      side->ids->hosts.items[id - nr_own].location;
		const struct function *function = &profile->functions.items[location->function];
		uint32_t file = profile__file_of(profile, location);
		struct line_use *use = &side->uses[id];

		*use = (struct line_use){ .line = NONE, .file = file ? side->files[file] : NONE };
		if (!location->file || !location->line)
			continue;
		use->line = hashmap__id(&side->lines,
					&((struct file_line){ use->file, location->line }));
		/* A line from another file than its function counts from the top of that file. */
		if (names->opts->match == MATCH_EXACT || function->file != file ||
		    !function->first_line) {
			use->start =
				hashmap__id(&side->starts, &((struct file_line){ use->file, 0 }));
			continue;
		}
		if (!starts[location->function])
			starts[location->function] =
				side__add_function(side, names, location->function) + 1;
		use->start = starts[location->function] - 1;
	}
}

static struct link *side__start_of(const struct side *side, const struct function_start *function)
{
	return hashmap__find(&side->starts,
			     &((struct file_line){ function->key.file, function->value }));
}

static void pairer__claim_block(struct pairer *pairer, struct link *start, uint32_t block)
{
	if (start->target || pairer->blocks.items[block - 1].claimed == pairer->round)
		return;
	pairer->blocks.items[block - 1].claimed = pairer->round;
	start->target = block;
}

static int link__cmp(const void *left, const void *right, void *unused)
{
	const struct file_line *a = &(*(struct link *const *)left)->key;
	const struct file_line *b = &(*(struct link *const *)right)->key;

	return compare(a->file, b->file) ?: compare(a->line, b->line);
}

/* A block that its name did not pair may have moved just as far as the paired one above it. */
static void pairer__pair_by_position(struct pairer *pairer, struct side *side)
{
	VECTOR(struct link *) sorted = { 0 };
	uint32_t file = NONE, shift = 0;

	vector__for_each(&side->starts, start)
		vector__push(&sorted, start);
	vector__sort(&sorted, link__cmp, NULL);
	vector__for_each(&sorted, each) {
		struct link *start = *each;

		if (start->key.file != file)
			shift = 0;
		file = start->key.file;

		struct file_line moved = { file, start->key.line + shift };
		const struct link *known = hashmap__find(&pairer->blocks_by_start, &moved);

		if (known)
			pairer__claim_block(pairer, start, known->target);
		if (start->target)
			shift = pairer->blocks.items[start->target - 1].start.line -
				start->key.line;
	}
	vector__exit(&sorted);
}

static void pairer__pair_blocks(struct pairer *pairer, struct side *side)
{
	vector__for_each(&side->functions, function) {
		const struct function_start *known =
			hashmap__find(&pairer->blocks_by_function, &function->key);

		if (known && known->value != NONE && function->value != NONE)
			pairer__claim_block(pairer, side__start_of(side, function), known->value);
	}
	pairer__pair_by_position(pairer, side);

	vector__for_each(&side->starts, start) {
		struct link *known;

		if (start->target)
			continue;
		vector__push(&pairer->blocks, { start->key, pairer->round });
		start->target = pairer->blocks.len;
		known = hashmap__findnew(&pairer->blocks_by_start, &start->key);
		known->target = known->target ?: start->target;
	}
	vector__for_each(&side->functions, function)
		function_start__set(
			hashmap__findnew(&pairer->blocks_by_function, &function->key),
			function->value == NONE ? NONE : side__start_of(side, function)->target);
}

/* Other code may stand on this line in a newer profile, and two rows must not read the same. */
static uint32_t pairer__add_row(struct pairer *pairer, const struct side *side,
				struct file_line place)
{
	struct names *names = pairer->names;
	struct link *link = hashmap__findnew(&pairer->rows_by_place, &place);
	const char *file = names__get(names, place.file)->text;
	struct name_key key = { .kind = NAME_SRCLINE, .number = (int32_t)place.line };

	if (link->target)
		key.text = pool__printf(&names->strings, "[input %td] %s:%u",
					side->ids - names->profiles.items, file, place.line);
	else
		key.text = pool__printf(&names->strings, "%s:%u", file, place.line);
	vector__push(&pairer->rows, { names__add(names, key), place.line, pairer->round });
	link->target = pairer->rows.len;
	return link->target;
}

static void pairer__claim_row(struct pairer *pairer, struct link *line, uint32_t number)
{
	struct line_row *row = &pairer->rows.items[number - 1];

	if (line->target || row->claimed == pairer->round)
		return;
	row->claimed = pairer->round;
	line->target = number;
	pairer->names->all.items[row->name].old_line =
		line->key.line == row->line ? 0 : line->key.line;
}

static struct anchor_key side__anchor(const struct side *side, const struct line_use *use)
{
	const struct link *start = &side->starts.items[use->start];

	return (struct anchor_key){ start->target,
				    side->lines.items[use->line].key.line - start->key.line };
}

/* A line may be in two blocks, as that of a lambda is. Either will pair it. */
static void pairer__pair_lines(struct pairer *pairer, struct side *side)
{
	const struct line_use *end = side->uses + count_uses(side->ids);

	for (const struct line_use *use = side->uses; use != end; use++) {
		if (use->line == NONE)
			continue;

		struct anchor_key key = side__anchor(side, use);
		const struct anchor *anchor = hashmap__find(&pairer->anchors, &key);

		if (anchor)
			pairer__claim_row(pairer, &side->lines.items[use->line], anchor->row);
	}
	for (struct line_use *use = side->uses; use != end; use++) {
		if (use->line == NONE)
			continue;

		struct link *line = &side->lines.items[use->line];

		line->target = line->target ?: pairer__add_row(pairer, side, line->key);
		use->name = pairer->rows.items[line->target - 1].name;
		if (side->ids != pairer->names->profiles.items) {
			struct anchor_key key = side__anchor(side, use);
			struct anchor *anchor = hashmap__findnew(&pairer->anchors, &key);

			anchor->row = anchor->row ?: line->target;
		}
	}
}

/* Code without a line or a file goes by its function. */
static uint32_t names__stand_in(struct names *names, enum name_kind kind, uint32_t symbol)
{
	struct name_key key = names__get(names, symbol)->key;

	key.kind = kind;
	key.number = 0;
	return names__add(names, key);
}

static void pairer__name_frames(struct pairer *pairer, const struct side *side,
				struct profile_names *ids)
{
	const struct profile *profile = ids->profile;

	ids->srclines = xcalloc(profile_names__nr_frames(ids), sizeof(*ids->srclines));
	ids->srcfiles = xcalloc(profile_names__nr_frames(ids), sizeof(*ids->srcfiles));
	for (size_t i = 0; i < profile_names__nr_frames(ids); i++) {
		size_t nr_own = profile->frames.len;
		size_t first_host = pool__count(&profile->source_locations);
		size_t id = i < nr_own ? profile->frames.items[i].source_locations :
					 first_host + i - nr_own;
		const struct line_use *use = &side->uses[id];

		ids->srcfiles[i] = use->file != NONE ? use->file :
						       names__stand_in(pairer->names, NAME_SRCFILE,
								       ids->frames[i]);
		ids->srclines[i] = use->line != NONE ? use->name :
						       names__stand_in(pairer->names, NAME_SRCLINE,
								       ids->frames[i]);
	}
}

static void pairer__add_profile(struct pairer *pairer, struct profile_names *ids,
				const uint32_t *files)
{
	AUTO_FREE struct line_use *uses = xcalloc(count_uses(ids), sizeof(*uses));
	struct side side = { .ids = ids, .files = files, .uses = uses };

	pairer->round++;
	side__collect(&side, pairer->names);
	vector__reserve(&pairer->blocks, side.starts.len);
	vector__reserve(&pairer->rows, side.lines.len);
	pairer__pair_blocks(pairer, &side);
	pairer__pair_lines(pairer, &side);
	pairer__name_frames(pairer, &side, ids);
	hashmap__exit(&side.starts);
	hashmap__exit(&side.lines);
	hashmap__exit(&side.functions);
}

void names__add_sources(struct names *names)
{
	AUTO_FREE uint32_t **files = names__of_source_files(names);
	struct pairer pairer = { .names = names };

	for (size_t i = names->profiles.len; i--;) {
		pairer__add_profile(&pairer, &names->profiles.items[i], files[i]);
		free(files[i]);
	}
	vector__for_each(&pairer.rows, row) {
		struct name *name = &names->all.items[row->name];

		if (name->old_line)
			name->label = pool__string(&names->strings,
						   pool__printf(&names->strings, "%s (was %u)",
								name->text, name->old_line));
	}
	vector__exit(&pairer.blocks);
	vector__exit(&pairer.rows);
	hashmap__exit(&pairer.blocks_by_start);
	hashmap__exit(&pairer.blocks_by_function);
	hashmap__exit(&pairer.rows_by_place);
	hashmap__exit(&pairer.anchors);
}
