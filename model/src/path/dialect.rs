//! Reads a route in any framework's dialect.
//!
//! Frameworks write one route as `/books/:id`, `books/<int:id>`, `/books/{id:int}` or
//! `^books/(?P<id>[^/]+)$`. This file is the only one that knows those spellings. It splits a route
//! into segments of text and variables, from which declared routes become templates, recorded
//! routes are compared with them, and masks learn which segments hold values.
//!
//! The reader makes one pass and never recurses, so its time and memory follow the route's length.

/// A route, split at its slashes. Empty segments are left out.
#[derive(Debug, Default)]
pub(crate) struct Route {
    pub(crate) segments: Vec<RouteSegment>,
    /// Whether it ends in a slash that a request must have too.
    pub(crate) trailing_slash: bool,
    /// The first part that no template can express, such as an alternative of two paths.
    pub(crate) inexpressible: Option<String>,
}

/// What lies between two slashes.
#[derive(Debug, Default)]
pub(crate) struct RouteSegment(pub(crate) Vec<Piece>);

#[derive(Debug)]
pub(crate) enum Piece {
    Text(String),
    Variable(Variable),
}

#[derive(Debug, Default)]
pub(crate) struct Variable {
    /// Empty for a wildcard or an unnamed group.
    pub(crate) name: String,
    /// What its value must match for the route to be chosen.
    pub(crate) regex: Option<String>,
    /// The type that the route gives it, such as `int`.
    pub(crate) type_name: Option<String>,
    pub(crate) reach: Reach,
}

/// How much of a path a variable takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Reach {
    #[default]
    OneSegment,
    /// One segment, which a path may leave out.
    Optional,
    /// Any number of segments.
    Rest,
}

/// The notations that have a meaning in a dialect. In the others, their characters are plain text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// `:id`, `*rest`, and Express 5's optional groups in braces.
    Colon,
    /// `<int:id>`.
    Angle,
    /// A regular expression.
    Regex,
    /// `{id}` and `{id:REGEX}`.
    Braces,
    /// `{id}` and `{id:CONSTRAINT}`.
    ConstrainedBraces,
    /// All of them, and Next.js's `[id]`. A span does not say which framework wrote its route.
    Any,
}

impl Route {
    pub(crate) fn parse(text: &str, dialect: Dialect) -> Self {
        // Rails ends every route with an optional format.
        let rest = text.trim_end_matches("(.:format)");
        let mut reader =
            Reader { rest, dialect, route: Self::default(), segment: RouteSegment::default() };
        while let Some(first) = reader.rest.chars().next() {
            reader.read_next(first);
        }
        let Reader { mut route, segment, .. } = reader;
        if !segment.0.is_empty() {
            route.segments.push(segment);
            route.trailing_slash = false;
        }
        route
    }
}

impl RouteSegment {
    /// Its text, if it has no variable.
    pub(crate) fn literal(&self) -> Option<&str> {
        if let [Piece::Text(text)] = &self.0[..] { Some(text) } else { None }
    }

    /// The variable that it consists of, if it has nothing else.
    pub(crate) fn only_variable(&self) -> Option<&Variable> {
        if let [Piece::Variable(variable)] = &self.0[..] { Some(variable) } else { None }
    }

    pub(crate) fn variables(&self) -> impl Iterator<Item = &Variable> {
        self.0.iter().filter_map(|piece| match piece {
            Piece::Variable(variable) => Some(variable),
            Piece::Text(_) => None,
        })
    }

    /// The segment in spancov's own syntax.
    pub(crate) fn to_template(&self) -> String {
        let is_alone = self.0.len() == 1;
        let write = |piece: &Piece| match piece {
            Piece::Text(text) => text.clone(),
            Piece::Variable(Variable { name, regex, reach, .. }) => {
                let named = if name.is_empty() { "value" } else { name };
                match (reach, regex) {
                    (Reach::Rest, _) if is_alone && name.is_empty() => "**".to_owned(),
                    (Reach::Rest, _) if is_alone => format!("{{*{name}}}"),
                    (Reach::Rest, _) if name.is_empty() => "*".to_owned(),
                    (Reach::Optional, Some(regex)) if is_alone => format!("{{{named}?:{regex}}}"),
                    (Reach::Optional, None) if is_alone => format!("{{{named}?}}"),
                    (_, Some(regex)) => format!("{{{named}:{regex}}}"),
                    (_, None) => format!("{{{named}}}"),
                }
            }
        };
        self.0.iter().map(write).collect()
    }
}

impl Variable {
    fn named(name: &str, reach: Reach) -> Self {
        Self { name: name.trim().to_owned(), reach, ..Self::default() }
    }

