/* SPDX-License-Identifier: GPL-2.0 */
/* The options and sort keys of perf report that we lack, and what to use in their place. */
#pragma once

/* Takes an option as it was typed, such as -b or --hierarchy, or a sort key. NULL if unlisted. */
const char *stock_report__advice(const char *word);
