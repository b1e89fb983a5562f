// SPDX-License-Identifier: GPL-2.0
#include "lib/options.h"

#include <ctype.h>
#include <getopt.h>
#include <unistd.h>

#include "lib/suggestion.h"
#include "lib/vector.h"

int option__set_flag(void *field, const struct option_use *use, struct error *err)
{
	*(bool *)field = !use->negated;
	return 0;
}

int option__set_string(void *field, const struct option_use *use, struct error *err)
{
	*(const char **)field = use->value;
	return 0;
}

int option__set_number(void *field, const struct option_use *use, struct error *err)
{
	char *end;
	unsigned long long number = strtoull(use->value, &end, 10);

	if (!isdigit((unsigned char)use->value[0]) || *end)
		return error__set(err, -EINVAL, "'%s' is not a whole number, 0 or more",
				  use->value);
	if (number > UINT_MAX)
		return error__set(err, -ERANGE, "%s is too large", use->value);
	*(unsigned int *)field = number;
	return 0;
}

int option__set_list(void *field, const struct option_use *use, struct error *err)
{
	strlist__add(field, use->value);
	return 0;
}

struct strlist option_def__words(const struct option_def *def)
{
	struct strlist words = { 0 };

	for (size_t i = 0; def->choices && def->choices[i]; i++)
		strlist__add(&words, def->choices[i]);
	if (def->list_words)
		def->list_words(&words);
	return words;
}

int option__set_choice(void *field, const struct option_use *use, struct error *err)
{
	CLEANUP(strlist__exit) struct strlist words = option_def__words(use->def);
	AUTO_FREE char *list = strlist__join(&words, ", ");

	for (unsigned int i = 0; i < words.len; i++) {
		if (!strcasecmp(use->value, words.items[i])) {
			*(unsigned int *)field = i;
			return 0;
		}
	}
	return error__set(err, -EINVAL, "'%s' is not one of: %s", use->value, list);
}

/* One way to write an option: -b, --baseline-only or --no-baseline-only. */
struct form {
	char *text;
	int code; /* What getopt_long() returns for it. */
	const struct option_def *def;
	size_t offset; /* Of the field in the command's struct. */
	bool negated;
};

struct parser {
	const struct options *options;
	VECTOR(struct form) forms;
	VECTOR(char) letters;
	VECTOR(struct option) names;
};

/* getopt_long() returns this for an operand. */
#define OPERAND 1

/* Every command has it, and the parser acts on it. */
static const struct option_def help_option = { .letter = 'h', .name = "help" };

static bool form__is_long(const struct form *form)
{
	return form->code > UCHAR_MAX;
}

static int option_def__has_arg(const struct option_def *def)
{
	if (def->implied)
		return optional_argument;
	return def->value_name ? required_argument : no_argument;
}

static void parser__add_name(struct parser *parser, struct form form, char *text)
{
	form.text = text;
	form.code = UCHAR_MAX + 1 + (int)parser->forms.len;
	vector__push(&parser->forms, form);
	vector__push(&parser->names, (struct option){ .name = text + strlen("--"),
						      .has_arg = option_def__has_arg(form.def),
						      .val = form.code });
}

static void parser__add_letter(struct parser *parser, struct form form)
{
	form.text = xasprintf("-%c", form.def->letter);
	form.code = (unsigned char)form.def->letter;
	vector__push(&parser->forms, form);
	vector__push(&parser->letters, form.def->letter);
	if (form.def->value_name)
		vector__push(&parser->letters, ':');
	if (form.def->implied)
		vector__push(&parser->letters, ':');
}

static char *negation(const char *name)
{
	if (starts_with(name, "no-"))
		return xasprintf("--%s", name + strlen("no-"));
	return xasprintf("--no-%s", name);
}

static void parser__add(struct parser *parser, const struct option_def *def, size_t base)
{
	struct form form = { .def = def, .offset = base + def->offset };

	if (def->letter)
		parser__add_letter(parser, form);
	if (!def->name)
		return;
	parser__add_name(parser, form, xasprintf("--%s", def->name));
	if (def->value_name || def == &help_option)
		return;
	form.negated = true;
	parser__add_name(parser, form, negation(def->name));
}

static struct parser parser__init(const struct options *options)
{
	struct parser parser = { .options = options };

	/* Operands come in their order, and a missing value is told from an unknown option. */
	vector__append(&parser.letters, "-:", 2);
	parser__add(&parser, &help_option, 0);
	vector__for_each(options, part)
		vector__for_each(part->group, def)
			parser__add(&parser, def, part->offset);
	vector__push(&parser.letters, '\0');
	vector__push(&parser.names, (struct option){ 0 });
	return parser;
}

