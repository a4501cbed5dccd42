//! What the code of a file does. A Java body is parsed only when it is asked for.
//!
//! Statements and expressions are one tree, since Kotlin does not tell them apart. Nothing that
//! holds a call is dropped: what has no form of its own is [`Code::Other`], with its parts.

use std::sync::OnceLock;

use super::{Annotation, Expression, Parameter, TypeName, skim};

/// What a type holds besides its declarations.
#[derive(Default)]
pub(crate) struct Members {
    /// Its fields or properties, and a record's components.
    pub(crate) fields: Vec<Field>,
    /// Its constructors. An initializer block is one without parameters.
    pub(crate) constructors: Vec<Constructor>,
    /// The arguments of each constant of an enum, in the order of the constants.
    pub(crate) enum_arguments: Vec<Vec<Expression>>,
}

/// The code of a function or a constructor.
pub(crate) struct Body {
    text: String,
    first_line: u32,
    read: fn(&str, u32) -> Code,
    code: OnceLock<Code>,
}

impl Body {
    pub(super) fn unread(text: &str, first_line: u32, read: fn(&str, u32) -> Code) -> Self {
        Self { text: text.to_owned(), first_line, read, code: OnceLock::new() }
    }

    pub(super) fn known(text: &str, code: Code) -> Self {
        Self { code: code.into(), ..Self::unread(text, 1, |_, _| Code::Block(Vec::new())) }
    }

    pub(crate) fn code(&self) -> &Code {
        self.code.get_or_init(|| (self.read)(&self.text, self.first_line))
    }

    /// Its source, which can be searched without parsing it.
    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// Whether it holds this word, even in a comment.
    pub(crate) fn mentions(&self, word: &str) -> bool {
        skim::mentions(&self.text, word)
    }
}

pub(crate) struct Field {
    pub(crate) variable: Variable,
    pub(crate) annotations: Vec<Annotation>,
    pub(crate) value: Option<Code>,
}

pub(crate) struct Constructor {
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) body: Body,
}

pub(crate) struct Variable {
    pub(crate) name: String,
    /// None where it is left to inference.
    pub(crate) type_name: Option<TypeName>,
}

/// A statement or an expression.
pub(crate) enum Code {
    /// A string, a character, `true` or `false`.
    Text(String),
    Integer(i64),
    /// A name, with its dots if it is nothing but names: `url`, `this.url`, `HttpMethod.GET`.
    Name(String),
    /// A field of something that is not a name: `settings().url`.
    Member(Box<Code>, String),
    /// The literal of the class of this name.
    Class(String),
    /// `a + b + c`, or the parts of a string template.
    Sum(Vec<Code>),
    /// `a && b`.
    And(Vec<Code>),
    /// `a || b`.
    Or(Vec<Code>),
    Not(Box<Code>),
    Cast(TypeName, Box<Code>),
    Call(Call),
    New(New),
    Lambda(Vec<Variable>, Box<Code>),
    /// `receiver::name`, as a call without arguments.
    Reference(Call),
    /// Steps in order, in a scope of their own. Its value is that of the last.
    Block(Vec<Code>),
    /// One of these runs, and gives the value: `if`, `?:`, `switch`, `when`, `catch`, a loop. The
    /// condition precedes it in a block. Where none need run, the last is an empty block.
    Choice(Vec<Code>),
    Declare(Variable, Option<Box<Code>>),
    /// A target and its new value. `a += b` is `a = a + b`.
    Assign(Box<Code>, Box<Code>),
    /// Also the whole of a body that is one expression.
    Return(Option<Box<Code>>),
    Throw(Box<Code>),
    /// Anything else, with the code inside it.
    Other(Vec<Code>),
}

pub(crate) struct Call {
    pub(crate) receiver: Option<Box<Code>>,
    pub(crate) name: String,
    /// A trailing lambda is the last.
    pub(crate) arguments: Vec<Code>,
    pub(crate) labels: Labels,
    /// The line of its name.
    pub(crate) line: u32,
    /// The line where its receiver starts.
    pub(crate) first_line: u32,
}

pub(crate) struct New {
    pub(crate) type_name: TypeName,
    pub(crate) arguments: Vec<Code>,
    pub(crate) labels: Labels,
    /// The members of an anonymous class. A method is a variable that holds a lambda.
    pub(crate) members: Vec<Code>,
    pub(crate) line: u32,
}

/// The names of Kotlin's named arguments, by their positions.
#[derive(Default)]
pub(crate) struct Labels(pub(super) Vec<(usize, String)>);

impl Labels {
    /// The name of the argument at a position.
    pub(crate) fn of(&self, position: usize) -> Option<&str> {
        self.0.iter().find(|(own, _)| *own == position).map(|(_, label)| label.as_str())
    }
}

impl Code {
    /// The code directly inside, in the order in which it runs.
    pub(crate) fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Text(_) | Self::Integer(_) | Self::Name(_) | Self::Class(_) => Vec::new(),
            Self::Member(inner, _)
            | Self::Cast(_, inner)
            | Self::Lambda(_, inner)
            | Self::Not(inner)
            | Self::Throw(inner) => vec![inner],
            Self::Sum(parts)
            | Self::And(parts)
            | Self::Or(parts)
            | Self::Block(parts)
            | Self::Choice(parts)
            | Self::Other(parts) => parts.iter().collect(),
            Self::Call(call) | Self::Reference(call) => {
                call.receiver.as_deref().into_iter().chain(&call.arguments).collect()
            }
            Self::New(new) => new.arguments.iter().chain(&new.members).collect(),
            Self::Declare(_, value) | Self::Return(value) => value.as_deref().into_iter().collect(),
            Self::Assign(target, value) => vec![target, value],
        }
    }

    /// This and all the code inside it, outermost first.
    pub(crate) fn walk(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            pending.extend(next.parts().into_iter().rev());
            Some(next)
        })
    }
}
