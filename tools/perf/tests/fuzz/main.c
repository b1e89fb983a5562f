// SPDX-License-Identifier: GPL-2.0
/* libFuzzer's entry points. Run as: fuzzer --target=NAME [LIBFUZZER'S FLAGS] INPUTS... */
#include <locale.h>
#include <sanitizer/lsan_interface.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/fuzz/scratch.h"
#include "tests/fuzz/target.h"

#define TARGET_FLAG "--target="

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t limit, unsigned int seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t limit);

static const struct target *target;

/* On damaged input these leak by themselves. The test suite sees to it that we free their objects.
 */
// NOLINTNEXTLINE(bugprone-reserved-identifier)
const char *__lsan_default_suppressions(void)
{
	return "leak:libtraceevent\nleak:libelf\nleak:libdw\n";
}

/* Without a target, lists them. */
int LLVMFuzzerInitialize(const int *argc, char ***argv)
{
	const char *flag = *argc > 1 ? (*argv)[1] : "";

	for (size_t i = 0; i < nr_targets; i++)
		if (!starts_with(flag, TARGET_FLAG))
			puts(targets[i].name);
		else if (!strcmp(flag + strlen(TARGET_FLAG), targets[i].name))
			target = &targets[i];
	if (!target)
		exit(*flag ? EXIT_FAILURE : EXIT_SUCCESS);

	require(setlocale(LC_CTYPE, "C.UTF-8") && freopen("/dev/null", "r", stdin));
	scratch__make();
	return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	scratch__enter();
	target->feed(target, data, size);
	scratch__leave();
	return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t limit, unsigned int seed)
{
	enum { PIECE = 32, TRIES = 16 };
	size_t at = 0;

	if (!target->keeps_size || size <= PIECE)
		return LLVMFuzzerMutate(data, size, limit);

	/* Much of an ELF file is padding. */
	for (int i = 0; i < TRIES && (!i || !data[at + PIECE / 2]); i++)
		at = rand_r(&seed) % (size - PIECE);
	LLVMFuzzerMutate(data + at, PIECE, PIECE);
	return size;
}
