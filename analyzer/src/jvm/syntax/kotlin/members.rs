//! Functions, properties and constructors.

use tree_sitter::Node;

use super::{Reader, code::called};
use crate::jvm::syntax::{
    Body, Code, Constructor, Field, Function, Parameter, TypeKind, TypeName, Variable,
    tree::{child, children, line, line_number, source},
};

impl Reader<'_> {
    pub(super) fn add_function(&mut self, node: Node<'_>, owner: usize) -> Option<()> {
        let list = child(node, "function_value_parameters")?;
        let body = child(node, "function_body");
        let function = Function {
            parameters: (!list.has_error()).then(|| self.parameters(list)),
            body: body.map(|body| Body::known(source(body, self.text), self.body(body))),
            returns: self.declared(node).or_else(|| self.constructed(value(body?)?)),
            ..self.function(node)?
        };
        self.unit.types[owner].functions.push(function);
        Some(())
    }

    fn function(&mut self, node: Node<'_>) -> Option<Function> {
        Some(Function {
            name: self.name(node)?,
            line: line(node),
            end_line: line_number(node.end_position().row),
            annotations: self.annotations(child(node, "modifiers")),
            variables: self.variables(node),
            receiver: child(node, "receiver_type").and_then(|receiver| self.declared(receiver)),
            parameters: Some(Vec::new()),
            returns: None,
            throws: Vec::new(),
            default: None,
            body: None,
        })
    }

    /// The type that is inferred for a call of a constructor.
    fn constructed(&self, node: Node<'_>) -> Option<TypeName> {
        let callee = children(node).into_iter().next()?;
        match (callee.kind() == "simple_identifier").then(|| self.code(node, 0))? {
            Code::New(new) => Some(new.type_name),
            _ => None,
        }
    }

    pub(super) fn add_property(&mut self, node: Node<'_>, owner: usize) -> Option<()> {
        let variable = self.variable(child(node, "variable_declaration")?)?;
        let annotations = self.annotations(child(node, "modifiers"));
        if let Some(value) = value(node) {
            let constant = (variable.name.clone(), self.constant(value));
            self.unit.types[owner].constants.push(constant);
        }
        let value = self.initial_value(node, 0);
        self.unit.types[owner].members.fields.push(Field { variable, annotations, value });
        Some(())
    }

    /// Its `val` and `var` parameters are also fields; those of an annotation are its attributes.
    pub(super) fn add_primary_constructor(&mut self, node: Node<'_>, owner: usize) {
        let mut declared = children(node);
        declared.retain(|parameter| parameter.kind() == "class_parameter");
        let (mut parameters, mut steps) = (Vec::new(), Vec::new());
        for one in declared {
            if self.unit.types[owner].kind == TypeKind::Annotation {
                let default = value(one).map(|value| self.constant(value));
                let attribute = self.function(one).map(|plain| Function { default, ..plain });
                self.unit.types[owner].functions.extend(attribute);
            }
            let modifiers = child(one, "modifiers");
            let Some(parameter) = self.parameter(one, modifiers) else { continue };
            if child(one, "binding_pattern_kind").is_some() {
                let name = &parameter.name;
                let [field, given] = [format!("this.{name}"), name.clone()].map(Code::Name);
                steps.push(Code::Assign(Box::new(field), Box::new(given)));
                let type_name = Some(parameter.type_name.clone());
                let field = Field {
                    variable: Variable { name: name.clone(), type_name },
                    annotations: self.annotations(modifiers),
                    value: value(one).map(|value| self.code(value, 0)),
                };
                self.unit.types[owner].members.fields.push(field);
            }
            parameters.push(parameter);
        }
        self.push_constructor(node, owner, parameters, Code::Block(steps));
    }

    pub(super) fn add_constructor(&mut self, node: Node<'_>, owner: usize) {
        let list = child(node, "function_value_parameters");
        let parameters = list.map(|list| self.parameters(list)).unwrap_or_default();
        self.push_constructor(node, owner, parameters, self.block(node, 0));
    }

    /// The arguments that follow the superclass, as the initializer `super(…)`.
    pub(super) fn add_super_call(&mut self, class: Node<'_>, owner: usize) -> Option<()> {
        let call = children(class)
            .into_iter()
            .find_map(|supertype| child(supertype, "constructor_invocation"))?;
        let given = children(child(call, "value_arguments")?).into_iter();
        let arguments =
            given.filter_map(|argument| Some(self.code(children(argument).pop()?, 0))).collect();
        self.push_constructor(call, owner, Vec::new(), called(None, "super", arguments, call));
        Some(())
    }

    fn push_constructor(
        &mut self,
        node: Node<'_>,
        owner: usize,
        parameters: Vec<Parameter>,
        code: Code,
    ) {
        let body = Body::known(source(node, self.text), code);
        self.unit.types[owner].members.constructors.push(Constructor { parameters, body });
    }
}

/// The expression after the `=` among the children of `node`.
pub(super) fn value(node: Node<'_>) -> Option<Node<'_>> {
    let start = child(node, "=")?.end_byte();
    children(node).into_iter().find(|part| part.start_byte() >= start)
}
