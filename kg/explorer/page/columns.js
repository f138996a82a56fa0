// Which columns a table shows, and how they read.

import { el, whole } from "./dom.js";

const NAME = { width: 90, grows: 1 };
const LOOKS = {
  rank: { label: "#", width: 38 },
  a_name: { label: "Start (A)", ...NAME },
  b_name: { label: "Linking term (B)", ...NAME },
  c_name: { label: "Target (C)", ...NAME },
  status: { label: "Link", width: 86, title: "New: no loaded article has both" },
  score: { label: "Score", width: 62, title: "Orders the rows. It is no probability." },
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
const COUNTS = /^(rank|paths|.*_articles|.*_predications)$/;
const decimal = new Intl.NumberFormat("en", { minimumSignificantDigits: 3, maximumSignificantDigits: 3 }).format;

function cell(row, name) {
  const value = name === "c_name" ? (row.c_name ?? row.target) : row[name];
  if (value == null) return "";
  if (name === "status") {
    return el("span", { class: `tag ${row.rank ? value : "unscored"}` }, value.replace("_", " "));
  }
  if (typeof value !== "number") return [value].flat().join("; ");
  if (COUNTS.test(name)) return whole(value);
  return value && Math.abs(value) < 0.001 ? value.toExponential(1) : decimal(value);
}

export function columnsOf(table, isWide) {
  const main = MAIN[table.kind](table.by);
  if (!table.a) main.splice(1, 0, "a_name");
  const rest = isWide ? table.columns.filter((name) => !main.includes(name) && !["a", "a_name"].includes(name)) : [];
  return [...main, ...rest].map((name) => {
    const isNumber = table.rows.some((row) => typeof row[name] === "number");
    const width = Math.max(isNumber ? 66 : 140, 8 * name.length + 22);
    const column = { name, isNumber, label: name, title: table.measures[name] ?? name, width };
    if (main.includes(name)) Object.assign(column, LOOKS[name]);
    if (name === "rank" && table.rows.length > 999) column.width = 56;
    if (column.grows && isWide) column.width = 180;
    if (["via", "signals"].includes(name)) column.width = 360;
    return { ...column, cell: (row) => cell(row, name) };
  });
}
