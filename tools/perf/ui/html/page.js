// SPDX-License-Identifier: GPL-2.0
// The controls. Each only changes the view, and the whole page is then drawn from that view, so
// the address, the menus, the graph and the table cannot disagree.

/**
 * @typedef {object} Comparison
 * @property {number} side 0 in a report.
 * @property {string} inputs
 * @property {Growth[]} growths By row. Empty in a report.
 * @property {{upright: GraphData, inverted: GraphData} | null} graphs
 *
 * @typedef {object} EventData
 * @property {string} name
 * @property {string} title
 * @property {string[]} notes
 * @property {string[]} footer
 * @property {string} scope What a row counts.
 * @property {string} whyEmpty
 * @property {boolean} isLeading
 * @property {boolean} lacksRows
 * @property {Column[]} columns
 * @property {Row[]} rows
 * @property {Comparison[]} comparisons
 */

/** @type {Mode[]} */
const MODES = ["old", "difference", "new"];
const BY_GROWTH = "regressions";

/**
 * @param {HTMLSelectElement} select
 * @param {string[]} choices
 */
function offer(select, choices) {
	select.replaceChildren(...choices.map((choice) => new Option(choice)));
	/** @type {HTMLElement} */ (select.parentElement).hidden = choices.length < 2;
}

/**
 * @param {string} id
 * @param {boolean} isPressed
 */
function setPressed(id, isPressed) {
	byId(id).ariaPressed = String(isPressed);
}

/**
 * The address names the event, so one that was recorded twice needs a second name.
 * @param {EventData[]} events
 */
function tellApart(events) {
	return events.map((event, i) => {
		const nrBefore = events.slice(0, i).filter(({ name }) => name === event.name).length;

		return nrBefore ? { ...event, name: `${event.name} (${nrBefore + 1})` } : event;
	});
}

class Page {
	/** @param {EventData[]} events */
	constructor(events) {
		this.events = events;
		this.view = readAddress();
		/** @type {EventData | undefined} The one whose summary and columns are in place. */
		this.loaded = undefined;
		/** @type {Map<Frame, Frame>} For a zoom that Invert chose, the one that it came from. */
		this.invertedFrom = new Map();
		this.graph = new Graph((frame) => this.zoom(frame));
		this.table = new Table((column) => this.sort(column), (row) => this.choose(row));
		this.eventMenu = /** @type {HTMLSelectElement} */ (byId("event"));
		this.sideMenu = /** @type {HTMLSelectElement} */ (byId("side"));
		this.searchBox = /** @type {HTMLInputElement} */ (byId("search"));
		offer(this.eventMenu, events.map((event) => event.name));
		this.listen();
	}

	listen() {
		/** @type {Record<string, () => void>} */
		const buttons = {
			old: () => this.change({ widths: "old" }),
			difference: () => this.change({ widths: "" }),
			new: () => this.change({ widths: "new" }),
			invert: () => this.invert(),
			reset: () => this.change({ zoom: "" }),
			regex: () => this.change({ regex: !this.view.regex, row: "" }),
			next: () => this.nextMatch(1),
			regressions: () =>
				this.change({ sort: this.view.sort === BY_GROWTH ? "" : BY_GROWTH, reverse: false }),
		};

		for (const [id, action] of Object.entries(buttons))
			byId(id).addEventListener("click", action);
		this.eventMenu.addEventListener("change", () =>
			this.change({ event: this.events[this.eventMenu.selectedIndex].name, zoom: "", row: "" }));
		this.sideMenu.addEventListener("change", () =>
			this.change({ side: String(this.event.comparisons[this.sideMenu.selectedIndex].side), zoom: "" }));
		this.searchBox.addEventListener("input", () => // Back undoes a search, not a letter of it.
			this.change({ search: this.searchBox.value, row: "" }, !this.view.search));
		addEventListener("keydown", (event) => this.press(event));
		for (const arrival of ["popstate", "pageshow"]) {
			addEventListener(arrival, () => {
				this.view = readAddress();
				this.draw();
			});
		}
	}

	get event() {
		return this.events.find((event) => event.name === this.view.event) ??
			this.events.find((event) => event.isLeading) ?? this.events[0];
	}

	/** @returns {Comparison | undefined} Nothing if only the baseline has the event. */
	get comparison() {
		const { comparisons } = this.event;

		return comparisons.find(({ side }) => String(side) === this.view.side) ?? comparisons[0];
	}

	/** The column that orders the rows, unless their growth does. */
	get sortColumn() {
		const { columns } = this.event;

		if (this.view.sort === BY_GROWTH && this.comparison?.side)
			return undefined;
		return columns.find((column) => column.heading === this.view.sort) ??
			columns.find((column) => column.isChosen) ?? columns[0];
	}

	/**
	 * @param {Partial<View>} changes
	 * @param {boolean} isStep
	 */
	change(changes, isStep = true) {
		this.view = { ...this.view, ...changes };
		this.draw();
		if (changes.search || changes.row)
			this.graph.reveal();
		writeAddress(this.view, isStep);
	}

