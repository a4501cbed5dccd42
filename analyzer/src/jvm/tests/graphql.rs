//! GraphQL root fields, from schemas and from code.

use expect_test::expect;

use super::{check_kinds, scan, write};

#[test]
fn the_schema_gives_the_fields_and_the_code_their_resolvers() {
    check_kinds(
        r#"
//- blog/src/main/resources/graphql/schema.graphqls
schema { query: Reads mutation: Mutation }
type Reads { post: Post latest: Post authors: [ID] } type Mutation { publish: Post } type Post { author: ID }
//- blog/src/main/resources/clients/wiki.graphqls
extend type Reads { page: ID }
//- blog/src/main/java/Posts.java
@Controller class Posts {
    @QueryMapping Post post() {}
    @SchemaMapping(typeName = "Reads", field = "latest") Post newest() {}
    @MutationMapping("publish") Post add() {}
    @MutationMapping Post retired() {}
    @SchemaMapping String author(Post post) {}
}
//- shows/src/main/resources/schema/schema.graphqls
type Query { allShows: [Show] } type Subscription { added: Show } type Show { reviews: [ID] }
//- shows/src/main/kotlin/Shows.kt
@DgsComponent class Shows {
    @DgsData(parentType = DgsConstants.QUERY.TYPE_NAME, field = DgsConstants.QUERY.AllShows) fun list() = 1
    @DgsData(parentType = DgsConstants.SHOW.TYPE_NAME, field = DgsConstants.SHOW.Reviews) fun reviews() = 1
    @DgsSubscription fun added() = 1
}
//- tools/src/main/resources/api.graphqls
type Query { tool: ID }
//- tools/src/main/java/Tools.java
@Component class Tools implements GraphQLQueryResolver { public String getTool() {} public void helper() {} }
//- lost/src/main/java/Tools.java
@Component class Tools implements GraphQLQueryResolver { public String getTool() {} }
"#,
        &expect![[r#"
            blog GRAPHQL Mutation.publish Posts.add
            blog GRAPHQL Query.authors .authors
            blog GRAPHQL Query.latest Posts.newest
            blog GRAPHQL Query.post Posts.post
            shows GRAPHQL Query.allShows Shows.list
            shows GRAPHQL Subscription.added Shows.added
            tools GRAPHQL Query.tool Tools.getTool
            unresolved unread-graphql Tools.java:1
            notice not-in-schema
        "#]],
    );
}

#[test]
fn code_gives_the_fields_where_there_is_no_schema_file() {
    check_kinds(
        r#"
//- films/src/main/java/Films.java
import org.eclipse.microprofile.graphql.*;
@GraphQLApi class Films {
    @Query("allFilms") List<Film> list() {}
    @Query Film getFilm() {}
    @Mutation Film setTitle() {}
    List<Hero> heroes(@Source Film film) {}
}
//- hotels/src/main/kotlin/Hotels.kt
import com.expediagroup.graphql.server.operations.Query
@Component class Hotels : Query {
    fun hotel() = 1
    private fun helper() = 1
    @GraphQLIgnore fun hidden() = 1
}
//- books/src/main/java/Wiring.java
import graphql.schema.idl.*;
class Wiring {
    static final String SDL = "type Query { book: ID " + "shelf: ID }";
    RuntimeWiring wire() {
        return newRuntimeWiring()
            .type("Book", type -> type.dataFetcher("author", authors))
            .type(newTypeWiring("Query").dataFetcher("book", books)).build();
    }
}
//- built/src/main/java/Built.java
import graphql.schema.*;
class Built { GraphQLObjectType root() {
    return newObject().name("Query").field(newFieldDefinition().name("hello").dataFetcher(hello)).build();
} }
"#,
        &expect![[r#"
            books GRAPHQL Query.book Wiring.wire
            books GRAPHQL Query.shelf .shelf
            built GRAPHQL Query.hello Built.root
            films GRAPHQL Mutation.title Films.setTitle
            films GRAPHQL Query.allFilms Films.list
            films GRAPHQL Query.film Films.getFilm
            hotels GRAPHQL Query.hotel Hotels.hotel
        "#]],
    );
}

#[test]
fn a_resolver_whose_name_is_missing_is_listed() {
    let folder = write(
        r#"
//- blog/src/main/java/Posts.java
@Controller class Posts {
    @QueryMapping Post post() {}
    @MutationMapping Post. retired() {}
}
"#,
    );
    let inventory = scan(folder.path(), &[""], &[]);
    let endpoints: Vec<_> = inventory.endpoints.iter().map(ToString::to_string).collect();
    assert_eq!(endpoints, ["blog GRAPHQL Query.post"]);
    let nameless = inventory.unresolved.iter().find(|item| item.reason.contains("endpoint's name"));
    assert_eq!(nameless.map(|item| (&*item.code, item.line)), Some(("unread-graphql", 3)));
}
