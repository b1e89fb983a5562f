// SPDX-License-Identifier: GPL-2.0
#include "ui/gtk/toolkit.h"

#include "lib/alloc.h"
#include "lib/text.h"
#include "ui/columns/shorten.h"

/* In characters. X11 has no window, nor tooltip, of more than 32,767 pixels. */
#define LONGEST_LABEL 2000

GtkWidget *label__new(const char *style)
{
	GtkWidget *label = gtk_label_new(NULL);

	gtk_label_set_xalign(GTK_LABEL(label), 0);
	gtk_widget_add_css_class(label, style);
	return label;
}

void label__show(GtkWidget *label, const char *text)
{
	AUTO_FREE char *shorter = text__shorten(text, LONGEST_LABEL);
	AUTO_FREE char *shown = text__printable(shorter, SIZE_MAX);

	if (strcmp(shown, gtk_label_get_text(GTK_LABEL(label))))
		gtk_label_set_text(GTK_LABEL(label), shown);
}

GtkWidget *box__add(GtkWidget *box, GtkWidget *child)
{
	gtk_box_append(GTK_BOX(box), child);
	return child;
}

GtkWidget *box__new(GtkOrientation orientation, const char *style)
{
	GtkWidget *box = gtk_box_new(orientation, 0);

	gtk_widget_add_css_class(box, style);
	return box;
}

void widget__name(GtkWidget *widget, const char *name)
{
	gtk_accessible_update_property(GTK_ACCESSIBLE(widget), GTK_ACCESSIBLE_PROPERTY_LABEL, name,
				       -1);
}

void widget__on_press(GtkWidget *widget, unsigned int button,
		      void (*pressed)(GtkGestureClick *, int count, double x, double y, void *),
		      void *context)
{
	GtkGesture *click = gtk_gesture_click_new();

	gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(click), button);
	gtk_event_controller_set_propagation_phase(GTK_EVENT_CONTROLLER(click), GTK_PHASE_CAPTURE);
	g_signal_connect(click, "pressed", G_CALLBACK(pressed), context);
	gtk_widget_add_controller(widget, GTK_EVENT_CONTROLLER(click));
}

void widget__on_keys(GtkWidget *widget, const char *keys, GtkShortcutFunc typed, int value,
		     void *context)
{
	GtkEventController *controller = gtk_shortcut_controller_new();

	gtk_shortcut_controller_add_shortcut(
		GTK_SHORTCUT_CONTROLLER(controller),
		gtk_shortcut_new_with_arguments(gtk_shortcut_trigger_parse_string(keys),
						gtk_callback_action_new(typed, context, NULL), "i",
						value));
	gtk_widget_add_controller(widget, controller);
}
