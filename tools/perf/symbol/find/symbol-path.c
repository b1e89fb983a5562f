// SPDX-License-Identifier: GPL-2.0
#include "symbol/find/symbol-path.h"

#include <fts.h>
#include <pthread.h>
#include <sys/stat.h>

#include "lib/pool.h"
#include "symbol/elf/elf-image.h"

struct listed_files {
	uint32_t key; /* In @keys. */
	struct strlist paths;
};

/* A file is listed once under each of its names. A folder has no name, and is entered once. */
struct visit {
	struct visit_key {
		uint64_t device, inode, name;
	} key;
};

struct symbol_path {
	const struct strlist *roots;
	pthread_mutex_t lock; /* Held while indexing. After that nothing changes. */
	bool indexed;
	struct pool keys; /* Base names, and build-ids after a slash, which no base name has. */
	HASHMAP(struct listed_files) listings;
	HASHMAP(struct visit) visits;
};

struct symbol_path *symbol_path__new(const struct strlist *roots)
{
	struct symbol_path *index = xcalloc(1, sizeof(*index));

	index->roots = roots;
	pthread_mutex_init(&index->lock, NULL);
	return index;
}

void symbol_path__delete(struct symbol_path *index)
{
	if (!index)
		return;
	vector__for_each(&index->listings, listing)
		strlist__exit(&listing->paths);
	hashmap__exit(&index->listings);
	hashmap__exit(&index->visits);
	pool__exit(&index->keys);
	pthread_mutex_destroy(&index->lock);
	free(index);
}

static char *key_of(const struct build_id *id)
{
	struct build_id padded = *id; /* As older recordings have it. */
	char text[BUILD_ID_TEXT_SIZE];

	padded.size = BUILD_ID_SIZE;
	return xasprintf("/%s", build_id__format(&padded, text));
}

static void symbol_path__list(struct symbol_path *index, uint32_t key, const char *path)
{
	strlist__add(&hashmap__findnew(&index->listings, &key)->paths, path);
}

static bool symbol_path__visit(struct symbol_path *index, const struct stat *status, uint32_t name)
{
	struct visit_key key = { status->st_dev, status->st_ino, name };
	size_t count = index->visits.len;

	return hashmap__id(&index->visits, &key) == count;
}

static void symbol_path__add_file(struct symbol_path *index, const FTSENT *file)
{
	uint32_t name = pool__add_string(&index->keys, basename(file->fts_path));
	SCOPED(elf_image) image = NULL;
	struct error ignored;

	if (!symbol_path__visit(index, file->fts_statp, name))
		return;
	symbol_path__list(index, name, file->fts_path);
	if (!elf_image__open(&image, file->fts_path, &ignored) && image->build_id.size) {
		AUTO_FREE char *key = key_of(&image->build_id);

		symbol_path__list(index, pool__add_string(&index->keys, key), file->fts_path);
	}
}

static void symbol_path__walk(struct symbol_path *index, char *root)
{
	FTS *walk = fts_open((char *[]){ root, NULL }, FTS_LOGICAL | FTS_NOCHDIR, NULL);
	FTSENT *entry;

	if (!walk)
		return;
	while ((entry = fts_read(walk))) {
		if (entry->fts_info == FTS_F)
			symbol_path__add_file(index, entry);
		else if (entry->fts_info == FTS_D &&
			 !symbol_path__visit(index, entry->fts_statp, 0))
			fts_set(walk, entry, FTS_SKIP);
	}
	fts_close(walk);
}

const struct strlist *symbol_path__by_name(struct symbol_path *index, const char *name)
{
	static const struct strlist none;
	const struct listed_files *listing;
	uint32_t key;

	if (!index)
		return &none;
	pthread_mutex_lock(&index->lock);
	for (size_t i = 0; !index->indexed && i < index->roots->len; i++)
		symbol_path__walk(index, index->roots->items[i]);
	index->indexed = true;
	pthread_mutex_unlock(&index->lock);

	key = pool__find(&index->keys, name, strlen(name));
	listing = hashmap__find(&index->listings, &key);
	return listing ? &listing->paths : &none;
}

const struct strlist *symbol_path__by_build_id(struct symbol_path *index, const struct build_id *id)
{
	AUTO_FREE char *key = key_of(id);

	return symbol_path__by_name(index, key);
}
