package spancov.agent;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Arrays.asList;

import java.io.File;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardCopyOption;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;

/**
 * Gives a suite the listeners of {@code integrations/jvm} without a change to its build.
 *
 * <p>{@code spancov run} names this agent in {@code JAVA_TOOL_OPTIONS}, so it starts in every JVM
 * of the build. It does nothing until a JVM loads a test framework. It then compiles that
 * framework's listener, whose sources lie beside the agent's jar, against the suite's own version
 * of the framework, and adds it to the class loader that has the framework. A version that does not
 * fit thus fails to compile, and the tests run as they would have without us.
 */
public final class ListenerAgent implements ClassFileTransformer {
  /** A resource that tells the jars made here from a {@code spancov-jvm} that the suite has. */
  private static final String MARKER = "spancov/added-by-agent";

  /** The class of the empty list with which a notifier starts: from JUnit 4.12 on, and before. */
  private static final String[] EMPTY_LISTS = {
    "java/util/concurrent/CopyOnWriteArrayList", "java/util/ArrayList"
  };

  private final Instrumentation instrumentation;
  private final Path folder;

  /** Loaded ahead, since a class that is first used while classes load may be found circular. */
  private final Framework[] frameworks = {Framework.PLATFORM, Framework.JUNIT_4, Framework.TESTNG};

  private volatile boolean hasPlatform;

  private ListenerAgent(Instrumentation instrumentation, Path folder) {
    this.instrumentation = instrumentation;
    this.folder = folder;
  }

  /** The JVM calls this before {@code main}. */
  public static void premain(String arguments, Instrumentation instrumentation)
      throws URISyntaxException {
    URL jar = ListenerAgent.class.getProtectionDomain().getCodeSource().getLocation();
    Path folder = Paths.get(jar.toURI()).getParent();
    instrumentation.addTransformer(new ListenerAgent(instrumentation, folder));
  }

