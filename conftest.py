import os
import subprocess
from pathlib import Path

import pytest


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
