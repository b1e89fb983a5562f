// SPDX-License-Identifier: GPL-2.0
// The frames of a flame graph as a tree. ui/flame has measured and coloured them.

/**
 * @typedef {"old" | "new" | "difference"} Mode
 *
 * @typedef {object} GraphData
 * @property {[parent: number, label: number, old: number, now: number, width: number,
 *             style: string, costs: string, figures: string[]][]} frames Each before its children.
 * @property {[name: number, label: string][]} labels
 * @property {[style: string, label: string][]} legend Empty if there is one side.
 * @property {string[]} notes
 *
 * @typedef {object} Frame
 * @property {number} position
 * @property {Frame | undefined} parent
 * @property {Frame[]} children
 * @property {number} depth
 * @property {number} name That of its rows, or NO_NAME.
 * @property {string} label
 * @property {Record<Mode, number>} widths
 * @property {string} style
 * @property {string} costs
 * @property {string[]} figures
 */

const NO_NAME = -1;

/** @param {GraphData} data */
function linkFrames(data) {
	/** @type {Frame[]} */
	const frames = [];

	for (const [caller, labelAt, old, now, difference, style, costs, figures] of data.frames) {
		const parent = frames.length ? frames[caller] : undefined;
		const [name, label] = data.labels[labelAt];
		const frame = {
			parent, name, label, style, costs, figures,
			position: frames.length,
			children: [],
			depth: parent ? parent.depth + 1 : 0,
			widths: { old, new: now, difference },
		};

		parent?.children.push(frame);
		frames.push(frame);
	}
	return frames;
}

/**
 * The frame and those above it, the root last.
 * @param {Frame} frame
 */
function lineage(frame) {
	const frames = [frame];

	for (let outer = frame.parent; outer; outer = outer.parent)
		frames.push(outer);
	return frames;
}

/**
 * The widest frame in another graph that has the same function, or else that of a frame above.
 * @param {Frame} frame
 * @param {Frame[]} others
 * @param {Mode} mode
 */
function counterpart(frame, others, mode) {
	for (const { name } of lineage(frame)) {
		const alike = others.filter((other) => other.name === name && name !== NO_NAME);

		if (alike.length)
			return alike.reduce((a, b) => b.widths[mode] > a.widths[mode] ? b : a);
	}
	return others[0];
}
