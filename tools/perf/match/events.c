// SPDX-License-Identifier: GPL-2.0
#include "match/events.h"

#include "profile/cpu-time.h"

int event_opts__add_pair(struct event_opts *opts, const char *text, struct error *err)
{
	bool in_terms = false;

	/* The terms of cpu/event=0xc4/ have equals signs of their own. */
	for (const char *at = text; *at; at++) {
		in_terms ^= *at == '/';
		if (*at == '=' && !in_terms && at > text && at[1]) {
			vector__push(&opts->old_names, xstrndup(text, at - text));
			strlist__add(&opts->new_names, at + 1);
			return 0;
		}
	}
	return error__set(err, -EINVAL, "'%s' is not OLD=NEW, as in cycles=cpu-clock", text);
}

void event_opts__exit(struct event_opts *opts)
{
	strlist__exit(&opts->old_names);
	strlist__exit(&opts->new_names);
}

char *event__name_without_core(const struct profile *profile, const struct profile_event *event)
{
	const char *name = profile__string(profile, event->name);
	const char *open = strchr(name, '/'), *close = strrchr(name, '/');

	if (!event->core_kind || open == close)
		return xstrdup(name);
	return xasprintf("%.*s%s%s", (int)(close - open - 1), open + 1, close[1] ? ":" : "",
			 close + 1);
}

struct group {
	struct group_key {
		uint32_t counts, excludes;
		uint32_t core_kind; /* 0 in the entries for all kinds. */
		uint32_t turn; /* An event may be recorded twice, as with another period. */
	} key;
	uint32_t number; /* For one kind, how often it was seen; for all, the leader plus one. */
};

uint32_t *events__group(const struct profile *profile, const struct event_opts *opts)
{
	uint32_t *leaders = xcalloc(profile->events.len, sizeof(*leaders));
	HASHMAP(struct group) groups = { 0 };

	for (uint32_t i = 0; i < profile->events.len; i++) {
		const struct profile_event *event = &profile->events.items[i];
		struct group_key key = { event->counts, event->excludes, event->core_kind, 0 };

		leaders[i] = i;
		if (!event->core_kind || event->dummy || opts->keep_core_kinds)
			continue;
		key.turn = hashmap__findnew(&groups, &key)->number++;
		key.core_kind = 0;

		struct group *group = hashmap__findnew(&groups, &key);

		group->number = group->number ?: i + 1;
		leaders[i] = group->number - 1;
	}
	hashmap__exit(&groups);
	return leaders;
}

/* One profile's events, as they wait for partners. */
struct event_list {
	const struct profile *profile;
	uint32_t *leaders;
	uint32_t *partners; /* Indexes on the other side, for the leaders. */
};

static struct event_list event_list__of(const struct profile *profile,
					const struct event_opts *opts)
{
	struct event_list side = {
		.profile = profile,
		.leaders = events__group(profile, opts),
		.partners = xcalloc(profile->events.len, sizeof(*side.partners)),
	};

	for (size_t i = 0; i < profile->events.len; i++)
		side.partners[i] = NO_PARTNER;
	return side;
}

static void event_list__exit(struct event_list *side)
{
	free(side->leaders);
	free(side->partners);
}

static bool event_list__is_free(const struct event_list *side, size_t index)
{
	return side->leaders[index] == index && side->partners[index] == NO_PARTNER &&
	       !side->profile->events.items[index].dummy;
}

static const char *event_name(const struct profile *profile, size_t index)
{
	return profile__string(profile, profile->events.items[index].name);
}

/* The event that the user calls @name: by its whole name, or else by what it counts. */
static uint32_t profile__find_event(const struct profile *profile, const char *name)
{
	uint32_t found = NO_PARTNER;

	for (size_t i = profile->events.len; i--;) {
		const struct profile_event *event = &profile->events.items[i];

		if (!strcmp(name, event_name(profile, i)))
			return i;
		if (!strcmp(name, profile__string(profile, event->counts)))
			found = i;
	}
	return found;
}

static void join(struct event_list *old, uint32_t old_index, struct event_list *new,
		 uint32_t new_index)
{
	old->partners[old_index] = new_index;
	new->partners[new_index] = old_index;
}

