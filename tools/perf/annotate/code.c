// SPDX-License-Identifier: GPL-2.0
#include "annotate/code.h"

#include <inttypes.h>

#include "annotate/strays.h"
#include "profile/source-locations.h"
#include "symbol/demangle/demangle.h"
#include "symbol/elf/binary.h"
#include "symbol/elf/disassemble.h"
#include "symbol/kernel/kallsyms.h"

enum { MAX_PART_SIZE = 1 << 20, MAX_INLINE_DEPTH = 64, MAX_INSTRUCTION_SIZE = 15 };

/* A symbol whose code belongs wholly to the function. */
struct code_part {
	const struct symtab_entry *key;
};

struct code_reader {
	struct annotation *annotation;
	struct body *body;
	const struct annotate_target *target;
	uint32_t origin;

	struct object object;
	struct perf_env env;
	struct dsos *dsos;
	struct dso *dso;
	/* Each is NULL if it is not available. */
	const struct binary *binary;
	struct elf_image *image;
	struct disassembler *disassembler;
	struct source *source;

	struct source_chain chain;
	const struct profile *slid; /* The profile for which @slide was last computed. */
	uint64_t slide;
	HASHMAP(struct code_part) parts;
	HASHMAP(struct sampled_function {
		uint64_t key; /* Its address. */
		uint32_t name;
	}) sampled;
	HASHMAP(struct readable_name {
		const char *key;
		const char *text;
	}) readable;
	HASHMAP(struct decoded_address {
		uint64_t key;
		size_t instruction;
	}) decoded;
	VECTOR(struct jump {
		size_t instruction;
		uint64_t target;
	}) jumps;
};

static void code_reader__exit(struct code_reader *reader)
{
	vector__exit(&reader->chain);
	vector__exit(&reader->jumps);
	hashmap__exit(&reader->parts);
	hashmap__exit(&reader->sampled);
	hashmap__exit(&reader->readable);
	hashmap__exit(&reader->decoded);
	source__delete(reader->source);
	disassembler__delete(reader->disassembler);
	elf_image__delete(reader->image);
	dso__delete(reader->dso);
}

static struct origin *code_reader__origin(const struct code_reader *reader)
{
	return &reader->body->origins.items[reader->origin];
}

static void code_reader__lacks(struct code_reader *reader, const char *what, const char *why)
{
	annotation__note(reader->annotation, "%s: no %s: %s",
			 code_reader__origin(reader)->names->profile->path, what, why);
}

/* @raw must outlive the reader. */
static const char *code_reader__readable(struct code_reader *reader, const char *raw)
{
	struct readable_name *name = hashmap__findnew(&reader->readable, &raw);

	if (!name->text) {
		AUTO_FREE char *demangled = demangle(raw, DEMANGLE_SHORT);

		name->text = body__keep(reader->body, demangled ?: raw);
	}
	return name->text;
}

/* From a booted kernel's addresses to the linker's. It moves by whole pages, if at all. */
static uint64_t code_reader__slide(struct code_reader *reader, const struct profile *profile,
				   uint32_t function)
{
	if (profile == reader->slid)
		return reader->slide;
	if (reader->object.kind != OBJECT_KERNEL || function == NO_FUNCTION)
		return 0;

	const struct function_key *key = &profile->functions.items[function].key;

	vector__for_each(&reader->binary->functions.entries, entry) {
		uint64_t slide = entry->start - key->start;

		if (slide == page_of(slide) &&
		    !strcmp(entry->name, profile__string(profile, key->name))) {
			reader->slid = profile;
			return reader->slide = slide;
		}
	}
	return 0;
}

