-- The public views. They are made anew whenever this file changes, so a change here needs no migration.
-- Names and columns are promised for good: add, but never rename or remove.
-- The comment above a view and the one after each column are its documentation.

CREATE OR REPLACE VIEW hearsay_tables.named AS SELECT m.*, coalesce(a.message_id, m.id) AS message_id
FROM hearsay_tables.mails m LEFT JOIN hearsay_tables.aliases a USING (mail);

CREATE OR REPLACE VIEW hearsay_tables.cited_threads AS SELECT DISTINCT c.mail, t.thread_id
FROM hearsay_tables.citations c JOIN hearsay_tables.cited t USING (link);

CREATE OR REPLACE VIEW hearsay_tables.reverted AS SELECT c.mail, c.hash, first(later.hash ORDER BY later.committed_at, later.hash) AS reverted_by
FROM hearsay_tables.commits c JOIN hearsay_tables.reverts r ON left(r.hash, 7) = left(c.hash, 7) AND starts_with(c.hash, r.hash)
JOIN hearsay_tables.commits later ON later.mail = r.mail GROUP BY ALL;

-- The commits that a thread led to. A revert cites the thread too, but holds none of its work.
CREATE OR REPLACE VIEW hearsay_tables.landed AS SELECT thread_id, hash, committed_at
FROM hearsay_tables.cited_threads JOIN hearsay_tables.commits USING (mail)
LEFT JOIN (
    SELECT mail, true AS undoes FROM hearsay_tables.mails SEMI JOIN hearsay_tables.reverts USING (mail) WHERE subject ILIKE 'revert%'
) USING (mail)
QUALIFY undoes IS NULL OR bool_and(undoes IS NOT NULL) OVER (PARTITION BY thread_id ORDER BY committed_at);

-- For each mail with claims: the commit that it is, or the next that cites its thread, or else the last that did.
CREATE OR REPLACE VIEW hearsay_tables.fates AS
SELECT t.mail, first(c.hash ORDER BY c.committed_at < m.sent_at, abs(epoch(c.committed_at) - epoch(m.sent_at)), c.hash) AS commit
FROM hearsay_tables.threads t SEMI JOIN hearsay_tables.claims USING (mail) JOIN hearsay_tables.mails m USING (mail)
JOIN hearsay_tables.landed c USING (thread_id) GROUP BY t.mail
UNION ALL SELECT mail, hash FROM hearsay_tables.commits SEMI JOIN hearsay_tables.claims USING (mail);

-- Rows with what they inherit. The bits of "unsaid" are named in rows.go.
CREATE OR REPLACE VIEW hearsay_tables.results_in_context AS SELECT r.* REPLACE (
    if(unsaid & 1 > 0, i.pg_version, r.pg_version) AS pg_version,
    if(unsaid & 2 > 0, i.cores, r.cores) AS cores, if(unsaid & 2 > 0, i.memory_gb, r.memory_gb) AS memory_gb,
    if(unsaid & 4 > 0, i.workload, r.workload) AS workload
), m.message_id, m.sent_at, m.author AS sender,
    CASE WHEN unsaid & 1 > 0 THEN version_id WHEN r.pg_version IS NOT NULL THEN message_id END AS version_id,
    CASE WHEN unsaid & 2 > 0 THEN machine_id WHEN coalesce(r.cores, r.memory_gb) IS NOT NULL THEN message_id END AS machine_id,
    CASE WHEN unsaid & 4 > 0 THEN workload_id WHEN r.workload IS NOT NULL THEN message_id END AS workload_id
FROM hearsay_tables.results r JOIN hearsay_tables.named m USING (mail) LEFT JOIN hearsay_tables.inherited i USING (mail);

CREATE OR REPLACE VIEW hearsay_tables.comparisons_in_context AS SELECT r.* REPLACE (
    if(unsaid & 1 > 0, i.pg_version, r.pg_version) AS pg_version,
    if(unsaid & 2 > 0, i.cores, r.cores) AS cores, if(unsaid & 2 > 0, i.memory_gb, r.memory_gb) AS memory_gb,
    if(unsaid & 4 > 0, i.workload, r.workload) AS workload, if(unsaid & 8 > 0, i.patch_version, r.patch_version) AS patch_version
), m.message_id, m.sent_at, m.author AS sender,
    CASE WHEN unsaid & 1 > 0 THEN version_id WHEN r.pg_version IS NOT NULL THEN message_id END AS version_id,
    CASE WHEN unsaid & 2 > 0 THEN machine_id WHEN coalesce(r.cores, r.memory_gb) IS NOT NULL THEN message_id END AS machine_id,
    CASE WHEN unsaid & 4 > 0 THEN workload_id WHEN r.workload IS NOT NULL THEN message_id END AS workload_id,
    CASE WHEN unsaid & 8 > 0 THEN patch_id WHEN r.patch_version IS NOT NULL THEN message_id END AS patch_id
