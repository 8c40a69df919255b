"""The values in a range at which code tends to break."""

import hashlib
import math
import random
from collections.abc import Sequence
from itertools import permutations
from typing import Any

from grader.lab.search.ranges import AWKWARD_SHARE, Range

# Just past what fits in a byte, a round size, a short, a single-precision float and an int.
WHOLE = (1, 3, 2, 7, 10, 300, 1100, 70_000, 2**24 + 1, 2**32 + 5)
# As rates, these have no exact float for a gap. As windows, some lose a millisecond when scaled and cut.
FRACTIONAL = (1, 3, 0.3, 2.01, 10, 0.1, 100 / 60, 100, 0.007, 1.001, 5000, 1 / 600, 70_001, 1 / 86_400)
# As a window, this gains a millisecond when scaled and rounded up.
GAINS_WHEN_SCALED = 2.007
# These pairs collide in CRC-32, Adler-32, FNV and the usual multiplying hashes, whatever follows them.
COLLIDING_STARTS = ("Aa", "BB", "plumless", "buckeroo", "aca", "bab", "costarring", "liquid", "hetairas", "mentioner")
# Each group falls together under some way of tidying, splitting or hashing a name.
LOOKALIKES = (
    ("ann", "Ann", "ANN", "ann ", " ann", "ann\n", "ann\0", "nan", "anna"),
    ("", " ", "None", "0", "00", "0.0", "-0", "1", "01", "\u0661", "+1"),
    ("a:b", "a:", ":a", "a", "a:1", "a|b", "a_b", "a-b", "a.b", "a/b", "a b", "ab", "a%3Ab", "a+b@c", "a@c"),
    ("\xe9", "e\u0301", "e", "\xe8", "?", "\xdf", "ss", "\uff41", "\u674e", "\u738b", "\U0001f600", "\U0001f601"),
    ("*", "%", "_", "%s", "{}", "{0}", "'", '"', "\\", "..", "__class__", "__dict__", "count", "limit"),
    COLLIDING_STARTS,
    # Pairs that share the first 32 bits of MD5, SHA-1 and SHA-256, and then the last.
    ("id7369", "id15315", "id44540", "id101117", "id46973", "id139689"),
    ("id77298", "id87413", "id3687", "id21777", "id21837", "id70823"),
)
RARER_LOOKALIKES = (
    (
        "bo",
        "bo\t",
        "bo\r",
        "bo\u200b",
        "\ufeffbo",
        "bo.",
        "bo/",
        "/bo",
        "bo?x",
        "bo#x",
        "b o",
        "b  o",
        "bob@c",
        "b.ob@c",
    ),
    ("10.0.0.1", "10.0.0.2", "010.0.0.1", "10.0.0.1:80", "::ffff:10.0.0.1", "1::a", "1::A", "1:0::a", "1::b"),
    # Pairs that share 32 bits of BLAKE2b and BLAKE2s as short digests, and of SHA-512 and BLAKE2b as cut ones.
    ("id29509", "id37049", "id28022", "id138666", "id46181", "id76458", "id41847", "id53656"),
)
# Code may hash only the names that are long.
PADDING = "x" * 9900
# After the padding, these collide in 32 bits of MD5, SHA-1, SHA-256, BLAKE2b and BLAKE2s.
COLLIDING_ENDS = (39512, 100377, 26189, 114604, 58082, 103882, 22135, 86584, 34046, 119459)
JUST_OFF_ROUND = 1.0000003
SMALL_WHOLE = 120
MOST_MARKS = 4


def edges_of(span: Range) -> list[Any]:
    if span.is_text:
        return _names(span.most)
    usual = WHOLE if span.step >= 1 else (*FRACTIONAL, GAINS_WHEN_SCALED) if span.step else FRACTIONAL
    values = [*(it for it in usual if span.least <= it <= span.most), span.least, span.most]
    return list(dict.fromkeys([*map(span.nearest, values), *[0] * span.or_zero]))


def awkward_values(span: Range) -> list[Any]:
    """Far out in the range, and not round, so that a lost digit shows."""
    values = [span.awkward]
    if 0 < span.least < 1e-3 and not span.step:
        values += 1 / round(AWKWARD_SHARE / span.least, 3), JUST_OFF_ROUND
    return [*map(span.nearest, values), *[0] * span.or_zero]


def scattered_value(span: Range, rng: random.Random, small: bool) -> Any:
    """Of any magnitude and with many digits. `small` holds a whole number down."""
    if span.is_text:
        return rng.choice(span.edges)
    if span.step >= 1 and small:
        return span.nearest(rng.randint(1, SMALL_WHOLE))
    least = span.least if span.least > 0 else span.step or 1e-3
    # The low end gets more than its share, as a slow rate has the fewest digits after the point to spare.
    return span.nearest(least * math.exp(math.log(max(span.most / least, 1)) * rng.random() ** 2))


def rarer_names(longest: int, words: Sequence[str]) -> list[str]:
    """More names that may collide, some of them made from the subject's own words."""
    names = [name for group in RARER_LOOKALIKES for name in group]
    filler = PADDING[: max(longest - 10, 0)]
    names += [name for start in COLLIDING_STARTS for name in (start + filler, filler + start)]
    names += [f"{PADDING}id{end}" for end in COLLIDING_ENDS]
    # Long names that only a careful eye tells apart.
    half = PADDING[: max(longest - 4, 0) // 2]
    names += [half + middle + half for middle in ("ab", "ba", "Ab", "\xe9b", "\xe8b", "a b")]
    # A word may stand in for the empty name.
    names += ["", *(name for word in words for name in (word, f"{word}bo", f"bo{word}"))]
    # Names that have the subject's own punctuation in them, and differ only in one part's case.
    marks = [word for word in words if word and not word.isidentifier() and " " not in word][:MOST_MARKS]
    for first, second in permutations(marks, 2):
        names += [f"{start}{first}{a}{second}{b}" for start in ("", "x") for a, b in ("ab", "Ab", "aB")]
    # A long name may be replaced by its digest, which is somebody's name too.
    long = PADDING[:longest]
    names += [long, *(hashlib.new(kind, long.encode()).hexdigest() for kind in ("md5", "sha1", "sha256", "blake2b"))]
    return [name for name in dict.fromkeys(names) if len(name) <= longest]


def _names(longest: int) -> list[str]:
    names = [name for group in LOOKALIKES for name in group if len(name) <= longest]
    if longest:
        # The longest names, which differ only at the end, the start or the middle.
        names.append("x" * longest)
        names += ["x" * at + "y" + "x" * (longest - at - 1) for at in (longest - 1, 0, longest // 2)]
    return list(dict.fromkeys(names))
