// What the network and the evidence show for the chosen row.

import { href } from "./address.js";
import { get, turns } from "./api.js";
import { byId, counted, el, fill, whole } from "./dom.js";
import { linkSection } from "./evidence.js";
import { Network } from "./network.js";
import { isKnown, startOf } from "./rows.js";

const QUOTES = 2; // so that both steps of a path are in sight
const EDGE_QUOTES = 8;
const SETTLE = 60; // ms, so that a held arrow key asks nothing of the server
const UNSCORED = {
  no_literature: "No loaded article mentions this target, so it has no score. Load its literature, and rank again.",
  unresolved: "This was not understood, or is ambiguous. The notes above the list say why. Correct it, and rank again.",
};

const tag = (status) => el("span", { class: `tag ${status}` }, status);
const remark = (...content) => el("div", {}, el("p", {}, ...content));

export class Details {
  #nextTurn = turns();
  #now = null;
  #links = new WeakMap(); // by a ranking's row, its paths

  /** `onChoose` is given a row that was picked in the network, and perhaps one step of it. */
  constructor(onChoose) {
    this.onChoose = onChoose;
    this.network = new Network(byId("network"), {
      onNode: ({ role, concept }) => this.#pick(role, (row) => row[role] === concept),
      onEdge: ({ step, row }) => this.#pick(step === "ac" ? "c" : "b", (each) => this.#has(each, step, row), step),
    });
  }

  /** Shows `rows[index]` among its neighbours. `step` narrows the evidence to one edge. */
  async show(table, rows, index, { step, b } = {}) {
    const signal = this.#nextTurn();
    const row = rows[index];
    const first = index - (index % this.network.capacity);
    const drawn = rows.slice(first, first + this.network.capacity).filter((each) => each.rank && each.a === row.a);
    byId("drawn").textContent = drawn.length ? `${whole(drawn.length)} of ${counted(rows.length, "row")}` : "Nothing to draw";
    byId("evidence-of").textContent = row?.rank ? `For number ${whole(row.rank)}` : "";
    byId("explain").disabled = !row?.rank;
    const draw = (paths) => {
      const path = paths.find((each) => each === row || each.b === b) ?? paths[0];
      this.#now = { table, rows, index, drawn, paths };
      if (drawn.length) this.network.show({ ...table, a: startOf(table, row) }, paths, drawn, { b: path?.b, c: row.c });
      else this.network.clear();
      return path;
    };
    const isRanking = table.kind === "ranking";
    let path = draw(isRanking ? (this.#links.get(row) ?? []) : drawn);
    if (!row?.rank) return this.#say(row && remark(UNSCORED[row.status] ?? "This is A itself."));

    this.#say(el("div", { class: "muted" }, "Finding sentences…"));
    await new Promise((resolve) => setTimeout(resolve, SETTLE));
    if (signal.aborted) return;
    try {
      if (isRanking && !this.#links.has(row)) {
        const a = startOf(table, row);
        const query = { a: a.terms, c: row.c, via: row.via, narrower: a.narrower, until: table.until };
        this.#links.set(row, await get("links", query, signal));
        path = draw(this.#links.get(row));
      }
      this.#evidence(row, path, step, signal);
    } catch (error) {
      if (!signal.aborted) this.#say(remark(error.message));
    }
  }

  #evidence(row, path, step, signal) {
    const { table, paths } = this.#now;
    const { until } = table;
    const a = startOf(table, row);
    const b = path && { name: path.b_name, terms: path.b };
    const c = table.c ? { ...table.c, role: "end" } : { name: row.c_name, terms: row.c, role: "target" };
    const isRanking = table.kind === "ranking";
    const isDirect = step === "ac" && isKnown(table, row);
    const quotes = isDirect || step === "ab" || step === "bc" ? EDGE_QUOTES : QUOTES;
    const section = (x, y) => linkSection(x, y, until, quotes, signal);
    const showDirect = () => {
      this.onChoose(row, "ac");
      byId("evidence").focus();
    };
    const reading = `Read the ${row.shared_articles ? counted(row.shared_articles, "article") : "claims"} with both`;
    const closed = href({ a: a.terms, c: row.c, until, narrower: a.narrower && 1 });
    const period = until ? ` up to ${until}` : "";
    this.#say(
      isKnown(table, row)
        ? !isDirect && remark(tag("known"), " ", el("button", { class: "plain", onclick: showDirect }, reading))
        : remark(tag("new"), ` No loaded article${period} has both ${a.name} and ${c.name}.`),
      isDirect && section(a, c),
      isRanking && this.#chooser(paths, !isDirect && path),
      !isDirect && b && step !== "bc" && section(a, b),
      !isDirect && b && step !== "ab" && section(c, b),
      !table.c && remark(el("a", { href: closed }, "See every term that links the two")),
    );
  }

  #chooser(paths, chosen) {
    if (!paths.length) return remark("No term links the two. The full explanation shows what the score rests on.");
    const choose = async (path, position) => {
      await this.#pick("b", (each) => each === path);
      byId("evidence").querySelectorAll(".terms button")[position]?.focus();
    };
    const button = (path, position) =>
      el("button", { "aria-pressed": String(path === chosen), onclick: () => choose(path, position) }, path.b_name);
    return el("div", {}, el("h3", {}, "Linking terms"), el("div", { class: "terms" }, paths.map(button)));
  }

  #say(...sections) {
    fill(byId("evidence"), sections).scrollTop = 0;
  }

  #has(row, step, edgeRow) {
    return [...step].every((role) => role === "a" || row[role] === edgeRow[role]);
  }

  #pick(role, fits, step) {
    const { table, rows, index, drawn, paths } = this.#now;
    if (role === "a") return;
    if (role === "b" && table.kind === "ranking") return this.show(table, rows, index, { step, b: paths.find(fits).b });
    this.onChoose(fits(rows[index]) ? rows[index] : drawn.find(fits), step);
  }
}