static void parser__exit(struct parser *parser)
{
	vector__for_each(&parser->forms, form)
		free(form->text);
	vector__exit(&parser->forms);
	vector__exit(&parser->letters);
	vector__exit(&parser->names);
}

static const struct form *parser__find(const struct parser *parser, int code)
{
	vector__for_each(&parser->forms, form)
		if (form->code == code)
			return form;
	return NULL;
}

static int parser__refuse_name(const struct parser *parser, const char *typed, struct error *err)
{
	CLEANUP(strlist__exit) struct strlist completions = { 0 };
	struct suggestion suggestion = { .typed = typed };

	vector__for_each(&parser->forms, form) {
		if (starts_with(form->text, typed))
			strlist__add(&completions, form->text);
		if (form__is_long(form))
			suggestion__offer(&suggestion, form->text);
	}
	if (completions.len) {
		AUTO_FREE char *list = strlist__join(&completions, " or ");

		return error__set(err, -EINVAL, "%s is ambiguous: it could be %s", typed, list);
	}
	if (suggestion.nearest)
		return error__set(err, -EINVAL, "unknown option %s; did you mean %s?", typed,
				  suggestion.nearest);
	return error__set(err, -EINVAL, "unknown option %s; see '%s -h'", typed,
			  parser->options->command);
}

static int parser__refuse_unknown(const struct parser *parser, const char *argument,
				  struct error *err)
{
	const struct options *options = parser->options;
	bool is_long = starts_with(argument, "--");
	AUTO_FREE char *typed =
		is_long ? xstrndup(argument, strcspn(argument, "=")) : xasprintf("-%c", optopt);
	const char *advice = options->advise ? options->advise(typed) : NULL;

	if (advice)
		return error__set(err, -EINVAL, "'%s' has no option %s. %s", options->command,
				  typed, advice);
	if (is_long)
		return parser__refuse_name(parser, typed, err);
	return error__set(err, -EINVAL, "unknown option %s; see '%s -h'", typed, options->command);
}

/* Words what getopt_long() found wrong with @argument. */
static int parser__refuse(const struct parser *parser, const char *argument, struct error *err)
{
	const struct form *form = parser__find(parser, optopt);

	if (!form)
		return parser__refuse_unknown(parser, argument, err);
	if (form->def->value_name)
		return error__set(err, -EINVAL, "%s needs a value: %s", form->text,
				  form->def->value_name);
	return error__set(err, -EINVAL, "%s takes no value", form->text);
}

static int option_use__apply(const struct option_use *use, const char *label, void *field,
			     struct error *err)
{
	struct error cause;
	int ret = use->def->set(field, use, &cause);

	return ret ? error__set(err, ret, "%s: %s", label, cause.message) : 0;
}

static int form__apply(const struct form *form, const char *value, void *target, struct error *err)
{
	struct option_use use = { .def = form->def, .value = value, .negated = form->negated };

	if (form->def == &help_option)
		return OPTIONS_WANT_HELP;
	return option_use__apply(&use, form->text, (char *)target + form->offset, err);
}

/* getopt_long() finds an optional value only where it is attached. */
static const char *form__take_value(const struct form *form, char **argv)
{
	const char *next = argv[optind];

	if (optarg || !form->def->implied)
		return optarg;
	if (!next || *next == '-' || !access(next, F_OK))
		return form->def->implied;
	optind++;
	return next;
}

int options__parse(const struct options *options, int argc, char **argv, void *target,
		   struct strlist *operands, struct error *err)
{
	CLEANUP(parser__exit) struct parser parser = parser__init(options);
	int ret = 0;

	opterr = 0;
	optind = 0; /* Makes glibc forget an earlier command line. */
	while (!ret) {
		const char *argument = argv[max(optind, 1)];
		int code = getopt_long(argc, argv, parser.letters.items, parser.names.items, NULL);
		const struct form *form = parser__find(&parser, code);

		if (code == -1)
			break;
		if (code == OPERAND)
			strlist__add(operands, optarg);
		else if (form)
			ret = form__apply(form, form__take_value(form, argv), target, err);
		else
			ret = parser__refuse(&parser, argument, err);
	}
	/* What follows "--". */
	while (!ret && optind < argc)
		strlist__add(operands, argv[optind++]);
	return ret;
}

int options__configure(const struct options *options, const char *key, const char *value,
		       void *target, struct error *err)
{
	vector__for_each(options, part) {
		vector__for_each(part->group, def) {
			struct option_use use = { .def = def, .value = value };

			if (def->setting && !strcasecmp(def->setting, key))
				return option_use__apply(
					&use, def->setting,
					(char *)target + part->offset + def->offset, err);
		}
	}
	return 0;
}
