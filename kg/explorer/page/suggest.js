// A box for terms, with suggestions. Terms with a semicolon between them are pooled as one.

import { get, turns } from "./api.js";
import { el, fill, whole } from "./dom.js";

const NAME_REASONS = ["name", "approved symbol", "id", "named in the articles"];

// A box shows names, and the address holds ids, as two concepts may share a name.
const names = new Map();
const meant = new WeakMap(); // by box, the term that each of its names stands for

export const remember = (id, name) => names.set(id, name.replaceAll(";", ","));

const parts = (input) => input.value.split(";").map((part) => part.trim());

export const termsOf = (input) => parts(input).filter(Boolean).map((name) => meant.get(input)?.get(name) ?? name);

export function showTerms(input, terms = []) {
  meant.set(input, new Map(terms.map((term) => [names.get(term) ?? term.replaceAll(";", ","), term])));
  input.value = [...meant.get(input).keys()].join("; ");
}

export function concept({ name, kind, articles, or_more, match }) {
  const count = `${whole(articles)}${or_more ? "+" : ""} article${articles === 1 && !or_more ? "" : "s"}`;
  return el(
    "span",
    { class: "concept" },
    el("span", { title: name }, name, !NAME_REASONS.includes(match) && el("small", {}, match)),
    el("span", { class: "tag" }, kind.toLowerCase()),
    el("span", {}, count),
  );
}

export function addSuggestions(input) {
  const list = el("ul", { id: `${input.id}-suggestions`, class: "suggestions", role: "listbox", hidden: "" });
  const nextTurn = turns();
  let found = [];
  let active = -1;

  function show(suggestions, message) {
    found = suggestions;
    const options = found.map((each, index) =>
      el("li", { id: `${list.id}-${index}`, role: "option", onclick: () => pick(each) }, concept(each)),
    );
    fill(list, options, message && el("li", { class: "muted", role: "alert" }, message));
    list.hidden = !list.children.length;
    input.ariaExpanded = !list.hidden;
    activate(-1);
  }

  function activate(index) {
    active = index;
    found.forEach((_, each) => (list.children[each].ariaSelected = each === index));
    input.setAttribute("aria-activedescendant", list.children[index]?.id ?? "");
  }

  function close() {
    nextTurn();
    show([]);
  }

  function pick({ id, name }) {
    remember(id, name);
    showTerms(input, [...termsOf(input).slice(0, -1), id]);
    input.dispatchEvent(new Event("change", { bubbles: true }));
    close();
  }

  async function ask() {
    const text = parts(input).at(-1);
    if (!text) return close();
    const signal = nextTurn();
    const until = input.form.elements.until;
    try {
      const suggestions = await get("suggestions", { text, until: until.validity.valid && until.value }, signal);
      show(suggestions, !suggestions.length && "Nothing loaded is like this. Try fewer letters, or a synonym.");
    } catch (error) {
      if (!signal.aborted) show([], error.message);
    }
  }

  function onKey(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && !found.length) ask();
    else if (step) activate((Math.max(active, step > 0 ? -1 : 0) + step + found.length) % found.length);
    else if (event.key === "Enter" && active >= 0) pick(found[active]);
    else if (event.key === "Tab" && active >= 0) return pick(found[active]);
    else if (event.key === "Enter" || event.key === "Escape") return close();
    else return;
    event.preventDefault();
  }

  Object.assign(input, { role: "combobox", ariaAutoComplete: "list", ariaExpanded: false, spellcheck: false });
  input.setAttribute("aria-controls", list.id);
  input.after(list);
  input.addEventListener("keydown", onKey);
  input.addEventListener("blur", close);
  input.addEventListener("input", () => {
    activate(-1);
    ask();
  });
  list.addEventListener("mousedown", (event) => event.preventDefault()); // or the box would lose the focus first
}
