"""Makes synthetic sentences, with their mentions marked, from the grammar in a language's file."""

from random import Random
from string import ascii_lowercase
from typing import NamedTuple

from pactref_ros.errors import UserError
from pactref_ros.language.files import section
from pactref_ros.language.lexicon import UNKNOWN, lexicon_of
from pactref_ros.language.words import fold
from pactref_ros.records import Tag

_LONGEST = 24  # words; the rules are recursive
_INVENTED = 1500


class Labelled(NamedTuple):
    """A folded word to learn from."""

    text: str
    tag: Tag = "fluent"
    mention: int | None = None  # the same number for the words of one mention


Sentence = list[Labelled]


class Grammar:
    def __init__(self, lang: str, random: Random) -> None:
        self._random = random
        self._rules = {
            f"{{{name}}}": [fold(choice).split() for choice in choices.split("|")]
            for name, choices in section(lang, "examples", dict[str, str]).items()
        }
        lexicon = lexicon_of(lang)
        for name, words in lexicon.form.classes.items():
            self._rules[f"<{name}>"] = [[word] for word in fold(words).split()]
        invented = (
            "".join(random.choices(ascii_lowercase, k=random.choice((3, 4, 4, 5, 6, 7, 8, 9))))
            for _ in range(_INVENTED)
        )
        self._rules["<unknown>"] = [[w] for w in invented if lexicon.classes(w) == UNKNOWN]

    def sentences(self, rule: str, count: int) -> list[Sentence]:
        """None where the language's file has no such rule."""
        tries = range(count if f"{{{rule}}}" in self._rules else 0)
        made = (self._expand(f"{{{rule}}}") for _ in tries)
        return [sentence for sentence in made if 0 < len(sentence) <= _LONGEST]

    def _expand(self, rule: str) -> Sentence:
        sentence: Sentence = []
        mention = None
        pending = [rule]
        while pending and len(sentence) <= _LONGEST:
            symbol = pending.pop()
            if symbol.endswith("?}"):
                pending += [symbol.replace("?", "")] * self._random.getrandbits(1)
            elif symbol in self._rules:
                pending += reversed(self._random.choice(self._rules[symbol]))
            elif symbol[0] in "{<":
                raise UserError(f"the language's [examples] use {symbol}, which is not defined")
            elif symbol in "[]":
                mention = len(sentence) if symbol == "[" else None
            elif symbol[0] == "+":
                sentence[-1] = Labelled(sentence[-1].text + symbol[1:], mention=mention)
            else:
                sentence.append(Labelled(symbol, mention=mention))
        return sentence
