from django.http import FileResponse, HttpRequest, HttpResponse, StreamingHttpResponse

from nerboard.competitions.access import Viewer
from nerboard.competitions.views.guards import organizer_view, page
from nerboard.results.boards import board_of
from nerboard.results.exports import FORMATS
from nerboard.results.exports.archive import send_archive
from nerboard.results.exports.participants import send_participants


@organizer_view
def exports(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    phases = viewer.task.phases.exclude(gold=None).select_related("gold")
    tracks = list(viewer.task.tracks.all())
    listed = [(phase, board_of(viewer.sight(phase), tracks[0]).access) for phase in phases]
    return page(
        request, viewer, "organizing/exports.html", phases=listed, tracks=tracks, formats=FORMATS.values()
    )


@organizer_view
def participants(request: HttpRequest, viewer: Viewer, extension: str) -> FileResponse:
    return send_participants(viewer, extension)


@organizer_view
def archive(request: HttpRequest, viewer: Viewer) -> StreamingHttpResponse:
    return send_archive(viewer)
