// SPDX-License-Identifier: GPL-2.0
#include "symbol/symtab.h"

#include "symbol/demangle/demangle.h"

static uint64_t entry__end(const struct symtab_entry *entry)
{
	return entry->start + entry->size;
}

enum { RADIX_BITS = 11, RADIX = 1 << RADIX_BITS };

static void symtab__sort_by_digit(struct symtab *symtab, struct symtab_entry **spare, int shift)
{
	struct symtab_entry *sorted = *spare;
	size_t starts[RADIX + 1] = { 0 };

	vector__for_each(&symtab->entries, entry)
		starts[(entry->start >> shift) % RADIX + 1]++;
	for (size_t digit = 1; digit < RADIX; digit++)
		starts[digit] += starts[digit - 1];
	vector__for_each(&symtab->entries, entry)
		sorted[starts[(entry->start >> shift) % RADIX]++] = *entry;
	*spare = symtab->entries.items;
	symtab->entries.items = sorted;
	symtab->entries.capacity = symtab->entries.len;
}

/* A radix sort: it is stable, and qsort() would take most of the time of loading an ELF file. */
static void symtab__sort(struct symtab *symtab)
{
	const struct symtab_entry *entries = symtab->entries.items;
	struct symtab_entry *spare;
	uint64_t varying_bits = 0;
	bool sorted = true;

	for (size_t i = 1; i < symtab->entries.len; i++) {
		varying_bits |= entries[i - 1].start ^ entries[i].start;
		sorted &= entries[i - 1].start <= entries[i].start;
	}
	if (sorted)
		return;
	spare = xreallocarray(NULL, symtab->entries.len, sizeof(*spare));
	for (int shift = 0; shift < 64; shift += RADIX_BITS) {
		if ((varying_bits >> shift) % RADIX)
			symtab__sort_by_digit(symtab, &spare, shift);
	}
	free(spare);
}

/* Positive if @a reads better than @b: fewer leading underscores, and then longer. */
static int compare_names(const char *a, const char *b)
{
	AUTO_FREE char *readable_a = demangle(a, DEMANGLE_SHORT);
	AUTO_FREE char *readable_b = demangle(b, DEMANGLE_SHORT);

	a = readable_a ?: a;
	b = readable_b ?: b;
	return compare(strspn(b, "_"), strspn(a, "_")) ?: compare(strlen(a), strlen(b));
}

static bool is_better_alias(const struct symtab_entry *a, const struct symtab_entry *b)
{
	if (a->is_label != b->is_label)
		return b->is_label;
	if (a->binding != b->binding)
		return a->binding > b->binding;
	return strcmp(a->name, b->name) != 0 && compare_names(a->name, b->name) > 0;
}

static void symtab__drop_aliases(struct symtab *symtab)
{
	struct symtab_entry *kept = symtab->entries.items;

	vector__for_each(&symtab->entries, entry) {
		if (entry->start != kept->start || entry->rank != kept->rank) {
			*++kept = *entry;
			continue;
		}

		bool wins = is_better_alias(entry, kept);
		const struct symtab_entry *loser = wins ? kept : entry;

		if (!loser->is_label && strcmp(entry->name, kept->name) != 0)
			vector__push(&symtab->aliases, *loser);
		if (wins)
			*kept = *entry;
	}
	symtab->entries.len = kept + 1 - symtab->entries.items;
}

/* Ends a label at the next symbol or with the function around it. True if symbols still overlap. */
static bool symtab__size_labels(struct symtab *symtab)
{
	uint64_t covered_to = 0;
	bool overlap = false;

	vector__for_each(&symtab->entries, entry) {
		uint64_t end = entry__end(entry);

		if (entry->start < covered_to) {
			overlap = true;
			end = min(end, covered_to);
		}
		if (entry != vector__last(&symtab->entries))
			end = min(end, entry[1].start);
		if (entry->is_label)
			entry->size = end - entry->start;
		covered_to = max(covered_to, entry__end(entry));
	}
	return overlap;
}

/* The symbols that have begun, with the one that wins first. */
struct heap {
	const struct symtab_entry **items;
	size_t len, capacity;
};

static bool outranks(const struct symtab_entry *a, const struct symtab_entry *b)
{
	return a->rank != b->rank ? a->rank > b->rank : a->start > b->start;
}

static void heap__push(struct heap *heap, const struct symtab_entry *entry)
{
	size_t at = heap->len;

	vector__push(heap, entry);
	for (; at && outranks(entry, heap->items[(at - 1) / 2]); at = (at - 1) / 2)
		heap->items[at] = heap->items[(at - 1) / 2];
	heap->items[at] = entry;
}

static void heap__pop(struct heap *heap)
{
	const struct symtab_entry *last = heap->items[--heap->len];
	size_t at = 0;

	for (size_t child = 1; child < heap->len; at = child, child = 2 * at + 1) {
		if (child + 1 < heap->len && outranks(heap->items[child + 1], heap->items[child]))
			child++;
		if (!outranks(heap->items[child], last))
			break;
		heap->items[at] = heap->items[child];
	}
	heap->items[at] = last;
}

/* Sweeps the addresses, stopping wherever a symbol begins or the winning one ends. */
static void symtab__resolve_overlaps(struct symtab *symtab)
{
	const struct symtab_entry *next = symtab->entries.items, *end = next + symtab->entries.len;
	struct heap open = { 0 };

	while (next < end || open.len) {
		uint64_t address = min(next < end ? next->start : UINT64_MAX,
				       open.len ? entry__end(open.items[0]) : UINT64_MAX);

		while (open.len && entry__end(open.items[0]) <= address)
			heap__pop(&open);
		while (next < end && next->start == address)
			heap__push(&open, next++);
		if (open.len)
			vector__push(&symtab->ranges, { address, open.items[0] });
	}
	vector__exit(&open);
}

static void symtab__list_ranges(struct symtab *symtab)
{
	vector__reserve(&symtab->ranges, symtab->entries.len);
	vector__for_each(&symtab->entries, entry)
		vector__push(&symtab->ranges, { entry->start, entry });
}

void symtab__finish(struct symtab *symtab)
{
	if (!symtab->entries.len)
		return;
	symtab__sort(symtab);
	symtab__drop_aliases(symtab);
	if (symtab__size_labels(symtab))
		symtab__resolve_overlaps(symtab);
	else
		symtab__list_ranges(symtab);
}

/* Samples come in no order, so a branch would go astray at every other step. This takes none. */
const struct symtab_entry *symtab__find(const struct symtab *symtab, uint64_t address)
{
	const struct symtab_range *range = symtab->ranges.items;

	if (!symtab->ranges.len || address < range->start)
		return NULL;
	for (size_t count = symtab->ranges.len; count > 1; count -= count / 2)
		range += range[count / 2].start <= address ? count / 2 : 0;
	return address < entry__end(range->entry) ? range->entry : NULL;
}

void symtab__exit(struct symtab *symtab)
{
	vector__exit(&symtab->entries);
	vector__exit(&symtab->aliases);
	vector__exit(&symtab->ranges);
}
