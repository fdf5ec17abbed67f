select * from {{ ref('revenue') }} where paid < 0
