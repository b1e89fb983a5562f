// SPDX-License-Identifier: GPL-2.0
#include "ui/notes/findings.h"

#include <math.h>

#include "table/amount.h"
#include "ui/columns/shorten.h"

#define NEARLY_ALL 0.9
/* A cost per call that changes by a smaller share is about the same. */
#define SLIGHT 0.02
enum { MAX_CALLEE_WIDTH = 60 };

/* Every function here returns text for the caller to free. */

static const char *result__name(const struct result *result, uint32_t id)
{
	return names__get(result->names, id)->text;
}

static char *table__describe_amount(const struct table *table, double cost)
{
	return unit__quantity(hists__unit(table->hists), fabs(cost));
}

/* (+56% [+37%, +77%]) */
static char *change__describe(const struct change *change)
{
	if (!change->old || !change->new)
		return xstrdup(change->old ? "(down to zero)" : "(up from zero)");
	if (change->change >= MANY_TIMES)
		return xasprintf("(%.0f times as much)", change->change + 1);
	return xasprintf("(%s)", change__figures(change).text);
}

/* As a programmer would have written the call: fflush, and not __GI_fflush or fflush@plt. */
static char *result__name_callee(const struct result *result, uint32_t id)
{
	const char *name = result__name(result, id);

	name += starts_with(name, "__GI_") ? strlen("__GI_") : 0;

	AUTO_FREE char *plain =
		xstrndup(name, strlen(name) - (ends_with(name, "@plt") ? strlen("@plt") : 0));

	return text__shorten(plain, MAX_CALLEE_WIDTH);
}

static char *finding__list_callees(const struct finding *finding, const struct result *result)
{
	CLEANUP(strlist__exit) struct strlist names = { 0 };

	for (size_t i = 0; i < finding->nr_callees; i++)
		vector__push(&names, result__name_callee(result, finding->callees[i]));
	return strlist__join(&names, ", ");
}

/* ", mostly in its own code, which changed" */
static char *finding__describe_code(const struct finding *finding, const struct result *result)
{
	if (finding->lines_of != finding->symbol)
		return xasprintf(", mostly in %s", result__name(result, finding->lines_of));
	if (finding->inlined)
		return xasprintf(", mostly in %s, which was edited and is inlined there",
				 finding->inlined);
	return xasprintf("%s in its own code%s", finding->share >= NEARLY_ALL ? "" : ", mostly",
			 finding->code == CODE_CHANGED ? ", which changed" : "");
}

static char *finding__describe_self(const struct finding *finding, const struct result *result)
{
	CLEANUP(strlist__exit) struct strlist lines = { 0 };
	AUTO_FREE char *lead = finding__describe_code(finding, result);

	for (size_t i = 0; i < finding->nr_lines; i++)
		strlist__printf(&lines, "%s:%u", finding->lines[i].file, finding->lines[i].number);

	AUTO_FREE char *list = strlist__join(&lines, ", ");

	if (finding->is_foreign && finding->table->hists->exact)
		return xstrdup(". It is not the program's own code");
	if (finding->is_foreign)
		return xstrdup(
			finding->has_callers ?
				". It is not the program's own code, and the call stacks do not show which function of the program calls it" :
				". It is not the program's own code; record with call stacks to see what calls it");
	if (finding->code == CODE_SAME && !finding->has_calls)
		return xasprintf(
			"%s. That code did not change, so it is called %s often, given other data or laid out differently",
			lead, finding->weight > 0 ? "more" : "less");
	if (!lines.len)
		return steal(lead);
	return xasprintf("%s. The cost %s most at %s", lead, finding->weight > 0 ? "grew" : "fell",
			 list);
}

static char *finding__describe_opposite(const struct finding *finding, const struct result *result)
{
	const struct opposite_call *opposite = &finding->opposite;

	if (!opposite->difference)
		return xstrdup("");

	AUTO_FREE char *name = result__name_callee(result, opposite->callee);
	AUTO_FREE char *amount = table__describe_amount(finding->table, opposite->difference);

	return xasprintf(". Its calls of %s cost %s %s, so the work may only have moved", name,
			 amount, opposite->difference > 0 ? "more" : "less");
}

