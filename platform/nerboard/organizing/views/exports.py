from dataclasses import replace

from django.http import FileResponse, HttpRequest, HttpResponse, StreamingHttpResponse

from nerboard.competitions.access import Viewer
from nerboard.competitions.views.guards import organizer_view, page
from nerboard.results.exports import FORMATS
from nerboard.results.exports.archive import send_archive
from nerboard.results.exports.participants import send_participants
from nerboard.results.overall_boards import all_boards_of


@organizer_view
def exports(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    phases, tracks = list(viewer.task.phases.all()), list(viewer.task.tracks.all())
    return page(
        request,
        viewer,
        "organizing/exports.html",
        board_lists=[
            (phase, track, [replace(board, track=track) for board in boards])
            for phase in phases
            if (boards := all_boards_of(viewer.access_to(phase), tracks[0]))
            for track in tracks
        ],
        tracks=tracks,
        gold_lists=[
            (phase, [each.gold for each in phase.evaluations_with_gold])
            for phase in phases
            if phase.evaluations_with_gold
        ],
        formats=FORMATS.values(),
    )


@organizer_view
def participants(request: HttpRequest, viewer: Viewer, extension: str) -> FileResponse:
    return send_participants(viewer, extension)


@organizer_view
def archive(request: HttpRequest, viewer: Viewer) -> StreamingHttpResponse:
    return send_archive(viewer)
