"""Print parts of the JSON document on standard input, one a line: query_json.py mpi/version rma/put"""

import json
import sys

document = json.load(sys.stdin)
for path in sys.argv[1:]:
    part = document
    for key in path.split("/"):
        part = part[int(key)] if isinstance(part, list) else part.get(key, "absent")
    print(f"{path} = {json.dumps(part)}")
