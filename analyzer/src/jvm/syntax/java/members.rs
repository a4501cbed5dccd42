//! The fields, constructors and bodies of a Java file's types.

use tree_sitter::Node;

use super::{Reader, children, line, source, syntax_tree};
use crate::jvm::syntax::{Body, Code, Constructor, Field, Parameter, Variable};

impl Reader<'_> {
    pub(super) fn add_fields(&mut self, declaration: Node<'_>, owner: usize) {
        for (variable, value) in self.declarators(declaration, 0) {
            let field = Field { variable, annotations: self.annotations(declaration), value };
            self.unit.types[owner].members.fields.push(field);
        }
    }

    pub(super) fn components(&mut self, record: Node<'_>) -> Vec<Field> {
        let fields = self.parameters(record).into_iter().map(|parameter| Field {
            variable: Variable { name: parameter.name, type_name: Some(parameter.type_name) },
            annotations: parameter.annotations,
            value: None,
        });
        fields.collect()
    }

    /// Also takes an initializer, whose body is itself or its only part.
    pub(super) fn add_constructor(&mut self, node: Node<'_>, owner: usize) -> Option<()> {
        let body = if node.kind() == "block" { node } else { children(node).pop()? };
        let constructor = Constructor { parameters: self.parameters(node), body: self.body(body) };
        self.unit.types[owner].members.constructors.push(constructor);
        Some(())
    }

    pub(super) fn body(&self, node: Node<'_>) -> Body {
        let whole = || source(node, self.text).get(1..).unwrap_or_default();
        let text = self.bodies.get(&node.start_byte()).copied().unwrap_or_else(whole);
        Body::unread(text, line(node), read_body)
    }

    fn parameters(&mut self, node: Node<'_>) -> Vec<Parameter> {
        let list = node.child_by_field_name("parameters").into_iter().flat_map(children);
        list.filter_map(|child| self.parameter(child)).collect()
    }
}

/// Parses what follows a body's `{` as that of a constructor, which allows all that others do.
fn read_body(text: &str, first_line: u32) -> Code {
    const BEFORE: &str = "class A{A(){";
    let text = format!("{BEFORE}{text}}}");
    let tree = syntax_tree(&text);
    let inside = tree.root_node().named_descendant_for_byte_range(BEFORE.len() - 1, text.len() - 1);
    let reader = Reader { lines_above: first_line - 1, ..Reader::new(&text) };
    reader.code(inside.unwrap_or(tree.root_node()), 0)
}
