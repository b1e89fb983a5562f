// SPDX-License-Identifier: GPL-2.0
/* Which binaries are the same, although their files have different names. */
#include "match/naming.h"

#define MAX_COMM_LENGTH 15
#define JIT_NAME "[JIT]"

/* In how many inputs a text occurs. They must be visited in order. */
struct presence {
	uint32_t key;
	uint32_t nr_inputs, last_input;
	uint32_t release; /* For a stem: the last dso that had it. */
	bool varies, crowded; /* Its releases differ: among all inputs, and within one. */
};

struct presences {
	HASHMAP(struct presence) of;
};

static void presences__exit(struct presences *presences)
{
	hashmap__exit(&presences->of);
}

static void presences__add(struct presences *presences, uint32_t text, uint32_t release,
			   size_t input)
{
	struct presence *presence = hashmap__findnew(&presences->of, &text);
	bool again = presence->nr_inputs && presence->last_input == input;

	if (presence->nr_inputs && presence->release != release) {
		presence->varies = true;
		presence->crowded |= again;
	}
	presence->nr_inputs += !again;
	presence->last_input = input;
	presence->release = release;
}

static const struct profile *naming__profile(const struct naming *naming, size_t input)
{
	return naming->names->profiles.items[input].profile;
}

static uint32_t naming__stem(struct naming *naming, enum rule_subject subject, uint32_t text,
			     unsigned int *reasons)
{
	CLEANUP(stem__exit)
	struct stem stem = rules__apply(&naming->rules, subject, naming__string(naming, text));

	*reasons |= stem.reasons;
	return naming__text(naming, stem.text);
}

static uint32_t naming__comm_of(struct naming *naming, uint32_t program)
{
	const char *name = naming__string(naming, program);

	return pool__add(&naming->names->strings, name, strnlen(name, MAX_COMM_LENGTH));
}

/* Threads are named after their program, so a renamed program renames its comm too. */
static void naming__call_dso(struct naming *naming, size_t input, size_t dso, uint32_t text,
			     unsigned int reasons)
{
	struct naming_input *own = &naming->inputs.items[input];
	uint32_t comm = naming__comm_of(naming, own->dsos[dso]);

	*hashmap__findnew(&naming->comms, &comm) =
		(struct comm_alias){ comm, naming__comm_of(naming, text), reasons };
	own->dsos[dso] = text;
	own->dso_reasons[dso] |= reasons;
}

static void naming__read_dsos(struct naming *naming, size_t input)
{
	const struct profile *profile = naming__profile(naming, input);
	struct naming_input *own = &naming->inputs.items[input];

	own->dsos = xcalloc(profile->dsos.len, sizeof(*own->dsos));
	own->dso_reasons = xcalloc(profile->dsos.len, sizeof(*own->dso_reasons));
	for (size_t i = 0; i < profile->dsos.len; i++) {
		const char *renamed = NULL;

		own->dsos[i] =
			naming__text(naming, profile__string(profile, profile->dsos.items[i].name));
		if (naming__is_smart(naming))
			own->dsos[i] =
				naming__stem(naming, OF_FILE, own->dsos[i], &own->dso_reasons[i]);
		if (naming__renames_apply(naming, input))
			renamed = naming__rename(naming, naming__string(naming, own->dsos[i]));
		if (renamed)
			naming__call_dso(naming, input, i, naming__text(naming, renamed),
					 1U << BY_RENAME);
	}
}

struct release {
	uint32_t input, dso, stem;
	unsigned int reasons;
};

/*
 * Dsos that not every input has go by their names without the version, unless one input has two
 * versions to choose from. The JIT code of any number of processes is one.
 */
static void naming__pair_releases(struct naming *naming)
{
	CLEANUP(presences__exit) struct presences files = { 0 };
	CLEANUP(presences__exit) struct presences stems = { 0 };
	uint32_t jit = naming__text(naming, JIT_NAME);
	VECTOR(struct release) releases = { 0 };

	for (uint32_t input = 0; input < naming->inputs.len; input++)
		for (uint32_t i = 0; i < naming__profile(naming, input)->dsos.len; i++)
			presences__add(&files, naming->inputs.items[input].dsos[i], 0, input);

	for (uint32_t input = 0; input < naming->inputs.len; input++) {
		for (uint32_t i = 0; i < naming__profile(naming, input)->dsos.len; i++) {
			uint32_t text = naming->inputs.items[input].dsos[i];
			struct release release = { .input = input, .dso = i };

			release.stem = naming__stem(naming, OF_RELEASE, text, &release.reasons);
			if (release.stem == jit || release.stem == text ||
			    hashmap__findnew(&files.of, &text)->nr_inputs < naming->inputs.len) {
				presences__add(&stems, release.stem, text, input);
				vector__push(&releases, release);
			}
		}
	}
	vector__for_each(&releases, release) {
		const struct presence *stem = hashmap__findnew(&stems.of, &release->stem);

		if (stem->varies && (!stem->crowded || release->stem == jit))
			naming__call_dso(naming, release->input, release->dso, release->stem,
					 release->reasons);
	}
	vector__exit(&releases);
}