static void code_reader__list_sampled(struct code_reader *reader)
{
	const struct origin *origin = code_reader__origin(reader);
	const struct profile *profile = origin->names->profile;
	uint64_t address;

	for (size_t i = 0; i < profile->functions.len; i++) {
		const struct function_key *function = &profile->functions.items[i].key;

		if (&profile->dsos.items[function->dso] != origin->dso ||
		    !dso__address(reader->dso, function->start, &address))
			continue;
		address += code_reader__slide(reader, profile, i);
		hashmap__findnew(&reader->sampled, &address)->name = origin->names->functions[i];
	}
}

/* Why the code cannot be looked for, or NULL. */
static const char *origin__obstacle(const struct origin *origin)
{
	if (origin->names->profile->is_named)
		return "this format holds no machine code. Only a recording by perf leads to that";
	switch (origin->dso->kind) {
	case OBJECT_FILE:
	case OBJECT_VDSO:
		return NULL;
	case OBJECT_KERNEL:
		return origin->names->profile->symbols.vmlinux ?
			       NULL :
			       "the kernel's code is in its vmlinux; name that with -k";
	case OBJECT_MODULE:
		return "perfdelta does not disassemble kernel modules; use objdump -dr";
	default:
		return "no file holds this code, so only the sampled addresses are known";
	}
}

static void code_reader__open(struct code_reader *reader)
{
	struct origin *origin = code_reader__origin(reader);
	const struct profile *profile = origin->names->profile;
	struct source_opts opts = { reader->dsos, .symfs = profile->symbols.symfs };
	const char *obstacle = origin__obstacle(origin);
	struct file_id id;
	struct error err;

	if (!file_id__read(&id, profile->path, &err))
		origin->built = id.modified;
	if (obstacle) {
		code_reader__lacks(reader, "instructions", obstacle);
		return;
	}
	reader->object = profile__object(profile, origin->dso);
	reader->dso = dso__new(reader->dsos, &reader->object, &reader->env, &profile->symbols);
	reader->image = dso__open_code(reader->dso);
	if (!reader->image) {
		code_reader__lacks(reader, "instructions",
				   dso__problem(reader->dso) ?: "its binary is gone");
		return;
	}
	reader->binary = dso__binary(reader->dso);
	origin->built = min(origin->built ?: UINT64_MAX, reader->image->id.modified);
	code_reader__list_sampled(reader);
	reader->disassembler = disassembler__new(reader->image->machine, &err);
	if (!reader->disassembler)
		code_reader__lacks(reader, "instructions", err.message);
	reader->source = object__open_source(&reader->object, reader->dso, &opts, &err);
	if (!reader->source)
		code_reader__lacks(reader, "source lines", err.message);
}

/* The file may be gone, and the profile still have its lines. */
static void code_reader__recall(struct code_reader *reader, const struct hit *hit)
{
	const struct profile *profile = hit->names->profile;
	const struct source_location *source_locations =
		pool__data(&profile->source_locations, hit->frame->source_locations);
	size_t count = pool__size(&profile->source_locations, hit->frame->source_locations) /
		       sizeof(*source_locations);

	reader->chain.len = 0;
	for (size_t i = 0; i < count; i++) {
		const struct function *function =
			&profile->functions.items[source_locations[i].function];

		vector__push(&reader->chain, { { .name = profile_names__raw_name(
							 hit->names, source_locations[i].function),
						 .file = profile__string(profile, function->file),
						 .first_line = function->first_line },
					       profile__string(profile, source_locations[i].file),
					       source_locations[i].line });
	}
}

static void code_reader__locate(struct code_reader *reader, uint64_t address)
{
	const char *problem = NULL;

	reader->chain.len = 0;
	if (reader->source)
		problem = source__find(reader->source, address, &reader->chain);
	if (problem)
		code_reader__lacks(reader, "source lines", problem);
}

