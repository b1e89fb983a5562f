// SPDX-License-Identifier: GPL-2.0
#include "ui/flame/flame.h"

#include <math.h>

#include "calltree/call-forest.h"
#include "lib/embed.h"
#include "table/changes.h"

EMBED(flame_style_sheet, "ui/flame/flame.css");

#define LEAST_RAISED_PERCENT 0.001
#define SLIVER_PERCENT 1.0
#define NR_PLAIN_SHADES 4

enum { SHADE_GONE, SHADE_SAME = 4, SHADE_NEW = 8, NR_SHADES };

/* From gone to new. A frame takes the outermost step whose ratio it reaches. */
static const struct shade_step {
	double ratio;
	struct flame_shade shade;
} steps[NR_SHADES] = {
	{ 0, { "gone", "gone" } },     { 0.5, { "less3", "-50%" } }, { 0.8, { "less2", "-20%" } },
	{ 0.95, { "less1", "-5%" } },  { 1, { "same", "same" } },    { 1.05, { "more1", "+5%" } },
	{ 1.25, { "more2", "+25%" } }, { 2, { "more3", "+100%" } },  { INFINITY, { "new", "new" } },
};

static bool result_input__has_stacks(const struct result_input *input)
{
	return input->profile->stacks.len || !input->profile->samples.len;
}

int flame__check(struct result *result, struct error *err)
{
	/* If the user asked for stacks, the result has warned already. */
	if (compare_opts__asks_for_stacks(result->opts, result->nr_sides))
		return 0;
	vector__for_each(&result->inputs, input)
		if (!result_input__has_stacks(input) && !(input->profile->lacks & NEED_STACK))
			strlist__printf(&result->warnings,
					"%s: it has no call stacks, so its flame graph is flat. "
					"Record with 'perf record -g'",
					input->profile->path);
	return 0;
}

bool flame__exists(const struct result *result, const struct table *table, size_t side)
{
	if (result->names->missing_fields & NEED_STACK)
		return false;
	return (side || result->nr_sides == 1) && table->hists[side].runs.len &&
	       (table->hists[0].total.admitted.period || table->hists[side].total.admitted.period);
}

struct call_tree *flame__tree(const struct perf_hpp_list *columns, enum tree_direction direction,
			      const struct flame_limits *limits, const struct ui_opts *ui)
{
	const struct tree_opts *opts = &columns->result->opts->trees;
	struct tree_view view = { direction, opts->has_limit ? opts->limit : limits->percent,
				  .folds = !ui->verbose };
	struct call_tree *tree = call_tree__of_event(columns->result, columns->table, view);

	/* The root is the total. That is one test and not one of many, so it keeps its verdict. */
	for (size_t side = 1; side < tree->result->nr_sides; side++)
		if (tree->root->row->sides[side].changes && !result__is_filtered(tree->result) &&
		    table__has_same_unit(tree->table, side))
			tree->root->row->sides[side].changes[true] =
				tree->table->contrasts[side].sampled;
	return tree;
}

static double flame__percent(const struct flame *flame, const struct call_node *node, size_t side)
{
	struct share share =
		result__share(flame->tree->result, flame->tree->table, node->row, side);

	return share__percent(&share);
}

static double flame__larger_percent(const struct flame *flame, const struct call_node *node)
{
	return fmax(flame__percent(flame, node, 0),
		    flame__percent(flame, node, flame->measure.side));
}

static double flame__cost(const struct flame *flame, const struct call_node *node, size_t side)
{
	return measure__cost(&flame->measure, node->row, side, true);
}

/* What a walk left out. */
struct omissions {
	bool small, deep;
};

