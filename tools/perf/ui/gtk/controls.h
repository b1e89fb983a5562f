/* SPDX-License-Identifier: GPL-2.0 */
/* The view's actions as keys, buttons and a menu. */
#pragma once

#include "ui/gtk/toolkit.h"
#include "ui/view/view.h"

struct controls {
	void (*act)(void *context, enum view_action action);
	void *context;

	/* Set by controls__init(). */
	GSimpleActionGroup *actions;
	GMenu *menu;
};

/* Binds the keys within @window, which is where the buttons and the menu must go. */
void controls__init(struct controls *controls, GtkWidget *window);
void controls__exit(struct controls *controls);

GtkWidget *controls__new_buttons(void);
/* Greys out what does not apply. */
void controls__draw(struct controls *controls, struct view *view);
