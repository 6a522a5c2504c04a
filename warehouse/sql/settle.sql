-- The statements of settle.go, in the order that they run.

-- name: is settled
SELECT NOT EXISTS (FROM hearsay_tables.unsettled);

-- name: unsettle families
-- Those that an unsettled mail was in, or shares a link with.
INSERT INTO hearsay_tables.unsettled
WITH links AS NOT MATERIALIZED (SELECT mail, unnest(links) AS link FROM hearsay_tables.identities),
new_links AS (SELECT unnest(links) AS link FROM hearsay_tables.identities SEMI JOIN hearsay_tables.unsettled USING (mail)),
touched AS (SELECT mail FROM links SEMI JOIN new_links USING (link) UNION ALL FROM hearsay_tables.unsettled)
SELECT mail FROM hearsay_tables.threads
WHERE family IN (SELECT family FROM hearsay_tables.threads SEMI JOIN touched USING (mail));

-- name: few unsettled mails
SELECT mail FROM hearsay_tables.unsettled LIMIT $1;

-- name: threading facts of
SELECT mail, id, refs, coalesce(subject, ''), sent_at FROM hearsay_tables.mails WHERE list_contains($1::UBIGINT[], mail)
ORDER BY sent_at NULLS LAST, id, mail;

-- name: threading facts
SELECT mail, id, refs, coalesce(subject, ''), sent_at FROM hearsay_tables.mails SEMI JOIN hearsay_tables.unsettled USING (mail)
ORDER BY sent_at NULLS LAST, id, mail;

-- name: start placing
-- The later statements look only at the mail in this table.
CREATE OR REPLACE TEMP TABLE placed (
    mail UBIGINT, message_id VARCHAR, thread_id VARCHAR, parent UBIGINT, family UBIGINT,
    age INTEGER, aliased BOOLEAN, clashes BOOLEAN
);

-- name: mails to check again
-- One that has an alias is always among them, since it may have just replaced a copy of itself.
SELECT mail FROM placed SEMI JOIN hearsay_tables.claims USING (mail)
WHERE aliased OR mail IN (SELECT mail FROM hearsay_tables.aliases);

-- name: corrected mails
-- Those that have a correction or a model's reading, or had one.
SELECT mail FROM placed WHERE mail IN (
    SELECT mail FROM hearsay_tables.read_with UNION ALL SELECT mail FROM hearsay_tables.corrected
    UNION ALL SELECT mail FROM hearsay_tables.answered UNION ALL SELECT mail FROM hearsay_tables.readers
);

-- name: store places
DELETE FROM hearsay_tables.threads WHERE mail IN (FROM hearsay_tables.unsettled);
DELETE FROM hearsay_tables.aliases WHERE mail IN (FROM hearsay_tables.unsettled);
DELETE FROM hearsay_tables.echoes WHERE mail IN (FROM hearsay_tables.unsettled);
DELETE FROM hearsay_tables.inherited WHERE mail IN (FROM hearsay_tables.unsettled);
INSERT INTO hearsay_tables.threads SELECT mail, message_id, thread_id, parent, family FROM placed;
INSERT INTO hearsay_tables.aliases SELECT mail, message_id FROM placed WHERE aliased;

-- name: has citations
SELECT EXISTS (FROM hearsay_tables.citations), EXISTS (FROM hearsay_tables.citations SEMI JOIN placed USING (mail));

-- name: link new mail
-- The first link is the mail's own id, which one with an alias has given up.
DELETE FROM hearsay_tables.cited WHERE mail IN (FROM hearsay_tables.unsettled);
INSERT INTO hearsay_tables.cited SELECT DISTINCT mail, link, thread_id FROM (
    SELECT mail, thread_id, unnest(links[1 + aliased::INTEGER:]) AS link FROM hearsay_tables.identities JOIN placed USING (mail)
) SEMI JOIN hearsay_tables.citations USING (link);

-- name: link new commits
INSERT INTO hearsay_tables.cited SELECT DISTINCT mail, link, thread_id FROM (
    SELECT mail, unnest(links[1 + (mail IN (SELECT mail FROM hearsay_tables.aliases))::INTEGER:]) AS link FROM hearsay_tables.identities
) SEMI JOIN (FROM hearsay_tables.citations SEMI JOIN placed USING (mail)) USING (link)
ANTI JOIN hearsay_tables.cited USING (mail, link) JOIN hearsay_tables.threads USING (mail);

