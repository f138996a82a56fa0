"""A loopback server that acts as NCBI's E-utilities and as the folders of NLM and HGNC, faults included."""

import gzip
import hashlib
import json
import re
import threading
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from lxml import etree

from kg.fetch.sites import SITES
from kg.progress import Reporter

CAP = 9_999
WEB_PAGE = b"<!DOCTYPE html>\n<html><body>Sorry, we moved things.</body></html>"
DOCTYPE = '<!DOCTYPE PubmedArticleSet PUBLIC "-//NLM//DTD PubMedArticle//EN" "pubmed.dtd">'
_TOKEN = re.compile(r'[()]|("[^"]*"|[^\s()"\[]+)(?:\[([^\]]*)\])?')


class Request(NamedTuple):
    method: str
    path: str
    fields: dict
    headers: dict
    time: float


@dataclass
class Reply:
    body: bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    cut_at: int | None = None


class Article(NamedTuple):
    xml: str
    day: str
    text: str
    headings: set


class Notes(Reporter):
    def __init__(self):
        self.text = ""

    def say(self, message):
        self.text += message + "\n"


def cut(at):
    return lambda reply: Reply(reply.body, reply.status, reply.headers, at)


def answer(body=b"", status=200, **headers):
    return lambda reply: Reply(body, status, {name.replace("_", "-"): value for name, value in headers.items()})


def unharmed(reply):
    return reply


def _words(text):
    return f" {' '.join(re.findall(r'[a-z0-9]+', text.lower()))} "


