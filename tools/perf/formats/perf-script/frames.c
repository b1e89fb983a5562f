// SPDX-License-Identifier: GPL-2.0
#include "formats/perf-script/frames.h"

#include <fnmatch.h>

#include "machine/objects.h"
#include "session/limits.h"

#define VSYSCALL_PAGE 0xffffffffff600000

static bool is_kernel_address(uint64_t address)
{
	return address >> 56 == 0xff && (address & ~0xfffULL) != VSYSCALL_PAGE;
}

/* What a recording would call the dso at @path, which has code at @address. */
static struct profile_dso builder__describe_dso(struct builder *builder, const char *path,
						uint64_t address)
{
	struct profile_dso dso = { .kind = OBJECT_FILE, .path = builder__string(builder, path) };
	const char *file = basename(path);
	AUTO_FREE char *name = NULL;

	if (is_kernel_image(path) || starts_with(file, "vmlinux") ||
	    !strcmp(path, "[kernel.vmlinux]")) {
		dso.kind = OBJECT_KERNEL;
		name = xstrdup(is_kernel_image(path) ? "[kernel.kallsyms]" : "[kernel.vmlinux]");
	} else if (module_name_length(file)) {
		dso.kind = OBJECT_MODULE;
		name = module_name(file);
	} else if (is_kernel_address(address)) {
		dso.kind = *path == '[' ? OBJECT_MODULE : OBJECT_KSYMBOL;
	} else if (!fnmatch("perf-[0-9]*.map", file, 0)) {
		dso.kind = OBJECT_JIT;
		name = xasprintf("[JIT] tid %ld", strtol(file + strlen("perf-"), NULL, 10));
	} else if (*path == '[') {
		dso.kind = strcmp(path, "[vdso]") ? OBJECT_MEMORY : OBJECT_VDSO;
	}
	dso.name = builder__string(builder, name ?: file);
	return dso;
}

static uint32_t text_frames__dso(struct text_frames *frames, const struct frame_text *text)
{
	struct profile *profile = frames->builder->profile;

	if (!text->dso.len || substring__is(text->dso, "unknown"))
		return 0;

	AUTO_FREE char *path = substring__unescape(text->dso);
	uint32_t key = builder__string(frames->builder, path);
	uint32_t index = hashmap__id(&frames->dsos, &key);

	if (index == profile->dsos.len)
		vector__push(&profile->dsos,
			     builder__describe_dso(frames->builder, path, text->address));
	return index;
}

void text_frames__init(struct text_frames *frames, struct builder *builder)
{
	*frames = (struct text_frames){ .builder = builder };
	hashmap__findnew(&frames->dsos, &builder->profile->dsos.items[0].path);
}

void text_frames__exit(struct text_frames *frames)
{
	pool__exit(&frames->texts);
	pool__exit(&frames->srclines);
	pool__exit(&frames->sites);
	vector__exit(&frames->lines);
	vector__exit(&frames->stack);
	hashmap__exit(&frames->dsos);
}

uint32_t text_frames__add(struct text_frames *frames, const char *line)
{
	uint32_t id = pool__add_string(&frames->texts, line);

	if (id <= frames->lines.len)
		return id;

	struct frame_text text = frame_text__parse(line);
	struct frame_line parsed = {
		.address = text.address,
		.start = text.address -
			 (text.symbol_offset <= text.address ? text.symbol_offset : 0),
		.name = pool__add(&frames->builder->profile->strings, text.symbol.text,
				  text.symbol.len),
		.dso = text_frames__dso(frames, &text),
		.is_inlined = text.is_inlined,
		.names_dso = text.dso.len,
	};

	frames->has_symbols |= text.has_symbol_field;
	vector__push(&frames->lines, parsed);
	return id;
}

/* With source lines, perf moves the mark to those. */
static bool text_frames__is_inlined(const struct text_frames *frames, const struct stack_item *item)
{
	return text_frames__line(frames, item->line)->is_inlined ||
	       (item->srcline &&
		ends_with(pool__string(&frames->srclines, item->srcline), " (inlined)"));
}

/*
 * How many of the @left items make one frame. Its last line may be marked as inlined too, so it
 * also ends where the address changes, or where a recursive call starts it again.
 */
static size_t text_frames__site_length(const struct text_frames *frames,
				       const struct stack_item *items, size_t left)
{
	uint64_t address = text_frames__line(frames, items->line)->address;
	size_t count = 1;

	while (count < min(left, (size_t)MAX_INLINE_DEPTH) &&
	       text_frames__is_inlined(frames, &items[count - 1]) &&
	       text_frames__line(frames, items[count].line)->address == address &&
	       memcmp(&items[count], items, sizeof(*items)) != 0)
		count++;
	return count;
}

