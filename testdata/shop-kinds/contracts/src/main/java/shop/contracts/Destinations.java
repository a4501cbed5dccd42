package shop.contracts;

/** The names that producers and listeners share. */
public final class Destinations {
  public static final String ORDERS = "orders";
  public static final String VIEWS = "views";
  public static final String MAIL_EXCHANGE = "mail";
  public static final String RECEIPT_KEY = "mail.receipt";

  private Destinations() {}
}
