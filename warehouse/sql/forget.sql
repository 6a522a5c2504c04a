-- The statements that take mail out.

-- name: drop uncited
DELETE FROM hearsay_tables.cited WHERE link NOT IN (SELECT link FROM hearsay_tables.citations);
