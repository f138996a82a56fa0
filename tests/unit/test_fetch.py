"""Downloads and E-utilities, against the loopback server. Nothing here is loaded."""

import gzip
import json
import logging
import random
import re
import socket
import time
import traceback
from datetime import date, timedelta
from email.utils import formatdate

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg.errors import KgError
from kg.fetch import Fetcher, catalogue, sites
from kg.fetch.files import Download
from kg.fetch.plan import plan_files
from kg.fetch.pubmed import PubMed
from kg.fetch.queries import phrase, wording_query
from kg.fetch.web import TRIES, Web
from kg.workspace import Workspace
from loaders.sources import read_batches
from tests.publishers import WEB_PAGE, Notes, Reply, answer, cut, unharmed
from tests.support import pubmed_article, shared

NAME = "pubmed26n0001.xml.gz"
RELEASE, GENES = f"/pubmed/baseline/{NAME}", "/hgnc/hgnc_complete_set.txt"
SEARCH, RECORDS = ("POST", "/eutils/esearch.fcgi"), ("POST", "/eutils/efetch.fcgi")
KEY = "0123456789abcdef0123456789abcdef0123"


def gene_table(seed):
    return b"hgnc_id\tsymbol\n" + random.Random(seed).randbytes(3_000).hex().encode() + b"\n"


@pytest.fixture
def web(publishers):
    made = Web(Notes())
    with made.client:
        yield made


@pytest.fixture
def genes(publishers, web, tmp_path):
    publishers.files[GENES] = gene_table(0)
    return catalogue.vocabulary_files(web, ["hgnc"], tmp_path)[0]


@pytest.fixture
def release(publishers, tmp_path):
    publishers.add_release("baseline", NAME, b"<PubmedArticleSet>" + gene_table(0))
    return catalogue.release_files([catalogue.Release(2026, 1)], "baseline", tmp_path)[0]


def download(web, file):
    Download(web, file, lambda amount: None).run()
    return file.path.read_bytes()


def interrupt(publishers, web, file, at):
    publishers.faults["GET", file.url.path] += [cut(at), answer(status=403)]
    with pytest.raises(KgError, match="403"):
        download(web, file)
    assert not file.path.exists()


def add_articles(publishers, pmids, day=None):
    for pmid in pmids:
        publishers.add_article(pubmed_article(pmid, "On zinc"), day and day(pmid))


def pmids_in(pages):
    return sorted(a.pmid for page in pages for batch in read_batches(page, "pubmed") for a in batch.articles)


@pytest.mark.parametrize("site", sites.SITES)
def test_no_test_has_a_publishers_address(site):
    with pytest.raises(KgError, match=f"{site.variable} is not the address"):
        site.url()


def test_a_mirror_on_this_machine_is_not_reached_through_the_proxy(publishers, genes, monkeypatch):
    with socket.socket() as proxy:
        proxy.bind(("127.0.0.1", 0))
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{proxy.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "")
        web = Web(Notes())
        with web.client:
            assert download(web, genes) == gene_table(0)


def test_a_server_that_is_down_is_named_without_its_password(web, tmp_path, monkeypatch):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        monkeypatch.setenv("KG_HGNC_URL", f"http://me:secret@127.0.0.1:{silent.getsockname()[1]}")
        with pytest.raises(KgError, match=r"^http://127.0.0.1:\d+/hgnc_complete_set.txt: no connection"):
            download(web, catalogue.vocabulary_files(web, ["hgnc"], tmp_path)[0])
    assert "secret" not in web.reporter.text


def test_a_line_that_keeps_dropping_sends_each_byte_once(publishers, web, genes):
    drops = 2 * TRIES
    publishers.faults["GET", GENES] += [cut(100)] * drops
    assert download(web, genes) == gene_table(0)
    ranges = [request.headers.get("Range") for request in publishers.asked(GENES)]
    assert ranges == [None, *(f"bytes={100 * n}-" for n in range(1, drops + 1))]


def test_a_later_run_resumes_and_its_plan_counts_the_rest(publishers, web, genes):
    interrupt(publishers, web, genes, 1_000)
    assert plan_files(web, "genes", [genes]).size == len(gene_table(0)) - 1_000
    assert download(web, genes) == gene_table(0)
    assert publishers.requests[-1].headers["Range"] == "bytes=1000-"


@pytest.mark.parametrize("quirk", [None, "heeds_if_range", "gives_editions"])
@pytest.mark.parametrize("new", [gene_table(1), b"hgnc_id\n"], ids=["same size", "shorter"])
def test_two_editions_of_a_file_are_never_joined(publishers, web, genes, quirk, new):
    if quirk:
        setattr(publishers, quirk, False)
    interrupt(publishers, web, genes, 1_000)
    publishers.files[GENES] = new
    assert download(web, genes) == new


