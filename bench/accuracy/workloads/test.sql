-- Pages and their links: a graph with text keys, self-joins, upserts and reports.
CREATE TABLE page(id INTEGER PRIMARY KEY, title TEXT UNIQUE, size INTEGER, score REAL);
CREATE TABLE link(source INTEGER, target INTEGER, label TEXT);
CREATE TABLE word(text TEXT PRIMARY KEY, uses INTEGER);
CREATE INDEX by_source ON link(source, target);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 6000)
INSERT INTO page SELECT i, 'Page ' || (i * 4801 % 6007), i * i % 9973, 1.0 FROM n;
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 18000)
INSERT INTO link SELECT 1 + i * 37 % 6000, 1 + i * i % 5987, printf('see %x', i * 911 % 2048) FROM n;
INSERT INTO word SELECT upper(label), 1 FROM link WHERE true ON CONFLICT DO UPDATE SET uses = uses + 1;
SELECT count(*), sum(b.target) FROM link a JOIN link b ON b.source = a.target WHERE a.source < 3000;
SELECT title, count(*) FROM link JOIN page ON id = target GROUP BY title ORDER BY 2 DESC, 1 LIMIT 500;
UPDATE page SET score = 0.15 + (SELECT count(*) FROM link WHERE source = page.id) * size / 1000.0;
SELECT size / 100, min(title), avg(score) FROM page WHERE title LIKE 'page%1%' GROUP BY 1;
DELETE FROM link WHERE target % 3 = 0;
SELECT text FROM word WHERE uses > 8 UNION SELECT label FROM link ORDER BY 1;
