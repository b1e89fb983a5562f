/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

enum demangle_style {
	DEMANGLE_SHORT, /* ns::mix, as perf prints it */
	DEMANGLE_FULL, /* ns::mix(int) const */
};

/* The readable form of a C++, Rust or D name, for the caller to free. NULL for any other name. */
char *demangle(const char *name, enum demangle_style style);
