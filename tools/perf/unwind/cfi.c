// SPDX-License-Identifier: GPL-2.0
#include "unwind/cfi.h"

#include <dwarf.h>

#include "symbol/dwarf/dwarf-sections.h"

/* The dynamic linker starts with a few instructions that have no CFI. */
enum { ENTRY_CODE_SIZE = 96 };

struct cfi {
	struct object object;
	struct dsos *dsos;
	struct dso *dso;
	struct elf_image *code;
	Dwarf_CFI *eh_frame;
	/* Debug files are large, so this waits for an address that .eh_frame does not cover. */
	struct elf_image *debug;
	Dwarf *dwarf;
	bool sought_debug;
};

struct cfi *cfi__new(const struct object *object, const struct binary_finder *finder)
{
	struct cfi *cfi = xcalloc(1, sizeof(*cfi));

	cfi->object = *object;
	cfi->dsos = finder->dsos;
	cfi->dso = dso__new(finder->dsos, &cfi->object, finder->env, finder->opts);
	cfi->code = dso__open_code(cfi->dso);
	if (cfi->code) {
		cfi->eh_frame = dwarf_getcfi_elf(cfi->code->elf);
		if (!cfi->eh_frame)
			exit_if_out_of_memory(elf_errmsg(-1));
		elf_image__close_file(cfi->code);
	}
	return cfi;
}

void cfi__delete(struct cfi *cfi)
{
	if (!cfi)
		return;
	dwarf_end(cfi->dwarf);
	elf_image__delete(cfi->debug);
	dwarf_cfi_end(cfi->eh_frame);
	elf_image__delete(cfi->code);
	dso__delete(cfi->dso);
	free(cfi);
}

const char *cfi__problem(const struct cfi *cfi)
{
	return dso__problem(cfi->dso) ?: "it can no longer be read; try again";
}

static void cfi__seek_debug_frame(struct cfi *cfi)
{
	const char *ignored;

	cfi->sought_debug = true;
	cfi->debug = elf_image__debug_section(cfi->code, "frame") ? dso__open_code(cfi->dso) :
								    dso__open_dwarf(cfi->dso);
	if (!cfi->debug)
		return;
	cfi->dwarf = elf_image__begin_dwarf(cfi->debug, (const char *[]){ "frame", NULL },
					    cfi->dsos, &ignored);
	elf_image__close_file(cfi->debug);
}

/* For the caller to free. NULL if neither section covers @address. */
static Dwarf_Frame *cfi__frame(struct cfi *cfi, uint64_t address)
{
	Dwarf_Frame *frame;

	if (!dwarf_cfi_addrframe(cfi->eh_frame, address, &frame))
		return frame;
	if (!cfi->sought_debug)
		cfi__seek_debug_frame(cfi);
	if (!dwarf_cfi_addrframe(dwarf_getcfi(cfi->dwarf), address, &frame))
		return frame;
	return NULL;
}

static bool fits_operand(uint64_t number)
{
	return (int64_t)number == (int32_t)number;
}

/* libdw gives everything as an expression. Nearly all have one of these few forms. */
static struct recipe expressions__recipe(struct expressions *expressions, uint8_t target,
					 struct expression expression)
{
	const Dwarf_Op *op = expression.ops;
	bool alone = expression.len == 1;

	if (expression.is_address && op->atom == DW_OP_call_frame_cfa) {
		if (alone)
			return (struct recipe){ target, SAVED_AT_CFA, 0, 0 };
		if (expression.len == 2 && op[1].atom == DW_OP_plus_uconst &&
		    fits_operand(op[1].number))
			return (struct recipe){ target, SAVED_AT_CFA, 0, (int32_t)op[1].number };
	}
	if (alone && op->number < NR_REGS && fits_operand(op->number2) &&
	    op->atom == (expression.is_address ? DW_OP_regx : DW_OP_bregx))
		return (struct recipe){ target, FROM_REGISTER, op->number, (int32_t)op->number2 };

	expression.ops = arena__copy(&expressions->ops, op, expression.len * sizeof(*op));
	vector__push(&expressions->list, expression);
	return (struct recipe){ target, FROM_EXPRESSION, 0, (int32_t)expressions->list.len - 1 };
}

enum whereabouts { MOVED, UNCHANGED, UNDEFINED };

/* If the value of @column has MOVED, adds a recipe that puts it in @target. */
static enum whereabouts unwind_rule__add_column(struct unwind_rule *rule, Dwarf_Frame *frame,
						int column, uint8_t target,
						struct expressions *expressions)
{
	Dwarf_Op room[3], *ops = NULL;
	size_t len;

	if (dwarf_frame_register(frame, column, room, &ops, &len))
		return UNCHANGED;
	if (!len)
		return ops ? UNDEFINED : UNCHANGED;

	bool is_value = ops[len - 1].atom == DW_OP_stack_value;

