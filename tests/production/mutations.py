"""Seeded damage to valid inputs. FUZZ=100 runs a hundred times as many cases."""

import copy
import io
import json
import os
import random
import re
import zipfile

EFFORT = int(os.environ.get("FUZZ", "1"))
HOSTILE = [
    '"\'></textarea></script></title><x-injected onfocus="x">',
    "'; DROP TABLE corpus_comment; --",
    "%s %(name)s %n %",
    "{0} {name.__class__} {{ 7|add:7 }} {% debug %}",
    "a\0b",
    "\\ $1 ?1 \r\n../../x",
]
ODD_TEXTS = [*HOSTILE, "", " ", "²", "-1", "9" * 30, "1e999", "nan", "ﬃ" * 99, "é" * 3000]
ODD_VALUES = [
    *ODD_TEXTS, "\ud800", "0001-01-01T00:00:00+23:00", "9999-12-31T23:59:59-23:00", "http://[",
    None, True, 0, -1, 2**31, 2**63, 10**30, 1e308, 0.5,
    [], [None], [[]], ["a"], [2**70], [{}], {}, {"a": {}}, {"\0": "a"}, {"a": "\0"},
]  # fmt: skip
PIECES = [
    *(b'" \' , ; \t \n \r \0 \\ { } [ ] < > & : - . e \xff \xc3 \xef\xbb\xbf \xff\xfe'.split(b" ")),
    b"sep=\n\n", b'sep="\n', b"\\u0000", b"\\ud800", b"9" * 30, b"1e999", b"null", b"\xff" * 4,
]  # fmt: skip


def draws(name, count):
    for number in range(count * EFFORT):
        yield random.Random(f"{name} {number}")


def of_bytes(draw, data):
    data = bytearray(data)
    for _ in range(draw.choice([1, 1, 2, 5])):
        at, length = draw.randrange(len(data) + 1), draw.choice([0, 1, 1, 4, 30, 10**6])
        piece = draw.choice(PIECES)
        if draw.random() < 0.5:  # in place, which keeps a binary format's offsets
            piece = draw.choice([piece, draw.randbytes(1)])
            length = len(piece)
        elif draw.random() < 0.3:
            piece, length = data[at : at + length], 0
        data[at : at + length] = piece
    return bytes(data)


def of_json(draw, value):
    """With one value replaced or dropped."""
    root, places = [copy.deepcopy(value)], []

    def visit(holder):
        for key in holder if isinstance(holder, dict) else range(len(holder)):
            places.append((holder, key))
            if isinstance(holder[key], dict | list):
                visit(holder[key])

    visit(root)
    holder, key = draw.choice(places)
    if holder is not root and draw.random() < 0.15:
        del holder[key]
    else:
        holder[key] = draw.choice(ODD_VALUES)
    return root[0]


def of_markup(draw, data):
    """With one attribute's value, or one element's text, replaced."""
    if not (places := list(re.finditer(rb'(?<==")[^"]*|(?<=>)[^<>]+', data))):
        return data
    place = draw.choice(places)
    odd = draw.choice([*ODD_TEXTS, "http://[", "//[x", "ZZZ9", "99/99/9999 99:99"]).encode()
    return data[: place.start()] + odd + data[place.end() :]


def zipped(members, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def unzipped(data):
    archive = zipfile.ZipFile(io.BytesIO(data))
    return {name: archive.read(name) for name in archive.namelist()}


def of_file(draw, name, data):
    """Damage that gets past the outer format, most of the time."""
    suffix = name.rpartition(".")[2]
    if draw.random() < 0.25:
        return of_bytes(draw, data)
    if suffix in ("zip", "xlsx"):
        members = unzipped(data)
        chosen = draw.choice(sorted(members))
        return zipped(members | {chosen: of_file(draw, chosen, members[chosen])})
    if suffix in ("xml", "rels", "html"):
        return of_markup(draw, data)
    if suffix in ("json", "jsonl", "ndjson"):
        try:
            return json.dumps(of_json(draw, json.loads(data))).encode()
        except ValueError:
            lines = [json.loads(line) for line in data.splitlines()]
            at = draw.randrange(len(lines))
            lines[at] = of_json(draw, lines[at])
            return "\n".join(map(json.dumps, lines)).encode()
    if suffix in ("csv", "tsv") and draw.random() < 0.5:
        cell = draw.choice(list(re.finditer(rb"[^,;\t\r\n]+", data)))
        return data[: cell.start()] + draw.choice(ODD_TEXTS).encode() + data[cell.end() :]
    return of_bytes(draw, data)
