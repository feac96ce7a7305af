"""Running the examples on a page of the manual."""

import doctest
import re

ESTIMATES = re.compile(r"[\d,]+ (?:queries|nodes|held-out points)| *\d+\.\d%|error <= [\d.]+")
"""These move with any tuning of a search, so a page shows one run's and they are not compared."""


class Checker(doctest.OutputChecker):
    def check_output(self, want, got, optionflags):
        # Rules print in the order of an estimate, too.
        want, got = (rules_sorted(ESTIMATES.sub("#", text)) for text in (want, got))
        return super().check_output(want, got, optionflags)


def rules_sorted(text):
    rules = re.compile(r"(?:^  covers.*\n)+", re.MULTILINE)
    return rules.sub(lambda found: "".join(sorted(found[0].splitlines(keepends=True))), text)


def blocks(page, language):
    text = page.read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def run_examples(page):
    """Run a page's Python blocks in order, check what they show, and return their variables."""
    names = {"__name__": "example"}
    for language, code in blocks(page, "(python|pycon)"):
        if language == "python":
            exec(compile(code, page.name, "exec"), names)
        else:
            test = doctest.DocTestParser().get_doctest(code, names, page.name, None, 0)
            runner = doctest.DocTestRunner(Checker(), optionflags=doctest.ELLIPSIS)
            assert runner.run(test, clear_globs=False).failed == 0
            names = test.globs
    return names
