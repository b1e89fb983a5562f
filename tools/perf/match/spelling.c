// SPDX-License-Identifier: GPL-2.0
/* From a raw function name to its short and full forms. */
#include "match/naming.h"
#include "symbol/demangle/demangle.h"

static uint32_t naming__readable(struct naming *naming, uint32_t origin, enum demangle_style style)
{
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
}
