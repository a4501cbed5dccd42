//! The view names that a handler returns, such as `redirect:/cart` and `forward:/home`.

use super::Site;
use crate::jvm::syntax::{self, Code, Expression, Function, simple_name};

pub(super) const REDIRECT: &str = "redirect:";
const FORWARD: &str = "forward:";
/// What names a view even under `@ResponseBody`.
pub(super) const VIEW_TYPES: [&str; 4] = ["ModelAndView", "RedirectView", "View", "Rendering"];
/// How many variables and helpers deep a value is followed.
const MAX_DEPTH: usize = 3;

/// What is known of a view's name. Nothing is known of the default.
#[derive(Clone, Default, PartialEq)]
pub(super) struct View {
    pub(super) start: String,
    is_whole: bool,
}

impl View {
    fn whole(name: impl Into<String>) -> Self {
        Self { start: name.into(), is_whole: true }
    }

    fn starting(start: impl Into<String>) -> Self {
        Self { start: start.into(), is_whole: false }
    }
}

pub(super) fn returns_view_object(function: &Function) -> bool {
    match (&function.returns, &function.body) {
        (Some(returned), _) if !matches!(returned.name.as_str(), "Object" | "Any") => {
            syntax::words(&returned.text).any(|word| VIEW_TYPES.contains(&word))
        }
        (_, body) => body.iter().any(|body| VIEW_TYPES.iter().any(|name| body.mentions(name))),
    }
}

/// The one path to which a handler forwards whatever it is asked.
pub(super) fn forward_target(site: Site<'_>, has_views: bool) -> Option<String> {
    let body = site.function.body.as_ref()?;
    let views = if body.mentions("getRequestDispatcher") {
        dispatched(site, body.code())?
    } else if has_views {
        returned(site, MAX_DEPTH)
    } else {
        return None;
    };
    let (first, others) = views.split_first()?;
    let is_certain = first.is_whole && others.iter().all(|other| other == first);
    let path = first.start.strip_prefix(FORWARD)?.split('?').next()?;
    (is_certain && path.starts_with('/')).then(|| path.to_owned())
}

/// The target of `request.getRequestDispatcher(PATH).forward(…)`, where that is the last step and
/// no `return` precedes it.
fn dispatched(site: Site<'_>, body: &Code) -> Option<Vec<View>> {
    let Code::Block(steps) = body else { return None };
    let Code::Call(forward) = steps.last()? else { return None };
    let Code::Call(dispatcher) = forward.receiver.as_deref()? else { return None };
    if forward.name != "forward" || body.walk().any(|step| matches!(step, Code::Return(_))) {
        return None;
    }
    let paths = of_value(site, dispatcher.arguments.first()?).into_iter();
    Some(paths.map(|path| View { start: format!("{FORWARD}{}", path.start), ..path }).collect())
}

/// The views that an expression in `site` may name.
pub(super) fn of_value(site: Site<'_>, value: &Code) -> Vec<View> {
    evaluate(site, value, MAX_DEPTH)
}

fn returned(site: Site<'_>, depth: usize) -> Vec<View> {
    let values = site.function.code().into_iter().flat_map(returned_values);
    distinct(values.flat_map(|value| evaluate(site, value, depth)))
}

/// What a body returns. The `return` of a lambda in it is the lambda's own.
pub(super) fn returned_values(body: &Code) -> Vec<&Code> {
    let (mut values, mut pending) = (Vec::new(), vec![body]);
    while let Some(code) = pending.pop() {
        match code {
            Code::Return(Some(value)) => values.push(&**value),
            Code::Lambda(..) => {}
            _ => pending.extend(code.parts()),
        }
    }
    values
}

fn evaluate(site: Site<'_>, value: &Code, depth: usize) -> Vec<View> {
    let first_of = |codes: &[Code]| codes.first().map(|code| evaluate(site, code, depth));
    let views = match value {
        Code::Text(text) => Some(vec![View::whole(text)]),
        Code::Name(name) => Some(named(site, name, depth)),
        Code::Sum(terms) => Some(vec![joined(site, terms, depth)]),
        Code::Block(steps) => steps.last().map(|last| evaluate(site, last, depth)),
        Code::Choice(branches) => {
            Some(distinct(branches.iter().flat_map(|branch| evaluate(site, branch, depth))))
        }
        Code::New(new) => match simple_name(&new.type_name.name) {
            "RedirectView" => Some(vec![View::starting(REDIRECT)]),
            "ModelAndView" => first_of(&new.arguments),
            _ => None,
        },
        Code::Call(call) => match (call.name.as_str(), call.receiver.as_deref()) {
            ("just" | "thenReturn", _) => first_of(&call.arguments),
            ("redirectTo", _) => Some(vec![View::starting(REDIRECT)]),
            ("build" | "addObject", Some(receiver)) => Some(evaluate(site, receiver, depth)),
            ("format" | "formatted" | "concat", receiver) => {
                let pattern = receiver.filter(|receiver| matches!(receiver, Code::Text(_)));
                let views = pattern
                    .or(call.arguments.first())
                    .map(|argument| evaluate(site, argument, depth));
                views
                    .map(|views| views.into_iter().map(|view| View::starting(view.start)).collect())
            }
            _ => match (depth.checked_sub(1), &site.callees(call)[..]) {
                (Some(depth), [helper]) => Some(returned(*helper, depth)),
                _ => None,
            },
        },
        _ => None,
    };
    views.filter(|views| !views.is_empty()).unwrap_or_else(|| vec![View::default()])
}

/// A local variable has every value that it is ever given. Any other name may be a constant.
fn named(site: Site<'_>, name: &str, depth: usize) -> Vec<View> {
    let steps = site.function.code().into_iter().flat_map(Code::walk);
    let given: Vec<&Code> = steps
        .filter_map(|step| match step {
            Code::Declare(variable, Some(value)) if variable.name == name => Some(&**value),
            Code::Assign(target, value) if is_name(target, name) => Some(&**value),
            Code::Call(call)
                if call.receiver.as_deref().is_some_and(|receiver| is_name(receiver, name)) =>
            {
                call.arguments.first().filter(|_| call.name.starts_with("setView"))
            }
            _ => None,
        })
        .collect();
    match depth.checked_sub(1) {
        _ if given.is_empty() => constant(site, name).map(View::whole).into_iter().collect(),
        Some(depth) if given.len() <= 8 => {
            distinct(given.into_iter().flat_map(|value| evaluate(site, value, depth)))
        }
        _ => Vec::new(),
    }
}

pub(super) fn constant(site: Site<'_>, name: &str) -> Option<String> {
    match simple_name(name) {
        "REDIRECT_URL_PREFIX" => Some(REDIRECT.to_owned()),
        "FORWARD_URL_PREFIX" => Some(FORWARD.to_owned()),
        _ => site.index.evaluate(site.scope, &Expression::Name(name.to_owned())).ok(),
    }
}

/// The terms of a sum, up to the first that is not known whole.
fn joined(site: Site<'_>, terms: &[Code], depth: usize) -> View {
    let mut start = String::new();
    for term in terms {
        match &evaluate(site, term, depth)[..] {
            [view] if view.is_whole => start += &view.start,
            [view] => return View::starting(start + &view.start),
            _ => return View::starting(start),
        }
    }
    View::whole(start)
}

fn is_name(code: &Code, name: &str) -> bool {
    matches!(code, Code::Name(own) if own == name)
}

fn distinct(views: impl Iterator<Item = View>) -> Vec<View> {
    let mut views: Vec<_> = views.collect();
    views.dedup();
    views
}
