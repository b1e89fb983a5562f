/* SPDX-License-Identifier: GPL-2.0 */
/* The table of the current event: it scrolls, selects, sorts and folds. */
#pragma once

#include "ui/gtk/backlog.h"
#include "ui/view/request.h"

struct sheet;

struct sheet_opts {
	struct view *view;
	struct backlog *backlog;
	/* Input has changed the view: draw it all again, the sheet included. */
	void (*changed)(void *context);
	/* Input asks for a change that may take long: make it, and then draw it all again. */
	void (*request)(void *context, struct view_request request);
	void *context;
};

struct sheet *sheet__new(const struct sheet_opts *opts);
/* Call it after the sheet's widget is gone. Accepts NULL. */
void sheet__delete(struct sheet *sheet);

/* For the caller to put in a container, which then owns it. */
GtkWidget *sheet__widget(const struct sheet *sheet);
void sheet__draw(struct sheet *sheet);
void sheet__scroll_to_selection(struct sheet *sheet);
/* Selects the line at this point of its widget, if there is one. */
void sheet__select_at(struct sheet *sheet, double x, double y);
