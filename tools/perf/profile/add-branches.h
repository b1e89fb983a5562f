/* SPDX-License-Identifier: GPL-2.0 */
/* Adds the branch records of samples to a profile. */
#pragma once

#include "machine/space.h"
#include "profile/profile.h"
#include "session/sample.h"

/* A sample, and what is known about it. */
struct branch_source {
	const struct sample *sample;
	const struct evsel *evsel;
	const struct space *user, *kernel;
	uint32_t labels;
};

void profile__add_branches(struct profile *profile, unsigned int needs,
			   const struct branch_source *source);
/* Fails if @profile lacks the branches that @needs asks for. */
int profile__check_branches(const struct profile *profile, unsigned int needs, struct error *err);
