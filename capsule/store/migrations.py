"""The schema. A released migration is never edited: a change is a new one at the end."""

from sqlite_utils import Database, Migrations
from sqlite_utils.db import DescIndex

from capsule.rules.text.names import look
from capsule.store.keyring import Keyring

migrations = Migrations("farkle")


def _run(db: Database, script: str) -> None:
    # executescript() would commit the surrounding transaction; blank lines part the statements.
    for statement in script.split("\n\n"):
        db.execute(statement)


@migrations()
def daily_game(db: Database) -> None:
    _run(
        db,
        """
        CREATE TABLE capsule (
            id INTEGER PRIMARY KEY CHECK (id = 1),
            master_secret BLOB NOT NULL,
            timezone TEXT,
            final_through TEXT NOT NULL DEFAULT '0001-01-01',
            podium_stamp INTEGER NOT NULL DEFAULT 0
        )

        CREATE TABLE players (
            id INTEGER PRIMARY KEY,
            name TEXT,
            name_key TEXT UNIQUE,
            joined TEXT NOT NULL,
            plain INTEGER NOT NULL DEFAULT 0,
            banned INTEGER NOT NULL DEFAULT 0,
            revision INTEGER NOT NULL DEFAULT 0,
            finished_games INTEGER NOT NULL DEFAULT 0,
            longest_streak INTEGER NOT NULL DEFAULT 0
        )

        CREATE INDEX players_by_games ON players (banned, finished_games DESC)

        CREATE INDEX players_by_streak ON players (banned, longest_streak DESC)

        CREATE TABLE certificates (
            fingerprint TEXT PRIMARY KEY,
            player_id INTEGER NOT NULL REFERENCES players,
            added TEXT NOT NULL,
            expires TEXT NOT NULL
        ) WITHOUT ROWID

        CREATE INDEX certificates_by_player ON certificates (player_id)

        CREATE TABLE released_certificates (
            digest TEXT PRIMARY KEY,
            times INTEGER NOT NULL
        ) WITHOUT ROWID

        CREATE TABLE codes (
            digest TEXT PRIMARY KEY,
            player_id INTEGER NOT NULL REFERENCES players,
            kind TEXT NOT NULL CHECK (kind IN ('link', 'recovery')),
            expires TEXT,
            UNIQUE (player_id, kind)
        ) WITHOUT ROWID

        CREATE TABLE games (
            player_id INTEGER NOT NULL REFERENCES players,
            day TEXT NOT NULL,
            score INTEGER NOT NULL,
            round INTEGER NOT NULL,
            finished INTEGER NOT NULL DEFAULT 0,
            hidden INTEGER NOT NULL DEFAULT 0,
            luck INTEGER,
            decisions INTEGER,
            streak INTEGER,
            PRIMARY KEY (player_id, day)
        ) WITHOUT ROWID

        CREATE INDEX games_board ON games (day, hidden, score DESC, player_id, round, finished)

        CREATE INDEX games_sharpest ON games (day, hidden, decisions DESC, score DESC)
            WHERE finished

        CREATE INDEX games_luckiest ON games (day, hidden, abs(luck) DESC) WHERE finished

        CREATE INDEX games_highest ON games (hidden, score DESC, day) WHERE finished

        CREATE TABLE rolls (
            day TEXT NOT NULL,
            player_id INTEGER NOT NULL,
            round INTEGER NOT NULL,
            number INTEGER NOT NULL,
            stake INTEGER NOT NULL,
            dice TEXT NOT NULL,
            outcome TEXT NOT NULL,
            kept TEXT NOT NULL,
            points INTEGER NOT NULL,
            PRIMARY KEY (day, player_id, round, number),
            FOREIGN KEY (player_id, day) REFERENCES games
        ) WITHOUT ROWID

        CREATE TABLE score_counts (
            day TEXT NOT NULL,
            score INTEGER NOT NULL,
            games INTEGER NOT NULL,
            PRIMARY KEY (day, score)
        ) WITHOUT ROWID

        CREATE TRIGGER count_new_game AFTER INSERT ON games WHEN NOT new.hidden BEGIN
            INSERT INTO score_counts VALUES (new.day, new.score, 1)
                ON CONFLICT (day, score) DO UPDATE SET games = games + 1;
        END

        CREATE TRIGGER count_changed_game AFTER UPDATE OF score, hidden ON games
        WHEN old.score != new.score OR old.hidden != new.hidden BEGIN
            UPDATE score_counts SET games = games - 1
                WHERE day = old.day AND score = old.score AND NOT old.hidden;
            INSERT INTO score_counts SELECT new.day, new.score, 1 WHERE NOT new.hidden
                ON CONFLICT (day, score) DO UPDATE SET games = games + 1;
        END

        CREATE TABLE podiums (
            day TEXT NOT NULL,
            place INTEGER NOT NULL,
            player_id INTEGER NOT NULL REFERENCES players,
            score INTEGER NOT NULL,
            points INTEGER NOT NULL,
            PRIMARY KEY (day, place, player_id)
        ) WITHOUT ROWID

        CREATE INDEX podiums_by_player ON podiums (player_id)

        CREATE TRIGGER stamp_new_medal AFTER INSERT ON podiums BEGIN
            UPDATE capsule SET podium_stamp = random();
        END

        CREATE TRIGGER stamp_lost_medal AFTER DELETE ON podiums BEGIN
            UPDATE capsule SET podium_stamp = random();
        END

        CREATE TRIGGER stamp_new_name AFTER UPDATE OF name ON players BEGIN
            UPDATE capsule SET podium_stamp = random();
        END

        CREATE TABLE champions (
            month TEXT NOT NULL,
            player_id INTEGER NOT NULL REFERENCES players,
            points INTEGER NOT NULL,
            PRIMARY KEY (month, player_id)
        ) WITHOUT ROWID
        """,
    )


