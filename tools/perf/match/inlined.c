// SPDX-License-Identifier: GPL-2.0
#include "match/inlined.h"

#include "profile/source-locations.h"
#include "symbol/demangle/demangle.h"

enum { SEEN_INLINED = 1, SEEN_OUT_OF_LINE = 2, INLINED_HERE = 4 };

static void profile_names__list_hosts(struct profile_names *ids, uint32_t frame)
{
	const struct profile *profile = ids->profile;
	uint32_t id = profile->frames.items[frame].source_locations;
	const struct source_location *source_locations = pool__data(&profile->source_locations, id);
	size_t count = pool__size(&profile->source_locations, id) / sizeof(*source_locations);

	/* One part of a split function, described as inlined in another, makes no call. */
	if (count > 1 && ids->functions[source_locations[count - 1].function] ==
				 ids->functions[source_locations[count - 2].function])
		count--;
	for (size_t i = 1; i < count; i++)
		vector__push(&ids->hosts, { frame, &source_locations[i] });
}

static void profile_names__add_hosts(struct profile_names *ids, struct names *names)
{
	size_t nr_own = ids->profile->frames.len;

	for (uint32_t i = 0; i < nr_own; i++)
		profile_names__list_hosts(ids, i);
	if (!ids->hosts.len)
		return;
	ids->frames = xreallocarray(ids->frames, nr_own + ids->hosts.len, sizeof(*ids->frames));
	ids->host_of = xcalloc(nr_own + ids->hosts.len, sizeof(*ids->host_of));
	for (size_t i = 0; i < ids->hosts.len; i++) {
		const struct host_frame *host = &ids->hosts.items[i];
		struct name_key key =
			names__get(names, ids->functions[host->location->function])->key;

		key.number = (int32_t)ids->profile->frames.items[host->frame].key.level;
		ids->frames[nr_own + i] = names__add(names, key);
		ids->host_of[i && host[-1].frame == host->frame ? nr_own + i - 1 : host->frame] =
			nr_own + i;
	}
}

void names__add_hosts(struct names *names)
{
	vector__for_each(&names->profiles, ids)
		profile_names__add_hosts(ids, names);
}

/* Sets @seen, by name id, for the functions that this profile has. */
static void profile_names__mark_inlined(const struct profile_names *ids, struct names *names,
					uint8_t *seen)
{
	const struct profile *profile = ids->profile;

	for (size_t i = 0; i < profile->frames.len; i++) {
		const struct frame *frame = &profile->frames.items[i];
		const struct source_location *location =
			pool__data(&profile->source_locations, frame->source_locations);

		/* A compiler that splits a function may describe one part as inlined in another. */
		if (location &&
		    ids->functions[location->function] != ids->functions[frame->function])
			seen[ids->frames[i]] |= INLINED_HERE;
	}
	for (size_t i = profile->frames.len; i < profile_names__nr_frames(ids); i++)
		if (ids->host_of[i])
			seen[ids->frames[i]] |= INLINED_HERE;
	for (size_t i = 0; i < profile_names__nr_frames(ids); i++)
		seen[ids->frames[i]] |= SEEN_OUT_OF_LINE;
	for (size_t i = 0; i < profile_names__nr_frames(ids); i++) {
		struct inlined_use_key key = { ids->frames[i], ids->side };

		if (seen[key.name] & INLINED_HERE) {
			seen[key.name] = SEEN_INLINED;
			hashmap__findnew(&names->inlined, &key);
		}
	}
}

void names__mark_inlined(struct names *names)
{
	AUTO_FREE uint8_t *seen = xcalloc(names->all.len, sizeof(*seen));

	vector__for_each(&names->profiles, ids)
		profile_names__mark_inlined(ids, names, seen);
	for (size_t i = 0; i < names->all.len; i++) {
		struct name *name = &names->all.items[i];

		if (seen[i] & SEEN_INLINED)
			name->label = pool__string(
				&names->strings,
				pool__printf(&names->strings, "%s (%sinlined)", name->text,
					     seen[i] & SEEN_OUT_OF_LINE ? "was " : ""));
	}
}

/* The first dso that has @symbol, as an index in the profile. */
static uint32_t profile_names__dso_of(const struct profile_names *ids, uint32_t symbol)
{
	for (size_t i = 0; i < ids->profile->frames.len; i++) {
		const struct frame *frame = &ids->profile->frames.items[i];

		if (ids->frames[i] == symbol && profile__is_named(ids->profile, frame))
			return frame->key.dso;
	}
	return 0;
}

