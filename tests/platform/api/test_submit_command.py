"""`nerscore submit` against the real site, over HTTP on a loopback port."""

import html
import json
import re
import shlex
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple
from wsgiref.simple_server import WSGIRequestHandler, make_server

import pytest
from django.core.handlers.wsgi import WSGIHandler
from django.db import connection
from django.utils import timezone

import nerscore
from nerboard.accounts.tokens import issue_token
from nerboard.runs.standing import withdraw
from nerscore.cli import main
from tests.platform.subtasks.languages import FLAT, FLAT_RUN, Languages
from tests.platform.world import DAY, World, client_of, new_user, work_off
from tests.texts import BAD_RUN, GOLD, OTHER_GOLD, f1_missing, run_missing

BRAT = {"a.txt": b"Tovi rows to Elsby.", "a.ann": b"T1\tPER 0 4\tTovi\n", "b.txt": b"No one.", "b.ann": b""}


class Done(NamedTuple):
    status: int
    out: str
    err: str


class Quiet(WSGIRequestHandler):
    def log_message(self, *arguments):
        pass


class Terminal:
    """The command runs in a thread. The site answers in the test's own, which holds the transaction."""

    def __init__(self, monkeypatch, capsys):
        self.monkeypatch, self.capsys, self.requests = monkeypatch, capsys, []
        self.site = self.on_upload = self.on_reading = WSGIHandler()
        self.has_worker = True
        self.server = make_server("127.0.0.1", 0, self.answer, handler_class=Quiet)
        self.server.timeout = 0.005
        self.host = f"127.0.0.1:{self.server.server_port}"

    def answer(self, environment, start_response):
        self.requests.append(environment["REQUEST_METHOD"])
        if environment["REQUEST_METHOD"] == "POST":
            return self.on_upload(environment, start_response)
        if self.has_worker:
            work_off()
        return self.on_reading(environment, start_response)

    def sign_in(self, user):
        self.token = issue_token(user, "terminal")
        self.monkeypatch.setenv("NERBOARD_TOKEN", f"{self.token}\r\n")

    def run(self, *arguments):
        self.capsys.readouterr()
        with ThreadPoolExecutor() as threads:
            running = threads.submit(main, arguments)
            while not running.done():
                self.server.handle_request()
        error = running.exception()
        done = Done(
            error.code if isinstance(error, SystemExit) else running.result(), *self.capsys.readouterr()
        )
        assert self.token not in done.out + done.err
        return done

    def submit(self, content, *options, name="run.tsv"):
        """`content` is a file's bytes, or a folder's files."""
        for path, data in (content if isinstance(content, dict) else {"": content}).items():
            Path(name, path).parent.mkdir(parents=True, exist_ok=True)
            Path(name, path).write_bytes(data)
        return self.run("submit", f"http://{self.host}/tasks/task/submit/?phase=test", name, *options)

    def runs(self, *arguments, **options):
        done = self.submit(*arguments, "--json", **options)
        assert done.status == 0, done.err
        return json.loads(done.out)["runs"]


@pytest.fixture
def terminal(monkeypatch, capsys, settings, tmp_path):
    settings.ALLOWED_HOSTS = ["127.0.0.1", "testserver"]
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    # A request's start and end would close the connection that holds the test's transaction.
    monkeypatch.setattr(connection, "close_if_unusable_or_obsolete", lambda: None)
    terminal = Terminal(monkeypatch, capsys)
    with terminal.server:
        yield terminal


@pytest.fixture
def team(world, terminal):
    team = world.team("Kestrel")
    terminal.sign_in(team.user)
    return team


def answering(status, headers=(), body=b""):
    def answer(environment, start_response):
        environment["wsgi.input"].read(int(environment.get("CONTENT_LENGTH") or 0))
        start_response(status, list(headers))
        return [body]

    return answer


def test_the_line_of_the_submit_page_prints_the_receipt_and_the_score(world, team, terminal):
    page = client_of(team.user).get(world.url("submit/"), headers={"Host": terminal.host}).text
    program, *arguments = shlex.split(html.unescape(re.search(r'id="command">(.*?)</code>', page)[1]))
    Path("run.txt").write_bytes(run_missing(2))
    done = terminal.run(*arguments, "--name", "zweiter Versuch \N{SNOWMAN}")
    run = team.runs.get()
    assert (program, done.status, run.name) == ("nerscore", 0, "zweiter Versuch \N{SNOWMAN}")
    assert run.content() == run_missing(2)
    for fact in (run.sha256, run.received_at.isoformat(), f"http://{terminal.host}{run.get_absolute_url()}"):
        assert fact in done.out
    assert re.search(rf"^strict +100.00 +80.00 +{f1_missing(2):.2f} +8 +0 +2$", done.out, re.MULTILINE)


def test_a_blind_phase_gives_a_receipt_and_no_figure(world, team, terminal):
    world.set(visibility="blind")
    done = terminal.submit(run_missing(2))
    assert "is valid. Its score is hidden" in done.out
    assert f"{f1_missing(2):.2f}" not in done.out


def test_a_run_that_does_not_fit_is_not_sent(team, terminal):
    for content, words in [(BAD_RUN, "run.tsv, line 5"), (OTHER_GOLD, "run.tsv"), (b"", "empty")]:
        done = terminal.submit(content)
        assert (done.status, words in done.err) == (1, True), done.err
    assert "fits the task's text" in terminal.submit(GOLD, "--check-only").err
    assert "POST" not in terminal.requests
    done = terminal.submit(BAD_RUN, "--no-check")
    assert (done.status, team.runs.get().status) == (1, "rejected")
    assert "run.tsv, line 5" in done.err


