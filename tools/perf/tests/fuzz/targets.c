// SPDX-License-Identifier: GPL-2.0
/* Most targets run whole commands, so that what a parser lets through is put to use as well. */
#include <elf.h>
#include <fcntl.h>
#include <unistd.h>

#include "builtin.h"
#include "symbol/jit/jit-map.h"
#include "symbol/jit/jitdump.h"
#include "symbol/kernel/kallsyms-copy.h"
#include "symbol/kernel/kallsyms.h"
#include "tests/fuzz/scratch.h"
#include "tests/fuzz/target.h"

/* The running kernel's list would take longer to read than a thousand inputs. */
#define KALLSYMS "ffffffff81000000 T _text\nffffffff81000100 T work\nffffffffc0100000 t f [mod]\n"

/* All but `run`, which would execute the input. */
static const struct command *const commands[] = {
	&diff_command, &report_command, &annotate_command, &script_command, &convert_command,
};

/* @words is cut at each @separator. */
static void run_words(char *words, const char *separator)
{
	VECTOR(char *) argv = { 0 };

	while (words)
		vector__push(&argv, strsep(&words, separator));
	vector__push(&argv, NULL);
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		if (!strcmp(argv.items[0], commands[i]->name))
			require(command__main(commands[i], (int)argv.len - 1, argv.items) <= 3);
	vector__exit(&argv);
}

static void target__run(const struct target *target, const char *line)
{
	AUTO_FREE char *words = xasprintf("%s --jobs=1 --kallsyms=kallsyms", line);

	scratch__write("kallsyms", KALLSYMS, strlen(KALLSYMS));
	run_words(words, " ");
}

static void target__run_one(const struct target *target, size_t size)
{
	size_t count = 1;

	while (target->commands[count])
		count++;
	target__run(target, target->commands[(size ^ size >> 3) % count]);
}

static void feed_file(const struct target *target, const uint8_t *data, size_t size)
{
	scratch__write(INPUT, data, size);
	target__run_one(target, size);
}

static void feed_pipe(const struct target *target, const uint8_t *data, size_t size)
{
	int ends[2];

	require(!pipe(ends) && fcntl(ends[1], F_SETPIPE_SZ, (int)size + 1) > 0);
	require(write(ends[1], data, size) == (ssize_t)size && dup2(ends[0], STDIN_FILENO) >= 0);
	close(ends[0]);
	close(ends[1]);
	target__run_one(target, size);
}

/* A recording, and after it the binary that it ran. */
static void feed_with_binary(const struct target *target, const uint8_t *data, size_t size)
{
	const uint8_t *binary = memmem(data, size, ELFMAG, SELFMAG) ?: data + size;

	scratch__write(INPUT, data, binary - data);
	scratch__write("binary", binary, data + size - binary);
	for (const char *const *line = target->commands; *line; line++)
		target__run(target, *line);
}

static void feed_config(const struct target *target, const uint8_t *data, size_t size)
{
	setenv("PERF_CONFIG", INPUT, true);
	unsetenv("PERF_BUILDID_DIR");
	feed_file(target, data, size);
}

/* A word to a line. No path may lead out of the folder, but --time needs its 10%/2. */
static void feed_options(const struct target *target, const uint8_t *data, size_t size)
{
	AUTO_FREE char *words = xstrndup((const char *)data, size);

	if (strstr(words, ".."))
		return;
	for (char *slash = words; (slash = strchr(slash, '/')); slash++)
		if (slash == words || slash[-1] != '%')
			return;
	scratch__reset();
	run_words(words, "\n");
}

/* Whatever the overlaps, each listed address has a symbol, and one that covers it. */
static void symtab__check(const struct symtab *symtab)
{
	vector__for_each(&symtab->entries, entry) {
		uint64_t last = entry->start + entry->size - 1;
		const struct symtab_entry *found = symtab__find(symtab, last);

		require(!entry->size || (found && last - found->start < found->size));
	}
}

static void feed_jit_map(const struct target *target, const uint8_t *data, size_t size)
{
	CLEANUP(lines__exit) struct lines lines = { 0 };
	CLEANUP(jit_map__exit) struct jit_map map = { 0 };
	struct error err;

	scratch__write(INPUT, data, size);
	require(!lines__open(&lines, INPUT, &err));
	jit_map__load(&map, &lines, &err);
	symtab__check(&map.symtab);
}

