/* SPDX-License-Identifier: GPL-2.0 */
/* From machine code to text, for x86-64 and AArch64. */
#pragma once

#include "lib/error.h"

enum flow { FLOW_OTHER, FLOW_JUMP, FLOW_CALL }; /* Only where the target is in the instruction. */

struct decoded {
	char text[200];
	size_t size;
	enum flow flow;
	uint64_t target;
	bool is_padding;
	struct x86_constant { /* Its displacement and immediate, either of which may be an address.
			       */
		uint64_t value;
		bool is_relative; /* To the instruction, or to the thread's own storage. */
	} constants[2];
	size_t nr_constants;
};

struct disassembler; /* One thread at a time. */

/* @machine is ELF's. Errors read "CAUSE; REMEDY". */
struct disassembler *disassembler__new(uint16_t machine, struct error *err);
void disassembler__delete(struct disassembler *disassembler); /* Accepts NULL. */

/* The first instruction in @size bytes, which must not be 0. It may read "(unknown)". */
struct decoded disassembler__decode(struct disassembler *disassembler, const uint8_t *code,
				    size_t size, uint64_t address);
