// SPDX-License-Identifier: GPL-2.0
#include "symbol/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static struct file_id file_id__of(const struct stat *status)
{
	return (struct file_id){ status->st_dev, status->st_ino, status->st_size,
				 nanoseconds(&status->st_mtim) };
}

int file_id__read(struct file_id *id, const char *path, struct error *err)
{
	struct stat status;

	if (stat(path, &status))
		return error__system(err, path);
	*id = file_id__of(&status);
	return 0;
}

bool file_id__is_outdated(const struct file_id *id, int fd)
{
	struct stat status;

	return fstat(fd, &status) || (uint64_t)status.st_size != id->size ||
	       nanoseconds(&status.st_mtim) != id->modified;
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
		/* The file may have been replaced between stat() and open(). */
		if (!fstat(fd, &status) && S_ISREG(status.st_mode)) {
			*id = file_id__of(&status);
			return fd;
		}
		close(fd);
	}
	return error__set(err, S_ISDIR(status.st_mode) ? -EISDIR : -EINVAL,
			  "%s: not a regular file", path);
}
