"""Who may see what, and which files are confidential. Every page, API route, export and mail asks here."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from django.contrib.auth.models import AnonymousUser
from django.db.models import Q, QuerySet

from nerboard.accounts.models import User
from nerboard.competitions.models import Evaluation, Gold, Phase, Question, Task, Team

if TYPE_CHECKING:
    from nerboard.results.models import Revision
    from nerboard.runs.models import Run

# The sections of an analysis that have something to show without detail.
HEADLINE_SECTIONS = ("overall", "results", "data")


def visible_tasks(user: User | AnonymousUser) -> QuerySet[Task]:
    if not isinstance(user, User):
        return Task.objects.filter(published=True)
    if user.is_superuser:
        return Task.objects.all()
    return Task.objects.filter(Q(published=True) | Q(pk__in=user.organized_tasks.values("pk")))


def phases_on_same_text(phase: Phase) -> list[Phase]:
    """The task's other phases with a gold, of any subtask, that shares much of its text with one of these."""
    own = [pk for each in phase.evaluation_list for pk in (each.gold_id, each.next_gold_id) if pk]
    if phase.published_at:  # a published ranking may rest on an earlier version than the live board does
        own += phase.revisions.values_list("parts__gold", flat=True)
    return other_phases_on(own, phase)


def other_phases_on(gold_ids: list[int], phase: Phase) -> list[Phase]:
    """The phases besides this one that use the text of these golds."""
    using = Evaluation.objects.filter(Q(gold__same_text__in=gold_ids) | Q(next_gold__same_text__in=gold_ids))
    return list(Phase.objects.filter(pk__in=using.values("phase")).exclude(pk=phase.pk).with_state())


def embargoed_by(phase: Phase) -> Phase | None:
    """A blind phase on the same text that has yet to open. Until then no team may see that text."""
    return next((each for each in phases_on_same_text(phase) if each.is_blind and not each.has_opened), None)


def _hides_ranking(phase: Phase) -> bool:
    return phase.published_at is None and phase.visibility != Phase.Visibility.PUBLIC


@dataclass(frozen=True)
class Viewer:
    """One person, or a visitor, looking at one task."""

    task: Task
    user: User | None = None
    organizes: bool = False
    team: Team | None = None

    @classmethod
    def of(cls, user: User | AnonymousUser, task: Task) -> "Viewer":
        if not isinstance(user, User):
            return cls(task)
        organizes = user.is_superuser or task.organizers.filter(pk=user.pk).exists()
        return cls(task, user, organizes, task.teams.filter(memberships__user=user).first())

    @property
    def sees_task(self) -> bool:
        return self.task.published or self.organizes

    @property
    def may_download(self) -> bool:
        team = self.team
        return self.organizes or (team is not None and team.is_approved and team.has_accepted_terms)

    @property
    def own_questions(self) -> QuerySet[Question]:
        """The questions whose private answers the viewer reads. One stays with the team that asked it."""
        if self.user is None:
            return Question.objects.none()
        asked_alone = Q(team=None, asker=self.user)
        return self.task.questions.filter(asked_alone | Q(team=self.team) if self.team else asked_alone)

    @property
    def unread_answers(self) -> QuerySet[Question]:
        return self.own_questions.filter(asker=self.user, is_answer_unread=True)

    @cached_property
    def question_count(self) -> int:
        """How many questions wait for this organizer, or how many answers for this asker."""
        waiting = self.task.questions.filter(answered_at=None) if self.organizes else self.unread_answers
        return waiting.count()

    def belongs_to(self, team_id: int | None) -> bool:
        return self.team is not None and self.team.pk == team_id

    def access_to(self, phase: Phase) -> "PhaseAccess":
        return PhaseAccess(self, phase)


