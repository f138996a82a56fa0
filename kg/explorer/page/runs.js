// The list of saved runs.

import { href } from "./address.js";
import { el, whole } from "./dom.js";
import { card, message } from "./states.js";

const HEADINGS = ["Run", "A", "Measure", "Up to year", "Hypotheses", "Saved", ""];
const STALE = "Articles were loaded after this run. Rank again to bring it up to date.";
const when = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" }).format;

function row({ run, a_name, by, until, hypotheses, created, stale }) {
  const cells = [
    el("a", { href: href({ view: "rank", run }) }, run),
    a_name ?? "several",
    by,
    until ?? "all",
    whole(hypotheses),
    when(new Date(created)),
    stale && el("span", { class: "tag denial", title: STALE }, "stale"),
  ];
  return el("tr", {}, cells.map((cell) => el("td", {}, cell)));
}

export function runList(runs) {
  if (!runs.length) return message("No saved runs yet", "Each ranking is saved here. Make one under Rank targets.");
  const head = el("tr", {}, HEADINGS.map((heading) => el("th", { scope: "col" }, heading)));
  const shown = card("Saved runs", el("table", {}, el("thead", {}, head), el("tbody", {}, runs.map(row))));
  shown.classList.add("wide");
  return shown;
}
