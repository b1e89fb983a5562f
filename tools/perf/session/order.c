// SPDX-License-Identifier: GPL-2.0
#include "session/order.h"

static size_t waiting_event__bytes(const struct waiting_event *waiting)
{
	return sizeof(*waiting) + strlen(waiting->event.name);
}

void order__add_side_band(struct order *order, const struct side_band *event)
{
	struct waiting_event *waiting =
		vector__push(&order->side_band, { .event = *event, .arrival = order->arrivals++ });

	waiting->event.name = xstrdup(event->name);
	order->side_band_bytes += waiting_event__bytes(waiting);
	order->newest = max(order->newest, event->time);
}

static int waiting_event__cmp(const void *left, const void *right, void *unused)
{
	const struct waiting_event *a = left, *b = right;

	return compare(a->event.time, b->event.time) ?: compare(a->arrival, b->arrival);
}

static void order__release_side_band(struct order *order, uint64_t up_to)
{
	size_t kept = 0;

	vector__sort(&order->side_band, waiting_event__cmp, NULL);
	vector__for_each(&order->side_band, waiting) {
		if (waiting->event.time > up_to) {
			order->side_band.items[kept++] = *waiting;
			continue;
		}
		order->tool->side_band(order->tool->context, &waiting->event);
		order->side_band_bytes -= waiting_event__bytes(waiting);
		free((char *)waiting->event.name);
	}
	order->side_band.len = kept;
}

static void order__release_samples(struct order *order, struct samples *samples)
{
	if (samples->len)
		order->tool->samples(order->tool->context, samples);
	samples__clear(samples);
}

/* The members of a group read share their time. */
static int sample__cmp_time(const void *left, const void *right, void *unused)
{
	const struct sample *a = left, *b = right;

	return compare(a->time, b->time) ?: compare(a->cpu, b->cpu) ?: compare(a->evsel, b->evsel);
}

/* Moves this round's samples up to a time in among the last round's, which are all that old. */
static void order__sort_samples(struct order *order, uint64_t up_to)
{
	struct samples *due = &order->last_round;
	bool is_sorted = true;
	size_t kept = 0;

	vector__for_each(&order->this_round, sample)
		if (sample->time <= up_to)
			vector__push(due, *sample);
		else
			order->this_round.items[kept++] = *sample;
	order->this_round.len = kept;
	for (size_t i = 1; is_sorted && i < due->len; i++)
		is_sorted = due->items[i - 1].time <= due->items[i].time;
	if (!is_sorted)
		vector__sort(due, sample__cmp_time, NULL);
}

void order__end_round(struct order *order)
{
	if (order->sorts_samples)
		order__sort_samples(order, order->newest_of_last_round);

	struct samples ended = order->this_round;

	order__release_side_band(order, order->newest_of_last_round);
	order__release_samples(order, &order->last_round);
	order->this_round = order->last_round;
	order->last_round = ended;

	order->newest = max(order->newest, ended.newest);
	order->newest_of_last_round = order->newest;
}

void order__flush(struct order *order)
{
	if (order->sorts_samples)
		order__sort_samples(order, UINT64_MAX);
	order__release_side_band(order, UINT64_MAX);
	order__release_samples(order, &order->last_round);
	order__release_samples(order, &order->this_round);
}

void order__finish(struct order *order)
{
	order__flush(order);
	order__exit(order);
	*order = (struct order){ order->tool, .sorts_samples = order->sorts_samples };
}

void order__exit(struct order *order)
{
	vector__for_each(&order->side_band, waiting)
		free((char *)waiting->event.name);
	vector__exit(&order->side_band);
	samples__exit(&order->this_round);
	samples__exit(&order->last_round);
}
