"""Messages as the page shows them: with the names of its controls in place of the command line's options."""

import re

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


def for_page(message: str) -> str:
    message = re.sub(r"(?<!\S)--[a-z-]+", lambda m: f"“{_CONTROLS[m[0]]}”" if m[0] in _CONTROLS else m[0], message)
    return re.sub(r"\b([Rr])un the command again", lambda m: "Try again" if m[1] == "R" else "try again", message)
