/* SPDX-License-Identifier: GPL-2.0 */
/* --fail-above: whether anything grew by more than a share of the baseline's total. */
#pragma once

#include "table/changes.h"

/* The worst wins. */
enum gate_outcome { GATE_PASSED, GATE_UNDECIDED, GATE_FAILED, GATE_REFUSED };

enum gate_subject {
	SUBJECT_TOTAL,
	SUBJECT_FILTERED_TOTAL,
	SUBJECT_ROW,
	SUBJECT_UNPAIRED_CODE, /* The rows that one side lacks and those without names, as one. */
	SUBJECT_CPU_TIME,
	SUBJECT_SYSTEM_TIME,
	SUBJECT_WALL_TIME,
	NR_GATE_SUBJECTS
};

/* One cost that was held against the limit. */
struct suspect {
	enum gate_subject subject;
	const struct table *table;
	const struct contrast *contrast;
	const struct row *row; /* Of unpaired code, the row that grew most. NULL if it is no row. */
	struct change change;
	bool is_net; /* The change leaves out what only moved into or out of the row. */
	bool may_be_more; /* Its growth leaves out what may have moved in, and may not. */
	double base; /* The baseline's total, of which the limit is a percentage. */
	enum gate_outcome outcome;
	double runs_needed; /* A side, if it is undecided. Infinite if no number would do. */
};

struct gate {
	struct suspect worst; /* Its outcome is the gate's. A gate that refuses has nothing else. */
	struct error obstacle; /* Why it refuses. */
	bool skips_events; /* Only the first of several exact events was judged. */
	size_t nr_judged[NR_GATE_SUBJECTS];
};

/* Takes a result whose tables are judged and still have all their rows. The caller frees it. */
struct gate *gate__new(const struct result *result);
