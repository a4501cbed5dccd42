package spancov;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a JVM that Surefire or Failsafe has started can learn of the build. */
final class MavenFork {
  /**
   * A fork's arguments are a folder, a time stamp that all forks of one plugin share, and the name
   * of a file of settings in that folder.
   */
  private static final Pattern ARGUMENTS =
      Pattern.compile("(?:\\.jar|ForkedBooter) (.+) ([0-9T_-]+)-jvmRun\\d+ (\\S+)");

  /** {@code surefire} or {@code failsafe}, where the folder of its reports tells. */
  static final Optional<String> PLUGIN = arguments().flatMap(MavenFork::plugin);

  private MavenFork() {}

  /**
   * A word that all forks of this build agree on. Surefire and Failsafe each have a stamp of their
   * own, so Maven's process is named instead, by its id and its start.
   */
  static Optional<String> build() {
    return arguments()
        .map(found -> mavenInProc().orElseGet(() -> mavenByHandle().orElse(found.group(2))));
  }

  private static Optional<Matcher> arguments() {
    String command = System.getProperty("sun.java.command", "");
    return Optional.of(ARGUMENTS.matcher(command)).filter(Matcher::find);
  }

  private static Optional<String> plugin(Matcher arguments) {
    Properties settings = new Properties();
    try (InputStream file =
        Files.newInputStream(Paths.get(arguments.group(1), arguments.group(3)))) {
      settings.load(file);
    } catch (IOException | InvalidPathException unreadable) {
      return Optional.empty();
    }
    Pattern usualFolder = Pattern.compile("(surefire|failsafe)-reports$");
    Matcher reports = usualFolder.matcher(settings.getProperty("reportsDirectory", ""));
    return reports.find() ? Optional.of(reports.group(1)) : Optional.empty();
  }

  /** The nearest JVM above this one, on Linux. A shell may stand between the two. */
  private static Optional<String> mavenInProc() {
    try {
      String[] status = statusOf("self");
      while (true) {
        String parent = status[1];
        status = statusOf(parent);
        if (isJava(Files.readSymbolicLink(Paths.get("/proc", parent, "exe")).toString())) {
          return Optional.of(parent + " " + status[19]);
        }
      }
    } catch (IOException noSuchProcess) {
      return Optional.empty();
    }
  }

  /** The fields of proc(5)'s {@code stat} after the name: 1 is the parent, and 19 the start. */
  private static String[] statusOf(String process) throws IOException {
    Path file = Paths.get("/proc", process, "stat");
    String line = new String(Files.readAllBytes(file), ISO_8859_1);
    return line.substring(line.lastIndexOf(')') + 2).split(" ");
  }

  /** The same on other systems, through the {@code ProcessHandle} that Java 8 lacks. */
  private static Optional<String> mavenByHandle() {
    try {
      Class<?> handle = Class.forName("java.lang.ProcessHandle");
      Class<?> info = Class.forName("java.lang.ProcessHandle$Info");
      Optional<?> process = ask(handle, handle.getMethod("current").invoke(null), "parent");
      while (process.isPresent()) {
        Object details = handle.getMethod("info").invoke(process.get());
        if (ask(info, details, "command").filter(path -> isJava(path.toString())).isPresent()) {
          return ask(info, details, "startInstant").map(Object::toString);
        }
        process = ask(handle, process.get(), "parent");
      }
      return Optional.empty();
    } catch (ReflectiveOperationException java8) {
      return Optional.empty();
    }
  }

  private static Optional<?> ask(Class<?> type, Object target, String method)
      throws ReflectiveOperationException {
    return (Optional<?>) type.getMethod(method).invoke(target);
  }

  private static boolean isJava(String program) {
    return program.matches(".*[/\\\\]javaw?(\\.exe)?");
  }
}
