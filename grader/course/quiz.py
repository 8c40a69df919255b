"""The four kinds of question, and how each scores an answer."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import replace

from grader.course.yamlfile import YamlFile
from grader.errors import did_you_mean

Answer = str | dict[str, str]
Problem = tuple[str, str]
BLANK = "____"
# The web edition scores with these same patterns.
CODE_TOKEN = r""""[^"]*"|'[^']*'|\w+|\S"""
NUMBER = r"[-+]?(?:[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]*)?|[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")


class Question(Struct, frozen=True, kw_only=True):
    id: str
    kind: str
    ask: str
    code: str = ""
    explanation: str

    def misfit(self, answer: Answer) -> str | None:
        """Why this cannot be an answer to the question at all, if it cannot."""
        return None if isinstance(answer, str) and answer.strip() else "the answer must be one piece of text."

    def credit(self, answer: Any) -> float:
        raise NotImplementedError

    @property
    def right_answer(self) -> Answer:
        raise NotImplementedError

    def problems(self) -> list[Problem]:
        return []


class Choice(Question, frozen=True, kw_only=True):
    options: tuple[str, ...]
    answer: str
    why_not: dict[str, str] = {}

    def misfit(self, answer: Answer) -> str | None:
        if answer in self.options:
            return None
        mend = did_you_mean(str(answer), self.options) or f" The options are: {'; '.join(self.options)}."
        return f"`{answer}` is not one of the options.{mend}"

    def credit(self, answer: str) -> float:
        return float(answer == self.answer)

    @property
    def right_answer(self) -> Answer:
        return self.answer

    def problems(self) -> list[Problem]:
        named = [("answer", self.answer), *(("why_not", option) for option in self.why_not)]
        found = [(key, misfit) for key, option in named if (misfit := self.misfit(option))]
        if len(set(self.options)) < max(len(self.options), 2):
            found.append(("options", "give at least two options, all different."))
        return found


class Match(Question, frozen=True, kw_only=True):
    pairs: dict[str, str]

    @property
    def options(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.pairs.values()))

    def misfit(self, answer: Answer) -> str | None:
        if not isinstance(answer, dict):
            return f"give a `term: meaning` line for each of: {'; '.join(self.pairs)}."
        for term, meaning in answer.items():
            if term not in self.pairs:
                return f"`{term}` is not one of the terms.{did_you_mean(term, self.pairs)}"
            if meaning not in self.options:
                return f"`{meaning}` is not one of the meanings.{did_you_mean(meaning, self.options)}"
        return None

    def credit(self, answer: dict[str, str]) -> float:
        return sum(answer.get(term) == meaning for term, meaning in self.pairs.items()) / len(self.pairs)

    @property
    def right_answer(self) -> Answer:
        return self.pairs

    def problems(self) -> list[Problem]:
        return [] if len(self.options) > 1 else [("pairs", "give at least two pairs with different meanings.")]


class Blank(Question, frozen=True, kw_only=True):
    answer: str | tuple[str, ...]

    @property
    def accepted(self) -> tuple[str, ...]:
        return (self.answer,) if isinstance(self.answer, str) else self.answer

    def credit(self, answer: str) -> float:
        return float(_tokens(answer) in map(_tokens, self.accepted))

    @property
    def right_answer(self) -> Answer:
        return self.accepted[0]

    def problems(self) -> list[Problem]:
        found = [] if self.code.count(BLANK) == 1 else [("code", f"`code` must hold one blank, written {BLANK}.")]
        return found if self.accepted and all(self.accepted) else [*found, ("answer", "give an answer.")]


class Number(Question, frozen=True, kw_only=True):
    answer: Annotated[float, Meta(ge=-1e300, le=1e300)]
    tolerance: Annotated[float, Meta(ge=0, le=1e300)] = 0

    def misfit(self, answer: Answer) -> str | None:
        if isinstance(answer, str) and re.fullmatch(NUMBER, answer.strip()):
            return None
        return f"`{answer}` is not a number. Write one like 12 or 1.5, with a point and no unit."

    def credit(self, answer: str) -> float:
        # The last term keeps an answer that is exactly one tolerance away from failing by rounding.
        return float(abs(float(answer.replace(",", "")) - self.answer) <= self.tolerance * (1 + 1e-9))

    @property
    def right_answer(self) -> Answer:
        return f"{self.answer:.12g}"


KINDS: dict[str, type[Question]] = {"choice": Choice, "match": Match, "blank": Blank, "number": Number}


def _tokens(code: str) -> list[str]:
    tokens = re.findall(CODE_TOKEN, code.translate(STRAIGHT_QUOTES))
    return [f'"{token[1:-1]}"' if len(token) > 1 and token[0] == "'" else token for token in tokens]


def read_quiz(path: Path, fill_in: Callable[[str], str]) -> tuple[Question, ...]:
    file = YamlFile(path)
    questions: dict[str, Question] = {}
    if not isinstance(file.data, list):
        file.complain((), "a quiz is a list of questions. Start each with `- id: ...`.")
    for index, entry in enumerate(file.data if isinstance(file.data, list) else ()):
        kind = str(entry.get("kind")) if isinstance(entry, dict) else ""
        if kind not in KINDS:
            file.complain((index, "kind"), f"give a `kind`: {', '.join(KINDS)}.{did_you_mean(kind, KINDS)}")
        elif question := file.convert(entry, KINDS[kind], (index,)):
            for key, problem in question.problems():
                file.complain((index, key), problem)
            if question.id in (*questions, "format", ""):
                file.complain((index, "id"), f"the id `{question.id}` is taken. Choose another.")
            # Options are stored as answers, so they must not change when lessons are renumbered.
            filled = replace(question, ask=fill_in(question.ask), explanation=fill_in(question.explanation))
            if isinstance(filled, Choice):
                filled = replace(filled, why_not={key: fill_in(why) for key, why in filled.why_not.items()})
            questions[question.id] = filled
    file.raise_problems()
    return tuple(questions.values())
