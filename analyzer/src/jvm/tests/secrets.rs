//! No secret of the configuration, and no path of a third party, reaches an inventory.

use std::collections::BTreeMap;

use model::{Inventory, ServiceOverride};

use super::calls::inventory;

fn urls(inventory: &Inventory) -> Vec<&str> {
    let open = inventory.broken_calls.iter().chain(&inventory.unknown_calls).map(|call| &call.site);
    let mut sites: Vec<_> = inventory.calls.iter().map(|call| &call.site).chain(open).collect();
    sites.sort_by_key(|site| site.line);
    sites.into_iter().map(|site| site.url.as_str()).collect()
}

#[test]
fn urls_routes_and_mappings_keep_only_their_shape() {
    let found = inventory(
        r#"//- shop/src/main/resources/application.yml
chat.webhook: https://hooks.vendor.com/services/hidden
chat.inside: http://chat:8065/hooks/9hidden7f3k2
bot.token: hiddenword
partner.url: https://me:hidden?word@partner.example.org
spring.cloud.gateway.routes:
- {uri: "https://me:hidden@api.vendor.com", filters: [PrefixPath=/hidden]}
- {uri: "lb://stock", filters: ["SetPath=/items/${bot.token}"]}
//- shop/src/main/java/A.java
@RestController class A { RestTemplate rest; @Value("${bot.token}") String token;
  @Value("${chat.webhook}") String a; @Value("${chat.inside}") String b; @Value("${partner.url}") String c;
  @PostMapping("/updates/${bot.token}") void run() {
    rest.delete(a);
    rest.delete(b);
    rest.delete(c);
    rest.getForObject("http://stock/items/" + token, X.class);
    rest.getForObject("http://stock/items/HIDDEN123", X.class);
} }"#,
    );
    let expected = [
        "https://hooks.vendor.com/…",
        "http://chat:8065/hooks/{}",
        "https://partner.example.org",
        "http://stock/items/{}",
        "http://stock/items/{}",
    ];
    assert_eq!(urls(&found), expected);
    assert_eq!(found.endpoints[0].address.path(), "/updates/{bot-token}");
    let stored = serde_json::to_string(&found).unwrap();
    assert!(!stored.to_lowercase().contains("hidden"), "{stored}");
}

#[test]
fn a_public_host_that_is_ours_by_an_alias_still_resolves_and_stays_resolved() {
    let mut found = inventory(
        r#"//- shop/src/main/java/A.java
class A { RestTemplate rest; void run() { rest.getForObject("https://api.shop.com/items/low", X.class); } }"#,
    );
    let aliases = ["api.shop.com".to_owned()];
    let addresses =
        BTreeMap::from([("stock", ServiceOverride { aliases: &aliases, base_path: None })]);
    found.link_calls(&addresses);
    let mut saved: Inventory =
        serde_json::from_str(&serde_json::to_string(&found).unwrap()).unwrap();
    saved.link_calls(&addresses);
    assert_eq!(saved.calls[0].address.path(), "/items/low");
}
