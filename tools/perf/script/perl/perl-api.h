/* SPDX-License-Identifier: GPL-2.0 */
/* Perl's headers. They define many short names, so include this after all else. */
#pragma once

#define PERL_NO_GET_CONTEXT
#define NO_XSLOCKS

/* clang-format off */
#include <EXTERN.h>
#include <perl.h>
#include <XSUB.h>
/* clang-format on */
