// SPDX-License-Identifier: GPL-2.0
#include "script/frame-names.h"

#include "symbol/demangle/demangle.h"
#include "symbol/jit/jitdump.h"

struct known_frame {
	struct known_frame_key {
		uint64_t offset;
		uint32_t object, is_return;
	} key;
	struct named_frame *frame;
};

void named_frame__set_symbol(struct named_frame *frame, const struct symbol *symbol,
			     struct pool *names)
{
	AUTO_FREE char *readable = demangle(symbol->name, DEMANGLE_SHORT);

	frame->raw = *symbol;
	if (*symbol->name)
		frame->symbol =
			pool__string(names, pool__add_string(names, readable ?: symbol->name));
}

static struct object frame_names__object(const struct frame_names *names, uint32_t index)
{
	return objects__identified(&names->stream->machine.objects, index,
				   &names->stream->header->build_ids);
}

static struct object_namer *frame_names__namer(struct frame_names *names, uint32_t index,
					       const struct object *object)
{
	while (names->namers.len <= index)
		vector__push(&names->namers, NULL);
	if (!names->namers.items[index])
		names->namers.items[index] = object_namer__new(object, &names->stream->finder);
	return names->namers.items[index];
}

static void frame_names__find_line(struct frame_names *names, struct object_namer *namer,
				   uint64_t offset, struct named_frame *frame)
{
	struct source *source = object_namer__source(namer);
	const struct jitdump *dump = dso__jitdump(namer->dso);
	const struct jit_line *jit = dump ? jitdump__line(dump, offset) : NULL;
	uint64_t address;

	if (jit) {
		frame->file = jit->file;
		frame->line = jit->line;
	}
	if (!source || !dso__address(namer->dso, offset, &address))
		return;
	source__find(source, address, &names->chain);
	if (names->chain.len) {
		frame->file = names->chain.items->file;
		frame->line = names->chain.items->line;
	}
}

static struct named_frame *frame_names__add(struct frame_names *names,
					    const struct mapped_address *code)
{
	struct object object = frame_names__object(names, code->object);
	struct named_frame *frame = arena__alloc(&names->arena, sizeof(*frame));
	/* After a call that never returns, the return address may be in the next function. */
	uint64_t instruction = code->offset - code->is_return;
	struct symbol symbol;

	frame->dso = object.path;
	frame->dso_name = object.name;
	frame->offset = object.kind == OBJECT_MODULE ? code->address : code->offset;
	frame->number = names->known.len;
	if (!(names->needs & (NEED_SYMBOL | NEED_LINE)))
		return frame;

	struct object_namer *namer = frame_names__namer(names, code->object, &object);

	if (!dso__find_symbol(namer->dso, instruction, &symbol))
		return frame;
	named_frame__set_symbol(frame, &symbol, &names->symbols);
	frame->symbol_offset = code->offset - symbol.start;
	if (names->needs & NEED_LINE)
		frame_names__find_line(names, namer, instruction, frame);
	return frame;
}

static struct known_frame_key mapped_address__key(const struct mapped_address *code)
{
	return (struct known_frame_key){ code->offset, code->object, code->is_return };
}

const struct named_frame *frame_names__find(struct frame_names *names,
					    const struct mapped_address *code)
{
	if (!code->object) {
		struct named_frame frame = { .dso = UNKNOWN_NAME,
					     .dso_name = UNKNOWN_NAME,
					     .offset = code->address };

		return arena__copy(&names->unmapped, &frame, sizeof(frame));
	}

	struct known_frame_key key = mapped_address__key(code);
	struct known_frame *known = hashmap__findnew(&names->known, &key);

	if (unlikely(!known->frame))
		known->frame = frame_names__add(names, code);
	__builtin_prefetch(known->frame);
	return known->frame;
}

void frame_names__find_stack(struct frame_names *names, const struct mapped_address *stack,
			     size_t depth, struct stack_entry *frames)
{
	for (size_t i = 0; i < depth; i++) {
		struct known_frame_key key = mapped_address__key(&stack[i]);

		hash_index__prefetch(&names->known.index, hash_bytes(&key, sizeof(key)));
	}
	for (size_t i = 0; i < depth; i++)
		frames[i] = (struct stack_entry){ stack[i].address,
						  frame_names__find(names, &stack[i]) };
}

void frame_names__forget_unmapped(struct frame_names *names)
{
	arena__exit(&names->unmapped);
}

void frame_names__warn(const struct frame_names *names, struct strlist *warnings)
{
	const char *path = names->stream->path;

	vector__for_each(&names->namers, slot) {
		const struct object_namer *namer = *slot;

		if (namer && dso__problem(namer->dso))
			strlist__printf(warnings, "%s: code in %s has no names: %s", path,
					namer->object.name, dso__problem(namer->dso));
		else if (namer && namer->why_no_source)
			strlist__printf(warnings, "%s: code in %s has no lines: %s", path,
					namer->object.name, namer->why_no_source);
	}
}

void frame_names__exit(struct frame_names *names)
{
	vector__for_each(&names->namers, namer)
		object_namer__delete(*namer);
	vector__exit(&names->namers);
	vector__exit(&names->chain);
	hashmap__exit(&names->known);
	pool__exit(&names->symbols);
	arena__exit(&names->arena);
	arena__exit(&names->unmapped);
}
