// SPDX-License-Identifier: GPL-2.0
// What a search or a chosen row matches, and the sentences that tell of it.

/**
 * @typedef {object} Found
 * @property {Set<Row>} rows
 * @property {Frame[]} frames
 * @property {string} [fault] Why the search could not be made.
 */

/** The "[.] " or "[k] " with which the table starts a function's name. */
const LEVEL_MARK = /^\[.\] /;

/**
 * Throws a SyntaxError for a regular expression that is not valid.
 * @param {View} view
 * @returns {(text: string) => boolean}
 */
function matcher({ search, regex }) {
	const literal = search.trim().replace(LEVEL_MARK, "").toLowerCase();
	const pattern = regex && new RegExp(search, "i");

	return (text) => pattern ? pattern.test(text) : text.toLowerCase().includes(literal);
}

/**
 * @param {View} view
 * @param {EventData} event
 * @param {Frame[]} frames
 * @returns {Found | undefined} Nothing if there is no search.
 */
function search(view, { rows, columns }, frames) {
	/** @type {(text: string) => boolean} */
	let accepts;

	if (!view.search.trim())
		return undefined;
	try {
		accepts = matcher(view);
	} catch (error) {
		return { rows: new Set(), frames: [], fault: `${/** @type {Error} */ (error).message}.` };
	}
	const matches = frames.filter((frame) => frame.parent && accepts(frame.label));
	/** @type {Set<number | null>} A frame can have a longer label than its row. */
	const names = new Set(matches.map((frame) => frame.name));
	/** @param {Row} row */
	const hasText = (row) => row.cells.some(([figure, name], i) =>
		columns[i].isKey && accepts(figure.replace(LEVEL_MARK, "") + name));

	return { rows: new Set(rows.filter((row) => names.has(row.name) || hasText(row))), frames: matches };
}

/**
 * @param {Row} row
 * @param {Frame[]} frames
 * @returns {Found}
 */
function framesOfRow(row, frames) {
	return { rows: new Set([row]), frames: frames.filter((frame) => frame.name === row.name) };
}

/**
 * The share comes from the rows, since the graph leaves out the smallest paths. Callees are added
 * only for a single row: two rows may have the same samples among theirs.
 * @param {Row[]} rows
 * @param {number} side
 * @param {boolean} mayBeMore
 */
function describeRows(rows, side, mayBeMore) {
	/** @param {number[][]} shares */
	const sum = (shares) => (side ? [0, side] : [0])
		.map((i) => `${shares.reduce((total, share) => total + share[i], 0).toFixed(2)}%`)
		.join(" \u2192 ");
	const inclusive = rows.length === 1 && rows[0].inclusive;

	if (!rows.length)
		return "No rows.";
	return `${counted(rows.length, "row")}, with ${mayBeMore ? "at least " : ""}` +
		`${sum(rows.map((row) => row.self))} of the total in ${rows.length > 1 ? "their" : "its"} own code` +
		`${inclusive ? ` and ${sum([inclusive])} with callees` : ""}.`;
}

/**
 * @param {Frame[]} frames
 * @param {Frame} zoomed
 */
function describeFrames(frames, zoomed) {
	const shown = new Set(lineage(zoomed));
	const outside = frames.filter((frame) => !shown.has(frame) && !lineage(frame).includes(zoomed));

	if (!frames.length)
		return "No frames in the graph.";
	return `${counted(frames.length, "frame")} in the graph` +
		`${outside.length ? `, ${outside.length} of them outside the zoom` : ""}.`;
}

/**
 * Why a search leaves the table empty.
 * @param {View} view
 * @param {Found} found
 */
function whyNoMatch({ search, regex }, { fault, frames }) {
	const start = `No row matches \u201c${search}\u201d.`;

	if (fault)
		return fault;
	if (frames.length)
		return `${start} It is only in the graph, as a function is that has no cost in its own code.`;
	if (!regex && /[|^$*\\]/.test(search))
		return `${start} The search is for this exact text: turn on Regex if it is a pattern.`;
	return `${start} Escape clears the search.`;
}