static char *finding__describe_callees(const struct finding *finding, const struct result *result)
{
	AUTO_FREE char *callees = finding__list_callees(finding, result);
	AUTO_FREE char *where =
		finding->only_callee != NO_SYMBOL ?
			xasprintf(" in its calls of %s", callees) :
			xasprintf(", %s in what it calls%s%s",
				  finding->share >= NEARLY_ALL ? "nearly all" : "mostly",
				  *callees ? ": " : "", callees);
	AUTO_FREE char *others = finding->others_are_flat ?
					 xasprintf(". The other callers of %s show no such change",
						   result__name(result, finding->callees[0])) :
					 NULL;
	AUTO_FREE char *opposite = finding__describe_opposite(finding, result);

	return xasprintf("%s%s%s%s", where, opposite, others ?: "",
			 finding->code == CODE_CHANGED ?
				 ". Its machine code is not the same in both builds" :
				 "");
}

static char *finding__describe_wait(const struct finding *finding, const struct result *result)
{
	AUTO_FREE char *callees = finding__list_callees(finding, result);

	return *callees ? xasprintf(", in %s", callees) : xstrdup("");
}

static char *finding__describe_included(const struct finding *finding, const struct result *result)
{
	CLEANUP(strlist__exit) struct strlist names = { 0 };

	for (size_t i = 0; i < finding->nr_included; i++)
		strlist__add(&names, result__name(result, finding->included[i]));

	AUTO_FREE char *list = strlist__enumerate(&names);

	return xasprintf("These figures include %s, which the table counts separately", list);
}

/* called more often (1000 -> 2000 times) */
static char *calls__describe(const double *calls)
{
	const char *times = fmax(calls[OLD], calls[NEW]) == 1 ? "time" : "times";
	struct phrase count = count__transition(calls[OLD], calls[NEW]);

	if (calls[OLD] == calls[NEW])
		return xasprintf("called as often as before (%s %s)", count.text, times);
	return xasprintf("called %s often (%s %s)", calls[NEW] > calls[OLD] ? "more" : "less",
			 count.text, times);
}

static char *finding__describe_each_call(const struct finding *finding)
{
	struct change each = { .old = finding->change.old / finding->calls[OLD],
			       .new = finding->change.new / finding->calls[NEW] };
	struct unit unit = hists__unit(finding->table->hists);
	bool is_slight = finding->calls[OLD] != finding->calls[NEW] &&
			 fabs(each.new / each.old - 1) < SLIGHT;
	AUTO_FREE char *costs =
		is_slight ? unit__quantity(unit, each.new) : unit__transition(unit, &each, NULL);
	const char *direction = each.new > each.old ? "more" : "less";

	return xasprintf("each call costs %s (%s)", is_slight ? "about the same" : direction,
			 costs);
}

/* Whether it is called more often, or each call costs more. */
static char *finding__describe_calls(const struct finding *finding, const struct result *result)
{
	AUTO_FREE char *own = calls__describe(finding->calls);

	if (finding->kind == FINDING_CALLEES) {
		AUTO_FREE char *name = result__name_callee(result, finding->callees[0]);
		AUTO_FREE char *callee = calls__describe(finding->callee_calls);

		return xasprintf("It is %s. In the whole program, %s is %s", own, name, callee);
	}
	/* The finding of a library function may hold only some of its calls. */
	if (finding->is_foreign || !finding->calls[OLD] || !finding->calls[NEW])
		return xasprintf("It is %s", own);

	AUTO_FREE char *each = finding__describe_each_call(finding);

	return xasprintf("It is %s, and %s", own, each);
}

/* NULL if it tells nothing. */
static char *other_event__describe(const struct other_event *other, const struct finding *finding)
{
	const struct change *change = &other->change, *cost = &finding->change;
	bool is_instructions = !strcmp(other->table->unit, "instructions");
	const char *direction = change->new > change->old ? "more" : "fewer";

	if (is_instructions && hists__measures_time(finding->table->hists) &&
	    fmax(fabs(log1p(change->low)), fabs(log1p(change->high))) <
		    fabs(log1p(cost->change)) / 2)
		return xasprintf("It runs about as many instructions (%s), at a %s rate (IPC)",
				 change__percent(change).text,
				 cost->change > 0 ? "lower" : "higher");
	if (!change__is_clear(change))
		return NULL;

	AUTO_FREE char *figures = change__describe(change);

	if (is_instructions)
		return xasprintf("It runs %s instructions %s", direction, figures);
	return xasprintf("It has %s %s %s", direction, other->table->name, figures);
}

