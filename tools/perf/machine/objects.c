// SPDX-License-Identifier: GPL-2.0
#include "machine/objects.h"

static const char kernel_name[] = "[kernel.kallsyms]";

static const char *objects__keep(struct objects *objects, const char *text)
{
	return pool__string(&objects->strings, pool__add_string(&objects->strings, text));
}

/* Copies the strings of a new @object. */
static uint32_t objects__add(struct objects *objects, const struct object *object)
{
	struct object_key key = {
		.kind = object->kind,
		.path = pool__add_string(&objects->strings, object->path),
		.device = object->device,
		.inode = object->inode,
		.generation = object->generation,
		.address = object->address,
		.build_id = object->build_id,
	};
	struct object_entry *entry = hashmap__findnew(&objects->entries, &key);

	if (!entry->object.path) {
		entry->object = *object;
		entry->object.path = pool__string(&objects->strings, key.path);
		entry->object.name = objects__keep(objects, object->name);
		entry->object.anchor =
			object->anchor ? objects__keep(objects, object->anchor) : NULL;
	}
	if (key.device) {
		struct path_devices *devices = hashmap__findnew(&objects->devices, &key.path);

		devices->first = devices->first ?: key.device;
		devices->are_several |= devices->first != key.device;
	}
	return entry - objects->entries.items;
}

void objects__init(struct objects *objects)
{
	*objects = (struct objects){ 0 };
	objects__add(objects, &(struct object){ .path = "[unknown]", .name = "[unknown]" });
}

void objects__exit(struct objects *objects)
{
	hashmap__exit(&objects->entries);
	hashmap__exit(&objects->devices);
	processes__exit(&objects->processes);
	pool__exit(&objects->strings);
}

static bool is_anonymous(const char *path)
{
	static const char *const prefixes[] = { "/dev/zero", "/anon_hugepage", "[stack", "/SYSV" };

	for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++)
		if (starts_with(path, prefixes[i]))
			return true;
	return !strcmp(path, "//anon") || !strcmp(path, "[heap]");
}

static uint32_t objects__of_jit(struct objects *objects, int32_t pid)
{
	AUTO_FREE char *path = xasprintf("/tmp/perf-%d.map", pid);
	AUTO_FREE char *name = xasprintf("[JIT] tid %d", pid);

	return objects__add(objects, &(struct object){ .kind = OBJECT_JIT,
						       .path = path,
						       .name = name,
						       .process.pid = pid });
}

uint32_t objects__of_jitdump(struct objects *objects, const struct side_band *event,
			     const char *recording)
{
	uint32_t map = objects__of_jit(objects, event->pid);
	struct object object = *objects__at(objects, map);

	object.path = event->name;
	object.recording = recording;
	return objects__add(objects, &object);
}

void objects__set_jitdump_gap(struct objects *objects, int32_t pid, const char *gap)
{
	uint32_t map = objects__of_jit(objects, pid);

	objects->entries.items[map].object.jitdump_gap = objects__keep(objects, gap);
}

uint32_t objects__of_user_mmap(struct objects *objects, const struct side_band *event)
{
	const struct mmap_event *mmap = &event->mmap;
	struct object object = { .path = event->name, .name = basename(event->name) };
	bool anonymous = is_anonymous(object.path) || mmap->huge;
	/* A JIT compiler maps a memfd twice, to write and to run. A library in one has a build-id.
	 */
	bool is_memfd = starts_with(object.path, "/memfd:") && !mmap->build_id.size;

	if ((anonymous || is_memfd) && mmap->executable)
		return objects__of_jit(objects, event->pid);
	if (!strcmp(object.path, "[vdso]")) {
		object.kind = OBJECT_VDSO;
		object.build_id = mmap->build_id;
	} else if (anonymous || object.path[0] == '[') {
		object.kind = OBJECT_MEMORY;
	} else {
		object.kind = OBJECT_FILE;
		object.process.pid = event->pid;
		object.device = mmap->device;
		object.inode = mmap->inode;
		object.generation = mmap->generation;
		object.build_id = mmap->build_id;
	}
	return objects__add(objects, &object);
}

bool is_kernel_image(const char *path)
{
	/* Without the closing bracket, which old versions of perf put after the anchor. */
	return !strncmp(path, kernel_name, strlen(kernel_name) - 1);
}

