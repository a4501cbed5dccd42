//! The fields, constructors and bodies of a Java file's types.

use tree_sitter::Node;

use super::{Reader, children, syntax_tree};
use crate::lang::{Constructor, Field, Members, Program, Variable};

pub(in crate::lang) fn program(text: &str) -> Program {
    let tree = syntax_tree(text);
    let mut reader = Reader::new(text);
    let mut program = Program::new();
    let mut pending = vec![(tree.root_node(), None)];
    while let Some((body, outer)) = pending.pop() {
        for member in children(body) {
            let inner = reader.member(member, outer);
            pending.extend(inner);
            let owner = inner.map_or(outer, |(_, owner)| owner);
            if let Some(owner) = owner {
                let name = reader.unit.types[owner].qualified_name.clone();
                reader.add_member(member, program.entry(name).or_default());
            }
        }
    }
    program
}

impl Reader<'_> {
    fn add_member(&mut self, node: Node<'_>, members: &mut Members) {
        let body = node.child_by_field_name("body");
        match (node.kind(), body) {
            ("field_declaration" | "constant_declaration", _) => {
                for (variable, value) in self.declarators(node, 0) {
                    let annotations = self.annotations(node);
                    members.fields.push(Field { variable, annotations, value });
                }
            }
            ("record_declaration", _) => {
                members.fields.extend(self.parameters(node).into_iter().map(|one| Field {
                    variable: Variable { name: one.name, type_name: Some(one.type_name) },
                    annotations: one.annotations,
                    value: None,
                }));
            }
            ("method_declaration", Some(body)) => {
                members.bodies.insert(body.start_byte(), self.code(body, 0));
            }
            ("constructor_declaration" | "compact_constructor_declaration", Some(body)) => {
                let parameters = self.parameters(node);
                members.constructors.push(Constructor { parameters, body: self.code(body, 0) });
            }
            ("block" | "static_initializer", _) => {
                let body = self.code(node, 0);
                members.constructors.push(Constructor { parameters: Vec::new(), body });
            }
            _ => {}
        }
    }

    fn parameters(&mut self, node: Node<'_>) -> Vec<crate::lang::Parameter> {
        let list = node.child_by_field_name("parameters").into_iter().flat_map(children);
        list.filter_map(|one| self.parameter(one)).collect()
    }
}
