/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Command lines. One constant table describes an option for the parser, for -h and for whatever
 * else walks it. A group of options fills a struct of its own, and a command is a list of groups
 * with the place of each one's struct in the command's, so that commands can share groups.
 */
#pragma once

#include <limits.h>
#include <stdio.h>

#include "lib/error.h"
#include "lib/strlist.h"

/* One mention of an option. */
struct option_use {
	const struct option_def *def;
	const char *value; /* NULL if it takes none. Lives as long as the arguments do. */
	bool negated; /* It was given as --no-NAME, or a --no-NAME was given as --NAME. */
};

/* The parser puts the option's name before the message in @err. */
typedef int option_setter(void *field, const struct option_use *use, struct error *err);

struct option_def {
	char letter; /* 0 if it has only a name. */
	bool takes_several; /* Its value is a comma list of the words below. */
	const char *name; /* NULL if it has only a letter. */
	/*
	 * NULL for a flag, which then has a negated form too. A shell completes FILE, PATH, SCRIPT
	 * and COMMAND with files, and DIR with folders.
	 */
	const char *value_name;
	/*
	 * Makes the value optional, and stands in for it. The next argument is then the value
	 * unless it starts with a dash or names a file.
	 */
	const char *implied;
	const char *help;
	const char *setting; /* The key that gives its default in a configuration file. */
	const char *const *choices; /* OPT_CHOICE's words, up to a NULL. */
	void (*list_words)(struct strlist *words); /* The same, from a table kept elsewhere. */
	option_setter *set;
	size_t offset; /* Of its field in the group's struct. */
};

option_setter option__set_flag, option__set_string, option__set_number, option__set_list,
	option__set_choice;

/* The values that are known to be right, if any. The caller frees the list. */
struct strlist option_def__words(const struct option_def *def);

/* offsetof(), which does not compile unless the member has the type that the setter writes. */
#define OPT_FIELD(type, member, wanted) \
	_Generic(((type *)NULL)->member, wanted : offsetof(type, member))

/* Each macro's last arguments are the help and then any other fields: "...", .setting = "a.b" */
#define OPT(letter_, name_, value_name_, set_, offset_, ...)                                      \
	{                                                                                         \
		.letter = (letter_), .name = (name_), .value_name = (value_name_), .set = (set_), \
		.offset = (offset_), .help = __VA_ARGS__                                          \
	}
#define OPT_FLAG(letter, name, type, member, ...) \
	OPT(letter, name, NULL, option__set_flag, OPT_FIELD(type, member, bool), __VA_ARGS__)
#define OPT_STRING(letter, name, value, type, member, ...)                                  \
	OPT(letter, name, value, option__set_string, OPT_FIELD(type, member, const char *), \
	    __VA_ARGS__)
#define OPT_NUMBER(letter, name, value, type, member, ...)                                  \
	OPT(letter, name, value, option__set_number, OPT_FIELD(type, member, unsigned int), \
	    __VA_ARGS__)
/* Each mention adds an item. The owner of the struct frees the list. */
#define OPT_LIST(letter, name, value, type, member, ...)                                    \
	OPT(letter, name, value, option__set_list, OPT_FIELD(type, member, struct strlist), \
	    __VA_ARGS__)
/* Stores the index of one of @words, in an enum or an unsigned int. */
#define OPT_CHOICE(letter, name, value, type, member, words, ...)                           \
	OPT(letter, name, value, option__set_choice, OPT_FIELD(type, member, unsigned int), \
	    __VA_ARGS__, .choices = (words))
/* @setter gets the group's whole struct. */
#define OPT_CALLBACK(letter, name, value, setter, ...) \
	OPT(letter, name, value, setter, 0, __VA_ARGS__)

/* Defines @setter as a call of parse(the group's struct, the value, err). */
#define DEFINE_OPTION_SETTER(setter, parse)                                             \
	static int setter(void *field, const struct option_use *use, struct error *err) \
	{                                                                               \
		return parse(field, use->value, err);                                   \
	}

struct option_group {
	const char *title;
	const struct option_def *items;
	size_t len;
};

#define OPTION_GROUP(title_, table)                                           \
	{                                                                     \
		.title = (title_), .items = (table), .len = ARRAY_SIZE(table) \
	}

/* A group as one command uses it. */
struct option_part {
	const struct option_group *group;
	size_t offset; /* Of the group's struct in the command's. */
};

struct options {
	const char *command; /* As the user types it: "perfdelta diff". */
	const char *operands; /* For the usage line: "[FILE...]". */
	const struct option_part *items;
	size_t len;
	/* Optional. What to use in place of an unknown option, such as "-b"; or NULL. */
	const char *(*advise)(const char *typed);
};

#define OPTIONS(command_, operands_, parts, ...)                                  \
	{                                                                         \
		.command = (command_), .operands = (operands_), .items = (parts), \
		.len = ARRAY_SIZE(parts), __VA_ARGS__                             \
	}

/* Stops a command as an error does, but is none. */
#define OPTIONS_WANT_HELP INT_MIN

/*
 * Fills @target from the arguments after argv[0], and adds those that are not options to
 * @operands, all in the order given. Returns 0, OPTIONS_WANT_HELP or a negative errno.
 * One thread at a time, as getopt() is.
 */
int options__parse(const struct options *options, int argc, char **argv, void *target,
		   struct strlist *operands, struct error *err);
/* Sets the option whose setting is @key, if there is one. @target borrows @value. */
int options__configure(const struct options *options, const char *key, const char *value,
		       void *target, struct error *err);
/* Fits 80 columns. */
void options__print_help(const struct options *options, FILE *out);
