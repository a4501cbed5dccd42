//! Message listeners, and the producers that reach them.

use expect_test::expect;

use super::{check_kinds, scan, write};

#[test]
fn names_come_from_constants_placeholders_and_expressions() {
    check_kinds(
        r##"
//- mail/src/main/resources/application.yml
topics: {joined: '${JOINED:customer.joined}', list: 'a, b', left: customer.left}
//- mail/src/main/java/Topics.java
@ConfigurationProperties("topics") @Component class Topics { static final String PAID = "paid"; String left; }
//- mail/src/main/java/Listens.java
@KafkaListener(topics = "composed") @interface Listens {}
//- mail/src/main/java/Mail.java
@Component class Mail {
    final String own = "own";
    @KafkaListener(topics = {"${topics.joined}", Topics.PAID}, groupId = "mail") void greet() {}
    @KafkaListener(topics = Topics.PAID, id = "audit") void audit() {}
    @KafkaListener(topics = "#{'${topics.list}'.split(',')}") void each() {}
    @KafkaListener(topics = "#{@topics.left}") void part() {}
    @KafkaListener(topics = "#{__listener.own}.#{T(Topics).PAID}") void mine() {}
    @KafkaListener(topicPattern = "shop\\..*") void all() {}
    @KafkaListener(topicPartitions = @TopicPartition(topic = "split", partitions = "0")) void first() {}
    @KafkaListener(topics = "${ONLY_IN_ENVIRONMENT}") void unknown() {}
    @Listens void composed() {}
    @JmsListeners({@JmsListener(destination = "one"), @JmsListener(destination = "two")}) void both() {}
    @SqsListener("https://sqs.example.com/123/late") void late() {}
    @PulsarListener(topics = "pulse", subscriptionName = "mail") void pulse() {}
}
//- mail/src/main/java/Rocket.java
@Service @RocketMQMessageListener(topic = "launch", consumerGroup = "crew") class Rocket { public void onMessage(String m) {} }
//- mail/src/main/java/Bean.java
@MessageDriven(activationConfig = @ActivationConfigProperty(propertyName = "destinationLookup", propertyValue = "java:/jms/queue/Old"))
class Bean { public void onMessage(Message m) {} }
//- mail/src/main/java/Retired.java
@Slf4j class Retired { @KafkaListener(topics = "retired") void take() {} }
"##,
        &expect![[r#"
            mail JMS Old Bean.onMessage
            mail KAFKA a Mail.each
            mail KAFKA b Mail.each
            mail KAFKA composed Mail.composed
            mail KAFKA customer.joined Mail.greet group=mail
            mail KAFKA customer.left Mail.part
            mail SQS late Mail.late
            mail ROCKETMQ launch Rocket.onMessage group=crew
            mail JMS one Mail.both
            mail KAFKA own.paid Mail.mine
            mail KAFKA paid Mail.greet group=mail Mail.audit group=audit
            mail PULSAR pulse Mail.pulse group=mail
            mail KAFKA shop\..* Mail.all pattern
            mail KAFKA split Mail.first
            mail JMS two Mail.both
            unresolved unread-listener Mail.java:10
            notice not-a-bean
        "#]],
    );
}

#[test]
fn an_unknown_name_comes_with_the_line_that_supplies_it() {
    let folder = write(
        r#"
//- mail/src/main/java/Mail.java
@Component class Mail { @KafkaListener(topics = "${TOPIC}") void take() {} }
"#,
    );
    let reason = &scan(folder.path(), &[""], &[]).unresolved[0].reason;
    assert!(
        reason.contains("`${TOPIC}` has no value") && reason.ends_with("`mail KAFKA NAME`"),
        "{reason}"
    );
}

#[test]
fn a_rabbit_queue_is_reached_through_its_bindings() {
    check_kinds(
        r##"
//- stock/src/main/resources/application.properties
returns.routing-key=goods.*.returned
//- stock/src/main/java/Wiring.java
import org.springframework.amqp.core.*;
@Configuration class Wiring {
    @Value("${returns.routing-key}") String key;
    @Bean Queue returns() { return QueueBuilder.durable("returns").withArgument("a", 1).build(); }
    @Bean Queue news() { return new AnonymousQueue(); }
    @Bean TopicExchange goods() { return new TopicExchange("goods"); }
    @Bean Binding first(Queue returns, TopicExchange goods) { return BindingBuilder.bind(returns).to(goods).with(key); }
    @Bean Binding second() { return BindingBuilder.bind(news()).to(new FanoutExchange("all")); }
}
//- stock/src/main/java/Returns.java
@Component @RabbitListener(queues = "returns") class Returns {
    @RabbitHandler void item(Item item) {}
    @RabbitHandler void box(Box box) {}
    @RabbitListener(queues = "#{news.name}") void hear() {}
}
//- stock/src/main/kotlin/Counts.kt
@Component class Counts {
    @RabbitListener(bindings = [QueueBinding(value = Queue("counts", durable = "true"), exchange = Exchange(name = "goods"), key = ["counted"])])
    fun count() {}
}
//- shop/src/main/java/Shop.java
import org.springframework.amqp.rabbit.core.RabbitTemplate;
@RestController class Shop {
    RabbitTemplate rabbit;
    @PostMapping("/back") void back(Item item) { send("goods." + item.kind() + ".returned", item); }
    @PostMapping("/count") void count() { rabbit.convertAndSend("counts", "now", message -> message); }
    @PostMapping("/tell") void tell() { rabbit.convertAndSend("all", "", "news"); send("lost", null); }
    void send(String key, Item item) { rabbit.convertAndSend("goods", key, item); }
}
"##,
        &expect![[r#"
            shop POST /back Shop.back
            shop POST /count Shop.count
            shop POST /tell Shop.tell
            stock RABBITMQ all Returns.hear [all/]
            stock RABBITMQ counts Counts.count [goods/counted]
            stock RABBITMQ returns Returns.item [goods/goods.*.returned] Returns.box [goods/goods.*.returned]
            call shop > stock RABBITMQ all from POST /tell
            call shop > stock RABBITMQ counts from POST /count
            call shop > stock RABBITMQ returns from POST /back
            outside-system shop > rabbitmq://goods/lost
        "#]],
    );
}

#[test]
fn plain_clients_and_containers_subscribe() {
    check_kinds(
        r#"
//- fraud/src/main/kotlin/Main.kt
import org.apache.kafka.clients.consumer.KafkaConsumer
val topic = System.getenv("TOPIC") ?: "orders"
fun main() {
    val consumer = KafkaConsumer<String, ByteArray>(props).apply { subscribe(listOf(topic)) }
    consumer.subscribe(listOf(if (isOld) "guessed" else chosen()))
}
//- audit/src/main/java/Audit.java
import org.apache.kafka.clients.consumer.*;
class Audit {
    Consumer<String, String> consumer;
    void start() { consumer.subscribe(Pattern.compile("ord.*")); }
    void run() { consumer.poll(1); }
}
//- audit/src/main/java/Jobs.java
import com.rabbitmq.client.*;
class Jobs { void start(ConnectionFactory factory) {
    var channel = factory.newConnection().createChannel();
    String queue = channel.queueDeclare().getQueue();
    channel.queueBind(queue, "logs", "error");
    channel.basicConsume(queue, true, (tag, message) -> {}, tag -> {});
} }
//- sums/src/main/java/Sums.java
import org.apache.kafka.streams.*;
@Configuration class Sums { @Bean KStream<A, B> sum(StreamsBuilder builder) {
    builder.stream(Arrays.asList("left", "right")).mapValues(value -> value).to("orders");
} }
//- old/pom.xml
POM(old, spring-jms)
//- old/src/main/java/Index.java
class Index implements MessageListener { public void onMessage(Message message) {} }
//- old/src/main/resources/jms.xml
<beans xmlns="http://www.springframework.org/schema/beans">
  <bean id="added" class="org.apache.activemq.command.ActiveMQTopic"><constructor-arg value="item-added"/></bean>
  <bean id="index" class="Index"/>
  <bean class="org.springframework.jms.listener.DefaultMessageListenerContainer">
    <property name="destination" ref="added"/><property name="messageListener" ref="index"/>
  </bean>
</beans>
"#,
        &expect![[r#"
            audit RABBITMQ logs:error Jobs.start [logs/error]
            audit KAFKA ord.* Audit.run pattern
            fraud KAFKA orders MainKt.main
            old JMS item-added Index.onMessage
            sums KAFKA left Sums.sum
            sums KAFKA right Sums.sum
            call sums > audit KAFKA ord.* from KAFKA left from KAFKA right
            call sums > fraud KAFKA orders from KAFKA left from KAFKA right
            unresolved unread-listener Main.kt:5
            notice no-application
            notice no-application
            notice no-application
        "#]],
    );
}

#[test]
fn the_configuration_binds_functions_and_channels() {
    check_kinds(
        r#"
//- points/pom.xml
POM(points, spring-cloud-starter-stream-rabbit, spring-cloud-stream-binder-kafka)
//- points/src/main/resources/application.yml
spring.cloud.function.definition: check|award;tick;expire
spring.cloud.stream:
  default-binder: rabbit
  bindings:
    checkaward-in-0: {destination: paid, group: points}
    checkaward-out-0: {destination: awarded, binder: kafka}
    input: {destination: legacy}
//- points/src/main/java/Points.java
import org.springframework.cloud.stream.messaging.Sink;
@Configuration class Points {
    @Bean Function<A, A> check() {}
    @Bean Function<A, B> award() {}
    @Bean Supplier<A> tick() {}
    @Bean Consumer<A> unbound() {}
    @StreamListener(Sink.INPUT) void legacy(A a) {}
}
//- points/src/main/java/Expire.java
@Component class Expire implements Consumer<A> { public void accept(A a) {} }
//- shop/pom.xml
POM(shop, spring-cloud-starter-stream-rabbit)
//- shop/src/main/resources/application.properties
spring.cloud.stream.bindings.pay-out-0.destination=paid
//- shop/src/main/java/Shop.java
import org.springframework.cloud.stream.function.StreamBridge;
@RestController class Shop { StreamBridge bridge; @PostMapping("/pay") void pay() { bridge.send("pay-out-0", 1); } }
//- stats/pom.xml
POM(stats, quarkus-messaging-kafka)
//- stats/src/main/resources/application.properties
mp.messaging.incoming.scores.topic=awarded
mp.messaging.outgoing.alerts.topic=alarm
//- stats/src/main/java/Stats.java
import org.eclipse.microprofile.reactive.messaging.*;
class Stats {
    @Channel("alerts") Emitter<A> alerts;
    @Incoming("scores") @Outgoing("inner") A add(A a) { alerts.send(a); }
    @Incoming("inner") void keep(A a) {}
}
//- pager/src/main/java/Pager.java
import io.micronaut.configuration.kafka.annotation.*;
@KafkaListener class Pager { @Topic("alarm") void page() {} }
"#,
        &expect![[r#"
            pager KAFKA alarm Pager.page
            points RABBITMQ expire-in-0 Expire.accept [expire-in-0/]
            points RABBITMQ legacy Points.legacy [legacy/]
            points RABBITMQ paid Points.check group=points [paid/]
            shop POST /pay Shop.pay
            stats KAFKA awarded Stats.add
            call points > stats KAFKA awarded from RABBITMQ paid
            call shop > points RABBITMQ paid from POST /pay
            call stats > pager KAFKA alarm from KAFKA awarded
        "#]],
    );
}

#[test]
fn a_library_listens_only_for_the_applications_that_scan_it() {
    check_kinds(
        r#"
//- events/pom.xml
POM(events)
//- events/src/main/java/mail/events/Paid.java
package mail.events;
@Component class Paid { @KafkaListener(topics = "${topic}") void take() {} }
//- events/src/main/java/mail/events/Sender.java
package mail.events;
import org.springframework.kafka.core.KafkaTemplate;
import org.apache.kafka.clients.producer.ProducerRecord;
@Component public class Sender { KafkaTemplate<A, B> kafka; public void send(String topic) { kafka.send(new ProducerRecord<>(topic, 1)); } }
//- mail/pom.xml
POM(mail, events)
//- mail/src/main/resources/application.properties
topic=paid
//- mail/src/main/java/mail/Main.java
package mail;
APP
//- shop/pom.xml
POM(shop, events)
//- shop/src/main/java/shop/Main.java
package shop;
import mail.events.Sender;
APP
@RestController class Shop { Sender sender; @PostMapping("/pay") void pay() { sender.send("paid"); } }
"#,
        &expect![[r#"
            mail KAFKA paid Paid.take
            shop POST /pay Shop.pay
            call shop > mail KAFKA paid from POST /pay
            notice outside-component-scan
        "#]],
    );
}

#[test]
fn producers_may_be_interfaces_and_names_may_be_in_enums() {
    check_kinds(
        r#"
//- mail/src/main/java/Mail.java
@Component class Mail {
    @KafkaListener(topics = {"paid", "shipped", "packed"}) void take() {}
    @RocketMQMessageListener(topic = "late") @Component static class Late {}
}
//- shop/src/main/java/Topics.java
@Getter enum Topics { LATE(1, "late"), PAID(2, "paid"); int code; String topic; }
//- shop/src/main/java/Events.java
@KafkaClient interface Events { @Topic("shipped") void ship(A a); void send(@Topic String topic, A a); }
//- shop/src/main/java/Channels.java
import org.springframework.cloud.stream.annotation.Output;
interface Channels { @Output("packing") MessageChannel packing(); }
//- shop/src/main/resources/application.properties
spring.cloud.stream.bindings.packing.destination=packed
spring.cloud.stream.default-binder=kafka
//- shop/src/main/java/Shop.java
import org.apache.rocketmq.spring.core.RocketMQTemplate;
@RestController class Shop {
    Events events; Channels channels; RocketMQTemplate rocket;
    @PostMapping("/ship") void ship(A a) { events.ship(a); }
    @PostMapping("/pay") void pay(A a) { events.send(Topics.PAID.getTopic(), a); }
    @PostMapping("/pack") void pack(A a) { channels.packing().send(a); }
    @PostMapping("/wait") void delay(A a) { rocket.syncSend(Topics.LATE.getTopic() + ":" + a.tag(), a); }
}
"#,
        &expect![[r#"
            mail ROCKETMQ late Late.
            mail KAFKA packed Mail.take
            mail KAFKA paid Mail.take
            mail KAFKA shipped Mail.take
            shop POST /pack Shop.pack
            shop POST /pay Shop.pay
            shop POST /ship Shop.ship
            shop POST /wait Shop.delay
            call shop > mail ROCKETMQ late from POST /wait
            call shop > mail KAFKA packed from POST /pack
            call shop > mail KAFKA paid from POST /pay
            call shop > mail KAFKA shipped from POST /ship
        "#]],
    );
}

#[test]
fn eventuate_handlers_listen_through_the_broker_of_the_build() {
    check_kinds(
        r#"
//- kitchen/pom.xml
POM(kitchen, eventuate-tram-spring-jdbc-kafka)
//- kitchen/src/main/java/Order.java
package shop;
class Order {}
//- kitchen/src/main/java/Handlers.java
package shop;
import io.eventuate.tram.events.subscriber.*;
class Handlers { DomainEventHandlers handlers() {
    return DomainEventHandlersBuilder.forAggregateType(Order.class.getName()).onEvent(Paid.class, this::cook)
        .andForAggregateType("menu").onEvent(Revised.class, this::revise).build();
} }
//- kitchen/src/main/java/Saga.java
import io.eventuate.tram.sagas.simpledsl.SimpleSaga;
class Saga implements SimpleSaga<State> {}
"#,
        &expect![[r#"
            kitchen KAFKA menu Handlers.handlers
            kitchen KAFKA shop.Order Handlers.handlers
            unresolved unread-listener Saga.java:2
        "#]],
    );
}

#[test]
fn a_deployment_sets_the_names_of_topics() {
    check_kinds(
        r#"
//- compose.yaml
services: {mail: {build: mail, environment: {PAID_TOPIC: paid.v2, TOPICS_LEFT: left.v2}}}
//- mail/src/main/resources/application.properties
topics.left=left
//- mail/src/main/java/Mail.java
@Component class Mail { @KafkaListener(topics = {"${PAID_TOPIC:paid}", "${topics.left}"}) void take() {} }
"#,
        &expect![[r#"
            mail KAFKA left.v2 Mail.take
            mail KAFKA paid.v2 Mail.take
        "#]],
    );
}
