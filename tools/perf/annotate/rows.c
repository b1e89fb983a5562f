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
struct instruction_span {
	struct instruction **items;
	size_t len;
};

/* The instructions whose cost is summed in one row. */
struct row_group {
	struct instruction_span spans[MAX_ANNOTATED_SIDES];
	unsigned int depth; /* Which of their locations is looked at. */
	uint32_t parent;
};

static struct instruction_span instruction_span__take(struct instruction_span *span, size_t count)
{
	struct instruction_span taken = { span->items, count };

	if (count)
		*span = (struct instruction_span){ span->items + count, span->len - count };
	return taken;
}

/* Equal for fragments that pair. A function's own file comes first, whatever it is called. */
static int inline_location__cmp_role(const struct inline_location *a,
				     const struct inline_location *b)
{
	int order = strcmp(a->function, b->function) ?: compare(!a->first_line, !b->first_line);

	if (order || a->first_line)
		return order;
	return compare(!*a->file, !*b->file) ?: strcmp(basename(a->file), basename(b->file));
}

static int inline_location__cmp_fragment(const struct inline_location *a,
					 const struct inline_location *b)
{
	int order = inline_location__cmp_role(a, b) ?: strcmp(a->file, b->file);

	return order ?: compare(a->first_line, b->first_line);
}

/* Instructions that are not inlined this deeply come last. */
static int instruction__cmp(const void *left, const void *right, void *context)
{
	const struct instruction *a = *(struct instruction *const *)left;
	const struct instruction *b = *(struct instruction *const *)right;
	unsigned int depth = *(unsigned int *)context;

	if (a->nr_locations <= depth || b->nr_locations <= depth)
		return compare(a->nr_locations <= depth, b->nr_locations <= depth);

	int order = inline_location__cmp_fragment(&a->locations[depth], &b->locations[depth]);

	return order ?: compare(a->locations[depth].line, b->locations[depth].line);
}

static bool row_group__has(const struct row_group *group, size_t side, size_t index)
{
	const struct instruction_span *span = &group->spans[side];

	return index < span->len && span->items[index]->nr_locations > group->depth;
}

static const struct inline_location *row_group__location(const struct row_group *group, size_t side,
							 size_t index)
{
	return &group->spans[side].items[index]->locations[group->depth];
}

/* The number of instructions in the first fragment of a side. */
static size_t row_group__fragment_size(const struct row_group *group, size_t side)
{
	size_t count = 0;

	while (row_group__has(group, side, count) &&
	       !inline_location__cmp_fragment(row_group__location(group, side, 0),
					      row_group__location(group, side, count)))
		count++;
	return count;
}

/* Moves the next fragment, and its partner if it has one, out of @group. */
static struct row_group row_group__take_fragment(struct row_group *group)
{
	struct row_group taken = *group;
	int order = 0;

	if (row_group__has(group, 0, 0) && row_group__has(group, 1, 0))
		order = inline_location__cmp_role(row_group__location(group, 0, 0),
						  row_group__location(group, 1, 0));
	taken.spans[0] = instruction_span__take(
		&group->spans[0], order <= 0 ? row_group__fragment_size(group, 0) : 0);
	taken.spans[1] = instruction_span__take(
		&group->spans[1], order >= 0 ? row_group__fragment_size(group, 1) : 0);
	return taken;
}

