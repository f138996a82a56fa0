"""Telling the user, by line, where a list was not taken as it stands."""

from collections import defaultdict
from pathlib import Path

from kg.cache import digest
from kg.discovery.subjects import Meaning
from kg.progress import Reporter

LISTED_LINES = 10
_HEADINGS = _IDS, _RENAMED, _REPEATS, _UNRESOLVED = "Ids", "Renamed", "Repeats, given one row", "Not understood"


class ListReport:
    def __init__(self) -> None:
        self._notes: defaultdict[str, list[str]] = defaultdict(list)

    def add(self, line: int, meaning: Meaning) -> None:
        text, subject = meaning.text, meaning.subject
        if subject is None:
            self._notes[_UNRESOLVED].append(f"  line {line}: {text!r} {meaning.problem}")
        elif text.lower() != subject.name.lower():
            reason = meaning.candidates[0].reason
            note = f"  line {line}: {text!r} is {subject.name} ({subject.id}; {reason})"
            self._notes[_IDS if reason == "id" else _RENAMED].append(note)

    def add_repeat(self, line: int, text: str, first_line: int) -> None:
        self._notes[_REPEATS].append(f"  line {line}: {text!r} repeats line {first_line}")

    def say(self, reporter: Reporter, folder: Path | None) -> None:
        """A long report goes to a file in `folder`, and only its first lines are said."""
        whole = self._text(None)
        if folder and any(len(notes) > LISTED_LINES for notes in self._notes.values()):
            folder.mkdir(parents=True, exist_ok=True)
            file = folder / f"list-{digest(whole)[:10]}.txt"
            file.write_text(whole + "\n", encoding="utf-8")
            reporter.say(f"{self._text(LISTED_LINES)}\nEvery line is in {file}")
        elif whole:
            reporter.say(whole)

    def _text(self, limit: int | None) -> str:
        lines = []
        for heading in _HEADINGS:
            if notes := self._notes[heading]:
                lines += [f"{heading} ({len(notes):,}):", *notes[:limit]]
                if limit and len(notes) > limit:
                    lines.append(f"  and {len(notes) - limit:,} more")
        return "\n".join(lines)
