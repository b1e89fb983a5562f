// SPDX-License-Identifier: GPL-2.0
#include "formats/refusals.h"

#define MAGIC(text) text, sizeof(text) - 1

#define GPERFTOOLS                                                                        \
	"a legacy gperftools profile, which has no names. Convert it with 'pprof -proto " \
	"PROGRAM FILE >profile.pb.gz'"
#define JITDUMP                                                                                 \
	"a jitdump, which names compiled code but has no samples. Give the perf.data that was " \
	"recorded with it, and keep the jitdump where it was written or beside that recording"
#define CPROFILE                                                                    \
	"a file of Python's cProfile. Convert it with 'pyprof2calltree -i FILE -o " \
	"callgrind.out', or record with 'py-spy record --format raw'"

static const struct refused_format {
	const char *magic;
	size_t size;
	const char *explanation;
} refused_formats[] = {
	/* The binary one starts with the words 0 and 3, of either size and byte order. */
	{ MAGIC("\0\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0"), GPERFTOOLS },
	{ MAGIC("\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\3"), GPERFTOOLS },
	{ MAGIC("\0\0\0\0\3\0\0\0"), GPERFTOOLS },
	{ MAGIC("\0\0\0\0\0\0\0\3"), GPERFTOOLS },
	{ MAGIC("heap profile: "), GPERFTOOLS },
	{ MAGIC("--- contention"), GPERFTOOLS },
	{ MAGIC("--- heapz"), GPERFTOOLS },
	{ MAGIC("--- threadz"), GPERFTOOLS },
	{ MAGIC("FLR\0"), "a Java Flight Recorder (JFR) file. Convert it with async-profiler's "
			  "'jfrconv --cpu -o collapsed FILE profile.folded'" },
	{ MAGIC("DTiJ\1\0\0\0"), JITDUMP },
	{ MAGIC("DTiJ\2\0\0\0"), JITDUMP },
	{ MAGIC("JiTD\0\0\0\1"), JITDUMP },
	/* Python's marshal: a dict whose first key has three parts. Bit 7 of a type may be set. */
	{ MAGIC("\xfb\xa9\3"), CPROFILE },
	{ MAGIC("\xfb)\3"), CPROFILE },
	{ MAGIC("{\xa9\3"), CPROFILE },
	{ MAGIC("{)\3"), CPROFILE },
	{ MAGIC("{(\3\0\0\0"), CPROFILE },
};

static const struct refused_format *refused_format__find(const struct window *window)
{
	for (size_t i = 0; i < ARRAY_SIZE(refused_formats); i++) {
		const struct refused_format *format = &refused_formats[i];

		if (window__available(window) >= format->size &&
		    !memcmp(window__data(window), format->magic, format->size))
			return format;
	}
	return NULL;
}

bool refused_format__probe(const struct window *window)
{
	return refused_format__find(window);
}

int refused_format__refuse(struct load_job *job, struct error *err)
{
	return error__set(err, -ENOTSUP, "%s: %s", job->input->path,
			  refused_format__find(&job->window)->explanation);
}
