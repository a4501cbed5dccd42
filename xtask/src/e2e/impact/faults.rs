//! One-line changes that break the shop.

/// A module, a class, a text that is in it once, and what replaces that.
pub(super) struct Fault(pub &'static str, pub &'static str, pub &'static str, pub &'static str);

#[rustfmt::skip]
pub(super) const FAULTS: [Fault; 22] = [
    Fault("catalog", "CategoryController", "products.categories()", "List.of()"),
    Fault("catalog", "AvailabilityService", "level.count() > 0", "level.count() < 0"),
    Fault("catalog", "ProductController", "products.search(name, category)", "products.search(\"\", category)"),
    Fault("catalog", "ProductController", "\"/{sku}/availability\"", "\"/{sku}/available\""),
    Fault("catalog", "ProductController", "products.find(sku).map(", "products.find(\"teapot\").map("),
    Fault("catalog", "ProductRepository", "order by name", "order by name desc"),
    Fault("catalog", "ReviewController", "order by id desc limit ?", "order by id limit 0 * ?"),
    Fault("catalog", "ReviewController", "review.author(), review.text()", "review.text(), review.author()"),
    Fault("stock", "ItemController", "warehouse.level(sku)", "warehouse.level(\"none\")"),
    Fault("stock", "ItemController", "warehouse.set(sku, count)", "warehouse.set(sku, 0)"),
    Fault("stock", "ReservationController", "!warehouse.reserve(", "warehouse.reserve("),
    Fault("stock", "Warehouse", "getOrDefault(sku, 0)", "getOrDefault(sku, 1)"),
    Fault("payments", "PaymentController", "\"Visa\", ", ""),
    Fault("payments", "PaymentController", "ledger.refund(order)", "ledger.refund(\"\")"),
    Fault("payments", "Ledger", "\"0000\"", "\"4242\""),
    Fault("orders", "CartController", "carts.remove(customer, sku)", "carts.empty(customer)"),
    Fault("orders", "CartService", "product.name()", "sku"),
    Fault("orders", "OrderController", "orders.cancel(id)", "orders.get(id)"),
    Fault("orders", "OrderService", "\"Card declined\"", "\"Declined\""),
    Fault("orders", "OrderService", "\"paid\"", "\"open\""),
    Fault("common", "Money", "cents / 100", "cents / 10"),
    Fault("common", "Money", "\"$%d", "\"%d"),
];
