// SPDX-License-Identifier: GPL-2.0
#include "symbol/dwarf-file.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <libgen.h>
#include <sys/stat.h>

#include "lib/strlist.h"
#include "symbol/dsos.h"

static int dwarf_file__corrupt_for(const struct dwarf_file *file, const char *cause,
				   struct error *err)
{
	return error__set(err, -EBADMSG,
			  "the debug information in %s is corrupt (%s); build or install it again",
			  file->image->path, cause);
}

int dwarf_file__corrupt(const struct dwarf_file *file, struct error *err)
{
	return dwarf_file__corrupt_for(file, dwarf_errmsg(-1), err);
}

/* libdw reads every section that it knows at once. These are large, and say nothing of lines. */
static bool is_unused_section(const char *name)
{
	return starts_with(name, ".debug_loc") || starts_with(name, ".debug_mac") ||
	       starts_with(name, ".debug_pub") || !strcmp(name, ".debug_frame");
}

static int dwarf_file__unpack(struct dwarf_file *file, struct elf_section *section,
			      struct error *err)
{
	const struct unpacked_section *unpacked = dsos__section(file->dsos, file->image, section);
	Elf_Data *data = elf_getdata(section->scn, NULL);

	if (!data || unpacked->fault)
		return dwarf_file__corrupt_for(file, unpacked->fault ?: elf_errmsg(-1), err);
	data->d_buf = unpacked->bytes;
	data->d_size = section->header.sh_size = unpacked->size;
	data->d_type = ELF_T_BYTE;
	section->header.sh_flags &= ~(uint64_t)SHF_COMPRESSED;
	gelf_update_shdr(section->scn, &section->header);
	return 0;
}

static int dwarf_file__prepare_sections(struct dwarf_file *file, struct error *err)
{
	vector__for_each(&file->image->sections, section) {
		if (is_unused_section(section->name)) {
			section->header.sh_type = SHT_NOBITS;
			gelf_update_shdr(section->scn, &section->header);
		} else if (starts_with(section->name, ".debug_") &&
			   section->header.sh_flags & SHF_COMPRESSED &&
			   dwarf_file__unpack(file, section, err)) {
			return -EBADMSG;
		}
	}
	return 0;
}

static struct dwarf_file *dwarf_file__begin(struct dsos *dsos, struct elf_image *image,
					    struct error *err)
{
	SCOPED(dwarf_file) file = xcalloc(1, sizeof(*file));
	AUTO_FREE char *path = realpath(image->path, NULL);

	file->dsos = dsos;
	file->image = image;
	file->folder = xstrdup(dirname(path));
	if (dwarf_file__prepare_sections(file, err))
		return NULL;
	file->dwarf = dwarf_begin_elf(image->elf, DWARF_C_READ, NULL);
	if (!file->dwarf) {
		dwarf_file__corrupt(file, err);
		return NULL;
	}
	return steal(file);
}

static char *path_from(const char *folder, const char *path)
{
	return *path == '/' ? xstrdup(path) : xasprintf("%s/%s", folder, path);
}

static struct elf_image *dwarf_file__find_alt(const struct dwarf_file *file, const char *name,
					      const struct build_id *id, const char *symfs)
{
	CLEANUP(strlist__exit) struct strlist paths = { 0 };
	char text[BUILD_ID_TEXT_SIZE] = "";

	build_id__format(id, text);
	if (symfs && *name == '/')
		strlist__printf(&paths, "%s%s", symfs, name);
	vector__push(&paths, path_from(file->folder, name));
	strlist__printf(&paths, "%s/usr/lib/debug/.build-id/%.2s/%s.debug", symfs ?: "", text,
			text + 2);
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

	if (note && !elf_image__section(image, ".debug_line"))
		memcpy((char *)note->name, ".debug_line", sizeof(".debug_line"));
}

