// SPDX-License-Identifier: GPL-2.0
#include "annotate/rows.h"

#include "annotate/line-pairs.h"

enum { TAB_STOP = 8, MAX_SHOWN_BYTES = 1000 };
/* Lines without code are shown up to this far from one that has some. */
enum { CONTEXT_LINES = 20 };

struct row_builder {
	struct annotation *annotation;
	struct body *body;
	struct source_texts texts;
};

/* Some of one side's instructions, which may be reordered. */
struct span {
	struct instruction **items;
	size_t len;
};

/* The instructions that come down to one row. */
struct level {
	struct span spans[MAX_ANNOTATED_SIDES];
	unsigned int depth; /* Which of their places is looked at. */
	uint32_t parent;
};

static struct span span__take(struct span *span, size_t count)
{
	struct span taken = { span->items, count };

	if (count)
		*span = (struct span){ span->items + count, span->len - count };
	return taken;
}

/* Equal for passages that pair. A function's own file comes first, whatever it is called. */
static int line_place__cmp_role(const struct line_place *a, const struct line_place *b)
{
	int order = strcmp(a->function, b->function) ?: compare(!a->first_line, !b->first_line);

	if (order || a->first_line)
		return order;
	return compare(!*a->file, !*b->file) ?: strcmp(basename(a->file), basename(b->file));
}

static int line_place__cmp_passage(const struct line_place *a, const struct line_place *b)
{
	return line_place__cmp_role(a, b)	?:
		       strcmp(a->file, b->file) ?:
						  compare(a->first_line, b->first_line);
}

/* Those that have no place so deep come last. */
static int instruction__cmp(const void *left, const void *right, void *context)
{
	const struct instruction *a = *(struct instruction *const *)left;
	const struct instruction *b = *(struct instruction *const *)right;
	unsigned int depth = *(unsigned int *)context;

	if (a->nr_places <= depth || b->nr_places <= depth)
		return compare(a->nr_places <= depth, b->nr_places <= depth);
	return line_place__cmp_passage(&a->places[depth], &b->places[depth]) ?:
		       compare(a->places[depth].line, b->places[depth].line);
}

static bool level__has(const struct level *level, size_t side, size_t index)
{
	const struct span *span = &level->spans[side];

	return index < span->len && span->items[index]->nr_places > level->depth;
}

static const struct line_place *level__place(const struct level *level, size_t side, size_t index)
{
	return &level->spans[side].items[index]->places[level->depth];
}

/* The instructions of the first passage of a side. */
static size_t level__passage_size(const struct level *level, size_t side)
{
	size_t count = 0;

	while (level__has(level, side, count) &&
	       !line_place__cmp_passage(level__place(level, side, 0),
					level__place(level, side, count)))
		count++;
	return count;
}

/* Moves the next passage, and its partner if it has one, out of @level. */
static struct level level__take_passage(struct level *level)
{
	struct level taken = *level;
	int order = 0;

	if (level__has(level, 0, 0) && level__has(level, 1, 0))
		order = line_place__cmp_role(level__place(level, 0, 0), level__place(level, 1, 0));
	taken.spans[0] =
		span__take(&level->spans[0], order <= 0 ? level__passage_size(level, 0) : 0);
	taken.spans[1] =
		span__take(&level->spans[1], order >= 0 ? level__passage_size(level, 1) : 0);
	return taken;
}

