/* SPDX-License-Identifier: GPL-2.0 */
/* Tells the machine which function a jitdump has at each address and time. */
#pragma once

#include "machine/machine.h"
#include "unwind/cfi.h"

/*
 * Call it for each @event that the machine has applied. If that maps a jitdump, the whole dump is
 * read at once. Borrows @recording, which is the path of the file that has @header.
 */
void machine__follow_jitdump(struct machine *machine, const struct side_band *event,
			     const char *recording, const struct perf_header *header,
			     const struct binary_finder *finder);