    fn matching(name: &str, regex: &str) -> Self {
        match regex.trim().trim_start_matches('^').trim_end_matches('$') {
            ".*" | ".+" | ".*?" | ".+?" => Self::named(name, Reach::Rest),
            "" | "[^/]+" | "[^/]+?" | "[^/.]+" | r"[^\/]+" => Self::named(name, Reach::OneSegment),
            regex => Self { regex: Some(regex.to_owned()), ..Self::named(name, Reach::OneSegment) },
        }
    }

    /// A router skips a route whose constraint fails, so each constraint that can tell two
    /// routes apart becomes a regex. `constraint` is a name with its arguments, as `min(1)`.
    fn constrained(name: &str, constraint: &str) -> Self {
        let (type_name, arguments) = constraint.split_once('(').unwrap_or((constraint, ""));
        let arguments = arguments.strip_suffix(')').unwrap_or(arguments).trim_matches(['"', '\'']);
        let regex = match type_name.trim() {
            "path" => return Self::named(name, Reach::Rest),
            // ASP.NET doubles the brackets of a regex.
            "regex" | "re" => {
                let doubled = [("{{", "{"), ("}}", "}"), ("[[", "["), ("]]", "]")];
                let undouble = |regex: String, (two, one): &(&str, &str)| regex.replace(two, one);
                return Self::matching(name, &doubled.iter().fold(arguments.to_owned(), undouble));
            }
            "any" => {
                let words = arguments.split(',').map(|word| word.trim_matches([' ', '"', '\'']));
                return Self::matching(name, &words.collect::<Vec<_>>().join("|"));
            }
            "int" | "long" | "min" | "max" | "range" => Some(r"-?\d+"),
            "float" | "double" | "decimal" => Some(r"-?[\d.]+"),
            "uuid" | "guid" => Some("[0-9a-fA-F-]{32,36}"),
            "bool" => Some("(?i)true|false"),
            "alpha" => Some("[a-zA-Z]+"),
            _ => None,
        };
        Self {
            regex: regex.map(str::to_owned),
            type_name: arguments.is_empty().then(|| type_name.trim().to_owned()),
            ..Self::named(name, Reach::OneSegment)
        }
    }
}

struct Reader<'a> {
    rest: &'a str,
    dialect: Dialect,
    route: Route,
    segment: RouteSegment,
}

impl<'a> Reader<'a> {
    /// Reads the notation, or the one character, that begins with `first`.
    fn read_next(&mut self, first: char) {
        let allows = |dialect| self.dialect == dialect || self.dialect == Dialect::Any;
        let (colon, angle, regex) =
            (allows(Dialect::Colon), allows(Dialect::Angle), allows(Dialect::Regex));
        let after = &self.rest[first.len_utf8()..];
        match first {
            '/' => {
                self.take(1);
                self.end_segment();
                self.route.trailing_slash = !((regex || colon) && self.take_prefix("?"));
            }
            // Django joins the patterns of nested lists, each of which may begin with `^`.
            '^' if regex && self.segment.0.is_empty() => _ = self.take(1),
            '$' if regex && after.is_empty() => _ = self.take(1),
            '\\' if regex || colon => self.read_escape(after),
            '{' if self.dialect == Dialect::Colon || colon && after.starts_with(['/', '.']) => {
                self.read_optional_group();
            }
            '{' if !matches!(self.dialect, Dialect::Angle | Dialect::Regex) => self.read_braces(),
            '<' if angle => self.read_angle(),
            ':' if self.dialect == Dialect::Colon && after.starts_with(':') => {
                self.take(2);
                self.push_text(":");
            }
            ':' if colon && self.opens_colon_variable(after) => self.read_colon(),
            '(' if regex || colon => self.read_group(),
            '[' if regex => self.read_class(),
            '.' if regex && after.starts_with(['*', '+']) => self.read_repeated(1),
            '*' if self.dialect != Dialect::Angle => self.read_wildcard(),
            '+' if colon && self.segment.0.is_empty() && after.is_empty() => self.read_wildcard(),
            '?' | '+' | '|' if (regex || colon) && self.dialect != Dialect::Any => {
                self.take(1);
                self.give_up(&first.to_string());
            }
            '?' if self.dialect == Dialect::Any => {
                self.take(1);
                self.push(Variable::matching("", "."));
            }
            _ => {
                let text = self.take(first.len_utf8());
                self.push_text(text);
            }
        }
    }

    fn read_escape(&mut self, after: &str) {
        match after.chars().next() {
            Some('d' | 'w' | 'S') => self.read_repeated(2),
            Some('Z' | 'z' | 'A') => _ = self.take(2),
            Some('/') | None => _ = self.take(1),
            Some(escaped) => {
                let text = self.take(1 + escaped.len_utf8());
                self.push_text(&text[1..]);
            }
        }
    }

