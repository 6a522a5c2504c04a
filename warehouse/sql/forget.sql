-- The statements that take mail out.

-- name: drop uncited
DELETE FROM hearsay_tables.cited WHERE link NOT IN (SELECT link FROM hearsay_tables.citations);

-- name: possible copies
-- Groups of unsettled mail. One that has no Message-ID, or is cut before it, is known by the rest of its head.
WITH heads AS MATERIALIZED (
    SELECT mail, id, sent_at, address, subject FROM hearsay_tables.mails SEMI JOIN hearsay_tables.unsettled USING (mail)
    ANTI JOIN hearsay_tables.commits USING (mail)
), groups AS (
    SELECT list(mail ORDER BY mail) AS mails FROM heads SEMI JOIN (SELECT id FROM heads GROUP BY id HAVING count(*) > 1) USING (id) GROUP BY id
    UNION SELECT list(mail ORDER BY mail) FROM heads SEMI JOIN (
        SELECT sent_at, address FROM heads GROUP BY ALL HAVING min(id) <> max(id)
    ) USING (sent_at, address) GROUP BY sent_at, address, subject HAVING min(id) <> max(id)
)
SELECT mail, mail = mails[1] FROM (SELECT unnest(mails) AS mail, mails FROM groups) ORDER BY mails, mail;

-- name: hand on postings
INSERT INTO hearsay_tables.postings
SELECT whole, list FROM (SELECT unnest($1::UBIGINT[]) AS mail, unnest($2::UBIGINT[]) AS whole) JOIN hearsay_tables.postings USING (mail)
EXCEPT SELECT mail, list FROM hearsay_tables.postings WHERE mail IN (SELECT unnest($2::UBIGINT[]));

-- name: hand on origins
INSERT INTO hearsay_tables.origins
SELECT whole, file, true FROM (SELECT unnest($1::UBIGINT[]) AS mail, unnest($2::UBIGINT[]) AS whole) JOIN hearsay_tables.origins USING (mail)
EXCEPT FROM hearsay_tables.origins WHERE mail IN (SELECT unnest($2::UBIGINT[]));

-- name: drop repeated origins
DELETE FROM hearsay_tables.origins WHERE rowid IN (
    SELECT rowid FROM hearsay_tables.origins WHERE mail IN (SELECT unnest($1::UBIGINT[]))
    QUALIFY row_number() OVER (PARTITION BY mail, file, cut ORDER BY rowid) > 1
);

-- name: inputs at
-- Those that have one of the names $1, or start with one of $2, and whether each is untraced.
SELECT file, file IN (FROM hearsay_tables.untraced) FROM (
    SELECT file FROM hearsay_tables.origins UNION SELECT path FROM hearsay_tables.files
    UNION SELECT file FROM hearsay_tables.problems UNION FROM hearsay_tables.untraced
    UNION SELECT source FROM hearsay_tables.followed UNION SELECT source FROM hearsay_tables.months
) WHERE list_contains($1::VARCHAR[], file) OR len(list_filter($2::VARCHAR[], lambda folder: starts_with(file, folder))) > 0 ORDER BY file;

-- name: mails only from
-- Each mail of some inputs, and whether no other had it whole. The mails $2 were found in an untraced one of the inputs $1.
WITH marked AS (
    SELECT mail, file IN (SELECT unnest($1::VARCHAR[])) OR file = '' AND mail IN (SELECT unnest($2::UBIGINT[])) AS named
    FROM hearsay_tables.origins WHERE NOT cut
)
SELECT mail, bool_and(named) FROM marked GROUP BY mail HAVING bool_or(named);

-- name: drop origins
DELETE FROM hearsay_tables.origins
WHERE file IN (SELECT unnest($1::VARCHAR[])) OR file = '' AND mail IN (SELECT unnest($2::UBIGINT[]));

-- name: drop untraced
DELETE FROM hearsay_tables.untraced WHERE file IN (SELECT unnest($1::VARCHAR[]));

-- name: origins of
-- With every untraced input, if one of those had any of the mails.
WITH had AS (SELECT DISTINCT file FROM hearsay_tables.origins WHERE mail IN (SELECT unnest($1::UBIGINT[])))
FROM had UNION SELECT file FROM hearsay_tables.untraced WHERE '' IN (FROM had);

-- name: names of
SELECT message_id FROM hearsay_tables.named WHERE mail IN (SELECT unnest($1::UBIGINT[]));

-- name: drop problems of
-- A problem names its mail by the Message-ID, which another may have too.
DELETE FROM hearsay_tables.problems WHERE id IN (SELECT id FROM hearsay_tables.mails WHERE mail IN (SELECT unnest($1::UBIGINT[])))
AND id NOT IN (SELECT id FROM hearsay_tables.mails WHERE mail NOT IN (SELECT unnest($1::UBIGINT[])));

-- name: replays named
SELECT id FROM hearsay_tables.replays WHERE message_id IN (SELECT unnest($1::VARCHAR[]));

-- name: corrections only of
SELECT correction FROM hearsay_tables.read_with GROUP BY correction HAVING bool_and(mail IN (SELECT unnest($1::UBIGINT[])));

-- name: delete corrections named
DELETE FROM hearsay_tables.corrections WHERE message_id IN (SELECT unnest($1::VARCHAR[]));
