// SPDX-License-Identifier: GPL-2.0
#include "machine/processes.h"

enum { MAX_TEXTS = 1024, HUGE_PAGE_SIZE = 2 << 20 };

void processes__exit(struct processes *processes)
{
	vector__for_each(&processes->by_pid, process)
		vector__exit(&process->texts);
	hashmap__exit(&processes->by_pid);
}

void process__start(struct process *process, bool is_exec)
{
	process->started = true;
	process->ended = false;
	process->jitdump = 0;
	process->texts.len = 0;
	/* After a fork the program is mapped already, so the next file is a library. */
	process->program = is_exec ? 0 : UINT32_MAX;
}

/* A build has thousands of short processes, whose lists would take a fifth of our memory. */
void process__end(struct process *process)
{
	process->ended = true;
	free(steal(process->texts.items));
	process->texts.len = process->texts.capacity = 0;
}

void process__add_text(struct process *process, const struct mapping *text)
{
	if (!process->program)
		process->program = text->object;
	if (process->texts.len < MAX_TEXTS)
		vector__push(&process->texts, *text);
}

/*
 * No record tells of munmap(), so a library may be long gone, and its addresses reused by chance.
 * Chance does not fit its text exactly, or in whole huge pages. The program itself never goes.
 */
const struct mapping *process__moved_text(const struct process *process,
					  const struct mapping *memory, bool is_huge)
{
	for (size_t i = process->texts.len; i--;) {
		const struct mapping *text = &process->texts.items[i];

		if (memory->end <= text->start || memory->start >= text->end)
			continue;
		if (memory->start < text->start || memory->end > text->end)
			return NULL;

		bool is_whole = memory->start == text->start && memory->end == text->end;

		is_huge |= (memory->start | memory->end) % HUGE_PAGE_SIZE == 0;
		return text->object == process->program || is_whole || is_huge ? text : NULL;
	}
	return NULL;
}
