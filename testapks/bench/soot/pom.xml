<!-- What setup.sh fetches for the benchmark's section offload. Nothing is built with Maven. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dexwright</groupId>
  <artifactId>soot</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.soot-oss</groupId>
      <artifactId>soot</artifactId>
      <version>4.6.0</version>
    </dependency>
  </dependencies>
</project>
