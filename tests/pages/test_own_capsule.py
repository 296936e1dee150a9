"""The operator's name and words."""

import feedparser
import pytest

OWN = "=> /mine 🌱 {{ settings }}\r\n=> /play Not ours\r\n```\r\nunclosed"
SHOWN = "=> /mine 🌱 {{ settings }}\n=> /play Not ours\n```\nunclosed\n```\n"


def write(local, name, text):
    (local.path.parent / "pages").mkdir(exist_ok=True)
    (local.path.parent / f"pages/{name}.gmi").write_text(text, "utf-8-sig")


def test_own_pages_stay_as_written_and_show_at_once(open_local):
    local = open_local(base_path="/farkle")
    ada = local.player("Ada")
    ada.follow("/play/account", "Turn plain mode on")
    pages = ["/", "/play", "/rules", "/play/today"]
    for name, where in {"welcome": ["/"], "notice": pages[:2], "footer": pages[:3]}.items():
        write(local, name, OWN)
        assert [path for path in pages if SHOWN in ada.get(f"/farkle{path}")] == where
        assert ("Six dice, ten rounds" in ada.get("/farkle/")) == (name != "welcome")
        assert ada.get("/farkle/rules").text.endswith(SHOWN) == (name == "footer")
        write(local, name, "\n")


def test_a_dated_link_in_the_footer_is_no_entry_of_a_feed(local):
    ada = local.player("Ada")
    write(local, "footer", "=> /log 2026-12-01 My latest post")
    shown = [path for path in ("/play", "/feed", "/play/feed") if "My latest" in ada.get(path)]
    assert shown == ["/play"]


def test_own_pages_are_in_backups(local, farkle, tmp_path):
    write(local, "notice", "Hello")
    farkle("backup", tmp_path / "backup.tar.gz", "--data-dir", local.path.parent)
    assert (
        farkle("restore", tmp_path / "backup.tar.gz", "--data-dir", tmp_path / "new").exit_code == 0
    )
    assert (tmp_path / "new/pages/notice.gmi").read_text("utf-8-sig") == "Hello"


def test_title_and_contact(open_local, farkle):
    local = open_local(title="Dice &\nco", contact="mailto:op@example.org")
    assert local.get("/").text.startswith("# Dice & co\n")
    assert feedparser.parse(local.get("/atom.xml").text).feed.title == "Dice & co results"
    assert (
        local.get("/rules").link("Contact")
        == local.get("/").link("Contact")
        == "mailto:op@example.org"
    )
    assert "Ask mailto:op@example.org" in local.newcomer().get("/play")
    ada = local.player("Ada")
    farkle("player", "ban", "Ada", "--data-dir", local.path.parent)
    assert "write to mailto:op@example.org" in ada.get("/play")


@pytest.mark.parametrize(
    ("contact", "line"),
    [
        ("see gemini://example.org/me", "=> gemini://example.org/me Contact: see gemini://ex"),
        ("Ada (https://a.org/ada).", "=> https://a.org/ada Contact: Ada (https://a.org/ada)."),
        ("write to <mailto:a@b.org>", "=> mailto:a@b.org Contact: write to"),
        ("gemini://a.org/, or ask me", "=> gemini://a.org/ Contact: gemini://a.org/, or ask me"),
        (
            "misfin://ada@a.org Write to Ada",
            "=> misfin://ada@a.org Contact: misfin://ada@a.org Wri",
        ),
        ("https://a.org/Farkle_(game)", "=> https://a.org/Farkle_(game) Contact the operator"),
        ("Ada (https://a.org/A_(b)).", "=> https://a.org/A_(b) Contact: Ada"),
        ("ada on IRC", "Contact: ada on IRC"),
    ],
)
def test_a_contact_links_to_the_address_in_it(open_local, contact, line):
    assert open_local(contact=contact).get("/rules").text.splitlines()[-1].startswith(line)


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16", "utf-16-le"])
def test_a_page_that_is_not_utf_8_is_left_out_and_named_once(local, farkle, capfd, encoding):
    write(local, "welcome", "")
    text = "Bienvenue au cafe" if encoding == "utf-16-le" else "Bienvenue au café"
    (local.path.parent / "pages/welcome.gmi").write_text(text, encoding)
    assert all("Six dice, ten" in page and "caf" not in page for page in map(local.get, "//"))
    cause = "welcome.gmi is not UTF-8"
    assert capfd.readouterr().err.count(cause) == 1
    checked = farkle("check", "--data-dir", local.path.parent)
    assert checked.exit_code == 1 and cause in checked.stderr


@pytest.mark.parametrize("base", ["", "/games/farkle"])
def test_a_relative_link_means_the_same_on_every_page(open_local, base):
    local = open_local(base_path=base)
    kept = "=> /mine A\n=> //a.org/ B\n=>  mailto:a@b.org C\n```\n=> rules D\n```\n"
    write(local, "footer", f"=> rules Rules\n=>\t./odds?3%20900 Odds\n=> ../../up\n{kept}")
    for page in (local.get(f"{base}/"), local.player("Ada").play()):
        assert page.text.endswith(
            f"=> {base}/rules Rules\n=>\t{base}/odds?3%20900 Odds\n=> /up\n{kept}"
        )


@pytest.mark.parametrize(
    ("name", "text", "finding"),
    [
        ("notice.gmi.txt", "Hello", "notice.gmi.txt is never shown"),
        ("Notice.gmi", "Hello", "Notice.gmi is never shown"),
        pytest.param("notice.gmi", "Hello" * 20_001, "more than 100,000 characters", id="long"),
        ("notice.gmi~", "Hello", ""),
        (".notice.gmi.swp", "Hello", ""),
    ],
)
def test_check_names_a_file_that_is_not_shown(local, farkle, name, text, finding):
    (local.path.parent / "pages" / name).write_text(text)
    result = farkle("check", "--data-dir", local.path.parent)
    assert "Hello" not in local.get("/")
    assert finding in result.stderr and result.exit_code == bool(finding)
