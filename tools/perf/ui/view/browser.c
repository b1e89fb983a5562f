// SPDX-License-Identifier: GPL-2.0
#include "ui/view/browser-feed.h"

#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#include "compare/build.h"

/* What the loading thread hands over. */
struct mailbox {
	struct profiles offered; /* By input; NULL where nothing is new. */
	struct browser_progress progress;
	size_t nr_final;
	bool was_live;
	bool done; /* The thread touches nothing any more. */
	int failure;
	struct error err; /* Written without the lock, and read once it is done. */
};

struct browser {
	struct browser_opts opts;
	char *name;
	pthread_mutex_t lock;
	struct mailbox mailbox; /* Under the lock. */

	pthread_t thread;
	bool started;
	int failure; /* Under the lock too, with its error. */
	struct error err;
	struct profiles profiles; /* The latest that were taken from the mailbox. */
	struct profiles retired; /* The view may still borrow them. */
	const char *state; /* For the title. */

	/* A task may have these. */
	struct view_source source;
	struct profiles shown; /* Borrowed from `profiles` and `retired`. */
	struct view *view;
};

static struct profiles empty_slots(size_t count)
{
	return (struct profiles){ xcalloc(count, sizeof(struct profile *)), count, count };
}

struct browser *browser__new(const struct browser_opts *opts)
{
	struct browser *browser = xcalloc(1, sizeof(*browser));

	browser->opts = *opts;
	browser->source = opts->source;
	browser->source.profiles = &browser->shown;
	browser->name = view_source__name(&opts->source, opts->paths->items, opts->paths->len);
	browser->profiles = empty_slots(opts->paths->len);
	browser->mailbox.offered = empty_slots(opts->paths->len);
	pthread_mutex_init(&browser->lock, NULL);
	return browser;
}

void browser__delete(struct browser *browser)
{
	if (!browser)
		return;
	if (browser->started)
		pthread_join(browser->thread, NULL);
	view__delete(browser->view);
	vector__exit(&browser->shown);
	profiles__exit(&browser->profiles);
	profiles__exit(&browser->retired);
	profiles__exit(&browser->mailbox.offered);
	pthread_mutex_destroy(&browser->lock);
	free(browser->name);
	free(browser);
}

void browser__offer(struct browser *browser, size_t input, struct profile *profile, bool is_final)
{
	struct mailbox *mailbox = &browser->mailbox;
	struct profile *unseen;

	pthread_mutex_lock(&browser->lock);
	unseen = mailbox->offered.items[input];
	mailbox->offered.items[input] = profile;
	mailbox->nr_final += is_final;
	mailbox->was_live |= !is_final;
	pthread_mutex_unlock(&browser->lock);
	profile__delete(unseen);
}

void browser__report(struct browser *browser, struct browser_progress progress)
{
	pthread_mutex_lock(&browser->lock);
	browser->mailbox.progress = progress;
	pthread_mutex_unlock(&browser->lock);
}

static void *browser__load(void *context)
{
	struct browser *browser = context;
	int failure = browser->opts.load(browser, browser->opts.context, &browser->mailbox.err);

	pthread_mutex_lock(&browser->lock);
	browser->mailbox.failure = failure;
	browser->mailbox.done = true;
	pthread_mutex_unlock(&browser->lock);
	return NULL;
}

void browser__start(struct browser *browser)
{
	sigset_t all, before;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	errno = pthread_create(&browser->thread, NULL, browser__load, browser);
	browser->started = !errno;
	if (errno)
		browser->failure = error__system(&browser->err, "the loading thread");
	pthread_sigmask(SIG_SETMASK, &before, NULL);
}

/* Whether something is new, and every input has a profile. The last ones wait for the thread. */
static bool browser__can_advance(const struct browser *browser)
{
	const struct mailbox *mailbox = &browser->mailbox;
	bool any = false;

	for (size_t i = 0; i < browser->profiles.len; i++) {
		if (!mailbox->offered.items[i] && !browser->profiles.items[i])
			return false;
		any |= mailbox->offered.items[i] != NULL;
	}
	return any && (mailbox->done || mailbox->nr_final < browser->profiles.len);
}

/* Returns whether it took new profiles. */
static bool browser__collect(struct browser *browser)
{
	struct mailbox *mailbox = &browser->mailbox;
	bool advances;

	pthread_mutex_lock(&browser->lock);
	if (mailbox->failure && !browser->failure) {
		browser->failure = mailbox->failure;
		browser->err = mailbox->err;
	}
	advances = !browser->failure && browser__can_advance(browser);
	for (size_t i = 0; advances && i < browser->profiles.len; i++) {
		if (!mailbox->offered.items[i])
			continue;
		vector__push(&browser->retired, browser->profiles.items[i]);
		browser->profiles.items[i] = steal(mailbox->offered.items[i]);
	}
	if (mailbox->was_live)
		browser->state = mailbox->done ? "ended" : "live";
	pthread_mutex_unlock(&browser->lock);
	return advances;
}

enum browser_news browser__poll(struct browser *browser)
{
	if (!browser->failure)
		profiles__exit(&browser->retired);
	if (browser__collect(browser))
		return BROWSER_DELIVERED;
	if (browser->failure)
		return BROWSER_FAILED;
	return browser->view ? BROWSER_UNCHANGED : BROWSER_LOADING;
}

static void browser__make_view(void *context)
{
	struct browser *browser = context;
	struct error err;
	int failure;

	if (browser->view) {
		failure = view__refresh(browser->view, &browser->source, &err);
	} else {
		browser->view = view__new(&browser->source, &err);
		failure = browser->view ? 0 : -EINVAL;
	}
	if (!failure)
		return;
	pthread_mutex_lock(&browser->lock);
	browser->failure = failure;
	browser->err = err;
	pthread_mutex_unlock(&browser->lock);
}

struct ui_task browser__update(struct browser *browser)
{
	browser->source.state = browser->state;
	browser->shown.len = 0;
	vector__append(&browser->shown, browser->profiles.items, browser->profiles.len);
	return (struct ui_task){ browser->view ? "Refreshing" : "Making the table",
				 browser__make_view, .context = browser };
}

void browser__abandon(struct browser *browser)
{
	_exit(browser->opts.conclude(browser, browser->opts.context));
}

struct view *browser__view(const struct browser *browser)
{
	return browser->view;
}

struct browser_progress browser__progress(struct browser *browser)
{
	struct browser_progress progress;

	pthread_mutex_lock(&browser->lock);
	progress = browser->mailbox.progress;
	pthread_mutex_unlock(&browser->lock);
	return progress;
}

const char *browser__name(const struct browser *browser)
{
	return browser->name;
}

int browser__input_args(const struct browser *browser, size_t input, struct strlist *args,
			struct error *err)
{
	return browser->opts.input_args(input, args, browser->opts.context, err);
}

const struct ui_opts *browser__ui(const struct browser *browser)
{
	return browser->opts.source.ui;
}

struct browser_outcome browser__finish(struct browser *browser, struct error *err)
{
	struct browser_outcome outcome;

	pthread_mutex_lock(&browser->lock);
	outcome.is_loading = browser->started && !browser->mailbox.done;
	pthread_mutex_unlock(&browser->lock);
	browser__collect(browser);
	outcome.profiles = &browser->profiles;
	pthread_mutex_lock(&browser->lock);
	outcome.failure = browser->failure;
	*err = browser->err;
	pthread_mutex_unlock(&browser->lock);
	return outcome;
}
