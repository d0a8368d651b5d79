"""Change files at random, and report each one that makes a reader show a bug or take long.

Run: python -m tests.tools.files.fuzz ROUNDS FILE...
"""

import io
import random
import re
import sys
import tempfile
import time
import zipfile
from pathlib import Path

from tools import InputError
from tools.base.document import Source
from tools.files.parse import parse

MEMORY_BYTES = 2 * 2**30
SECONDS = 10
VALUES = [b"", b"0", b"-1", b"99999999999", b"1e999", b"nan", b"x", b"../a", b"XFD1048576", b"1.5"]
CELLS = [
    *VALUES,
    b'"',
    b",",
    b";",
    b"\n",
    b"\n\n",
    b"\t",
    b"|",
    b"Total",
    b"2024",
    b"{",
    b"}",
    b"\\",
]


def changed_xml(xml, chance):
    pattern = chance.choice([rb'(?<==")[^"]*', rb"(?<=>)[^<]+", rb"<[^<>]*/>", rb' [\w:]+="[^"]*"'])
    places = list(re.finditer(pattern, xml))
    for place in sorted(chance.sample(places, min(len(places), 4)), key=lambda each: -each.start()):
        value = chance.choice(VALUES) if pattern.startswith(b"(") else b""
        xml = xml[: place.start()] + value + xml[place.end() :]
    return xml


def changed(data, chance):
    """In a zip file the parts are changed, since its checksums would catch anything else."""
    if not data.startswith(b"PK"):
        edited, is_text = bytearray(data), b"\0" not in data
        for _ in range(chance.choice([1, 4, 16])):
            at = chance.randrange(len(edited) or 1)
            if is_text:
                edited[at : at + chance.randrange(4)] = chance.choice(CELLS)
            else:
                edited[at] = chance.choice([0, 255, chance.randrange(256)])
        return bytes(edited)
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as original, zipfile.ZipFile(copy, "w") as archive:
        for name in original.namelist():
            part, roll = original.read(name), chance.random()
            if roll > 0.02:
                archive.writestr(name, changed_xml(part, chance) if roll > 0.6 else part)
    return copy.getvalue()


def fault(path):
    start = time.process_time()
    try:
        said = parse(Source(path, path.parent, ocr=False)).text
    except InputError as error:
        said = str(error)
    if time.process_time() - start > SECONDS:
        return "It is slow."
    found = re.search("A bug in gaia-agent.*|too large to read in the memory.*", said)
    return found and found[0]


def main(rounds, *files):
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    for file in map(Path, files):
        for seed in range(int(rounds)):
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, file.name)
                path.write_bytes(changed(file.read_bytes(), random.Random(seed)))
                if problem := fault(path):
                    print(f"{file.name}, seed {seed}: {problem}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
