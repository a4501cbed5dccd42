package spancov;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Optional;
import java.util.UUID;

/** The run of the suite that this JVM is part of. A build may spread one over many JVMs. */
final class Run {
  private Run() {}

  static Optional<String> id() {
    return variable("SPANCOV_RUN_ID");
  }

  /** Where the windows go. */
  static Path folder() {
    String output = System.getProperty("org.gradle.test.worker") == null ? "target" : "build";
    return Paths.get(variable("SPANCOV_TESTS_DIR").orElse(output + "/spancov-tests"));
  }

  /**
   * This module's path in its repository, where all modules write to one folder. Elsewhere the
   * folder tells.
   */
  static String module() {
    if (!variable("SPANCOV_TESTS_DIR").isPresent()) {
      return "";
    }
    Path own = Paths.get("").toAbsolutePath();
    for (Path above = own; above != null; above = above.getParent()) {
      if (Files.exists(above.resolve(".git"))) {
        return above.equals(own) ? "." : above.relativize(own).toString();
      }
    }
    return own.toFile().getName();
  }

  /** A word that all JVMs of this run agree on, and that no earlier run had. */
  static String key() throws IOException {
    if (id().isPresent()) {
      return id().get();
    }
    Optional<String> build = MavenFork.build();
    if (build.isPresent()) {
      return build.get();
    }
    Optional<Path> results = gradleResults();
    return results.isPresent() ? markerTime(results.get()) : UUID.randomUUID().toString();
  }

  /**
   * The Gradle task whose earlier files this run replaces. Those of other tasks stay, since they
   * may be of the same build.
   */
  static Optional<String> task() {
    return id().isPresent() ? Optional.empty() : gradleResults().map(Path::toString);
  }

  /** Gradle names no run, but empties this folder whenever the test task starts. */
  private static Optional<Path> gradleResults() {
    return Optional.ofNullable(System.getProperty("org.gradle.internal.worker.tmpdir"))
        .map(work -> Paths.get(work).getParent())
        .map(task -> task.resolve("../../test-results").resolve(task.getFileName()))
        .map(results -> results.resolve("binary").normalize())
        .filter(Files::isDirectory);
  }

  private static String markerTime(Path folder) throws IOException {
    Path marker = folder.resolve("spancov-run");
    try {
      Files.createFile(marker);
    } catch (FileAlreadyExistsException ignored) {
      // Another JVM of this run came first.
    }
    return Files.getLastModifiedTime(marker).toString();
  }

  private static Optional<String> variable(String name) {
    return Optional.ofNullable(System.getenv(name)).filter(value -> !value.isEmpty());
  }
}