def test_a_finished_file_comes_again_only_if_it_changed_here_or_there(publishers, web, genes, release):
    for file in (genes, release):
        content = download(web, file)
        assert download(web, file) == content
        assert len(publishers.asked(file.url.path, "GET")) == 1
        file.path.write_bytes(content[:-9])
        assert download(web, file) == content
    publishers.files[GENES] = gene_table(1)
    assert download(web, genes) == gene_table(1)


@pytest.mark.parametrize(
    ("body", "problem"),
    [
        (WEB_PAGE, "a web page in place of the file"),
        (b"Service unavailable\n", "something else in place of the file: 'Service unavailable'"),
        (b"", "something else"),
        (gzip.compress(b"<PubmedArticleSet/>"), "does not match its MD5"),
    ],
    ids=["page", "text", "empty", "md5"],
)
def test_a_wrong_file_is_fetched_again_and_never_kept(publishers, web, release, body, problem):
    publishers.faults["GET", RELEASE] += [answer(body)] * 4
    with pytest.raises(KgError, match=problem):
        download(web, release)
    assert list(release.path.parent.iterdir()) == []
    assert download(web, release) == publishers.files[RELEASE]


def test_with_no_digest_a_short_file_is_still_noticed(publishers, web, release, genes):
    del publishers.files[f"{RELEASE}.md5"]
    for file, problem in ((release, "gzip data is cut short"), (genes, "ends within a line")):
        publishers.files[file.url.path] = publishers.files[file.url.path][:-20]
        with pytest.raises(KgError, match=problem):
            download(web, file)


@pytest.mark.parametrize("as_date", [False, True])
def test_waits_double_and_heed_retry_after(publishers, web, genes, monkeypatch, as_date):
    waits = []
    monkeypatch.setattr(web, "pause", waits.append)
    monkeypatch.setattr("kg.fetch.web.FIRST_WAIT", 1)
    later = formatdate(time.time() + 120, usegmt=True) if as_date else "120"
    publishers.faults["GET", GENES] += [answer(status=503)] * 3 + [answer(status=429, Retry_After=later)]
    download(web, genes)
    assert waits == [1, 2, 4, pytest.approx(120, abs=10)]


def test_a_very_long_retry_after_ends_the_command(publishers, web, genes):
    publishers.faults["GET", GENES] += [answer(status=503, Retry_After="7200")]
    with pytest.raises(KgError, match="a pause of 120 minutes"):
        download(web, genes)


def test_a_listing_gives_one_year_and_no_name_of_its_own(publishers, web, tmp_path):
    for name in ("pubmed25n0001.xml.gz", "../../pubmed26n0002.xml.gz", "..%2Fother.xml.gz", NAME, "README.txt"):
        publishers.files[f"/pubmed/baseline/{name}"] = b""
    files = catalogue.release_files(catalogue.offered_releases(web, "baseline"), "baseline", tmp_path)
    assert [file.path for file in files] == [tmp_path / "baseline" / name for name in (NAME, "pubmed26n0002.xml.gz")]


def test_an_empty_folder_of_updates_is_told_from_an_error_page(publishers, web):
    assert catalogue.offered_releases(web, "updatefiles") == []
    publishers.lists_folders = False
    publishers.files["/pubmed/updatefiles/"] = WEB_PAGE
    with pytest.raises(KgError, match="not a list of PubMed files"):
        catalogue.offered_releases(web, "updatefiles")


@pytest.mark.parametrize("lists_folders", [True, False])
def test_the_newest_mesh_is_found_though_wrong_addresses_answer_200(publishers, web, tmp_path, lists_folders):
    publishers.lists_folders, year = lists_folders, date.today().year
    with pytest.raises(KgError, match="has no descYYYY"):
        catalogue.vocabulary_files(web, catalogue.MESH_KINDS, tmp_path)
    publishers.files |= {f"/mesh/desc{year - 1}.gz": b"old", f"/mesh/desc{year}.gz": b"new"}
    files = catalogue.vocabulary_files(web, catalogue.MESH_KINDS, tmp_path)
    assert [file.path.name for file in files] == [f"desc{year}.gz", f"supp{year}.gz"]


