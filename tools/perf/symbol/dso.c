// SPDX-License-Identifier: GPL-2.0
#include "symbol/dso.h"

#include <sys/stat.h>
#include <unistd.h>

#include "symbol/dsos.h"
#include "symbol/kernel.h"
#include "symbol/search.h"

/* Names come from a binary, or from a list whose addresses are offsets plus @bias. */
struct dso {
	const struct object *object;
	const struct perf_env *env;
	const struct symbol_opts *opts;
	const struct binary *binary;
	const struct symtab *symtab;
	struct kallsyms_copy *kallsyms;
	uint64_t bias;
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
	return check_path("--symfs", opts->symfs, true, err) ?:
		       check_path("--kallsyms", opts->kallsyms, false, err);
}

static void dso__load_binary(struct dso *dso, struct dsos *dsos, const struct perf_env *env,
			     const struct symbol_opts *opts)
{
	CLEANUP(binary__exit) struct binary found = { 0 };
	struct error err;

	if (search_binary(&found, WANT_SYMBOLS, dso->object, env, opts, &err)) {
		dso->problem = xasprintf(
			"%s; %s", err.message,
			dso->object->kind == OBJECT_VDSO ?
				"unpack the recording's 'perf archive' into ~/.debug" :
				"put the recorded build under a folder and name that with --symfs, or unpack the recording's 'perf archive' into ~/.debug");
		return;
	}
	dso->binary = dsos__binary(dsos, &found);
	if (!dso->binary->functions.entries.len)
		dso->problem = xasprintf(
			"%s has no symbol table; install its debug symbols, or record a build that is not stripped",
			dso->object->path);
}

static const char *kernel_remedy(int fault)
{
	switch (fault) {
	case -EPERM:
		return "the kernel hides them from this user, so copy /proc/kallsyms as root and name the copy with --kallsyms";
	case -EADDRNOTAVAIL:
		return "add -m if it is the same build";
	default:
		return "copy /proc/kallsyms where the recording was made and name the copy with --kallsyms";
	}
}

static void dso__load_kernel(struct dso *dso, struct dsos *dsos, const struct perf_env *env,
			     const struct symbol_opts *opts)
{
	struct kernel_symbols symbols = { 0 };
	struct error err;
	int ret = kernel_symbols__find(&symbols, dsos, dso->object, env, opts, &err);

	if (ret)
		dso->problem = xasprintf("%s; %s", err.message, kernel_remedy(ret));
	dso->symtab = symbols.symtab;
	dso->kallsyms = symbols.copy;
	dso->bias = symbols.bias;
}

static void dso__load_jit_map(struct dso *dso, struct dsos *dsos, const struct symbol_opts *opts)
{
	AUTO_FREE char *path = xasprintf("%s%s", opts->symfs ?: "", dso->object->path);
	const struct jit_map *map;
	struct error err;

	/* perf does not apply --symfs to these, so they may be in either place. */
	if (dsos__jit_map(dsos, path, &map, &err) == -ENOENT && opts->symfs)
		dsos__jit_map(dsos, dso->object->path, &map, &err);
	if (map)
		dso->symtab = &map->symtab;
	else
		dso->problem = xasprintf(
			"%s; have the runtime write that map (node --perf-basic-prof, java -XX:+DumpPerfMapAtExit)",
			err.message);
}

struct dso *dso__new(struct dsos *dsos, const struct object *object, const struct perf_env *env,
		     const struct symbol_opts *opts)
{
	struct dso *dso = xcalloc(1, sizeof(*dso));

	*dso = (struct dso){ .object = object, .env = env, .opts = opts };
	switch (object->kind) {
	case OBJECT_FILE:
	case OBJECT_VDSO:
		dso__load_binary(dso, dsos, env, opts);
		break;
	case OBJECT_KERNEL:
	case OBJECT_MODULE:
		dso__load_kernel(dso, dsos, env, opts);
		break;
	case OBJECT_JIT:
		dso__load_jit_map(dso, dsos, opts);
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
	free(dso->problem);
	free(dso);
}

bool dso__find_symbol(struct dso *dso, uint64_t offset, struct symbol *symbol)
{
	const struct symtab_entry *entry = NULL;
	uint64_t address = offset + dso->bias;

	if (dso->object->kind == OBJECT_KSYMBOL) {
		*symbol = (struct symbol){ .name = dso->object->name, .size = UINT64_MAX };
		return true;
	}
	if (dso->symtab)
		entry = symtab__find(dso->symtab, address);
	else if (dso->kallsyms)
		entry = kallsyms_copy__find(dso->kallsyms, address);
	else if (dso__address(dso, offset, &address))
		entry = binary__find(dso->binary, address);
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

const char *dso__problem(const struct dso *dso)
{
	return dso->problem;
}

bool dso__address(const struct dso *dso, uint64_t offset, uint64_t *address)
{
	return dso->binary && elf_image__address(dso->binary->image, offset, address);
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
	return dso__open(dso, WANT_DWARF);
}