struct dso_candidate {
	uint32_t key; /* Its text. */
	uint32_t nr_functions;
	uint64_t samples;
	uint32_t partner;
	bool is_old, on_both;
};

struct membership {
	struct membership_key {
		uint32_t function, candidate;
	} key;
};

/* The first old candidate with this function name or build-id. */
struct owner {
	uint32_t key, candidate;
	uint64_t samples;
};

struct vote {
	struct vote_key {
		uint32_t old, new;
	} key;
	uint32_t count;
	uint64_t old_samples, new_samples; /* In the functions that both have, but for main. */
	bool same_build;
};

/* The files that only one of two inputs has, and the evidence that two of them are one. */
struct election {
	HASHMAP(struct dso_candidate) candidates;
	HASHMAP(struct membership) members;
	HASHMAP(struct owner) owners;
	HASHMAP(struct vote) votes;
};

static void election__exit(struct election *election)
{
	hashmap__exit(&election->candidates);
	hashmap__exit(&election->members);
	hashmap__exit(&election->owners);
	hashmap__exit(&election->votes);
}

static void election__nominate(struct election *election, const struct naming *naming, size_t input)
{
	for (size_t i = 0; i < naming__profile(naming, input)->dsos.len; i++) {
		struct dso_candidate *candidate = hashmap__findnew(
			&election->candidates, &naming->inputs.items[input].dsos[i]);

		candidate->is_old |= !input;
		candidate->on_both |= input && candidate->is_old;
	}
}

static void election__testify(struct election *election, uint32_t dso, uint32_t feature,
			      uint64_t samples, bool is_build_id)
{
	struct dso_candidate *candidate = hashmap__findnew(&election->candidates, &dso);
	size_t known = election->members.len;
	struct owner *owner;
	struct vote *vote;

	if (candidate->on_both || !feature ||
	    hashmap__id(&election->members, &((struct membership_key){ feature, dso })) < known)
		return;
	candidate->nr_functions += !is_build_id;
	owner = hashmap__findnew(&election->owners, &feature);
	if (candidate->is_old && !owner->candidate)
		*owner = (struct owner){ feature, dso, samples };
	if (candidate->is_old || !owner->candidate)
		return;
	vote = hashmap__findnew(&election->votes, &((struct vote_key){ owner->candidate, dso }));
	vote->count += !is_build_id;
	vote->old_samples += owner->samples;
	vote->new_samples += samples;
	vote->same_build |= is_build_id;
}

/* The samples that each function took itself. The caller frees them. */
static uint64_t *profile__function_samples(const struct profile *profile)
{
	uint64_t *counts = xcalloc(profile->functions.len, sizeof(*counts));

	vector__for_each(&profile->samples, sample) {
		uint32_t function = profile->frames.items[sample->key.frame].function;

		if (function != NO_FUNCTION)
			counts[function] += sample->cost.samples;
	}
	return counts;
}

static void election__hear(struct election *election, struct naming *naming, size_t input)
{
	const struct profile *profile = naming__profile(naming, input);
	const uint32_t *dsos = naming->inputs.items[input].dsos;
	AUTO_FREE uint64_t *samples = profile__function_samples(profile);
	uint32_t main_name = naming__text(naming, "main");

	for (size_t i = 0; i < profile->dsos.len; i++) {
		const struct build_id *id = &profile->dsos.items[i].build_id;

		if (id->size)
			election__testify(
				election, dsos[i],
				pool__add(&naming->names->strings, id->bytes, sizeof(id->bytes)), 0,
				true);
	}
	for (size_t i = 0; i < profile->functions.len; i++) {
		const struct function_key *function = &profile->functions.items[i].key;

		if (function->start == INLINED_START ||
		    profile->dsos.items[function->dso].kind != OBJECT_FILE)
			continue;

		uint32_t name = naming__spelling(naming, input, i)->brief;

		hashmap__findnew(&election->candidates, &dsos[function->dso])->samples +=
			samples[i];
		election__testify(election, dsos[function->dso], name,
				  name == main_name ? 0 : samples[i], false);
	}
}

