-- The best passage of each document of two owners, given the dialect's query for scores.
WITH scores AS MATERIALIZED (
%s
), ranked AS (
  SELECT scores.number, score,
    row_number() OVER (PARTITION BY owner, document ORDER BY score DESC, part) AS place
  FROM scores CROSS JOIN passages
  WHERE passages.number = scores.number AND owner IN (?, ?)
)
SELECT documents.owner, id, title, part, text, total
FROM (SELECT number, score, count(*) OVER () AS total FROM ranked WHERE place = 1) AS best
JOIN passages USING (number)
JOIN documents ON documents.owner = passages.owner AND id = document
ORDER BY score DESC, id, documents.owner
LIMIT ? OFFSET ?