static void pair_as_told(struct event_list *old, struct event_list *new,
			 const struct event_opts *opts)
{
	for (size_t i = 0; i < opts->old_names.len; i++) {
		uint32_t left = profile__find_event(old->profile, opts->old_names.items[i]);
		uint32_t right = profile__find_event(new->profile, opts->new_names.items[i]);

		if (left != NO_PARTNER && right != NO_PARTNER &&
		    event_list__is_free(old, old->leaders[left]) &&
		    event_list__is_free(new, new->leaders[right]))
			join(old, old->leaders[left], new, new->leaders[right]);
	}
}

/* What two events must share, beside what they count. */
static const struct event_criteria {
	bool name, exclusions;
	bool either_clock; /* cpu-clock and task-clock count the same. */
} criteriaes[] = {
	{ .name = true, .exclusions = true },	      { .exclusions = true },	{ 0 },
	{ .either_clock = true, .exclusions = true }, { .either_clock = true },
};

static uint32_t event_class(struct pool *classes, const struct profile *profile, size_t index,
			    struct event_criteria criteria)
{
	const struct profile_event *event = &profile->events.items[index];
	const char *counts = profile__string(profile, event->counts);

	if (criteria.either_clock && other_cpu_clock(counts))
		counts = "cpu-clock";
	return pool__printf(classes, "%s\n%d\n%s", counts,
			    criteria.exclusions ? event->excludes : 0,
			    criteria.name ? event_name(profile, index) : "");
}

/* Queues the baseline's free events by class, and hands them out in order. */
static void pair_alike(struct event_list *old, struct event_list *new,
		       struct event_criteria criteria)
{
	size_t nr_old = old->profile->events.len, nr_new = new->profile->events.len;
	CLEANUP(pool__exit) struct pool classes = { 0 };
	/* Both hold indexes plus one. */
	AUTO_FREE uint32_t *heads = xcalloc(nr_old + nr_new + 1, sizeof(*heads));
	AUTO_FREE uint32_t *next = xcalloc(nr_old, sizeof(*next));

	for (size_t i = nr_old; i--;) {
		uint32_t *head = &heads[event_class(&classes, old->profile, i, criteria)];

		if (event_list__is_free(old, i)) {
			next[i] = *head;
			*head = i + 1;
		}
	}
	for (size_t i = 0; i < nr_new; i++) {
		uint32_t *head = &heads[event_class(&classes, new->profile, i, criteria)];

		if (event_list__is_free(new, i) && *head) {
			join(old, *head - 1, new, i);
			*head = next[*head - 1];
		}
	}
}

/* Folded stacks do not say what they count, so their one event takes the other's default, or else
 * the first that is free. */
static void pair_unknown(struct event_list *side, struct event_list *other)
{
	if (side->profile->events.len != 1 || side->profile->events.items[0].counts)
		return;
	for (size_t i = 0; i < other->profile->events.len; i++)
		if (other->profile->events.items[i].is_default && event_list__is_free(side, 0) &&
		    event_list__is_free(other, i))
			join(side, 0, other, i);
	for (size_t i = 0; i < other->profile->events.len; i++)
		if (event_list__is_free(side, 0) && event_list__is_free(other, i))
			join(side, 0, other, i);
}

static void warn_left_over(const struct event_list *side, const struct profile *lacking,
			   struct strlist *warnings)
{
	bool lacks_switches = false;

	for (size_t i = 0; i < side->profile->events.len; i++) {
		if (!event_list__is_free(side, i))
			continue;
		if (side->profile->events.items[i].derived)
			lacks_switches = true;
		else
			strlist__printf(
				warnings,
				"%s: event '%s' has no partner in %s: "
				"record both with the same -e, or give it one with --pair-events",
				side->profile->path, event_name(side->profile, i), lacking->path);
	}
	if (lacks_switches)
		strlist__printf(
			warnings,
			"%s: it lacks the context-switch records that %s has, so waiting is not compared: "
			"record both with --switch-events",
			lacking->path, side->profile->path);
}

static const char *event__scope(const struct profile_event *event)
{
	static const char *const scopes[] = {
		"user and kernel code",
		[EXCLUDES_USER] = "kernel code only",
		[EXCLUDES_KERNEL] = "user code only",
		[EXCLUDES_USER | EXCLUDES_KERNEL] = "neither user nor kernel code",
	};

	return scopes[event->excludes];
}

