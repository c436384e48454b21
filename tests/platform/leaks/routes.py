"""Every route of the site. A route that is not listed here fails the leak test."""

from django.urls import URLResolver, get_resolver

# These choose a board by their query string, so they are visited with each phase, track and revision.
BOARD_ROUTES = """
    leaderboard board-changes export run submit api:get_leaderboard api:export_results
    analysis analysis-section analysis-table analysis-downloads report paper-kit
    analysis-overall run-analysis error-browser suspect-gold
"""
# Of those, the ones that also show an overall board.
OVERALL_ROUTES = {"leaderboard", "board-changes", "export", "api:get_leaderboard", "api:export_results"}
OTHER_ROUTES = """
    home healthz favicon privacy legal contact account revoke-token forgotten-password new-task
    import-task export-task
    task data download team system accept-terms invitation mail-invitation remove-member join
    questions choose-mail manage-questions answer-question delete-question
    edit-announcement send-announcement edit-reference
    run-file choose-run withdraw-run history
    manage retry-job audit-log publish-task manage-settings manage-organizers remove-organizer
    manage-announcements delete-announcement manage-phases new-phase new-track edit-track delete-track
    manage-subtasks new-subtask edit-subtask delete-subtask new-overall edit-overall delete-overall
    manage-scheme apply-scheme gold-request correct-track
    manage-phase gold-version gold-file copy-gold release-gold test-file edit-phase delete-phase
    extensions end-extension references delete-reference manage-results publish-results revise-results
    manage-data manage-dataset train-baseline cancel-baseline cancel-baselines
    manage-teams manage-team decide-team
    rank-team move-member manage-runs upload-run judge-run manage-exports export-participants export-runs
    api:api-root api:openapi-json api:openapi-view api:list_tasks api:get_task api:list_data api:get_data
    api:submit_run api:list_runs api:get_run api:get_run_file api:choose_run api:withdraw_run
    api:export_participants api:export_runs
    account_login account_logout account_inactive account_signup account_reauthenticate account_email
    account_request_reauthentication_code account_confirm_reauthentication_code account_confirm_login_code
    account_email_verification_sent account_confirm_email account_change_password account_set_password
    account_reset_password account_reset_password_done account_reset_password_from_key
    account_reset_password_from_key_done
    metrics socialaccount_signup socialaccount_connections socialaccount_login_cancelled
    socialaccount_login_error github_login github_callback orcid_login orcid_callback openid_connect_login
    openid_connect_callback
    admin:index admin:login admin:logout admin:password_change admin:password_change_done admin:autocomplete
    admin:jsi18n admin:view_on_site admin:app_list
"""
ADMIN_MODELS = ["accounts_user", "accounts_legalpage", "competitions_task", "jobs_job"]
ADMIN_PAGES = ["changelist", "add", "history", "delete", "change"]

BOARDS = set(BOARD_ROUTES.split())
KNOWN = (
    BOARDS | set(OTHER_ROUTES.split()) | {f"admin:{m}_{page}" for m in ADMIN_MODELS for page in ADMIN_PAGES}
)


def all_routes(resolver=None, namespace="", parameters=()):
    """Each route's name and the names of its parameters."""
    for entry in (resolver or get_resolver()).url_patterns:
        own = (*parameters, *entry.pattern.regex.groupindex)
        if isinstance(entry, URLResolver):
            yield from all_routes(entry, f"{entry.namespace}:" if entry.namespace else namespace, own)
        elif entry.name or namespace != "admin:":  # the admin's nameless routes only redirect to named ones
            yield f"{namespace}{entry.name}", own
