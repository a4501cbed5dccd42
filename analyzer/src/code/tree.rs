//! The types of the tree.

use std::{ops::RangeInclusive, sync::OnceLock};

/// One source file.
#[derive(Default)]
pub(crate) struct Module {
    /// The top level, which runs once, when the file is first needed.
    pub(crate) body: Vec<Code>,
    /// The functions that are declared apart from the type of their receiver: Go's methods, and
    /// the extension functions of C# and Kotlin.
    pub(crate) methods: Vec<Function>,
    /// What an import of the file gives, such as `module.exports`. It is evaluated in the file's
    /// scope after `body`. With none, the import gives the file's top-level names.
    pub(crate) exports: Option<Code>,
    /// The lines that could not be parsed, from [`super::Lowering::damage`].
    pub(crate) damage: Vec<RangeInclusive<u32>>,
}

/// A statement or an expression. A large project has millions, so rare parts are boxed.
#[derive(Clone)]
pub(crate) enum Code {
    /// `null`, `nil`, `None`, `undefined`.
    Null,
    Bool(bool),
    /// A condition that usually has this value, such as "an exception was thrown". Both branches
    /// run and may declare routes, but only the usual one leaves values behind.
    Likely(bool),
    Integer(i64),
    /// A string, with its escapes resolved.
    Text(String),
    /// The parts of a string template, each of which is turned into text.
    Template(Vec<Code>),
    /// A list, an array, a tuple, a set, or the several results of a function.
    List(Vec<Code>),
    /// An object or map literal.
    Object(Vec<Entry>),
    /// `...items`, `*items` or `items...` in a list or among arguments. As an argument, an object
    /// spreads into named arguments.
    Spread(Box<Code>),
    /// Go's `T{…}`: a `List` or an `Object` that fills the fields of a type.
    Literal(Box<Type>, Box<Code>),
    /// C#'s `new T() { A = 1 }`: a value, and the fields that are then set on it.
    With(Box<Code>, Vec<Entry>),

    /// A variable. The receiver of a method is `this`, whatever else it is called.
    Name(String),
    /// The receiver, as an instance of the base class. A call of it runs the base's constructor.
    Super,
    Member(Box<Code>, String),
    Index(Box<Code>, Box<Code>),
    /// The module that a text names. The file is parsed only once the value is used, unless it may
    /// declare endpoints. The member `default` of a module that has none is the module itself.
    Import(Box<Code>),
    /// Makes the members of `from` visible in `into`, or else in the current scope:
    /// `export * from`, `from x import *`, `using static`.
    Include {
        into: Option<Box<Code>>,
        from: Box<Code>,
    },

    /// A call, or `new`.
    Call(Box<Call>),
    /// A function or a lambda, which captures the current scope.
    Function(Box<Function>),
    Class(Box<Class>),

    /// `a + b + c` of texts, integers or lists.
    Sum(Vec<Code>),
    Binary(Operator, Box<Code>, Box<Code>),
    Not(Box<Code>),
    /// A cast or type assertion. The type stands in where the value is unknown.
    Cast(Box<Type>, Box<Code>),

    /// Binds names in the current scope, in place of any that it has.
    Declare {
        pattern: Pattern,
        declared: Option<Box<Type>>,
        value: Box<Code>,
    },
    /// Binds a name from the start of the enclosing block or file, and evaluates the value on its
    /// first use: JavaScript's functions, and all top-level declarations of Go, C# and Kotlin.
    Define(String, Box<Code>),
    /// Sets a `Name` in the scope that has it, a `Member`, an `Index`, or each of a `List` of
    /// those. `a += b` is `a = a + b`.
    Assign(Box<Code>, Box<Code>),

    /// Steps in a scope of their own. The value is that of the last.
    Block(Vec<Code>),
    /// Steps in the current scope, as in the body of Python's `if`. The value is that of the last.
    Sequence(Vec<Code>),
    /// `if`, `?:`, and one arm of a `switch`. Where the condition is unknown both branches run.
    If {
        condition: Box<Code>,
        then: Box<Code>,
        otherwise: Box<Code>,
    },
    Loop(Box<Loop>),
    /// Also the whole body of a lambda that is one expression.
    Return(Box<Code>),
    /// `throw`, `raise` or `panic`, which ends the branch.
    Throw,
    Break,
    Continue,

