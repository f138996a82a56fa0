// The address holds the query, so that Back and bookmarks work.

const LISTS = ["a", "c"];

export function toParams(query) {
  const pairs = Object.entries(query).flatMap(([name, values]) => [values].flat().map((value) => [name, value]));
  return new URLSearchParams(pairs.filter(([, value]) => value != null && value !== "" && value !== false));
}

export function address({ search } = location) {
  const params = new URLSearchParams(search);
  const lists = LISTS.filter((name) => params.has(name)).map((name) => [name, params.getAll(name)]);
  return Object.fromEntries([...params, ...lists]);
}

export const href = (query) => `?${toParams(query)}`.replaceAll("%3A", ":");

/** Goes to a query, as a step that Back undoes. */
export function go(query, { replace = false, state = null } = {}) {
  const isHere = href(query) === href(address());
  history[replace || isHere ? "replaceState" : "pushState"](state, "", href(query));
  dispatchEvent(new Event("addresschange"));
}

/** Notes a detail of what is shown already, such as the chosen row. */
export function note(changes) {
  history.replaceState(history.state, "", href({ ...address(), ...changes }));
}