-- name: mark echoes
-- A quoted row is an echo if another mail of its thread has the original, or an earlier quote of it.
-- Only the first two mails with a key need be compared with: one of them is not the row's own.
INSERT INTO hearsay_tables.echoes
WITH derived AS (
    -- Equal numbers may be a coincidence, but a quote may also have lost its unit.
    SELECT 'results' AS source, mail, n, print, quoted, kind, unit IS NULL AS bare FROM hearsay_tables.results
    UNION ALL SELECT 'comparisons', mail, n, print, quoted, '', false FROM hearsay_tables.comparisons
    UNION ALL SELECT 'claims', mail, n, print, quoted, trim(text, '.'), false FROM hearsay_tables.claims
    UNION ALL SELECT 'findings', mail, n, print, quoted, '', false FROM hearsay_tables.findings
    UNION ALL SELECT 'settings', mail, n, print, quoted, '', false FROM hearsay_tables.settings
    UNION ALL SELECT 'environments', mail, n, print, quoted, '', false FROM hearsay_tables.environments
    UNION ALL SELECT source, mail, -1, print, quoted, kind, bare FROM hearsay_tables.superseded
), turns AS MATERIALIZED (
    SELECT source, thread_id, print, kind, bare, mail, n, quoted, (quoted::BIGINT << 32) + age AS turn
    FROM derived JOIN placed USING (mail)
), firsts AS MATERIALIZED (
    SELECT source, thread_id, print, kind, bare, mail, min(turn) AS turn FROM turns
    GROUP BY source, thread_id, print, kind, bare, mail
    QUALIFY row_number() OVER (PARTITION BY source, thread_id, print, kind, bare ORDER BY min(turn)) <= 2
), quotes AS MATERIALIZED (
    SELECT a.source, a.thread_id, a.print, a.kind, a.bare, a.mail, a.n, a.turn,
        bool_or(b.turn < a.turn AND b.mail <> a.mail) AS exact
    FROM turns a JOIN firsts b USING (source, thread_id, print, kind) WHERE a.quoted GROUP BY ALL
)
SELECT source, mail, n FROM quotes WHERE exact
UNION ALL
-- A quote may also be a piece of a claim's sentence.
SELECT source, mail, n FROM (FROM quotes WHERE NOT exact) a SEMI JOIN firsts b
ON b.source = a.source AND b.thread_id = a.thread_id AND b.print = a.print AND b.turn < a.turn AND b.mail <> a.mail
    AND (a.bare OR b.bare OR a.source = 'claims' AND (contains(a.kind, b.kind) OR contains(b.kind, a.kind)));

-- name: drop thread verdicts
DELETE FROM hearsay_tables.thread_verdicts WHERE mail IN (FROM hearsay_tables.unsettled);

-- name: lenders of figures
-- For each reply, the mails that may have the figures of its claims, in the order to try them.
WITH RECURSIVE claimants AS MATERIALIZED (
    SELECT mail, parent,
        bool_or(verdict = 'unverifiable') AND mail NOT IN (SELECT mail FROM hearsay_tables.comparisons) AS bare
    FROM hearsay_tables.claims JOIN placed USING (mail) WHERE NOT quoted AND parent IS NOT NULL GROUP BY mail, parent
), links AS MATERIALIZED (
    -- A reply to a mail that shares its id may be to the other one.
    SELECT mail, parent, message_id, mail IN (SELECT mail FROM hearsay_tables.corrected) AS corrected FROM placed
    WHERE NOT clashes AND thread_id IN (SELECT thread_id FROM placed SEMI JOIN claimants USING (mail))
), ancestors AS (
    SELECT c.mail, c.bare, l.mail AS lender, l.parent, l.message_id, l.corrected, 1 AS steps FROM claimants c JOIN links l ON l.mail = c.parent
    WHERE c.bare OR EXISTS (FROM hearsay_tables.corrected)
    UNION ALL
    SELECT a.mail, a.bare, l.mail, l.parent, l.message_id, l.corrected, a.steps + 1 FROM ancestors a JOIN links l ON l.mail = a.parent
    WHERE a.steps < 50
)
SELECT mail, lender, message_id, if_named FROM (
    -- With more of them to choose from, an amount would match by chance.
    SELECT mail, lender, message_id, false AS if_named, steps FROM ancestors
    WHERE bare AND lender IN (SELECT mail FROM hearsay_tables.comparisons WHERE NOT quoted)
    QUALIFY row_number() OVER (PARTITION BY mail ORDER BY steps) <= 3
    UNION ALL
    SELECT mail, lender, message_id, false, steps FROM ancestors
    WHERE NOT bare AND corrected AND mail IN (SELECT mail FROM hearsay_tables.results WHERE quoted)
    UNION ALL
    SELECT a.mail, b.mail, b.message_id, true, 0 FROM placed a JOIN placed b USING (thread_id)
    WHERE a.mail IN (SELECT mail FROM hearsay_tables.corrected) AND a.mail <> b.mail
) ORDER BY mail, steps, lender;

