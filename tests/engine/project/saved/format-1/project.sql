BEGIN TRANSACTION;
CREATE TABLE labels (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE) STRICT;
INSERT INTO "labels" VALUES(1,'Low');
INSERT INTO "labels" VALUES(2,'Middle');
INSERT INTO "labels" VALUES(3,'High');
INSERT INTO "labels" VALUES(4,'Alone');
CREATE TABLE models (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        created TEXT NOT NULL,
        data_digest TEXT NOT NULL
    ) STRICT;
INSERT INTO "models" VALUES(1,'2026-12-25T12:08:56+00:00','f05316eb0898d45f41283ddd');
CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
INSERT INTO "settings" VALUES('audio_folder','{"relative": "../audio", "absolute": "/media/survey/audio"}');
CREATE TABLE source_labels (
        source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
        label INTEGER NOT NULL REFERENCES labels ON DELETE CASCADE,
        PRIMARY KEY (source, label)
    ) STRICT;
INSERT INTO "source_labels" VALUES(2,1);
INSERT INTO "source_labels" VALUES(3,2);
INSERT INTO "source_labels" VALUES(4,1);
INSERT INTO "source_labels" VALUES(4,2);
INSERT INTO "source_labels" VALUES(5,3);
INSERT INTO "source_labels" VALUES(5,4);
INSERT INTO "source_labels" VALUES(6,1);
INSERT INTO "source_labels" VALUES(6,3);
INSERT INTO "source_labels" VALUES(7,2);
INSERT INTO "source_labels" VALUES(7,3);
INSERT INTO "source_labels" VALUES(7,4);
INSERT INTO "source_labels" VALUES(8,1);
INSERT INTO "source_labels" VALUES(8,2);
INSERT INTO "source_labels" VALUES(8,3);
INSERT INTO "source_labels" VALUES(10,1);
INSERT INTO "source_labels" VALUES(11,2);
INSERT INTO "source_labels" VALUES(12,1);
INSERT INTO "source_labels" VALUES(12,2);
INSERT INTO "source_labels" VALUES(13,3);
INSERT INTO "source_labels" VALUES(13,4);
INSERT INTO "source_labels" VALUES(14,1);
INSERT INTO "source_labels" VALUES(14,3);
INSERT INTO "source_labels" VALUES(15,2);
INSERT INTO "source_labels" VALUES(15,3);
INSERT INTO "source_labels" VALUES(15,4);
INSERT INTO "source_labels" VALUES(16,1);
INSERT INTO "source_labels" VALUES(16,2);
INSERT INTO "source_labels" VALUES(16,3);
INSERT INTO "source_labels" VALUES(18,1);
INSERT INTO "source_labels" VALUES(19,2);
INSERT INTO "source_labels" VALUES(20,1);
INSERT INTO "source_labels" VALUES(20,2);
INSERT INTO "source_labels" VALUES(21,3);
INSERT INTO "source_labels" VALUES(21,4);
INSERT INTO "source_labels" VALUES(22,1);
INSERT INTO "source_labels" VALUES(22,3);
INSERT INTO "source_labels" VALUES(23,2);
INSERT INTO "source_labels" VALUES(23,3);
INSERT INTO "source_labels" VALUES(23,4);
INSERT INTO "source_labels" VALUES(24,1);
INSERT INTO "source_labels" VALUES(24,2);
INSERT INTO "source_labels" VALUES(24,3);
CREATE TABLE sources (
        id INTEGER PRIMARY KEY,
        path TEXT NOT NULL UNIQUE,
        kind TEXT NOT NULL DEFAULT 'audio',
        fingerprint TEXT,
        status TEXT NOT NULL,
        seconds REAL NOT NULL,
        sample_rate INTEGER NOT NULL,
        message TEXT NOT NULL,
        checked INTEGER NOT NULL DEFAULT 0
    ) STRICT;
INSERT INTO "sources" VALUES(1,'00.wav','audio','b0ef89592d09ee537a2fad1b','ok',2.0,22050,'',1);
INSERT INTO "sources" VALUES(2,'01.wav','audio','8abc1aff0c1e3af93cf17707','ok',2.0,22050,'',1);
INSERT INTO "sources" VALUES(3,'02.wav','audio','ee5ecff40b86c214d12a6777','ok',2.0,22050,'',1);
INSERT INTO "sources" VALUES(4,'03.wav','audio','74fc6449a1b182b98261476f','ok',2.0,22050,'',1);
INSERT INTO "sources" VALUES(5,'04.wav','audio','f26f8a7ae9c250297cf560bc','ok',2.0,22050,'',1);
INSERT INTO "sources" VALUES(6,'05.wav','audio','a3ec9da4f68cd945e45391b0','ok',2.0,22050,'',1);
INSERT INTO "sources" VALUES(7,'06.wav','audio','0108304305d6533e553d4dd1','ok',2.0,22050,'',1);
INSERT INTO "sources" VALUES(8,'07.wav','audio','1562a0c17220c58536090897','ok',2.0,22050,'',1);
INSERT INTO "sources" VALUES(9,'08.wav','audio','d140ef1429543594205ae305','ok',2.0,44100,'',1);
INSERT INTO "sources" VALUES(10,'09.wav','audio','0b5f466ecc9d92cf08655917','ok',2.0,44100,'',1);
INSERT INTO "sources" VALUES(11,'10.wav','audio','2b0ba7897e0afb3d6dc37624','ok',2.0,44100,'',1);
INSERT INTO "sources" VALUES(12,'11.wav','audio','78f77a5ac3afef051c266ac0','ok',2.0,44100,'',1);
INSERT INTO "sources" VALUES(13,'12.wav','audio','5633b66b40456a7350533d28','ok',2.0,44100,'',1);
INSERT INTO "sources" VALUES(14,'13.wav','audio','3160d491f6c7429a2d392b1f','ok',2.0,44100,'',1);
INSERT INTO "sources" VALUES(15,'14.wav','audio','163b989e566cb6f64ba2aee0','ok',2.0,44100,'',1);
INSERT INTO "sources" VALUES(16,'15.wav','audio','cec3ff8bb5924f9250bcf021','ok',2.0,44100,'',1);
INSERT INTO "sources" VALUES(17,'16.wav','audio','5984b12a25ebecf3bb419d7e','ok',2.0,48000,'',1);
INSERT INTO "sources" VALUES(18,'17.wav','audio','3485fedbbfe15fda5d57617a','ok',2.0,48000,'',1);
INSERT INTO "sources" VALUES(19,'18.wav','audio','fbf8db2863ff14a3a13af029','ok',2.0,48000,'',1);
INSERT INTO "sources" VALUES(20,'19.wav','audio','618ce993fec3803e5e4474bf','ok',2.0,48000,'',1);
INSERT INTO "sources" VALUES(21,'20.wav','audio','a6121a1a6a0c4d67fb0f2376','ok',2.0,48000,'',1);
INSERT INTO "sources" VALUES(22,'21.wav','audio','fe13ae313e27627e6c074835','ok',2.0,48000,'',1);
INSERT INTO "sources" VALUES(23,'22.wav','audio','d9ae671c2ce2099534461b21','ok',2.0,48000,'',1);
INSERT INTO "sources" VALUES(24,'23.wav','audio','4e357a4ca4f1b2cc7c712a0c','ok',2.0,48000,'',1);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('models',1);
COMMIT;
PRAGMA application_id = 1161908813;
PRAGMA user_version = 1;
