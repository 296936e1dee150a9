BEGIN TRANSACTION;
CREATE TABLE "_sqlite_migrations" (
   "id" INTEGER PRIMARY KEY,
   "migration_set" TEXT,
   "name" TEXT,
   "applied_at" TEXT
);
INSERT INTO "_sqlite_migrations" VALUES(1,'farkle','daily_game','2026-11-30 12:00:00+00:00');
INSERT INTO "_sqlite_migrations" VALUES(2,'farkle','xarkle','2026-11-30 12:00:00+00:00');
CREATE TABLE capsule (
            id INTEGER PRIMARY KEY CHECK (id = 1),
            master_secret BLOB NOT NULL,
            timezone TEXT,
            final_through TEXT NOT NULL DEFAULT '0001-01-01',
            podium_stamp INTEGER NOT NULL DEFAULT 0
        );
INSERT INTO "capsule" VALUES(1,X'0101010101010101010101010101010101010101010101010101010101010101','UTC','0001-01-01',6412034805365199437);
CREATE TABLE certificates (
            fingerprint TEXT PRIMARY KEY,
            player_id INTEGER NOT NULL REFERENCES players,
            added TEXT NOT NULL,
            expires TEXT NOT NULL
        ) WITHOUT ROWID;
INSERT INTO "certificates" VALUES('5035ffd3be288066513e9d57344cb1aa365cfcf19148c013c8dbaad9343194b5',1,'2026-11-30','9999-12-31');
INSERT INTO "certificates" VALUES('55dbb13ee9aa9887ca5eb8520e20c2e8aab284c02809647ef13d50af83509672',3,'2026-11-30','9999-12-31');
INSERT INTO "certificates" VALUES('f13daca9db84db062045e28fb11af51dfd9d6a9191861595daf19570fb3977ae',2,'2026-11-30','9999-12-31');
CREATE TABLE champions (
            month TEXT NOT NULL,
            player_id INTEGER NOT NULL REFERENCES players,
            points INTEGER NOT NULL,
            PRIMARY KEY (month, player_id)
        ) WITHOUT ROWID
        ;
INSERT INTO "champions" VALUES('2026-11',1,5);
INSERT INTO "champions" VALUES('2026-12',1,10);
CREATE TABLE codes (
            digest TEXT PRIMARY KEY,
            player_id INTEGER NOT NULL REFERENCES players,
            kind TEXT NOT NULL CHECK (kind IN ('link', 'recovery')),
            expires TEXT,
            UNIQUE (player_id, kind)
        ) WITHOUT ROWID;
INSERT INTO "codes" VALUES('b19f4910ce91db2adaffcb823181df995f310dad327b6dcef08ef9e9bc7927c9',2,'recovery',NULL);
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
        ) WITHOUT ROWID;
INSERT INTO "games" VALUES(1,'2026-11-30',6000,10,1,0,2352,-2368,1);
INSERT INTO "games" VALUES(1,'2026-12-24',5850,10,1,0,246,-412,1);
INSERT INTO "games" VALUES(1,'2026-12-25',200,2,0,0,NULL,NULL,NULL);
INSERT INTO "games" VALUES(2,'2026-11-30',2900,10,1,0,-1574,-1542,1);
INSERT INTO "games" VALUES(3,'2026-12-24',100,2,0,0,NULL,NULL,NULL);
INSERT INTO "games" VALUES(4,'2026-11-30',100,2,0,0,NULL,NULL,NULL);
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
        );
INSERT INTO "players" VALUES(1,'Ada','ada','2026-11-30',0,0,1,2,1);
INSERT INTO "players" VALUES(2,'Bob','bob','2026-11-30',0,0,2,1,1);
INSERT INTO "players" VALUES(3,'You','you','2026-11-30',0,0,1,0,0);
INSERT INTO "players" VALUES(4,NULL,NULL,'2026-11-30',0,0,1,0,0);
CREATE TABLE podiums (
            day TEXT NOT NULL,
            place INTEGER NOT NULL,
            player_id INTEGER NOT NULL REFERENCES players,
            score INTEGER NOT NULL,
            points INTEGER NOT NULL,
            PRIMARY KEY (day, place, player_id)
        ) WITHOUT ROWID;
