// SPDX-License-Identifier: GPL-2.0
#include "symbol/dwarf/dwarf-name.h"

#include <ctype.h>
#include <dwarf.h>

#include "symbol/demangle/demangle.h"
#include "symbol/dwarf/dwarf-file.h"

/* Real chains have three or four links; a corrupt one may be a loop. */
enum { MAX_LINKS = 16 };

/* In template arguments, gcc's words for a type and the demangler's. The longer ones go first. */
static const struct respelling {
	const char *from, *to;
} respellings[] = {
	{ "long long unsigned int", "unsigned long long" }, { "long long int", "long long" },
	{ "long unsigned int", "unsigned long" },	    { "long int", "long" },
	{ "short unsigned int", "unsigned short" },	    { "short int", "short" },
	{ "__int128 unsigned", "unsigned __int128" },
};

Dwarf_Die die__declaration(Dwarf_Die *die)
{
	Dwarf_Die found = *die, next;
	Dwarf_Attribute link;

	for (int i = 0; i < MAX_LINKS; i++) {
		if (!dwarf_attr(&found, DW_AT_abstract_origin, &link) &&
		    !dwarf_attr(&found, DW_AT_specification, &link))
			break;
		if (!dwarf_formref_die(&link, &next))
			break;
		found = next;
	}
	return found;
}

const char *die__linkage_name(Dwarf_Die *die)
{
	return die__string(die, DW_AT_linkage_name) ?: die__string(die, DW_AT_MIPS_linkage_name);
}

bool die__is_external(Dwarf_Die *die)
{
	Dwarf_Attribute attribute;
	bool flag;

	return !dwarf_formflag(dwarf_attr_integrate(die, DW_AT_external, &attribute), &flag) &&
	       flag;
}

static const struct respelling *respelling__at(const char *text)
{
	for (size_t i = 0; i < ARRAY_SIZE(respellings); i++)
		if (starts_with(text, respellings[i].from))
			return &respellings[i];
	return NULL;
}

static char *respell(const char *name)
{
	VECTOR(char) text = { 0 };

	for (bool in_word = false; *name;) {
		const struct respelling *respelling = in_word ? NULL : respelling__at(name);

		if (respelling) {
			vector__append(&text, respelling->to, strlen(respelling->to));
			name += strlen(respelling->from);
		} else {
			in_word = isalnum((unsigned char)*name) || *name == '_';
			vector__push(&text, *name++);
		}
	}
	vector__push(&text, '\0');
	return text.items;
}

static const char *die__own_name(Dwarf_Die *die)
{
	bool is_namespace = dwarf_tag(die) == DW_TAG_namespace;

	return die__string(die, DW_AT_name) ?: is_namespace ? "(anonymous namespace)" : "{unnamed}";
}

char *die__qualified_name(Dwarf_Die *declaration, const struct scopes *scopes)
{
	AUTO_FREE char *name = xstrdup(die__own_name(declaration));
	struct dwarf_scope *scope = scopes__of(scopes, declaration);

	for (int depth = 0; scope && (scope = scopes__parent(scopes, scope)) && depth < MAX_LINKS;
	     depth++) {
		AUTO_FREE char *function =
			demangle(die__linkage_name(&scope->die) ?: "", DEMANGLE_FULL);
		AUTO_FREE char *inner = NULL;

		/* Without a linkage name, an external function in a namespace is extern "C". */
		if (!depth && dwarf_tag(&scope->die) == DW_TAG_namespace &&
		    die__string(&scope->die, DW_AT_name) && die__is_external(declaration))
			break;
		inner = name;
		name = xasprintf("%s::%s", function ?: die__own_name(&scope->die), inner);
		if (function)
			break;
	}
	return respell(name);
}