FROM hearsay_tables.comparisons r JOIN hearsay_tables.named m USING (mail) LEFT JOIN hearsay_tables.inherited i USING (mail);

-- A model's reading, with the mail that it serves best.
CREATE OR REPLACE VIEW hearsay_tables.readings_in_use AS SELECT r.*, coalesce(t.message_id, r.id) AS message_id, a.misfit AS problem,
    CASE WHEN a.mail IS NULL THEN 'waiting' WHEN a.misfit IS NOT NULL THEN 'no_longer_fits' WHEN b.on_model THEN 'applied' ELSE 'overruled' END AS status
FROM hearsay_tables.readings r LEFT JOIN hearsay_tables.answered a USING (made_on)
LEFT JOIN hearsay_tables.threads t USING (mail) LEFT JOIN hearsay_tables.readers b USING (mail)
QUALIFY row_number() OVER (PARTITION BY r.id, made_on ORDER BY a.misfit NULLS FIRST, t.message_id) = 1;

-- A mail, or a commit's message. A mail that was posted to several lists is here once.
CREATE OR REPLACE VIEW messages AS SELECT
    m.message_id, -- its Message-ID, or one made from its text; with a suffix if an older, different mail has it too
    coalesce(t.thread_id, m.id) AS thread_id, -- the id of its thread's first mail; for a commit, its own
    p.message_id AS parent_id, -- the nearest mail in the warehouse that it answers
    m.list, -- the mailing list; postings has all of them
    m.author, -- the sender's name
    m.sent_at, -- when it was sent, in UTC
    m.subject, -- its subject
    m.body, -- its text
    m.url, -- where to read it in a public archive
    coalesce(b.read_by, 'parser') AS read_by -- whose reading its rows come from: parser, model, or person if it is corrected
FROM hearsay_tables.named m LEFT JOIN hearsay_tables.readers b USING (mail)
LEFT JOIN hearsay_tables.threads t USING (mail) LEFT JOIN hearsay_tables.threads p ON p.mail = t.parent;

-- A list that a mail was posted to.
CREATE OR REPLACE VIEW postings AS SELECT DISTINCT
    m.message_id, -- the mail
    p.list -- the list
FROM hearsay_tables.postings p JOIN hearsay_tables.named m USING (mail);

-- A file sent with a mail.
CREATE OR REPLACE VIEW attachments AS SELECT
    m.message_id, -- the mail
    a.part, -- its number in the mail, from 1
    a.name, -- the file's name
    a.type, -- its MIME type
    a.size, -- its size in bytes
    a.text -- its content, if that is text or compressed text
FROM hearsay_tables.attachments a JOIN hearsay_tables.named m USING (mail);