/* How many instructions of a sorted fragment stand before line @number. */
static size_t row_group__count_before(const struct row_group *group, size_t side, uint64_t number)
{
	size_t low = 0, high = group->spans[side].len;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (row_group__location(group, side, middle)->line < number)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static struct row_group row_group__at_line(const struct row_group *fragment,
					   const struct line_pair *pair)
{
	struct row_group line = *fragment;

	for (size_t side = 0; side < MAX_ANNOTATED_SIDES; side++) {
		size_t before = row_group__count_before(fragment, side, pair->numbers[side]);
		size_t through =
			row_group__count_before(fragment, side, pair->numbers[side] + 1ULL);

		instruction_span__take(&line.spans[side], before);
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

static void row_builder__add_group(struct row_builder *builder, struct row_group group);

static void row_builder__add_line(struct row_builder *builder, struct row_group group,
				  const struct line_pair *pair, struct annotation_line line)
{
	struct body *body = builder->body;
	uint32_t row = body->rows.len;

	line.kind = LINE_SOURCE;
	line.edit = pair->edit;
	line.text = body__keep_line(body, pair->text ?: "");
	for (size_t side = 0; side < MAX_ANNOTATED_SIDES; side++) {
		line.sides[side].number = pair->numbers[side];
		vector__for_each(&group.spans[side], instruction) {
			cost__add(&line.sides[side].cost, &(*instruction)->cost);
			line.has_inlined |= (*instruction)->nr_locations > group.depth + 1;
			(*instruction)->row = row;
		}
	}
	vector__push(&body->rows, { line, group.parent });
	group.parent = row;
	group.depth++;
	row_builder__add_group(builder, group);
}

static bool row_group__has_code_at(const struct row_group *fragment, const struct line_pair *pair)
{
	struct row_group line = row_group__at_line(fragment, pair);

	return line.spans[0].len || line.spans[1].len;
}

/* Of any text but the function's own, only the lines that have code here are shown. */
static void line_pairs__drop_remote(struct line_pairs *pairs, const struct row_group *fragment)
{
	AUTO_FREE bool *near = xcalloc(pairs->len, sizeof(*near));
	const struct inline_location *location =
		row_group__location(fragment, row_group__has(fragment, 1, 0), 0);
	size_t context = fragment->depth || location->is_stray ? 0 : CONTEXT_LINES, kept = 0;

	for (size_t i = 0; i < pairs->len; i++)
		if (row_group__has_code_at(fragment, &pairs->items[i]))
			for (size_t j = i - min(i, context); j <= i + context && j < pairs->len;
			     j++)
				near[j] = true;
	for (size_t i = 0; i < pairs->len; i++)
		if (near[i])
			pairs->items[kept++] = pairs->items[i];
	pairs->len = kept;
}

static void row_builder__pair_lines(struct row_builder *builder, const struct row_group *group,
				    struct line_pairs *pairs)
{
	struct source_fragment fragments[MAX_ANNOTATED_SIDES] = { 0 };

	for (size_t side = 0; side < MAX_ANNOTATED_SIDES; side++) {
		vector__for_each(&group->spans[side], instruction) {
			fragments[side].origin =
				&builder->body->origins.items[(*instruction)->origin];
			fragments[side].location = &(*instruction)->locations[group->depth];
			function_text__add_line(&fragments[side].function,
						fragments[side].location->line,
						(*instruction)->cost.samples);
		}
	}
	source_fragments__pair(fragments, &builder->texts, builder->annotation, pairs);
	line_pairs__drop_remote(pairs, group);
	for (size_t side = 0; side < MAX_ANNOTATED_SIDES; side++)
		vector__exit(&fragments[side].function.lines);
}

static void row_builder__add_fragment(struct row_builder *builder, struct row_group group)
{
	const struct inline_location *location =
		row_group__location(&group, row_group__has(&group, 1, 0), 0);
	struct body *body = builder->body;
	struct annotation_line line = { .kind = LINE_HEADING,
					.depth = group.depth,
					.file = *location->file ? location->file : NULL,
					.inlined = group.depth ? location->function : NULL,
					.target = NO_TARGET,
					.call.symbol = NO_NAME };
	AUTO_FREE char *title =
		xasprintf("%s%s%s", location->function, group.depth ? ", inlined: " : "",
			  line.file ?: "code without a line");
	struct line_pairs pairs = { 0 };

	line.text = body__keep(body, title);
	vector__push(&body->rows, { line, group.parent });
	group.parent = body->rows.len - 1;
	if (line.file) {
		builder->annotation->has_source = true;
		row_builder__pair_lines(builder, &group, &pairs);
	} else {
		vector__push(&pairs, { .text = "(no line)" });
	}
	vector__for_each(&pairs, pair)
		row_builder__add_line(builder, row_group__at_line(&group, pair), pair, line);
	vector__exit(&pairs);
}

static void row_builder__add_group(struct row_builder *builder, struct row_group group)
{
	for (size_t side = 0; side < MAX_ANNOTATED_SIDES; side++)
		vector__sort(&group.spans[side], instruction__cmp, &group.depth);
	while (row_group__has(&group, 0, 0) || row_group__has(&group, 1, 0))
		row_builder__add_fragment(builder, row_group__take_fragment(&group));
}

void annotation__add_rows(struct annotation *annotation, const struct annotate_opts *opts)
{
	struct body *body = annotation->body;
	struct row_builder builder = { annotation, body, { .moves = &opts->source_paths } };
	VECTOR(struct instruction *) sides[MAX_ANNOTATED_SIDES] = { 0 };
	struct row_group all = { .parent = NO_ROW };

	vector__for_each(&body->instructions, instruction)
		vector__push(&sides[body__side_of(body, instruction)], instruction);
	for (size_t side = 0; side < MAX_ANNOTATED_SIDES; side++)
		all.spans[side] = (struct instruction_span){ sides[side].items, sides[side].len };
	row_builder__add_group(&builder, all);
	for (size_t side = 0; side < MAX_ANNOTATED_SIDES; side++)
		vector__exit(&sides[side]);
	source_texts__exit(&builder.texts);
}
