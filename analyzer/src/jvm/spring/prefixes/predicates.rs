//! What a `HandlerTypePredicate`, or a lambda that tests a class, says of a controller.

use super::Prefixes;
use crate::{
    code::Site,
    eval::{Arguments, Invocation, Value},
    jvm::{
        index::{Hierarchy, TypeId},
        marks,
        spring::packages,
        syntax::{property_of, simple_name},
    },
};

/// The tags of the values that stand for the controller's `Class` and for its `Package`.
const CLASS: usize = 0;
const PACKAGE: usize = 1;
/// How many predicates one may be made of.
const MAX_PARTS: usize = 1_000;

impl Prefixes<'_> {
    /// Whether a predicate accepts the controller; none if that cannot be told.
    pub(super) fn accepts(&mut self, predicate: &Value, site: Site) -> Option<bool> {
        let mut parts_left = MAX_PARTS;
        self.test(predicate, site, &mut parts_left)
    }

    fn test(&mut self, predicate: &Value, site: Site, parts_left: &mut usize) -> Option<bool> {
        *parts_left = parts_left.checked_sub(1)?;
        if self.function(predicate).is_some() {
            let class = self.new_tagged(CLASS);
            return match self.call(predicate, Arguments::of([class]), site) {
                Value::Bool(answer) => Some(answer),
                literal => self.known_text(&literal)?.parse().ok(),
            };
        }
        // Any other predicate is the result of a library's method, whose parent is its receiver.
        let made = self.symbol(predicate)?.clone();
        let (method, arguments) = (simple_name(&made.name), made.arguments?.positional);
        let receiver = self.symbol(&made.parent?)?.parent.clone();
        let mut test = |part: Option<&Value>| self.test(part?, site, parts_left);
        match method {
            "forAnyHandlerType" => Some(true),
            "builder" => Some(false),
            "build" => test(receiver.as_ref()),
            "negate" => Some(!test(receiver.as_ref())?),
            "not" => Some(!test(arguments.first())?),
            "and" => Some(test(receiver.as_ref())? & test(arguments.first())?),
            "or" => Some(test(receiver.as_ref())? | test(arguments.first())?),
            _ => {
                // The selectors of a builder are alternatives.
                let earlier = !method.starts_with("for") && test(receiver.as_ref())?;
                let selector = method.trim_start_matches("for").to_lowercase();
                let mut each = arguments.iter().map(|argument| self.selects(&selector, argument));
                each.try_fold(earlier, |found, selected| Some(found | selected?))
            }
        }
    }

    fn selects(&mut self, selector: &str, argument: &Value) -> Option<bool> {
        let (index, controller) = (self.host.index, self.host.controller?);
        let name = &index.get(controller).qualified_name;
        let is_under =
            |package: &str| name.starts_with(&format!("{}.", package.trim_end_matches('.')));
        let hierarchy = Hierarchy::of(index, controller);
        Some(match selector {
            "basepackage" => is_under(&self.filled(argument)?),
            "basepackageclass" => is_under(&index.unit(self.type_of(argument)?.file).package),
            "assignabletype" => {
                let class = self.type_of(argument)?;
                hierarchy.types().any(|above| above == class)
            }
            "annotation" => {
                let wanted = self.class_name(argument)?;
                hierarchy.types().any(|owner| self.has_merged_annotation(owner, &wanted))
            }
            _ => return None,
        })
    }

    /// The result of a call by which a lambda looks at the controller's class, or compares a name.
    pub(super) fn test_controller(&mut self, call: &Invocation<'_>) -> Option<Value> {
        let (controller, receiver) = (self.host.controller?, call.receiver.as_ref()?);
        let answer = match (call.name, &call.arguments.positional[..]) {
            (getter, []) => return self.reflect(receiver, getter),
            ("isAnnotationPresent", [class]) if self.tag(receiver) == Some(CLASS) => {
                let wanted = self.class_name(class)?;
                let mut own = self.host.index.get(controller).annotations.iter();
                own.any(|annotation| simple_name(&annotation.name) == wanted)
            }
            ("match", [pattern, name]) => {
                packages::matches(&self.filled(pattern)?, &self.filled(name)?)
            }
            // A helper, such as `ClassUtils.getPackageName`, takes the class as its argument.
            (getter, [class]) if self.tag(class).is_some() => return self.reflect(class, getter),
            (method @ ("startsWith" | "endsWith" | "contains" | "equals"), [other]) => {
                let Some((own, other)) = self.filled(receiver).zip(self.filled(other)) else {
                    return Some(Value::Unknown);
                };
                match method {
                    "startsWith" => own.starts_with(&other),
                    "endsWith" => own.ends_with(&other),
                    "contains" => own.contains(&other),
                    _ => own == other,
                }
            }
            _ => return None,
        };
        Some(Value::Bool(answer))
    }

    /// A property of the controller's `Class` or `Package`, by its name or by its getter's.
    pub(super) fn reflect(&mut self, owner: &Value, name: &str) -> Option<Value> {
        let (index, controller) = (self.host.index, self.host.controller?);
        let text = match (self.tag(owner)?, property_of(name.trim_matches('`')).as_str()) {
            (CLASS, "package") => return Some(self.new_tagged(PACKAGE)),
            (CLASS, "packageName") | (PACKAGE, "name") => &index.unit(controller.file).package,
            (CLASS, "simpleName") => &index.get(controller).name,
            (CLASS, "name" | "canonicalName" | "typeName") => &index.get(controller).qualified_name,
            _ => return None,
        };
        Some(text.as_str().into())
    }

    /// A known text, with the configuration in the place of its placeholders.
    fn filled(&mut self, value: &Value) -> Option<String> {
        self.host.config.fill(&self.known_text(value)?).ok()
    }

    /// The simple name in a class literal.
    fn class_name(&mut self, literal: &Value) -> Option<String> {
        let own = self.class(literal).map(|class| class.code.name.clone());
        own.or_else(|| Some(simple_name(&self.symbol(literal)?.name).to_owned()))
    }

    fn has_merged_annotation(&self, id: TypeId, wanted: &str) -> bool {
        let index = self.host.index;
        let all = marks::with_metas(index, id, &index.get(id).annotations);
        all.iter().map(|(_, annotation)| simple_name(&annotation.name)).any(|name| {
            name == wanted
                || name == "RestController" && matches!(wanted, "Controller" | "ResponseBody")
        })
    }
}
