// SPDX-License-Identifier: GPL-2.0
#include "symbol/find/search.h"

#include <elfutils/libdwelf.h>

#include "lib/same-file.h"
#include "symbol/elf/packed-elf.h"
#include "symbol/find/debuginfod.h"
#include "symbol/find/host.h"
#include "symbol/find/trust.h"

#define DEBUG_ROOT "/usr/lib/debug"

struct file_search {
	enum search_goal goal;
	const struct object *object;
	const struct perf_env *env;
	const struct symbol_opts *opts;
	struct build_id wanted; /* As recorded, or else that of a file that is trusted without. */
	struct binary *found;
};

static char *path_by_build_id(const char *root, const char *folder, const struct build_id *id,
			      const char *suffix)
{
	char text[BUILD_ID_TEXT_SIZE] = "";

	build_id__format(id, text);
	return xasprintf("%s%s/.build-id/%.2s/%s%s", root, folder, text, text + 2, suffix);
}

char *symfs__path(const struct symbol_opts *opts, const char *recorded)
{
	if (opts->symfs_is_flat)
		return xasprintf("%s/%s", opts->symfs, basename(recorded));
	return xasprintf("%s%s", opts->symfs ?: "", recorded);
}

char *build_id_cache__path(const struct symbol_opts *opts, const struct build_id *id,
			   const char *file)
{
	const char *folder = opts->buildid_dir ?: getenv("PERF_BUILDID_DIR");

	/* As in perf, --symfs brings its own cache. */
	if (opts->symfs && !opts->buildid_dir)
		return path_by_build_id(opts->symfs, "/.debug", id, file);
	if (folder && *folder)
		return path_by_build_id(folder, "", id, file);
	return path_by_build_id(getenv("HOME") ?: ".", "/.debug", id, file);
}

char *debug_root__path(const char *symfs, const struct build_id *id, const char *suffix)
{
	return path_by_build_id(symfs ?: "", DEBUG_ROOT, id, suffix);
}

static char *in_cache(const struct file_search *search, const char *suffix)
{
	return build_id_cache__path(search->opts, &search->wanted, suffix);
}

static char *in_debug_root_by_id(const struct file_search *search, const char *suffix)
{
	return debug_root__path(search->opts->symfs, &search->wanted, suffix);
}

static char *in_debug_root_by_path(const struct file_search *search, const char *suffix)
{
	return xasprintf("%s" DEBUG_ROOT "%s%s", search->opts->symfs ?: "", search->object->path,
			 suffix);
}

static char *kernel_by_release(const struct file_search *search, const char *folder)
{
	if (search->object->kind != OBJECT_KERNEL || !search->env->os_release)
		return NULL;
	return xasprintf("%s%s/vmlinux-%s", search->opts->symfs ?: "", folder,
			 search->env->os_release);
}

/* Where to look for a build-id, in this order. */
static const struct debug_file_path {
	char *(*path)(const struct file_search *search, const char *suffix);
	const char *suffix;
} debug_file_paths[] = {
	{ in_cache, "/elf" },
	{ in_cache, "/vdso" },
	{ in_cache, "" }, /* Before perf 4.8 an entry was the file itself. */
	{ in_cache, "/debug" },
	{ in_debug_root_by_id, "" },
	{ in_debug_root_by_id, ".debug" },
	{ in_debug_root_by_path, ".debug" },
	{ in_debug_root_by_path, "" },
	{ kernel_by_release, DEBUG_ROOT "/boot" },
	{ kernel_by_release, "/boot" },
};

bool search_goal__is_met(enum search_goal goal, const struct elf_image *image)
{
	if (goal == WANT_DWARF)
		return elf_image__debug_section(image, "info");
	return goal == WANT_CODE || elf_image__section_of_type(image, SHT_SYMTAB);
}

static bool file_search__is_done(const struct file_search *search)
{
	return search->found->image &&
	       (search->found->debug || search_goal__is_met(search->goal, search->found->image));
}

/* Takes over @image, and keeps it if it has what is still missing. */
static void file_search__offer(struct file_search *search, struct elf_image *image)
{
	struct binary *found = search->found;

	if (!found->image && elf_image__has_code(image))
		found->image = image;
	else if (!found->debug && search_goal__is_met(search->goal, image))
		found->debug = image;
	else
		elf_image__delete(image);
}

/* Offers @image as the mapped file on other grounds than the recorded build-id. */
static void file_search__adopt(struct file_search *search, struct elf_image *image)
{
	search->wanted = image->build_id;
	file_search__offer(search, image);
}

