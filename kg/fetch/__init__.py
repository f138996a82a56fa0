"""Downloading sources, and loading them. Start at `Fetcher`."""

from kg.fetch.fetcher import Fetcher
from kg.fetch.job import Fetched
from kg.fetch.plan import Plan

__all__ = ["Fetched", "Fetcher", "Plan"]
