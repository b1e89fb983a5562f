// SPDX-License-Identifier: GPL-2.0
#include "session/directory.h"

#include <dirent.h>

#include "lib/alloc.h"
#include "lib/path.h"

static bool is_regular_file(const char *path, struct stat *info)
{
	return !stat(path, info) && S_ISREG(info->st_mode);
}

int directory__open_header(struct window *window, struct error *err)
{
	AUTO_FREE char *path = xasprintf("%s/data", window->path);
	struct stat info;

	if (!is_regular_file(path, &info))
		return error__set(err, -EISDIR,
				  "%s: a directory, and not one made by perf record --threads: "
				  "it has no file called data",
				  window->path);
	window__exit(window);
	return window__open(window, path, err);
}

static int is_part(const struct dirent *entry)
{
	const char *number = entry->d_name + strlen("data.");

	return starts_with(entry->d_name, "data.") && *number &&
	       !number[strspn(number, "0123456789")];
}

uint64_t directory__list_parts(const char *header_path, struct strlist *parts)
{
	AUTO_FREE char *folder = path__folder(header_path);
	AUTO_FREE struct dirent **entries = NULL;
	int count = scandir(folder, &entries, is_part, versionsort);
	uint64_t size = 0;

	for (int i = 0; i < count; i++) {
		AUTO_FREE char *path = xasprintf("%s/%s", folder, entries[i]->d_name);
		struct stat info;

		if (is_regular_file(path, &info)) {
			strlist__add(parts, path);
			size += info.st_size;
		}
		free(entries[i]);
	}
	return size;
}

uint64_t recording_size(const char *path)
{
	AUTO_FREE char *header = xasprintf("%s/data", path);
	CLEANUP(strlist__exit) struct strlist parts = { 0 };
	struct stat info;

	if (is_regular_file(strcmp(path, "-") ? path : "/dev/stdin", &info))
		return info.st_size;
	if (is_regular_file(header, &info))
		return info.st_size + directory__list_parts(header, &parts);
	return 0;
}
