// SPDX-License-Identifier: GPL-2.0
#include "match/code/fingerprinter.h"

#include "match/code/counted-names.h"
#include "profile/source-locations.h"
#include "symbol/demangle/demangle.h"
#include "symbol/elf/binary.h"
#include "symbol/elf/fingerprint.h"

/* Any function of a binary, sampled or not. */
struct listed_code {
	uint64_t address;
	uint32_t size;
	const char *name;
	uint32_t full, stem; /* As in struct counted_name: ids in `strings`, or 0. */
};

struct code_list {
	struct listed_code *items;
	size_t len, capacity;
};

struct opened_binary {
	struct object object;
	struct perf_env env;
	struct dso *dso;
	struct elf_image *image; /* NULL if the code cannot be read. */
	struct disassembler *disassembler; /* Made when the first function is to be decoded. */
	HASHMAP(struct { uint64_t key; }) listed; /* A hash of each function's name and size. */
	struct code_list by_size, by_stem; /* Listed for the first question about kin. */
	HASHMAP(struct known_code {
		uint64_t key; /* The address. */
		uint64_t opening; /* Its hash, or 0. */
		struct function_code code;
	}) known;
};

struct fingerprinter {
	struct dsos *dsos;
	struct rules rules;
	struct pool strings;
	HASHMAP(struct binary_slot {
		struct binary_key {
			struct build_id build_id;
			uint8_t dso[sizeof(void *)]; /* Its address, if it has no build-id. */
		} key;
		struct opened_binary *binary;
	}) binaries;
	HASHMAP(struct callee_name {
		const char *key; /* Raw. */
		uint64_t hash;
	}) callee_names;
};

struct fingerprinter *fingerprinter__new(void)
{
	struct fingerprinter *fingerprinter = xcalloc(1, sizeof(*fingerprinter));

	fingerprinter->dsos = dsos__new();
	return fingerprinter;
}

static void opened_binary__delete(struct opened_binary *binary)
{
	disassembler__delete(binary->disassembler);
	elf_image__delete(binary->image);
	dso__delete(binary->dso);
	vector__exit(&binary->by_size);
	vector__exit(&binary->by_stem);
	hashmap__exit(&binary->listed);
	hashmap__exit(&binary->known);
	free(binary);
}

void fingerprinter__delete(struct fingerprinter *fingerprinter)
{
	if (!fingerprinter)
		return;
	vector__for_each(&fingerprinter->binaries, slot)
		opened_binary__delete(slot->binary);
	hashmap__exit(&fingerprinter->binaries);
	hashmap__exit(&fingerprinter->callee_names);
	pool__exit(&fingerprinter->strings);
	rules__exit(&fingerprinter->rules);
	dsos__delete(fingerprinter->dsos);
	free(fingerprinter);
}

static struct opened_binary *opened_binary__new(struct dsos *dsos, const struct profile *profile,
						const struct profile_dso *dso)
{
	struct opened_binary *binary = xcalloc(1, sizeof(*binary));

	binary->object = profile__object(profile, dso);
	binary->dso = dso__new(dsos, &binary->object, &binary->env, &profile->symbols);
	binary->image = dso__open_code(binary->dso);
	/* Without a build-id, the search may now find a later build at the recorded path. */
	if (binary->image && !dso->build_id.size &&
	    memcmp(&binary->image->id, &dso->file, sizeof(dso->file)) != 0)
		elf_image__delete(steal(binary->image));
	return binary;
}

/* The binary that has @function. NULL if its code cannot be read. */
static struct opened_binary *fingerprinter__open(struct fingerprinter *fingerprinter,
						 const struct profile *profile,
						 const struct function *function)
{
	const struct profile_dso *dso = &profile->dsos.items[function->key.dso];
	struct binary_key key = { .build_id = dso->build_id };
	struct binary_slot *slot;

	if (dso->kind != OBJECT_FILE || !function->size)
		return NULL;
	if (!dso->build_id.size)
		memcpy(key.dso, (const void *)&dso, sizeof(key.dso));
	slot = hashmap__findnew(&fingerprinter->binaries, &key);
	if (!slot->binary)
		slot->binary = opened_binary__new(fingerprinter->dsos, profile, dso);
	return slot->binary->image ? slot->binary : NULL;
}