    /// Express 5's `{/:id}` and `{/*rest}`. An optional suffix, as `{.:format}`, adds no route.
    fn read_optional_group(&mut self) {
        let inside = self.take_bracketed();
        let content = inside.trim_start_matches('/');
        let reach = match content.split_at_checked(1) {
            Some((":", name)) if name.chars().all(is_name) => Reach::Optional,
            Some(("*", name)) if name.chars().all(is_name) => Reach::Rest,
            // Ktor's `{...}`.
            _ if content == "..." => return self.push(Variable::named("", Reach::Rest)),
            Some((".", _)) | None => return,
            Some(_) => return self.give_up(inside),
        };
        if inside.starts_with('/') {
            self.end_segment();
        }
        self.push(Variable::named(&content[1..], reach));
    }

    fn read_braces(&mut self) {
        let inside = self.take_bracketed().trim();
        // Go's `{$}` only says that the path ends here.
        if inside == "$" {
            return;
        }
        let (head, constraint) = inside.split_once(':').unwrap_or((inside, ""));
        if let Some(name) = head.strip_prefix('*').or(head.strip_suffix("...")) {
            return self.push(Variable::named(name.trim_start_matches('*'), Reach::Rest));
        }
        let name = head.split(['=', '?']).next().unwrap_or(head);
        let is_constraint = match self.dialect {
            Dialect::ConstrainedBraces => true,
            Dialect::Any => constraint.split(['(', ':', '?', '=']).next().is_some_and(is_word),
            _ => false,
        };
        let mut is_optional = name != head;
        let mut variable = if is_constraint && !constraint.is_empty() {
            // Of ASP.NET's `int:min(1)=5`, the first constraint says most, and `=5` is a default.
            let name_length = constraint.find(['(', ':', '=', '?']).unwrap_or(constraint.len());
            let arguments = bracketed_length(&constraint[name_length..]).unwrap_or(0);
            let (first, others) = constraint.split_at(name_length + arguments);
            is_optional |= others.ends_with('?') || others.contains('=');
            Variable::constrained(name, first)
        } else {
            Variable::matching(name, constraint)
        };
        if is_optional {
            variable.reach = Reach::Optional;
        }
        self.push(variable);
    }

    fn read_angle(&mut self) {
        let inside = self.take_bracketed();
        self.push(match inside.rsplit_once(':') {
            Some((converter, name)) => Variable::constrained(name, converter),
            None => Variable::named(inside, Reach::OneSegment),
        });
    }

    /// In a recorded route, the colon of `jobs:start` or `{name}:start` is text.
    fn opens_colon_variable(&self, after: &str) -> bool {
        let follows_separator = match self.segment.0.last() {
            None => true,
            Some(Piece::Text(text)) => text.ends_with(['-', '.', '@']),
            Some(Piece::Variable(_)) => false,
        };
        after.starts_with(is_name) && (follows_separator || self.dialect == Dialect::Colon)
    }

    /// `:id`, with Express's `(\d+)` or Fiber's `<int>`, and then `?`, `*` or `+`.
    fn read_colon(&mut self) {
        self.take(1);
        let name = self.take_name();
        let mut variable = match self.rest.chars().next() {
            Some('(') => match self.take_bracketed() {
                "*" => Variable::named(name, Reach::Rest),
                regex => Variable::matching(name, regex),
            },
            Some('<') => {
                let constraints = self.take_bracketed();
                Variable::constrained(name, constraints.split(';').next().unwrap_or_default())
            }
            _ => Variable::named(name, Reach::OneSegment),
        };
        if self.take_prefix("*") || self.take_prefix("+") {
            variable.reach = Reach::Rest;
        } else if self.take_prefix("?") && variable.reach != Reach::Rest {
            variable.reach = Reach::Optional;
        }
        self.push(variable);
    }

    /// A group of a regex, named or not. `(?:/(?P<id>\d+))?` is an optional last segment.
    fn read_group(&mut self) {
        let whole = self.take_bracketed();
        let is_optional = self.take_prefix("?");
        let mut inside = whole.strip_prefix("?:").unwrap_or(whole);
        if is_optional && inside.trim_matches('/') != inside {
            if inside.starts_with('/') {
                self.end_segment();
            }
            inside = inside.trim_matches('/');
            if bracketed_length(inside) == Some(inside.len()) && inside.starts_with('(') {
                inside = inside[1..].strip_suffix(')').unwrap_or_default();
            }
        }
        let named = inside.strip_prefix("?P<").or(inside.strip_prefix("?<"));
        let (name, regex) = named.and_then(|rest| rest.split_once('>')).unwrap_or(("", inside));
        if regex.is_empty() || regex == "?i" {
            return;
        }
        let mut variable = Variable::matching(name, regex);
        if is_optional && variable.reach != Reach::Rest {
            variable.reach = Reach::Optional;
        }
        if variable.regex.as_deref().is_some_and(names_slash) {
            self.route.inexpressible.get_or_insert_with(|| whole.to_owned());
        }
        self.push(variable);
    }

