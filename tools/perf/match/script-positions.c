// SPDX-License-Identifier: GPL-2.0
/*
 * A profile shows only the functions that were sampled, so the third anonymous function of one run
 * need not be the third of the next. But an edit moves all that follows it by the same distance.
 * Two versions of a script are therefore aligned as diff aligns lines: of the chains of pairs that
 * keep their order, the one with the most evidence wins.
 */
#include "match/script-positions.h"

enum {
	/* The evidence for a pair. Breaking a run of equal shifts costs more than a pair gains. */
	SAME_COUNT = 1, /* Both versions have equally many functions of that name. */
	SAME_COLUMN = 2,
	SAME_LINE_SHIFT = 1, /* As the pair before it. */
	SAME_SHIFT = 4, /* The same, for both line and column. */
	/* How far from its expected rank among its namesakes a function's partner is sought. */
	MAX_RANK_DISTANCE = 64,
	/* In a script with very many functions it is less, so as to try about this many pairs. */
	MAX_LINKS = 1 << 20,
};

#define ANY_COLUMN INT32_MIN

struct script_function {
	struct script_function_key {
		uint32_t family, line, column;
	} key;
	uint32_t rank; /* Among the namesakes in its version. */
	uint32_t partner; /* Of an old one: an index in the newest version, plus one. */
};

struct script_family {
	uint32_t key;
	bool is_anonymous;
	VECTOR(uint32_t) functions;
};

/* The functions that the runs of one side have in one file, in the order of the source. */
struct script_version {
	HASHMAP(struct script_function) functions;
	HASHMAP(struct script_family) families;
};

/* The last pair of a chain. Indexes of functions are plus one, and link 0 is the file's start. */
struct chain_link {
	uint32_t old, new, previous, score;
};

struct shift {
	struct shift_key {
		int32_t lines, columns;
	} key;
	uint32_t link; /* The best chain that ends with this shift. */
};

struct alignment {
	struct script_version *old, *new;
	VECTOR(struct chain_link) links;
	HASHMAP(struct shift) shifts;
	uint32_t *best; /* A Fenwick tree over the new functions: the best chain up to each. */
};

static void script_version__exit(struct script_version *version)
{
	vector__for_each(&version->families, family)
		vector__exit(&family->functions);
	hashmap__exit(&version->families);
	hashmap__exit(&version->functions);
}

static struct script_function *script_version__add(struct script_version *version,
						   const struct namesake *member)
{
	struct script_function_key key = { member->family, member->line, member->column };
	size_t known = version->functions.len;
	struct script_function *function = hashmap__findnew(&version->functions, &key);

	if (version->functions.len > known) {
		struct script_family *family = hashmap__findnew(&version->families, &key.family);

		family->is_anonymous = member->is_anonymous;
		function->rank = family->functions.len;
		vector__push(&family->functions, known);
	}
	return function;
}

static uint32_t alignment__score(const struct alignment *alignment, uint32_t link)
{
	return alignment->links.items[link].score;
}

/* The best chain among the first @count new functions. */
static uint32_t alignment__best(const struct alignment *alignment, size_t count)
{
	uint32_t best = 0;

	for (size_t i = count; i; i &= i - 1)
		if (alignment__score(alignment, alignment->best[i]) >
		    alignment__score(alignment, best))
			best = alignment->best[i];
	return best;
}

static struct shift_key alignment__shift(const struct alignment *alignment,
					 const struct chain_link *link)
{
	const struct script_function_key *old = &alignment->old->functions.items[link->old - 1].key;
	const struct script_function_key *new = &alignment->new->functions.items[link->new - 1].key;

	return (struct shift_key){ (int32_t)(new->line - old->line),
				   (int32_t)(new->column - old->column) };
}

/* Puts @link after the best chain that ends in @key, if that is better. */
static void alignment__try_shift(const struct alignment *alignment, struct chain_link *link,
				 struct shift_key key, uint32_t evidence)
{
	const struct shift *shift = hashmap__find(&alignment->shifts, &key);

	if (!shift || alignment->links.items[shift->link].new >= link->new ||
	    alignment__score(alignment, shift->link) + evidence <= link->score)
		return;
	link->previous = shift->link;
	link->score = alignment__score(alignment, shift->link) + evidence;
}

static struct chain_link alignment__link(const struct alignment *alignment, uint32_t old,
					 uint32_t new, bool same_count)
{
	struct chain_link link = { old + 1, new + 1, .previous = alignment__best(alignment, new) };
	struct shift_key shift = alignment__shift(alignment, &link);

	link.score = alignment__score(alignment, link.previous);
	alignment__try_shift(alignment, &link, shift, SAME_SHIFT);
	alignment__try_shift(alignment, &link, (struct shift_key){ shift.lines, ANY_COLUMN },
			     SAME_LINE_SHIFT);
	link.score += (shift.columns ? 0 : SAME_COLUMN) + (same_count ? SAME_COUNT : 0);
	return link;
}

static void alignment__keep_better(const struct alignment *alignment, uint32_t *best, uint32_t link)
{
	if (!*best || alignment__score(alignment, link) > alignment__score(alignment, *best))
		*best = link;
}

