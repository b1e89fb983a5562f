// SPDX-License-Identifier: GPL-2.0
#include "ui/gtk/notice.h"

#include "lib/alloc.h"
#include "lib/text.h"

#define MAX_HEIGHT 100 /* In pixels. */

GtkWidget *notice__new(const char *style)
{
	GtkWidget *notice = box__new(GTK_ORIENTATION_HORIZONTAL, style);
	GtkWidget *label = label__new("notice");

	g_object_set(label, "wrap", true, "wrap-mode", PANGO_WRAP_WORD_CHAR, "selectable", true,
		     "yalign", 0.0, NULL);
	box__add(notice, g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", label, "hexpand", true,
				      "overlay-scrolling", false, "hscrollbar-policy",
				      GTK_POLICY_NEVER, "propagate-natural-height", true,
				      "max-content-height", MAX_HEIGHT, NULL));
	g_object_set_data(G_OBJECT(notice), "label", label);
	gtk_widget_set_visible(notice, false);
	return notice;
}

/* "3 warnings", followed by the first of them while the rest is out of sight. */
static void notice__draw_summary(GtkWidget *notice)
{
	GtkToggleButton *opener = g_object_get_data(G_OBJECT(notice), "opener");

	if (!opener)
		return;

	GtkWidget *heading = gtk_button_get_child(GTK_BUTTON(opener));
	const char *noun = g_object_get_data(G_OBJECT(notice), "noun");
	const char *text = gtk_label_get_text(g_object_get_data(G_OBJECT(notice), "label"));
	g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
	unsigned int count = g_strv_length(lines);
	bool is_folded = count && !gtk_toggle_button_get_active(opener);
	AUTO_FREE char *summary = xasprintf("%u %s%s%s%s", count, noun, count == 1 ? "" : "s",
					    is_folded ? ": " : "", is_folded ? lines[0] : "");

	gtk_image_set_from_icon_name(GTK_IMAGE(gtk_widget_get_first_child(heading)),
				     is_folded ? "pan-end-symbolic" : "pan-down-symbolic");
	gtk_label_set_text(GTK_LABEL(gtk_widget_get_last_child(heading)), summary);
}

void notice__make_foldable(GtkWidget *notice, const char *noun)
{
	g_autoptr(GtkWidget) text = g_object_ref(gtk_widget_get_first_child(notice));
	GtkWidget *both = box__add(notice, box__new(GTK_ORIENTATION_VERTICAL, "foldable"));
	GtkWidget *heading = box__new(GTK_ORIENTATION_HORIZONTAL, "summary");
	GtkWidget *opener =
		box__add(both, g_object_new(GTK_TYPE_TOGGLE_BUTTON, "child", heading, "has-frame",
					    false, "hexpand", true, "focus-on-click", false, NULL));

	box__add(heading, gtk_image_new());
	g_object_set(box__add(heading, label__new("notice")), "ellipsize", PANGO_ELLIPSIZE_END,
		     NULL);
	gtk_box_remove(GTK_BOX(notice), text);
	g_object_set(box__add(both, text), "min-content-height", MAX_HEIGHT, NULL);
	g_object_bind_property(opener, "active", text, "visible", G_BINDING_SYNC_CREATE);
	g_object_set_data(G_OBJECT(notice), "opener", opener);
	g_object_set_data(G_OBJECT(notice), "noun", (void *)noun);
	g_signal_connect_swapped(opener, "toggled", G_CALLBACK(notice__draw_summary), notice);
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
	notice__draw_summary(notice);
	gtk_widget_set_visible(notice, shown.len);
}
