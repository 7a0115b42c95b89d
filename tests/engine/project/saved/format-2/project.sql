BEGIN TRANSACTION;
CREATE TABLE annotations (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
        label INTEGER REFERENCES labels,
        start_s REAL NOT NULL,
        end_s REAL NOT NULL,
        low_hz REAL NOT NULL,
        high_hz REAL NOT NULL,
        verdict TEXT NOT NULL,
        scope TEXT NOT NULL,
        note TEXT NOT NULL,
        author TEXT NOT NULL,
        made TEXT NOT NULL
    ) STRICT;
INSERT INTO "annotations" VALUES(1,2,1,0.125,0.5,1000.0,2000.0,'yes','box','','test','2026-12-25T17:06:35+00:00');
CREATE TABLE history (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        made TEXT NOT NULL,
        author TEXT NOT NULL,
        summary TEXT NOT NULL,
        undone TEXT NOT NULL DEFAULT '',
        undone_by TEXT NOT NULL DEFAULT '',
        replayable INTEGER NOT NULL DEFAULT 1,
        changes TEXT NOT NULL DEFAULT ''
    ) STRICT;
INSERT INTO "history" VALUES(1,'2026-12-25T17:06:35+00:00','test','Learnt 4 rules for 4 labels from 4 concepts in 24 recordings','','',1,'[["models", null, {"id": 1, "created": "2026-12-25T17:06:35+00:00", "data_digest": "f05316eb0898d45f41283ddd", "author": "test", "summary": "Learnt 4 rules for 4 labels from 4 concepts in 24 recordings"}], ["settings", null, {"key": "model", "value": "1"}]]');
INSERT INTO "history" VALUES(2,'2026-12-25T17:06:35+00:00','test','Set the threshold of C4 to 0.52','','',1,'[["model_edits", null, {"model": 1, "part": "concepts", "id": "C4", "content": "{\"id\": \"C4\", \"description\": \"level whistle, 1.50 kHz, 300 ms\", \"label\": null, \"name\": \"\", \"note\": \"\", \"noise\": false, \"pinned\": true, \"edited\": true, \"shape\": {\"parts\": [{\"detector\": \"D1\", \"column\": 3}], \"side\": null, \"threshold\": 0.52, \"exceptions\": []}}"}], ["model_edits", null, {"model": 1, "part": "rules", "id": "R1", "content": "{\"id\": \"R1\", \"label\": \"Alone\", \"conditions\": [{\"concept\": \"C3\", \"present\": true, \"threshold\": null, \"count\": 1, \"then\": null, \"within_s\": null}, {\"concept\": \"C4\", \"present\": false, \"threshold\": null, \"count\": 1, \"then\": null, \"within_s\": null}], \"support\": 6, \"precision\": 1.0, \"enabled\": true, \"pinned\": true, \"edited\": true}"}], ["model_edits", null, {"model": 1, "part": "rules", "id": "R3", "content": "{\"id\": \"R3\", \"label\": \"Low\", \"conditions\": [{\"concept\": \"C4\", \"present\": true, \"threshold\": null, \"count\": 1, \"then\": null, \"within_s\": null}], \"support\": 12, \"precision\": 1.0, \"enabled\": true, \"pinned\": true, \"edited\": true}"}], ["model_edits", null, {"model": 1, "part": "labels", "id": "", "content": "[{\"name\": \"Alone\", \"examples\": 6, \"altered\": \"edited\"}, {\"name\": \"High\", \"examples\": 12, \"altered\": null}, {\"name\": \"Low\", \"examples\": 12, \"altered\": \"edited\"}, {\"name\": \"Middle\", \"examples\": 12, \"altered\": null}]"}], ["history_labels", null, {"entry": 2, "label": 4}], ["history_labels", null, {"entry": 2, "label": 1}]]');
INSERT INTO "history" VALUES(3,'2026-12-25T17:06:35+00:00','test','Learnt 4 rules for 4 labels from 6 concepts in 24 recordings','','',1,'[["models", null, {"id": 2, "created": "2026-12-25T17:06:35+00:00", "data_digest": "f05316eb0898d45f41283ddd", "author": "test", "summary": "Learnt 4 rules for 4 labels from 6 concepts in 24 recordings"}], ["settings", {"key": "model", "value": "1"}, {"key": "model", "value": "2"}]]');
INSERT INTO "history" VALUES(4,'2026-12-25T17:06:35+00:00','test','Named C4 “Boom”. Noted on C4: From the reeds','','',1,'[["model_edits", null, {"model": 2, "part": "concepts", "id": "C4", "content": "{\"id\": \"C4\", \"description\": \"level whistle, 1.50 kHz, 300 ms\", \"label\": null, \"name\": \"Boom\", \"note\": \"From the reeds\", \"noise\": false, \"pinned\": true, \"edited\": true, \"shape\": {\"parts\": [{\"detector\": \"D1\", \"column\": 3}], \"side\": null, \"threshold\": 0.52, \"exceptions\": []}}"}], ["history_labels", null, {"entry": 4, "label": 4}], ["history_labels", null, {"entry": 4, "label": 1}]]');
INSERT INTO "history" VALUES(5,'2026-12-25T17:06:35+00:00','test','Added 00.wav at 0.29 s to C1','','',1,'[["model_edits", null, {"model": 2, "part": "concepts", "id": "C1", "content": "{\"id\": \"C1\", \"description\": \"level whistle, 4.0 kHz, 300 ms\", \"label\": null, \"name\": \"\", \"note\": \"\", \"noise\": false, \"pinned\": true, \"edited\": true, \"shape\": {\"parts\": [{\"detector\": \"D2\", \"column\": 3}], \"side\": null, \"threshold\": 0.5, \"exceptions\": [{\"detector\": \"D2\", \"centre\": \"X465PgAAgD8AAIA/AACAPwAAgD8AAIA/vaB3P1gwlTvz9n8/IuJfP4QcCj/rEkM/VKwzP5xD3z5W7xc/4RlDP173Zj9p3n4/sMh/P3RVYz/qScI+AACAPwAAgD+qS249iATNPcQRZD8AAAAAAAAAAH5ypjtAq34/Js4MPj2sgT4=\", \"radius\": 0.45330533385276794, \"member\": true}]}}"}], ["model_edits", null, {"model": 2, "part": "rules", "id": "R4", "content": "{\"id\": \"R4\", \"label\": \"Middle\", \"conditions\": [{\"concept\": \"C1\", \"present\": true, \"threshold\": null, \"count\": 1, \"then\": null, \"within_s\": null}], \"support\": 12, \"precision\": 0.9230769230769231, \"enabled\": true, \"pinned\": true, \"edited\": true}"}], ["model_edits", null, {"model": 2, "part": "labels", "id": "", "content": "[{\"name\": \"Alone\", \"examples\": 6, \"altered\": \"edited\"}, {\"name\": \"High\", \"examples\": 12, \"altered\": null}, {\"name\": \"Low\", \"examples\": 12, \"altered\": \"edited\"}, {\"name\": \"Middle\", \"examples\": 12, \"altered\": \"edited\"}]"}], ["history_labels", null, {"entry": 5, "label": 2}]]');
INSERT INTO "history" VALUES(6,'2026-12-25T17:06:35+00:00','test','Dropped 00.wav at 0.29 s from C1','','',1,'[["model_edits", {"model": 2, "part": "concepts", "id": "C1", "content": "{\"id\": \"C1\", \"description\": \"level whistle, 4.0 kHz, 300 ms\", \"label\": null, \"name\": \"\", \"note\": \"\", \"noise\": false, \"pinned\": true, \"edited\": true, \"shape\": {\"parts\": [{\"detector\": \"D2\", \"column\": 3}], \"side\": null, \"threshold\": 0.5, \"exceptions\": [{\"detector\": \"D2\", \"centre\": \"X465PgAAgD8AAIA/AACAPwAAgD8AAIA/vaB3P1gwlTvz9n8/IuJfP4QcCj/rEkM/VKwzP5xD3z5W7xc/4RlDP173Zj9p3n4/sMh/P3RVYz/qScI+AACAPwAAgD+qS249iATNPcQRZD8AAAAAAAAAAH5ypjtAq34/Js4MPj2sgT4=\", \"radius\": 0.45330533385276794, \"member\": true}]}}"}, {"model": 2, "part": "concepts", "id": "C1", "content": "{\"id\": \"C1\", \"description\": \"level whistle, 4.0 kHz, 300 ms\", \"label\": null, \"name\": \"\", \"note\": \"\", \"noise\": false, \"pinned\": true, \"edited\": true, \"shape\": {\"parts\": [{\"detector\": \"D2\", \"column\": 3}], \"side\": null, \"threshold\": 0.5, \"exceptions\": [{\"detector\": \"D2\", \"centre\": \"X465PgAAgD8AAIA/AACAPwAAgD8AAIA/vaB3P1gwlTvz9n8/IuJfP4QcCj/rEkM/VKwzP5xD3z5W7xc/4RlDP173Zj9p3n4/sMh/P3RVYz/qScI+AACAPwAAgD+qS249iATNPcQRZD8AAAAAAAAAAH5ypjtAq34/Js4MPj2sgT4=\", \"radius\": 0.45330533385276794, \"member\": true}, {\"detector\": \"D2\", \"centre\": \"X465PgAAgD8AAIA/AACAPwAAgD8AAIA/vaB3P1gwlTvz9n8/IuJfP4QcCj/rEkM/VKwzP5xD3z5W7xc/4RlDP173Zj9p3n4/sMh/P3RVYz/qScI+AACAPwAAgD+qS249iATNPcQRZD8AAAAAAAAAAH5ypjtAq34/Js4MPj2sgT4=\", \"radius\": 2.0318422317504883, \"member\": false}]}}"}], ["model_edits", {"model": 2, "part": "rules", "id": "R4", "content": "{\"id\": \"R4\", \"label\": \"Middle\", \"conditions\": [{\"concept\": \"C1\", \"present\": true, \"threshold\": null, \"count\": 1, \"then\": null, \"within_s\": null}], \"support\": 12, \"precision\": 0.9230769230769231, \"enabled\": true, \"pinned\": true, \"edited\": true}"}, {"model": 2, "part": "rules", "id": "R4", "content": "{\"id\": \"R4\", \"label\": \"Middle\", \"conditions\": [{\"concept\": \"C1\", \"present\": true, \"threshold\": null, \"count\": 1, \"then\": null, \"within_s\": null}], \"support\": 12, \"precision\": 1.0, \"enabled\": true, \"pinned\": true, \"edited\": true}"}], ["history_labels", null, {"entry": 6, "label": 2}]]');
INSERT INTO "history" VALUES(7,'2026-12-25T17:06:35+00:00','test','Made C7 from the 3 sounds most like 00.wav at 0.29 s','','',1,'[["model_edits", null, {"model": 2, "part": "concepts", "id": "C7", "content": "{\"id\": \"C7\", \"description\": \"rising whistle, 2.9 to 7.1 kHz, 900 ms\", \"label\": null, \"name\": \"\", \"note\": \"\", \"noise\": false, \"pinned\": true, \"edited\": true, \"shape\": {\"detector\": \"D2\", \"centre\": \"X465PgAAgD8AAIA/AACAPwAAgD8AAIA/vaB3P1gwlTvz9n8/IuJfP4QcCj/rEkM/VKwzP5xD3z5W7xc/4RlDP173Zj9p3n4/sMh/P3RVYz/qScI+AACAPwAAgD+qS249iATNPcQRZD8AAAAAAAAAAH5ypjtAq34/Js4MPj2sgT4=\", \"radius\": 2.5142428874969482}}"}]]');
INSERT INTO "history" VALUES(8,'2026-12-25T17:06:35+00:00','test','Split C8 off C7','','',1,'[["model_edits", {"model": 2, "part": "concepts", "id": "C7", "content": "{\"id\": \"C7\", \"description\": \"rising whistle, 2.9 to 7.1 kHz, 900 ms\", \"label\": null, \"name\": \"\", \"note\": \"\", \"noise\": false, \"pinned\": true, \"edited\": true, \"shape\": {\"detector\": \"D2\", \"centre\": \"X465PgAAgD8AAIA/AACAPwAAgD8AAIA/vaB3P1gwlTvz9n8/IuJfP4QcCj/rEkM/VKwzP5xD3z5W7xc/4RlDP173Zj9p3n4/sMh/P3RVYz/qScI+AACAPwAAgD+qS249iATNPcQRZD8AAAAAAAAAAH5ypjtAq34/Js4MPj2sgT4=\", \"radius\": 2.5142428874969482}}"}, {"model": 2, "part": "concepts", "id": "C7", "content": "{\"id\": \"C7\", \"description\": \"rising whistle, 2.9 to 7.1 kHz, 900 ms\", \"label\": null, \"name\": \"\", \"note\": \"\", \"noise\": false, \"pinned\": true, \"edited\": true, \"shape\": {\"parts\": [{\"detector\": \"D2\", \"centre\": \"X465PgAAgD8AAIA/AACAPwAAgD8AAIA/vaB3P1gwlTvz9n8/IuJfP4QcCj/rEkM/VKwzP5xD3z5W7xc/4RlDP173Zj9p3n4/sMh/P3RVYz/qScI+AACAPwAAgD+qS249iATNPcQRZD8AAAAAAAAAAH5ypjtAq34/Js4MPj2sgT4=\", \"radius\": 2.5142428874969482}], \"side\": [{\"detector\": \"D2\", \"centre\": \"rF6zPsp0fT801H4/AACAP/o7eT8AAIA/ln5/P444mTpk/X8/irZzP11Xxj54hkI/J+1qP6Zh3D4kqRY/9uFCP+/wZj+4n34/jP1/P+ZVfT+awZA9bu6rPmJCbj/qTag8YESgOtpRJD+s3qY89PAYPSm30DpOo38/sHShOw4sNj8=\", \"radius\": 1.0}, {\"detector\": \"D2\", \"centre\": \"X465PgAAgD8AAIA/AACAPwAAgD8AAIA/vaB3P1gwlTvz9n8/IuJfP4QcCj/rEkM/VKwzP5xD3z5W7xc/4RlDP173Zj9p3n4/sMh/P3RVYz/qScI+AACAPwAAgD+qS249iATNPcQRZD8AAAAAAAAAAH5ypjtAq34/Js4MPj2sgT4=\", \"radius\": 1.0}], \"threshold\": 0.5, \"exceptions\": []}}"}], ["model_edits", null, {"model": 2, "part": "concepts", "id": "C8", "content": "{\"id\": \"C8\", \"description\": \"rising whistle, 3.0 to 7.1 kHz, 900 ms\", \"label\": null, \"name\": \"\", \"note\": \"\", \"noise\": false, \"pinned\": true, \"edited\": true, \"shape\": {\"parts\": [{\"detector\": \"D2\", \"centre\": \"X465PgAAgD8AAIA/AACAPwAAgD8AAIA/vaB3P1gwlTvz9n8/IuJfP4QcCj/rEkM/VKwzP5xD3z5W7xc/4RlDP173Zj9p3n4/sMh/P3RVYz/qScI+AACAPwAAgD+qS249iATNPcQRZD8AAAAAAAAAAH5ypjtAq34/Js4MPj2sgT4=\", \"radius\": 2.5142428874969482}], \"side\": [{\"detector\": \"D2\", \"centre\": \"X465PgAAgD8AAIA/AACAPwAAgD8AAIA/vaB3P1gwlTvz9n8/IuJfP4QcCj/rEkM/VKwzP5xD3z5W7xc/4RlDP173Zj9p3n4/sMh/P3RVYz/qScI+AACAPwAAgD+qS249iATNPcQRZD8AAAAAAAAAAH5ypjtAq34/Js4MPj2sgT4=\", \"radius\": 1.0}, {\"detector\": \"D2\", \"centre\": \"rF6zPsp0fT801H4/AACAP/o7eT8AAIA/ln5/P444mTpk/X8/irZzP11Xxj54hkI/J+1qP6Zh3D4kqRY/9uFCP+/wZj+4n34/jP1/P+ZVfT+awZA9bu6rPmJCbj/qTag8YESgOtpRJD+s3qY89PAYPSm30DpOo38/sHShOw4sNj8=\", \"radius\": 1.0}], \"threshold\": 0.5, \"exceptions\": []}}"}]]');
INSERT INTO "history" VALUES(9,'2026-12-25T17:06:35+00:00','test','Named Low (Bittern, Botaurus stellaris)','','',1,'[["labels", {"id": 1, "common": "", "scientific": ""}, {"id": 1, "common": "Bittern", "scientific": "Botaurus stellaris"}], ["history_labels", null, {"entry": 9, "label": 1}]]');
INSERT INTO "history" VALUES(10,'2026-12-25T17:06:35+00:00','test','Set High to unchecked in 02.wav','','',1,'[["source_labels", null, {"source": 3, "label": 3, "state": -1}], ["history_labels", null, {"entry": 10, "label": 3}]]');
INSERT INTO "history" VALUES(11,'2026-12-25T17:06:35+00:00','test','Drew a box for Low in 01.wav at 0.12 s','','',1,'[["annotations", null, {"id": 1, "source": 2, "label": 1, "start_s": 0.125, "end_s": 0.5, "low_hz": 1000.0, "high_hz": 2000.0, "verdict": "yes", "scope": "box", "note": "", "author": "test", "made": "2026-12-25T17:06:35+00:00"}], ["history_labels", null, {"entry": 11, "label": 1}]]');
INSERT INTO "history" VALUES(12,'2026-12-25T17:06:35+00:00','test','Verdict on 03.wav at 0.79 s: no for Low','2026-12-25T17:06:35+00:00','test',1,'[["annotations", null, {"id": 2, "source": 4, "label": 1, "start_s": 0.79, "end_s": 1.11, "low_hz": 3650.0, "high_hz": 4350.0, "verdict": "no", "scope": "sound", "note": "", "author": "test", "made": "2026-12-25T17:06:35+00:00"}], ["history_labels", null, {"entry": 12, "label": 1}]]');
CREATE TABLE history_labels (
        entry INTEGER NOT NULL REFERENCES history,
        label INTEGER NOT NULL REFERENCES labels ON DELETE CASCADE,
        PRIMARY KEY (entry, label)
    ) STRICT;
