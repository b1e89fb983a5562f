/* SPDX-License-Identifier: GPL-2.0 */
/* The way from options to output, for any number of inputs: load, compare, show. */
#pragma once

#include "cli/args/input-args.h"
#include "cli/args/output-args.h"
#include "cli/args/symbol-args.h"
#include "compare/build.h"
#include "symbol/find/symbol-path.h"

enum { EXIT_UNDECIDED = 3 };

/* All zeros is the defaults, but for the paths. */
struct analysis {
	struct input_args input;
	struct symbol_args symbols;
	struct compare_opts compare;
	struct output_args output;
	struct symbol_path *symbol_path; /* The profiles borrow it. */
	struct profiles *loaded; /* If set, the inputs, which analysis__load_all() moves out. */
	bool browses_by_default; /* On a terminal. */
	bool baseline_is_implied; /* The user gave only the second path, which may hold both sides.
				   */
};

/* For a command's list of option groups: @group fills @member of its struct analysis. */
#define ANALYSIS_PART(group_, member)                                           \
	{                                                                       \
		.group = &(group_), .offset = offsetof(struct analysis, member) \
	}

/* Refuses all that it can before the user waits for a load. */
int analysis__prepare(struct analysis *analysis, struct error *err);
/* Adds @count inputs, from number @first on, to @profiles. */
int analysis__load(const struct analysis *analysis, size_t first, size_t count, unsigned int needs,
		   struct profiles *profiles, struct error *err);
/* Adds all of them, with the parts that analysis__needs() names. */
int analysis__load_all(const struct analysis *analysis, struct profiles *profiles,
		       struct error *err);
unsigned int analysis__needs(const struct analysis *analysis);
/* As result__new(). */
struct result *analysis__result(const struct analysis *analysis, const struct profiles *profiles,
				struct error *err);
int analysis__compare(const struct analysis *analysis, const struct profiles *profiles,
		      struct error *err);

typedef void analysis_printer(void *context, const struct ui_opts *ui, FILE *out);
/* Has @print write to the pager, the output file or standard output, and prints @warnings. */
int analysis__print(const struct analysis *analysis, const struct strlist *warnings,
		    analysis_printer *print, void *context, struct error *err);

/* With @explains, it says on standard error why the gate did not pass. */
int result__exit_status(const struct result *result, bool explains);
void analysis__warn(const struct analysis *analysis, const struct strlist *warnings);
/* For when there is no result to take the warnings from. Passes over a NULL profile. */
void analysis__warn_of_inputs(const struct analysis *analysis, const struct profiles *profiles);
void analysis__exit(struct analysis *analysis);
