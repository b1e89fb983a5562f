/* SPDX-License-Identifier: GPL-2.0 */
/*
 * One entry of a map, as bpftrace prints it. This one has three keys, of which two are stacks:
 *
 *	@cpu[
 *	    vfs_read+142
 *	    entry_SYSCALL_64_after_hwframe+61
 *	,
 *	    read+13
 *	    main+40
 *	, cat]: 3
 */
#pragma once

#include "lib/arena.h"
#include "lib/lines.h"

struct map_entry {
	const char *map; /* Its name, such as @cpu. */
	/* The innermost first, stack after stack. */
	VECTOR(struct entry_frame {
		char *text;
		unsigned int key; /* Which of the keys it is part of, from 0. */
	}) frames;
	VECTOR(const char *) other_keys;
	const char *value; /* Empty for a histogram. NULL if the file ends within the entry. */
	struct arena text;
};

/* Whether @line, without blanks around it, starts an entry and is followed by a stack. */
bool starts_stack_entry(const char *line);

/* Replaces @entry with the next one, and skips all other output. Returns 1, or 0 at the end. */
int map_entry__read(struct map_entry *entry, struct lines *lines, struct error *err);
void map_entry__exit(struct map_entry *entry);
