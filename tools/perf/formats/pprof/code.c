// SPDX-License-Identifier: GPL-2.0
/* From a pprof profile's mappings, locations and functions to dsos and frames. */
#include "formats/pprof/reader.h"
#include "symbol/demangle/demangle.h"

#define KERNEL_NAME "[kernel.kallsyms]"

static struct pprof_item *pprof_reader__list(struct pprof_reader *reader, struct pprof_items *items,
					     uint64_t id, const void *message)
{
	struct pprof_item *item = hashmap__findnew(&items->by_id, &id);

	if (!id || item->message)
		pprof_reader__fail(reader, "an id is 0 or given twice");
	item->message = message;
	return item;
}

/* None unless @text is hexadecimal, which Go's own build ids are not. */
static struct build_id build_id__parse(const char *text)
{
	size_t len = strspn(text, "0123456789abcdefABCDEF");
	struct build_id id = { 0 };

	if (text[len] || len % 2)
		return id;
	for (; *text && id.size < BUILD_ID_SIZE; text += 2)
		id.bytes[id.size++] = strtoul((char[]){ text[0], text[1], '\0' }, NULL, 16);
	return id;
}

static struct profile_dso pprof_reader__dso(struct pprof_reader *reader,
					    const Pprof__Mapping *mapping)
{
	const char *path = pprof_reader__text(reader, mapping->path);
	struct profile_dso dso = {
		.kind = OBJECT_FILE,
		.path = pprof_reader__string(reader, mapping->path),
		.build_id = build_id__parse(pprof_reader__text(reader, mapping->build_id)),
	};

	if (reader->run) {
		dso.name = pprof_reader__string(reader, mapping->name);
		for (size_t kind = 0; kind < ARRAY_SIZE(kind_words); kind++)
			if (!strcmp(pprof_reader__text(reader, mapping->kind), kind_words[kind]))
				dso.kind = kind;
	} else if (starts_with(path, KERNEL_NAME)) {
		dso.name = builder__string(&reader->builder, KERNEL_NAME);
		dso.kind = OBJECT_KERNEL;
	} else {
		dso.name = builder__string(&reader->builder, basename(path));
	}
	return dso;
}

void pprof_reader__read_code(struct pprof_reader *reader)
{
	const Pprof__Profile *message = reader->message;
	struct profile *profile = reader->profile;

	for (size_t i = 0; i < message->n_mappings; i++) {
		const Pprof__Mapping *mapping = message->mappings[i];
		struct profile_dso dso = pprof_reader__dso(reader, mapping);

		if (dso.name)
			vector__push(&profile->dsos, dso);
		pprof_reader__list(reader, &reader->mappings, mapping->id, mapping)->number =
			dso.name ? profile->dsos.len : 1;
	}
	for (size_t i = 0; i < message->n_locations; i++)
		pprof_reader__list(reader, &reader->locations, message->locations[i]->id,
				   message->locations[i]);
	for (size_t i = 0; i < message->n_functions; i++)
		pprof_reader__list(reader, &reader->functions, message->functions[i]->id,
				   message->functions[i]);
}

/* A mangled name pairs with a recording's, overloads and all. Any other raw name says no more. */
static uint32_t pprof_reader__name(struct pprof_reader *reader, const Pprof__Function *function)
{
	bool raw = reader->run || !function->name ||
		   *pprof_reader__text(reader, function->raw_name) == '_';

	return pprof_reader__string(reader, raw ? function->raw_name : function->name);
}

static const Pprof__Function *pprof_reader__find_function(struct pprof_reader *reader,
							  const Pprof__Line *line)
{
	static const Pprof__Function none = PPROF__FUNCTION__INIT;
	const struct pprof_item *item = hashmap__find(&reader->functions.by_id, &line->function_id);

	if (item)
		return item->message;
	if (line->function_id)
		pprof_reader__fail(reader, "a function is missing");
	return &none;
}

static void function__set_code(struct function *function, const Pprof__Code *code)
{
	function->size = code->size;
	function->code = (struct function_code){ code->hash, code->callees, code->nr_instructions,
						 code->calls_unnamed };
	function->kin = (struct function_kin){ code->nr_siblings, code->rank, code->has_twin,
					       code->has_twin_sibling };
}

