import codecs
import csv
import hashlib
import io
import json
import zipfile

import openpyxl
import pytest
from django.core.management import call_command

from nerboard.competitions.models import Task, Team
from nerboard.competitions.teams import decide
from tests.platform.world import body, client_of, new_user, work_off
from tests.texts import BAD_RUN, GOLD, HOSTILE_NAMES, f1_missing, run_missing


def rows_of(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def export(world, extension):
    return body(client_of().get(world.url(f"leaderboard/export.{extension}")))


@pytest.fixture
def contest(world):
    world.submit(world.team("Žluťoučký"), GOLD, name="final")
    world.submit(world.team("B"), run_missing(3))
    return world


def test_every_format_has_the_rows_of_the_page(contest):
    expected = [(1, "Žluťoučký", 100.0), (2, "B", round(f1_missing(3), 2))]
    assert [
        (int(r["rank"]), r["team"], float(r["strict_f1"])) for r in rows_of(export(contest, "csv"))
    ] == expected
    rows = json.loads(export(contest, "json"))["rows"]
    assert [(r["rank"], r["team"], round(r["metrics"]["strict"]["f1"], 2)) for r in rows] == expected
    head, *cells = openpyxl.load_workbook(io.BytesIO(export(contest, "xlsx"))).active.values
    assert [(r[0], r[1], round(r[head.index("strict_f1")], 2)) for r in cells] == expected
    lines = [
        [cell.strip() for cell in line.split("&")[:3]]
        for line in export(contest, "tex").decode().splitlines()
    ]
    assert all([str(rank), team, f"{f1:.2f}"] in lines for rank, team, f1 in expected)


def test_pages_give_the_csv_of_the_api_and_the_command_with_a_byte_order_mark(contest, capfdbinary):
    admin = client_of(new_user("root", is_staff=True, is_superuser=True))
    action = {"action": "export_csv", "_selected_action": contest.task.pk}
    call_command("exportresults", "task", "--format", "csv")
    plain = capfdbinary.readouterr().out
    assert plain.startswith(b"rank,")
    assert export(contest, "csv") == codecs.BOM_UTF8 + plain
    assert body(admin.post("/admin/competitions/task/", action)) == export(contest, "csv")
    assert body(client_of().get(contest.api("/exports/results.csv"))) == plain
    organizer = client_of(contest.organizer)
    participants = body(organizer.get(contest.api("/exports/participants.csv")))
    assert participants.startswith(b"team,")
    assert (
        body(organizer.get(contest.url("manage/exports/participants.csv"))) == codecs.BOM_UTF8 + participants
    )


def test_a_name_with_a_no_break_space_is_exported_as_written(world):
    world.submit(world.team("Tým v\xa0Praze"), GOLD)
    assert rows_of(export(world, "csv"))[0]["team"] == "Tým v\xa0Praze"
    assert "Tým v Praze" in export(world, "tex").decode()


def test_the_archive_streams_every_run_with_a_manifest(contest):
    contest.submit(contest.team("../../etc"), BAD_RUN)
    answer = client_of(contest.organizer).get(contest.url("manage/exports/runs.zip"))
    assert answer.streaming
    assert "MAY-HOLD-GOLD" in answer["Content-Disposition"]
    archive = zipfile.ZipFile(io.BytesIO(body(answer)))
    manifest = rows_of(archive.read("manifest.csv"))
    assert [row["status"] for row in manifest] == ["scored", "scored", "rejected"]
    for row in manifest:
        assert ".." not in row["path"]
        assert hashlib.sha256(archive.read(row["path"])).hexdigest() == row["sha256"]


def test_the_participants_are_marked_as_holding_addresses(contest):
    answer = client_of(contest.organizer).get(contest.api("/exports/participants.csv"))
    assert "WITH-ADDRESSES" in answer["Content-Disposition"]
    assert [row["email"] for row in rows_of(body(answer))] == ["member-2@example.org", "member-1@example.org"]


def test_hostile_names_stay_text_in_spreadsheets_and_latex(world):
    for name in HOSTILE_NAMES:
        world.submit(world.team(name), GOLD, name=name)
    organizer = client_of(world.organizer)
    for path in ("leaderboard/export", "manage/exports/participants"):
        sheet = openpyxl.load_workbook(io.BytesIO(body(organizer.get(world.url(f"{path}.xlsx"))))).active
        cells = [cell for row in sheet.iter_rows() for cell in row]
        assert {cell.data_type for cell in cells} <= {"s", "n"}
        assert not any(cell.hyperlink for cell in cells)
        assert set(HOSTILE_NAMES) <= {cell.value for cell in cells}
        values = [
            value for row in rows_of(body(organizer.get(world.url(f"{path}.csv")))) for value in row.values()
        ]
        assert "'=SUM(A1)" in values
        assert not any(value.startswith(("=", "+", "@")) for value in values)
    assert rb"\textbackslash{}input\{x\}" in export(world, "tex")
    assert rb"\input" not in export(world, "tex")


def test_hostile_names_stay_text_in_mail_headers_and_file_names(world, outbox):
    Task.objects.update(title="Title\r\nBcc: someone@example.org")
    team = world.team('"; filename=x.html')
    run = world.submit(team, GOLD)
    team.runs.update(file_name='a"; b=<script>.html')
    answer = client_of(team.user).get(run.get_absolute_url() + "file/")
    assert answer["Content-Disposition"] == r'attachment; filename="a\"; b=<script>.html"'
    assert answer["Content-Type"] == "application/octet-stream"
    decide(Team.objects.get(), Team.Status.DECLINED, world.organizer)
    work_off()
    message = outbox[0].message()
    assert message["Bcc"] is None
    assert team.name in outbox[0].subject
