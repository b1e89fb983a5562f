/* SPDX-License-Identifier: GPL-2.0 */
/* The text of the tracepoint fields that samples are summed by. */
#pragma once

#include "formats/job.h"
#include "session/header.h"
#include "session/sample.h"

struct field_reader;

/*
 * Each of @names is `trace` for the whole line, FIELD or EVENT.FIELD. With /raw after it, a number
 * is not put into words. Borrows all three.
 */
struct field_reader *field_reader__new(const struct strlist *names,
				       const struct perf_header *header, struct profile *profile);
void field_reader__delete(struct field_reader *reader); /* Accepts NULL. */

/* The value for labels.fields. */
uint32_t field_reader__read(struct field_reader *reader, const struct sample *sample);
/* The same for what is no sample, and so has none of the fields. */
uint32_t field_reader__none(struct field_reader *reader);
/* Fails if a name is that of no event's field. Warns of samples that did not fit their format. */
int field_reader__check(struct field_reader *reader, struct error *err);