INSERT INTO "podiums" VALUES('2026-11-30',1,1,6000,5);
INSERT INTO "podiums" VALUES('2026-11-30',2,2,2900,3);
INSERT INTO "podiums" VALUES('2026-11-30',3,4,100,1);
INSERT INTO "podiums" VALUES('2026-12-24',1,1,5850,5);
INSERT INTO "podiums" VALUES('2026-12-24',2,3,100,3);
INSERT INTO "podiums" VALUES('2026-12-25',1,1,200,5);
CREATE TABLE released_certificates (
            digest TEXT PRIMARY KEY,
            times INTEGER NOT NULL
        ) WITHOUT ROWID;
INSERT INTO "released_certificates" VALUES('0250caf241df422040b2',1);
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
        ) WITHOUT ROWID;
INSERT INTO "rolls" VALUES('2026-11-30',1,1,1,0,'112345','keep','1',100);
INSERT INTO "rolls" VALUES('2026-11-30',1,1,2,100,'12235','keep','1',100);
INSERT INTO "rolls" VALUES('2026-11-30',1,1,3,200,'2355','bank','55',100);
INSERT INTO "rolls" VALUES('2026-11-30',1,2,1,0,'223344','keep','223344',1500);
INSERT INTO "rolls" VALUES('2026-11-30',1,2,2,1500,'223336','bank','333',300);
INSERT INTO "rolls" VALUES('2026-11-30',1,3,1,0,'112456','keep','1',100);
INSERT INTO "rolls" VALUES('2026-11-30',1,3,2,100,'13345','keep','1',100);
INSERT INTO "rolls" VALUES('2026-11-30',1,3,3,200,'1345','bank','15',150);
INSERT INTO "rolls" VALUES('2026-11-30',1,4,1,0,'114566','keep','1',100);
INSERT INTO "rolls" VALUES('2026-11-30',1,4,2,100,'24446','bank','444',400);
INSERT INTO "rolls" VALUES('2026-11-30',1,5,1,0,'144556','keep','1',100);
INSERT INTO "rolls" VALUES('2026-11-30',1,5,2,100,'13346','keep','1',100);
INSERT INTO "rolls" VALUES('2026-11-30',1,5,3,200,'2335','bank','5',50);
INSERT INTO "rolls" VALUES('2026-11-30',1,6,1,0,'234455','keep','5',50);
INSERT INTO "rolls" VALUES('2026-11-30',1,6,2,50,'13666','keep','1',100);
INSERT INTO "rolls" VALUES('2026-11-30',1,6,3,150,'2455','bank','55',100);
INSERT INTO "rolls" VALUES('2026-11-30',1,7,1,0,'122246','keep','1',100);
INSERT INTO "rolls" VALUES('2026-11-30',1,7,2,100,'22466','farkle','',0);
INSERT INTO "rolls" VALUES('2026-11-30',1,8,1,0,'334466','keep','334466',1500);
INSERT INTO "rolls" VALUES('2026-11-30',1,8,2,1500,'146666','keep','1',100);
INSERT INTO "rolls" VALUES('2026-11-30',1,8,3,1600,'14466','keep','1',100);
INSERT INTO "rolls" VALUES('2026-11-30',1,8,4,1700,'1346','bank','1',100);
INSERT INTO "rolls" VALUES('2026-11-30',1,9,1,0,'245666','keep','5',50);
INSERT INTO "rolls" VALUES('2026-11-30',1,9,2,50,'13345','keep','1',100);
INSERT INTO "rolls" VALUES('2026-11-30',1,9,3,150,'2223','bank','222',200);
INSERT INTO "rolls" VALUES('2026-11-30',1,10,1,0,'111266','keep','1',100);
INSERT INTO "rolls" VALUES('2026-11-30',1,10,2,100,'11566','keep','1',100);
INSERT INTO "rolls" VALUES('2026-11-30',1,10,3,200,'1123','bank','11',200);
INSERT INTO "rolls" VALUES('2026-11-30',2,1,1,0,'235566','bank','55',100);
INSERT INTO "rolls" VALUES('2026-11-30',2,2,1,0,'112456','bank','115',250);
INSERT INTO "rolls" VALUES('2026-11-30',2,3,1,0,'134445','bank','14445',550);
INSERT INTO "rolls" VALUES('2026-11-30',2,4,1,0,'113566','bank','115',250);
INSERT INTO "rolls" VALUES('2026-11-30',2,5,1,0,'123366','bank','1',100);
INSERT INTO "rolls" VALUES('2026-11-30',2,6,1,0,'114666','bank','11666',800);
INSERT INTO "rolls" VALUES('2026-11-30',2,7,1,0,'344466','bank','444',400);
INSERT INTO "rolls" VALUES('2026-11-30',2,8,1,0,'224566','bank','5',50);
INSERT INTO "rolls" VALUES('2026-11-30',2,9,1,0,'233445','bank','5',50);
INSERT INTO "rolls" VALUES('2026-11-30',2,10,1,0,'333456','bank','3335',350);
INSERT INTO "rolls" VALUES('2026-11-30',4,1,1,0,'122466','bank','1',100);
INSERT INTO "rolls" VALUES('2026-11-30',4,2,1,0,'334456','open','',0);
INSERT INTO "rolls" VALUES('2026-12-24',1,1,1,0,'234445','bank','4445',450);
INSERT INTO "rolls" VALUES('2026-12-24',1,2,1,0,'125555','bank','15555',1100);
INSERT INTO "rolls" VALUES('2026-12-24',1,3,1,0,'123356','bank','15',150);
INSERT INTO "rolls" VALUES('2026-12-24',1,4,1,0,'355566','bank','555',500);
INSERT INTO "rolls" VALUES('2026-12-24',1,5,1,0,'111336','bank','111',1000);
INSERT INTO "rolls" VALUES('2026-12-24',1,6,1,0,'233334','bank','3333',1000);
INSERT INTO "rolls" VALUES('2026-12-24',1,7,1,0,'334555','bank','555',500);
INSERT INTO "rolls" VALUES('2026-12-24',1,8,1,0,'334446','bank','444',400);
INSERT INTO "rolls" VALUES('2026-12-24',1,9,1,0,'113456','bank','115',250);
INSERT INTO "rolls" VALUES('2026-12-24',1,10,1,0,'124446','bank','1444',500);
INSERT INTO "rolls" VALUES('2026-12-24',3,1,1,0,'223455','bank','55',100);
INSERT INTO "rolls" VALUES('2026-12-24',3,2,1,0,'123344','open','',0);
INSERT INTO "rolls" VALUES('2026-12-25',1,1,1,0,'112345','keep','1',100);
INSERT INTO "rolls" VALUES('2026-12-25',1,1,2,100,'23445','keep','5',50);
INSERT INTO "rolls" VALUES('2026-12-25',1,1,3,150,'3356','bank','5',50);
INSERT INTO "rolls" VALUES('2026-12-25',1,2,1,0,'122345','keep','1',100);
INSERT INTO "rolls" VALUES('2026-12-25',1,2,2,100,'22245','open','',0);
CREATE TABLE score_counts (
            day TEXT NOT NULL,
            score INTEGER NOT NULL,
            games INTEGER NOT NULL,
            PRIMARY KEY (day, score)
        ) WITHOUT ROWID;
