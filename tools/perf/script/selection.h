/* SPDX-License-Identifier: GPL-2.0 */
/*
 * --comms, --dsos and --symbols for samples that come one by one. What a table calls a function
 * depends on all the others, so here it answers to every name that a table might give it.
 */
#pragma once

#include "hist/filter.h"
#include "script/sink.h"

struct selection;

/* Borrows @opts. NULL, which admits all, if it has no patterns. */
struct selection *selection__new(const struct filter_opts *opts);
void selection__delete(struct selection *selection); /* Accepts NULL. */

/* Caches its answers by the addresses of the names in @frame, which must not be reused. */
bool selection__admits(struct selection *selection, const char *comm,
		       const struct named_frame *frame);
/* Warns of the patterns that have matched nothing. */
void selection__warn(const struct selection *selection, struct strlist *warnings);