    /// Anything else, with the code inside it. Its value is unknown.
    Other(Vec<Code>),
    /// Code at this line that is nested too deeply to be lowered.
    TooDeep(u32),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Operator {
    /// `==`, `===`, `is`. Inequality is `Not` of this.
    Equal,
    And,
    /// `||` and `or`. Where the left side is unknown, the right side is taken for its default.
    Or,
    /// `??` and Kotlin's `?:`.
    Coalesce,
    /// Python's `"%s" % values`.
    Format,
}

/// One part of an object literal.
#[derive(Clone)]
pub(crate) enum Entry {
    /// A key, which is a `Text` unless it is computed, and its value.
    Pair(Code, Code),
    Spread(Code),
}

/// What a declaration or a parameter binds.
#[derive(Clone)]
pub(crate) enum Pattern {
    Name(String),
    /// `[a, b]` or `a, err`. A value that is no list goes to the first.
    Items(Vec<Pattern>),
    /// `{ key: pattern }`.
    Fields(Vec<(String, Pattern)>),
    /// A pattern, and its value where there is none.
    Default(Box<Pattern>, Box<Code>),
    /// `...rest`, among items or fields.
    Rest(String),
}

/// A loop. It runs once for each item of a known collection, and otherwise once.
///
/// A list gives positions as keys. An object gives its keys and values, but where there is no `key`
/// pattern its items are its keys, as in Python. A `while` loop is over [`Code::unknown`].
#[derive(Clone)]
pub(crate) struct Loop {
    pub(crate) key: Option<Pattern>,
    pub(crate) item: Option<Pattern>,
    pub(crate) over: Code,
    pub(crate) body: Code,
    /// Whether the body runs in the enclosing scope, as in Python, and not in one for each round.
    pub(crate) shares_scope: bool,
}

#[derive(Clone)]
pub(crate) struct Call {
    pub(crate) callee: Code,
    /// A trailing lambda is the last.
    pub(crate) arguments: Vec<Argument>,
    pub(crate) type_arguments: Vec<Type>,
    /// The line of the called name, which in a chain is not the line where the chain starts.
    pub(crate) line: u32,
}

#[derive(Clone)]
pub(crate) struct Argument {
    pub(crate) name: Option<String>,
    pub(crate) value: Code,
}

/// A use of a type.
#[derive(Clone, Default)]
pub(crate) struct Type {
    /// The dotted name, without pointers, `?` and arguments, such as `gin.Engine`. It is looked up
    /// like any other name. It is empty for a type that has none, such as a slice.
    pub(crate) name: String,
    pub(crate) arguments: Vec<Type>,
}

#[derive(Clone, Default)]
pub(crate) struct Function {
    /// The name, which is empty for a lambda.
    pub(crate) name: String,
    pub(crate) kind: FunctionKind,
    /// The parameter that takes the receiver: `self`, Go's `(s *Server)`, C#'s `this T app`. It is
    /// not among `parameters`.
    pub(crate) receiver: Option<Parameter>,
    pub(crate) parameters: Vec<Parameter>,
    /// The declared type of the (first) result, which stands in where the result is unknown.
    pub(crate) returns: Option<Type>,
    /// Decorators, attributes or annotations, from top to bottom.
    pub(crate) decorators: Vec<Decorator>,
    /// The body, which an abstract function lacks.
    pub(crate) body: Option<Body>,
    /// The first line, decorators included.
    pub(crate) line: u32,
    pub(crate) end_line: u32,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum FunctionKind {
    #[default]
    Plain,
    /// A method that needs no instance. Its receiver, if it names one, is the class.
    Static,
    Constructor,
    /// A method that runs when the member is read.
    Getter,
}

#[derive(Clone)]
pub(crate) struct Parameter {
    pub(crate) pattern: Pattern,
    pub(crate) kind: ParameterKind,
    /// The declared type, which stands in where the argument is missing or unknown.
    pub(crate) declared: Option<Type>,
    pub(crate) default: Option<Code>,
    pub(crate) decorators: Vec<Decorator>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ParameterKind {
    Plain,
    /// A constructor's parameter that is also a field.
    Field,
    /// Takes the remaining positional arguments, as a list.
    Rest,
    /// Takes the remaining named arguments, as an object.
    NamedRest,
}

/// A decorator, an attribute or an annotation: a name, or a call of one.
#[derive(Clone)]
pub(crate) struct Decorator {
    pub(crate) code: Code,
    pub(crate) line: u32,
}

/// A class, a struct, an interface, an enum or any other named type.
#[derive(Clone, Default)]
pub(crate) struct Class {
    pub(crate) name: String,
    /// The base classes and interfaces, as expressions, in the order in which members are sought.
    pub(crate) bases: Vec<Code>,
    /// The fields in the order of the source. An enum's constants and nested types are static ones.
    pub(crate) fields: Vec<Field>,
    pub(crate) methods: Vec<Function>,
    pub(crate) decorators: Vec<Decorator>,
    /// The type of the items, if this names a list or a map, as Go's `type Routes []Route` does.
    pub(crate) item: Option<Type>,
    pub(crate) line: u32,
    pub(crate) end_line: u32,
}

#[derive(Clone, Default)]
pub(crate) struct Field {
    pub(crate) name: String,
    /// The declared type, which stands in where the field was never set.
    pub(crate) declared: Option<Type>,
    pub(crate) value: Option<Code>,
    /// Whether it belongs to the class, as all of a Python class body do. Instances see it too.
    pub(crate) is_static: bool,
    /// Whether its members are also those of the struct, as with Go's embedded fields.
    pub(crate) is_embedded: bool,
    pub(crate) decorators: Vec<Decorator>,
}

/// Lowers the text of a body that starts at a line.
pub(crate) type LowerBody = fn(&str, u32) -> Code;

/// The code of a function. Most bodies never run, so a language may put off parsing them.
#[derive(Clone)]
pub(crate) struct Body {
    code: OnceLock<Code>,
    unparsed: Option<(String, u32, LowerBody)>,
    /// What it was lowered from, in a language that keeps a tree of its own.
    pub(crate) origin: usize,
}

impl Body {
    pub(crate) fn new(code: Code) -> Self {
        Self { code: code.into(), unparsed: None, origin: 0 }
    }

