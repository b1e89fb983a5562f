/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the steps of names__pair() share. Functions are spelled first, since what they are called
 * tells which programs are the same; then come the dsos, and within each the functions.
 * Text is an id in names->strings.
 */
#pragma once

#include "match/names.h"

/* What a raw function name says. Made once for all inputs, since demangling is slow. */
struct function_spelling {
	struct spelling_key {
		uint32_t raw;
		uint32_t renamed; /* Whether --rename applies. */
	} key;
	uint32_t origin; /* With the rules applied, but still mangled. */
	uint32_t brief, full; /* Without and with its signature. See spelling__full(). */
	uint32_t mark, file; /* As in struct stem. */
	uint32_t line, column; /* Where it starts, if its name gives both. */
	unsigned int reasons;
	bool is_part;
};

struct naming_input {
	uint32_t *spellings; /* By function. */
	uint32_t *files; /* By function; see naming__pair_files(). NULL if none has a file. */
	uint32_t *dsos; /* The text that each pairs under. */
	unsigned int *dso_reasons;
};

/* The comms of programs that pair under another name. */
struct comm_alias {
	uint32_t key, text;
	unsigned int reasons;
};

struct naming {
	struct names *names;
	struct rules rules;
	HASHMAP(struct function_spelling) spellings;
	VECTOR(struct naming_input) inputs;
	HASHMAP(struct comm_alias) comms;
	bool *used_renames; /* By the id of the old name. */
};

static inline bool naming__is_smart(const struct naming *naming)
{
	return naming->names->opts->match == MATCH_SMART;
}

static inline const char *naming__string(const struct naming *naming, uint32_t text)
{
	return pool__string(&naming->names->strings, text);
}

static inline uint32_t naming__text(struct naming *naming, const char *string)
{
	return pool__add_string(&naming->names->strings, string);
}

static inline struct function_spelling *naming__spelling(const struct naming *naming, size_t input,
							 size_t function)
{
	return &naming->spellings.items[naming->inputs.items[input].spellings[function]];
}

/* naming.c */
/* Whether an input is from before the renames: the baseline, and any side but the last. */
bool naming__renames_apply(const struct naming *naming, size_t input);
/* What --rename makes of @name, or NULL. */
const char *naming__rename(struct naming *naming, const char *name);
/* Notes that @input knows the name @id as @spelled, which outlives the names. */
void naming__credit(struct naming *naming, uint32_t id, size_t input, const char *spelled,
		    unsigned int reasons);

/* Has a table show the name @id as "old -> new" if a renamed program is known as @spelled. */
void naming__show_both(struct naming *naming, uint32_t id, const char *spelled,
		       unsigned int reasons);

/* spelling.c */
void naming__spell_functions(struct naming *naming);
uint32_t spelling__full(struct function_spelling *spelling, struct naming *naming);

/* The pair-*.c files fill their parts of each profile_names. */
/* Gives each function that another profiler put in a file the name that this file pairs under. */
void naming__pair_files(struct naming *naming);
/* Whether the names of the functions in this file may leave out their module, as Python's do. */
bool is_script(const char *file);
void naming__pair_dsos(struct naming *naming);
void naming__pair_functions(struct naming *naming);
/* Revises ids->functions in the dsos that are @rebuilt, which goes by their name ids. */
void naming__pair_by_code(struct naming *naming, const bool *rebuilt);
void naming__pair_levels(struct naming *naming);
void naming__pair_comms(struct naming *naming);
void naming__pair_threads(struct naming *naming);
