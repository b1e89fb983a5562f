// SPDX-License-Identifier: GPL-2.0
#include "ui/view-subject.h"

#include "compare/row-survey.h"
#include "ui/view-state.h"

static bool names__has_several(const struct names *names, enum name_kind kind)
{
	size_t count = 0;

	vector__for_each(&names->all, name)
		count += name->key.kind == kind;
	return count > 1;
}

/* Threads go by their names, unless the rows are by thread or the names tell none apart. */
enum name_kind view__thread_kind(const struct view *view)
{
	const struct result *result = view->result;
	bool by_id = sort_order__column(&result->sort, NAME_PID) < result->sort.len ||
		     !names__has_several(result->names, NAME_COMM);

	return by_id && view->opts.needs & NEED_THREAD ? NAME_PID : NAME_COMM;
}

const struct name *view__selected_thread(const struct view *view)
{
	if (!view__nr_lines(view) || !(view->opts.needs & (NEED_COMM | NEED_THREAD)))
		return NULL;
	return table__busiest(view__columns(view)->table, view->result, view__selected_row(view),
			      view__thread_kind(view));
}

const struct name *view__selected_function(const struct view *view)
{
	const struct result *result = view->result;
	size_t column = sort_order__column(&result->sort, NAME_SYMBOL);
	const struct listing_line *line;

	if (!view__nr_lines(view))
		return NULL;
	line = &view__listing(view)->lines.items[view__selection(view)];
	if (line->node)
		return line->node->function;
	return column < result->sort.len ?
		       names__get(result->names, line->row->key->names[column]) :
		       NULL;
}

static void spell_threads(const struct profile_names *ids, uint32_t id, struct pool *words)
{
	for (size_t i = 0; i < ids->profile->threads.len; i++)
		if (ids->threads[i] == id)
			pool__printf(words, "%d", ids->profile->threads.items[i].tid);
}

static void spell_comms(const struct profile_names *ids, uint32_t id, struct pool *words)
{
	const struct profile *profile = ids->profile;

	for (size_t i = 0; i < profile->labels.len; i++)
		if (ids->comms[i] == id)
			pool__add_string(words,
					 profile__string(profile, profile->labels.items[i].comm));
}

/* Raw names tell overloads apart, and take in the clones and parts that the row stands for. */
static void spell_functions(const struct profile_names *ids, uint32_t id, struct pool *words)
{
	const struct profile *profile = ids->profile;

	for (size_t i = 0; i < profile->functions.len; i++)
		if (ids->functions[i] == id)
			pool__add_string(
				words,
				profile__string(profile, profile->functions.items[i].key.name));
}

char *view__spell(const struct view *view, const struct name *name, size_t input)
{
	const struct names *names = view->result->names;
	const struct profile_names *ids = &names->profiles.items[input];
	uint32_t id = name - names->all.items;
	CLEANUP(pool__exit) struct pool words = { 0 };
	CLEANUP(strlist__exit) struct strlist list = { 0 };

	if (name->key.kind == NAME_PID)
		spell_threads(ids, id, &words);
	else if (name->key.kind == NAME_COMM)
		spell_comms(ids, id, &words);
	else
		spell_functions(ids, id, &words);
	for (uint32_t word = 1; word < pool__count(&words); word++)
		strlist__add(&list, pool__string(&words, word));
	return list.len ? strlist__join(&list, ",") : NULL;
}
