//! gRPC and Dubbo: what is served, and who calls it.

use expect_test::expect;

use super::check_kinds;

const PROTO: &str = r#"
//- api/src/main/resources/travel.proto
package travel.v1;
option java_package = "com.travel";
service Seating { rpc Hold (A) returns (A); rpc free_all (A) returns (A); rpc Swap (A) returns (A); }
service Meals { rpc Order (A) returns (A); }
//- api/pom.xml
POM(api)
"#;

#[test]
fn a_server_serves_the_methods_that_it_overrides() {
    check_kinds(
        &format!(
            "{PROTO}{}",
            r"
//- seats/src/main/java/Base.java
import com.travel.SeatingGrpc.SeatingImplBase;
abstract class Base extends SeatingImplBase { public void hold(A a, StreamObserver<A> reply) {} }
//- seats/src/main/java/Seats.java
@GrpcService class Seats extends Base {
    public void freeAll(A a, StreamObserver<A> reply) {}
    private void swap(A a) {}
}
//- seats/src/main/java/Probe.java
import io.grpc.health.v1.HealthGrpc;
@GrpcService class Probe extends HealthGrpc.HealthImplBase { public void check(A a, B b) {} }
//- seats/src/main/java/Old.java
class Old extends SeatingGrpc.SeatingImplBase { public void swap(A a, B b) {} }
//- seats/src/main/java/Bags.java
@GrpcService class Bags extends BaggageGrpc.BaggageImplBase { public void drop(A a, B b) {} }
//- coroutines/src/main/kotlin/Galley.kt
@GrpcService class Galley : MealsGrpcKt.MealsCoroutineImplBase() { override suspend fun order(a: A) = a }
//- reactor/src/main/java/Galley.java
@GrpcService class Galley extends ReactorMealsGrpc.MealsImplBase { public Mono<A> order(Mono<A> a) {} }
//- quarkus/src/main/java/Galley.java
import io.quarkus.grpc.GrpcService;
@GrpcService class Galley implements Meals { public Uni<A> order(A a) {} }
//- plain/src/main/java/Main.java
class Main { void start() { builder.addService(new MealsGrpc.MealsImplBase() {
    public void order(A a, StreamObserver<A> reply) { hold(a); }
}); } }
//- triple/src/main/java/Galley.java
import org.apache.dubbo.config.annotation.DubboService;
@DubboService class Galley extends DubboMealsTriple.MealsImplBase { public A order(A a) {} }
"
        ),
        &expect![[r#"
            coroutines GRPC travel.v1.Meals/Order Galley.order
            plain GRPC travel.v1.Meals/Order Main.start
            quarkus GRPC travel.v1.Meals/Order Galley.order
            reactor GRPC travel.v1.Meals/Order Galley.order
            seats GRPC travel.v1.Seating/Hold Seats.hold
            seats GRPC travel.v1.Seating/free_all Seats.freeAll
            triple DUBBO travel.v1.Meals/Order Galley.order
            unresolved unread-rpc Bags.java:1
            notice not-a-bean
        "#]],
    );
}

#[test]
fn a_stub_calls_whoever_serves_the_method() {
    check_kinds(
        &format!(
            "{PROTO}{}",
            r#"
//- seats/src/main/java/Seats.java
@GrpcService class Seats extends SeatingGrpc.SeatingImplBase {
    public void hold(A a, StreamObserver<A> reply) {}
    public void freeAll(A a, StreamObserver<A> reply) { MealsGrpc.newFutureStub(channel).order(a); }
}
//- web/src/main/java/Seating.java
import com.travel.SeatingGrpc;
@Component class Client {
    private final SeatingGrpc.SeatingBlockingStub stub;
    Client(Channel channel) { stub = SeatingGrpc.newBlockingStub(channel); }
    A book(A a) { return stub.withDeadlineAfter(1, SECONDS).hold(a); }
    A change(A a) { return stub.swap(a); }
}
//- web/src/main/java/Trips.java
@RestController class Trips { Client client; @PostMapping("/trips") A add(A a) { return client.book(a); } }
//- app/src/main/kotlin/Trips.kt
@RestController class Trips(channel: Channel) {
    private val seats = SeatingGrpcKt.SeatingCoroutineStub(channel)
    @DeleteMapping("/trips") suspend fun clear(a: A) = seats.freeAll(a)
}
"#
        ),
        &expect![[r#"
            app DELETE /trips Trips.clear
            seats GRPC travel.v1.Seating/Hold Seats.hold
            seats GRPC travel.v1.Seating/free_all Seats.freeAll
            web POST /trips Trips.add
            call app > seats GRPC travel.v1.Seating/free_all from DELETE /trips
            call web > seats GRPC travel.v1.Seating/Hold from POST /trips
            broken-call web > grpc://travel.v1.Seating/Swap
            outside-system seats > grpc://travel.v1.Meals/Order
        "#]],
    );
}

#[test]
fn dubbo_exports_by_annotation_by_xml_and_in_code() {
    check_kinds(
        r#"
//- api/pom.xml
POM(api, dubbo)
//- api/src/main/java/bank/Wallets.java
package bank;
public interface Wallets extends Audited {
    long balance(String owner);
    long balance(long id);
    static Wallets none() { return null; }
}
//- api/src/main/java/bank/Audited.java
package bank;
public interface Audited { default void audit() {} }
//- api/src/main/java/bank/WalletsMock.java
package bank;
public class WalletsMock implements Wallets { public long balance(String owner) { return 0; } }
//- api/src/main/java/bank/Rates.java
package bank;
public interface Rates { int rate(); }
//- wallet/pom.xml
POM(wallet, api)
//- wallet/src/main/java/Stored.java
import bank.*;
import com.alibaba.dubbo.config.annotation.Service;
@Service(interfaceClass = Wallets.class) class Stored implements Runnable, Wallets {
    public long balance(String owner) { return 0; }
    public long balance(long id) { return 0; }
}
//- wallet/src/main/java/Local.java
import bank.Rates;
import org.apache.dubbo.config.annotation.DubboReference;
import org.springframework.stereotype.Service;
@Service class Local implements Rates { public int rate() { return 0; } }
//- wallet/src/main/java/Loans.java
import jar.Lending;
@DubboService class Loans implements Lending { @Override public void lend() {} void helper() {} }
//- wallet/src/main/java/Cards.java
import jar.*;
@org.apache.dubbo.config.annotation.DubboService class Cards implements Issuing { @Override public void issue() {} }
//- xml/pom.xml
POM(xml, api)
//- xml/src/main/java/Fixed.java
class Fixed implements bank.Rates { public int rate() { return 1; } }
//- xml/src/main/resources/spring/provider.xml
<beans xmlns="http://www.springframework.org/schema/beans" xmlns:d="http://code.alibabatech.com/schema/dubbo">
  <bean id="rates" class="Fixed"/>
  <d:service interface="bank.Rates" ref="rates"/>
  <!-- <d:service interface="bank.Wallets" ref="old"/> -->
</beans>
//- plain/pom.xml
POM(plain, api)
//- plain/src/main/java/Main.java
import org.apache.dubbo.config.ServiceConfig;
class Main implements bank.Audited { void start() {
    ServiceConfig<bank.Audited> config = new ServiceConfig<>();
    config.setInterface(bank.Audited.class);
    ReferenceConfig<bank.Rates> other = new ReferenceConfig<>();
    other.setInterface(bank.Rates.class);
} }
//- web/pom.xml
POM(web, api)
//- web/src/main/java/Home.java
import bank.Wallets;
@RestController class Home {
    @DubboReference Wallets wallets;
    @GetMapping("/home") long show() { return wallets.balance("me"); }
}
"#,
        &expect![[r#"
            plain DUBBO bank.Audited/audit Main.audit
            wallet DUBBO bank.Wallets/audit Stored.audit
            wallet DUBBO bank.Wallets/balance Stored.balance Stored.balance
            wallet DUBBO jar.Lending/lend Loans.lend
            web GET /home Home.show
            xml DUBBO bank.Rates/rate Fixed.rate
            call web > wallet DUBBO bank.Wallets/balance from GET /home
            unresolved unread-rpc Cards.java:2
            notice no-application
            notice no-application
            notice no-application
        "#]],
    );
}