/* Returns false as soon as there are too many frames. */
static bool flame__collect(struct flame *flame, struct call_tree *tree,
			   const struct flame_limits *limits, struct omissions *omissions)
{
	size_t parent = 0;

	*omissions = (struct omissions){ 0 };
	flame->frames.len = flame->depth = 0;
	for (struct call_node *node = tree->root; node && flame->frames.len <= limits->nr_frames;) {
		double percent = flame__larger_percent(flame, node);

		omissions->deep |= node->depth > limits->depth;
		if (node->depth &&
		    (node->depth > limits->depth || percent < limits->percent || !percent)) {
			omissions->small |= percent && percent < limits->percent;
			node = call_node__skip(node);
			continue;
		}
		while (parent && flame->frames.items[parent].node != node->parent)
			parent = flame->frames.items[parent].parent;
		vector__push(&flame->frames,
			     { node, parent, .old = flame__cost(flame, node, 0),
			       .new = flame__cost(flame, node, flame->measure.side) });
		parent = flame->frames.len - 1;
		flame->depth = max(flame->depth, node->depth);
		node = call_tree__next(tree, node);
	}
	omissions->small |= tree->has_omissions;
	return flame->frames.len <= limits->nr_frames;
}

static size_t flame__depth_without_slivers(const struct flame *flame)
{
	size_t depth = 0;

	vector__for_each(&flame->frames, frame)
		if (flame__larger_percent(flame, frame->node) >= SLIVER_PERCENT)
			depth = max(depth, frame->node->depth);
	return depth;
}

static void flame__lay_out(struct flame *flame)
{
	struct flame_frame *frames = flame->frames.items;
	AUTO_FREE struct callees {
		double old, new, placed;
	} *callees = xcalloc(flame->frames.len, sizeof(*callees));

	for (size_t i = flame->frames.len; i--;) {
		struct flame_frame *frame = &frames[i];

		/* Costs that were scaled need not add up to the last digit, but widths must. */
		frame->old = fmax(frame->old, callees[i].old);
		frame->new = fmax(frame->new, callees[i].new);
		frame->width += fmax(frame->old - callees[i].old, frame->new - callees[i].new);
		if (!i)
			break;
		callees[frame->parent].old += frame->old;
		callees[frame->parent].new += frame->new;
		frames[frame->parent].width += frame->width;
	}
	for (size_t i = 1; i < flame->frames.len; i++) {
		size_t parent = frames[i].parent;

		frames[i].left = frames[parent].left + callees[parent].placed;
		callees[parent].placed += frames[i].width;
	}
}

static void flame__explain(struct flame *flame, const struct flame_limits *limits,
			   const struct omissions *omissions)
{
	static const char *const widths[] = {
		[MEASURE_SHARES] = "Widths and colours compare shares of each side's total",
		[MEASURE_COSTS] = "Widths and colours compare the cost of a run",
		[MEASURE_JUDGED_COSTS] =
			"Widths compare the cost of a run; only clear changes have colour",
	};
	bool has_stacks = true;

	vector__for_each(&flame->tree->result->inputs, input)
		if (!input->side || input->side == flame->measure.side)
			has_stacks &= result_input__has_stacks(input);
	strlist__add(&flame->notes, flame->measure.side ? widths[flame->measure.kind] :
							  "Widths are shares of the total");
	if (!has_stacks)
		strlist__add(&flame->notes, "An input has no call stacks");
	if (omissions->small)
		strlist__printf(&flame->notes, "Paths below %g%% are left out", limits->percent);
	if (omissions->deep)
		strlist__printf(&flame->notes, "Frames deeper than %zu are left out",
				limits->depth);

	for (size_t i = 0; flame->measure.side && i < NR_SHADES; i++)
		vector__push(&flame->legend, steps[i].shade);
	if (flame->measure.kind == MEASURE_JUDGED_COSTS) {
		flame->legend.items[SHADE_SAME - 1].label = "less";
		flame->legend.items[SHADE_SAME].label = "unclear";
		flame->legend.items[SHADE_SAME + 1].label = "more";
	}
}

struct flame *flame__new(struct call_tree *tree, size_t side, const struct flame_limits *limits)
{
	struct flame *flame = xcalloc(1, sizeof(*flame));
	struct flame_limits fitted = *limits;
	struct omissions omissions;

