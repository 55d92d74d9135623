#!/usr/bin/env python3
"""Which figures fail, given their targets and the known misses."""

import subprocess
import unittest
from pathlib import Path

from verdicts import Figure, judge, known_misses

KNOWN = {"slow": Figure("slow", 10, 20)}


class Verdicts(unittest.TestCase):
    def test_a_repeatable_figure_passes_only_if_it_is_met_or_as_known(self):
        for figure in [("new", 10, 10), ("slow", 10, 20.5), ("slow", 10, 11)]:
            self.assertFalse(judge(Figure(*figure), KNOWN).fails, figure)
        for figure in [("new", 10, 10.1), ("slow", 10, 20.6), ("slow", 10, 10), ("slow", 15, 20)]:
            self.assertTrue(judge(Figure(*figure), KNOWN).fails, figure)

    def test_a_time_is_reported_and_never_fails(self):
        verdict = judge(Figure("slow", 10, 99, is_repeatable=False), KNOWN)
        self.assertFalse(verdict.fails)
        self.assertIn("worse than the known 20", verdict.text)

    def test_each_known_miss_is_one(self):
        for miss in known_misses().values():
            self.assertGreater(miss.measured, miss.target, miss.name)

    def test_the_command_fails_on_a_size_that_has_grown(self):
        command = [Path(__file__).with_name("verdicts.py"), "the npm package", "9000000"]
        done = subprocess.run(command, capture_output=True, text=True)
        self.assertEqual(done.returncode, 1)
        self.assertIn("FAILED", done.stdout)


unittest.main()
