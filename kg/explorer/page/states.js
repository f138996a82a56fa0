// What stands in place of a result: an invitation, progress, or a problem. Each says what to do next.

import { counted, el, whole } from "./dom.js";
import { concept } from "./suggest.js";

const TELLING_SHARE = 0.15; // of a step. Its slow start would give a wrong estimate of the rest.

const duration = (seconds) =>
  seconds < 90 ? counted(Math.ceil(seconds), "second") : counted(Math.round(seconds / 60), "minute");

export const card = (title, ...content) => el("div", { class: "card" }, el("h2", {}, title), ...content);

export const message = (title, ...texts) => card(title, texts.map((text) => el("p", {}, text)));

const ways = (...pairs) => el("dl", {}, pairs.flatMap(([way, text]) => [el("dt", {}, way), el("dd", {}, text)]));

export function discoverInvitation(examples, onPick) {
  const buttons = examples.map((each) => el("button", { onclick: () => onPick(each) }, each.name));
  return card(
    "Find links that no single article makes",
    el("p", {}, "If some articles tie A to B, and others tie B to C, then A and C may be related."),
    ways(
      ["Give A", "to see which C terms the literature points to, though no article has both."],
      ["Give A and C", "to see the B terms that could explain a link between them."],
    ),
    buttons.length > 0 && el("div", { class: "examples" }, "Try:", buttons),
    el("p", { class: "muted" }, "To pool near-synonyms as one term, put a semicolon between them."),
  );
}

export const rankInvitation = () =>
  card(
    "Which of these should I test first?",
    ways(
      ["1. Give A", "such as a disease."],
      ["2. Give targets", "as a pasted list, a text, CSV or Excel file, or a whole kind."],
      ["3. Press Rank", "for a saved ranking whose rows lead to their evidence."],
    ),
    el("p", { class: "muted" }, "The first ranking after a load also learns from the articles, and so takes longer."),
  );

export function problem(error, onRetry, onChoice) {
  const choices = (error.choices ?? []).map((each) =>
    el("button", { class: "choice", onclick: () => onChoice(error.term, each) }, concept(each)),
  );
  const shown = message(choices.length ? "Which did you mean?" : "That did not work", error.message);
  shown.append(...(choices.length ? choices : [el("button", { onclick: onRetry }, "Try again")]));
  shown.classList.add("problem");
  shown.role = "alert";
  return shown;
}

/** A card, and the function that shows a job's progress in it. */
export function progress(title, onCancel) {
  const step = el("p");
  const bar = el("progress", { "aria-label": title });
  const figures = el("p", { class: "muted", "aria-live": "off" });
  const shown = card(title, step, bar, figures, onCancel && el("button", { onclick: onCancel }, "Cancel"));

  function update({ progress: now }) {
    const text = now.step || "Reading the graph";
    if (step.textContent !== text) step.textContent = text;
    if (now.done) bar.value = now.done / now.total;
    else bar.removeAttribute("value");
    const share = now.done / now.total;
    const left = now.seconds / share - now.seconds;
    const time = share > TELLING_SHARE ? `about ${duration(left)} left` : `${duration(now.seconds)} so far`;
    figures.textContent = now.done ? `${whole(now.done)} of ${whole(now.total)}, ${time}` : time;
  }
  return [shown, update];
}
