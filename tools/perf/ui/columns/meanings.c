// SPDX-License-Identifier: GPL-2.0
#include "ui/columns/meanings.h"

#include "ui/columns/call-cells.h"
#include "ui/columns/cells.h"
#include "ui/columns/change-cells.h"

/* clang-format off */
static const struct {
	const struct hpp_kind *kind;
	const char *text;
} meanings[] = {
	{ &hpp_overhead, "The row's share of the total cost." },
	{ &hpp_baseline, "The row's share of the old total." },
	{ &hpp_new_share, "The row's share of the new total." },
	{ &hpp_children, "The row's share of the total, with all that it calls. "
			 "In a comparison, this is the old share." },
	{ &hpp_self, "The share of the row's own code, without what it calls. "
		     "In a comparison, this is the old share." },
	{ &hpp_self_compute, "The same comparison for the row's own code, without what it calls." },
	{ &hpp_samples, "The number of samples that were taken in the row." },
	{ &hpp_total_period, "The cost of the row's own code, in the event's unit." },
	{ &hpp_base_period, "The old cost in the event's unit, summed over all runs." },
	{ &hpp_period, "The new cost in the event's unit, summed over all runs." },
	{ &hpp_formula, "How the comparison was calculated." },
	{ &hpp_moved, "How many places the row fell (+) or rose (-) in the ranking by cost." },
	{ &hpp_old, "The cost in an average run of the old version, or for a unit of --work." },
	{ &hpp_new, "The cost in an average run of the new version, or for a unit of --work." },
	{ &hpp_difference, "New minus Old. A positive figure means that the row costs more now." },
	{ &hpp_change, "The difference as a percentage of Old: +100% is twice the cost. "
		       "If the heading is Adjusted, changes in the machine's speed are left out." },
	{ &hpp_interval, "The range in which the true change lies, with 95% confidence." },
	{ &hpp_verdict, "'more', 'less', 'new' and 'gone' are clear changes. "
			"'unclear' means that the difference may be noise." },
	{ &hpp_self_old, "The old cost of the row's own code, without what it calls." },
	{ &hpp_self_new, "The new cost of the row's own code, without what it calls." },
	{ &hpp_self_verdict, "The verdict on the row's own code, without what it calls." },
	{ &hpp_calls, "How often the function is called in a run." },
	{ &hpp_compared_calls, "How often the function is called in a run, old and new. "
			       "One figure means that the count did not change." },
};
/* clang-format on */

char *perf_hpp_fmt__title(const struct perf_hpp_fmt *fmt)
{
	return xasprintf("%s%s", fmt->kind == &hpp_self_compute ? "Self " : "",
			 perf_hpp_fmt__heading(fmt));
}

static const char *method__meaning(const struct method *method)
{
	if (method->value == operands__delta)
		return "The new share minus the old share, in percentage points. "
		       "If one row grows, the shares of all others shrink.";
	if (method->weighted)
		return "The new cost times its weight, minus the old cost times its weight.";
	return "The new cost divided by the old cost: 2 is twice as much.";
}

static const char *sort_key__meaning(const struct sort_key *key)
{
	if (key->kind == NAME_SYMBOL)
		return "The function. [.] marks the code of a program, and [k] that of the kernel.";
	if (key->kind == NAME_DSO)
		return "The program or library that holds the code.";
	if (key->kind == NAME_COMM)
		return "The name of the process or thread.";
	if (key->kind == NAME_SRCLINE || key->kind == NAME_SRCFILE)
		return "The place in the source that the code was compiled from.";
	return "All samples in a row have this in common.";
}

const char *perf_hpp_fmt__meaning(const struct perf_hpp_fmt *fmt)
{
	if (fmt->member)
		return perf_hpp_fmt__meaning(fmt->member);
	if (fmt->is_key)
		return sort_key__meaning(fmt->list->result->sort.keys[fmt->index]);
	for (size_t i = 0; i < ARRAY_SIZE(meanings); i++)
		if (meanings[i].kind == fmt->kind)
			return meanings[i].text;
	return method__meaning(compute__method(&fmt->list->result->compute));
}