def test_the_same_run_is_sent_once_unless_that_changes_something(world, team, terminal):
    def run_id(*arguments):
        return terminal.runs(*arguments)[0]["id"]

    assert [run_id(GOLD), run_id(run_missing(1)), run_id(GOLD), run_id(GOLD, "--again")] == [1, 2, 1, 3]
    assert run_id(GOLD, "--encoding", "utf-8") == 4
    world.set(counting="last")
    assert [run_id(run_missing(1)), run_id(run_missing(1))] == [5, 5]
    withdraw(team.runs.get(pk=5), team.user)
    assert run_id(run_missing(1)) == 6
    world.close()
    assert run_id(run_missing(1)) == 6
    assert "The deadline of" in terminal.submit(run_missing(3)).err


def test_a_lost_answer_costs_no_second_run(team, terminal):
    def store_and_lose(environment, start_response):
        terminal.site(environment, lambda *_: None)
        terminal.on_reading = afterwards
        start_response("201 Created", [("Content-Length", "500")])
        return [b'{"id"']

    terminal.on_upload, afterwards = store_and_lose, terminal.site
    assert terminal.runs(GOLD)[0]["metrics"]["strict"]["f1"] == 100
    afterwards = answering("502 Bad Gateway")
    done = terminal.submit(run_missing(1))
    assert (done.status, "may still have arrived" in done.err) == (1, True)
    terminal.on_reading = terminal.site
    assert terminal.runs(run_missing(1))[0]["id"] == 2
    assert terminal.requests.count("POST") == team.runs.count() == 2

    # An earlier copy is no receipt for an upload that never arrived.
    terminal.on_upload = answering("504 Gateway Timeout")
    assert terminal.submit(GOLD, "--again").status == 1


def test_a_busy_site_still_gives_the_receipt(team, terminal):
    terminal.has_worker = False
    done = terminal.submit(GOLD, "--wait", "0")
    assert (done.status, team.runs.get().sha256 in done.out, "not scored yet" in done.out) == (0, True, True)


def test_the_token_is_never_sent_on_or_printed(team, terminal, monkeypatch):
    location = f"http://{terminal.host}/elsewhere/?{terminal.token}\x1b[2J"
    terminal.on_reading = answering("302 Found", [("Location", location.partition("\x1b")[0])])
    done = terminal.submit(GOLD)
    assert (done.status, terminal.requests, "/elsewhere/" in done.err) == (1, ["GET"], True)
    terminal.on_reading = answering("403 Forbidden", body=json.dumps({"detail": location}).encode())
    assert "\x1b" not in terminal.submit(GOLD).err
    for token in ("", f"{terminal.token}\nsecond line"):
        monkeypatch.setenv("NERBOARD_TOKEN", token)
        done = terminal.submit(GOLD)
        assert (done.status, "set NERBOARD_TOKEN" in done.err) == (2, True)


def test_each_obstacle_is_named(world, team, terminal, monkeypatch):
    def error(*options):
        done = terminal.submit(GOLD, *options)
        assert done.status == 1
        return done.err

    world.add_phase("Later", opens_at=timezone.now() + DAY)
    assert "'later' opens at" in error("--phase", "later")
    world.set(total_quota=0)
    assert "all of its runs" in error()
    world.task.tracks.create(slug="open", name="Open")
    assert "--track with one of 'main', 'open'" in error()
    world.add_phase("Second")
    assert "--phase with one of" in error("--track", "open")
    (run,) = terminal.runs(GOLD, "--track", "open", "--phase", "second")
    assert (run["phase"], run["track"]) == ("second", "open")
    assert "No such task" in terminal.run("submit", f"http://{terminal.host}/tasks/other/", "run.tsv").err
    assert terminal.run("submit", f"http://{terminal.host}/", "run.tsv").status == 2
    world.task.teams.update(status="pending")
    assert "is for approved teams" in error("--track", "main", "--phase", "second")
    terminal.sign_in(new_user("loner"))
    assert "in no team" in error()
    monkeypatch.setenv("NERBOARD_TOKEN", "revoked")
    assert "does not know the token" in error()


def test_a_folder_of_documents_is_one_run(terminal):
    terminal.sign_in(World(gold=nerscore.pack_members(BRAT), scheme="nested").team("A").user)
    (run,) = terminal.runs({"a.ann": BRAT["a.ann"], "b.ann": b"", ".DS_Store": b"\0"}, name='my "brat" run')
    assert {metric["f1"] for metric in run["metrics"].values()} == {100}


def test_a_folder_or_zip_makes_a_run_for_each_subtask_whose_file_is_new(terminal):
    def places(*arguments, name):
        return {run["subtask"]: run["id"] for run in terminal.runs(*arguments, name=name)}

    contest = Languages()
    contest.add_subtask("raw", nerscore.pack_members(BRAT), "nested")
    terminal.sign_in(contest.kestrel.user)
    files = {"de.tsv": GOLD, "en/best-de.txt": FLAT_RUN, "raw/a.ann": BRAT["a.ann"], "raw/b.ann": b""}
    assert terminal.submit(files | {"de.tsv": BAD_RUN}, name="runs").status == 1
    assert places(files, name="runs") == {"de": 1, "en": 2, "raw": 3}
    changed = nerscore.pack_members(files | {"en/best-de.txt": FLAT})
    assert places(changed, name="runs.zip") == {"de": 1, "en": 4, "raw": 3}
    assert places(OTHER_GOLD, name="bert_news-de.tsv") == {"news-de": 5}
    assert "--subtask with one of" in terminal.submit(run_missing(1)).err
    assert places(run_missing(1), "--subtask", "de", name="run.tsv") == {"de": 6}
    assert {status for _, status in contest.statuses()} == {"scored"}