static int file_search__try_file(struct file_search *search, const char *path, struct error *err)
{
	SCOPED(elf_image) image = NULL;
	int ret = packed_elf__open(&image, path, err);

	if (!ret)
		ret = search->wanted.size ?
			      trust__by_build_id(image, &search->wanted, err) :
			      trust__by_status(image, search->object, search->env, err);
	if (!ret)
		file_search__adopt(search, steal(image));
	return ret;
}

/* For a path where the file need not be. Accepts NULL. */
static void file_search__try(struct file_search *search, const char *path)
{
	struct error ignored;

	if (path && !file_search__is_done(search))
		file_search__try_file(search, path, &ignored);
}

static void file_search__try_each(struct file_search *search, const struct strlist *paths)
{
	vector__for_each(paths, path)
		file_search__try(search, *path);
}

static int file_search__try_own_vdso(struct file_search *search, struct error *err)
{
	SCOPED(elf_image) vdso = host__vdso();

	/* A 32-bit process has another vdso, under another name. */
	if (vdso && !search->wanted.size && host__made(search->env) &&
	    !strcmp(search->object->name, "[vdso]"))
		search->wanted = vdso->build_id;
	if (!vdso || !search->wanted.size || !build_id__equal(&vdso->build_id, &search->wanted))
		return error__set(err, -ESTALE,
				  "the recorded vdso is not known to be this kernel's");
	file_search__offer(search, steal(vdso));
	return 0;
}

static const struct strlist *file_search__namesakes(const struct file_search *search,
						    const char *path)
{
	return symbol_path__by_name(search->opts->symbol_path, basename(path));
}

/* The one file in --symbol-path that has the recorded name. NULL if the choice is ambiguous. */
static const char *file_search__namesake(const struct file_search *search, const char *recorded)
{
	const struct strlist *paths = file_search__namesakes(search, search->object->path);
	const char *only = NULL;

	vector__for_each(paths, path) {
		if (same_file(*path, recorded))
			continue;
		if (only)
			return NULL;
		only = *path;
	}
	return only;
}

static void file_search__by_build_id(struct file_search *search)
{
	if (!search->wanted.size)
		return;
	for (size_t i = 0; i < ARRAY_SIZE(debug_file_paths) && !file_search__is_done(search); i++) {
		AUTO_FREE char *path = debug_file_paths[i].path(search, debug_file_paths[i].suffix);

		file_search__try(search, path);
	}
	if (file_search__is_done(search))
		return;
	file_search__try_each(search,
			      symbol_path__by_build_id(search->opts->symbol_path, &search->wanted));
	/* The index does not unpack modules to see their build-ids. */
	file_search__try_each(search, file_search__namesakes(search, search->object->path));
}

static void file_search__ask_debuginfod(struct file_search *search, enum debuginfod_file file)
{
	AUTO_FREE char *path =
		search->wanted.size ? debuginfod__fetch(file, &search->wanted) : NULL;

	file_search__try(search, path);
}

static void file_search__try_debug_link(struct file_search *search, const char *path, uint32_t crc)
{
	SCOPED(elf_image) debug = NULL;
	struct error ignored;

	if (!file_search__is_done(search) && !elf_image__open(&debug, path, &ignored) &&
	    trust__debug_link(debug, search->found->image, crc))
		file_search__offer(search, steal(debug));
}

static void file_search__by_debug_link(struct file_search *search)
{
	const char *root = search->opts->symfs ?: "", *recorded = search->object->path;
	int folder_len = (int)(basename(recorded) - recorded);
	CLEANUP(strlist__exit) struct strlist paths = { 0 };
	const struct strlist *listed;
	GElf_Word crc;
	const char *name = dwelf_elf_gnu_debuglink(search->found->image->elf, &crc);

	if (!name)
		return;
	if (search->opts->symfs_is_flat)
		vector__push(&paths, symfs__path(search->opts, name));
	strlist__printf(&paths, "%s%.*s%s", root, folder_len, recorded, name);
	strlist__printf(&paths, "%s%.*s.debug/%s", root, folder_len, recorded, name);
	strlist__printf(&paths, "%s" DEBUG_ROOT "%.*s%s", root, folder_len, recorded, name);
	vector__for_each(&paths, path)
		file_search__try_debug_link(search, *path, crc);
	if (file_search__is_done(search))
		return;
	listed = file_search__namesakes(search, name);
	vector__for_each(listed, path)
		file_search__try_debug_link(search, *path, crc);
}