-- A measured number. One that replies quote is here once.
CREATE OR REPLACE VIEW results AS SELECT
    r.message_id, -- the mail
    r.sent_at, -- when the mail was sent
    CASE WHEN r.quoted THEN r.author ELSE r.sender END AS author, -- who measured it
    printf('%016x-%d', r.mail, r.run) AS run_id, -- the execution that it is from
    r.tool, -- such as pgbench or sysbench
    r.workload, -- such as tpcb-like, select-only, oltp_read_only, tpc-c, sql-copy or a script's name
    r.label, -- the other labels that tell it from the mail's other results
    r.variant, -- the thing compared, as the mail names it
    r.role, -- baseline or candidate
    r.query_mode, -- simple, extended or prepared
    r.clients, -- connections; threads for sysbench
    r.threads, -- the driver's threads
    r.scale, -- the scale factor
    r.duration_s, -- the length of the run in seconds
    r.metric, -- what was measured
    r.kind, -- throughput, time or other
    r.value, -- the number as written
    r.unit, -- the unit as written
    r.value * r.common AS common_value, -- the number in common_unit
    CASE WHEN r.common IS NULL THEN NULL WHEN r.kind = 'time' THEN 's' WHEN regexp_matches(r.unit, '(B|bit)/s$') THEN 'B/s' ELSE '1/s' END AS common_unit, -- s, 1/s or B/s
    r.headline, -- whether it is its run's main figure
    r.quoted, -- whether it is known only from a quote
    r.excerpt, -- the line it stands on
    r.part, -- 0 for the body, or the attachment's number
    r.span_start, -- its first byte in that text
    r.span_end, -- the byte after its last
    r.basis, -- why it counts as a result: tool, compared or reported; corrected if a correction adds it
    r.pg_version, -- PostgreSQL's version as stated, such as 9.6.3, 16 or 18devel
    TRY_CAST(regexp_extract(r.pg_version, '^(\d\.\d|\d+)') AS DOUBLE) AS pg_major, -- its major version, as a number: 9.6 or 16
    r.cores, -- the machine's cores or virtual CPUs
    r.memory_gb, -- its memory in GB
    r.version_id AS version_message_id, -- the mail that states pg_version: this one, or an earlier one of its author's
    r.machine_id AS machine_message_id, -- the same for cores and memory_gb
    r.workload_id AS workload_message_id, -- the same for workload
    r.corrected, -- whether a correction changed or added it
    coalesce(b.read_by, 'parser') AS read_by, -- as in messages
    r.confidence -- how sure the parser is that it is a result, from 0 to 1; null if it did not weigh that
FROM hearsay_tables.results_in_context r LEFT JOIN hearsay_tables.readers b USING (mail)
ANTI JOIN hearsay_tables.echoes e ON e.kind = 'results' AND e.mail = r.mail AND e.n = r.n;

-- Two variants' results under one configuration.
CREATE OR REPLACE VIEW comparisons AS SELECT
    c.message_id, -- the mail
    c.sent_at, -- when the mail was sent
    c.baseline, -- the variant compared against
    c.candidate, -- the other variant
    c.tool, -- as in results
    c.workload, -- as in results
    c.label, -- as in results
    c.metric, -- what was measured
    c.kind, -- throughput, time or other
    c.unit, -- the baseline's unit
    c.clients, -- connections
    c.scale, -- the scale factor
    c.baseline_value, -- the median of the baseline's runs, or the aggregate that the author names
    c.candidate_value, -- the same for the candidate
    c.baseline_runs, -- how many figures the baseline has
    c.candidate_runs, -- how many figures the candidate has
    c.ratio, -- candidate over baseline
    c.speedup, -- above 1 is better, for times too
    c.ci_low, -- the low end of the ratio's 95% interval
    c.ci_high, -- the high end
    c.evidence, -- significant, suggestive, within_noise or single_run
    c.quoted, -- whether it is known only from a quote
    c.pg_version, -- as in results, if both sides have the same
    TRY_CAST(regexp_extract(c.pg_version, '^(\d\.\d|\d+)') AS DOUBLE) AS pg_major, -- as in results
    c.cores, -- as in results, if both sides have the same
    c.memory_gb, -- the same
    c.patch_version, -- the number of the candidate's patch: 4 for V4
    c.version_id AS version_message_id, -- as in results
    c.machine_id AS machine_message_id, -- as in results
    c.workload_id AS workload_message_id, -- as in results
    c.patch_id AS patch_message_id, -- the mail that gives patch_version: this one, or one that it answers
    c.corrected, -- whether a correction bears on its figures
    coalesce(b.read_by, 'parser') AS read_by, -- as in messages
    c.confidence, -- how sure the parser is of the pair; as in results
    c.patch_version IS NOT NULL AND c.unsaid & 8 > 0 AS patch_inherited -- whether patch_version is only that of the patch or subject that the mail answers
FROM hearsay_tables.comparisons_in_context c LEFT JOIN hearsay_tables.readers b USING (mail)
ANTI JOIN hearsay_tables.echoes e ON e.kind = 'comparisons' AND e.mail = c.mail AND e.n = c.n;

