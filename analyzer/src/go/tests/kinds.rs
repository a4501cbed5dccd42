//! gRPC, GraphQL and listeners.

use expect_test::expect;

use super::check;

#[test]
fn grpc_serves_the_implemented_methods_of_generated_code() {
    check(
        r#"
//- pb/stock_grpc.pb.go
package stockv1
const (
	Stock_Count_FullMethodName = "/shop.v1.Stock/Count"
	Stock_Forecast_FullMethodName = "/shop.v1.Stock/Forecast"
)
//- main.go
package main
import ("google.golang.org/grpc"; "shop/pb"; "google.golang.org/grpc/health/grpc_health_v1")
type server struct { stockv1.UnimplementedStockServer }
func main() {
	s := grpc.NewServer()
	stockv1.RegisterStockServer(s, &server{})
	grpc_health_v1.RegisterHealthServer(s, &server{})
}
//- count.go
package main
func (s *server) Count() {}
"#,
        &expect![[r"
            shop GRPC shop.v1.Stock/Count
        "]],
    );
}

#[test]
fn connect_and_a_gateway_in_the_same_process() {
    check(
        r#"
//- stock.proto
syntax = "proto3";
package shop;
service Stock { rpc Count(A) returns (B); }
//- pb/stock.pb.gw.go
package pb
func RegisterStockHandlerServer(ctx context.Context, mux *runtime.ServeMux, server StockServer) error {
	mux.Handle(http.MethodGet, pattern_Stock_Count_0, func() {
		runtime.AnnotateIncomingContext(ctx, mux, req, "/shop.Stock/Count", runtime.WithHTTPPathPattern("/v1/{name=items/*}"))
	})
}
//- main.go
package main
import ("google.golang.org/grpc"; "net/http"; "shop/pb"; "shop/gen/shopconnect")
type server struct{}
func (server) Count() {}
func main() {
	path, handler := shopconnect.NewStockHandler(server{})
	http.Handle(path, handler)
	pb.RegisterStockHandlerServer(ctx, gateway, server{})
}
"#,
        &expect![[r"
            shop GET /v1/items/{name1}
            shop GRPC shop.Stock/Count
        "]],
    );
}

#[test]
fn gqlgen_serves_the_schema_that_its_config_names() {
    check(
        r#"
//- gqlgen.yml
schema: [graph/*.graphqls]
//- graph/schema.graphqls
type Query { book(id: ID): String }
extend type Mutation { rate: Int }
//- client/other.graphqls
type Query { foreign: Int }
//- main.go
package main
import ("net/http"; "shop/graph"; "github.com/99designs/gqlgen/graphql/handler")
func main() {
	http.Handle("/query", handler.NewDefaultServer(graph.NewExecutableSchema(graph.Config{})))
}
"#,
        &expect![[r"
            shop GRAPHQL Mutation.rate
            shop GRAPHQL Query.book
        "]],
    );
}

#[test]
fn each_kafka_client_names_its_topics() {
    check(
        r#"
//- main.go
package main
import ("github.com/segmentio/kafka-go"; "github.com/IBM/sarama"; "github.com/twmb/franz-go/pkg/kgo")
import confluent "github.com/confluentinc/confluent-kafka-go/v2/kafka"
func main() {
	kafka.NewReader(kafka.ReaderConfig{GroupTopics: []string{"a", "b"}})
	group, _ := sarama.NewConsumerGroup(nil, "packing", nil)
	for { group.Consume(ctx, []string{"c"}, nil) }
	consumer, _ := confluent.NewConsumer(&confluent.ConfigMap{"group.id": "packing"})
	consumer.SubscribeTopics([]string{"d"}, nil)
	kgo.NewClient(kgo.ConsumeTopics("e", "f"))
}
"#,
        &expect![[r"
            shop KAFKA a
            shop KAFKA b
            shop KAFKA c
            shop KAFKA d
            shop KAFKA e
            shop KAFKA f
        "]],
    );
}

#[test]
fn a_queue_keeps_its_name_through_its_declaration() {
    check(
        r#"
//- main.go
package main
import amqp "github.com/rabbitmq/amqp091-go"
import "github.com/nats-io/nats.go"
func main() {
	connection, _ := amqp.Dial(url)
	channel, _ := connection.Channel()
	queue, _ := channel.QueueDeclare("receipts", true, false, false, false, nil)
	channel.Consume(queue.Name, "", true, false, false, false, nil)
	bus, _ := nats.Connect(url)
	bus.QueueSubscribe("orders.paid", "packing", func(*nats.Msg) {})
}
"#,
        &expect![[r"
            shop NATS orders.paid
            shop RABBITMQ receipts
        "]],
    );
}
