// SPDX-License-Identifier: GPL-2.0
#include "ui/gtk/page.h"

#include "lib/text.h"
#include "ui/columns/shorten.h"
#include "ui/gtk/controls.h"
#include "ui/gtk/notice.h"
#include "ui/gtk/sheet.h"

#define LONGEST_TAB 60 /* In characters. The window cannot be narrower than a tab. */

struct page {
	GtkWindow *window;
	struct view *view;
	struct backlog *backlog;
	struct view_request request; /* The latest. */
	char *searched; /* Its text, since the user may type on in the entry. */
	struct controls controls;
	struct sheet *sheet;
	GtkNotebook *tabs; /* Its pages are empty: the one sheet shows whichever is current. */
	GtkWidget *search, *warnings, *notes, *nothing, *popup, *message, *waiting, *position;
	bool drawing; /* So GTK's signals are not the user's doing. */
};

void set_title(GtkWindow *window, const char *subject)
{
	AUTO_FREE char *shown = text__printable(subject, SIZE_MAX);
	AUTO_FREE char *title = xasprintf("perfdelta: %s", shown);

	gtk_window_set_title(window, title);
}

static void page__draw_tabs(struct page *page)
{
	int nr_events = view__nr_events(page->view);

	while (gtk_notebook_get_n_pages(page->tabs) > nr_events)
		gtk_notebook_remove_page(page->tabs, -1);
	while (gtk_notebook_get_n_pages(page->tabs) < nr_events)
		gtk_notebook_append_page(page->tabs, gtk_box_new(GTK_ORIENTATION_VERTICAL, 0),
					 gtk_label_new(NULL));
	for (int i = 0; i < nr_events; i++) {
		GtkWidget *tab = gtk_notebook_get_nth_page(page->tabs, i);
		AUTO_FREE char *name = text__shorten(view__event_name(page->view, i), LONGEST_TAB);

		label__show(gtk_notebook_get_tab_label(page->tabs, tab), name);
	}
	gtk_notebook_set_current_page(page->tabs, view__event(page->view));
}

static void page__draw_event(struct page *page)
{
	struct view *view = page->view;
	size_t nr_lines = view__nr_lines(view);
	AUTO_FREE char *position =
		xasprintf("Line %zu of %zu", view__selection(view) + 1, nr_lines);

	set_title(page->window, view__title(view));
	controls__draw(&page->controls, view);
	notice__show(page->warnings, view__warnings(view));
	notice__show(page->notes, view__notes(view));
	sheet__draw(page->sheet);
	label__show(page->nothing, view__why_empty(view));
	gtk_widget_set_visible(page->nothing, !nr_lines);
	label__show(page->position, nr_lines ? position : "");
}

void page__draw(struct page *page)
{
	page->drawing = true;
	page__draw_tabs(page);
	page__draw_event(page);
	page->drawing = false;
}

/* Called after the user's input. A message stays until the next input. */
static void page__answer(struct page *page, const char *message)
{
	label__show(page->message, message ?: "");
	page__draw(page);
}

static void page__sheet_changed(void *page)
{
	page__answer(page, NULL);
}

void page__announce(struct page *page, const char *text)
{
	label__show(page->waiting, text ?: "");
	gtk_widget_set_visible(page->waiting, text != NULL);
	gtk_widget_set_visible(page->message, !text);
	gtk_widget_set_cursor_from_name(GTK_WIDGET(page->window), text ? "progress" : NULL);
	/* A click would aim at a line or a column that is about to go. */
	gtk_widget_set_can_target(sheet__widget(page->sheet), !text);
}

static void page__request_done(void *context)
{
	struct page *page = context;

	if (page->request.kind == REQUEST_SORT)
		view__select(page->view, 0);
	page__answer(page, page->request.message);
	gtk_widget_set_cursor(GTK_WIDGET(page->window), NULL);
	sheet__scroll_to_selection(page->sheet);
}

