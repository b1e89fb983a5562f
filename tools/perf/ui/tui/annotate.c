// SPDX-License-Identifier: GPL-2.0
#include "ui/tui/annotate.h"

#include "ui/tui/bookmark.h"
#include "ui/tui/code.h"
#include "ui/tui/heading.h"
#include "ui/tui/waiting.h"
#include "ui/tui/windows.h"

/* One function. A call that is followed gets a screen of its own, over its caller's. */
struct code_screen {
	struct screen screen;
	const struct annotator *annotator;
	struct annotation *annotation;
	VECTOR(struct bookmark) jumps; /* Those that were followed, the latest last. */
	size_t rank; /* In `hottest`, of the line that Tab last went to. */
	bool recentres; /* The cursor has leapt. */
};

static struct code_screen *code_of(struct screen *screen)
{
	return screen__owner(screen, code_screen);
}

static struct annotation *annotation_of(struct screen *screen)
{
	return code_of(screen)->annotation;
}

static const struct annotation_line *selected_line(struct screen *screen)
{
	static const struct annotation_line none = { .kind = LINE_HEADING };
	const struct annotation *annotation = annotation_of(screen);
	size_t cursor = screen->scroller.cursor;

	return cursor < annotation->lines.len ? &annotation->lines.items[cursor] : &none;
}

static char *annotation__title(const struct annotation *annotation)
{
	return xasprintf("%s in %s: %s", annotation->symbol, annotation->dso, annotation->event);
}

static void code_screen__draw(struct screen *screen, struct area area)
{
	struct code_screen *code = code_of(screen);
	struct scroller *scroller = &screen->scroller;
	struct area body = notes__draw(area, &code->annotation->notes);
	AUTO_FREE char *title = annotation__title(code->annotation);

	if (code->recentres)
		scroller->top = less(scroller->cursor, body.height / 2);
	code->recentres = false;
	tui__draw_code(code->annotation, scroller, body);
	title__draw(area__pen(area, 0), title, "", scroller->cursor + 1, scroller->len);
}

/* The text moves only if it must, and then so that what is around @line shows too. */
static void go_to(struct screen *screen, size_t line)
{
	struct scroller *scroller = &screen->scroller;

	code_of(screen)->recentres =
		line < scroller->top || line >= scroller->top + scroller->height;
	scroller->cursor = line;
}

static void go_to_hot_line(struct screen *screen, int step)
{
	struct code_screen *code = code_of(screen);
	size_t count = code->annotation->hottest.len;

	if (!count) {
		if (step)
			screen__say(screen, "No line stands out.");
		return;
	}
	code->rank = (code->rank + count + step) % count;
	go_to(screen, code->annotation->hottest.items[code->rank]);
}

/* If this view has nothing for @bookmark, the hottest line will do. */
static void go_to_bookmark(struct screen *screen, const struct bookmark *bookmark)
{
	size_t line = bookmark__find(bookmark, annotation_of(screen));

	if (line == NO_TARGET)
		go_to_hot_line(screen, 0);
	else
		go_to(screen, line);
}

static void change_view(struct screen *screen, struct annotate_view view)
{
	struct code_screen *code = code_of(screen);
	struct scroller *scroller = &screen->scroller;
	size_t row = less(scroller->cursor, scroller->top);
	CLEANUP(bookmark__exit)
	struct bookmark place = bookmark__init(code->annotation, scroller->cursor);

	annotation__lay_out(code->annotation, view);
	code->rank = 0;
	go_to_bookmark(screen, &place);
	code->recentres = false;
	scroller->top = less(scroller->cursor, row);
}

static bool has_both(struct screen *screen, int unused)
{
	return annotation_of(screen)->has_source && annotation_of(screen)->has_instructions;
}

/* To hide the only thing that is shown brings up the other. */
static void toggle(struct screen *screen, int kind)
{
	struct annotate_view view = annotation_of(screen)->view;
	bool *toggled = kind == LINE_SOURCE ? &view.source : &view.instructions;
	bool *other = kind == LINE_SOURCE ? &view.instructions : &view.source;

	if (!has_both(screen, 0)) {
		screen__say(screen, "There %s: press i to see why.",
			    annotation_of(screen)->has_source ? "are no instructions" :
								"is no source");
		return;
	}
	if (!*other) {
		*other = true;
		change_view(screen,
			    view); /* The cursor carries over only through a view of both. */
	}
	*toggled = !*toggled;
	change_view(screen, view);
}

static bool has_inlined(struct screen *screen, int unused)
{
	vector__for_each(&annotation_of(screen)->lines, line)
		if (line->has_inlined || line->depth)
			return true;
	return false;
}

static void toggle_inlined(struct screen *screen, int unused)
{
	struct annotate_view view = annotation_of(screen)->view;

	view.expanded = !view.expanded;
	if (has_inlined(screen, 0))
		change_view(screen, view);
	else
		screen__say(screen, "No line here has inlined code.");
}

