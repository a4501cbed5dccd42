//! Lowers a Go file to [`Code`].
//!
//! Pointers are dropped, since the evaluator shares every struct by reference. Several results are
//! a list. `go` and `defer` are plain calls. The files of this folder form one recursive descent.

mod expressions;
mod statements;
mod types;

use std::{cell::RefCell, ops::Deref};

use tree_sitter::{Node, Tree};

use super::{header::Header, outline};
use crate::code::{
    self, Body, Code, Function, Lowering, Module, Parameter, ParameterKind, Type, children,
};

/// The function that stands for all of a file's `init` functions and `var _ = …` declarations.
pub(super) const INIT: &str = "init";

/// The hook's function that completes a composite literal. Its arguments are the type and the literal.
pub(super) const LITERAL: &str = "<literal>";
/// The hook's function for `len(…) == 0`.
pub(super) const IS_EMPTY: &str = "<is empty>";
/// The hook's function for the zero value of a type. Its arguments are the type, and an unknown
/// value of that type.
pub(super) const ZERO: &str = "<zero>";
/// The hook's function for `== nil`.
pub(super) const IS_NIL: &str = "<is nil>";

/// Lowers a file. `imports` are the declarations of the names that it imports.
pub(super) fn lower(header: &Header, imports: Vec<Code>) -> Module {
    let source = &header.text;
    let outline = outline::without_bodies(source, &header.declarations);
    let tree = parse(&outline.text);
    let go = GoLowering::new(&outline.text, 1);
    let mut module =
        Module { body: imports, damage: go.damage(tree.root_node()), ..Module::default() };
    let mut inits = Vec::new();

    for node in children(tree.root_node()) {
        let function = || {
            let body = outline.functions.get(&node.start_byte()).map(|whole| {
                Body::lazy(&source[whole.clone()], go.line(node), lower_function_body)
            });
            Function { body, ..go.signature(node) }
        };
        match node.kind() {
            "method_declaration" => module.methods.push(function()),
            "function_declaration" => {
                let function = function();
                let (name, value) = (function.name.clone(), Code::Function(function.into()));
                if name == INIT {
                    inits.push(value.call(Vec::new(), go.line(node)));
                } else {
                    module.body.push(Code::Define(name, value.into()));
                }
            }
            "type_declaration" => module.body.extend(go.type_declaration(node)),
            "var_declaration" | "const_declaration" => {
                for (name, value) in go.package_values(node) {
                    if name == "_" {
                        inits.push(value);
                    } else {
                        module.body.push(Code::Define(name, value.into()));
                    }
                }
            }
            _ => {}
        }
    }
    if !inits.is_empty() {
        let body = Some(Body::new(Code::Block(inits)));
        let init = Function { name: INIT.to_owned(), body, ..Function::default() };
        module.body.push(Code::Define(INIT.to_owned(), Code::Function(init.into()).into()));
    }
    module.body.append(&mut go.unnamed_structs.take());
    module
}

fn parse(text: &str) -> Tree {
    code::parse(&tree_sitter_go::LANGUAGE.into(), text)
}

/// Lowers the body of the one function that `text` declares.
fn lower_function_body(text: &str, first_line: u32) -> Code {
    let tree = parse(text);
    let go = GoLowering::new(text, first_line);
    let body = match children(tree.root_node())[..] {
        [function] if function.child_by_field_name("body").is_some() => go.function_body(function),
        _ => go.statements(tree.root_node()),
    };
    let mut steps = go.unnamed_structs.take();
    steps.push(body);
    Code::Block(steps)
}

struct GoLowering<'t> {
    lowering: Lowering<'t>,
    /// The named results of the function that is being lowered, which a bare `return` gives.
    results: RefCell<Vec<String>>,
    /// The definitions of the struct types that the source writes in place, under made-up names.
    unnamed_structs: RefCell<Vec<Code>>,
}

impl<'t> Deref for GoLowering<'t> {
    type Target = Lowering<'t>;

    fn deref(&self) -> &Self::Target {
        &self.lowering
    }
}