/* The kernel's record is called [kernel.kallsyms]ANCHOR, and has the anchor's address as pgoff. */
uint32_t objects__of_kernel(struct objects *objects, const struct side_band *event)
{
	const char *anchor = event->name + strnlen(event->name, strlen(kernel_name));
	bool anchored = *anchor && event->mmap.pgoff;

	return objects__add(objects, &(struct object){
					     .kind = OBJECT_KERNEL,
					     .path = kernel_name,
					     .name = kernel_name,
					     .build_id = event->mmap.build_id,
					     .anchor = anchored ? anchor : NULL,
					     .address = anchored ? event->mmap.pgoff : 0,
				     });
}

int module_name_length(const char *file)
{
	static const char *const suffixes[] = { ".ko", ".ko.gz", ".ko.xz", ".ko.zst" };

	for (size_t i = 0; i < ARRAY_SIZE(suffixes); i++)
		if (ends_with(file, suffixes[i]))
			return (int)(strlen(file) - strlen(suffixes[i]));
	return 0;
}

char *module_name(const char *file)
{
	int len = module_name_length(file);
	char *name = len ? xasprintf("[%.*s]", len, file) : xstrdup(file);

	for (char *dash = name; len && (dash = strchr(dash, '-'));)
		*dash = '_';
	return name;
}

uint32_t objects__of_module(struct objects *objects, const struct side_band *event)
{
	AUTO_FREE char *name = module_name(basename(event->name));

	return objects__add(objects, &(struct object){
					     .kind = OBJECT_MODULE,
					     .path = event->name,
					     .name = name,
					     .build_id = event->mmap.build_id,
					     .address = event->mmap.start,
				     });
}

uint32_t objects__of_ksymbol(struct objects *objects, const struct side_band *event)
{
	return objects__add(objects, &(struct object){ .kind = OBJECT_KSYMBOL,
						       .path = event->name,
						       .name = event->name });
}

uint32_t objects__of_name(struct objects *objects, const char *name)
{
	return objects__of_ksymbol(objects, &(struct side_band){ .name = name });
}

/* The table lists the kernel under the name of the file that perf found for it, if any. */
static const struct recorded_file *build_ids__find_kernel(const struct build_ids *ids)
{
	vector__for_each(&ids->files, file) {
		const char *path = pool__string(&ids->paths, file->key);

		if (file->in_kernel &&
		    (is_kernel_image(path) || (path[0] != '[' && !module_name_length(path))))
			return file;
	}
	return NULL;
}

static const struct recorded_file *build_ids__find(const struct build_ids *ids, const char *path)
{
	uint32_t key = pool__find(&ids->paths, path, strlen(path));

	return hashmap__find(&ids->files, &key);
}

struct object objects__identified(const struct objects *objects, uint32_t index,
				  const struct build_ids *ids)
{
	struct object object = *objects__at(objects, index);
	bool is_kernel = object.kind == OBJECT_KERNEL;
	const struct recorded_file *file =
		is_kernel ? build_ids__find_kernel(ids) : build_ids__find(ids, object.path);
	const struct object_key *key = &objects->entries.items[index].key;
	const struct path_devices *devices = hashmap__find(&objects->devices, &key->path);
	const struct process *process =
		hashmap__find(&objects->processes.by_pid, &object.process.pid);

	object.process.started = process && process->started;
	object.process.ended = process && process->ended;
	object.shares_path = key->device && devices->are_several;
	if (!file)
		return object;
	/* perf lists the path once for each of its files, but does not say which is which. */
	if (file->is_repeated && !file->is_ambiguous)
		object.shares_path = false;
	if (!key->build_id.size && !(object.shares_path && file->is_ambiguous))
		object.build_id = file->build_id;
	if (is_kernel)
		object.path = pool__string(&ids->paths, file->key);
	if (is_kernel && strstr(object.path, "vmlinux"))
		object.name = "[kernel.vmlinux]";
	return object;
}

void objects__identify(struct objects *objects, const struct build_ids *ids)
{
	for (uint32_t i = 0; i < objects->entries.len; i++)
		objects->entries.items[i].object = objects__identified(objects, i, ids);
}
