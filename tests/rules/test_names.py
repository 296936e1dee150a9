import pytest

from capsule.rules.refusal import BadName
from capsule.rules.text.names import clean_name, look, name_key, width


@pytest.mark.parametrize(
    "name",
    [
        *("Al", "O'Neil-X_2.0", "José María", "王", "一二三四五六七八", "Иван", "Ζωή", "محمد"),
        *(
            "علی\u200cرضا",
            "ශ්\u200dරී ලංකා",
            "Gal·la",
            "ジョン・スミス",
            "阿依·买买提",
            "ג׳ורג׳",
            "བཀྲ་ཤིས",
        ),
        *("র\u200d্যাব", "二〇", "You 2", "Young", "Admiral"),
        *("किरण", "สมชาย", "김민수", "42", "Ada 太郎", "Nguyễn", "sixteen-columns!"[:-1] + "x"),
    ],
)
def test_names_in_any_script(name):
    assert clean_name(name) == name


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("  Ada \r\n", "Ada"),
        ("Ada \n L", "Ada L"),
        ("Ada\xa0L\u3000", "Ada L"),
        ("محمد\u200cرضا", "محمدرضا"),
        ("O’Neil", "O'Neil"),
        ("Jose\u0301", "José"),
    ],
)
def test_names_are_tidied(typed, name):
    assert clean_name(typed) == name


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        (" ", "short"),
        ("A", "short"),
        ("e\u0301", "short"),
        ("a" * 17, "long"),
        ("一二三四五六七八九", "long"),
        ("ﷺﷺ", "long"),
        ("-ada", "start"),
        ("\u0301ada", "start"),
        ("=> ada", "character"),
        ("ada🎲", "character"),
        ("a\x1b[31m", "control"),
        ("ada\x1f", "control"),
        ("a\u200bda", "invisible"),
        ("\u3164\u3164", "invisible"),
        ("ada\ufe0f", "invisible"),
        ("a\u2028da", "invisible"),
        ("a\u202eda", "direction"),
        ("a\u200cda", "invisible"),
        ("ada\u200d", "invisible"),
        *((name, "reserved") for name in ("You", "you ", "ADMIN", "Adrnin", "Y0U", "Ａｄｍｉｎ")),
        ("Аda", "mixed"),
        ("Bοb", "mixed"),
        ("ab" + "\u0336" * 9, "marks"),
    ],
)
def test_refusals_give_their_reason(typed, reason):
    with pytest.raises(BadName, match=f"name_{reason}"):
        clean_name(typed)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Ada", "aDA"),
        ("José", "JOSE\u0301"),
        ("Ada", "Ａｄａ"),
        ("Straße", "STRASSE"),
        ("Ada", "𝐀da"),
        ("علی\u200cرضا", "علیرضا"),
    ],
)
def test_the_same_name(one, other):
    assert name_key(one) == name_key(other) != name_key("Bob")


@pytest.mark.parametrize(
    ("one", "other"),
    [
        *(("Bill", other) for other in ("BiII", "Bi11", "biIl")),
        ("Bob", "B0b"),
        ("Tom", "Torn"),
        ("Cop", "Сор"),
        ("BOB", "ВОВ"),
        ("علي", "علی"),
        ("タロ", "夕口"),
    ],
)
def test_names_that_look_alike(one, other):
    assert look(one) == look(other)


@pytest.mark.parametrize(("one", "other"), [("Ali", "All"), ("Jose", "José"), ("P1", "P2")])
def test_names_that_do_not(one, other):
    assert look(one) != look(other)


@pytest.mark.parametrize(("name", "columns"), [("किरण", 4), ("क्षत्रिय", 5), ("தமிழ்", 4)])
def test_a_vowel_sign_beside_its_letter_takes_a_column(name, columns):
    assert width(name) == columns
