// SPDX-License-Identifier: GPL-2.0
// The view, which is all that the reader has chosen, and its form in the page's address.

/**
 * An address may hold anything, so the page takes a value that it does not know as the default.
 * @typedef {typeof DEFAULT_VIEW} View
 */
const DEFAULT_VIEW = {
	event: "", // Its name.
	side: "", // Its number.
	widths: "", // A Mode.
	invert: false,
	zoom: "", // The position of a frame in its graph.
	search: "",
	regex: false,
	row: "", // The position of the chosen row.
	sort: "", // A heading, or BY_GROWTH.
	reverse: false,
};

/** @returns {View} */
function readAddress() {
	const fields = new URLSearchParams(location.hash.slice(1));

	return /** @type {View} */ (Object.fromEntries(Object.entries(DEFAULT_VIEW).map(([key, unset]) =>
		[key, unset === false ? fields.has(key) : fields.get(key) ?? unset])));
}

/**
 * @param {View} view
 * @param {boolean} isStep Whether Back should return to the view before it.
 */
function writeAddress(view, isStep) {
	const fields = new URLSearchParams(Object.entries(view).filter(([, value]) => value)
		.map(([key, value]) => [key, value === true ? "1" : String(value)]));
	const address = new URL(location.href);

	address.hash = String(fields);
	if (address.hash !== location.hash)
		history[isStep ? "pushState" : "replaceState"](null, "", address);
}
