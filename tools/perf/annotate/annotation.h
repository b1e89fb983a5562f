/* SPDX-License-Identifier: GPL-2.0 */
/* One function's cost by source line and instruction, as a list that a front end only draws. */
#pragma once

#include "match/lines/source-texts.h"
#include "table/amount.h"
#include "table/result.h"

#define NO_NAME UINT32_MAX
#define NO_TARGET SIZE_MAX

enum { MAX_ANNOTATED_SIDES = 2 };

/* All zeros is the default. */
struct annotate_opts {
	struct source_paths source_paths;
};

struct annotate_target {
	uint32_t symbol, dso; /* Ids in the result's names. @dso may be NO_NAME, for any. */
	size_t side; /* The one that is set against the baseline; 0 for the baseline alone. */
};

struct annotate_view {
	bool source, instructions; /* Where one of them does not exist, the other is shown. */
	bool expanded; /* Inlined code has lines of its own, under its call. */
	bool splits_edits; /* An edited line is one that was removed and one that was added. */
};

enum line_kind {
	LINE_HEADING, /* Only text: a file, or a part of the function such as f.cold. */
	LINE_SOURCE,
	LINE_INSTRUCTION,
};

enum line_edit { LINE_KEPT, LINE_ADDED, LINE_REMOVED, LINE_EDITED };

struct line_side {
	uint32_t number; /* Of a source line; 0 if this side does not have it. */
	struct cost cost; /* In all runs. That of a call includes what was inlined there. */
};

struct annotation_line {
	enum line_kind kind;
	/* Never NULL. Tabs are expanded, but it is untrusted: print it through lib/text.h. */
	const char *text;
	unsigned int depth; /* How many inlined calls it is inside. */
	struct line_side sides[MAX_ANNOTATED_SIDES];
	/* For ranking: its share of the function, or the size of its change. 0 for a cold line. */
	double heat;

	/* Of a source line. */
	enum line_edit edit;
	const char *file; /* NULL for the code that belongs to no line. */
	const char *inlined; /* The function that it is in, if @depth is not 0. */
	bool has_inlined; /* The expanded view has more under it. */

	/* Of an instruction. Without the binary there are only sampled ones, and no text. */
	unsigned int side; /* An index in @sides. */
	uint64_t address;
	size_t target; /* The line that it jumps to; NO_TARGET unless that is in this function. */
	const char *callee; /* What it calls, or NULL. */
	struct annotate_target call; /* To annotate that; the symbol is NO_NAME without samples. */
};

struct annotation_side {
	const struct hists *hists; /* For its unit and the decimals of its periods. */
	size_t nr_runs;
	struct cost cost; /* The function's own, in all runs. */
	struct cost total; /* What 100% is in the table. */
};

struct annotation {
	const char *symbol, *dso, *event;
	size_t nr_sides; /* 1 or 2: old, then new. */
	struct annotation_side sides[MAX_ANNOTATED_SIDES];
	bool shares_only; /* The sides differ in unit, so a change is one of shares of the total. */
	bool has_source, has_instructions; /* Whether a view can show any. */
	struct strlist notes; /* What is missing, and what to do about it. */

	struct annotate_view view;
	VECTOR(struct annotation_line) lines;
	VECTOR(size_t) hottest; /* The lines that have heat, the greatest first. */

	struct body *body; /* What the lines are laid out from. */
};

/* Adds a note, unless it is there already. */
PRINTF_LIKE(2, 3) void annotation__note(struct annotation *annotation, const char *format, ...);
