// SPDX-License-Identifier: GPL-2.0
#include "symbol/dso.h"

#include <sys/stat.h>
#include <unistd.h>

#include "symbol/find/jit-search.h"
#include "symbol/find/search.h"
#include "symbol/jit/jit-map.h"
#include "symbol/jit/jitdump.h"
#include "symbol/kernel/kernel.h"

/*
 * Most libraries name only what they export, and a stray sample elsewhere in one is normal. It
 * takes this many addresses without a name to earn a warning.
 */
enum { MANY_MISSES = 16 };

/* Names come from a binary, a jitdump, or a list whose addresses are offsets plus @bias. */
struct dso {
	struct dsos *dsos;
	const struct object *object;
	const struct perf_env *env;
	const struct symbol_opts *opts;
	const struct binary *binary;
	const struct jitdump *jitdump;
	const struct symtab *symtab;
	struct kallsyms_copy *kallsyms;
	struct jit_map stored_map; /* If the recording itself holds the map. */
	uint64_t bias;
	const struct symtab *extents; /* Read when the first address has no symbol. */
	size_t nr_misses;
	char *problem;
};

static int check_path(const char *option, const char *path, bool is_folder, struct error *err)
{
	struct stat status;

	if (!path)
		return 0;
	if (!stat(path, &status) && !access(path, is_folder ? X_OK : R_OK)) {
		if (S_ISDIR(status.st_mode) == is_folder)
			return 0;
		errno = is_folder ? ENOTDIR : EISDIR;
	}
	return error__set(err, -EINVAL, "%s %s: %m", option, path);
}

int symbol_opts__check(const struct symbol_opts *opts, struct error *err)
{
	if (check_path("--symfs", opts->symfs, true, err) ||
	    check_path("--kallsyms", opts->kallsyms, false, err))
		return -EINVAL;
	return check_path("--vmlinux", opts->vmlinux, false, err);
}

static const char *binary_remedy(const struct object *object, int fault)
{
	if (object->kind == OBJECT_VDSO)
		return "unpack the recording's 'perf archive' into ~/.debug";
	switch (fault) {
	case -ETXTBSY:
		return "record with --buildid-mmap and keep the binary, which perf 6.1 then does not "
		       "cache; or add --trust-binaries if the code is the same";
	case -EBADMSG:
		return "try again once it is built or installed in full";
	case -ESTALE:
		return "name the recorded build with --symbol-path, or add --trust-binaries if the code is the same";
	default:
		return "name the recorded build with --symbol-path or --symfs, or unpack the recording's 'perf archive' into ~/.debug";
	}
}

static void dso__load_binary(struct dso *dso)
{
	CLEANUP(binary__exit) struct binary found = { 0 };
	struct error err;
	int ret = search_binary(&found, WANT_SYMBOLS, dso->object, dso->env, dso->opts, &err);

	if (!ret)
		ret = dsos__binary(dso->dsos, &found, &dso->binary, &err);
	if (ret)
		dso->problem = xasprintf("%s; %s", err.message, binary_remedy(dso->object, ret));
}

static const char *kernel_remedy(int fault)
{
	switch (fault) {
	case -EPERM:
		return "the kernel hides them from this user, so copy /proc/kallsyms as root and name the copy with --kallsyms";
	case -EADDRNOTAVAIL:
		return "if the running kernel is the same build, add --modules";
	default:
		return "copy /proc/kallsyms where the recording was made and name the copy with --kallsyms, or that build's vmlinux with -k or its modules with --symbol-path";
	}
}

static void dso__load_kernel(struct dso *dso)
{
	struct kernel_symbols symbols = { 0 };
	struct error err;
	int ret = kernel_symbols__find(&symbols, dso->dsos, dso->object, dso->env, dso->opts, &err);

	if (ret)
		dso->problem = xasprintf("%s; %s", err.message, kernel_remedy(ret));
	dso->binary = symbols.binary;
	dso->symtab = symbols.symtab;
	dso->kallsyms = symbols.copy;
	dso->bias = symbols.bias;
}

