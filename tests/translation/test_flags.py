from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from readtrace.transcripts.checks.flags import Flag, check_translation, is_checked
from readtrace.transcripts.checks.passage import Passage
from readtrace.transcripts.checks.quantities import read_quantities
from readtrace.transcripts.checks.sentences import split_sentences
from readtrace.transcripts.checks.wordlists import listed_languages, word_list
from tests.translation.scoring import read_pairs

# Faults that the checks are known not to see, by their English.
MISSED = {
    "The heart is right big.",
    "Cardiothoracic ratio outside normal limits.",
    "Neither effusion still congestion.",
    "The heart is not big.",
    "Now I'll look behind the heart.",  # flagged, but as a lost negation
}
LANGUAGES = st.sampled_from(["en", "es", "pt", "fr", "de", "zh", "", "../en"])
FRAGMENTS = st.sampled_from(
    [
        *("no", "ni", "ne", "pas", "y", "or", "und", "left", "derecho", "derrame", "effusion", "a", "un"),
        *("hundred", "vingt", "point", "coma", "and a half", "cm", "T", "4", "0,5", "1 000", ".5", "9" * 40),
        *(".", ",", "?", "¿", "...", "肺", "。", "١٢", "½", "²", "\u0301", "\ud800", "^", "$", "%", "\n"),
    ]
)
TEXTS = st.text() | st.builds(str.join, st.sampled_from(["", " "]), st.lists(FRAGMENTS, max_size=25))


@pytest.mark.parametrize("name", ["development", "held_out"])
def test_damaged_pairs_get_their_flag_and_faithful_ones_get_none(name):
    pairs = read_pairs(name)
    assert len(pairs) > 100
    assert [(p, p.flags) for p in pairs if p.is_judged_rightly == (p.english in MISSED)] == []


def test_a_flag_says_what_differs():
    assert check_translation(
        "Quizá no mide 1,2 cm a la izquierda.", "It measures 1.2 mm on the right.", "es"
    ) == [
        Flag("side", "The original says left, and the English says right."),
        Flag("negation", 'The original has the negation "no", and the English has none.'),
        Flag("number", "The original has 1.2 cm, and the English has 1.2 mm."),
        Flag("hedge", 'The original hedges with "Quizá", and the English does not.'),
    ]


def test_a_language_with_no_list_is_unchecked_and_its_sides_are_not_guessed_at():
    assert [is_checked(code) for code in ("es", "pt-BR", "fr", "DE", "it", "")] == [True] * 4 + [False] * 2
    assert (
        check_translation("Non c'è versamento a sinistra.", "There is an effusion on the right.", "it") == []
    )


@pytest.mark.parametrize("language", sorted(listed_languages()))
def test_a_word_list_says_who_wrote_it_and_names_only_what_the_english_one_does(language):
    file, english = word_list(language).file, word_list("en").file
    assert file.written_by
    assert set(file.findings) <= set(english.findings)
    assert set(file.places) <= set(english.places)


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "one hundred and twenty-five ml, 1,500.5 ml, .5 cm", ["125 ml", "1500.5 ml", "0.5 cm"]),
        ("en", "one point two five cm, at a point 3 cm above", ["1.25 cm", "3 cm"]),
        ("en", "It isn't 4, it's T4-T5, ribs 4,5,6", ["4", "T4", "T5", "4", "5", "6"]),
        ("es", "veintitrés por treinta y un milímetros, 1.500 ml", ["23 mm", "31 mm", "1500 ml"]),
        ("pt", "duzentos e cinquenta ml, três vírgula cinco cm", ["250 ml", "3.5 cm"]),
        ("fr", "quatre-vingt-dix-sept ans, soixante et onze mm, 1 500 ml", ["97 years", "71 mm", "1500 ml"]),
        ("de", "zweihundertdreiundvierzig ml, zweieinhalb cm, Th12", ["243 ml", "2.5 cm", "T12"]),
    ],
)
def test_numbers_are_read_as_their_language_writes_them(language, text, expected):
    assert [str(q) for q in read_quantities(Passage([text], word_list(language))) if q.is_sure] == expected


@given(st.decimals("0.1", "999", places=1), st.sampled_from(["es", "pt", "fr", "de", "it"]))
def test_a_size_with_a_decimal_comma_equals_itself_and_no_other(size, language):
    def kinds(english):
        return [flag.kind for flag in check_translation(f"{size}cm".replace(".", ","), english, language)]

    assert kinds(f"{size} cm") == kinds(f"{size * 10} millimetres") == []
    assert kinds(f"{size} mm") == kinds(f"{size + Decimal('0.1')} cm") == ["number"]


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("es", ["¡No hay neumotórax!", "¿Hay derrame?", "Mide 3.5 cm.", "Aprox. 4.", "No hay... derrame."]),
        ("es", ["no hay neumotórax.", "hay derrame"]),
        (
            "de",
            ["Fraktur der 5. Rippe, z. B. nach Sturz.", "V. a. Erguss.", "Dr. Weber sah das 2019.", "Gut."],
        ),
        ("fr", ["« Pas de nodule. »", "Un épanchement ?", "Non…", "Rien."]),
        ("zh", ["没有气胸。", "有积液吗\uff1f"]),
    ],
)
def test_sentences_part_at_their_ends_and_nowhere_else(language, sentences):
    assert split_sentences(("" if language == "zh" else " ").join(sentences), language) == sentences


@given(TEXTS, LANGUAGES)
def test_splitting_loses_nothing(text, language):
    assert "".join("".join(split_sentences(text, language)).split()) == "".join(text.split())


@given(TEXTS, TEXTS, LANGUAGES)
def test_any_text_gives_short_storable_flags_of_distinct_kinds(source, english, language):
    flags = check_translation(source, english, language)
    assert len({flag.kind for flag in flags}) == len(flags)
    assert all(0 < len(flag.detail.encode()) < 600 for flag in flags)


@given(TEXTS)
def test_english_agrees_with_itself(text):
    assert check_translation(text, text, "en") == []
