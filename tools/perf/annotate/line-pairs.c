// SPDX-License-Identifier: GPL-2.0
#include "annotate/line-pairs.h"

#include "stats/series.h"

/* A function may have inlined code from dozens of files, which share one note. */
static bool source_fragment__note_if_inlined(const struct source_fragment *fragment,
					     struct annotation *annotation)
{
	if (*fragment->location->function)
		annotation__note(annotation,
				 "The source of some inlined code is missing or has changed; "
				 "--inline names its files, and --source-path OLD=NEW finds them");
	return *fragment->location->function;
}

/* 0 if the profile has none for the function at @location. */
static uint64_t profile__stored_shape(const struct profile *profile,
				      const struct inline_location *location)
{
	vector__for_each(&profile->functions, function)
		if (function->shape && function->first_line == location->first_line &&
		    !strcmp(profile__string(profile, function->file), location->file))
			return function->shape;
	return 0;
}

static void source_fragment__locate(struct source_fragment *fragment, struct source_texts *texts,
				    struct annotation *annotation)
{
	const struct origin *origin = fragment->origin;
	struct function_text *function = &fragment->function;
	const struct source_text *text;

	function->profile = origin->names->profile;
	function->dso = origin->dso;
	function->first_line = fragment->location->first_line;
	if (function->profile->is_named)
		function->shape = profile__stored_shape(function->profile, fragment->location);
	else if (origin->is_disassembled && function->first_line)
		vector__for_each(&function->lines, line)
			function->shape += line_shape(line->number - function->first_line);
	text = source_texts__find(texts, fragment->location->file, function->profile->symbols.symfs,
				  origin->side);
	function_text__locate(function, text, origin->built);
	if (text->problem && !source_fragment__note_if_inlined(fragment, annotation))
		annotation__note(annotation,
				 "No source: %s; say where its tree is with --source-path OLD=NEW",
				 text->problem);
}

/* @pairing says how lines pair instead. It is NULL if the other side does not have @fragment. */
static void source_fragment__note_doubt(const struct source_fragment *fragment, const char *pairing,
					struct annotation *annotation)
{
	const struct function_text *function = &fragment->function;

	if (!fragment->origin || (function->text && !function->is_stale) ||
	    source_fragment__note_if_inlined(fragment, annotation))
		return;
	if (function->text)
		annotation__note(annotation,
				 "%s has changed since the binary of %s was built, so %s; name "
				 "that build's tree with --source-path OLD=NEW",
				 function->text->path, function->profile->path,
				 pairing ?: "costs may stand at the wrong lines");
	else if (pairing)
		annotation__note(annotation, "Without the source of %s, %s",
				 function->profile->path, pairing);
}

/* Adds the lines of one side. Without a @text to show, only a line that has code is worth it. */
static void line_pairs__add_side(struct line_pairs *pairs, const struct function_text *function,
				 size_t side, const struct source_text *text)
{
	if (text)
		for (uint64_t number = function->first;
		     number <= min((size_t)function->last, text->lines.len); number++)
			vector__push(pairs, { .text = source_text__line(text, number) })
				->numbers[side] = number;
	vector__for_each(&function->lines, line)
		if (!text || line->number > text->lines.len)
			vector__push(pairs, { 0 })->numbers[side] = line->number;
}

static const struct source_text *function_text__if_trusted(const struct function_text *function)
{
	return function->is_stale ? NULL : function->text;
}

static bool function_text__has_code_at(const struct function_text *function, uint32_t number)
{
	size_t count = vector__count_up_to(&function->lines, number, number);

	return count && function->lines.items[count - 1].number == number;
}

struct pair_lister {
	struct line_pairs *pairs;
	const struct function_text *old, *new;
	const struct source_text *texts[MAX_ANNOTATED_SIDES]; /* NULL for what is not shown. */
	bool knows_edits; /* A line without a partner was added or removed. */
	bool *kept; /* By old line, from its first. */
};

