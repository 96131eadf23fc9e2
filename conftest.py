import os
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="session")
def binary():
    target = Path(os.environ.get("CARGO_TARGET_DIR", Path(__file__).parent / "target"))
    return str(target.resolve() / "debug" / "ratrace")


@pytest.fixture(scope="session")
def ratrace(binary):
    def run(folder, *arguments):
        command = [binary, *arguments]
        return subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=True).stdout

    return run


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))
