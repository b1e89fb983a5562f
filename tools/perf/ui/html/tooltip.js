// SPDX-License-Identifier: GPL-2.0
// The box with a frame's figures.

const TOOLTIP_GAP = 14;

function hideTooltip() {
	byId("tooltip").hidden = true;
}

/**
 * @param {Frame} frame
 * @param {string[]} remarks
 * @param {DOMRect} near What it stands beside, and must not cover.
 */
function showTooltip(frame, remarks, near) {
	const tooltip = byId("tooltip");

	tooltip.hidden = false;
	tooltip.replaceChildren(element("b", "", frame.label),
		element("dl", "", ...definitions(frame.figures)),
		...remarks.map((remark) => element("p", "note", remark)));
	tooltip.style.left = "0"; // Its size depends on the room to its right.
	const below = near.bottom + TOOLTIP_GAP + tooltip.offsetHeight < innerHeight;
	const rightmost = document.body.clientWidth - tooltip.offsetWidth - TOOLTIP_GAP;

	tooltip.style.top = `${below ? near.bottom + TOOLTIP_GAP : near.top - TOOLTIP_GAP - tooltip.offsetHeight}px`;
	tooltip.style.left = `${Math.max(Math.min(near.left + TOOLTIP_GAP, rightmost), 0)}px`;
}
