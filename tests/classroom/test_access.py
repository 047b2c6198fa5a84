"""Every route that the application has, found by looking, refuses the wrong role and the wrong class."""

import re

import pytest
from fastapi.testclient import TestClient

from tests.classroom.setting import Lab, bearer
from unstuck.classroom import access
from unstuck.classroom.app import ROUTERS, create_app
from unstuck.classroom.roster import revoke_student
from unstuck.classroom.staff import invite, revoke_staff, staff_for

ALLOWED = {
    access.any_staff: {"instructor", "ta"},
    access.instructor: {"instructor"},
    access.this_student: {"student"},
    access.present_or_past_student: {"student"},
}
OPEN = {"/", "/enter/{class_id}/{token}", "/join/{class_id}/{code}"}
ROUTES = [(method, route) for router in ROUTERS for route in router.routes for method in route.methods]
GUARDED = [(method, route) for method, route in ROUTES if route.path not in OPEN]


def allowed_roles(dependant):
    """The roles that every guard on a route lets through, or None if it has no guard."""
    found = [ALLOWED.get(child.call) or allowed_roles(child) for child in dependant.dependencies]
    guards = [roles for roles in found if roles]
    return set.intersection(*guards) if guards else None


def address(route, class_id, **known):
    return re.sub(r"\{(\w+)[^}]*\}", lambda match: {"class_id": class_id, **known}.get(match[1], "0"), route.path)


def tokens(lab):
    return {"instructor": lab.instructor, "ta": lab.ta, "student": lab.student().token}


def test_every_route_has_a_guard_that_fits_its_place():
    assert len(GUARDED) > 15
    for _, route in GUARDED:
        roles = allowed_roles(route.dependant)
        assert roles, route.path
        assert route.path.startswith("/classes/{class_id}")
        assert (roles == {"student"}) == bool(re.match(r"/classes/\{class_id\}/me\b", route.path)), route.path


def test_the_application_serves_no_route_beyond_its_routers(lab):
    served = set(lab.client.app.openapi()["paths"])
    assert served <= {re.sub(r":\w+\}", "}", route.path) for _, route in ROUTES}
    assert [lab.client.get(path).status_code for path in ("/docs", "/openapi.json")] == [404, 404]


def test_every_route_refuses_the_wrong_role_the_wrong_class_and_revoked_credentials(lab):
    own, other = tokens(lab), tokens(Lab(lab.db, name="CS2"))
    revoked_student, revoked_staff = lab.student("Gone"), invite(lab.db, lab.id, "Gone", "instructor")
    revoke_student(lab.db, lab.id, revoked_student.student.id)
    revoke_staff(lab.db, lab.id, staff_for(lab.db, lab.id, revoked_staff).id)
    never = {f"another class's {role}": token for role, token in other.items()}
    never |= {"nobody": "", "a guess": "0" * 32, "revoked student": revoked_student.token, "revoked": revoked_staff}
    never |= {"the join code": lab.link.rpartition("/")[2], "a personal key": lab.student("Key").key}
    for method, route in GUARDED:
        wrong = {role: token for role, token in own.items() if role not in allowed_roles(route.dependant)}
        for who, token in (wrong | never).items():
            credential = {**bearer(token), "Cookie": f"{access.COOKIE_PREFIX}{lab.id}={token}"} if token else {}
            status = lab.client.request(method, address(route, lab.id), headers=credential, json={}).status_code
            assert status in (401, 403), f"{method} {route.path} answered {status} to {who}"


def test_every_route_admits_the_right_role(lab):
    for method, route in GUARDED:
        for role in allowed_roles(route.dependant):
            token = lab.student().token if role == "student" else tokens(lab)[role]
            status = lab.client.request(method, address(route, lab.id), headers=bearer(token), json={}).status_code
            assert status < 500 and status not in (401, 403), f"{method} {route.path} answered {status} to {role}"


def test_an_instructor_cannot_reach_into_another_class_by_id(lab):
    other = Lab(lab.db, lab.client, "CS2")
    victim = other.student()
    lesson = other.call(other.instructor, "POST", "/lessons", json={"name": "L", "starts": 1, "ends": 2}).json()
    ids = {"student_id": victim.student.id, "lesson_id": lesson["id"]}
    ids["staff_id"] = staff_for(lab.db, other.id, other.ta).id
    managing = [(method, route) for method, route in GUARDED if re.search(r"/(students|lessons|staff)/\{", route.path)]
    assert len(managing) >= 5
    for method, route in managing:
        answer = lab.client.request(method, address(route, lab.id, **ids), headers=bearer(lab.instructor), json={})
        assert answer.status_code in (404, 422), route.path
    assert other.sync(victim).status_code == 200


@pytest.mark.parametrize("method", ["GET", "POST"])
def test_a_join_link_opens_only_its_own_class(lab, method):
    other = Lab(lab.db, name="CS2")
    for code in (other.link.rpartition("/")[2], other.student().key, lab.instructor):
        answer = lab.client.request(method, f"/join/{lab.id}/{code}", json={"agreed": True, "name": "Ada"})
        assert answer.status_code == 404


def test_a_staff_link_signs_a_browser_in_to_that_class_alone(lab):
    other = Lab(lab.db, name="Secret class")
    browser = TestClient(create_app(lab.db))
    for token in (other.ta, lab.student().token):
        assert browser.get(f"/enter/{lab.id}/{token}").status_code == 401
    entered = browser.get(f"/enter/{lab.id}/{lab.ta}")
    assert entered.url.path == f"/classes/{lab.id}"
    assert "httponly" in entered.history[0].headers["set-cookie"].lower()
    assert "CS1" in browser.get("/").text and "Secret" not in browser.get("/").text
    assert browser.get(f"/classes/{other.id}").status_code == 401
    browser.post(f"/classes/{lab.id}/sign-out")
    assert browser.get(f"/classes/{lab.id}").status_code == 401


@pytest.mark.parametrize("headers", [{"Origin": "http://testserver:3000"}, {"Sec-Fetch-Site": "same-site"}])
def test_another_site_cannot_use_the_cookie(lab, headers):
    lab.client.get(f"/enter/{lab.id}/{lab.instructor}")
    assert lab.client.post(f"/classes/{lab.id}/join-link", headers=headers).status_code == 403
    assert lab.client.post(f"/classes/{lab.id}/join-link", headers={"Origin": "http://testserver"}).status_code == 200