-- name: some heir
SELECT mail FROM (SELECT mail, unsaid FROM hearsay_tables.results UNION ALL SELECT mail, unsaid FROM hearsay_tables.comparisons)
SEMI JOIN placed USING (mail) WHERE unsaid > 0 LIMIT 1;

-- name: threads of heirs
-- Each of their mails, and whether it leaves conditions or its patch's version unsaid.
WITH conditions AS (SELECT DISTINCT mail FROM hearsay_tables.results SEMI JOIN placed USING (mail) WHERE unsaid > 0),
versions AS (SELECT DISTINCT mail FROM hearsay_tables.comparisons SEMI JOIN placed USING (mail) WHERE unsaid & 8 > 0)
SELECT thread_id, mail, coalesce(parent, 0::UBIGINT), m.rowid, message_id, coalesce(author, ''), coalesce(subject, ''),
    mail IN (FROM conditions), mail IN (FROM versions)
FROM placed JOIN hearsay_tables.mails m USING (mail)
WHERE thread_id IN (SELECT thread_id FROM placed WHERE mail IN (FROM conditions UNION ALL FROM versions)) ORDER BY age;

-- name: texts of relatives
-- Their bodies, and the names of their attachments.
SELECT mail, body, NULL FROM hearsay_tables.mails WHERE rowid BETWEEN $1 AND $2 AND list_contains($3::UBIGINT[], mail)
UNION ALL SELECT mail, NULL, name FROM hearsay_tables.attachments WHERE mail IN (SELECT unnest($3::UBIGINT[]));

-- name: drop plans
DELETE FROM hearsay_tables.plans WHERE mail IN (FROM hearsay_tables.unsettled);

-- name: claims to plan
-- Every mail of a thread that has such a claim, with its claims if it has any. Each claim costs a parse of its mail.
WITH wanted AS MATERIALIZED (
    SELECT thread_id, c.mail, c.n, c.id, v.parent FROM hearsay_tables.claims c JOIN placed t USING (mail)
    LEFT JOIN hearsay_tables.thread_verdicts v ON v.mail = c.mail AND v.n = c.n AND v.verdict IS NOT NULL
    ANTI JOIN hearsay_tables.echoes e ON e.kind = 'claims' AND e.mail = c.mail AND e.n = c.n
    WHERE c.n < 50 AND coalesce(v.parent, c.mail) IN (FROM hearsay_tables.workloads)
)
SELECT t.thread_id, t.mail, coalesce(w.n, 0), coalesce(w.id, ''), coalesce(w.parent, 0::UBIGINT)
FROM placed t LEFT JOIN wanted w USING (mail) WHERE t.thread_id IN (SELECT thread_id FROM wanted) ORDER BY ALL;

-- name: finish placing
UPDATE hearsay_tables.thread_verdicts v SET parent_id = t.message_id
FROM placed t WHERE t.mail = v.parent AND v.parent_id IS DISTINCT FROM t.message_id;
DROP TABLE placed;
-- Replaced, since deleted rows would keep their room.
CREATE OR REPLACE TABLE hearsay_tables.unsettled (mail UBIGINT NOT NULL);
