"""Made-up PubMed records beside the demo's articles. They are the only ones up to 1999."""

from tests.support import pubmed_article

MARKUP = '<script>alert(1)</script><img src=x onerror="alert(2)">'
ARTICLES = [
    pubmed_article(9101, f"{MARKUP} 𝛼 Glimmer fever slows lantern flux.", year=1990),
    pubmed_article(9102, "ZAPH1 raises lantern flux.", year=1991),
    pubmed_article(9103, "Wick cells swell in glimmer fever.", year=1992),
    pubmed_article(9104, "ZAPH1 is made by wick cells.", year=1993),
    *(pubmed_article(9110 + n, "Lantern flux falls again in glimmer fever.", year=1989) for n in range(3)),
    *(pubmed_article(9120 + n, "Drift palsy and tide locking.", year=1995) for n in range(30)),
    pubmed_article(9200, "Keel fibers in wick-associated drift palsy (WADP).", year=1996),
    *(pubmed_article(9210 + n, "Keel fibers in wick-associated made-up diseases (WAMD).", year=1996) for n in range(4)),
]
