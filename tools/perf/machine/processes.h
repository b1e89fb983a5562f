/* SPDX-License-Identifier: GPL-2.0 */
/* What a recording shows of each process's life, and of the files that it runs code from. */
#pragma once

#include "lib/pool.h"
#include "machine/space.h"

struct process {
	int32_t key; /* Its pid. */
	bool started, ended; /* During the recording. An exec counts as a start. */
	uint32_t program; /* The object of the first file that it mapped as code. */
	uint32_t jitdump; /* The object of the latest one that it has mapped, or 0. */
	VECTOR(struct mapping) texts; /* Its executable mappings of files, the oldest first. */
};

/* All zeros is an empty set. */
struct processes {
	HASHMAP(struct process) by_pid;
};

void processes__exit(struct processes *processes);

void process__start(struct process *process, bool is_exec);
void process__end(struct process *process);
void process__add_text(struct process *process, const struct mapping *text);
/*
 * The mapping of a file whose code may have been copied to the executable @memory that now takes
 * its addresses, or NULL. @is_huge says that the memory is known to be in huge pages.
 */
const struct mapping *process__moved_text(const struct process *process,
					  const struct mapping *memory, bool is_huge);