static struct source_location pprof_reader__source_location(struct pprof_reader *reader,
							    const Pprof__Line *line, uint32_t dso,
							    bool inlined)
{
	const Pprof__Function *own = pprof_reader__find_function(reader, line);
	uint32_t file = pprof_reader__string(reader, own->file);
	struct function function = {
		.key = { .dso = dso, .name = pprof_reader__name(reader, own) },
		.file = file,
		.first_line = own->first_line,
	};

	if (reader->run) {
		function.key.start = own->start;
		function.key.unit = pprof_reader__string(reader, own->unit);
		function.shape = own->shape;
		function.nr_calls = own->nr_calls;
		function.file = pprof_reader__string(reader, own->home_file);
		function.alias = pprof_reader__string(reader, own->alias);
		function.has_namesake = own->has_namesake;
		function.other_names = pprof_reader__string(reader, own->other_names);
		if (own->code)
			function__set_code(&function, own->code);
		file = own->file_is_guessed ? 0 : file;
	} else {
		function.key.start = inlined ? INLINED_START : 0;
		if (!is_external_symbol(profile__string(reader->profile, function.key.name)))
			function.key.unit = file;
	}
	if (function.key.start == INLINED_START)
		function.key.first_line = function.first_line;
	return (struct source_location){ builder__function(&reader->builder, &function), file,
					 line->line };
}

static bool pprof_reader__wants_source_locations(const struct pprof_reader *reader)
{
	return reader->job->opts->needs & (NEED_LINE | NEED_INLINE);
}

static void pprof_reader__list_inlined(struct pprof_reader *reader, const Pprof__Location *location,
				       uint32_t frame)
{
	for (size_t i = 0; i + 1 < location->n_lines; i++) {
		struct inlined_key key = {
			frame, pprof_reader__name(reader, pprof_reader__find_function(
								  reader, location->lines[i]))
		};

		hashmap__findnew(&reader->profile->inlined, &key);
	}
}

static void pprof_reader__name_frame(struct pprof_reader *reader, const Pprof__Location *location,
				     struct frame *frame)
{
	bool wants_source_locations = pprof_reader__wants_source_locations(reader);
	size_t last = location->n_lines - 1;
	AUTO_FREE struct source_location *source_locations =
		xcalloc(last + 1, sizeof(*source_locations));

	source_locations[last] =
		pprof_reader__source_location(reader, location->lines[last], frame->key.dso, false);
	frame->function = source_locations[last].function;
	for (size_t i = 0; wants_source_locations && i < last; i++)
		source_locations[i] = pprof_reader__source_location(reader, location->lines[i],
								    frame->key.dso, true);
	if (wants_source_locations &&
	    (reader->run ? location->has_source : last || source_locations[last].file))
		frame->source_locations =
			pool__add(&reader->profile->source_locations, source_locations,
				  (last + 1) * sizeof(*source_locations));
}

static uint32_t pprof_reader__add_frame(struct pprof_reader *reader,
					const Pprof__Location *location)
{
	const struct pprof_item *item =
		hashmap__find(&reader->mappings.by_id, &location->mapping_id);
	struct frame frame = { .key = { .offset = location->address, .level = '.' },
			       .function = NO_FUNCTION };

	if (item) {
		const Pprof__Mapping *mapping = item->message;

		frame.key.dso = item->number - 1;
		frame.key.offset += mapping->file_offset - mapping->start;
	}
	if (reader->run && (location->level == 'k' || location->level == 'H'))
		frame.key.level = location->level;
	else if (!reader->run && reader->profile->dsos.items[frame.key.dso].kind == OBJECT_KERNEL)
		frame.key.level = 'k';
	if (location->n_lines)
		pprof_reader__name_frame(reader, location, &frame);

	uint32_t index = builder__frame(&reader->builder, &frame);

	if (!pprof_reader__wants_source_locations(reader))
		pprof_reader__list_inlined(reader, location, index);
	return index;
}

uint32_t pprof_reader__find_frame(struct pprof_reader *reader, uint64_t id)
{
	struct pprof_item *item = hashmap__find(&reader->locations.by_id, &id);

	if (!item) {
		pprof_reader__fail(reader, "a location is missing");
		return 0;
	}
	if (!item->number)
		item->number = pprof_reader__add_frame(reader, item->message) + 1;
	return item->number - 1;
}
