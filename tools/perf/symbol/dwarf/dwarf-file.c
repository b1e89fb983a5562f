// SPDX-License-Identifier: GPL-2.0
#include "symbol/dwarf/dwarf-file.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/strlist.h"
#include "symbol/dwarf/dwarf-sections.h"
#include "symbol/find/search.h"

int dwarf_file__corrupt(const struct dwarf_file *file, const char *cause, struct error *err)
{
	exit_if_out_of_memory(cause);
	return error__set(err, -EBADMSG,
			  "the debug information in %s is corrupt (%s); build or install it again",
			  file->image->path, cause);
}

static struct dwarf_file *dwarf_file__begin(struct dsos *dsos, struct elf_image *image,
					    struct error *err)
{
	static const char *const topics[] = { "info",	"abbrev",      "addr", "aranges",
					      "ranges", "rnglists",    "line", "line_str",
					      "str",	"str_offsets", NULL };
	SCOPED(dwarf_file) file = xcalloc(1, sizeof(*file));
	const char *fault;

	file->image = image;
	file->real_path = realpath(image->path, NULL) ?: xstrdup(image->path);
	file->dwarf = elf_image__begin_dwarf(image, topics, dsos, &fault);
	if (!file->dwarf) {
		dwarf_file__corrupt(file, fault, err);
		return NULL;
	}
	return steal(file);
}

/* Where @path leads from the folder of @file. The caller frees it. */
static char *dwarf_file__resolve(const struct dwarf_file *file, const char *path)
{
	int folder_len = *path == '/' ? 0 : (int)(basename(file->real_path) - file->real_path);

	return xasprintf("%.*s%s", folder_len, file->real_path, path);
}

static struct elf_image *dwarf_file__find_alt(const struct dwarf_file *file, const char *name,
					      const struct build_id *id, const char *symfs)
{
	CLEANUP(strlist__exit) struct strlist paths = { 0 };

	if (symfs && *name == '/')
		strlist__printf(&paths, "%s%s", symfs, name);
	vector__push(&paths, dwarf_file__resolve(file, name));
	vector__push(&paths, debug_root__path(symfs, id, ".debug"));
	vector__for_each(&paths, path) {
		SCOPED(elf_image) image = NULL;
		struct error ignored;

		if (!elf_image__open(&image, *path, &ignored) &&
		    build_id__equal(&image->build_id, id))
			return steal(image);
	}
	return NULL;
}

/*
 * Where programs share only strings, dwz writes a file of nothing else, which libdw takes for one
 * without DWARF. So in our copy of the section names, its note poses as a line table that no unit
 * refers to.
 */
static void elf_image__pose_as_dwarf(struct elf_image *image)
{
	const struct elf_section *note = elf_image__section(image, ".note.gnu.build-id");

	if (note && !elf_image__debug_section(image, "line"))
		memcpy((char *)note->name, ".debug_line", sizeof(".debug_line"));
}

static bool names_alt_file(Dwarf *dwarf)
{
	const void *build_id;
	const char *name;

	return dwelf_dwarf_gnu_debugaltlink(dwarf, &name, &build_id);
}

static int dwarf_file__attach_alt(struct dwarf_file *file, struct dsos *dsos, const char *symfs,
				  struct error *err)
{
	char text[BUILD_ID_TEXT_SIZE];
	const char *name;
	const void *bytes;
	ssize_t size = dwelf_dwarf_gnu_debugaltlink(file->dwarf, &name, &bytes);

	if (size <= 0)
		return size ? dwarf_file__corrupt(file, dwarf_errmsg(-1), err) : 0;

	struct build_id id = build_id__from(bytes, size);
	struct elf_image *image = dwarf_file__find_alt(file, name, &id, symfs);

	if (!image)
		return error__set(
			err, -ENOENT,
			"part of the debug information of %s is in %s, with build-id %s, which was not found; put that file there, or there under --symfs",
			file->image->path, name, build_id__format(&id, text));
	elf_image__pose_as_dwarf(image);
	file->alt = dwarf_file__begin(dsos, image, err);
	if (!file->alt)
		return -EBADMSG;
	if (names_alt_file(file->alt->dwarf))
		return dwarf_file__corrupt(file->alt, "a dwz file names another", err);
	dwarf_setalt(file->dwarf, file->alt->dwarf);
	return 0;
}

