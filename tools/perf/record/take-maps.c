// SPDX-License-Identifier: GPL-2.0
#include "record/take-maps.h"

#include <unistd.h>

#include "machine/machine.h"
#include "record/child.h"
#include "session/session.h"
#include "symbol/file.h"

static void add_side_band(void *machine, const struct side_band *event)
{
	machine__apply(machine, event);
}

static void skip_samples(void *machine, struct samples *samples)
{
}

/* Loading the runs will say what is wrong with a recording that cannot be read. */
static void machine__replay(struct machine *machine, int recording)
{
	CLEANUP(window__exit) struct window window = { 0 };
	struct perf_tool tool = { add_side_band, skip_samples, .context = machine };
	struct session_opts opts = { .tool = &tool };
	struct error ignored;

	if (window__open_fd(&window, "", recording, &ignored))
		return;

	SCOPED(session) session = session__new(&window, &opts, &ignored);

	while (session && session__step(session, &ignored) > 0)
		continue;
}

static void stored_maps__take(struct stored_maps *maps, const struct object *jit, uint64_t start)
{
	struct error ignored;
	struct stat status;
	struct file_id id;
	CLEANUP(close_fd) int fd = open_regular_file(jit->path, &id, &ignored);

	if (fd < 0 || id.modified < start || lstat(jit->path, &status) || !S_ISREG(status.st_mode))
		return;
	/* Only root can have recorded another user's process. */
	if (getuid() && status.st_uid && status.st_uid != getuid())
		return;

	AUTO_FREE char *text = xcalloc(1, id.size + 1);
	ssize_t size = read(fd, text, id.size);

	if (size > 0)
		stored_maps__add(maps, jit->process.pid, text, size);
}

int take_jit_maps(int recording, const struct timespec *start)
{
	CLEANUP(stored_maps__exit) struct stored_maps maps = { 0 };
	CLEANUP(machine__exit) struct machine machine;

	machine__init(&machine);
	machine__replay(&machine, recording);
	vector__for_each(&machine.objects.entries, entry) {
		if (entry->object.kind != OBJECT_JIT)
			continue;
		maps.were_taken = true;
		stored_maps__take(&maps, &entry->object, nanoseconds(start));
	}
	return maps.were_taken ? stored_maps__append(&maps, recording) : 0;
}
