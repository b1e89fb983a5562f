// SPDX-License-Identifier: GPL-2.0
#include "cli/args/stock-report.h"

#include "lib/alloc.h"
#include "lib/macros.h"

#define NOTHING "There is nothing like it here"

static const struct {
	const char *words; /* Options and sort keys, with a space between each two. */
	const char *advice;
} stock[] = {
	{ "-b --branch-stack --branch-history --total-cycles dso_from dso_to symbol_from symbol_to "
	  "srcline_from srcline_to addr_from addr_to cycles",
	  "For branch records, 'perfdelta diff -c cycles' compares the cycles of each block, and "
	  "'perfdelta diff --stream' the hottest paths" },
	{ "-G --inverted", "Use '-g callees' to see what each function calls" },
	{ "-H --hierarchy", "The nearest is to sort by several keys, as in '-s dso,symbol'" },
	{ "-I --show-info", "The nearest is --header, which leaves out the machine's topology" },
	{ "-T --threads --pretty --tasks",
	  "The nearest is '-n -s tgid,pid', a row for each thread" },
	{ "--mmaps", "The nearest is -D, which prints every mapping among the other records" },
	{ "-M --disassembler-style --asm-raw --source --objdump --percent-type --prefix "
	  "--prefix-strip",
	  "See 'perfdelta annotate -h' for the ways to show source and instructions" },
	{ "--addr2line", "Leave it out: source lines are read without another program" },
	{ "--demangle-kernel", "Leave it out: the kernel's names are demangled like all others" },
	{ "--disable-order", "The nearest is -D, which prints the records in the file's order" },
	{ "--full-source-path", "The nearest is '-s srcfile', a row for each source file" },
	{ "--group-sort-idx",
	  "Use --group in the browser, and press s there to sort by another event's column" },
	{ "--ignore-callees",
	  "The nearest is --parent REGEX, which adds the matching caller to each row" },
	{ "--ignore-vmlinux", "Use --kallsyms FILE to choose where the kernel's names come from" },
	{ "--ns --samples", "'perfdelta script' lists the samples with their times" },
	{ "--raw-trace trace_fields",
	  "Sort by the names of a tracepoint's fields, as in '-s next_comm'" },
	{ "--show-cpu-utilization overhead_sys overhead_us",
	  "The nearest is '-s dso', which gives the kernel a row of its own" },
	{ "--skip-empty", "Use --event NAME to show only one event" },
	{ "--socket-filter socket",
	  "The nearest are '-s cpu' for a row for each processor, and --cpu to keep only some" },
	{ "--switch-on --switch-off --show-on-off-events --time-quantum time",
	  "The nearest is --time, which keeps a part of the run, as in '--time 10%/2'" },
	{ "--symbol-filter", "Use -S with a glob, as in -S '*alloc*'" },
	{ "--latency --parallelism latency parallelism",
	  "The nearest is the event wall-clock, which a recording made with --switch-events has" },
	{ "overhead overhead_children sample period",
	  "It is a column: name it first in -F to sort by it, as in '-F sample,symbol'" },
	{ "addr symoff",
	  "The nearest is '-s srcline'; 'perfdelta annotate' shows each instruction" },
	{ "cgroup cgroup_id", "The nearest is '-s tgid', a row for each process" },
	{ "comm_nodigit", "The nearest is '-s comm'" },
	{ "--mem-mode symbol_daddr dso_daddr symbol_iaddr phys_daddr data_page_size "
	  "code_page_size locked tlb mem snoop dcacheline blocked op cache dtlb type typeoff "
	  "typecln",
	  NOTHING ": use 'perf mem report' for memory accesses" },
	{ "--itrace",
	  "Decode the trace with 'perf inject --itrace' first, and read the file that it writes" },
	{ "--show-ref-call-graph --stitch-lbr overhead_guest_sys overhead_guest_us weight "
	  "local_weight weight1 weight2 weight3 ins_lat local_ins_lat p_stage_cyc local_p_stage_cyc "
	  "retire_lat local_retire_lat transaction symbol_size dso_size ipc_null ipc_lbr mispredict "
	  "abort in_tx simd callchain_branch_predicted callchain_branch_abort "
	  "callchain_branch_cycles",
	  NOTHING },
};

static bool has_word(const char *words, const char *word)
{
	AUTO_FREE char *padded = xasprintf(" %s ", words);
	AUTO_FREE char *wanted = xasprintf(" %s ", word);

	return strstr(padded, wanted);
}

const char *stock_report__advice(const char *word)
{
	AUTO_FREE char *positive =
		starts_with(word, "--no-") ? xasprintf("--%s", word + strlen("--no-")) : NULL;

	for (size_t i = 0; i < ARRAY_SIZE(stock); i++) {
		if (has_word(stock[i].words, word))
			return stock[i].advice;
		if (positive && has_word(stock[i].words, positive))
			return "Leave it out";
	}
	return NULL;
}
