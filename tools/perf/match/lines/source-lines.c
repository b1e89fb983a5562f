// SPDX-License-Identifier: GPL-2.0
#include "match/lines/source-lines.h"

#include "match/lines/builds.h"
#include "match/lines/function-text.h"
#include "match/lines/source-files.h"

#define NONE UINT32_MAX

/* Lines that could not be paired are worth a warning from this share of a profile's samples. */
static const double WARNED_SHARE = 0.01;

struct file_line {
	uint32_t file; /* A name id. */
	uint32_t line;
	uint32_t function; /* Only for a block whose first line is unknown: its name's text. */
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
	uint32_t version; /* The position of its latest, plus one. */
};

/* A block as one build has it. The runs of a build share one. */
struct block_version {
	struct function_text function;
	const char *path;
	const struct frame *frame; /* Any that is in it. */
	uint32_t next; /* The version of the block that came before, plus one. */
};

struct function_start {
	struct function_in_file {
		uint32_t text, file;
	} key;
	uint32_t
		value; /* A start or a block, plus one. NONE if there are several, as of lambdas. */
};

struct version_line {
	struct version_line_key {
		uint32_t version, line;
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
	VECTOR(struct block_version) versions;
	VECTOR(struct line_row) rows;
	HASHMAP(struct link) rows_by_place;
	HASHMAP(struct version_line) rows_by_version;
	struct source_texts texts;
	struct builds *builds;
};

/* A line as one function has it. */
struct line_use {
	uint32_t line, start; /* Positions in its side. The first is NONE if there is no line. */
	uint32_t file, name; /* Name ids. The first is NONE if there is no file either. */
	uint32_t path; /* Among the profile's strings. */
	uint32_t frame; /* Any that has it. */
	uint64_t samples;
	uint64_t shape; /* Its function's, if the profile has stored it. */
};

/* One profile's part. */
struct side {
	const struct profile_names *ids;
	const uint32_t *files;
	HASHMAP(struct link) starts; /* To blocks. */
	HASHMAP(struct link) lines; /* To rows. */
	HASHMAP(struct function_start) functions;
	struct line_use *uses; /* By source locations id, and after those by host. */
	uint64_t samples,
		doubtful_samples; /* In all, and in blocks whose lines could not be paired. */
	const char *doubtful_path;
};

/* The uses of one block, in the order of their lines. */
struct use_span {
	struct line_use **items;
	size_t len;
};

static size_t count_uses(const struct profile_names *ids)
{
	return pool__count(&ids->profile->source_locations) + ids->hosts.len;
}

static void function_start__set(struct function_start *start, uint32_t value)
{
	start->value = !start->value || start->value == value ? value : NONE;
}

/* The position of the start of the profile's function @index, which is defined in @file. */
static uint32_t side__add_function(struct side *side, const struct names *names, uint32_t index,
				   uint32_t file)
{
	uint32_t first_line = side->ids->profile->functions.items[index].first_line;
	struct function_in_file key = { names__get(names, side->ids->functions[index])->key.text,
					file };
	struct file_line start = { file, first_line, first_line ? 0 : key.text };
	uint32_t position = hashmap__id(&side->starts, &start);

	function_start__set(hashmap__findnew(&side->functions, &key), position + 1);
	return position;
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
		use->path = file;
		use->line = hashmap__id(
			&side->lines,
			&((struct file_line){ .file = use->file, .line = location->line }));

		struct file_line elsewhere = { .file = use->file };

		if (names->opts->match == MATCH_EXACT) {
			use->start = hashmap__id(&side->starts, &elsewhere);
		} else if (function->file != file || location->line < function->first_line) {
			/* What a function has outside its own text is a block of its own. */
			elsewhere.function =
				names__get(names, side->ids->functions[location->function])
					->key.text;
			use->start = hashmap__id(&side->starts, &elsewhere);
		} else {
			if (!starts[location->function])
				starts[location->function] =
					side__add_function(side, names, location->function,
							   use->file) +
					1;
			use->start = starts[location->function] - 1;
			use->shape = function->shape;
		}
	}
}

static struct line_use *side__use_of(const struct side *side, size_t frame)
{
	const struct profile *profile = side->ids->profile;

	if (frame < profile->frames.len)
		return &side->uses[profile->frames.items[frame].source_locations];
	return &side->uses[pool__count(&profile->source_locations) + frame - profile->frames.len];
}

static void side__weigh(struct side *side)
{
	const struct profile *profile = side->ids->profile;

	for (size_t i = 0; i < profile_names__nr_frames(side->ids); i++)
		side__use_of(side, i)->frame = i;
	vector__for_each(&profile->samples, sample) {
		/* Only without a line table do the samples of calls have anything to tell. */
		struct stack callers =
			profile__stack(profile, profile->is_named ? sample->key.callers : 0);

		side->samples += sample->cost.samples;
		side__use_of(side, sample->key.frame)->samples += sample->cost.samples;
		for (size_t i = 0; i < callers.len; i++)
			side__use_of(side, stack__at(callers, i))->samples += sample->cost.samples;
	}
}

