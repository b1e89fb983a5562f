// SPDX-License-Identifier: GPL-2.0
#include "symbol/dwarf/source.h"

#include <dwarf.h>

#include "lib/pool.h"
#include "symbol/dwarf/dwarf-file.h"
#include "symbol/dwarf/dwarf-name.h"
#include "symbol/limits.h"

struct compile_unit {
	Dwarf_Die die; /* It has the line table. */
	Dwarf_Die tree; /* It has the functions: the same, or a split unit. */
	struct scopes scopes;
	bool indexed, listed;
	const char *problem;
	Dwarf_Files *files;
	const char **paths; /* By the index in @files; each is made when first needed. */
	size_t nr_files;
};

struct unit_slot {
	Dwarf_CU *key;
	struct compile_unit *unit;
};

struct unit_range {
	uint64_t start, end;
	struct compile_unit *unit;
};

struct known_function {
	struct known_key {
		const void *origin;
		const struct compile_unit *inlined_in;
	} key;
	struct source_function function;
};

struct source {
	struct dwarf_file *file;
	bool no_lines;
	Dwarf_Aranges *aranges; /* NULL if there are none. */
	const char *gap; /* Why an address may be in no unit. NULL until @ranges are listed. */
	HASHMAP(struct unit_slot) units;
	VECTOR(struct unit_range) ranges; /* By start. */
	HASHMAP(struct known_function) functions;
	VECTOR(struct source_scope {
		struct source_function function;
		const char *call_file;
		uint64_t call_line;
	}) described; /* A scope's note is its position here, plus one. */
	struct pool strings;
	struct arena arena;
};

static const char *source__keep(struct source *source, const char *text)
{
	size_t length = min(strlen(text), (size_t)MAX_NAME_LENGTH);

	return pool__string(&source->strings, pool__add(&source->strings, text, length));
}

static const char *source__corrupt(struct source *source, const char *cause)
{
	struct error err;

	dwarf_file__corrupt(source->file, cause, &err);
	return source__keep(source, err.message);
}

static struct compile_unit *source__unit(struct source *source, Dwarf_CU *cu)
{
	struct unit_slot *slot = hashmap__findnew(&source->units, &cu);

	if (!slot->unit) {
		slot->unit = arena__alloc(&source->arena, sizeof(*slot->unit));
		dwarf_cu_die(cu, &slot->unit->die, NULL, NULL, NULL, NULL, NULL, NULL);
		slot->unit->tree = slot->unit->die;
	}
	return slot->unit;
}

static const struct scopes *source__scopes(struct source *source, struct compile_unit *unit)
{
	const char *fault;
	struct error err;
	uint8_t type = 0;
	Dwarf_Die split;

	if (unit->indexed)
		return &unit->scopes;
	unit->indexed = true;
	dwarf_cu_info(unit->die.cu, NULL, &type, NULL, NULL, NULL, NULL, NULL);
	if (type == DW_UT_skeleton) {
		if (dwarf_file__split_unit(source->file, &unit->die, &split, &err)) {
			unit->problem = source__keep(source, err.message);
			return &unit->scopes;
		}
		unit->tree = split;
		hashmap__findnew(&source->units, &split.cu)->unit = unit;
	}
	fault = scopes__load(&unit->scopes, &unit->tree);
	if (fault)
		unit->problem = source__corrupt(source, fault);
	return &unit->scopes;
}

/* Drops "." and "folder/..", so that a header has one path from wherever it was included. */
static void path__tidy(char *path)
{
	char *start = path + (*path == '/'), *end = start;
	size_t depth = 0;

	for (char *rest = start, *part; (part = strsep(&rest, "/"));) {
		bool up = !strcmp(part, "..");
		size_t len = strlen(part);

		if (up && depth) {
			end = memrchr(start, '/', end - start) ?: start;
			depth--;
		} else if (len && strcmp(part, ".") != 0) {
			if (end != start)
				*end++ = '/';
			end = (char *)memmove(end, part, len) + len;
			depth += !up;
		}
	}
	*end = '\0';
}

