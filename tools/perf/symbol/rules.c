// SPDX-License-Identifier: GPL-2.0
#include "symbol/rules.h"

static const char *const reason_words[NR_REASONS] = {
	[BY_RENAME] = "--rename",
	[BY_CLONE] = "clone suffix",
	[BY_HASH] = "hash or counter",
	[BY_TIER] = "JIT tier or position",
	[BY_VERSION] = "version",
	[BY_SYMBOLS] = "shared symbols",
	[BY_PROCESS] = "JIT process",
	[BY_ORDER] = "order of appearance",
	[BY_NAME] = "unique name",
	[BY_CODE] = "same code",
	[BY_LOCATION] = "line, offset or folder",
	[BY_THREAD] = "thread id",
	[BY_PROCESSOR] = "processor variant",
};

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
	const char *last; /* If set, the name must end in one of these characters. */
	const char *whole,
		*unless; /* If set, patterns that the whole name must, or must not, match. */
	uint16_t file, line, column; /* The groups of `pattern` that hold these, or 0. */
	bool has_class; /* The first group of `whole` is a class. */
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

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"
/* A path has no colon, but for that of a Windows drive. It is two groups. */
#define PATH "(([A-Za-z]:)?[^:()]+)"
/* A package and a class, which are two groups, then any inner class, and a method. */
#define JVM_METHOD "^(([a-z0-9_]+[/.])*[A-Z][A-Za-z0-9_]*)(\\$[^ :]*)?\\.[A-Za-z0-9_$<>]+"
#define GLIBC_STRING_FUNCTION                                                                       \
	"(w?mem(r?chr|cmp|cmpeq|p?cpy|move|set)|rawmemchr|bzero|stpn?cpy|(str|wcs)(n?casecmp(_l)?|" \
	"n?cat|r?chr|chrnul|n?cmp|n?cpy|c?spn|n?len|pbrk|str))(_chk)?"
#define GLIBC_MATH_FUNCTION                                                                    \
	"(ieee754_)?(a?(sin|cos|tan)h?|atan2|sincos|exp(2|10|m1)?|log(2|10|1p)?|pow|fma|ceil|" \
	"floor|rint|nearbyint|trunc|roundeven)f?"
#define PROCESSOR                                                                                  \
	"(s?sse[0-9]|avx|evex|erms|fma|ia32|generic|a(dv)?simd|(no)?simd|sve|mops|a64fx|thunderx|" \
	"falkor|kunpeng|emag|oryon|zva|power[0-9]|ppc)[a-z0-9_]*"

/* Most rules need none of the members after `meaning`. */
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