/* How many instructions of a sorted passage stand before line @number. */
static size_t level__count_before(const struct level *level, size_t side, uint64_t number)
{
	size_t low = 0, high = level->spans[side].len;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (level__place(level, side, middle)->line < number)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static struct level level__at_line(const struct level *passage, const struct line_pair *pair)
{
	struct level line = *passage;

	for (size_t side = 0; side < MAX_ANNOTATED_SIDES; side++) {
		size_t before = level__count_before(passage, side, pair->numbers[side]);
		size_t through = level__count_before(passage, side, pair->numbers[side] + 1ULL);

		span__take(&line.spans[side], before);
		line.spans[side].len = through - before;
	}
	return line;
}

static const char *body__keep_line(struct body *body, const char *text)
{
	char shown[MAX_SHOWN_BYTES + TAB_STOP];
	size_t len = 0;

	for (; *text && len < MAX_SHOWN_BYTES; text++) {
		do
			shown[len++] = (char)(*text == '\t' ? ' ' : *text);
		while (*text == '\t' && len % TAB_STOP);
	}
	while (len && shown[len - 1] == ' ')
		len--;
	return pool__string(&body->strings, pool__add(&body->strings, shown, len));
}

static void row_builder__add_level(struct row_builder *builder, struct level level);

static void row_builder__add_line(struct row_builder *builder, struct level level,
				  const struct line_pair *pair, struct annotation_line line)
{
	struct body *body = builder->body;
	uint32_t row = body->rows.len;

	line.kind = LINE_SOURCE;
	line.edit = pair->edit;
	line.text = body__keep_line(body, pair->text ?: "");
	for (size_t side = 0; side < MAX_ANNOTATED_SIDES; side++) {
		line.sides[side].number = pair->numbers[side];
		vector__for_each(&level.spans[side], instruction) {
			cost__add(&line.sides[side].cost, &(*instruction)->cost);
			line.has_inlined |= (*instruction)->nr_places > level.depth + 1;
			(*instruction)->row = row;
		}
	}
	vector__push(&body->rows, { line, level.parent });
	level.parent = row;
	level.depth++;
	row_builder__add_level(builder, level);
}

static bool level__has_code_at(const struct level *passage, const struct line_pair *pair)
{
	struct level line = level__at_line(passage, pair);

	return line.spans[0].len || line.spans[1].len;
}

/* An inlined function shows only its lines that have code here. */
static void line_pairs__drop_remote(struct line_pairs *pairs, const struct level *passage)
{
	AUTO_FREE bool *near = xcalloc(pairs->len, sizeof(*near));
	size_t reach = passage->depth ? 0 : CONTEXT_LINES, kept = 0;

	for (size_t i = 0; i < pairs->len; i++)
		if (level__has_code_at(passage, &pairs->items[i]))
			for (size_t j = i - min(i, reach); j <= i + reach && j < pairs->len; j++)
				near[j] = true;
	for (size_t i = 0; i < pairs->len; i++)
		if (near[i])
			pairs->items[kept++] = pairs->items[i];
	pairs->len = kept;
}

static void row_builder__pair_lines(struct row_builder *builder, const struct level *level,
				    struct line_pairs *pairs)
{
	struct passage passages[MAX_ANNOTATED_SIDES] = { 0 };

	for (size_t side = 0; side < MAX_ANNOTATED_SIDES; side++) {
		vector__for_each(&level->spans[side], instruction) {
			passages[side].origin =
				&builder->body->origins.items[(*instruction)->origin];
			passages[side].place = &(*instruction)->places[level->depth];
			vector__push(&passages[side].numbers, passages[side].place->line);
		}
	}
	passages__pair(passages, &builder->texts, builder->annotation, pairs);
	line_pairs__drop_remote(pairs, level);
	for (size_t side = 0; side < MAX_ANNOTATED_SIDES; side++)
		vector__exit(&passages[side].numbers);
}

static void row_builder__add_passage(struct row_builder *builder, struct level level)
{
	const struct line_place *place = level__place(&level, level__has(&level, 1, 0), 0);
	struct body *body = builder->body;
	struct annotation_line line = { .kind = LINE_HEADING,
					.depth = level.depth,
					.file = *place->file ? place->file : NULL,
					.inlined = level.depth ? place->function : NULL,
					.target = NO_TARGET,
					.call.symbol = NO_NAME };
	AUTO_FREE char *title =
		xasprintf("%s%s%s", place->function, level.depth ? ", inlined: " : "",
			  line.file ?: "code without a line");
	struct line_pairs pairs = { 0 };

	line.text = body__keep(body, title);
	vector__push(&body->rows, { line, level.parent });
	level.parent = body->rows.len - 1;
	if (line.file) {
		builder->annotation->has_source = true;
		row_builder__pair_lines(builder, &level, &pairs);
	} else {
		vector__push(&pairs, { .text = "(no line)" });
	}
	vector__for_each(&pairs, pair)
		row_builder__add_line(builder, level__at_line(&level, pair), pair, line);
	vector__exit(&pairs);
}

static void row_builder__add_level(struct row_builder *builder, struct level level)
{
	for (size_t side = 0; side < MAX_ANNOTATED_SIDES; side++)
		vector__sort(&level.spans[side], instruction__cmp, &level.depth);
	while (level__has(&level, 0, 0) || level__has(&level, 1, 0))
		row_builder__add_passage(builder, level__take_passage(&level));
}

void annotation__add_rows(struct annotation *annotation, const struct annotate_opts *opts)
{
	struct body *body = annotation->body;
	struct row_builder builder = { annotation, body, { .opts = opts } };
	VECTOR(struct instruction *) sides[MAX_ANNOTATED_SIDES] = { 0 };
	struct level all = { .parent = NO_ROW };

	vector__for_each(&body->instructions, instruction)
		vector__push(&sides[body__side_of(body, instruction)], instruction);
	for (size_t side = 0; side < MAX_ANNOTATED_SIDES; side++)
		all.spans[side] = (struct span){ sides[side].items, sides[side].len };
	row_builder__add_level(&builder, all);
	for (size_t side = 0; side < MAX_ANNOTATED_SIDES; side++)
		vector__exit(&sides[side]);
	source_texts__exit(&builder.texts);
}
