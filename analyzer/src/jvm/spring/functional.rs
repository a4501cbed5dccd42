//! Functional routes: the `RouterFunction` beans of Java's builder and of Kotlin's DSL.

mod builders;
mod cases;

use std::collections::BTreeSet;

use model::{Handler, Method, Slug};

use self::builders::{Builders, Declared, Interpreter};
use super::annotations::{self, BEAN};
use crate::jvm::{
    Place,
    index::{Declaration, Hierarchy, Index, TypeId},
    marks::Marks,
    program::Program,
    provider::{self, Kind, Provider, Route},
    replies,
    syntax::{Call, Code, Expression, Function, simple_name},
};
use crate::{
    code::Site,
    eval::{Arguments, Value},
    models::Models,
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
    if types.is_empty() {
        return Vec::new();
    }
    let (program, mut visited) = (Program::new(index), BTreeSet::new());
    let mut providers: Vec<_> =
        types.iter().map(|id| router(index, &program, *id, &mut visited)).collect();
    for provider in &mut providers {
        report_unused(index, provider, &visited);
    }
    providers.retain(|provider| !provider.routes.is_empty() || !provider.unresolved.is_empty());
    providers
}

/// The routes of a type's beans. `visited` gains the functions that they call.
fn router(
    index: &Index<'_>,
    program: &Program<'_>,
    id: TypeId,
    visited: &mut BTreeSet<Site>,
) -> Provider {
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
        let mut interpreter =
            Interpreter::new(Builders::default(), program, &Models::of("jvm").standard);
        for declared in routes_of_bean(&mut interpreter, program, id, function) {
            let place = Place { file: declared.site.file, line: declared.site.line };
            let (handler, mut marks) =
                handler(index, program, &mut interpreter, bean[0], &declared, &marks);
            marks.is_conditional |= declared.is_conditional;
            for case in &declared.cases {
                let handler = Handler { conditions: case.conditions.clone(), ..handler.clone() };
                let path = case.path.clone().unwrap_or("/**".to_owned());
                let method = case.method.unwrap_or(Method::Any);
                let route = Route::new(place, method, path, handler, marks.clone());
                provider.routes.push(Route { precedence: precedence(function), ..route });
            }
        }
        visited.append(&mut interpreter.host.visited);
        for (Site { file, line }, reason) in interpreter.host.unknown {
            let place = Place { file, line };
            let reason = format!("{}.{}: {reason}", index.get(id).name, function.name);
            provider.unresolved.push(place.unresolved(index, Slug::UnresolvedRoute, reason));
        }
    }
    provider
}

/// Runs a `@Bean` method, and gives the routes of the router that it returns, in order.
fn routes_of_bean(
    interpreter: &mut Interpreter<'_>,
    program: &Program<'_>,
    owner: TypeId,
    bean: &Function,
) -> Vec<Declared> {
    let site = Site { file: owner.file, line: bean.line };
    let returned = program
        .function(interpreter, owner, bean)
        .map(|function| interpreter.call(&function, Arguments::partial([]), site))
        .unwrap_or_default();
    let routes = interpreter.routes(&returned).filter(|_| interpreter.cut_short().next().is_none());
    routes.unwrap_or_else(|| {
        interpreter.host.unknown.push((site, "the router that it returns cannot be evaluated"));
        Vec::new()
    })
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
fn report_unused(index: &Index<'_>, provider: &mut Provider, visited: &BTreeSet<Site>) {
    let id = provider.id;
    let (declared, members) = (index.get(id), index.members(id));
    let functions = declared
        .functions
        .iter()
        .filter(|function| !visited.contains(&Site { file: id.file, line: function.line }));
    let bodies = functions.filter_map(|function| function.code());
    let values = members.fields.iter().filter_map(|field| field.value.as_ref());
    let has_bean = !provider.routes.is_empty();
    for code in bodies.chain(values.filter(|_| !has_bean)).filter(|code| starts_router(code)) {
        let first = code.walk().find_map(|step| match step {
            Code::Call(call) => cases::verb(&call.name).map(|_| call.line),
            _ => None,
        });
        let reason = format!("{}: no @Bean method leads to this router", declared.name);
        let place = first.map(|line| Place { file: id.file, line });
        provider
            .unresolved
            .extend(place.map(|at| at.unresolved(index, Slug::UnresolvedRoute, reason)));
    }
}

/// The bean's `@Order`. One without comes last.
fn precedence(bean: &Function) -> i64 {
    let order = bean.annotations.iter().find(|annotation| simple_name(&annotation.name) == "Order");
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
    program: &Program<'_>,
    interpreter: &mut Interpreter<'_>,
    bean: Declaration<'_>,
    declared: &Declared,
    marks: &Marks,
) -> (Handler, Marks) {
    let Declared { site, handler: given, .. } = declared;
    let lambda =
        interpreter.function(given).and_then(|closure| program.body_of(closure.file, closure.code));
    let target = match lambda {
        Some((_, body)) => {
            only_call(body).and_then(|call| interpreter.delegate(given, &call.name, *site))
        }
        None => Some(given.clone()),
    };
    if let Some((class, name)) = target.and_then(|target| method_of(program, interpreter, &target))
    {
        let hierarchy = Hierarchy::of(index, class);
        if let Some(method) =
            hierarchy.methods().iter().find(|method| method[0].function.name == name)
        {
            let own = hierarchy.implementation(method);
            let mut handler = provider::handler(index, class, own);
            if let Some(body) = own.function.code() {
                handler = replies::of_code(index, own.owner, body, handler);
            }
            return (handler, marks.with_method(index, method));
        }
    }
    let steps = lambda.iter().flat_map(|(_, body)| body.walk());
    let lines =
        steps.filter_map(|step| if let Code::Call(call) = step { Some(call.line) } else { None });
    let mut handler = Handler {
        file: index.source(site.file).name.clone(),
        line: site.line,
        end_line: lines.max().unwrap_or(0).max(site.line),
        returns: None,
        ..provider::handler(index, bean.owner, bean)
    };
    if let Some((scope, body)) = lambda {
        handler = replies::of_code(index, scope, body, handler);
    }
    (handler, marks.clone())
}

/// The class of a method's receiver, and the method's name.
fn method_of(
    program: &Program<'_>,
    interpreter: &mut Interpreter<'_>,
    method: &Value,
) -> Option<(TypeId, String)> {
    let closure = interpreter.function(method)?.clone();
    let receivers = closure.this.and_then(|this| interpreter.class_of(&this));
    let class = interpreter.class(&receivers.or(closure.class.map(Value::Class))?)?;
    Some((program.type_of(class.file, class.code)?, closure.code.name.clone()))
}

/// The call that is all that a lambda's body does.
fn only_call(body: &Code) -> Option<&Call> {
    match body {
        Code::Call(call) => Some(call),
        Code::Return(Some(inner)) => only_call(inner),
        Code::Block(steps) if steps.len() == 1 => only_call(&steps[0]),
        _ => None,
    }
}
