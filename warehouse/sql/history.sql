-- The statements about reverts, rewritten history and the ids that an export keeps.
-- The table reverts has a row with an empty hash for each commit that speaks of a revert, and one for each commit that it undoes.

-- name: commits that may revert
-- None, unless a commit came or a message went.
SELECT DISTINCT mail FROM hearsay_tables.reverts
WHERE EXISTS (FROM hearsay_tables.unsettled SEMI JOIN hearsay_tables.commits USING (mail))
   OR EXISTS (FROM hearsay_tables.unsettled ANTI JOIN hearsay_tables.mails USING (mail));

-- name: titles of commits
SELECT mail, hash, coalesce(subject, ''), committed_at FROM hearsay_tables.commits JOIN hearsay_tables.mails USING (mail);

-- name: drop reverts
DELETE FROM hearsay_tables.reverts;

-- name: reverted by
SELECT coalesce(min(reverted_by), '') FROM hearsay_tables.reverted WHERE hash = $1;

-- name: message ids
SELECT id FROM (
    SELECT id FROM hearsay_tables.mails UNION ALL SELECT message_id FROM hearsay_tables.aliases
    UNION ALL SELECT id FROM hearsay_tables.citations UNION ALL SELECT message_id FROM hearsay_tables.corrections
    UNION ALL SELECT message_id FROM hearsay_tables.replays WHERE message_id IS NOT NULL
) ids ANTI JOIN (SELECT DISTINCT lower(address) AS address FROM hearsay_tables.mails) senders ON lower(id) = address;

-- name: lineage
SELECT mail, hash, coalesce(parent, ''), repository = $1 FROM hearsay_tables.commits;

-- name: other histories
SELECT path, stamp FROM hearsay_tables.files WHERE starts_with(path, $1) AND path <> $2;

-- name: set mark
INSERT INTO hearsay_tables.files (path, stamp) VALUES ($1, $2);