/* libdw has put the unit's folder before some of the names, but not before all. */
static const char *source__make_path(struct source *source, struct compile_unit *unit,
				     const char *name)
{
	const char *const *folders;
	AUTO_FREE char *path = NULL;
	size_t count;

	if (*name != '/' && !dwarf_getsrcdirs(unit->files, &folders, &count) && count &&
	    folders[0] && !(starts_with(name, folders[0]) && name[strlen(folders[0])] == '/'))
		path = xasprintf("%s/%s", folders[0], name);
	else
		path = xstrdup(name);
	path__tidy(path);
	return source__keep(source, path);
}

static const char *source__path(struct source *source, struct compile_unit *unit, size_t index)
{
	if (!unit->files && !dwarf_getsrcfiles(&unit->die, &unit->files, &unit->nr_files))
		unit->paths = (const char **)arena__alloc(&source->arena,
							  unit->nr_files * sizeof(*unit->paths));
	if (!unit->paths || index >= unit->nr_files)
		return NULL;
	if (!unit->paths[index])
		unit->paths[index] = source__make_path(
			source, unit, dwarf_filesrc(unit->files, index, NULL, NULL) ?: "");
	return unit->paths[index];
}

/* The index counts in the unit that holds the attribute, which need not be that of @die. */
static const char *source__file_of(struct source *source, Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute attribute;
	Dwarf_Word index;

	if (source->no_lines ||
	    dwarf_formudata(dwarf_attr_integrate(die, name, &attribute), &index))
		return NULL;
	return source__path(source, source__unit(source, attribute.cu), index);
}

static uint32_t die__line(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute attribute;
	Dwarf_Word line;

	return dwarf_formudata(dwarf_attr_integrate(die, name, &attribute), &line) ? 0 : line;
}

static void source__name_function(struct source *source, struct compile_unit *unit, Dwarf_Die *die,
				  struct source_function *function)
{
	Dwarf_Die declaration = die__declaration(die);
	struct compile_unit *home = source__unit(source, declaration.cu);
	const char *name = die__linkage_name(die);
	AUTO_FREE char *qualified =
		name ? NULL : die__qualified_name(&declaration, source__scopes(source, home));

	function->name = source__keep(source, name ?: qualified);
	if (die__is_external(die))
		return;
	/* After LTO only the declaring unit names the file; after dwz only the code's unit does. */
	name = dwarf_diename(&home->tree) ?: dwarf_diename(&unit->tree);
	function->unit = name ? source__keep(source, basename(name)) : NULL;
}

static struct source_function source__read_function(struct source *source, Dwarf_Die *die)
{
	return (struct source_function){ .file = source__file_of(source, die, DW_AT_decl_file),
					 .first_line = die__line(die, DW_AT_decl_line) };
}

static struct source_function source__inlined_function(struct source *source,
						       struct compile_unit *unit, Dwarf_Die *call)
{
	Dwarf_Die origin;
	Dwarf_Attribute link;
	struct known_function *known;

	if (!dwarf_formref_die(dwarf_attr(call, DW_AT_abstract_origin, &link), &origin))
		origin = *call;
	known = hashmap__findnew(&source->functions, &((struct known_key){ origin.addr, unit }));
	if (!known->function.name) {
		known->function = source__read_function(source, &origin);
		source__name_function(source, unit, &origin, &known->function);
	}
	return known->function;
}

static const char *source__alias(struct source *source, struct compile_unit *unit, Dwarf_Die *die)
{
	int language = dwarf_srclang(&unit->tree);
	struct source_function inlined = { 0 };

	if ((language == DW_LANG_C_plus_plus || language == DW_LANG_C_plus_plus_11 ||
	     language == DW_LANG_C_plus_plus_14) &&
	    !die__linkage_name(die))
		source__name_function(source, unit, die, &inlined);
	return inlined.name;
}

