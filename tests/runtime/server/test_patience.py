from concurrent.futures import ThreadPoolExecutor

import requests


def test_saving_while_others_write_never_gives_503(api):
    """Prefect reads a deployment before it saves it, and SQLite refuses that if another write comes between."""
    flow = requests.post(f"{api}/flows/", json={"name": "busy"}).json()
    deployment = requests.post(f"{api}/deployments/", json={"name": "busy", "flow_id": flow["id"]}).json()

    def save(number):
        return requests.patch(f"{api}/deployments/{deployment['id']}", json={"parameters": {"n": number}}).status_code

    with ThreadPoolExecutor(4) as threads:
        assert set(threads.map(save, range(60))) == {204}
