<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.github.cacheclient</groupId>
    <artifactId>cache-client-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>cache-client-compatibility</artifactId>
  <packaging>pom</packaging>
  <name>CacheClient compatibility</name>
  <description>Installs the starter in a repository of its own, then builds src/consumer on it once for each line of that project's invoker.properties.</description>

  <dependencies>
    <dependency>
      <groupId>io.github.cacheclient</groupId>
      <artifactId>cache-client-spring-boot-starter</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.github.cacheclient</groupId>
      <artifactId>cache-client-testkit</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-invoker-plugin</artifactId>
        <version>3.9.1</version>
        <configuration>
          <projectsDirectory>src</projectsDirectory>
          <cloneProjectsTo>${project.build.directory}/projects</cloneProjectsTo>
          <localRepositoryPath>${project.build.directory}/repository</localRepositoryPath>
          <settingsFile>src/settings.xml</settingsFile>
          <mergeUserSettings>true</mergeUserSettings>
          <streamLogs>true</streamLogs>
          <mavenOpts>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC</mavenOpts>
          <properties>
            <cache-client.version>${project.version}</cache-client.version>
          </properties>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>install</goal>
              <goal>run</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>virtual-threads</id>
      <activation>
        <property>
          <name>java25.home</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-invoker-plugin</artifactId>
            <executions>
              <execution>
                <id>virtual-threads</id>
                <goals>
                  <goal>run</goal>
                </goals>
                <configuration>
                  <invokerPropertiesFile>java25.properties</invokerPropertiesFile>
                  <javaHome>${java25.home}</javaHome>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