static struct link *side__start_of(const struct side *side, const struct function_start *function)
{
	return &side->starts.items[function->value - 1];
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

		struct file_line moved = { file, start->key.line + shift, start->key.function };
		const struct link *known = hashmap__find(&pairer->blocks_by_start, &moved);

		if (known)
			pairer__claim_block(pairer, start, known->target);
		if (start->target && start->key.line &&
		    pairer->blocks.items[start->target - 1].start.line)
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
		vector__push(&pairer->blocks, { start->key, .claimed = pairer->round });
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

static void pairer__locate(struct pairer *pairer, struct block_version *version)
{
	struct function_text *function = &version->function;
	const struct profile *profile = function->profile;
	const struct source_text *file =
		source_texts__find(&pairer->texts, version->path, profile->symbols.symfs, 0);

	function_text__locate(function, file,
			      file->problem ? 0 :
					      builds__time(pairer->builds, profile, function->dso));
}

static void pairer__read_shape(struct pairer *pairer, struct block_version *version)
{
	struct function_text *function = &version->function;

	if (!function->shape)
		function->shape = builds__shape(pairer->builds, function->profile, version->frame,
						version->path, function->first_line);
}

/* Returns what function_texts__pair_by_text() does. Line tables are read only if it fails. */
static uint32_t *pairer__align(struct pairer *pairer, struct block_version *old,
			       struct block_version *new)
{
	uint32_t *partners;

	pairer__locate(pairer, old);
	pairer__locate(pairer, new);
	partners = function_texts__pair_by_text(&old->function, &new->function);
	if (partners)
		return partners;
	pairer__read_shape(pairer, old);
	pairer__read_shape(pairer, new);
	return function_texts__pair_by_offset(&old->function, &new->function);
}

static struct link *side__line(const struct side *side, const struct line_use *use)
{
	return &side->lines.items[use->line];
}

/* Gives @line the row that @version has at @number, if there is one. */
static void pairer__follow(struct pairer *pairer, struct link *line, uint32_t version,
			   uint32_t number)
{
	const struct version_line *known = hashmap__find(
		&pairer->rows_by_version, &((struct version_line_key){ version, number }));

	if (known)
		pairer__claim_row(pairer, line, known->row);
}

/* Pairs the lines of @uses, which make up @own, with those of @version. False if it cannot tell. */
static bool pairer__follow_edit(struct pairer *pairer, struct side *side, struct use_span uses,
				struct block_version *own, uint32_t version)
{
	struct block_version *newer = &pairer->versions.items[version - 1];
	AUTO_FREE uint32_t *partners = pairer__align(pairer, own, newer);

	if (!partners)
		return false;

	uint32_t first = own->function.first;
	AUTO_FREE uint32_t *numbers = xcalloc(own->function.last - first + 1, sizeof(*numbers));

	vector__for_each(&newer->function.lines, line)
		if (partners[line->number - newer->function.first])
			numbers[partners[line->number - newer->function.first] - first] =
				line->number;
	vector__for_each(&uses, use) {
		struct link *line = side__line(side, *use);

		pairer__follow(pairer, line, version, numbers[line->key.line - first]);
	}
	return true;
}

static struct block_version side__version(const struct side *side, struct use_span uses)
{
	const struct profile *profile = side->ids->profile;
	const struct line_use *any = uses.items[0];
	const struct frame *frame = profile_names__frame(side->ids, any->frame);
	struct block_version version = {
		.function = { profile, &profile->dsos.items[frame->key.dso],
			      .first_line = side->starts.items[any->start].key.line,
			      .shape = any->shape },
		.path = profile__string(profile, any->path),
		.frame = frame,
	};

