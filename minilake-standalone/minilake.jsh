// jshell --class-path minilake-standalone/target/minilake.jar minilake-standalone/minilake.jsh

import dev.minilake.*
import dev.minilake.catalog.*
import dev.minilake.files.*
import dev.minilake.identity.*
import dev.minilake.jobs.*
import dev.minilake.secrets.*
import dev.minilake.server.*
import dev.minilake.sql.*
import dev.minilake.testing.*
import dev.minilake.warehouse.*
import java.time.*

MiniLake lake = MiniLake.start()
Runtime.getRuntime().addShutdownHook(new Thread(lake::close))

// Printed, since JShell would cut a long value short.
void sql(String statements) {
    lake.sql().split(statements).forEach(each -> System.out.println(lake.sql().execute(each).toString().strip()));
}

System.out.println("A temporary lake is in `lake`. Try sql(\"SELECT 6 * 7\") or MiniLakeServer.start(lake).")
