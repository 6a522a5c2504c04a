-- The statements of bisections.go.

-- name: bisections
SELECT id, started_at, report FROM hearsay_tables.bisections WHERE starts_with(id, $1) ORDER BY started_at, id;

-- name: delete bisection
DELETE FROM hearsay_tables.bisections WHERE id = $1;

-- name: message of commit
SELECT coalesce(min(message_id), '') FROM commits WHERE commit = $1;
