//! `import`, `export` and namespaces, as reads and writes of `exports`.

use oxc_ast::ast::{
    self, ExportDefaultDeclarationKind as DefaultExport, ImportDeclarationSpecifier as Binding,
    ModuleDeclaration, TSModuleDeclarationBody, TSModuleReference,
};
use oxc_span::GetSpan;

use super::{Script, dotted_name, exports};
use crate::code::{Code, Pattern};

impl Script<'_> {
    pub(super) fn add_import_or_export(
        &self,
        declaration: &ModuleDeclaration<'_>,
        steps: &mut Vec<Code>,
    ) {
        match declaration {
            ModuleDeclaration::ImportDeclaration(import) => add_import(import, steps),
            ModuleDeclaration::ExportNamedDeclaration(names) => self.add_exports(names, steps),
            ModuleDeclaration::ExportDefaultDeclaration(default) => {
                let value = self.default_export(&default.declaration, steps);
                steps.extend(value.map(|value| export("default", value)));
            }
            ModuleDeclaration::ExportAllDeclaration(all) => {
                let module = Code::import(all.source.value);
                steps.push(match &all.exported {
                    Some(name) => export(&name.name(), module),
                    None => Code::Include {
                        into: Some(Code::name("exports").into()),
                        from: module.into(),
                    },
                });
            }
            ModuleDeclaration::TSExportAssignment(whole) => {
                steps.push(Code::assign(exports(), self.expression(&whole.expression)));
            }
            ModuleDeclaration::TSNamespaceExportDeclaration(_) => {}
        }
    }

    /// TypeScript's `import name = require("module")` and `import name = Other.name`.
    pub(super) fn add_alias(
        &self,
        import: &ast::TSImportEqualsDeclaration<'_>,
        steps: &mut Vec<Code>,
    ) {
        let value = match &import.module_reference {
            TSModuleReference::ExternalModuleReference(module) => {
                let module = Code::import(module.expression.value);
                steps.push(module.clone());
                module
            }
            name => dotted_name(self.source(name.span())),
        };
        steps.push(Code::Define(import.id.name.into(), value.into()));
    }

    fn add_exports(&self, exported: &ast::ExportNamedDeclaration<'_>, steps: &mut Vec<Code>) {
        if let Some(declaration) = &exported.declaration {
            let (start, mut names) = (steps.len(), Vec::new());
            self.add_declaration(declaration, steps);
            for step in &steps[start..] {
                match step {
                    Code::Define(name, _) => names.push(name.clone()),
                    Code::Declare { pattern, .. } => add_names(pattern, &mut names),
                    _ => {}
                }
            }
            steps.extend(names.iter().map(|name| export(name, Code::name(name))));
        }
        for specifier in &exported.specifiers {
            let value = match &exported.source {
                Some(source) => Code::import(source.value).member(specifier.local.name()),
                None => Code::name(specifier.local.name()),
            };
            steps.push(export(&specifier.exported.name(), value));
        }
    }

    /// The value of `export default`. A function or a class with a name is declared too.
    fn default_export(&self, value: &DefaultExport<'_>, steps: &mut Vec<Code>) -> Option<Code> {
        match value {
            DefaultExport::FunctionDeclaration(function) => {
                let Some(name) = function.name() else {
                    return Some(self.nested(value, || self.function_or_constructor(function)));
                };
                steps.push(self.hoisted(function)?);
                Some(Code::name(name))
            }
            DefaultExport::ClassDeclaration(class) => {
                steps.push(self.declared_class(class));
                Some(Code::name(class.name().map(String::from).unwrap_or_default()))
            }
            _ => value.as_expression().map(|value| self.expression(value)),
        }
    }

    /// A namespace is the object of what its body exports.
    pub(super) fn namespace(&self, namespace: &ast::TSModuleDeclaration<'_>) -> Code {
        self.nested(namespace, || {
            let mut steps = vec![Code::declare("exports", Code::Object(Vec::new()))];
            match &namespace.body {
                Some(TSModuleDeclarationBody::TSModuleBlock(block)) => {
                    steps.extend(self.statements(&block.body));
                }
                Some(TSModuleDeclarationBody::TSModuleDeclaration(inner)) => {
                    steps.push(export(&inner.id.name(), self.namespace(inner)));
                }
                None => {}
            }
            steps.push(Code::name("exports"));
            Code::Block(steps)
        })
    }
}

fn add_import(import: &ast::ImportDeclaration<'_>, steps: &mut Vec<Code>) {
    let module = || Code::import(import.source.value);
    if import.import_kind.is_value() {
        steps.push(module());
    }
    for binding in import.specifiers.iter().flatten() {
        let value = match binding {
            Binding::ImportSpecifier(named) => module().member(named.imported.name()),
            Binding::ImportDefaultSpecifier(_) => module().member("default"),
            Binding::ImportNamespaceSpecifier(_) => module(),
        };
        steps.push(Code::Define(binding.local().name.into(), value.into()));
    }
}

fn export(name: &str, value: Code) -> Code {
    Code::assign(Code::name("exports").member(name), value)
}

fn add_names(pattern: &Pattern, names: &mut Vec<String>) {
    match pattern {
        Pattern::Name(name) | Pattern::Rest(name) => names.push(name.clone()),
        Pattern::Default(inner, _) => add_names(inner, names),
        Pattern::Items(items) => items.iter().for_each(|item| add_names(item, names)),
        Pattern::Fields(fields) => fields.iter().for_each(|(_, field)| add_names(field, names)),
    }
}