@migrations()
def xarkle(db: Database) -> None:
    _run(
        db,
        """
        CREATE TABLE xarkle_tables (
            id INTEGER PRIMARY KEY,
            size INTEGER NOT NULL,
            pace INTEGER NOT NULL,
            listed INTEGER NOT NULL,
            status TEXT NOT NULL CHECK (status IN ('waiting', 'playing', 'ended')),
            deadline INTEGER NOT NULL,
            events INTEGER NOT NULL DEFAULT 0,
            state TEXT
        )

        CREATE INDEX xarkle_listed ON xarkle_tables (status) WHERE listed

        CREATE TABLE xarkle_seats (
            table_id INTEGER NOT NULL REFERENCES xarkle_tables,
            seat INTEGER NOT NULL,
            player_id INTEGER REFERENCES players,
            seen INTEGER NOT NULL DEFAULT 0,
            last_link TEXT,
            result TEXT CHECK (result IN ('won', 'lost', 'resigned', 'void')),
            PRIMARY KEY (table_id, seat)
        ) WITHOUT ROWID

        CREATE INDEX xarkle_seats_by_player ON xarkle_seats (player_id, result)

        CREATE TABLE xarkle_actions (
            table_id INTEGER NOT NULL REFERENCES xarkle_tables,
            number INTEGER NOT NULL,
            seat INTEGER NOT NULL,
            action TEXT NOT NULL,
            taken_by TEXT NOT NULL,
            PRIMARY KEY (table_id, number)
        ) WITHOUT ROWID

        CREATE TABLE xarkle_events (
            table_id INTEGER NOT NULL REFERENCES xarkle_tables,
            number INTEGER NOT NULL,
            kind TEXT NOT NULL,
            seat INTEGER,
            rival INTEGER,
            points INTEGER NOT NULL,
            dice TEXT NOT NULL,
            xarkle_die TEXT NOT NULL,
            card TEXT NOT NULL,
            PRIMARY KEY (table_id, number)
        ) WITHOUT ROWID
        """,
    )