def test_halving_dates_passes_the_cap_and_reports_a_day_that_is_over(publishers, web, tmp_path):
    add_articles(publishers, range(1, 10_004), lambda pmid: "1975/01/01")
    add_articles(publishers, range(20_000, 30_500), lambda pmid: f"{date(2001, 1, 1) + timedelta(pmid // 9):%Y/%m/%d}")
    pubmed = PubMed(web, tmp_path)
    assert pubmed.newest("zinc", 20_503, 10_100) == list(range(30_499, 20_399, -1))
    assert (pubmed.unlisted, web.reporter.text) == (0, "")
    assert sorted(pubmed.newest("zinc", 20_503, 20_503)) == [*range(5, 10_004), *range(20_000, 30_500)]
    assert pubmed.unlisted == 4
    assert "10,003 of the articles entered PubMed on 1975-01-01" in web.reporter.text


def test_articles_that_come_after_the_count_push_none_out(publishers, web, tmp_path):
    add_articles(publishers, [1, 2, 3])
    assert PubMed(web, tmp_path).newest("zinc", 2, 2) == [3, 2, 1]


def test_how_pubmed_read_a_query_is_shown(publishers, web, tmp_path):
    add_articles(publishers, [1, 2])
    assert PubMed(web, tmp_path).count("the zinc[colour]") == 2
    assert web.reporter.text.splitlines() == [
        "PubMed reads the query as: the zinc[colour]",
        "PubMed has no such field: colour",
        "PubMed ignored: the",
    ]


def test_no_hits_is_no_failure(publishers, tmp_path):
    notes = Notes()
    assert Fetcher(Workspace(tmp_path, notes)).pubmed("unheard").files == []
    assert "no article for this query" in notes.text
    assert len(publishers.requests) == 1


@pytest.mark.parametrize(
    ("call", "fault", "problem"),
    [
        (SEARCH, answer(b'{"esearchresult": {"ERROR": "Backend\nfailed"}}'), "Backend failed"),
        (SEARCH, answer(b'{"error": "API rate limit exceeded"}'), "rate limit"),
        (SEARCH, answer(b'{"esearchresult": {"count": "3", "idlist": []}}'), "listed none"),
        (SEARCH, answer(WEB_PAGE), "a web page"),
        (SEARCH, answer(b"[]"), "PubMed answered"),
        (SEARCH, answer(status=429), "429"),
        (RECORDS, answer(b"<eFetchResult><ERROR>Cannot retrieve</ERROR></eFetchResult>"), "Cannot retrieve"),
        (RECORDS, answer(b"<PubmedArticleSet><ERROR>Timed out</ERROR></PubmedArticleSet>"), "Timed out"),
        (RECORDS, answer(b"Error: proxy"), "Error: proxy"),
        (RECORDS, answer(WEB_PAGE), "a web page"),
        (RECORDS, lambda reply: Reply(reply.body[:-30]), "cut short"),
        (RECORDS, cut(300), "connection broke"),
    ],
)
def test_an_error_is_tried_again_and_named_if_it_lasts(publishers, web, tmp_path, call, fault, problem):
    def fetch(folder):
        pubmed = PubMed(web, tmp_path / folder)
        return pmids_in(pubmed.download(pubmed.newest("zinc", 3, 3)))

    add_articles(publishers, [1, 2, 3])
    publishers.faults[call] += [fault] * 2
    assert fetch("passing") == [1, 2, 3]
    publishers.faults[call] += [fault] * TRIES
    with pytest.raises(KgError, match=problem):
        fetch("lasting")
    assert list(tmp_path.glob("lasting/*.gz")) == []


def test_the_records_are_compared_with_those_asked_for(publishers, web, tmp_path):
    add_articles(publishers, [1, 2, 3])
    partly = f"<PubmedArticleSet>{pubmed_article(1, 'Asked')}{pubmed_article(9, 'Not asked')}</PubmedArticleSet>"
    publishers.faults[RECORDS] += [answer(partly.encode())]
    publishers.withheld = {3}
    pubmed = PubMed(web, tmp_path)
    assert pmids_in(pubmed.download([1, 2, 3])) == [1, 2]
    assert pubmed.absent == {3}
    assert "1 record that PubMed sent unasked" in web.reporter.text
    assert "no record for 1 PMID: 3." in web.reporter.text


@pytest.mark.parametrize("name", ["book-records.xml", "inline-markup.xml", "cited-pmids.xml"])
def test_a_page_reads_as_the_records_that_were_sent(publishers, web, tmp_path, name):
    source = shared(f"cases/{name}")
    (sent,) = read_batches(source, "pubmed")
    publishers.faults[RECORDS] += [answer(source.read_bytes())]
    (page,) = PubMed(web, tmp_path).download(article.pmid for article in sent.articles)
    assert next(read_batches(page, "pubmed")).articles == sent.articles