INSERT INTO "history_labels" VALUES(2,4);
INSERT INTO "history_labels" VALUES(2,1);
INSERT INTO "history_labels" VALUES(4,4);
INSERT INTO "history_labels" VALUES(4,1);
INSERT INTO "history_labels" VALUES(5,2);
INSERT INTO "history_labels" VALUES(6,2);
INSERT INTO "history_labels" VALUES(9,1);
INSERT INTO "history_labels" VALUES(10,3);
INSERT INTO "history_labels" VALUES(11,1);
CREATE TABLE labels (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, common TEXT NOT NULL DEFAULT '', scientific TEXT NOT NULL DEFAULT '') STRICT;
INSERT INTO "labels" VALUES(1,'Low','Bittern','Botaurus stellaris');
INSERT INTO "labels" VALUES(2,'Middle','','');
INSERT INTO "labels" VALUES(3,'High','','');
INSERT INTO "labels" VALUES(4,'Alone','','');
CREATE TABLE model_edits (
        model INTEGER NOT NULL REFERENCES models ON DELETE CASCADE,
        part TEXT NOT NULL,
        id TEXT NOT NULL,
        content TEXT,
        PRIMARY KEY (model, part, id)
    ) STRICT;
INSERT INTO "model_edits" VALUES(1,'concepts','C4','{"id": "C4", "description": "level whistle, 1.50 kHz, 300 ms", "label": null, "name": "", "note": "", "noise": false, "pinned": true, "edited": true, "shape": {"parts": [{"detector": "D1", "column": 3}], "side": null, "threshold": 0.52, "exceptions": []}}');
INSERT INTO "model_edits" VALUES(1,'rules','R1','{"id": "R1", "label": "Alone", "conditions": [{"concept": "C3", "present": true, "threshold": null, "count": 1, "then": null, "within_s": null}, {"concept": "C4", "present": false, "threshold": null, "count": 1, "then": null, "within_s": null}], "support": 6, "precision": 1.0, "enabled": true, "pinned": true, "edited": true}');
INSERT INTO "model_edits" VALUES(1,'rules','R3','{"id": "R3", "label": "Low", "conditions": [{"concept": "C4", "present": true, "threshold": null, "count": 1, "then": null, "within_s": null}], "support": 12, "precision": 1.0, "enabled": true, "pinned": true, "edited": true}');
INSERT INTO "model_edits" VALUES(1,'labels','','[{"name": "Alone", "examples": 6, "altered": "edited"}, {"name": "High", "examples": 12, "altered": null}, {"name": "Low", "examples": 12, "altered": "edited"}, {"name": "Middle", "examples": 12, "altered": null}]');
INSERT INTO "model_edits" VALUES(2,'concepts','C4','{"id": "C4", "description": "level whistle, 1.50 kHz, 300 ms", "label": null, "name": "Boom", "note": "From the reeds", "noise": false, "pinned": true, "edited": true, "shape": {"parts": [{"detector": "D1", "column": 3}], "side": null, "threshold": 0.52, "exceptions": []}}');
INSERT INTO "model_edits" VALUES(2,'concepts','C1','{"id": "C1", "description": "level whistle, 4.0 kHz, 300 ms", "label": null, "name": "", "note": "", "noise": false, "pinned": true, "edited": true, "shape": {"parts": [{"detector": "D2", "column": 3}], "side": null, "threshold": 0.5, "exceptions": [{"detector": "D2", "centre": "X465PgAAgD8AAIA/AACAPwAAgD8AAIA/vaB3P1gwlTvz9n8/IuJfP4QcCj/rEkM/VKwzP5xD3z5W7xc/4RlDP173Zj9p3n4/sMh/P3RVYz/qScI+AACAPwAAgD+qS249iATNPcQRZD8AAAAAAAAAAH5ypjtAq34/Js4MPj2sgT4=", "radius": 0.45330533385276794, "member": true}, {"detector": "D2", "centre": "X465PgAAgD8AAIA/AACAPwAAgD8AAIA/vaB3P1gwlTvz9n8/IuJfP4QcCj/rEkM/VKwzP5xD3z5W7xc/4RlDP173Zj9p3n4/sMh/P3RVYz/qScI+AACAPwAAgD+qS249iATNPcQRZD8AAAAAAAAAAH5ypjtAq34/Js4MPj2sgT4=", "radius": 2.0318422317504883, "member": false}]}}');
INSERT INTO "model_edits" VALUES(2,'rules','R4','{"id": "R4", "label": "Middle", "conditions": [{"concept": "C1", "present": true, "threshold": null, "count": 1, "then": null, "within_s": null}], "support": 12, "precision": 1.0, "enabled": true, "pinned": true, "edited": true}');
INSERT INTO "model_edits" VALUES(2,'labels','','[{"name": "Alone", "examples": 6, "altered": "edited"}, {"name": "High", "examples": 12, "altered": null}, {"name": "Low", "examples": 12, "altered": "edited"}, {"name": "Middle", "examples": 12, "altered": "edited"}]');
INSERT INTO "model_edits" VALUES(2,'concepts','C7','{"id": "C7", "description": "rising whistle, 2.9 to 7.1 kHz, 900 ms", "label": null, "name": "", "note": "", "noise": false, "pinned": true, "edited": true, "shape": {"parts": [{"detector": "D2", "centre": "X465PgAAgD8AAIA/AACAPwAAgD8AAIA/vaB3P1gwlTvz9n8/IuJfP4QcCj/rEkM/VKwzP5xD3z5W7xc/4RlDP173Zj9p3n4/sMh/P3RVYz/qScI+AACAPwAAgD+qS249iATNPcQRZD8AAAAAAAAAAH5ypjtAq34/Js4MPj2sgT4=", "radius": 2.5142428874969482}], "side": [{"detector": "D2", "centre": "rF6zPsp0fT801H4/AACAP/o7eT8AAIA/ln5/P444mTpk/X8/irZzP11Xxj54hkI/J+1qP6Zh3D4kqRY/9uFCP+/wZj+4n34/jP1/P+ZVfT+awZA9bu6rPmJCbj/qTag8YESgOtpRJD+s3qY89PAYPSm30DpOo38/sHShOw4sNj8=", "radius": 1.0}, {"detector": "D2", "centre": "X465PgAAgD8AAIA/AACAPwAAgD8AAIA/vaB3P1gwlTvz9n8/IuJfP4QcCj/rEkM/VKwzP5xD3z5W7xc/4RlDP173Zj9p3n4/sMh/P3RVYz/qScI+AACAPwAAgD+qS249iATNPcQRZD8AAAAAAAAAAH5ypjtAq34/Js4MPj2sgT4=", "radius": 1.0}], "threshold": 0.5, "exceptions": []}}');
INSERT INTO "model_edits" VALUES(2,'concepts','C8','{"id": "C8", "description": "rising whistle, 3.0 to 7.1 kHz, 900 ms", "label": null, "name": "", "note": "", "noise": false, "pinned": true, "edited": true, "shape": {"parts": [{"detector": "D2", "centre": "X465PgAAgD8AAIA/AACAPwAAgD8AAIA/vaB3P1gwlTvz9n8/IuJfP4QcCj/rEkM/VKwzP5xD3z5W7xc/4RlDP173Zj9p3n4/sMh/P3RVYz/qScI+AACAPwAAgD+qS249iATNPcQRZD8AAAAAAAAAAH5ypjtAq34/Js4MPj2sgT4=", "radius": 2.5142428874969482}], "side": [{"detector": "D2", "centre": "X465PgAAgD8AAIA/AACAPwAAgD8AAIA/vaB3P1gwlTvz9n8/IuJfP4QcCj/rEkM/VKwzP5xD3z5W7xc/4RlDP173Zj9p3n4/sMh/P3RVYz/qScI+AACAPwAAgD+qS249iATNPcQRZD8AAAAAAAAAAH5ypjtAq34/Js4MPj2sgT4=", "radius": 1.0}, {"detector": "D2", "centre": "rF6zPsp0fT801H4/AACAP/o7eT8AAIA/ln5/P444mTpk/X8/irZzP11Xxj54hkI/J+1qP6Zh3D4kqRY/9uFCP+/wZj+4n34/jP1/P+ZVfT+awZA9bu6rPmJCbj/qTag8YESgOtpRJD+s3qY89PAYPSm30DpOo38/sHShOw4sNj8=", "radius": 1.0}], "threshold": 0.5, "exceptions": []}}');
CREATE TABLE models (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        created TEXT NOT NULL,
        data_digest TEXT NOT NULL
    , author TEXT NOT NULL DEFAULT '', summary TEXT NOT NULL DEFAULT 'Learnt') STRICT;