static const struct source_scope *source__describe(struct source *source, struct compile_unit *unit,
						   struct dwarf_scope *scope)
{
	Dwarf_Die *die = &scope->die;

	if (!scope->note) {
		struct source_scope *described = vector__push(&source->described, { 0 });

		scope->note = source->described.len;
		if (dwarf_tag(die) == DW_TAG_inlined_subroutine) {
			described->function = source__inlined_function(source, unit, die);
			described->call_file = source__file_of(source, die, DW_AT_call_file);
			described->call_line = die__line(die, DW_AT_call_line);
		} else {
			described->function = source__read_function(source, die);
			described->function.alias = source__alias(source, unit, die);
		}
	}
	return &source->described.items[scope->note - 1];
}

/* Line 0 is how a compiler says that code belongs to no one line. */
static void source__find_line(struct source *source, struct compile_unit *unit, uint64_t address,
			      struct dwarf_location *location)
{
	Dwarf_Lines *lines;
	Dwarf_Files *files;
	Dwarf_Line *row;
	size_t index;
	int line;

	if (dwarf_getsrclines(&unit->die, &lines, &index)) {
		unit->problem = unit->problem ?: source__corrupt(source, dwarf_errmsg(-1));
		return;
	}
	row = dwarf_getsrc_die(&unit->die, address);
	if (!row || dwarf_lineno(row, &line) || line <= 0 || dwarf_line_file(row, &files, &index))
		return;
	location->file = source__path(source, unit, index);
	location->line = line;
}

static int unit_range__cmp(const void *left, const void *right, void *unused)
{
	const struct unit_range *a = left, *b = right;

	/* Several units may claim a function that the linker kept once: it kept the first unit's
	 * copy. */
	return compare(a->start, b->start) ?: compare(b->unit->die.addr, a->unit->die.addr);
}

/* Takes the number of ranges off *@room. Returns NULL or a fault. */
static const char *source__add_ranges(struct source *source, Dwarf_Die *unit, uint64_t *room)
{
	Dwarf_Addr base, start, end;
	ptrdiff_t next = 0;

	if (!unit->addr)
		return "a unit is of an unknown kind";
	while ((next = dwarf_ranges(unit, next, &base, &start, &end)) > 0) {
		if (!*room)
			return "its units have too many ranges";
		--*room;
		if (is_linked_range(start, end))
			vector__push(&source->ranges,
				     { start, end, source__unit(source, unit->cu) });
	}
	return next || dwarf_tag(unit) == DW_TAG_invalid ? dwarf_errmsg(-1) : NULL;
}

/* Returns why an address may be in none of the units. */
static const char *source__list_units(struct source *source)
{
	/* Any number of units may point to one long list, but no real range takes under a byte. */
	uint64_t room = source->file->image->size;
	const char *fault = NULL;
	Dwarf_CU *cu = NULL;
	Dwarf_Die die;
	int status;

	while (!(status = dwarf_get_units(source->file->dwarf, cu, &cu, NULL, NULL, &die, NULL)))
		fault = source__add_ranges(source, &die, &room) ?: fault;
	vector__sort(&source->ranges, unit_range__cmp, NULL);
	if (fault || status < 0)
		return source__corrupt(source, fault ?: dwarf_errmsg(-1));
	return "that code has no debug information; build all of it with -g";
}

static struct compile_unit *source__indexed_unit_at(struct source *source, uint64_t address)
{
	Dwarf_Arange *range =
		source->aranges ? dwarf_getarange_addr(source->aranges, address) : NULL;
	Dwarf_Addr start;
	Dwarf_Word size;
	Dwarf_Off offset;
	Dwarf_Die die;

