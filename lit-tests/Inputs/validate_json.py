"""validate_json.py SCHEMA FILE: fails, naming each fault, unless FILE conforms to SCHEMA."""

import json
import sys
from pathlib import Path

from jsonschema.validators import validator_for


def main():
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    schema, document = (json.loads(Path(name).read_bytes()) for name in sys.argv[1:])
    validator = validator_for(schema)
    validator.check_schema(schema)
    faults = [f"{fault.json_path}: {fault.message[:200]}" for fault in validator(schema).iter_errors(document)]
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
