package shop.common;

/** Prices are whole cents. */
public final class Money {
  private Money() {}

  public static String format(int cents) {
    return "$%d.%02d".formatted(cents / 100, cents % 100);
  }
}