/* Before 0.196, libdw would read such a file without complaint, and give wrong answers. */
static int dwarf_file__refuse_sup(const struct dwarf_file *file, struct error *err)
{
	if (elf_image__section(file->image, ".debug_sup"))
		return error__set(
			err, -ENOTSUP,
			"the .debug_sup section of %s is not followed; run dwz without --dwarf-5",
			file->image->path);
	return 0;
}

struct dwarf_file *dwarf_file__new(struct dsos *dsos, struct elf_image *image, const char *symfs,
				   struct error *err)
{
	SCOPED(dwarf_file) file = dwarf_file__begin(dsos, image, err);

	if (!file || dwarf_file__refuse_sup(file, err) ||
	    dwarf_file__attach_alt(file, dsos, symfs, err))
		return NULL;
	return steal(file);
}

static void dwarf_file__end(struct dwarf_file *file)
{
	dwarf_end(file->dwarf);
	elf_image__delete(file->image);
	free(file->real_path);
	free(file);
}

void dwarf_file__delete(struct dwarf_file *file)
{
	while (file) {
		struct dwarf_file *alt = file->alt;

		dwarf_file__end(file);
		file = alt;
	}
}

/* A FIFO may block, and so may a file in /proc, which has no size. */
static bool is_safe_to_open(const char *path)
{
	struct stat status;

	return stat(path, &status) || (S_ISREG(status.st_mode) && status.st_size);
}

/*
 * libdw maps a .dwo file, and a compiler that writes it anew would cut the pages from under us. So
 * we map a copy in their place. Unlike memcpy(), write() survives a page that is already gone.
 */
static bool detach_from_file(Dwarf *dwarf)
{
	size_t size;
	char *mapped = elf_rawfile(dwarf_getelf(dwarf), &size);
	int copy = memfd_create("dwo", MFD_CLOEXEC);
	ssize_t copied = 1;
	size_t done = 0;

	if (copy < 0)
		return false;
	while (mapped && done < size && (copied = write(copy, mapped + done, size - done)) > 0)
		done += copied;

	bool detached = mapped && copied > 0 &&
			mmap(mapped, size, PROT_READ, MAP_PRIVATE | MAP_FIXED, copy, 0) == mapped;

	close(copy);
	return detached;
}

/* libdw takes no file from us here. It opens one itself, and checks the unit's id. */
static bool dwarf_file__link_split(struct dwarf_file *file, Dwarf_Die *skeleton, Dwarf_Die *split)
{
	if (dwarf_cu_getdwarf(skeleton->cu) != file->dwarf ||
	    dwarf_cu_info(skeleton->cu, NULL, NULL, NULL, split, NULL, NULL, NULL) || !split->addr)
		return false;

	Dwarf *dwarf = dwarf_cu_getdwarf(split->cu);

	dwarf_new_oom_handler(dwarf, out_of_memory);
	if (dwarf != file->detached && (!detach_from_file(dwarf) || names_alt_file(dwarf)))
		return false;
	file->detached = dwarf;
	return true;
}

int dwarf_file__split_unit(struct dwarf_file *file, Dwarf_Die *skeleton, Dwarf_Die *split,
			   struct error *err)
{
	Dwarf_Attribute attribute;
	int tag = dwarf_hasattr(skeleton, DW_AT_dwo_name) ? DW_AT_dwo_name : DW_AT_GNU_dwo_name;
	const char *name = dwarf_formstring(dwarf_attr(skeleton, tag, &attribute)) ?: "";
	const char *built_in = dwarf_formstring(dwarf_attr(skeleton, DW_AT_comp_dir, &attribute));
	AUTO_FREE char *joined = *name == '/' || !built_in || !*built_in ?
					 xstrdup(name) :
					 xasprintf("%s/%s", built_in, name);
	/* These are the paths that libdw tries. */
	AUTO_FREE char *as_built = dwarf_file__resolve(file, joined);
	AUTO_FREE char *beside = dwarf_file__resolve(file, name);
	AUTO_FREE char *package = xasprintf("%s.dwp", file->real_path);

	if (is_safe_to_open(beside) && is_safe_to_open(as_built) && is_safe_to_open(package) &&
	    dwarf_file__link_split(file, skeleton, split))
		return 0;
	return error__set(
		err, -ENOENT,
		"%s is missing, unreadable or of another build; put the build's .dwo files back (libdw reads no .dwp package before 0.191, and no zstd in a .dwo before 0.189)",
		as_built);
}
