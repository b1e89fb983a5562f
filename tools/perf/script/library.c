// SPDX-License-Identifier: GPL-2.0
#include "script/library.h"

#include <dirent.h>
#include <dlfcn.h>
#include <libgen.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/lines.h"
#include "lib/plugin.h"
#include "lib/text.h"

#define SUFFIX ".pl"
#define DESCRIPTION "# description:"

struct library {
	script_engine_fn *engine;
	char *home, *folder;
};

static void library__exit(struct library *library)
{
	free(library->home);
	free(library->folder);
}

static int library__open(struct library *library, struct error *err)
{
	Dl_info plugin;

#ifdef HAVE_LIBPERL
	library->engine = plugin__load("perl", "perl__run", err);
#else
	error__printf(err, "Perl scripts are not in this build: make it again with libperl");
#endif
	if (!library->engine)
		return -ENOSYS;
	/* XS modules, such as POSIX, do not link libperl: they expect its names to be global. */
	if (!dladdr(library->engine, &plugin) ||
	    !dlopen(plugin.dli_fname, RTLD_NOW | RTLD_NOLOAD | RTLD_GLOBAL))
		return error__set(err, -ENOSYS, "cannot share libperl with Perl's modules");
	library->home = dirname(xstrdup(plugin.dli_fname));
	library->folder = xasprintf("%s/" SCRIPTS_FOLDER, library->home);
	return 0;
}

static void print_script(const char *folder, const char *file, FILE *out)
{
	AUTO_FREE char *path = xasprintf("%s/%s", folder, file);
	AUTO_FREE char *name = xstrndup(file, strlen(file) - strlen(SUFFIX));
	CLEANUP(lines__exit) struct lines lines = { 0 };
	const char *line, *description = "(no description)";
	struct error ignored;

	if (lines__open(&lines, path, &ignored))
		return;
	while ((line = lines__next(&lines)) && *line == '#')
		if (!strncasecmp(line, DESCRIPTION, strlen(DESCRIPTION))) {
			description = line + strlen(DESCRIPTION);
			break;
		}
	text__fputs(name, out);
	text__pad(max(18 - (int)text__width(name), 2), out);
	text__fputs(description + strspn(description, " \t"), out);
	fputc('\n', out);
}

int scripts__list(FILE *out, struct error *err)
{
	CLEANUP(library__exit) struct library library = { 0 };
	AUTO_FREE struct dirent **entries = NULL;
	int ret = library__open(&library, err);

	if (ret)
		return ret;

	int count = scandir(library.folder, &entries, NULL, alphasort);

	if (count < 0)
		return error__system(err, library.folder);
	for (int i = 0; i < count; i++) {
		if (ends_with(entries[i]->d_name, SUFFIX))
			print_script(library.folder, entries[i]->d_name, out);
		free(entries[i]);
	}
	return 0;
}

static bool is_file(const char *path)
{
	struct stat status;

	return !stat(path, &status) && !S_ISDIR(status.st_mode);
}

/* Free the result. A name without a dot is an installed script first, whatever lies about here. */
static char *library__find(const struct library *library, const char *name, struct error *err)
{
	AUTO_FREE char *installed =
		xasprintf("%s/%s%s", library->folder, name, ends_with(name, SUFFIX) ? "" : SUFFIX);
	bool is_installed = !strchr(name, '/') && is_file(installed);

	if (is_installed && (!strchr(name, '.') || !is_file(name)))
		return steal(installed);
	if (is_file(name))
		return xstrdup(name);
	error__printf(err, "%s: no such script; 'perfdelta script --list' shows those installed",
		      name);
	return NULL;
}

int scripts__run(const char *name, const struct strlist *arguments, struct script_source source,
		 struct error *err)
{
	CLEANUP(library__exit) struct library library = { 0 };

	/* perf lets the language be named. */
	if (!strncasecmp(name, "perl:", strlen("perl:")) || starts_with(name, "pl:"))
		name = strchr(name, ':') + 1;
	else if (ends_with(name, ".py"))
		return error__set(err, -EINVAL, "%s: only Perl scripts can be run", name);

	int ret = library__open(&library, err);

	if (ret)
		return ret;

	AUTO_FREE char *path = library__find(&library, name, err);

	if (!path)
		return -ENOENT;
	return library.engine(&(struct script_job){ path, arguments, library.home, source }, err);
}
