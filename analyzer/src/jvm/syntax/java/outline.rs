//! A Java file without what the grammar need not see for its declarations: imports, comments and
//! bodies. Those are most of its tokens, and parsing costs far more than cutting.

use std::collections::BTreeMap;

use super::tokens::{Token, Tokens};
use crate::jvm::syntax::{Import, simple_name, skim};

#[derive(Default)]
pub(super) struct Outline<'t> {
    /// Each body is `{}`, and everything is on its own line still.
    pub(super) text: String,
    pub(super) imports: Vec<Import>,
    /// What follows the `{` of each body, by the position of that brace in [`Self::text`].
    pub(super) bodies: BTreeMap<usize, &'t str>,
}

/// What the tokens of a member have shown so far.
#[derive(Default)]
struct Heading {
    open_brackets: usize,
    declares_type: bool,
    has_value: bool,
}

impl<'t> Outline<'t> {
    pub(super) fn of(text: &'t str) -> Self {
        let mut outline = Self::default();
        let mut tokens = Tokens { rest: text };
        let (mut heading, mut previous) = (Heading::default(), Token::Sign(';'));
        while let Some(token) = tokens.next() {
            match token {
                Token::Gap(gap) => {
                    outline.blank(gap);
                    continue;
                }
                Token::Word("import") if outline.import(&mut tokens).is_some() => continue,
                Token::Word(text) | Token::Literal(text) => outline.text += text,
                Token::Sign(sign) => outline.text.push(sign),
            }
            match token {
                Token::Sign('(') => heading.open_brackets += 1,
                Token::Sign(')') => heading.open_brackets = heading.open_brackets.saturating_sub(1),
                Token::Sign('{') if heading.open_brackets > 0 || heading.has_value => {
                    outline.text += tokens.block().unwrap_or_default();
                }
                _ if heading.open_brackets > 0 => {}
                Token::Sign(sign @ ('{' | '}' | ';')) => {
                    if sign == '{' && !heading.declares_type {
                        outline.cut_body(&mut tokens);
                    }
                    heading = Heading::default();
                }
                Token::Sign('=') => heading.has_value = true,
                Token::Word("default") => {
                    // An attribute has no parameters, where `@A("a") default` begins a method.
                    let before = outline.text.trim_end_matches("default").trim_end();
                    heading.has_value |= before.ends_with("()");
                }
                Token::Word("class" | "interface" | "enum") => heading.declares_type = true,
                // Only a record has a name after this word, where a method has a bracket.
                Token::Word(_) => heading.declares_type |= previous == Token::Word("record"),
                _ => {}
            }
            previous = token;
        }
        outline
    }

    fn cut_body(&mut self, tokens: &mut Tokens<'t>) {
        let Some(body) = tokens.block() else { return };
        if skim::may_declare_controller(body) {
            self.text += body;
        } else {
            self.bodies.insert(self.text.len() - 1, body);
            self.blank(body);
            self.text.push('}');
        }
    }

    /// Takes what follows `import`, unless it is broken.
    fn import(&mut self, tokens: &mut Tokens<'t>) -> Option<()> {
        let (mut ahead, mut path) = (tokens.clone(), String::new());
        let mut last = loop {
            match ahead.next_solid()? {
                // `static` and `module` come before the path.
                Token::Word(word) if !path.contains('.') => word.clone_into(&mut path),
                Token::Word(word) if path.ends_with('.') => path += word,
                Token::Sign('.') => path.push('.'),
                other => break other,
            }
        };
        let mut name = Some(simple_name(&path).to_owned());
        if last == Token::Sign('*') {
            path.pop();
            (name, last) = (None, ahead.next_solid()?);
        }
        (last == Token::Sign(';')).then_some(())?;
        self.imports.push(Import { path, name });
        self.blank(&tokens.rest[..tokens.rest.len() - ahead.rest.len()]);
        *tokens = ahead;
        Some(())
    }

    fn blank(&mut self, text: &str) {
        match memchr::memchr_iter(b'\n', text.as_bytes()).count() {
            0 => self.text.push(' '),
            lines => self.text.extend(std::iter::repeat_n('\n', lines)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Outline;

    #[test]
    fn only_bodies_comments_and_imports_are_cut() {
        for (source, outline) in [
            (r#"class A{void a(){b("}",'{');/*}*/}}"#, "class A{void a(){ }}"),
            ("class A{A(){\n\"\"\"\n\\\"\"\"}\"\"\";//}\n}}", "class A{A(){\n\n\n}}"),
            (r#"@B({"a"})class A{static{b();}}"#, r#"@B({"a"})class A{static{ }}"#),
            ("class A{int[] a={1},b={2};A(){a();}}", "class A{int[] a={1},b={2};A(){ }}"),
            ("@interface A{int[] a()default{1};}", "@interface A{int[] a()default{1};}"),
            ("interface A{default void a(){b();}}", "interface A{default void a(){ }}"),
            ("interface A{@B(1)default void a(){b();}}", "interface A{@B(1)default void a(){ }}"),
            ("record A(int a){void record(){b();}}", "record A(int a){void record(){ }}"),
            ("enum A{B{void b(){}},C;A(){a();}}", "enum A{B{ },C;A(){ }}"),
            ("import static a.B.*;/*\n*/class A{}", " \nclass A{}"),
            ("class A{void a(){b(", "class A{void a(){b("),
        ] {
            assert_eq!(Outline::of(source).text, outline);
        }
    }

    #[test]
    fn imports_are_read_however_they_are_spaced() {
        let imports = Outline::of("import a . /**/ B;import static a.B.c;import\nd.*;").imports;
        let read: Vec<_> =
            imports.iter().map(|import| (&*import.path, import.name.as_deref())).collect();
        assert_eq!(read, [("a.B", Some("B")), ("a.B.c", Some("c")), ("d", None)]);
    }
}
