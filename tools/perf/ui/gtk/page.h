/* SPDX-License-Identifier: GPL-2.0 */
/* What fills the window once there is a view: tools, warnings, tabs, notes, table and status. */
#pragma once

#include "ui/gtk/backlog.h"
#include "ui/view/view.h"

struct page;

/* Puts itself in @window, whose title it keeps up to date, and draws @view. */
struct page *page__new(GtkWindow *window, struct view *view, struct backlog *backlog);
/* Takes itself out again. Accepts NULL. */
void page__delete(struct page *page);

void page__draw(struct page *page);
/* For backlog.announce. */
void page__announce(struct page *page, const char *text);

/* "perfdelta: @subject", which may quote a recording. */
void set_title(GtkWindow *window, const char *subject);
