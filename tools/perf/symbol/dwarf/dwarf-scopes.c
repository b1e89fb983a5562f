// SPDX-License-Identifier: GPL-2.0
#include "symbol/dwarf/dwarf-scopes.h"

#include <dwarf.h>

/* libdw steps over all that an entry holds to reach the next, so depth multiplies the work. */
enum { MAX_DEPTH = 1024 };
/* Any number of functions may point to one long list of ranges. Real ones average two or three. */
enum { FREE_RANGES = 1 << 16, RANGES_PER_SCOPE = 16 };

/* A list of siblings that is being walked. */
struct die_siblings {
	Dwarf_Die die;
	uint32_t parent;
};

struct die_walk {
	struct scopes *scopes;
	size_t nr_ranges; /* Those of dropped code too. */
	const char *fault; /* Set for a fault that we found, and not libdw. */
};

static bool die_walk__add_ranges(struct die_walk *walk, Dwarf_Die *die)
{
	struct scopes *scopes = walk->scopes;
	Dwarf_Addr base, start, end;
	ptrdiff_t next = 0;

	while ((next = dwarf_ranges(die, next, &base, &start, &end)) > 0) {
		if (++walk->nr_ranges > FREE_RANGES + RANGES_PER_SCOPE * scopes->all.len) {
			walk->fault = "its functions have too many ranges";
			break;
		}
		if (is_linked_range(start, end))
			vector__push(&scopes->ranges, { start, end, scopes->all.len - 1, 0 });
	}
	return !next;
}

/* A class declares its methods, but their code and their local types are described elsewhere. */
static bool die_walk__is_at_declared_method(const struct die_walk *walk, struct die_siblings *level)
{
	int outer = level->parent ? dwarf_tag(&walk->scopes->all.items[level->parent - 1].die) : 0;

	return (outer == DW_TAG_class_type || outer == DW_TAG_structure_type) &&
	       dwarf_hasattr(&level->die, DW_AT_declaration);
}

/* Sets *@inner to the first child if there may be functions below. Returns as dwarf_child(). */
static int die_walk__visit(struct die_walk *walk, struct die_siblings *level,
			   struct die_siblings *inner)
{
	struct scopes *scopes = walk->scopes;
	int tag = dwarf_tag(&level->die);

	switch (tag) {
	case DW_TAG_subprogram:
	case DW_TAG_inlined_subroutine:
	case DW_TAG_namespace:
	case DW_TAG_module:
	case DW_TAG_class_type:
	case DW_TAG_structure_type:
	case DW_TAG_union_type:
		vector__push(&scopes->all, { .die = level->die, .parent = level->parent });
		inner->parent = scopes->all.len;
		break;
	case DW_TAG_lexical_block:
	case DW_TAG_try_block:
	case DW_TAG_catch_block:
	case DW_TAG_enumeration_type: /* Rust's have methods. */
		inner->parent = level->parent;
		break;
	default:
		return tag == DW_TAG_invalid ? -1 : 1;
	}
	/* Those and their parameters are nearly half of all entries in C++. */
	if (tag == DW_TAG_subprogram && die_walk__is_at_declared_method(walk, level))
		return 1;
	if ((tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine) &&
	    !die_walk__add_ranges(walk, &level->die))
		return -1;
	return dwarf_child(&level->die, &inner->die);
}

/* Returns NULL or a fault. */
static const char *scopes__walk(struct scopes *scopes, Dwarf_Die *unit)
{
	VECTOR(struct die_siblings) outer = { 0 };
	struct die_walk walk = { .scopes = scopes };
	struct die_siblings level = { 0 }, inner;
	int status = dwarf_child(unit, &level.die);

	for (const void *previous = unit->addr; !status;) {
		/* A link to a sibling may point among the children, to have them walked again. */
		if (level.die.addr <= previous || outer.len == MAX_DEPTH) {
			walk.fault = "its entries overlap, or nest too deeply";
			break;
		}
		previous = level.die.addr;
		status = die_walk__visit(&walk, &level, &inner);
		if (!status) {
			vector__push(&outer, level);
			level = inner;
		} else if (status > 0) {
			while ((status = dwarf_siblingof(&level.die, &level.die)) > 0 && outer.len)
				level = outer.items[--outer.len];
		}
	}
	vector__exit(&outer);
	return status > 0 ? NULL : walk.fault ?: dwarf_errmsg(-1);
}

static int scope_range__cmp(const void *left, const void *right, void *unused)
{
	const struct scope_range *a = left, *b = right;

	return compare(a->start, b->start) ?: compare(a->scope, b->scope);
}

/* Of the first @count ranges, the position plus one of the last that reaches @address. */
static uint32_t scopes__open_range(const struct scopes *scopes, uint32_t count, uint64_t address)
{
	while (count && scopes->ranges.items[count - 1].end <= address)
		count = scopes->ranges.items[count - 1].outer;
	return count;
}

const char *scopes__load(struct scopes *scopes, Dwarf_Die *unit)
{
	const char *fault = scopes__walk(scopes, unit);

	if (fault) {
		scopes->all.len = scopes->ranges.len = 0;
		return fault;
	}
	vector__sort(&scopes->ranges, scope_range__cmp, NULL);
	vector__for_each(&scopes->ranges, range)
		range->outer =
			scopes__open_range(scopes, range - scopes->ranges.items, range->start);
	return NULL;
}

void scopes__exit(struct scopes *scopes)
{
	vector__exit(&scopes->all);
	vector__exit(&scopes->ranges);
}

struct dwarf_scope *scopes__at(const struct scopes *scopes, uint64_t address)
{
	uint32_t number = scopes__open_range(
		scopes, vector__count_up_to(&scopes->ranges, start, address), address);

	return number ? &scopes->all.items[scopes->ranges.items[number - 1].scope] : NULL;
}

struct dwarf_scope *scopes__of(const struct scopes *scopes, const Dwarf_Die *die)
{
	size_t count = vector__count_up_to(&scopes->all, die.addr, die->addr);

	return count && scopes->all.items[count - 1].die.addr == die->addr ?
		       &scopes->all.items[count - 1] :
		       NULL;
}
