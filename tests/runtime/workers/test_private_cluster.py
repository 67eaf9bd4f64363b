import psutil
import pytest
import requests
from support.commands import wait_for


def listening_in(processes):
    return {link.laddr for process in processes for link in process.net_connections() if link.status == "LISTEN"}


def is_refused(address, security):
    from distributed import Client

    try:
        Client(address, security=security, timeout=1, set_as_default=False).close()
    except OSError:
        return True
    return False


def http_answers(port):
    try:
        pages = ("", "metrics", "health", "json/identity.json")
        return {requests.get(f"http://127.0.0.1:{port}/{page}", timeout=60).status_code for page in pages}
    except requests.ConnectionError:  # This port speaks TLS.
        return set()


@pytest.mark.slow
def test_the_ports_of_a_private_cluster_are_closed_to_other_users_and_it_leaves_no_process(api, tmp_path):
    from distributed import Security

    from zhcorpus.runtime.workers.private_cluster import cluster_of_processes

    others = set(psutil.Process().children(recursive=True))
    our_ports = listening_in([psutil.Process()])
    with cluster_of_processes(1, tmp_path / "log") as client:
        assert client.submit(sum, [1, 2]).result() == 3
        ours = set(psutil.Process().children(recursive=True)) - others
        listening = listening_in([psutil.Process(), *ours]) - our_ports
        assert {address.ip for address in listening} == {"127.0.0.1"}
        assert 8787 not in {address.port for address in listening}
        answers = {address.port: http_answers(address.port) for address in listening}
        assert set().union(*answers.values()) <= {404}
        tls_ports = [port for port in answers if not answers[port]]
        assert len(tls_ports) == 3  # the scheduler, the worker and its nanny
        for port in tls_ports:
            stranger = Security.temporary()
            stranger.tls_ca_file = client.security.tls_ca_file  # A stranger need not care who we are.
            assert is_refused(f"tls://127.0.0.1:{port}", stranger)
            assert is_refused(f"tcp://127.0.0.1:{port}", Security(require_encryption=False))
    wait_for(lambda: all(not process.is_running() or process.status() == "zombie" for process in ours))
