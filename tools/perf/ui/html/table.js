// SPDX-License-Identifier: GPL-2.0
// The table. It knows no column by name: each comes with its cells and its order of the rows.

/**
 * @typedef {object} Column
 * @property {string} heading
 * @property {boolean} isKey
 * @property {boolean} isWord
 * @property {boolean} isChosen It orders the rows at first.
 * @property {number[]} order
 *
 * @typedef {object} Row
 * @property {number | null} name That of its frames, if the rows are functions.
 * @property {[figure: string, name: string, style: string][]} cells
 */

const ROWS_AT_ONCE = 200;

/** @param {Column} column */
function alignment(column) {
	return column.isKey || column.isWord ? "text" : "";
}

class Table {
	/** @param {() => void} onChoice */
	constructor(onChoice) {
		const table = /** @type {HTMLTableElement} */ (byId("table"));

		this.onChoice = onChoice;
		this.head = /** @type {HTMLElement} */ (table.tHead);
		this.body = table.tBodies[0];
		/** @type {Column[]} */
		this.columns = [];
		/** @type {Row[]} */
		this.rows = [];
		/** @type {Row[]} Those that pass the search, in order. */
		this.listed = [];
		/** @type {Row | undefined} */
		this.chosen = undefined;
		/** @type {((text: string) => boolean) | undefined} */
		this.accepts = undefined;
		this.sortColumn = 0;
		this.isReversed = false;
		byId("more").addEventListener("click", () => this.extend());
	}

	/** @param {{columns: Column[], rows: Row[]}} data */
	load({ columns, rows }) {
		this.columns = columns;
		this.rows = rows;
		this.chosen = undefined;
		this.sortColumn = columns.findIndex((column) => column.isChosen);
		this.isReversed = false;
		this.head.replaceChildren(element("tr", "", ...columns.map((column, i) => {
			const button = element("button", "", column.heading);

			button.addEventListener("click", () => this.sort(i));
			return element("th", alignment(column), button);
		})));
	}

	/** @param {number} column */
	sort(column) {
		this.isReversed = column === this.sortColumn && !this.isReversed;
		this.sortColumn = column;
		this.draw();
	}

	draw() {
		const { accepts, columns } = this;
		const { order, isKey } = columns[this.sortColumn];

		this.listed = order.map((position) => this.rows[position]).filter((row) =>
			!accepts || row.cells.some(([, name]) => name && accepts(name)));
		if (this.isReversed)
			this.listed.reverse();
		this.head.querySelectorAll("th").forEach((heading, i) => {
			const direction = isKey === this.isReversed ? "descending" : "ascending";

			heading.ariaSort = i === this.sortColumn ? direction : null;
		});
		this.body.replaceChildren();
		this.extend();
	}

	extend() {
		const start = this.body.rows.length;

		this.body.append(...this.listed.slice(start, start + ROWS_AT_ONCE).map((row, i) =>
			this.line(row, start + i)));
		const left = this.listed.length - this.body.rows.length;

		byId("more").hidden = !left;
		byId("more").textContent = `Show ${Math.min(left, ROWS_AT_ONCE)} more of ${left}`;
	}

	/**
	 * @param {Row} row
	 * @param {number} position
	 */
	line(row, position) {
		const line = element("tr", "", ...row.cells.map(([figure, name, style], i) =>
			element("td", `${alignment(this.columns[i])} ${style}`, figure + name)));

		line.tabIndex = position ? -1 : 0; // Tab enters the table once, and arrows go on.
		if (row.name !== null)
			line.ariaSelected = String(row === this.chosen);
		line.addEventListener("click", () => this.toggle(row));
		line.addEventListener("keydown", (event) => {
			if (event.key === "ArrowDown" && position + 1 === this.body.rows.length)
				this.extend();
			if (event.key === "ArrowDown" || event.key === "ArrowUp")
				this.body.rows[position + (event.key === "ArrowUp" ? -1 : 1)]?.focus();
			else if (event.key === "Enter" || event.key === " ")
				this.toggle(row);
			else
				return;
			event.preventDefault();
		});
		return line;
	}

	/** @param {Row} row */
	toggle(row) {
		if (row.name === null)
			return;
		this.choose(row === this.chosen ? undefined : row);
		this.onChoice();
	}

	/** @param {Row | undefined} row */
	choose(row) {
		this.chosen = row;
		[...this.body.rows].forEach((line, i) => {
			if (line.ariaSelected)
				line.ariaSelected = String(this.listed[i] === row);
		});
	}
}
