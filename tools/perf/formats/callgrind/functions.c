// SPDX-License-Identifier: GPL-2.0
/* From the names in a callgrind file to dsos, functions, frames and calls. */
#include <ctype.h>

#include "formats/callgrind/reader.h"
#include "session/limits.h"

#define DIGITS "0123456789"

/* Whether @mark starts the '2 of f'2 or f'2'main. */
static bool is_recursion_mark(const char *mark)
{
	size_t len = strspn(mark + 1, DIGITS);

	return len && (!mark[len + 1] || mark[len + 1] == '\'');
}

/* Whether @mark starts the 'main of f'main, and not a Rust lifetime as in f<'a> or &'a T. */
static bool is_caller_mark(const char *mark)
{
	return !strchr("<&(: ", mark[-1]) && mark[1] && !strchr(" ,>", mark[1]);
}

/* Cuts off what callgrind adds to a function's name. Returns whether that told of recursion. */
static bool cut_context(char *name, enum callgrind_producer producer)
{
	for (char *mark = name; *mark && (mark = strchr(mark + 1, '\''));) {
		bool is_nested = is_recursion_mark(mark);

		if (is_nested || (producer == BY_CALLGRIND && is_caller_mark(mark))) {
			*mark = '\0';
			return is_nested;
		}
	}
	return false;
}

static struct callgrind_name callgrind_reader__plain_name(struct callgrind_reader *reader,
							  enum callgrind_space space, char *text)
{
	struct callgrind_name name = { 0 };

	if (strlen(text) > MAX_NAME_SIZE)
		callgrind_reader__fail(reader, "has a name longer than 1 MiB");
	if (space == FUNCTION_NAMES)
		name.is_nested = cut_context(text, reader->producer);
	if (strcmp(text, "???") != 0 && strcmp(text, "??") != 0)
		name.text = builder__string(&reader->builder, text);
	return name;
}

/* A new number alone may stand for an object or a file whose name is empty. */
struct callgrind_name callgrind_reader__name(struct callgrind_reader *reader,
					     enum callgrind_space space, char *text)
{
	if (*text != '(' || !isdigit((unsigned char)text[1]))
		return callgrind_reader__plain_name(reader, space, text);

	struct alias_key key = { space, strtoull(text + 1, &text, text[2] == 'x' ? 16 : 10) };
	size_t nr_known = reader->aliases.len;
	typeof(reader->aliases.items) alias = hashmap__findnew(&reader->aliases, &key);

	if (*text != ')')
		callgrind_reader__fail(reader, "has no ) after the number of a name");
	else if (text[1])
		alias->name = callgrind_reader__plain_name(reader, space,
							   text + 1 + strspn(text + 1, " \t"));
	else if (reader->aliases.len > nr_known && space == FUNCTION_NAMES)
		callgrind_reader__fail(reader,
				       "has the number of a name that no earlier line gave");
	return alias->name;
}

static uint32_t callgrind_reader__dso(struct callgrind_reader *reader, uint32_t object)
{
	struct profile *profile = reader->profile;
	uint32_t dso = hashmap__id(&reader->objects, &object);

	if (dso == profile->dsos.len) {
		const char *name = basename(profile__string(profile, object));

		vector__push(&profile->dsos, { .kind = OBJECT_FILE,
					       .name = builder__string(&reader->builder, name),
					       .path = object });
		profile->lacks &= ~NEED_DSO;
	}
	return dso;
}

/* Code without a symbol is called by its address. */
static bool parse_address(const char *name, uint64_t *address)
{
	char *end;

	if (!starts_with(name, "0x"))
		return false;
	*address = strtoull(name, &end, 16);
	return !*end;
}

/* The file has no addresses that would hold across runs, so a frame's offset is just a number. */
static uint32_t callgrind_reader__add_frame(struct callgrind_reader *reader,
					    const struct callgrind_function_key *own,
					    struct source_location location)
{
	struct profile *profile = reader->profile;
	struct function function = {
		.key = { .dso = callgrind_reader__dso(reader, own->object) },
		.file = own->file,
	};
	struct frame frame = { .key = { profile->frames.len, function.key.dso, '.' } };
	uint64_t address;

	if (parse_address(profile__string(profile, own->name), &address)) {
		frame.key.offset = function.key.start = address;
	} else {
		function.key.name = own->name ?: builder__string(&reader->builder, UNKNOWN_TEXT);
		function.key.unit = own->file;
	}
	frame.function = location.function = builder__function(&reader->builder, &function);
	if (location.file)
		frame.source_locations =
			pool__add(&profile->source_locations, &location, sizeof(location));
	return builder__frame(&reader->builder, &frame);
}

static uint32_t callgrind_reader__function_frame(struct callgrind_reader *reader, uint32_t index)
{
	struct callgrind_function *own = &reader->functions.items[index];

	if (!own->frame)
		own->frame = callgrind_reader__add_frame(reader, &own->key,
							 (struct source_location){ 0 }) +
			     1;
	return own->frame - 1;
}

uint32_t callgrind_reader__frame(struct callgrind_reader *reader)
{
	const struct callgrind_context *at = &reader->at;
	struct source_location location = { at->function, at->file, at->line };

	if (at->file)
		reader->profile->lacks &= ~NEED_LINE;
	if (!at->file || !reader->wants_lines)
		return callgrind_reader__function_frame(reader, at->function);

	size_t nr_known = reader->places.len;
	typeof(reader->places.items) place = hashmap__findnew(&reader->places, &location);

	if (reader->places.len > nr_known)
		place->frame = callgrind_reader__add_frame(
			reader, &reader->functions.items[at->function].key, location);
	return place->frame;
}

/* Some producers leave out a callee's file, so a callee that is never defined goes by its name. */
static void callgrind_reader__resolve_callees(struct callgrind_reader *reader)
{
	HASHMAP(struct callgrind_function) by_name = { 0 };

	for (uint32_t i = 0; i < reader->functions.len; i++) {
		const struct callgrind_function *own = &reader->functions.items[i];
		struct callgrind_function_key name = { own->key.object, .name = own->key.name };

		if (own->is_defined)
			hashmap__findnew(&by_name, &name)->frame =
				callgrind_reader__function_frame(reader, i) + 1;
	}
	vector__for_each(&reader->functions, own) {
		struct callgrind_function_key name = { own->key.object, .name = own->key.name };

		if (!own->is_defined)
			own->frame = hashmap__findnew(&by_name, &name)->frame;
	}
	hashmap__exit(&by_name);
}

void callgrind_reader__add_calls(struct callgrind_reader *reader)
{
	struct profile *profile = reader->profile;
	/* gperftools gives a call's samples in the place of its count. */
	bool counts_calls = profile->events.items[0].exact || profile->events.items[0].estimated;

	callgrind_reader__resolve_callees(reader);
	for (uint32_t i = 0; i < reader->functions.len; i++) {
		uint32_t frame = callgrind_reader__function_frame(reader, i);
		uint64_t nr_calls = counts_calls ? reader->functions.items[i].nr_calls : 0;

		profile->functions.items[profile->frames.items[frame].function].nr_calls +=
			nr_calls;
		profile->has_calls |= nr_calls > 0;
	}
	vector__for_each(&reader->calls, call) {
		struct profile_call_key key = call->key;

		key.caller = callgrind_reader__function_frame(reader, key.caller);
		if (key.callee != NO_CALLEE)
			key.callee = callgrind_reader__function_frame(reader, key.callee);
		profile__add_call(profile, &key, call->period);
	}
}