static const char *jit_map_remedy(int fault)
{
	if (fault == -ESTALE)
		return "copy each map with cp -p as soon as its run ends and name its folder with --symfs DIR,flat, or add --trust-binaries if it is the right one";
	return "have the runtime write that map (node --perf-basic-prof, java -XX:+DumpPerfMapAtExit), or name its folder with --symbol-path";
}

static int dso__load_stored_map(struct dso *dso, struct cursor text, struct error *err)
{
	CLEANUP(lines__exit)
	struct lines lines = { .file = allocated(fmemopen((void *)text.data, text.size, "r")),
			       .path = dso->object->path };

	return jit_map__load(&dso->stored_map, &lines, err);
}

static void dso__load_jit_map(struct dso *dso)
{
	struct cursor stored = stored_maps__find(&dso->env->jit_maps, dso->object->process.pid);
	const struct jit_map *map = &dso->stored_map;
	AUTO_FREE char *path = NULL;
	struct error err;
	int ret;

	if (stored.size) {
		ret = dso__load_stored_map(dso, stored, &err);
	} else {
		ret = search_jit_map(&path, dso->object, dso->env, dso->opts, &err);
		ret = ret ?: dsos__jit_map(dso->dsos, path, &map, &err);
	}
	if (!ret)
		dso->symtab = &map->symtab;
	else if (dso->object->jitdump_gap)
		dso->problem = xstrdup(dso->object->jitdump_gap);
	else
		dso->problem = xasprintf("%s; %s", err.message, jit_map_remedy(ret));
}

static const char *jitdump_remedy(int fault)
{
	switch (fault) {
	case -ESTALE:
		return "copy each dump beside its recording with cp -p as soon as its run ends, or add --trust-binaries if it is the right one";
	case -EBADMSG:
		return "record again, and let the process end by itself";
	default:
		return "put that dump beside the recording, or name its folder with --symbol-path";
	}
}

static void dso__load_jitdump(struct dso *dso)
{
	AUTO_FREE char *path = NULL;
	struct error err;
	int ret = search_jit_map(&path, dso->object, dso->env, dso->opts, &err);

	ret = ret ?: dsos__jitdump(dso->dsos, path, &dso->jitdump, &err);
	if (ret)
		dso->problem = xasprintf("%s; %s", err.message, jitdump_remedy(ret));
}

struct dso *dso__new(struct dsos *dsos, const struct object *object, const struct perf_env *env,
		     const struct symbol_opts *opts)
{
	struct dso *dso = xcalloc(1, sizeof(*dso));

	*dso = (struct dso){ .dsos = dsos, .object = object, .env = env, .opts = opts };
	switch (object->kind) {
	case OBJECT_FILE:
	case OBJECT_VDSO:
		dso__load_binary(dso);
		break;
	case OBJECT_KERNEL:
	case OBJECT_MODULE:
		dso__load_kernel(dso);
		break;
	case OBJECT_JIT:
		if (is_jitdump(object->path))
			dso__load_jitdump(dso);
		else
			dso__load_jit_map(dso);
		break;
	case OBJECT_KSYMBOL:
	case OBJECT_MEMORY:
	case OBJECT_UNKNOWN:
		break;
	}
	return dso;
}

void dso__delete(struct dso *dso)
{
	if (!dso)
		return;
	kallsyms_copy__delete(dso->kallsyms);
	jit_map__exit(&dso->stored_map);
	free(dso->problem);
	free(dso);
}

static bool dso__is_kernel_code(const struct dso *dso)
{
	return dso->object->kind == OBJECT_KERNEL || dso->object->kind == OBJECT_MODULE;
}

