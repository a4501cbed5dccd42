package shop.contracts;

/** The warehouse's Dubbo interface. */
public interface Shipping {
  int quote(String buyer);

  int daysToDeliver(String buyer);
}
