"""Fit PolyMultiple on its authors' table: python -m benchmarks.poly_multiple ../shared/data"""

import sys
import time
from pathlib import Path

import pandas as pd

from kg.scoring.measures import POLY_TERMS
from kg.validation.curves import auc
from kg.validation.poly_fit import fit_polynomial, held_out


def authors_sets(path):
    table = pd.read_csv(path)
    return [table[table["set"] == name][list(POLY_TERMS)].to_numpy() for name in ("published", "noise")]


def main(data):
    published, noise = authors_sets(data / "gold/moliere-metrics.csv.gz")
    started = time.perf_counter()
    fitted = fit_polynomial(published, noise)
    print(f"training AUC {auc(fitted(published), fitted(noise)):.4f}, in {time.perf_counter() - started:.0f} s")
    for name, coefficient, exponent in zip(POLY_TERMS, fitted.coefficients, fitted.exponents, strict=True):
        print(f"  {name:<22}{coefficient:7.3f}{exponent:7.3f}")
    print(f"held-out AUC {auc(*held_out(published, noise)):.4f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
