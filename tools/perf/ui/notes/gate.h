/* SPDX-License-Identifier: GPL-2.0 */
/* The words that explain the gate's outcome. */
#pragma once

#include "compare/gate.h"

const char *gate_outcome__name(enum gate_outcome outcome);
/* For a result that has a gate. It may hold names from a recording. The caller frees it. */
char *result__gate_reason(const struct result *result);
/* What was judged, as the subject of a sentence. The caller frees it. */
char *suspect__name(const struct suspect *suspect, const struct result *result);
/* The runs a side that are advised; 0 if runs are not what is lacking. */
double gate__runs_advised(const struct gate *gate);
