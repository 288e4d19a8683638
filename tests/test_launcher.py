"""The `classifier-playground` command, from the source and from real installs.

No test opens the app to a network: `--room` is judged by what it tells Streamlit and prints.
"""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tomllib
import venv
import zipfile
from ipaddress import IPv4Address
from queue import SimpleQueue
from types import SimpleNamespace
from unittest.mock import Mock

import psutil
import pytest
import requests
import segno
from streamlit import net_util
from streamlit.web.server.server_util import is_url_from_allowed_origins

from classifier_playground import command, console, room, server
from pages.runtime import internals
from pages.widgets import share
from scripts import environment
from tests.browser.driver import ROOT, Server, free_port

INTERFACES = {
    "lo": "127.0.0.1",
    "docker0": "172.17.0.1",
    "eth0": "169.254.3.4",
    "eth1": "198.51.100.9",  # It is down.
    "wlan0": "192.0.2.7",
}


@pytest.fixture
def launch(monkeypatch, capsys):
    """Runs the command on a made-up computer, with a stand-in for Streamlit's server."""
    interfaces, opened = dict(INTERFACES), []
    settings = {"server.address": "127.0.0.1", "server.port": 8501, "server.baseUrlPath": ""}

    def stats():
        return {name: SimpleNamespace(isup=name != "eth1") for name in interfaces}

    def entries():
        return {
            name: [SimpleNamespace(family=socket.AF_INET, address=address)]
            for name, address in interfaces.items()
        }

    def run(*arguments):
        passed, waiting = [], SimpleQueue()
        monkeypatch.setattr(internals.cli, "main", lambda flags, **_: passed.extend(flags))
        monkeypatch.setattr(internals, "_call_when_up", waiting.put)
        assert command.main(arguments) == 0
        settings.update(flag[2:].split("=") for flag in passed[2:])
        waiting.get(timeout=30)()
        return SimpleNamespace(flags=passed, printed=capsys.readouterr().out, opened=opened)

    monkeypatch.setattr(psutil, "net_if_stats", stats)
    monkeypatch.setattr(psutil, "net_if_addrs", entries)
    monkeypatch.setattr(server, "st", SimpleNamespace(get_option=settings.get))
    monkeypatch.setattr(server, "signal", Mock())
    monkeypatch.setenv("PLAYGROUND_ROOM_URL", "")
    monkeypatch.setattr(server.webbrowser, "open", opened.append)
    for name in ("get_external_ip", "get_internal_ip"):
        monkeypatch.setattr(net_util, name, lambda: pytest.fail("Streamlit looked an address up"))
    run.interfaces = interfaces
    return run


def test_by_default_only_this_computer_can_open_it(launch):
    started = launch()
    assert started.flags[:2] == ["run", str(ROOT / "app.py")]
    assert not any("address" in flag for flag in started.flags)
    config = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text())
    assert IPv4Address(config["server"]["address"]).is_loopback
    assert started.opened == ["http://127.0.0.1:8501/"] and started.opened[0] in started.printed


def test_room_listens_everywhere_and_leads_with_the_likeliest_address(launch):
    started = launch("--room", "--port", "9000")
    assert {"--server.address=0.0.0.0", "--server.port=9000"} < set(started.flags)
    urls = [f"http://{INTERFACES[name]}:9000/" for name in ("wlan0", "eth0", "docker0")]
    assert re.findall(r"http://\S+/", started.printed) == urls
    assert started.opened == urls[:1]


@pytest.mark.parametrize(
    ("arguments", "opened_at", "given_out"),
    [
        (["--room"], "localhost", INTERFACES["wlan0"]),
        (["--room"], "127.0.0.1", INTERFACES["wlan0"]),
        (["--room"], INTERFACES["docker0"], INTERFACES["docker0"]),
        ([], "localhost", "localhost"),
    ],
)
def test_links_for_learners_have_an_address_that_the_room_can_reach(
    launch, monkeypatch, arguments, opened_at, given_out
):
    launch(*arguments)
    monkeypatch.setattr(share, "page_url", lambda page: f"http://{opened_at}:8501/{page}")
    assert share.url_for_others("workshop") == f"http://{given_out}:8501/workshop"


def test_room_can_be_held_to_one_address(launch):
    started = launch("--room", "172.17.0.1")
    assert "--server.address=172.17.0.1" in started.flags
    assert re.findall(r"http://\S+/", started.printed) == ["http://172.17.0.1:8501/"]


