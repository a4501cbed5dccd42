<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.springframework.boot</groupId>
    <artifactId>spring-boot-starter-parent</artifactId>
    <version>3.5.16</version>
    <relativePath/>
  </parent>
  <groupId>library</groupId>
  <artifactId>library</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <modules>
    <module>catalog</module>
    <module>gateway</module>
    <module>loans</module>
    <module>members</module>
  </modules>
</project>
