/* SPDX-License-Identifier: GPL-2.0 */
/* GTK as of the oldest release that we support, so that later deprecations do not warn. */
#pragma once

#define GDK_VERSION_MIN_REQUIRED GDK_VERSION_4_6
#define GDK_VERSION_MAX_ALLOWED GDK_VERSION_4_6
#define GLIB_VERSION_MIN_REQUIRED GLIB_VERSION_2_66

#include <gtk/gtk.h>

/* A label that starts at the left and has this style class. */
GtkWidget *label__new(const char *style);
/* Shows @text, which may quote a recording, as text. */
void label__show(GtkWidget *label, const char *text);

/* Adds @child at the end, and returns it. */
GtkWidget *box__add(GtkWidget *box, GtkWidget *child);
GtkWidget *box__new(GtkOrientation orientation, const char *style);

/* For screen readers, where there is no text to read. */
void widget__name(GtkWidget *widget, const char *name);

/* Calls @pressed when @widget is pressed with the mouse's @button, before its children hear. */
void widget__on_press(GtkWidget *widget, unsigned int button,
		      void (*pressed)(GtkGestureClick *, int count, double x, double y, void *),
		      void *context);
/* Calls @typed, with @value as an int32, for @keys such as "q|<Control>w" typed within @widget. */
void widget__on_keys(GtkWidget *widget, const char *keys, GtkShortcutFunc typed, int value,
		     void *context);
