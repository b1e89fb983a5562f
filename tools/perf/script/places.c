// SPDX-License-Identifier: GPL-2.0
#include "script/places.h"

#include "profile/source-locations.h"
#include "symbol/demangle/demangle.h"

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
	struct source *source;
	const char *why_no_source;
};

void script_place__set_symbol(struct script_place *place, const struct symbol *symbol,
			      struct pool *names)
{
	AUTO_FREE char *readable = demangle(symbol->name, DEMANGLE_SHORT);

	place->raw = *symbol;
	if (*symbol->name)
		place->symbol =
			pool__string(names, pool__add_string(names, readable ?: symbol->name));
}

static struct opened_object *places__open(struct places *places, uint32_t index)
{
	const struct binary_finder *finder = places->finder;

	while (places->opened.len <= index)
		vector__push(&places->opened, NULL);
	if (places->opened.items[index])
		return places->opened.items[index];

	struct opened_object *opened = arena__alloc(&places->arena, sizeof(*opened));

	opened->object = objects__identified(places->objects, index, places->build_ids);
	if (places->needs & (NEED_SYMBOL | NEED_LINE))
		opened->dso = dso__new(finder->dsos, &opened->object, finder->env, finder->opts);
	return places->opened.items[index] = opened;
}

static void places__find_line(struct places *places, struct opened_object *opened, uint64_t offset,
			      struct script_place *place)
{
	struct source_opts opts = { places->finder->dsos, .symfs = places->finder->opts->symfs };
	uint64_t address;

	if (!opened->source && !opened->why_no_source) {
		struct error err;

		opened->source = object__open_source(&opened->object, opened->dso, &opts, &err);
		if (!opened->source)
			opened->why_no_source = arena__strdup(&places->arena, err.message);
	}
	if (!opened->source || !dso__address(opened->dso, offset, &address))
		return;
	source__find(opened->source, address, &places->chain);
	if (places->chain.len) {
		place->file = places->chain.items->file;
		place->line = places->chain.items->line;
	}
}

static struct script_place *places__add(struct places *places, const struct code_address *code)
{
	struct opened_object *opened = places__open(places, code->object);
	struct script_place *place = arena__alloc(&places->arena, sizeof(*place));
	/* After a call that never returns, the return address may be in the next function. */
	uint64_t instruction = code->offset - code->is_return;
	struct symbol symbol;

	place->dso = opened->object.path;
	place->dso_name = opened->object.name;
	place->offset = opened->object.kind == OBJECT_MODULE ? code->address : code->offset;
	place->number = places->known.len;
	if (!opened->dso || !dso__find_symbol(opened->dso, instruction, &symbol))
		return place;
	script_place__set_symbol(place, &symbol, &places->symbols);
	place->symbol_offset = code->offset - symbol.start;
	if (places->needs & NEED_LINE)
		places__find_line(places, opened, instruction, place);
	return place;
}

static struct place_key code_address__key(const struct code_address *code)
{
	return (struct place_key){ code->offset, code->object, code->is_return };
}

const struct script_place *places__find(struct places *places, const struct code_address *code)
{
	if (!code->object) {
		struct script_place place = { .dso = UNKNOWN_PLACE,
					      .dso_name = UNKNOWN_PLACE,
					      .offset = code->address };

		return arena__copy(&places->unmapped, &place, sizeof(place));
	}

	struct place_key key = code_address__key(code);
	struct known_place *known = hashmap__findnew(&places->known, &key);

	if (unlikely(!known->place))
		known->place = places__add(places, code);
	__builtin_prefetch(known->place);
	return known->place;
}

void places__find_frames(struct places *places, const struct code_address *stack, size_t depth,
			 struct script_frame *frames)
{
	for (size_t i = 0; i < depth; i++) {
		struct place_key key = code_address__key(&stack[i]);

		hash_index__prefetch(&places->known.index, hash_bytes(&key, sizeof(key)));
	}
	for (size_t i = 0; i < depth; i++)
		frames[i] =
			(struct script_frame){ stack[i].address, places__find(places, &stack[i]) };
}

void places__forget_unmapped(struct places *places)
{
	arena__exit(&places->unmapped);
}

void places__warn(const struct places *places, const char *path, struct strlist *warnings)
{
	vector__for_each(&places->opened, slot) {
		const struct opened_object *opened = *slot;

		if (opened && opened->dso && dso__problem(opened->dso))
			strlist__printf(warnings, "%s: code in %s has no names: %s", path,
					opened->object.name, dso__problem(opened->dso));
		else if (opened && opened->why_no_source)
			strlist__printf(warnings, "%s: code in %s has no lines: %s", path,
					opened->object.name, opened->why_no_source);
	}
}

void places__exit(struct places *places)
{
	vector__for_each(&places->opened, opened) {
		if (!*opened)
			continue;
		source__delete((*opened)->source);
		dso__delete((*opened)->dso);
	}
	vector__exit(&places->opened);
	vector__exit(&places->chain);
	hashmap__exit(&places->known);
	pool__exit(&places->symbols);
	arena__exit(&places->arena);
	arena__exit(&places->unmapped);
}
