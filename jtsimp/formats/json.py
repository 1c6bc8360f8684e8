"""JSON: string values change in place. Keys, numbers and layout stay."""

import json
import re
from collections.abc import Iterator, Sequence

from jtsimp.formats.cells import cell_blocks, is_prose, new_texts, no_such_field
from jtsimp.formats.inline import Places, replace_spans, splice
from jtsimp.formats.source import Source
from jtsimp.record import JtsimpError, Rewrite, Span

_TOKEN = re.compile(r'("(?:[^"\\]|\\.)*+")(\s*:)?|[\[\]{}]')
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


def transform(source: Source, rewrite: Rewrite) -> Iterator[bytes]:
    """The document with its prose values rewritten."""
    text = source.text().text
    validate(text, 1)
    new, named = rewrite_values(text, source.fields, 1, rewrite)
    if named != {*source.fields}:
        raise no_such_field(sorted({*source.fields} - named))
    yield new.encode()


def validate(text: str, first_line: int) -> None:
    """Raise unless the text is one JSON value."""
    try:
        json.loads(text, parse_int=str, parse_float=str)
    except json.JSONDecodeError as error:
        raise JtsimpError(f"line {first_line + error.lineno - 1}: not valid JSON: {error.msg}") from None
    except RecursionError:
        raise JtsimpError("nested deeper than the limit of about 1,000 levels") from None


def rewrite_values(text: str, fields: Sequence[str], first_line: int, rewrite: Rewrite) -> tuple[str, set[str]]:
    """Valid JSON with the values under those keys, or else all prose values, rewritten; and the keys that were met."""
    values: dict[Span, str] = {}
    named: set[str] = set()
    # For each open object or array: whether it stands under one of the fields, and whether its current key is one.
    within = [[False, False]]
    for token in _TOKEN.finditer(text):
        if token[2]:
            within[-1][1] = (key := json.loads(token[1])) in fields
            named |= {key} & {*fields}
        elif token[1]:
            value = json.loads(token[1])
            if (any(within[-1]) if fields else is_prose(value)) and not _LONE_SURROGATE.search(value):
                values[token.span()] = value
        elif token[0] in "[{":
            within.append([any(within[-1]), False])
        else:
            within.pop()
    places = Places(text)
    blocks = (
        block
        for span, value in values.items()
        for block in cell_blocks([(value, span)], first_line + places(span[0])[0] - 1, places(span[0])[1] + 1)
    )
    replacements = [
        (span, json.dumps(replace_spans(values[span], changes), ensure_ascii=text[slice(*span)].isascii()))
        for span, changes in new_texts(splice(blocks, rewrite).changes).items()
    ]
    return replace_spans(text, replacements), named