static void dso__note_miss(struct dso *dso)
{
	const struct binary *binary = dso->binary;
	bool has_exports = binary->functions.entries.len;

	if (++dso->nr_misses != (has_exports ? MANY_MISSES : 1) ||
	    search_goal__is_met(WANT_SYMBOLS, binary->debug ?: binary->image))
		return;
	dso->problem = xasprintf(
		"%s %s; install its debug symbols, or name a copy that is not stripped with --symbol-path",
		dso->object->path,
		has_exports ? "names only what it exports" : "has no symbol table");
}

static const struct symtab_entry *dso__find_in_binary(struct dso *dso, uint64_t address)
{
	static const struct symtab none;
	const struct symtab_entry *entry = binary__find(dso->binary, address);

	if (entry || dso__is_kernel_code(dso))
		return entry;
	dso__note_miss(dso);
	if (!dso->extents) {
		SCOPED(elf_image) code = dso__open_code(dso);

		dso->extents = code ? dsos__extents(dso->dsos, code) : &none;
	}
	return symtab__find(dso->extents, address);
}

static bool jitdump__find_symbol(const struct jitdump *dump, uint64_t offset, struct symbol *symbol)
{
	const struct jit_function *function = jitdump__function(dump, offset);

	if (function)
		*symbol = (struct symbol){ function->name, .start = function->offset,
					   .size = function->size };
	return function;
}

bool dso__find_symbol(struct dso *dso, uint64_t offset, struct symbol *symbol)
{
	const struct symtab_entry *entry = NULL;
	uint64_t address = offset + dso->bias;

	if (dso->object->kind == OBJECT_KSYMBOL) {
		*symbol = (struct symbol){ .name = dso->object->name, .size = UINT64_MAX };
		return true;
	}
	if (dso->jitdump)
		return jitdump__find_symbol(dso->jitdump, offset, symbol);
	if (dso->symtab)
		entry = symtab__find(dso->symtab, address);
	else if (dso->kallsyms)
		entry = kallsyms_copy__find(dso->kallsyms, address);
	else if (dso__address(dso, offset, &address))
		entry = dso__find_in_binary(dso, address);
	if (!entry)
		return false;
	*symbol = (struct symbol){
		.name = entry->name,
		.unit = entry->unit ? dso->binary->units.items[entry->unit - 1] : NULL,
		.start = offset - (address - entry->start),
		.size = entry->size,
	};
	return true;
}

bool dso__lists_code_in(const struct dso *dso, uint64_t start, uint64_t end)
{
	if (!dso->symtab)
		return false;

	size_t count = vector__count_up_to(&dso->symtab->entries, start, end - 1);

	return (count && dso->symtab->entries.items[count - 1].start >= start) ||
	       symtab__find(dso->symtab, start);
}

const char *dso__problem(const struct dso *dso)
{
	return dso->problem;
}

const struct jitdump *dso__jitdump(const struct dso *dso)
{
	return dso->jitdump;
}

const struct binary *dso__binary(const struct dso *dso)
{
	return dso->binary;
}

bool dso__address(const struct dso *dso, uint64_t offset, uint64_t *address)
{
	if (!dso->binary)
		return false;
	if (!dso__is_kernel_code(dso))
		return elf_image__address(dso->binary->image, offset, address);
	*address = offset + dso->bias;
	return true;
}

static struct elf_image *dso__open(struct dso *dso, enum search_goal goal)
{
	CLEANUP(binary__exit) struct binary found = { 0 };
	struct error ignored;

	if (!dso->binary || search_binary(&found, goal, dso->object, dso->env, dso->opts, &ignored))
		return NULL;
	return search_goal__is_met(goal, found.image) ? steal(found.image) : steal(found.debug);
}

struct elf_image *dso__open_code(struct dso *dso)
{
	return dso__open(dso, WANT_CODE);
}

struct elf_image *dso__open_dwarf(struct dso *dso)
{
	/* A module's DWARF means nothing until it is relocated. */
	return dso->object->kind == OBJECT_MODULE ? NULL : dso__open(dso, WANT_DWARF);
}