INSERT INTO "score_counts" VALUES('2026-11-30',0,0);
INSERT INTO "score_counts" VALUES('2026-11-30',100,1);
INSERT INTO "score_counts" VALUES('2026-11-30',300,0);
INSERT INTO "score_counts" VALUES('2026-11-30',350,0);
INSERT INTO "score_counts" VALUES('2026-11-30',900,0);
INSERT INTO "score_counts" VALUES('2026-11-30',1150,0);
INSERT INTO "score_counts" VALUES('2026-11-30',1250,0);
INSERT INTO "score_counts" VALUES('2026-11-30',2050,0);
INSERT INTO "score_counts" VALUES('2026-11-30',2100,0);
INSERT INTO "score_counts" VALUES('2026-11-30',2450,0);
INSERT INTO "score_counts" VALUES('2026-11-30',2500,0);
INSERT INTO "score_counts" VALUES('2026-11-30',2550,0);
INSERT INTO "score_counts" VALUES('2026-11-30',2900,1);
INSERT INTO "score_counts" VALUES('2026-11-30',2950,0);
INSERT INTO "score_counts" VALUES('2026-11-30',3200,0);
INSERT INTO "score_counts" VALUES('2026-11-30',3450,0);
INSERT INTO "score_counts" VALUES('2026-11-30',5250,0);
INSERT INTO "score_counts" VALUES('2026-11-30',5600,0);
INSERT INTO "score_counts" VALUES('2026-11-30',6000,1);
INSERT INTO "score_counts" VALUES('2026-12-24',100,1);
INSERT INTO "score_counts" VALUES('2026-12-24',450,0);
INSERT INTO "score_counts" VALUES('2026-12-24',1550,0);
INSERT INTO "score_counts" VALUES('2026-12-24',1700,0);
INSERT INTO "score_counts" VALUES('2026-12-24',2200,0);
INSERT INTO "score_counts" VALUES('2026-12-24',3200,0);
INSERT INTO "score_counts" VALUES('2026-12-24',4200,0);
INSERT INTO "score_counts" VALUES('2026-12-24',4700,0);
INSERT INTO "score_counts" VALUES('2026-12-24',5100,0);
INSERT INTO "score_counts" VALUES('2026-12-24',5350,0);
INSERT INTO "score_counts" VALUES('2026-12-24',5850,1);
INSERT INTO "score_counts" VALUES('2026-12-25',0,0);
INSERT INTO "score_counts" VALUES('2026-12-25',200,1);
CREATE TABLE xarkle_actions (
            table_id INTEGER NOT NULL REFERENCES xarkle_tables,
            number INTEGER NOT NULL,
            seat INTEGER NOT NULL,
            action TEXT NOT NULL,
            taken_by TEXT NOT NULL,
            PRIMARY KEY (table_id, number)
        ) WITHOUT ROWID;
