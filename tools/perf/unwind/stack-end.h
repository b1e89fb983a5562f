/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

/* Why a stack has no further frame. */
enum stack_end {
	STACK_COMPLETE,
	CUT_DUMP_TOO_SMALL,
	CUT_DUMP_UNREADABLE, /* The kernel copied less than there was room for, and too little. */
	CUT_NO_BINARY,
	CUT_NO_CFI, /* And no frame pointer either. */
	CUT_ASTRAY, /* The rules led to no code, or round in a circle. */
	CUT_FOREIGN, /* A process that we cannot unwind. */
	CUT_MAX_STACK,
	CUT_BRANCHES_FULL,
	CUT_CHAIN_LOST, /* Its deferred user part never came. */
	NR_STACK_ENDS,
};
