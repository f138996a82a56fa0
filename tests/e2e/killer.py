"""Runs a kg command, and at a given moment kills it or its Neo4j with SIGKILL.

Usage: killer.py kg|neo4j MOMENT DELAY HOME WORD...

MOMENT is the number of a query, or the first word of a step. The kill comes DELAY seconds after it begins, and at the
latest while the command's last transaction is open.
"""

import itertools
import sys
import threading
from pathlib import Path

import psutil

from kg.cli.console import ConsoleReporter
from kg.cli.main import main
from kg.ingest import articles
from kg.store.graph import Graph, Transaction

LAST_QUERIES = ("load/finish", "rank/add_hypotheses")
ARTICLES_A_BATCH = 20


def before_each_query(act, patch=setattr):
    def watched(method):
        def run(self, name, /, **parameters):
            act(name)
            return method(self, name, **parameters)

        return run

    patch(Transaction, "run", watched(Transaction.run))
    patch(Graph, "stream", watched(Graph.stream))
    patch(articles, "ARTICLES_A_BATCH", ARTICLES_A_BATCH)


def run(victim, moment, delay, home, *words):
    def is_its_neo4j(process):
        return any(word.startswith(f"@{Path(home) / 'neo4j'}") for word in process.info["cmdline"] or [])

    def kill():
        while victim == "neo4j" and not (found := list(filter(is_its_neo4j, psutil.process_iter(["cmdline"])))):
            threading.Event().wait(0.05)
        print("Killing", victim, file=sys.stderr, flush=True)
        for process in found if victim == "neo4j" else [psutil.Process()]:
            process.kill()

    timer, numbers, step = threading.Timer(float(delay), kill), itertools.count(1), ConsoleReporter.step

    def at_query(name):
        if timer.ident is None and (str(next(numbers)) == moment or name in LAST_QUERIES):
            timer.start()
        if name in LAST_QUERIES:
            timer.join()

    def at_step(self, description, total=None):
        if timer.ident is None and description.split()[0] == moment:
            timer.start()
        return step(self, description, total)

    before_each_query(at_query)
    ConsoleReporter.step = at_step
    sys.argv = ["kg", "--home", home, *words]
    main()


if __name__ == "__main__":
    run(*sys.argv[1:])
