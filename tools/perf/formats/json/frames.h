/* SPDX-License-Identifier: GPL-2.0 */
/* What the JSON formats share: functions in source files, and trees of their calls. */
#pragma once

#include "formats/job.h"
#include "profile/builder.h"

/* Text is an id in the profile's strings. Lines and columns start at 1, and 0 is unknown. */
struct json_frame {
	uint32_t name, file, line, column;
};

/* Starts a profile that has names, and none of the other things that a recording has. */
void builder__init_json(struct builder *builder, struct load_job *job);
/* The path that a file: URL stands for, or else the text as it is. */
uint32_t builder__script(struct builder *builder, const char *url);
/*
 * The function of @frame. With a column, the frame's position is where the function starts, and
 * becomes part of its name, as in "parse (/srv/app.js:12:15)": nothing else tells JavaScript's
 * namesakes and anonymous functions apart.
 */
uint32_t builder__json_function(struct builder *builder, const struct json_frame *frame);
/* The frame for a @line of @function. Lines are kept only if the @job needs them. */
uint32_t builder__line_frame(struct builder *builder, const struct load_job *job, uint32_t function,
			     uint32_t line);

/*
 * A tree lists each call once, but a profile lists the whole stack of each node that has samples.
 * This is how many frames those stacks may have in all, so that they cannot outgrow the file.
 */
static inline uint64_t load_job__frame_limit(const struct load_job *job)
{
	return (16 << 20) + 2 * (uint64_t)job->window.stat.st_size;
}

#define TOO_MANY_FRAMES \
	"its stacks have more than 2^24 frames in all, far more than a real file of its size has"
#define TOO_DEEP "a stack has more than 65536 frames"
