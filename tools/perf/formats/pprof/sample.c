// SPDX-License-Identifier: GPL-2.0
#include "formats/pprof/sample.h"

#include "session/limits.h"

/* The tags, sizes and plain fields of a sample take fewer varints than this. */
enum { MAX_OTHER_VARINTS = 16 };

void pprof_sample__exit(struct pprof_sample *sample)
{
	vector__exit(&sample->location_ids);
	vector__exit(&sample->values);
}

/* Adds up to @limit numbers of a repeated field, which holds one, or several that are packed. */
static ALWAYS_INLINE bool numbers__decode(struct numbers *numbers, const struct wire_field *field,
					  size_t limit)
{
	struct cursor packed = wire_field__contents(field);

	if (numbers->len > MAX_STACK_DEPTH)
		return true;
	if (!field->bytes) {
		vector__push(numbers, field->value);
		return true;
	}
	limit = min(limit, packed.size);
	vector__reserve(numbers, limit);

	uint64_t *to = numbers->items + numbers->len, *end = to + limit;

	while (to < end && packed.pos < packed.size)
		*to++ = cursor__varint(&packed);
	numbers->len = to - numbers->items;
	return !packed.overrun;
}

bool pprof_sample__decode(struct pprof_sample *sample, struct cursor bytes, bool wants_callers)
{
	/* A longer sample may be past the limit, which must not depend on what is wanted. */
	size_t depth = wants_callers || bytes.size > MAX_STACK_DEPTH ? MAX_STACK_DEPTH + 1 : 1;
	bool is_whole = true;

	*sample = (struct pprof_sample){ sample->location_ids, .values = sample->values };
	sample->location_ids.len = sample->values.len = 0;
	while (cursor__left(&bytes)) {
		const uint8_t *start = bytes.data + bytes.pos;
		struct wire_field field = cursor__field(&bytes);

		switch (field.tag) {
		case SAMPLE_LOCATION_ID:
		case SAMPLE_LOCATION_IDS:
			is_whole &= numbers__decode(&sample->location_ids, &field, depth);
			break;
		case SAMPLE_VALUE:
		case SAMPLE_VALUES:
			is_whole &= numbers__decode(&sample->values, &field, MAX_STACK_DEPTH + 1);
			break;
		case SAMPLE_LABEL:
			sample->labels.data = sample->labels.data ?: start;
			sample->labels.size = bytes.data + bytes.pos - sample->labels.data;
			break;
		case SAMPLE_THREAD:
			sample->thread = field.value;
			break;
		case SAMPLE_COUNT:
			sample->count = field.value;
			break;
		case SAMPLE_SQUARES:
			memcpy(&sample->squares, &field.value, sizeof(sample->squares));
			break;
		case SAMPLE_RECORDED_PERIOD:
			sample->recorded_period = field.value;
			break;
		default:
			/* Other fields are skipped, but pprof's own three must have their type. */
			is_whole &= field.tag > (SAMPLE_LABEL | 7);
		}
	}
	return is_whole;
}

bool pprof_label__next(struct pprof_label *label, struct cursor *labels)
{
	struct wire_field field = { 0 };

	while (field.tag != SAMPLE_LABEL) {
		if (!cursor__left(labels))
			return false;
		field = cursor__field(labels);
	}

	struct cursor bytes = wire_field__contents(&field);

	*label = (struct pprof_label){ 0 };
	while (cursor__left(&bytes)) {
		field = cursor__field(&bytes);
		if (field.tag == LABEL_KEY)
			label->key = (int64_t)field.value;
		else if (field.tag == LABEL_TEXT)
			label->text = (int64_t)field.value;
		else if (field.tag == LABEL_NUMBER)
			label->number = (int64_t)field.value;
	}
	labels->overrun = bytes.overrun;
	return !bytes.overrun;
}

/* A field that is 0 or empty is left out. */
static uint8_t *put_number(uint8_t *to, uint64_t tag, uint64_t value)
{
	return value ? varint__put(varint__put(to, tag), value) : to;
}

static uint8_t *put_numbers(uint8_t *to, uint64_t tag, const struct numbers *numbers)
{
	size_t size = 0;

	vector__for_each(numbers, number)
		size += varint__size(*number);
	to = put_number(to, tag, size);
	vector__for_each(numbers, number)
		to = varint__put(to, *number);
	return to;
}

static uint8_t *put_double(uint8_t *to, uint64_t tag, double value)
{
	uint64_t bits;

	memcpy(&bits, &value, sizeof(bits));
	bits = htole64(bits);
	return bits ? mempcpy(varint__put(to, tag), &bits, sizeof(bits)) : to;
}

void pprof_sample__encode(const struct pprof_sample *sample, struct bytes *out)
{
	size_t nr_varints = sample->location_ids.len + sample->values.len + MAX_OTHER_VARINTS;
	uint8_t *to;

	out->len = 0;
	vector__reserve(out, nr_varints * MAX_VARINT_SIZE + sample->labels.size);
	to = put_numbers(out->items, SAMPLE_LOCATION_IDS, &sample->location_ids);
	to = put_numbers(to, SAMPLE_VALUES, &sample->values);
	if (sample->labels.size)
		to = mempcpy(to, sample->labels.data, sample->labels.size);
	to = put_number(to, SAMPLE_COUNT, sample->count);
	to = put_double(to, SAMPLE_SQUARES, sample->squares);
	to = put_number(to, SAMPLE_RECORDED_PERIOD, sample->recorded_period);
	out->len = to - out->items;
}
