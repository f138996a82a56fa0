// The nodes and edges that stand for some rows, and their places.

import { LINE_HEIGHT, lines } from "./labels.js";
import { isKnown } from "./rows.js";

const MARGIN = 12;
const BOX_HEIGHT = 22;
const MOST_SPACING = 46;
export const LEAST_SPACING = 28;

const distinct = (items) => [...new Map(items.map((item) => [item.id, item])).values()];
const thickness = (articles) => Math.min(1 + Math.log2(Math.max(articles, 1)) * 0.8, 9);

/**
 * `paths` give the B terms and their known links. `targets` give each C, and its hypothesis or known link with A.
 * One concept may be a B of one row and the C of another, so the role is part of a node's id.
 */
export function scene(table, paths, targets, size) {
  const node = (role, concept, name) => ({ id: `${role} ${concept}`, role, concept, name, label: name });
  const a = node("a", "", table.a.name);
  const bs = distinct(paths.map((row) => node("b", row.b, row.b_name)));
  const cs = distinct(targets.map((row) => node("c", row.c, row.c_name)));
  (table.kind === "closed" ? sideBySide : triangle)(a, bs, cs, size);

  const edge = (step, source, target, row, articles) => ({
    ...{ id: `${source} to ${target}`, source, target, step, row },
    ...{ thickness: thickness(articles), articles },
  });
  const direct = (row) => edge("ac", a.id, `c ${row.c}`, row, row.shared_articles || row.predication_articles || 0);
  const edges = distinct([
    ...paths.map((row) => edge("ab", a.id, `b ${row.b}`, row, row.ab_articles || row.ab_predications)),
    ...paths.map((row) => edge("bc", `b ${row.b}`, `c ${row.c}`, row, row.bc_articles || row.bc_predications)),
    ...targets.map((row) => ({ ...direct(row), isNew: !isKnown(table, row) })),
  ]);
  return [
    ...[a, ...bs, ...cs].map(({ x, y, ...data }) => ({ data, position: { x, y } })),
    ...edges.map((data) => ({ data, classes: [table.kind === "closed" ? "across" : "down"] })),
  ];
}

function column(nodes, x, width, top, bottom, gap = -1) {
  const slots = nodes.length + (gap >= 0);
  const spacing = Math.max(BOX_HEIGHT + 2, Math.min(MOST_SPACING, (bottom - top) / slots));
  const slotY = (slot) => (top + bottom) / 2 + (slot - (slots - 1) / 2) * spacing;
  nodes.forEach((node, index) => {
    Object.assign(node, { x, y: slotY(index + (gap >= 0 && index >= gap)), width, height: BOX_HEIGHT });
  });
  return slotY(gap);
}

function placeEnd(node, x, y, width, mostLines) {
  const label = lines(node.name, width - 12, mostLines);
  const height = 14 + Math.max(2, label.length) * LINE_HEIGHT;
  Object.assign(node, { x, y, width, height, label: label.join("\n"), isEnd: true });
}

/** A, the B terms and C from left to right, with a gap for the line from A to C. */
function sideBySide(a, bs, [c], { width, height }) {
  const y = column(bs, width / 2, Math.min(240, width * 0.37), MARGIN, height - MARGIN, Math.ceil(bs.length / 2));
  const endWidth = Math.min(140, width * 0.2);
  placeEnd(a, MARGIN + endWidth / 2, y, endWidth, 6);
  placeEnd(c, width - a.x, y, endWidth, 6);
}

/** A at the top, the B terms down the left, and the C terms down the right. */
function triangle(a, bs, cs, { width, height }) {
  const boxWidth = Math.min(230, width * 0.31);
  placeEnd(a, width / 2, MARGIN + 20, Math.min(300, width * 0.56), 2);
  column(bs, MARGIN + boxWidth / 2, boxWidth, 76, height - MARGIN);
  column(cs, width - MARGIN - boxWidth / 2, boxWidth, 76, height - MARGIN);
  // The edges leave A side by side, so that each can be followed and clicked.
  const reach = Math.min(a.width / 2, width / 2 - MARGIN - boxWidth) - MARGIN;
  bs.forEach((node, index) => (node.fromA = -reach * (1 - index / bs.length)));
  cs.forEach((node, index) => (node.fromA = reach * (1 - index / cs.length)));
}
