// SPDX-License-Identifier: GPL-2.0
#include "tests/fuzz/scratch.h"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include "lib/alloc.h"
#include "lib/window.h"

/* libFuzzer's callbacks take no context. */
static char folder[] = "/dev/shm/perfdelta-fuzz-XXXXXX";
static int origin;
static struct fixture {
	const char *source, *names[2];
	uint8_t *data;
	size_t size;
} fixtures[] = {
	{ .source = "demo/recorded/old.data", .names = { "old.data", "perf.data.old" } },
	{ .source = "demo/recorded/new.data", .names = { "new.data", "perf.data" } },
};

static void fixture__load(struct fixture *fixture)
{
	CLEANUP(window__exit) struct window window = { 0 };
	struct error err;

	require(!window__open(&window, fixture->source, &err));
	fixture->size = window.stat.st_size;
	require(!window__take(&window, fixture->size, &fixture->data, &err));
}

static void scratch__empty(void)
{
	DIR *entries = allocated(opendir(folder));

	for (struct dirent *entry; (entry = readdir(entries));)
		unlinkat(dirfd(entries), entry->d_name, 0);
	closedir(entries);
}

static void scratch__remove(void)
{
	scratch__empty();
	rmdir(folder);
}

void scratch__make(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(fixtures); i++)
		fixture__load(&fixtures[i]);
	origin = open(".", O_PATH | O_CLOEXEC);
	require(mkdtemp(folder) && !setenv("HOME", folder, true));
	atexit(scratch__remove);
	scratch__enter();
	scratch__reset();
	scratch__leave();
}

void scratch__enter(void)
{
	require(!chdir(folder));
}

void scratch__leave(void)
{
	require(!fchdir(origin));
}

void scratch__write(const char *name, const void *data, size_t size)
{
	int fd = creat(name, 0600);

	require(write(fd, data, size) == (ssize_t)size);
	close(fd);
}

void scratch__reset(void)
{
	scratch__empty();
	for (const struct fixture *f = fixtures; f < fixtures + ARRAY_SIZE(fixtures); f++)
		for (size_t i = 0; i < ARRAY_SIZE(f->names); i++)
			scratch__write(f->names[i], f->data, f->size);
}
