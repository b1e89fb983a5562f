// SPDX-License-Identifier: GPL-2.0
#include "match/lines/source-files.h"

/* Paths are ids in the names' strings. Profiles are taken from the newest to the oldest. */
struct path {
	uint32_t key;
	uint32_t file; /* The path that this file had in the newest profile; 0 until it is known. */
	uint32_t claimed; /* Of a file: the last round in which a path stood for it. */
	uint32_t name; /* Of a file: its name id. */
};

/* A file holds a function. */
struct witness {
	struct witness_key {
		uint32_t base_name, function, path;
	} key;
};

/* Two folders that hold the same files: /old and /new, for /old/a/b.c and /new/a/b.c. */
struct path_move {
	struct move_key {
		uint32_t from, to;
	} key;
};

struct path_pair {
	uint32_t path, other, shared;
};

struct file_pairing {
	struct names *names;
	uint32_t round;
	HASHMAP(struct path) paths;
	HASHMAP(struct witness) witnesses;
	HASHMAP(struct path_move) moves;
};

static const char *file_pairing__text(const struct file_pairing *pairing, uint32_t id)
{
	return pool__string(&pairing->names->strings, id);
}

static struct path *file_pairing__path(const struct file_pairing *pairing, uint32_t id)
{
	return hashmap__find(&pairing->paths, &id);
}

/* The length of the longest suffix that both texts have. */
static size_t common_end(const char *a, const char *b)
{
	size_t a_len = strlen(a), b_len = strlen(b), count = 0;

	while (count < min(a_len, b_len) && a[a_len - count - 1] == b[b_len - count - 1])
		count++;
	return count;
}

/* Makes @path the same file as @other, unless either is paired already. */
static bool file_pairing__join(struct file_pairing *pairing, struct path *path,
			       const struct path *other)
{
	struct path *file = other && other->file ? file_pairing__path(pairing, other->file) : NULL;

	if (path->file || !file || file->claimed == pairing->round)
		return false;
	file->claimed = pairing->round;
	path->file = file->key;
	return true;
}

static void file_pairing__add_profile(struct file_pairing *pairing, const struct profile_names *ids,
				      uint32_t *paths)
{
	const struct profile *profile = ids->profile;
	struct pool *strings = &pairing->names->strings;
	AUTO_FREE uint32_t *base_names =
		xcalloc(pool__count(&profile->strings), sizeof(*base_names));

	for (uint32_t id = 1; id < pool__count(&profile->source_locations); id++) {
		const struct source_location *location = pool__data(&profile->source_locations, id);
		uint32_t file = profile__file_of(profile, location);

		if (!file)
			continue;
		if (!paths[file]) {
			const char *text = profile__string(profile, file);
			const struct path *path;

			base_names[file] = pool__add_string(strings, basename(text));
			paths[file] = base_names[file];
			if (pairing->names->opts->match != MATCH_EXACT)
				paths[file] = pool__add_string(strings, text);
			path = hashmap__findnew(&pairing->paths, &paths[file]);
			if (path->file)
				file_pairing__path(pairing, path->file)->claimed = pairing->round;
		}

		struct witness_key key = {
			.base_name = base_names[file],
			.function = names__get(pairing->names, ids->functions[location->function])
					    ->key.text,
			.path = paths[file],
		};

		hashmap__findnew(&pairing->witnesses, &key);
		/* A function with its file in its name has paired only if that file is the same. */
		key.base_name = 0;
		if (profile->is_named && pairing->names->opts->match != MATCH_EXACT &&
		    strstr(profile_names__raw_name(ids, location->function),
			   profile__string(profile, file)))
			hashmap__findnew(&pairing->witnesses, &key);
	}
}

static int witness__cmp(const void *left, const void *right, void *unused)
{
	return memcmp(left, right, sizeof(struct witness));
}

static int path_pair__cmp(const void *left, const void *right, void *unused)
{
	const struct path_pair *a = left, *b = right;

	if (b->shared != a->shared)
		return compare(b->shared, a->shared);
	if (a->path != b->path)
		return compare(a->path, b->path);
	return compare(a->other, b->other);
}

static void file_pairing__learn_move(struct file_pairing *pairing, const struct path_pair *pair)
{
	const char *from = file_pairing__text(pairing, pair->path),
		   *to = file_pairing__text(pairing, pair->other);
	struct pool *strings = &pairing->names->strings;
	struct move_key key = { pool__add(strings, from, strlen(from) - pair->shared),
				pool__add(strings, to, strlen(to) - pair->shared) };

	hashmap__findnew(&pairing->moves, &key);
}