static bool can_follow(struct screen *screen, int unused)
{
	const struct annotation_line *line = selected_line(screen);

	return line->kind == LINE_INSTRUCTION &&
	       (line->target != NO_TARGET || (line->callee && line->call.symbol != NO_NAME));
}

static void follow(struct screen *screen, int unused)
{
	struct code_screen *code = code_of(screen);
	const struct annotation_line *line = selected_line(screen);

	if (line->kind == LINE_SOURCE && line->has_inlined) {
		toggle_inlined(screen, 0);
	} else if (!can_follow(screen, 0) && line->callee) {
		screen__say(screen, "%s has no cost.", line->callee);
	} else if (!can_follow(screen, 0)) {
		screen__say(screen, "This is neither a call nor a jump within the function.");
	} else if (line->target == NO_TARGET) {
		annotator__open(code->annotator, &line->call, screen);
	} else {
		vector__push(&code->jumps,
			     bookmark__init(code->annotation, screen->scroller.cursor));
		go_to(screen, line->target);
	}
}

static void come_back(struct screen *screen, int unused)
{
	struct code_screen *code = code_of(screen);

	screen->closed = !code->jumps.len;
	if (screen->closed)
		return;
	go_to_bookmark(screen, vector__last(&code->jumps));
	bookmark__exit(&code->jumps.items[--code->jumps.len]);
}

static void leave(struct screen *screen, int unused)
{
	for (struct screen *each = screen; each && each->ops == screen->ops; each = each->below)
		each->closed = true;
}

static void show_notes(struct screen *screen, int unused)
{
	const struct annotation_line *line = selected_line(screen);
	CLEANUP(strlist__exit) struct strlist lines = { 0 };

	vector__push(&lines, annotation__title(annotation_of(screen)));
	if (line->kind == LINE_SOURCE && line->file)
		strlist__printf(&lines, "This line is in %s", line->file);
	vector__for_each(&annotation_of(screen)->notes, note)
		strlist__add(&lines, *note);
	window__text(screen, "About this function", &lines);
}

static const struct binding bindings[] = {
	{ { '?', 'h', KEY_F1 }, "help", "Show these keys", .act = window__keys },
	{ { 'q' }, "close", "Close the annotation", .act = leave },
	{ { KEY_ESCAPE, KEY_BACKSPACE },
	  "back",
	  "Undo the last jump or call; close if there was none",
	  .act = come_back },
	{ { KEY_ENTER }, "follow", "Follow the jump or call", follow, .applies = can_follow },
	{ { KEY_TAB },
	  "next",
	  "Go to the next hottest or most changed line",
	  go_to_hot_line,
	  .argument = 1 },
	{ { KEY_BACKTAB }, NULL, "Go to the previous such line", go_to_hot_line, .argument = -1 },
	{ { 's' }, "source", "Show or hide the source", toggle, has_both, .argument = LINE_SOURCE },
	{ { 'a' },
	  "asm",
	  "Show or hide the instructions",
	  toggle,
	  has_both,
	  .argument = LINE_INSTRUCTION },
	{ { 'e', '+' },
	  "inlined",
	  "Expand or fold inlined code",
	  toggle_inlined,
	  .applies = has_inlined },
	{ { 'i' }, NULL, "Show the whole title and all notes", .act = show_notes },
	{},
};

void annotator__browse(const struct annotator *annotator, struct annotation *annotation,
		       struct screen *below)
{
	static const struct screen_ops ops = { .draw = code_screen__draw, .bindings = bindings };
	struct code_screen code = { .screen.ops = &ops,
				    .annotator = annotator,
				    .annotation = annotation };

	go_to_hot_line(&code.screen, 0);
	screen__run(&code.screen, below);
	vector__for_each(&code.jumps, jump)
		bookmark__exit(jump);
	vector__exit(&code.jumps);
}

struct opening {
	const struct annotator *annotator;
	const struct annotate_target *target;
	const struct annotation *caller; /* If a call is followed. */
	struct annotation *annotation;
	struct error err;
};

static void opening__run(void *context)
{
	struct opening *opening = context;
	const struct annotator *annotator = opening->annotator;
	struct annotation *annotation =
		annotation__new(annotator->result, annotator->table, opening->target,
				annotator->opts, &opening->err);

	if (annotation)
		annotation__lay_out(annotation, opening->caller ?
							opening->caller->view :
							annotation__default_view(annotation));
	opening->annotation = annotation;
}

void annotator__open(const struct annotator *annotator, const struct annotate_target *target,
		     struct screen *below)
{
	bool is_callee = below->ops->bindings == bindings;
	struct opening opening = { annotator, target,
				   .caller = is_callee ? annotation_of(below) : NULL };

	screen__await(below, (struct ui_task){ "Annotating", opening__run, .context = &opening });
	if (opening.annotation)
		annotator__browse(annotator, opening.annotation, below);
	else
		screen__say(below, "%s", opening.err.message);
	annotation__delete(opening.annotation);
}
