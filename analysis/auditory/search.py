"""Finding likely tokens in a transcript."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase

from analysis.labels.tiers import Item

_WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f\u0900-\u0dff'’-])+")
CONTEXT_LETTERS = 30


@dataclass(frozen=True)
class Hit:
    """Without word times, `exact` is false and the span is that of the whole utterance."""

    start_s: float
    end_s: float
    word: str
    before: str = ""
    after: str = ""
    exact: bool = True


def search(items: Iterable[Item], query: str) -> Iterator[Hit]:
    """Words that match any word of the query, where * is any letters. Quotes hold a phrase."""
    terms = [
        (phrase or word).split()
        for phrase, word in re.findall(r'"([^"]+)"|([^\s",]+)', _plain(query))
        if (phrase or word).strip()
    ]
    for item in items:
        words = list(_WORD.finditer(item.text))
        plain = [_plain(word[0]) for word in words]
        for at in range(len(words)):
            found = (t for t in terms if _matches(plain[at : at + len(t)], t))
            if size := max(map(len, found), default=0):
                start, end = words[at].start(), words[at + size - 1].end()
                yield Hit(
                    item.start_s,
                    item.end_s,
                    item.text[start:end],
                    item.text[max(start - CONTEXT_LETTERS, 0) : start],
                    item.text[end : end + CONTEXT_LETTERS],
                    exact=size == len(words),
                )


def _plain(text: str) -> str:
    return text.casefold().replace("’", "'").replace("“", '"').replace("”", '"')


def _matches(words: list[str], patterns: list[str]) -> bool:
    return len(words) == len(patterns) and all(map(fnmatchcase, words, patterns))
