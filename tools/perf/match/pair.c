// SPDX-License-Identifier: GPL-2.0
#include "match/pair.h"

#include "match/code/linker-aliases.h"
#include "match/inlined.h"
#include "match/lambdas.h"
#include "match/lines/source-lines.h"
#include "match/naming.h"

static void naming__warn_of_unused(const struct naming *naming, struct strlist *warnings)
{
	const struct pool *old_names = &naming->names->opts->renames.old_names;

	for (uint32_t id = 1; id < pool__count(old_names); id++)
		if (!naming->used_renames[id])
			strlist__printf(
				warnings,
				"--rename: the baseline has no function or dso called '%s'. "
				"Give the old name first, as the table shows it",
				pool__string(old_names, id));
}

static void naming__exit(struct naming *naming)
{
	vector__for_each(&naming->inputs, input) {
		free(input->spellings);
		free(input->files);
		free(input->dsos);
		free(input->dso_reasons);
	}
	vector__exit(&naming->inputs);
	hashmap__exit(&naming->spellings);
	hashmap__exit(&naming->comms);
	rules__exit(&naming->rules);
	free(naming->used_renames);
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

		for (size_t i = 0; i < profile->nr_fields; i++) {
			uint32_t text = pool__add_string(&names->strings,
							 profile__string(profile, values[i]));

			ids->fields[count++] = names__add(
				names, (struct name_key){ .kind = NAME_FIELD, .text = text });
		}
	}
}

void names__pair(struct names *names, unsigned int needs, struct strlist *warnings)
{
	CLEANUP(naming__exit)
	struct naming naming = {
		.names = names,
		.used_renames = xcalloc(pool__count(&names->opts->renames.old_names), sizeof(bool)),
	};

	while (naming.inputs.len < names->profiles.len)
		vector__push(&naming.inputs, { 0 });
	if (names->opts->inlines)
		names__adopt_symbols(names);
	if (naming__is_smart(&naming) && vector__last(&names->profiles)->side)
		names__choose_aliases(names);
	naming__spell_functions(&naming);
	naming__pair_dsos(&naming);
	if (needs & NEED_SYMBOL) {
		naming__pair_files(&naming);
		naming__pair_functions(&naming);
		naming__pair_levels(&naming);
	}
	if (needs & NEED_INLINE && needs & NEED_STACK)
		names__add_hosts(names);
	if (needs & NEED_COMM)
		naming__pair_comms(&naming);
	if (needs & NEED_THREAD)
		naming__pair_threads(&naming);
	vector__for_each(&names->profiles, ids) {
		if (needs & NEED_CPU)
			ids->cpus = names__of_cpus(names, ids->profile);
		if (needs & NEED_FIELDS)
			names__add_fields(names, ids);
	}
	if (needs & NEED_LINE)
		names__add_sources(names, warnings);
	if (needs & NEED_INLINE)
		names__mark_inlined(names);
	if (needs & NEED_SYMBOL)
		naming__warn_of_unused(&naming, warnings);
}
