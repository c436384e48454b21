from django.urls import path

from nerboard.competitions.views import questions, tasks, teams

# Below /tasks/<slug>/
urlpatterns = [
    path("", tasks.overview, name="task"),
    path("data/", tasks.data, name="data"),
    path("data/<slug:key>/", tasks.download, name="download"),
    path("questions/", questions.questions, name="questions"),
    path("team/", teams.team, name="team"),
    path("team/system/", teams.system, name="system"),
    path("team/terms/", teams.accept_terms, name="accept-terms"),
    path("team/mail/", teams.choose_mail, name="choose-mail"),
    path("team/invitation/", teams.invitation, name="invitation"),
    path("team/invitation/mail/", teams.mail_invitation, name="mail-invitation"),
    path("team/members/<int:membership_id>/remove/", teams.remove_member, name="remove-member"),
    path("join/<slug:code>/", teams.join, name="join"),
]
