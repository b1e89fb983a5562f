// SPDX-License-Identifier: GPL-2.0
#include "record/syntax.h"

#include <ctype.h>

#include "lib/alloc.h"

#define BLANKS " \t"

/* The reserved words and builtins of dash and bash, less those that a program can stand in for. */
static const char shell_words[] =
	" ! . : [ [[ { alias bg break builtin case cd command continue declare echo eval exit"
	" export fg for function getopts hash if jobs kill let local printf pwd read readonly"
	" return set shift source test time times trap type ulimit umask unalias unset until wait"
	" while ";

static const char *skip_name(const char *text)
{
	while (isalnum((unsigned char)*text) || *text == '_')
		text++;
	return text;
}

/* A command substitution, or an expansion that is more than ${NAME}. */
static bool starts_nested_syntax(const char *text)
{
	if (text[0] == '$' && text[1] == '{')
		return *skip_name(text + 2) != '}';
	return text[0] == '`' || (text[0] == '$' && text[1] == '(');
}

static bool is_at_end(const char *text)
{
	return !text[strspn(text, BLANKS "\n")];
}

/* The start of the next word. NULL if this one has an operator, nested syntax or an open quote. */
static const char *skip_word(const char *text)
{
	char quote = 0;

	for (; *text && (quote || (!strchr(BLANKS, *text) && !is_at_end(text))); text++) {
		bool is_escape = *text == '\\' && text[1];
		bool is_redirection = strchr("<>", *text) && (text[1] == '&' || text[1] == '|');

		if (quote && *text == quote)
			quote = 0;
		else if (quote == '\'')
			continue;
		else if (is_escape || (!quote && is_redirection))
			text++;
		else if (starts_nested_syntax(text) || (!quote && strchr(";&|()\n", *text)))
			return NULL;
		else if (!quote && strchr("'\"", *text))
			quote = *text;
	}
	return quote ? NULL : text + strspn(text, BLANKS);
}

static bool is_assignment(const char *word)
{
	return skip_name(word) != word && *skip_name(word) == '=';
}

char *command_with_exec(const char *command)
{
	const char *program = NULL;

	for (const char *word = command + strspn(command, BLANKS "\n"); !is_at_end(word);) {
		if (!program && !is_assignment(word))
			program = word;
		word = skip_word(word);
		if (!word)
			return NULL;
	}
	/* A comment or a redirection may stand where the program would. */
	if (!program || strchr("#<>\\", program[strspn(program, "0123456789")]))
		return NULL;

	AUTO_FREE char *name = xasprintf(" %.*s ", (int)strcspn(program, BLANKS "\n<>"), program);

	if (strstr(shell_words, name))
		return NULL;
	if (!strcmp(name, " exec "))
		return xstrdup(command);
	return xasprintf("%.*sexec %s", (int)(program - command), command, program);
}

bool command_replaces_shell(const char *command)
{
	const char *last = command;

	for (const char *c = command; *c; c++)
		if (*c == ';' || (*c == '\n' && !is_at_end(c)) || (*c == '&' && c[1] == '&'))
			last = c + 1 + (*c == '&');

	AUTO_FREE char *whole = command_with_exec(command);
	AUTO_FREE char *tail = command_with_exec(last);

	return whole || (tail && !strcmp(tail, last));
}
