/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include <stdio.h>

#include "session/evlist.h"

/* Prints a line for -D: the record's offset, size and type, and the fields that we use. */
void record__dump(const struct record *record, const struct evlist *evlist, FILE *out);
