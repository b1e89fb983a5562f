// SPDX-License-Identifier: GPL-2.0
#include "symbol/search.h"

#include "symbol/host.h"

#define DEBUG_ROOT "/usr/lib/debug"

struct search {
	const struct object *object;
	const struct symbol_opts *opts;
	struct build_id wanted; /* As recorded, or else that of the file at the recorded path. */
	struct binary *found;
	enum search_goal goal;
};

static char *path_by_build_id(const char *root, const char *folder, const struct build_id *id,
			      const char *suffix)
{
	char text[BUILD_ID_TEXT_SIZE] = "";

	build_id__format(id, text);
	return xasprintf("%s%s/.build-id/%.2s/%s%s", root, folder, text, text + 2, suffix);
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

static char *in_cache(const struct search *search, const char *suffix)
{
	return build_id_cache__path(search->opts, &search->wanted, suffix);
}

static char *in_debug_root_by_id(const struct search *search, const char *suffix)
{
	return path_by_build_id(search->opts->symfs ?: "", DEBUG_ROOT, &search->wanted, suffix);
}

static char *in_debug_root_by_path(const struct search *search, const char *suffix)
{
	return xasprintf("%s" DEBUG_ROOT "%s%s", search->opts->symfs ?: "", search->object->path,
			 suffix);
}

/* Where to look after the recorded path, in this order. It takes a build-id to trust any of them.
 */
static const struct place {
	char *(*path)(const struct search *search, const char *suffix);
	const char *suffix;
} places[] = {
	{ in_cache, "/elf" },
	{ in_cache, "/vdso" },
	{ in_cache, "" }, /* Before perf 4.8 an entry was the file itself. */
	{ in_cache, "/debug" },
	{ in_debug_root_by_id, "" },
	{ in_debug_root_by_id, ".debug" },
	{ in_debug_root_by_path, ".debug" },
	{ in_debug_root_by_path, "" },
};

bool search_goal__is_met(enum search_goal goal, const struct elf_image *image)
{
	if (goal == WANT_DWARF)
		return elf_image__section(image, ".debug_info") ||
		       elf_image__section(image, ".zdebug_info");
	return goal == WANT_CODE || elf_image__section_of_type(image, SHT_SYMTAB);
}

static bool search__is_done(const struct search *search)
{
	return search->found->image &&
	       (search->found->debug || search_goal__is_met(search->goal, search->found->image));
}

/* Takes over @image, and keeps it if it has what is still missing. */
static void search__offer(struct search *search, struct elf_image *image)
{
	struct binary *found = search->found;

	if (!found->image && elf_image__has_code(image))
		found->image = image;
	else if (!found->debug && search_goal__is_met(search->goal, image))
		found->debug = image;
	else
		elf_image__delete(image);
}

static int search__try_file(struct search *search, const char *path, struct error *err)
{
	char found[BUILD_ID_TEXT_SIZE], wanted[BUILD_ID_TEXT_SIZE];
	SCOPED(elf_image) image = NULL;
	int ret = elf_image__open(&image, path, err);

	if (ret)
		return ret;
	if (!search->wanted.size)
		search->wanted = image->build_id;
	if (!build_id__equal(&image->build_id, &search->wanted))
		return error__set(err, -ESTALE, "%s has build-id %s, but %s was recorded", path,
				  image->build_id.size ? build_id__format(&image->build_id, found) :
							 "none",
				  build_id__format(&search->wanted, wanted));
	search__offer(search, steal(image));
	return 0;
}

static int search__try_own_vdso(struct search *search, const struct perf_env *env,
				struct error *err)
{
	SCOPED(elf_image) vdso = host__vdso();

	/* A 32-bit process has another vdso, under another name. */
	if (vdso && !search->wanted.size && host__made(env) &&
	    !strcmp(search->object->name, "[vdso]"))
		search->wanted = vdso->build_id;
	if (!vdso || !search->wanted.size || !build_id__equal(&vdso->build_id, &search->wanted))
		return error__set(err, -ESTALE,
				  "the recorded vdso is not known to be this kernel's");
	search__offer(search, steal(vdso));
	return 0;
}

int search_binary(struct binary *binary, enum search_goal goal, const struct object *object,
		  const struct perf_env *env, const struct symbol_opts *opts, struct error *err)
{
	struct search search = { object, opts, object->build_id, binary, goal };
	AUTO_FREE char *recorded = xasprintf("%s%s", opts->symfs ?: "", object->path);
	int ret = object->kind == OBJECT_VDSO ? search__try_own_vdso(&search, env, err) :
						search__try_file(&search, recorded, err);

	for (size_t i = 0;
	     i < ARRAY_SIZE(places) && search.wanted.size && !search__is_done(&search); i++) {
		AUTO_FREE char *path = places[i].path(&search, places[i].suffix);
		struct error ignored;

		search__try_file(&search, path, &ignored);
	}
	if (binary->image)
		return 0;
	return ret ?: error__set(err, -ENOEXEC, "%s holds no code", recorded);
}
