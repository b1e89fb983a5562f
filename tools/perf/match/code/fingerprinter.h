/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Says what a profile's function is made of. A stored profile has the answers. For a recording,
 * the binary is opened when the first question comes, and no function is decoded twice.
 */
#pragma once

#include "profile/profile.h"

struct fingerprinter; /* One thread at a time. */

struct fingerprinter *fingerprinter__new(void);
void fingerprinter__delete(struct fingerprinter *fingerprinter); /* Accepts NULL. */

/* These borrow @profile. They give all zeros where the code cannot be had. */
struct function_code fingerprinter__code(struct fingerprinter *fingerprinter,
					 const struct profile *profile,
					 const struct function *function);
/* This costs more than the code, since it reads other functions too. */
struct function_kin fingerprinter__kin(struct fingerprinter *fingerprinter,
				       const struct profile *profile,
				       const struct function *function);

/*
 * Whether the binary of @function has a function of the same size that is called @name, sampled or
 * not. This decodes nothing. It is false for a stored profile, which lists only sampled functions.
 */
bool fingerprinter__has_beside(struct fingerprinter *fingerprinter, const struct profile *profile,
			       const struct function *function, const char *name);

/* Fills in the code and kin of all functions, for a profile that is to be stored. */
void profile__add_fingerprints(struct profile *profile, unsigned int nr_threads);
