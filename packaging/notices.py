"""Prints the licence notices of every crate that is built into ratrace, for this machine."""

import json
import subprocess
from pathlib import Path

NOTICE_NAMES = ("licen", "copying", "copyright", "notice", "unlicense")


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], text=True)


def main() -> None:
    tree = cargo("tree", "--package=ratrace", "--edges=normal", "--prefix=none", "--format={p}")
    built_in = {tuple(line.split()[:2]) for line in tree.splitlines()}
    crates_by_notice: dict[str, list[str]] = {}
    for crate in json.loads(cargo("metadata", "--format-version=1"))["packages"]:
        if crate["source"] and (crate["name"], f"v{crate['version']}") in built_in:
            files = sorted(Path(crate["manifest_path"]).parent.iterdir())
            files = [f for f in files if f.is_file() and f.name.lower().startswith(NOTICE_NAMES)]
            terms = f"{crate['license']}. Authors: {', '.join(crate['authors']) or 'its project'}."
            for notice in [file.read_text(errors="replace") for file in files] or [terms]:
                crates_by_notice.setdefault(notice, []).append(crate["name"])
    for notice, crates in crates_by_notice.items():
        print(f"{'=' * 80}\n{', '.join(crates)}\n\n{notice}")


if __name__ == "__main__":
    main()
