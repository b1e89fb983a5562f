// SPDX-License-Identifier: GPL-2.0
// The only ways in which the page makes elements. Text goes in as text, never as markup.
"use strict";

/** @param {string} id */
function byId(id) {
	return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
function element(tag, className, ...children) {
	const made = document.createElement(tag);

	made.className = className;
	made.append(...children);
	return made;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
function shape(tag, attributes, ...children) {
	const made = document.createElementNS("http://www.w3.org/2000/svg", tag);

	for (const [name, value] of Object.entries(attributes))
		made.setAttribute(name, String(value));
	made.append(...children);
	return made;
}

/**
 * The children of a definition list, from lines such as "Total: 3 s".
 * @param {string[]} lines
 */
function definitions(lines) {
	return lines.flatMap((line) => {
		const colon = line.indexOf(": ");

		if (colon < 0)
			return [element("dd", "whole", line)];
		return [element("dt", "", line.slice(0, colon)), element("dd", "", line.slice(colon + 2))];
	});
}

/** @param {string[]} notes */
function sentences(notes) {
	return notes.map((note) => `${note}.`).join(" ");
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
	return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
