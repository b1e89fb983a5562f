/* SPDX-License-Identifier: GPL-2.0 */
/* --tui and --gtk: from the options to a browser, whose inputs load behind its screen. */
#pragma once

#include <limits.h>

#include "cli/analysis.h"
#include "ui/tui/tui.h"

/* What analysis__browse() returns if it has read nothing, and a table should be printed. */
#define NOT_BROWSED INT_MIN

bool analysis__wants_browser(const struct analysis *analysis);
/*
 * Takes a prepared analysis, and returns the exit status or a negative errno. If the user quits
 * during the load, it ends the program.
 */
int analysis__browse(const struct analysis *analysis, struct error *err);
/* For annotate --tui. If it returns false, it has said why, and the annotation should be printed.
 */
bool analysis__browse_annotation(const struct analysis *analysis, const struct annotator *annotator,
				 struct annotation *annotation, bool has_format);
