// SPDX-License-Identifier: GPL-2.0
#include "symbol/rules.h"

static const char *const reason_words[NR_REASONS] = {
	[BY_RENAME] = "--rename",      [BY_CLONE] = "clone suffix",
	[BY_HASH] = "hash or counter", [BY_TIER] = "JIT tier or position",
	[BY_VERSION] = "version",      [BY_SYMBOLS] = "shared symbols",
	[BY_PROCESS] = "JIT process",  [BY_ORDER] = "order of appearance",
	[BY_NAME] = "unique name",
};

const char *reason__words(enum reason reason)
{
	return reason_words[reason];
}

struct strlist reasons__words(unsigned int reasons)
{
	struct strlist words = { 0 };

	for (enum reason reason = 0; reason < NR_REASONS; reason++)
		if (reasons & 1U << reason)
			strlist__add(&words, reason_words[reason]);
	return words;
}

/* What the text that a rule cuts says about the function. */
enum meaning { NOISE, PART, MARK };

/*
 * Where a name holds `marker`, and `pattern` matches from there, the pattern's first group gives
 * way to `replacement`. Few names hold a marker, so few meet a regular expression.
 */
struct name_rule {
	enum rule_subject subject;
	const char *marker, *pattern, *replacement;
	enum reason reason;
	enum meaning meaning;
};

/* Suffixes stack, as in f.isra.0.cold, and a PLT stub has its own after them. */
#define SUFFIX(word, number, meaning)                                                           \
	{                                                                                       \
		OF_FUNCTION, "." word, "^(\\." word number ")(\\.[A-Za-z_]|@|$)", "", BY_CLONE, \
			meaning                                                                 \
	}
#define NUMBER "(\\.[0-9]+)+"
#define ANY_NUMBER "(\\.[0-9]+)*"
#define V8_TIER(kind)                                                                 \
	{                                                                             \
		OF_FUNCTION, kind ":", "^(" kind ":[~^+*-]'?)", "JS:", BY_TIER, NOISE \
	}

/* clang-format off */
static const struct name_rule all_rules[] = {
	/* The same suffixes, as a demangler writes them */
	{ OF_FUNCTION, " [clone .", "^( \\[clone \\.(lto_priv|llvm|__uniq)\\.[0-9A-F]+])",
	  "", BY_CLONE, MARK },
	{ OF_FUNCTION, " [clone .", "^( \\[clone \\.[a-z_0-9.]+])", "", BY_CLONE, PART },
	{ OF_FUNCTION, " (.llvm.", "^( \\(\\.llvm\\.[0-9]+\\))", "", BY_CLONE, MARK },
	/* GCC and LLVM */
	SUFFIX("constprop", NUMBER, PART),
	SUFFIX("isra", NUMBER, PART),
	SUFFIX("part", NUMBER, PART),
	SUFFIX("clone", NUMBER, PART),
	SUFFIX("specialized", NUMBER, PART),
	SUFFIX("__part", NUMBER, PART),
	SUFFIX("cold", ANY_NUMBER, PART),
	SUFFIX("localalias", ANY_NUMBER, PART),
	SUFFIX("argprom", ANY_NUMBER, PART),
	SUFFIX("argelim", ANY_NUMBER, PART),
	/* Static functions that were given a name for the whole program */
	SUFFIX("lto_priv", NUMBER, MARK),
	SUFFIX("__uniq", NUMBER, MARK),
	SUFFIX("llvm", "\\.[0-9A-F]+", MARK),
	/* memcpy@@GLIBC_2.14, but not memcpy@plt */
	{ OF_FUNCTION, "@", "^(@@?[A-Z][A-Za-z0-9_.]*|@@[A-Za-z0-9_.]+)(@plt)?$",
	  "", BY_VERSION, NOISE },
	/* Rust names that came demangled: f::h0123456789abcdef and core[9f3c1e2ab07d44c5]::f */
	{ OF_FUNCTION, "::h", "^(::h[0-9a-f]{16})$", "", BY_HASH, NOISE },
	{ OF_FUNCTION, "[", "^(\\[[0-9a-f]{8,16}])::", "", BY_HASH, NOISE },
	/* The JVM: A$$Lambda$14/0x0000000800c03000.run, LambdaForm$MH/0x00007f1c.invoke */
	{ OF_FUNCTION, "$$Lambda", "^\\$\\$Lambda[$0-9]*([/.+](0x[0-9a-f]+|[0-9]+))",
	  "", BY_HASH, NOISE },
	{ OF_FUNCTION, "$$Lambda$", "^\\$\\$Lambda(\\$[0-9]+)", "", BY_HASH, MARK },
	{ OF_FUNCTION, "/0x", "^(/0x[0-9a-f]{8,})", "", BY_HASH, NOISE },
	{ OF_FUNCTION, ".0x", "^(\\.0x[0-9a-f]{8,})", "", BY_HASH, NOISE },
	{ OF_FUNCTION, "lambda$", "^lambda\\$[^$(]+(\\$[0-9]+)(\\(|$)", "", BY_HASH, MARK },
	{ OF_FUNCTION, "access$", "^access(\\$[0-9]+)(\\(|$)", "", BY_HASH, MARK },
	{ OF_FUNCTION, "Accessor", "^Accessor([0-9]+)[.;:]", "", BY_HASH, MARK },
	{ OF_FUNCTION, "$Proxy", "^\\$Proxy([0-9]+)[.;:]", "", BY_HASH, MARK },
	/* V8: JS:*parse /srv/app.js:12:15 */
	V8_TIER("JS"),
	V8_TIER("LazyCompile"),
	V8_TIER("InterpretedFunction"),
	V8_TIER("Function"),
	V8_TIER("Script"),
	V8_TIER("Eval"),
	{ OF_FUNCTION, "LazyCompile:", "^(LazyCompile:)", "JS:", BY_TIER, NOISE },
	{ OF_FUNCTION, "JS:", "^JS:[^/]*( (/.*|file:.*|[^ /][^ ]*)?:[0-9]+(:[0-9]+)?)$",
	  "", BY_TIER, MARK },

	/* Files whose names differ even within one run */
	{ OF_FILE, " (deleted)", "^( \\(deleted\\))$", "", BY_VERSION, NOISE },
	{ OF_FILE, "jitted-", "^(jitted-[0-9]+-[0-9]+\\.so)$", "[JIT]", BY_PROCESS, NOISE },

	/* Libraries and programs */
	{ OF_RELEASE, ".so.", "^\\.so((\\.[0-9][0-9a-z]*)+)$", "", BY_VERSION, NOISE },
	{ OF_RELEASE, "-", "^(-[0-9]+(\\.[0-9]+)*)\\.so$", "", BY_VERSION, NOISE },
	{ OF_RELEASE, "-", "^(-[0-9a-f]{8,16})(\\.so)?$", "", BY_HASH, NOISE },
	{ OF_RELEASE, "[JIT] tid ", "^\\[JIT]( tid [0-9]+)$", "", BY_PROCESS, NOISE },
	{ OF_RELEASE, "[kernel.vmlinux]", "^\\[kernel\\.(vmlinux)", "kallsyms", BY_VERSION, NOISE },
};
/* clang-format on */

