// SPDX-License-Identifier: GPL-2.0
#include "symbol/find/jit-search.h"

#include <fcntl.h>
#include <unistd.h>

#include "lib/same-file.h"
#include "symbol/find/host.h"
#include "symbol/find/search.h"

#define SECOND 1000000000ULL
/* The time that it may take to copy a map, or to have a runtime dump it, after a recording. */
#define GRACE (600 * SECOND)

struct map_file {
	uint64_t created, modified;
	uid_t owner;
	bool in_place; /* It is where runtimes write, so it is no copy. */
};

static uint64_t statx_nanoseconds(struct statx_timestamp time)
{
	return (uint64_t)time.tv_sec * SECOND + time.tv_nsec;
}

static int map_file__read(struct map_file *map, const char *path, const struct object *object)
{
	struct statx status;

	if (statx(AT_FDCWD, path, 0, STATX_BASIC_STATS | STATX_BTIME, &status))
		return -1;
	map->created = map->modified = statx_nanoseconds(status.stx_mtime);
	if (status.stx_mask & STATX_BTIME)
		map->created = min(map->modified, statx_nanoseconds(status.stx_btime));
	map->owner = status.stx_uid;
	map->in_place = same_file(path, object->path);
	return 0;
}

/* A process that outlives the recording may go on writing its map. One that has ended cannot. */
static bool map_file__is_too_new(const struct map_file *map, const struct object *object,
				 const struct perf_env *env)
{
	uint64_t written = nanoseconds(&env->written);

	if (!written || map->modified <= written)
		return false;
	if (object->process.ended && (map->in_place || map->created <= written))
		return true;
	return map->created > written + GRACE;
}

static bool map_file__is_too_old(const struct map_file *map, const struct object *object,
				 const struct perf_env *env)
{
	uint64_t written = nanoseconds(&env->written), created = nanoseconds(&env->created);
	uint64_t duration = env->last_sample_time - env->first_sample_time;

	/* A file that was written in less time than its samples took is a copy, of any age. */
	if (!object->process.started || !created || written < created + duration)
		return false;
	return map->modified + (map->in_place && duration ? 0 : GRACE) < created;
}

/* NULL if nothing speaks against @map. @live is NULL unless the process is still running. */
static const char *map_file__doubt(const struct map_file *map, const struct object *object,
				   const struct perf_env *env, const struct live_process *live)
{
	uid_t expected = live ? live->owner : env->owner;

	if (map->owner && map->owner != expected && map->owner != getuid())
		return "belongs to another user than the recording";
	if (!live && map_file__is_too_new(map, object, env))
		return "was written after the recording";
	if (map_file__is_too_old(map, object, env))
		return "was last written before the process started";
	if (map->in_place && env->jit_maps.were_taken && object->process.ended &&
	    !is_jitdump(object->path))
		return "was not written during the run";
	return NULL;
}

/* NULL unless @object is a jitdump, and a file of its name is in the recording's folder. */
static char *find_beside_recording(const struct object *object)
{
	if (!object->recording)
		return NULL;

	int folder_length = (int)(basename(object->recording) - object->recording);
	AUTO_FREE char *path =
		xasprintf("%.*s%s", folder_length, object->recording, basename(object->path));

	return access(path, F_OK) ? NULL : steal(path);
}

static char *find_map(const struct object *object, const struct symbol_opts *opts,
		      const struct live_process *live)
{
	const struct strlist *listed =
		symbol_path__by_name(opts->symbol_path, basename(object->path));
	AUTO_FREE char *rooted = symfs__path(opts, object->path);

	if (listed->len)
		return xstrdup(listed->items[0]);
	/* perf does not apply --symfs to these, so they may be in either place. */
	if (opts->symfs && !access(rooted, F_OK))
		return steal(rooted);

	char *beside = find_beside_recording(object);

	if (beside || !live)
		return beside ?: xstrdup(object->path);

	int32_t pid = object->process.pid;
	AUTO_FREE char *inner =
		is_jitdump(object->path) ?
			xasprintf("/proc/%d/root%s", pid, object->path) :
			xasprintf("/proc/%d/root/tmp/perf-%d.map", pid, live->inner_pid);

	if (access(inner, F_OK) || same_file(inner, object->path))
		return xstrdup(object->path);
	return steal(inner);
}

int search_jit_map(char **path, const struct object *object, const struct perf_env *env,
		   const struct symbol_opts *opts, struct error *err)
{
	struct live_process process;
	const struct live_process *live = host__still_runs(&process, object, env) ? &process : NULL;
	struct map_file map;

	*path = find_map(object, opts, live);
	if (map_file__read(&map, *path, object))
		return error__system(err, *path);

	const char *doubt = opts->trust_binaries ? NULL : map_file__doubt(&map, object, env, live);

	if (doubt)
		return error__set(err, -ESTALE, "%s %s, so it may be another process's", *path,
				  doubt);
	return 0;
}
