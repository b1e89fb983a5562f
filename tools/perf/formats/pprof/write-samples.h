/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "formats/pprof/words.h"
#include "lib/gzip.h"

/* What the samples refer to, as it has been written before them. */
struct pprof_layout {
	const Pprof__Event *events;
	size_t nr_columns;
	const ProtobufCBinaryData *labels; /* For each of the profile's: its labels and thread. */
};

/* Writes Profile.nr_samples and the samples, with which the file must end. */
void profile__write_samples(const struct profile *profile, const struct pprof_layout *layout,
			    struct gzip *out);
