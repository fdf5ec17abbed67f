<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.minilake</groupId>
    <artifactId>minilake-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>minilake-servlet</artifactId>
  <name>MiniLake servlet</name>

  <properties>
    <module.name>dev.minilake.servlet</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.minilake</groupId>
      <artifactId>minilake-api</artifactId>
    </dependency>
    <dependency>
      <groupId>jakarta.servlet</groupId>
      <artifactId>jakarta.servlet-api</artifactId>
      <version>6.0.0</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.arrow</groupId>
      <artifactId>arrow-format</artifactId>
      <version>19.0.0</version>
    </dependency>
    <dependency>
      <groupId>org.apache.thrift</groupId>
      <artifactId>libthrift</artifactId>
      <version>0.25.0</version>
      <!-- Only its binary protocol is used; the rest of what it needs is for its clients and servers. -->
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- The console's editor. The WebJar has 12 MB, so the jar carries the few files that are used instead. -->
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>editor</id>
            <phase>generate-resources</phase>
            <goals>
              <goal>unpack</goal>
            </goals>
            <configuration>
              <artifactItems>
                <artifactItem>
                  <groupId>org.webjars</groupId>
                  <artifactId>ace</artifactId>
                  <version>1.23.4</version>
                  <includes>
                    **/LICENSE,
                    **/css/ace.css,
                    **/css/main-*,
                    **/src-min-noconflict/ace.js,
                    **/src-min-noconflict/ext-language_tools.js,
                    **/src-min-noconflict/ext-searchbox.js,
                    **/src-min-noconflict/mode-json.js,
                    **/src-min-noconflict/mode-python.js,
                    **/src-min-noconflict/mode-sql.js
                  </includes>
                  <fileMappers>
                    <org.codehaus.plexus.components.io.filemappers.FlattenFileMapper/>
                  </fileMappers>
                  <outputDirectory>${project.build.outputDirectory}/dev/minilake/servlet/console/ace</outputDirectory>
                </artifactItem>
              </artifactItems>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
