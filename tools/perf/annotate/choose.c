// SPDX-License-Identifier: GPL-2.0
#include "annotate/choose.h"

#include "lib/suggestion.h"
#include "match/inlined.h"
#include "symbol/demangle/demangle.h"

enum { MAX_LISTED = 10 };

enum match_quality { UNLIKE, CONTAINS, ALIAS, EXACT };

struct name_matches {
	struct name_match {
		struct name_match_key {
			uint32_t symbol, dso;
		} key;
		const struct table *table;
	} * items;
	size_t len, capacity;
	struct hash_index index;
};

static bool alias__is(const struct name_alias *alias, const struct name *name, const char *typed)
{
	AUTO_FREE char *full = NULL;

	if (name->brief && strchr(typed, '(') && strstr(typed, name->brief))
		full = demangle(alias->text, DEMANGLE_FULL);
	return !strcmp(alias->text, typed) || (full && !strcmp(full, typed));
}

/* By name id, for the caller to free. */
static uint8_t *names__liken(const struct names *names, const char *typed)
{
	uint8_t *quality = xcalloc(names->all.len, sizeof(*quality));

	for (size_t id = 0; id < names->all.len; id++) {
		const struct name *name = names__get(names, id);

		if (!strcmp(name->text, typed))
			quality[id] = EXACT;
		else if (name->brief && !strcmp(name->brief, typed))
			quality[id] = ALIAS;
		else if (strcasestr(name->text, typed))
			quality[id] = CONTAINS;
	}
	vector__for_each(&names->aliases, alias)
		if (quality[alias->name] < ALIAS &&
		    alias__is(alias, names__get(names, alias->name), typed))
			quality[alias->name] = ALIAS;
	return quality;
}

/* The functions that have rows, and one of the names with this @wanted quality. */
static void name_matches__find(struct name_matches *candidates, const struct result *result,
			       const uint8_t *quality, enum match_quality wanted)
{
	size_t symbol = sort_order__column(&result->sort, NAME_SYMBOL);
	size_t dso = sort_order__column(&result->sort, NAME_DSO);

	vector__for_each(&result->tables, table) {
		vector__for_each(&table->rows, row) {
			const uint32_t *ids = (*row)->key->names;
			struct name_match_key key = { ids[symbol],
						      dso < result->sort.len ? ids[dso] : NO_NAME };

			if (quality[key.symbol] == wanted && !hashmap__find(candidates, &key))
				hashmap__findnew(candidates, &key)->table = table;
		}
	}
}

static void name_matches__list(const struct name_matches *candidates, const struct names *names,
			       struct error *err)
{
	for (size_t i = 0; i < min(candidates->len, (size_t)MAX_LISTED); i++) {
		const struct name_match_key *key = &candidates->items[i].key;

		error__append(err, "%s'%s'", i ? ", " : "", names__get(names, key->symbol)->text);
		if (key->dso != NO_NAME)
			error__append(err, " in %s", names__get(names, key->dso)->text);
	}
	if (candidates->len > MAX_LISTED)
		error__append(err, " and %zu more", candidates->len - MAX_LISTED);
}

static void name_matches__exit(struct name_matches *candidates)
{
	hashmap__exit(candidates);
}

static void result__suggest(const struct result *result, const uint8_t *quality, const char *typed,
			    struct error *err)
{
	CLEANUP(name_matches__exit) struct name_matches candidates = { 0 };
	struct suggestion suggestion = { .typed = typed };
	const struct name *host = names__probe_host(result->names, typed);

	if (host && strcmp(host->text, typed)) {
		error__printf(err,
			      "'%s' is inlined into '%s'; annotate that function with --inline",
			      typed, host->text);
		return;
	}
	error__printf(err, "no function called '%s' has any cost; ", typed);
	name_matches__find(&candidates, result, quality, CONTAINS);
	if (candidates.len) {
		error__append(err, "these have a similar name: ");
		name_matches__list(&candidates, result->names, err);
		return;
	}
	name_matches__find(&candidates, result, quality, UNLIKE);
	vector__for_each(&candidates, candidate) {
		const struct name *name = names__get(result->names, candidate->key.symbol);

		suggestion__offer(&suggestion, name->brief ?: name->text);
	}
	if (suggestion.nearest)
		error__append(err, "did you mean '%s'?", suggestion.nearest);
	else
		error__append(err, "'perfdelta report' lists the functions");
}

const struct table *annotate_target__choose(struct annotate_target *target,
					    const struct result *result, const char *typed,
					    struct error *err)
{
	AUTO_FREE uint8_t *quality = names__liken(result->names, typed);
	CLEANUP(name_matches__exit) struct name_matches candidates = { 0 };

	name_matches__find(&candidates, result, quality, EXACT);
	if (!candidates.len)
		name_matches__find(&candidates, result, quality, ALIAS);
	if (!candidates.len) {
		result__suggest(result, quality, typed, err);
		return NULL;
	}
	if (candidates.len > 1) {
		error__printf(
			err,
			"'%s' is %zu functions; give one's whole name, or its binary with -d: ",
			typed, candidates.len);
		name_matches__list(&candidates, result->names, err);
		return NULL;
	}
	*target = (struct annotate_target){ candidates.items->key.symbol, candidates.items->key.dso,
					    result->nr_sides - 1 };
	return candidates.items->table;
}
