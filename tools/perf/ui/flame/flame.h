/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A call tree laid out as a flame graph of the baseline and one other side.
 *
 * A frame cannot simply be as wide as its larger side: if one callee grew and another shrank, the
 * two would not fit on their caller. So each stack gets the room of its larger side, and a frame
 * that of its stacks. Its width is then what both sides have, plus what went, plus what came.
 */
#pragma once

#include "calltree/call-tree.h"
#include "ui/flame/measure.h"
#include "ui/opts.h"

#define FLAME_NEEDS (NEED_DSO | NEED_SYMBOL | NEED_STACK)

/* The text of flame.css. */
extern const char flame_style_sheet[];

/* What a picture has room for. */
struct flame_limits {
	double percent; /* Unless the user gave a limit. It is raised until the frames fit. */
	size_t nr_frames, depth;
	size_t spire; /* The rows that slivers alone may add to the graph. 0 for any number. */
};

struct flame_frame {
	const struct call_node *node;
	size_t parent; /* The index of its caller. The root is its own parent. */
	double old, new; /* Inclusive. A report's are equal. */
	double left, width; /* In the same unit. */
};

/* A colour, and its entry in the legend. */
struct flame_shade {
	const char *style; /* A class of flame.css. */
	const char *label;
};

struct flame {
	const struct call_tree *tree;
	struct measure measure; /* What the method compares, so that the picture fits the table. */
	VECTOR(struct flame_frame) frames; /* Each before its callees, the root first. */
	size_t depth; /* That of the deepest frame. */
	VECTOR(struct flame_shade) legend; /* Empty in a report. */
	struct strlist notes; /* What the widths are, and what was left out. */
};

/* Warns of inputs without stacks. It never fails. */
int flame__check(struct result *result, struct error *err);
/* Whether there is anything to draw for @side. The baseline has a graph only if it is alone. */
bool flame__exists(const struct result *result, const struct table *table, size_t side);
/* One tree serves the graphs of all sides. The caller deletes it. */
struct call_tree *flame__tree(const struct perf_hpp_list *columns, enum tree_direction direction,
			      const struct flame_limits *limits, const struct ui_opts *ui);

/* Borrows @tree. */
struct flame *flame__new(struct call_tree *tree, size_t side, const struct flame_limits *limits);
void flame__delete(struct flame *flame); /* Accepts NULL. */
DEFINE_SCOPED(flame)

/* The frame's classes in flame.css. */
struct phrase flame__style(const struct flame *flame, const struct flame_frame *frame);

/* The caller frees these. All may hold text from a recording. */
char *flame__label(const struct flame *flame, const struct flame_frame *frame);
/* Its cost on both sides, in a few characters. */
char *flame__costs(const struct flame *flame, const struct flame_frame *frame);
/* Adds lines of "Label: figures". A frame is one path, so no label is a column's heading. */
void flame__list_figures(const struct flame *flame, const struct flame_frame *frame,
			 struct strlist *figures);
/* The files that are compared. */
char *flame__inputs(const struct result *result, size_t side);
