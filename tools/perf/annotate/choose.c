// SPDX-License-Identifier: GPL-2.0
#include "annotate/choose.h"

#include "lib/spelling.h"
#include "symbol/demangle/demangle.h"

enum { MAX_LISTED = 10 };

enum likeness { UNLIKE, CONTAINS, ALIAS, EXACT };

struct candidates {
	struct candidate {
		struct candidate_key {
			uint32_t symbol, dso;
		} key;
		const struct table *table;
	} * items;
	size_t len, capacity;
	struct hash_index index;
};

static bool alias__is(const struct alias *alias, const struct name *name, const char *typed)
{
	AUTO_FREE char *full = NULL;

	if (name->brief && strchr(typed, '(') && strstr(typed, name->brief))
		full = demangle(alias->text, DEMANGLE_FULL);
	return !strcmp(alias->text, typed) || (full && !strcmp(full, typed));
}

/* By name id, for the caller to free. */
static uint8_t *names__liken(const struct names *names, const char *typed)
{
	uint8_t *likeness = xcalloc(names->all.len, sizeof(*likeness));

	for (size_t id = 0; id < names->all.len; id++) {
		const struct name *name = names__get(names, id);

		if (!strcmp(name->text, typed))
			likeness[id] = EXACT;
		else if (name->brief && !strcmp(name->brief, typed))
			likeness[id] = ALIAS;
		else if (strcasestr(name->text, typed))
			likeness[id] = CONTAINS;
	}
	vector__for_each(&names->aliases, alias)
		if (likeness[alias->name] < ALIAS &&
		    alias__is(alias, names__get(names, alias->name), typed))
			likeness[alias->name] = ALIAS;
	return likeness;
}

/* The functions that have rows, and one of the names with this @wanted likeness. */
static void candidates__find(struct candidates *candidates, const struct result *result,
			     const uint8_t *likeness, enum likeness wanted)
{
	size_t symbol = sort_order__column(&result->sort, NAME_SYMBOL);
	size_t dso = sort_order__column(&result->sort, NAME_DSO);

	vector__for_each(&result->tables, table) {
		vector__for_each(&table->rows, row) {
			const uint32_t *ids = (*row)->key->names;
			struct candidate_key key = { ids[symbol],
						     dso < result->sort.len ? ids[dso] : NO_NAME };

			if (likeness[key.symbol] == wanted && !hashmap__find(candidates, &key))
				hashmap__findnew(candidates, &key)->table = table;
		}
	}
}

static void candidates__list(const struct candidates *candidates, const struct names *names,
			     struct error *err)
{
	for (size_t i = 0; i < min(candidates->len, (size_t)MAX_LISTED); i++) {
		const struct candidate_key *key = &candidates->items[i].key;

		error__append(err, "%s'%s'", i ? ", " : "", names__get(names, key->symbol)->text);
		if (key->dso != NO_NAME)
			error__append(err, " in %s", names__get(names, key->dso)->text);
	}
	if (candidates->len > MAX_LISTED)
		error__append(err, " and %zu more", candidates->len - MAX_LISTED);
}

static void candidates__exit(struct candidates *candidates)
{
	hashmap__exit(candidates);
}

static void result__suggest(const struct result *result, const uint8_t *likeness, const char *typed,
			    struct error *err)
{
	CLEANUP(candidates__exit) struct candidates candidates = { 0 };
	struct spelling spelling = { .typed = typed };

	error__printf(err, "no function called '%s' has samples; ", typed);
	candidates__find(&candidates, result, likeness, CONTAINS);
	if (candidates.len) {
		error__append(err, "these have: ");
		candidates__list(&candidates, result->names, err);
		return;
	}
	candidates__find(&candidates, result, likeness, UNLIKE);
	vector__for_each(&candidates, candidate) {
		const struct name *name = names__get(result->names, candidate->key.symbol);

		spelling__offer(&spelling, name->brief ?: name->text);
	}
	if (spelling.nearest)
		error__append(err, "did you mean '%s'?", spelling.nearest);
	else
		error__append(err, "'perfdelta report' lists those that have");
}

const struct table *annotate_target__choose(struct annotate_target *target,
					    const struct result *result, const char *typed,
					    struct error *err)
{
	AUTO_FREE uint8_t *likeness = names__liken(result->names, typed);
	CLEANUP(candidates__exit) struct candidates candidates = { 0 };

	candidates__find(&candidates, result, likeness, EXACT);
	if (!candidates.len)
		candidates__find(&candidates, result, likeness, ALIAS);
	if (!candidates.len) {
		result__suggest(result, likeness, typed, err);
		return NULL;
	}
	if (candidates.len > 1) {
		error__printf(
			err,
			"'%s' is %zu functions; give one's whole name, or its binary with -d: ",
			typed, candidates.len);
		candidates__list(&candidates, result->names, err);
		return NULL;
	}
	*target = (struct annotate_target){ candidates.items->key.symbol, candidates.items->key.dso,
					    result->nr_sides - 1 };
	return candidates.items->table;
}
