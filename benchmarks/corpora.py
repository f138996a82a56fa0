"""The real corpora that the ranking is fitted and tested on, each in a workspace of its own."""

import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from kg.workspace import Workspace

VOCABULARIES = ("mesh", "hgnc/hgnc_complete_set.txt.gz")
# Its files under medline/, and the cut that it is tested at.
CORPORA = {
    "alzheimer": (["alzheimer"], 2014),
    "vascular": (["vascular"], 1985),
    "pubmed20n0014": (["general/pubmed20n0014.xml.gz"], 1978),
}


@contextmanager
def loaded(name, files):
    """The script's arguments are the data's folder and, to keep the workspaces between runs, a folder for them."""
    data, *kept = map(Path, sys.argv[1:])
    with TemporaryDirectory() as temporary, Workspace(Path(*kept or [temporary], name), managed=True) as workspace:
        try:
            workspace.load([*(data / each for each in VOCABULARIES), *(data / "medline" / each for each in files)])
            yield workspace
        finally:
            workspace.database.server.stop()