/* Adds an instruction at the location that the chain holds. */
static struct instruction *code_reader__add(struct code_reader *reader, const char *part,
					    uint64_t address)
{
	struct body *body = reader->body;
	size_t count = min(reader->chain.len, (size_t)MAX_INLINE_DEPTH);
	struct inline_location *locations =
		arena__alloc(&body->arena, (count ?: 1) * sizeof(*locations));

	locations[0] = (struct inline_location){ .function = "", .file = "" };
	for (size_t i = 0; i < count; i++) {
		const struct dwarf_location *location = vector__last(&reader->chain) - i;
		const char *file = body__keep(body, location->line ? location->file : NULL);
		bool is_home = *file && !strcmp(file, location->function.file ?: "");
		bool is_stray = is_home && location->line < location->function.first_line;

		locations[i] = (struct inline_location){
			i ? code_reader__readable(reader, location->function.name) : "", file,
			*file ? location->line : 0,
			is_home && !is_stray ? location->function.first_line : 0, is_stray
		};
	}
	return vector__push(&body->instructions, { .origin = reader->origin,
						   .part = body__keep(body, part),
						   .address = address,
						   .text = "",
						   .target = NO_TARGET,
						   .call.symbol = NO_NAME,
						   .locations = locations,
						   .nr_locations = count ?: 1 });
}

/* Copies up to @size bytes that can be disassembled, and returns their number. */
static size_t code_reader__read(const struct code_reader *reader, uint64_t address, uint8_t *code,
				size_t size)
{
	return reader->disassembler ? elf_image__read(reader->image, address, code, size) : 0;
}

static void code_reader__link_call(struct code_reader *reader, struct instruction *instruction,
				   const struct symtab_entry *callee)
{
	const struct sampled_function *sampled = hashmap__find(&reader->sampled, &callee->start);
	const struct origin *origin = code_reader__origin(reader);

	instruction->callee = code_reader__readable(reader, callee->name);
	if (sampled)
		instruction->call = (struct annotate_target){
			sampled->name,
			origin->names->dsos[origin->dso - origin->names->profile->dsos.items],
			reader->target->side
		};
}

static void code_reader__describe(struct code_reader *reader, struct instruction *instruction,
				  const struct decoded *decoded)
{
	const struct symtab_entry *entry =
		decoded->flow ? binary__find(reader->binary, decoded->target) : NULL;
	struct pool *strings = &reader->body->strings;
	const char *name = entry ? code_reader__readable(reader, entry->name) : NULL;
	uint32_t text;

	if (!entry)
		text = pool__add_string(strings, decoded->text);
	else if (entry->start == decoded->target)
		text = pool__printf(strings, "%s <%s>", decoded->text, name);
	else
		text = pool__printf(strings, "%s <%s+0x%" PRIx64 ">", decoded->text, name,
				    decoded->target - entry->start);
	instruction->text = pool__string(strings, text);
	if (entry && decoded->flow == FLOW_CALL)
		code_reader__link_call(reader, instruction, entry);
}

/* The cold half of a function belongs to it even if it never ran. */
static void code_reader__follow(struct code_reader *reader, const struct symtab_entry *from,
				uint64_t target)
{
	const struct symtab_entry *to = binary__find(reader->binary, target);

	vector__push(&reader->jumps, { reader->body->instructions.len - 1, target });
	if (to && starts_with(to->name, from->name) &&
	    starts_with(to->name + strlen(from->name), ".cold"))
		hashmap__findnew(&reader->parts, &to);
}

/* The library's short names leave out what tells the parts of a function apart. */
static const char *code_reader__part_name(struct code_reader *reader, const char *raw)
{
	const char *name = code_reader__readable(reader, raw), *suffix = strchrnul(raw, '.');
	struct pool *strings = &reader->body->strings;

	return pool__string(
		strings, pool__printf(strings, "%s%s", name, strstr(name, suffix) ? "" : suffix));
}

