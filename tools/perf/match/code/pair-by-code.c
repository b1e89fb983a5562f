// SPDX-License-Identifier: GPL-2.0
/* Pairs the functions of rebuilt dsos that their names do not identify, and names their rows. */
#include <inttypes.h>

#include "match/code/candidates.h"
#include "match/code/counted-names.h"
#include "match/naming.h"

/* What becomes of a candidate. */
struct candidate_row {
	struct candidate *leader; /* The baseline's candidate in its row, if the row has a pair. */
	struct candidate *namer; /* For a leader: the candidate whose name the row takes. */
	uint32_t name;
	unsigned int reasons;
};

/* A name in one dso, and what stands for the row that has it. */
struct claimed_name {
	struct claimed_key {
		uint32_t dso, name;
	} key;
	const void *owner;
};

struct code_pairing {
	struct naming *naming;
	const bool *rebuilt;
	HASHMAP(struct candidate) candidates;
	struct candidate_row *rows; /* In step with the candidates. */
	HASHMAP(struct claimed_name) claimed;
};

static struct candidate_row *code_pairing__row(const struct code_pairing *pairing,
					       const struct candidate *candidate)
{
	return &pairing->rows[candidate - pairing->candidates.items];
}

/* False for a function that cannot be a candidate. */
static bool code_pairing__key(const struct code_pairing *pairing, const struct profile_names *ids,
			      size_t index, struct candidate_key *key)
{
	const struct function_key *function = &ids->profile->functions.items[index].key;
	const struct build_id *build_id = &ids->profile->dsos.items[function->dso].build_id;

	*key = (struct candidate_key){ .dso = ids->dsos[function->dso],
				       .name = ids->functions[index],
				       .side = ids->side };
	if (!function->name) {
		key->start = function->start;
		key->build = hash_bytes(build_id, sizeof(*build_id));
	}
	return pairing->rebuilt[key->dso] && (function->name || function->start != INLINED_START);
}

static void code_pairing__add(struct code_pairing *pairing, const struct profile_names *ids,
			      size_t index)
{
	const struct function *function = &ids->profile->functions.items[index];
	const char *raw = profile_names__raw_name(ids, index);
	struct naming *naming = pairing->naming;
	struct candidate *candidate;
	struct candidate_key key;

	if (function->key.start == INLINED_START || !code_pairing__key(pairing, ids, index, &key))
		return;
	candidate = hashmap__findnew(&pairing->candidates, &key);
	if (candidate->function && candidate->function->size >= function->size)
		return;
	candidate->profile = ids->profile;
	candidate->function = function;
	/* What the user says with --rename holds. */
	if (names__get(naming->names, key.name)->applied & 1U << BY_RENAME)
		return;

	CLEANUP(counted_name__exit)
	struct counted_name counted = counted_name__parse(&naming->rules, raw);

	candidate->stem = counted.stem ? naming__text(naming, counted.stem) : 0;
	candidate->is_stamped = is_stamped_name(raw);
}

static void code_pairing__pair_by_name(struct code_pairing *pairing, struct candidate *new)
{
	struct candidate_key key = { .dso = new->key.dso, .name = new->key.name };
	struct candidate *old = hashmap__find(&pairing->candidates, &key);

	if (old && new->function->key.name && (!old->stem || old->stem != new->stem)) {
		old->partner = new;
		new->partner = old;
	}
}

/* Returns whether some row may need another name. */
static bool code_pairing__pair_side(struct code_pairing *pairing, unsigned int side)
{
	struct candidates open = { 0 };
	bool any = false;

	vector__for_each(&pairing->candidates, candidate)
		candidate->partner = NULL;
	vector__for_each(&pairing->candidates, candidate)
		if (candidate->key.side == side)
			code_pairing__pair_by_name(pairing, candidate);
	vector__for_each(&pairing->candidates, candidate)
		if (!candidate->partner && (!candidate->key.side || candidate->key.side == side))
			vector__push(&open, candidate);
	candidates__pair(&open, pairing->naming->names->fingerprinter);
	vector__for_each(&open, candidate)
		any |= (*candidate)->partner || (*candidate)->stem;
	vector__exit(&open);

	vector__for_each(&pairing->candidates, new) {
		if (new->key.side != side || !new->partner)
			continue;

		struct candidate *old = new->partner;
		struct candidate_row *row = code_pairing__row(pairing, old);

		row->leader = code_pairing__row(pairing, new)->leader = old;
		row->reasons |= new->reason;
		/* As with --rename, the row has the newest name. Any name is better than none. */
		if (new->function->key.name || !old->function->key.name)
			row->namer = new;
		else if (!row->namer)
			row->namer = old;
	}
	return any;
}

