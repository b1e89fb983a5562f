// SPDX-License-Identifier: GPL-2.0
#include "script/engine.h"

#include "script/perl/handlers.h"

enum { NSEC_PER_SEC = 1000000000 };

#define CALL(name, ...) \
	handlers__call(aTHX_ name, (SV *[]){ __VA_ARGS__ }, ARRAY_SIZE(((SV *[]){ __VA_ARGS__ })))

/* NULL unless it has a body. */
static CV *find_sub(pTHX_ const char *name)
{
	CV *sub = get_cv(name, 0);

	return sub && CvROOT(sub) ? sub : NULL;
}

void handlers__call(pTHX_ const char *name, SV *const *values, size_t count)
{
	CV *sub = find_sub(aTHX_ name);
	dSP;

	for (size_t i = 0; i < count; i++)
		sv_2mortal(values[i]);
	if (!sub)
		return;
	PUSHMARK(SP);
	for (size_t i = 0; i < count; i++)
		XPUSHs(values[i]);
	PUTBACK;
	call_sv((SV *)sub, G_VOID | G_DISCARD);
}

static SV *handler_name(pTHX_ const struct tep_event *event)
{
	return newSVpvf("%s::%s", event->system, event->name);
}

/* The field that an expression is about; NULL if it has none within @depth levels. */
static const char *field_in(const struct tep_print_arg *arg, unsigned int depth)
{
	switch (arg && depth ? arg->type : TEP_PRINT_NULL) {
	case TEP_PRINT_FIELD:
		return arg->field.name;
	case TEP_PRINT_TYPE:
		return field_in(arg->typecast.item, depth - 1);
	case TEP_PRINT_OP:
		return field_in(arg->op.left, depth - 1) ?: field_in(arg->op.right, depth - 1);
	default:
		return NULL;
	}
}

static void define_values(pTHX_ const char *sub, const struct tep_event *event, const char *field,
			  const struct tep_print_flag_sym *item)
{
	/* A value that the kernel left as the name of an enum is not known. */
	for (; item; item = item->next)
		if (item->value && isDIGIT(*item->value))
			CALL(sub, handler_name(aTHX_ event), newSVpv(field, 0),
			     newSVuv(strtoull(item->value, NULL, 0)), newSVpv(item->str, 0));
}

/* In `flags ? __print_flags(...) : "none"`, the last names the value 0. */
static void define_no_flags(pTHX_ const struct tep_event *event, const struct tep_print_arg_op *op)
{
	if (strcmp(op->op, ":") || !op->left || op->left->type != TEP_PRINT_FLAGS || !op->right ||
	    op->right->type != TEP_PRINT_ATOM)
		return;

	const char *field = field_in(op->left->flags.field, MAX_EXPRESSION_DEPTH);

	if (field)
		CALL("main::define_flag_value", handler_name(aTHX_ event), newSVpv(field, 0),
		     newSVuv(0), newSVpv(op->right->atom.atom, 0));
}

/* Goes at most @depth levels down. */
static void define_argument(pTHX_ const struct tep_event *event, const struct tep_print_arg *arg,
			    unsigned int depth)
{
	const char *field;

	if (!arg || !depth)
		return;
	if (arg->type == TEP_PRINT_OP) {
		define_argument(aTHX_ event, arg->op.left, depth - 1);
		define_argument(aTHX_ event, arg->op.right, depth - 1);
		define_no_flags(aTHX_ event, &arg->op);
	} else if (arg->type == TEP_PRINT_TYPE) {
		define_argument(aTHX_ event, arg->typecast.item, depth - 1);
	} else if (arg->type == TEP_PRINT_FLAGS && (field = field_in(arg->flags.field, depth))) {
		CALL("main::define_flag_field", handler_name(aTHX_ event), newSVpv(field, 0),
		     newSVpv(arg->flags.delim, 0));
		define_values(aTHX_ "main::define_flag_value", event, field, arg->flags.flags);
	} else if (arg->type == TEP_PRINT_SYMBOL && (field = field_in(arg->symbol.field, depth))) {
		CALL("main::define_symbolic_field", handler_name(aTHX_ event), newSVpv(field, 0));
		define_values(aTHX_ "main::define_symbolic_value", event, field,
			      arg->symbol.symbols);
	}
}

void handlers__define(pTHX_ const struct tep_event *event)
{
	if (event->flags & TEP_EVENT_FL_FAILED)
		return;
	for (const struct tep_print_arg *arg = event->print_fmt.args; arg; arg = arg->next)
		define_argument(aTHX_ event, arg, MAX_EXPRESSION_DEPTH);
}

static void call_tracepoint(pTHX_ const struct script_sample *sample)
{
	const struct tep_event *event = sample->format;
	const struct sample *recorded = sample->sample;
	bool has_chain = sample->event->attr.sample_type & PERF_SAMPLE_CALLCHAIN;
	SV *name = sv_2mortal(handler_name(aTHX_ event));
	CV *sub = is_handler_name(event->system, event->name) ? find_sub(aTHX_ SvPVX(name)) : NULL;
	dSP;

	sub = sub ?: find_sub(aTHX_ "main::trace_unhandled");
	if (!sub)
		return;
	PUSHMARK(SP);
	XPUSHs(name);
	mXPUSHi(1); /* $context */
	mXPUSHi(recorded->cpu);
	mXPUSHu(recorded->time / NSEC_PER_SEC);
	mXPUSHu(recorded->time % NSEC_PER_SEC);
	mXPUSHs(common_field__to_perl(aTHX_ sample, "common_pid"));
	mXPUSHs(newSVpv(sample->comm, 0));
	mXPUSHs(frames__to_perl(aTHX_ sample->frames, has_chain ? sample->nr_frames : 0));
	for (struct tep_format_field *field = event->format.fields; field; field = field->next)
		mXPUSHs(field__to_perl(aTHX_ field, recorded->parts));
	PUTBACK;
	call_sv((SV *)sub, G_VOID | G_DISCARD);
}

static SV *packed(pTHX_ const void *bytes, size_t size)
{
	return newSVpvn(size ? bytes : "", size);
}

void handlers__sample(pTHX_ const struct script_sample *sample)
{
	const struct sample *recorded = sample->sample;
	const struct sample_parts *parts = recorded->parts ?: &(struct sample_parts){ 0 };
	const struct event_attr *attr = &sample->event->attr;
	/* How perf's private struct has begun in all its versions. */
	struct {
		uint64_t ip;
		int32_t pid, tid;
		uint64_t time;
	} start = { recorded->ip, recorded->pid, recorded->tid, recorded->time };

	if (sample->format)
		call_tracepoint(aTHX_ sample);
	CALL("main::process_event", packed(aTHX_ parts->record, parts->record_size),
	     packed(aTHX_ attr->bytes, sizeof(attr->bytes)), packed(aTHX_(&start), sizeof(start)),
	     packed(aTHX_ parts->raw, parts->raw_size));
}