/* The binary that has @function, and its address there. NULL if its code cannot be decoded. */
static struct opened_binary *fingerprinter__find(struct fingerprinter *fingerprinter,
						 const struct profile *profile,
						 const struct function *function, uint64_t *address)
{
	struct opened_binary *binary = fingerprinter__open(fingerprinter, profile, function);
	struct error ignored;

	if (!binary)
		return NULL;
	if (!binary->disassembler)
		binary->disassembler = disassembler__new(binary->image->machine, &ignored);
	if (!binary->disassembler) {
		elf_image__delete(steal(binary->image));
		return NULL;
	}
	return dso__address(binary->dso, function->key.start, address) ? binary : NULL;
}

static uint64_t hash_name_and_size(const char *name, uint64_t size)
{
	return stable_hash(stable_hash(EMPTY_HASH, &size, sizeof(size)), name, strlen(name));
}

bool fingerprinter__has_beside(struct fingerprinter *fingerprinter, const struct profile *profile,
			       const struct function *function, const char *name)
{
	struct opened_binary *binary =
		profile->is_named ? NULL : fingerprinter__open(fingerprinter, profile, function);
	uint64_t key;

	if (!binary || !dso__binary(binary->dso))
		return false;
	if (!binary->listed.len) {
		vector__for_each(&dso__binary(binary->dso)->functions.entries, entry) {
			key = hash_name_and_size(entry->name, entry->size);
			hashmap__findnew(&binary->listed, &key);
		}
	}
	key = hash_name_and_size(name, function->size);
	return hashmap__find(&binary->listed, &key);
}

/* A callee is the same under another clone suffix, hash or counter. */
static uint64_t fingerprinter__hash_name(struct fingerprinter *fingerprinter, const char *raw)
{
	struct callee_name *name = hashmap__findnew(&fingerprinter->callee_names, &raw);

	if (name->hash)
		return name->hash;

	CLEANUP(counted_name__exit)
	struct counted_name counted = counted_name__parse(&fingerprinter->rules, raw);
	CLEANUP(stem__exit)
	struct stem origin = rules__apply(&fingerprinter->rules, OF_FUNCTION, raw);
	AUTO_FREE char *readable = demangle(origin.text, DEMANGLE_FULL);
	const char *text = readable ?: origin.text;

	text = counted.stem ?: text;
	name->hash = stable_hash(EMPTY_HASH, text, strlen(text));
	return name->hash;
}

/* Keeps what @taken says of the function at @address, and frees it. */
static void fingerprinter__learn(struct fingerprinter *fingerprinter, struct opened_binary *binary,
				 uint64_t address, enum fingerprint_part part,
				 struct fingerprint taken)
{
	CLEANUP(fingerprint__exit) struct fingerprint print = taken;
	struct known_code *known = hashmap__findnew(&binary->known, &address);

	if (part == OPENING)
		known->opening = known->opening ?: print.hash;
	if (part == OPENING || known->code.hash)
		return;
	known->code.hash = print.hash;
	known->code.nr_instructions = print.nr_instructions;
	vector__for_each(&print.callees, target) {
		const struct symtab_entry *callee = binary__find(dso__binary(binary->dso), *target);

		/* A jump between a function and its cold part is no call. */
		if (!callee)
			known->code.calls_unnamed = true;
		else if (callee->start == *target && !strstr(callee->name, ".cold"))
			known->code.callees = known->code.callees * 31 +
					      fingerprinter__hash_name(fingerprinter, callee->name);
	}
}

/* The result lasts until the next call. */
static const struct known_code *fingerprinter__decode(struct fingerprinter *fingerprinter,
						      struct opened_binary *binary,
						      struct code_range range,
						      enum fingerprint_part part)
{
	const struct known_code *known = hashmap__findnew(&binary->known, &range.address);

	if (!(part == OPENING ? known->opening : known->code.hash))
		fingerprinter__learn(
			fingerprinter, binary, range.address, part,
			fingerprint__take(binary->disassembler, binary->image, range, part));
	return known;
}

