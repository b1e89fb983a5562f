/* SPDX-License-Identifier: GPL-2.0 */
/* The widget for one column of one line. GTK reuses it for other lines as the list scrolls. */
#pragma once

#include "ui/gtk/toolkit.h"
#include "ui/view/view.h"

struct cell_form {
	bool is_key, is_figure, has_tree;
};

struct cell_form cell_form__of(const struct view *view, const struct perf_hpp_fmt *fmt);
GtkWidget *cell__new(struct cell_form form);
void cell__clear(GtkWidget *cell);
/* What folds and unfolds its line, or NULL outside the tree column. */
GtkWidget *cell__arrow(GtkWidget *cell);
void cell__draw(GtkWidget *cell, struct view *view, size_t line, const struct perf_hpp_fmt *fmt);