class Publishers:
    def __init__(self):
        self.files, self.articles, self.requests = {}, {}, []
        self.faults = defaultdict(list)  # by method and path: functions that each spoil one reply
        self.withheld = set()  # PMIDs that a search lists and efetch lacks
        self.lists_folders = self.gives_editions = self.heeds_if_range = True
        self.limits_rate = False
        self.throttled = 0
        self._with_word = defaultdict(set)
        self._lock = threading.Lock()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.publishers = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.environment = {site.variable: f"{self.url}/{site.variable.split('_')[1].lower()}" for site in SITES}
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def add_article(self, xml, day=None):
        record = etree.fromstring(xml)
        text = _words(" ".join(record.xpath(".//ArticleTitle//text() | .//AbstractText//text()")))
        names = record.xpath(".//DescriptorName/text() | .//NameOfSubstance/text() | .//SupplMeshName/text()")
        day = day or f"{record.findtext('.//PubDate/Year') or 2000}/06/15"
        pmid = int(record.findtext(".//PMID"))
        self.articles[pmid] = Article(xml, day, text, set(map(_words, names)))
        for word in (text + _words(" ".join(names))).split():
            self._with_word[word].add(pmid)

    def add_release(self, folder, name, xml):
        content = self.files[f"/pubmed/{folder}/{name}"] = gzip.compress(xml)
        self.files[f"/pubmed/{folder}/{name}.md5"] = f"MD5({name})= {hashlib.md5(content).hexdigest()}\n".encode()

    def asked(self, ending, method=None):
        return [r for r in self.requests if r.path.endswith(ending) and method in (None, r.method)]

    def fetched_pmids(self):
        return [int(pmid) for request in self.asked("efetch.fcgi") for pmid in request.fields["id"].split(",")]

    def reply_to(self, request):
        with self._lock:
            self.requests.append(request)
            faults = self.faults[request.method, request.path]
            fault = faults.pop(0) if faults else unharmed
            recent = sum(r.path.startswith("/eutils") and r.time > request.time - 1 for r in self.requests[-20:])
        if not request.path.startswith("/eutils"):
            return fault(self._file(request))
        if self.limits_rate and recent > (10 if "api_key" in request.fields else 3):
            self.throttled += 1
            error = {"error": "API rate limit exceeded", "api-key": request.fields.get("api_key", "127.0.0.1")}
            return Reply(json.dumps(error).encode(), 429, {"Retry-After": "1"})
        return fault((self._search if "esearch" in request.path else self._records)(request.fields))

    def _file(self, request):
        if request.path.endswith("/") and self.lists_folders:
            names = [path.removeprefix(request.path) for path in self.files if path.startswith(request.path)]
            links = "".join(f'<a href="{name}">{name}</a>\n' for name in names)
            return Reply(f"<html><h1>Index of {request.path}</h1>{links}</html>".encode())
        if request.path not in self.files:
            return Reply(WEB_PAGE, 200 if request.path.startswith("/mesh") else 404, {"Content-Type": "text/html"})
        content = self.files[request.path]
        tag = f'"{hashlib.sha1(content).hexdigest()}"'
        headers = {"ETag": tag} if self.gives_editions else {}
        if "Range" not in request.headers or (self.heeds_if_range and request.headers.get("If-Range", tag) != tag):
            return Reply(content, 200, headers)
        start = int(re.fullmatch(r"bytes=(\d+)-", request.headers["Range"])[1])
        if start >= len(content):
            return Reply(b"", 416, {"Content-Range": f"bytes */{len(content)}"})
        return Reply(
            content[start:], 206, headers | {"Content-Range": f"bytes {start}-{len(content) - 1}/{len(content)}"}
        )

    def _search(self, fields):
        notes = defaultdict(list)
        pmids = self._matches(_TOKEN.finditer(fields["term"]), notes)
        if "mindate" in fields and "maxdate" in fields:
            pmids = {pmid for pmid in pmids if fields["mindate"] <= self.articles[pmid].day <= fields["maxdate"]}
        order = (lambda pmid: pmid * 7919 % 10_007) if fields.get("sort") == "relevance" else (lambda pmid: -pmid)
        result = {
            "count": str(len(pmids)),
            "idlist": list(map(str, sorted(pmids, key=order)[: min(int(fields.get("retmax", 20)), CAP)])),
            "querytranslation": fields["term"] if "[" in fields["term"] else f"{fields['term']}[All Fields]",
            "errorlist": {"phrasesnotfound": [], "fieldsnotfound": notes["fields"]},
            "warninglist": {"phrasesignored": notes["ignored"], "outputmessages": [] if pmids else ["No items found."]},
        }
        return Reply(json.dumps({"header": {"type": "esearch"}, "esearchresult": result}).encode())

    def _matches(self, tokens, notes):
        """Left to right, as PubMed reads a query."""
        found, operator = None, "AND"
        for token in tokens:
            if token[0] == ")":
                break
            if token[0] in ("AND", "OR", "NOT"):
                operator = token[0]
            elif token[0] in ("the", "of"):
                notes["ignored"].append(token[0])
            else:
                some = self._matches(tokens, notes) if token[0] == "(" else self._phrase(token[1], token[2], notes)
                join = {"AND": set.intersection, "OR": set.union, "NOT": set.difference}[operator]
                found, operator = some if found is None else join(found, some), "AND"
        return found or set()

    def _phrase(self, text, tag, notes):
        if tag not in (None, "tiab", "mh", "mh:noexp", "nm"):
            notes["fields"].append(tag)
            tag = None
        phrase = _words(text)
        return {
            pmid
            for pmid in min((self._with_word.get(word, ()) for word in phrase.split()), key=len, default=())
            if (tag in (None, "tiab") and phrase in self.articles[pmid].text)
            or (tag != "tiab" and phrase in self.articles[pmid].headings)
        }

    def _records(self, fields):
        pmids = [pmid for pmid in map(int, fields["id"].split(",")) if pmid not in self.withheld]
        records = "".join(self.articles[pmid].xml for pmid in pmids if pmid in self.articles)
        return Reply(f'<?xml version="1.0" ?>\n{DOCTYPE}\n<PubmedArticleSet>{records}</PubmedArticleSet>'.encode())


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        url = urlsplit(self.path)
        form = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        request = Request(self.command, url.path, dict(parse_qsl(form or url.query)), dict(self.headers), time.time())
        reply = Reply(status=414) if len(self.path) > 2_000 else self.server.publishers.reply_to(request)
        self.close_connection = reply.cut_at is not None
        with suppress(ConnectionError):
            self.send_response(reply.status)
            for name, value in ({"Content-Length": len(reply.body)} | reply.headers).items():
                self.send_header(name, value)
            self.end_headers()
            if self.command != "HEAD":
                self.wfile.write(reply.body[: reply.cut_at])

    do_HEAD = do_POST = do_GET

    def log_message(self, *message):
        pass