-- A statement that speed changed, or did not.
CREATE OR REPLACE VIEW claims AS SELECT
    c.id AS claim_id, -- what show and replay take
    m.message_id, -- the mail
    m.sent_at, -- when the mail was sent
    CASE WHEN c.quoted THEN c.author ELSE m.author END AS author, -- who made it
    m.subject, -- the mail's subject
    c.text, -- the sentence
    c.phrase, -- the words in it that state the change
    c.direction, -- better, worse, higher, lower, different, same, no worse or no better
    coalesce(v.verdict, c.verdict) AS verdict, -- supported, overstated, understated, contradicted or unverifiable
    coalesce(v.evidence, c.evidence) AS evidence, -- significant, suggestive, within_noise, single_run or none
    coalesce(v.reason, c.reason) AS reason, -- the verdict's arithmetic, or what was unclear
    coalesce(v.tool, c.tool) AS tool, -- that gave the figures
    c.claimed_pct, -- the size of change claimed, in percent as worded; 1.8x is 80. To rank or chart claims, use claimed_speedup
    coalesce(v.measured_pct, c.measured_pct) AS measured_pct, -- the size that the figures give, negative if they go the other way
    v.parent_id AS figures_message_id, -- the earlier mail that has the figures, if this one does not
    c.quoted, -- whether it is known only from a quote
    c.part, -- 0 for the body, or the attachment's number
    c.span_start, -- its first byte in that text
    c.span_end, -- the byte after its last
    CASE WHEN v.verdict IS NULL THEN c.ground ELSE v.ground END AS ground, -- why it is held to its figures: inline, named, adjacent or distant; corrected if a correction ties it
    CASE WHEN v.verdict IS NULL THEN c.cause ELSE v.cause END AS cause, -- why it is unverifiable: no_figures, figures_elsewhere, other_subject, unpaired, ambiguous, or figures_differ, which is a pointer for a reviewer and no charge
    f.commit, -- the commit that makes it, or the next that cites its thread, or else the last that did
    coalesce(v.corrected, false) OR c.corrected AS corrected, -- whether a correction bears on it or on its figures
    u.reverted_by, -- the commit that undid that commit
    coalesce(b.read_by, 'parser') AS read_by, -- as in messages
    c.confidence, -- how sure the parser is that it is a claim; as in results
    if(v.verdict IS NULL, c.sense, v.sense) AS sense, -- gain, loss or none, however it is worded; null if it is not known which way is better
    if(v.verdict IS NULL, c.claimed_speedup, v.claimed_speedup) AS claimed_speedup, -- its size as comparisons.speedup has it: half the time is 2, and a loss is below 1
    if(v.verdict IS NULL, c.measured_speedup, v.measured_speedup) AS measured_speedup -- what its figures give, on the same scale
FROM hearsay_tables.claims c JOIN hearsay_tables.named m USING (mail) LEFT JOIN hearsay_tables.fates f USING (mail)
LEFT JOIN hearsay_tables.readers b USING (mail) LEFT JOIN hearsay_tables.reverted u ON u.hash = f.commit
LEFT JOIN hearsay_tables.thread_verdicts v ON v.mail = c.mail AND v.n = c.n AND v.verdict IS NOT NULL
ANTI JOIN hearsay_tables.echoes e ON e.kind = 'claims' AND e.mail = c.mail AND e.n = c.n;

-- A commit, and a thread that it cites. One that cites none in the warehouse has one row.
CREATE OR REPLACE VIEW commits AS SELECT
    c.hash AS commit, -- its hash
    m.message_id, -- its own message, as in messages, results and claims
    c.committed_at, -- when it was committed, in UTC
    t.thread_id, -- a thread that has, or refers to, a mail that it cites
    m.author, -- its author's name
    m.subject, -- the first line of its message
    c.parent, -- the hash of its first parent
    coalesce(x.ids, []) AS cites, -- all the Message-IDs in its Discussion trailers
    r.reverted_by -- the commit that undid all of it, unless that was reverted in turn
FROM hearsay_tables.commits c JOIN hearsay_tables.named m USING (mail)
LEFT JOIN hearsay_tables.cited_threads t USING (mail) LEFT JOIN hearsay_tables.reverted r USING (mail)
LEFT JOIN (SELECT mail, list(id ORDER BY id) AS ids FROM hearsay_tables.citations GROUP BY mail) x USING (mail);

-- A thread of mail. Commits are in none.
CREATE OR REPLACE VIEW threads AS SELECT
    t.thread_id, -- as in messages
    t.subject, -- that of its oldest mail
    t.started_at, -- when that was sent
    t.mails, -- how many it has
    coalesce(k.claims, 0) AS claims, -- how many claims they make
    c.committed_at, -- when the first commit that cites it was made
    c.commit, -- that commit
    t.last_at, -- when its newest mail was sent
    u.reverted_by, -- the commit that undid its first commit
    coalesce(c.reverted, 0) AS reverted_commits -- how many of all the commits that cite it were undone
