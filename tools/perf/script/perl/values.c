// SPDX-License-Identifier: GPL-2.0
#include "script/perl/values.h"

SV *field__to_perl(pTHX_ const struct tep_format_field *field, const struct sample_parts *parts)
{
	struct raw_span contents = tep_field__contents(field, parts->raw, parts->raw_size);
	const char *bytes = (const char *)parts->raw + contents.start;
	size_t size = contents.size;

	if (field->flags & TEP_FIELD_IS_STRING)
		return newSVpvn(bytes, strnlen(bytes, size));
	if (field->flags & TEP_FIELD_IS_ARRAY || size > sizeof(uint64_t) ||
	    __builtin_popcount(size) != 1)
		return newSVpvn(bytes, size);

	uint64_t number = tep_read_number(field->event->tep, bytes, (int)size);

	if (!(field->flags & TEP_FIELD_IS_SIGNED))
		return newSVuv(number);

	unsigned int unused_bits = 64 - 8 * size;

	return newSViv((int64_t)(number << unused_bits) >> unused_bits);
}

SV *common_field__to_perl(pTHX_ const struct script_sample *sample, const char *name)
{
	const struct tep_format_field *field =
		sample->format ? tep_find_common_field(sample->format, name) : NULL;

	return field ? field__to_perl(aTHX_ field, sample->sample->parts) : newSViv(0);
}

static SV *frame__to_perl(pTHX_ const struct stack_entry *entry)
{
	const struct named_frame *frame = entry->frame;
	HV *hash = newHV();

	hv_stores(hash, "ip", newSVuv(entry->address));
	if (frame->number)
		hv_stores(hash, "dso", newSVpv(frame->dso, 0));
	if (frame->symbol) {
		uint64_t start = frame->offset - frame->symbol_offset;
		HV *symbol = newHV();

		hv_stores(symbol, "name", newSVpv(frame->symbol, 0));
		hv_stores(symbol, "start", newSVuv(start));
		hv_stores(symbol, "end", newSVuv(start + frame->raw.size));
		hv_stores(hash, "sym", newRV_noinc((SV *)symbol));
	}
	return newRV_noinc((SV *)hash);
}

SV *frames__to_perl(pTHX_ const struct stack_entry *frames, size_t count)
{
	AV *array = newAV();

	for (size_t i = 0; i < count; i++)
		av_push(array, frame__to_perl(aTHX_ frames + i));
	return newRV_noinc((SV *)array);
}

SV *sample__to_perl(pTHX_ const struct script_sample *sample)
{
	const struct sample *recorded = sample->sample;
	const struct named_frame *frame = sample->frames[0].frame;
	HV *hash = newHV();

	hv_stores(hash, "event", newSVpv(sample->event->name, 0));
	hv_stores(hash, "tracepoint", newSViv(sample->format != NULL));
	hv_stores(hash, "comm", newSVpv(sample->comm, 0));
	hv_stores(hash, "pid", newSViv(recorded->pid));
	hv_stores(hash, "tid", newSViv(recorded->tid));
	hv_stores(hash, "cpu", newSViv(recorded->cpu));
	hv_stores(hash, "time", newSVuv(recorded->time));
	hv_stores(hash, "period", newSVuv(recorded->period));
	hv_stores(hash, "ip", newSVuv(recorded->ip));
	hv_stores(hash, "dso", newSVpv(frame->dso, 0));
	hv_stores(hash, "symbol", newSVpv(frame->symbol, 0));
	return newRV_noinc((SV *)hash);
}
