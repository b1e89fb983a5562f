/* SPDX-License-Identifier: GPL-2.0 */
/* What repeated runs tell of the machine's noise. Documentation/statistics.adoc has the method. */
#pragma once

#include "stats/correction.h"
#include "stats/drift.h"
#include "stats/total.h"

enum normalize { NORMALIZE_AUTO, NORMALIZE_NONE, NORMALIZE_TOTAL };

/* What was done about the difference that the rows have in common. */
enum treatment {
	TREATMENT_NONE, /* As asked, or since there are too few rows or runs to tell. */
	TREATMENT_CORRECTED, /* It is within what the machine does by itself. */
	TREATMENT_KEPT, /* It is clearly more than that. */
	TREATMENT_DISPUTED, /* The rows form groups, and either could be the unchanged one. */
	TREATMENT_SHARES, /* Each run is scaled to the baseline's total. */
};

struct noise_input {
	size_t nr_runs[2];
	const double *work; /* By run, the old ones first; NULL if the runs did the same work. */
	const struct cost *totals; /* By run. */
	enum normalize normalize;
	bool same_unit; /* If not, NORMALIZE_TOTAL gives even measured_new as a share of the old
			   total. */
	const uint32_t *partners; /* These five are as in struct design. It borrows the first. */
	bool pairs_rows, exact;
	double mixed_period;
	unsigned int nr_looks;
	struct separation separation;
	/* Of the logarithm of new over old, from scaling runs up by what their samples missed. */
	double scaling_variance;
	size_t nr_rows;
	/* A row's self costs. They last until the next call. */
	struct sparse_costs (*row_costs)(const void *context, size_t row);
	const void *context;
};

struct noise {
	struct design design;
	double *work; /* The divisors for measured_new, where they are not the design's. */
	struct series
		absent; /* That of a row without any cost, whose residuals are the divisors'. */
	struct latent_factors factors; /* Unless the noise is unknown. */
	struct correction correction;
	enum treatment treatment;
	double common_shift; /* The median of the hot rows' shifts; 0 if they are few. */
	double drift; /* What drift adds to the total's half-width, as a logarithm. */
	struct change total; /* Never corrected. */
};

struct noise *noise__new(const struct noise_input *input);
void noise__delete(struct noise *noise); /* Accepts NULL. */
DEFINE_SCOPED(noise)
