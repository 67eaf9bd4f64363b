from concurrent.futures import ThreadPoolExecutor


def test_saving_while_others_write_never_gives_503(api, api_session):
    """Prefect reads a deployment before it saves it, and SQLite refuses that if another write comes between."""
    flow = api_session.post(f"{api}/flows/", json={"name": "busy"}).json()
    deployment = api_session.post(f"{api}/deployments/", json={"name": "busy", "flow_id": flow["id"]}).json()
    address = f"{api}/deployments/{deployment['id']}"

    def save(number):
        return api_session.patch(address, json={"parameters": {"n": number}}).status_code

    with ThreadPoolExecutor(4) as threads:
        assert set(threads.map(save, range(60))) == {204}
