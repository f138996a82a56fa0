// The sentences and articles behind one link.

import { get } from "./api.js";
import { counted, el, fill } from "./dom.js";

const MOST_QUOTES = 100;
const MORE_QUOTES = 10;

function quote({ pieces, url, pmid, article, year, title, closeness, claim, denial }) {
  const text = pieces.map(([piece, end]) => (end ? el("mark", { class: end }, piece) : piece));
  const link = { href: url, title, target: "_blank", rel: "noopener noreferrer" };
  const source = url ? el("a", link, `PubMed ${pmid}`) : el("span", { title }, article);
  const facts = [year, claim || closeness].filter(Boolean).map((fact) => ` · ${fact}`);
  return el("blockquote", {}, text, el("footer", {}, source, facts, " ", denial && tag("denial")));
}

const tag = (text) => el("span", { class: "tag denial" }, text);

function predicate({ text, articles, negated, contradicted }) {
  const marks = [negated && tag("denial"), " ", contradicted && tag("contradicted")];
  return el("p", { class: "muted" }, `${text} (${counted(articles, "article")}) `, marks);
}

/** A section that fills itself. `x` and `y` each have a `name` and `terms`. */
export function linkSection(x, y, until, top, signal) {
  const heading = el("h3", {}, el("mark", { class: "x" }, x.name), " and ", el("mark", { class: "y" }, y.name));
  const section = el("section", {}, heading, el("p", { class: "muted" }, "Finding sentences…"));
  const action = (text, top) => el("button", { class: "plain", onclick: () => load(top, true) }, text);

  async function load(top, takesFocus) {
    try {
      const query = { x: x.terms, y: y.terms, y_role: y.role, narrower: x.narrower, until, top };
      const edge = await get("evidence", query, signal);
      const since = edge.first_year ? `, the first in ${edge.first_year}` : "";
      const hasMore = edge.quotes.length === top && top < Math.min(edge.articles, MOST_QUOTES);
      fill(
        section,
        el("div", {}, heading, el("p", { class: "muted" }, counted(edge.articles, "article"), since)),
        edge.predicates.slice(0, top).map(predicate),
        edge.quotes.map(quote),
        hasMore && action("Show more", Math.min(top + MORE_QUOTES, MOST_QUOTES)),
      );
      if (takesFocus) [...section.querySelectorAll("a, button")].at(-1)?.focus({ preventScroll: true });
    } catch (error) {
      if (!signal.aborted) fill(section, heading, el("p", { role: "alert" }, error.message), action("Try again", top));
    }
  }
  load(top);
  return section;
}
