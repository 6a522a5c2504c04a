-- The settings that this session has otherwise than it was given them, as "name = value", or as the name alone where
-- no module has taken it up. A module spells a value in its own way once it is loaded, so there the source tells.
SELECT name || coalesce(' = ' || CASE WHEN changed THEN has END, '') AS finding
FROM (
	SELECT name, has, unloaded, has <> given AND (NOT of_module OR coalesce(source = 'session', true)) AS changed
	FROM (
		SELECT w.*, s.source, must_load AND s.name IS NULL AS unloaded,
			CASE WHEN of_module OR s.name IS NOT NULL THEN pg_catalog.current_setting(w.name) END AS has
		FROM (VALUES %s) AS w (name, given, of_module, must_load)
		LEFT JOIN pg_catalog.pg_settings s ON pg_catalog.lower(s.name) = w.name
	) AS seen
) AS compared
WHERE changed OR unloaded
ORDER BY 1