static int dwarf_file__attach_alt(struct dwarf_file *file, const char *symfs, struct error *err)
{
	char text[BUILD_ID_TEXT_SIZE];
	const char *name;
	const void *bytes;
	ssize_t size = dwelf_dwarf_gnu_debugaltlink(file->dwarf, &name, &bytes);

	if (size <= 0)
		return size ? dwarf_file__corrupt(file, err) : 0;

	struct build_id id = build_id__from(bytes, size);
	struct elf_image *image = dwarf_file__find_alt(file, name, &id, symfs);

	if (!image)
		return error__set(
			err, -ENOENT,
			"part of the debug information of %s is in %s, with build-id %s, which was not found; put that file there, or there under --symfs",
			file->image->path, name, build_id__format(&id, text));
	elf_image__pose_as_dwarf(image);
	file->alt = dwarf_file__begin(file->dsos, image, err);
	if (!file->alt)
		return -EBADMSG;
	if (elf_image__section(image, ".gnu_debugaltlink"))
		return dwarf_file__corrupt_for(file->alt, "a dwz file names another", err);
	dwarf_setalt(file->dwarf, file->alt->dwarf);
	return 0;
}

/* libdw would read these without complaint, and give wrong answers. */
static int dwarf_file__check_kind(const struct dwarf_file *file, struct error *err)
{
	GElf_Ehdr header;

	if (gelf_getehdr(file->image->elf, &header) && header.e_type == ET_REL)
		return error__set(
			err, -ENOTSUP,
			"libdw does not relocate the debug information of a module such as %s; build it into the kernel",
			file->image->path);
	if (elf_image__section(file->image, ".debug_sup"))
		return error__set(
			err, -ENOTSUP,
			"libdw does not follow the .debug_sup section of %s; run dwz without --dwarf-5",
			file->image->path);
	return 0;
}

struct dwarf_file *dwarf_file__new(struct dsos *dsos, struct elf_image *image, const char *symfs,
				   struct error *err)
{
	SCOPED(dwarf_file) file = dwarf_file__begin(dsos, image, err);

	if (!file || dwarf_file__check_kind(file, err) || dwarf_file__attach_alt(file, symfs, err))
		return NULL;
	return steal(file);
}

static void dwarf_file__end(struct dwarf_file *file)
{
	dwarf_end(file->dwarf);
	elf_image__delete(file->image);
	free(file->folder);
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

static bool is_safe_to_open(const char *path)
{
	struct stat status;

	return stat(path, &status) || S_ISREG(status.st_mode);
}

/* libdw takes no file from us here. It tries these paths, and checks the unit's id itself. */
int dwarf_file__split_unit(const struct dwarf_file *file, Dwarf_Die *skeleton, Dwarf_Die *split,
			   struct error *err)
{
	Dwarf_Attribute attribute;
	/* Not die__string(): that would look into the split unit. */
	const char *name =
		dwarf_formstring(dwarf_attr(skeleton, DW_AT_dwo_name, &attribute) ?:
					 dwarf_attr(skeleton, DW_AT_GNU_dwo_name, &attribute));
	const char *built_in = dwarf_formstring(dwarf_attr(skeleton, DW_AT_comp_dir, &attribute));
	AUTO_FREE char *folder = path_from(file->folder, built_in ?: ".");
	AUTO_FREE char *as_built = path_from(folder, name ?: "");
	AUTO_FREE char *beside = path_from(file->folder, name ?: "");
	AUTO_FREE char *package = xasprintf("%s.dwp", file->image->path);

	if (is_safe_to_open(beside) && is_safe_to_open(as_built) && is_safe_to_open(package) &&
	    !dwarf_cu_info(skeleton->cu, NULL, NULL, NULL, split, NULL, NULL, NULL) && split->addr)
		return 0;
	return error__set(
		err, -ENOENT,
		"%s is missing, unreadable or of another build; put the build's .dwo files back (libdw reads no .dwp package before 0.191, and no zstd in a .dwo before 0.189)",
		as_built);
}