@migrations()
def stored_finality(db: Database) -> None:
    db.table("capsule").add_column("opened", str)
    db.table("games").add_column("draw", int, not_null_default=0)
    db.table("days").create(
        {"day": str, "excused": int, "void": int, "promised": str},
        pk="day",
        not_null={"excused", "void"},
        defaults={"excused": 0, "void": 0},
    )
    db.table("redraws").create({"draw": int, "first": str, "last": str}, pk="draw")
    db.execute("CREATE INDEX xarkle_due ON xarkle_tables (deadline) WHERE status != 'ended'")


@migrations()
def look_alike_names(db: Database) -> None:
    players = db.table("players").add_column("look", str)
    players.create_index(["look"])
    for row in list(players.rows_where("name IS NOT NULL")):
        players.update(row["id"], {"look": look(row["name"])})


@migrations()
def one_kind_of_link(db: Database) -> None:
    for trigger in ("stamp_new_medal", "stamp_lost_medal", "stamp_new_name"):
        db.execute(f"DROP TRIGGER {trigger}")
    db.execute("ALTER TABLE capsule DROP COLUMN podium_stamp")
    db.table("capsule").add_column("changes", int, not_null_default=0)
    db.execute(
        """CREATE TABLE last_links (
            player_id INTEGER NOT NULL REFERENCES players,
            area TEXT NOT NULL,
            link TEXT NOT NULL,
            PRIMARY KEY (player_id, area)
        ) WITHOUT ROWID"""
    )
    seats = db.query(
        """SELECT player_id, table_id, last_link, master_secret FROM xarkle_seats, capsule
        WHERE last_link LIKE '%/%'"""
    )
    db.table("last_links").insert_all(
        {
            "player_id": seat["player_id"],
            "area": f"table {seat['table_id']}",
            "link": Keyring(seat["master_secret"]).token("link", *seat["last_link"].split("/", 1)),
        }
        for seat in list(seats)
    )
    db.execute("ALTER TABLE xarkle_seats DROP COLUMN last_link")


@migrations()
def the_chase(db: Database) -> None:
    db.table("rolls").add_column("first_score", int).add_column("third_score", int)
    db.table("games").add_column("gambled", int, not_null_default=0)
    db.execute("DROP INDEX games_sharpest")
    db.execute(
        """CREATE INDEX games_sharpest ON games (day, hidden, decisions + gambled DESC, score DESC)
        WHERE finished"""
    )


@migrations()
def remembering(db: Database) -> None:
    db.table("certificates").add_column("name", str)
    db.table("players").add_column("declined_recovery", int, not_null_default=0)
    figures = ("games", "finished", "qualified", "average", "decisions", "sharpness")
    averages = db.table("averages").create(
        {"month": str, "player_id": int} | dict.fromkeys(figures, int),
        pk=("month", "player_id"),
        foreign_keys=[("player_id", "players", "id")],
    )
    by_rank = ["month", DescIndex("qualified"), DescIndex("average"), "player_id"]
    averages.create_index(by_rank, "averages_ranked")
    averages.create_index(["month", "sharpness", "average", "finished"], "averages_sharpest")
    db.execute(
        """INSERT INTO averages SELECT substr(day, 1, 7), player_id, count(*), sum(finished),
            count(*) >= 5, round(avg(score)), round(avg(decisions)), round(avg(decisions))
        FROM games, capsule WHERE NOT hidden AND day <= final_through GROUP BY 1, 2"""
    )


@migrations()
def moderation(db: Database) -> None:
    db.table("games").add_column("void", int, not_null_default=0)
    players = db.table("players")
    players.add_column("name_locked", int, not_null_default=0).add_column("sits_out", str)
    db.table("released_certificates").add_column("player_id", int).add_column("last_played", str)


