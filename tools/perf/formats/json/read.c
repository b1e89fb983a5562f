// SPDX-License-Identifier: GPL-2.0
/* Tells one JSON format from another by the first key that only one of them has. */
#include "formats/json/read.h"

#include "formats/json/speedscope.h"
#include "formats/json/v8.h"
#include "formats/json/walk.h"
#include "session/limits.h"

enum part {
	TOP = JSON_FILE + 1,
	NODES,
	NODE,
	HEAD,
	SHARED,
	META,
	TRACE_EVENTS,
	TRACE_EVENT,
	/* Each of the rest gives the format away. */
	OF_V8,
	OF_SPEEDSCOPE,
	OF_FIREFOX,
	OF_CHROME_TRACE,
};

static const struct json_rule rules[] = {
	{ JSON_FILE, NULL, JSON_OBJECT, TOP },
	{ TOP, "profile", JSON_OBJECT, TOP },
	{ TOP, "nodes", JSON_ARRAY, NODES },
	{ NODES, NULL, JSON_OBJECT, NODE },
	{ NODE, "callFrame", JSON_OBJECT, OF_V8 },
	{ TOP, "head", JSON_OBJECT, HEAD },
	{ HEAD, "functionName", JSON_STRING, OF_V8 },
	{ HEAD, "hitCount", JSON_NUMBER, OF_V8 },
	{ TOP, "timeDeltas", JSON_ARRAY, OF_V8 },
	{ TOP, "shared", JSON_OBJECT, SHARED },
	{ SHARED, "frames", JSON_ARRAY, OF_SPEEDSCOPE },
	{ TOP, "meta", JSON_OBJECT, META },
	{ META, "interval", JSON_NUMBER, OF_FIREFOX },
	{ META, "preprocessedProfileVersion", JSON_NUMBER, OF_FIREFOX },
	{ TOP, "traceEvents", JSON_ARRAY, OF_CHROME_TRACE },
	{ JSON_FILE, NULL, JSON_ARRAY, TRACE_EVENTS },
	{ TRACE_EVENTS, NULL, JSON_OBJECT, TRACE_EVENT },
	{ TRACE_EVENT, "ph", JSON_STRING, OF_CHROME_TRACE },
};

static const char *stop_at_format(void *found, int part, const struct json_value *value)
{
	if (part < OF_V8)
		return NULL;
	*(int *)found = part;
	return "its format is known";
}

bool json_profile__probe(const struct window *window)
{
	return window__holds_json(window);
}

int json_profile__read(struct load_job *job, struct error *err)
{
	static const struct json_format any = { NULL, rules, ARRAY_SIZE(rules), stop_at_format,
						NULL };
	const char *path = job->input->path;
	int found = 0, failure;

	if (job->window.stat.st_size > MAX_PROFILE_SIZE)
		return error__set(err, -EFBIG,
				  "%s: it is JSON, and larger than the limit of %d MiB", path,
				  MAX_PROFILE_SIZE >> 20);
	failure = json_format__walk(&any, &found, job, err);
	switch (found) {
	case OF_V8:
		return v8_profile__read(job, err);
	case OF_SPEEDSCOPE:
		return speedscope__read(job, err);
	case OF_FIREFOX:
		return error__set(
			err, -ENOTSUP,
			"%s: a Firefox Profiler or samply profile, which perfdelta does not read. "
			"Record with 'perf record -g' instead; 'samply import perf.data' shows "
			"that recording too",
			path);
	case OF_CHROME_TRACE:
		return error__set(
			err, -ENOTSUP,
			"%s: a Chrome trace, which perfdelta does not read. Open it in speedscope "
			"and export it from there, or record a .cpuprofile, as with "
			"'node --cpu-prof'",
			path);
	default:
		return failure ?: error__unknown_format(err, path);
	}
}