INSERT INTO "models" VALUES(1,'2026-12-25T17:06:35+00:00','f05316eb0898d45f41283ddd','test','Learnt 4 rules for 4 labels from 4 concepts in 24 recordings');
INSERT INTO "models" VALUES(2,'2026-12-25T17:06:35+00:00','f05316eb0898d45f41283ddd','test','Learnt 4 rules for 4 labels from 6 concepts in 24 recordings');
CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
INSERT INTO "settings" VALUES('columns','{}');
INSERT INTO "settings" VALUES('audio_folder','{"relative": "../audio", "absolute": "/media/survey/audio"}');
INSERT INTO "settings" VALUES('model','2');
CREATE TABLE source_labels (
        source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
        label INTEGER NOT NULL REFERENCES labels ON DELETE CASCADE, state INTEGER NOT NULL DEFAULT 1,
        PRIMARY KEY (source, label)
    ) STRICT;
INSERT INTO "source_labels" VALUES(2,1,1);
INSERT INTO "source_labels" VALUES(3,2,1);
INSERT INTO "source_labels" VALUES(4,1,1);
INSERT INTO "source_labels" VALUES(4,2,1);
INSERT INTO "source_labels" VALUES(5,3,1);
INSERT INTO "source_labels" VALUES(5,4,1);
INSERT INTO "source_labels" VALUES(6,1,1);
INSERT INTO "source_labels" VALUES(6,3,1);
INSERT INTO "source_labels" VALUES(7,2,1);
INSERT INTO "source_labels" VALUES(7,3,1);
INSERT INTO "source_labels" VALUES(7,4,1);
INSERT INTO "source_labels" VALUES(8,1,1);
INSERT INTO "source_labels" VALUES(8,2,1);
INSERT INTO "source_labels" VALUES(8,3,1);
INSERT INTO "source_labels" VALUES(10,1,1);
INSERT INTO "source_labels" VALUES(11,2,1);
INSERT INTO "source_labels" VALUES(12,1,1);
INSERT INTO "source_labels" VALUES(12,2,1);
INSERT INTO "source_labels" VALUES(13,3,1);
INSERT INTO "source_labels" VALUES(13,4,1);
INSERT INTO "source_labels" VALUES(14,1,1);
INSERT INTO "source_labels" VALUES(14,3,1);
INSERT INTO "source_labels" VALUES(15,2,1);
INSERT INTO "source_labels" VALUES(15,3,1);
INSERT INTO "source_labels" VALUES(15,4,1);
INSERT INTO "source_labels" VALUES(16,1,1);
INSERT INTO "source_labels" VALUES(16,2,1);
INSERT INTO "source_labels" VALUES(16,3,1);
INSERT INTO "source_labels" VALUES(18,1,1);
INSERT INTO "source_labels" VALUES(19,2,1);
INSERT INTO "source_labels" VALUES(20,1,1);
INSERT INTO "source_labels" VALUES(20,2,1);
INSERT INTO "source_labels" VALUES(21,3,1);
INSERT INTO "source_labels" VALUES(21,4,1);
INSERT INTO "source_labels" VALUES(22,1,1);
INSERT INTO "source_labels" VALUES(22,3,1);
INSERT INTO "source_labels" VALUES(23,2,1);
INSERT INTO "source_labels" VALUES(23,3,1);
INSERT INTO "source_labels" VALUES(23,4,1);
INSERT INTO "source_labels" VALUES(24,1,1);
INSERT INTO "source_labels" VALUES(24,2,1);
INSERT INTO "source_labels" VALUES(24,3,1);
INSERT INTO "source_labels" VALUES(3,3,-1);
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
CREATE INDEX annotations_by_source ON annotations (source);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('models',2);
INSERT INTO "sqlite_sequence" VALUES('history',12);
INSERT INTO "sqlite_sequence" VALUES('annotations',2);
COMMIT;
PRAGMA application_id = 1161908813;
PRAGMA user_version = 2;
