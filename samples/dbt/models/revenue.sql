{{ config(materialized='table') }}

select c.name, coalesce(sum(o.amount) filter (where o.status = 'paid'), 0) as paid
from {{ ref('customers') }} c
left join {{ ref('orders') }} o on o.customer_id = c.id
group by all
