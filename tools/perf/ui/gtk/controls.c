// SPDX-License-Identifier: GPL-2.0
#include "ui/gtk/controls.h"

#define GROUP "view"

/* In the menu's order. */
static const struct control {
	const char *name;
	const char *keys; /* The menu shows the first. */
	const char *button;
	enum view_action action;
	bool starts_group;
} bindings[] = {
	{ "method", "c", "Method", .action = VIEW_NEXT_METHOD, .starts_group = true },
	{ "inclusive", "<Shift>i", "Self / Inclusive", .action = VIEW_TOGGLE_INCLUSIVE },
	{ "callers", "g", "Callers / Callees", .action = VIEW_TOGGLE_CALLERS },
	{ "relative", "<Shift>f", .action = VIEW_TOGGLE_RELATIVE },
	{ "dso", "d", "Binary", .action = VIEW_ZOOM_DSO, .starts_group = true },
	{ "thread", "t", "Thread", .action = VIEW_ZOOM_THREAD },
	{ "out", "Escape", "Zoom Out", .action = VIEW_ZOOM_OUT },
	{ "fold", "plus|Return", .action = VIEW_TOGGLE_FOLD, .starts_group = true },
	{ "below", "e", .action = VIEW_UNFOLD_BELOW },
	{ "unfold-all", "<Shift>e", .action = VIEW_UNFOLD_ALL },
	{ "fold-all", "<Shift>c", .action = VIEW_FOLD_ALL },
	{ "sort-next", "greater", .action = VIEW_SORT_NEXT, .starts_group = true },
	{ "sort-previous", "less", .action = VIEW_SORT_PREVIOUS },
	{ "reverse", "<Shift>r", .action = VIEW_REVERSE },
	{ "next", "<Control>Page_Down", .action = VIEW_NEXT_EVENT, .starts_group = true },
	{ "previous", "<Control>Page_Up", .action = VIEW_PREVIOUS_EVENT },
	{ "print", "<Shift>p", .action = VIEW_PRINT, .starts_group = true },
};

#define END (bindings + ARRAY_SIZE(bindings))

_Static_assert(ARRAY_SIZE(bindings) == NR_VIEW_ACTIONS, "an action lacks its control");

static void controls__chosen(struct controls *controls, GVariant *unused, GAction *action)
{
	for (const struct control *control = bindings; control != END; control++) {
		if (!strcmp(control->name, g_action_get_name(action)))
			controls->act(controls->context, control->action);
	}
}

/* A key works even when its action is greyed out, so that the view can say why. */
static gboolean key_typed(GtkWidget *window, GVariant *action, void *context)
{
	struct controls *controls = context;

	controls->act(controls->context, g_variant_get_int32(action));
	return TRUE;
}

static GMenuItem *control__new_menu_item(const struct control *control)
{
	AUTO_FREE char *action = xasprintf(GROUP ".%s", control->name);
	AUTO_FREE char *key = xstrndup(control->keys, strcspn(control->keys, "|"));
	GMenuItem *item = g_menu_item_new(view_action__describe(control->action), action);

	g_menu_item_set_attribute(item, "accel", "s", key);
	return item;
}

void controls__init(struct controls *controls, GtkWidget *window)
{
	GMenu *section = NULL;

	controls->actions = g_simple_action_group_new();
	controls->menu = g_menu_new();
	for (const struct control *control = bindings; control != END; control++) {
		g_autoptr(GSimpleAction) action = g_simple_action_new(control->name, NULL);
		g_autoptr(GMenuItem) item = control__new_menu_item(control);

		g_signal_connect_swapped(action, "activate", G_CALLBACK(controls__chosen),
					 controls);
		g_action_map_add_action(G_ACTION_MAP(controls->actions), G_ACTION(action));
		widget__on_keys(window, control->keys, key_typed, control->action, controls);
		if (control->starts_group) {
			section = g_menu_new();
			g_menu_append_section(controls->menu, NULL, G_MENU_MODEL(section));
			g_object_unref(section);
		}
		g_menu_append_item(section, item);
	}
	gtk_widget_insert_action_group(window, GROUP, G_ACTION_GROUP(controls->actions));
}

void controls__exit(struct controls *controls)
{
	g_clear_object(&controls->actions);
	g_clear_object(&controls->menu);
}

GtkWidget *controls__new_buttons(void)
{
	GtkWidget *groups = box__new(GTK_ORIENTATION_HORIZONTAL, "buttons"), *group = NULL;

	for (const struct control *control = bindings; control != END; control++) {
		AUTO_FREE char *action = xasprintf(GROUP ".%s", control->name);

		if (!control->button)
			continue;
		if (control->starts_group)
			group = box__add(groups, box__new(GTK_ORIENTATION_HORIZONTAL, "linked"));
		box__add(group,
			 g_object_new(GTK_TYPE_BUTTON, "label", control->button, "action-name",
				      action, "focus-on-click", false, "tooltip-text",
				      view_action__describe(control->action), NULL));
	}
	return groups;
}

void controls__draw(struct controls *controls, struct view *view)
{
	for (const struct control *control = bindings; control != END; control++) {
		GAction *action =
			g_action_map_lookup_action(G_ACTION_MAP(controls->actions), control->name);

		g_simple_action_set_enabled(G_SIMPLE_ACTION(action),
					    !view__refusal(view, control->action));
	}
}
