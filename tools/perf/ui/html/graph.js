// SPDX-License-Identifier: GPL-2.0
// Places and draws the frames of the flame graph, and follows the pointer and the keys in it.

const ROW_HEIGHT = 22;
const MARK_HEIGHT = 3;
const BASELINE = 14;
const PADDING = 4;
const CHARACTER_WIDTH = 7.25;
const LEAST_WIDTH = 1; // A narrower frame waits for a zoom, unless it is a match.
const LEAST_LABEL = 3;

const UPRIGHT_GUIDE = "Each box is a function on one call path, with the functions that it calls below it. " +
	"Its width and its figures include those callees. Click a box to zoom in.";
const INVERTED_GUIDE = "The first row has the cost of each function's own code. " +
	"Below a function, that cost is split among its callers. Click a box to zoom in.";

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

/** @param {[style: string, label: string]} shade */
function swatch([style, label]) {
	return shape("svg", { class: "flame", width: label.length * CHARACTER_WIDTH + PADDING, height: ROW_HEIGHT - 2 },
		shape("g", { class: style },
			shape("rect", { width: "100%", height: "100%" }),
			shape("text", { class: "middle", x: "50%", y: BASELINE }, label)));
}

class Graph {
	/** @param {(frame: Frame) => void} onZoom */
	constructor(onZoom) {
		this.onZoom = onZoom;
		this.svg = byId("graph");
		this.viewport = byId("viewport");
		/** @type {GraphData | undefined} */
		this.data = undefined;
		/** @type {Frame[]} */
		this.frames = [];
		/** @type {Mode} */
		this.mode = "difference";
		this.isInverted = false;
		this.isTouched = false;
		/** @type {Set<Frame> | undefined} */
		this.matches = undefined;
		/** @type {Set<Frame>} Those that are or lead to a match. */
		this.leads = new Set();
		/** @type {Map<Frame, Element>} */
		this.drawn = new Map();
		/** @type {WeakMap<Element, Frame>} */
		this.frameOf = new WeakMap();
		this.zoomed = this.cursor = this.frames[0];
		this.listen();
	}

	listen() {
		addEventListener("pointerdown", (event) => {
			this.isTouched = event.pointerType === "touch";
			if (!this.frameAt(event))
				hideTooltip();
		});
		this.svg.addEventListener("click", (event) => this.click(event));
		this.svg.addEventListener("pointermove", (event) => {
			if (event.pointerType !== "touch")
				this.describe(this.frameAt(event), new DOMRect(event.clientX, event.clientY));
		});
		this.svg.addEventListener("pointerleave", (event) => {
			if (event.pointerType !== "touch")
				hideTooltip();
		});
		this.svg.addEventListener("pointercancel", hideTooltip); // A finger has begun to scroll.
		this.viewport.addEventListener("blur", hideTooltip);
		this.viewport.addEventListener("keydown", (event) => this.press(event));
		addEventListener("wheel", hideTooltip, { passive: true });
		addEventListener("resize", () => this.draw());
	}

	/**
	 * @param {GraphData | undefined} data
	 * @param {boolean} isInverted
	 */
	load(data, isInverted) {
		byId("flame").hidden = !data;
		if (data === this.data)
			return;
		this.data = data;
		this.isInverted = isInverted;
		this.frames = data ? linkFrames(data) : [];
		byId("guide").textContent = isInverted ? INVERTED_GUIDE : UPRIGHT_GUIDE;
		byId("key").hidden = !data?.legend.length;
		byId("legend").replaceChildren(...data?.legend.map(swatch) ?? []);
		byId("graph-notes").textContent = sentences(data?.notes ?? []);
	}

	/**
	 * @param {Mode} mode
	 * @param {number} zoom The position of a frame.
	 * @param {Frame[] | undefined} matches
	 */
	show(mode, zoom, matches) {
		let zoomed = this.frames[zoom] ?? this.frames[0];

		while (zoomed?.parent && !zoomed.widths[mode])
			zoomed = zoomed.parent;
		if (zoomed !== this.zoomed)
			this.cursor = zoomed;
		this.zoomed = zoomed;
		this.mode = mode;
		this.matches = matches && new Set(matches.filter((frame) => frame.widths[mode]));
		this.leads = new Set(this.matches);
		for (const { parent } of this.leads) // It also visits those that it adds.
			if (parent)
				this.leads.add(parent);
		hideTooltip();
		this.draw();
	}

	draw() {
		const width = this.viewport.clientWidth;
		const drawing = document.createDocumentFragment();
		let depth = 0;

		if (!this.zoomed)
			return;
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

		this.setCursor(this.zoomed); // So the next match is the first.
		if (offset < 0 || offset + ROW_HEIGHT > this.viewport.clientHeight)
			this.viewport.scrollTop += offset - this.viewport.clientHeight / 2;
	}

	/** @param {MouseEvent} event */
	frameAt(event) {
		return this.frameOf.get(/** @type {Element} */ (event.target).closest("g") ?? this.svg);
	}

	/**
	 * A finger cannot hover, so its first tap shows the figures, and its second zooms.
	 * @param {MouseEvent} event
	 */
	click(event) {
		const frame = this.frameAt(event);

		if (frame && this.isTouched && (frame !== this.cursor || byId("tooltip").hidden))
			this.visit(frame);
		else if (frame)
			this.onZoom(frame);
	}

	/**
	 * The match after the cursor, or before it. The last is followed by the first.
	 * @param {1 | -1} step
	 * @returns {Frame | undefined}
	 */
	neighbourMatch(step) {
		const matches = step > 0 ? [...this.matches ?? []] : [...this.matches ?? []].reverse();

		return matches.find(({ position }) => step * (position - this.cursor.position) > 0) ?? matches[0];
	}

	/** @param {Frame} frame */
	setCursor(frame) {
		this.drawn.get(this.cursor)?.classList.remove("cursor");
		this.drawn.get(frame)?.classList.add("cursor");
		this.cursor = frame;
	}

	/**
	 * @param {Frame | undefined} frame
	 * @param {DOMRect} near
	 */
	describe(frame, near) {
		if (!frame) {
			hideTooltip();
			return;
		}
		const remarks = this.isTouched ? ["Tap it again to zoom in."] : [];

		if (this.isInverted && frame.depth > 1)
			remarks.unshift(`This cost is in the own code of ${lineage(frame)[frame.depth - 1].label}.`);
		else if (!this.isInverted && frame.parent)
			remarks.unshift("This is one call path. The table sums all paths of a function.");
		showTooltip(frame, remarks, near);
	}

	/**
	 * Moves the cursor to a frame that is drawn, and shows its figures.
	 * @param {Frame} frame
	 */
	visit(frame) {
		const group = /** @type {Element} */ (this.drawn.get(frame));

		this.setCursor(frame);
		group.scrollIntoView({ block: "nearest" });
		this.describe(frame, group.getBoundingClientRect());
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
			this.onZoom(cursor);
		this.visit(targets[event.key] ?? cursor);
	}
}
