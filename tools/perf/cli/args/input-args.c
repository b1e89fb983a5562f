// SPDX-License-Identifier: GPL-2.0
#include "cli/args/input-args.h"

#include <unistd.h>

#include "session/limits.h"

static const char *const count_words[] = { "auto", "1", "2", NULL };

static const struct option_def options[] = {
	OPT_STRING(0, "time", "SPANS", struct input_args, time,
		   "only these times: 10%/2, 0%-10%, START,STOP:..."),
	OPT_LIST(0, "cpu", "CPUS", struct input_args, cpus, "only these CPUs, such as 0,2-5"),
	OPT_LIST(0, "pid", "PIDS", struct input_args, pids, "only these processes"),
	OPT_LIST(0, "tid", "TIDS", struct input_args, tids, "only these threads"),
	OPT_STRING(0, "event", "NAME", struct input_args, load.event, "only this event"),
	OPT_CHOICE(0, "counts", "N", struct input_args, load.counts, count_words,
		   "how many counts end a line of folded stacks"),
	OPT_FLAG('f', "force", struct input_args, load.force,
		 "read files that belong to someone else"),
	OPT_FLAG('D', "dump-raw-trace", struct input_args, dump, "print a line for each record"),
	OPT_NUMBER(0, "jobs", "N", struct input_args, load.nr_threads,
		   "threads to use (default: one per processor)"),
};

const struct option_group input_options = OPTION_GROUP("Input", options);

static int start_side(void *field, const struct option_use *use, struct error *err)
{
	struct input_args *args = field;

	if (use->negated)
		args->side_starts.len = 0;
	else
		vector__push(&args->side_starts, args->paths.len);
	return 0;
}

static const struct option_def vs_option[] = {
	OPT_CALLBACK(0, "vs", NULL, start_side, "the files before it are runs of one side"),
};

const struct option_group side_options = OPTION_GROUP("Comparison", vs_option);

unsigned int input_args__side(const struct input_args *args, size_t index)
{
	unsigned int side = 0;

	vector__for_each(&args->side_starts, start)
		side += *start <= index;
	return args->side_starts.len ? side : index;
}

unsigned int *input_args__sides(const struct input_args *args, size_t count)
{
	unsigned int *sides = xcalloc(count, sizeof(*sides));

	for (size_t i = 0; i < count; i++)
		sides[i] = input_args__side(args, i);
	return sides;
}

size_t input_args__nr_sides(const struct input_args *args)
{
	return args->side_starts.len ? args->side_starts.len + 1 : args->paths.len;
}

int input_args__check(const struct input_args *args, struct error *err)
{
	size_t nr_stdin = 0, previous = 0;

	if (args->paths.len > MAX_COMPARED_INPUTS && !args->are_summed)
		return error__set(err, -E2BIG,
				  "%zu inputs are more than the %d that can be compared; "
				  "'perfdelta convert' sums any number into one",
				  args->paths.len, MAX_COMPARED_INPUTS);
	vector__for_each(&args->side_starts, start) {
		if (*start == previous || *start >= args->paths.len)
			return error__set(err, -EINVAL,
					  "--vs needs files on both sides: OLD... --vs NEW...");
		previous = *start;
	}
	vector__for_each(&args->paths, path)
		nr_stdin += !strcmp(*path, "-");
	if (nr_stdin > 1)
		return error__set(err, -EINVAL, "standard input (-) can be read only once");
	if (nr_stdin && isatty(STDIN_FILENO))
		return error__set(err, -EINVAL,
				  "standard input (-) is a terminal; pipe a recording into it");
	return 0;
}

static int parse_lists(struct ranges *ranges, const char *option, const struct strlist *lists,
		       struct error *err)
{
	int ret = 0;

	for (size_t i = 0; !ret && i < lists->len; i++)
		ret = ranges__parse(ranges, option, lists->items[i], err);
	return ret;
}

int input_args__describe(const struct input_args *args, size_t index, struct load_input *input,
			 struct error *err)
{
	struct sample_filter *filter = &input->filter;
	int ret = parse_lists(&filter->cpus, "--cpu", &args->cpus, err);

	ret = ret ?: parse_lists(&filter->pids, "--pid", &args->pids, err);
	ret = ret ?: parse_lists(&filter->tids, "--tid", &args->tids, err);
	input->path = args->paths.items[index];
	input->fd = args->fds ? args->fds[index] : 0;
	if (ret || !args->time)
		return ret;
	return sample_filter__parse_time(filter, args->time, index, args->paths.len, err);
}

void input_args__exit(struct input_args *args)
{
	strlist__exit(&args->paths);
	vector__exit(&args->side_starts);
	strlist__exit(&args->cpus);
	strlist__exit(&args->pids);
	strlist__exit(&args->tids);
}
