// SPDX-License-Identifier: GPL-2.0
#include "unwind/unwinder.h"

/* Each call takes a word of stack at least, but for these few that may keep it in a register. */
enum { WORD = sizeof(uint64_t), MAX_STACKLESS_FRAMES = 8 };

/* The state of unwinding one stack. */
struct stack_walk {
	struct rule_cache *rules;
	const struct arch *arch;
	struct recent_mappings *mappings;
	struct thread_state state;
	bool interrupted; /* The program counter is no return address. */
	bool by_frame_pointer; /* This frame was reached through the frame pointer. */
};

void unwinder__init(struct unwinder *unwinder, const struct perf_header *header,
		    const struct objects *objects, const struct binary_finder *finder)
{
	*unwinder = (struct unwinder){
		.header = header,
		.rules = { .objects = objects, .build_ids = &header->build_ids, .finder = *finder },
	};
}

void unwinder__exit(struct unwinder *unwinder)
{
	rule_cache__exit(&unwinder->rules);
	vector__exit(&unwinder->addresses);
}

/* False for a process that we cannot unwind. */
static bool stack_walk__start(struct stack_walk *walk, struct unwinder *unwinder,
			      const struct sample *sample, struct recent_mappings *mappings)
{
	const struct perf_header *header = unwinder->header;
	const struct sample_parts *parts = sample->parts;
	uint64_t bits = header->evlist.evsels.items[sample->evsel].attr.sample_regs_user;
	const struct arch *arch = unwinder->rules.arch ?: arch__find(header->env.arch, bits);

	if (!arch || parts->regs_abi != PERF_SAMPLE_REGS_ABI_64)
		return false;
	unwinder->rules.arch = arch;
	*walk = (struct stack_walk){ &unwinder->rules, arch, mappings, .interrupted = true };
	for (const uint64_t *value = parts->regs; bits; bits &= bits - 1, value++) {
		uint8_t reg = arch->dwarf_number(__builtin_ctzll(bits));

		if (reg != NO_REG)
			thread_state__set(&walk->state, reg, *value);
	}
	walk->state.dump = parts->stack;
	walk->state.dump_size = parts->stack_size;
	walk->state.dump_start = walk->state.regs[arch->sp];
	walk->state.swap = header->swap;
	return true;
}

/* NULL unless there is code at @address. */
static const struct unwind_rule *stack_walk__rule(struct stack_walk *walk, uint64_t address)
{
	const struct mapping *mapping = recent_mappings__find(walk->mappings, address);
	enum object_kind kind = objects__at(walk->rules->objects, mapping->object)->kind;

	if (kind == OBJECT_UNKNOWN || kind == OBJECT_MEMORY)
		return NULL;
	/* All JIT code has the same rule, so one entry in the cache serves for it. */
	const struct unwind_rule *rule = rule_cache__find(
		walk->rules, (struct rule_key){ kind == OBJECT_JIT ? 0 : address - mapping->bias,
						mapping->object });

	return rule->kind == RULE_NOT_CODE ? NULL : rule;
}

/* A signature fills the bits above an address, and the recording does not say how many. */
static uint64_t stack_walk__unsign(struct stack_walk *walk, uint64_t address)
{
	for (const uint8_t *bits = walk->arch->address_bits; bits && *bits; bits++) {
		uint64_t plain = address & ((1ULL << *bits) - 1);

		if (recent_mappings__find(walk->mappings, plain)->object)
			return plain;
	}
	return address;
}

static ALWAYS_INLINE bool stack_walk__follow(struct stack_walk *walk, const struct recipe *recipe,
					     uint64_t cfa, uint64_t *value)
{
	struct thread_state *state = &walk->state;

	if (recipe->kind == SAVED_AT_CFA) {
		uint64_t address = cfa + recipe->operand;

		/* An epilogue pops registers, and its CFI goes on saying where they once were. */
		if (unlikely(address < state->regs[walk->arch->sp]) &&
		    recipe->target != walk->arch->pc)
			return thread_state__get(state, recipe->target, value);
		return thread_state__read(state, address, value);
	}
	if (recipe->kind == FROM_EXPRESSION)
		return expression__evaluate(&walk->rules->expressions.list.items[recipe->operand],
					    state, cfa, value);
	if (!thread_state__get(state, recipe->source, value))
		return false;
	*value += recipe->operand;
	return true;
}

static bool stack_walk__find_cfa(struct stack_walk *walk, const struct unwind_rule *rule,
				 uint64_t *cfa)
{
	const struct arch *arch = walk->arch;

	if (likely(!walk->by_frame_pointer || arch->lr == NO_REG))
		return stack_walk__follow(walk, &rule->cfa, 0, cfa);
	/*
	 * With a link register, a frame record may lie anywhere in its frame, so the last step left
	 * only a lower bound in sp. But the rule tells where this frame's own record is.
	 */
	for (const struct recipe *r = rule->recipes; r < rule->recipes + rule->nr_recipes; r++)
		if (r->target == arch->fp && r->kind == SAVED_AT_CFA) {
			*cfa = walk->state.regs[arch->fp] - r->operand;
			return true;
		}
	return false;
}

