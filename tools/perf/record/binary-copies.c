// SPDX-License-Identifier: GPL-2.0
#include "record/binary-copies.h"

#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "record/child.h"

/* A command that builds a different binary in each run must not fill the disk. */
enum { MAX_COPIES = 64 };

static bool binary_copies__has(const struct binary_copies *copies, const struct build_id *id)
{
	vector__for_each(&copies->copies, copy)
		if (build_id__equal(&copy->build_id, id))
			return true;
	return false;
}

/* Returns a descriptor, or 0. Without a copy, only what needs the code itself is left unknown. */
static int copy_if_changed(const char *path, time_t since)
{
	struct error ignored;
	struct file_id id;
	struct stat status;
	CLEANUP(close_fd) int original = open_regular_file(path, &id, &ignored);

	if (original < 0 || fstat(original, &status) || status.st_ctime < since)
		return 0;

	int copy = open_scratch_file(&ignored);
	ssize_t size = copy < 0 ? -1 : 1;

	while (size > 0)
		size = sendfile(copy, original, NULL, id.size);
	if (size < 0)
		close_fd(&copy);
	return copy;
}

void binary_copies__take(struct binary_copies *copies, const struct profile *profile,
			 struct strlist *paths)
{
	vector__for_each(&profile->dsos, dso) {
		if (dso->kind != OBJECT_FILE || !dso->build_id.size ||
		    copies->copies.len == MAX_COPIES || binary_copies__has(copies, &dso->build_id))
			continue;

		int fd = copy_if_changed(profile__string(profile, dso->path), copies->since);

		if (!fd)
			continue;
		vector__push(&copies->copies, { dso->build_id, fd });
		strlist__printf(paths, "/proc/%d/fd/%d", getpid(), fd);
	}
}

void binary_copies__exit(struct binary_copies *copies)
{
	vector__for_each(&copies->copies, copy)
		close(copy->fd);
	vector__exit(&copies->copies);
}
