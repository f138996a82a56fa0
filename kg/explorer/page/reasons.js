// The evidence panel's content for one row: what is known of A and C, and the steps of one path between them.

import { href } from "./address.js";
import { counted, el } from "./dom.js";
import { linkSection } from "./evidence.js";
import { isKnown, startOf } from "./rows.js";

const PATH_QUOTES = 2; // so that both steps are in sight
const EDGE_QUOTES = 8;
const UNSCORED = {
  no_literature: "No loaded article mentions this target, so it has no score. Load its literature, and rank again.",
  unresolved: "This was not understood, or is ambiguous. The notes above the list say why. Correct it, and rank again.",
};

export const remark = (...content) => el("div", {}, el("p", {}, ...content));

export const whyUnscored = (row) => remark(UNSCORED[row.status] ?? "This is A itself, so it has no score.");

/** `step` is "ab", "bc" or "ac" to show only that edge. */
export function reasons({ table, row, paths, path, step }, { onDirect, onPath }, signal) {
  const a = startOf(table, row);
  const b = path && { name: path.b_name, terms: path.b };
  const c = table.c ? { ...table.c, role: "end" } : { name: row.c_name, terms: row.c, role: "target" };
  const isDirect = step === "ac" && isKnown(table, row);
  const steps = isDirect ? [[a, c]] : [step !== "bc" && [a, b], step !== "ab" && [c, b]].filter((ends) => ends?.[1]);
  const quotes = steps.length > 1 ? PATH_QUOTES : EDGE_QUOTES;
  const sections = steps.map(([x, y]) => linkSection(x, y, table.until, quotes, signal));
  const closed = href({ a: a.terms, c: row.c, until: table.until, narrower: a.narrower && 1 });
  const terms = table.kind === "ranking" && chooser(paths, !isDirect && path, onPath);
  const onward = !table.c && remark(el("a", { href: closed }, "See every term that links the two"));
  if (isDirect) return [...sections, terms, onward];
  return [standing(table, row, `${a.name} and ${c.name}`, onDirect), terms, ...sections, onward];
}

function standing(table, row, both, onDirect) {
  const tag = (status) => el("span", { class: `tag ${status}` }, status);
  const period = table.until ? ` up to ${table.until}` : "";
  if (!isKnown(table, row)) return remark(tag("new"), ` No loaded article${period} has both ${both}.`);
  const sources = row.shared_articles ? counted(row.shared_articles, "article") : "claims";
  const button = el("button", { class: "plain", onclick: onDirect }, `Read the ${sources} with both`);
  return remark(tag("known"), " ", button);
}

function chooser(paths, chosen, onPath) {
  if (!paths.length) return remark("The ranking names no linking term. The full explanation shows its other signals.");
  const button = (path) =>
    el("button", { "aria-pressed": String(path === chosen), onclick: () => onPath(path) }, path.b_name);
  return el("div", {}, el("h3", {}, "Linking terms"), el("div", { class: "terms" }, paths.map(button)));
}
