//! What a source file declares. Names are as written; `index` resolves them. Lines count from 1.

use super::{Body, Code, Members, tree::MAX_DEPTH};

/// One source file.
#[derive(Default)]
pub(crate) struct Unit {
    pub(crate) package: String,
    pub(crate) imports: Vec<Import>,
    /// Its named types, nested ones included, each after the type that encloses it.
    pub(crate) types: Vec<Type>,
    pub(crate) damage: Option<Damage>,
}

impl Unit {
    /// Whether a type lies in so many others that its members are not read. Each level makes the
    /// qualified names longer, so their total would grow with the square of the depth.
    pub(super) fn is_too_deep(&self, position: usize) -> bool {
        let mut around = std::iter::successors(Some(position), |inner| self.types[*inner].outer);
        around.nth(MAX_DEPTH).is_some()
    }

    /// A public type of this file, with nothing in it yet.
    pub(super) fn new_type(
        &self,
        name: String,
        kind: TypeKind,
        outer: Option<usize>,
        line: u32,
    ) -> Type {
        let prefix = outer.map_or(&self.package, |outer| &self.types[outer].qualified_name);
        Type {
            qualified_name: if prefix.is_empty() {
                name.clone()
            } else {
                format!("{prefix}.{name}")
            },
            name,
            outer,
            kind,
            is_public: true,
            line,
            annotations: Vec::new(),
            variables: Vec::new(),
            supertypes: Vec::new(),
            constants: Vec::new(),
            enum_constants: Vec::new(),
            functions: Vec::new(),
            members: Members::default(),
        }
    }
}

/// An import of a type or of a type's member.
pub(crate) struct Import {
    pub(crate) path: String,
    /// The name that it brings into scope; none if it brings everything under `path`.
    pub(crate) name: Option<String>,
}

/// What the grammar could not read.
pub(crate) struct Damage {
    pub(crate) line: u32,
    /// Whether all of it lies in bodies, parameter lists and imports, where it hides no declaration.
    pub(crate) is_contained: bool,
    /// The name and line of each annotation that reached no declaration.
    pub(crate) stray_annotations: Vec<(String, u32)>,
}

pub(crate) struct Type {
    pub(crate) name: String,
    pub(crate) qualified_name: String,
    /// The position of the enclosing type in [`Unit::types`].
    pub(crate) outer: Option<usize>,
    pub(crate) kind: TypeKind,
    pub(crate) is_public: bool,
    /// The line of its name.
    pub(crate) line: u32,
    pub(crate) annotations: Vec<Annotation>,
    pub(crate) variables: Vec<TypeVariable>,
    /// Its interfaces, then its superclass.
    pub(crate) supertypes: Vec<TypeName>,
    /// The fields that have an initial value.
    pub(crate) constants: Vec<(String, Expression)>,
    pub(crate) enum_constants: Vec<String>,
    /// Its methods; of an annotation, its attributes.
    pub(crate) functions: Vec<Function>,
    pub(crate) members: Members,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TypeKind {
    /// A class or record that can have instances.
    Class,
    AbstractClass,
    Interface,
    Enum,
    Annotation,
    /// The top-level functions and properties of a Kotlin file. It is the first of its types.
    File,
}

pub(crate) struct TypeVariable {
    pub(crate) name: String,
    pub(crate) bound: Option<TypeName>,
}

/// A use of a type.
#[derive(Clone, Default)]
pub(crate) struct TypeName {
    /// As written, such as `Map.Entry<K, V>[]`.
    pub(crate) text: String,
    /// Without arguments and brackets, such as `Map.Entry`.
    pub(crate) name: String,
    pub(crate) arguments: Vec<TypeName>,
    pub(crate) dimensions: usize,
}

pub(crate) struct Function {
    pub(crate) name: String,
    /// The first line, annotations included.
    pub(crate) line: u32,
    pub(crate) end_line: u32,
    pub(crate) annotations: Vec<Annotation>,
    pub(crate) variables: Vec<TypeVariable>,
    /// The type that it extends, if it is one of Kotlin's extension functions.
    pub(crate) receiver: Option<TypeName>,
    /// None where the list could not be parsed.
    pub(crate) parameters: Option<Vec<Parameter>>,
    pub(crate) returns: Option<TypeName>,
    /// The exceptions that it declares.
    pub(crate) throws: Vec<String>,
    /// The default of an annotation's attribute.
    pub(crate) default: Option<Expression>,
    pub(crate) body: Option<Body>,
}

impl Function {
    pub(crate) fn code(&self) -> Option<&Code> {
        self.body.as_ref().map(Body::code)
    }
}

pub(crate) struct Parameter {
    pub(crate) name: String,
    pub(crate) type_name: TypeName,
    pub(crate) annotations: Vec<Annotation>,
}

pub(crate) struct Annotation {
    pub(crate) name: String,
    pub(crate) line: u32,
    /// An argument with no name is called `value`.
    pub(crate) arguments: Vec<(String, Expression)>,
}

impl Annotation {
    pub(crate) fn argument(&self, name: &str) -> Option<&Expression> {
        self.arguments.iter().find(|(own, _)| own == name).map(|(_, value)| value)
    }
}

/// An expression, as far as a constant can be one.
pub(crate) enum Expression {
    Text(String),
    Integer(i64),
    /// A name, perhaps qualified.
    Name(String),
    /// `a + b + c`, which is evaluated from the left.
    Sum(Vec<Expression>),
    List(Vec<Expression>),
    /// The literal of the class of this name.
    Class(String),
    /// An annotation inside another.
    Nested(Annotation),
    /// Anything else, with the start of its source text.
    Other(String),
}

impl Expression {
    pub(crate) fn annotation(&self) -> Option<&Annotation> {
        if let Self::Nested(annotation) = self { Some(annotation) } else { None }
    }

    /// The items of a list. A lone value stands for a list of one.
    pub(crate) fn items(&self) -> &[Self] {
        match self {
            Self::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }
}

/// The last part of a dotted name.
pub(crate) fn simple_name(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}
