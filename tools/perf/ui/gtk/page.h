/* SPDX-License-Identifier: GPL-2.0 */
/* What fills the window once there is a view: tools, warnings, tabs, notes, table and status. */
#pragma once

#include "ui/gtk/toolkit.h"
#include "ui/view/view.h"

struct page;

/* Puts itself in @window, whose title it keeps up to date, and draws @view. */
struct page *page__new(GtkWindow *window, struct view *view);
/* Takes itself out again. Accepts NULL. */
void page__delete(struct page *page);

void page__draw(struct page *page);

/* "perfdelta: @subject", which may quote a recording. */
void set_title(GtkWindow *window, const char *subject);
