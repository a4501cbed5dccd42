//! gRPC, listeners and GraphQL.

use expect_test::expect;

use crate::tests::check;

#[test]
fn a_servicer_serves_the_methods_that_it_has() {
    check(
        r#"
//- protos/stock.proto
syntax = "proto3";
package shop;
message M {}
service Stock { rpc Reserve(M) returns (M); rpc Count(M) returns (M); }
//- stock/requirements.txt
//- stock/server.py
import grpc
from generated import stock_pb2_grpc
class Stock(stock_pb2_grpc.StockServicer):
    def Reserve(self, request, context): ...
def serve():
    stock_pb2_grpc.add_StockServicer_to_server(Stock(), grpc.server())
"#,
        &expect![[r"
            stock GRPC shop.Stock/Reserve server.py:6
        "]],
    );
}

#[test]
fn consumers_name_their_topics_and_queues() {
    check(
        r#"
//- mail/requirements.txt
//- mail/worker.py
import os, aio_pika, pika
from confluent_kafka import Consumer
from kafka import KafkaConsumer
KafkaConsumer("paid", os.getenv("TOPIC", "shipped"), group_id="mail")
Consumer({"group.id": "mail"}).subscribe(["refunded"])
KafkaConsumer(os.environ["SECRET_TOPIC"])
def listen():
    channel = pika.BlockingConnection().channel()
    declared = channel.queue_declare(queue="letters")
    channel.basic_consume(declared.method.queue, print)
async def listen_too():
    async with await aio_pika.connect() as connection:
        queue = await (await connection.channel()).declare_queue("cards")
        await queue.consume(print)
"#,
        &expect![[r"
            mail RABBITMQ cards worker.py:14
            mail RABBITMQ letters worker.py:10
            mail KAFKA paid worker.py:4
            mail KAFKA refunded worker.py:5
            mail KAFKA shipped worker.py:4
            unresolved unread-listener worker.py:6
        "]],
    );
}

#[test]
fn root_fields_come_from_classes() {
    check(
        r#"
//- books/requirements.txt
//- books/schema.py
import strawberry
from strawberry.schema.config import StrawberryConfig
class Shelves:
    @strawberry.field(name="shelves")
    def all_shelves(self): ...
class Root(Shelves):
    book_count: int = strawberry.field(resolver=len)
    def helper(self): ...
strawberry.Schema(Root, config=StrawberryConfig(auto_camel_case=False))
//- loans/requirements.txt
//- loans/schema.py
import graphene
class Lend(graphene.Mutation): pass
class Mutation(graphene.ObjectType):
    lend_book = Lend.Field()
graphene.Schema(mutation=Mutation)
"#,
        &expect![[r"
            books GRAPHQL Query.book_count schema.py:7
            books GRAPHQL Query.shelves schema.py:4
            loans GRAPHQL Mutation.lendBook schema.py:3
        "]],
    );
}