void text_frames__take_stack(struct text_frames *frames)
{
	if (!frames->stack.len)
		vector__push(&frames->stack, { .line = text_frames__add(frames, "0") });
	for (size_t i = 0, count; i < frames->stack.len; i += count) {
		const struct stack_item *items = &frames->stack.items[i];
		struct frame_line *line = text_frames__line(frames, items->line);
		uint32_t own = 0, *site = &own;

		count = text_frames__site_length(frames, items, frames->stack.len - i);
		if (count == 1 && !items->srcline)
			site = &line->site;
		if (!*site)
			*site = pool__add(&frames->sites, items, count * sizeof(*items));
		vector__push(&frames->builder->stack, *site - 1);
	}
	frames->stack.len = 0;
}

static struct source_location text_frames__locate(struct text_frames *frames,
						  const struct stack_item *item, uint32_t dso,
						  bool is_holder)
{
	struct srcline_text srcline = { 0 };

	if (item->srcline)
		srcline_text__parse(&srcline, pool__string(&frames->srclines, item->srcline));

	struct function function = {
		.key = { .start = is_holder ? 0 : INLINED_START,
			 .dso = dso,
			 .name = text_frames__line(frames, item->line)->name },
		.file = pool__add(&frames->builder->profile->strings, srcline.file.text ?: "",
				  srcline.file.len),
	};

	return (struct source_location){ builder__function(frames->builder, &function),
					 function.file, srcline.line };
}

static void text_frames__name(struct text_frames *frames, struct frame *frame, uint32_t index,
			      unsigned int needs)
{
	struct profile *profile = frames->builder->profile;
	const struct stack_item *items = pool__data(&frames->sites, index + 1);
	size_t last = pool__size(&frames->sites, index + 1) / sizeof(*items) - 1;
	bool wants_locations = needs & (NEED_LINE | NEED_INLINE);
	AUTO_FREE struct source_location *locations = xcalloc(last + 1, sizeof(*locations));

	locations[last] = text_frames__locate(frames, &items[last], frame->key.dso, true);
	frame->function = locations[last].function;
	if (locations[last].file)
		profile->lacks &= ~NEED_LINE;
	for (size_t i = 0; i < last; i++) {
		struct inlined_key key = { index, text_frames__line(frames, items[i].line)->name };

		if (wants_locations)
			locations[i] =
				text_frames__locate(frames, &items[i], frame->key.dso, false);
		else
			hashmap__findnew(&profile->inlined, &key);
	}
	if (wants_locations && (last || locations[last].file))
		frame->source_locations = pool__add(&profile->source_locations, locations,
						    (last + 1) * sizeof(*locations));
}

static struct frame_key profile__frame_key(const struct profile *profile,
					   const struct frame_line *line)
{
	enum object_kind kind = profile->dsos.items[line->dso].kind;
	bool in_kernel =
		kind == OBJECT_KERNEL || kind == OBJECT_MODULE || is_kernel_address(line->address);

	if (!strcmp(profile__string(profile, line->name), CUT_NAME))
		return CUT_FRAME;
	/* The highest address, at which perf's unwinder may end a stack, is the cut frame's. */
	return (struct frame_key){ min(line->address, UINT64_MAX - 1), line->dso,
				   in_kernel ? 'k' : '.' };
}

void text_frames__finish(struct text_frames *frames, unsigned int needs)
{
	struct profile *profile = frames->builder->profile;

	profile->lacks |= NEED_LINE | NEED_DSO | LACKS_LEVELS;
	for (uint32_t i = 0; i + 1 < pool__count(&frames->sites); i++) {
		const struct frame_line *holder = text_frames__holder(frames, i);
		struct frame frame = { profile__frame_key(profile, holder),
				       .function = NO_FUNCTION };

		/* Folded stacks are printed with the address 0 and an unknown dso. */
		if (holder->address || holder->dso)
			profile->lacks &= ~(LACKS_LEVELS | (holder->names_dso ? NEED_DSO : 0));
		if (holder->name)
			text_frames__name(frames, &frame, i, needs);
		hash_index__add(&profile->frames.index, hash_bytes(&frame.key, sizeof(frame.key)),
				i);
		vector__push(&profile->frames, frame);
	}
}
