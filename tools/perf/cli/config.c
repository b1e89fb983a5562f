// SPDX-License-Identifier: GPL-2.0
#include "cli/config.h"

#include <ctype.h>
#include <unistd.h>

#include "lib/lines.h"

#define SYSTEM_CONFIG "/etc/perfconfig"

struct config {
	const struct options *options;
	void *target;
	struct strlist *values;
	const char *buildid_dir;
};

static char *trim(char *text)
{
	size_t len = strlen(text);

	while (len && isspace((unsigned char)text[len - 1]))
		text[--len] = '\0';
	return text + strspn(text, " \t");
}

/* Takes out, in place, the line's comment and its quotes and backslashes. */
static char *unquote(char *line)
{
	bool quoted = false;
	char *to = line;

	for (const char *from = line; *from && (quoted || !strchr("#;", *from)); from++) {
		if (*from == '"')
			quoted = !quoted;
		else
			*to++ = *from == '\\' && from[1] ? *++from : *from;
	}
	*to = '\0';
	return line;
}

static int config__set(struct config *config, const char *section, char *line, struct error *err)
{
	AUTO_FREE char *key = xasprintf("%s.%s", section, trim(strsep(&line, "=")));

	/* A key on its own is a flag that is on. */
	strlist__add(config->values, line ? trim(line) : "true");
	if (!strcasecmp(key, "buildid.dir"))
		config->buildid_dir = *vector__last(config->values);
	return options__configure(config->options, key, *vector__last(config->values),
				  config->target, err);
}

/* A setting that we do not know may be one of perf's, so it is no error. */
static int config__read(struct config *config, const char *path, struct error *err)
{
	CLEANUP(lines__exit) struct lines lines = { 0 };
	AUTO_FREE char *section = NULL;
	struct error cause;
	char *line;
	int ret;

	if (access(path, R_OK))
		return 0;
	ret = lines__open(&lines, path, err);
	if (ret)
		return ret;
	while ((line = lines__next(&lines))) {
		if (*unquote(line) == '[') {
			free(section);
			section = xstrdup(trim(strsep(&line, "]") + 1));
		}
		ret = section && line && *line ? config__set(config, section, line, &cause) : 0;
		if (ret)
			return error__set(err, ret, "%s: line %zu: %s", path, lines.number,
					  cause.message);
	}
	return lines__check(&lines, err);
}

int perf_config__apply(const struct options *options, void *target, struct strlist *values,
		       struct error *err)
{
	struct config config = { .options = options, .target = target, .values = values };
	const char *only = getenv("PERF_CONFIG"), *home = getenv("HOME");
	AUTO_FREE char *personal = home ? xasprintf("%s/.perfconfig", home) : NULL;
	int ret = config__read(&config, only ?: SYSTEM_CONFIG, err);

	if (!ret && !only && personal)
		ret = config__read(&config, personal, err);
	/*
	 * Handed down as perf hands it to "perf delta". It only moves the cache's usual place, so
	 * unlike --buildid-dir it yields to --symfs.
	 */
	if (config.buildid_dir)
		setenv("PERF_BUILDID_DIR", config.buildid_dir, false);
	return ret;
}
