"""Holds `stencilsim keys --schema` to an independent validator. The argument is the program."""
import json
import pathlib
import subprocess
import sys
import tempfile
import unittest

try:
    import jsonschema
    import yaml
except ImportError as missing:
    print(missing)
    sys.exit(77)

PROGRAM = sys.argv.pop()
WAVES = "model: fdtd\ngrid: {cells: 30, spacing: 1 mm}\ntime: {steps: 2}\n"
MIXTURE = "model: Cahn-Hilliard\ngrid: {cells: [8, '8'], size: 2 * pi}\nkappa: 1\ntime: {end: 0.01}\n"


def stencilsim(*words, **options):
    return subprocess.run([PROGRAM, *words], capture_output=True, text=True, check=False, **options)


class Schema(unittest.TestCase):
    validator = jsonschema.Draft7Validator(json.loads(stencilsim("keys", "--schema").stdout))

    def assert_both_say(self, is_valid, text):
        """The schema agrees with the program, and passes the case that the program stores."""
        with self.subTest(text), tempfile.TemporaryDirectory() as folder:
            run = stencilsim("/dev/stdin", "-o", folder, "--device", "cpu", input=text)
            self.assertEqual(run.returncode, 0 if is_valid else 2, run.stderr)
            self.assertEqual(self.validator.is_valid(yaml.safe_load(text)), is_valid)
            if is_valid:
                self.validator.validate(yaml.safe_load(pathlib.Path(folder, "case.yaml").read_text()))

    def test_is_a_schema(self):
        self.validator.check_schema(self.validator.schema)

    def test_passes_the_examples(self):
        names = [line.split()[0] for line in stencilsim("new").stdout.splitlines()]
        self.assertIn("spinodal", names)
        for name in names:
            with self.subTest(name):
                self.validator.validate(yaml.safe_load(stencilsim("new", name).stdout))

    def test_passes_other_spellings(self):
        self.assert_both_say(True, WAVES + "boundary: PEC\nsmoothing: 'No'\nmonitors:\ngeometry: none\nsnapshots: None")
        self.assert_both_say(True, WAVES + "boundary: {x: [pec, PMC]}\nmonitors: [{type: Energy, name: 7, count: 1e1}]")
        self.assert_both_say(True, MIXTURE + "initial: 0.1 * x\nfree_energy: {scale: 1}\nparams: {a: 2, b: a}")

    def test_passes_a_merge_that_the_editor_leaves(self):
        circle = {"shape": "circle", "center": [0, 0], "radius": 1, "material": "pec"}
        merged = [{"<<": circle, "radius": 2}, {"<<": [circle], "shape": "circle"}]
        self.validator.validate({**yaml.safe_load(WAVES), "geometry": merged})

    def test_refuses_mistakes(self):
        for mistake in ("kappa: 1", "boundary: open", "boundary: [pec, pec]", "pml: {cels: 3}", "pml: {cells: -3}",
                        "monitors: [{type: probe}]", "monitors: [{type: energy, position: [0, 0]}]",
                        "monitors: [{type: droplets}]", "monitors: [{type: probe, position: [0, 0, 0]}]"):
            self.assert_both_say(False, WAVES + mistake)
        self.assert_both_say(False, MIXTURE + "initial: 0\nfree_energy: {chi: 3}")


unittest.main()