def test_the_printed_qr_code_holds_the_address_in_dark_on_light(launch, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    rows = re.findall("\x1b\\[97;40m(.*)\x1b\\[0m", launch("--room").printed)
    dark = [[int(mark not in ink) for mark in row] for row in rows for ink in ("█▀", "█▄")]
    wanted = list(map(list, segno.make_qr("http://192.0.2.7:8501/").matrix_iter(border=4)))
    assert dark[: len(wanted)] == wanted


def test_the_windows_console_is_told_to_obey_colour_codes_before_any_is_printed(
    launch, monkeypatch
):
    colorama = SimpleNamespace(just_fix_windows_console=lambda: print("colours on"))
    monkeypatch.setitem(sys.modules, "colorama", colorama)
    monkeypatch.setattr(console, "sys", SimpleNamespace(platform="win32", stdout=sys.stdout))
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    printed = launch("--room").printed
    assert printed.index("colours on") < printed.index("\x1b")


@pytest.mark.parametrize(
    ("terminal", "encoding"), [(False, "utf-8"), (True, "cp1252"), (True, "cp932")]
)
def test_output_that_cannot_show_a_qr_code_gets_the_address_alone(
    launch, monkeypatch, terminal, encoding
):
    stdout = SimpleNamespace(isatty=lambda: terminal, encoding=encoding)
    monkeypatch.setattr(console, "sys", SimpleNamespace(platform="linux", stdout=stdout))
    printed = launch("--room").printed
    assert "http://192.0.2.7:8501/" in printed and printed.isascii() and "\x1b" not in printed


def test_another_sites_page_is_refused_without_asking_an_outside_host(launch):
    assert "--logger.hideWelcomeMessage=true" in launch("--room").flags  # The welcome asks too.
    assert not is_url_from_allowed_origins("https://example.invalid")


def test_exercises_folder_reaches_the_app_as_a_full_path(launch, monkeypatch, tmp_path):
    monkeypatch.setattr(command.os, "environ", {})
    monkeypatch.chdir(tmp_path)
    launch("--exercises", ".")
    assert command.os.environ == {"PLAYGROUND_EXERCISES": str(tmp_path.resolve())}


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["--port", "70000"], "70000 is not a port"),
        (["--port", "http"], "http is not a port"),
        (["--room", "lab"], "lab is not an address"),
        (["--room", "198.51.100.9"], "Choose from 192.0.2.7"),
        (["--exercises", "nowhere"], "nowhere is not a folder"),
        (["verify", "nowhere"], "nowhere is not a folder"),
    ],
)
def test_a_bad_option_is_named(launch, capsys, arguments, says):
    with pytest.raises(SystemExit, match="2"):
        launch(*arguments)
    assert says in capsys.readouterr().err


def test_room_without_a_network_says_so(launch, capsys):
    for name in set(INTERFACES) - {"lo"}:
        del launch.interfaces[name]
    assert room.addresses() == []
    with pytest.raises(SystemExit):
        launch("--room")
    assert "on no network" in capsys.readouterr().err


