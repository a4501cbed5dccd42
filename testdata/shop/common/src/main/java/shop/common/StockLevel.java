package shop.common;

public record StockLevel(String sku, int count) {}
