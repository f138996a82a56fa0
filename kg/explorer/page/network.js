// The network beside the list.

import cytoscape from "../cytoscape.js";
import { counted } from "./dom.js";
import { style } from "./network-style.js";
import { LEAST_SPACING, scene } from "./scene.js";

const ROOM_FOR_A = 90;
const pixelRatio = Math.max(2, devicePixelRatio); // or small labels blur

export class Network {
  #cy;
  #shown = null;

  constructor(container, { onNode, onEdge }) {
    this.container = container;
    this.#cy = cytoscape({ container, style, minZoom: 0.4, maxZoom: 3, autounselectify: true, pixelRatio });
    this.#cy.on("tap", "node", ({ target }) => onNode(target.data()));
    this.#cy.on("tap", "edge", ({ target }) => onEdge(target.data()));
    this.#cy.on("mouseover mouseout", "node, edge", ({ type, target }) => this.#point(target, type === "mouseover"));
    new ResizeObserver(() => this.reset()).observe(container);
  }

  /** How many rows can be drawn and still be read. */
  get capacity() {
    return Math.max(5, Math.floor((this.container.clientHeight - ROOM_FOR_A) / LEAST_SPACING));
  }

  show(table, paths, targets, chosen) {
    this.#shown = { table, paths, targets, chosen };
    this.reset();
  }

  clear() {
    this.#shown = null;
    this.#cy.elements().remove();
  }

  reset() {
    const { clientWidth: width, clientHeight: height } = this.container;
    if (!this.#shown || !width) return;
    const { table, paths, targets, chosen } = this.#shown;
    const cy = this.#cy.resize();
    cy.batch(() => {
      cy.elements().remove();
      cy.add(scene(table, paths, targets, { width, height }));
      const ids = ["a ", `b ${chosen.b}`, `c ${chosen.c}`];
      const nodes = cy.nodes().filter((node) => ids.includes(node.id()));
      nodes.union(nodes.edgesWith(nodes)).addClass("chosen");
    });
    cy.viewport({ zoom: 1, pan: { x: 0, y: 0 } });
  }

  picture() {
    return this.#cy.png({ output: "blob", bg: "#fff", scale: 3 });
  }

  #point(element, isOver) {
    const { name, articles, isNew } = element.data();
    const ends = () => element.connectedNodes().map((node) => node.data("name")).join(" – ");
    element.toggleClass("pointed", isOver);
    this.container.style.cursor = isOver ? "pointer" : "";
    this.container.title = isOver ? (name ?? `${ends()}: ${isNew ? "hypothesis" : counted(articles, "article")}`) : "";
  }
}
