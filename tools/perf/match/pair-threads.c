// SPDX-License-Identifier: GPL-2.0
/* Which commands and threads are the same, although their ids differ from run to run. */
#include "match/naming.h"

/* The text that @comm pairs under. Adds why to @reasons. */
static uint32_t naming__comm(struct naming *naming, size_t input, const char *comm,
			     unsigned int *reasons)
{
	bool is_old = naming__renames_apply(naming, input);
	const char *renamed = is_old ? naming__rename(naming, comm) : NULL;
	uint32_t text = naming__text(naming, comm);
	const struct comm_alias *alias = hashmap__find(&naming->comms, &text);

	if (alias && alias->text != text && (is_old || !(alias->reasons & 1U << BY_RENAME))) {
		*reasons |= alias->reasons;
		return alias->text;
	}
	*reasons |= renamed ? 1U << BY_RENAME : 0;
	return renamed ? naming__text(naming, renamed) : text;
}

void naming__pair_comms(struct naming *naming)
{
	for (size_t input = 0; input < naming->inputs.len; input++) {
		struct profile_names *ids = &naming->names->profiles.items[input];
		const struct profile *profile = ids->profile;

		ids->comms = xcalloc(profile->labels.len, sizeof(*ids->comms));
		for (size_t i = 0; i < profile->labels.len; i++) {
			const char *comm = profile__string(profile, profile->labels.items[i].comm);
			unsigned int reasons = 0;
			uint32_t text = naming__comm(naming, input, comm, &reasons);

			ids->comms[i] =
				names__add(naming->names,
					   (struct name_key){ .kind = NAME_COMM, .text = text });
			naming__credit(naming, ids->comms[i], input, comm, reasons);
		}
	}
}

/* A row for threads. Each input may take it once. */
struct seat {
	struct seat_key {
		int32_t pid, tid; /* Of the first thread that took it. */
		uint32_t comm;
	} key;
	uint32_t name;
	size_t taken_by; /* An input's index plus one. */
};

/* The seats of one comm, in order of appearance. */
struct bench {
	uint32_t key;
	VECTOR(uint32_t) seats;
	size_t next;
};

struct seating {
	HASHMAP(struct seat) seats;
	HASHMAP(struct bench) benches;
};

struct arrival {
	const struct profile_thread *thread;
	struct seat_key key;
};

static int arrival__cmp(const void *left, const void *right)
{
	const struct arrival *a = left, *b = right;

	return compare(a->thread->first_seen, b->thread->first_seen) ?:
								       compare(a->thread, b->thread);
}

static struct seat *seating__next_free(struct seating *seating, uint32_t comm, size_t input)
{
	struct bench *bench = hashmap__findnew(&seating->benches, &comm);

	while (bench->next < bench->seats.len) {
		struct seat *seat = &seating->seats.items[bench->seats.items[bench->next++]];

		if (seat->taken_by != input + 1)
			return seat;
	}
	return NULL;
}

static struct seat *seating__add(struct seating *seating, struct naming *naming,
				 const struct seat_key *key)
{
	struct seat *seat = hashmap__findnew(&seating->seats, key);
	struct bench *bench = hashmap__findnew(&seating->benches, &key->comm);
	uint32_t text = pool__printf(&naming->names->strings, "%d:%s", key->tid,
				     naming__string(naming, key->comm));

	seat->name =
		names__add(naming->names, (struct name_key){ NAME_PID, text, .number = key->tid });
	vector__push(&bench->seats, seat - seating->seats.items);
	return seat;
}

/* A thread that an earlier input had, with the same ids, is that thread: it keeps its seat. */
static void seating__seat(struct seating *seating, struct naming *naming, size_t input)
{
	struct profile_names *ids = &naming->names->profiles.items[input];
	const struct profile *profile = ids->profile;
	size_t count = profile->threads.len;
	AUTO_FREE struct arrival *arrivals = xcalloc(count, sizeof(*arrivals));

	ids->threads = xcalloc(count, sizeof(*ids->threads));
	for (size_t i = 0; i < count; i++) {
		const struct profile_thread *thread = &profile->threads.items[i];
		uint32_t comm = naming__comm(naming, input, profile__string(profile, thread->comm),
					     &(unsigned int){ 0 });
		struct seat *own;

		arrivals[i] = (struct arrival){ thread, { thread->pid, thread->tid, comm } };
		own = hashmap__find(&seating->seats, &arrivals[i].key);
		if (own)
			own->taken_by = input + 1;
	}
	qsort(arrivals, count, sizeof(*arrivals), arrival__cmp);
	vector__for_each(&seating->benches, bench)
		bench->next = 0;

	for (const struct arrival *arrival = arrivals; arrival < arrivals + count; arrival++) {
		const struct profile_thread *thread = arrival->thread;
		struct seat *seat = hashmap__find(&seating->seats, &arrival->key);
		uint32_t spelled = pool__printf(&naming->names->strings, "%d:%s", thread->tid,
						profile__string(profile, thread->comm));

		if (!seat && naming__is_smart(naming))
			seat = seating__next_free(seating, arrival->key.comm, input);
		seat = seat ?: seating__add(seating, naming, &arrival->key);
		seat->taken_by = input + 1;
		ids->threads[thread - profile->threads.items] = seat->name;
		naming__credit(naming, seat->name, input, naming__string(naming, spelled),
			       1U << BY_ORDER);
	}
}

void naming__pair_threads(struct naming *naming)
{
	struct seating seating = { 0 };

	for (size_t input = 0; input < naming->inputs.len; input++)
		seating__seat(&seating, naming, input);
	vector__for_each(&seating.benches, bench)
		vector__exit(&bench->seats);
	hashmap__exit(&seating.benches);
	hashmap__exit(&seating.seats);
}
