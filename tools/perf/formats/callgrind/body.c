// SPDX-License-Identifier: GPL-2.0
/* The lines that say where costs arose, and the lines of costs. */
#include "formats/callgrind/reader.h"
#include "session/limits.h"

static uint32_t callgrind_reader__function(struct callgrind_reader *reader,
					   struct callgrind_function_key key)
{
	/* cachegrind lists a function again under each file that has code inlined into it. */
	if (reader->producer == BY_CACHEGRIND)
		key.file = 0;
	return hashmap__id(&reader->functions, &key);
}

static void enter_object(struct callgrind_reader *reader, struct callgrind_name name)
{
	reader->at.object = name.text;
}

static void enter_file(struct callgrind_reader *reader, struct callgrind_name name)
{
	reader->at.function_file = reader->at.file = name.text;
}

static void enter_inlined_file(struct callgrind_reader *reader, struct callgrind_name name)
{
	reader->at.file = name.text;
}

static void enter_function(struct callgrind_reader *reader, struct callgrind_name name)
{
	struct callgrind_context *at = &reader->at;

	at->file = at->function_file;
	at->is_nested = name.is_nested;
	at->function = callgrind_reader__function(
		reader, (struct callgrind_function_key){ at->object, at->file, name.text });
	reader->functions.items[at->function].is_defined = true;
}

static void set_callee_object(struct callgrind_reader *reader, struct callgrind_name name)
{
	reader->callee.key.object = name.text;
	reader->callee.has_object = true;
}

static void set_callee_file(struct callgrind_reader *reader, struct callgrind_name name)
{
	reader->callee.key.file = name.text;
	reader->callee.has_file = true;
}

static void set_callee(struct callgrind_reader *reader, struct callgrind_name name)
{
	reader->callee.key.name = name.text;
	reader->callee.is_nested = name.is_nested;
	reader->callee.has_name = true;
}

static const struct {
	const char *key;
	enum callgrind_space space;
	void (*take)(struct callgrind_reader *reader, struct callgrind_name name);
} name_specs[] = {
	{ "fn", FUNCTION_NAMES, enter_function },
	{ "fl", FILE_NAMES, enter_file },
	{ "fi", FILE_NAMES, enter_inlined_file },
	{ "fe", FILE_NAMES, enter_inlined_file },
	{ "ob", OBJECT_NAMES, enter_object },
	{ "cfn", FUNCTION_NAMES, set_callee },
	{ "cfi", FILE_NAMES, set_callee_file },
	{ "cfl", FILE_NAMES, set_callee_file },
	{ "cob", OBJECT_NAMES, set_callee_object },
	/* These matter only because they may give a name its number. */
	{ "jfi", FILE_NAMES, NULL },
	{ "jfn", FUNCTION_NAMES, NULL },
	{ "frfn", FUNCTION_NAMES, NULL },
};

static void callgrind_reader__start_part(struct callgrind_reader *reader)
{
	const struct profile_thread *thread = &reader->part.thread;
	struct labels labels = { thread->comm, builder__thread(&reader->builder, thread),
				 .cpu = -1 };

	reader->at.labels = builder__labels(&reader->builder, &labels);
	reader->part.has_costs = true;
	reader->part.is_dropped = !ranges__admit(&reader->filter->pids, (uint32_t)thread->pid) ||
				  !ranges__admit(&reader->filter->tids, (uint32_t)thread->tid);
}

/* Unless the file says otherwise, the callee is in the object and file of the call. */
static void callgrind_reader__read_call(struct callgrind_reader *reader, char *text)
{
	struct callgrind_callee *callee = &reader->callee;
	uint64_t count = callgrind_reader__number(reader, &text);

	if (!callee->has_name)
		callgrind_reader__fail(reader, "has a call, but no cfn= line names its callee");
	if (!callee->has_object)
		callee->key.object = reader->at.object;
	if (!callee->has_file)
		callee->key.file = reader->at.file;
	callee->has_object = callee->has_file = false;
	callee->is_called = reader->profile->has_call_graph = true;

	uint32_t function = callgrind_reader__function(reader, callee->key);

	if (!reader->part.has_costs)
		callgrind_reader__start_part(reader);
	if (!reader->part.is_dropped)
		reader->functions.items[function].nr_calls += count;
}

