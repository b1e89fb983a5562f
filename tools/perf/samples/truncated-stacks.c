// SPDX-License-Identifier: GPL-2.0
#include "samples/truncated-stacks.h"

#include <inttypes.h>

/* Nearly every recording has a few, and they show in the table as they are. */
enum { MIN_WARNED_PER_MILLE = 5 };

static const struct explanation {
	const char *cause;
	const char *remedy; /* NULL if the search for the binary tells. */
	bool names_object;
} explanations[NR_STACK_ENDS] = {
	[CUT_DUMP_TOO_SMALL] = {
		.cause = "the stack dump is too small",
		.remedy = "Record with a larger one, up to --call-graph dwarf,65528",
	},
	[CUT_DUMP_UNREADABLE] = {
		.cause = "the kernel could not copy the stack, as in exec or a page fault",
		.remedy = "Record with --all-user to leave out such moments",
	},
	[CUT_NO_BINARY] = {
		.cause = "a binary is missing",
		.names_object = true,
	},
	[CUT_NO_CFI] = {
		.cause = "code has no unwind tables, and no frame pointer that leads further",
		.remedy = "Build it with -fasynchronous-unwind-tables or, if it keeps frame pointers as Go does, record with --call-graph fp",
		.names_object = true,
	},
	[CUT_ASTRAY] = {
		.cause = "a return address points to no known code",
		.remedy = "That happens where a runtime such as Go's switches stacks, and in assembly with wrong unwind tables. If the program keeps frame pointers, as Go does, record with --call-graph fp",
		.names_object = true,
	},
	[CUT_FOREIGN] = {
		.cause = "only dumps of 64-bit x86 and Arm processes, with their registers, can be unwound",
		.remedy = "Build with frame pointers and record with --call-graph fp",
	},
	[CUT_MAX_STACK] = {
		.cause = "they reach the kernel's limit on depth",
		.remedy = "Raise kernel.perf_event_max_stack with sysctl, and record again",
	},
	[CUT_BRANCHES_FULL] = {
		.cause = "they fill the processor's branch recorder",
		.remedy = "Record with --call-graph fp or dwarf",
	},
	[CUT_CHAIN_LOST] = {
		.cause = "the kernel never delivered their part in user code",
		.remedy = "Record with a larger buffer (-m), or with plain -g",
	},
};

void truncated_stacks__add_all(struct truncated_stacks *truncated,
			       const struct truncated_stacks *more)
{
	truncated->nr_stacks += more->nr_stacks;
	vector__for_each(&more->counts, count)
		hashmap__findnew(&truncated->counts, &count->key)->stacks += count->stacks;
}

static void truncated_stacks__warn_of(const struct truncated_stacks *truncated,
				      enum stack_end cause, struct rule_cache *rules,
				      const char *path, struct strlist *warnings)
{
	const struct explanation *explanation = &explanations[cause];
	const struct truncation_count *most = NULL;
	AUTO_FREE char *where = NULL;
	uint64_t total = 0;

	vector__for_each(&truncated->counts, count) {
		if (count->key.cause != cause)
			continue;
		total += count->stacks;
		if (!most || (compare(count->stacks, most->stacks) ?:
				      compare(most->key.object, count->key.object)) > 0)
			most = count;
	}
	if (!most || total * 1000 < truncated->nr_stacks * MIN_WARNED_PER_MILLE)
		return;
	if (explanation->names_object && most->key.object)
		where = xasprintf(" (%s in %s)", most->stacks == total ? "all" : "most often",
				  objects__at(rules->objects, most->key.object)->name);
	strlist__printf(warnings,
			"%s: %.2f%% of the stacks (%" PRIu64 ") are cut, because %s%s%s %s", path,
			100.0 * total / truncated->nr_stacks, total, explanation->cause,
			where ?: "", explanation->remedy ? "." : ":",
			explanation->remedy ?: rule_cache__problem(rules, most->key.object));
}

void truncated_stacks__warn(const struct truncated_stacks *truncated, struct rule_cache *rules,
			    const char *path, struct strlist *warnings)
{
	for (enum stack_end cause = STACK_COMPLETE + 1; cause < NR_STACK_ENDS; cause++)
		truncated_stacks__warn_of(truncated, cause, rules, path, warnings);
}
