// SPDX-License-Identifier: GPL-2.0
/* Which functions are the same, and the shortest names that keep the others apart. */
#include <inttypes.h>

#include "match/namesakes.h"
#include "match/naming.h"
#include "match/script-positions.h"
#include "symbol/demangle/demangle.h"

#define UNKNOWN_NAME "[unknown]"

/* What is known of a short name, in all inputs and dsos. */
struct overloads {
	uint32_t origin; /* That of the first function with this short name. */
	bool shared; /* Another origin has it too. Only then is the rest filled. */
	bool distinct; /* The origins are not all one function. */
	uint32_t signature; /* The first full name that is longer. */
	uint32_t last_input[2]; /* Plus one: with the name bare, and with a signature. */
};

struct family {
	struct family_key {
		uint32_t text, dso;
	} key;
	uint32_t file, mark, last_input; /* Of its latest member; the input plus one. */
	bool mixed; /* Its members may be more than one function. */
};

struct function_index {
	struct naming *naming;
	struct overloads *overloads; /* By short name. */
	bool *rebuilt; /* By a dso's name id: whether its inputs may have different builds. */
	HASHMAP(struct family) families;
	VECTOR(struct namesake) members;
};

static void function_index__exit(struct function_index *functions)
{
	free(functions->overloads);
	free(functions->rebuilt);
	hashmap__exit(&functions->families);
	vector__exit(&functions->members);
}

/*
 * A name without a signature, from DWARF or another profiler, is the only function that has it
 * with one. If an input has code for both, they are a C and a C++ function.
 */
static void overloads__add(struct overloads *overloads, uint32_t full, bool has_signature,
			   const struct function *function, size_t input)
{
	if (has_signature) {
		overloads->signature = overloads->signature ?: full;
		overloads->distinct |= overloads->signature != full;
	}
	if (function->key.start != INLINED_START) {
		overloads->last_input[has_signature] = input + 1;
		overloads->distinct |= overloads->last_input[!has_signature] == input + 1;
	}
}

static void function_index__find_overloads(struct function_index *functions)
{
	struct naming *naming = functions->naming;

	vector__for_each(&naming->spellings, spelling) {
		struct overloads *overloads = &functions->overloads[spelling->brief];

		overloads->origin = overloads->origin ?: spelling->origin;
		overloads->shared |= overloads->origin != spelling->origin;
	}
	for (size_t input = 0; input < naming->inputs.len; input++) {
		const struct profile *profile = naming->names->profiles.items[input].profile;

		for (size_t i = 0; i < profile->functions.len; i++) {
			struct function_spelling *spelling = naming__spelling(naming, input, i);
			struct overloads *overloads = &functions->overloads[spelling->brief];
			uint32_t full = overloads->shared ? spelling__full(spelling, naming) : 0;

			if (full)
				overloads__add(overloads, full, full != spelling->brief,
					       &profile->functions.items[i], input);
		}
	}
}

static uint32_t function_index__text(const struct function_index *functions,
				     struct function_spelling *spelling)
{
	const struct overloads *overloads = &functions->overloads[spelling->brief];

	if (overloads->distinct)
		return spelling__full(spelling, functions->naming);
	if (functions->naming->names->opts->full_names)
		return overloads->signature ?: spelling__full(spelling, functions->naming);
	return spelling->brief;
}

static void function_index__compare_builds(struct function_index *functions)
{
	const struct names *names = functions->naming->names;
	AUTO_FREE const struct build_id **first_ids =
		xcalloc(names->all.len, sizeof(struct build_id *));

	vector__for_each(&names->profiles, ids) {
		const struct profile *profile = ids->profile;
		AUTO_FREE bool *sampled = xcalloc(profile->dsos.len, sizeof(*sampled));

		/* perf records a build-id only for the dsos that have samples. */
		vector__for_each(&profile->frames, frame)
			sampled[frame->key.dso] = true;
		for (size_t i = 0; i < profile->dsos.len; i++) {
			const struct build_id *id = &profile->dsos.items[i].build_id;
			uint32_t dso = ids->dsos[i];

			if (!sampled[i])
				continue;
			first_ids[dso] = first_ids[dso] ?: id;
			functions->rebuilt[dso] |=
				names->profiles.len > 1 &&
				(!id->size || !build_id__equal(id, first_ids[dso]));
		}
	}
}

