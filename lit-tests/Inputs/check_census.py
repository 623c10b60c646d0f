"""Compare a JSON report's census with an independent answer, or check that its passes add up."""

import json
import re
import sys

FIELDS = {
    "BasicBlockCount": "blocks",
    "TotalInstructionCount": "all",
    "LoadInstCount": "loads",
    "StoreInstCount": "stores",
    "TopLevelLoopCount": "outer_loops",
    "MaxLoopDepth": "max_loop_depth",
}


def flat(counts):
    return counts | {f"opcodes.{name}": count for name, count in counts.pop("opcodes").items()}


def read(path):
    with open(path) as file:
        return file.read()


report = json.loads(read(sys.argv[2]))
if sys.argv[1] == "properties":
    theirs = read(sys.argv[3]).split("Printing analysis results")[1:]
    assert len(theirs) == len(report["functions"]) > 0
    for function, text in zip(report["functions"], theirs, strict=True):
        for field, counter in FIELDS.items():
            expected = int(re.search(rf"^{field}: (\d+)", text, re.MULTILINE)[1])
            assert function["instructions"][counter] == expected, (function["name"], counter, expected)
    print(len(theirs), "functions agree")
else:
    pipeline = report["pipeline"]
    before, after = flat(pipeline["before"]), flat(pipeline["after"])
    assert before == flat(report["instructions"]) != after
    assert after == flat(json.loads(read(sys.argv[3]))["instructions"])
    for name in before | after:
        total = sum(changes.get(name, 0) for changes in pipeline["passes"].values())
        assert total == after.get(name, 0) - before.get(name, 0), name
    print(len(pipeline["passes"]), "passes add up")
