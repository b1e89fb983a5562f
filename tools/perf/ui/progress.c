// SPDX-License-Identifier: GPL-2.0
#include "ui/progress.h"

#include "lib/clock.h"

#define DELAY_MS 500
#define INTERVAL_MS 100

#define BAR "##############################"
#define BAR_WIDTH ((int)strlen(BAR))

#define ERASE_LINE "\r\033[K"
/* On a narrow terminal the bar is cut off, since one that wrapped could not be erased. */
#define WITHOUT_WRAPPING(text) "\033[?7l" text "\033[?7h"

struct ui_progress ui_progress__start(FILE *terminal, const char *title)
{
	return (struct ui_progress){ .terminal = terminal,
				     .title = title,
				     .due = clock__milliseconds() + DELAY_MS };
}

void ui_progress__update(uint64_t done, uint64_t total, void *context)
{
	struct ui_progress *progress = context;
	uint64_t now = clock__milliseconds();

	if (now < progress->due)
		return;
	progress->due = now + INTERVAL_MS;
	progress->drawn = true;

	if (total) {
		double share = min((double)done / (double)total, 1.0);

		fprintf(progress->terminal, ERASE_LINE WITHOUT_WRAPPING("%s [%-*.*s] %3d%%"),
			progress->title, BAR_WIDTH, (int)(share * BAR_WIDTH), BAR,
			(int)(share * 100));
	} else {
		fprintf(progress->terminal, ERASE_LINE WITHOUT_WRAPPING("%s %.1f MiB"),
			progress->title, (double)done / (1 << 20));
	}
}

void ui_progress__finish(struct ui_progress *progress)
{
	if (progress->drawn)
		fputs(ERASE_LINE, progress->terminal);
	progress->drawn = false;
}

void ui_steps__draw(const char *what, unsigned int done, unsigned int total)
{
	if (what)
		fprintf(stderr, ERASE_LINE WITHOUT_WRAPPING("[%-*.*s] %u/%u %s"), BAR_WIDTH,
			(int)(done * BAR_WIDTH / total), BAR, done + 1, total, what);
	else
		fputs(ERASE_LINE, stderr);
}

void ui_steps__log(const char *what, unsigned int done, unsigned int total)
{
	if (what)
		fprintf(stderr, "%u/%u %s\n", done + 1, total, what);
}
