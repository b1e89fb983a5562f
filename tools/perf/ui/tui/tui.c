// SPDX-License-Identifier: GPL-2.0
/* The ways into the terminal browser: a progress bar and then the table, or an annotation. */
#include "ui/tui/tui.h"

#include "ui/tui/annotate.h"
#include "ui/tui/hists.h"
#include "ui/tui/waiting.h"
#include "ui/tui/windows.h"

#define PROGRESS_WIDTH 48
#define MIB (1024.0 * 1024)

struct loading {
	struct screen screen;
	struct browser *browser;
};

static void loading__draw(struct screen *screen, struct area area)
{
	struct browser *browser = screen__owner(screen, loading)->browser;
	struct browser_progress progress = browser__progress(browser);
	struct area inside = window__frame(area, "Loading", 2, PROGRESS_WIDTH);
	struct pen name = area__pen(inside, 0), bar = area__pen(inside, 1);
	AUTO_FREE char *amount = NULL;

	pen__write(&name, STYLE_PLAIN, browser__name(browser));
	if (progress.total) {
		double share = min((double)progress.done / (double)progress.total, 1.0);
		size_t width, full;

		amount = xasprintf(" %3d%%", (int)(share * 100));
		width = less(bar.room, strlen(amount));
		full = (size_t)(share * (double)width);
		pen__repeat(&bar, STYLE_ACCENT, "█", full);
		pen__repeat(&bar, STYLE_PLAIN, "░", width - full);
	} else {
		amount = xasprintf("%.1f MiB so far", (double)progress.done / MIB);
	}
	pen__write(&bar, STYLE_PLAIN, amount);
}

static bool loading__tick(struct screen *screen)
{
	struct browser *browser = screen__owner(screen, loading)->browser;
	enum browser_news news = browser__poll(browser);

	if (news == BROWSER_DELIVERED)
		screen__await(screen, browser__update(browser));
	if (browser__view(browser))
		hists_screen__run(screen, browser);
	screen->closed = news != BROWSER_LOADING;
	return true;
}

static void loading__abandon(struct screen *screen)
{
	browser__abandon(screen__owner(screen, loading)->browser);
}

int tui__browse(struct browser *browser, struct error *err)
{
	static const struct binding bindings[] = {
		{ { 'q', KEY_ESCAPE }, "quit", "Quit", .act = screen__close },
		{},
	};
	static const struct screen_ops ops = { loading__draw, bindings, .tick = loading__tick,
					       .abandon = loading__abandon };
	struct loading loading = { .screen.ops = &ops, .browser = browser };
	int status = terminal__open(browser__ui(browser)->color, err);

	if (status)
		return status;
	browser__start(browser);
	screen__run(&loading.screen, NULL);
	terminal__close();
	return 0;
}

int tui__annotate(const struct annotator *annotator, struct annotation *annotation, bool color,
		  struct error *err)
{
	int ret = terminal__open(color, err);

	if (ret)
		return ret;
	annotator__browse(annotator, annotation, NULL);
	terminal__close();
	return 0;
}
