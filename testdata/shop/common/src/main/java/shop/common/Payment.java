package shop.common;

public record Payment(String order, int cents, boolean refunded) {}