void callgrind_reader__read_spec(struct callgrind_reader *reader, const char *key, char *text)
{
	if (reader->callee.is_called)
		callgrind_reader__fail(reader, "should have the costs of the call before it");
	for (size_t i = 0; i < ARRAY_SIZE(name_specs); i++) {
		if (strcmp(key, name_specs[i].key) != 0)
			continue;

		struct callgrind_name name =
			callgrind_reader__name(reader, name_specs[i].space, text);

		if (name_specs[i].take)
			name_specs[i].take(reader, name);
		return;
	}
	if (!strcmp(key, "calls"))
		callgrind_reader__read_call(reader, text);
	else if (strcmp(key, "jump") != 0 && strcmp(key, "jcnd") != 0)
		callgrind_reader__fail(reader, "is not a line of the callgrind format");
}

/* A position is a number, or +3, -3 or * from the last line of costs. */
static uint64_t callgrind_reader__position(struct callgrind_reader *reader, char **text,
					   uint64_t last)
{
	char sign = **text;

	if (sign != '*' && sign != '+' && sign != '-')
		return callgrind_reader__number(reader, text);
	*text += 1 + strspn(*text + 1, " \t");
	if (sign == '*')
		return last;
	return last + (sign == '+' ? 1 : -1) * callgrind_reader__number(reader, text);
}

/* Old versions of cachegrind write a dot for 0, and old ones of xdebug negative memory. */
static uint64_t callgrind_reader__value(struct callgrind_reader *reader, char **text,
					struct callgrind_event *event)
{
	if (**text == '.') {
		*text += 1 + strspn(*text + 1, " \t");
		return 0;
	}
	if (**text != '-')
		return callgrind_reader__number(reader, text);
	++*text;
	event->has_negative |= callgrind_reader__number(reader, text) > 0;
	return 0;
}

/* See struct profile_call for why nested calls of a function are left out. */
static void callgrind_reader__add_call(struct callgrind_reader *reader, uint32_t event,
				       uint64_t period)
{
	const struct callgrind_callee *callee = &reader->callee;
	struct profile_call_key key = { event, reader->at.labels, reader->at.function, NO_CALLEE };

	if (reader->at.is_nested)
		return;
	if (callee->is_called && !callee->is_nested)
		key.callee = callgrind_reader__function(reader, callee->key);
	profile_call__add(hashmap__findnew(&reader->calls, &key), period);
}

static void callgrind_reader__add_value(struct callgrind_reader *reader, uint32_t index,
					uint64_t value)
{
	struct callgrind_event *event = &reader->events.items[index];
	bool is_self = !reader->callee.is_called;

	if (value > MAX_TOTAL / event->scale - (is_self ? event->total : 0)) {
		callgrind_reader__fail(reader, "brings the costs to more than 2^63");
		return;
	}

	struct cost cost = callgrind_reader__cost(reader, index, value);

	if (is_self) {
		event->total += value;
		event->part_total += value;
	}
	if (reader->part.is_dropped)
		return;
	callgrind_reader__add_call(reader, index, cost.period);
	if (is_self) {
		struct sample_key key = { index, reader->at.labels,
					  .frame = callgrind_reader__frame(reader) };

		builder__add(&reader->builder, &key, &cost);
	}
}

void callgrind_reader__read_costs(struct callgrind_reader *reader, char *text)
{
	uint64_t values[MAX_CALLGRIND_EVENTS];
	const uint32_t *columns = reader->columns.items;
	size_t count = 0;

	if (!reader->columns.len)
		callgrind_reader__fail(reader, "has costs, but no events: line came before it");
	if (reader->at.function == NO_FUNCTION)
		callgrind_reader__fail(reader, "has costs, but no fn= line came before it");
	for (unsigned int i = 1; i <= reader->part.nr_positions; i++) {
		uint64_t position = callgrind_reader__position(reader, &text, reader->at.line);

		if (i == reader->part.line_position)
			reader->at.line = position;
	}
	for (; *text && count < reader->columns.len; count++)
		values[count] = callgrind_reader__value(reader, &text,
							&reader->events.items[columns[count]]);
	if (text[strspn(text, "0 \t")])
		callgrind_reader__fail(reader, "has more costs than there are events");
	if (!reader->part.has_costs)
		callgrind_reader__start_part(reader);
	for (size_t i = 0; i < count && !reader->fault; i++)
		if (values[i])
			callgrind_reader__add_value(reader, columns[i], values[i]);
	reader->callee.is_called = false;
}