impl<'t> GoLowering<'t> {
    fn new(text: &'t str, first_line: u32) -> Self {
        let lowering = Lowering::new(text, first_line);
        Self { lowering, results: RefCell::default(), unnamed_structs: RefCell::default() }
    }

    /// A function, a method or a function literal, without its body.
    fn signature(&self, node: Node<'_>) -> Function {
        let list = |field| node.child_by_field_name(field).map(|list| self.parameters(list));
        let returns =
            node.child_by_field_name("result").and_then(|result| self.first_result(result));
        Function {
            name: self.field_source(node, "name").to_owned(),
            receiver: list("receiver").and_then(|mut receivers| receivers.pop()),
            parameters: list("parameters").unwrap_or_default(),
            returns,
            line: self.line(node),
            end_line: self.end_line(node),
            ..Function::default()
        }
    }

    fn first_result(&self, result: Node<'_>) -> Option<Type> {
        if result.kind() == "parameter_list" {
            self.parameters(result).into_iter().next()?.declared
        } else {
            Some(self.type_of(result))
        }
    }

    fn parameters(&self, list: Node<'_>) -> Vec<Parameter> {
        let mut parameters = Vec::new();
        for declaration in children(list) {
            let declared = declaration.child_by_field_name("type").map(|node| self.type_of(node));
            let mut names = self.names(declaration);
            if names.is_empty() {
                names.push("_".to_owned());
            }
            for name in names {
                parameters.push(if declaration.kind() == "variadic_parameter_declaration" {
                    Parameter { kind: ParameterKind::Rest, ..Parameter::new(name, None) }
                } else {
                    Parameter::new(name, declared.clone())
                });
            }
        }
        parameters
    }

    /// The body of a function, after the declarations of its named results.
    fn function_body(&self, function: Node<'_>) -> Code {
        let list =
            function.child_by_field_name("result").filter(|node| node.kind() == "parameter_list");
        let (mut steps, mut results) = (Vec::new(), Vec::new());
        for declaration in list.map(children).unwrap_or_default() {
            for name in self.names(declaration) {
                steps
                    .push(Code::declare(&name, self.zero(declaration.child_by_field_name("type"))));
                results.push(name);
            }
        }
        let outer_results = self.results.replace(results);
        steps.extend(function.child_by_field_name("body").map(|body| self.statements(body)));
        self.results.replace(outer_results);
        Code::Sequence(steps)
    }

    /// The names of a top-level `var` or `const`, each with its value.
    fn package_values(&self, declaration: Node<'_>) -> Vec<(String, Code)> {
        let mut values = Vec::new();
        for spec in specs(declaration) {
            let names = self.names(spec);
            let mut given = self.spec_values(spec);
            // Several names take the results of one call.
            if let ([call], 2..) = (&given[..], names.len()) {
                let result = |index| Code::Index(call.clone().into(), Code::Integer(index).into());
                given = (0..).take(names.len()).map(result).collect();
            }
            values.extend(names.into_iter().zip(given));
        }
        values
    }

    /// The values of one line of a `var` or `const`, which are zero values if it gives none.
    fn spec_values(&self, spec: Node<'_>) -> Vec<Code> {
        match spec.child_by_field_name("value") {
            Some(list) => self.expressions(list),
            None => self
                .names(spec)
                .iter()
                .map(|_| self.zero(spec.child_by_field_name("type")))
                .collect(),
        }
    }

    /// The names that a declaration of variables, parameters or fields introduces.
    fn names(&self, declaration: Node<'_>) -> Vec<String> {
        let mut cursor = declaration.walk();
        let names = declaration.children_by_field_name("name", &mut cursor).filter(Node::is_named);
        names.map(|name| self.source(name).to_owned()).collect()
    }
}

/// The lines of a `var` or `const` declaration.
fn specs(declaration: Node<'_>) -> Vec<Node<'_>> {
    let lines = |node: Node<'_>| node.kind() == "var_spec_list";
    let specs = children(declaration).into_iter();
    specs.flat_map(|node| if lines(node) { children(node) } else { vec![node] }).collect()
}
