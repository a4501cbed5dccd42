package demo;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Notes each test that runs, and under which plugin, in the file that RAN names. */
public final class Ran {
  private Ran() {}

  public static void note(String test) {
    String line = System.getProperty("plugin", "gradle") + " " + test + "\n";
    try {
      Files.writeString(
          Path.of(System.getenv("RAN")), line, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }
}