	vector__for_each(&uses, use)
		function_text__add_line(&version.function, side__line(side, *use)->key.line,
					(*use)->samples);
	return version;
}

/* Pairs one block's lines with those of its newer versions. Returns the version that it is. */
static uint32_t pairer__pair_block(struct pairer *pairer, struct side *side, struct use_span uses)
{
	struct block *block =
		&pairer->blocks.items[side->starts.items[uses.items[0]->start].target - 1];
	struct block_version own = side__version(side, uses);
	bool is_doubtful = block->version;
	uint32_t same = 0;

	vector__reserve(&pairer->versions, 1);
	for (uint32_t i = block->version; i; i = pairer->versions.items[i - 1].next) {
		if (pairer->names->opts->match == MATCH_EXACT ||
		    function_texts__are_of_one_build(&own.function,
						     &pairer->versions.items[i - 1].function)) {
			same = i;
			vector__for_each(&uses, use)
				pairer__follow(pairer, side__line(side, *use), i,
					       side__line(side, *use)->key.line);
		} else if (pairer__follow_edit(pairer, side, uses, &own, i)) {
			is_doubtful = false;
		}
	}
	if (same) {
		function_text__merge(&pairer->versions.items[same - 1].function, &own.function);
		vector__exit(&own.function.lines);
		return same;
	}
	if (is_doubtful) {
		vector__for_each(&uses, use)
			side->doubtful_samples += (*use)->samples;
		side->doubtful_path = side->doubtful_path ?: own.path;
	}
	own.next = block->version;
	vector__push(&pairer->versions, own);
	return block->version = pairer->versions.len;
}

/* By block and line. Blocks that have a first line are surer, so they claim their rows first. */
static int line_use__cmp(const void *left, const void *right, void *context)
{
	const struct line_use *a = *(struct line_use *const *)left;
	const struct line_use *b = *(struct line_use *const *)right;
	const struct side *side = context;

	if (a->start == b->start)
		return compare(side__line(side, a)->key.line, side__line(side, b)->key.line);
	return compare(!side->starts.items[a->start].key.line, !side->starts.items[b->start].key.line) ?:
		       compare(a->start, b->start);
}

/* A line may be in two blocks, as that of a lambda is. Either will pair it. */
static void pairer__pair_lines(struct pairer *pairer, struct side *side)
{
	AUTO_FREE uint32_t *versions = xcalloc(side->starts.len, sizeof(*versions));
	const struct line_use *end = side->uses + count_uses(side->ids);
	VECTOR(struct line_use *) sorted = { 0 };

	for (struct line_use *use = side->uses; use != end; use++)
		if (use->line != NONE)
			vector__push(&sorted, use);
	vector__sort(&sorted, line_use__cmp, side);
	for (size_t first = 0, next = 0; first < sorted.len; first = next) {
		uint32_t start = sorted.items[first]->start;

		while (next < sorted.len && sorted.items[next]->start == start)
			next++;
		versions[start] = pairer__pair_block(
			pairer, side, (struct use_span){ &sorted.items[first], next - first });
	}
	vector__exit(&sorted);
	for (struct line_use *use = side->uses; use != end; use++) {
		if (use->line == NONE)
			continue;

		struct link *line = side__line(side, use);
		struct version_line_key key = { versions[use->start], line->key.line };

		line->target = line->target ?: pairer__add_row(pairer, side, line->key);
		use->name = pairer->rows.items[line->target - 1].name;
		if (side->ids != pairer->names->profiles.items)
			hashmap__findnew(&pairer->rows_by_version, &key)->row = line->target;
	}
}

static void side__warn(const struct side *side, struct strlist *warnings)
{
	if ((double)side->doubtful_samples > WARNED_SHARE * (double)side->samples)
		strlist__printf(
			warnings,
			"%s: the lines of some functions are left unpaired: they may have been "
			"edited, and the source of one build (such as %s) is missing or has changed "
			"since. Build each version in a folder of its own, and keep both",
			side->ids->profile->path, side->doubtful_path);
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
	ids->srclines = xcalloc(profile_names__nr_frames(ids), sizeof(*ids->srclines));
	ids->srcfiles = xcalloc(profile_names__nr_frames(ids), sizeof(*ids->srcfiles));
	for (size_t i = 0; i < profile_names__nr_frames(ids); i++) {
		const struct line_use *use = side__use_of(side, i);

		ids->srcfiles[i] = use->file != NONE ? use->file :
						       names__stand_in(pairer->names, NAME_SRCFILE,
								       ids->frames[i]);
		ids->srclines[i] = use->line != NONE ? use->name :
						       names__stand_in(pairer->names, NAME_SRCLINE,
								       ids->frames[i]);
	}
}

static void pairer__add_profile(struct pairer *pairer, struct profile_names *ids,
				const uint32_t *files, struct strlist *warnings)
{
	AUTO_FREE struct line_use *uses = xcalloc(count_uses(ids), sizeof(*uses));
	struct side side = { .ids = ids, .files = files, .uses = uses };

	pairer->round++;
	side__collect(&side, pairer->names);
	side__weigh(&side);
	vector__reserve(&pairer->blocks, side.starts.len);
	vector__reserve(&pairer->rows, side.lines.len);
	pairer__pair_blocks(pairer, &side);
	pairer__pair_lines(pairer, &side);
	pairer__name_frames(pairer, &side, ids);
	side__warn(&side, warnings);
	hashmap__exit(&side.starts);
	hashmap__exit(&side.lines);
	hashmap__exit(&side.functions);
}

void names__add_sources(struct names *names, struct strlist *warnings)
{
	AUTO_FREE uint32_t **files = names__of_source_files(names);
	struct pairer pairer = { .names = names, .builds = builds__new(names->files) };

	for (size_t i = names->profiles.len; i--;) {
		pairer__add_profile(&pairer, &names->profiles.items[i], files[i], warnings);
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
	hashmap__exit(&pairer.rows_by_version);
	vector__for_each(&pairer.versions, version)
		vector__exit(&version->function.lines);
	vector__exit(&pairer.versions);
	source_texts__exit(&pairer.texts);
	builds__delete(pairer.builds);
}
