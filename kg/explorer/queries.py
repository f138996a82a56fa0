"""The parameters that the page sends."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

MAX_LIMIT = 10_000

Year = Annotated[int | None, Field(ge=1000, le=9999)]


class Scope(BaseModel):
    until: Year = None
    narrower: bool = False


class PairQuery(Scope):
    a: list[str]
    c: list[str]


class LinksQuery(PairQuery):
    via: list[str] = []


class ExplanationQuery(PairQuery):
    model: bool = True


class EdgeQuery(Scope):
    x: list[str]
    y: list[str]
    y_role: Literal["link", "target", "end"] = "link"  # a B; a row's C; or the C that was typed
    top: int = Field(3, ge=1, le=100)


class PathsQuery(Scope):
    a: list[str]
    c: list[str] = []
    by: str = "score"
    top: int = Field(50, ge=1, le=MAX_LIMIT)
    b_kind: list[str] = []
    c_kind: list[str] = []
    min_support: int = 1
    per_c: bool = False
    titles_only: bool = False
    predications_only: bool = False
    general: bool = False


class RankQuery(Scope):
    a: list[str]
    kind: str | None = None
    file: str = "list"  # the name of the request's body
    by: str = "score"
    min_articles: int = Field(1, ge=1)
    compounds: bool = False
    name: str | None = None
