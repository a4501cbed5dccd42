//! Functional routes: the `RouterFunction` beans of Java's builder and of Kotlin's DSL.

mod calls;
mod interpreter;
mod values;

use std::collections::BTreeSet;

use model::{Handler, Method};

use self::{interpreter::Interpreter, values::Declared};
use super::annotations::{self, BEAN};
use crate::jvm::{
    Place,
    index::{Declaration, Hierarchy, Index, TypeId},
    marks::Marks,
    provider::{self, Kind, Provider, Route},
    replies,
    syntax::{Call, Code, Expression, Function, simple_name},
};

/// The words of which a file with a router has one.
pub(super) const SIGNS: [&str; 4] =
    ["RouterFunction", "RouterFunctions", "function.server", "servlet.function"];

pub(super) fn routers(index: &Index<'_>, types: &[TypeId]) -> Vec<Provider> {
    let has_routes = |id: &&TypeId| {
        let text = &index.source(id.file).text;
        // The MVC gateway declares what it forwards with the same builder.
        SIGNS.iter().any(|sign| text.contains(sign)) && !text.contains("cloud.gateway.server.mvc")
    };
    let types: Vec<_> = types.iter().filter(has_routes).copied().collect();
    let mut interpreter = Interpreter::new(index);
    let mut providers: Vec<_> =
        types.iter().map(|id| router(index, *id, &mut interpreter)).collect();
    for provider in &mut providers {
        report_unused(index, provider, &interpreter.visited);
    }
    providers.retain(|provider| !provider.routes.is_empty() || !provider.unresolved.is_empty());
    providers
}

fn router<'i>(index: &'i Index<'i>, id: TypeId, interpreter: &mut Interpreter<'i>) -> Provider {
    let mut provider = Provider::new(id, Kind::Router);
    for function in &index.get(id).functions {
        if annotations::find(index, id, &function.annotations, BEAN).is_none()
            || !gives_router(function)
        {
            continue;
        }
        let mut marks = Marks::of_class(index, id);
        marks.add_conditions(index, id, &function.annotations);
        let hierarchy = Hierarchy::of(index, id);
        let methods = hierarchy.methods();
        let Some(bean) = methods.iter().find(|method| std::ptr::eq(method[0].function, function))
        else {
            continue;
        };
        let marks = marks.with_method(index, bean);
        for declared in interpreter.bean(id, function) {
            let (handler, mut marks) = handler(index, bean[0], &declared, &marks);
            marks.is_conditional |= declared.is_conditional;
            for case in &declared.cases {
                let handler = Handler { conditions: case.conditions.clone(), ..handler.clone() };
                let path = case.path.clone().unwrap_or("/**".to_owned());
                let method = case.method.unwrap_or(Method::Any);
                let route = Route::new(declared.place, method, path, handler, marks.clone());
                provider.routes.push(Route { precedence: precedence(function), ..route });
            }
        }
        for (place, reason) in interpreter.unknown.drain(..) {
            let reason = format!("{}.{}: {reason}", index.get(id).name, function.name);
            provider.unresolved.push(place.unresolved(index, "unresolved-route", reason));
        }
    }
    provider
}

fn gives_router(function: &Function) -> bool {
    match &function.returns {
        Some(returned) => simple_name(&returned.name) == "RouterFunction",
        None => function.code().is_some_and(starts_router),
    }
}

fn starts_router(code: &Code) -> bool {
    code.walk().any(|step| matches!(step, Code::Call(call) if matches!(call.name.as_str(), "router" | "coRouter" | "route")))
}

/// A router that no bean leads to may be registered in some other way, such as Kotlin's bean DSL.
fn report_unused(index: &Index<'_>, provider: &mut Provider, visited: &BTreeSet<(TypeId, u32)>) {
    let id = provider.id;
    let (declared, members) = (index.get(id), index.members(id));
    let functions = declared.functions.iter().filter(|one| !visited.contains(&(id, one.line)));
    let bodies = functions.filter_map(|function| function.code());
    let values = members.fields.iter().filter_map(|field| field.value.as_ref());
    let has_bean = !provider.routes.is_empty();
    for code in bodies.chain(values.filter(|_| !has_bean)).filter(|code| starts_router(code)) {
        let first = code.walk().find_map(|step| match step {
            Code::Call(call) => calls::verb(call).map(|_| call.line),
            _ => None,
        });
        let reason = format!("{}: no @Bean method leads to this router", declared.name);
        let place = first.map(|line| Place { file: id.file, line });
        provider
            .unresolved
            .extend(place.map(|at| at.unresolved(index, "unresolved-route", reason)));
    }
}

/// The bean's `@Order`. One without comes last.
fn precedence(bean: &Function) -> i64 {
    let order = bean.annotations.iter().find(|one| simple_name(&one.name) == "Order");
    match order.and_then(|order| order.argument("value")) {
        Some(Expression::Integer(order)) => *order,
        Some(Expression::Name(name)) if name.ends_with("HIGHEST_PRECEDENCE") => i64::MIN,
        Some(Expression::Other(text)) => text.parse().unwrap_or(i64::MAX),
        _ => i64::MAX,
    }
}

/// The method that a route refers to or just calls; else the lambda, under its bean's name.
fn handler(
    index: &Index<'_>,
    bean: Declaration<'_>,
    declared: &Declared<'_>,
    marks: &Marks,
) -> (Handler, Marks) {
    if let Some((class, Call { name, .. })) = declared.target {
        let hierarchy = Hierarchy::of(index, class);
        if let Some(method) =
            hierarchy.methods().iter().find(|method| method[0].function.name == *name)
        {
            let own = hierarchy.implementation(method);
            let mut handler = provider::handler(index, class, own);
            if let Some(body) = own.function.code() {
                handler = replies::of_code(index, own.owner, body, handler);
            }
            return (handler, marks.with_method(index, method));
        }
    }
    let lines = declared
        .handler
        .walk()
        .filter_map(|step| if let Code::Call(call) = step { Some(call.line) } else { None });
    let handler = Handler {
        file: index.source(declared.place.file).name.clone(),
        line: declared.place.line,
        end_line: lines.max().unwrap_or(0).max(declared.place.line),
        returns: None,
        ..provider::handler(index, bean.owner, bean)
    };
    (replies::of_code(index, declared.scope, declared.handler, handler), marks.clone())
}