/* clang-format off */
static const struct name_rule all_rules[] = {
	/* bpftrace, perf script and the kernel: read+52, read+0x34/0x90. Not libc.so.6+0x34. */
	{ OF_FUNCTION, "+", "^(\\+(0x[0-9a-f]+|[0-9]+)(/0x[0-9a-f]+)?)$", "", BY_LOCATION, NOISE,
	  .last = HEX_DIGITS, .unless = "^RegExp|(\\.so[.0-9]*|\\.dll|\\.exe|]|\\$\\$Lambda[$0-9]*)\\+" },
	/* JavaScript: parse (/srv/app.js:12:15) */
	{ OF_FUNCTION, " (", "^( \\((.+):([1-9][0-9]*):([1-9][0-9]*)\\))$", "", BY_LOCATION, NOISE,
	  .last = ")", .file = 2, .line = 3, .column = 4 },
	/* py-spy: parse (app/job.py:12), and without the line under --nolineno */
	{ OF_FUNCTION, " (", "^( \\(" PATH ":([0-9]+)\\))$", "", BY_LOCATION, NOISE,
	  .last = ")", .file = 2, .line = 4 },
	{ OF_FUNCTION, " (", "^( \\((([A-Za-z]:)?[^:()]+\\.(pyx?|rb)|<[a-z][^:()]*>)\\))$", "",
	  BY_LOCATION, NOISE, .last = ")", .file = 2 },
	/* python -X perf: py::parse:/srv/app/job.py */
	{ OF_FUNCTION, "py::", "^py::[^:]+(:([^:]+))$", "", BY_LOCATION, NOISE,
	  .whole = "^py::", .file = 2 },
	/* rbspy: parse - /srv/job.rb:12. Ruby's JITs: [JIT] parse@/srv/job.rb:12 */
	{ OF_FUNCTION, " - ", "^( - (\\(unknown\\)|<internal:[^>]*>|[^:]+):([0-9]+))$", "",
	  BY_LOCATION, NOISE, .last = DIGITS, .file = 2, .line = 3 },
	{ OF_FUNCTION, " - ", "^( - ([^:]+\\.rb))$", "", BY_LOCATION, NOISE,
	  .last = "b", .file = 2 },
	{ OF_FUNCTION, "@", "^(@(<internal:[^>]*>|[^:@]+\\.[a-z]+):([0-9]+))$", "",
	  BY_LOCATION, NOISE, .last = DIGITS, .file = 2, .line = 3 },
	/* async-profiler's --bci and --lines: app/Job.parse@7, app/Job.parse:12 */
	{ OF_FUNCTION, "@", "^(@[0-9]+)$", "", BY_LOCATION, NOISE,
	  .last = DIGITS, .whole = JVM_METHOD "(:[0-9]+)?@" },
	{ OF_FUNCTION, ":", "^(:([0-9]+))$", "", BY_LOCATION, NOISE,
	  .last = DIGITS, .whole = JVM_METHOD ":[0-9]+$", .has_class = true, .line = 2 },
	/* Threads and processes as frames. async-profiler: [main tid=41], [tid=41] */
	{ OF_FUNCTION, " tid=", "^( tid=[0-9]+)]$", "", BY_THREAD, NOISE, .last = "]" },
	{ OF_FUNCTION, "[tid=", "^\\[tid(=[0-9]+)]$", "", BY_THREAD, NOISE, .last = "]" },
	/* py-spy: thread (41): MainThread, process 41:"python job.py" */
	{ OF_FUNCTION, "thread (", "^thread( \\((0x[0-9A-Fa-f]+|[0-9]+)\\))(:|$)", "",
	  BY_THREAD, NOISE },
	{ OF_FUNCTION, "process ", "^process( [0-9]+):\"", "", BY_THREAD, NOISE },
	/* stackcollapse-perf.pl --tid: java-41/43 */
	{ OF_FUNCTION, "-", "^(-([0-9]+|\\?)/[0-9]+)$", "", BY_THREAD, NOISE, .last = DIGITS },
	/* .NET: void [App] App.Job::Parse(string)[OptimizedTier1] */
	{ OF_FUNCTION, ")[", "^\\)(\\[(PreJIT|ReadyToRun|(MinOpt|Quick)Jitted|Optimized|"
			     "InstrumentedTier|Tier[01])[A-Za-z0-9]*])$", "", BY_TIER, NOISE,
	  .last = "]" },
	/* Go's assembly functions, and the wrappers between its two calling conventions */
	SUFFIX("abi0", "", PART),
	SUFFIX("abiinternal", "", PART),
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
	/* Its WebAssembly: JS:parse-12-liftoff, where 12 is the function's index */
	{ OF_FUNCTION, "-", "^(-[0-9]+-(liftoff|turbofan))$", "", BY_TIER, NOISE, .last = "fn" },

	/* glibc picks one for the processor: __memmove_evex_unaligned_erms, __sin_fma */
	{ OF_VARIANT, "_", "^(_" PROCESSOR ")$", "", BY_PROCESSOR, PART,
	  .whole = "^__(" GLIBC_STRING_FUNCTION "|" GLIBC_MATH_FUNCTION ")_" PROCESSOR "$" },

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

/* Variants aside, every name that a rule changes holds one of these, and most others hold none. */
#define MARKER_CHARACTERS ".@:[$/-(+"
/* No real name needs so many tries of one rule. It keeps the time linear for any other. */
#define MAX_TRIES 16

#define MAX_GROUPS 5

enum pattern_kind { PATTERN, WHOLE, UNLESS, NR_PATTERN_KINDS };

#define NR_PATTERNS (NR_PATTERN_KINDS * ARRAY_SIZE(all_rules))

/* Fills @groups, unless that is NULL. */
static bool rules__match(struct rules *rules, const struct name_rule *rule, enum pattern_kind kind,
			 const char *text, regmatch_t *groups)
{
	const char *const patterns[] = { rule->pattern, rule->whole, rule->unless };
	regex_t **regex;

	rules->compiled = rules->compiled ?: xcalloc(NR_PATTERNS, sizeof(regex_t *));
	regex = &rules->compiled[(rule - all_rules) * NR_PATTERN_KINDS + kind];
	if (!*regex) {
		*regex = xcalloc(1, sizeof(**regex));
		if (regcomp(*regex, patterns[kind], REG_EXTENDED))
			out_of_memory();
	}
	return !regexec(*regex, text, groups ? MAX_GROUPS : 0, groups, 0);
}

static bool rules__admit(struct rules *rules, const struct name_rule *rule, const char *name)
{
	return (!rule->last || strchr(rule->last, name[strlen(name) - 1])) &&
	       (!rule->whole || rules__match(rules, rule, WHOLE, name, NULL)) &&
	       (!rule->unless || !rules__match(rules, rule, UNLESS, name, NULL));
}

static char *group__text(regmatch_t group, const char *text)
{
	return xstrndup(text + group.rm_so, group.rm_eo - group.rm_so);
}

static uint32_t group__number(regmatch_t group, const char *text)
{
	return min(strtoul(text + group.rm_so, NULL, 10), (unsigned long)INT32_MAX);
}

/* @groups are those of the rule's pattern, which matched at @found. */
static void rules__take_location(struct rules *rules, const struct name_rule *rule,
				 struct stem *stem, const char *found, const regmatch_t *groups)
{
	regmatch_t whole[MAX_GROUPS];

	if (stem->file || stem->class)
		return;
	if (rule->file)
		stem->file = group__text(groups[rule->file], found);
	if (rule->has_class && rules__match(rules, rule, WHOLE, stem->text, whole))
		stem->class = group__text(whole[1], stem->text);
	if (rule->line)
		stem->line = group__number(groups[rule->line], found);
	if (rule->column)
		stem->column = group__number(groups[rule->column], found);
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

	if (!found || !rules__admit(rules, rule, stem->text))
		return;
	for (int tries = 0; found && tries < MAX_TRIES; tries++) {
		size_t at = found - stem->text;
		regmatch_t groups[MAX_GROUPS];

		if (!rules__match(rules, rule, PATTERN, found, groups) ||
		    (!at && !groups[1].rm_so && !*rule->replacement)) {
			at++;
		} else {
			rules__take_location(rules, rule, stem, found, groups);
			stem__cut(stem, rule, at + groups[1].rm_so, at + groups[1].rm_eo);
			/* A name has only one end. */
			if (rule->last)
				return;
		}
		found = strstr(stem->text + at, rule->marker);
	}
}

struct stem rules__apply(struct rules *rules, enum rule_subject subject, const char *name)
{
	struct stem stem = { .text = xstrdup(name) };

	if (subject == OF_VARIANT ? starts_with(name, "__") : !!strpbrk(name, MARKER_CHARACTERS))
		for (size_t i = 0; i < ARRAY_SIZE(all_rules); i++)
			if (all_rules[i].subject == subject)
				rules__try(rules, &all_rules[i], &stem);
	return stem;
}

void stem__exit(struct stem *stem)
{
	free(stem->text);
	free(stem->mark);
	free(stem->file);
	free(stem->class);
}

void rules__exit(struct rules *rules)
{
	for (size_t i = 0; rules->compiled && i < NR_PATTERNS; i++) {
		if (rules->compiled[i])
			regfree(rules->compiled[i]);
		free(rules->compiled[i]);
	}
	free(rules->compiled);
}
