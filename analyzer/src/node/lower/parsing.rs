//! Parses a script with oxc, and makes up for two things that it lacks.
//!
//! oxc stops at the first serious syntax error. So the statement with the error is blanked out and
//! the text is parsed again, which keeps the rest of a template or of a file in another dialect.
//! oxc also recurses without a limit, so it runs on a stack that no text of the size can exhaust.

use std::{borrow::Cow, cell::RefCell, ops::Range};

use oxc_allocator::Allocator;
use oxc_ast::ast::Program;
use oxc_parser::{ParseOptions, Parser};
use oxc_span::SourceType;

use crate::eval::STACK_SIZE;

/// How many statements of one script may be blanked out before all of it counts as unreadable.
const MAX_REPAIRS: usize = 32;
/// How many brackets may be open at once, those in strings and comments included.
const MAX_OPEN_BRACKETS: usize = 2_000;
/// How many `<` may be open in one statement. The parser tries each as the start of type arguments,
/// so its time grows with the square of their number.
const MAX_OPEN_ANGLES: usize = 256;
/// How many brackets after an open `<` may be open at once. The parser reads each as a type first
/// and then as a value, so every further one multiplies its time.
const MAX_OPEN_GUESSES: usize = 8;
/// The most words and signs in a script. A megabyte of code has about 170,000.
const MAX_TOKENS: usize = 1_000_000;
/// The most stack that the parser takes for one token, each of which may start a level of nesting.
/// An optimised build takes up to 1.5 KiB. Only the part of a stack that is used takes memory.
const STACK_OF_A_TOKEN: usize = if cfg!(debug_assertions) { 16 << 10 } else { 4 << 10 };
/// The stack that the caller's thread has left, however deep its evaluation is.
const SPARE_STACK: usize = STACK_SIZE / 2;

/// What could be read of a script. All places are offsets of bytes.
pub(super) struct Parsed<T> {
    pub(super) lowered: Option<T>,
    /// The statements that have a syntax error.
    pub(super) damage: Vec<Range<usize>>,
    /// The places of the code that is too deep or too long to be parsed.
    pub(super) beyond_limits: Vec<usize>,
}

/// Why a text has no tree.
enum Refusal {
    SyntaxError(usize),
    TooDeep(usize),
    TooLong,
}

