// A result: its list, kept in step with the network, the evidence and the address.

import { address, go, href, note } from "./address.js";
import { request } from "./api.js";
import { columnsOf } from "./columns.js";
import { Details } from "./details.js";
import { byId, download, el } from "./dom.js";
import { Grid } from "./grid.js";
import { showRemarks, showSummary, titleOf } from "./remarks.js";
import { filtered, sorted, startOf } from "./rows.js";

const NOTE_WAIT = 200; // ms. Browsers refuse an address that changes too often.
const POSITION = Symbol(); // of a row in the table. A user's column can have any name.
const [filter, onlyNew, wide] = ["filter", "only-new", "wide"].map(byId);

let table, sort, chosen, noting;
let ordered = [];
let rows = [];

const grid = new Grid(byId("grid"), { onSelect: choose, onSort: sortBy, onOpen: explain });
const details = new Details((row, step) => choose(rows.indexOf(row), step));

/** `sent` has a list of values a row, without the empty ones at its end. */
export function showResult(sent) {
  const toRow = (values, number) => {
    const row = { __proto__: null, [POSITION]: number };
    values.forEach((value, position) => (row[sent.columns[position]] = value));
    return row;
  };
  table = { ...sent, rows: sent.rows.map(toRow) };
  byId("only-new-label").hidden = table.kind !== "ranking";
  showRemarks(table);
  readView(address());
}

/** Takes the order, the filters and the chosen row from the address, unless they are shown already. */
export function showView() {
  if (href({ ...address(), ...view() }) !== href(address())) readView(address());
}

function readView(query) {
  filter.value = query.filter ?? "";
  onlyNew.checked = Boolean(query.new) && table.kind === "ranking";
  wide.checked = Boolean(query.wide);
  sort = { name: query.sort ?? "rank", descending: Boolean(query.down) };
  ordered = sorted(table.rows, sort);
  list(table.rows[query.row - 1]);
}

export const forgetView = () => clearTimeout(noting);

export function explanationQuery() {
  if (!chosen?.rank) return null;
  const a = startOf(table, chosen);
  return { a: a.terms, c: table.c?.terms ?? chosen.c, narrower: a.narrower, until: table.until };
}

function list(wanted) {
  rows = filtered(ordered, filter.value, onlyNew.checked);
  byId("results").classList.toggle("wide", wide.checked);
  byId("no-rows").hidden = rows.length > 0;
  showSummary(table, rows.length);
  grid.show(columnsOf(table, wide.checked), rows, sort);
  choose(Math.max(0, rows.indexOf(wanted)));
}

function choose(index, step) {
  chosen = rows[index];
  grid.select(index);
  details.show(table, rows, index, { step });
  forgetView();
  noting = setTimeout(() => note(view()), NOTE_WAIT);
}

function view() {
  return {
    ...{ sort: sort.name !== "rank" && sort.name, down: sort.descending && 1 },
    ...{ filter: filter.value, new: onlyNew.checked && 1, wide: wide.checked && 1 },
    row: chosen !== rows[0] && chosen[POSITION] + 1,
  };
}

function sortBy(name) {
  const isBestLow = table.lower_is_better.includes(name) || table.rows.some((row) => typeof row[name] === "string");
  sort = { name, descending: name === sort.name ? !sort.descending : !isBestLow };
  ordered = sorted(table.rows, sort);
  list();
}

function explain() {
  if (!explanationQuery()) return;
  note(view());
  go({ ...address(), explain: 1 }, { state: { isOverList: true } });
}

async function downloadTable() {
  try {
    const body = JSON.stringify(rows.map((row) => row[POSITION]));
    const options = { method: "POST", body, headers: { "Content-Type": "application/json" } };
    download(await (await request(`jobs/${table.job}/csv`, {}, options)).blob(), `${titleOf(table)}.csv`);
  } catch (error) {
    byId("remarks").append(el("p", { class: "advice", role: "alert" }, error.message));
  }
}

for (const control of [filter, onlyNew, wide]) control.addEventListener("input", () => list(chosen));
byId("explain").addEventListener("click", explain);
byId("fit").addEventListener("click", () => details.network.reset());
byId("download-table").addEventListener("click", downloadTable);
byId("download-picture").addEventListener("click", () => download(details.network.picture(), `${titleOf(table)}.png`));
