// SPDX-License-Identifier: GPL-2.0
#include "lib/plugin.h"

#include <dlfcn.h>
#include <libgen.h>
#include <unistd.h>

#include "lib/alloc.h"

#define PROGRAM "/proc/self/exe"

/* Free the result. */
static char *plugin__find(const char *name, struct error *err)
{
	static const char *const places[] = { "", "/../lib/perfdelta" };
	AUTO_FREE char *program = realpath(PROGRAM, NULL);
	const char *folder;

	if (!program) {
		error__system(err, PROGRAM);
		return NULL;
	}
	folder = dirname(program);
	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		AUTO_FREE char *path = xasprintf("%s%s/perfdelta-%s.so", folder, places[i], name);

		if (!access(path, F_OK))
			return steal(path);
	}
	error__printf(err, "perfdelta-%s.so is missing: copy it from the build to %s or %s%s", name,
		      folder, folder, places[1]);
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
