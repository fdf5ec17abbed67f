CREATE OR REPLACE TABLE main.sales.totals AS
SELECT region, sum(amount) AS amount FROM main.sales.orders GROUP BY region;
