from threading import Event

import pytest

from unstuck.compilers.diagnostic import Cancelled, stop_if
from unstuck.lsp.right_of_way import RightOfWay


@pytest.mark.parametrize(("checks", "attempts"), [(0, 1), (1, 2), (99, 4)])
def test_a_check_restarts_a_search_but_cannot_starve_it(checks, attempts):
    road, made = RightOfWay(), []

    def work(cancel):
        made.append(cancel)
        if len(made) <= checks:
            with road.check():
                pass
        stop_if(cancel)
        return "found"

    assert (road.search(work, Event()), len(made)) == ("found", attempts)


def test_a_cancelled_search_is_not_restarted():
    cancel, made = Event(), []

    def work(interruption):
        made.append(interruption)
        cancel.set()
        stop_if(interruption)

    with pytest.raises(Cancelled):
        RightOfWay().search(work, cancel)
    assert len(made) == 1
