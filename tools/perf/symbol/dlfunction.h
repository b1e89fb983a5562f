/* SPDX-License-Identifier: GPL-2.0 */
/* For a library that is loaded when first needed, because linking it would slow every start. */
#pragma once

#include <dlfcn.h>

/* The function @name of @library, with the type that its header gives it. */
#define DLFUNCTION(library, name) ((typeof(&(name)))dlsym(library, #name))