static void pair_lister__add(struct pair_lister *lister, uint32_t old, uint32_t new)
{
	struct line_pair pair = { .numbers = { old, new } };

	for (size_t side = OLD; side <= NEW; side++)
		if (lister->texts[side])
			pair.text = source_text__line(lister->texts[side], pair.numbers[side]) ?:
					    pair.text;
	if (lister->knows_edits && !(old && new))
		pair.edit = old ? LINE_REMOVED : LINE_ADDED;
	if (pair.text || function_text__has_code_at(lister->old, old) ||
	    function_text__has_code_at(lister->new, new))
		vector__push(lister->pairs, pair);
}

/* Adds the old lines from @number on that have no partner, up to one that has. */
static void pair_lister__add_removed(struct pair_lister *lister, uint64_t number)
{
	for (; number <= lister->old->last && !lister->kept[number - lister->old->first]; number++)
		pair_lister__add(lister, number, 0);
}

static void line_pairs__add_both(struct line_pairs *pairs, const struct function_text *old,
				 const struct function_text *new, const uint32_t *partners,
				 bool knows_edits)
{
	AUTO_FREE bool *kept = xcalloc(old->last - old->first + 1, sizeof(*kept));
	struct pair_lister lister = { pairs,	   old,
				      new,	   { function_text__if_trusted(old), new->text },
				      knows_edits, kept };

	if (new->is_stale && lister.texts[OLD])
		lister.texts[NEW] = NULL;
	for (size_t i = 0; i <= new->last - new->first; i++)
		if (partners[i])
			kept[partners[i] - old->first] = true;
	pair_lister__add_removed(&lister, old->first);
	for (size_t i = 0; i <= new->last - new->first; i++) {
		pair_lister__add(&lister, partners[i], new->first + i);
		if (partners[i])
			pair_lister__add_removed(&lister, partners[i] + 1ULL);
	}
}

static void source_fragments__pair_both(struct source_fragment *fragments,
					struct annotation *annotation, struct line_pairs *pairs)
{
	struct function_text *old = &fragments[OLD].function, *new = &fragments[NEW].function;
	AUTO_FREE uint32_t *partners = function_texts__pair_by_text(old, new);

	if (partners) {
		bool is_one_file = function_texts__share_file(old, new);

		if (is_one_file && !function_texts__are_of_one_build(old, new) &&
		    !*fragments[OLD].location->function)
			annotation__note(annotation,
					 "%s is taken for the source of both builds; if it was "
					 "edited between them, give --source-path once for each",
					 new->text->path);
		line_pairs__add_both(pairs, old, new, partners, !is_one_file);
		return;
	}
	partners = function_texts__pair_by_offset(old, new);
	for (size_t side = OLD; side <= NEW; side++)
		source_fragment__note_doubt(&fragments[side],
					    partners ?
						    "lines pair by their offset in the function" :
						    "each side's lines are listed apart",
					    annotation);
	if (partners) {
		line_pairs__add_both(pairs, old, new, partners, false);
		return;
	}
	line_pairs__add_side(pairs, old, OLD, function_text__if_trusted(old));
	line_pairs__add_side(pairs, new, NEW, function_text__if_trusted(new));
}

void source_fragments__pair(struct source_fragment fragments[MAX_ANNOTATED_SIDES],
			    struct source_texts *texts, struct annotation *annotation,
			    struct line_pairs *pairs)
{
	size_t side = fragments[OLD].origin ? OLD : NEW;

	for (size_t i = OLD; i <= NEW; i++)
		if (fragments[i].origin)
			source_fragment__locate(&fragments[i], texts, annotation);
	if (fragments[OLD].origin && fragments[NEW].origin) {
		source_fragments__pair_both(fragments, annotation, pairs);
		return;
	}
	source_fragment__note_doubt(&fragments[side], NULL, annotation);
	line_pairs__add_side(pairs, &fragments[side].function, side, fragments[side].function.text);
}
