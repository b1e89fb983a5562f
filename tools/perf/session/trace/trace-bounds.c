// SPDX-License-Identifier: GPL-2.0
#include "session/trace/trace-bounds.h"

#include <stdlib.h>

/* Stands for a value that was not worked out. It is too large for any length. */
#define UNKNOWN UINT64_MAX

/* For the width or the precision of a conversion. No sample has a longer string. */
enum { MAX_WIDTH = UINT16_MAX };

static uint64_t tep_field__number(const struct tep_format_field *field, const uint8_t *raw)
{
	return tep_read_number(field->event->tep, raw + field->offset, field->size);
}

struct raw_span tep_field__contents(const struct tep_format_field *field, const uint8_t *raw,
				    size_t size)
{
	struct raw_span own = { field->offset, field->size };

	if (!(field->flags & TEP_FIELD_IS_DYNAMIC))
		return (struct raw_span){ own.start, own.size ?: size - own.start };

	uint64_t word = tep_field__number(field, raw);
	size_t base = field->flags & TEP_FIELD_IS_RELATIVE ? own.start + own.size : 0;

	return (struct raw_span){ base + (word & UINT16_MAX), word >> 16 };
}

static bool tep_field__fits(const struct tep_format_field *field, const uint8_t *raw, size_t size)
{
	if (field->offset < 0 || field->size < 0 || (size_t)field->offset + field->size > size)
		return false;

	struct raw_span contents = tep_field__contents(field, raw, size);

	return contents.start + contents.size <= size;
}

static bool tep_fields__fit(const struct tep_format_field *field, const uint8_t *raw, size_t size)
{
	for (; field; field = field->next)
		if (!tep_field__fits(field, raw, size))
			return false;
	return true;
}

bool tep_event__fits(const struct tep_event *event, const uint8_t *raw, size_t size)
{
	/* libtraceevent finds the format anew, by an id that is where the first format has it. */
	const struct tep_format_field *id =
		tep_find_common_field(tep_get_first_event(event->tep), "common_type");

	return id && tep_field__fits(id, raw, size) &&
	       tep_field__number(id, raw) == (uint64_t)event->id &&
	       tep_fields__fit(event->format.common_fields, raw, size) &&
	       tep_fields__fit(event->format.fields, raw, size);
}

/*
 * Goes through the arguments of a print format as libtraceevent would for one sample. It works out
 * only what lengths, indexes and divisors are usually made of, and objects to what it cannot tell.
 */
struct audit {
	struct tep_event *event;
	const uint8_t *raw;
	size_t size;
	unsigned int depth;
	bool objects;
};

static uint64_t audit__value(struct audit *audit, const struct tep_print_arg *arg);

static bool audit__require(struct audit *audit, bool condition)
{
	audit->objects |= !condition;
	return condition;
}

static struct raw_span audit__dynamic(struct audit *audit, const struct tep_format_field *field)
{
	if (!audit__require(audit, field && field->flags & TEP_FIELD_IS_DYNAMIC))
		return (struct raw_span){ 0 };
	return tep_field__contents(field, audit->raw, audit->size);
}

/* The field of that name, unless libtraceevent has looked it up already. */
static const struct tep_format_field *
audit__field(const struct audit *audit, const struct tep_format_field *known, const char *name)
{
	return known ?: name ? tep_find_any_field(audit->event, name) : NULL;
}

/* That @count items can be read from the start of @array. A @size of 0 is that of its elements. */
static void audit__items(struct audit *audit, const struct tep_print_arg *array, uint64_t count,
			 uint64_t size)
{
	bool is_dynamic = array && array->type == TEP_PRINT_DYNAMIC_ARRAY;
	const struct tep_format_field *field = is_dynamic ? array->dynarray.field : NULL;

	if (array && array->type == TEP_PRINT_FIELD)
		field = audit__field(audit, array->field.field, array->field.name);
	if (!audit__require(audit, field))
		return;

	size_t start = is_dynamic ? audit__dynamic(audit, field).start : (size_t)field->offset;

	size = size ?: field->elementsize ?: sizeof(uint64_t);
	audit__require(audit, count <= (audit->size - start) / size);
}

static void audit__index(struct audit *audit, const struct tep_print_arg_op *op)
{
	const struct tep_print_arg *array = op->left;
	uint64_t index = audit__value(audit, op->right);

	while (array && array->type == TEP_PRINT_TYPE)
		array = array->typecast.item;
	audit__items(audit, array, max(index, index + 1), 0);
}

static uint64_t audit__choice(struct audit *audit, const struct tep_print_arg_op *op)
{
	uint64_t condition = audit__value(audit, op->left);

	if (!audit__require(audit, op->right && op->right->type == TEP_PRINT_OP))
		return UNKNOWN;

	uint64_t yes = condition ? audit__value(audit, op->right->op.left) : UNKNOWN;

	if (condition && condition != UNKNOWN)
		return yes;

	uint64_t no = audit__value(audit, op->right->op.right);

	return condition ? UNKNOWN : no;
}

static uint64_t calculate(const char *op, uint64_t left, uint64_t right)
{
	if (left == UNKNOWN || right == UNKNOWN)
		return UNKNOWN;
	if (!strcmp(op, "<<"))
		return right < 64 ? left << right : UNKNOWN;

	switch (op[0] && !op[1] ? op[0] : '\0') {
	case '+':
		return left + right;
	case '-':
		return left - right;
	case '*':
		return left * right;
	case '/':
		return right ? left / right : UNKNOWN;
	case '&':
		return left & right;
	case '<':
		return left < right;
	case '>':
		return left > right;
	default:
		return UNKNOWN;
	}
}