def output(*arguments, cwd=ROOT, status=0):
    done = subprocess.run(arguments, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.mark.parametrize("encoding", ["cp1252", "cp932"])
def test_verify_reports_faults_whatever_the_code_page(tmp_path, encoding):
    (tmp_path / "w₀.toml").write_text("title =")
    done = subprocess.run(
        [sys.executable, "-m", "classifier_playground", "verify", tmp_path],
        cwd=ROOT,
        env=os.environ | {"PYTHONIOENCODING": encoding},
        capture_output=True,
        encoding=encoding,
    )
    assert (done.returncode, done.stderr) == (1, "")
    assert done.stdout.startswith("w\\u2080.toml") and done.stdout.endswith("1 error.\n")


@pytest.mark.slow
def test_a_faulty_folder_is_reported_on_the_console_and_served(tmp_path):
    text = next(ROOT.glob("mlcore/workshop/exercises/*-threshold.toml")).read_text(encoding="utf-8")
    (tmp_path / "hidden.toml").write_text(text.replace('"tab-scores"', '"k"'), encoding="utf-8")
    (tmp_path / "broken.toml").write_text("title =")
    with Server(env={"PLAYGROUND_EXERCISES": str(tmp_path)}) as app:
        log = app.log.read_text()
    assert log.count("broken.toml: This is not TOML") == 1
    assert "threshold is never on screen" in log and "1 exercise read, " in log


@pytest.mark.slow
def test_the_command_ends_with_the_cause_if_no_exercise_can_be_read(tmp_path):
    (tmp_path / "broken.toml").write_text("title =")
    options = ["--exercises", tmp_path, "--port", str(free_port())]
    done = subprocess.run(
        [sys.executable, "-m", "classifier_playground", *options],
        cwd=ROOT,
        env=os.environ | {"STREAMLIT_SERVER_HEADLESS": "true"},
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert "broken.toml: This is not TOML" in done.stderr
    assert "No exercise can be read." in done.stderr


@pytest.mark.parametrize("minor", [10, 15])
def test_an_unsupported_python_is_named_before_anything_is_installed(minor):
    with pytest.raises(SystemExit, match=rf"This is Python 3\.{minor}, .* needs 3\.11 to 3\.14"):
        environment.check_version((3, minor))


@pytest.mark.slow
def test_after_the_start_command_its_python_imports_both_libraries_from_any_folder(
    tmp_path, monkeypatch
):
    """uv fills the environment, as it is quicker. pip then finds everything there."""
    folder = tmp_path / "environment"
    venv.create(folder, symlinks=os.name != "nt")
    output(*UV, "pip", "install", "-p", folder, "-c", environment.LOCK, "-r", environment.APP)
    monkeypatch.setenv("PLAYGROUND_VENV", str(folder))
    printed = output(sys.executable, "-m", "scripts.run", "--help")
    python = re.search("Code tab with (.*)", printed)[1]
    code = "import mlcore, sklearn; print(mlcore.KNNClassifier(1).fit([[0]], [7]).predict([[1]]))"
    assert output(python, "-I", "-c", code, cwd=tmp_path) == "[7]\n"
    assert "Installing" not in output(sys.executable, "-m", "scripts.run", "--help")
    shutil.rmtree(folder)


UV = (sys.executable, "-m", "uv")


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from the source archive, so that neither may lack a file."""
    folder = tmp_path_factory.mktemp("dist")
    output(*UV, "build", "--python", sys.executable, "--out-dir", folder)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module", params=["wheel", "git"])
def installed(request, tmp_path_factory):
    """The programs of a clean environment, which holds the package and what it asks for."""
    if request.param == "git" and not (ROOT / ".git").exists():
        pytest.skip("This copy of the project is not a git repository")
    git = f"git+{ROOT.as_uri()}"
    source = git if request.param == "git" else request.getfixturevalue("wheel")
    folder = tmp_path_factory.mktemp("environment")
    output(*UV, "venv", "--python", sys.executable, folder)
    output(*UV, "pip", "install", "--python", folder, "-c", "requirements-lock.txt", source)
    yield next(folder.glob("*/activate")).parent
    shutil.rmtree(folder)


def test_wheel_has_two_packages_and_every_file_of_the_app(wheel):
    names = set(zipfile.ZipFile(wheel).namelist())
    tops = {name.split("/")[0] for name in names if ".dist-info/" not in name}
    assert tops == {"mlcore", "classifier_playground"}
    for folder, home in [("mlcore", ""), ("pages", "classifier_playground/web/")]:
        files = [path for path in (ROOT / folder).rglob("*.*") if ".pyc" not in path.suffixes]
        assert {home + path.relative_to(ROOT).as_posix() for path in files} <= names
    assert not any(name.endswith(".pyc") for name in names)


def test_installed_mlcore_has_its_data_and_checkers(installed, tmp_path):
    code = """
import importlib.util, mlcore
from mlcore.data import bundled
print(len(bundled.load("iris")), mlcore.workshop.check_knn(mlcore.KNNClassifier).passed)
print(*map(importlib.util.find_spec, ["app", "pages", "pytest"]))"""
    assert output(installed / "python", "-c", code, cwd=tmp_path) == "150 True\nNone None None\n"


def test_installed_command_verifies_exercises(installed, tmp_path):
    program = installed / "classifier-playground"
    package = next(installed.parent.glob("**/site-packages/mlcore"))
    output(program, "verify", package / "workshop" / "exercises", cwd=tmp_path)
    assert "9 lessons read" in output(program, "verify", package / "lessons/shipped", cwd=tmp_path)
    (tmp_path / "broken.toml").write_text("title =")
    assert "broken.toml" in output(program, "verify", ".", cwd=tmp_path, status=1)


def test_installed_command_serves_the_app_on_loopback_from_any_folder(installed):
    app = Server(env={"STREAMLIT_SERVER_HEADLESS": "true"})
    app.command = [installed / "classifier-playground", "--port", str(app.port)]
    with app, requests.Session() as client:
        client.trust_env = False
        sockets = psutil.Process(app.process.pid).net_connections()
        assert [each.laddr.ip for each in sockets if each.status == "LISTEN"] == ["127.0.0.1"]
        links = client.get(f"{app.url}/knn", headers={"Accept": "text/html"}).headers["Link"]
        assert "canvas.js" in links
        for link in requests.utils.parse_header_links(links):
            assert client.get(f"{app.url}/{link['url']}").status_code == 200
        app.process.send_signal(signal.SIGINT)
        assert app.process.wait(30) == 0
        assert app.log.read_text().count(f"Classifier Playground is at {app.url}/") == 1
        assert app.new_faults() == ""
