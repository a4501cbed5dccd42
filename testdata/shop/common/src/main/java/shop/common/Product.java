package shop.common;

public record Product(String sku, String name, String category, int cents) {}