/* The name of @namer, with @remark after it if another row has taken that. */
static uint32_t code_pairing__claim(struct code_pairing *pairing, const struct candidate *namer,
				    const void *owner, const char *remark)
{
	struct names *names = pairing->naming->names;
	const char *brief = names__get(names, namer->key.name)->brief;
	struct name_key key = names__get(names, namer->key.name)->key;

	if (!namer->function->key.name)
		key.text = pool__printf(&names->strings, "0x%016" PRIx64, namer->key.start);
	for (;;) {
		struct claimed_key wanted = { namer->key.dso, names__add(names, key) };
		struct claimed_name *claimed = hashmap__findnew(&pairing->claimed, &wanted);

		claimed->owner = claimed->owner ?: owner;
		if (claimed->owner == owner) {
			names->all.items[wanted.name].brief = brief;
			return wanted.name;
		}
		key.text = pool__printf(&names->strings, "%s (%s)",
					pool__string(&names->strings, key.text), remark);
	}
}

/* Pairs have the first choice of names, then what only later sides have, then the baseline. */
static void code_pairing__name_rows(struct code_pairing *pairing)
{
	vector__for_each(&pairing->candidates, own) {
		struct candidate_row *row = code_pairing__row(pairing, own);

		if (row->leader == own)
			row->name = code_pairing__claim(pairing, row->namer, own, "other");
	}
	vector__for_each(&pairing->candidates, own) {
		struct candidate_row *row = code_pairing__row(pairing, own);

		if (row->leader)
			*row = *code_pairing__row(pairing, row->leader);
		else if (!own->function->key.name)
			row->name = own->key.name;
		else if (own->key.side)
			row->name = code_pairing__claim(pairing, own, pairing, "new");
	}
	vector__for_each(&pairing->candidates, own) {
		struct candidate_row *row = code_pairing__row(pairing, own);

		if (!row->leader && own->function->key.name && !own->key.side)
			row->name = code_pairing__claim(pairing, own, own, "old");
	}
}

/* Moves the functions of one input to their rows. An inlined copy goes with its function. */
static void code_pairing__apply(struct code_pairing *pairing, size_t input)
{
	struct names *names = pairing->naming->names;
	struct profile_names *ids = &names->profiles.items[input];

	for (size_t i = 0; i < ids->profile->functions.len; i++) {
		const struct candidate *candidate = NULL;
		struct candidate_key key;

		if (code_pairing__key(pairing, ids, i, &key))
			candidate = hashmap__find(&pairing->candidates, &key);
		if (!candidate)
			continue;

		const struct candidate_row *row = code_pairing__row(pairing, candidate);
		const char *spelled = profile_names__raw_name(ids, i);

		ids->functions[i] = row->name;
		if (!*spelled && !row->reasons)
			continue;
		if (!*spelled)
			spelled = naming__string(
				pairing->naming,
				pool__printf(&names->strings, "0x%016" PRIx64, key.start));
		vector__push(&names->aliases, { row->name, ids->side, spelled });
		names->all.items[row->name].reasons |= row->reasons;
	}
}

/* Drops what the candidates were called, since code_pairing__apply() says that anew. */
static void code_pairing__forget_moved(struct code_pairing *pairing)
{
	struct names *names = pairing->naming->names;
	AUTO_FREE bool *moved = xcalloc(names->all.len, sizeof(*moved));
	size_t kept = 0;

	vector__for_each(&pairing->candidates, own)
		moved[own->key.name] |= code_pairing__row(pairing, own)->name != own->key.name;
	vector__for_each(&names->aliases, alias)
		if (!moved[alias->name])
			names->aliases.items[kept++] = *alias;
	names->aliases.len = kept;
}

void naming__pair_by_code(struct naming *naming, const bool *rebuilt)
{
	struct code_pairing pairing = { naming, .rebuilt = rebuilt };
	struct names *names = naming->names;
	bool any = false;

	vector__for_each(&names->profiles, ids)
		for (size_t i = 0; i < ids->profile->functions.len; i++)
			code_pairing__add(&pairing, ids, i);
	pairing.rows = xcalloc(pairing.candidates.len, sizeof(*pairing.rows));
	for (unsigned int side = 1; side <= vector__last(&names->profiles)->side; side++)
		any |= code_pairing__pair_side(&pairing, side);
	if (any) {
		code_pairing__name_rows(&pairing);
		code_pairing__forget_moved(&pairing);
		for (size_t input = 0; input < names->profiles.len; input++)
			code_pairing__apply(&pairing, input);
	}
	free(pairing.rows);
	hashmap__exit(&pairing.candidates);
	hashmap__exit(&pairing.claimed);
}
