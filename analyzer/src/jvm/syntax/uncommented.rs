//! A Java or Kotlin file without its comments, for searches that go by its text.

use std::ops::Range;

use super::java::tokens::{Token, Tokens};

pub(crate) struct Uncommented {
    /// Everything is on its own line still.
    pub(crate) text: String,
    /// Where its strings are, in order.
    literals: Vec<Range<usize>>,
    /// Where its lines end, in order.
    breaks: Vec<usize>,
}

impl Uncommented {
    pub(crate) fn of(source: &str) -> Self {
        let (mut text, mut literals) = (String::new(), Vec::new());
        for token in (Tokens { rest: source }) {
            match token {
                Token::Gap(gap) if gap.contains('\n') => text.extend(gap.matches('\n')),
                Token::Gap(_) => text.push(' '),
                Token::Word(word) => text += word,
                Token::Sign(sign) => text.push(sign),
                Token::Literal(literal) => {
                    literals.push(text.len() + 1..text.len() + literal.len());
                    text += literal;
                }
            }
        }
        let breaks = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
        Self { text, literals, breaks }
    }

    /// Whether a position lies inside a string, past its opening quote.
    pub(crate) fn is_in_literal(&self, position: usize) -> bool {
        let next = self.literals.partition_point(|literal| literal.end <= position);
        self.literals.get(next).is_some_and(|literal| literal.contains(&position))
    }

    /// The line of a position, from 1.
    pub(crate) fn line_at(&self, position: usize) -> u32 {
        u32::try_from(self.breaks.partition_point(|at| *at < position) + 1).unwrap_or(u32::MAX)
    }
}
