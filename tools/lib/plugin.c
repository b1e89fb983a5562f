// SPDX-License-Identifier: GPL-2.0
#include "lib/plugin.h"

#include <dlfcn.h>
#include <libgen.h>
#include <unistd.h>

#include "lib/alloc.h"

#define PROGRAM "/proc/self/exe"

/* Beside the program's own file, whatever link it was started by. Free the result. */
static char *plugin__find(const char *name, struct error *err)
{
	AUTO_FREE char *program = realpath(PROGRAM, NULL), *path = NULL;

	if (!program) {
		error__system(err, PROGRAM);
		return NULL;
	}
	path = xasprintf("%s/perfdelta-%s.so", dirname(program), name);
	if (!access(path, F_OK))
		return steal(path);
	error__printf(err,
		      "%s is missing: install the package perfdelta-%s, or copy it from the build",
		      path, name);
	return NULL;
}

void *plugin__load(const char *name, const char *symbol, struct error *err)
{
	AUTO_FREE char *path = plugin__find(name, err);
	void *plugin, *address;

	if (!path)
		return NULL;
	plugin = dlopen(path, RTLD_NOW);
	address = plugin ? dlsym(plugin, symbol) : NULL;
	if (!address)
		error__printf(err, "%s", dlerror());
	return address;
}