struct function_code fingerprinter__code(struct fingerprinter *fingerprinter,
					 const struct profile *profile,
					 const struct function *function)
{
	struct opened_binary *binary;
	uint64_t address;

	if (profile->is_named)
		return function->code;
	binary = fingerprinter__find(fingerprinter, profile, function, &address);
	if (!binary)
		return (struct function_code){ 0 };
	return fingerprinter__decode(fingerprinter, binary,
				     (struct code_range){ address, function->size }, WHOLE_FUNCTION)
		->code;
}

static int listed_code__cmp_size(const void *left, const void *right, void *unused)
{
	const struct listed_code *a = left, *b = right;

	return compare(a->size, b->size) ?: compare(a->address, b->address);
}

static int listed_code__cmp_stem(const void *left, const void *right, void *strings)
{
	const struct listed_code *a = left, *b = right;

	if (a->stem != b->stem)
		return compare(a->stem, b->stem);
	return strverscmp(pool__string(strings, a->full), pool__string(strings, b->full));
}

static struct listed_code fingerprinter__describe(struct fingerprinter *fingerprinter,
						  uint64_t address, uint32_t size, const char *name)
{
	CLEANUP(counted_name__exit)
	struct counted_name counted = counted_name__parse(&fingerprinter->rules, name);

	return (struct listed_code){
		address, size, name, pool__add_string(&fingerprinter->strings, counted.full ?: ""),
		pool__add_string(&fingerprinter->strings, counted.stem ?: "")
	};
}

static void opened_binary__list_by_size(struct opened_binary *binary, struct dsos *dsos)
{
	const struct binary *symbols = dso__binary(binary->dso);

	vector__for_each(&symbols->functions.entries, entry)
		vector__push(&binary->by_size, { entry->start, entry->size, .name = entry->name });
	vector__for_each(&dsos__extents(dsos, binary->image)->entries, entry)
		if (!binary__find(symbols, entry->start))
			vector__push(&binary->by_size, { entry->start, entry->size, .name = "" });
	vector__sort(&binary->by_size, listed_code__cmp_size, NULL);
}

static void fingerprinter__list_by_stem(struct fingerprinter *fingerprinter,
					struct opened_binary *binary)
{
	vector__for_each(&binary->by_size, code) {
		struct listed_code counted = fingerprinter__describe(fingerprinter, code->address,
								     code->size, code->name);

		if (counted.stem)
			vector__push(&binary->by_stem, counted);
	}
	vector__sort(&binary->by_stem, listed_code__cmp_stem, &fingerprinter->strings);
}

static uint64_t fingerprinter__hash(struct fingerprinter *fingerprinter,
				    struct opened_binary *binary, const struct listed_code *code,
				    enum fingerprint_part part)
{
	const struct known_code *known = fingerprinter__decode(
		fingerprinter, binary, (struct code_range){ code->address, code->size }, part);

	return part == OPENING ? known->opening : known->code.hash;
}

static bool fingerprinter__are_twins(struct fingerprinter *fingerprinter,
				     struct opened_binary *binary, const struct listed_code *a,
				     const struct listed_code *b)
{
	return a->address != b->address && a->size == b->size &&
	       fingerprinter__hash(fingerprinter, binary, a, OPENING) ==
		       fingerprinter__hash(fingerprinter, binary, b, OPENING) &&
	       fingerprinter__hash(fingerprinter, binary, a, WHOLE_FUNCTION) ==
		       fingerprinter__hash(fingerprinter, binary, b, WHOLE_FUNCTION);
}

static void fingerprinter__count_siblings(struct fingerprinter *fingerprinter,
					  struct opened_binary *binary,
					  const struct listed_code *own, struct function_kin *kin)
{
	const struct code_list *list = &binary->by_stem;
	uint32_t previous = 0;

	if (!list->len)
		fingerprinter__list_by_stem(fingerprinter, binary);
	for (size_t i = vector__count_up_to(list, stem, own->stem - 1);
	     i < list->len && list->items[i].stem == own->stem; i++) {
		const struct listed_code *sibling = &list->items[i];

		kin->nr_siblings += sibling->full != previous; /* Clones count once. */
		previous = sibling->full;
		if (sibling->full == own->full)
			kin->rank = kin->nr_siblings;
		else if (fingerprinter__are_twins(fingerprinter, binary, own, sibling))
			kin->has_twin_sibling = true;
	}
}

