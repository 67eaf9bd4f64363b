"""`serve` behind nginx with TLS, set up as docs/operating.md says."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
import requests
from support.commands import environment, free_port, run, wait_for
from support.served import serving

MANUAL = Path(__file__).parents[3] / "docs/operating.md"
PASSWORD = "me:a long secret"


def start_nginx(folder, port, upstream):
    certificate = "req -x509 -newkey rsa:2048 -nodes -subj /CN=corpus.example -keyout key.pem -out cert.pem"
    subprocess.run(["openssl", *certificate.split()], cwd=folder, check=True, capture_output=True)
    block = re.search(r"(?s)```nginx\n(.*?)```", MANUAL.read_text("utf-8"))[1]
    for old, new in (
        ("443", f"127.0.0.1:{port}"),
        ("4200", upstream),
        ("/etc/ssl/corpus", folder),
        (".example.org", ".example"),
    ):
        block = block.replace(old, str(new))
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}} http {{ access_log off; {block} }}"
    )
    return subprocess.Popen(["nginx", "-e", "stderr", "-c", folder / "nginx.conf"])


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("nginx"), reason="no nginx")
@pytest.mark.before_release
def test_the_ui_and_the_report_work_under_a_public_name_and_only_with_the_password(site, tmp_path, browser):
    data, port = tmp_path / "data", free_port()
    with serving(data, site.url, "--host-name", "corpus.example", PREFECT_SERVER_API_AUTH_STRING=PASSWORD) as server:
        assert "set PREFECT_API_AUTH_STRING" in run("run", "--sample", "--data-dir", data, check=False).stderr
        env = environment(PREFECT_API_URL=server.api, PREFECT_API_AUTH_STRING="me:wrong")
        assert "wants a password" in run("run", "--sample", "--data-dir", data, env=env, check=False).stderr
        made = server.start(sample=True, no_train=True)
        report = f"reports/zhwiki/{server.release_of(made).name}"
        assert requests.get(f"http://127.0.0.1:{server.port}/{report}").status_code == 401

        nginx = start_nginx(tmp_path, port, server.port)
        try:
            wait_for((tmp_path / "pid").exists)
            page = browser.new_page(ignore_https_errors=True)
            page.goto(f"https://corpus.example:{port}/v2/")
            assert page.evaluate("fetch('/api/flows/filter', {method: 'POST'}).then(r => r.status)") == 401
            server.log_in(page, f"https://corpus.example:{port}")
            page.goto(f"https://corpus.example:{port}/v2/runs/flow-run/{made['id']}")
            page.get_by_text("Articles   10").first.wait_for()
            login = dict(zip(("username", "password"), PASSWORD.split(":"), strict=True))
            page = browser.new_page(ignore_https_errors=True, http_credentials=login)
            page.goto(f"https://corpus.example:{port}/{report}")
            assert page.title().startswith("zhwiki 2026")
        finally:
            nginx.terminate()
            nginx.wait()
