// Reading, sorting and filtering a table's rows.

const alphabetical = new Intl.Collator("en", { numeric: true }).compare;
const isNumeric = (value) => typeof value === "number" || (value.trim() !== "" && !Number.isNaN(Number(value)));

/** In a ranking of pairs, each row has an A of its own. */
export const startOf = (table, row) => table.a ?? { name: row.a_name, terms: row.a };

export const isKnown = (table, row) => table.is_known || row.status === "known" || row.shared_articles > 0;

/** A target that was not understood is named as it was typed. */
export const valueOf = (row, name) => (name === "c_name" ? (row.c_name ?? row.target) : row[name]);

/** Empty cells go last, either way. A user's own column of numbers arrives as text, and sorts as numbers. */
export function sorted(rows, { name, descending }) {
  const sign = descending ? -1 : 1;
  const entry = (row) => {
    const value = valueOf(row, name);
    const key = Array.isArray(value) ? value.join(" ") : value;
    return { row, key: key != null && isNumeric(key) ? Number(key) : key };
  };
  const entries = rows.map(entry);
  const ofType = (type) => entries.filter(({ key }) => typeof key === type);
  return [
    ...ofType("number").sort((one, other) => sign * (one.key - other.key)),
    ...ofType("string").sort((one, other) => sign * alphabetical(one.key, other.key)),
    ...entries.filter(({ key }) => key == null),
  ].map(({ row }) => row);
}

export function filtered(rows, text, onlyNew) {
  const wanted = text.trim().toLowerCase();
  const isNamed = (row) => [row.b_name, row.c_name, row.target].some((name) => name?.toLowerCase().includes(wanted));
  return rows.filter((row) => (!onlyNew || row.status === "new") && (!wanted || isNamed(row)));
}