FROM (
    SELECT thread_id, first(subject ORDER BY sent_at, message_id) AS subject, min(sent_at) AS started_at, max(sent_at) AS last_at, count(*) AS mails
    FROM hearsay_tables.threads JOIN hearsay_tables.mails USING (mail) ANTI JOIN hearsay_tables.commits USING (mail) GROUP BY thread_id
) t LEFT JOIN (
    SELECT thread_id, count(*) AS claims FROM claims JOIN hearsay_tables.threads USING (message_id) GROUP BY thread_id
) k USING (thread_id) LEFT JOIN (
    SELECT thread_id, min(committed_at) AS committed_at, first(hash ORDER BY committed_at, hash) AS commit, count(reverted_by) AS reverted
    FROM hearsay_tables.landed LEFT JOIN hearsay_tables.reverted USING (hash) GROUP BY thread_id
) c USING (thread_id) LEFT JOIN hearsay_tables.reverted u ON u.hash = c.commit;

-- A claim, and what a replay of it would lack.
CREATE OR REPLACE VIEW plans AS SELECT
    claim_id, -- the claim
    message_id, -- its mail
    len(missing) = 0 AS ready, -- whether the thread gives the workload, its data and what the sides differ in
    missing -- what it does not give; null until 'hearsay reparse' after an upgrade, and past a mail's 50th claim
FROM (
    SELECT c.id AS claim_id, t.message_id, CASE
        WHEN p.missing IS NOT NULL OR c.n >= 50 OR coalesce(c.ground, c.cause) IS NULL THEN p.missing
        ELSE ['a workload of pgbench, sysbench or SQL'] END AS missing
    FROM hearsay_tables.claims c JOIN hearsay_tables.threads t USING (mail) LEFT JOIN hearsay_tables.plans p USING (mail, n)
    ANTI JOIN hearsay_tables.echoes e ON e.kind = 'claims' AND e.mail = c.mail AND e.n = c.n
);

-- A problem in a mail's figures.
CREATE OR REPLACE VIEW findings AS SELECT
    m.message_id, -- the mail
    f.rule, -- the kind of problem
    f.text, -- the problem, with its numbers
    f.quoted, -- whether the figures are quoted
    f.part, -- 0 for the body, or the attachment's number
    f.span_start, -- the first byte of what it is about
    f.span_end, -- the byte after the last
    f.corrected, -- whether a correction changed any of the mail's figures
    coalesce(b.read_by, 'parser') AS read_by -- as in messages
FROM hearsay_tables.findings f JOIN hearsay_tables.named m USING (mail) LEFT JOIN hearsay_tables.readers b USING (mail)
ANTI JOIN hearsay_tables.echoes e ON e.kind = 'findings' AND e.mail = f.mail AND e.n = f.n;

-- A machine described in a mail that has results or claims.
CREATE OR REPLACE VIEW environments AS SELECT
    m.message_id, -- the mail
    x.cpu, -- the processor, as named
    x.cores, -- cores or virtual CPUs
    x.memory_gb, -- memory in GB
    x.quoted, -- whether it is known only from a quote
    x.excerpt -- the text it is from
FROM hearsay_tables.environments x JOIN hearsay_tables.named m USING (mail)
ANTI JOIN hearsay_tables.echoes e ON e.kind = 'environments' AND e.mail = x.mail AND e.n = x.n;

-- A server setting stated in a mail that has results or claims.
CREATE OR REPLACE VIEW settings AS SELECT
    m.message_id, -- the mail
    s.name, -- the setting
    s.value, -- its value as written
    s.quoted, -- whether it is known only from a quote
    s.part, -- 0 for the body, or the attachment's number
    s.span_start, -- its first byte in that text
    s.span_end -- the byte after its last
FROM hearsay_tables.settings s JOIN hearsay_tables.named m USING (mail)
ANTI JOIN hearsay_tables.echoes e ON e.kind = 'settings' AND e.mail = s.mail AND e.n = s.n;

-- One progress line of a run.
CREATE OR REPLACE VIEW progress AS SELECT
    printf('%016x-%d', p.mail, p.run) AS run_id, -- as in results
    p.seconds, -- since the start, or a Unix time
    p.rate, -- transactions or events a second
    p.latency_ms -- the mean for pgbench, a percentile for sysbench
