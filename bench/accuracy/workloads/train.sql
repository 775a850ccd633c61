-- A shop: inserts with indexes, joins, grouping, sorting, patterns, updates and deletes.
CREATE TABLE customer(id INTEGER PRIMARY KEY, name TEXT, city TEXT);
CREATE TABLE sale(id INTEGER PRIMARY KEY, customer INTEGER, price REAL, note TEXT);
CREATE INDEX by_customer ON sale(customer);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3000)
INSERT INTO customer SELECT i, printf('name %d', i * 7919 % 10007), 'city' || (i * 31 % 97) FROM n;
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 25000)
INSERT INTO sale SELECT i, 1 + i * 104729 % 3000, i * 613 % 1000 / 4.0, hex(i * 2654435761 % 99991) FROM n;
CREATE INDEX by_name ON customer(name);
SELECT city, count(*), sum(price) FROM sale JOIN customer ON customer.id = customer GROUP BY city;
SELECT note FROM sale WHERE note LIKE '%3%35%' ORDER BY price DESC, id;
SELECT name, (SELECT max(price) FROM sale WHERE customer = c.id) FROM customer c ORDER BY name;
SELECT count(DISTINCT substr(note, 1, 6)) FROM sale;
UPDATE sale SET price = price + 1, customer = 1 + (customer + 5) % 3000 WHERE id % 4 = 0;
DELETE FROM sale WHERE price < 60;
SELECT count(*), avg(length(note)) FROM sale WHERE customer IN (SELECT id FROM customer WHERE city > 'city5');
