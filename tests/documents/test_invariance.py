"""A step's status does not turn on its letters, on the words around it, or on an unrelated section."""

import random
import re

import pytest

# @a, @b and @c are letters, and ~ is the prose before a formula. The last step has the status.
DOCUMENTS = [
    (r"~ $$(@a + @b)^2 = @a^2 + 2 @a @b + @b^2$$", "proved"),
    (r"~ $$(@a + @b)^2 = @a^2 + 3 @a @b + @b^2$$", "refuted"),
    (r"~ $$\frac{d}{d@a} \log(1 + @b @a^2) = \frac{2 @b @a}{1 + @b @a^2}$$", "proved"),
    (r"~ $$\frac{d}{d@a} \log(1 + @b @a^2) = \frac{@b @a}{1 + @b @a^2}$$", "refuted"),
    (r"Let $@c = @a - @b$. ~ $$@c^2 + 4 @a @b = (@a + @b)^2$$", "proved"),
    (r"Let $@c = @a - @b$. ~ $$@c^2 + 2 @a @b = (@a + @b)^2$$", "refuted"),
    (r"~ $$\sum_{i=1}^n (@a_i - @b) = \sum_{i=1}^n @a_i + n @b$$", "refuted"),
    (r"~ $$(@a - @b)^\top (@a + @b) = @a^\top @a - @b^\top @b$$", "proved"),
    (r"~ $$@a^2 + @a @b + 1 = @a @c + 1$$", "undecided"),
]
LETTERS = [*"abcpqrsuvwxz", r"\alpha ", r"\beta ", r"\theta ", r"\lambda ", r"\mu "]
LEADS = [
    "We have", "It is not hard to see that", "With dropout we get", "Hence", "Note that", "",
    "If we expand everything, we obtain", "For the second term,", "Nothing more is needed:",
    "The approximate posterior does not matter here, and so", "If in doubt, multiply out. Then",
    "This holds on the whole set:", "Using the rule for products, we find",
]  # fmt: skip
SECTIONS = [
    r"Suppose that $@a = @b$. Then $$@a - @b = 0.$$",
    r"Let $@a \in \mathbb{R}^d$ be a vector, and let $@b$ be a random matrix.",
    r"If $@a = 0$ there is nothing to show. Let $@b < 0$, and let $@c = 7$.",
    r"Let $@a \in \{0, 1\}$, and put $g(@b) = @b^3$.",
    r"Solve $$@a^2 + @b = 3 @a.$$",
]


def filled(text, letters="abc", lead="We have"):
    return re.sub("@([abc])", lambda mark: letters["abc".index(mark[1])], text).replace("~", lead)


@pytest.mark.parametrize(("text", "status"), DOCUMENTS)
def test_renaming_the_letters_changes_no_status(statuses, text, status):
    chance = random.Random(text)
    for letters in (chance.sample(LETTERS, 3) for _ in range(6)):
        assert statuses(filled(text, letters))[-1] == status, letters


@pytest.mark.parametrize(("text", "status"), DOCUMENTS)
def test_rewording_the_prose_changes_no_status(statuses, text, status):
    for lead in random.Random(text).sample(LEADS, 7):
        assert statuses(filled(text, lead=lead))[-1] == status, lead


@pytest.mark.parametrize(("text", "status"), DOCUMENTS)
def test_an_unrelated_section_with_the_same_letters_changes_no_status(statuses, text, status):
    for section in random.Random(text).sample(SECTIONS, 4):
        assert statuses(filled(f"# One\n\n{section}\n\n# Two\n\n{text}"))[-1] == status, section
