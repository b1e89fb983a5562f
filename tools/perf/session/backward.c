// SPDX-License-Identifier: GPL-2.0
#include "session/backward.h"

void backward_records__add(struct backward_records *held, const struct record *record,
			   uint64_t time)
{
	/* With its header, since a sample may be asked for as it was recorded. */
	uint8_t *copy = xreallocarray(NULL, record->size, 1);
	struct held_record *last = vector__push(held, { *record, time, held->len });

	memcpy(copy, record->body - RECORD_HEADER_SIZE, record->size);
	last->record.body = copy + RECORD_HEADER_SIZE;
	held->bytes += sizeof(*last) + record->size;
}

static int held_record__cmp(const void *left, const void *right, void *unused)
{
	const struct held_record *a = left, *b = right;

	return compare(a->time, b->time) ?: compare(b->arrival, a->arrival);
}

void backward_records__sort(struct backward_records *held)
{
	vector__sort(held, held_record__cmp, NULL);
}

void backward_records__exit(struct backward_records *held)
{
	vector__for_each(held, each)
		free((void *)(each->record.body - RECORD_HEADER_SIZE));
	vector__exit(held);
	*held = (struct backward_records){ 0 };
}
