/* SPDX-License-Identifier: GPL-2.0 */
/* --fail-above: whether anything grew by more than a share of the baseline's total. */
#pragma once

#include "lib/macros.h"

struct result;

/* The worst wins. */
enum gate_outcome { GATE_PASSED, GATE_UNDECIDED, GATE_FAILED };

struct gate {
	enum gate_outcome outcome;
	char *reason; /* NULL if there is no gate. It may hold names from a recording. */
	double runs_needed; /* A side, to decide; 0 if runs are not what is lacking. */
};

/* Takes a result whose tables are judged, and still have all their rows. */
struct gate gate__decide(const struct result *result);
const char *gate__outcome_name(const struct gate *gate);
