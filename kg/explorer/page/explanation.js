// The full explanation of a pair, in a dialog.

import { address, go } from "./address.js";
import { cancel, finished, post, turns } from "./api.js";
import { byId, el, fill } from "./dom.js";
import { problem, progress } from "./states.js";

const [dialog, report, saving] = ["explanation", "report", "download-report"].map(byId);
const HURRY = "Show it now, without the score and topics";
const nextTurn = turns();

/** Shows the explanation for a query, or closes it for none. */
export async function showExplanation(query) {
  const signal = nextTurn();
  if (!query) return dialog.close();
  const [card, update] = progress("Gathering the explanation");
  const hurry = () => showExplanation({ ...query, model: 0 });
  fill(report, fill(card, ...card.children, query.model !== 0 && el("button", { onclick: hurry }, HURRY)));
  saving.hidden = true;
  if (!dialog.open) dialog.showModal();
  try {
    const job = await post("explanations", query);
    await finished(job, update, signal).finally(() => signal.aborted && cancel(job));
    const src = `api/jobs/${job.id}/report`;
    fill(report, el("iframe", { src, title: "Explanation" }));
    Object.assign(saving, { href: src, download: "explanation.html", hidden: false });
  } catch (error) {
    if (!signal.aborted) fill(report, problem({ message: error.message }, () => showExplanation(query)));
  }
}

byId("close-explanation").addEventListener("click", () => dialog.close());
dialog.addEventListener("close", () => {
  if (dialog.open || !address().explain) return;
  if (history.state?.isOverList) history.back();
  else go({ ...address(), explain: null }, { replace: true });
});
