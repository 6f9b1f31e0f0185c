"""Tests the README and the manual against the program that $STENCILSIM names. pages.py explains how their blocks are marked."""

import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

from pages import DocsError, read_page
from reader import PROGRAM, ROOT, Reader, shows

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").rglob("*.md"))]


def follow(path):
    with tempfile.TemporaryDirectory() as folder:
        reader = Reader(Path(folder))
        reader.follow(read_page(path))
        return reader


class Examples(unittest.TestCase):
    def test_do_what_the_pages_say(self):
        runs = 0
        for path in PAGES:
            with self.subTest(path.name):
                start = time.monotonic()
                reader = follow(path)
                runs += reader.runs
                print(f"{path.name}: {reader.runs} run in {time.monotonic() - start:.1f} s", *reader.skipped, sep="\n  ")
        self.assertGreater(runs, 0)


class Keys(unittest.TestCase):
    def test_are_current(self):
        made = subprocess.run([sys.executable, ROOT / "scripts/key_reference.py", PROGRAM], stdout=subprocess.PIPE,
                              encoding="utf-8", check=True).stdout  # fmt: skip
        self.assertEqual((ROOT / "docs/keys.md").read_text(encoding="utf-8"), made,
                         "run: scripts/key_reference.py build/stencilsim > docs/keys.md")  # fmt: skip

    def test_leave_out_none_that_the_program_lists(self):
        listing = subprocess.run([PROGRAM, "keys"], stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout
        # A key's name stands in the first 25 columns. A variant's name follows its tag, as in "type: point".
        rows = [line.split() for line in listing.splitlines() if line[:25].strip() and not line.startswith("model:")]
        names = {row[1] if row[0].endswith(":") else row[0] for row in rows}
        self.assertIn("kappa", names)
        named = {span.text.rpartition(".")[2] for span in read_page(ROOT / "docs/keys.md").spans()}
        self.assertEqual(names - named, set())


class Links(unittest.TestCase):
    def test_lead_somewhere(self):
        for path in PAGES:
            for place, target in read_page(path).links():
                name, _, anchor = target.partition("#")
                file = path.parent / name if name else path
                with self.subTest(place, target=target):
                    self.assertTrue(file.exists())
                    if anchor:
                        self.assertIn(anchor, read_page(file).anchors())

    def test_of_the_readme_reach_every_page(self):
        linked = {ROOT / target.partition("#")[0] for _, target in read_page(PAGES[0]).links()}
        self.assertEqual(set(PAGES[1:]) - linked, set())


def block(language, text, marks=""):
    return (f"<!-- test: {marks} -->\n" if marks else "") + f"```{language}\n{text}\n```\n\n"


class Checker(unittest.TestCase):
    """The test of the examples can fail."""

    CASE = block("yaml", "model: fdtd\ngrid: {cells: 30, spacing: 1}\ntime: {steps: 2}", "into a.yaml")

    def follow(self, text):
        with tempfile.NamedTemporaryFile("w", suffix=".md") as file:
            file.write(text)
            file.flush()
            return follow(Path(file.name))

    def assert_refuses(self, *pages):
        for text, message in pages:
            with self.subTest(text), self.assertRaisesRegex(DocsError, message):
                self.follow(text)

    def test_refuses_what_it_cannot_classify(self):
        self.assert_refuses(
            ("Run:\n\n    stencilsim new\n", "indented"),
            (block("", "stencilsim new"), "cannot classify"),
            (block("cpp", "int main() {}"), "cannot classify"),
            (block("yaml", "kappa: 1"), "cannot classify"),
            (block("sh", "ls # first\nA=1 ls && true"), "'true' is not run"),
            (block("sh", "ls", "needs luck"), "unknown in the marker: luck"),
            ("<!-- test: prints -->\n\n" + block("text", "1"), "follow the marker"),
            ("```sh\nls\n", "never ends"),
        )

    def test_refuses_what_is_not_so(self):
        self.assert_refuses(
            (block("yaml", "model: fdtd"), "exits with 2"),
            (self.CASE + block("yaml", "pml: {cels: 3}", "into a.yaml"), "unknown key 'cels'"),
            (block("sh", "stencilsim new nothing | cat\nls"), "exits with 2"),
            (block("sh", "ls", "exits 2"), "exits with 0"),
            (block("python", "raise SystemExit(3)"), "exits with 3"),
            (block("sh", "echo 1.25") + block("text", "1.27", "prints"), "not among"),
            (block("cmake", "project(other)", "from CMakeLists.txt"), "is not in"),
            (block("sh", "srun stencilsim a.yaml --fast", "needs slurm"), "no option --fast"),
            (block("sh", "scripts/none", "needs build"), "no scripts/none"),
            ("Call `stencilsim paint`.\n", "no command 'paint'"),
            ("Call `stencilsim configs/spinodal.yaml kapa=1`.\n", "exits with 2"),
        )

    def test_merges_a_fragment_and_shortens_a_run(self):
        reader = self.follow(self.CASE + block("yaml", "grid:\n  cells: 40\n  spacing: 1", "into a.yaml")
                             + block("sh", "stencilsim a.yaml", "with 'time={steps: 1}'"))  # fmt: skip
        self.assertRegex(reader.printed, r"(?s)40 x 40 cells.*finished: 1 step")

    def test_compares_numbers_to_their_last_digit(self):
        self.assertTrue(shows("R  0.360 in ... s", "R 0.3604 in 1.5 s"))
        self.assertTrue(shows("1.2e-07", "1.23e-07"))
        self.assertFalse(shows("R 0.360", "R 0.362"))
        self.assertFalse(shows("200 cells", "201 cells"))
        self.assertFalse(shows("R 0.360", "T 0.360"))


if __name__ == "__main__":
    unittest.main()
