// SPDX-License-Identifier: GPL-2.0
#include "match/source-files.h"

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

/* What is left of two paths without their common end. */
struct move {
	struct move_key {
		uint32_t from, to;
	} key;
};

struct candidate {
	uint32_t path, other, shared;
};

struct matcher {
	struct names *names;
	uint32_t round;
	HASHMAP(struct path) paths;
	HASHMAP(struct witness) witnesses;
	HASHMAP(struct move) moves;
};

static const char *matcher__text(const struct matcher *matcher, uint32_t id)
{
	return pool__string(&matcher->names->strings, id);
}

static struct path *matcher__path(const struct matcher *matcher, uint32_t id)
{
	return hashmap__find(&matcher->paths, &id);
}

/* The number of bytes in which both end. */
static size_t common_end(const char *a, const char *b)
{
	size_t a_len = strlen(a), b_len = strlen(b), count = 0;

	while (count < min(a_len, b_len) && a[a_len - count - 1] == b[b_len - count - 1])
		count++;
	return count;
}

/* Makes @path the same file as @other, unless either is spoken for. */
static bool matcher__join(struct matcher *matcher, struct path *path, const struct path *other)
{
	struct path *file = other && other->file ? matcher__path(matcher, other->file) : NULL;

	if (path->file || !file || file->claimed == matcher->round)
		return false;
	file->claimed = matcher->round;
	path->file = file->key;
	return true;
}

static void matcher__add_profile(struct matcher *matcher, const struct profile_names *ids,
				 uint32_t *paths)
{
	const struct profile *profile = ids->profile;
	struct pool *strings = &matcher->names->strings;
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
			paths[file] = matcher->names->opts->match == MATCH_EXACT ?
					      base_names[file] :
					      pool__add_string(strings, text);
			path = hashmap__findnew(&matcher->paths, &paths[file]);
			if (path->file)
				matcher__path(matcher, path->file)->claimed = matcher->round;
		}

		struct witness_key key = {
			.base_name = base_names[file],
			.function = names__get(matcher->names, ids->functions[location->function])
					    ->key.text,
			.path = paths[file],
		};

		hashmap__findnew(&matcher->witnesses, &key);
	}
}

static int witness__cmp(const void *left, const void *right, void *unused)
{
	return memcmp(left, right, sizeof(struct witness));
}

static int candidate__cmp(const void *left, const void *right, void *unused)
{
	const struct candidate *a = left, *b = right;

	return compare(b->shared, a->shared)	 ?:
		       compare(a->path, b->path) ?:
						   compare(a->other, b->other);
}

static void matcher__learn_move(struct matcher *matcher, const struct candidate *pair)
{
	const char *from = matcher__text(matcher, pair->path),
		   *to = matcher__text(matcher, pair->other);
	struct pool *strings = &matcher->names->strings;
	struct move_key key = { pool__add(strings, from, strlen(from) - pair->shared),
				pool__add(strings, to, strlen(to) - pair->shared) };

	hashmap__findnew(&matcher->moves, &key);
}

/* Where there is a choice, the paths that end alike for longest go together. */
static void matcher__join_by_function(struct matcher *matcher)
{
	VECTOR(struct witness) sorted = { 0 };
	VECTOR(struct candidate) candidates = { 0 };
	const struct witness *group = NULL;

	vector__append(&sorted, matcher->witnesses.items, matcher->witnesses.len);
	vector__sort(&sorted, witness__cmp, NULL);
	vector__for_each(&sorted, witness) {
		if (!group || memcmp(group, witness, offsetof(struct witness_key, path)) != 0)
			group = witness;
		for (const struct witness *peer = group; peer != witness; peer++) {
			uint32_t a = witness->key.path, b = peer->key.path;
			bool known = matcher__path(matcher, a)->file;

			if (known != !!matcher__path(matcher, b)->file)
				vector__push(&candidates,
					     { known ? b : a, known ? a : b,
					       common_end(matcher__text(matcher, a),
							  matcher__text(matcher, b)) });
		}
	}
	vector__sort(&candidates, candidate__cmp, NULL);
	vector__for_each(&candidates, pair)
		if (matcher__join(matcher, matcher__path(matcher, pair->path),
				  matcher__path(matcher, pair->other)))
			matcher__learn_move(matcher, pair);
	vector__exit(&sorted);
	vector__exit(&candidates);
}

