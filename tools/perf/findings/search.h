/* SPDX-License-Identifier: GPL-2.0 */
/* Chooses the function that best explains a change. Documentation/findings.adoc has the method. */
#pragma once

#include "findings/parts.h"

/*
 * Fills @finding with the strongest clear change of at least @least that is not explained yet, and
 * marks its paths as explained. @part says which paths those are. Returns false if there is none.
 * @all starts as all zeros. The first call leaves the parts of all paths in it, for the later ones.
 */
bool paths__next_finding(struct paths *paths, double least, struct parts *all,
			 struct finding *finding, struct part_key *part);
