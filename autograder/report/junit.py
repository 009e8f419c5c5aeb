"""The findings of `validate` as JUnit XML, which CI systems can show."""

import re
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from autograder.judge.validation import Finding

_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def write_junit(path: Path, findings: dict[str, list[Finding]]) -> None:
    root = Element("testsuites")
    for assignment, found in findings.items():
        name, failures = _text(assignment), sum(bool(finding.problems) for finding in found)
        counts = {"tests": str(len(found)), "failures": str(failures)}
        suite = SubElement(root, "testsuite", counts, name=name)
        for finding in found:
            case = SubElement(suite, "testcase", classname=name, name=finding.claim)
            if finding.problems:
                failure = SubElement(case, "failure", message=_text(finding.problems[0]))
                failure.text = _text("\n".join(finding.problems))
            if finding.remarks:
                SubElement(case, "system-out").text = _text("\n\n".join(finding.remarks))
    indent(root)
    path.parent.mkdir(parents=True, exist_ok=True)
    ElementTree(root).write(path, encoding="utf-8", xml_declaration=True)


def _text(value: str) -> str:
    return _NOT_XML.sub("\ufffd", value)
