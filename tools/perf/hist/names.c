// SPDX-License-Identifier: GPL-2.0
#include "hist/names.h"

#include <inttypes.h>

#include "symbol/demangle.h"

/* Remembers across profiles what each raw name became, since demangling is slow. */
struct spellings {
	struct pool raw;
	VECTOR(uint32_t) texts; /* By raw id, less one. */
};

static void spellings__exit(struct spellings *spellings)
{
	pool__exit(&spellings->raw);
	vector__exit(&spellings->texts);
}

static uint32_t names__spell(struct names *names, struct spellings *spellings, const char *raw)
{
	uint32_t id = pool__add_string(&spellings->raw, raw);

	if (id > spellings->texts.len) {
		AUTO_FREE char *readable = demangle(raw, DEMANGLE_SHORT);

		vector__push(&spellings->texts, pool__add_string(&names->strings, readable ?: raw));
	}
	return id ? spellings->texts.items[id - 1] : 0;
}

static uint32_t names__add(struct names *names, struct name_key key)
{
	struct name *name = hashmap__findnew(&names->all, &key);

	name->text = pool__string(&names->strings, key.text);
	return name - names->all.items;
}

static uint32_t names__add_plain(struct names *names, enum name_kind kind, const char *text)
{
	struct name_key key = { .kind = kind, .text = pool__add_string(&names->strings, text) };

	return names__add(names, key);
}

static uint32_t *names__of_dsos(struct names *names, const struct profile *profile)
{
	uint32_t *ids = xcalloc(profile->dsos.len, sizeof(*ids));

	for (size_t i = 0; i < profile->dsos.len; i++) {
		const struct profile_dso *dso = &profile->dsos.items[i];

		ids[i] = names__add_plain(names, NAME_DSO, profile__string(profile, dso->name));
		if (dso->path && !names->all.items[ids[i]].path)
			names->all.items[ids[i]].path = profile__string(profile, dso->path);
	}
	return ids;
}

static uint32_t *names__of_frames(struct names *names, struct spellings *spellings,
				  const struct profile *profile, const uint32_t *dsos)
{
	AUTO_FREE uint32_t *texts = xcalloc(profile->functions.len, sizeof(*texts));
	uint32_t *ids = xcalloc(profile->frames.len, sizeof(*ids));

	for (size_t i = 0; i < profile->functions.len; i++) {
		const char *raw = profile__string(profile, profile->functions.items[i].key.name);

		texts[i] = names__spell(names, spellings, raw);
	}
	for (size_t i = 0; i < profile->frames.len; i++) {
		const struct frame *frame = &profile->frames.items[i];
		struct name_key key = { .kind = NAME_SYMBOL, .number = (int32_t)frame->key.level };

		if (frame->function == NO_FUNCTION) {
			key.text =
				pool__printf(&names->strings, "0x%016" PRIx64, frame->key.offset);
			key.scope = dsos[frame->key.dso];
		} else {
			key.text = texts[frame->function];
		}
		ids[i] = names__add(names, key);
	}
	return ids;
}

static uint32_t *names__of_threads(struct names *names, const struct profile *profile)
{
	uint32_t *ids = xcalloc(profile->threads.len, sizeof(*ids));

	for (size_t i = 0; i < profile->threads.len; i++) {
		const struct profile_thread *thread = &profile->threads.items[i];
		uint32_t text = pool__printf(&names->strings, "%d:%s", thread->tid,
					     profile__string(profile, thread->comm));

		ids[i] = names__add(names,
				    (struct name_key){ NAME_PID, text, .number = thread->tid });
	}
	return ids;
}

static uint32_t *names__of_comms(struct names *names, const struct profile *profile)
{
	uint32_t *ids = xcalloc(profile->labels.len, sizeof(*ids));

	for (size_t i = 0; i < profile->labels.len; i++)
		ids[i] = names__add_plain(names, NAME_COMM,
					  profile__string(profile, profile->labels.items[i].comm));
	return ids;
}

static uint32_t *names__of_cpus(struct names *names, const struct profile *profile)
{
	uint32_t *ids = xcalloc(profile->labels.len, sizeof(*ids));

	for (size_t i = 0; i < profile->labels.len; i++) {
		int32_t cpu = profile->labels.items[i].cpu;
		uint32_t text = pool__printf(&names->strings, "%d", cpu);

		ids[i] = names__add(names, (struct name_key){ NAME_CPU, text, .number = cpu });
	}
	return ids;
}

struct names *names__new(struct profile *const *profiles, size_t nr_profiles, unsigned int needs)
{
	CLEANUP(spellings__exit) struct spellings spellings = { 0 };
	struct names *names = xcalloc(1, sizeof(*names));

	for (size_t i = 0; i < nr_profiles; i++) {
		const struct profile *profile = profiles[i];
		struct profile_names *ids = vector__push(&names->profiles, { .profile = profile });

		if (needs & (NEED_DSO | NEED_SYMBOL))
			ids->dsos = names__of_dsos(names, profile);
		if (needs & NEED_SYMBOL)
			ids->frames = names__of_frames(names, &spellings, profile, ids->dsos);
		if (needs & NEED_THREAD)
			ids->threads = names__of_threads(names, profile);
		if (needs & NEED_COMM)
			ids->comms = names__of_comms(names, profile);
		if (needs & NEED_CPU)
			ids->cpus = names__of_cpus(names, profile);
	}
	return names;
}

void names__delete(struct names *names)
{
	if (!names)
		return;
	vector__for_each(&names->profiles, ids) {
		free(ids->dsos);
		free(ids->frames);
		free(ids->threads);
		free(ids->comms);
		free(ids->cpus);
	}
	vector__exit(&names->profiles);
	hashmap__exit(&names->all);
	pool__exit(&names->strings);
	free(names);
}
