"""Draws every node's dialog in Chromium with KNIME's own renderer, and checks what it shows.

KNIME_PYTHON_SRC=CHECKOUT python -m tests.nodes.dialogs FOLDER [--only TEXT] [--manual]

It needs Node.js, whose npm fetches the renderer into FOLDER. The pictures go there too.
"""

import argparse
import json
import shutil
import subprocess
import sys
from pathlib import Path

from packaging.specifiers import SpecifierSet
from PIL import Image
from playwright.sync_api import sync_playwright
from tests.nodes import java_side
from tests.nodes.dialogs.drawing import Browser
from tests.nodes.dialogs.scenes import IN_MANUAL, scenes

HERE = Path(__file__).parent
MANUAL = HERE.parents[2] / "docs"


def renderer(folder):
    """The folder of its bundle."""
    npm = shutil.which("npm") or sys.exit("The check needs Node.js.")
    # npm cannot be told to enforce `engines`: KNIME's packages declare an older Node.js.
    wanted = json.loads((HERE / "package.json").read_text())["engines"]["node"]
    found = subprocess.check_output(["node", "-p", "process.versions.node"], text=True).strip()
    if found not in SpecifierSet(wanted):
        sys.exit(f"The check needs Node.js {wanted}, not {found}.")
    for name in ("package.json", "page.js"):
        shutil.copy(HERE / name, folder)
    if not (folder / "node_modules").is_dir():
        flags = ["--no-package-lock", "--ignore-scripts", "--no-audit"]
        subprocess.run([npm, "install", "--loglevel=error", *flags], cwd=folder, check=True)
    subprocess.run([npm, "run", "--silent", "bundle"], cwd=folder, check=True)
    return folder / "page"


def main(folder, only, manual):
    if not java_side.SOURCE:
        sys.exit("KNIME_PYTHON_SRC names no checkout of knime/knime-python.")
    (pictures := folder / "pictures").mkdir(parents=True, exist_ok=True)
    failed, drawn = [], 0
    with sync_playwright() as playwright:
        browser = Browser(playwright, renderer(folder))
        if not browser.notices_faults():
            sys.exit("The check does not notice the faults that it is meant to.")
        for scene in (each for each in scenes() if only in each.name):
            problems = browser.draw(scene, picture := pictures / f"{scene.name}.png")
            print(scene.name, "; ".join(problems) or "ok", flush=True)
            failed += [scene.name] * bool(problems)
            drawn += 1
            if manual and scene.name in IN_MANUAL:
                small = Image.open(picture).convert("RGB").quantize(64)
                small.save(MANUAL / f"knime-{scene.name}.png", optimize=True)
    if failed or not drawn:
        sys.exit(f"Failed: {', '.join(failed) or 'no dialog was drawn'}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="Outside the checkout.")
    parser.add_argument("--only", default="", help="Only the pictures with this in their name.")
    parser.add_argument("--manual", action="store_true", help="Renew the manual's pictures.")
    main(**vars(parser.parse_args()))
