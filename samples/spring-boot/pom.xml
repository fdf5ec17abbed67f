<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.minilake</groupId>
    <artifactId>minilake-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../..</relativePath>
  </parent>

  <artifactId>minilake-spring-boot-sample</artifactId>
  <name>MiniLake Spring Boot sample</name>

  <properties>
    <module.name>dev.minilake.samples.boot</module.name>
    <maven.install.skip>true</maven.install.skip>
    <maven.javadoc.skip>true</maven.javadoc.skip>
    <maven.source.skip>true</maven.source.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-webmvc</artifactId>
      <version>4.2.0</version>
    </dependency>
    <dependency>
      <groupId>dev.minilake</groupId>
      <artifactId>minilake-servlet</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.minilake</groupId>
      <artifactId>minilake-core</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>com.databricks</groupId>
      <artifactId>databricks-sdk-java</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