INSERT INTO "xarkle_actions" VALUES(1,1,0,'roll','player');
INSERT INTO "xarkle_actions" VALUES(1,2,0,'cash','player');
INSERT INTO "xarkle_actions" VALUES(1,3,1,'roll','player');
INSERT INTO "xarkle_actions" VALUES(1,4,1,'cash','player');
INSERT INTO "xarkle_actions" VALUES(1,5,0,'roll','player');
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
        ;
INSERT INTO "xarkle_events" VALUES(1,0,'roll_off',0,NULL,12,'66','','');
INSERT INTO "xarkle_events" VALUES(1,1,'roll_off',1,NULL,6,'33','','');
INSERT INTO "xarkle_events" VALUES(1,2,'starts',0,NULL,12,'','','');
INSERT INTO "xarkle_events" VALUES(1,3,'rolled',0,NULL,0,'23455','3','');
INSERT INTO "xarkle_events" VALUES(1,4,'cashed',0,NULL,100,'','','');
INSERT INTO "xarkle_events" VALUES(1,5,'rolled',1,NULL,0,'33344','3','');
INSERT INTO "xarkle_events" VALUES(1,6,'cashed',1,NULL,1500,'','','');
INSERT INTO "xarkle_events" VALUES(1,7,'rolled',0,NULL,0,'13566','6','');
INSERT INTO "xarkle_events" VALUES(1,8,'drew',0,NULL,0,'','','beam');
CREATE TABLE xarkle_seats (
            table_id INTEGER NOT NULL REFERENCES xarkle_tables,
            seat INTEGER NOT NULL,
            player_id INTEGER REFERENCES players,
            seen INTEGER NOT NULL DEFAULT 0,
            last_link TEXT,
            result TEXT CHECK (result IN ('won', 'lost', 'resigned', 'void')),
            PRIMARY KEY (table_id, seat)
        ) WITHOUT ROWID;
