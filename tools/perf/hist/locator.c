// SPDX-License-Identifier: GPL-2.0
#include "hist/locator.h"

struct locator_context {
	struct context_key {
		struct hist_key of_labels;
		uint32_t event, admitted;
	} key;
};

struct located_function {
	uint32_t context, symbol, dso, entry;
};

struct stack_reader stack_reader__init(const struct profile_names *names,
				       const struct filter *filter)
{
	size_t max_stack = filter->stacks.opts->max_stack;

	return (struct stack_reader){ names, .max_callers = max_stack ? max_stack - 1 : SIZE_MAX };
}

void stack_reader__exit(struct stack_reader *reader)
{
	vector__exit(&reader->expanded);
}

static void stack_reader__add_hosts(struct stack_reader *reader, uint32_t frame)
{
	while ((frame = reader->names->host_of[frame]))
		vector__push(&reader->expanded, frame);
}

/* The mark of a gap is no frame of the program's, so --max-stack does not count it. */
static size_t stack_reader__limit(const struct stack_reader *reader, struct stack callers)
{
	size_t len = 0;

	for (size_t counted = 0; len < callers.len && counted < reader->max_callers; len++)
		counted += stack__at(callers, len) != reader->names->cut_frame;
	return len;
}

struct stack stack_reader__adjust(struct stack_reader *reader, uint32_t frame, struct stack callers)
{
	if (callers.len > reader->max_callers)
		callers.len = stack_reader__limit(reader, callers);
	if (!reader->names->hosts.len)
		return callers;

	reader->expanded.len = 0;
	stack_reader__add_hosts(reader, frame);
	for (size_t i = 0; i < callers.len; i++) {
		vector__push(&reader->expanded, stack__at(callers, i));
		stack_reader__add_hosts(reader, stack__at(callers, i));
	}
	return (struct stack){ reader->expanded.items, .len = reader->expanded.len };
}

static bool needs_lines(const struct sort_order *order, const struct filter *filter)
{
	unsigned int needs = 0;

	for (size_t i = 0; i < order->len; i++)
		needs |= order->keys[i]->needs;
	vector__for_each(&filter->keys, key)
		needs |= (*key)->needs;
	return needs & NEED_LINE;
}

struct locator locator__init(const struct profile_names *names, const struct sort_order *order,
			     const struct filter *filter)
{
	struct locator locator = { names, order, filter, stack_reader__init(names, filter),
				   .frames = xcalloc(profile_names__nr_frames(names),
						     sizeof(*locator.frames)) };

	/* Not one for every name, since that grows with the number of inputs. */
	if (names->frames && !needs_lines(order, filter))
		locator.nr_functions = 2 * names->profile->functions.len + 1;
	locator.functions = xcalloc(locator.nr_functions, sizeof(*locator.functions));
	return locator;
}

void locator__exit(struct locator *locator)
{
	hashmap__exit(&locator->contexts);
	stack_reader__exit(&locator->stacks);
	free(locator->frames);
	free(locator->functions);
}

/* Fills in the parts of @key that depend on the frame, or else those that do not. */
static void locator__fill_key(const struct locator *locator, bool of_frame, struct hist_key *key)
{
	for (size_t i = 0; i < locator->order->len; i++) {
		const struct sort_key *part = locator->order->keys[i];

		if (sort_key__is_of_frame(part) != of_frame)
			continue;
		key->names[i] = part->kind == NAME_PARENT ?
					locator->parent :
					sort_key__id(part, locator->names, &locator->sample);
	}
}

bool locator__find_context(struct locator *locator, struct hists *hists,
			   const struct sample_key *sample)
{
	const struct stack_filter *stacks = &locator->filter->stacks;
	uint32_t parent = 0;

	if (stacks->matches &&
	    !stack_filter__admits(stacks, locator->names, sample->frame,
				  stack_reader__callers(&locator->stacks, sample), &parent))
		return false;
	if (locator__has_labels_of(locator, sample) && parent == locator->parent)
		return true;

	struct context_key key = {
		.event = sample->event,
		.admitted = filter__admits_part(locator->filter, false, locator->names, sample),
	};

	locator->hists = hists;
	locator->sample = *sample;
	locator->parent = parent;
	locator__fill_key(locator, false, &key.of_labels);
	locator->context = hashmap__id(&locator->contexts, &key) + 1;
	return true;
}

static uint32_t locator__look_up_key(struct locator *locator, uint32_t frame)
{
	const struct context_key *context = &locator->contexts.items[locator->context - 1].key;
	struct hist_key key = context->of_labels;

	locator->sample.frame = frame;
	if (!context->admitted ||
	    !filter__admits_part(locator->filter, true, locator->names, &locator->sample))
		return NO_ENTRY;
	locator__fill_key(locator, true, &key);
	return hashmap__id(&locator->hists->entries, &key);
}

uint32_t locator__look_up(struct locator *locator, uint32_t frame)
{
	if (frame == locator->names->cut_frame)
		return NO_ENTRY;
	if (!locator->nr_functions)
		return locator__look_up_key(locator, frame);

	uint32_t symbol = locator->names->frames[frame];
	uint32_t dso = profile_names__frame(locator->names, frame)->key.dso;
	struct located_function *known = &locator->functions[symbol % locator->nr_functions];

	if (known->context != locator->context || known->symbol != symbol || known->dso != dso)
		*known = (struct located_function){ locator->context, symbol, dso,
						    locator__look_up_key(locator, frame) };
	return known->entry;
}
