from django.urls import include, path

from nerboard.organizing.views import dashboard, data, exports, gold, phases, results, runs, tasks, teams

phase_patterns = [
    path("", gold.phase_gold, name="manage-phase"),
    path("gold/<int:version>/", gold.gold_version, name="gold-version"),
    path("gold/<int:version>/file/", gold.gold_file, name="gold-file"),
    path("gold/copy/<slug:source_slug>/", gold.copy_gold, name="copy-gold"),
    path("gold/release/", gold.release, name="release-gold"),
    path("test-file/", gold.test_file, name="test-file"),
    path("rules/", phases.edit_phase, name="edit-phase"),
    path("delete/", phases.delete_phase, name="delete-phase"),
    path("extensions/", phases.extensions, name="extensions"),
    path("extensions/<int:team_id>/end/", phases.end_extension, name="end-extension"),
    path("references/", results.references, name="references"),
    path("references/<int:reference_id>/delete/", results.delete_reference, name="delete-reference"),
    path("results/", results.results, name="manage-results"),
    path("results/publish/", results.publish, name="publish-results"),
    path("results/revise/", results.revise, name="revise-results"),
]

# Below /tasks/<slug>/manage/
urlpatterns = [
    path("", dashboard.dashboard, name="manage"),
    path("jobs/<int:job_id>/retry/", dashboard.retry_job, name="retry-job"),
    path("log/", dashboard.audit_log, name="audit-log"),
    path("publish/", tasks.publish, name="publish-task"),
    path("settings/", tasks.settings, name="manage-settings"),
    path("organizers/", tasks.organizers, name="manage-organizers"),
    path("organizers/<int:user_id>/remove/", tasks.remove_organizer, name="remove-organizer"),
    path("announcements/", tasks.announcements, name="manage-announcements"),
    path(
        "announcements/<int:announcement_id>/delete/", tasks.delete_announcement, name="delete-announcement"
    ),
    path("phases/", phases.phases, name="manage-phases"),
    path("phases/<slug:phase_slug>/", include(phase_patterns)),
    path("new-phase/", phases.edit_phase, name="new-phase"),
    path("new-track/", phases.edit_track, name="new-track"),
    path("tracks/<int:track_id>/", phases.edit_track, name="edit-track"),
    path("tracks/<int:track_id>/delete/", phases.delete_track, name="delete-track"),
    path("data/", data.data, name="manage-data"),
    path("data/<int:dataset_id>/", data.dataset, name="manage-dataset"),
    path("baselines/train/", data.train, name="train-baseline"),
    path("baselines/<int:baseline_id>/cancel/", data.cancel_training, name="cancel-baseline"),
    path("teams/", teams.teams, name="manage-teams"),
    path("teams/<int:team_id>/", teams.team, name="manage-team"),
    path("teams/<int:team_id>/decide/", teams.decide, name="decide-team"),
    path("teams/<int:team_id>/rank/", teams.rank_again, name="rank-team"),
    path("members/<int:membership_id>/move/", teams.move_member, name="move-member"),
    path("runs/", runs.runs, name="manage-runs"),
    path("runs/upload/", runs.upload_run, name="upload-run"),
    path("runs/<int:run_id>/judge/", runs.judge_run, name="judge-run"),
    path("exports/", exports.exports, name="manage-exports"),
    path("exports/participants.<slug:extension>", exports.participants, name="export-participants"),
    path("exports/runs.zip", exports.archive, name="export-runs"),
]