/* Whether dso @index of @new is another build of one of @dsos of @old. */
static bool is_rebuilt(const struct profile_names *old, const uint32_t *dsos, size_t count,
		       const struct profile_names *new, uint32_t index)
{
	const struct profile_dso *dso = &new->profile->dsos.items[index];

	if (dso->kind != OBJECT_FILE || !dso->build_id.size)
		return false;
	for (size_t i = 0; i < count; i++)
		if (dsos[i] && old->dsos[dsos[i]] == new->dsos[index] &&
		    !build_id__equal(&old->profile->dsos.items[dsos[i]].build_id, &dso->build_id))
			return true;
	return false;
}

/* @text may go on with a signature or a file. */
static bool is_spelling_of(const char *text, const char *name)
{
	return starts_with(text, name) && strchr("( ", text[strlen(name)]);
}

static void inlined_copies__add(struct inlined_copies *copies, const struct inlinings *found,
				uint32_t name, const struct profile_names *ids, uint32_t symbol)
{
	vector__for_each(&found->list, inlining) {
		struct inlined_copy_key key = { symbol, ids->frames[inlining->frame] };

		if (inlining->name == name && key.host != symbol)
			hashmap__findnew(&copies->all, &key);
	}
}

void names__probe_inlined(const struct names *names, size_t apart, size_t input,
			  const uint32_t *symbols, size_t count, struct inlined_copies *copies)
{
	const struct profile_names *old = &names->profiles.items[apart];
	const struct profile_names *new = &names->profiles.items[input];
	AUTO_FREE uint32_t *dsos = xcalloc(count, sizeof(*dsos));
	CLEANUP(inlinings__exit) struct inlinings found = { 0 };

	for (size_t i = 0; i < count; i++)
		dsos[i] = profile_names__dso_of(old, symbols[i]);
	for (uint32_t i = 0; i < new->profile->dsos.len; i++)
		if (is_rebuilt(old, dsos, count, new, i))
			profile__probe_inlined(new->profile, i, names->files, &found);
	for (uint32_t id = 1; id < pool__count(&found.raw_names); id++) {
		const char *raw = pool__string(&found.raw_names, id);
		AUTO_FREE char *readable = demangle(raw, DEMANGLE_SHORT);

		for (size_t i = 0; i < count; i++)
			if (is_spelling_of(names__get(names, symbols[i])->text, readable ?: raw))
				inlined_copies__add(copies, &found, id, new, symbols[i]);
	}
}

uint32_t names__main_host(const struct names *names, uint32_t symbol)
{
	AUTO_FREE size_t *nr_frames = xcalloc(names->all.len, sizeof(*nr_frames));
	uint32_t best = symbol;

	vector__for_each(&names->profiles, ids) {
		for (size_t i = 0; i < ids->profile->frames.len; i++) {
			const struct frame *frame = &ids->profile->frames.items[i];

			if (ids->frames[i] != symbol || !frame->source_locations)
				continue;

			uint32_t host = ids->functions[frame->function];

			if (++nr_frames[host] > nr_frames[best])
				best = host;
		}
	}
	return best;
}

static const struct name *profile_names__probe_host(const struct profile_names *ids,
						    const struct names *names, const char *name)
{
	CLEANUP(inlinings__exit) struct inlinings found = { 0 };

	for (uint32_t i = 0; i < ids->profile->dsos.len; i++)
		if (ids->profile->dsos.items[i].kind == OBJECT_FILE)
			profile__probe_inlined(ids->profile, i, names->files, &found);
	vector__for_each(&found.list, inlining) {
		const char *raw = pool__string(&found.raw_names, inlining->name);
		AUTO_FREE char *readable = demangle(raw, DEMANGLE_SHORT);

		if (is_spelling_of(name, readable ?: raw))
			return names__get(names, ids->frames[inlining->frame]);
	}
	return NULL;
}

const struct name *names__probe_host(const struct names *names, const char *name)
{
	const struct name *host = NULL;

	vector__for_each(&names->profiles, ids)
		if (!host && (ids == names->profiles.items || ids[-1].side != ids->side))
			host = profile_names__probe_host(ids, names, name);
	return host;
}
