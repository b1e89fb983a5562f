// SPDX-License-Identifier: GPL-2.0
#include "cli/completion.h"

#include "lib/embed.h"
#include "lib/vector.h"

/* The part of each script that no table changes. It follows what is printed here. */
EMBED(bash_completer, "cli/completion.bash");
EMBED(zsh_completer, "cli/completion.zsh");

/* How a value is completed. */
struct value_kind {
	const char *bash; /* A case in completion.bash. */
	const char *zsh; /* An action for _arguments, which the known words follow. */
};

static struct value_kind option_def__value_kind(const struct option_def *def)
{
	static const char *const paths[] = { "FILE", "PATH", "SCRIPT", "COMMAND" };

	if (def->takes_several)
		return (struct value_kind){ "list", "_sequence compadd - " };
	if (def->choices || def->list_words)
		return (struct value_kind){ "word", " _wanted values expl value compadd - " };
	if (!strcmp(def->value_name, "DIR"))
		return (struct value_kind){ "folder", "_files -/" };
	for (size_t i = 0; i < ARRAY_SIZE(paths); i++)
		if (!strcmp(def->value_name, paths[i]))
			return (struct value_kind){ "file", "_files" };
	return (struct value_kind){ "text", " " };
}

/* Free the result. */
static char *option_def__join_words(const struct option_def *def)
{
	CLEANUP(strlist__exit) struct strlist words = option_def__words(def);

	return strlist__join(&words, " ");
}

typedef void form_printer(const struct option_def *def, const char *form, FILE *out);

/* Calls @print for each -l and each --name. */
static void command__print_forms(const struct command *command, form_printer *print, FILE *out)
{
	vector__for_each(&command->options, part) {
		vector__for_each(part->group, def) {
			AUTO_FREE char *name = def->name ? xasprintf("--%s", def->name) : NULL;

			if (def->letter)
				print(def, (char[]){ '-', def->letter, '\0' }, out);
			if (name)
				print(def, name, out);
		}
	}
}

static void bash__print_form(const struct option_def *def, const char *form, FILE *out)
{
	AUTO_FREE char *words = option_def__join_words(def);
	const char *kind = def->value_name ? option_def__value_kind(def).bash : "flag";

	fprintf(out, "\t\t[%s]='%s%s%s'\n", form, def->implied ? "optional" : kind,
		*words ? " " : "", words);
}

static void bash__print(const struct commands *commands, FILE *out)
{
	fputs("# bash completion for perfdelta, printed by `perfdelta --completion bash`\n\n"
	      "_perfdelta_commands=(",
	      out);
	vector__for_each(commands, command)
		fprintf(out, " %s", (*command)->name);
	fputs(" )\n\n", out);
	vector__for_each(commands, command) {
		fprintf(out, "_perfdelta_%s() {\n\toptions=(\n", (*command)->name);
		command__print_forms(*command, bash__print_form, out);
		fputs("\t)\n}\n\n", out);
	}
	fputs(bash_completer, out);
}

/* For a description in single quotes. */
static void zsh__print_text(const char *text, FILE *out)
{
	for (; *text; text++) {
		if (*text == '\'')
			fputs("'\\''", out);
		else
			fprintf(out, "%s%c", strchr("[]\\:", *text) ? "\\" : "", *text);
	}
}

static void zsh__print_form(const struct option_def *def, const char *form, FILE *out)
{
	AUTO_FREE char *words = option_def__join_words(def);
	const char *joint = starts_with(form, "--") ? "=" : "+";

	fprintf(out, "\t\t'*%s%s[", form, def->value_name ? joint : "");
	zsh__print_text(def->help, out);
	fputc(']', out);
	if (def->value_name)
		fprintf(out, "%s%s:%s%s", def->implied ? "::" : ":", def->value_name,
			option_def__value_kind(def).zsh, words);
	fputs("' \\\n", out);
}

static void zsh__print(const struct commands *commands, FILE *out)
{
	fputs("#compdef perfdelta perf-delta\n"
	      "# zsh completion for perfdelta, printed by `perfdelta --completion zsh`\n\n"
	      "typeset -ga _perfdelta_commands=(\n",
	      out);
	vector__for_each(commands, command) {
		fprintf(out, "\t'%s:", (*command)->name);
		zsh__print_text((*command)->summary, out);
		fputs("'\n", out);
	}
	fputs(")\n\n", out);
	vector__for_each(commands, command) {
		fprintf(out, "_perfdelta_%s() {\n\t_arguments -s -S \\\n", (*command)->name);
		command__print_forms(*command, zsh__print_form, out);
		fputs("\t\t'(- *)'{-h,--help}'[list the options]' '*:file:_files'\n}\n\n", out);
	}
	fputs(zsh_completer, out);
}

int completion__print(const char *shell, const struct commands *commands, FILE *out,
		      struct error *err)
{
	if (!strcmp(shell, "bash"))
		bash__print(commands, out);
	else if (!strcmp(shell, "zsh"))
		zsh__print(commands, out);
	else
		return error__set(err, -EINVAL, "--completion takes one shell: bash or zsh");
	return 0;
}
