// What is said above the list: its title, its counts, and the server's advice.

import { byId, counted, el, fill, whole } from "./dom.js";
import { forms, widen } from "./forms.js";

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

/** The server's advice to widen a term, each with the button that follows it. */
export function offers(table) {
  const form = table.kind === "ranking" ? forms.rank : forms.discover;
  return table.offers.map(({ text, button, field, terms }) => {
    const follow = el("button", { class: "plain", onclick: () => widen(form, field, terms) }, button);
    return el("p", { class: "advice" }, text, " ", follow);
  });
}

export function showRemarks(table) {
  byId("title").textContent = byId("title").title = titleOf(table);
  const counts = Object.entries(STATUSES).filter(([status]) => table.statuses?.[status]);
  const said = counts.map(([status, words]) => `${whole(table.statuses[status])} ${words}`).join(", ");
  const caveat = "“New” means new in the loaded articles. A score orders the rows; it is no probability.";
  const notes = [...table.notes, caveat].map((text) => el("p", {}, text));
  fill(
    byId("remarks"),
    table.warning !== "" && el("p", { class: "advice" }, table.warning),
    offers(table),
    el("details", {}, el("summary", {}, `Notes: ${said || "what your terms mean, and what was left out"}`), notes),
  );
}
