// Keeps the network and the evidence in step with the chosen row.

import { get, turns } from "./api.js";
import { byId, counted, fill, whole } from "./dom.js";
import { Network } from "./network.js";
import { reasons, remark, whyUnscored } from "./reasons.js";
import { startOf } from "./rows.js";

const SETTLE = 60; // ms, so that a held arrow key asks nothing of the server

const say = (...sections) => (fill(byId("evidence"), ...sections).scrollTop = 0);

export class Details {
  #nextTurn = turns();
  #now = null;
  #links = new WeakMap(); // by a ranking's row, its paths

  /** `onChoose` is given a row that was picked in the network, and perhaps one step of it. */
  constructor(onChoose) {
    this.onChoose = onChoose;
    const hasEdge = (row, edge) => [...edge.step].every((role) => row[role] === edge.row[role]);
    this.network = new Network(byId("network"), {
      onNode: ({ role, concept }) => role !== "a" && this.#pick(role, (row) => row[role] === concept),
      onEdge: (edge) => this.#pick(edge.step === "ac" ? "c" : "b", (row) => hasEdge(row, edge), edge.step),
    });
  }

  /** Shows `rows[index]` among its neighbours. `step` narrows the evidence to one edge, and `b` picks a path. */
  async show(table, rows, index, { step, b } = {}) {
    const signal = this.#nextTurn();
    const row = rows[index];
    const { capacity } = this.network;
    const first = index - (index % capacity);
    const drawn = rows.slice(first, first + capacity).filter((each) => each.rank && each.a === row.a);
    this.#now = { table, rows, index, row, drawn, step, b };
    byId("drawn").textContent = `${whole(drawn.length)} of ${counted(rows.length, "row")}`;
    byId("evidence-of").textContent = row?.rank ? `For number ${whole(row.rank)}` : "";
    byId("explain").disabled = !row?.rank;
    byId("download-picture").disabled = !drawn.length;
    this.#draw();
    if (!row?.rank) return say(row && whyUnscored(row));

    say(remark("Finding sentences…"));
    await new Promise((resolve) => setTimeout(resolve, SETTLE));
    try {
      signal.throwIfAborted();
      if (table.kind === "ranking" && !this.#links.has(row)) await this.#fetchLinks(signal);
      say(reasons(this.#now, { onDirect: () => this.#toDirect(), onPath: (path) => this.#toPath(path) }, signal));
    } catch (error) {
      if (!signal.aborted) say(remark(error.message));
    }
  }

  #draw() {
    const { table, row, drawn, b } = this.#now;
    const paths = table.kind === "ranking" ? (this.#links.get(row) ?? []) : drawn;
    const path = paths.find((each) => each === row || each.b === b) ?? paths[0];
    Object.assign(this.#now, { paths, path });
    if (drawn.length) this.network.show({ ...table, a: startOf(table, row) }, paths, drawn, { b: path?.b, c: row.c });
    else this.network.clear();
  }

  async #fetchLinks(signal) {
    const { table, row } = this.#now;
    const { terms, narrower } = startOf(table, row);
    const query = { a: terms, c: row.c, via: row.via, narrower, until: table.until };
    this.#links.set(row, await get("links", query, signal));
    this.#draw();
  }

  // The button that was pressed is replaced, so these two say where the focus goes.
  #toDirect() {
    this.onChoose(this.#now.row, "ac");
    byId("evidence").focus();
  }

  async #toPath(path) {
    await this.#pick("b", (each) => each === path);
    byId("evidence").querySelector("[aria-pressed=true]")?.focus();
  }

  #pick(role, fits, step) {
    const { table, rows, index, row, drawn, paths } = this.#now;
    if (role === "b" && table.kind === "ranking") return this.show(table, rows, index, { step, b: paths.find(fits).b });
    this.onChoose(fits(row) ? row : drawn.find(fits), step);
  }
}
