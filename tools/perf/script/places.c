// SPDX-License-Identifier: GPL-2.0
#include "script/places.h"

#include "symbol/demangle.h"

struct known_place {
	struct place_key {
		uint64_t offset;
		uint32_t object, is_return;
	} key;
	struct script_place *place;
};

struct opened_object {
	struct object object; /* A copy, since the machine's move. */
	struct dso *dso;
};

static const struct opened_object *places__open(struct places *places, uint32_t index)
{
	const struct binary_finder *finder = places->finder;

	while (places->opened.len <= index)
		vector__push(&places->opened, NULL);
	if (places->opened.items[index])
		return places->opened.items[index];

	struct opened_object *opened = arena__alloc(&places->arena, sizeof(*opened));

	opened->object = objects__identified(places->objects, index, places->build_ids);
	if (finder)
		opened->dso = dso__new(finder->dsos, &opened->object, finder->env, finder->opts);
	return places->opened.items[index] = opened;
}

static struct script_place *places__add(struct places *places, const struct code_address *code)
{
	const struct opened_object *opened = places__open(places, code->object);
	struct script_place *place = arena__alloc(&places->arena, sizeof(*place));
	struct symbol symbol;

	place->dso = opened->object.path;
	place->offset = opened->object.kind == OBJECT_MODULE ? code->address : code->offset;
	place->number = places->known.len;
	/* After a call that never returns, the return address may be in the next function. */
	if (!opened->dso ||
	    !dso__find_symbol(opened->dso, code->offset - code->is_return, &symbol) ||
	    !*symbol.name)
		return place;

	AUTO_FREE char *readable = demangle(symbol.name, DEMANGLE_SHORT);

	place->symbol = pool__string(&places->symbols,
				     pool__add_string(&places->symbols, readable ?: symbol.name));
	place->symbol_offset = code->offset - symbol.start;
	return place;
}

const struct script_place *places__find(struct places *places, const struct code_address *code)
{
	if (!code->object) {
		struct script_place place = { .dso = "[unknown]", .offset = code->address };

		return arena__copy(&places->unmapped, &place, sizeof(place));
	}

	struct place_key key = { code->offset, code->object, code->is_return };
	struct known_place *known = hashmap__findnew(&places->known, &key);

	if (unlikely(!known->place))
		known->place = places__add(places, code);
	return known->place;
}

void places__forget_unmapped(struct places *places)
{
	arena__exit(&places->unmapped);
}

void places__warn(const struct places *places, const char *path, struct strlist *warnings)
{
	vector__for_each(&places->opened, opened)
		if (*opened && (*opened)->dso && dso__problem((*opened)->dso))
			strlist__printf(warnings, "%s: code in %s has no names: %s", path,
					(*opened)->object.name, dso__problem((*opened)->dso));
}

void places__exit(struct places *places)
{
	vector__for_each(&places->opened, opened)
		if (*opened)
			dso__delete((*opened)->dso);
	vector__exit(&places->opened);
	hashmap__exit(&places->known);
	pool__exit(&places->symbols);
	arena__exit(&places->arena);
	arena__exit(&places->unmapped);
}
