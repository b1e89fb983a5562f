// SPDX-License-Identifier: GPL-2.0
#include "script/perl/context.h"

#define PACKAGE "Perf::Trace::Context::"

/* The sub ignores its arguments: $context is for the sake of perf's scripts, and is not trusted. */
#define DEFINE_SUB(name, value)                                            \
	static void name(pTHX_ CV *cv)                                     \
	{                                                                  \
		dXSARGS;                                                   \
		const struct script_sample *sample = current_sample(aTHX); \
                                                                           \
		SP -= items;                                               \
		mXPUSHs(value);                                            \
		PUTBACK;                                                   \
	}

static const struct script_sample *current_sample(pTHX)
{
	SV *address = *hv_fetchs(PL_modglobal, PACKAGE, false);
	const struct script_sample **current;

	memcpy(&current, SvPVX(address), sizeof(current));
	if (!*current)
		croak("there is no sample outside an event's handler");
	return *current;
}

DEFINE_SUB(get_pc, common_field__to_perl(aTHX_ sample, "common_preempt_count"))
DEFINE_SUB(get_flags, common_field__to_perl(aTHX_ sample, "common_flags"))
DEFINE_SUB(get_lock_depth, common_field__to_perl(aTHX_ sample, "common_lock_depth"))
DEFINE_SUB(get_sample, sample__to_perl(aTHX_ sample))
DEFINE_SUB(get_stack, frames__to_perl(aTHX_ sample->frames, sample->nr_frames))

void context__attach(pTHX_ const struct script_sample **current)
{
	hv_stores(PL_modglobal, PACKAGE, newSVpvn((const char *)&current, sizeof(current)));
}

void context__define_subs(pTHX)
{
	static const struct {
		const char *name;
		XSUBADDR_t body;
	} subs[] = {
		{ PACKAGE "common_pc", get_pc },
		{ PACKAGE "common_flags", get_flags },
		{ PACKAGE "common_lock_depth", get_lock_depth },
		{ PACKAGE "sample", get_sample },
		{ PACKAGE "sample_stack", get_stack },
	};

	for (size_t i = 0; i < ARRAY_SIZE(subs); i++)
		newXS(subs[i].name, subs[i].body, __FILE__);
}
