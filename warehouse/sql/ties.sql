-- The statements of ties.go, corrections.go and replays.go. {suffix} matches what an alias adds to a Message-ID.

-- name: tied ids
SELECT regexp_replace(message_id, {suffix}, '') FROM hearsay_tables.corrections UNION SELECT id FROM hearsay_tables.readings
UNION SELECT regexp_replace(message_id, {suffix}, '') FROM hearsay_tables.replays WHERE message_id IS NOT NULL;

-- name: placed ids among
SELECT DISTINCT regexp_replace(message_id, {suffix}, '') AS id FROM placed WHERE id IN (SELECT unnest($1::VARCHAR[]));

-- name: namesakes
SELECT mail FROM hearsay_tables.mails WHERE regexp_replace(id, {suffix}, '') IN (SELECT unnest($1::VARCHAR[]));

-- name: unsettle
INSERT INTO hearsay_tables.unsettled SELECT unnest($1::UBIGINT[]);

-- name: list corrections
SELECT message_id, c.text, coalesce(t.made_on, ''), coalesce(c.note, ''), c.stored_at, status, coalesce(problem, '')
FROM corrections c JOIN hearsay_tables.corrections t USING (message_id) ORDER BY message_id;

-- name: corrections under
SELECT message_id, stored_at, coalesce(note, ''), text, coalesce(made_on, '') FROM hearsay_tables.corrections
WHERE regexp_replace(message_id, {suffix}, '') IN (SELECT unnest($1::VARCHAR[])) ORDER BY stored_at DESC, text, made_on;

-- name: delete corrections under
DELETE FROM hearsay_tables.corrections WHERE regexp_replace(message_id, {suffix}, '') IN (SELECT unnest($1::VARCHAR[]));

-- name: corrections of
SELECT mail, text, coalesce(made_on, '') FROM hearsay_tables.read_with JOIN hearsay_tables.corrections ON message_id = correction
WHERE mail IN (SELECT unnest($1::UBIGINT[]));

-- name: replays under
SELECT id, message_id, coalesce(claim_id, ''), coalesce(made_on, ''),
    coalesce(report ->> '$.plan.message_id', ''), coalesce(report ->> '$.plan.claim_id', ''), coalesce(report ->> '$.plan.subject', '')
FROM hearsay_tables.replays LEFT JOIN hearsay_tables.replay_ties ON replay = id
WHERE regexp_replace(message_id, {suffix}, '') IN (SELECT unnest($1::VARCHAR[]));

-- name: move replay
UPDATE hearsay_tables.replays SET message_id = $2, claim_id = nullif($3, '') WHERE id = $1;

-- name: tie replay
INSERT INTO hearsay_tables.replay_ties VALUES ($1, $2);

-- name: untie replay
DELETE FROM hearsay_tables.replay_ties WHERE replay = $1;
