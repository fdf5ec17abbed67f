// jshell --class-path minilake-standalone/target/minilake.jar samples/orders.jsh
import dev.minilake.*

var lake = MiniLake.start()
lake.sql().execute("CREATE TABLE orders (id BIGINT, customer STRING, amount DECIMAL(10,2))")
lake.sql().execute("INSERT INTO orders VALUES (1, 'Ana', 459.90), (2, 'Ana', 0.10), (3, 'Bo', 12.00)")
System.out.println(lake.sql().execute("SELECT customer, sum(amount) AS total FROM orders GROUP BY ALL ORDER BY ALL"))
