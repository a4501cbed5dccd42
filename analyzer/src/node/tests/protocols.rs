//! gRPC, GraphQL, Kafka and RabbitMQ.

use expect_test::expect;

use super::{check, scan};

#[test]
fn a_grpc_server_has_the_methods_that_it_implements() {
    check(
        r#"
//- shop/package.json
{}
//- shop/shop.proto
syntax = "proto3";
package shop;
message Empty {}
service Stock { rpc Reserve(Empty) returns (Empty); rpc Release(Empty) returns (Empty); }
service Mail { rpc Send(Empty) returns (Empty); }
service Ads { rpc List(Empty) returns (Empty); }
//- shop/mail.ts
export const MailService = { send: { path: "/shop.Mail/Send" } } as const;
//- shop/index.ts
import * as grpc from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";
import health from "grpc-js-health-check";
import { MailService } from "./mail";
const { shop } = grpc.loadPackageDefinition(loadSync("shop.proto"));
const server = new grpc.Server();
server.addService(health.service, new health.Implementation());
server.addService(shop.Stock.service, { reserve() {} });
server.addService(MailService, new (class { send() {} })());
"#,
        &expect![[r#"
            shop GRPC shop.Mail/Send
            shop GRPC shop.Stock/Reserve
        "#]],
    );
}

#[test]
fn a_schema_is_read_from_files_templates_and_objects_and_only_in_a_server() {
    check(
        r#"
//- text/package.json
{}
//- text/loans.graphql
extend type Query { loans: [String] }
//- text/index.js
import { ApolloServer } from "@apollo/server";
const typeDefs = `#graphql
  ${shared}
  type Query { _empty: String, books: [String] }
`;
//- objects/package.json
{}
//- objects/index.js
import { GraphQLObjectType, GraphQLSchema } from "graphql";
import { createYoga } from "graphql-yoga";
const mutation = new GraphQLObjectType({ name: "Root", fields: () => ({ lend: { resolve() {} } }) });
createYoga({ schema: new GraphQLSchema({ mutation }) });
//- remote/package.json
{}
//- remote/index.js
import { createYoga } from "graphql-yoga";
//- client/package.json
{}
//- client/schema.graphql
type Query { books: [String] }
"#,
        &expect![[r#"
            objects GRAPHQL Mutation.lend
            text GRAPHQL Query.books
            text GRAPHQL Query.loans
            unresolved unread-graphql remote/index.js:1
        "#]],
    );
}

const LISTENERS: &str = r#"
//- shop/package.json
{}
//- shop/index.js
const { Kafka } = require("kafkajs");
const amqp = require("amqplib");
async function start() {
  const consumer = new Kafka({}).consumer({ groupId: "billing" });
  await consumer.subscribe({ topics: ["paid", process.env.TOPIC ?? "shipped"] });
  await consumer.subscribe({ topic: process.env.AUDIT });
  const channel = await (await amqp.connect()).createChannel();
  const { queue } = await channel.assertQueue("mails");
  channel.bindQueue(queue, "orders", "order.*");
  channel.consume(queue, () => {});
}
start();
"#;

#[test]
fn listeners_name_their_topics_and_queues() {
    check(
        LISTENERS,
        &expect![[r#"
            shop RABBITMQ mails
            shop KAFKA paid
            shop KAFKA shipped
            unresolved unread-listener shop/index.js:6
        "#]],
    );
}

#[test]
fn listeners_keep_their_group_and_bindings() {
    let inventory = scan(LISTENERS);
    let subscription =
        |position: usize| inventory.endpoints[position].handlers[0].subscription.clone().unwrap();
    assert_eq!(subscription(1).group.as_deref(), Some("billing"));
    let binding = &subscription(0).bindings[0];
    assert_eq!((binding.exchange.as_str(), binding.routing_key.as_str()), ("orders", "order.*"));
}
