// SPDX-License-Identifier: GPL-2.0
// The summary and the controls, which tie the graph to the table.

/**
 * @typedef {object} EventData
 * @property {string} name
 * @property {string} runs
 * @property {string[]} notes
 * @property {string[]} footer
 * @property {Column[]} columns
 * @property {Row[]} rows
 * @property {{inputs: string, upright: GraphData, inverted: GraphData}[]} graphs By side.
 *
 * @typedef {object} PageData
 * @property {string} inputs
 * @property {{outcome: string, reason: string} | null} gate
 * @property {string[]} findings
 * @property {string[]} warnings
 * @property {EventData[]} events
 */

/** @type {Mode[]} */
const MODES = ["old", "difference", "new"];

/**
 * Names such as operator[] look like patterns, so a search is taken both ways.
 * @param {string} query
 * @returns {(text: string) => boolean}
 */
function searchFor(query) {
	const literal = query.toLowerCase();
	/** @type {RegExp | undefined} */
	let pattern;

	try {
		pattern = new RegExp(query, "i");
	} catch {
		// It is still good as plain text.
	}
	return (text) => text.toLowerCase().includes(literal) || Boolean(pattern?.test(text));
}

/**
 * @param {HTMLSelectElement} select
 * @param {string[]} choices
 */
function offer(select, choices) {
	select.replaceChildren(...choices.map((choice) => new Option(choice)));
	select.hidden = choices.length < 2;
}

/** @param {PageData} data */
function showVerdicts({ inputs, gate, findings, warnings }) {
	const details = /** @type {HTMLDetailsElement} */ (byId("warnings"));
	const [summary, list] = details.children;

	document.title = `perfdelta: ${inputs}`;
	byId("inputs").textContent = inputs;
	byId("findings").hidden = !findings.length;
	byId("findings").append(...findings.map(text => element("p", "", text)));
	if (gate) {
		byId("gate").hidden = false;
		byId("gate").className = gate.outcome;
		byId("gate").append(element("b", "", `Gate ${gate.outcome}: `), gate.reason);
	}
	details.hidden = !warnings.length;
	details.open = warnings.length < 3;
	summary.textContent = `${warnings.length} warning${warnings.length === 1 ? "" : "s"}`;
	list.append(...warnings.map((warning) => element("li", "", warning)));
}

class Page {
	/** @param {EventData[]} events */
	constructor(events) {
		this.events = events;
		this.isInverted = false;
		this.graph = new Graph(() => this.drawGraph());
		this.table = new Table(() => this.highlight());
		this.eventMenu = /** @type {HTMLSelectElement} */ (byId("event"));
		this.sideMenu = /** @type {HTMLSelectElement} */ (byId("side"));
		this.searchBox = /** @type {HTMLInputElement} */ (byId("search"));

		offer(this.eventMenu, events.map((event) => event.name));
		this.eventMenu.selectedIndex = Math.max(events.findIndex((event) => event.rows.length), 0);
		this.eventMenu.addEventListener("change", () => this.showEvent());
		this.sideMenu.addEventListener("change", () => this.showGraph());
		this.searchBox.addEventListener("input", () => this.search());
		for (const mode of MODES)
			byId(mode).addEventListener("click", () => this.setMode(mode));
		byId("invert").addEventListener("click", () => this.invert());
		byId("reset").addEventListener("click", () => this.graph.zoom(this.graph.frames[0]));
		addEventListener("keydown", (event) => this.press(event));
	}

	get event() {
		return this.events[this.eventMenu.selectedIndex];
	}

	showEvent() {
		const { name, runs, notes, footer, graphs } = this.event;

		byId("title").textContent = name + runs;
		byId("summary").replaceChildren(...definitions(notes));
		byId("footer").textContent = sentences(footer);
		offer(this.sideMenu, graphs.map((graph) => graph.inputs));
		byId("inputs").hidden = !this.sideMenu.hidden;
		this.table.load(this.event);
		this.table.draw();
		this.showGraph();
	}

	showGraph() {
		const graphs = this.event.graphs[this.sideMenu.selectedIndex];

		byId("modes").hidden = !graphs?.upright.legend.length;
		this.graph.load(this.isInverted ? graphs?.inverted : graphs?.upright);
		this.highlight();
	}

	drawGraph() {
		this.graph.draw();
		for (const mode of MODES)
			byId(mode).ariaPressed = String(mode === this.graph.mode);
		byId("invert").ariaPressed = String(this.isInverted);
		byId("reset").toggleAttribute("disabled", !this.graph.zoomed?.parent);
	}

	/** @param {Mode} mode */
	setMode(mode) {
		this.graph.mode = mode;
		this.drawGraph();
	}

	invert() {
		this.isInverted = !this.isInverted;
		this.showGraph();
	}

	search() {
		const query = this.searchBox.value.trim();

		this.table.accepts = query ? searchFor(query) : undefined;
		this.table.choose(undefined);
		this.table.draw();
		this.highlight();
	}

	/** A chosen row goes before the search. */
	highlight() {
		const { chosen, accepts } = this.table;
		const found = this.graph.highlight(chosen ? (frame) => frame.name === chosen.name :
			accepts && ((frame) => accepts(frame.label)));
		const count = this.graph.matches?.size;
		const shares = (byId("modes").hidden ? [found.old] : [found.old, found.new])
			.map((percent) => `${percent.toFixed(1)}%`).join(" \u2192 ");

		if (count)
			byId("found").textContent = `${count} frame${count === 1 ? "" : "s"}, ${shares}`;
		else
			byId("found").textContent = this.graph.matches ? "No frames" : "";
		this.drawGraph();
		this.graph.reveal();
	}

	/** Undoes the choice of a row, or else the search, or else the zoom. */
	back() {
		if (!this.graph.matches) {
			this.graph.zoom(this.graph.frames[0]);
		} else if (this.table.chosen) {
			this.table.toggle(this.table.chosen);
		} else {
			this.searchBox.value = "";
			this.search();
		}
	}

	/** @param {KeyboardEvent} event */
	press(event) {
		/** @type {Record<string, (() => void) | undefined>} */
		const actions = event.target === this.searchBox ? {
			Enter: () => this.graph.viewport.focus(),
			Escape: () => this.searchBox.value ? this.back() : this.graph.viewport.focus(),
		} : {
			"/": () => this.searchBox.focus(),
			o: () => this.setMode("old"),
			d: () => this.setMode("difference"),
			n: () => this.setMode("new"),
			i: () => this.invert(),
			Escape: () => this.back(),
		};
		const action = actions[event.key];

		if (!action || event.ctrlKey || event.metaKey || event.altKey ||
		    event.target instanceof HTMLSelectElement)
			return;
		event.preventDefault();
		action();
	}
}

addEventListener("DOMContentLoaded", () => {
	/** @type {PageData} */
	const data = JSON.parse(byId("data").textContent ?? "");

	showVerdicts(data);
	if (!data.events.length)
		return;
	document.querySelector("main")?.removeAttribute("hidden");
	new Page(data.events).showEvent();
});