static char *finding__describe_cost(const struct finding *finding, const struct result *result)
{
	AUTO_FREE char *amount =
		table__describe_amount(finding->table, change__difference(&finding->change));
	AUTO_FREE char *figures = change__describe(&finding->change);
	AUTO_FREE char *cause = NULL;
	const char *name = result__name(result, finding->symbol);
	bool grew = finding->weight > 0;

	if (finding->kind == FINDING_WAITING) {
		cause = finding__describe_wait(finding, result);
		return xasprintf("%s waits %s %s %s%s", *name == '[' ? "The program" : name, amount,
				 grew ? "longer" : "less", figures, cause);
	}
	cause = finding->kind == FINDING_SELF ? finding__describe_self(finding, result) :
						finding__describe_callees(finding, result);
	return xasprintf("%s costs %s %s %s%s", name, amount, grew ? "more" : "less", figures,
			 cause);
}

static char *finding__describe_move(const struct finding *finding, const struct result *result)
{
	static const char *const causes[] = {
		[MOVE_INLINED] = ", where it is now inlined",
		[MOVE_NO_LONGER_INLINED] = ", which is no longer inlined",
		[MOVE_INTO_CALLER] = ", which used to call it",
		[MOVE_OUT_OF_CALLER] = ", which is now called for that work",
		[MOVE_RENAMED] = ", which takes its place",
	};
	const struct finding_move *move = &finding->move;
	bool left_hosts = move->kind == MOVE_NO_LONGER_INLINED || move->kind == MOVE_OUT_OF_CALLER;
	AUTO_FREE char *amount = table__describe_amount(finding->table, move->amount);
	AUTO_FREE char *others = move->nr_other_hosts ?
					 xasprintf(" and %zu more", move->nr_other_hosts) :
					 xstrdup("");

	return xasprintf("%s moved from %s%s to %s%s%s. Their cost together changed by %s", amount,
			 result__name(result, move->from), left_hosts ? others : "",
			 result__name(result, finding->symbol), left_hosts ? "" : others,
			 causes[move->kind], change__figures(&finding->change).text);
}

char *finding__describe(const struct finding *finding, const struct result *result)
{
	CLEANUP(strlist__exit) struct strlist sentences = { 0 };

	if (finding->kind == FINDING_MOVED)
		vector__push(&sentences, finding__describe_move(finding, result));
	else
		vector__push(&sentences, finding__describe_cost(finding, result));
	if (finding->nr_included)
		vector__push(&sentences, finding__describe_included(finding, result));
	if (finding->has_calls)
		vector__push(&sentences, finding__describe_calls(finding, result));
	vector__for_each(&finding->others, other) {
		char *sentence = other_event__describe(other, finding);

		if (sentence)
			vector__push(&sentences, sentence);
	}

	AUTO_FREE char *text = strlist__join(&sentences, ". ");

	return xasprintf("%s.", text);
}

const char *finding_kind__name(enum finding_kind kind)
{
	static const char *const names[] = { "self", "callees", "waiting", "moved" };

	return names[kind];
}

void result__describe_findings(const struct result *result, struct strlist *lines)
{
	const struct findings *findings = result->findings;

	if (!findings || !findings->list.len)
		return;
	vector__for_each(&findings->list, finding) {
		AUTO_FREE char *text = finding__describe(finding, result);

		strlist__printf(lines, "%td. %s", finding - findings->list.items + 1, text);
	}

	AUTO_FREE char *rest = table__describe_amount(findings->table, findings->unexplained);
	bool has_noise = findings->table->contrasts[findings->side].has_intervals;

	if (fabs(findings->unexplained) >= 0.5 / result__work(result, 0))
		strlist__printf(lines, "Everything else together costs %s %s%s.", rest,
				findings->unexplained < 0 ? "less" : "more",
				has_noise ? ", which may be noise" : "");
	else
		strlist__add(lines, "Everything else together costs the same.");
}