static void matcher__join_by_move(struct matcher *matcher, struct path *path)
{
	const char *text = matcher__text(matcher, path->key);

	vector__for_each(&matcher->moves, move) {
		const char *from = matcher__text(matcher, move->key.from);
		AUTO_FREE char *moved = NULL;

		if (path->file || !starts_with(text, from))
			continue;
		moved = xasprintf("%s%s", matcher__text(matcher, move->key.to),
				  text + strlen(from));
		matcher__join(matcher, path,
			      matcher__path(matcher, pool__find(&matcher->names->strings, moved,
								strlen(moved))));
	}
}

static void matcher__match(struct matcher *matcher)
{
	if (matcher->round > 1)
		matcher__join_by_function(matcher);
	vector__for_each(&matcher->paths, path)
		matcher__join_by_move(matcher, path);
	vector__for_each(&matcher->paths, path)
		path->file = path->file ?: path->key;
}

/* Orders texts by their ends. */
static int text__cmp_backwards(const void *left, const void *right, void *matcher)
{
	const char *a = matcher__text(matcher, *(const uint32_t *)left);
	const char *b = matcher__text(matcher, *(const uint32_t *)right);
	size_t shared = common_end(a, b), a_rest = strlen(a) - shared, b_rest = strlen(b) - shared;

	return compare(a_rest ? a[a_rest - 1] : 0, b_rest ? b[b_rest - 1] : 0);
}

static void matcher__name_files(struct matcher *matcher)
{
	VECTOR(uint32_t) files = { 0 };

	vector__for_each(&matcher->paths, path)
		if (path->file == path->key)
			vector__push(&files, path->key);
	vector__sort(&files, text__cmp_backwards, matcher);
	for (size_t i = 0; i < files.len; i++) {
		const char *text = matcher__text(matcher, files.items[i]);
		const char *before = i ? matcher__text(matcher, files.items[i - 1]) : "";
		const char *after =
			i + 1 < files.len ? matcher__text(matcher, files.items[i + 1]) : "";
		size_t shared = max(common_end(text, before), common_end(text, after));
		const char *slash = memrchr(text, '/', strlen(text) - shared);
		struct name_key key = {
			.kind = NAME_SRCFILE,
			.text = pool__add_string(&matcher->names->strings,
						 slash ? slash + 1 : text),
		};
		uint32_t name = names__add(matcher->names, key);

		matcher__path(matcher, files.items[i])->name = name;
		matcher->names->all.items[name].path = text;
	}
	vector__exit(&files);
}

uint32_t **names__of_source_files(struct names *names)
{
	uint32_t **by_profile = (uint32_t **)xcalloc(names->profiles.len, sizeof(*by_profile));
	struct matcher matcher = { .names = names };

	for (size_t i = names->profiles.len; i--;) {
		const struct profile_names *ids = &names->profiles.items[i];

		by_profile[i] = xcalloc(pool__count(&ids->profile->strings), sizeof(**by_profile));
		matcher.round++;
		matcher__add_profile(&matcher, ids, by_profile[i]);
		matcher__match(&matcher);
	}
	matcher__name_files(&matcher);
	for (size_t i = 0; i < names->profiles.len; i++) {
		uint32_t *ids = by_profile[i];

		for (size_t id = pool__count(&names->profiles.items[i].profile->strings); id--;)
			if (ids[id])
				ids[id] = matcher__path(&matcher,
							matcher__path(&matcher, ids[id])->file)
						  ->name;
	}
	hashmap__exit(&matcher.paths);
	hashmap__exit(&matcher.witnesses);
	hashmap__exit(&matcher.moves);
	return by_profile;
}
