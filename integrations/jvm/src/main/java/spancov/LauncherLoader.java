package spancov;

/**
 * Stands in for JUnit's {@code ClassLoaderUtils} where the platform looks for listeners.
 *
 * <p>Before version 8, Gradle brings a launcher of its own, in a class loader below that of the
 * tests. The platform searches only the tests' loader, in which no listener could be linked. The
 * agent of {@code spancov run} makes it search the launcher's, which sees all that the other does.
 */
public final class LauncherLoader {
  private LauncherLoader() {}

  /** The class loader to which the agent has added the listener. */
  public static ClassLoader getDefaultClassLoader() {
    return LauncherLoader.class.getClassLoader();
  }
}