FROM hearsay_tables.progress p WHERE printf('%016x-%d', p.mail, p.run) IN (SELECT run_id FROM results);

-- One script of a pgbench run, or one statement of its -r report.
CREATE OR REPLACE VIEW run_parts AS SELECT
    printf('%016x-%d', p.mail, p.run) AS run_id, -- as in results
    p.script, -- the script's name
    p.statement, -- the statement; null for a whole script
    p.weight, -- the script's weight
    p.tps, -- the script's share of the run's tps
    p.latency_ms -- the mean latency
FROM hearsay_tables.run_parts p WHERE printf('%016x-%d', p.mail, p.run) IN (SELECT run_id FROM results);

-- One cell of a replay. A control says nothing about its claim: leave it out of any count.
CREATE OR REPLACE VIEW replays AS SELECT
    r.id AS replay_id, -- the replay
    r.claim_id, -- the claim, if it replayed one
    r.message_id, -- the mail
    r.claim_text, -- the claim's sentence
    r.started_at, -- when it began, in UTC
    c.cell, -- the cell's number, from 1
    c.workload, -- what was run
    c.metric, -- what was compared
    c.clients, -- as run
    c.scale, -- as run
    c.claimed_ratio, -- candidate over baseline in the mail
    c.ratio, -- candidate over baseline in the replay
    c.ci_low, -- the low end of its 95% interval
    c.ci_high, -- the high end
    c.rounds, -- how many pairs of runs it rests on
    CASE WHEN c.falls_short THEN 'not_on_this_machine' ELSE c.outcome END AS outcome, -- reproduced, smaller, larger, direction_only, not_reproduced, reversed, inconclusive, or not_on_this_machine, which refutes nothing
    c.summary, -- the outcome in words; "not on this machine" where this one falls far short of the mail's
    c.falls_short AS not_on_this_machine, -- whether the figures are against the claim, but the cores or clients fall far short of the mail's, or it gives no clients, or the runs missed its checkpoints
    CASE WHEN bool_or(c.falls_short AND c.summary = (r.report ->> '$.summary')) OVER (PARTITION BY r.id) THEN 'not_on_this_machine' ELSE r.outcome END AS replay_outcome, -- the whole replay's
    r.control, -- whether both sides were the same
    r.finished, -- false if it was interrupted
    coalesce(CAST(r.report -> '$.deviations' AS VARCHAR[]), []) AS deviations, -- how it differs from the mail
    r.report ->> '$.machine.name' AS machine, -- the host that ran it
    r.report -> '$.machine' AS machine_detail, -- its CPU, cores, memory, kernel, governor and load, as JSON
    r.report -> '$.builds' AS builds, -- each side's version, hash and non-default settings, as JSON
    r.plan, -- the plan, as TOML
    c.outcome AS measured_outcome, -- the outcome by the figures alone, whatever the machine
    coalesce(CAST(r.report -> '$.plan.unused' AS VARCHAR[]), []) AS unused -- what the mail says of its test and the plan did not use
FROM hearsay_tables.replays r JOIN (
    SELECT x.*, coalesce(CAST(p.report ->> printf('$.cells[%d].not_on_this_machine', x.cell - 1) AS BOOLEAN), false) AS falls_short
    FROM hearsay_tables.replay_cells x JOIN hearsay_tables.replays p ON p.id = x.replay
) c ON c.replay = r.id;

-- One run of one side of a replayed cell.
CREATE OR REPLACE VIEW replay_runs AS SELECT
    x.replay AS replay_id, -- the replay
    r.claim_id, -- the claim, if it replayed one
    x.cell, -- as in replays
    x.round, -- from 1
    x.side, -- baseline or candidate
    x.started_at, -- when it began, in UTC
    x.tps, -- transactions a second
    x.latency_ms, -- the mean latency
    x.transactions, -- how many were processed
    x.wal_bytes, -- WAL written during it
    x.checkpoints, -- checkpoints during it
    x.autovacuums, -- automatic vacuums during it
    x.output -- what the tool printed
FROM hearsay_tables.replay_runs x JOIN hearsay_tables.replays r ON r.id = x.replay;

