// SPDX-License-Identifier: GPL-2.0
#include "annotate/line-pairs.h"

#include "annotate/align.h"
#include "stats/series.h"

/* A fragment, and its source file as it is on disk now. */
struct version {
	const struct source_fragment *fragment;
	const struct source_text *text; /* NULL if there is none. */
	bool is_stale; /* It is not known to be what was compiled. */
	uint32_t first, last;
};

static const char *version__input(const struct version *version)
{
	return version->fragment->origin->names->profile->path;
}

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

static struct version source_fragment__version(const struct source_fragment *fragment,
					       struct source_texts *texts,
					       struct annotation *annotation)
{
	const struct origin *origin = fragment->origin;
	struct version version = { .fragment = fragment };
	const struct source_text *text;

	if (!origin)
		return version;
	version.first =
		min(fragment->location->first_line ?: UINT32_MAX, fragment->numbers.items[0]);
	version.last = *vector__last(&fragment->numbers);
	text = source_texts__find(texts, fragment->location->file,
				  origin->names->profile->symbols.symfs, origin->side);
	if (text->problem) {
		if (!source_fragment__note_if_inlined(fragment, annotation))
			annotation__note(
				annotation,
				"No source: %s; say where its tree is with --source-path OLD=NEW",
				text->problem);
		return version;
	}
	version.text = text;
	version.is_stale = version.last > text->lines.len ||
			   (!text->is_chosen && origin->built && text->id.modified > origin->built);
	if (fragment->location->first_line)
		version.last = source_text__end_of(text, version.first, version.last);
	return version;
}

/* One file cannot be the source of two builds that have the function at different lines. */
static void versions__check_sharing(struct version *versions, struct annotation *annotation)
{
	const struct source_fragment *old = versions[OLD].fragment, *new = versions[NEW].fragment;
	const struct build_id *build = &old->origin->dso->build_id;

	if (memcmp(&versions[OLD].text->id, &versions[NEW].text->id, sizeof(struct file_id)) != 0 ||
	    (build->size && build_id__equal(build, &new->origin->dso->build_id)) ||
	    versions[OLD].is_stale || versions[NEW].is_stale)
		return;
	if (old->location->first_line != new->location->first_line)
		versions[OLD].is_stale = true;
	else if (!*old->location->function)
		annotation__note(annotation,
				 "%s is taken for the source of both builds; if it was edited "
				 "between them, give --source-path once for each",
				 versions[NEW].text->path);
}

static void version__note_doubt(const struct version *version, bool is_paired,
				struct annotation *annotation)
{
	if (!version->fragment->origin || (version->text && !version->is_stale) ||
	    source_fragment__note_if_inlined(version->fragment, annotation))
		return;
	if (version->is_stale)
		annotation__note(annotation,
				 "%s has changed since the binary of %s was built, so %s; name "
				 "that build's tree with --source-path OLD=NEW",
				 version->text->path, version__input(version),
				 is_paired ? "lines pair by their offset in the function" :
					     "costs may stand at the wrong lines");
	else if (is_paired)
		annotation__note(
			annotation,
			"Without the source of %s, lines pair by their offset in the function",
			version__input(version));
}

static struct text_lines version__lines(const struct version *version)
{
	return (struct text_lines){ version->text->lines.items + version->first - 1,
				    version->last - version->first + 1 };
}

/* Adds the old lines from *@next on that have no partner, up to one that has. */
static void line_pairs__add_removed(struct line_pairs *pairs, const struct version *old,
				    const bool *kept, size_t *next)
{
	struct text_lines lines = version__lines(old);

	for (; *next < lines.len && !kept[*next]; ++*next)
		vector__push(pairs, { { old->first + *next }, LINE_REMOVED, lines.items[*next] });
}

static bool versions__pair_by_text(const struct version *versions, struct line_pairs *pairs)
{
	const struct version *old = &versions[OLD], *new = &versions[NEW];
	struct text_lines lines = version__lines(new);
	AUTO_FREE uint32_t *partners = text_lines__align(version__lines(old), lines);
	AUTO_FREE bool *kept = xcalloc(version__lines(old).len, sizeof(*kept));
	size_t next = 0;

	if (!partners)
		return false;
	for (size_t i = 0; i < lines.len; i++)
		if (partners[i] != UNALIGNED)
			kept[partners[i]] = true;
	line_pairs__add_removed(pairs, old, kept, &next);
	for (size_t i = 0; i < lines.len; i++) {
		if (partners[i] == UNALIGNED) {
			vector__push(pairs, { { 0, new->first + i }, LINE_ADDED, lines.items[i] });
			continue;
		}
		vector__push(pairs, { { old->first + partners[i], new->first + i },
				      LINE_KEPT,
				      lines.items[i] });
		next = partners[i] + 1;
		line_pairs__add_removed(pairs, old, kept, &next);
	}
	return true;
}

static int offset__cmp(const void *a, const void *b, void *unused)
{
	return compare(*(const uint32_t *)a, *(const uint32_t *)b);
}

/* The side whose text is shown: the new one, unless the old file is more reliable. */
static size_t versions__best(const struct version *versions)
{
	if (!versions[NEW].text)
		return OLD;
	return versions[OLD].text && versions[NEW].is_stale && !versions[OLD].is_stale ? OLD : NEW;
}

static void versions__pair_by_offset(const struct version *versions, struct line_pairs *pairs)
{
	size_t best = versions__best(versions);
	const struct version *shown = &versions[best];
	VECTOR(uint32_t) offsets = { 0 };

	for (size_t side = OLD; side <= NEW; side++)
		vector__for_each(&versions[side].fragment->numbers, number)
			vector__push(&offsets, *number - versions[side].first);
	for (size_t number = shown->first;
	     shown->text && number <= shown->last && number <= shown->text->lines.len; number++)
		vector__push(&offsets, number - shown->first);
	vector__sort(&offsets, offset__cmp, NULL);
	vector__for_each(&offsets, offset) {
		struct line_pair pair = { 0 };

		if (offset != offsets.items && *offset == offset[-1])
			continue;
		for (size_t side = OLD; side <= NEW; side++)
			if (versions[side].fragment->origin &&
			    *offset <= versions[side].last - versions[side].first)
				pair.numbers[side] = versions[side].first + *offset;
		if (shown->text)
			pair.text = source_text__line(shown->text, pair.numbers[best]);
		vector__push(pairs, pair);
	}
	vector__exit(&offsets);
}

void source_fragments__pair(const struct source_fragment fragments[MAX_ANNOTATED_SIDES],
			    struct source_texts *texts, struct annotation *annotation,
			    struct line_pairs *pairs)
{
	struct version versions[] = { source_fragment__version(&fragments[OLD], texts, annotation),
				      source_fragment__version(&fragments[NEW], texts,
							       annotation) };

	if (versions[OLD].text && versions[NEW].text) {
		versions__check_sharing(versions, annotation);
		if (!versions[OLD].is_stale && !versions[NEW].is_stale) {
			if (versions__pair_by_text(versions, pairs))
				return;
			annotation__note(annotation,
					 "%s differs too much to align, so lines pair by their "
					 "offset in the function",
					 versions[NEW].text->path);
		}
	}
	for (size_t side = OLD; side <= NEW; side++)
		version__note_doubt(&versions[side], fragments[OLD].origin && fragments[NEW].origin,
				    annotation);
	versions__pair_by_offset(versions, pairs);
}
