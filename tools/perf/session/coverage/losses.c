// SPDX-License-Identifier: GPL-2.0
#include "session/coverage/losses.h"

/* A BPF filter dropped these samples because the user asked it to, so nothing is missing. */
enum { MISC_DROPPED_BY_FILTER = 1 << 15 };

void losses__add(struct losses *losses, const struct evlist *evlist, const struct record *record)
{
	if (!evlist->evsels.len)
		return;

	struct event_losses *event =
		hashmap__findnew(&losses->events, &evlist__trailer_evsel(evlist, record)->index);
	struct loss loss = { .time = evlist__record_time(evlist, record) };
	struct cursor c = record__cursor(record);

	if (record->type == PERF_RECORD_LOST) {
		cursor__u64(&c); /* The id of whichever event next found room in the buffer. */
		loss.count = cursor__u64(&c);
		losses->in_buffers += loss.count;
	} else if (record->type != PERF_RECORD_LOST_SAMPLES) {
		/* What perf makes up itself has no time, and never was in a buffer. */
		losses->nr_side_band += loss.time != 0;
		event->nr_side_band += loss.time != 0;
	} else if (!(record->misc & MISC_DROPPED_BY_FILTER)) {
		loss.count = cursor__u64(&c);
		losses->of_events += loss.count;
		event->lost += (double)loss.count;
	}
	if (loss.count) {
		loss.cpu = evlist__record_cpu(evlist, record);
		vector__push(&losses->all, loss);
	}
}

uint64_t losses__total(const struct losses *losses, const struct evlist *evlist)
{
	/* If perf can read the kernel's counts, it reports the buffers' losses again at the end. */
	if (evlist->evsels.items[0].attr.read_format & READ_FORMAT_LOST)
		return max(losses->in_buffers, losses->of_events);
	return losses->in_buffers + losses->of_events;
}

/* The records that were lost are taken to be the same mixture as those that arrived. */
double losses__of_event(const struct losses *losses, const struct evlist *evlist,
			const struct evsel *evsel, double nr_own, double nr_all)
{
	const struct event_losses *event = hashmap__find(&losses->events, &evsel->index);
	double of_any_event = (double)(losses__total(losses, evlist) - losses->of_events);

	if (!nr_own)
		return 0;

	double lost = of_any_event * nr_own / (nr_all + (double)losses->nr_side_band);

	if (!event)
		return lost;
	/* Without the kernel's counts, these are samples that the processor dropped. */
	if (!(evsel->attr.read_format & READ_FORMAT_LOST))
		return lost + event->lost;
	return lost + event->lost * nr_own / (nr_own + (double)event->nr_side_band);
}

void losses__exit(struct losses *losses)
{
	vector__exit(&losses->all);
	hashmap__exit(&losses->events);
}
