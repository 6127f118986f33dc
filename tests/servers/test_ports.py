import socket

from tests.servers.support import HOST, PORTS, free_port, ports_of


def test_a_port_that_was_promised_goes_to_nobody_else():
    promised = [free_port() for _ in range(200)]
    assert len(set(promised)) == 200
    assert set(promised) <= set(PORTS)
    for _ in range(200):
        with socket.create_server((HOST, 0)) as server:
            assert server.getsockname()[1] not in PORTS


def test_workers_share_no_port():
    assert sorted(port for worker in ("gw0", "gw1", "gw2") for port in ports_of(worker, "3")) == list(PORTS)
