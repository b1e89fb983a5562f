// SPDX-License-Identifier: GPL-2.0
#include "formats/perf/late-chains.h"

/* Far more records than perf takes from the other processors' buffers before it comes back. */
enum { TURN_LENGTH = 1 << 18 };

static void late_chains__end_turn(struct late_chains *late, struct stack_builder *builder,
				  struct tallies *tallies)
{
	size_t kept = 0;

	vector__for_each(&late->waiting, sample) {
		const struct late_chain *chain = hashmap__find(&late->turns[0], &sample->wanted);
		struct tally_key key = sample->key;

		chain = chain ?: hashmap__find(&late->turns[1], &sample->wanted);
		if (!chain && !sample->has_waited) {
			sample->has_waited = true;
			late->waiting.items[kept++] = *sample;
			continue;
		}
		tallies__add_with_callers(tallies, key, sample->period,
					  chain ? stack_builder__join(builder, key.callers,
								      chain->stack,
								      sample->in_user_mode) :
						  stack_builder__cut(builder, key.callers));
	}
	late->waiting.len = kept;
	hashmap__exit(&late->turns[1]);
	late->turns[1] = late->turns[0];
	memset(&late->turns[0], 0, sizeof(late->turns[0]));
}

void late_chains__add(struct late_chains *late, const struct sample *sample, struct tally_key key,
		      struct stack part, struct stack_builder *builder, struct tallies *tallies)
{
	struct late_key wanted = { sample->parts->cookie, sample->tid };

	key.callers = pool__add(tallies->stacks, part.frames, part.len * sizeof(*part.frames));
	if (sample->is_late_chain)
		hashmap__findnew(&late->turns[0], &wanted)->stack = key.callers;
	else
		vector__push(&late->waiting,
			     { wanted, key, sample->period,
			       .in_user_mode = sample->cpumode == PERF_RECORD_MISC_USER });
	if (++late->turn_length == TURN_LENGTH) {
		late_chains__end_turn(late, builder, tallies);
		late->turn_length = 0;
	}
}

void late_chains__finish(struct late_chains *late, struct stack_builder *builder,
			 struct tallies *tallies)
{
	while (late->waiting.len)
		late_chains__end_turn(late, builder, tallies);
}

void late_chains__exit(struct late_chains *late)
{
	hashmap__exit(&late->turns[0]);
	hashmap__exit(&late->turns[1]);
	vector__exit(&late->waiting);
}
