/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include <time.h>

#include "lib/error.h"

/* Tells files apart, whatever their paths. */
struct file_id {
	uint64_t device, inode;
	uint64_t modified; /* In nanoseconds. */
};

static inline uint64_t nanoseconds(const struct timespec *time)
{
	return (uint64_t)time->tv_sec * 1000000000 + time->tv_nsec;
}

int file_id__read(struct file_id *id, const char *path, struct error *err);
/*
 * Returns a descriptor, or a negative errno. For paths from a recording, which may by now be a FIFO
 * that blocks or a device that acts on being opened.
 */
int open_regular_file(const char *path, struct file_id *id, struct error *err);
