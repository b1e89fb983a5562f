/* SPDX-License-Identifier: GPL-2.0 */
/* Without stacks, a call graph still tells which of the program's functions called a library. */
#pragma once

#include "findings/path-costs.h"

/*
 * Replaces the self costs of library functions by paths of two steps, such as snprintf, write_log.
 * A function that calls back into the program, as qsort does, keeps its self cost. Does nothing
 * unless every run has a call graph, and no filter hides a part of it.
 */
void paths__charge_library_calls(struct paths *paths);
