package shop.common;

import java.util.List;

public record Reservation(String order, List<String> skus) {}