INSERT INTO "xarkle_seats" VALUES(1,0,1,7,'2d117882bf1f24613801/roll',NULL);
INSERT INTO "xarkle_seats" VALUES(1,1,2,6,'9bff323424c736ab4241/cash',NULL);
INSERT INTO "xarkle_seats" VALUES(2,0,3,0,'991cf9c39e347f650a58/3-1d-invited',NULL);
CREATE TABLE xarkle_tables (
            id INTEGER PRIMARY KEY,
            size INTEGER NOT NULL,
            pace INTEGER NOT NULL,
            listed INTEGER NOT NULL,
            status TEXT NOT NULL CHECK (status IN ('waiting', 'playing', 'ended')),
            deadline INTEGER NOT NULL,
            events INTEGER NOT NULL DEFAULT 0,
            state TEXT
        );
INSERT INTO "xarkle_tables" VALUES(1,2,300,1,'playing',1798200180,9,'{"seats":[{"computer":false,"hand":["gravity","overdrive","beam"],"sheet":[["cash",100]],"flames":0,"exposed":0,"beamed_by":null,"weighed_down":false,"acts":3,"missed":0,"gone":false},{"computer":false,"hand":["gravity","beam"],"sheet":[["cash",1500]],"flames":0,"exposed":1500,"beamed_by":null,"weighed_down":false,"acts":2,"missed":0,"gone":false}],"turn":{"seat":0,"opening_dice":6,"plain_dice":"13566","xarkle_die":"6","stake":0,"card_due":false,"boosts":[]},"deck":["stardust","gravity","warp","shield","beam","beam","warp","warp","warp","salvage","gravity","stardust","shield","stardust","gravity","shield","salvage","stardust","overdrive","stardust","beam","gravity","salvage","shield","stardust","shield","salvage","overdrive","shield","gravity","gravity","stardust","overdrive","warp","beam","overdrive","salvage","salvage","shield","warp","shield","warp","salvage","stardust","salvage","salvage","warp"],"discards":[],"phase":"turns","owed":[],"winners":[],"turns":3,"serial":6}');
INSERT INTO "xarkle_tables" VALUES(2,3,86400,0,'waiting',1798804680,0,NULL);
CREATE UNIQUE INDEX "idx__sqlite_migrations_migration_set_name"
    ON "_sqlite_migrations" ("migration_set", "name");
CREATE INDEX players_by_games ON players (banned, finished_games DESC);
CREATE INDEX players_by_streak ON players (banned, longest_streak DESC);
CREATE INDEX certificates_by_player ON certificates (player_id);
CREATE INDEX games_board ON games (day, hidden, score DESC, player_id, round, finished);
CREATE INDEX games_sharpest ON games (day, hidden, decisions DESC, score DESC)
            WHERE finished;
CREATE INDEX games_luckiest ON games (day, hidden, abs(luck) DESC) WHERE finished;
CREATE INDEX games_highest ON games (hidden, score DESC, day) WHERE finished;
CREATE TRIGGER count_new_game AFTER INSERT ON games WHEN NOT new.hidden BEGIN
            INSERT INTO score_counts VALUES (new.day, new.score, 1)
                ON CONFLICT (day, score) DO UPDATE SET games = games + 1;
        END;
CREATE TRIGGER count_changed_game AFTER UPDATE OF score, hidden ON games
        WHEN old.score != new.score OR old.hidden != new.hidden BEGIN
            UPDATE score_counts SET games = games - 1
                WHERE day = old.day AND score = old.score AND NOT old.hidden;
            INSERT INTO score_counts SELECT new.day, new.score, 1 WHERE NOT new.hidden
                ON CONFLICT (day, score) DO UPDATE SET games = games + 1;
        END;
CREATE INDEX podiums_by_player ON podiums (player_id);
CREATE TRIGGER stamp_new_medal AFTER INSERT ON podiums BEGIN
            UPDATE capsule SET podium_stamp = random();
        END;
CREATE TRIGGER stamp_lost_medal AFTER DELETE ON podiums BEGIN
            UPDATE capsule SET podium_stamp = random();
        END;
CREATE TRIGGER stamp_new_name AFTER UPDATE OF name ON players BEGIN
            UPDATE capsule SET podium_stamp = random();
        END;
CREATE INDEX xarkle_listed ON xarkle_tables (status) WHERE listed;
CREATE INDEX xarkle_seats_by_player ON xarkle_seats (player_id, result);
COMMIT;
