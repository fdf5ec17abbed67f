{{ config(materialized='incremental', incremental_strategy='merge', unique_key='order_id') }}

select order_id, customer_id, status, amount, cast(day as timestamp) as updated_at
from {{ ref('known_events') }}
{% if is_incremental() %}
where day > (select max(updated_at) from {{ this }})
{% endif %}
qualify row_number() over (partition by order_id order by day desc) = 1
