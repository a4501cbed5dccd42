package spancov.agent;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Arrays.asList;
import static java.util.Collections.emptyMap;
import static java.util.Collections.emptySet;
import static java.util.Collections.singleton;
import static java.util.Collections.singletonMap;

import java.io.File;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Method;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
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

  /** The class with which the platform looks for listeners: from 1.8 on, and before. */
  private static final List<String> REGISTRIES =
      asList(
          "org/junit/platform/launcher/core/ServiceLoaderRegistry",
          "org/junit/platform/launcher/core/ServiceLoaderTestExecutionListenerRegistry");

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
      return adapt(loader, name, bytes);
    } catch (IOException | ReflectiveOperationException | URISyntaxException error) {
      System.err.println(
          "spancov cannot follow this JVM's tests, so it goes by their reports: " + error);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
    return null;
  }

  /** Adds a listener if the class calls for one, and gives its new bytes if those must change. */
  private byte[] adapt(ClassLoader loader, String name, byte[] bytes)
      throws IOException, ReflectiveOperationException, URISyntaxException, InterruptedException {
    if (REGISTRIES.contains(name) && !has(Thread.currentThread().getContextClassLoader(), name)) {
      addListener(Framework.PLATFORM, loader);
      String utilities = "org/junit/platform/commons/util/ClassLoaderUtils";
      return replaceClass(bytes, loader, "spancov/LauncherLoader", utilities);
    }
    for (Framework framework : frameworks) {
      if (framework.hook.equals(name)) {
        addListener(framework, loader);
        if (framework == Framework.JUNIT_4 && !hasPlatform) {
          return replaceClass(bytes, loader, "spancov/Junit4Listeners", EMPTY_LISTS);
        }
      }
    }
    return null;
  }

  private void addListener(Framework framework, ClassLoader loader)
      throws IOException, ReflectiveOperationException, URISyntaxException, InterruptedException {
    hasPlatform |= framework == Framework.PLATFORM;
    // As an engine of the platform, another framework is followed by the platform's listener.
    boolean isEngine = hasPlatform && framework != Framework.PLATFORM;
    boolean hasDependency = has(loader, "spancov/Windows") && loader.getResource(MARKER) == null;
    if (isEngine || hasDependency) {
      return;
    }
    File jar = listenerJar(framework, loader);
    if (loader == ClassLoader.getSystemClassLoader()) {
      instrumentation.appendToSystemClassLoaderSearch(new JarFile(jar));
    } else if (loader instanceof URLClassLoader) {
      addUrlMethod().invoke(loader, jar.toURI().toURL());
    } else {
      throw new IOException("no jar can be added to " + loader);
    }
  }

  /** From Java 9 on, the JDK's module must first be opened to us, by an API that Java 8 lacks. */
  private Method addUrlMethod() throws ReflectiveOperationException {
    for (Method method : Instrumentation.class.getMethods()) {
      if ("redefineModule".equals(method.getName())) {
        Method module = Class.class.getMethod("getModule");
        Object jdk = module.invoke(URLClassLoader.class);
        Object opens = singletonMap("java.net", singleton(module.invoke(getClass())));
        method.invoke(instrumentation, jdk, emptySet(), emptyMap(), opens, emptySet(), emptyMap());
      }
    }
    Method addUrl = URLClassLoader.class.getDeclaredMethod("addURL", URL.class);
    addUrl.setAccessible(true);
    return addUrl;
  }

  /** The JVMs of a build share this jar where they have the same JDK and framework. */
  private File listenerJar(Framework framework, ClassLoader loader)
      throws IOException, URISyntaxException, InterruptedException {
    List<String> libraries = new ArrayList<>();
    for (String name : framework.libraries) {
      URL resource = loader.getResource(name + ".class");
      URLConnection connection = resource == null ? null : resource.openConnection();
      if (connection instanceof JarURLConnection) {
        libraries.add(
            Paths.get(((JarURLConnection) connection).getJarFileURL().toURI()).toString());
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
    command.addAll(asList("-d", work.toString(), source, "spancov/LauncherLoader.java"));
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
   * Makes a class use our {@code replacement} wherever it uses the first of {@code candidates} that
   * it knows. Such a name stands once in a class file, in its constant pool. Nothing points into
   * the pool by offset, so the new name may have another length.
   */
  private static byte[] replaceClass(
      byte[] bytes, ClassLoader loader, String replacement, String... candidates) {
    String text = new String(bytes, ISO_8859_1);
    for (String candidate : candidates) {
      // An older spancov-jvm in the suite may lack the replacement.
      if (text.contains(constant(candidate)) && has(loader, replacement)) {
        return text.replace(constant(candidate), constant(replacement)).getBytes(ISO_8859_1);
      }
    }
    return null;
  }

  /** A short name as a {@code CONSTANT_Utf8_info}: the tag 1, two bytes of length, and the text. */
  private static String constant(String name) {
    return "\1\0" + (char) name.length() + name;
  }

  private static boolean has(ClassLoader loader, String className) {
    return loader != null && loader.getResource(className + ".class") != null;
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
