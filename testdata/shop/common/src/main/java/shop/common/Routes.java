package shop.common;

/** Paths that both a service and its callers need. */
public final class Routes {
  public static final String PRODUCTS = "/products";
  public static final String ITEMS = "/items";
  public static final String RESERVATIONS = "/reservations";
  public static final String ORDERS = "/orders";
  public static final String PAYMENTS = "/v1/payments";
  public static final String RECEIPTS = "/v1/receipts";

  private Routes() {}
}
