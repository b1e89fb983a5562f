/* SPDX-License-Identifier: GPL-2.0 */
/* What the selected line is about, for the browsers that it leads to. NULL is "nothing". */
#pragma once

#include "ui/view/view.h"

/* The row's busiest thread or command, whichever a zoom would take. */
const struct name *view__selected_thread(const struct view *view);
/* The function of the selected node, or of the selected row if the symbol is among its keys. */
const struct name *view__selected_function(const struct view *view);
/* The dso of the selected row, if the dso is among its keys. */
const struct name *view__selected_dso(const struct view *view);

/*
 * What a thread, command or function is called in input number @input, as a comma list for a
 * filter option. The caller frees it.
 */
char *view__spell(const struct view *view, const struct name *name, size_t input);
