// Shows what the address asks for.

import { address, go, href } from "./address.js";
import { cancel, finished, get, post, turns } from "./api.js";
import { byId, counted, el, fill } from "./dom.js";
import { showExplanation } from "./explanation.js";
import { forms, queryOf, setUpForms, showQuery, targetList } from "./forms.js";
import { offers, titleOf } from "./remarks.js";
import { explanationQuery, forgetView, showResult, showView } from "./results.js";
import { runList } from "./runs.js";
import * as states from "./states.js";
import { remember, showTerms, termsOf } from "./suggest.js";

const TITLE = document.title;
const nextTurn = turns();
let setup;
let shownQuestion = null;
let lastRanking = null; // so that the Rank tab leads back to one that is under way

function showState(card) {
  shownQuestion = null;
  document.title = TITLE;
  byId("results").hidden = true;
  fill(byId("state"), card).hidden = false;
}

/** Runs `work`, unless something newer takes its turn, and shows what goes wrong. */
async function attempt(work, retry) {
  const signal = nextTurn();
  try {
    await work(signal);
  } catch (error) {
    if (!signal.aborted) showState(states.problem(error, retry, replaceTerm));
  }
}

function replaceTerm(term, { id, name }) {
  const form = forms[address().view ?? "discover"];
  remember(id, name);
  for (const box of form.querySelectorAll("[data-term]")) {
    showTerms(box, termsOf(box).map((each) => (each === term ? id : each)));
  }
  form.requestSubmit();
}

async function showTable(path, question, title, signal) {
  const cancelled = () => {
    nextTurn();
    showState(states.message("Cancelled", "Change the question above, or ask it again."));
  };
  const [card, update] = states.progress(title, cancelled);
  showState(card);
  const started = await post(path, question);
  const job = await finished(started, update, signal).finally(() => signal.aborted && cancel(started));
  const table = await get(`jobs/${job.id}/table`, {}, signal);
  for (const [id, name] of Object.entries(table.names)) remember(id, name);
  showQuery(forms[question.view ?? "discover"], table.settings ?? question);
  if (!table.rows.length) {
    return showState(states.card("Nothing was found", el("p", {}, table.empty_reason), offers(table)));
  }
  byId("state").hidden = true;
  byId("results").hidden = false;
  shownQuestion = href(question);
  document.title = `${titleOf(table)} · ${TITLE}`;
  showResult(table);
}

/** A ranking goes on when the page is left or reloaded. Only its Cancel button ends it. */
async function watchRanking(question, signal) {
  const started = { id: question.job, state: "running", progress: { seconds: 0 } };
  const [card, update] = states.progress("Ranking", () => cancel(started));
  showState(card);
  lastRanking = question;
  const job = await finished(started, update, signal).finally(() => signal.aborted || (lastRanking = null));
  if (job.state === "done") return go({ view: "rank", run: job.run }, { replace: true });
  showState(states.message("The ranking was cancelled", "Change the question above, or press Rank to start again."));
}

function startRanking() {
  const query = queryOf(forms.rank);
  attempt(async (signal) => {
    showState(states.progress("Sending the list")[0]);
    const { file, body } = await targetList(setup.upload_limit);
    const job = await post("rankings", { ...query, file }, body);
    if (!signal.aborted) go({ view: "rank", ...query, job: job.id });
  }, () => forms.rank.requestSubmit());
}

async function show(signal) {
  const { sort, down, filter, new: onlyNew, wide, row, explain, ...question } = address();
  const view = question.view ?? "discover";
  forgetView();
  for (const tab of document.querySelectorAll("nav a")) tab.ariaCurrent = tab.dataset.view === view ? "page" : null;
  for (const [name, form] of Object.entries(forms)) form.hidden = name !== view;
  if (!explain) showExplanation(null);
  if (!setup?.articles) await setUp();

  if (href(question) === shownQuestion) showView();
  else if (view === "runs") showState(runList(await get("runs", {}, signal)));
  else if (question.run) await showTable("runs/open", question, "Opening the run", signal);
  else if (Object.hasOwn(forms, view)) await showQuestion(view, question, signal);
  else return go({}, { replace: true });
  if (explain && shownQuestion) showExplanation(explanationQuery());
}

async function showQuestion(view, question, signal) {
  showQuery(forms[view], question);
  if (view === "rank" && question.job) return watchRanking(question, signal);
  if (view === "discover" && question.a) return showTable("paths", question, "Following the links", signal);
  forms[view].elements.a.focus();
  if (view === "rank") return showState(states.rankInvitation());
  showState(states.discoverInvitation(await get("examples", {}, signal), ({ id }) => go({ a: id })));
}

async function setUp() {
  const isFirst = !setup;
  setup = await get("setup");
  if (isFirst) setUpForms(setup);
  if (setup.problem) throw new Error(setup.problem);
  byId("corpus").textContent = counted(setup.articles, "article");
}

const route = () => attempt(show, route);

addEventListener("popstate", route);
addEventListener("addresschange", route);
addEventListener("submit", (event) => {
  event.preventDefault();
  shownQuestion = null;
  if (event.target === forms.rank) startRanking();
  else go(queryOf(forms.discover));
});
addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='?']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go((link.dataset.view === "rank" && lastRanking) || address(link));
});
route();
