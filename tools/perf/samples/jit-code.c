// SPDX-License-Identifier: GPL-2.0
#include "samples/jit-code.h"

#include "symbol/jit/jitdump.h"

static bool perf_header__has_monotonic_times(const struct perf_header *header)
{
	vector__for_each(&header->evlist.evsels, evsel) {
		const struct event_attr *attr = &evsel->attr;
		const uint8_t *clock = attr->bytes + offsetof(struct perf_event_attr, clockid);

		if (!(attr->sample_type & PERF_SAMPLE_TIME) || !(attr->flags & ATTR_USE_CLOCKID) ||
		    load_u32(clock, header->swap) != CLOCK_MONOTONIC)
			return false;
	}
	return true;
}

static void machine__place(struct machine *machine, const struct side_band *event, uint32_t object,
			   const struct jitdump *dump, const struct jit_placements *placements)
{
	struct space *space = machine__thread(machine, event)->space;

	vector__for_each(placements, placement) {
		const struct jit_function *function = &dump->functions.items[placement->function];
		struct mapping mapping = {
			.start = placement->address,
			.end = placement->address + function->size,
			.from = placement->time,
			.bias = placement->address - function->offset,
			.object = object,
		};

		space__map_jit_code(space, &mapping, &machine->threads.arena);
	}
}

/* Returns why some of the process's code may still lack a name, as "CAUSE; REMEDY". */
static char *machine__add_jitdump(struct machine *machine, const struct side_band *event,
				  uint32_t object, const struct jitdump *dump, bool is_monotonic)
{
	if (is_monotonic && !dump->counts_cycles) {
		machine__place(machine, event, object, dump, &dump->placements);
		return xasprintf(
			"%s lists no code for their addresses and times; let the process end by itself before the recording is read, and keep its dump from later runs with the same pid",
			event->name);
	}

	struct jit_placements placements = jitdump__unambiguous(dump);

	machine__place(machine, event, object, dump, &placements);
	vector__exit(&placements);
	return xasprintf(
		"the times in %s are on another clock than the samples, so it names only addresses that held one function; record with -k mono%s",
		event->name, dump->counts_cycles ? ", and unset JITDUMP_USE_ARCH_TIMESTAMP" : "");
}

void machine__follow_jitdump(struct machine *machine, const struct side_band *event,
			     const char *recording, const struct perf_header *header,
			     const struct binary_finder *finder)
{
	if (event->type != SIDE_BAND_MMAP || event->cpumode != PERF_RECORD_MISC_USER ||
	    !is_jitdump(event->name))
		return;

	struct objects *objects = &machine->objects;
	struct process *process = machine__process(machine, event);
	uint32_t index = objects__of_jitdump(objects, event, recording);

	if (process->jitdump == index)
		return;
	process->jitdump = index;

	struct object object = objects__identified(objects, index, &header->build_ids);
	SCOPED(dso) dso = dso__new(finder->dsos, &object, finder->env, finder->opts);
	AUTO_FREE char *gap = NULL;

	if (dso__jitdump(dso))
		gap = machine__add_jitdump(machine, event, index, dso__jitdump(dso),
					   perf_header__has_monotonic_times(header));
	objects__set_jitdump_gap(objects, event->pid, gap ?: dso__problem(dso));
}