static bool stack_walk__step_by_rule(struct stack_walk *walk, const struct unwind_rule *rule)
{
	struct thread_state *state = &walk->state;
	const struct arch *arch = walk->arch;
	uint64_t cfa, values[NR_REGS], lost = 0, sp = state->regs[arch->sp];

	if (!stack_walk__find_cfa(walk, rule, &cfa) ||
	    !stack_walk__follow(walk, rule->recipes, cfa, values))
		return false;
	for (size_t i = 1; i < rule->nr_recipes; i++)
		if (!stack_walk__follow(walk, &rule->recipes[i], cfa, &values[i])) {
			values[i] = 0;
			lost |= 1ULL << rule->recipes[i].target;
		}
	thread_state__set(state, arch->sp, cfa);
	for (size_t i = 0; i < rule->nr_recipes; i++)
		thread_state__set(state, rule->recipes[i].target, values[i]);
	state->known &= ~lost;
	/* A handler may have a stack of its own. */
	if (rule->kind == RULE_SIGNAL)
		return true;
	if (arch->lr != NO_REG)
		state->known &= ~(1ULL << arch->lr);
	return state->regs[arch->sp] > sp || (state->regs[arch->sp] == sp && walk->interrupted);
}

/* A frame record is the caller's frame pointer and then the return address. */
static bool stack_walk__step_by_frame_pointer(struct stack_walk *walk)
{
	struct thread_state *state = &walk->state;
	const struct arch *arch = walk->arch;
	uint64_t record, fp, pc;

	if (!thread_state__get(state, arch->fp, &record) || record % WORD ||
	    record < state->regs[arch->sp])
		return false;
	if (!thread_state__read(state, record, &fp) ||
	    !thread_state__read(state, record + WORD, &pc)) {
		/* The register may hold any number, unless it has proved to be a frame pointer. */
		state->left_dump = walk->by_frame_pointer;
		return false;
	}
	state->known = 0;
	thread_state__set(state, arch->fp, fp);
	thread_state__set(state, arch->sp, record + WORD + WORD);
	thread_state__set(state, arch->pc, pc);
	return true;
}

/* Moves to the caller's frame. If it cannot, says why in @end. */
static bool stack_walk__step(struct stack_walk *walk, const struct unwind_rule *rule,
			     enum stack_end *end)
{
	switch (rule->kind) {
	case RULE_CALL:
	case RULE_SIGNAL:
		*end = CUT_ASTRAY;
		return stack_walk__step_by_rule(walk, rule);
	case RULE_NONE:
		*end = walk->by_frame_pointer && !walk->state.regs[walk->arch->fp] ?
			       STACK_COMPLETE :
			       CUT_NO_CFI;
		return stack_walk__step_by_frame_pointer(walk);
	case RULE_NO_BINARY:
		*end = CUT_NO_BINARY;
		return false;
	case RULE_FOREIGN:
		*end = CUT_FOREIGN;
		return false;
	default:
		*end = STACK_COMPLETE;
		return false;
	}
}

static enum stack_end unwinder__walk(struct unwinder *unwinder, struct stack_walk *walk,
				     const struct sample_parts *parts)
{
	size_t limit = parts->stack_size / WORD + MAX_STACKLESS_FRAMES;
	uint64_t *pc = &walk->state.regs[walk->arch->pc];
	const struct unwind_rule *rule = stack_walk__rule(walk, *pc);
	/* Within exec, the registers are still those of a program that is gone. */
	enum stack_end end = parts->stack_size ? CUT_ASTRAY : CUT_DUMP_UNREADABLE;

	vector__push(&unwinder->addresses, *pc);
	while (rule && unwinder->addresses.len < limit) {
		walk->state.left_dump = false;
		if (!stack_walk__step(walk, rule, &end)) {
			if (!walk->state.left_dump)
				return end;
			return parts->stack_is_full ? CUT_DUMP_TOO_SMALL : CUT_DUMP_UNREADABLE;
		}
		walk->interrupted = rule->kind == RULE_SIGNAL;
		walk->by_frame_pointer = rule->kind == RULE_NONE;
		if (!*pc && rule->kind == RULE_CALL)
			return STACK_COMPLETE;
		*pc = stack_walk__unsign(walk, *pc);

		/* A call that never returns may be the last instruction of its function. */
		uint64_t call = *pc - !walk->interrupted;

		rule = stack_walk__rule(walk, call);
		if (rule)
			vector__push(&unwinder->addresses, rule->kind == RULE_SIGNAL ? *pc : call);
	}
	return end;
}

enum stack_end unwinder__unwind(struct unwinder *unwinder, const struct sample *sample,
				struct recent_mappings *mappings)
{
	struct stack_walk walk;

	unwinder->addresses.len = 0;
	if (!stack_walk__start(&walk, unwinder, sample, mappings) ||
	    !(walk.state.known >> walk.arch->pc & walk.state.known >> walk.arch->sp & 1))
		return CUT_FOREIGN;
	/* A worker that the kernel runs within a process, as io_uring does. */
	if (!walk.state.regs[walk.arch->pc])
		return STACK_COMPLETE;
	return unwinder__walk(unwinder, &walk, sample->parts);
}

uint64_t unwinder__link_register(struct unwinder *unwinder, const struct sample *sample,
				 struct recent_mappings *mappings, uint64_t pc)
{
	const struct unwind_rule *rule;
	struct stack_walk walk;
	uint64_t lr;

	if (!stack_walk__start(&walk, unwinder, sample, mappings) ||
	    !thread_state__get(&walk.state, walk.arch->lr, &lr))
		return 0;
	rule = stack_walk__rule(&walk, pc);
	if (!rule || rule->kind != RULE_CALL || rule->recipes->kind != FROM_REGISTER ||
	    rule->recipes->source != walk.arch->lr)
		return 0;
	return stack_walk__unsign(&walk, lr);
}
