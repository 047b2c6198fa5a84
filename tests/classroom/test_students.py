"""A student's machine against a real server on a port."""

import http.server
import sys
import threading
import time
import uuid
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from tests.classroom.databases import free_port
from tests.classroom.setting import Lab
from unstuck.classroom import roster as members
from unstuck.classroom.classes import cap_help, join_link
from unstuck.classroom.database import Database
from unstuck.classroom.roster import roster
from unstuck.classroom.serving import Address, Server, running
from unstuck.course import Course
from unstuck.errors import UnstuckError
from unstuck.history import account, joining, journal, uploader
from unstuck.history.connection import Connection, UnreachableError
from unstuck.history.link import parse_link
from unstuck.history.membership import cap_for, own_memberships
from unstuck.history.snapshot import Snapshot
from unstuck.history.status import read_status
from unstuck.history.store import Store
from unstuck.history.uploader import Uploader


class Machine:
    def __init__(self, home):
        self.folder = home / "course"
        self.folder.mkdir(parents=True)
        self.store = Store(home / "history.db")

    def join(self, link, name="Ada", folder=None, research=False):
        invitation = joining.read_invitation(self.store, str(link), folder or self.folder)
        return joining.join(self.store, invitation, name, None, research)

    def type(self, code, file="a.c"):
        snapshot = Snapshot(uuid.uuid4().hex, "", "", code=code, time=time.time() + 0.001)
        journal.keep(self.store, snapshot, self.folder / file, Course())

    def sync(self):
        with closing(Uploader(self.store, lambda _: 0.0)) as sender:
            return sender.sync()

    @property
    def history(self):
        return [one.code for one in journal.everything(self.store)]


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path / "first")


def received(lab):
    names = {member.id: member.name for member in roster(lab.db, lab.id)}
    return [(names[one.student], one.code) for one in lab.snapshots()]


def test_joining_covers_that_folder_from_then_on(site, machine, tmp_path):
    machine.type("before")
    consent = joining.read_invitation(machine.store, site.link, machine.folder).consent
    assert all(part in consent for part in ("CS1", str(machine.folder), "Instructor, Assistant", "365 days"))
    assert roster(site.db, site.id) == []
    taken_earlier = Snapshot(uuid.uuid4().hex, "", "", code="in another window", time=time.time() - 1)
    machine.join(site.link)
    journal.keep(machine.store, taken_earlier, machine.folder / "a.c", Course())
    (machine.folder / "link.c").symlink_to(tmp_path / "private.c")
    for code, file in (("after", "a.c"), ("elsewhere", "../course2/a.c"), ("linked", "link.c"), ("deep", "lab/b.c")):
        machine.type(code, file)
    machine.sync()
    assert [(one.code, one.file, one.parent) for one in site.snapshots()] == [
        ("after", "a.c", None),
        ("deep", "lab/b.c", None),
    ]


def test_a_home_folder_cannot_be_shared(site, machine):
    with pytest.raises(UnstuckError, match="much more than one course"):
        machine.join(site.link, folder=Path.home())


def test_uploads_queue_offline_and_arrive_once_though_an_answer_is_lost(db, machine, monkeypatch):
    lab, port = Lab(db), free_port()
    with running(db, port):
        machine.join(lab.link)
    monkeypatch.setattr(uploader, "BATCH_SNAPSHOTS", 2)
    for code in "abcde":
        machine.type(code)
    assert "Cannot reach" in machine.sync()[0]
    assert "Waiting to be sent: 5" in read_status(machine.store).summary

    def lose(*_):
        raise UnreachableError("lost")

    with running(db, port):
        with monkeypatch.context() as lossy:
            lossy.setattr(Connection, "_answer", lose)
            assert machine.sync() == ["lost"]
        assert len(lab.snapshots()) == 2
        assert machine.sync() == []
    assert [code for _, code in received(lab)] == list("abcde")
    assert read_status(machine.store).totals.waiting == {}


def test_a_long_backlog_goes_in_small_requests(site, machine, monkeypatch):
    monkeypatch.setattr(uploader, "BATCH_BYTES", 1)
    machine.join(site.link)
    for code in "abcd":
        machine.type(code)
    assert machine.sync() == []
    assert [code for _, code in received(site)] == list("abcd")


def test_one_student_on_two_machines_and_leaving_stops_both(site, machine, tmp_path):
    laptop, membership = Machine(tmp_path / "second"), machine.join(site.link)
    laptop.join(membership.personal_link, name="")
    for one in (machine, laptop):
        one.type(str(one.folder.parent.name))
        one.sync()
        one.type("unsent")
    account.leave(machine.store, membership)
    for one in (machine, laptop):
        one.sync()
        one.type("afterwards")
        one.sync()
    assert received(site) == [("Ada", "first"), ("Ada", "second")]
    assert [member.state for member in roster(site.db, site.id)] == ["left"]
    machine.join(site.link, name="")
    machine.type("back")
    machine.sync()
    assert received(site)[2:] == [("Ada", "back")] and len(roster(site.db, site.id)) == 1


def test_signing_out_keeps_two_people_apart_even_offline(db, machine):
    lab, port = Lab(db), free_port()
    with running(db, port):
        ada = machine.join(lab.link)
        with pytest.raises(UnstuckError, match="sign out first"):
            machine.join(lab.link, "Bob")
    machine.type("Ada's")
    account.sign_out(machine.store)
    assert machine.history == [] and "Ada" not in read_status(machine.store).summary
    machine.type("Bob's, before joining")
    with running(db, port):
        machine.join(lab.link, "Bob")
        machine.type("Bob's")
        machine.sync()
        assert received(lab) == [("Ada", "Ada's"), ("Bob", "Bob's")]
        assert [member.machines for member in roster(db, lab.id)] == [0, 1]
        with pytest.raises(UnstuckError, match="Sign out first"):
            machine.join(ada.personal_link, name="")
        account.sign_out(machine.store)
        machine.join(ada.personal_link, name="")
    assert machine.history == ["Ada's"]