static void code_reader__decode_part(struct code_reader *reader, const struct symtab_entry *entry)
{
	const char *part = code_reader__part_name(reader, entry->name);
	size_t size = min(entry->size, (uint32_t)MAX_PART_SIZE);
	AUTO_FREE uint8_t *code = xcalloc(size, 1);

	size = code_reader__read(reader, entry->start, code, size);
	if (size && size < entry->size)
		annotation__note(
			reader->annotation,
			"Past its first %zu bytes, only sampled instructions of %s are shown", size,
			part);
	for (size_t done = 0; done < size;) {
		uint64_t address = entry->start + done;
		struct decoded decoded = disassembler__decode(reader->disassembler, code + done,
							      size - done, address);

		code_reader__locate(reader, address);
		hashmap__findnew(&reader->decoded, &address)->instruction =
			reader->body->instructions.len;
		code_reader__describe(reader, code_reader__add(reader, part, address), &decoded);
		if (decoded.flow == FLOW_JUMP)
			code_reader__follow(reader, entry, decoded.target);
		done += decoded.size;
	}
}

/* For a sample at which no decoded instruction starts. */
static struct instruction *code_reader__add_undecoded(struct code_reader *reader,
						      const struct hit *hit, uint64_t address)
{
	const struct profile *profile = hit->names->profile;
	uint32_t function = hit->frame->function;
	uint32_t name = function == NO_FUNCTION ? 0 : profile->functions.items[function].key.name;
	uint8_t code[MAX_INSTRUCTION_SIZE];
	size_t size = code_reader__read(reader, address, code, sizeof(code));
	struct instruction *instruction;

	if (reader->source)
		code_reader__locate(reader, address);
	else
		code_reader__recall(reader, hit);
	if (hit->key.is_inlined)
		reader->chain.len = min(reader->chain.len, (size_t)1);
	instruction = code_reader__add(
		reader, code_reader__part_name(reader, profile__string(profile, name)), address);
	if (size) {
		struct decoded decoded =
			disassembler__decode(reader->disassembler, code, size, address);

		code_reader__describe(reader, instruction, &decoded);
	}
	return instruction;
}

static uint64_t code_reader__address(struct code_reader *reader, const struct hit *hit)
{
	uint64_t address;

	if (!reader->binary || !dso__address(reader->dso, hit->key.offset, &address))
		return hit->key.offset;
	return address + code_reader__slide(reader, hit->names->profile, hit->frame->function);
}

static void code_reader__charge(struct code_reader *reader, const struct hit *hit)
{
	uint64_t address = code_reader__address(reader, hit);
	const struct decoded_address *known = hashmap__find(&reader->decoded, &address);
	struct instruction *instruction =
		known ? &reader->body->instructions.items[known->instruction] :
			code_reader__add_undecoded(reader, hit, address);

	cost__add(&instruction->cost, &hit->cost);
}

void annotation__read_code(struct annotation *annotation, const struct hit *hits, size_t count,
			   const struct annotate_target *target, struct dsos *dsos)
{
	CLEANUP(code_reader__exit)
	struct code_reader reader = { annotation, annotation->body, target, hits->key.origin,
				      .dsos = dsos };
	size_t first = reader.body->instructions.len;

	code_reader__open(&reader);
	for (size_t i = 0; reader.binary && i < count; i++) {
		const struct symtab_entry *entry =
			binary__find(reader.binary, code_reader__address(&reader, &hits[i]));

		if (entry && !hits[i].key.is_inlined)
			hashmap__findnew(&reader.parts, &entry);
	}
	/* Decoding one part of the function may find another. */
	for (size_t i = 0; i < reader.parts.len; i++)
		code_reader__decode_part(&reader, reader.parts.items[i].key);
	vector__for_each(&reader.jumps, jump) {
		const struct decoded_address *known = hashmap__find(&reader.decoded, &jump->target);

		if (known)
			reader.body->instructions.items[jump->instruction].target =
				known->instruction;
	}
	for (size_t i = 0; i < count; i++)
		code_reader__charge(&reader, &hits[i]);
	code_reader__origin(&reader)->is_disassembled = reader.decoded.len;
	body__return_strays(reader.body, first);
}
