// SPDX-License-Identifier: GPL-2.0
/* From a raw function name to its short and full forms. */
#include "match/naming.h"
#include "symbol/demangle/demangle.h"

static uint32_t naming__readable(struct naming *naming, uint32_t origin, enum demangle_style style)
{
	if (naming->names->opts->mangled)
		return origin;

	const char *name = naming__string(naming, origin);
	AUTO_FREE char *readable = demangle(name, style);

	if (!readable && style == DEMANGLE_SHORT && naming__is_smart(naming))
		readable = without_signature(name);
	return readable ? naming__text(naming, readable) : origin;
}

/* Most functions never need it. */
uint32_t spelling__full(struct function_spelling *spelling, struct naming *naming)
{
	if (!spelling->full)
		spelling->full = naming__readable(naming, spelling->origin, DEMANGLE_FULL);
	return spelling->full;
}

static void spelling__apply_rules(struct function_spelling *spelling, struct naming *naming)
{
	CLEANUP(stem__exit)
	struct stem stem = rules__apply(&naming->rules, OF_FUNCTION,
					naming__string(naming, spelling->key.raw));

	if (stem.reasons) {
		spelling->origin = naming__text(naming, stem.text);
		spelling->mark = naming__text(naming, stem.mark ?: "");
		spelling->file = naming__text(naming, stem.file ?: "");
		spelling->line = stem.column ? stem.line : 0;
		spelling->column = stem.column;
		spelling->is_part = stem.is_part;
		spelling->reasons = stem.reasons;
	}
	/* Demangling drops its hash. */
	if (is_rust_symbol(stem.text))
		spelling->reasons |= 1U << BY_HASH;
}

/* A short name stands for all its overloads, which keep their signatures. */
static void spelling__rename(struct function_spelling *spelling, struct naming *naming)
{
	const char *full = naming__string(naming, spelling__full(spelling, naming));
	const char *brief = naming__string(naming, spelling->brief);
	const char *raw = naming__string(naming, spelling->key.raw);
	const char *whole = naming__rename(naming, raw) ?: naming__rename(naming, full);
	const char *name = whole ?: naming__rename(naming, brief);
	const char *within = strstr(full, brief);

	if (!name)
		return;
	spelling->origin = naming__text(naming, name);
	spelling->brief = naming__readable(naming, spelling->origin, DEMANGLE_SHORT);
	spelling->reasons |= 1U << BY_RENAME;
	if (!whole && within && spelling->brief == spelling->origin)
		spelling->origin =
			pool__printf(&naming->names->strings, "%.*s%s%s", (int)(within - full),
				     full, name, within + strlen(brief));
	spelling->full = 0;
}

static uint32_t naming__spell(struct naming *naming, const char *raw, bool renamed)
{
	struct spelling_key key = { naming__text(naming, raw), renamed };
	struct function_spelling *spelling = hashmap__findnew(&naming->spellings, &key);

	if (key.raw && !spelling->origin) {
		spelling->origin = key.raw;
		if (naming__is_smart(naming))
			spelling__apply_rules(spelling, naming);
		spelling->brief = naming__readable(naming, spelling->origin, DEMANGLE_SHORT);
		if (renamed)
			spelling__rename(spelling, naming);
	}
	return spelling - naming->spellings.items;
}

/* A function that a library has in several variants, one for each kind of processor. */
struct variants {
	uint32_t key; /* The name without the variant. */
	uint32_t first_input;
	bool differ;
};

/* In which inputs a spelling occurs. */
struct occurrence {
	uint32_t nr_inputs, first_input, last_input;
	uint32_t stem; /* If it is a variant that some input lacks. */
};

static struct occurrence *naming__find_occurrences(const struct naming *naming)
{
	struct occurrence *all = xcalloc(naming->spellings.len, sizeof(*all));

	for (size_t input = 0; input < naming->inputs.len; input++) {
		const struct profile *profile = naming->names->profiles.items[input].profile;

		for (size_t i = 0; i < profile->functions.len; i++) {
			struct occurrence *own = &all[naming->inputs.items[input].spellings[i]];

			if (!own->nr_inputs)
				own->first_input = input;
			own->nr_inputs += !own->nr_inputs || own->last_input != input;
			own->last_input = input;
		}
	}
	return all;
}

/* A variant keeps its whole name unless another input ran another one. */
static void naming__join_variants(struct naming *naming)
{
	AUTO_FREE struct occurrence *occurrences = naming__find_occurrences(naming);
	HASHMAP(struct variants) functions = { 0 };

	for (size_t i = 0; i < naming->spellings.len; i++) {
		const char *name = naming__string(naming, naming->spellings.items[i].origin);
		struct occurrence *own = &occurrences[i];

		if (own->nr_inputs == naming->inputs.len)
			continue;

		CLEANUP(stem__exit)
		struct stem stem = rules__apply(&naming->rules, OF_VARIANT, name);

		if (!stem.reasons)
			continue;
		own->stem = naming__text(naming, stem.text + strspn(stem.text, "_"));

		struct variants *variants = hashmap__find(&functions, &own->stem);

		if (variants)
			variants->differ |= variants->first_input != own->first_input;
		else
			hashmap__findnew(&functions, &own->stem)->first_input = own->first_input;
	}
	for (size_t i = 0; i < naming->spellings.len; i++) {
		struct function_spelling *spelling = &naming->spellings.items[i];
		uint32_t stem = occurrences[i].stem;

		if (!stem || !hashmap__findnew(&functions, &stem)->differ)
			continue;
		spelling->origin = spelling->brief = spelling->full = stem;
		spelling->is_part = true;
		spelling->reasons |= 1U << BY_PROCESSOR;
	}
	hashmap__exit(&functions);
}

void naming__spell_functions(struct naming *naming)
{
	for (size_t input = 0; input < naming->inputs.len; input++) {
		const struct profile_names *own = &naming->names->profiles.items[input];
		uint32_t *ids = xcalloc(own->profile->functions.len, sizeof(*ids));
		bool renamed = naming__renames_apply(naming, input);

		for (size_t i = 0; i < own->profile->functions.len; i++)
			ids[i] = naming__spell(naming, profile_names__raw_name(own, i), renamed);
		naming->inputs.items[input].spellings = ids;
	}
	if (naming__is_smart(naming))
		naming__join_variants(naming);
}