@migrations()
def other_people(db: Database) -> None:
    player = ("player_id", "players", "id")
    db.table("leagues").create({"id": int, "name": str, "key": str}, pk="id")
    members = db.table("members").create(
        {"id": int, "league_id": int, "player_id": int, "joined": str},
        pk="id",
        foreign_keys=[player, ("league_id", "leagues", "id")],
    )
    members.create_index(["league_id", "player_id"], unique=True).create_index(["player_id"])
    db.table("remarks").create(
        {"player_id": int, "day": str, "text": str}, pk=("player_id", "day"), foreign_keys=[player]
    )
    db.table("players").add_column("link", str)
    db.table("xarkle_tables").add_column("rematch_of", int).create_index(["rematch_of"])
    db.execute(
        """UPDATE xarkle_tables SET state = json_set(state, '$.pacesetter', (
            SELECT seat FROM xarkle_events WHERE table_id = xarkle_tables.id
            AND kind = 'last_turns' ORDER BY number DESC LIMIT 1
        )) WHERE json_extract(state, '$.phase') IN ('last_turns', 'closing')"""
    )


@migrations()
def facts_only(db: Database) -> None:
    """Standings become views, under the names and columns that operators already query."""
    for trigger in ("count_new_game", "count_changed_game"):
        db.execute(f"DROP TRIGGER {trigger}")
    for table in ("score_counts", "podiums", "champions", "averages"):
        db.table(table).drop()
    for index in ("board", "sharpest", "luckiest", "highest"):
        db.execute(f"DROP INDEX games_{index}")
    _run(
        db,
        """
        DROP INDEX players_by_games

        DROP INDEX players_by_streak

        ALTER TABLE players DROP COLUMN finished_games

        ALTER TABLE players DROP COLUMN longest_streak

        ALTER TABLE players RENAME TO accounts

        ALTER TABLE games DROP COLUMN hidden

        ALTER TABLE games DROP COLUMN streak

        ALTER TABLE games RENAME TO daily_games

        CREATE INDEX accounts_banned ON accounts (id) WHERE banned

        CREATE INDEX games_by_day ON daily_games (day, score DESC, void, round, finished)

        CREATE INDEX games_by_score ON daily_games (score DESC, day) WHERE finished

        CREATE INDEX games_void ON daily_games (day, void) WHERE void

        CREATE TABLE attendance (
            player_id INTEGER PRIMARY KEY REFERENCES accounts,
            games INTEGER NOT NULL,
            last_day TEXT NOT NULL,
            streak INTEGER NOT NULL,
            longest_streak INTEGER NOT NULL
        )

        CREATE VIEW counted_games AS
        SELECT player_id, day, score, round, finished, luck, decisions,
            decisions + gambled AS sharpness,
            day NOT IN (SELECT day FROM days WHERE void) AS day_counts,
            (SELECT name FROM accounts WHERE id = player_id) AS name
        FROM daily_games
        WHERE NOT void AND player_id NOT IN (SELECT id FROM accounts WHERE banned)

        CREATE VIEW podiums AS
        -- Steps from one day to the next, so that it reads only each day's best few games.
        WITH RECURSIVE played (day) AS (
            SELECT min(day) FROM daily_games
            UNION ALL
            SELECT (SELECT min(day) FROM daily_games WHERE day > played.day)
            FROM played WHERE day IS NOT NULL
        ), best AS (
            SELECT played.day, player_id, score, 1 + (
                SELECT count(*) FROM counted_games WHERE day = game.day AND score > game.score
            ) AS place
            -- CROSS JOIN makes SQLite take the days first, and look each one's games up.
            FROM played CROSS JOIN counted_games AS game ON game.day = played.day
            WHERE day_counts AND score >= coalesce((
                SELECT score FROM counted_games WHERE day = played.day AND score > 0
                ORDER BY score DESC LIMIT 1 OFFSET 2
            ), 1)
        )
        SELECT day, place, player_id, score,
            CASE place WHEN 1 THEN 5 WHEN 2 THEN 3 ELSE 1 END AS points
        FROM best

        CREATE VIEW champions AS
        SELECT month, player_id, points FROM (
            SELECT substr(day, 1, 7) AS month, player_id, sum(points) AS points,
                rank() OVER (PARTITION BY substr(day, 1, 7) ORDER BY sum(points) DESC) AS place
            FROM podiums GROUP BY month, player_id
        ) WHERE place = 1

        CREATE VIEW averages AS
        SELECT substr(day, 1, 7) AS month, player_id, count(*) AS games,
            sum(finished) AS finished, count(*) >= 5 AS qualified,
            CAST(round(avg(score)) AS INTEGER) AS average,
            CAST(round(avg(decisions)) AS INTEGER) AS decisions,
            CAST(round(avg(sharpness)) AS INTEGER) AS sharpness
        FROM counted_games WHERE day_counts AND day <= (SELECT final_through FROM capsule)
        GROUP BY month, player_id

        CREATE VIEW score_counts AS
        SELECT day, score, count(*) AS games FROM counted_games GROUP BY day, score

        CREATE VIEW streaks AS
        WITH unbroken AS (
            SELECT player_id, day, max(played) AS played FROM (
                SELECT player_id, day, NOT void AS played FROM daily_games WHERE finished OR void
                UNION ALL SELECT id, day, 0 FROM accounts, days WHERE excused OR void
            ) GROUP BY player_id, day
        ), runs AS (
            -- Days in a row share a run, since the date and the row number rise together.
            SELECT *,
                julianday(day) - row_number() OVER (PARTITION BY player_id ORDER BY day) AS run
            FROM unbroken
        )
        SELECT player_id, day, streak FROM (
            SELECT *, sum(played) OVER (PARTITION BY player_id, run ORDER BY day) AS streak
            FROM runs
        ) WHERE played

        CREATE VIEW games AS
        SELECT player_id, day, score, round, finished, banned OR void AS hidden, luck, decisions,
            (SELECT streak FROM streaks WHERE player_id = id AND day = daily_games.day) AS streak,
            draw, gambled, void
        FROM daily_games JOIN accounts ON id = player_id

        CREATE VIEW players AS
        SELECT id, name, name_key, joined, plain, banned, revision,
            (SELECT count(*) FROM daily_games WHERE player_id = id AND finished AND NOT void)
                AS finished_games,
            (SELECT coalesce(max(streak), 0) FROM streaks WHERE player_id = id) AS longest_streak,
            look, declined_recovery, name_locked, sits_out, link
        FROM accounts
        """,
    )


