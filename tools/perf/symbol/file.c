// SPDX-License-Identifier: GPL-2.0
#include "symbol/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

int file_id__read(struct file_id *id, const char *path, struct error *err)
{
	struct stat status;

	if (stat(path, &status))
		return error__system(err, path);
	*id = (struct file_id){ status.st_dev, status.st_ino };
	return 0;
}

int open_regular_file(const char *path, struct file_id *id, struct error *err)
{
	struct stat status;
	int fd;

	if (stat(path, &status))
		return error__system(err, path);
	if (S_ISREG(status.st_mode)) {
		fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
		if (fd < 0)
			return error__system(err, path);
		/* It may have been replaced in between. */
		if (!fstat(fd, &status) && S_ISREG(status.st_mode)) {
			*id = (struct file_id){ status.st_dev, status.st_ino };
			return fd;
		}
		close(fd);
	}
	return error__set(err, S_ISDIR(status.st_mode) ? -EISDIR : -EINVAL,
			  "%s: not a regular file", path);
}
