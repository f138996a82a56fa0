// Which columns a table shows, and how they read.

import { el, whole } from "./dom.js";
import { valueOf } from "./rows.js";

const NAME = { width: 90, grows: 1 };
const LOOKS = {
  rank: { label: "#", width: 38 },
  a_name: { label: "Start (A)", ...NAME },
  b_name: { label: "Linking term (B)", ...NAME },
  c_name: { label: "Target (C)", ...NAME },
  status: { label: "Link", width: 86, title: "New: no loaded article has both" },
  score: { label: "Score", width: 68, title: "Orders the rows. It is no probability." },
  ab_articles: { label: "A–B", width: 50, title: "Articles with both A and B" },
  bc_articles: { label: "B–C", width: 50, title: "Articles with both B and C" },
  shared_articles: { label: "A–C", width: 50, title: "Articles with both A and C" },
  c_articles: { label: "Articles", width: 72, title: "Articles with C" },
};
const MAIN = {
  closed: (by) => ["rank", "b_name", by, "ab_articles", "bc_articles"],
  open: (by) => ["rank", "b_name", "c_name", by, "ab_articles", "bc_articles"],
  ranking: (by) => ["rank", "c_name", "status", by, "shared_articles", "c_articles"],
};
const LAST = ["via", "signals", "target", "a", "b", "c"];
const COUNTS = /^(rank|paths|.*_articles|.*_predications)$/;
const MOST_DECIMALS = 5;

/** One number of decimals for a whole column, so that its values line up: three digits of the largest. */
function numberFormat(name, numbers) {
  if (COUNTS.test(name)) return whole;
  const largest = numbers.reduce((most, number) => Math.max(most, Math.abs(number)), 0) || 1;
  const decimals = Math.max(0, 2 - Math.floor(Math.log10(largest)));
  return (value) => (decimals > MOST_DECIMALS ? value.toExponential(1) : value.toFixed(decimals));
}

function cell(row, name, format) {
  const value = valueOf(row, name);
  if (value == null) return "";
  if (name === "status") {
    return el("span", { class: `tag ${row.rank ? value : "unscored"}` }, value.replace("_", " "));
  }
  return typeof value === "number" ? format(value) : [value].flat().join("; ");
}

export function columnsOf(table, isWide) {
  const main = MAIN[table.kind](table.by);
  if (!table.a) main.splice(1, 0, "a_name");
  const isLeft = (name) => table.columns.includes(name) && !main.includes(name) && name !== "a_name";
  const rest = [...table.columns.filter((name) => !LAST.includes(name)), ...LAST].filter(isLeft);
  return [...main, ...(isWide ? rest : [])].map((name) => {
    const numbers = table.rows.map((row) => row[name]).filter((value) => typeof value === "number");
    const [isNumber, format] = [numbers.length > 0, numberFormat(name, numbers)];
    const width = Math.max(isNumber ? 72 : 140, 8 * name.length + 22);
    const column = { name, isNumber, label: name, title: table.measures[name] ?? name, width };
    if (main.includes(name)) Object.assign(column, LOOKS[name]);
    if (name === "rank" && table.rows.length > 999) column.width = 56;
    if (column.grows && isWide) column.width = 180;
    if (["via", "signals", "compounds"].includes(name)) column.width = 360;
    return { ...column, cell: (row) => cell(row, name, format) };
  });
}
