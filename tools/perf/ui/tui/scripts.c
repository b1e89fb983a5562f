// SPDX-License-Identifier: GPL-2.0
/* The script browser: three menus that build a command line for "perfdelta script". */
#include "ui/tui/scripts.h"

#include "ui/tui/output.h"
#include "ui/tui/waiting.h"
#include "ui/tui/windows.h"
#include "ui/view/view-subject.h"

#define LIST_POLL_MS 5

/* What has been chosen so far. Each step returns false if there is nothing to run after all. */
struct request {
	struct screen *screen;
	struct browser *browser;
	size_t input;
	const struct name *thread; /* Of the selected row, or NULL. */
	struct strlist args, title;
};

static void request__exit(struct request *request)
{
	strlist__exit(&request->args);
	strlist__exit(&request->title);
}

static struct job *request__start(const struct request *request, const struct strlist *args)
{
	struct error err;
	struct job *job = job__new(args, &err);

	if (!job)
		screen__say(request->screen, "%s", err.message);
	return job;
}

static bool request__choose_input(struct request *request)
{
	const struct result *result = view__result(browser__view(request->browser));
	CLEANUP(strlist__exit) struct strlist paths = { 0 };
	struct error err;
	int choice = 0;

	vector__for_each(&result->inputs, input)
		strlist__add(&paths, input->profile->path);
	if (paths.len > 1)
		choice = window__menu(request->screen, "Run a script on", &paths, paths.len - 1);
	if (choice < 0)
		return false;
	request->input = choice;
	strlist__add(&request->title, result->inputs.items[choice].profile->path);
	if (!browser__input_args(request->browser, request->input, &request->args, &err))
		return true;
	screen__say(request->screen, "%s", err.message);
	return false;
}

/* Its output has a line for each script: the name, blanks and a description. */
static struct job *request__list_scripts(const struct request *request)
{
	const struct strlist args = { (char *[]){ "script", "--list" }, .len = 2 };
	struct job *job = request__start(request, &args);

	terminal__set_busy();
	while (job && job->state == JOB_RUNNING)
		job__poll(job, LIST_POLL_MS);
	return job;
}

static bool request__choose_script(struct request *request)
{
	SCOPED(job) list = request__list_scripts(request);
	CLEANUP(strlist__exit) struct strlist items = { 0 };
	AUTO_FREE char *script = NULL;
	int choice;

	if (!list)
		return false;
	strlist__add(&items, "List the samples");
	vector__for_each(&list->output.lines, line)
		strlist__add(&items, *line);
	strlist__add(&items, "Another script…");
	choice = window__menu(request->screen, "Scripts", &items, 0);
	if (choice <= 0)
		return !choice;
	if ((size_t)choice == items.len - 1)
		script = window__prompt(request->screen, "The script's file");
	else
		script = xstrndup(items.items[choice], strcspn(items.items[choice], " "));
	if (!script || !*script)
		return false;
	strlist__add(&request->args, "-s");
	strlist__add(&request->args, script);
	strlist__add(&request->title, script);
	return true;
}

static const struct script_scope {
	const char *noun, *option;
} scopes[NR_NAME_KINDS] = {
	[NAME_PID] = { "thread", "--tid" },
	[NAME_COMM] = { "command", "--comms" },
	[NAME_SYMBOL] = { "symbol", "--symbols" },
};

/* Offers only what the chosen input has, and under the names that it has there. */
static bool request__choose_scope(struct request *request)
{
	struct view *view = browser__view(request->browser);
	const struct name *subjects[] = { request->thread, view__selected_function(view) };
	CLEANUP(strlist__exit) struct strlist items = { 0 };
	CLEANUP(strlist__exit) struct strlist options = { 0 };
	int choice = 0;

	strlist__add(&items, "the whole input");
	for (size_t i = 0; i < ARRAY_SIZE(subjects); i++) {
		const struct name *name = subjects[i];
		AUTO_FREE char *list = name ? view__spell(view, name, request->input) : NULL;

		if (!list)
			continue;
		strlist__printf(&items, "%s %s", scopes[name->key.kind].noun,
				name->key.kind == NAME_SYMBOL ? name->text : list);
		strlist__printf(&options, "%s=%s", scopes[name->key.kind].option, list);
	}
	if (options.len)
		choice = window__menu(request->screen, "Take the samples of", &items, 0);
	if (choice > 0) {
		strlist__add(&request->args, options.items[choice - 1]);
		strlist__add(&request->title, items.items[choice]);
	}
	return choice >= 0;
}

static void request__find_thread(void *context)
{
	struct request *request = context;

	request->thread = view__selected_thread(browser__view(request->browser));
}

void scripts__browse(struct screen *below, struct browser *browser)
{
	CLEANUP(request__exit) struct request request = { .screen = below, .browser = browser };

	strlist__add(&request.args, "script");
	if (!request__choose_input(&request) || !request__choose_script(&request))
		return;
	screen__await(below, (struct ui_task){ "Finding the row's thread", request__find_thread,
					       .context = &request });
	if (!request__choose_scope(&request))
		return;

	SCOPED(job) job = request__start(&request, &request.args);
	AUTO_FREE char *title = strlist__join(&request.title, ", ");

	if (job)
		output_screen__run(below, title, job);
}