static void feed_jitdump(const struct target *target, const uint8_t *data, size_t size)
{
	CLEANUP(window__exit) struct window window = { 0 };
	CLEANUP(jitdump__exit) struct jitdump dump = { 0 };
	struct error err;

	scratch__write(INPUT, data, size);
	require(!window__open(&window, INPUT, &err));
	jitdump__load(&dump, &window, &err);
	vector__for_each(&dump.functions, function) {
		uint64_t last = function->offset + function->size - 1;
		const struct jit_line *line = jitdump__line(&dump, last);

		require(jitdump__function(&dump, last) == function && (!line || line->file));
	}
	free(jitdump__unambiguous(&dump).items);
}

static void feed_kallsyms(const struct target *target, const uint8_t *data, size_t size)
{
	CLEANUP(lines__exit) struct lines lines = { 0 };
	CLEANUP(kallsyms__exit) struct kallsyms list = { 0 };
	struct error err;

	scratch__write(INPUT, data, size);
	require(!lines__open(&lines, INPUT, &err));
	kallsyms__load(&list, &lines, &err);
	symtab__check(&list.kernel);
	vector__for_each(&list.modules, module)
		symtab__check(&module->symtab);

	SCOPED(kallsyms_copy) copy = kallsyms_copy__open(INPUT);

	kallsyms_copy__anchor(copy, "_text");
	vector__for_each(&list.kernel.entries, entry)
		kallsyms_copy__find(copy, entry->start);
}

#define COMMANDS(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* What can be done with one input of any format. */
#define ANY_PROFILE(path)                                                               \
	"report -i " path " -s comm,dso,symbol -g", "report -i " path " --format=html", \
		"report -i " path " -s pid,cpu,srcline --no-children --format=json",    \
		"script -i " path, "convert " path " -o - --format=pprof",              \
		"convert " path " -o - --format=folded"
/* A file can be its own baseline. */
#define ANY_FILE                                                                      \
	ANY_PROFILE(INPUT), "diff input input --children -g -c ratio",                \
		"diff input input --vs input input --fail-above=5 --format=markdown", \
		"diff input input --format=svg"
#define ANY_RECORDING(path)                                           \
	"report -i " path " -D", "report -i " path " --time=10%-90%", \
		"script -i " path " -F +addr,+cpu,+pid,+symoff"
#define BINARY " -i input --symfs=. --symbol-path=binary --trust-binaries"

const struct target targets[] = {
	{ "perf-file", feed_file,
	  COMMANDS(ANY_FILE, ANY_RECORDING(INPUT), "diff input input --stream",
		   "diff input input -c cycles --cycles-hist"),
	  false },
	{ "perf-pipe", feed_pipe, COMMANDS(ANY_PROFILE("-"), ANY_RECORDING("-")), false },
	{ "folded", feed_file, COMMANDS(ANY_FILE, "diff input"), false },
	{ "pprof", feed_file, COMMANDS(ANY_FILE), false },
	{ "perf-script", feed_file, COMMANDS(ANY_FILE, "report -i input --inline --time=1,9"),
	  false },
	{ "cpuprofile", feed_file, COMMANDS(ANY_FILE), false },
	{ "speedscope", feed_file, COMMANDS(ANY_FILE), false },
	{ "callgrind", feed_file, COMMANDS(ANY_FILE, "diff input input --children"), false },
	{ "bpftrace", feed_file, COMMANDS(ANY_FILE), false },
	{ "jit-map", feed_jit_map, NULL, false },
	{ "jitdump", feed_jitdump, NULL, false },
	{ "kallsyms", feed_kallsyms, NULL, false },
	{ "list", feed_file,
	  COMMANDS("diff -S file://input", "diff -d file://input", "diff --rename=file://input"),
	  false },
	{ "config", feed_config, COMMANDS("diff"), false },
	{ "options", feed_options, NULL, false },
	{ "unwind", feed_with_binary, COMMANDS("report --format=folded" BINARY), true },
	{ "elf", feed_with_binary, COMMANDS("report -s symbol,srcline --inline" BINARY), true },
};

const size_t nr_targets = ARRAY_SIZE(targets);
