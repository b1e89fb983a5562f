// SPDX-License-Identifier: GPL-2.0
#include "profile/symbolize.h"

/* More warnings than this about one input would bury the table. */
enum { MAX_DSO_WARNINGS = 5 };

/* One object's part in the profile. */
struct dso_use {
	uint32_t object;
	VECTOR(uint32_t) frames;
	uint64_t unnamed_samples;
	char *problem;
};

/* Spares the many frames of one function the hashing of its name. */
struct seen_symbol {
	struct seen_key {
		uint64_t start, name;
	} key;
	uint32_t number; /* Its function's index plus one. */
};

static uint32_t profile__add_function(struct profile *profile, uint32_t dso,
				      const struct symbol *symbol)
{
	struct function_key key = {
		.start = symbol->start,
		.dso = dso,
		.name = pool__add_string(&profile->strings, symbol->name),
		.unit = pool__add_string(&profile->strings, symbol->unit ?: ""),
	};

	return hashmap__id(&profile->functions, &key);
}

static void dso_use__name_frames(struct dso_use *use, struct profile *profile,
				 const struct symbolizer *symbolizer)
{
	SCOPED(dso) dso = dso__new(symbolizer->dsos, objects__at(symbolizer->objects, use->object),
				   symbolizer->env, symbolizer->opts);
	HASHMAP(struct seen_symbol) known = { 0 };

	vector__for_each(&use->frames, index) {
		struct frame *frame = &profile->frames.items[*index];
		struct symbol symbol;

		if (!dso__find_symbol(dso, frame->key.offset, &symbol))
			continue;

		struct seen_symbol *seen = hashmap__findnew(
			&known, &((struct seen_key){ symbol.start, (uintptr_t)symbol.name }));

		if (!seen->number)
			seen->number = profile__add_function(profile, use->object, &symbol) + 1;
		frame->function = seen->number - 1;
	}
	hashmap__exit(&known);
	if (dso__problem(dso))
		use->problem = xstrdup(dso__problem(dso));
}

static int dso_use__cmp(const void *left, const void *right)
{
	const struct dso_use *a = left, *b = right;

	return compare(b->unnamed_samples, a->unnamed_samples) ?: compare(a->object, b->object);
}

/* Leaves @uses in another order. */
static void profile__warn_of_unnamed(struct profile *profile, struct dso_use *uses)
{
	uint64_t total = 0, further_samples = 0;
	size_t count = 0;

	vector__for_each(&profile->samples, sample) {
		const struct frame *frame = &profile->frames.items[sample->key.frame];

		total += sample->cost.samples;
		if (!profile__is_named(profile, frame) && uses[frame->key.dso].problem)
			uses[frame->key.dso].unnamed_samples += sample->cost.samples;
	}
	qsort(uses, profile->dsos.len, sizeof(*uses), dso_use__cmp);

	for (; count < profile->dsos.len && uses[count].unnamed_samples; count++) {
		const struct dso_use *use = &uses[count];

		if (count >= MAX_DSO_WARNINGS) {
			further_samples += use->unnamed_samples;
			continue;
		}
		strlist__printf(&profile->warnings,
				"%s: %.2f%% of the samples, in %s, have no names: %s",
				profile->path, 100.0 * use->unnamed_samples / total,
				profile__string(profile, profile->dsos.items[use->object].name),
				use->problem);
	}
	if (further_samples)
		strlist__printf(
			&profile->warnings,
			"%s: another %.2f%% of the samples, in %zu more shared objects, have no "
			"names either; -s dso lists them",
			profile->path, 100.0 * further_samples / total, count - MAX_DSO_WARNINGS);
}

void profile__symbolize(struct profile *profile, const struct symbolizer *symbolizer)
{
	size_t count = symbolizer->objects->entries.len;
	AUTO_FREE struct dso_use *uses = xcalloc(count, sizeof(*uses));

	for (uint32_t i = 0; i < count; i++) {
		const struct object *object = objects__at(symbolizer->objects, i);

		uses[i].object = i;
		vector__push(&profile->dsos,
			     {
				     .kind = object->kind,
				     .name = pool__add_string(&profile->strings, object->name),
				     .path = pool__add_string(&profile->strings, object->path),
				     .build_id = object->build_id,
			     });
	}
	vector__for_each(&profile->frames, frame) {
		frame->function = NO_FUNCTION;
		if (symbolizer->needs & NEED_SYMBOL)
			vector__push(&uses[frame->key.dso].frames, frame - profile->frames.items);
	}

	/* Object 0 is the unknown one. */
	for (size_t i = 1; i < count; i++)
		if (uses[i].frames.len)
			dso_use__name_frames(&uses[i], profile, symbolizer);
	profile__warn_of_unnamed(profile, uses);

	for (size_t i = 0; i < count; i++) {
		vector__exit(&uses[i].frames);
		free(uses[i].problem);
	}
}
