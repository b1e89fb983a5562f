// SPDX-License-Identifier: GPL-2.0
#include "hist/events.h"

struct pairing {
	const struct profile *baseline, *other;
	uint32_t *partners; /* By event of `other`. */
	bool *taken; /* By event of `baseline`. */
};

static uint32_t event_class(struct pool *classes, const struct profile *profile, size_t index,
			    bool by_name)
{
	const struct profile_event *event = &profile->events.items[index];

	return pool__printf(classes, "%s\n%s", profile__string(profile, event->counts),
			    by_name ? profile__string(profile, event->name) : "");
}

/* Queues the baseline's free events by class, and hands them out in order. */
static void pairing__pass(struct pairing *pairing, bool by_name)
{
	const struct profile *baseline = pairing->baseline, *other = pairing->other;
	size_t max_classes = baseline->events.len + other->events.len + 1;
	CLEANUP(pool__exit) struct pool classes = { 0 };
	AUTO_FREE uint32_t *heads = xreallocarray(NULL, max_classes, sizeof(*heads));
	AUTO_FREE uint32_t *next = xcalloc(baseline->events.len, sizeof(*next));

	for (size_t i = 0; i < max_classes; i++)
		heads[i] = NO_PARTNER;
	for (size_t i = baseline->events.len; i--;) {
		uint32_t *head = &heads[event_class(&classes, baseline, i, by_name)];

		if (baseline->events.items[i].dummy || pairing->taken[i])
			continue;
		next[i] = *head;
		*head = i;
	}
	for (size_t i = 0; i < other->events.len; i++) {
		uint32_t *head = &heads[event_class(&classes, other, i, by_name)];

		if (other->events.items[i].dummy || pairing->partners[i] != NO_PARTNER ||
		    *head == NO_PARTNER)
			continue;
		pairing->partners[i] = *head;
		pairing->taken[*head] = true;
		*head = next[*head];
	}
}

static void warn_left_over(const struct profile *profile, size_t index,
			   const struct profile *lacking, struct strlist *warnings)
{
	const struct profile_event *event = &profile->events.items[index];

	if (!event->dummy)
		strlist__printf(warnings,
				"%s: event '%s' has no partner in %s: "
				"record both with the same -e to compare it",
				profile->path, profile__string(profile, event->name),
				lacking->path);
}

uint32_t *events__pair(const struct profile *baseline, const struct profile *other,
		       struct strlist *warnings)
{
	AUTO_FREE bool *taken = xcalloc(baseline->events.len, sizeof(*taken));
	uint32_t *partners = xcalloc(other->events.len, sizeof(*partners));
	struct pairing pairing = { baseline, other, partners, taken };

	for (size_t i = 0; i < other->events.len; i++)
		partners[i] = NO_PARTNER;
	pairing__pass(&pairing, true);
	pairing__pass(&pairing, false);

	for (size_t i = 0; i < baseline->events.len; i++)
		if (!taken[i])
			warn_left_over(baseline, i, other, warnings);
	for (size_t i = 0; i < other->events.len; i++)
		if (partners[i] == NO_PARTNER)
			warn_left_over(other, i, baseline, warnings);
	return partners;
}

static void describe_events(const struct profile *profile, struct strlist *descriptions)
{
	CLEANUP(strlist__exit) struct strlist names = { 0 };
	AUTO_FREE char *list = NULL;

	vector__for_each(&profile->events, event)
		if (!event->dummy)
			strlist__printf(&names, "'%s'", profile__string(profile, event->name));
	list = strlist__join(&names, ", ");
	strlist__printf(descriptions, "%s has %s", profile->path, names.len ? list : "none");
}

int events__refuse(struct profile *const *profiles, size_t nr_profiles, struct error *err)
{
	CLEANUP(strlist__exit) struct strlist descriptions = { 0 };
	AUTO_FREE char *text = NULL;

	for (size_t i = 0; i < nr_profiles; i++)
		describe_events(profiles[i], &descriptions);
	text = strlist__join(&descriptions, "; ");
	return error__set(err, -EINVAL, "no event in common, so record with the same -e: %s", text);
}
