<?xml version="1.0" encoding="UTF-8"?>
<!-- The Java and Kotlin linters of `cargo xtask lint`, kept out of the projects that users build and read. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>spancov</groupId>
  <artifactId>lint</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>

  <build>
    <directory>../../target/java-lint</directory>
    <plugins>
      <plugin>
        <artifactId>maven-checkstyle-plugin</artifactId>
        <version>3.6.0</version>
        <configuration>
          <configLocation>checkstyle.xml</configLocation>
          <excludes>**/target/**</excludes>
          <sourceDirectories>
            <folder>../../integrations</folder>
            <folder>../../testdata/routing</folder>
            <folder>../../testdata/shop</folder>
          </sourceDirectories>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.8.1</version>
        <configuration>
          <artifact>com.google.googlejavaformat:google-java-format:1.24.0:jar:all-deps</artifact>
          <outputDirectory>${project.build.directory}</outputDirectory>
          <stripClassifier>true</stripClassifier>
          <stripVersion>true</stripVersion>
        </configuration>
      </plugin>
      <plugin>
        <groupId>com.github.gantsign.maven</groupId>
        <artifactId>ktlint-maven-plugin</artifactId>
        <version>3.7.1</version>
        <configuration>
          <scriptRoots>
            <folder>${project.basedir}/../../testdata/routing</folder>
          </scriptRoots>
          <scriptsIncludes>
            <pattern>*/src/**/*.kt</pattern>
          </scriptsIncludes>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