/* Every name that a rule changes holds one of these, and most others hold none. */
#define MARKER_CHARACTERS ".@:[$/-("
/* No real name needs so many tries of one rule. It keeps the time linear for any other. */
#define MAX_TRIES 16

static const regex_t *rules__compiled(struct rules *rules, const struct name_rule *rule)
{
	regex_t **regex;

	rules->compiled = rules->compiled ?: xcalloc(ARRAY_SIZE(all_rules), sizeof(regex_t *));
	regex = &rules->compiled[rule - all_rules];
	if (!*regex) {
		*regex = xcalloc(1, sizeof(**regex));
		if (regcomp(*regex, rule->pattern, REG_EXTENDED))
			out_of_memory();
	}
	return *regex;
}

static void stem__cut(struct stem *stem, const struct name_rule *rule, size_t start, size_t end)
{
	AUTO_FREE char *text = stem->text;

	if (rule->meaning == MARK) {
		AUTO_FREE char *mark = stem->mark;

		stem->mark = xasprintf("%s%.*s", mark ?: "", (int)(end - start), text + start);
	}
	stem->text = xasprintf("%.*s%s%s", (int)start, text, rule->replacement, text + end);
	stem->is_part |= rule->meaning == PART;
	stem->reasons |= 1U << rule->reason;
}

static void rules__try(struct rules *rules, const struct name_rule *rule, struct stem *stem)
{
	const char *found = strstr(stem->text, rule->marker);

	for (int tries = 0; found && tries < MAX_TRIES; tries++) {
		size_t at = found - stem->text;
		regmatch_t groups[2];

		if (regexec(rules__compiled(rules, rule), found, ARRAY_SIZE(groups), groups, 0) ||
		    (!at && !groups[1].rm_so && !*rule->replacement))
			at++;
		else
			stem__cut(stem, rule, at + groups[1].rm_so, at + groups[1].rm_eo);
		found = strstr(stem->text + at, rule->marker);
	}
}

struct stem rules__apply(struct rules *rules, enum rule_subject subject, const char *name)
{
	struct stem stem = { .text = xstrdup(name) };

	if (strpbrk(name, MARKER_CHARACTERS))
		for (size_t i = 0; i < ARRAY_SIZE(all_rules); i++)
			if (all_rules[i].subject == subject)
				rules__try(rules, &all_rules[i], &stem);
	return stem;
}

void stem__exit(struct stem *stem)
{
	free(stem->text);
	free(stem->mark);
}

void rules__exit(struct rules *rules)
{
	for (size_t i = 0; rules->compiled && i < ARRAY_SIZE(all_rules); i++) {
		if (rules->compiled[i])
			regfree(rules->compiled[i]);
		free(rules->compiled[i]);
	}
	free(rules->compiled);
}
