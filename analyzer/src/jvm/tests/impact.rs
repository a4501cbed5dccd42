//! How far a change to one method, or to a shared class, reaches.

use std::fs;

use super::write;
use crate::{ChangedFile, ScanOptions, place};

const SYSTEM: &str = r#"
//- common/pom.xml
POM(common)
//- common/src/main/java/Money.java
class Money { int round() { return 1; } }
//- common/src/main/java/Invoice.java
@Data class Invoice { Money total; }
//- common/src/main/java/Audit.java
@Component class Audit implements Filter { int level() { return 2; } }
//- stock/pom.xml
POM(stock, common)
//- stock/src/main/java/Main.java
@SpringBootApplication class Main {}
//- stock/src/main/java/Items.java
@RestController class Items { @GetMapping("/items") void all() {} }
//- stock/src/main/java/Levels.java
@Component class Levels {
    @KafkaListener(topics = "sold") int lower() { return 6; }
    @KafkaListener(topics = "returned") int raise() { return 7; }
}
//- stock/src/main/java/Counts.java
@Component class Counts { @KafkaListener(topics = "${UNSET}") int reset() { return 8; } }
//- shop/pom.xml
POM(shop, common)
//- shop/src/main/java/Main.java
@SpringBootApplication class Main {}
//- shop/src/main/java/Orders.java
interface Orders {
    int create();
    int cancel();
    int refund();
}
//- shop/src/main/java/StoredOrders.java
@Service class StoredOrders implements Orders {
    public int create() { return 3 + number(); }
    public int cancel() { return 4; }
    public int refund() { return cancel(); }
    private int number() { return 5; }
}
//- shop/src/main/java/Seeder.java
@Component class Seeder implements CommandLineRunner {
    Orders orders;
    public void run() { orders.create(); }
}
//- shop/src/main/java/Api.java
@RestController class Api {
    Orders orders;
    @PostMapping("/create") void a() { orders.create(); }
    @PostMapping("/cancel") void b() { orders.cancel(); }
    @PostMapping("/refund") void c() { orders.refund(); }
    @GetMapping("/price") Money d() {}
}
"#;

/// The paths and the whole services that are affected if `file` had `return 0` for `statement`.
fn affected(file: &str, statement: &str) -> (Vec<String>, Vec<String>) {
    let folder = write(SYSTEM);
    let root = folder.path().canonicalize().unwrap();
    let path = root.join(file);
    let before = Some(fs::read_to_string(&path).unwrap().replace(statement, "return 0"));
    let changed = ChangedFile { name: file.to_owned(), path, before };
    let change = place(&[root], &ScanOptions::default(), &[changed]).unwrap().1.remove(0);
    (
        change.endpoints.into_iter().map(|endpoint| endpoint.address.path().to_owned()).collect(),
        change.services,
    )
}

#[test]
fn a_seeder_counts_only_if_it_calls_the_changed_method() {
    let file = "shop/src/main/java/StoredOrders.java";
    let (paths, services) = affected(file, "return 4");
    assert_eq!(paths, ["/cancel", "/refund"]);
    assert!(services.is_empty(), "{services:?}");
    assert_eq!(affected(file, "return 5").1, ["shop"]);
}

#[test]
fn a_shared_class_counts_where_it_is_used_unless_a_framework_runs_it() {
    let (paths, services) = affected("common/src/main/java/Money.java", "return 1");
    assert_eq!(paths, ["/price"]);
    assert!(services.is_empty(), "{services:?}");
    assert_eq!(affected("common/src/main/java/Audit.java", "return 2").1, ["shop", "stock"]);
}

#[test]
fn a_listener_is_a_handler_unless_its_topic_is_unknown() {
    assert_eq!(
        affected("stock/src/main/java/Levels.java", "return 6"),
        (vec!["sold".into()], vec![])
    );
    assert_eq!(affected("stock/src/main/java/Counts.java", "return 8").1, ["stock"]);
}
