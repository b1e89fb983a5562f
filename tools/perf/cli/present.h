/* SPDX-License-Identifier: GPL-2.0 */
/* Takes an analysis to its end: in a browser if the user wants one, and else in print. */
#pragma once

#include "cli/analysis.h"

/* Both return the exit status, or a negative errno. This one takes a prepared analysis. */
int analysis__finish(struct analysis *analysis, struct error *err);
/* Prepares it, and finishes it. */
int analysis__run(struct analysis *analysis, struct error *err);
