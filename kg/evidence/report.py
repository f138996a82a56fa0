"""An explanation as one HTML page."""

from importlib.metadata import version
from importlib.resources import files

from jinja2 import Environment, StrictUndefined

from kg.evidence.explanation import Explanation
from kg.evidence.pictures import network_picture, plane_picture
from kg.progress import counted, some_of

SHOWN_TOPICS = 8


def render(explanation: Explanation) -> str:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    template = environment.from_string((files("kg.evidence") / "report.html").read_text(encoding="utf-8"))
    region, names = explanation.region, (explanation.a.name, explanation.c.name)
    return template.render(
        vars(explanation),
        pair=explanation,
        network_picture=region and network_picture(region, *names),
        plane_picture=region and plane_picture(region, *names),
        shown_topics=SHOWN_TOPICS,
        counted=counted,
        some_of=some_of,
        version=version("kg"),
    )
