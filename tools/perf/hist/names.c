// SPDX-License-Identifier: GPL-2.0
#include "hist/names.h"

#include <inttypes.h>

#include "hist/inlined.h"
#include "hist/source-lines.h"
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

uint32_t names__add(struct names *names, struct name_key key)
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

static uint32_t *names__of_functions(struct names *names, struct spellings *spellings,
				     const struct profile *profile)
{
	uint32_t *ids = xcalloc(profile->functions.len, sizeof(*ids));

	for (size_t i = 0; i < profile->functions.len; i++) {
		const struct function_key *function = &profile->functions.items[i].key;
		enum object_kind kind = profile->dsos.items[function->dso].kind;
		bool kernel =
			kind == OBJECT_KERNEL || kind == OBJECT_MODULE || kind == OBJECT_KSYMBOL;
		uint32_t text =
			names__spell(names, spellings, profile__string(profile, function->name));

		ids[i] = names__add(names, (struct name_key){ NAME_SYMBOL, text,
							      .number = kernel ? 'k' : '.' });
	}
	return ids;
}

static uint32_t *names__of_frames(struct names *names, const struct profile_names *known)
{
	const struct profile *profile = known->profile;
	uint32_t *ids = xcalloc(profile->frames.len, sizeof(*ids));

	for (size_t i = 0; i < profile->frames.len; i++) {
		const struct frame *frame = &profile->frames.items[i];
		const struct source_site *site = pool__data(&profile->sites, frame->sites);
		uint32_t function = names->opts->inlines && site ? site->function : frame->function;
		struct name_key key = { .kind = NAME_SYMBOL };

		if (function != NO_FUNCTION && profile->functions.items[function].key.name) {
			key = names__get(names, known->functions[function])->key;
		} else {
			key.text =
				pool__printf(&names->strings, "0x%016" PRIx64, frame->key.offset);
			key.scope = known->dsos[frame->key.dso];
		}
		key.number = (int32_t)frame->key.level;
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

static void names__add_fields(struct names *names, struct profile_names *ids)
{
	const struct profile *profile = ids->profile;
	size_t count = 0;

	ids->fields = xcalloc(profile->labels.len, profile->nr_fields * sizeof(*ids->fields));
	vector__for_each(&profile->labels, labels) {
		const uint32_t *values = pool__data(&profile->field_values, labels->fields);

		for (size_t i = 0; i < profile->nr_fields; i++)
			ids->fields[count++] = names__add_plain(
				names, NAME_FIELD, profile__string(profile, values[i]));
	}
}

struct names *names__new(struct profile *const *profiles, size_t nr_profiles,
			 const struct names_opts *opts, unsigned int needs)
{
	CLEANUP(spellings__exit) struct spellings spellings = { 0 };
	struct names *names = xcalloc(1, sizeof(*names));

	names->opts = opts;
	for (size_t i = 0; i < nr_profiles; i++) {
		const struct profile *profile = profiles[i];
		struct profile_names *ids = vector__push(&names->profiles, { .profile = profile });

		if (needs & (NEED_DSO | NEED_SYMBOL))
			ids->dsos = names__of_dsos(names, profile);
		if (needs & NEED_SYMBOL) {
			ids->functions = names__of_functions(names, &spellings, profile);
			ids->frames = names__of_frames(names, ids);
		}
		if (needs & NEED_THREAD)
			ids->threads = names__of_threads(names, profile);
		if (needs & NEED_COMM)
			ids->comms = names__of_comms(names, profile);
		if (needs & NEED_FIELDS)
			names__add_fields(names, ids);
		if (needs & NEED_CPU)
			ids->cpus = names__of_cpus(names, profile);
	}
	if (needs & NEED_LINE)
		names__add_sources(names);
	if (needs & NEED_INLINE)
		names__mark_inlined(names);
	return names;
}

void names__delete(struct names *names)
{
	if (!names)
		return;
	vector__for_each(&names->profiles, ids) {
		free(ids->dsos);
		free(ids->functions);
		free(ids->frames);
		free(ids->srclines);
		free(ids->srcfiles);
		free(ids->inlined);
		free(ids->threads);
		free(ids->comms);
		free(ids->cpus);
		free(ids->fields);
	}
	vector__exit(&names->profiles);
	hashmap__exit(&names->all);
	pool__exit(&names->strings);
	free(names);
}
