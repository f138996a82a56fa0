// How the network looks. Nothing is told by colour alone: a hypothesis is dotted, and the chosen B is filled.

import { FONT_FAMILY, FONT_SIZE, LINE_HEIGHT } from "./labels.js";

const page = getComputedStyle(document.documentElement);
const [ink, blue, red, link] = ["ink", "blue", "red", "link"].map((name) => page.getPropertyValue(`--${name}`).trim());

const STYLES = {
  node: {
    shape: "round-rectangle",
    width: "data(width)",
    height: "data(height)",
    label: "data(label)",
    color: ink,
    "font-family": FONT_FAMILY,
    "font-size": FONT_SIZE,
    "line-height": LINE_HEIGHT / FONT_SIZE,
    "text-valign": "center",
    "text-wrap": "ellipsis",
    "text-max-width": (node) => `${node.data("width") - 10}px`,
    "background-color": "#f4f6f9",
    "border-color": "#b7c1ce",
    "border-width": 1,
  },
  "node[role = 'c']": { "background-color": "#fff", "border-color": link },
  "node[role = 'c'].chosen": { "border-color": ink, "border-width": 2.5, "font-weight": "bold" },
  "node[role = 'b'].chosen": { "background-color": blue, "border-color": blue, color: "#fff", "font-weight": "bold" },
  "node[?isEnd], node[?isEnd][role = 'c'].chosen": {
    "background-color": ink,
    "border-color": ink,
    "border-width": 1,
    color: "#fff",
    "font-weight": "bold",
    "text-wrap": "wrap",
  },
  edge: { width: "data(thickness)", "curve-style": "straight", "line-color": link, "line-opacity": 0.6 },
  "edge[step = 'bc']": { "source-endpoint": "50% 0" },
  "edge.across[step = 'ab']": { "target-endpoint": "-50% 0" },
  "edge.down": { "target-endpoint": "-50% 0" },
  "edge.down[step = 'ab']": { "target-endpoint": "50% 0" },
  "edge.down[step != 'bc']": { "source-endpoint": (edge) => `${edge.target().data("fromA")}px 50%` },
  "edge.chosen": { "line-color": blue, "line-opacity": 1, "z-index": 2 },
  "edge.chosen[step = 'ac']": { "line-color": ink },
  "edge[?isNew], edge[?isNew].chosen[step = 'ac']": {
    width: 2,
    "line-color": red,
    "line-style": "dashed",
    "line-dash-pattern": [0.1, 5],
    "line-cap": "round",
  },
  "edge[?isNew][step = 'ac'].chosen": { width: 4, "line-dash-pattern": [0.1, 8] },
  "edge.pointed": { "line-opacity": 1, "overlay-color": blue, "overlay-opacity": 0.15, "overlay-padding": 5 },
};

export const style = Object.entries(STYLES).map(([selector, style]) => ({ selector, style }));
