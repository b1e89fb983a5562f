// SPDX-License-Identifier: GPL-2.0
// The table. It knows no column by name: each comes with its cells and its order of the rows.

/**
 * @typedef {object} Column
 * @property {string} heading
 * @property {string} meaning
 * @property {string} style
 * @property {boolean} isKey
 * @property {boolean} isChosen It orders the rows at first.
 * @property {number[]} order
 *
 * @typedef {object} Row
 * @property {number | null} name That of its frames, if the rows are functions.
 * @property {[figure: string, name: string, style: string][]} cells
 * @property {number[]} self Its percentage of each side.
 * @property {number[] | null} inclusive The same with callees, if they were summed.
 *
 * @typedef {[amount: number, isClearRegression: boolean]} Growth
 */

const ROWS_AT_ONCE = 200;

/**
 * The positions of the rows: the clear regressions, and then the rest, each by what it grew.
 * @param {Growth[]} growths
 */
function orderByGrowth(growths) {
	return [...growths.keys()].sort((a, b) =>
		Number(growths[b][1]) - Number(growths[a][1]) || growths[b][0] - growths[a][0]);
}

class Table {
	/**
	 * @param {(column: Column) => void} onSort
	 * @param {(row: Row) => void} onChoice
	 */
	constructor(onSort, onChoice) {
		const table = /** @type {HTMLTableElement} */ (byId("table"));

		this.onSort = onSort;
		this.onChoice = onChoice;
		this.head = /** @type {HTMLElement} */ (table.tHead);
		this.body = table.tBodies[0];
		/** @type {Column[]} */
		this.columns = [];
		/** @type {Row[]} */
		this.listed = [];
		/** @type {Row | undefined} */
		this.chosen = undefined;
		byId("more").addEventListener("click", () => this.extend());
	}

	/** @param {Column[]} columns */
	load(columns) {
		this.columns = columns;
		this.head.replaceChildren(element("tr", "", ...columns.map((column) => {
			const button = element("button", "", column.heading);

			button.title = column.meaning;
			button.addEventListener("click", () => this.onSort(column));
			return element("th", column.style, button);
		})));
		byId("meanings").replaceChildren(...columns.flatMap(({ heading, meaning }) =>
			[element("dt", "", heading), element("dd", "", meaning)]));
	}

	/**
	 * @param {Column | undefined} sorted
	 * @param {boolean} isReversed
	 */
	markSort(sorted, isReversed) {
		const direction = sorted?.isKey === isReversed ? "descending" : "ascending";

		this.head.querySelectorAll("th").forEach((heading, i) => {
			heading.ariaSort = this.columns[i] === sorted ? direction : null;
		});
	}

	/**
	 * A new list starts from its top. The same list keeps its place and its focus.
	 * @param {Row[]} rows
	 * @param {Row | undefined} chosen
	 */
	show(rows, chosen) {
		this.chosen = chosen;
		if (rows.length !== this.listed.length || rows.some((row, i) => row !== this.listed[i])) {
			this.listed = rows;
			this.body.replaceChildren();
			this.extend();
			byId("listing").scrollTop = 0;
		}
		[...this.body.rows].forEach((line, i) => {
			if (line.ariaSelected)
				line.ariaSelected = String(this.listed[i] === chosen);
		});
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
		const line = element("tr", "", ...row.cells.map(([figure, name, style], i) => {
			const cell = element("td", `${this.columns[i].style} ${style}`, figure + name);

			cell.dataset.heading = this.columns[i].heading; // A narrow screen shows it.
			return cell;
		}));

		line.tabIndex = position ? -1 : 0; // Tab enters the table once, and arrows go on.
		if (row.name !== null)
			line.ariaSelected = String(row === this.chosen);
		line.addEventListener("click", () => this.onChoice(row));
		line.addEventListener("keydown", (event) => {
			if (event.key === "ArrowDown" && position + 1 === this.body.rows.length)
				this.extend();
			if (event.key === "ArrowDown" || event.key === "ArrowUp")
				this.body.rows[position + (event.key === "ArrowUp" ? -1 : 1)]?.focus();
			else if (event.key === "Enter" || event.key === " ")
				this.onChoice(row);
			else
				return;
			event.preventDefault();
		});
		return line;
	}
}