def test_erasure_reaches_the_server_when_it_is_back(db, machine):
    lab, port = Lab(db), free_port()
    with running(db, port):
        membership = machine.join(lab.link)
        machine.type("a")
        machine.sync()
        account.leave(machine.store, membership)
    assert "has not erased your data yet" in account.erase(machine.store)
    assert (machine.history, received(lab)) == ([], [("Ada", "a")])
    with running(db, port):
        machine.sync()
    assert (lab.snapshots(), roster(db, lab.id), own_memberships(machine.store)) == ([], [], [])


def test_a_revoked_student_sends_nothing_and_loses_nothing(site, machine):
    membership = machine.join(site.link)
    members.revoke_student(site.db, site.id, membership.student_id)
    machine.type("a")
    assert "withdrawn" in machine.sync()[0]
    machine.type("b")
    assert site.snapshots() == []
    machine.join(join_link(site.db, site.id, members.reissue_key(site.db, site.id, membership.student_id)), name="")
    machine.sync()
    assert received(site) == [("Ada", "a"), ("Ada", "b")]


def test_a_cap_holds_in_the_course_folder_only_and_offline(db, machine, tmp_path):
    with running(db):
        lab = Lab(db)
        machine.join(lab.link)
        cap_help(db, lab.id, "hint")
        machine.sync()
    machine.sync()
    known = own_memberships(machine.store)
    assert [cap_for(known, path) for path in (machine.folder / "a.c", tmp_path / "a.c", None)] == ["hint", "fix", "fix"]


def test_a_self_signed_server_is_pinned_and_followed_to_a_new_address(db, machine):
    lab = Lab(db)
    with running(db, tls=True):
        link = parse_link(lab.link)
        assert link.server.startswith("https://") and len(link.pin) == 64
        with pytest.raises(UnstuckError, match="not the one in your link"):
            machine.join(replace(link, pin="0" * 64))
        with pytest.raises(UnstuckError, match=r"(?i)certificate"):
            machine.join(replace(link, pin=""))
        assert roster(db, lab.id) == []
        machine.join(link)
    machine.type("queued")
    time.sleep(0.2)
    with running(db, tls=True):
        machine.join(lab.link, name="")
        machine.sync()
        sent_at = time.time()
    assert received(lab) == [("Ada", "queued")] and len(roster(db, lab.id)) == 1
    assert lab.snapshots()[0].time < sent_at - 0.2


def test_a_server_that_other_machines_can_reach_is_encrypted(db):
    server = Server(db, Address("0.0.0.0", 0))
    with server.in_background():
        assert server.site.url.startswith("https://") and server.site.pin
    with pytest.raises(UnstuckError, match="not encrypted"):
        Server(db, Address(port=0, url="http://lab.example.edu"))


@pytest.mark.parametrize(("status", "body"), [(200, b"<html>Sign in to the Wi-Fi"), (200, b"{}"), (401, b"proxy")])
def test_something_else_on_the_port_cannot_empty_the_queue(tmp_path, machine, status, body):
    class Impostor(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body)

    with closing(Database(tmp_path / "class.db")) as db, running(db, port := free_port()):
        machine.join(Lab(db).link)
    machine.type("a")
    with http.server.HTTPServer(("127.0.0.1", port), Impostor) as impostor:
        threading.Thread(target=impostor.handle_request, daemon=True).start()
        assert "not a class server" in machine.sync()[0]
    (membership,) = (now := read_status(machine.store)).classes
    assert (membership.state, now.waiting(membership)) == ("joined", 1)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the system's authorities are not set by a variable")
def test_an_authoritys_certificate_needs_no_pin(db, machine, tmp_path, monkeypatch):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    authority = x509.Name.from_rfc4514_string("CN=Test authority")

    def issue(file, subject, extension):
        builder = x509.CertificateBuilder(authority, subject, key.public_key(), x509.random_serial_number())
        builder = builder.not_valid_before(now - timedelta(1)).not_valid_after(now + timedelta(1))
        signed = builder.add_extension(extension, critical=False).sign(key, hashes.SHA256())
        (tmp_path / file).write_bytes(signed.public_bytes(Encoding.PEM))

    issue("authority.pem", authority, x509.BasicConstraints(True, None))
    loopback = x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))])
    issue("server.pem", x509.Name.from_rfc4514_string("CN=Lab"), loopback)
    (tmp_path / "key.pem").write_bytes(key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()))
    address = Address(port=free_port(), certificate=tmp_path / "server.pem", key=tmp_path / "key.pem")
    with pytest.raises(UnstuckError, match="--url"):
        Server(db, address)
    lab = Lab(db)
    with Server(db, replace(address, url=f"https://127.0.0.1:{address.port}")).in_background():
        assert "#" not in lab.link
        with pytest.raises(UnstuckError, match=r"(?i)certificate"):
            machine.join(lab.link)
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
        assert machine.join(lab.link).student_name == "Ada"


def test_links_through_a_proxy_carry_its_address_and_no_pin(db):
    server = Server(db, Address(port=0, url="https://127.0.0.1:8443/", tls=True, proxied=True))
    with server.in_background():
        assert (server.site.url, server.site.pin) == ("https://127.0.0.1:8443", "")
