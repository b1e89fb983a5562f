// SPDX-License-Identifier: GPL-2.0
#include "script/selection.h"

#include <inttypes.h>

#include "hist/patterns.h"
#include "symbol/demangle/demangle.h"

struct cached_match {
	struct code_key {
		const char *dso, *symbol;
		uint64_t start;
	} key;
	bool is_known, admits;
};

struct selection {
	struct pattern_matcher matchers[NR_NAME_KINDS]; /* Those without patterns stay all zeros. */
	struct rules rules;
	HASHMAP(struct cached_match) matches;
};

struct selection *selection__new(const struct filter_opts *opts)
{
	struct selection *selection = NULL;

	for (enum name_kind kind = 0; kind < NR_NAME_KINDS; kind++) {
		if (pool__count(&opts->patterns[kind]) == 1)
			continue;
		selection = selection ?: xcalloc(1, sizeof(*selection));
		pattern_matcher__init(&selection->matchers[kind], &opts->patterns[kind]);
	}
	return selection;
}

void selection__delete(struct selection *selection)
{
	if (!selection)
		return;
	for (enum name_kind kind = 0; kind < NR_NAME_KINDS; kind++)
		pattern_matcher__exit(&selection->matchers[kind]);
	rules__exit(&selection->rules);
	hashmap__exit(&selection->matches);
	free(selection);
}

/* Here and below every name is tried, so that no pattern is wrongly said to match nothing. */
static bool pattern_matcher__try_dso(struct pattern_matcher *matcher, struct rules *rules,
				     const struct named_frame *frame)
{
	CLEANUP(stem__exit) struct stem file = rules__apply(rules, OF_FILE, frame->dso_name);
	CLEANUP(stem__exit) struct stem release = rules__apply(rules, OF_RELEASE, file.text);
	bool found = pattern_matcher__try(matcher, file.text);

	found |= pattern_matcher__try_exact(matcher, release.text);
	found |= pattern_matcher__try_exact(matcher, frame->dso_name);
	found |= pattern_matcher__try_exact(matcher, frame->dso);
	return found;
}

/* What a table may put in brackets after a name, to tell it from its namesakes. */
static struct strlist symbol__remarks(const struct symbol *symbol, const struct stem *stem)
{
	const char *file = basename(symbol->unit ?: "");
	AUTO_FREE char *start = xasprintf("0x%016" PRIx64, symbol->start);
	const char *mark = stem->mark ? stem->mark + strspn(stem->mark, " .") : start;
	const char *script = basename(mark);
	struct strlist remarks = { 0 };

	strlist__add(&remarks, file);
	strlist__add(&remarks, mark);
	strlist__printf(&remarks, "%s %s", file, mark);
	strlist__printf(&remarks, "%.*s", (int)strcspn(script, ":"), script);
	return remarks;
}

static bool pattern_matcher__try_remarked(struct pattern_matcher *matcher, const char *name,
					  const struct strlist *remarks)
{
	bool found = pattern_matcher__try_exact(matcher, name);

	vector__for_each(remarks, remark) {
		AUTO_FREE char *text = xasprintf("%s (%s)", name, *remark);

		found |= pattern_matcher__try_exact(matcher, text);
	}
	return found;
}

static bool pattern_matcher__try_function(struct pattern_matcher *matcher, struct rules *rules,
					  const struct named_frame *frame)
{
	const struct symbol *raw = &frame->raw;
	CLEANUP(stem__exit) struct stem stem = rules__apply(rules, OF_FUNCTION, raw->name);
	CLEANUP(strlist__exit) struct strlist remarks = symbol__remarks(raw, &stem);
	AUTO_FREE char *brief = demangle(stem.text, DEMANGLE_SHORT) ?: without_signature(stem.text);
	AUTO_FREE char *full = demangle(stem.text, DEMANGLE_FULL);
	AUTO_FREE char *as_spelled = demangle(raw->name, DEMANGLE_FULL);
	bool found = pattern_matcher__try(matcher, brief ?: stem.text);

	found |= pattern_matcher__try_remarked(matcher, brief ?: stem.text, &remarks);
	found |= pattern_matcher__try_remarked(matcher, full ?: stem.text, &remarks);
	found |= pattern_matcher__try_exact(matcher, raw->name);
	found |= pattern_matcher__try_exact(matcher, frame->symbol);
	found |= as_spelled && pattern_matcher__try_exact(matcher, as_spelled);
	return found;
}

static bool pattern_matcher__try_nameless(struct pattern_matcher *matcher,
					  const struct symbol *extent)
{
	AUTO_FREE char *start = xasprintf("0x%016" PRIx64, extent->start);
	bool found = pattern_matcher__try(matcher, UNKNOWN_NAME);

	found |= extent->name && pattern_matcher__try(matcher, start);
	return found;
}

static bool selection__admits_code(struct selection *selection, const struct named_frame *frame)
{
	struct pattern_matcher *dsos = &selection->matchers[NAME_DSO];
	struct pattern_matcher *symbols = &selection->matchers[NAME_SYMBOL];
	bool admits = !dsos->patterns || pattern_matcher__try_dso(dsos, &selection->rules, frame);

	if (symbols->patterns)
		admits &= frame->symbol ?
				  pattern_matcher__try_function(symbols, &selection->rules, frame) :
				  pattern_matcher__try_nameless(symbols, &frame->raw);
	return admits;
}

bool selection__admits(struct selection *selection, const char *comm,
		       const struct named_frame *frame)
{
	if (!selection)
		return true;

	struct pattern_matcher *comms = &selection->matchers[NAME_COMM];
	struct code_key key = { frame->dso, frame->raw.name, frame->raw.start };
	struct cached_match *match = hashmap__findnew(&selection->matches, &key);

	if (!match->is_known)
		*match = (struct cached_match){ key, true,
						selection__admits_code(selection, frame) };
	return (!comms->patterns || pattern_matcher__try(comms, comm)) && match->admits;
}

void selection__warn(const struct selection *selection, struct strlist *warnings)
{
	for (enum name_kind kind = 0; selection && kind < NR_NAME_KINDS; kind++)
		if (selection->matchers[kind].patterns)
			pattern_matcher__warn(&selection->matchers[kind], sort_key__of(kind)->name,
					      "run report with", warnings);
}