struct function_kin fingerprinter__kin(struct fingerprinter *fingerprinter,
				       const struct profile *profile,
				       const struct function *function)
{
	struct function_kin kin = { 0 };
	struct opened_binary *binary;
	struct listed_code own;
	uint64_t address;

	if (profile->is_named)
		return function->kin;
	binary = fingerprinter__find(fingerprinter, profile, function, &address);
	if (!binary)
		return kin;
	if (!binary->by_size.len)
		opened_binary__list_by_size(binary, fingerprinter->dsos);
	own = fingerprinter__describe(fingerprinter, address, function->size,
				      profile__string(profile, function->key.name));
	for (size_t i = vector__count_up_to(&binary->by_size, size, own.size - 1);
	     !kin.has_twin && i < binary->by_size.len && binary->by_size.items[i].size == own.size;
	     i++)
		kin.has_twin = fingerprinter__are_twins(fingerprinter, binary, &own,
							&binary->by_size.items[i]);
	if (own.stem)
		fingerprinter__count_siblings(fingerprinter, binary, &own, &kin);
	return kin;
}

static void fingerprinter__decode_all(struct fingerprinter *fingerprinter,
				      struct opened_binary *binary, const struct code_range *ranges,
				      size_t count, enum fingerprint_part part,
				      unsigned int nr_threads)
{
	AUTO_FREE struct fingerprint *prints =
		fingerprints__take(binary->image, ranges, count, part, nr_threads);

	for (size_t i = 0; i < count; i++)
		fingerprinter__learn(fingerprinter, binary, ranges[i].address, part, prints[i]);
}

/*
 * Decodes side by side most of what will be asked about @count functions of one dso: their code,
 * and the openings of all functions of their sizes, which may be their twins.
 */
static void fingerprinter__prepare(struct fingerprinter *fingerprinter,
				   const struct profile *profile, const struct function *functions,
				   size_t count, unsigned int nr_threads)
{
	VECTOR(struct code_range) ranges = { 0 };
	HASHMAP(struct { uint32_t key; }) sizes = { 0 };
	struct opened_binary *binary = NULL;

	for (const struct function *own = functions; own < functions + count; own++) {
		uint64_t address;
		struct opened_binary *found =
			fingerprinter__find(fingerprinter, profile, own, &address);

		if (!found)
			continue;
		binary = found;
		vector__push(&ranges, { address, own->size });
		hashmap__findnew(&sizes, &own->size);
	}
	if (binary) {
		fingerprinter__decode_all(fingerprinter, binary, ranges.items, ranges.len,
					  WHOLE_FUNCTION, nr_threads);
		ranges.len = 0;
		opened_binary__list_by_size(binary, fingerprinter->dsos);
		vector__for_each(&binary->by_size, code)
			if (hashmap__find(&sizes, &code->size))
				vector__push(&ranges, { code->address, code->size });
		fingerprinter__decode_all(fingerprinter, binary, ranges.items, ranges.len, OPENING,
					  nr_threads);
	}
	vector__exit(&ranges);
	hashmap__exit(&sizes);
}

void profile__add_fingerprints(struct profile *profile, unsigned int nr_threads)
{
	struct function *functions = profile->functions.items;

	/* Functions come dso by dso, so one binary at a time is open. */
	for (size_t first = 0, end = 0; !profile->is_named && first < profile->functions.len;
	     first = end) {
		struct fingerprinter *fingerprinter = fingerprinter__new();

		while (end < profile->functions.len &&
		       functions[end].key.dso == functions[first].key.dso)
			end++;
		fingerprinter__prepare(fingerprinter, profile, functions + first, end - first,
				       nr_threads);
		for (struct function *own = functions + first; own < functions + end; own++) {
			own->code = fingerprinter__code(fingerprinter, profile, own);
			own->kin = fingerprinter__kin(fingerprinter, profile, own);
		}
		fingerprinter__delete(fingerprinter);
	}
}
