//! The methods behind an endpoint.

use super::{scan, write};

/// The files and lines behind the first endpoint.
fn behind(fixture: &str) -> Vec<String> {
    let folder = write(fixture);
    let inventory = scan(folder.path(), &[""], &[]);
    let endpoint = &inventory.endpoints[0];
    let service =
        inventory.services.iter().find(|service| service.name == endpoint.service).unwrap();
    let found = crate::callees(&[folder.path().into()], &[(service, vec![endpoint])]).unwrap();
    found[&endpoint.into()].ranges().map(|(file, lines)| format!("{file}:{lines}")).collect()
}

#[test]
fn calls_are_followed_through_interfaces_references_and_results() {
    let fixture = r#"
//- a/Api.java
package a;
@RestController class Api {
  Store store;
  @GetMapping("/x") void x() { var item = this.store.find(1); item.check(); run(this::late); }
  void late() { late(); }
  void unused() {}
}
//- a/Store.java
package a;
interface Store { Item find(int id); }
//- a/Memory.java
package a;
class Memory implements Store {
  public Item find(int id) { return Item.of(); }
  public Item find(int id, int other) { return null; }
}
//- a/Item.java
package a;
class Item {
  static Item of() { return null; }
  void check() {}
  void late() {}
}
"#;
    let expected = ["a/Api.java:5", "a/Item.java:3-4", "a/Memory.java:3", "a/Store.java:2"];
    assert_eq!(behind(fixture), expected);
}

#[test]
fn kotlin_files_are_named_by_their_package() {
    let fixture = r#"
//- Api.kt
package com.shop
@RestController class Api(private val store: Store) {
  @GetMapping("/x") fun x() = tidy(store.find())
}
class Store {
  fun find(limit: Int = 1) = "x"
  fun unused() = 1
}
fun tidy(text: String) = text
"#;
    assert_eq!(behind(fixture), ["com/shop/Api.kt:6,9"]);
}
