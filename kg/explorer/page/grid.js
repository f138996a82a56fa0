// A sortable table that makes elements only for the rows in sight, so that its length costs nothing.

import { el, fill } from "./dom.js";

const ROW_HEIGHT = 28;
const SPARE_ROWS = 10;

export class Grid {
  #columns = [];
  #rows = [];
  #selected = -1;
  #range = "";
  #head = el("div", { role: "row", class: "head", "aria-rowindex": 1 });
  #body = el("div", { role: "rowgroup", class: "body" });

  constructor(element, { onSelect, onSort, onOpen }) {
    Object.assign(this, { element, onSelect, onSort, onOpen });
    fill(element, this.#head, this.#body);
    element.style.setProperty("--row-height", `${ROW_HEIGHT}px`);
    element.addEventListener("scroll", () => this.#draw());
    element.addEventListener("keydown", (event) => this.#onKey(event));
    new ResizeObserver(() => this.#draw()).observe(element);
  }

  show(columns, rows, sort) {
    this.#columns = columns;
    this.#rows = rows;
    this.#selected = -1;
    const { style } = this.element;
    const track = ({ width, grows }) => (grows ? `minmax(${width}px, ${grows}fr)` : `${width}px`);
    style.setProperty("--columns", columns.map(track).join(" "));
    style.setProperty("--least-width", `${columns.reduce((sum, column) => sum + column.width, 12)}px`);
    this.element.ariaRowCount = rows.length + 1;
    this.#body.style.height = `${rows.length * ROW_HEIGHT}px`;
    const focused = [...this.#head.children].indexOf(document.activeElement.parentElement);
    fill(this.#head, columns.map((column) => this.#heading(column, sort)));
    this.#head.children[focused]?.firstChild.focus();
    this.element.scrollTop = 0;
    this.#range = "";
    this.#draw();
  }

  select(index) {
    this.#selected = index;
    const { element } = this;
    const lowest = (index + 2) * ROW_HEIGHT - element.clientHeight;
    element.scrollTop = Math.min(Math.max(element.scrollTop, lowest), index * ROW_HEIGHT);
    element.setAttribute("aria-activedescendant", `row-${index}`);
    this.#range = "";
    this.#draw();
  }

  #heading({ name, label, title, isNumber }, sort) {
    const order = sort.name === name && (sort.descending ? "descending" : "ascending");
    const button = el("button", { title, onclick: () => this.onSort(name) }, label);
    return el("div", { role: "columnheader", class: isNumber && "number", "aria-sort": order }, button);
  }

  #draw() {
    const { scrollTop, clientHeight } = this.element;
    const first = Math.max(0, Math.floor(scrollTop / ROW_HEIGHT) - SPARE_ROWS);
    const end = Math.ceil((scrollTop + clientHeight) / ROW_HEIGHT) + SPARE_ROWS;
    if (this.#range === `${first}-${end}`) return;
    this.#range = `${first}-${end}`;
    this.#body.style.paddingTop = `${first * ROW_HEIGHT}px`;
    fill(this.#body, this.#rows.slice(first, end).map((row, offset) => this.#row(row, first + offset)));
  }

  #row(row, index) {
    const cells = this.#columns.map(({ cell, isNumber }) => {
      const content = cell(row);
      const title = !isNumber && typeof content === "string" && content;
      return el("div", { role: "gridcell", class: isNumber && "number", title }, content);
    });
    const state = { "aria-rowindex": index + 2, "aria-selected": String(index === this.#selected) };
    return el("div", { id: `row-${index}`, role: "row", ...state, onclick: () => this.onSelect(index) }, cells);
  }

  #onKey(event) {
    if (event.target !== this.element || !this.#rows.length) return;
    if (event.key === "Enter") {
      event.preventDefault();
      return this.onOpen();
    }
    const page = Math.floor(this.element.clientHeight / ROW_HEIGHT) - 1;
    const all = this.#rows.length;
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: all, Home: -all }[event.key];
    if (!step) return;
    event.preventDefault();
    this.onSelect(Math.max(0, Math.min(all - 1, this.#selected + step)));
  }
}
