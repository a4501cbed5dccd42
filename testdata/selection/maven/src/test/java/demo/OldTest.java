package demo;

import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

@RunWith(Parameterized.class)
public class OldTest {
  @Parameterized.Parameter public int count;

  @Parameterized.Parameters
  public static Object[] counts() {
    return new Object[] {1, 2};
  }

  @Test
  public void adds() {
    Ran.note("adds " + count);
  }

  @Test
  public void addsNone() {
    Ran.note("addsNone " + count);
  }
}
