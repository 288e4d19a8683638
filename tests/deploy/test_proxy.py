"""nginx and the replicas, request by request."""

import os
import subprocess
import sys
from collections import Counter
from http.cookies import SimpleCookie

import requests
from websockets.sync.client import connect

from mlcore.limits import MAX_LINK_LENGTH
from tests.browser.driver import ROOT


def first_visit(client, cluster):
    client.cookies.clear()
    client.get(f"{cluster.url}/knn", headers={"Accept": "text/html"}).raise_for_status()
    return f"playground_lot={client.cookies['playground_lot']}"


def replica_for(cluster, cookies):
    address = f"{cluster.url.replace('http', 'ws')}/_stcore/stream"
    with connect(address, additional_headers={"Cookie": cookies}, proxy=None) as websocket:
        answer = SimpleCookie(websocket.response.headers["Set-Cookie"])
    return answer["playground_replica"].value


def test_a_room_behind_one_address_is_spread_and_each_visitor_stays_put(cluster, client):
    lots = [first_visit(client, cluster) for _ in range(60)]
    homes = [replica_for(cluster, lot) for lot in lots]
    assert homes == [replica_for(cluster, lot) for lot in lots]
    counts = Counter(homes)
    assert set(counts) == set(cluster.replicas) and min(counts.values()) >= 10


def test_a_browser_that_refuses_cookies_stays_put_too(cluster):
    assert len({replica_for(cluster, "") for _ in range(12)}) == 1


def test_a_cookie_can_choose_a_listed_replica_and_nothing_else(cluster, server):
    for address in cluster.replicas:
        assert replica_for(cluster, f"playground_replica={address}") == address
    assert replica_for(cluster, f"playground_replica=127.0.0.1:{server.port}") in cluster.replicas


def test_longest_link_gets_through_with_its_preload_hints_and_stays_out_of_the_log(cluster, client):
    link = f"{cluster.url}/knn?" + "private=".ljust(MAX_LINK_LENGTH, "x")
    page = client.get(link, headers={"Referer": link, "Accept": "text/html"})
    assert page.status_code == 200
    plotly = next(url for url in requests.utils.parse_header_links(page.headers["Link"]))["url"]
    script = client.get(f"{cluster.url}/{plotly}", headers={"Referer": link})
    assert script.headers["Content-Encoding"] == "gzip" and b"plotly.js" in script.content[:100]
    assert "immutable" in script.headers["Cache-Control"] and "Set-Cookie" not in script.headers
    log = cluster.log.read_text()
    assert f"{cluster.prefix}/knn 200" in log and "private" not in log


def test_the_images_health_check_tells_a_live_replica_from_a_dead_one(cluster):
    replica = next(iter(cluster.replicas.values()))
    env = os.environ | cluster.env | {"STREAMLIT_SERVER_PORT": str(replica.port)}
    command = [sys.executable, "-m", "classifier_playground.health"]
    assert subprocess.run(command, env=env, cwd=ROOT).returncode == 0
    replica.stop()
    assert subprocess.run(command, env=env, cwd=ROOT, capture_output=True).returncode == 1
