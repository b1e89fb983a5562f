// SPDX-License-Identifier: GPL-2.0
#include "symbol/debuginfod.h"

#include <dlfcn.h>
#include <elfutils/debuginfod.h>
#include <stdlib.h>
#include <unistd.h>

/* Linking the library would load curl and a TLS stack at each start, for longer than a small diff.
 */
#define FUNCTION(library, name) ((typeof(&(name)))dlsym(library, #name))

char *debuginfod__fetch(enum debuginfod_file file, const struct build_id *id)
{
	const char *urls = getenv(DEBUGINFOD_URLS_ENV_VAR);
	void *library = urls && *urls ? dlopen("libdebuginfod.so.1", RTLD_LAZY) : NULL;
	debuginfod_client *client = library ? FUNCTION(library, debuginfod_begin)() : NULL;
	typeof(&debuginfod_find_debuginfo) find;
	char *path = NULL;
	int fd;

	if (!client)
		return NULL;
	find = file == DEBUGINFOD_EXECUTABLE ? FUNCTION(library, debuginfod_find_executable) :
					       FUNCTION(library, debuginfod_find_debuginfo);
	fd = find(client, id->bytes, (int)id->size, &path);
	FUNCTION(library, debuginfod_end)(client);
	if (fd < 0)
		return NULL;
	close(fd);
	return path;
}