  @Override
  public byte[] transform(
      ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
    if (loader == null || name == null || old != null) {
      return null;
    }
    try {
      for (Framework framework : frameworks) {
        if (framework.hook.equals(name)) {
          return follow(framework, loader, bytes);
        }
      }
    } catch (IOException | ReflectiveOperationException | URISyntaxException error) {
      System.err.println(
          "spancov cannot follow this JVM's tests, so it goes by their reports: " + error);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
    return null;
  }

  /** Adds the framework's listener, and gives the new bytes of its hook if those must change. */
  private byte[] follow(Framework framework, ClassLoader loader, byte[] hook)
      throws IOException, ReflectiveOperationException, URISyntaxException, InterruptedException {
    hasPlatform |= framework == Framework.PLATFORM;
    // As an engine of the platform, the other frameworks are followed by its listener.
    if (hasPlatform && framework != Framework.PLATFORM) {
      return null;
    }
    boolean hasDependency = has(loader, "spancov/Windows.class") && !has(loader, MARKER);
    if (!hasDependency) {
      add(listenerJar(framework, loader), loader);
    }
    boolean needsPatch = framework == Framework.JUNIT_4;
    return needsPatch && has(loader, "spancov/Junit4Listeners.class") ? patch(hook) : null;
  }

  private void add(File jar, ClassLoader loader) throws IOException, ReflectiveOperationException {
    if (loader == ClassLoader.getSystemClassLoader()) {
      instrumentation.appendToSystemClassLoaderSearch(new JarFile(jar));
    } else {
      // The isolated class loaders of Surefire and Gradle make this method public.
      loader.getClass().getMethod("addURL", URL.class).invoke(loader, jar.toURI().toURL());
    }
  }

  /** The JVMs of a build share this jar where they have the same JDK and framework. */
  private File listenerJar(Framework framework, ClassLoader loader)
      throws IOException, URISyntaxException, InterruptedException {
    List<String> libraries = new ArrayList<>();
    for (String name : framework.libraries) {
      URL resource = loader.getResource(name + ".class");
      URLConnection connection = resource == null ? null : resource.openConnection();
      if (connection instanceof JarURLConnection) {
        libraries.add(Paths.get(((JarURLConnection) connection).getJarFileURL().toURI()).toString());
      }
    }
    String key = framework.listener + libraries + System.getProperty("java.home");
    Path jar = folder.resolve(UUID.nameUUIDFromBytes(key.getBytes(UTF_8)) + ".jar");
    if (!Files.exists(jar)) {
      Path work = Files.createTempDirectory(folder, "listener");
      compile(framework, String.join(File.pathSeparator, libraries), work);
      pack(framework, work, jar);
    }
    return jar.toFile();
  }

  private void compile(Framework framework, String classPath, Path work)
      throws IOException, InterruptedException {
    Path home = Paths.get(System.getProperty("java.home"));
    // Up to Java 8, the home is a folder inside the JDK.
    Path javac = (home.endsWith("jre") ? home.getParent() : home).resolve("bin/javac");
    String source = "spancov/" + framework.listener + ".java";
    List<String> command = new ArrayList<>(asList(javac.toString(), "-J-XX:TieredStopAtLevel=1"));
    command.addAll(asList("-proc:none", "-nowarn", "-cp", classPath, "-sourcepath", "."));
    command.addAll(asList("-d", work.toString(), source));
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().remove("JAVA_TOOL_OPTIONS");
    // Surefire speaks to Maven over this JVM's standard output.
    Path log = work.resolve("javac.log");
    if (builder.redirectErrorStream(true).redirectOutput(log.toFile()).start().waitFor() != 0) {
      throw new IOException(new String(Files.readAllBytes(log), UTF_8));
    }
  }

  /** Other JVMs may look for the jar meanwhile, so it gets its name once it is whole. */
  private static void pack(Framework framework, Path work, Path jar) throws IOException {
    Path draft = work.resolve("draft.jar");
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(draft))) {
      out.putNextEntry(new JarEntry(MARKER));
      for (File file : work.resolve("spancov").toFile().listFiles()) {
        out.putNextEntry(new JarEntry("spancov/" + file.getName()));
        Files.copy(file.toPath(), out);
      }
      if (framework != Framework.JUNIT_4) {
        out.putNextEntry(new JarEntry("META-INF/services/" + framework.hook.replace('/', '.')));
        out.write(("spancov." + framework.listener).getBytes(UTF_8));
      }
    }
    try {
      Files.move(draft, jar, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException error) {
      // Windows replaces no file that another JVM has open, and that one will do.
      if (!Files.exists(jar)) {
        throw error;
      }
    }
  }

  /**
   * Makes JUnit 4's {@code RunNotifier} start with our list of listeners. The class of its empty
   * list is named once, in the constant pool, and is used only to make that list. Nothing in a class
   * file points into the pool by offset, so the new name may have another length.
   */
  private static byte[] patch(byte[] notifier) throws IOException {
    String text = new String(notifier, ISO_8859_1);
    for (String list : EMPTY_LISTS) {
      if (text.contains(constant(list))) {
        return text.replace(constant(list), constant("spancov/Junit4Listeners"))
            .getBytes(ISO_8859_1);
      }
    }
    throw new IOException("this version of JUnit 4 is unknown");
  }

  /** A short name as a {@code CONSTANT_Utf8_info}: the tag 1, two bytes of length, and the text. */
  private static String constant(String name) {
    return "\1\0" + (char) name.length() + name;
  }

  private static boolean has(ClassLoader loader, String resource) {
    return loader.getResource(resource) != null;
  }

  private static final class Framework {
    static final Framework PLATFORM =
        new Framework(
            "JunitListener",
            "org/junit/platform/launcher/TestExecutionListener",
            "org/junit/platform/engine/TestSource",
            "org/junit/platform/commons/JUnitException");
    static final Framework JUNIT_4 =
        new Framework("Junit4Listeners", "org/junit/runner/notification/RunNotifier");
    static final Framework TESTNG = new Framework("TestNgListener", "org/testng/ITestNGListener");

    /** Our class, in the package {@code spancov}. */
    final String listener;

    /** The class that the framework loads before it gathers its listeners. */
    final String hook;

    /** A class from each jar that the listener is compiled against. The first is the hook. */
    final String[] libraries;

    Framework(String listener, String... libraries) {
      this.listener = listener;
      this.hook = libraries[0];
      this.libraries = libraries;
    }
  }
}
