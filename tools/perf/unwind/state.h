/* SPDX-License-Identifier: GPL-2.0 */
/* What is known of a thread at one frame of its stack. */
#pragma once

#include "lib/cursor.h"
#include "unwind/rule.h"

struct thread_state {
	uint64_t regs[NR_REGS];
	uint64_t known; /* A bit for each register. */
	const uint8_t *dump;
	uint64_t dump_start, dump_size;
	bool swap;
	bool left_dump; /* A read has failed. */
};

static inline bool thread_state__get(const struct thread_state *state, uint64_t reg,
				     uint64_t *value)
{
	if (reg >= NR_REGS || !(state->known >> reg & 1))
		return false;
	*value = state->regs[reg];
	return true;
}

static inline void thread_state__set(struct thread_state *state, unsigned int reg, uint64_t value)
{
	state->regs[reg] = value;
	state->known |= 1ULL << reg;
}

static inline bool thread_state__read(struct thread_state *state, uint64_t address, uint64_t *value)
{
	uint64_t offset = address - state->dump_start;

	if (unlikely(offset > state->dump_size || state->dump_size - offset < sizeof(*value))) {
		state->left_dump = true;
		return false;
	}
	*value = load_u64(state->dump + offset, state->swap);
	return true;
}
