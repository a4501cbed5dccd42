package spancov;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.StringJoiner;
import java.util.UUID;

/** This JVM's file of test windows, as the JSON lines that {@code spancov --tests} reads. */
final class Windows {
  static final String PASSED = "passed";
  static final String FAILED = "failed";
  static final String SKIPPED = "skipped";

  private static final String MODULE = Run.module();

  private static Path file;

  private Windows() {}

  /** Appends a line at once, so that a JVM that is killed keeps its finished tests. */
  static synchronized void write(
      String test, Selector selector, Instant start, Instant end, String status) {
    StringJoiner fields = new StringJoiner(",", "{", "}\n");
    fields.add(field("test", test)).add(field("start", start)).add(field("end", end));
    fields.add(field("status", status)).add(field("module", MODULE));
    if (selector != Selector.NONE) {
      fields.add("\"selector\":" + selector.toJson());
    }
    String line = fields.toString();
    try {
      if (file == null) {
        file = replaceEarlierRuns(Run.folder());
      }
      Files.write(file, line.getBytes(UTF_8), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    } catch (IOException error) {
      throw new UncheckedIOException(
          "spancov cannot write to " + Run.folder() + "; set SPANCOV_TESTS_DIR", error);
    }
  }

  /** A member of a JSON object, whose value is text. */
  static String field(String name, Object value) {
    return "\"" + name + "\":\"" + escape(value.toString()) + "\"";
  }

  /** A file's name begins with its run, and ends with the task within which runs are compared. */
  private static Path replaceEarlierRuns(Path folder) throws IOException {
    String prefix = "spancov-" + digest(Run.key()) + "-";
    String suffix = Run.task().map(task -> "-" + digest(task)).orElse("") + ".jsonl";
    Files.createDirectories(folder);
    try (DirectoryStream<Path> files =
        Files.newDirectoryStream(folder, "spancov-*-jvm-*" + suffix)) {
      for (Path other : files) {
        if (!other.getFileName().toString().startsWith(prefix)) {
          Files.deleteIfExists(other);
        }
      }
    }
    return folder.resolve(prefix + "jvm-" + UUID.randomUUID() + suffix);
  }

  private static UUID digest(String text) {
    return UUID.nameUUIDFromBytes(text.getBytes(UTF_8));
  }

  private static String escape(String text) {
    StringBuilder escaped = new StringBuilder();
    for (char letter : text.toCharArray()) {
      boolean isPlain = letter >= ' ' && letter != '"' && letter != '\\';
      escaped.append(isPlain ? String.valueOf(letter) : String.format("\\u%04x", (int) letter));
    }
    return escaped.toString();
  }
}
