//! NestJS.

use expect_test::expect;

use super::check;

#[test]
fn the_global_prefix_comes_from_the_config_module() {
    check(
        r#"
//- shop/package.json
{}
//- shop/src/main.ts
import { Controller, Get, Module, forwardRef } from "@nestjs/common";
import { ConfigModule, ConfigService, registerAs } from "@nestjs/config";
import { NestFactory } from "@nestjs/core";
const app = registerAs("app", () => ({ prefix: process.env.PREFIX || "rest" }));
@Controller("books") class Books { @Get() list() {} }
@Module({ imports: [ConfigModule.forRoot({ load: [app] }), forwardRef(() => Shelf)] }) class Root {}
@Module({ controllers: [Books] }) class Shelf {}
async function start() {
  const probe = await NestFactory.create(Root);
  const server = await NestFactory.create(Root);
  server.setGlobalPrefix(probe.get(ConfigService).getOrThrow("app.prefix"));
  await server.listen(80);
}
start();
"#,
        &expect![[r#"
            shop GET /rest/books
        "#]],
    );
}

#[test]
fn every_controller_counts_where_a_list_cannot_be_read() {
    check(
        r#"
//- shop/package.json
{}
//- shop/src/main.ts
import { Module } from "@nestjs/common";
import { NestFactory } from "@nestjs/core";
import { modules } from "./generated";
@Module({ imports: [...modules] }) class Root {}
NestFactory.create(Root).then((server) => server.listen(80));
//- shop/src/books.ts
import { Controller, Get } from "@nestjs/common";
@Controller("books") export class Books { @Get() list() {} }
"#,
        &expect![[r#"
            shop GET /books
        "#]],
    );
}

#[test]
fn a_pattern_is_an_endpoint_of_its_transport() {
    check(
        r#"
//- nest-cli.json
{ "projects": {
  "mail": { "type": "application", "root": "apps/mail" },
  "stock": { "type": "application", "root": "apps/stock" },
  "users": { "type": "application", "root": "apps/users" },
  "common": { "type": "library", "root": "libs/common" } } }
//- package.json
{}
//- tsconfig.json
{ "compilerOptions": { "paths": { "@app/common": ["libs/common/src"] } } }
//- libs/common/src/index.ts
import { Controller, Module } from "@nestjs/common";
import { EventPattern } from "@nestjs/microservices";
@Controller() class Orders { @EventPattern("order.paid") paid() {} }
@Module({ controllers: [Orders] }) export class Root {}
//- apps/mail/src/main.ts
import { NestFactory } from "@nestjs/core";
import { Transport } from "@nestjs/microservices";
import { Root } from "@app/common";
NestFactory.createMicroservice(Root, { transport: Transport.RMQ, options: { queue: "mails" } });
//- apps/stock/src/main.ts
import { NestFactory } from "@nestjs/core";
import { Transport } from "@nestjs/microservices";
import { Root } from "@app/common";
(await NestFactory.create(Root)).connectMicroservice({ transport: Transport.KAFKA });
//- apps/users/src/main.ts
import { NestFactory } from "@nestjs/core";
import { Root } from "@app/common";
NestFactory.createMicroservice(Root, { options: { port: 80 } });
"#,
        &expect![[r#"
            mail RABBITMQ mails
            stock KAFKA order.paid
            unresolved unread-listener libs/common/src/index.ts:3
        "#]],
    );
}

#[test]
fn decorators_declare_rpc_methods_and_root_fields() {
    check(
        r#"
//- shop/package.json
{}
//- shop/stock.proto
syntax = "proto3";
package shop;
message Empty {}
service Stock { rpc Reserve(Empty) returns (Empty); rpc Count(Empty) returns (Empty); rpc Release(Empty) returns (Empty); }
//- shop/src/main.ts
import { Controller, Module } from "@nestjs/common";
import { NestFactory } from "@nestjs/core";
import { Mutation, Query, ResolveField, Resolver } from "@nestjs/graphql";
import { GrpcMethod } from "@nestjs/microservices";
@Controller() class Stock { @GrpcMethod("Stock", "Reserve") take() {} @GrpcMethod() count() {} }
@Resolver() class Books {
  @Query(() => String, { name: "books" }) list() {}
  @Mutation(() => String) lend() {}
  @ResolveField() author() {}
}
@Module({ controllers: [Stock], providers: [Books] }) class Root {}
NestFactory.create(Root);
"#,
        &expect![[r#"
            shop GRAPHQL Mutation.lend
            shop GRAPHQL Query.books
            shop GRPC shop.Stock/Count
            shop GRPC shop.Stock/Reserve
        "#]],
    );
}

#[test]
fn a_cycle_of_children_is_followed_once_and_modules_have_no_limit() {
    check(
        r#"
//- shop/package.json
{}
//- shop/src/main.ts
import { Controller, Get, Module } from "@nestjs/common";
import { NestFactory, RouterModule } from "@nestjs/core";
@Controller("books") class Books { @Get() list() {} }
@Module({ controllers: [Books] }) class Shelf {}
@Module({}) class Empty {}
const entry = { path: "all", children: [{ path: "shelf", module: Shelf }] };
entry.children.push(entry, entry);
@Module({ imports: [RouterModule.register([entry]), MANY Shelf] }) class Root {}
NestFactory.create(Root).then((server) => server.listen(80));
"#
        .replace("MANY", &"{ module: Empty },".repeat(5_500))
        .as_str(),
        &expect!["shop GET /all/shelf/books\n"],
    );
}