/* The name of a function's source file, where that tells it from others. */
static uint32_t naming__file(struct naming *naming, const struct function_spelling *spelling,
			     const char *unit)
{
	const char *mark = naming__string(naming, spelling->mark);

	if (spelling->mark && (spelling->reasons & 1U << BY_TIER)) {
		const char *script = basename(mark + 1);

		return pool__add(&naming->names->strings, script, strcspn(script, ":"));
	}
	/* Each variant may be built from a file of its own. */
	if (spelling->reasons & 1U << BY_PROCESSOR)
		return 0;
	/* LTO names its own temporary files. */
	if (!*unit || ends_with(unit, ".o") || !strcmp(unit, "<artificial>"))
		return 0;
	/* Each file that uses an inline function or a template may have its own clone of it. */
	if (spelling->is_part && is_external_symbol(naming__string(naming, spelling->origin)))
		return 0;
	return naming__text(naming, basename(unit));
}

static uint32_t column_of(const char *mark)
{
	const char *colon = strrchr(mark, ':');

	return colon != strchr(mark, ':') ? strtoul(colon + 1, NULL, 10) : 0;
}

static void function_index__add(struct function_index *functions, size_t input, size_t index)
{
	struct naming *naming = functions->naming;
	const struct profile_names *ids = &naming->names->profiles.items[input];
	const struct function *function = &ids->profile->functions.items[index];
	struct function_spelling *spelling = naming__spelling(naming, input, index);
	struct family_key key = { function_index__text(functions, spelling),
				  ids->dsos[function->key.dso] };
	struct family *family = hashmap__findnew(&functions->families, &key);
	const char *origin = naming__string(naming, spelling->origin);
	bool inlined = function->key.start == INLINED_START;
	struct namesake member = {
		.family = family - functions->families.items,
		.input = input,
		.function = index,
		.raw = spelling->key.raw,
		.binary = function->key.dso,
		.start = function->key.start,
		.is_part = spelling->is_part || inlined,
	};

	/* A Rust path is unique as it is, and the compiler picks its files anew for each build. */
	if (naming__is_smart(naming) && !is_rust_symbol(origin)) {
		member.file = naming__file(naming, spelling,
					   profile__string(ids->profile, function->key.unit));
		member.mark = spelling->mark;
		member.line = spelling->line;
		member.is_anonymous = member.line && !strcmp(origin, ANONYMOUS_NAME);
		member.column = spelling->column ?: column_of(naming__string(naming, member.mark));
		member.has_rival = function->has_namesake || member.line;
		if (naming->inputs.items[input].files && naming->inputs.items[input].files[index]) {
			member.file = naming->inputs.items[input].files[index];
			member.has_rival |= is_script(naming__string(naming, member.file));
		}
		/* pprof gives a file for a global function too, where a recording gives none. */
		member.is_part |= ids->profile->is_named && !member.start && function->key.unit &&
				  !member.has_rival;
		member.is_fixed = !inlined && !ends_with(origin, "@plt") && *origin != '.' &&
				  ids->profile->dsos.items[member.binary].kind != OBJECT_JIT;
		family->mixed |= member.line || family->last_input == input + 1 ||
				 (family->last_input &&
				  (family->file != member.file || family->mark != member.mark));
	}
	member.version = member.column ? ids->side : input;
	family->file = member.file;
	family->mark = member.mark;
	family->last_input = input + 1;
	vector__push(&functions->members, member);
}

/* Few families are mixed, so those are moved to the front and the rest is never sorted. */
static void function_index__place_namesakes(struct function_index *functions)
{
	struct pool *strings = &functions->naming->names->strings;
	size_t count = 0;

	vector__for_each(&functions->members, member) {
		if (functions->families.items[member->family].mixed) {
			struct namesake other = functions->members.items[count];

			functions->members.items[count++] = *member;
			*member = other;
		}
	}
	script_positions__align(functions->members.items, count, strings);
	namesakes__place(functions->members.items, count, strings);
}

/* perf's mark for the frames that a dso is expected to have. */
static int32_t usual_level(const struct profile_dso *dso)
{
	bool kernel = dso->kind == OBJECT_KERNEL || dso->kind == OBJECT_MODULE ||
		      dso->kind == OBJECT_KSYMBOL;

	return kernel ? 'k' : '.';
}

/* What follows a function's name in parentheses, or 0. */
static uint32_t naming__place(struct naming *naming, const struct function_spelling *spelling,
			      const struct namesake *member)
{
	if (member->is_anonymous)
		return namesake__position(member, &naming->names->strings);
	if (member->place || member->line)
		return member->place;
	/* A name that came with only its file keeps it, as in __init__ (job.py). */
	return spelling->file ? member->file : 0;
}

