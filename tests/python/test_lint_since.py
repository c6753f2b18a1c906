"""Lint against an earlier version."""

import batchcfg
from fixtures import CLUSTER, PackageTest

SLIP = '<directives complier="gnu"><directive>--hold</directive></directives><queues>'


class Since(PackageTest):
    def test_lint_takes_an_earlier_version_from_a_reader(self):
        path = self.home / "config_batch.xml"
        path.write_text(CLUSTER.replace("<queues>", SLIP))
        counts = []
        for text in (CLUSTER, path.read_text()):
            findings = batchcfg.lint(path, since={str(path): text}.get, count_old=counts.append)
            counts.append(len(findings))
        self.assertEqual(counts, [0, 1, 1, 0])
