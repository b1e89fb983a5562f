/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A view's lines and selection as a GtkSelectionModel. It stores nothing per line: an item only
 * stands for its position, and whoever draws it asks the view. So a list of any length is made at
 * once, and it keeps its scroll position when the lines are sorted or refreshed.
 */
#pragma once

#include "ui/gtk/backlog.h"
#include "ui/view/view.h"

G_DECLARE_FINAL_TYPE(LineList, line_list, LINE, LIST, GObject)

/* Borrows both. It is empty until the first update. */
LineList *line_list__new(struct view *view, const struct backlog *backlog);
/* Announces the view's number of lines and its selection. */
void line_list__update(LineList *list);