static void function_index__name_member(struct function_index *functions,
					const struct namesake *member)
{
	struct naming *naming = functions->naming;
	struct names *names = naming->names;
	struct profile_names *ids = &names->profiles.items[member->input];
	const struct function_spelling *spelling =
		naming__spelling(naming, member->input, member->function);
	struct name_key key = {
		.kind = NAME_SYMBOL,
		.text = functions->families.items[member->family].key.text,
		.number = usual_level(&ids->profile->dsos.items[member->binary]),
	};
	uint32_t place = naming__place(naming, spelling, member);
	uint32_t id;

	if (place)
		key.text =
			pool__printf(&names->strings, "%s (%s)", naming__string(naming, key.text),
				     naming__string(naming, place));
	id = ids->functions[member->function] = names__add(names, key);
	names->all.items[id].brief = naming__string(naming, spelling->brief);
	if (naming__is_smart(naming) || spelling->reasons)
		naming__credit(naming, id, member->input, naming__string(naming, member->raw),
			       spelling->reasons);
}

/* Code without a name is kept apart by its dso, unless an input cannot tell that. */
static struct name_key naming__nameless(const struct naming *naming, uint32_t text, uint32_t dso)
{
	return (struct name_key){ NAME_SYMBOL, text,
				  .scope = naming->names->missing_fields & NEED_DSO ? 0 : dso };
}

static struct name_key naming__address(struct naming *naming, uint32_t dso, uint64_t offset)
{
	uint32_t text = pool__printf(&naming->names->strings, "0x%016" PRIx64, offset);

	return naming__nameless(naming, text, dso);
}

/* A function without a name is known by its start, but only within one build. */
static void function_index__name_extent(struct function_index *functions, struct profile_names *ids,
					size_t index)
{
	const struct function_key *function = &ids->profile->functions.items[index].key;
	struct naming *naming = functions->naming;
	uint32_t dso = ids->dsos[function->dso];
	struct name_key key = naming__nameless(naming, naming__text(naming, UNKNOWN_NAME), dso);

	if (!functions->rebuilt[dso] && function->start != INLINED_START)
		key = naming__address(naming, dso, function->start);
	key.number = usual_level(&ids->profile->dsos.items[function->dso]);
	ids->functions[index] = names__add(naming->names, key);
}

static void naming__name_frames(struct naming *naming, struct profile_names *ids)
{
	const struct profile *profile = ids->profile;
	uint32_t unknown = naming__text(naming, UNKNOWN_NAME);
	struct names *names = naming->names;

	ids->frames = xcalloc(profile->frames.len, sizeof(*ids->frames));
	for (size_t i = 0; i < profile->frames.len; i++) {
		const struct frame *frame = &profile->frames.items[i];
		const struct source_location *location =
			pool__data(&profile->source_locations, frame->source_locations);
		uint32_t function =
			names->opts->inlines && location ? location->function : frame->function;
		struct name_key key = naming__nameless(naming, unknown, ids->dsos[frame->key.dso]);
		int32_t level = (int32_t)frame->key.level;

		if (function != NO_FUNCTION &&
		    (naming__is_smart(naming) || profile->functions.items[function].key.name)) {
			ids->frames[i] = ids->functions[function];
			key = names__get(names, ids->frames[i])->key;
			if (key.number == level)
				continue;
		} else if (!naming__is_smart(naming)) {
			key = naming__address(naming, key.scope, frame->key.offset);
		}
		key.number = level;
		ids->frames[i] = names__add(names, key);
	}
}

void naming__pair_functions(struct naming *naming)
{
	struct names *names = naming->names;
	CLEANUP(function_index__exit)
	struct function_index functions = {
		.naming = naming,
		.overloads = xcalloc(pool__count(&names->strings), sizeof(*functions.overloads)),
		.rebuilt = xcalloc(names->all.len, sizeof(*functions.rebuilt)),
	};

	if (naming__is_smart(naming))
		function_index__find_overloads(&functions);
	function_index__compare_builds(&functions);
	for (size_t input = 0; input < naming->inputs.len; input++) {
		struct profile_names *ids = &names->profiles.items[input];

		ids->functions = xcalloc(ids->profile->functions.len, sizeof(*ids->functions));
		for (size_t i = 0; i < ids->profile->functions.len; i++)
			if (ids->profile->functions.items[i].key.name)
				function_index__add(&functions, input, i);
			else
				function_index__name_extent(&functions, ids, i);
	}
	function_index__place_namesakes(&functions);
	vector__for_each(&functions.members, member)
		function_index__name_member(&functions, member);
	if (naming__is_smart(naming) && vector__last(&names->profiles)->side)
		naming__pair_by_code(naming, functions.rebuilt);
	vector__for_each(&names->profiles, ids)
		naming__name_frames(naming, ids);
}
