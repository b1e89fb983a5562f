/* SPDX-License-Identifier: GPL-2.0 */
/* What the steps of callgrind__read() share. Text is kept as ids in the profile's strings. */
#pragma once

#include "formats/job.h"
#include "profile/builder.h"

enum { MAX_CALLGRIND_EVENTS = 64 };

enum callgrind_producer { BY_OTHER, BY_CALLGRIND, BY_CACHEGRIND, BY_XDEBUG };

/* Each of these numbers its compressed names by itself. */
enum callgrind_space { OBJECT_NAMES, FILE_NAMES, FUNCTION_NAMES };

struct callgrind_name {
	uint32_t text; /* 0 if it is not known, which valgrind writes as ???. */
	bool is_nested; /* It was f'2: a call of f while another was still running. */
};

struct callgrind_function {
	struct callgrind_function_key {
		uint32_t object, file, name;
	} key;
	uint32_t frame; /* Plus one, once it has one. It stands for the function as a whole. */
	uint64_t nr_calls;
	bool is_defined; /* An fn= line names it, and not only a cfn= line. */
};

/* It is in step with the profile's event of the same index. */
struct callgrind_event {
	uint64_t scale; /* The period that a 1 in the file stands for. */
	uint64_t total, part_total; /* As the file counts. */
	bool has_negative;
};

struct callgrind_reader {
	struct lines lines;
	struct profile *profile;
	struct builder builder;
	const struct sample_filter *filter;
	bool wants_lines, has_version;
	enum callgrind_producer producer;
	const char *fault; /* What is wrong with the line at hand. */

	VECTOR(struct callgrind_event) events;
	VECTOR(uint32_t) columns; /* The event of each cost on a line. */
	HASHMAP(struct {
		uint32_t key;
		uint32_t text;
	}) long_names; /* Of events. */
	HASHMAP(struct {
		struct alias_key {
			uint64_t space;
			uint64_t number;
		} key;
		struct callgrind_name name;
	}) aliases;
	HASHMAP(struct callgrind_function) functions;
	HASHMAP(struct { uint32_t key; }) objects; /* In step with the profile's dsos. */
	HASHMAP(struct {
		struct source_location key;
		uint32_t frame;
	}) places;
	/* Until callgrind_reader__add_calls(), their ends are indices in `functions`. */
	HASHMAP(struct profile_call) calls;

	/* The header of the part at hand. */
	struct callgrind_part {
		struct profile_thread thread;
		unsigned int nr_positions, line_position; /* The second from 1, and 0 is none. */
		uint64_t summary; /* Of the first column. */
		bool has_summary, has_totals, has_costs;
		bool is_dropped; /* By --pid or --tid. */
	} part;

	/* What the next line of costs belongs to. */
	struct callgrind_context {
		uint32_t labels, object, function_file, file, line;
		uint32_t function; /* An index in `functions`, or NO_FUNCTION. */
		bool is_nested;
	} at;
	struct callgrind_callee {
		struct callgrind_function_key key;
		bool has_object, has_file, has_name, is_nested;
		bool is_called; /* A calls= line came last, so the next costs are the call's. */
	} callee;
};

static inline void callgrind_reader__fail(struct callgrind_reader *reader, const char *fault)
{
	reader->fault = reader->fault ?: fault;
}

/* read.c: takes a decimal or hexadecimal number, and the blanks after it. */
uint64_t callgrind_reader__number(struct callgrind_reader *reader, char **text);

/* events.c: each takes what follows the colon of its line. */
void callgrind_reader__describe_event(struct callgrind_reader *reader, char *text);
void callgrind_reader__read_events(struct callgrind_reader *reader, char *text);
/* The cost that @value in the file stands for. */
struct cost callgrind_reader__cost(const struct callgrind_reader *reader, uint32_t event,
				   uint64_t value);

/* functions.c: takes "main", "(12) main" or "(12)". */
struct callgrind_name callgrind_reader__name(struct callgrind_reader *reader,
					     enum callgrind_space space, char *text);
/* The frame of the code that reader->at points to. */
uint32_t callgrind_reader__frame(struct callgrind_reader *reader);
/* Gives the profile its calls, once all functions are known. */
void callgrind_reader__add_calls(struct callgrind_reader *reader);

/* body.c: a line such as fn=main, split at its equals sign, and a line of costs. */
void callgrind_reader__read_spec(struct callgrind_reader *reader, const char *key, char *text);
void callgrind_reader__read_costs(struct callgrind_reader *reader, char *text);
