// SPDX-License-Identifier: GPL-2.0
#include "ui/flame/flame.h"

#include <math.h>

#include "calltree/call-forest.h"
#include "lib/embed.h"

EMBED(flame_style_sheet, "ui/flame/flame.css");

#define ARROW " \u2192 "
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

	return call_tree__of_event(columns->result, columns->table, view);
}

/* The widths are what the method compares, so that the picture agrees with the table. */
static enum flame_measure flame__choose_measure(const struct flame *flame)
{
	const struct method *method = compute__method(&flame->tree->result->compute);

	if (flame->side && method->judges)
		return FLAME_JUDGED_COSTS;
	if (!flame->side || method->value == operands__delta ||
	    !table__has_same_unit(flame->tree->table, flame->side))
		return FLAME_SHARES;
	return FLAME_COSTS;
}

static double flame__percent(const struct flame *flame, const struct call_node *node, size_t side)
{
	struct share share =
		result__share(flame->tree->result, flame->tree->table, node->row, side);

	return share__percent(&share);
}

static double flame__larger_percent(const struct flame *flame, const struct call_node *node)
{
	return fmax(flame__percent(flame, node, 0), flame__percent(flame, node, flame->side));
}

static double flame__cost(const struct flame *flame, const struct call_node *node, size_t side)
{
	const struct change *change = row__change(node->row, flame->side);

	if (flame->measure == FLAME_SHARES)
		return flame__percent(flame, node, side);
	if (flame->measure == FLAME_JUDGED_COSTS)
		return side ? change->measured_new : change->old;
	return (double)row__cost(node->row, side).period /
	       (double)flame->tree->table->hists[side].runs.len;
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
		vector__push(&flame->frames, { node, parent, .old = flame__cost(flame, node, 0),
					       .new = flame__cost(flame, node, flame->side) });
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
		[FLAME_SHARES] = "Widths and colours compare shares of each side's total",
		[FLAME_COSTS] = "Widths and colours compare the cost of a run",
		[FLAME_JUDGED_COSTS] =
			"Widths compare the cost of a run; only clear changes have colour",
	};
	bool has_stacks = true;

	vector__for_each(&flame->tree->result->inputs, input)
		if (!input->side || input->side == flame->side)
			has_stacks &= result_input__has_stacks(input);
	strlist__add(&flame->notes,
		     flame->side ? widths[flame->measure] : "Widths are shares of the total");
	if (!has_stacks)
		strlist__add(&flame->notes, "An input has no call stacks");
	if (omissions->small)
		strlist__printf(&flame->notes, "Paths below %g%% are left out", limits->percent);
	if (omissions->deep)
		strlist__printf(&flame->notes, "Frames deeper than %zu are left out",
				limits->depth);

	for (size_t i = 0; flame->side && i < NR_SHADES; i++)
		vector__push(&flame->legend, steps[i].shade);
	if (flame->measure == FLAME_JUDGED_COSTS) {
		flame->legend.items[SHADE_SAME - 1].label = "less";
		flame->legend.items[SHADE_SAME].label = "unclear";
		flame->legend.items[SHADE_SAME + 1].label = "more";
	}
}

struct flame *flame__new(const struct perf_hpp_list *columns, struct call_tree *tree, size_t side,
			 const struct flame_limits *limits)
{
	struct flame *flame = xcalloc(1, sizeof(*flame));
	struct flame_limits fitted = *limits;
	struct omissions omissions;

	*flame = (struct flame){ .columns = columns, .tree = tree, .side = side };
	flame->measure = flame__choose_measure(flame);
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
	if (flame->measure != FLAME_JUDGED_COSTS)
		return step_of_ratio(flame__cost(flame, node, flame->side) /
				     flame__cost(flame, node, 0));

	const struct change *change = row__change(node->row, flame->side);
	size_t step = step_of_ratio(change->new / change->old);

	if (!change__is_clear(change))
		return SHADE_SAME;
	return step == SHADE_SAME ? step + compare(change->new, change->old) : step;
}

struct phrase flame__style(const struct flame *flame, const struct flame_frame *frame)
{
	const struct name *function = frame->node->function;
	struct phrase style = { "same" };

	if (flame->side)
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

static struct phrase flame__amount(const struct flame *flame, const struct call_node *node,
				   size_t side)
{
	double cost = flame__cost(flame, node, side);
	struct phrase amount = { "0" };

	if (cost && flame->measure != FLAME_SHARES)
		return unit__amount(hists__unit(flame->tree->table->hists), cost);
	if (cost)
		snprintf(amount.text, sizeof(amount.text), "%.*f%%", cost < 1 ? 2 : 1, cost);
	return amount;
}

char *flame__costs(const struct flame *flame, const struct flame_frame *frame)
{
	struct phrase old = flame__amount(flame, frame->node, 0);

	if (!flame->side)
		return xstrdup(old.text);
	return xasprintf("%s" ARROW "%s", old.text,
			 flame__amount(flame, frame->node, flame->side).text);
}

void flame__list_figures(const struct flame *flame, const struct flame_frame *frame,
			 struct strlist *figures)
{
	vector__for_each(&flame->columns->columns, fmt) {
		struct hpp_cell cell;

		if (fmt->is_key || (fmt->index && fmt->index != flame->side))
			continue;
		perf_hpp_fmt__cell(fmt, frame->node->row, &cell);
		if (*cell.figure)
			strlist__printf(figures, "%s: %s", fmt->header, hpp_cell__figure(&cell));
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
