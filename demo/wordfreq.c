// SPDX-License-Identifier: GPL-2.0
/*
 * Counts the distinct words of a made-up text. -DNEW builds the second version, with two
 * "optimizations": a mask for folding case, which helps, and a cheaper hash, which does not.
 */
#include <stdint.h>
#include <stdio.h>

#define NOINLINE __attribute__((noinline))

enum { NR_WORDS = 6000000, VOCABULARY = 2000, WORD_SIZE = 8, NR_BUCKETS = 4096 };

union word {
	unsigned char letters[WORD_SIZE];
	uint64_t bits;
};

struct entry {
	struct entry *next;
	union word word;
	unsigned int count;
};

struct table {
	struct entry *buckets[NR_BUCKETS];
	struct entry entries[VOCABULARY];
	unsigned int nr_entries;
};

static NOINLINE union word read_word(uint64_t *seed)
{
	union word word;

	*seed = *seed * 6364136223846793005 + 1;
	uint64_t spelling = ((*seed >> 33) % VOCABULARY + 1) * 0x9e3779b97f4a7c15;

	for (int i = 0; i < WORD_SIZE; i++, spelling /= 26)
		word.letters[i] = (*seed >> (40 + i) & 1 ? 'A' : 'a') + spelling % 26;
	return word;
}

#ifdef NEW
static NOINLINE void fold_by_mask(union word *word)
{
	word->bits |= 0x2020202020202020;
}

static NOINLINE unsigned int hash_word(union word word)
{
	return word.letters[0] + word.letters[1];
}
#define fold fold_by_mask
#else
static NOINLINE void fold_by_letter(union word *word)
{
	for (int i = 0; i < WORD_SIZE; i++)
		if (word->letters[i] <= 'Z')
			word->letters[i] += 'a' - 'A';
}

static NOINLINE unsigned int hash_word(union word word)
{
	unsigned int hash = 0;

	for (int i = 0; i < WORD_SIZE; i++)
		hash = hash * 31 + word.letters[i];
	return hash;
}
#define fold fold_by_letter
#endif

static NOINLINE void count_word(struct table *table, union word word, unsigned int hash)
{
	struct entry **link = &table->buckets[hash % NR_BUCKETS];

	while (*link && (*link)->word.bits != word.bits)
		link = &(*link)->next;
	if (!*link) {
		*link = &table->entries[table->nr_entries++];
		(*link)->word = word;
	}
	(*link)->count++;
}

int main(void)
{
	static struct table table;
	uint64_t seed = 1;

	for (int i = 0; i < NR_WORDS; i++) {
		union word word = read_word(&seed);

		fold(&word);
		count_word(&table, word, hash_word(word));
	}
	printf("%u distinct words\n", table.nr_entries);
	return 0;
}