	/* The stack pointer needs no recipe, since its default is the CFA. */
	if (is_value && len == 2 && ops->atom == DW_OP_call_frame_cfa && rule->cfa.target == target)
		return UNCHANGED;
	unwind_rule__add(
		rule, expressions__recipe(expressions, target,
					  (struct expression){ ops, len - is_value, !is_value }));
	return MOVED;
}

static enum rule_kind unwind_rule__from_frame(struct unwind_rule *rule, Dwarf_Frame *frame,
					      const struct arch *arch,
					      struct expressions *expressions)
{
	bool is_signal = false;
	int return_column = dwarf_frame_info(frame, NULL, NULL, &is_signal);
	Dwarf_Op *ops;
	size_t len;

	if (return_column < 0 || return_column >= NR_REGS || dwarf_frame_cfa(frame, &ops, &len) ||
	    !len)
		return RULE_NONE;
	rule->cfa =
		expressions__recipe(expressions, arch->sp, (struct expression){ ops, len, false });

	enum whereabouts found =
		unwind_rule__add_column(rule, frame, return_column, arch->pc, expressions);

	if (found == UNDEFINED)
		return RULE_OUTERMOST;
	if (found == UNCHANGED)
		unwind_rule__add(rule,
				 (struct recipe){ arch->pc, FROM_REGISTER, return_column, 0 });
	/*
	 * libdw calls a register undefined if the CFI is silent on it, even one that every function
	 * preserves. And in .debug_frame it takes the mark of a signed return address for SPARC's
	 * saving of a register window, which would misplace sp.
	 */
	for (int reg = 0; reg < arch->pc; reg++)
		if (reg != return_column && (reg != arch->sp || is_signal || !arch->address_bits))
			unwind_rule__add_column(rule, frame, reg, reg, expressions);
	return is_signal ? RULE_SIGNAL : RULE_CALL;
}

/* With stack dumps, perf records the mappings of data too. */
static bool cfi__is_code(const struct cfi *cfi, uint64_t address)
{
	const GElf_Phdr *segment = elf_image__segment_at(cfi->code, address);

	return segment && segment->p_flags & PF_X;
}

static bool cfi__is_in_plt(const struct cfi *cfi, uint64_t address)
{
	vector__for_each(&cfi->code->sections, section)
		if (address - section->header.sh_addr < section->header.sh_size &&
		    elf_section__is_plt(section))
			return true;
	return false;
}

/* A handler returns to its first byte, and a caller is looked up by the byte before that. */
static bool cfi__is_signal_return(struct cfi *cfi, uint64_t offset)
{
	struct symbol symbol;

	return cfi->object.kind == OBJECT_VDSO && dso__find_symbol(cfi->dso, offset + 1, &symbol) &&
	       !strcmp(symbol.name, "__kernel_rt_sigreturn");
}

void cfi__rule(struct cfi *cfi, const struct arch *arch, uint64_t offset,
	       struct expressions *expressions, struct unwind_rule *rule)
{
	uint64_t address;

	*rule = (struct unwind_rule){ .kind = cfi->code ? RULE_NOT_CODE : RULE_NO_BINARY };
	if (!cfi->code || !elf_image__address(cfi->code, offset, &address) ||
	    !cfi__is_code(cfi, address))
		return;
	if (cfi->code->machine != arch->elf_machine || !cfi->code->is_64_bit) {
		rule->kind = RULE_FOREIGN;
		return;
	}
	if (arch->signal_context && cfi__is_signal_return(cfi, offset)) {
		arch__signal_rule(arch, rule);
		return;
	}

	AUTO_FREE Dwarf_Frame *frame = cfi__frame(cfi, address);

	if (frame)
		rule->kind = unwind_rule__from_frame(rule, frame, arch, expressions);
	else if (cfi__is_in_plt(cfi, address))
		arch__stub_rule(arch, rule);
	else if (starts_with(cfi->object.name, "ld-") &&
		 address - cfi->code->entry < ENTRY_CODE_SIZE)
		rule->kind = RULE_OUTERMOST;
	else
		rule->kind = RULE_NONE;
}

bool cfi__lacks_frame(struct cfi *cfi, const struct arch *arch, uint64_t offset)
{
	AUTO_FREE Dwarf_Frame *frame = NULL;
	uint64_t address;
	Dwarf_Op *cfa;
	size_t len;

	if (!cfi->code || cfi->code->machine != arch->elf_machine || !cfi->code->is_64_bit ||
	    !elf_image__address(cfi->code, offset, &address))
		return false;
	if (cfi__is_in_plt(cfi, address))
		return true;
	if (dwarf_cfi_addrframe(cfi->eh_frame, address, &frame) ||
	    dwarf_frame_cfa(frame, &cfa, &len))
		return false;
	return len == 1 && cfa->atom == DW_OP_bregx && cfa->number == arch->sp;
}