-- A search for the commit that changed a workload's speed.
CREATE OR REPLACE VIEW bisections AS SELECT
    id AS bisection_id, -- the search
    started_at, -- in UTC
    report ->> '$.good' AS good, -- one end's hash
    report ->> '$.bad' AS bad, -- the other's
    report ->> '$.plan.cells[0].workload' AS workload, -- what was run
    report ->> '$.plan.cells[0].metric' AS metric, -- tps or latency
    CAST(report ->> '$.ends.ratio' AS DOUBLE) AS ratio, -- the newer end over the older
    report ->> '$.outcome' AS outcome, -- found, no_change, spread, among_skipped, inconclusive or unfinished
    report ->> '$.commit' AS commit, -- the one found
    report ->> '$.summary' AS summary, -- in words
    CAST(report AS JSON) AS report -- everything, with each round
FROM hearsay_tables.bisections;

-- A commit that a bisection tried.
CREATE OR REPLACE VIEW bisection_steps AS SELECT
    id AS bisection_id, -- the search
    CAST(s ->> '$.step' AS INTEGER) AS step, -- from 1
    s ->> '$.kind' AS kind, -- ends, split or confirm
    s ->> '$.commit' AS commit, -- its hash
    s ->> '$.subject' AS subject, -- its first line
    CAST(s ->> '$.position' AS INTEGER) AS position, -- commits after the older end
    s ->> '$.verdict' AS verdict, -- good, bad, between, skipped, differs, same, unclear or measuring
    CAST(s ->> '$.ratio' AS DOUBLE) AS ratio, -- over the older end
    nullif(s -> '$.before', 'null') AS before, -- the change up to it, with interval and rounds
    nullif(s -> '$.after', 'null') AS after, -- the change after it
    s ->> '$.reason' AS reason -- why it was skipped
FROM (SELECT id, unnest(json_extract(report, '$.steps[*]')) AS s FROM hearsay_tables.bisections);

-- A user's correction of how a mail is read.
CREATE OR REPLACE VIEW corrections AS SELECT
    c.message_id, -- the mail
    c.stored_at, -- when it was stored here, in UTC
    CASE WHEN x.message_id IS NULL THEN 'waiting' WHEN x.misfit IS NULL THEN 'applied' ELSE 'no_longer_fits' END AS status, -- applied, no_longer_fits, or waiting for its mail
    x.misfit AS problem, -- why it no longer fits
    c.note, -- what its writer says of it
    c.text -- the correction, as TOML
FROM hearsay_tables.corrections c
LEFT JOIN (SELECT message_id, misfit FROM hearsay_tables.corrected JOIN hearsay_tables.threads USING (mail)) x USING (message_id);

-- A language model's stored reading of a mail.
CREATE OR REPLACE VIEW readings AS SELECT
    message_id, -- the mail
    read_at, -- when the model answered, in UTC
    status, -- applied, overruled by a correction, no_longer_fits, or waiting for its mail
    problem, -- why it no longer fits
    answer -- what the model said
FROM hearsay_tables.readings_in_use;

-- A source that `hearsay follow` keeps up to date.
CREATE OR REPLACE VIEW followed AS SELECT
    f.source, -- its address or absolute path
    f.kind, -- list, public-inbox, maildir, folder, mbox or commits
    f.since, -- where loading starts
    f.checked_at, -- the last run, in UTC
    f.problem, -- why that failed
    coalesce(m.missing, []) AS missing_months -- those to ask for again
FROM hearsay_tables.followed f LEFT JOIN (
    SELECT source, list(strftime(month, '%Y-%m') ORDER BY month) AS missing FROM hearsay_tables.months JOIN hearsay_tables.followed USING (source)
    WHERE status <> 'fetched' AND (since IS NULL OR last_day(month) >= since) GROUP BY source
) m USING (source);

-- An input that could not be read whole, a mail that a model failed to read, or a mail whose Message-ID a different mail has too.
CREATE OR REPLACE VIEW problems AS SELECT DISTINCT
    p.source, -- the file, and the place in it; for a mail, its Message-ID
    p.reason, -- what was wrong
    p.id AS message_id -- the mail, if it is in messages all the same
FROM (
    SELECT source, reason, id FROM hearsay_tables.problems
    UNION ALL
    SELECT '<' || regexp_replace(message_id, '#[0-9a-f]+$', '') || '>',
        'different mails have this Message-ID; each is kept, this one as ' || message_id, message_id
    FROM hearsay_tables.aliases
    UNION ALL
    SELECT '<' || message_id || '>', 'a model did not read it, so the parser''s reading stands: ' || reason, message_id
    FROM hearsay_tables.unanswered JOIN hearsay_tables.threads USING (mail)
) p;
