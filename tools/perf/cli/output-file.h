/* SPDX-License-Identifier: GPL-2.0 */
/* A file that the user named for results. It gets all of them, or stays as it was. */
#pragma once

#include "lib/atomic-file.h"
#include "lib/error.h"

struct output_file {
	FILE *stream;
	const char *path;
	struct atomic_file
		draft; /* Without a stream for a device, a FIFO or a file of the shell's. */
};

/* Fails if @path cannot be written: better known before the work than after. */
int output_file__check(const char *path, struct error *err);
/* Fails if writing to @path would destroy @input: a file, a folder of files, or "-". */
int output_file__spare(const char *path, const char *input, struct error *err);

/* Borrows @path. After a success, output_file__close() is due. */
int output_file__open(struct output_file *file, const char *path, struct error *err);
/* Puts the file in place if every write succeeded. */
int output_file__close(struct output_file *file, struct error *err);
/* In its place: leaves the target as it was. */
void output_file__abandon(struct output_file *file);

/* Fails if anything that was ever written to @stream did not get there. */
int stream__flush(FILE *stream, const char *name, struct error *err);
/* A reader that has gone will end us quietly, and a file-size limit will be a failed write. */
void set_up_output_signals(void);
