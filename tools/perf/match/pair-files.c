// SPDX-License-Identifier: GPL-2.0
/*
 * Which source files in the names of runtimes and other profilers are the same, although the
 * checkout's folder differs. Paths pair by the longest ending that no other path of either has.
 * JavaScript files that are then left over pair by their functions.
 */
#include "match/naming.h"
#include "match/renamed-scripts.h"

/* No more of a path's last components than this are compared. */
enum { MAX_DEPTH = 16 };

#define AMBIGUOUS UINT32_MAX

struct script_path {
	struct script_path_key {
		uint32_t input, text;
	} key;
	uint32_t leader; /* The first path of the same file, as an index plus one. */
	uint32_t last_input; /* Of a leader: the last input that has its file. */
	uint32_t name; /* Of a leader: the text that its file pairs under. */
	uint32_t new_path; /* Of a leader that was renamed: its latest path. */
};

/* A function with a line and a column, in a leader. */
struct leader_function {
	uint32_t path;
	const struct function_spelling *spelling;
};

/* The paths that end alike: each is an index plus one, or 0, or AMBIGUOUS. */
struct path_ending {
	uint32_t key;
	uint32_t known, new;
};

struct path_endings {
	struct pool texts;
	HASHMAP(struct path_ending) all;
};

struct script_files {
	struct naming *naming;
	HASHMAP(struct script_path) paths; /* In the order of their inputs. */
	HASHMAP(struct { struct script_path_key key; }) folders; /* That hold one of them. */
	VECTOR(struct leader_function) functions;
};

bool is_script(const char *file)
{
	static const char *const suffixes[] = {
		".py", ".rb", ".js", ".mjs", ".cjs", ".ts", ".lua"
	};

	for (size_t i = 0; i < ARRAY_SIZE(suffixes); i++)
		if (ends_with(file, suffixes[i]))
			return true;
	return false;
}

static void path_endings__exit(struct path_endings *endings)
{
	pool__exit(&endings->texts);
	hashmap__exit(&endings->all);
}

/* The last @depth components of @path, or all if it has no more. */
static const char *path__ending(const char *path, size_t depth)
{
	const char *at = path + strlen(path);

	while (at > path && ((at[-1] != '/' && at[-1] != '\\') || --depth))
		at--;
	return at;
}

static struct path_ending *path_endings__of(struct path_endings *endings, const char *path,
					    size_t depth)
{
	uint32_t text = pool__add_string(&endings->texts, path__ending(path, depth));

	return hashmap__findnew(&endings->all, &text);
}

static const char *script_files__text(const struct script_files *files, size_t index)
{
	const struct script_path *path = &files->paths.items[index];

	return naming__string(files->naming, path->new_path ?: path->key.text);
}

static uint32_t script_files__folder(const struct script_files *files, size_t index)
{
	const char *path = script_files__text(files, index);

	return pool__add(&files->naming->names->strings, path, path__ending(path, 1) - path);
}

/* The index of the function's path plus one, or 0 if it has none. */
static uint32_t script_files__add(struct script_files *files, size_t input, size_t function)
{
	struct naming *naming = files->naming;
	const struct profile *profile = naming->names->profiles.items[input].profile;
	struct script_path_key key = { input, naming__spelling(naming, input, function)->file };
	uint32_t unit = profile->functions.items[function].key.unit;
	size_t known = files->paths.len, index;

	/* Only what another profiler wrote lacks the exclusions. */
	if (!key.text && unit && profile->lacks & LACKS_EXCLUSIONS)
		key.text = naming__text(naming, profile__string(profile, unit));
	if (!key.text)
		return 0;
	index = hashmap__id(&files->paths, &key);
	if (index == known) {
		key.text = script_files__folder(files, index);
		hashmap__findnew(&files->folders, &key);
	}
	return index + 1;
}

/* A folder that both inputs have did not move, so a/util.py is not b/util.py. */
static bool script_files__may_have_moved(const struct script_files *files, size_t old, size_t new)
{
	struct script_path_key from = { files->paths.items[new].key.input,
					script_files__folder(files, old) };
	struct script_path_key to = { files->paths.items[old].key.input,
				      script_files__folder(files, new) };

	return from.text == to.text ||
	       (!hashmap__find(&files->folders, &from) && !hashmap__find(&files->folders, &to));
}

static void script_files__join(struct script_files *files, size_t input, size_t depth)
{
	CLEANUP(path_endings__exit) struct path_endings endings = { 0 };
	struct script_path *paths = files->paths.items;

	for (size_t i = 0; i < files->paths.len; i++) {
		bool is_new = !paths[i].leader;

		if (!is_new && (paths[i].leader != i + 1 || paths[i].last_input == input))
			continue;

		struct path_ending *ending =
			path_endings__of(&endings, script_files__text(files, i), depth);
		uint32_t *path = is_new ? &ending->new : &ending->known;

		*path = *path ? AMBIGUOUS : i + 1;
	}
	vector__for_each(&endings.all, ending) {
		if (!ending->known || ending->known == AMBIGUOUS || !ending->new ||
		    ending->new == AMBIGUOUS ||
		    !script_files__may_have_moved(files, ending->known - 1, ending->new - 1))
			continue;
		paths[ending->new - 1].leader = ending->known;
		paths[ending->known - 1].last_input = input;
	}
}