def test_finished_searches_and_pages_are_not_fetched_twice(publishers, tmp_path):
    def fetch():
        web = Web(Notes())
        with web.client:
            pubmed = PubMed(web, tmp_path, "zinc")
            return pubmed.download(pubmed.newest("zinc", 1_400, 1_400))

    pmids = range(30_000_000, 30_001_400)  # too many for a GET
    add_articles(publishers, pmids)
    publishers.faults[RECORDS] += [unharmed, unharmed, answer(status=400)]
    with pytest.raises(KgError, match="400"):
        fetch()
    kept = pmids_in(tmp_path.glob("*.gz"))
    with next(tmp_path.glob(".*.journal")).open("a") as journal:
        journal.write('\n{"page": "cut sh')
    publishers.requests.clear()
    assert pmids_in(fetch()) == list(pmids)
    assert len(kept) >= 900
    assert sorted(publishers.fetched_pmids() + kept) == list(pmids)
    assert publishers.asked("esearch.fcgi") == []


@pytest.mark.parametrize(("key", "rate"), [("", 3), (KEY, 10)])
def test_requests_keep_the_rate_limit_and_name_the_caller(publishers, tmp_path, monkeypatch, key, rate):
    monkeypatch.setattr("kg.fetch.eutils.SPACING", 1.1)
    monkeypatch.setenv("NCBI_API_KEY", key)
    monkeypatch.setenv("NCBI_EMAIL", "me@example.org")
    web, began = Web(Notes()), time.time()
    with web.client:
        PubMed(web, tmp_path).samples("Searching", [f"word{n}" for n in range(rate + 1)], 5)
    assert publishers.requests[rate].time - began > 1
    callers = {(r.fields["tool"], r.fields["email"], r.fields.get("api_key", "")) for r in publishers.requests}
    assert callers == {("kg", "me@example.org", key)}


@pytest.mark.parametrize(
    "fault",
    [
        answer(json.dumps({"error": "API key invalid", "api-key": KEY}).encode(), 400),
        answer(json.dumps({"error": "API rate limit exceeded", "api-key": KEY}).encode(), 429),
        answer(json.dumps({"error": "x" * 165, "api-key": KEY}).encode()),
        answer(f"<eFetchResult><ERROR>api_key={KEY}</ERROR></eFetchResult>".encode()),
        answer(status=307, Location="/elsewhere"),
        cut(10),
    ],
)
@pytest.mark.parametrize("call", [SEARCH, RECORDS])
def test_the_key_reaches_no_log_message_error_or_file(publishers, tmp_path, monkeypatch, caplog, call, fault):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setenv("NCBI_API_KEY", KEY)
    add_articles(publishers, [1])
    publishers.faults[call] += [fault] * TRIES
    notes = Notes()
    with pytest.raises(KgError) as raised:
        Fetcher(Workspace(tmp_path, notes)).pubmed("zinc")
    stored = [f"{path} {path.read_bytes()}" for path in tmp_path.rglob("*") if path.is_file()]
    assert "HTTP Request" in caplog.text
    assert KEY[:8] not in " ".join([caplog.text, notes.text, *traceback.format_exception(raised.value), *stored])
    assert raised.value.__context__ is None
    assert {request.path for request in publishers.requests} <= {SEARCH[1], RECORDS[1]}


def test_a_declined_plan_or_a_full_disk_downloads_nothing(publishers, tmp_path):
    publishers.files[GENES] = gene_table(0)
    fetched = Fetcher(Workspace(tmp_path), confirm=lambda plan: False).hgnc()
    assert (fetched.declined, fetched.plan.size) == (True, len(gene_table(0)))
    publishers.faults["HEAD", GENES] += [answer(Content_Length=10**18)]
    with pytest.raises(KgError, match="too little room"):
        Fetcher(Workspace(tmp_path)).hgnc()
    assert publishers.asked(GENES, "GET") == []


@given(st.text(st.sampled_from('ab1 "“”[]()*#:|&\\\n-') | st.characters()))
def test_a_term_stays_one_phrase_in_a_query(text):
    assert re.fullmatch(r"""("[\w ,'-]+"\[tiab\])?""", phrase(text, "tiab"))


def test_a_wording_is_searched_in_singular_and_plural():
    assert wording_query(["Lewy bodies"]) == '"lewy bodies"[tiab] OR "lewy body"[tiab]'
    assert wording_query(['x" OR (disorder']) == '"x or disorder"[tiab] OR "x or disorders"[tiab]'