static void warn_of_exclusions(const struct event_list *old, const struct profile *other,
			       struct strlist *warnings)
{
	for (size_t i = 0; i < old->profile->events.len; i++) {
		uint32_t partner = old->partners[i];
		const struct profile_event *event = &old->profile->events.items[i];

		if (partner != NO_PARTNER &&
		    event->excludes != other->events.items[partner].excludes)
			strlist__printf(
				warnings,
				"%s: event '%s' counts %s, but '%s' in %s counts %s, so totals and "
				"shares differ even if nothing changed: record both with the same :u or :k",
				other->path, event_name(other, partner),
				event__scope(&other->events.items[partner]),
				event_name(old->profile, i), old->profile->path,
				event__scope(event));
	}
}

uint32_t *events__pair(const struct profile *baseline, const struct profile *other,
		       const struct event_opts *opts, struct strlist *warnings)
{
	CLEANUP(event_list__exit) struct event_list old = event_list__of(baseline, opts);
	CLEANUP(event_list__exit) struct event_list new = event_list__of(other, opts);

	pair_as_told(&old, &new, opts);
	for (size_t i = 0; i < ARRAY_SIZE(criteriaes); i++)
		pair_alike(&old, &new, criteriaes[i]);
	pair_unknown(&old, &new);
	pair_unknown(&new, &old);
	warn_left_over(&old, other, warnings);
	warn_left_over(&new, baseline, warnings);
	if (!opts->levels_may_differ && !((baseline->lacks | other->lacks) & LACKS_EXCLUSIONS))
		warn_of_exclusions(&old, other, warnings);

	for (size_t i = 0; i < other->events.len; i++)
		new.partners[i] = new.partners[new.leaders[i]];
	return steal(new.partners);
}

/* The caller frees it. */
static char *describe_events(struct profile *const *profiles, size_t nr_profiles)
{
	CLEANUP(strlist__exit) struct strlist descriptions = { 0 };

	for (size_t i = 0; i < nr_profiles; i++) {
		CLEANUP(strlist__exit) struct strlist names = { 0 };

		vector__for_each(&profiles[i]->events, event)
			if (!event->dummy)
				strlist__printf(&names, "'%s'",
						profile__string(profiles[i], event->name));

		AUTO_FREE char *list = strlist__join(&names, ", ");

		strlist__printf(&descriptions, "%s has %s", profiles[i]->path,
				names.len ? list : "none");
	}
	return strlist__join(&descriptions, "; ");
}

static bool any_has_event(struct profile *const *profiles, size_t nr_profiles, const char *name)
{
	for (size_t i = 0; i < nr_profiles; i++)
		if (profile__find_event(profiles[i], name) != NO_PARTNER)
			return true;
	return false;
}

int event_opts__check(const struct event_opts *opts, struct profile *const *profiles,
		      size_t nr_profiles, struct error *err)
{
	for (size_t i = 0; i < opts->old_names.len; i++) {
		const char *old = opts->old_names.items[i], *new = opts->new_names.items[i];

		if (any_has_event(profiles, 1, old) &&
		    any_has_event(profiles + 1, nr_profiles - 1, new))
			continue;

		AUTO_FREE char *events = describe_events(profiles, nr_profiles);

		return error__set(err, -EINVAL,
				  "--pair-events %s=%s: name an event of the baseline, then one of "
				  "another input: %s",
				  old, new, events);
	}
	return 0;
}

static const char *first_event_name(const struct profile *profile)
{
	vector__for_each(&profile->events, event)
		if (!event->dummy)
			return profile__string(profile, event->name);
	return "EVENT";
}

int events__refuse(struct profile *const *profiles, size_t nr_profiles, struct error *err)
{
	AUTO_FREE char *events = describe_events(profiles, nr_profiles);

	return error__set(err, -EINVAL,
			  "no event in common: %s. Record with the same -e, or compare them anyway "
			  "with --pair-events '%s=%s'",
			  events, first_event_name(profiles[0]),
			  first_event_name(profiles[nr_profiles - 1]));
}
