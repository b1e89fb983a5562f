// SPDX-License-Identifier: GPL-2.0
#include "formats/json/frames.h"

#include <ctype.h>

#include "symbol/rules.h"

void builder__init_json(struct builder *builder, struct load_job *job)
{
	struct profile *profile = load_job__add_profile(job);

	builder__init(builder, profile);
	profile->is_named = true;
	profile->lacks_addresses = true;
	profile->lacks = NEED_DSO | NEED_COMM | NEED_THREAD | NEED_CPU | NEED_LINE | LACKS_LEVELS |
			 LACKS_EXCLUSIONS;
}

uint32_t builder__script(struct builder *builder, const char *url)
{
	/* Such a URL is the whole text of its script. */
	if (starts_with(url, "data:"))
		return pool__printf(&builder->profile->strings, "<data %08x>",
				    hash_bytes(url, strlen(url)));
	if (!starts_with(url, "file:///"))
		return builder__string(builder, url);

	AUTO_FREE char *path = xstrdup(url);
	char *end = path;

	for (const char *at = url + strlen("file://"); *at; at++) {
		if (*at == '%' && isxdigit((unsigned char)at[1]) &&
		    isxdigit((unsigned char)at[2])) {
			*end++ = (char)strtoul((char[]){ at[1], at[2], '\0' }, NULL, 16);
			at += 2;
		} else {
			*end++ = *at;
		}
	}
	*end = '\0';
	return builder__string(builder, path);
}

uint32_t builder__json_function(struct builder *builder, const struct json_frame *frame)
{
	struct profile *profile = builder->profile;
	const char *name = frame->name ? profile__string(profile, frame->name) : ANONYMOUS_NAME;
	struct function function = { .file = frame->file };

	if (frame->line && frame->column) {
		/* V8 has this word for code that came from eval(). */
		const char *file =
			frame->file ? profile__string(profile, frame->file) : "<anonymous>";

		function.key.name = pool__printf(&profile->strings, "%s (%s:%u:%u)", name, file,
						 frame->line, frame->column);
		function.file = builder__string(builder, file);
		function.first_line = frame->line;
	} else {
		function.key.name = builder__string(builder, name);
		function.key.unit = frame->file;
	}
	if (function.file)
		profile->lacks &= ~NEED_LINE;
	return builder__function(builder, &function);
}

uint32_t builder__line_frame(struct builder *builder, const struct load_job *job, uint32_t function,
			     uint32_t line)
{
	struct profile *profile = builder->profile;
	struct source_location location = { function, profile->functions.items[function].file,
					    line };
	struct frame frame = { .key = { .offset = function, .level = '.' }, .function = function };

	if (location.file && job->opts->needs & (NEED_LINE | NEED_INLINE))
		frame.source_locations =
			pool__add(&profile->source_locations, &location, sizeof(location));
	return builder__frame(builder, &frame);
}
