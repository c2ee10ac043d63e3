"""The keywords of the single answers, which the engine reads as it does its own flags."""

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import lru_cache
from typing import Any, TypedDict

import numpy as np

from ._arrays import Array, Integer, broadcast, from_list, from_words, is_scalar, natural
from ._josephus import Job, Rules, flag_text, with_piles
from ._listener import Listener


class CommonOptions(TypedDict, total=False):
    rule: str | None
    lives: Integer | str | None
    line: bool | None
    held: Integer | Iterable[Integer] | str | None
    start: Integer | str | None
    first_out: Integer | str | None
    threads: Integer | None


class RuleOptions(CommonOptions, total=False):
    counts: Integer | Iterable[Integer] | str | None
    pattern: str | None


class CircleOptions(RuleOptions, total=False):
    algorithm: str | None


class SearchOptions(CommonOptions, total=False):
    algorithm: str | None


class ShuffleOptions(RuleOptions, total=False):
    kind: str | Iterable[str | Integer | Iterable[Integer]] | None
    times: Integer | str | None


def flag_of(keyword: str) -> str:
    return ("-" if len(keyword) == 1 else "--") + keyword.replace("_", "-")


def keywords(flags: Iterable[str], *others: str) -> frozenset[str]:
    return frozenset(flag[2:].replace("-", "_") for flag in flags if len(flag) > 2).union(others)


CIRCLE_KEYWORDS = keywords(Rules.flags(False), "algorithm")
# A `Shuffle` numbers its cards, and `apply` moves named ones.
DECK_KEYWORDS = keywords(Rules.flags(True)) - {"deck"}
PLAIN = Rules(False, [])
_SIMPLE_TYPES = (int, str, range, bool)


def ensure_known(options: Iterable[str], known: Collection[str]) -> None:
    for keyword in options:
        if keyword not in known:
            raise TypeError(f"{keyword} is no keyword here; they are {', '.join(sorted(known))}")


def texts_of(options: Mapping[str, object]) -> dict[str, str]:
    """The text of each keyword's flag, for those that are given."""
    texts = ((keyword, flag_text(keyword, value)) for keyword, value in options.items())
    return {keyword: text for keyword, text in texts if text is not None}


def flags_of(options: Mapping[str, object]) -> list[tuple[str, str]]:
    return [(flag_of(keyword), text) for keyword, text in texts_of(options).items()]


def settled(options: Mapping[str, Any]) -> dict[str, Any]:
    """`options` as they are now, in a form that can be read twice and pickled."""
    return {key: _settled(key, value) for key, value in options.items() if value is not None}


def _settled(keyword: str, value: object) -> object:
    if isinstance(value, np.bool_):
        return bool(value)
    value = value if isinstance(value, _SIMPLE_TYPES) else flag_text(keyword, value)
    return with_piles(str(value)) if keyword == "kind" and _names_a_file(value) else value


def _names_a_file(value: object) -> bool:
    return isinstance(value, str) and "@" in value


def rules_for(is_deck: bool, has_p: bool, options: Mapping[str, Any]) -> Rules:
    """The one way from keywords to the engine's rules."""
    if not options:
        return PLAIN
    for value in options.values():
        if type(value) not in _SIMPLE_TYPES or _names_a_file(value):
            ensure_known(options, DECK_KEYWORDS if is_deck else CIRCLE_KEYWORDS)
            return _remembered(is_deck, has_p, **settled(options))
    return _remembered(is_deck, has_p, **options)


def _new_rules(is_deck: bool, has_p: bool, /, **options: object) -> Rules:
    ensure_known(options, DECK_KEYWORDS if is_deck else CIRCLE_KEYWORDS)
    return Rules(is_deck, flags_of({**options, "algorithm": None, "p": 1 if has_p else None}))


_remembered: Callable[..., Rules] = lru_cache(maxsize=32, typed=True)(_new_rules)


def columns(command: str, names: str, options: Mapping[str, object]) -> list[list[Any]]:
    """Some columns of one of the engine's tables, with `None` for an empty field."""
    _, arrays = Job(command, flags_of({**options, "columns": names})).arrays(Listener(None))
    return [_fields(*array) for array in arrays]


def _fields(values: Array | list[Any], is_empty: Array | None) -> list[Any]:
    if is_empty is not None:
        values = np.where(is_empty, np.array(None), values)
    return values if isinstance(values, list) else list(values.tolist())


def ask(query: str, rules: Rules, n: object, p: object, **third: object) -> int | Array:
    """The answer to `query` for one circle, or for arrays of them."""
    arguments = {"n": n, "p": rules.step() if p is None else p, **third}
    if all(map(is_scalar, arguments.values())):
        numbers = [natural(name, value) for name, value in arguments.items()]
        return rules.answer(query, numbers[0], numbers[1], numbers[-1])
    shape, flat = broadcast(**arguments)
    if query != "order" and all(column.dtype != object for column in flat):
        words = rules.word_answers(query, (flat[0], flat[1], flat[2] if third else flat[0][:0]))
        return from_words(words).reshape(shape)
    cases = zip(flat[0].tolist(), flat[1].tolist(), flat[-1].tolist(), strict=True)
    return from_list(rules.answers(query, list(cases))).reshape(shape)