/// Parses a script, and lowers its tree. Only the dialect without JSX has the cast `<T>value`.
pub(super) fn parse<T: Send>(
    text: &str,
    has_jsx: bool,
    lower: impl Fn(&Program<'_>) -> T + Sync,
) -> Parsed<T> {
    let dialect = SourceType::ts().with_jsx(has_jsx).with_unambiguous(true);
    let mut parsed = Parsed { lowered: None, damage: Vec::new(), beyond_limits: Vec::new() };
    let mut repaired = Cow::from(text);
    for _ in 0..=MAX_REPAIRS {
        let attempt = || parse_whole(&repaired, dialect, &lower);
        let statement = match count_tokens(&repaired).and_then(|count| with_stack(count, attempt)) {
            Ok(lowered) => return Parsed { lowered: Some(lowered), ..parsed },
            Err(Refusal::SyntaxError(offset)) => {
                let statement = statement_around(&repaired, offset);
                parsed.damage.push(statement.clone());
                statement
            }
            Err(Refusal::TooDeep(offset)) => {
                parsed.beyond_limits.push(offset);
                statement_around(&repaired, offset)
            }
            Err(Refusal::TooLong) => return Parsed { beyond_limits: vec![0], ..parsed },
        };
        let blank = |byte| if byte == b'\n' { '\n' } else { ' ' };
        let blanks: String = repaired[statement.clone()].bytes().map(blank).collect();
        repaired.to_mut().replace_range(statement, &blanks);
    }
    let whole = 0..text.len();
    Parsed { damage: vec![whole], ..parsed }
}

fn parse_whole<T>(
    text: &str,
    dialect: SourceType,
    lower: impl Fn(&Program<'_>) -> T,
) -> Result<T, Refusal> {
    thread_local! {
        /// The memory for a thread's trees, of which it has one at a time.
        static ARENA: RefCell<Allocator> = RefCell::default();
    }
    ARENA.with_borrow_mut(|arena| {
        arena.reset();
        let options = ParseOptions { preserve_parens: false, ..ParseOptions::default() };
        let result = Parser::new(arena, text, dialect).with_options(options).parse();
        if !result.panicked {
            return Ok(lower(&result.program));
        }
        // The parser goes on after a lesser error, so the last place is that at which it stopped.
        let places = result.errors.iter().flat_map(|error| error.labels.iter().flatten());
        Err(Refusal::SyntaxError(places.fold(0, |last, place| last.max(place.offset()))))
    })
}

/// Counts the words and the signs that may start a level of nesting.
fn count_tokens(text: &str) -> Result<usize, Refusal> {
    let (mut count, mut brackets, mut angles, mut previous) = (0, 0_usize, 0_usize, b' ');
    // Most scripts have too few brackets after a `<` to need a closer look at them.
    let (mut guesses, mut follows_angle) = (0, false);
    for (offset, byte) in text.bytes().enumerate() {
        let goes_on = byte.is_ascii_alphanumeric() && previous.is_ascii_alphanumeric();
        if !goes_on && byte > b' ' {
            count += usize::from(!is_closing_bracket(byte));
            match byte {
                b'(' | b'[' | b'{' => {
                    brackets += 1;
                    guesses += usize::from(std::mem::take(&mut follows_angle));
                }
                // What looks open before a quote or a comment was most likely in another one.
                b'\'' | b'"' | b'`' | b'/' | b';' => angles = 0,
                b')' | b']' => brackets = brackets.saturating_sub(1),
                b'}' => (brackets, angles) = (brackets.saturating_sub(1), 0),
                b'<' | b'=' if previous == b'<' => angles = angles.saturating_sub(1),
                b'<' => angles += 1,
                b'>' => angles = angles.saturating_sub(1),
                _ => {}
            }
            follows_angle = byte == b'<' || follows_angle && !matches!(byte, b';' | b'=');
            if brackets > MAX_OPEN_BRACKETS || angles > MAX_OPEN_ANGLES {
                return Err(Refusal::TooDeep(offset));
            }
        }
        previous = byte;
    }
    if guesses > MAX_OPEN_GUESSES {
        check_open_guesses(text.as_bytes())?;
    }
    if count > MAX_TOKENS { Err(Refusal::TooLong) } else { Ok(count) }
}

/// Counts the open brackets after an open `<`, outside strings, comments and regular expressions.
///
/// Only a parser can tell those for certain. A string or a regular expression ends with its line
/// here, so that an apostrophe in the text of JSX hides no more than that.
fn check_open_guesses(text: &[u8]) -> Result<(), Refusal> {
    // For each open bracket, how many `<` were open before it, or `None` for a template's `${`.
    let (mut open, mut angles, mut guesses) = (Vec::new(), 0_usize, 0);
    let (mut last_sign, mut at) = (b';', 0);
    while let Some(&byte) = text.get(at) {
        at += 1;
        let mut starts_template = byte == b'`';
        match (byte, text.get(at)) {
            (b'/', Some(&kind @ (b'/' | b'*'))) => {
                let end: &[u8] = if kind == b'/' { b"\n" } else { b"*/" };
                let found = memchr::memmem::find(&text[at + 1..], end);
                at = found.map_or(text.len(), |length| at + 1 + length + end.len());
                continue;
            }
            (..=b' ', _) => continue,
            (b'/', _) if !b"(,=:[!&|?;{".contains(&last_sign) => {}
            (b'\'' | b'"' | b'/', _) => at = after_unescaped(text, at, &[&[byte], b"\n"]),
            (b'(' | b'[' | b'{', _) => {
                guesses += usize::from(angles > 0);
                open.push(Some(std::mem::take(&mut angles)));
            }
            (b')' | b']' | b'}', _) => {
                let closed = open.pop();
                angles = closed.flatten().unwrap_or_default();
                guesses -= usize::from(angles > 0);
                starts_template = closed == Some(None);
            }
            (b'<', _) => angles += 1,
            (b'>', _) => angles = angles.saturating_sub(1),
            (b'=', Some(b'>')) => at += 1,
            // These follow a comparison, and hardly ever stand among type arguments.
            (b';' | b'=' | b'?', _) | (b'&', Some(b'&')) | (b'|', Some(b'|')) => angles = 0,
            _ => {}
        }
        if starts_template {
            at = after_unescaped(text, at, &[b"`", b"${"]);
            open.extend(text[..at].ends_with(b"${").then_some(None));
        }
        if guesses > MAX_OPEN_GUESSES {
            return Err(Refusal::TooDeep(at - 1));
        }
        last_sign = byte;
    }
    Ok(())
}

/// The position after the first of `ends` that no backslash escapes, or the end of the text.
fn after_unescaped(text: &[u8], mut at: usize, ends: &[&[u8]]) -> usize {
    while at < text.len() {
        if let Some(end) = ends.iter().find(|end| text[at..].starts_with(end)) {
            return at + end.len();
        }
        at += if text[at] == b'\\' { 2 } else { 1 };
    }
    text.len()
}

fn is_closing_bracket(byte: u8) -> bool {
    matches!(byte, b')' | b']' | b'}')
}

/// Runs the parser where the stack is enough for this many tokens.
fn with_stack<T: Send>(
    tokens: usize,
    parse: impl FnOnce() -> Result<T, Refusal> + Send,
) -> Result<T, Refusal> {
    let needed = tokens.saturating_mul(STACK_OF_A_TOKEN);
    if needed <= SPARE_STACK {
        return parse();
    }
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(needed).spawn_scoped(scope, parse);
        let ended = thread.map_err(|_| Refusal::TooLong)?.join();
        ended.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// The lines of the statement at an offset, as far as indentation shows them: a line, those after
/// it that are indented further, and those at its own depth that close a bracket.
fn statement_around(text: &str, offset: usize) -> Range<usize> {
    struct Line {
        bytes: Range<usize>,
        indent: usize,
        is_closing: bool,
    }
    let (mut lines, mut start) = (Vec::new(), 0);
    for line in text.split('\n') {
        if let Some(indent) = line.bytes().position(|byte| !byte.is_ascii_whitespace()) {
            let is_closing = is_closing_bracket(line.as_bytes()[indent]);
            lines.push(Line { bytes: start..start + line.len(), indent, is_closing });
        }
        start += line.len() + 1;
    }
    let Some(own) = lines.iter().rposition(|line| line.bytes.start <= offset) else {
        return 0..text.len();
    };
    let indent = lines[own].indent;
    let goes_on = |line: &Line| line.indent > indent || line.indent == indent && line.is_closing;
    let first = lines[..=own].iter().rposition(|line| !goes_on(line)).unwrap_or(0);
    let last = own + lines[own + 1..].iter().take_while(|line| goes_on(line)).count();
    lines[first].bytes.start..lines[last].bytes.end
}
