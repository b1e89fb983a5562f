// SPDX-License-Identifier: GPL-2.0
// The flame graph. ui/flame.c measures and colours the frames; this places, zooms and draws them.

/**
 * @typedef {"old" | "new" | "difference"} Mode
 *
 * @typedef {object} GraphData
 * @property {[parent: number, name: number, old: number, now: number, width: number,
 *             style: string, costs: string, figures: string[]][]} frames Each before its children.
 * @property {[name: number, label: string][]} labels
 * @property {[style: string, label: string][]} legend Empty if there is one side.
 * @property {string[]} notes
 *
 * @typedef {object} Frame
 * @property {Frame | undefined} parent
 * @property {Frame[]} children
 * @property {number} depth
 * @property {number} name
 * @property {string} label
 * @property {Record<Mode, number>} widths
 * @property {string} style
 * @property {string} costs
 * @property {string[]} figures
 *
 * @typedef {(frame: Frame) => boolean} Matcher
 */

const ROW_HEIGHT = 22;
const MARK_HEIGHT = 3;
const BASELINE = 14;
const PADDING = 4;
const CHARACTER_WIDTH = 7.25;
const SWATCH_WIDTH = 60;
const LEAST_WIDTH = 1; // A narrower frame waits for a zoom, unless it is a match.
const LEAST_LABEL = 3;
const TOOLTIP_GAP = 14;

/** @param {GraphData} data */
function linkFrames(data) {
	const labels = new Map(data.labels);
	/** @type {Frame[]} */
	const frames = [];

	for (const [position, name, old, now, difference, style, costs, figures] of data.frames) {
		const parent = frames.length ? frames[position] : undefined;
		const frame = {
			parent, name, style, costs, figures,
			children: [],
			depth: parent ? parent.depth + 1 : 0,
			label: labels.get(name) ?? "",
			widths: { old, new: now, difference },
		};

		parent?.children.push(frame);
		frames.push(frame);
	}
	return frames;
}

/**
 * The name, and the costs too where both fit.
 * @param {Frame} frame
 * @param {number} x
 * @param {number} y
 * @param {number} width
 */
function caption({ label, costs }, x, y, width) {
	const room = Math.floor((width - 2 * PADDING) / CHARACTER_WIDTH);

	if (room < LEAST_LABEL)
		return [];
	const name = label.length > room ? `${label.slice(0, room - 1)}\u2026` : label;
	const texts = [shape("text", { class: "name", x: x + PADDING, y: y + BASELINE }, name)];

	if (label.length + 2 + costs.length <= room)
		texts.push(shape("text", { class: "end", x: x + width - PADDING, y: y + BASELINE }, costs));
	return texts;
}

/**
 * The parts of a frame that only one side has, along its lower edge.
 * @param {Frame} frame
 * @param {number} x
 * @param {number} top
 * @param {number} width
 */
function marks({ widths }, x, top, width) {
	const went = width * (1 - widths.new / widths.difference);
	const came = width * (1 - widths.old / widths.difference);
	const edge = { y: top + ROW_HEIGHT - 1 - MARK_HEIGHT, height: MARK_HEIGHT };

	return [{ class: "went", x, width: went }, { class: "came", x: x + width - came, width: came }]
		.filter((mark) => mark.width >= LEAST_WIDTH)
		.map((mark) => shape("rect", { ...mark, ...edge }));
}

class Graph {
	/** @param {() => void} onZoom */
	constructor(onZoom) {
		this.onZoom = onZoom;
		this.svg = byId("graph");
		this.viewport = byId("viewport");
		this.tooltip = byId("tooltip");
		/** @type {Frame[]} */
		this.frames = [];
		/** @type {Mode} */
		this.mode = "difference";
		/** @type {Set<Frame> | undefined} */
		this.matches = undefined;
		/** @type {Set<Frame>} Those that are or lead to a match. */
		this.leads = new Set();
		/** @type {Map<Frame, Element>} */
		this.drawn = new Map();
		/** @type {WeakMap<Element, Frame>} */
		this.frameOf = new WeakMap();
		this.zoomed = this.cursor = this.frames[0];

		this.svg.addEventListener("click", (event) => this.zoom(this.frameAt(event)));
		this.svg.addEventListener("mousemove", (event) =>
			this.describe(this.frameAt(event), event.clientX, event.clientY));
		this.svg.addEventListener("mouseleave", () => this.tooltip.hidden = true);
		this.viewport.addEventListener("blur", () => this.tooltip.hidden = true);
		this.viewport.addEventListener("keydown", (event) => this.press(event));
		addEventListener("resize", () => this.draw());
	}

	/** @param {GraphData | undefined} data */
	load(data) {
		const legend = data?.legend ?? [];

		this.frames = data ? linkFrames(data) : [];
		this.zoomed = this.cursor = this.frames[0];
		this.tooltip.hidden = true;
		byId("flame").hidden = !data;
		byId("key").hidden = !legend.length;
		byId("graph-notes").textContent = sentences(data?.notes ?? []);
		byId("legend").setAttribute("width", String(legend.length * SWATCH_WIDTH));
		byId("legend").replaceChildren(...legend.map(([style, label], i) =>
			shape("g", { class: style },
				shape("rect", { x: i * SWATCH_WIDTH, width: SWATCH_WIDTH, height: "100%" }),
				shape("text", { class: "middle", x: (i + 0.5) * SWATCH_WIDTH, y: BASELINE }, label))));
	}

