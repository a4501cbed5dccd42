//! Spring's profile expressions, such as `prod & !(eu | us)`.

/// Whether an expression holds when exactly the `active` profiles are on.
pub(super) fn holds(expression: &str, active: &[String]) -> bool {
    let spaced = ["(", ")", "!", "&", "|"]
        .iter()
        .fold(expression.to_owned(), |text, sign| text.replace(sign, &format!(" {sign} ")));
    // Spring forbids mixing `&` and `|` without parentheses, so there is no precedence.
    let mut outer = Vec::new();
    let mut group = Group::default();
    for token in spaced.split_whitespace() {
        match token {
            "!" => group.negates = !group.negates,
            "&" | "|" => group.needs_all = token == "&",
            "(" => outer.push(std::mem::take(&mut group)),
            ")" => {
                let inner = std::mem::replace(&mut group, outer.pop().unwrap_or_default());
                group.add(inner.value);
            }
            name => group.add(active.iter().any(|profile| profile == name)),
        }
    }
    group.value
}

#[derive(Default)]
struct Group {
    value: bool,
    needs_all: bool,
    negates: bool,
}

impl Group {
    fn add(&mut self, operand: bool) {
        let operand = operand != std::mem::take(&mut self.negates);
        self.value = if self.needs_all { self.value && operand } else { self.value || operand };
    }
}
