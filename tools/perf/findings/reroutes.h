/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Calls that appear or vanish although the work is the same, because it is reached in another way.
 * When a function starts to make a tail call, say, its frame leaves the stacks, and its caller
 * seems to make a new call.
 *
 * @all has the parts of all paths, since the other half of such a change may be in an earlier
 * finding.
 */
#pragma once

#include "findings/parts.h"

/* Whether at least half of a part's difference only got another caller. */
bool parts__is_rerouted(const struct parts *all, const struct part *part);
/*
 * If @key is a call that only one side makes, returns the call of the same function that changed
 * most in the other direction, provided that it makes up for half of it. Otherwise NULL.
 */
const struct part *parts__find_opposite(const struct parts *all, const struct part_key *key);
