// SPDX-License-Identifier: GPL-2.0
#include "symbol/dsos.h"

#include <pthread.h>
#include <unistd.h>

#include "symbol/dwarf/unpack-section.h"
#include "symbol/elf/binary.h"
#include "symbol/elf/eh-frame.h"
#include "symbol/jit/jit-map.h"
#include "symbol/jit/jitdump.h"
#include "symbol/kernel/kallsyms.h"

enum file_format {
	FORMAT_ELF,
	FORMAT_EH_FRAME,
	FORMAT_SECTION,
	FORMAT_KALLSYMS,
	FORMAT_JIT_MAP,
	FORMAT_JITDUMP,
};

struct file_key {
	uint32_t format, section;
	struct file_id file, debug;
};

/* Only the member for the key's format is used. */
struct shared_file {
	pthread_mutex_t lock; /* Held while loading. After that nothing changes. */
	bool loaded;
	int status;
	char *failure;
	struct binary binary;
	struct symtab extents;
	struct unpacked_section section;
	struct kallsyms kallsyms;
	struct jit_map jit_map;
	struct jitdump jitdump;
};

struct file_slot {
	struct file_key key;
	struct shared_file *file;
};

struct dsos {
	pthread_mutex_t lock; /* For @files alone: nobody reads a file while holding it. */
	HASHMAP(struct file_slot) files;
};

struct dsos *dsos__new(void)
{
	struct dsos *dsos = xcalloc(1, sizeof(*dsos));

	elf_version(EV_CURRENT);
	pthread_mutex_init(&dsos->lock, NULL);
	return dsos;
}

static void shared_file__delete(struct shared_file *file)
{
	binary__exit(&file->binary);
	symtab__exit(&file->extents);
	free(file->section.bytes);
	kallsyms__exit(&file->kallsyms);
	jit_map__exit(&file->jit_map);
	jitdump__exit(&file->jitdump);
	pthread_mutex_destroy(&file->lock);
	free(file->failure);
	free(file);
}

void dsos__delete(struct dsos *dsos)
{
	if (!dsos)
		return;
	vector__for_each(&dsos->files, slot)
		shared_file__delete(slot->file);
	hashmap__exit(&dsos->files);
	pthread_mutex_destroy(&dsos->lock);
	free(dsos);
}

static struct shared_file *dsos__lock_file(struct dsos *dsos, const struct file_key *key)
{
	struct shared_file *file;
	struct file_slot *slot;

	pthread_mutex_lock(&dsos->lock);
	slot = hashmap__findnew(&dsos->files, key);
	if (!slot->file) {
		slot->file = xcalloc(1, sizeof(*slot->file));
		pthread_mutex_init(&slot->file->lock, NULL);
	}
	file = slot->file;
	pthread_mutex_unlock(&dsos->lock);
	pthread_mutex_lock(&file->lock);
	return file;
}

int dsos__binary(struct dsos *dsos, struct binary *found, const struct binary **binary,
		 struct error *err)
{
	struct file_key key = { .format = FORMAT_ELF, .file = found->image->id };
	struct shared_file *file;

	if (found->debug)
		key.debug = found->debug->id;
	file = dsos__lock_file(dsos, &key);
	if (!file->loaded) {
		file->binary = *found;
		*found = (struct binary){ 0 };
		binary__load(&file->binary);
		file->loaded = true;
	}
	pthread_mutex_unlock(&file->lock);
	if (file->binary.fault)
		return error__set(err, -EBADMSG, "%s", file->binary.fault);
	*binary = &file->binary;
	return 0;
}

const struct symtab *dsos__extents(struct dsos *dsos, const struct elf_image *code)
{
	struct file_key key = { .format = FORMAT_EH_FRAME, .file = code->id };
	struct shared_file *file = dsos__lock_file(dsos, &key);

	if (!file->loaded)
		eh_frame__load(&file->extents, code);
	file->loaded = true;
	pthread_mutex_unlock(&file->lock);
	return &file->extents;
}

const struct unpacked_section *dsos__section(struct dsos *dsos, const struct elf_image *image,
					     const struct elf_section *section, uint64_t room)
{
	struct file_key key = { FORMAT_SECTION, section - image->sections.items,
				.file = image->id };
	struct shared_file *file = dsos__lock_file(dsos, &key);

	if (!file->loaded)
		file->section = elf_section__unpack(image, section, room);
	file->loaded = true;
	pthread_mutex_unlock(&file->lock);
	return &file->section;
}

static int open_regular_lines(struct lines *lines, const char *path, struct error *err)
{
	struct file_id id;
	int fd = open_regular_file(path, &id, err);

	if (fd < 0)
		return fd;
	*lines = (struct lines){ .file = allocated(fdopen(fd, "r")), .path = path };
	return 0;
}

static int shared_file__load_text(struct shared_file *file, enum file_format format,
				  const char *path, bool named_by_user, struct error *err)
{
	CLEANUP(lines__exit) struct lines lines = { 0 };
	int ret = (named_by_user ? lines__open : open_regular_lines)(&lines, path, err);

	if (ret)
		return ret;
	return format == FORMAT_KALLSYMS ? kallsyms__load(&file->kallsyms, &lines, err) :
					   jit_map__load(&file->jit_map, &lines, err);
}

static int shared_file__load_jitdump(struct shared_file *file, const char *path, struct error *err)
{
	CLEANUP(window__exit) struct window window = { 0 };
	struct file_id id;
	int fd = open_regular_file(path, &id, err);

	if (fd < 0)
		return fd;

	int ret = window__open_fd(&window, path, fd, err);

	close(fd);
	return ret ?: jitdump__load(&file->jitdump, &window, err);
}

static int dsos__file_at(struct dsos *dsos, enum file_format format, const char *path,
			 bool named_by_user, const struct shared_file **result, struct error *err)
{
	struct file_key key = { .format = format };
	struct shared_file *file;
	int ret = file_id__read(&key.file, path, err);

	if (ret)
		return ret;
	*result = file = dsos__lock_file(dsos, &key);
	if (!file->loaded) {
		file->status =
			format == FORMAT_JITDUMP ?
				shared_file__load_jitdump(file, path, err) :
				shared_file__load_text(file, format, path, named_by_user, err);
		file->failure = file->status ? xstrdup(err->message) : NULL;
		file->loaded = true;
	}
	pthread_mutex_unlock(&file->lock);
	return file->status ? error__set(err, file->status, "%s", file->failure) : 0;
}

int dsos__kallsyms(struct dsos *dsos, const char *path, bool named_by_user,
		   const struct kallsyms **kallsyms, struct error *err)
{
	const struct shared_file *file = NULL;
	int ret = dsos__file_at(dsos, FORMAT_KALLSYMS, path, named_by_user, &file, err);

	*kallsyms = ret ? NULL : &file->kallsyms;
	return ret;
}

int dsos__jit_map(struct dsos *dsos, const char *path, const struct jit_map **map,
		  struct error *err)
{
	const struct shared_file *file = NULL;
	int ret = dsos__file_at(dsos, FORMAT_JIT_MAP, path, false, &file, err);

	*map = ret ? NULL : &file->jit_map;
	return ret;
}

int dsos__jitdump(struct dsos *dsos, const char *path, const struct jitdump **dump,
		  struct error *err)
{
	const struct shared_file *file = NULL;
	int ret = dsos__file_at(dsos, FORMAT_JITDUMP, path, false, &file, err);

	*dump = ret ? NULL : &file->jitdump;
	return ret;
}
