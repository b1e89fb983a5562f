/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "formats/load.h"
#include "lib/window.h"

/* What a reader of any format is given. */
struct load_job {
	const struct load_input *input;
	const struct load_opts *opts;
	struct dsos *dsos;
	size_t index; /* Of the input. */
	/* To be called now and then with the bytes of this input that have been read. */
	void (*report)(struct load_job *job, uint64_t bytes_done);
	struct profile *baseline; /* Set by a reader that finds two sides in one file. */
};