	draw() {
		const { view, event, comparison, graph } = this;
		const chosen = view.row ? event.rows[Number(view.row)] : undefined;

		if (event !== this.loaded)
			this.loadEvent();
		graph.load(comparison?.graphs?.[view.invert ? "inverted" : "upright"], view.invert);
		const searched = search(view, event, graph.frames);
		const found = chosen ? framesOfRow(chosen, graph.frames) : searched;

		graph.show(MODES.find((mode) => mode === view.widths) ?? "difference", Number(view.zoom),
			found?.frames);
		this.drawControls();
		this.drawFound(found, event.lacksRows && !chosen);
		this.drawTable(searched, chosen);
	}

	loadEvent() {
		const { title, notes, footer, scope, columns, comparisons, rows } = this.loaded = this.event;

		byId("title").textContent = title;
		byId("summary").replaceChildren(...definitions(notes));
		byId("scope").textContent = scope;
		byId("footer").textContent = sentences(footer);
		byId("no-graph").hidden = !rows.length || !comparisons.length || comparisons.some(({ graphs }) => graphs);
		offer(this.sideMenu, comparisons.map(({ inputs }) => inputs));
		byId("inputs").hidden = comparisons.length > 1; // The menu names them.
		this.table.load(columns);
	}

	drawControls() {
		const { view, event, comparison, graph } = this;

		this.eventMenu.selectedIndex = this.events.indexOf(event);
		this.sideMenu.selectedIndex = event.comparisons.findIndex((other) => other === comparison);
		if (this.searchBox.value !== view.search)
			this.searchBox.value = view.search;
		byId("graph-tools").hidden = !graph.frames.length;
		byId("modes").hidden = byId("regressions").hidden = !comparison?.side;
		for (const mode of MODES)
			setPressed(mode, mode === graph.mode);
		setPressed("invert", view.invert);
		setPressed("regex", view.regex);
		setPressed("regressions", !this.sortColumn);
		byId("reset").toggleAttribute("disabled", !graph.zoomed?.parent);
	}

	/**
	 * @param {Found | undefined} found
	 * @param {boolean} mayBeMore
	 */
	drawFound(found, mayBeMore) {
		const { matches, zoomed } = this.graph;

		byId("next").hidden = !matches?.size;
		byId("found").textContent = !found ? "" : found.fault ?? [
			describeRows([...found.rows], this.comparison?.side ?? 0, mayBeMore),
			...zoomed ? [describeFrames([...matches ?? []], zoomed)] : [],
		].join(" ");
	}

	/**
	 * @param {Found | undefined} searched
	 * @param {Row | undefined} chosen
	 */
	drawTable(searched, chosen) {
		const { view, event, sortColumn } = this;
		const order = sortColumn?.order ?? orderByGrowth(this.comparison?.growths ?? []);
		const rows = order.map((i) => event.rows[i]).filter((row) => !searched || searched.rows.has(row));

		this.table.markSort(sortColumn, view.reverse);
		this.table.show(view.reverse ? rows.reverse() : rows, chosen);
		byId("empty").hidden = rows.length > 0;
		byId("empty").textContent = searched && event.rows.length ? whyNoMatch(view, searched) : event.whyEmpty;
	}

	/** @param {Frame} frame */
	zoom(frame) {
		this.change({ zoom: String(frame.position || "") });
	}

	/** The zoom stays on its function, and a second Invert returns to the very same frame. */
	invert() {
		const { zoomed, mode } = this.graph;
		const invert = !this.view.invert;
		const data = this.comparison?.graphs?.[invert ? "inverted" : "upright"];

		if (!data)
			return;
		const target = this.invertedFrom.get(zoomed) ?? counterpart(zoomed, linkFrames(data), mode);

		this.change({ invert, zoom: String(target.position || "") });
		this.invertedFrom = new Map([[this.graph.zoomed, zoomed]]);
	}

	/** @param {Column} column */
	sort(column) {
		this.change({ sort: column.heading, reverse: column === this.sortColumn && !this.view.reverse });
	}

	/** @param {Row} row */
	choose(row) {
		if (row.name !== null)
			this.change({ row: row === this.table.chosen ? "" : String(this.event.rows.indexOf(row)) });
	}

	/** @param {1 | -1} step */
	nextMatch(step) {
		const match = this.graph.neighbourMatch(step);

		if (!match)
			return;
		if (!this.graph.drawn.has(match))
			this.change({ zoom: "" });
		this.graph.visit(match);
	}

	/** Undoes the choice of a row, or else the search, or else the zoom. */
	escape() {
		if (this.view.row)
			this.change({ row: "" });
		else
			this.change(this.view.search ? { search: "" } : { zoom: "" });
	}

	/** @param {KeyboardEvent} event */
	press(event) {
		/** @type {Record<string, (() => void) | undefined>} */
		const actions = event.target === this.searchBox ? {
			Enter: () => this.nextMatch(event.shiftKey ? -1 : 1),
			Escape: () => this.searchBox.value ? this.escape() : this.graph.viewport.focus(),
		} : {
			"/": () => this.searchBox.focus(),
			o: () => byId("old").click(),
			d: () => byId("difference").click(),
			n: () => byId("new").click(),
			r: () => byId("regressions").click(),
			i: () => this.invert(),
			m: () => this.nextMatch(1),
			M: () => this.nextMatch(-1),
			Escape: () => this.escape(),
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
	/** @type {{events: EventData[]}} */
	const { events } = JSON.parse(byId("data").textContent ?? "");

	byId("static").remove();
	if (!events.length)
		return;
	byId("explorer").hidden = false;
	new Page(tellApart(events)).draw();
});