	if (!range || dwarf_getarangeinfo(range, &start, &size, &offset) ||
	    !is_linked_range(start, start + size) ||
	    !dwarf_offdie(source->file->dwarf, offset, &die))
		return NULL;
	return source__unit(source, die.cu);
}

/* .debug_aranges spares us a look at every unit, but clang leaves its units out of it. */
static struct compile_unit *source__unit_at(struct source *source, uint64_t address)
{
	struct compile_unit *unit = source__indexed_unit_at(source, address);
	size_t count;

	if (unit)
		return unit;
	if (!source->gap)
		source->gap = source__list_units(source);
	count = vector__count_up_to(&source->ranges, start, address);
	return count && address < source->ranges.items[count - 1].end ?
		       source->ranges.items[count - 1].unit :
		       NULL;
}

void source__read_unit(struct source *source, uint64_t address)
{
	struct compile_unit *unit = source__unit_at(source, address);
	struct dwarf_location ignored;

	if (!unit || unit->indexed)
		return;
	/* libdw needs twice the table's size while it reads it, so that goes first. */
	if (!source->no_lines)
		source__find_line(source, unit, address, &ignored);
	source__scopes(source, unit);
}

const char *source__find(struct source *source, uint64_t address, struct source_chain *chain)
{
	struct compile_unit *unit = source__unit_at(source, address);
	struct dwarf_location location = { 0 };

	chain->len = 0;
	if (!unit)
		return source->gap;

	const struct scopes *scopes = source__scopes(source, unit);

	if (!source->no_lines)
		source__find_line(source, unit, address, &location);
	for (struct dwarf_scope *scope = scopes__at(scopes, address); scope;
	     scope = scopes__parent(scopes, scope)) {
		const struct source_scope *described = source__describe(source, unit, scope);

		location.function = described->function;
		if (!location.function.name)
			break;
		vector__push(chain, location);
		location = (struct dwarf_location){ .file = described->call_file,
						    .line = described->call_line };
	}
	vector__push(chain, location);
	return unit->problem;
}

void source__list_unit(struct source *source, uint64_t address, struct source_chain *locations)
{
	struct compile_unit *unit = source__unit_at(source, address);
	struct source_chain chain = { 0 };
	Dwarf_Addr previous = 0;
	Dwarf_Lines *lines;
	size_t count;

	if (!unit || unit->listed || dwarf_getsrclines(&unit->die, &lines, &count))
		return;
	unit->listed = true;
	for (size_t i = 0; i < count; i++) {
		Dwarf_Line *row = dwarf_onesrcline(lines, i);
		Dwarf_Addr start;
		bool is_end;

		if (dwarf_lineaddr(row, &start) || dwarf_lineendsequence(row, &is_end) || is_end ||
		    start == previous)
			continue;
		previous = start;
		source__find(source, start, &chain);
		vector__append(locations, chain.items, chain.len);
	}
	vector__exit(&chain);
}

struct source *source__new(struct elf_image *image, const struct source_opts *opts,
			   struct error *err)
{
	struct dwarf_file *file = dwarf_file__new(opts->dsos, image, opts->symfs, err);
	struct source *source;

	if (!file)
		return NULL;
	source = xcalloc(1, sizeof(*source));
	source->file = file;
	source->no_lines = opts->no_lines;
	if (dwarf_getaranges(file->dwarf, &source->aranges, NULL)) {
		exit_if_out_of_memory(dwarf_errmsg(-1));
		source->aranges = NULL;
	}
	return source;
}

void source__delete(struct source *source)
{
	if (!source)
		return;
	vector__for_each(&source->units, slot)
		if (slot->key == slot->unit->die.cu)
			scopes__exit(&slot->unit->scopes);
	hashmap__exit(&source->units);
	hashmap__exit(&source->functions);
	vector__exit(&source->ranges);
	vector__exit(&source->described);
	pool__exit(&source->strings);
	arena__exit(&source->arena);
	dwarf_file__delete(source->file);
	free(source);
}
