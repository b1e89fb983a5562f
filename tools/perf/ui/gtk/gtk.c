// SPDX-License-Identifier: GPL-2.0
/* The plugin's entry: a window that shows the progress of the load, and then the page. */
#include "ui/gtk/page.h"

#include <glib-unix.h>

#include "lib/embed.h"
#include "lib/plugin.h"
#include "ui/view/browser.h"

#define POLL_MS 100

EMBED(style_sheet, "ui/gtk/style.css");

struct gui {
	struct browser *browser;
	GtkWindow *window;
	GtkProgressBar *bar; /* Until there is a page. */
	struct page *page;
	struct backlog backlog;
	bool done;
};

static gboolean gui__quit(void *context)
{
	struct gui *gui = context;

	gui->done = true;
	return TRUE;
}

static gboolean quit_typed(GtkWidget *window, GVariant *unused, void *gui)
{
	return gui__quit(gui);
}

static void gui__draw_progress(struct gui *gui)
{
	struct browser_progress progress = browser__progress(gui->browser);
	g_autofree char *done = g_format_size(progress.done);
	AUTO_FREE char *text = xasprintf("Read %s", done);

	gtk_progress_bar_set_text(gui->bar, text);
	if (progress.total)
		gtk_progress_bar_set_fraction(gui->bar, (double)progress.done / progress.total);
	else
		gtk_progress_bar_pulse(gui->bar);
}

static void gui__announce(void *context, const char *text)
{
	struct gui *gui = context;

	if (gui->page)
		page__announce(gui->page, text);
	else if (text)
		g_object_set(gui->bar, "text", text, "fraction", 1.0, NULL);
}

static void gui__draw_view(void *context)
{
	struct gui *gui = context;

	if (gui->page)
		page__draw(gui->page);
	else if (browser__view(gui->browser))
		gui->page = page__new(gui->window, browser__view(gui->browser), &gui->backlog);
}

static gboolean gui__poll(void *context)
{
	struct gui *gui = context;

	if (backlog__is_busy(&gui->backlog))
		return G_SOURCE_CONTINUE;
	switch (browser__poll(gui->browser)) {
	case BROWSER_LOADING:
		gui__draw_progress(gui);
		break;
	case BROWSER_DELIVERED:
		backlog__start(&gui->backlog, browser__update(gui->browser), gui__draw_view, gui);
		break;
	case BROWSER_FAILED:
		gui->done = true;
		break;
	case BROWSER_UNCHANGED:
		break;
	}
	return G_SOURCE_CONTINUE;
}

static void gui__open(struct gui *gui)
{
	GtkWidget *loading = box__new(GTK_ORIENTATION_VERTICAL, "loading");
	GtkWidget *name = box__add(loading, label__new("heading"));

	g_object_set(loading, "halign", GTK_ALIGN_CENTER, "valign", GTK_ALIGN_CENTER, NULL);
	g_object_set(name, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "halign", GTK_ALIGN_CENTER, NULL);
	label__show(name, browser__name(gui->browser));
	gui->bar = g_object_new(GTK_TYPE_PROGRESS_BAR, "show-text", true, "text", "", NULL);
	box__add(loading, GTK_WIDGET(gui->bar));

	gui->window = g_object_new(GTK_TYPE_WINDOW, "default-width", 1260, "default-height", 720,
				   "child", loading, NULL);
	gtk_window_set_titlebar(gui->window, gtk_header_bar_new());
	set_title(gui->window, browser__name(gui->browser));
	g_signal_connect_swapped(gui->window, "close-request", G_CALLBACK(gui__quit), gui);
	widget__on_keys(GTK_WIDGET(gui->window), "q|<Control>q|<Control>w", quit_typed, 0, gui);
	gtk_window_present(gui->window);
}

/* The task uses what returning would free, so the program ends here. */
static _Noreturn void gui__abandon(struct gui *gui)
{
	gtk_widget_set_visible(GTK_WIDGET(gui->window), false);
	gdk_display_flush(gdk_display_get_default());
	worker__abandon(&gui->backlog.worker);
	browser__abandon(gui->browser);
}

static void gui__run(struct gui *gui)
{
	const guint sources[] = {
		g_unix_signal_add(SIGINT, gui__quit, gui),
		g_unix_signal_add(SIGTERM, gui__quit, gui),
		g_timeout_add(POLL_MS, gui__poll, gui),
	};

	gui->backlog = (struct backlog){ gui__announce, .context = gui };
	browser__start(gui->browser);
	gui__open(gui);
	while (!gui->done)
		g_main_context_iteration(NULL, true);

	if (backlog__is_busy(&gui->backlog))
		gui__abandon(gui);
	page__delete(gui->page);
	backlog__exit(&gui->backlog);
	gtk_window_destroy(gui->window);
	for (size_t i = 0; i < ARRAY_SIZE(sources); i++)
		g_source_remove(sources[i]);
}

static void load_style(void)
{
	g_autoptr(GtkCssProvider) style = gtk_css_provider_new();

	gtk_css_provider_load_from_data(style, style_sheet, -1);
	gtk_style_context_add_provider_for_display(gdk_display_get_default(),
						   GTK_STYLE_PROVIDER(style),
						   GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
}

PLUGIN_EXPORT browse_fn gtk__browse;

int gtk__browse(struct browser *browser, struct error *err)
{
	/* Numbers keep their point. */
	gtk_disable_setlocale();
	g_set_prgname("perfdelta");
	gdk_set_allowed_backends("wayland,x11");
	/* Text needs no OpenGL, which is slow to start, and slow throughout on a remote display. */
	g_setenv("GSK_RENDERER", "cairo", false);
	if (!gtk_init_check())
		return error__set(err, -ENXIO,
				  "--gtk cannot open a display: check DISPLAY or WAYLAND_DISPLAY");
	load_style();
	gui__run(&(struct gui){ .browser = browser });
	return 0;
}
