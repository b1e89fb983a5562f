/* SPDX-License-Identifier: GPL-2.0 */
/*
 * perf prints "(inlined)" in place of the dso even for a function that is not, if its symbol and
 * its debug information spell its name differently, as with parse.isra.0 and parse.
 */
#pragma once

#include "formats/perf-script/frames.h"

/* Gives such functions the dso that the other frames point to. Call it after the last sample. */
void text_frames__infer_dsos(struct text_frames *frames);
