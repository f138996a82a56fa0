"""Messages as the page shows them: with the names of its controls in place of the command line's options."""

import re
import shlex
from typing import Any

from kg.progress import some_of

_CONTROLS = {
    "--until": "Up to year",
    "--by": "Measure",
    "--top": "Limit",
    "--kind": "Targets",
    "--b-kind": "Kind of B",
    "--c-kind": "Kind of C",
    "--per-c": "One row for each C",
    "--narrower": "Include narrower MeSH terms",
    "--titles-only": "Links in titles only",
    "--predications-only": "Predications only",
    "--general": "Keep general terms",
    "--min-support": "Least articles a link",
    "--min-articles": "Least articles a target",
}


def offer(note: str) -> dict[str, Any] | None:
    """Advice to widen a term, as a text and a button that changes one of the form's fields."""
    if found := re.fullmatch(r"(.*) To pool them, add: (--([ac]) .*)", note):
        names = shlex.split(found[2])[1::2]
        return {"text": found[1], "button": f"Pool with {some_of(names, 2)}", "field": found[3], "terms": names}
    if found := re.fullmatch(r"(.*) --narrower includes them\.", note):
        return {"text": found[1], "button": "Include them", "field": "narrower"}
    return None


def for_page(message: str) -> str:
    message = message.replace("--top N", "A higher --top").replace(" --b-list names your own.", "")
    message = re.sub(r"(?<!\S)--[a-z-]+", lambda m: f"“{_CONTROLS[m[0]]}”" if m[0] in _CONTROLS else m[0], message)
    return re.sub(r"\b([Rr])un the command again", lambda m: "Try again" if m[1] == "R" else "try again", message)
