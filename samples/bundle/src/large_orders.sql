-- Databricks notebook source
CREATE OR REFRESH MATERIALIZED VIEW large_orders AS
SELECT * FROM main.sales.orders WHERE amount > 100;