static void page__request(void *context, struct view_request request)
{
	struct page *page = context;

	/* Even if the task is quick, GTK takes a while to make the cells of new columns. */
	gtk_widget_set_cursor_from_name(GTK_WIDGET(page->window), "progress");
	gdk_display_flush(gdk_display_get_default());
	page->request = request;
	backlog__start(page->backlog, view_request__task(&page->request, page->view),
		       page__request_done, page);
}

static void handle_action(void *page, int action)
{
	page__request(page, (struct view_request){ REQUEST_ACTION, .action = action });
}

static void page__act(void *context, enum view_action action)
{
	struct page *page = context;

	backlog__submit(page->backlog, (struct user_input){ handle_action, page, action });
}

/* A refresh may have taken the event away since its tab was clicked. */
static void handle_tab(void *context, int event)
{
	struct page *page = context;

	if ((size_t)event < view__nr_events(page->view))
		page__request(page, (struct view_request){ REQUEST_EVENT, .event = event });
}

static void page__switch_tab(struct page *page, GtkWidget *tab, guint event)
{
	if (!page->drawing)
		backlog__submit(page->backlog, (struct user_input){ handle_tab, page, (int)event });
}

static void handle_search(void *context, int unused)
{
	struct page *page = context;
	const char *text = gtk_editable_get_text(GTK_EDITABLE(page->search));

	if (!strcmp(text, view__searched(page->view)))
		return;
	free(page->searched);
	page->searched = xstrdup(text);
	page__request(page, (struct view_request){ REQUEST_SEARCH, .text = page->searched });
}

static void page__search(struct page *page)
{
	backlog__submit(page->backlog, (struct user_input){ handle_search, .context = page });
}

static void page__leave_search(struct page *page)
{
	page__search(page);
	gtk_widget_grab_focus(sheet__widget(page->sheet));
}

static void page__cancel_search(struct page *page)
{
	gtk_editable_set_text(GTK_EDITABLE(page->search), "");
	page__leave_search(page);
}

static gboolean search_typed(GtkWidget *widget, GVariant *unused, void *search)
{
	gtk_editable_select_region(search, 0, -1);
	return gtk_widget_grab_focus(search);
}

static void handle_copy(void *context, int unused)
{
	struct page *page = context;
	struct hpp_cell content;
	AUTO_FREE char *name = NULL, *message = NULL;

	if (!view__nr_lines(page->view))
		return;
	view__cell(page->view, view__selection(page->view), view__tree_column(page->view),
		   &content);
	name = text__printable(content.name, SIZE_MAX);
	message = xasprintf("Copied %s", name);
	gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(page->window)), name);
	page__answer(page, message);
}

static gboolean copy_typed(GtkWidget *widget, GVariant *unused, void *context)
{
	struct page *page = context;

	backlog__submit(page->backlog, (struct user_input){ handle_copy, .context = page });
	return TRUE;
}

static void pop_up_menu(GtkGestureClick *click, int count, double x, double y, void *context)
{
	struct page *page = context;

	sheet__select_at(page->sheet, x, y);
	gtk_popover_set_pointing_to(GTK_POPOVER(page->popup), &(GdkRectangle){ x, y, 1, 1 });
	gtk_popover_popup(GTK_POPOVER(page->popup));
}

static GtkWidget *page__new_tools(struct page *page)
{
	GtkWidget *tools = box__new(GTK_ORIENTATION_HORIZONTAL, "tools"), *menu;

	box__add(tools, controls__new_buttons());
	page->search = box__add(tools, g_object_new(GTK_TYPE_SEARCH_ENTRY, "placeholder-text",
						    "Search ( / )", "hexpand", true, NULL));
	g_signal_connect_swapped(page->search, "search-changed", G_CALLBACK(page__search), page);
	g_signal_connect_swapped(page->search, "activate", G_CALLBACK(page__leave_search), page);
	g_signal_connect_swapped(page->search, "stop-search", G_CALLBACK(page__cancel_search),
				 page);
	menu = box__add(tools, g_object_new(GTK_TYPE_MENU_BUTTON, "icon-name", "open-menu-symbolic",
					    "menu-model", page->controls.menu, "primary", true,
					    "focus-on-click", false, NULL));
	widget__name(menu, "Menu");
	return tools;
}