/* A stray sample in some cold function must not outvote the one that a small program runs in. */
static bool vote__shares_hot_code(const struct vote *vote, const struct dso_candidate *old,
				  const struct dso_candidate *new)
{
	return (2 * vote->old_samples > old->samples || 2 * vote->new_samples > new->samples) &&
	       10 * vote->old_samples > old->samples && 10 * vote->new_samples > new->samples;
}

static bool election__is_contested(const struct election *election)
{
	bool alone[2] = { false, false };

	vector__for_each(&election->candidates, candidate)
		alone[candidate->is_old] |= !candidate->on_both;
	return alone[false] && alone[true];
}

static int vote__cmp(const void *left, const void *right, void *context)
{
	const struct vote *a = left, *b = right;

	if (b->same_build != a->same_build)
		return compare(b->same_build, a->same_build);
	if (b->count != a->count)
		return compare(b->count, a->count);
	if (a->key.old != b->key.old)
		return compare(a->key.old, b->key.old);
	return compare(a->key.new, b->key.new);
}

static void election__count(struct election *election)
{
	vector__sort(&election->votes, vote__cmp, NULL);
	vector__for_each(&election->votes, vote) {
		struct dso_candidate *old = hashmap__findnew(&election->candidates, &vote->key.old);
		struct dso_candidate *new = hashmap__findnew(&election->candidates, &vote->key.new);
		/* One name, such as main, says little about a program that shows several. */
		bool most = 2 * vote->count > min(old->nr_functions, new->nr_functions) &&
			    (vote->count > 1 || max(old->nr_functions, new->nr_functions) <= 2);

		if ((most || vote->same_build || vote__shares_hot_code(vote, old, new)) &&
		    !old->partner && !new->partner) {
			old->partner = new->key;
			new->partner = old->key;
		}
	}
}

/* A file that only @input has takes the name of one that only the first input has. */
static void naming__pair_renamed(struct naming *naming, size_t input)
{
	CLEANUP(election__exit) struct election election = { 0 };

	election__nominate(&election, naming, 0);
	election__nominate(&election, naming, input);
	if (!election__is_contested(&election))
		return;
	election__hear(&election, naming, 0);
	election__hear(&election, naming, input);
	election__count(&election);
	for (size_t i = 0; i < naming__profile(naming, input)->dsos.len; i++) {
		const uint32_t *text = &naming->inputs.items[input].dsos[i];
		uint32_t partner = hashmap__findnew(&election.candidates, text)->partner;

		if (partner)
			naming__call_dso(naming, input, i, partner, 1U << BY_SYMBOLS);
	}
}

static void naming__name_dsos(struct naming *naming, size_t input)
{
	const struct profile *profile = naming__profile(naming, input);
	const struct naming_input *own = &naming->inputs.items[input];
	struct names *names = naming->names;
	uint32_t *ids = xcalloc(profile->dsos.len, sizeof(*ids));

	for (size_t i = 0; i < profile->dsos.len; i++) {
		const struct profile_dso *dso = &profile->dsos.items[i];

		ids[i] = names__add(names,
				    (struct name_key){ .kind = NAME_DSO, .text = own->dsos[i] });
		if (dso->path && !names->all.items[ids[i]].path)
			names->all.items[ids[i]].path = profile__string(profile, dso->path);
		naming__credit(naming, ids[i], input, profile__string(profile, dso->name),
			       own->dso_reasons[i]);
		naming__show_both(naming, ids[i], profile__string(profile, dso->name),
				  own->dso_reasons[i]);
	}
	names->profiles.items[input].dsos = ids;
}

void naming__pair_dsos(struct naming *naming)
{
	size_t nr_inputs = naming->inputs.len;

	for (size_t input = 0; input < nr_inputs; input++)
		naming__read_dsos(naming, input);
	if (naming__is_smart(naming) && nr_inputs > 1) {
		naming__pair_releases(naming);
		for (size_t input = 1; input < nr_inputs; input++)
			naming__pair_renamed(naming, input);
	}
	for (size_t input = 0; input < nr_inputs; input++)
		naming__name_dsos(naming, input);
}
