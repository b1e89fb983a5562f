/* SPDX-License-Identifier: GPL-2.0 */
/* Files whose paths come from a recording or a binary, and so may lead to anything. */
#pragma once

#include <time.h>

#include "lib/error.h"

/* Tells files apart, whatever their paths. */
struct file_id {
	uint64_t device, inode, size;
	uint64_t modified; /* In nanoseconds. */
};

static inline uint64_t nanoseconds(const struct timespec *time)
{
	return (uint64_t)time->tv_sec * 1000000000 + time->tv_nsec;
}

int file_id__read(struct file_id *id, const char *path, struct error *err);
/* Whether the open file has been written to since it was known as @id. */
bool file_id__is_outdated(const struct file_id *id, int fd);
/* Returns a descriptor or a negative errno. It opens no FIFO, which may block, and no device. */
int open_regular_file(const char *path, struct file_id *id, struct error *err);