/* Where there is a choice, the paths with the longest common suffix are paired. */
static void file_pairing__join_by_function(struct file_pairing *pairing)
{
	VECTOR(struct witness) sorted = { 0 };
	VECTOR(struct path_pair) candidates = { 0 };
	const struct witness *group = NULL;

	vector__append(&sorted, pairing->witnesses.items, pairing->witnesses.len);
	vector__sort(&sorted, witness__cmp, NULL);
	vector__for_each(&sorted, witness) {
		if (!group || memcmp(group, witness, offsetof(struct witness_key, path)) != 0)
			group = witness;
		for (const struct witness *peer = group; peer != witness; peer++) {
			uint32_t a = witness->key.path, b = peer->key.path;
			bool known = file_pairing__path(pairing, a)->file;

			if (known != !!file_pairing__path(pairing, b)->file)
				vector__push(&candidates,
					     { known ? b : a, known ? a : b,
					       common_end(file_pairing__text(pairing, a),
							  file_pairing__text(pairing, b)) });
		}
	}
	vector__sort(&candidates, path_pair__cmp, NULL);
	vector__for_each(&candidates, pair)
		if (file_pairing__join(pairing, file_pairing__path(pairing, pair->path),
				       file_pairing__path(pairing, pair->other)))
			file_pairing__learn_move(pairing, pair);
	vector__exit(&sorted);
	vector__exit(&candidates);
}

static void file_pairing__join_by_move(struct file_pairing *pairing, struct path *path)
{
	const char *text = file_pairing__text(pairing, path->key);

	vector__for_each(&pairing->moves, move) {
		const char *from = file_pairing__text(pairing, move->key.from);
		AUTO_FREE char *moved = NULL;

		if (path->file || !starts_with(text, from))
			continue;
		moved = xasprintf("%s%s", file_pairing__text(pairing, move->key.to),
				  text + strlen(from));
		file_pairing__join(pairing, path,
				   file_pairing__path(pairing, pool__find(&pairing->names->strings,
									  moved, strlen(moved))));
	}
}

static void file_pairing__match(struct file_pairing *pairing)
{
	if (pairing->round > 1)
		file_pairing__join_by_function(pairing);
	vector__for_each(&pairing->paths, path)
		file_pairing__join_by_move(pairing, path);
	vector__for_each(&pairing->paths, path)
		path->file = path->file ?: path->key;
}

/* Orders texts by their ends. */
static int text__cmp_backwards(const void *left, const void *right, void *pairing)
{
	const char *a = file_pairing__text(pairing, *(const uint32_t *)left);
	const char *b = file_pairing__text(pairing, *(const uint32_t *)right);
	size_t shared = common_end(a, b), a_rest = strlen(a) - shared, b_rest = strlen(b) - shared;

	return compare(a_rest ? a[a_rest - 1] : 0, b_rest ? b[b_rest - 1] : 0);
}

static void file_pairing__name_files(struct file_pairing *pairing)
{
	VECTOR(uint32_t) files = { 0 };

	vector__for_each(&pairing->paths, path)
		if (path->file == path->key)
			vector__push(&files, path->key);
	vector__sort(&files, text__cmp_backwards, pairing);
	for (size_t i = 0; i < files.len; i++) {
		const char *text = file_pairing__text(pairing, files.items[i]);
		const char *before = i ? file_pairing__text(pairing, files.items[i - 1]) : "";
		const char *after =
			i + 1 < files.len ? file_pairing__text(pairing, files.items[i + 1]) : "";
		size_t shared = max(common_end(text, before), common_end(text, after));
		const char *slash = memrchr(text, '/', strlen(text) - shared);
		struct name_key key = {
			.kind = NAME_SRCFILE,
			.text = pool__add_string(&pairing->names->strings,
						 slash ? slash + 1 : text),
		};
		uint32_t name = names__add(pairing->names, key);

		file_pairing__path(pairing, files.items[i])->name = name;
		pairing->names->all.items[name].path = text;
	}
	vector__exit(&files);
}

uint32_t **names__of_source_files(struct names *names)
{
	uint32_t **by_profile = (uint32_t **)xcalloc(names->profiles.len, sizeof(*by_profile));
	struct file_pairing pairing = { .names = names };

	for (size_t i = names->profiles.len; i--;) {
		const struct profile_names *ids = &names->profiles.items[i];

		by_profile[i] = xcalloc(pool__count(&ids->profile->strings), sizeof(**by_profile));
		pairing.round++;
		file_pairing__add_profile(&pairing, ids, by_profile[i]);
		file_pairing__match(&pairing);
	}
	file_pairing__name_files(&pairing);
	for (size_t i = 0; i < names->profiles.len; i++) {
		uint32_t *ids = by_profile[i];

		for (size_t id = pool__count(&names->profiles.items[i].profile->strings); id--;)
			if (ids[id])
				ids[id] = file_pairing__path(
						  &pairing,
						  file_pairing__path(&pairing, ids[id])->file)
						  ->name;
	}
	hashmap__exit(&pairing.paths);
	hashmap__exit(&pairing.witnesses);
	hashmap__exit(&pairing.moves);
	return by_profile;
}