static void file_search__for_debug_file(struct file_search *search)
{
	struct elf_image *mini;

	if (!file_search__is_done(search))
		file_search__by_debug_link(search);
	if (!file_search__is_done(search) && search->goal == WANT_SYMBOLS &&
	    (mini = packed_elf__mini_debug_info(search->found->image)))
		file_search__offer(search, mini);
	if (!file_search__is_done(search))
		file_search__ask_debuginfod(search, DEBUGINFOD_DEBUGINFO);
}

/* --trust-binaries: when the recorded build is nowhere, another of its name will do. */
static void file_search__settle(struct file_search *search, const char *recorded)
{
	struct elf_image *image;
	struct error ignored;

	if (packed_elf__open(&image, file_search__namesake(search, recorded) ?: recorded, &ignored))
		return;
	elf_image__delete(steal(search->found->debug));
	file_search__adopt(search, image);
	file_search__by_build_id(search);
}

/* perf links a file into its cache rather than copy it, so writing over the file spoils both. */
static void file_search__blame_cache(const struct file_search *search, struct error *err)
{
	AUTO_FREE char *path = in_cache(search, "/elf"), *cause = xstrdup(err->message);
	SCOPED(elf_image) image = NULL;
	struct error ignored;

	if (search->wanted.size && !elf_image__open(&image, path, &ignored) &&
	    trust__by_build_id(image, &search->wanted, &ignored))
		error__printf(err, "%s, and the copy in perf's build-id cache has been overwritten",
			      cause);
}

static char *file_search__recorded_path(const struct file_search *search)
{
	if (search->object->kind == OBJECT_KERNEL && search->opts->vmlinux)
		return xstrdup(search->opts->vmlinux);
	return symfs__path(search->opts, search->object->path);
}

/* Takes the file at @path only if it is the very one that was mapped, whatever its build-id. */
static void file_search__try_by_device(struct file_search *search, const char *path)
{
	const struct object *object = search->object;
	uint64_t written = nanoseconds(&search->env->written);
	SCOPED(elf_image) image = NULL;
	struct error ignored;

	if (!search->found->image && !elf_image__open(&image, path, &ignored) &&
	    image->id.device == object->device && image->id.inode == object->inode &&
	    (!written || image->id.modified <= written))
		file_search__adopt(search, steal(image));
}

/* For a path that led to several files, of which the header's build-id describes only one. */
static int file_search__among_devices(struct file_search *search, const char *recorded,
				      struct error *err)
{
	const struct object *object = search->object;
	AUTO_FREE char *inner = xasprintf("/proc/%d/root%s", object->process.pid, object->path);
	SCOPED(elf_image) other = NULL;
	struct live_process live;

	file_search__try_by_device(search, recorded);
	if (host__still_runs(&live, object, search->env))
		file_search__try_by_device(search, inner);
	if (search->found->image)
		return 0;
	/* The build-id may be this file's, unless it is that of the other one that is here. */
	if (search->wanted.size && (elf_image__open(&other, recorded, err) ||
				    !build_id__equal(&other->build_id, &search->wanted)))
		return 0;
	return error__set(
		err, -ETXTBSY,
		"%s was mapped from several devices, as in containers, and the recording does not say which build this one was",
		object->path);
}

int search_binary(struct binary *binary, enum search_goal goal, const struct object *object,
		  const struct perf_env *env, const struct symbol_opts *opts, struct error *err)
{
	struct file_search search = { goal, object, env, opts, object->build_id, binary };
	AUTO_FREE char *recorded = file_search__recorded_path(&search);
	int ret = opts->trust_binaries ? 0 : trust__recorded_build_id(object, env, err);

	if (object->shares_path && !opts->trust_binaries)
		ret = file_search__among_devices(&search, recorded, err);
	if (ret)
		return ret;
	if (object->kind == OBJECT_VDSO)
		ret = file_search__try_own_vdso(&search, err);
	else if (!binary->image)
		ret = file_search__try_file(&search, recorded, err);
	if (ret && !search.wanted.size)
		file_search__try(&search, file_search__namesake(&search, recorded));
	file_search__by_build_id(&search);
	if (!binary->image)
		file_search__ask_debuginfod(&search, DEBUGINFOD_EXECUTABLE);
	if (!binary->image && opts->trust_binaries)
		file_search__settle(&search, recorded);
	if (binary->image) {
		file_search__for_debug_file(&search);
		return 0;
	}
	if (!ret)
		return error__set(err, -ENOEXEC, "%s holds no code", recorded);
	file_search__blame_cache(&search, err);
	return ret;
}