    pub(crate) fn with_origin(self, origin: usize) -> Self {
        Self { origin, ..self }
    }

    /// A body that is parsed when it first runs.
    pub(crate) fn lazy(text: &str, first_line: u32, lower: LowerBody) -> Self {
        Self {
            code: OnceLock::new(),
            unparsed: Some((text.to_owned(), first_line, lower)),
            origin: 0,
        }
    }

    pub(crate) fn code(&self) -> &Code {
        self.code.get_or_init(|| match &self.unparsed {
            Some((text, first_line, lower)) => lower(text, *first_line),
            None => Code::Null,
        })
    }
}

impl Code {
    pub(crate) fn unknown() -> Self {
        Self::Other(Vec::new())
    }

    pub(crate) fn name(name: impl Into<String>) -> Self {
        Self::Name(name.into())
    }

    pub(crate) fn import(specifier: impl Into<String>) -> Self {
        Self::Import(Box::new(Self::Text(specifier.into())))
    }

    pub(crate) fn member(self, name: impl Into<String>) -> Self {
        Self::Member(Box::new(self), name.into())
    }

    /// A call of this with positional arguments.
    pub(crate) fn call(self, arguments: Vec<Self>, line: u32) -> Self {
        let arguments = arguments.into_iter().map(|value| Argument { name: None, value }).collect();
        Self::Call(Box::new(Call { callee: self, arguments, type_arguments: Vec::new(), line }))
    }

    pub(crate) fn declare(name: impl Into<String>, value: Self) -> Self {
        Self::Declare { pattern: Pattern::Name(name.into()), declared: None, value: value.into() }
    }

    pub(crate) fn assign(target: Self, value: Self) -> Self {
        Self::Assign(target.into(), value.into())
    }

    pub(crate) fn branch(condition: Self, then: Self, otherwise: Self) -> Self {
        Self::If { condition: condition.into(), then: then.into(), otherwise: otherwise.into() }
    }

    /// The last name of a variable, a member or a callee: `get` for `router.get("/")`.
    pub(crate) fn last_name(&self) -> Option<&str> {
        match self {
            Self::Name(name) | Self::Member(_, name) => Some(name),
            Self::Call(call) => call.callee.last_name(),
            _ => None,
        }
    }
}

impl Type {
    pub(crate) fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), arguments: Vec::new() }
    }

    /// The last part of the name.
    pub(crate) fn simple_name(&self) -> &str {
        self.name.rsplit('.').next().unwrap_or_default()
    }
}

impl Parameter {
    pub(crate) fn new(name: impl Into<String>, declared: Option<Type>) -> Self {
        let (pattern, kind) = (Pattern::Name(name.into()), ParameterKind::Plain);
        Self { pattern, kind, declared, default: None, decorators: Vec::new() }
    }

    /// The name, unless the parameter is taken apart.
    pub(crate) fn name(&self) -> Option<&str> {
        match &self.pattern {
            Pattern::Name(name) => Some(name),
            _ => None,
        }
    }
}
