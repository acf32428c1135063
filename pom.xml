<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>io.github.cacheclient</groupId>
  <artifactId>cache-client-parent</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>

  <name>CacheClient</name>
  <description>Redis cache-aside for Spring Boot that stays fresh after an eviction and answers when Redis does not.</description>

  <modules>
    <module>cache-client-testkit</module>
    <module>cache-client-core</module>
    <module>cache-client-spring-boot-starter</module>
    <module>cache-client-value-tests</module>
    <module>cache-client-reactive-tests</module>
    <module>cache-client-sample-app</module>
  </modules>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <!-- The library compiles against the oldest Boot line that it serves; applications here use the newest. -->
    <boot.oldest.version>2.7.18</boot.oldest.version>
    <boot.newest.version>4.2.0</boot.newest.version>
    <!-- Only a module that sets this to false is published. -->
    <maven.deploy.skip>true</maven.deploy.skip>
    <hutool.version>5.8.48</hutool.version>
    <redisson.version>3.52.0</redisson.version>
    <redisson.adapter>redisson-spring-data-27</redisson.adapter>
    <junit.version>5.14.5</junit.version>
    <!-- Test JVMs are short-lived, so the optimising compiler and a concurrent collector cost them more than they save. -->
    <test.jvm.options>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:MetaspaceSize=256m</test.jvm.options>
    <errorprone.options>-Xplugin:ErrorProne -XepDisableWarningsInGeneratedCode -XepExcludedPaths:.*/generated-(test-)?sources/.*</errorprone.options>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.0</version>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.14.1</version>
          <configuration>
            <parameters>true</parameters>
            <showWarnings>true</showWarnings>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.5.4</version>
          <configuration>
            <argLine>${test.jvm.options}</argLine>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.3.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.4.2</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.1.4</version>
        </plugin>
        <plugin>
          <artifactId>maven-deploy-plugin</artifactId>
          <version>3.1.4</version>
        </plugin>
        <!-- The next three package a published module, which names them in its own build. -->
        <plugin>
          <!-- Publishes a POM with no parent and no imported BOM, so that the user's Boot decides every version. -->
          <groupId>org.codehaus.mojo</groupId>
          <artifactId>flatten-maven-plugin</artifactId>
          <version>1.7.3</version>
          <configuration>
            <flattenMode>ossrh</flattenMode>
            <outputDirectory>${project.build.directory}</outputDirectory>
          </configuration>
          <executions>
            <execution>
              <phase>package</phase>
              <goals>
                <goal>flatten</goal>
              </goals>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <artifactId>maven-source-plugin</artifactId>
          <version>3.3.1</version>
          <executions>
            <execution>
              <goals>
                <goal>jar-no-fork</goal>
              </goals>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <artifactId>maven-javadoc-plugin</artifactId>
          <version>3.12.0</version>
          <configuration>
            <excludePackageNames>*.internal,*.internal.*</excludePackageNames>
            <doclint>all,-missing</doclint>
            <quiet>true</quiet>
          </configuration>
          <executions>
            <execution>
              <!-- After the tests, and not in the way of 'mvn package'. -->
              <phase>verify</phase>
              <goals>
                <goal>jar</goal>
              </goals>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.12.0</version>
          <configuration>
            <java>
              <includes>
                <include>src/**/*.java</include>
              </includes>
              <palantirJavaFormat>
                <version>2.103.0</version>
              </palantirJavaFormat>
            </java>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>

  <profiles>
    <profile>
      <!-- The formatter check, Error Prone and NullAway. -Dquick leaves them out. -->
      <id>checks</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <properties>
        <maven.compiler.failOnWarning>true</maven.compiler.failOnWarning>
      </properties>
      <build>
        <plugins>
          <plugin>
            <groupId>com.diffplug.spotless</groupId>
            <artifactId>spotless-maven-plugin</artifactId>
            <executions>
              <execution>
                <phase>validate</phase>
                <goals>
                  <goal>check</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <annotationProcessorPaths combine.children="append">
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>2.42.0</version>
                </path>
                <path>
                  <groupId>com.uber.nullaway</groupId>
                  <artifactId>nullaway</artifactId>
                  <version>0.14.4</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <compilerArgs>
                    <arg>-XDcompilePolicy=simple</arg>
                    <arg>--should-stop=ifError=FLOW</arg>
                    <arg>${errorprone.options} -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=io.github.cacheclient</arg>
                  </compilerArgs>
                </configuration>
              </execution>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs>
                    <arg>-XDcompilePolicy=simple</arg>
                    <arg>--should-stop=ifError=FLOW</arg>
                    <arg>${errorprone.options} -Xep:NullAway:OFF -XepOpt:NullAway:AnnotatedPackages=io.github.cacheclient</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <profile>
      <!-- Adds the benchmarks, and lists each module's class path so that they can start JVMs without Maven. -->
      <id>benchmarks</id>
      <modules>
        <module>cache-client-benchmarks</module>
      </modules>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-dependency-plugin</artifactId>
            <version>3.8.1</version>
            <executions>
              <execution>
                <phase>compile</phase>
                <goals>
                  <goal>build-classpath</goal>
                </goals>
                <configuration>
                  <includeScope>runtime</includeScope>
                  <outputFile>${project.build.directory}/classpath.txt</outputFile>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <profile>
      <!-- Compiles and tests the core on the newest Boot line's Lettuce, Spring and Jackson 2. Never publish this build. -->
      <id>newest</id>
      <properties>
        <boot.oldest.version>${boot.newest.version}</boot.oldest.version>
        <redisson.version>4.8.0</redisson.version>
        <redisson.adapter>redisson-spring-data-41</redisson.adapter>
      </properties>
      <dependencyManagement>
        <dependencies>
          <dependency>
            <!-- The entities of the tests are written for Hibernate 5, which the newest line does not manage. -->
            <groupId>org.hibernate</groupId>
            <artifactId>hibernate-core</artifactId>
            <version>5.6.15.Final</version>
          </dependency>
          <dependency>
            <!-- The newest line has renamed it, and Maven must be able to read the starter's POM. -->
            <groupId>org.springframework.boot</groupId>
            <artifactId>spring-boot-starter-aop</artifactId>
            <version>2.7.18</version>
          </dependency>
        </dependencies>
      </dependencyManagement>
      <dependencies>
        <dependency>
          <!-- The version that the core pins for Testcontainers is too old for the newest Jackson. -->
          <groupId>com.fasterxml.jackson.core</groupId>
          <artifactId>jackson-annotations</artifactId>
          <version>2.21</version>
        </dependency>
      </dependencies>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <testExcludes>
                <!-- These give Spring the javax forms of JPA and JTA, which the newest Spring no longer takes. -->
                <testExclude>**/behaviour/CommitTest.java</testExclude>
                <testExclude>**/behaviour/OpenInViewTest.java</testExclude>
              </testExcludes>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
    <profile>
      <!-- Makes "mvn -Pdemo" run the sample app, whose profile of this name starts it once it is compiled. -->
      <id>demo</id>
      <properties>
        <spotless.check.skip>true</spotless.check.skip>
      </properties>
      <build>
        <defaultGoal>compile</defaultGoal>
      </build>
    </profile>
    <profile>
      <!-- Builds an application on the packaged starter, with each Boot line and driver. -->
      <id>compatibility</id>
      <modules>
        <module>cache-client-compatibility</module>
      </modules>
    </profile>
  </profiles>
</project>
