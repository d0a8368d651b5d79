-- A dump of the submissions as format 1 wrote them. Never edit it: every release must read it.
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE submissions (
    id INTEGER PRIMARY KEY,
    student TEXT NOT NULL,
    username TEXT NOT NULL,
    agent_code TEXT NOT NULL,
    submitted TEXT NOT NULL,
    correct INTEGER NOT NULL,
    total INTEGER NOT NULL,
    answers TEXT NOT NULL
);
INSERT INTO "submissions" VALUES(1,'ada','ada','https://example.org/agent','2026-12-25T20:46:35+00:00',0,4,'{"d": "6"}');
INSERT INTO "submissions" VALUES(2,'bo','bo','https://example.org/agent','2026-12-25T20:46:35+00:00',1,4,'{"d": "7", "c": "\u00e9"}');
INSERT INTO "submissions" VALUES(3,'ada','Ada','https://example.org/agent','2026-12-25T20:46:35+00:00',2,4,'{"a/1": "17", "d": "7"}');
COMMIT;
