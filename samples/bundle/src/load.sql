CREATE OR REPLACE TABLE main.sales.orders AS
SELECT * FROM VALUES (1, 'north', 40), (2, 'north', 2), (3, 'south', 700) AS t(id, region, amount);
