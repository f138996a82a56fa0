// The two forms, and the queries that they stand for.

import { byId, counted, el } from "./dom.js";
import { addSuggestions, showTerms, termsOf } from "./suggest.js";

export const forms = { discover: byId("discover-form"), rank: byId("rank-form") };

const fields = (form) => [...form.elements].filter((field) => field.name);
const usual = (field) => (field.options ? field.options[0]?.value : field.defaultValue);

/** What differs from the form's defaults. */
export function queryOf(form) {
  function value(field) {
    if ("term" in field.dataset) return termsOf(field);
    if (field.type === "checkbox") return field.checked && 1;
    return field.value !== usual(field) && field.value;
  }
  return Object.fromEntries(fields(form).map((field) => [field.name, !field.disabled && value(field)]));
}

export function showQuery(form, query) {
  for (const field of fields(form)) {
    const value = query[field.name];
    if ("term" in field.dataset) showTerms(field, value);
    else if (field.type === "checkbox") field.checked = Boolean(value);
    else field.value = value ?? usual(field);
  }
  form.querySelector(".menu").open = false;
  refresh();
}

/** Asks again, with more terms in a box or with a tick in a checkbox. */
export function widen(form, name, terms) {
  const field = form.elements[name];
  if (terms) showTerms(field, [...termsOf(field), ...terms]);
  else field.checked = true;
  refresh();
  form.requestSubmit();
}

/** The name and bytes of the uploaded or pasted list. They are missing when a whole kind is ranked. */
export async function targetList(limit) {
  if (byId("kind").value) return {};
  const file = byId("file").files[0] ?? new File([byId("list").value], "Pasted list");
  if (file.size > limit.bytes) throw new Error(limit.message);
  try {
    return { file: file.name, body: await file.arrayBuffer() };
  } catch {
    byId("file").value = "";
    refresh();
    throw new Error(`${file.name} has changed or moved since you chose it. Choose it again.`);
  }
}

function refresh() {
  byId("c-kind").disabled = forms.discover.elements.per_c.disabled = Boolean(byId("c").value.trim());
  byId("list").disabled = byId("file").disabled = Boolean(byId("kind").value);
  const lines = byId("list").value.split("\n").filter((line) => line.trim()).length;
  byId("list-size").textContent = lines ? ` (${counted(lines, "line")})` : "";
  const isMissing = !lines && !byId("file").files.length;
  byId("list").setCustomValidity(isMissing ? "Paste a list, upload one, or choose a kind under Targets." : "");
  for (const form of Object.values(forms)) {
    const query = queryOf(form);
    const menu = form.querySelector(".menu");
    menu.classList.toggle("in-use", [...menu.querySelectorAll("input")].some((field) => query[field.name]));
    for (const select of form.querySelectorAll("select")) select.title = select.selectedOptions[0]?.title ?? "";
  }
}

export function setUpForms(choices) {
  for (const select of document.querySelectorAll("[data-choices]")) {
    const all = choices[select.dataset.choices];
    const option = ({ value, label, title }) => el("option", { value, title }, label ?? value);
    for (const label of new Set(all.map(({ group }) => group))) {
      const options = all.filter(({ group }) => group === label).map(option);
      select.append(...(label ? [el("optgroup", { label }, options)] : options));
    }
  }
  document.querySelectorAll("[data-term]").forEach(addSuggestions);
  // The list that was given last is the one that counts.
  byId("list").addEventListener("input", () => (byId("file").value = ""));
  byId("file").addEventListener("input", () => (byId("list").value = ""));
  for (const form of Object.values(forms)) {
    const menu = form.querySelector(".menu");
    form.addEventListener("input", refresh);
    form.addEventListener("change", refresh);
    menu.addEventListener("invalid", () => (menu.open = true), true);
    menu.addEventListener("keydown", (event) => event.key === "Escape" && (menu.open = false));
    addEventListener("pointerdown", (event) => menu.contains(event.target) || (menu.open = false));
  }
}