@migrations()
def the_house(db: Database) -> None:
    db.table("house_scores").create({"day": str, "score": int}, pk="day", not_null={"score"})
    # A new capsule has no row yet, and so gets the default. In an older one, the first start
    # brings the date back to its own day.
    db.table("capsule").add_column("upgraded", str, not_null_default="0001-01-01")
    db.execute("UPDATE capsule SET upgraded = '9999-12-31'")


@migrations()
def numbers_are_used_once(db: Database) -> None:
    numbers = db.table("last_numbers").create({"name": str, "number": int}, pk="name")
    for table in ("accounts", "leagues", "xarkle_tables"):
        (last,) = db.execute(f"SELECT coalesce(max(id), 0) FROM {table}").fetchone()
        numbers.insert({"name": table, "number": last})


@migrations()
def second_place(db: Database) -> None:
    db.table("rolls").add_column("second_score", int)


@migrations()
def erasing(db: Database) -> None:
    """Only marks a file that has been vacuumed, and so has no deleted text in its free pages."""


@migrations()
def trophies(db: Database) -> None:
    columns = {"player_id": int, "gold": int, "silver": int, "bronze": int, "titles": str}
    db.table("trophies").create(columns, pk="player_id")


@migrations()
def mistakes(db: Database) -> None:
    """The figure is stored under its own name. `gambled` and `sharpness` now follow from it."""
    _run(
        db,
        """
        ALTER TABLE daily_games RENAME COLUMN gambled TO mistakes

        UPDATE daily_games SET mistakes = mistakes + decisions WHERE decisions IS NOT NULL

        ALTER TABLE daily_games ADD COLUMN gambled INTEGER AS (coalesce(mistakes - decisions, 0))

        DROP VIEW counted_games

        CREATE VIEW counted_games AS
        SELECT player_id, day, score, round, finished, luck, decisions,
            decisions + gambled AS sharpness,
            day NOT IN (SELECT day FROM days WHERE void) AS day_counts,
            (SELECT name FROM accounts WHERE id = player_id) AS name,
            CASE WHEN finished THEN mistakes END AS mistakes
        FROM daily_games
        WHERE NOT void AND player_id NOT IN (SELECT id FROM accounts WHERE banned)

        DROP VIEW games

        CREATE VIEW games AS
        SELECT player_id, day, score, round, finished, banned OR void AS hidden, luck, decisions,
            (SELECT streak FROM streaks WHERE player_id = id AND day = daily_games.day) AS streak,
            draw, gambled, void
        FROM daily_games JOIN accounts ON id = player_id
        """,
    )


