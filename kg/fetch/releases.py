"""PubMed's baseline and update files, of which a graph holds one year's."""

from pathlib import PurePath

from kg.errors import KgError
from kg.fetch.catalogue import Release, offered_releases, release_files, releases_in
from kg.fetch.job import Job
from kg.progress import counted


def fetch_baseline(job: Job) -> None:
    applied, begun = _loaded(job)
    baseline = offered_releases(job.web, "baseline")
    _require_year(begun, baseline[0].year)
    _fetch(job, "baseline", "baseline file", baseline, applied)
    if not job.result.declined:
        job.say(f"For what PubMed has added and changed since: {job.workspace.database.command('fetch', 'updates')}")


def fetch_updates(job: Job) -> None:
    applied, begun = _loaded(job)
    get_baseline = job.workspace.database.command("fetch", "baseline")
    no_baseline = KgError(
        f"Update files continue PubMed's baseline, and none of it is loaded. Get it with: {get_baseline}\n"
        "To bring the articles of a query up to date, run its kg fetch pubmed again."
    )
    if not begun:
        raise no_baseline
    baseline = offered_releases(job.web, "baseline")
    year = baseline[0].year
    _require_year(begun, year)
    lacking = set(baseline) - applied
    if len(lacking) == len(baseline):
        raise no_baseline
    if lacking:
        job.say(
            f"The graph lacks {len(lacking):,} of the {len(baseline):,} baseline files. To add them: {get_baseline}"
        )
    updates = offered_releases(job.web, "updatefiles")
    if updates and updates[0].year > year:
        _require_year(begun, updates[0].year)
    _fetch(job, "updatefiles", "update file", [update for update in updates if update.year == year], applied)


def _loaded(job: Job) -> tuple[set[Release], set[Release]]:
    """The files that are applied, and those whose load has at least begun."""
    state = job.workspace.state()
    applied, begun = (
        releases_in(" ".join(PurePath(source.path).name for source in sources))
        for sources in (job.loaded(), state.loaded + state.pending)
    )
    return applied, begun


def _require_year(loaded: set[Release], offered: int) -> None:
    if loaded and (year := max(loaded).year) != offered:
        remedy = "Start a new workspace: kg --home FOLDER fetch baseline" if offered > year else "Check the mirror."
        raise KgError(
            f"The graph has PubMed files of {year}, and the server offers those of {offered}. Each year starts "
            f"afresh, and a mix would keep articles that were deleted. {remedy}"
        )


def _fetch(job: Job, folder: str, noun: str, offered: list[Release], applied: set[Release]) -> None:
    numbers = {release.number for release in offered}
    if gaps := set(range(min(numbers, default=0), max(numbers, default=0))) - numbers:
        job.say(f"The server's list skips {counted(len(gaps), noun)}, from number {min(gaps)}. Run this again later.")
    if wanted := [release for release in offered if release not in applied]:
        names = " to ".join(dict.fromkeys((wanted[0].name, wanted[-1].name)))
        job.fetch_files(f"{counted(len(wanted), noun)}: {names}", release_files(wanted, folder, job.downloads))
    else:
        job.say(f"Nothing to fetch: every {noun} on the server is loaded.")
