//! Types and their members.

use foldhash::HashSet;
use tree_sitter::Node;

use super::{Lowerer, TYPE_PARAMETER, child_of_kind, has_modifier, path_of};
use crate::code::{
    Argument, Body, Call, Class, Code, Decorator, Field, Function, FunctionKind, Parameter,
    ParameterKind, children,
};

const TYPES: [&str; 5] = [
    "class_declaration",
    "record_declaration",
    "struct_declaration",
    "interface_declaration",
    "enum_declaration",
];

impl Lowerer<'_> {
    /// Adds the types and the statements of a file or a namespace.
    pub(super) fn top_level(
        &self,
        node: Node<'_>,
        body: &mut Vec<Code>,
        names: &mut HashSet<String>,
    ) {
        for child in children(node) {
            match child.kind() {
                "global_statement" => body.push(self.code(child)),
                "using_directive" => body.extend(self.using(child)),
                kind if TYPES.contains(&kind) => {
                    // A second type of one name, such as a further part, gets a name of its own.
                    let mut name = self.field_name(child);
                    if !names.insert(name.clone()) {
                        name = format!("{name}#{}", body.len());
                    }
                    body.push(Code::Define(name, self.class(child).into()));
                }
                "namespace_declaration"
                | "file_scoped_namespace_declaration"
                | "declaration_list"
                | "ERROR" => {
                    self.lowering.within_depth(|| self.top_level(child, body, names));
                }
                _ => {}
            }
        }
    }

    fn using(&self, node: Node<'_>) -> Option<Code> {
        let used = path_of(&self.type_of(children(node).pop()?).name);
        if node.child_by_field_name("name").is_some() {
            return Some(Code::Define(self.field_name(node), used.into()));
        }
        let is_static = node.children(&mut node.walk()).any(|token| token.kind() == "static");
        is_static.then(|| Code::Include { into: None, from: used.into() })
    }

    fn class(&self, node: Node<'_>) -> Code {
        self.lowering.nested(node, || {
            let mut class = Class {
                name: self.field_name(node),
                decorators: self.decorators(node),
                line: self.line(node),
                end_line: self.lowering.end_line(node),
                ..Class::default()
            };
            if has_modifier(&class.decorators, "partial") {
                class.bases.push(Code::import(&class.name).member(&class.name));
            }
            let mut base_arguments = None;
            for base in child_of_kind(node, "base_list").into_iter().flat_map(children) {
                base_arguments = base_arguments.or(child_of_kind(base, "argument_list"));
                if base.kind() == "argument_list" {
                    base_arguments = Some(base);
                } else {
                    class.bases.push(path_of(&self.type_of(base).name));
                }
            }
            if child_of_kind(node, "parameter_list").is_some() || base_arguments.is_some() {
                class.methods.push(self.primary_constructor(node, base_arguments));
            }
            for member in node.child_by_field_name("body").into_iter().flat_map(children) {
                self.add_member(member, &mut class);
            }
            Code::Class(class.into())
        })
    }

    fn primary_constructor(&self, node: Node<'_>, base_arguments: Option<Node<'_>>) -> Function {
        let mut parameters = child_of_kind(node, "parameter_list")
            .map(|list| self.parameters(list))
            .unwrap_or_default();
        for parameter in &mut parameters {
            parameter.kind = ParameterKind::Field;
        }
        let base_call =
            base_arguments.map(|list| call(Code::Super, self.arguments(list), self.line(list)));
        Function {
            name: self.field_name(node),
            kind: FunctionKind::Constructor,
            parameters,
            body: Some(Body::new(base_call.unwrap_or(Code::Null))),
            line: self.line(node),
            end_line: self.line(node),
            ..Function::default()
        }
    }

    fn add_member(&self, node: Node<'_>, class: &mut Class) {
        let constant = |value| Field {
            name: self.field_name(node),
            value: Some(value),
            is_static: true,
            ..Field::default()
        };
        match node.kind() {
            "method_declaration" => class.methods.push(self.function(node)),
            "constructor_declaration" => class.methods.push(self.constructor(node)),
            "property_declaration" => self.add_property(node, class),
            "field_declaration" => {
                let Some(declaration) = child_of_kind(node, "variable_declaration") else { return };
                let decorators = self.decorators(node);
                let is_static =
                    ["static", "const"].iter().any(|word| has_modifier(&decorators, word));
                class.fields.extend(self.variables(declaration).into_iter().map(
                    |(name, value)| Field {
                        name,
                        declared: self.declared(declaration, "type"),
                        value,
                        is_static,
                        ..Field::default()
                    },
                ));
            }
            // An enum's constant stands for its name, which is what a path or a topic makes of it.
            "enum_member_declaration" => {
                class.fields.push(constant(Code::Text(self.field_name(node))));
            }
            "extension_declaration" => {
                let receiver = child_of_kind(node, "receiver_parameter")
                    .map(|receiver| self.parameter(receiver));
                let members = child_of_kind(node, "extension_body").into_iter().flat_map(children);
                for method in members.filter(|member| member.kind() == "method_declaration") {
                    let mut function =
                        Function { kind: FunctionKind::Static, ..self.function(method) };
                    function.parameters.splice(..0, receiver.clone());
                    class.methods.push(function);
                }
            }
            kind if TYPES.contains(&kind) => class.fields.push(constant(self.class(node))),
            _ => {}
        }
    }

    /// A property with code is a getter, and any other a field.
    fn add_property(&self, node: Node<'_>, class: &mut Class) {
        let (name, declared) = (self.field_name(node), self.declared(node, "type"));
        let is_static = has_modifier(&self.decorators(node), "static");
        let value = node.child_by_field_name("value");
        let accessors = node.child_by_field_name("accessors").into_iter().flat_map(children);
        let mut getters =
            accessors.filter(|accessor| self.lowering.field_source(*accessor, "name") == "get");
        let getter = getters.find_map(|getter| getter.child_by_field_name("body"));
        let code = getter.or(value.filter(|value| value.kind() == "arrow_expression_clause"));
        // In `Kind Kind => Kind.Small` the name inside means the type.
        let has_name_of_type = declared.as_ref().is_some_and(|declared| declared.name == name);
        let body = code.map(|code| self.body(code)).map(|body| {
            let own_type = || Code::declare(&name, Code::import(&name).member(&name));
            if has_name_of_type {
                Body::new(Code::Sequence(vec![own_type(), body.code().clone()]))
            } else {
                body
            }
        });
        match body {
            Some(body) if !is_static => class.methods.push(Function {
                name,
                kind: FunctionKind::Getter,
                returns: declared,
                body: Some(body),
                line: self.line(node),
                end_line: self.lowering.end_line(node),
                ..Function::default()
            }),
            body => {
                let computed = body.map(|body| {
                    let getter = Function { body: Some(body), ..Function::default() };
                    Code::Function(getter.into()).call(Vec::new(), self.line(node))
                });
                let value =
                    computed.or_else(|| value.map(|value| self.typed(value, declared.as_ref())));
                class.fields.push(Field { name, declared, value, is_static, ..Field::default() });
            }
        }
    }

    fn constructor(&self, node: Node<'_>) -> Function {
        let mut function = self.function(node);
        if function.kind == FunctionKind::Static {
            return function;
        }
        function.kind = FunctionKind::Constructor;
        let initializer = child_of_kind(node, "constructor_initializer").filter(|initializer| {
            initializer.children(&mut initializer.walk()).any(|token| token.kind() == "base")
        });
        if let Some(list) =
            initializer.and_then(|initializer| child_of_kind(initializer, "argument_list"))
        {
            // The body becomes a function of its own, so that it is still parsed only when it runs.
            let rest = Function { body: function.body.take(), ..Function::default() };
            let rest = Code::Function(rest.into()).call(Vec::new(), function.line);
            let base_call = call(Code::Super, self.arguments(list), self.line(list));
            function.body = Some(Body::new(Code::Sequence(vec![base_call, rest])));
        }
        function
    }

    /// A method, a local function or a lambda.
    pub(super) fn function(&self, node: Node<'_>) -> Function {
        let decorators = self.decorators(node);
        let is_static =
            node.kind().ends_with("_declaration") && has_modifier(&decorators, "static");
        let mut cursor = node.walk();
        let lists = node.children_by_field_name("parameters", &mut cursor);
        let mut parameters: Vec<_> = lists.flat_map(|list| self.parameters(list)).collect();
        let type_parameters =
            node.child_by_field_name("type_parameters").into_iter().flat_map(children);
        parameters.extend(type_parameters.map(|parameter| Parameter {
            default: Some(Code::unknown()),
            decorators: vec![Decorator {
                code: Code::name(TYPE_PARAMETER),
                line: self.line(parameter),
            }],
            ..Parameter::new(self.field_name(parameter), None)
        }));
        let body = node.child_by_field_name("body").or_else(|| child_of_kind(node, "block"));
        Function {
            name: self.field_name(node),
            kind: if is_static { FunctionKind::Static } else { FunctionKind::Plain },
            receiver: None,
            parameters,
            returns: self.declared(node, "returns").or_else(|| self.declared(node, "type")),
            decorators,
            body: body.map(|body| self.body(body)),
            line: self.line(node),
            end_line: self.lowering.end_line(node),
        }
    }

    fn parameters(&self, list: Node<'_>) -> Vec<Parameter> {
        if list.kind() == "implicit_parameter" {
            return vec![Parameter::new(self.name(list), None)];
        }
        let plain = children(list).into_iter().filter(|child| child.kind() == "parameter");
        let mut parameters: Vec<_> = plain.map(|parameter| self.parameter(parameter)).collect();
        // The grammar puts the name and the type of a `params` parameter on the list itself.
        if list.child_by_field_name("name").is_some() {
            parameters.push(Parameter {
                kind: ParameterKind::Rest,
                ..Parameter::new(self.field_name(list), None)
            });
        }
        parameters
    }

    fn parameter(&self, node: Node<'_>) -> Parameter {
        Parameter {
            default: after_equals(node).map(|default| self.code(default)),
            decorators: self.decorators(node),
            ..Parameter::new(self.field_name(node), self.declared(node, "type"))
        }
    }

    /// The name and the initial value of each variable of a declaration.
    pub(super) fn variables(&self, declaration: Node<'_>) -> Vec<(String, Option<Code>)> {
        let declared = self.declared(declaration, "type");
        let declarators =
            children(declaration).into_iter().filter(|child| child.kind() == "variable_declarator");
        let variable = |declarator| {
            (
                self.field_name(declarator),
                after_equals(declarator).map(|value| self.typed(value, declared.as_ref())),
            )
        };
        declarators.map(variable).collect()
    }

    /// The modifiers, as names, and the attributes, as calls without the suffix `Attribute`.
    fn decorators(&self, node: Node<'_>) -> Vec<Decorator> {
        let mut decorators = Vec::new();
        for child in children(node) {
            if child.kind() == "modifier" {
                decorators.push(Decorator {
                    code: Code::name(self.source(child)),
                    line: self.line(child),
                });
            } else if child.kind() == "attribute_list" {
                for attribute in
                    children(child).into_iter().filter(|inner| inner.kind() == "attribute")
                {
                    let name = self.declared(attribute, "name").unwrap_or_default().name;
                    let list = child_of_kind(attribute, "attribute_argument_list");
                    let arguments = list.map(|list| self.arguments(list)).unwrap_or_default();
                    let (callee, line) =
                        (Code::name(name.trim_end_matches("Attribute")), self.line(attribute));
                    decorators.push(Decorator { code: call(callee, arguments, line), line });
                }
            }
        }
        decorators
    }
}

fn call(callee: Code, arguments: Vec<Argument>, line: u32) -> Code {
    Code::Call(Call { callee, arguments, type_arguments: Vec::new(), line }.into())
}

/// The expression after the `=` of a variable or a parameter.
fn after_equals(node: Node<'_>) -> Option<Node<'_>> {
    let has_value = node.children(&mut node.walk()).any(|token| token.kind() == "=");
    children(node).pop().filter(|_| has_value)
}
