-- The variable plays the part of time, so that a second build has new rows to merge.
select * from {{ ref('order_events') }}
where day <= date '{{ var("today", "2024-01-02") }}'
