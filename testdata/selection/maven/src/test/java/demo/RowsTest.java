package demo;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@ValueSource(strings = {"a", "b"})
class RowsTest {
  @Parameter String folder;

  @Test
  void opens() {
    Ran.note("opens " + folder);
  }

  @Test
  void closes() {
    Ran.note("closes " + folder);
  }
}
