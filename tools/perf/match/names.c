// SPDX-License-Identifier: GPL-2.0
#include "match/names.h"

#include "match/code/fingerprinter.h"
#include "symbol/dsos.h"

uint32_t names__add(struct names *names, struct name_key key)
{
	struct name *name = hashmap__findnew(&names->all, &key);

	name->text = name->text ?: pool__string(&names->strings, key.text);
	return name - names->all.items;
}

struct names *names__new(const struct names_opts *opts)
{
	struct names *names = xcalloc(1, sizeof(*names));

	names->opts = opts;
	names->fingerprinter = fingerprinter__new();
	names->files = dsos__new();
	return names;
}

void names__add_profile(struct names *names, const struct profile *profile, unsigned int side)
{
	const struct frame *cut = hashmap__find(&profile->frames, &CUT_FRAME);

	vector__push(&names->profiles,
		     { .profile = profile,
		       .side = side,
		       .cut_frame = cut ? cut - profile->frames.items : UINT32_MAX });
	names->missing_fields |= profile->lacks;
}

static bool name__is_unnamed_code(const struct name *name)
{
	return name->key.kind == NAME_SYMBOL && name->key.scope;
}

void names__show_scopes(struct names *names)
{
	AUTO_FREE uint32_t *uses = xcalloc(pool__count(&names->strings), sizeof(*uses));

	vector__for_each(&names->all, name)
		uses[name->key.text] += name__is_unnamed_code(name);
	vector__for_each(&names->all, name) {
		if (name__is_unnamed_code(name) && uses[name->key.text] > 1) {
			uint32_t text = pool__printf(&names->strings, "%s (%s)", name->text,
						     names__get(names, name->key.scope)->text);

			name->brief = name->text;
			name->text = pool__string(&names->strings, text);
		}
	}
}

void names__delete(struct names *names)
{
	if (!names || names->nr_sharers--)
		return;
	vector__for_each(&names->profiles, ids) {
		free(ids->dsos);
		free(ids->functions);
		free(ids->frames);
		free(ids->srclines);
		free(ids->srcfiles);
		free(ids->threads);
		free(ids->processes);
		free(ids->comms);
		free(ids->cpus);
		free(ids->fields);
		free(ids->host_of);
		vector__exit(&ids->hosts);
	}
	vector__exit(&names->profiles);
	vector__exit(&names->aliases);
	vector__exit(&names->functions);
	fingerprinter__delete(names->fingerprinter);
	dsos__delete(names->files);
	hashmap__exit(&names->inlined);
	hashmap__exit(&names->all);
	pool__exit(&names->strings);
	arena__exit(&names->arena);
	free(names);
}