static GtkWidget *page__new_table(struct page *page)
{
	GtkWidget *overlay = gtk_overlay_new(), *sheet;

	page->sheet = sheet__new(&(struct sheet_opts){ page->view, page->backlog,
						       page__sheet_changed, page__request, page });
	sheet = sheet__widget(page->sheet);
	gtk_overlay_set_child(GTK_OVERLAY(overlay), sheet);
	page->nothing = label__new("nothing");
	g_object_set(page->nothing, "halign", GTK_ALIGN_CENTER, "valign", GTK_ALIGN_CENTER, NULL);
	gtk_overlay_add_overlay(GTK_OVERLAY(overlay), page->nothing);

	page->popup = gtk_popover_menu_new_from_model(G_MENU_MODEL(page->controls.menu));
	g_object_set(page->popup, "has-arrow", false, "halign", GTK_ALIGN_START, NULL);
	gtk_widget_set_parent(page->popup, overlay);
	g_signal_connect_swapped(page->popup, "closed", G_CALLBACK(gtk_widget_grab_focus), sheet);
	widget__on_press(sheet, GDK_BUTTON_SECONDARY, pop_up_menu, page);
	widget__on_keys(sheet, "<Control>c", copy_typed, 0, page);
	return overlay;
}

static GtkWidget *page__new_status(struct page *page)
{
	GtkWidget *status = box__new(GTK_ORIENTATION_HORIZONTAL, "status");

	page->message = box__add(status, label__new("message"));
	g_object_set(page->message, "hexpand", true, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
	page->waiting = box__add(status, label__new("waiting"));
	g_object_set(page->waiting, "hexpand", true, "ellipsize", PANGO_ELLIPSIZE_END, "visible",
		     false, NULL);
	page->position = box__add(status, label__new("dim-label"));
	return status;
}

struct page *page__new(GtkWindow *window, struct view *view, struct backlog *backlog)
{
	GtkWidget *box = box__new(GTK_ORIENTATION_VERTICAL, "page");
	struct page *page = xcalloc(1, sizeof(*page));

	*page = (struct page){ window, view, backlog,
			       .controls = { .act = page__act, .context = page } };
	controls__init(&page->controls, box);
	page->tabs = g_object_new(GTK_TYPE_NOTEBOOK, "scrollable", true, "show-border", false,
				  "can-focus", false, NULL);
	/* After the switch, since the tabs must not be drawn during it. */
	g_signal_connect_data(page->tabs, "switch-page", G_CALLBACK(page__switch_tab), page, NULL,
			      G_CONNECT_SWAPPED | G_CONNECT_AFTER);

	box__add(box, page__new_tools(page));
	page->warnings = box__add(box, notice__new("warnings"));
	notice__make_foldable(page->warnings, "warning");
	notice__make_closable(page->warnings, "Dismiss");
	box__add(box, GTK_WIDGET(page->tabs));
	page->notes = box__add(box, notice__new("notes"));
	box__add(box, page__new_table(page));
	box__add(box, page__new_status(page));
	widget__on_keys(box, "slash|<Control>f", search_typed, 0, page->search);

	gtk_window_set_child(window, box);
	page__draw(page);
	gtk_widget_grab_focus(sheet__widget(page->sheet));
	return page;
}

void page__delete(struct page *page)
{
	if (!page)
		return;
	page->drawing = true;
	gtk_window_set_focus(page->window, NULL);
	gtk_widget_unparent(page->popup);
	gtk_window_set_child(page->window, NULL);
	sheet__delete(page->sheet);
	controls__exit(&page->controls);
	free(page->searched);
	free(page);
}