@dataclass(frozen=True)
class PhaseAccess:
    """What one viewer may see of one phase. All of its subtasks keep the same secrets."""

    viewer: Viewer
    phase: Phase

    @cached_property
    def _sharing_gold(self) -> list[Phase]:
        # Secrecy belongs to the gold, so the strictest phase on a text sets the rule for all of them.
        return [self.phase, *phases_on_same_text(self.phase)]

    @cached_property
    def blinded_by(self) -> Phase | None:
        return next((phase for phase in self._sharing_gold if phase.is_blind), None)

    @cached_property
    def public(self) -> "PhaseAccess":
        """What a visitor sees, and so what may go into a mail or a file that is passed on."""
        return Viewer(self.viewer.task).access_to(self.phase)

    @property
    def can_view_own_scores(self) -> bool:
        return self.viewer.organizes or self.blinded_by is None

    @cached_property
    def unranked_by(self) -> Phase | None:
        """The phase that keeps this gold's ranking from the public until its results are published."""
        return next(filter(_hides_ranking, self._sharing_gold), None)

    @cached_property
    def can_view_ranking(self) -> bool:
        """Whether the viewer sees every team's counting run, with its headline figures and rank."""
        return self.viewer.organizes or self.unranked_by is None

    def can_view_ranking_on(self, earlier: Gold) -> bool:
        """The same for a gold that the phase has left, whose text may be another phase's secret by now."""
        others = other_phases_on([earlier.pk], self.phase)
        is_secret = any(_hides_ranking(each) or (each.anonymous and not self.anonymous) for each in others)
        return self.viewer.organizes or (self.can_view_ranking and not is_secret)

    @property
    def can_view_live_board(self) -> bool:
        """True for all until results are published. Then the organizers' next revision takes shape there."""
        return self.viewer.organizes or self.phase.published_at is None

    @property
    def can_view_which_run_counts(self) -> bool:
        """False for a blind team under "best": it would learn which of its runs scored higher."""
        return self.can_view_own_scores or self.phase.counting != Phase.Counting.BEST

    @cached_property
    def can_view_detail(self) -> bool:
        """Whether visible scores show per-class counts and the like, which let a team probe the gold."""
        if self.viewer.organizes:
            return True
        guarding = [each for each in self._sharing_gold if not each.detail and not each.is_over]
        if self.phase.is_over:  # a phase without end must not hide the final results' detail for ever
            guarding = [each for each in guarding if each.deadline]
        if self.blinded_by:
            return False
        golds = [each.gold for each in self.phase.evaluation_list if each.gold]
        return not guarding or (bool(golds) and all(gold.released_at for gold in golds))

    @cached_property
    def can_download_text(self) -> bool:
        """Whether the viewer gets the unlabelled test file."""
        if self.viewer.organizes:
            return True
        return self.viewer.may_download and self.phase.has_opened and embargoed_by(self.phase) is None

    @cached_property
    def anonymous(self) -> bool:
        # The same file on a named board would give an alias away by its figures.
        return any(phase.anonymous for phase in self._sharing_gold)

    def can_view_labels(self, gold: Gold) -> bool:
        """Whether the viewer gets the gold file, and any view that shows its labels."""
        return self.viewer.organizes or (self.viewer.may_download and gold.released_at is not None)

    def can_view_file_of(self, run: "Run") -> bool:
        """Whether the viewer gets the upload itself, with its receipt, problems and warnings."""
        return self.can_view_all_runs_of(run.team_id)

    def can_view_all_runs_of(self, team_id: int | None) -> bool:
        """False for a rival: of its other runs a viewer learns only how many, the worst and the best."""
        return self.viewer.organizes or self.viewer.belongs_to(team_id)

    def can_view_score(self, run: "Run", on_board: bool) -> bool:
        return self.can_view_own_scores if self.can_view_file_of(run) else on_board and self.can_view_ranking

    def can_identify(self, team_id: int | None, role: str) -> bool:
        """Whether the viewer sees a team's name and what gives it away: run names, times, its system."""
        is_nobody = team_id is None or role == Team.Kind.BASELINE  # figures from a paper have no team
        return is_nobody or self.can_view_all_runs_of(team_id) or not self.anonymous

    def alias(self, alias_seed: str) -> str:
        """A team's name on an anonymous board. It differs by phase, so boards cannot be joined."""
        return "Team " + hashlib.sha256(f"{alias_seed}/{self.phase.pk}".encode()).hexdigest()[:6].upper()


@dataclass(frozen=True)
class BoardAccess:
    """What one viewer may see of one revision of a phase or, without one, of its live board."""

    phase_access: PhaseAccess
    revision: "Revision | None"
    gold: Gold | None = None

    @cached_property
    def public(self) -> "BoardAccess":
        return BoardAccess(self.phase_access.public, self.revision, self.gold)

    @property
    def can_view_ranking(self) -> bool:
        can_open = self.revision is not None or self.phase_access.can_view_live_board
        return self.phase_access.viewer.sees_task and can_open and self.phase_access.can_view_ranking

    @property
    def can_view_analysis(self) -> bool:
        """Whether the viewer sees what needs more than the headline counts, intervals included."""
        return self.can_view_ranking and self.phase_access.can_view_detail

    @property
    def can_view_gold_statistics(self) -> bool:
        return self.can_view_analysis and (
            self.phase_access.phase.has_opened or self.phase_access.viewer.organizes
        )

    @property
    def can_view_labels(self) -> bool:
        return self.gold is not None and self.phase_access.can_view_labels(self.gold)

    @property
    def can_browse_errors(self) -> bool:
        return self.can_view_labels and self.phase_access.can_view_own_scores

    def can_view_section(self, key: str) -> bool:
        if key in HEADLINE_SECTIONS:
            return self.can_view_ranking
        return self.can_view_analysis and (key != "suspects" or self.can_view_labels)

    @property
    def is_ranking_confidential(self) -> bool:
        """Whether an organizer sees scores or names on this board that a visitor does not."""
        return self.phase_access.viewer.organizes and (
            not self.public.can_view_ranking or self.phase_access.anonymous
        )

    @property
    def is_analysis_confidential(self) -> bool:
        return self.is_ranking_confidential or (self.can_view_analysis and not self.public.can_view_analysis)

    def file_mark(self, *, analysis: bool = False, quotes_gold: bool = False) -> str:
        """What the name of a file made from the board has to say: "-CONFIDENTIAL" or nothing."""
        is_confidential = self.is_analysis_confidential if analysis else self.is_ranking_confidential
        return "-CONFIDENTIAL" if is_confidential or quotes_gold else ""