@migrations()
def first_day_of_the_house(db: Database) -> None:
    """A capsule that has had no house yet gets one from the day after it was last in use."""
    db.execute("ALTER TABLE capsule RENAME COLUMN upgraded TO house_from")
    db.execute(
        """UPDATE capsule SET house_from = date(CASE WHEN house_from < '9999' THEN house_from ELSE
            max(date(final_through, '+1 day'), (SELECT coalesce(max(day), '') FROM daily_games))
        END, '+1 day')"""
    )


@migrations()
def pacesetters(db: Database) -> None:
    db.execute(
        """UPDATE xarkle_tables SET state = json_set(state, '$.pacesetter', coalesce((
            SELECT seat FROM xarkle_events WHERE table_id = xarkle_tables.id
            AND kind = 'last_turns' ORDER BY number DESC LIMIT 1
        ), 0)) WHERE state IS NOT NULL AND json_extract(state, '$.pacesetter') IS NULL"""
    )


@migrations()
def league_revisions(db: Database) -> None:
    db.table("leagues").add_column("revision", int, not_null_default=0)


@migrations()
def hushing(db: Database) -> None:
    db.table("remarks").add_column("hushed", int, not_null_default=0)
    db.table("accounts").add_column("link_hushed", int, not_null_default=0)


@migrations()
def outages(db: Database) -> None:
    db.table("days").add_column("seconds_down", int, not_null_default=0)


@migrations()
def key_memory(db: Database) -> None:
    db.table("capsule").add_column("key_fingerprint", str)


@migrations()
def exact_restores(db: Database) -> None:
    db.execute("ALTER TABLE leagues DROP COLUMN revision")
    db.execute("INSERT INTO last_numbers SELECT 'redraws', coalesce(max(draw), 0) FROM redraws")


@migrations()
def lasting_verdicts(db: Database) -> None:
    db.table("rolls").add_column("mistake", int).add_column("habit", str)
    db.table("daily_games").add_column("begun_void", int, not_null_default=0)
    db.execute(
        "UPDATE daily_games SET begun_void = 1 WHERE day IN (SELECT day FROM days WHERE void)"
    )


@migrations()
def corrections(db: Database) -> None:
    db.table("days").add_column("corrected", int)


@migrations()
def draws_in_view(db: Database) -> None:
    db.view("counted_games").drop()
    db.create_view(
        "counted_games",
        """SELECT player_id, day, score, round, finished, luck, decisions,
            decisions + gambled AS sharpness,
            day NOT IN (SELECT day FROM days WHERE void) AS day_counts,
            (SELECT name FROM accounts WHERE id = player_id) AS name,
            CASE WHEN finished THEN mistakes END AS mistakes, draw
        FROM daily_games
        WHERE NOT void AND player_id NOT IN (SELECT id FROM accounts WHERE banned)""",
    )


@migrations()
def seen_dice(db: Database) -> None:
    db.table("days").add_column("moves_seen", str)


@migrations()
def own_marks(db: Database) -> None:
    db.table("rolls").add_column("own_average", int).add_column("own_best", int)
