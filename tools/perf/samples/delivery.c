// SPDX-License-Identifier: GPL-2.0
#include "samples/delivery.h"

/* A recording without rounds may release all its samples at once. */
enum { MAX_PIECES_PER_LANE = 64 };

static void delivery__deliver(struct delivery *delivery, unsigned int lane,
			      const struct resolved_sample *batch, size_t count)
{
	const struct sample_consumer *consumer = &delivery->consumer;

	if (!count || delivery->failure)
		return;

	int failure = consumer->samples(consumer->context, lane, batch, count, &delivery->err);

	if (failure)
		delivery->failure = failure;
}

static bool sample__has_cookie(const struct sample *sample)
{
	return sample->parts && sample->parts->cookie;
}

static void delivery__find_callers(void *self, unsigned int lane, void *item)
{
	struct delivery *delivery = self;
	const struct sample_consumer *consumer = &delivery->consumer;
	struct stack_builder *builder = &delivery->builders[lane];
	struct sample_piece *piece = item;

	if (!piece->wants_callers)
		return;
	stack_builder__forget_mappings(builder);
	builder->callers.len = 0;
	vector__for_each(&piece->resolved, resolved) {
		const struct sample *sample = resolved->sample;

		if (vector__last(&piece->resolved) - resolved >= SAMPLE_LOOKAHEAD)
			sample__prefetch_parts(resolved[SAMPLE_LOOKAHEAD].sample);
		stack_builder__add(builder, resolved);
		resolved->is_deferred = sample->is_late_chain || sample__has_cookie(sample);
		if (consumer->reduce && !resolved->is_deferred &&
		    consumer->reduce(consumer->context, lane, resolved)) {
			builder->callers.len -= resolved->nr_callers;
			resolved->nr_callers = 0;
			resolved->is_reduced = true;
		}
	}
}

/* Delivers the samples of @list, and deletes it. */
static void delivery__deliver_held(struct delivery *delivery, unsigned int lane,
				   struct held_sample *list)
{
	for (const struct held_sample *held = list; held; held = held->next) {
		if (held->lacks_chain)
			truncated_stacks__add(&delivery->builders[lane].truncated,
					      (struct truncation){ .cause = CUT_CHAIN_LOST });
		delivery__deliver(delivery, lane, &held->resolved, 1);
	}
	held_samples__delete(list);
}

/* A sample whose chain is deferred leaves the piece, and follows when that chain has come. */
static void delivery__deliver_with_callers(struct delivery *delivery, unsigned int lane,
					   struct sample_piece *piece)
{
	const struct mapped_address *callers = delivery->builders[lane].callers.items;
	struct deferred_chains *deferred = &delivery->deferred;
	size_t first = 0;

	for (size_t i = 0; i < piece->resolved.len; i++) {
		struct resolved_sample *resolved = &piece->resolved.items[i];

		/* The callers may have moved as their vector grew. */
		resolved->callers = callers;
		if (resolved->nr_callers)
			callers += resolved->nr_callers;
		if (likely(!resolved->is_deferred && !deferred_chains__hold_all(deferred)))
			continue;
		delivery__deliver(delivery, lane, piece->resolved.items + first, i - first);
		first = i + 1;
		if (resolved->sample->is_late_chain)
			deferred_chains__add(deferred, resolved);
		else
			deferred_chains__hold(deferred, resolved);
		delivery__deliver_held(delivery, lane, deferred_chains__release(deferred, false));
	}
	delivery__deliver(delivery, lane, piece->resolved.items + first,
			  piece->resolved.len - first);
}

static void delivery__end_piece(struct delivery *delivery, unsigned int lane)
{
	if (delivery->consumer.end_piece)
		delivery->consumer.end_piece(delivery->consumer.context, lane);
}

static void delivery__deliver_piece(void *self, unsigned int lane, void *item)
{
	struct delivery *delivery = self;
	struct sample_piece *piece = item;

	vector__for_each(&piece->dropped, sample)
		delivery->consumer.dropped(delivery->consumer.context, *sample);
	if (piece->wants_callers)
		delivery__deliver_with_callers(delivery, lane, piece);
	else
		delivery__deliver(delivery, lane, piece->resolved.items, piece->resolved.len);
	delivery__end_piece(delivery, lane);
}

void delivery__init(struct delivery *delivery, const struct machine *machine,
		    const struct perf_header *header, const struct binary_finder *finder)
{
	struct pipeline_stages stages = { delivery__find_callers, delivery__deliver_piece,
					  delivery };

	delivery->builders = xcalloc(delivery->nr_lanes, sizeof(*delivery->builders));
	for (unsigned int lane = 0; lane < delivery->nr_lanes; lane++)
		stack_builder__init(&delivery->builders[lane], machine, header, finder);
	delivery->pipeline = pipeline__new(&stages, delivery->nr_lanes);
}

void delivery__exit(struct delivery *delivery)
{
	pipeline__delete(delivery->pipeline);
	for (unsigned int lane = 0; delivery->builders && lane < delivery->nr_lanes; lane++)
		stack_builder__exit(&delivery->builders[lane]);
	free(delivery->builders);
	deferred_chains__exit(&delivery->deferred);
	vector__for_each(&delivery->pieces, piece) {
		vector__exit(&(*piece)->resolved);
		vector__exit(&(*piece)->dropped);
		free(*piece);
	}
	vector__exit(&delivery->pieces);
}

struct sample_piece *delivery__next_piece(struct delivery *delivery)
{
	if (delivery->nr_sent == delivery->pieces.len)
		vector__push(&delivery->pieces, xcalloc(1, sizeof(struct sample_piece)));

	struct sample_piece *piece = delivery->pieces.items[delivery->nr_sent];

	piece->resolved.len = piece->dropped.len = 0;
	return piece;
}

void delivery__send(struct delivery *delivery)
{
	pipeline__push(delivery->pipeline, delivery->pieces.items[delivery->nr_sent++]);
	/* Alone, it is best to go on with the piece while that is in the processor's cache. */
	if (delivery->nr_lanes == 1 ||
	    delivery->nr_sent == (size_t)MAX_PIECES_PER_LANE * delivery->nr_lanes)
		delivery__drain(delivery);
}

void delivery__drain(struct delivery *delivery)
{
	pipeline__drain(delivery->pipeline);
	delivery->nr_sent = 0;
}

void delivery__flush(struct delivery *delivery)
{
	delivery__drain(delivery);
	delivery__deliver_held(delivery, 0, deferred_chains__release(&delivery->deferred, true));
	delivery__end_piece(delivery, 0);
}

void delivery__warn(struct delivery *delivery, const char *path, struct strlist *warnings)
{
	struct stack_builder *first = delivery->builders;

	for (unsigned int lane = 1; lane < delivery->nr_lanes; lane++)
		truncated_stacks__add_all(&first->truncated, &delivery->builders[lane].truncated);
	truncated_stacks__warn(&first->truncated, &first->unwinder.rules, path, warnings);
}
