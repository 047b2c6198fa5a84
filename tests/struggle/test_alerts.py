import subprocess
import sys

import pytest

from tests.struggle.typist import Typist, program
from unstuck.struggle.alerts import Alarm, Policy
from unstuck.struggle.calibration import Calibration
from unstuck.struggle.live import Coach
from unstuck.struggle.watch import Watch

GOOD = program("int total = 0;", "total = 1;")
BROKEN = program("int total = 0;", "totl = 1;")


class Student(Typist):
    def __init__(self, calibration=None):
        super().__init__()
        self.watch = Watch(calibration or Calibration())
        self.alarm = Alarm(self.watch, Policy())
        self.alerts = []

    def _take(self, *arguments, **fields):
        self.watch.observe(super()._take(*arguments, **fields))
        self.alerts.append(self.alarm.check())
        return self.alerts[-1]


def test_a_slow_forecast_alone_is_no_alert():
    student = Student()
    student.writes(BROKEN)
    student.watch.current.tracker.open[0].score = 6.0
    assert student.alarm.check(idle=170) is None
    assert student.alarm.check(idle=185).reasons == ("same error for 3 min",)


def test_an_error_that_is_about_to_be_fixed_waits_but_not_for_ever():
    student = Student()
    student.writes(BROKEN)
    student.watch.current.tracker.open[0].score = -4.0
    assert student.alarm.check(idle=200) is None
    assert student.alarm.check(idle=360).cause == "error"


def test_a_kind_that_takes_this_class_long_alerts_later():
    student = Student(Calibration(typical=150))
    student.writes(BROKEN)
    assert student.alarm.check(idle=250) is None
    assert student.alarm.check(idle=310)


def test_going_in_circles_is_said_in_plain_words_and_clears_with_the_fix():
    student = Student()
    for text in [BROKEN, BROKEN.replace("totl", "Total")] * 3 + [BROKEN]:
        alert = student.writes(text, after=60)
    assert alert.reasons[:2] == ("same error for 6 min", "undid the same edit 3 times")
    assert student.writes(GOOD) is None


def test_an_alert_stays_through_other_errors_on_its_line_and_lower_scores():
    student = Student()
    student.writes(BROKEN)
    first = student.writes(BROKEN + "\n", after=200)
    student.watch.current.tracker.open[0].score = -6.0
    for line in ("totl = 1", "total = ;", "total == = 1;", "totl = 1;"):
        alert = student.writes(program("int total = 0;", line))
        assert alert.since == first.since
    assert alert.reasons[0].endswith("for 4 min")


def test_working_down_a_list_of_errors_is_not_being_stuck():
    student, names = Student(), "abcdefgh"
    for done in range(len(names) + 1):
        student.writes(program(*(f"{'int ' * (at < done)}{name} = 1;" for at, name in enumerate(names))), after=80)
    assert not any(student.alerts)


def test_a_half_typed_line_never_alerts():
    student = Student()
    student.writes(program(""))
    student.writes(program('printf("%d", '))
    assert student.alarm.check(idle=1000) is None


def test_failed_runs_alert_and_name_a_slip_until_one_works():
    student = Student()
    student.writes(program("int n = 0;", "if (n = 1) n++;"))
    alerts = [student.runs("error", after=50, run_detail="exit code 1") for _ in range(4)]
    assert alerts[:3] == [None] * 3
    assert alerts[3].reasons == ("4 failed runs in a row in 2 min (exit code 1)",)
    assert alerts[3].episode.kind == "assignment-in-condition"
    assert student.runs("success") is None


def test_rising_scores_are_progress():
    student = Student()
    student.writes(GOOD)
    assert not any(student.runs("error", after=100, score=score / 10) for score in range(1, 9))


def test_long_trial_and_error_alerts_though_every_run_exits_cleanly():
    student = Student()
    for bound in range(9):
        student.writes(program(f'for (int i = 0; i < {bound}; i++) puts("*");'), after=35)
        alert = student.runs("success")
    assert (alert.cause, alert.reasons[0]) == ("trial", "trial and error for 5 min")
    assert student.writes(program(*(f"int n{number} = 1;" for number in range(9)))) is None


def test_writing_and_running_step_by_step_is_not_trial_and_error():
    student = Student()
    for length in range(15):
        student.writes(program(*(f'puts("{number}");' for number in range(length))), after=60)
        student.runs("success")
    assert not any(student.alerts)


def test_an_alert_survives_a_look_at_another_file_but_not_moving_on():
    student = Student()
    student.writes(BROKEN)
    student.writes(BROKEN + "\n", after=200)
    student.file = "other.c"
    assert student.writes(GOOD).work.latest.file == "sum.c"
    assert student.writes(GOOD + "\n", after=120) is None


@pytest.mark.parametrize("code", ["", "\n", "\ufeff", "é😀\r"])
def test_odd_texts_are_scored(code):
    coach, typist = Coach(), Typist()
    coach.observe(typist.writes(BROKEN))
    assert coach.observe(typist.writes(code)) is None


def test_the_editor_rescores_each_snapshot_and_offers_help_once_without_a_number():
    coach, typist, scores, offers = Coach(), Typist(), [], []
    for number in range(12):
        offers += [coach.observe(typist.writes(BROKEN.replace("totl", f"t{number}"), after=50)), coach.tick(15)]
        scores.append(coach.watch.current.tracker.open[0].score)
    (offer,) = filter(None, offers)
    assert not any(letter.isdigit() for letter in offer.message)
    assert len(set(scores)) == len(scores)


def test_live_scoring_needs_nothing_beyond_the_students_install():
    script = (
        "import sys; from unstuck.struggle.live import Coach; from unstuck.history.snapshot import *;"
        "coach = Coach(); coach.observe(Snapshot('1', 's', 'p', code='x', compiled=False, errors=(Message('no', 0),)));"
        "assert coach.watch.unresolved()[0].first_score is not None;"
        "assert not {'torch', 'sklearn', 'scipy', 'sqlalchemy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
