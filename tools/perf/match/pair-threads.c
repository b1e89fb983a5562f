// SPDX-License-Identifier: GPL-2.0
/* Which commands, threads and processes are the same, although their ids differ from run to run. */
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
			naming__show_both(naming, ids->comms[i], comm, reasons);
		}
	}
}

/* A row for threads. Each input may take it once. */
struct thread_row {
	struct thread_row_key {
		int32_t pid, tid; /* Of the first thread that took it. */
		uint32_t comm;
	} key;
	uint32_t name;
	size_t taken_by; /* An input's index plus one. */
};

/* The rows of one comm, in order of appearance. */
struct comm_rows {
	uint32_t key;
	VECTOR(uint32_t) rows;
	size_t next;
};

struct thread_pairing {
	enum name_kind kind; /* NAME_PID, or NAME_TGID to pair the main threads of processes. */
	HASHMAP(struct thread_row) rows;
	HASHMAP(struct comm_rows) by_comm;
};

struct arrival {
	const struct profile_thread *thread;
	struct thread_row_key key;
	unsigned int reasons; /* Why its comm pairs under another name. */
};

static int arrival__cmp(const void *left, const void *right)
{
	const struct arrival *a = left, *b = right;

	if (a->thread->first_seen != b->thread->first_seen)
		return compare(a->thread->first_seen, b->thread->first_seen);
	return compare(a->thread, b->thread);
}

static struct thread_row *thread_pairing__next_free(struct thread_pairing *pairing, uint32_t comm,
						    size_t input)
{
	struct comm_rows *of_comm = hashmap__findnew(&pairing->by_comm, &comm);

	while (of_comm->next < of_comm->rows.len) {
		struct thread_row *row = &pairing->rows.items[of_comm->rows.items[of_comm->next++]];

		if (row->taken_by != input + 1)
			return row;
	}
	return NULL;
}

static struct thread_row *thread_pairing__add(struct thread_pairing *pairing, struct naming *naming,
					      const struct thread_row_key *key)
{
	struct thread_row *row = hashmap__findnew(&pairing->rows, key);
	struct comm_rows *of_comm = hashmap__findnew(&pairing->by_comm, &key->comm);
	uint32_t text = pool__printf(&naming->names->strings, "%d:%s", key->tid,
				     naming__string(naming, key->comm));

	row->name = names__add(naming->names,
			       (struct name_key){ pairing->kind, text, .number = key->tid });
	vector__push(&of_comm->rows, row - pairing->rows.items);
	return row;
}

/*
 * Returns the name ids of an input's @threads, for the caller to free. A thread that an earlier
 * input had, with the same ids, is that thread: it keeps its row.
 */
static uint32_t *thread_pairing__add_input(struct thread_pairing *pairing, struct naming *naming,
					   size_t input, const struct profile_thread *threads,
					   size_t count)
{
	const struct profile *profile = naming->names->profiles.items[input].profile;
	AUTO_FREE struct arrival *arrivals = xcalloc(count, sizeof(*arrivals));
	uint32_t *ids = xcalloc(count, sizeof(*ids));

	for (size_t i = 0; i < count; i++) {
		const struct profile_thread *thread = &threads[i];
		unsigned int reasons = 0;
		uint32_t comm = naming__comm(naming, input, profile__string(profile, thread->comm),
					     &reasons);
		struct thread_row *own;

		arrivals[i] =
			(struct arrival){ thread, { thread->pid, thread->tid, comm }, reasons };
		own = hashmap__find(&pairing->rows, &arrivals[i].key);
		if (own)
			own->taken_by = input + 1;
	}
	qsort(arrivals, count, sizeof(*arrivals), arrival__cmp);
	vector__for_each(&pairing->by_comm, of_comm)
		of_comm->next = 0;

	for (const struct arrival *arrival = arrivals; arrival < arrivals + count; arrival++) {
		const struct profile_thread *thread = arrival->thread;
		struct thread_row *row = hashmap__find(&pairing->rows, &arrival->key);
		uint32_t spelled = pool__printf(&naming->names->strings, "%d:%s", thread->tid,
						profile__string(profile, thread->comm));

		if (!row && naming__is_smart(naming))
			row = thread_pairing__next_free(pairing, arrival->key.comm, input);
		row = row ?: thread_pairing__add(pairing, naming, &arrival->key);
		row->taken_by = input + 1;
		ids[thread - threads] = row->name;
		naming__credit(naming, row->name, input, naming__string(naming, spelled),
			       1U << BY_ORDER);
		naming__show_both(naming, row->name, profile__string(profile, thread->comm),
				  arrival->reasons);
	}
	return ids;
}

static void thread_pairing__exit(struct thread_pairing *pairing)
{
	vector__for_each(&pairing->by_comm, of_comm)
		vector__exit(&of_comm->rows);
	hashmap__exit(&pairing->by_comm);
	hashmap__exit(&pairing->rows);
}

/* Returns ids by thread. A process has the name of its main thread, or else of its first. */
static uint32_t *thread_pairing__add_processes(struct thread_pairing *pairing,
					       struct naming *naming, size_t input)
{
	const struct profile *profile = naming->names->profiles.items[input].profile;
	uint32_t *by_thread = xcalloc(profile->threads.len, sizeof(*by_thread));
	AUTO_FREE struct profile_thread *leaders = xcalloc(profile->threads.len, sizeof(*leaders));
	HASHMAP(struct { int32_t key; }) pids = { 0 };

	for (size_t i = 0; i < profile->threads.len; i++) {
		const struct profile_thread *thread = &profile->threads.items[i];
		size_t nr_known = pids.len;
		struct profile_thread *leader;

		by_thread[i] = hashmap__id(&pids, &thread->pid);
		leader = &leaders[by_thread[i]];
		if (pids.len > nr_known)
			*leader = *thread;
		if (thread->tid == thread->pid)
			leader->comm = thread->comm;
		leader->tid = thread->pid;
		leader->first_seen = min(leader->first_seen, thread->first_seen);
	}

	AUTO_FREE uint32_t *ids =
		thread_pairing__add_input(pairing, naming, input, leaders, pids.len);

	for (size_t i = 0; i < profile->threads.len; i++)
		by_thread[i] = ids[by_thread[i]];
	hashmap__exit(&pids);
	return by_thread;
}

void naming__pair_threads(struct naming *naming)
{
	CLEANUP(thread_pairing__exit) struct thread_pairing threads = { .kind = NAME_PID };
	CLEANUP(thread_pairing__exit) struct thread_pairing processes = { .kind = NAME_TGID };

	for (size_t input = 0; input < naming->inputs.len; input++) {
		struct profile_names *ids = &naming->names->profiles.items[input];

		ids->threads = thread_pairing__add_input(&threads, naming, input,
							 ids->profile->threads.items,
							 ids->profile->threads.len);
		ids->processes = thread_pairing__add_processes(&processes, naming, input);
	}
}
