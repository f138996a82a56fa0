// Fitting the name of A or C into its box. Cytoscape.js would let a long word or name spill out.

export const FONT_FAMILY = "system-ui, Helvetica, Arial, sans-serif";
export const FONT_SIZE = 11.5;
export const LINE_HEIGHT = 14;

const pen = document.createElement("canvas").getContext("2d");
pen.font = `bold ${FONT_SIZE}px ${FONT_FAMILY}`;

/** At most `most` lines. They break after a space or a hyphen, and inside a word only if it is too long alone. */
export function lines(text, width, most) {
  const fits = (line) => pen.measureText(line.trim()).width <= width;
  const found = [""];
  for (let word of text.split(/(?<=[ -])/)) {
    if (found.at(-1) && !fits(found.at(-1) + word)) found.push("");
    while (!fits(word) && word.length > 4) {
      let cut = Math.max(1, word.trim().length - 3);
      while (cut > 1 && !fits(`${word.slice(0, cut)}-`)) cut -= 1;
      found.splice(-1, 0, `${word.slice(0, cut)}-`);
      word = word.slice(cut);
    }
    found.push(found.pop() + word);
  }
  if (found.length > most) found[most - 1] = `${found[most - 1].slice(0, -2)}…`;
  return found.slice(0, most).map((line) => line.trim());
}