    /// A class of a regex, or Next.js's `[id]`, `[...rest]` and `[[...rest]]`.
    fn read_class(&mut self) {
        let length = bracketed_length(self.rest).unwrap_or(1);
        if self.dialect == Dialect::Regex || self.rest[length..].starts_with(['+', '*', '{']) {
            return self.read_repeated(length);
        }
        let name = self.take(length).trim_matches(['[', ']']);
        let reach = if name.starts_with("...") { Reach::Rest } else { Reach::OneSegment };
        self.push(Variable::named(name.trim_start_matches('.'), reach));
    }

    /// A part of a regex that is `length` bytes long, and the quantifier after it.
    fn read_repeated(&mut self, length: usize) {
        let after = &self.rest[length..];
        let quantifier = match after.chars().next() {
            Some('{') => bracketed_length(after).unwrap_or(0),
            _ => after.len() - after.trim_start_matches(['*', '+', '?']).len(),
        };
        let regex = self.take(length + quantifier);
        self.push(Variable::matching("", regex));
    }

    /// `*rest` and `**` take the rest of the path, and so does a `*` that ends the route.
    fn read_wildcard(&mut self) {
        self.take(1);
        let is_double = self.take_prefix("*");
        let name = if self.segment.0.is_empty() { self.take_name() } else { "" };
        let is_rest = is_double || !name.is_empty() || matches!(self.rest, "" | "$");
        self.push(Variable::named(name, if is_rest { Reach::Rest } else { Reach::OneSegment }));
    }

    fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        taken
    }

    fn take_prefix(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn take_name(&mut self) -> &'a str {
        self.take(self.rest.find(|character| !is_name(character)).unwrap_or(self.rest.len()))
    }

    /// Takes a pair of brackets, and gives what lies between them.
    fn take_bracketed(&mut self) -> &'a str {
        let whole = self.take(bracketed_length(self.rest).unwrap_or(1));
        let inside = whole[1..].strip_suffix(['}', ')', '>', ']']);
        if inside.is_none() {
            self.route.inexpressible.get_or_insert_with(|| whole.to_owned());
        }
        inside.unwrap_or(&whole[1..])
    }

    fn give_up(&mut self, part: &str) {
        self.route.inexpressible.get_or_insert_with(|| part.to_owned());
        self.push(Variable::default());
    }

    fn push(&mut self, variable: Variable) {
        self.segment.0.push(Piece::Variable(variable));
    }

    fn push_text(&mut self, more: &str) {
        match self.segment.0.last_mut() {
            Some(Piece::Text(text)) => text.push_str(more),
            _ => self.segment.0.push(Piece::Text(more.to_owned())),
        }
    }

    fn end_segment(&mut self) {
        if !self.segment.0.is_empty() {
            self.route.segments.push(std::mem::take(&mut self.segment));
        }
    }
}

/// If `text` begins with a bracket, its length up to the closing one, or to its end if none closes.
fn bracketed_length(text: &str) -> Option<usize> {
    let pairs = [(b'{', b'}'), (b'(', b')'), (b'<', b'>'), (b'[', b']')];
    let (open, close) =
        pairs.into_iter().find(|(open, _)| text.as_bytes().first() == Some(open))?;
    let (mut depth, mut is_escaped) = (0_usize, false);
    let closes = |byte: u8| {
        if !is_escaped {
            depth = depth + usize::from(byte == open) - usize::from(byte == close);
        }
        is_escaped = !is_escaped && byte == b'\\';
        depth == 0
    };
    Some(text.bytes().position(closes).map_or(text.len(), |position| position + 1))
}

/// Whether a regex can match a slash that it names. The one in `[^/]` is left out, not matched.
fn names_slash(regex: &str) -> bool {
    let mut in_negated_class = false;
    regex.char_indices().any(|(position, character)| {
        match character {
            '[' => in_negated_class = regex[position..].starts_with("[^"),
            ']' => in_negated_class = false,
            _ => {}
        }
        character == '/' && !in_negated_class
    })
}

fn is_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn is_word(text: &str) -> bool {
    !text.is_empty() && text.chars().all(char::is_alphabetic)
}
