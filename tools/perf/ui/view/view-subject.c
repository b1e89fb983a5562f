// SPDX-License-Identifier: GPL-2.0
#include "ui/view/view-subject.h"

#include "calltree/row-survey.h"
#include "ui/view/view-state.h"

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

static const struct name *view__selected_name(const struct view *view, enum name_kind kind)
{
	const struct result *result = view->result;
	size_t column = sort_order__column(&result->sort, kind);
	const struct listing_line *line;

	if (!view__nr_lines(view))
		return NULL;
	line = &view__listing(view)->lines.items[view__selection(view)];
	if (line->node)
		return kind == NAME_SYMBOL ? line->node->function : NULL;
	if (column == result->sort.len)
		return NULL;
	return names__get(result->names, line->row->key->names[column]);
}

const struct name *view__selected_function(const struct view *view)
{
	return view__selected_name(view, NAME_SYMBOL);
}

const struct name *view__selected_dso(const struct view *view)
{
	return view__selected_name(view, NAME_DSO);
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

/*
 * Raw names tell overloads apart, and take in the clones and parts that the row stands for. Only
 * the row's own @text can single out a function that has no name, or shares it.
 */
static void spell_functions(const struct profile_names *ids, uint32_t id, const char *text,
			    struct pool *words)
{
	const struct profile *profile = ids->profile;

	for (size_t i = 0; i < profile->functions.len; i++) {
		const struct function *function = &profile->functions.items[i];
		bool is_unique = function->key.name && !function->has_namesake;

		if (ids->functions[i] == id)
			pool__add_string(words, is_unique ? profile_names__raw_name(ids, i) : text);
	}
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
		spell_functions(ids, id, name->text, &words);
	for (uint32_t word = 1; word < pool__count(&words); word++)
		strlist__add(&list, pool__string(&words, word));
	return list.len ? strlist__join(&list, ",") : NULL;
}
