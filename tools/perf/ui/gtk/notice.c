// SPDX-License-Identifier: GPL-2.0
#include "ui/gtk/notice.h"

#include "lib/alloc.h"
#include "lib/text.h"

#define MAX_HEIGHT 100

GtkWidget *notice__new(const char *style)
{
	GtkWidget *notice = box__new(GTK_ORIENTATION_HORIZONTAL, style);
	GtkWidget *label = label__new("notice");

	g_object_set(label, "wrap", true, "wrap-mode", PANGO_WRAP_WORD_CHAR, "selectable", true,
		     NULL);
	box__add(notice, g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", label, "hexpand", true,
				      "overlay-scrolling", false, "hscrollbar-policy",
				      GTK_POLICY_NEVER, "propagate-natural-height", true,
				      "max-content-height", MAX_HEIGHT, NULL));
	g_object_set_data(G_OBJECT(notice), "label", label);
	gtk_widget_set_visible(notice, false);
	return notice;
}

static void notice__close(GtkWidget *notice)
{
	gtk_widget_set_visible(notice, false);
}

void notice__make_closable(GtkWidget *notice, const char *button_name)
{
	GtkWidget *button =
		g_object_new(GTK_TYPE_BUTTON, "icon-name", "window-close-symbolic", "has-frame",
			     false, "valign", GTK_ALIGN_START, "focus-on-click", false, NULL);

	widget__name(button, button_name);
	g_signal_connect_swapped(button, "clicked", G_CALLBACK(notice__close), notice);
	box__add(notice, button);
}

void notice__show(GtkWidget *notice, const struct strlist *lines)
{
	GtkLabel *label = g_object_get_data(G_OBJECT(notice), "label");
	CLEANUP(strlist__exit) struct strlist shown = { 0 };
	AUTO_FREE char *text = NULL;

	for (size_t i = 0; i < lines->len; i++) {
		AUTO_FREE char *line = text__printable(lines->items[i], SIZE_MAX);

		if (*line)
			strlist__add(&shown, line);
	}
	text = strlist__join(&shown, "\n");
	if (!strcmp(text, gtk_label_get_text(label)))
		return;
	gtk_label_set_text(label, text);
	gtk_widget_set_visible(notice, shown.len);
}
