// SPDX-License-Identifier: GPL-2.0
#include "symbol/kernel/kernel.h"

#include "symbol/find/host.h"
#include "symbol/find/search.h"
#include "symbol/kernel/kallsyms.h"

#define RUNNING_KALLSYMS "/proc/kallsyms"

struct kernel_search {
	struct dsos *dsos;
	const struct object *object;
	const struct perf_env *env;
	const struct symbol_opts *opts;
	struct kernel_symbols *found;
	struct error *err;
};

static bool has_anchor(const struct object *kernel)
{
	return kernel->anchor && kernel->address;
}

static int fit_kernel(const struct kernel_search *search, struct kernel_symbols symbols,
		      const struct kernel_anchors *anchors, const char *path)
{
	const struct object *kernel = search->object;

	if (has_anchor(kernel)) {
		uint64_t listed = kernel_anchors__find(anchors, kernel->anchor);

		if (!listed)
			return error__set(search->err, -ENODATA,
					  "%s lacks %s, which tells where the kernel was loaded",
					  path, kernel->anchor);
		symbols.bias = listed - kernel->address;
	}
	*search->found = symbols;
	return 0;
}

/* A module at another address was loaded anew, and need not be the same build. */
static int fit_module(const struct kernel_search *search, const struct kallsyms *list,
		      const char *path, bool may_have_moved)
{
	const struct object *object = search->object;
	const struct kallsyms_module *module = kallsyms__module(list, object->name);
	uint64_t distance;

	if (!module)
		return error__set(search->err, -ENODATA, "%s lacks %s", path, object->name);
	distance = module->address - page_of(object->address);
	if (distance && !may_have_moved)
		return error__set(search->err, -EADDRNOTAVAIL,
				  "%s has %s at another address than was recorded", path,
				  object->name);
	*search->found = (struct kernel_symbols){ .symtab = &module->symtab,
						  .bias = object->address + distance };
	return 0;
}

static int try_list(const struct kernel_search *search, const char *path, bool may_have_moved)
{
	const struct kallsyms *list;
	int ret = dsos__kallsyms(search->dsos, path, search->opts->kallsyms, &list, search->err);

	if (ret)
		return ret;
	return search->object->kind == OBJECT_KERNEL ?
		       fit_kernel(search, (struct kernel_symbols){ .symtab = &list->kernel },
				  &list->anchors, path) :
		       fit_module(search, list, path, may_have_moved);
}

/*
 * perf record copies the list once for each kernel, so the copy may be of another boot. It goes
 * first all the same: the kernel takes tens of milliseconds to print its list.
 */
static bool try_copy(const struct kernel_search *search, const struct build_id *id,
		     const char *file)
{
	AUTO_FREE char *path = build_id_cache__path(search->opts, id, file);
	SCOPED(kallsyms_copy) copy = NULL;
	uint64_t listed;

	if (search->object->kind == OBJECT_MODULE)
		return !try_list(search, path, false);
	copy = kallsyms_copy__open(path);
	listed = copy ? kallsyms_copy__anchor(copy, search->object->anchor) : 0;
	if (listed)
		*search->found =
			(struct kernel_symbols){ .copy = steal(copy),
						 .bias = listed - search->object->address };
	return listed;
}

static bool try_cache(const struct kernel_search *search, const struct build_id *kernel)
{
	return kernel->size &&
	       (try_copy(search, kernel, "/kallsyms") || try_copy(search, kernel, ""));
}

static int not_running(const struct kernel_search *search)
{
	return error__set(search->err, -ESTALE, "the recorded %s is not %sthe running one",
			  search->object->kind == OBJECT_KERNEL ? "kernel" : "module",
			  search->object->build_id.size ? "" : "known to be ");
}

static int find_kernel(const struct kernel_search *search)
{
	const struct build_id *recorded = &search->object->build_id;
	struct build_id running = host__kernel_build_id();
	bool is_running =
		recorded->size ? build_id__equal(recorded, &running) : host__made(search->env);

	if (has_anchor(search->object) && try_cache(search, is_running ? &running : recorded))
		return 0;
	if (!is_running)
		return not_running(search);
	if (!has_anchor(search->object) && !host__was_up_at(&search->env->written))
		return error__set(search->err, -ESTALE,
				  "the recording does not say where the kernel was loaded");
	return try_list(search, RUNNING_KALLSYMS, false);
}

static int find_module(const struct kernel_search *search)
{
	const struct object *module = search->object;
	const char *bare = module->name + strspn(module->name, "[");
	AUTO_FREE char *name = xstrndup(bare, strcspn(bare, "]"));
	struct build_id loaded = host__module_build_id(name), kernel = host__kernel_build_id();
	bool verified = module->build_id.size && build_id__equal(&module->build_id, &loaded);

	if (!verified && (module->build_id.size || !host__made(search->env)))
		return not_running(search);
	if (try_cache(search, &kernel))
		return 0;
	return try_list(search, RUNNING_KALLSYMS, verified || search->opts->modules);
}

static int find_list(const struct kernel_search *search)
{
	if (search->opts->kallsyms)
		return try_list(search, search->opts->kallsyms, search->opts->modules);
	return search->object->kind == OBJECT_KERNEL ? find_kernel(search) : find_module(search);
}

static int find_binary(const struct kernel_search *search)
{
	const struct object *object = search->object;
	CLEANUP(binary__exit) struct binary files = { 0 };
	struct kernel_symbols symbols = { 0 };
	const struct elf_image *image;
	int ret =
		search_binary(&files, WANT_SYMBOLS, object, search->env, search->opts, search->err);

	if (!ret)
		ret = dsos__binary(search->dsos, &files, &symbols.binary, search->err);
	if (ret)
		return ret;
	image = symbols.binary->image;
	if (!symbols.binary->functions.entries.len)
		return error__set(search->err, -ENODATA, "%s has no symbol table", image->path);
	if (object->kind == OBJECT_KERNEL)
		return fit_kernel(search, symbols, &symbols.binary->anchors, image->path);
	*search->found = symbols;
	return 0;
}

/* The user's choice goes first, or else the list, which is quicker. Its error is the one reported.
 */
int kernel_symbols__find(struct kernel_symbols *symbols, struct dsos *dsos,
			 const struct object *object, const struct perf_env *env,
			 const struct symbol_opts *opts, struct error *err)
{
	const struct kernel_search search = { dsos, object, env, opts, symbols, err };
	struct kernel_search fallback = search;
	bool is_kernel = object->kind == OBJECT_KERNEL;
	struct error ignored;
	int ret;

	fallback.err = &ignored;
	if (is_kernel && opts->vmlinux) {
		ret = find_binary(&search);
		return ret && find_list(&fallback) ? ret : 0;
	}
	ret = find_list(&search);
	if (!ret || (is_kernel && !has_anchor(object)))
		return ret;
	return find_binary(&fallback) ? ret : 0;
}