static uint64_t audit__operation(struct audit *audit, const struct tep_print_arg_op *op)
{
	if (!strcmp(op->op, "?"))
		return audit__choice(audit, op);
	if (!strcmp(op->op, "[")) {
		audit__index(audit, op);
		return UNKNOWN;
	}

	uint64_t left = audit__value(audit, op->left), right = audit__value(audit, op->right);

	/* libtraceevent goes by the first character. */
	audit__require(audit, *op->op != '?');
	if (*op->op == '/' || *op->op == '%')
		audit__require(audit, right && right != UNKNOWN);
	return calculate(op->op, left, right);
}

/* Only a value that the type is sure to hold is known. */
static uint64_t audit__cast(struct audit *audit, const struct tep_print_arg_typecast *cast)
{
	uint64_t value = audit__value(audit, cast->item);
	bool is_narrow = strstr(cast->type, "char") || strstr(cast->type, "short") ||
			 strpbrk(cast->type, "18");

	return value <= (is_narrow ? INT8_MAX : INT32_MAX) ? value : UNKNOWN;
}

static uint64_t audit__argument(struct audit *audit, const struct tep_print_arg *arg)
{
	const struct tep_format_field *field;

	switch (arg->type) {
	case TEP_PRINT_NULL:
		return 0;
	case TEP_PRINT_ATOM:
		return strtoull(arg->atom.atom, NULL, 0);
	case TEP_PRINT_FIELD:
		field = audit__field(audit, arg->field.field, arg->field.name);
		return field ? tep_field__number(field, audit->raw) : 0;
	case TEP_PRINT_TYPE:
		return audit__cast(audit, &arg->typecast);
	case TEP_PRINT_OP:
		return audit__operation(audit, &arg->op);
	case TEP_PRINT_DYNAMIC_ARRAY_LEN:
		/* One of two bytes holds no length, and libtraceevent makes one up. */
		field = arg->dynarray.field;
		return audit__dynamic(audit, field).size ?: field && field->size == 4 ? 0 : UNKNOWN;
	case TEP_PRINT_DYNAMIC_ARRAY:
		audit__dynamic(audit, arg->dynarray.field);
		break;
	case TEP_PRINT_STRING:
		audit__dynamic(audit, audit__field(audit, arg->string.field, arg->string.string));
		break;
	case TEP_PRINT_BITMASK:
	case TEP_PRINT_CPUMASK:
		field = audit__field(audit, arg->bitmask.field, arg->bitmask.bitmask);
		audit__require(audit, audit__dynamic(audit, field).size);
		break;
	case TEP_PRINT_FLAGS:
		audit__value(audit, arg->flags.field);
		break;
	case TEP_PRINT_SYMBOL:
		audit__value(audit, arg->symbol.field);
		break;
	case TEP_PRINT_HEX:
	case TEP_PRINT_HEX_STR:
		audit__items(audit, arg->hex.field, audit__value(audit, arg->hex.size), 1);
		break;
	case TEP_PRINT_INT_ARRAY:
		audit__items(audit, arg->int_array.field, audit__value(audit, arg->int_array.count),
			     audit__value(audit, arg->int_array.el_size) ?: 1);
		break;
	default:
		audit->objects = true;
	}
	return UNKNOWN;
}

static uint64_t audit__value(struct audit *audit, const struct tep_print_arg *arg)
{
	if (!audit__require(audit, arg && audit->depth < MAX_EXPRESSION_DEPTH))
		return UNKNOWN;
	audit->depth++;

	uint64_t value = audit__argument(audit, arg);

	audit->depth--;
	return value;
}

/* What is between a % and its letter goes to printf() as it is. Returns where that letter is. */
static const char *audit__modifiers(struct audit *audit, const char *start)
{
	const char *letter = start + strspn(start, "#+-.*0123456789hlLzZ");

	for (const char *at = start; at < letter; at++) {
		audit__require(audit, *at < '1' || *at > '9' || strtoul(at, NULL, 10) <= MAX_WIDTH);
		audit__require(audit, *letter != 's' || !strchr("lLzZ", *at));
	}
	return letter;
}

/* libtraceevent passes no negative length for a *, so printf() takes a string's address for it. */
static void audit__conversions(struct audit *audit, const char *format,
			       const struct tep_print_arg *arg)
{
	for (const char *at = format; (at = strpbrk(at, "%\\")) && at[1]; at++) {
		const char *start = ++at;

		if (start[-1] == '\\' || *start == '%')
			continue;
		at = audit__modifiers(audit, start);
		if (memchr(start, '*', at - start)) {
			audit__require(audit, audit__value(audit, arg) <= MAX_WIDTH);
			arg = arg ? arg->next : NULL;
		}
		if (!*at)
			return;
		/* Whether others take an argument depends on the version, so the rest is unknown.
		 */
		arg = arg && strchr("pduixXos", *at) && !memchr(start, '+', at - start) ?
			      arg->next :
			      NULL;
	}
}

bool tep_event__can_print(struct tep_event *event, const uint8_t *raw, size_t size)
{
	struct audit audit = { event, raw, .size = size };

	/* ftrace:bprint has its format and its arguments in the data. */
	if (event->flags & (TEP_EVENT_FL_FAILED | TEP_EVENT_FL_ISBPRINT))
		return false;
	for (const struct tep_print_arg *arg = event->print_fmt.args; arg; arg = arg->next)
		audit__value(&audit, arg);
	audit__conversions(&audit, event->print_fmt.format ?: "", event->print_fmt.args);
	return !audit.objects;
}
