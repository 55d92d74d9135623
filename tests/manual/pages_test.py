"""pages_test.py FRAGPOOL RUN_RECIPES: the manual's pictures are true, and its links lead somewhere."""
import base64
import io
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
from PIL import Image

PROGRAMS = [sys.argv.pop(1), sys.argv.pop(1)]
ROOT = Path(__file__).resolve().parents[2]
PICTURES = ROOT / "docs/pictures"


def parts_of(svg):
    """Its text, and the pixels of the pictures in it."""
    parts = re.split(r'base64,([^"]*)', svg.read_text("utf-8"))
    pictures = [Image.open(io.BytesIO(base64.b64decode(part))) for part in parts[1::2]]
    return parts[::2], [np.array(picture, int) for picture in pictures]


def anchors_in(page):
    titles = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


class Pages(unittest.TestCase):
    def test_the_pictures_are_what_the_library_draws_today(self):
        with tempfile.TemporaryDirectory() as folder:
            command = [sys.executable, "-B", PICTURES / "draw.py", *PROGRAMS, folder]
            subprocess.run(command, check=True)
            drawn = sorted(Path(folder).iterdir())
            self.assertEqual([it.name for it in drawn], sorted(it.name for it in PICTURES.glob("*.svg")))
            for svg in drawn:
                with self.subTest(f"{svg.name}; ./run pictures draws it again"):
                    (text, pictures), (kept_text, kept) = parts_of(svg), parts_of(PICTURES / svg.name)
                    self.assertEqual(text, kept_text)
                    for picture, kept_picture in zip(pictures, kept):
                        np.testing.assert_allclose(picture, kept_picture, atol=1)

    def test_links_lead_somewhere(self):
        for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
            prose = re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)
            for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
                with self.subTest(f"{page.name}: {path}#{anchor}"):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    self.assertTrue(not anchor or anchor in anchors_in(target))


unittest.main()
