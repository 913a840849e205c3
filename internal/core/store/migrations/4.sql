-- Format 4 groups wrong programs by their behaviour. Its JSON columns may hold fields that format 3 would drop: a
-- problem's input format and named mistakes, an explanation's line, difference and behaviour, and a message's quoted
-- messages. All of those are optional, so the values of format 3 keep their meaning unchanged.

ALTER TABLE gradings ADD COLUMN fingerprint TEXT NOT NULL DEFAULT '';
