// What is said above the list: its title, its counts, and the server's advice.

import { byId, counted, el, fill, whole } from "./dom.js";

const STATUSES = { new: "new", known: "known", no_literature: "with no literature", unresolved: "not understood" };

export function titleOf({ kind, a, c, name }) {
  if (kind === "closed") return `${a.name} and ${c.name}`;
  return kind === "open" ? `New links from ${a.name}` : name || (a ? `Targets for ${a.name}` : "Ranked pairs");
}

function size({ kind, rows, total, per_c }) {
  const noun = { closed: ["linking term"], open: [per_c ? "target" : "path"], ranking: ["target"] }[kind];
  return `${total > rows.length ? `The best ${whole(rows.length)} of ` : ""}${counted(total, ...noun)}`;
}

export function showSummary(table, shown) {
  const period = table.until ? `, up to ${table.until}` : "";
  const filter = shown < table.rows.length ? `; ${whole(shown)} shown` : "";
  byId("summary").textContent = size(table) + period + filter;
}

export function showRemarks(table) {
  byId("title").textContent = byId("title").title = titleOf(table);
  const counts = Object.entries(STATUSES).filter(([status]) => table.statuses?.[status]);
  const said = counts.map(([status, words]) => `${whole(table.statuses[status])} ${words}`).join(", ");
  const caveat = "“New” means new in the loaded articles. A score orders the rows; it is no probability.";
  const folded = (summary, texts, attributes) =>
    el("details", attributes, el("summary", {}, summary), texts.map((text) => el("p", {}, text)));
  fill(
    byId("remarks"),
    table.advice.map((text) => folded(text, [], { class: "advice" })),
    folded(said ? `Notes: ${said}` : "Notes on how your terms were read", [...table.notes, caveat]),
  );
}
