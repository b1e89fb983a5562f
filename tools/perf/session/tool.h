/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "session/context-switch.h"
#include "session/sample.h"
#include "session/side-band.h"

/*
 * What a session calls as it reads. The side band comes in the order of time. Samples come in the
 * order of the file, but never before a side-band record that is older than they are; newer ones
 * may have come as well, so a sample must be looked up by its own time.
 */
struct perf_tool {
	void (*side_band)(void *context, const struct side_band *event);
	/* There is at least one. It may keep them with samples__exchange(). */
	void (*samples)(void *context, struct samples *samples);
	void *context;
	/* Optional. Switches come at once, in the order of the file. */
	void (*context_switch)(void *context, const struct context_switch *event);
	/* Optional. The header is about to change, so no other thread may go on reading it. */
	void (*pause)(void *context);
	/* Optional, and slow. Sees every record at once, in the order of the file. */
	void (*record)(void *context, const struct record *record);
};
