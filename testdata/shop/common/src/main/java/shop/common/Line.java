package shop.common;

public record Line(String sku, String name, int cents) {}