/* Lets later pairs follow the link with this @index. */
static void alignment__offer(struct alignment *alignment, uint32_t index)
{
	const struct chain_link *link = &alignment->links.items[index];
	struct shift_key key = alignment__shift(alignment, link);
	bool has_evidence = link->score > alignment__score(alignment, link->previous);
	size_t first = link->new, nr_new = alignment->new->functions.len;

	/* A pair without evidence only counts if the next one has the same shift. */
	for (size_t i = first; has_evidence && i <= nr_new; i += i & -i)
		alignment__keep_better(alignment, &alignment->best[i], index);
	alignment__keep_better(alignment, &hashmap__findnew(&alignment->shifts, &key)->link, index);
	key.columns = ANY_COLUMN;
	alignment__keep_better(alignment, &hashmap__findnew(&alignment->shifts, &key)->link, index);
}

static void alignment__add_function(struct alignment *alignment, uint32_t old)
{
	const struct script_function *function = &alignment->old->functions.items[old];
	const uint32_t *name = &function->key.family;
	const struct script_family *others = hashmap__find(&alignment->new->families, name);
	size_t nr_own = hashmap__findnew(&alignment->old->families, name)->functions.len;
	size_t first_link = alignment->links.len;

	if (!others || !nr_own)
		return;

	size_t count = others->functions.len, middle = function->rank * count / nr_own;
	size_t distance =
		min((size_t)MAX_RANK_DISTANCE, MAX_LINKS / 2 / alignment->old->functions.len);
	size_t end = min(count, middle + distance + 1);

	for (size_t i = middle - min(middle, distance); i < end; i++)
		vector__push(&alignment->links,
			     alignment__link(alignment, old, others->functions.items[i],
					     count == nr_own));
	for (size_t i = first_link; i < alignment->links.len; i++)
		alignment__offer(alignment, i);
}

static void script_version__align(struct script_version *old, struct script_version *new)
{
	AUTO_FREE uint32_t *best = xcalloc(new->functions.len + 1, sizeof(*best));
	struct alignment alignment = { .old = old, .new = new, .best = best };

	vector__push(&alignment.links, { 0 });
	hashmap__findnew(&alignment.shifts, &((struct shift_key){ 0, 0 }));
	hashmap__findnew(&alignment.shifts, &((struct shift_key){ 0, ANY_COLUMN }));
	for (size_t i = 0; i < old->functions.len; i++)
		alignment__add_function(&alignment, i);
	for (uint32_t at = alignment__best(&alignment, new->functions.len); at;) {
		const struct chain_link *link = &alignment.links.items[at];

		old->functions.items[link->old - 1].partner = link->new;
		at = link->previous;
	}
	vector__exit(&alignment.links);
	hashmap__exit(&alignment.shifts);
}

/* A function that is the only one of its name on both sides may have changed places with others. */
static void script_version__pair_unique(struct script_version *old, struct script_version *new)
{
	vector__for_each(&old->families, own) {
		const struct script_family *other = hashmap__find(&new->families, &own->key);

		if (other && !own->is_anonymous && own->functions.len == 1 &&
		    other->functions.len == 1)
			old->functions.items[own->functions.items[0]].partner =
				other->functions.items[0] + 1;
	}
}

static int namesake__cmp_position(const void *left, const void *right, void *context)
{
	const struct namesake *a = *(struct namesake *const *)left;
	const struct namesake *b = *(struct namesake *const *)right;

	if (a->file != b->file)
		return compare(a->file, b->file);
	if (a->version != b->version)
		return compare(b->version, a->version);
	if (a->line != b->line)
		return compare(a->line, b->line);
	return compare(a->column, b->column) ?: compare(a->family, b->family);
}

/* Marks the @count @members of one version, which is the newest if @newest is still empty. */
static void mark_version(struct namesake **members, size_t count, struct script_version *newest,
			 struct pool *strings)
{
	CLEANUP(script_version__exit) struct script_version older = { 0 };
	struct script_version *own = newest->functions.len ? &older : newest;

	for (size_t i = 0; i < count; i++)
		script_version__add(own, members[i]);
	if (own != newest) {
		script_version__align(own, newest);
		script_version__pair_unique(own, newest);
	}
	for (size_t i = 0; i < count; i++) {
		const struct script_function *function = script_version__add(own, members[i]);
		bool is_displaced = own != newest && !function->partner &&
				    hashmap__find(&newest->functions, &function->key);

		if (function->partner)
			function = &newest->functions.items[function->partner - 1];
		members[i]->mark = pool__printf(strings, ":%u:%u%s", function->key.line,
						function->key.column, is_displaced ? ", old" : "");
	}
}

void script_positions__align(struct namesake *all, size_t count, struct pool *strings)
{
	CLEANUP(script_version__exit) struct script_version newest = { 0 };
	VECTOR(struct namesake *) sorted = { 0 };

	for (size_t i = 0; i < count; i++)
		if (all[i].line)
			vector__push(&sorted, &all[i]);
	vector__sort(&sorted, namesake__cmp_position, NULL);
	for (size_t start = 0, end = 0; start < sorted.len; start = end) {
		const struct namesake *first = sorted.items[start];

		while (end < sorted.len && sorted.items[end]->file == first->file &&
		       sorted.items[end]->version == first->version)
			end++;
		if (start && sorted.items[start - 1]->file != first->file) {
			script_version__exit(&newest);
			newest = (struct script_version){ 0 };
		}
		mark_version(sorted.items + start, end - start, &newest, strings);
	}
	vector__exit(&sorted);
}