	/**
	 * Returns the percentage of each side that lies under a match.
	 * @param {Matcher | undefined} matcher
	 */
	highlight(matcher) {
		const found = { old: 0, new: 0 };
		/** @type {Set<Frame | undefined>} */
		const covered = new Set();

		this.matches = matcher && new Set(this.frames.slice(1).filter(matcher));
		this.leads = new Set(this.matches);
		for (const { parent } of this.leads) // It also visits those that it adds.
			if (parent)
				this.leads.add(parent);
		for (const frame of this.frames) {
			if (covered.has(frame.parent)) {
				covered.add(frame);
			} else if (this.matches?.has(frame)) {
				covered.add(frame);
				found.old += 100 * frame.widths.old / this.frames[0].widths.old || 0;
				found.new += 100 * frame.widths.new / this.frames[0].widths.new || 0;
			}
		}
		return found;
	}

	draw() {
		const width = this.viewport.clientWidth;
		const drawing = document.createDocumentFragment();
		let depth = 0;

		if (!this.zoomed)
			return;
		while (this.zoomed.parent && !this.zoomed.widths[this.mode])
			this.zoomed = this.zoomed.parent;
		this.drawn.clear();
		for (let outer = this.zoomed.parent; outer; outer = outer.parent)
			this.drawFrame(outer, 0, width).classList.add("outer");
		this.drawTree(this.zoomed, 0, width);
		for (const [frame, group] of this.drawn) {
			drawing.append(group);
			depth = Math.max(depth, frame.depth);
		}
		this.svg.replaceChildren(drawing);
		this.svg.setAttribute("height", String((depth + 1) * ROW_HEIGHT));
		this.svg.classList.toggle("searched", Boolean(this.matches));
		this.setCursor(this.drawn.has(this.cursor) ? this.cursor : this.zoomed);
		if (this.viewport.clientWidth < width) // A scroll bar has come.
			this.draw();
	}

	/**
	 * @param {Frame} frame
	 * @param {number} x
	 * @param {number} room
	 */
	drawTree(frame, x, room) {
		this.drawFrame(frame, x, room);
		for (const child of frame.children) {
			const share = room * child.widths[this.mode] / frame.widths[this.mode] || 0;

			if (share >= LEAST_WIDTH || (share && this.leads.has(child)))
				this.drawTree(child, x, share);
			x += share;
		}
	}

	/**
	 * @param {Frame} frame
	 * @param {number} x
	 * @param {number} room
	 */
	drawFrame(frame, x, room) {
		const y = frame.depth * ROW_HEIGHT;
		const width = room - Math.min(room / 4, 1);
		const group = shape("g", { class: frame.style },
			shape("rect", { x, y, width, height: ROW_HEIGHT - 1 }),
			...this.mode === "difference" ? marks(frame, x, y, width) : [],
			...caption(frame, x, y, width));

		group.classList.toggle("match", Boolean(this.matches?.has(frame)));
		this.drawn.set(frame, group);
		this.frameOf.set(group, frame);
		return group;
	}

	/** Scrolls the graph, and not the page, to the first match. */
	reveal() {
		const first = [...this.drawn.keys()].find((frame) => this.matches?.has(frame));

		if (!first)
			return;
		const offset = first.depth * ROW_HEIGHT - this.viewport.scrollTop;

		this.setCursor(first);
		if (offset < 0 || offset + ROW_HEIGHT > this.viewport.clientHeight)
			this.viewport.scrollTop += offset - this.viewport.clientHeight / 2;
	}

	/** @param {MouseEvent} event */
	frameAt(event) {
		return this.frameOf.get(/** @type {Element} */ (event.target).closest("g") ?? this.svg);
	}

	/** @param {Frame | undefined} frame */
	zoom(frame) {
		if (!frame)
			return;
		this.zoomed = this.cursor = frame;
		this.tooltip.hidden = true;
		this.onZoom();
	}

	/** @param {Frame} frame */
	setCursor(frame) {
		this.drawn.get(this.cursor)?.classList.remove("cursor");
		this.drawn.get(frame)?.classList.add("cursor");
		this.cursor = frame;
	}

	/**
	 * @param {Frame | undefined} frame
	 * @param {number} x
	 * @param {number} y
	 */
	describe(frame, x, y) {
		const { tooltip } = this;

		tooltip.hidden = !frame;
		if (!frame)
			return;
		tooltip.replaceChildren(element("b", "", frame.label), frame.costs,
			element("dl", "", ...definitions(frame.figures)));
		tooltip.style.left = "0"; // Its size depends on the room to its right.
		const below = y + TOOLTIP_GAP + tooltip.offsetHeight < innerHeight;
		const rightmost = document.body.clientWidth - tooltip.offsetWidth - TOOLTIP_GAP;

		tooltip.style.top = `${below ? y + TOOLTIP_GAP : y - TOOLTIP_GAP - tooltip.offsetHeight}px`;
		tooltip.style.left = `${Math.min(x + TOOLTIP_GAP, rightmost)}px`;
	}

	/** @param {KeyboardEvent} event */
	press(event) {
		const { cursor } = this;
		const row = [...this.drawn.keys()].filter((frame) => frame.depth === cursor.depth);
		/** @type {Record<string, Frame | undefined>} */
		const targets = {
			ArrowUp: cursor.parent,
			ArrowDown: cursor.children.find((child) => this.drawn.has(child)),
			ArrowLeft: row[row.indexOf(cursor) - 1],
			ArrowRight: row[row.indexOf(cursor) + 1],
			Enter: cursor,
		};

		if (!(event.key in targets) || event.altKey)
			return;
		event.preventDefault();
		if (event.key === "Enter")
			this.zoom(cursor);
		this.setCursor(targets[event.key] ?? cursor);
		const group = /** @type {Element} */ (this.drawn.get(this.cursor));

		group.scrollIntoView({ block: "nearest" });
		const box = group.getBoundingClientRect();

		this.describe(this.cursor, box.left, box.bottom);
	}
}