	*flame = (struct flame){ .tree = tree,
				 .measure = measure__init(tree->result, tree->table, side) };
	fitted.percent = tree->view.limit;
	while (!flame__collect(flame, tree, &fitted, &omissions))
		fitted.percent = fmax(2 * fitted.percent, LEAST_RAISED_PERCENT);
	if (limits->spire) {
		fitted.depth =
			min(fitted.depth, flame__depth_without_slivers(flame) + limits->spire);
		flame__collect(flame, tree, &fitted, &omissions);
	}
	flame__lay_out(flame);
	flame__explain(flame, &fitted, &omissions);
	return flame;
}

void flame__delete(struct flame *flame)
{
	if (!flame)
		return;
	vector__exit(&flame->frames);
	vector__exit(&flame->legend);
	strlist__exit(&flame->notes);
	free(flame);
}

static size_t step_of_ratio(double ratio)
{
	size_t step = SHADE_SAME;

	while (step > SHADE_GONE && ratio <= steps[step - 1].ratio)
		step--;
	while (step < SHADE_NEW && ratio >= steps[step + 1].ratio)
		step++;
	return step;
}

static size_t flame__step(const struct flame *flame, const struct call_node *node)
{
	if (flame->measure.kind != MEASURE_JUDGED_COSTS)
		return step_of_ratio(flame__cost(flame, node, flame->measure.side) /
				     flame__cost(flame, node, 0));

	const struct change *change = row__change(node->row, flame->measure.side);
	size_t step = step_of_ratio(change->new / change->old);

	if (!change__is_clear(change))
		return SHADE_SAME;
	return step == SHADE_SAME ? step + compare(change->new, change->old) : step;
}

struct phrase flame__style(const struct flame *flame, const struct flame_frame *frame)
{
	const struct name *function = frame->node->function;
	struct phrase style = { "same" };

	if (flame->measure.side)
		snprintf(style.text, sizeof(style.text), "%s%s",
			 steps[flame__step(flame, frame->node)].shade.style,
			 frame->new ? "" : " vanished");
	else if (function)
		snprintf(style.text, sizeof(style.text), "%s%u",
			 function->key.number == 'k' ? "kernel" : "user",
			 hash_bytes(function->text, strlen(function->text)) % NR_PLAIN_SHADES);
	return style;
}

char *flame__label(const struct flame *flame, const struct flame_frame *frame)
{
	return frame->node->depth ? call_tree__label(flame->tree, frame->node) : xstrdup("all");
}

char *flame__costs(const struct flame *flame, const struct flame_frame *frame)
{
	return measure__costs(&flame->measure, frame->node->row, true);
}

static void flame__add_figure(const struct flame *flame, const struct call_node *node,
			      const char *label, bool inclusive, struct strlist *figures)
{
	AUTO_FREE char *text = measure__describe(&flame->measure, node->row, inclusive);

	strlist__printf(figures, "%s: %s", label, text);
}

void flame__list_figures(const struct flame *flame, const struct flame_frame *frame,
			 struct strlist *figures)
{
	const struct call_node *node = frame->node;

	if (!node->depth) {
		flame__add_figure(flame, node, "All samples", true, figures);
	} else if (flame->tree->view.direction == TREE_CALLERS) {
		/* All cost here is that of the function in the first row, and none a caller's own.
		 */
		flame__add_figure(flame, node,
				  node->depth == 1 ? "Its own code, from all callers" :
						     "Reached through this caller",
				  true, figures);
	} else {
		flame__add_figure(flame, node, "This path, with callees", true, figures);
		if (!node->nr_folded)
			flame__add_figure(flame, node, "This path, own code", false, figures);
	}
}

static char *result__describe_side(const struct result *result, size_t side)
{
	const char *first = NULL;
	size_t count = 0;

	vector__for_each(&result->inputs, input)
		if (input->side == side && !count++)
			first = input->profile->path;
	return count > 1 ? xasprintf("%s and %zu more", first, count - 1) : xasprintf("%s", first);
}

char *flame__inputs(const struct result *result, size_t side)
{
	AUTO_FREE char *old = result__describe_side(result, 0);
	AUTO_FREE char *new = result__describe_side(result, side);

	return side ? xasprintf("%s" ARROW "%s", old, new) : steal(old);
}
