package shop.common;

public record Charge(String order, String card, int cents) {}
