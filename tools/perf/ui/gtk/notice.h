/* SPDX-License-Identifier: GPL-2.0 */
/* A bar with lines of text, such as warnings. It scrolls if they are many, and hides if none. */
#pragma once

#include "lib/strlist.h"
#include "ui/gtk/toolkit.h"

GtkWidget *notice__new(const char *style);
/* Folds it to one line, such as "3 warnings: ...", which a click opens. Borrows @noun. */
void notice__make_foldable(GtkWidget *notice, const char *noun);
/* Adds a button that hides it until its text changes. */
void notice__make_closable(GtkWidget *notice, const char *button_name);
void notice__show(GtkWidget *notice, const struct strlist *lines);