/* A runtime's own modules, such as node:fs, keep their names. So does a file in --rename. */
static bool script_files__may_be_renamed(const struct script_files *files, size_t index)
{
	const char *path = script_files__text(files, index);

	return !starts_with(path, "node:") && !starts_with(path, "ext:") &&
	       !naming__rename(files->naming, path__ending(path, 1));
}

/* Lists the functions of the files that no earlier input has. */
static void script_files__list_functions(struct script_files *files, size_t input)
{
	const struct naming *naming = files->naming;
	const uint32_t *paths = naming->inputs.items[input].files;

	for (size_t i = 0; i < naming->names->profiles.items[input].profile->functions.len; i++) {
		const struct function_spelling *spelling = naming__spelling(naming, input, i);

		if (spelling->line && paths[i] && !files->paths.items[paths[i] - 1].leader &&
		    script_files__may_be_renamed(files, paths[i] - 1))
			vector__push(&files->functions, { paths[i], spelling });
	}
}

/* Joins the files that only @input has to those that only earlier sides have. */
static void script_files__join_renamed(struct script_files *files, size_t input)
{
	const struct profile_names *inputs = files->naming->names->profiles.items;
	CLEANUP(renamed_scripts__exit) struct renamed_scripts scripts = { 0 };
	struct script_path *paths = files->paths.items;

	vector__for_each(&files->functions, function) {
		const struct script_path *path = &paths[function->path - 1];

		if (!path->leader || (path->leader == function->path &&
				      inputs[path->last_input].side != inputs[input].side))
			renamed_scripts__add_function(&scripts, function->path, !path->leader,
						      function->spelling->origin,
						      function->spelling->column);
	}

	struct script_pairs pairs = renamed_scripts__find(&scripts);

	vector__for_each(&pairs, pair) {
		struct script_path *old = &paths[pair->key.old - 1],
				   *new = &paths[pair->key.new - 1];

		/* One function alone does not show that a file went to a folder that both have. */
		if (new->leader || old->last_input == input ||
		    (script_pair__evidence(pair) < 2 &&
		     !script_files__may_have_moved(files, old - paths, new - paths)))
			continue;
		new->leader = pair->key.old;
		old->last_input = input;
		old->new_path = new->key.text;
	}
	vector__exit(&pairs);
}

static void script_files__add_input(struct script_files *files, size_t input)
{
	struct naming_input *own = &files->naming->inputs.items[input];
	size_t count = files->naming->names->profiles.items[input].profile->functions.len;
	size_t first = files->paths.len;

	for (size_t i = 0; i < count; i++) {
		uint32_t path = script_files__add(files, input, i);

		if (!path)
			continue;
		own->files = own->files ?: xcalloc(count, sizeof(*own->files));
		own->files[i] = path;
	}
	if (first && own->files) {
		script_files__join(files, input, SIZE_MAX);
		for (size_t depth = MAX_DEPTH; depth; depth--)
			script_files__join(files, input, depth);
	}
	if (files->paths.items && own->files) {
		script_files__list_functions(files, input);
		script_files__join_renamed(files, input);
	}
	for (size_t i = first; i < files->paths.len; i++) {
		files->paths.items[i].leader = files->paths.items[i].leader ?: i + 1;
		files->paths.items[i].last_input = input;
	}
}

/* Names the files that are the only ones to end in their last @depth components. */
static void script_files__name(struct script_files *files, size_t depth)
{
	CLEANUP(path_endings__exit) struct path_endings endings = { 0 };

	for (size_t i = 0; i < files->paths.len; i++) {
		if (files->paths.items[i].leader != i + 1 || files->paths.items[i].name)
			continue;

		struct path_ending *ending =
			path_endings__of(&endings, script_files__text(files, i), depth);

		ending->known = ending->known ? AMBIGUOUS : i + 1;
	}
	vector__for_each(&endings.all, ending)
		if (ending->known != AMBIGUOUS)
			files->paths.items[ending->known - 1].name = naming__text(
				files->naming, pool__string(&endings.texts, ending->key));
}

/* Turns the paths of an input's functions into the names of their files. */
static void script_files__hand_out(const struct script_files *files, size_t input)
{
	struct naming *naming = files->naming;
	size_t count = naming->names->profiles.items[input].profile->functions.len;
	uint32_t *ids = naming->inputs.items[input].files;

	for (size_t i = 0; ids && i < count; i++) {
		if (!ids[i])
			continue;

		const struct script_path *file =
			&files->paths.items[files->paths.items[ids[i] - 1].leader - 1];
		const char *renamed = NULL;

		ids[i] = file->name ?: file->key.text;
		if (naming__renames_apply(naming, input))
			renamed = naming__rename(naming, naming__string(naming, ids[i]));
		if (renamed)
			ids[i] = naming__text(naming, renamed);
	}
}

void naming__pair_files(struct naming *naming)
{
	struct script_files files = { .naming = naming };

	if (!naming__is_smart(naming))
		return;
	for (size_t input = 0; input < naming->inputs.len; input++)
		script_files__add_input(&files, input);
	for (size_t depth = 1; depth <= MAX_DEPTH; depth++)
		script_files__name(&files, depth);
	for (size_t input = 0; input < naming->inputs.len; input++)
		script_files__hand_out(&files, input);
	hashmap__exit(&files.paths);
	hashmap__exit(&files.folders);
	vector__exit(&files.functions);
}
